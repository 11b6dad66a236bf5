/* kinds.h - the table of built-in types of event, and the colours and controls that play them. */
#ifndef RP_RUNTIME_KINDS_H
#define RP_RUNTIME_KINDS_H

#include <stdbool.h>

typedef enum rp_color {
    RP_COLOR_RED,
    RP_COLOR_BLUE,
    RP_COLOR_GREEN,
    RP_COLOR_BLACK,
    RP_COLOR_COUNT
} rp_color;

typedef enum rp_control {
    RP_CONTROL_RED, /* the four colours have the values of rp_color */
    RP_CONTROL_BLUE,
    RP_CONTROL_GREEN,
    RP_CONTROL_BLACK,
    RP_CONTROL_JUMP,
    RP_CONTROL_ACT,     /* the action goes down */
    RP_CONTROL_RELEASE, /* and up */
    RP_CONTROL_RETRY,   /* after a fall: go back. The times that follow start again from there */
    RP_CONTROL_SLIDE,   /* the runner goes down */
    RP_CONTROL_STAND,   /* and gets up */
    RP_CONTROL_NONE
} rp_control;

/* The rule that a kind is judged by. */
typedef enum rp_judging {
    RP_JUDGING_STRIKE,  /* a press in its window */
    RP_JUDGING_HOLD,    /* the same, kept down to its end */
    RP_JUDGING_THROW,   /* the same, and it hits at its end */
    RP_JUDGING_LEAP,    /* a jump in its window, over a pit */
    RP_JUDGING_SPRING,  /* the same, however long */
    RP_JUDGING_HURDLE,  /* the same, over ground that hurts */
    RP_JUDGING_BOUNCE,  /* a jump in its window, which is a foothold even over a pit */
    RP_JUDGING_DUCK,    /* a slide from its window to its end, on the ground */
    RP_JUDGING_COLLECT, /* it is had by being where it is */
    RP_JUDGING_LAUNCH,  /* it carries the runner to its end, onto new ground */
    RP_JUDGING_ARRIVAL, /* it is announced when it is reached */
    RP_JUDGING_NONE     /* scenery, which does not lengthen the course either */
} rp_judging;

/* The members that mean something to some kinds only, as bits. */
enum {
    RP_MEMBER_COLOR = 1,
    RP_MEMBER_LOW = 2,
    RP_MEMBER_VELOCITY = 4,
    RP_MEMBER_HEIGHT = 8,
    RP_MEMBER_TARGET = 16, /* it can strike a boss */
    RP_MEMBER_BODY = 32,
    RP_MEMBER_BY = 64, /* it can be a boss's attack */
    RP_MEMBER_HIGH = 128
};

/* Where a kind's box lies. */
typedef enum rp_box_layout {
    RP_LAYOUT_CENTERED, /* on its place */
    RP_LAYOUT_FACING,   /* with its near face there */
    RP_LAYOUT_ALONG,    /* from there to its end */
    RP_LAYOUT_SPAN,     /* between its near and far edges */
    RP_LAYOUT_PIT,      /* between them too, down to the foot of the ground */
    RP_LAYOUT_TARGET    /* where a throw hits */
} rp_box_layout;

#define RP_ONE_JUMP (-1) /* as a default length: the rules' jump_beats */

/* clang-format off */
#define RP_KINDS(ROW) \
    /*  kind        name          control judging  beats        layout    width height low lift arc  members */ \
    ROW(BLOCK,      "block",      ACT,    STRIKE,  0,           FACING,   44,   92,    38, 0,   0,   \
        RP_MEMBER_COLOR | RP_MEMBER_LOW | RP_MEMBER_VELOCITY | RP_MEMBER_TARGET) \
    ROW(HOLD,       "hold",       ACT,    HOLD,    1,           ALONG,    44,   92,    0,  0,   0,   RP_MEMBER_COLOR) \
    ROW(GAP,        "gap",        JUMP,   LEAP,    RP_ONE_JUMP, PIT,      0,    0,     0,  -30, 1,   RP_MEMBER_HEIGHT) \
    ROW(PAD,        "pad",        NONE,   LAUNCH,  2,           CENTERED, 68,   10,    0,  0,   0.5, RP_MEMBER_HEIGHT) \
    ROW(SHOT,       "shot",       ACT,    THROW,   1,           TARGET,   50,   50,    0,  136, 0,   RP_MEMBER_TARGET) \
    ROW(BOSS,       "boss",       NONE,   ARRIVAL, 0,           CENTERED, 160,  160,   0,  0,   0,   RP_MEMBER_BODY) \
    ROW(CHECKPOINT, "checkpoint", NONE,   ARRIVAL, 0,           CENTERED, 8,    200,   0,  0,   0,   0) \
    ROW(CUE,        "cue",        NONE,   ARRIVAL, 0,           CENTERED, 8,    160,   0,  0,   0,   0) \
    ROW(PROP,       "prop",       NONE,   NONE,    0,           CENTERED, 8,    150,   0,  0,   0,   0) \
    ROW(SPIKE,      "spike",      JUMP,   HURDLE,  RP_ONE_JUMP, SPAN,     0,    36,    0,  0,   1,   RP_MEMBER_BY) \
    ROW(SLIDE,      "slide",      SLIDE,  DUCK,    1,           SPAN,     0,    220,   0,  48,  0,   RP_MEMBER_BY) \
    ROW(SPRING,     "spring",     JUMP,   SPRING,  2,           CENTERED, 68,   22,    0,  0,   2.2, RP_MEMBER_HEIGHT) \
    ROW(ENEMY,      "enemy",      JUMP,   BOUNCE,  RP_ONE_JUMP, CENTERED, 60,   44,    0,  0,   1,   \
        RP_MEMBER_HEIGHT | RP_MEMBER_BY) \
    ROW(COIN,       "coin",       NONE,   COLLECT, 0,           CENTERED, 32,   32,    0,  28,  0,   RP_MEMBER_HIGH)
