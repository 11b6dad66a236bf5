/* draft.h - a level in the making. The generator picks a rhythm, gives each note a move and a colour, shapes
 * the ground, strews coins, and only then writes events. */
#ifndef RP_GENERATE_DRAFT_H
#define RP_GENERATE_DRAFT_H

#include "generate/difficulty.h"
#include "generate/lock.h"
#include "generate/music.h"
#include "level/course.h"

#define RP_SHORTEST_JUMP_S 0.29
#define RP_LONGEST_JUMP_S 1.05

typedef struct rp_note {
    const rp_accent *accent;
    double room_s;            /* to the rhythm's next note; infinite for the last of the song */
    const rp_move_type *move; /* NULL until chosen */
    bool is_lesson;           /* it comes alone: a move's first showing, or the leap into a drop */
    size_t chain;             /* of a gap: how many of the notes after it are enemies in its pit */
    double end_beat, end_s;   /* its own time, if it does not last */
    rp_color color;
    double height; /* of the ground after it; NAN leaves that as it is */
    bool is_high;  /* of a coin */
} rp_note;

typedef struct rp_notes {
    rp_note *items; /* in order */
    size_t count, capacity;
} rp_notes;

/* What stays the same from one draft to the next. */
typedef struct rp_brief {
    const rp_level *level;   /* with only the events that are kept */
    const rp_course *course; /* of that level */
    const rp_music *music;
    double from_s, to_s;
    rp_ranges locks;
    rp_ranges taken;           /* locks, and the time around what the player already has to do */
    rp_range arena;            /* where a boss needs level ground; empty if there is none */
    double arena_flight_beats; /* of a shot that ends on the boss */
} rp_brief;

typedef struct rp_draft {
    const rp_brief *brief;
    rp_style style;
    rp_move_types types;
    double density; /* 1 for the style's own */
    rp_notes notes, coins;
} rp_draft;

/* The steps, in order. Each can be run again. */

/* rhythm.c: makes the notes anew, from the accents in the range that are to be played. */
bool rp_draft_pick_rhythm(rp_draft *draft, rp_error *err);
/* moves.c: gives each note a move and an end, or drops it. */
bool rp_draft_choose_moves(rp_draft *draft, rp_error *err);
void rp_draft_choose_colors(rp_draft *draft);
void rp_draft_shape_ground(rp_draft *draft);
bool rp_draft_strew_coins(rp_draft *draft, rp_error *err);
/* write.c: appends the notes, coins, checkpoints and cues as marked events. */
bool rp_draft_write(rp_events *events, const rp_draft *draft, rp_error *err);
/* rush.c: replaces the changes of speed that were generated, unless that would move something of the
 * designer's. The brief's course is of no use afterwards. */
bool rp_draft_write_rushes(rp_level *level, const rp_draft *draft, rp_error *err);

/* Whether a new event may go there. */
bool rp_brief_is_free(const rp_brief *brief, double time_s);
bool rp_brief_in_arena(const rp_brief *brief, double time_s);

/* ---- affinity.c */

/* Whether it is a block that is neither low nor moving. */
bool rp_move_is_plain(const rp_move_type *move);
/* Whether a chain of enemies may take it in, or it calls for another move. */
bool rp_note_may_bounce(const rp_note *note);
/* A factor for the move's weight: about 1 on the whole, and never 0 for a move that is played. */
double rp_move_affinity(const rp_draft *draft, const rp_note *note, const rp_move_type *move);

/* ---- length.c */

/* Gives the note that move and its end. False, leaving the note alone, if it would not be over by `limit_s`,
 * or by the end of its section, or before something that is kept; or if it has no place in the arena. */
bool rp_note_try_move(rp_note *note, const rp_draft *draft, const rp_move_type *move, double limit_s);

#endif
