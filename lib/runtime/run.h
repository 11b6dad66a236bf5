/* run.h - one run along a course: inputs in, judgements out.
 * It moves from one happening to the next, so how often it is advanced changes no result. */
#ifndef RP_RUNTIME_RUN_H
#define RP_RUNTIME_RUN_H

#include "runtime/geometry.h"

/* How long a fall is heard, and seen, before the music goes back. No result depends on it. */
#define RP_FALL_S 0.7

typedef struct rp_move {
    double time_s; /* in the song; kept to a microsecond */
    rp_control control;
} rp_move;

/* A player's inputs. Zeroed, it has none, from the course's start. The items are its maker's to free. */
typedef struct rp_replay {
    bool has_from; /* a run that starts part of the way in */
    double from_s;
    rp_move *items;
    size_t count, capacity;
    char level[RP_FINGERPRINT_SIZE]; /* the fingerprint of the course that it was played on, or empty */
} rp_replay;

typedef enum rp_result {
    RP_RESULT_WAITING,
    RP_RESULT_EARLY,
    RP_RESULT_ON_TIME,
    RP_RESULT_LATE,
    RP_RESULT_JUMPED, /* a low block, or a leap that was flown over without a jump of its own */
    RP_RESULT_MISSED, /* also a hold or slide that was dropped, and a gap that was fallen into */
    RP_RESULT_PASSED, /* it needs no input, lies before the start, was called off, or is a coin left behind */
    RP_RESULT_COLLECTED,
    RP_RESULT_COUNT
} rp_result;

/* NULL-terminated: "waiting", "early", "on time"... */
extern const char *const rp_result_names[];

static inline bool rp_result_is_hit(rp_result result)
{
    return result == RP_RESULT_EARLY || result == RP_RESULT_ON_TIME || result == RP_RESULT_LATE;
}

/* What has become of a piece. */
typedef struct rp_outcome {
    rp_result result;
    bool pressed;   /* error_s is known: not so for what is struck in the course of a hold */
    bool held;      /* a hold or slide that is being held now */
    double error_s; /* of the press; later is positive */
    int points;
} rp_outcome;

typedef enum rp_news_kind {
    RP_NEWS_JUDGED,    /* a piece got its result; a low block gets JUMPED at take-off */
    RP_NEWS_HOLD_KEPT, /* or a slide, to its end */
    RP_NEWS_HOLD_DROPPED,
    RP_NEWS_SHOT_HIT,    /* a thrown shot reached its target */
    RP_NEWS_REACHED,     /* a pad, checkpoint, cue or boss */
    RP_NEWS_WRONG_COLOR, /* a press at this piece, which may still be tried again */
    RP_NEWS_TOOK_OFF,    /* the piece is the leap, if it was at one */
    RP_NEWS_LANDED,      /* from a jump or a pad */
    RP_NEWS_FELL,        /* into the pit of this piece */
    RP_NEWS_RETRIED,     /* the time is where the run went back to; the piece is the checkpoint, if any */
    RP_NEWS_FINISHED,
    RP_NEWS_COLLECTED, /* a coin */
    RP_NEWS_ANNOUNCED  /* a boss's attack, a beat ahead */
} rp_news_kind;

typedef struct rp_news {
    rp_news_kind kind;
    double time_s;
    size_t piece;       /* or RP_NO_PIECE */
    rp_outcome outcome; /* the piece's, just after */
} rp_news;

/* Whether it sets off its piece's own sounds. */
static inline bool rp_news_sounds_piece(const rp_news *news)
{
    return news->kind == RP_NEWS_REACHED || news->kind == RP_NEWS_COLLECTED ||
           (news->kind == RP_NEWS_JUDGED && rp_result_is_hit(news->outcome.result));
}

typedef enum rp_run_status {
    RP_RUN_RUNNING,
    RP_RUN_FALLEN,  /* time stands still until RP_CONTROL_RETRY */
    RP_RUN_FINISHED /* at the end, or out of lives */
} rp_run_status;

/* The runner's own state. */
typedef struct rp_stance {
    rp_us now_us;
    rp_color color, next_color;
    rp_us recolor_us; /* from when another colour can be worn */
    bool acting;
    rp_us pressed_us;
    rp_us grip_us;    /* until when the action must stay down for the holds that it has caught */
    size_t grip_from; /* the first of them */
    bool jumping;
    rp_us takeoff_us, landing_us;
    size_t leap;        /* in whose window the jump was taken, or RP_NO_PIECE */
    rp_us jump_wish_us; /* a jump pressed in the air, which is taken if the ground comes soon */
    bool sliding;
    rp_us duck_us; /* as grip_us and grip_from, for slides */
    size_t duck_from;
    rp_us hurt_us; /* when the last life went: one moment costs one */
} rp_stance;

/* Read it freely; change it only by the calls below, apart from the listener. */
typedef struct rp_run {
    const rp_course *course; /* borrowed */
    rp_run_status status;
    double from_s;                  /* where it started */
    double retry_s;                 /* once fallen: where it will go back to */
    rp_outcome *outcomes;           /* one a piece */
    size_t counts[RP_RESULT_COUNT]; /* of outcomes */
    long long score;
    size_t combo, best_combo, falls;
    size_t lives_left; /* if the rules give any */
    bool out_of_lives;
    /* Set these after the start, to be told the news as it happens. The listener must not move the run. */
    void (*listener)(void *context, const rp_news *news);
    void *context;

    rp_stance stance;
    size_t next_milestone, stretch, next_target, next_slide, touched, retry_piece;
} rp_run;

typedef struct rp_pose {
    double time_s, x, z;
    rp_color color;
    bool solid;    /* while acting */
    bool airborne; /* in a jump, or carried by a pad */
    bool sliding;
} rp_pose;

/* Starts at rp_course_safe_start_s of `from_s`: pass course->start_s for the whole. Pieces whose windows
 * open earlier are out of play. `outcomes` is room for one a piece, or NULL for the course's own, which
 * serves one run at a time. A run owns nothing. */
void rp_run_start(rp_run *run, const rp_course *course, rp_outcome *outcomes, double from_s);
/* What to start a replay's run from. */
double rp_replay_from_s(const rp_replay *replay, const rp_course *course);

/* Notes in the replay that it is of this course. */
void rp_replay_name(rp_replay *replay, const rp_course *course);

/* A time that has passed means now. */
void rp_run_advance(rp_run *run, double time_s);
/* Advances to the move and makes it. To record a run, append the same moves to a replay. */
void rp_run_move(rp_run *run, rp_move move);
/* Makes the replay's moves from *next up to `time_s`, and advances. It stops at a fall: to go on, call it
 * again, and it makes the replay's retry, after which the time is run->retry_s. A fallen run whose replay
 * has no moves left is over. */
void rp_run_follow(rp_run *run, const rp_replay *replay, size_t *next, double time_s);
/* Makes all of the replay's moves, and goes on until the run is over. */
void rp_run_replay(rp_run *run, const rp_replay *replay);

/* Of the pieces to press that have been judged, the share that was not missed; 1 if there are none. A fall
 * that was made good on a retry is no miss. */
double rp_run_share(const rp_run *run);
/* Finished, not for want of lives, and with a share that reaches the pass mark. */
bool rp_run_won(const rp_run *run);
/* Whether to draw the piece: any but a boss's attack that is not announced yet, or is called off. */
bool rp_run_shows(const rp_run *run, size_t piece);
rp_pose rp_run_pose(const rp_run *run);

#endif