/* clang-format on */

#define RP_KIND_ENUMERATOR(kind, ...) RP_KIND_##kind,
typedef enum rp_kind {
    RP_KINDS(RP_KIND_ENUMERATOR) RP_KIND_UNKNOWN /* neither built in nor declared: scenery */
} rp_kind;

typedef struct rp_kind_row {
    const char *name;
    rp_control control; /* what the player presses for it */
    rp_judging judging;
    double beats; /* how long it lasts unless it says; 0 if it need not last */
    rp_box_layout layout;
    double width, height, low_height; /* of its box, in game units */
    double lift;                      /* of the box above the runner's feet */
    double arc;                       /* how high its flight goes, in the rules' jump_height */
    unsigned members;
} rp_kind_row;

extern const rp_kind_row rp_kinds[RP_KIND_UNKNOWN + 1];
/* NULL-terminated, in the order of the enums. */
extern const char *const rp_kind_names[];
extern const char *const rp_color_names[];
extern const char *const rp_control_names[];

static inline bool rp_kind_has(rp_kind kind, unsigned member)
{
    return (rp_kinds[kind].members & member) != 0;
}

static inline bool rp_kind_has_color(rp_kind kind)
{
    return rp_kind_has(kind, RP_MEMBER_COLOR);
}

static inline bool rp_kind_is(rp_kind kind, rp_judging judging)
{
    return rp_kinds[kind].judging == judging;
}

/* Whether it has a window, in which the player must press. */
static inline bool rp_kind_is_pressed(rp_kind kind)
{
    return rp_kinds[kind].control != RP_CONTROL_NONE;
}

static inline bool rp_kind_takes_action(rp_kind kind)
{
    return rp_kinds[kind].control == RP_CONTROL_ACT;
}

/* Whether a jump in its window lasts to its end. */
static inline bool rp_kind_is_leap(rp_kind kind)
{
    return rp_kinds[kind].control == RP_CONTROL_JUMP;
}

static inline bool rp_kind_has_pit(rp_kind kind)
{
    return rp_kind_is(kind, RP_JUDGING_LEAP) || rp_kind_is(kind, RP_JUDGING_SPRING);
}

/* Whether its control must stay down to its end. */
static inline bool rp_kind_is_held(rp_kind kind)
{
    return rp_kind_is(kind, RP_JUDGING_HOLD) || rp_kind_is(kind, RP_JUDGING_DUCK);
}

/* Whether the runner is in the air from its time to its end. */
static inline bool rp_kind_flies(rp_kind kind)
{
    return rp_kind_is_leap(kind) || rp_kind_is(kind, RP_JUDGING_LAUNCH);
}

/* Whether it is a move of the runner's, and so belongs on the music. */
static inline bool rp_kind_is_played(rp_kind kind)
{
    return rp_kind_is_pressed(kind) || rp_kind_flies(kind);
}

/* The same, or a coin: whether it is heard as a note, and a run's results depend on it. */
static inline bool rp_kind_is_note(rp_kind kind)
{
    return rp_kind_is_played(kind) || rp_kind_is(kind, RP_JUDGING_COLLECT);
}

/* Whether it always has an end: its own, or a default one. */
static inline bool rp_kind_lasts(rp_kind kind)
{
    return rp_kinds[kind].beats != 0;
}

/* Whether it is played in an instant, so that an end means nothing to it. */
static inline bool rp_kind_is_instant(rp_kind kind)
{
    return rp_kind_is_note(kind) && !rp_kind_lasts(kind);
}

#endif
