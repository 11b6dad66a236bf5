/* draft.h - a level in the making. The generator picks a rhythm, gives each note a move, then a colour,
 * and only then writes events. */
#ifndef RP_GENERATE_DRAFT_H
#define RP_GENERATE_DRAFT_H

#include "generate/difficulty.h"
#include "generate/lock.h"
#include "generate/music.h"
#include "level/course.h"

typedef struct rp_note {
    const rp_accent *accent;
    double room_s;            /* to the rhythm's next note; infinite for the last of the song */
    const rp_move_type *move; /* NULL until chosen */
    bool is_lesson;           /* the move's first showing */
    double end_beat, end_s;   /* its own time, if it does not last */
    rp_color color;
} rp_note;

/* What stays the same from one draft to the next. */
typedef struct rp_brief {
    const rp_level *level;   /* with only the events that are kept */
    const rp_course *course; /* of that level */
    const rp_music *music;
    double from_s, to_s;
    rp_ranges locks;
    rp_ranges taken; /* locks, and the time around what the player already has to do */
} rp_brief;

typedef struct rp_draft {
    const rp_brief *brief;
    rp_style style;
    rp_move_types types;
    double density; /* 1 for the style's own */
    struct {
        rp_note *items; /* in order */
        size_t count, capacity;
    } notes;
} rp_draft;

/* Makes the notes anew: the accents in the range that are to be played. */
bool rp_draft_pick_rhythm(rp_draft *draft, rp_error *err);
/* Gives each note a move and an end, or drops it. */
bool rp_draft_choose_moves(rp_draft *draft, rp_error *err);
void rp_draft_choose_colors(rp_draft *draft);
/* Appends the notes, checkpoints and cues as marked events. */
bool rp_draft_write(rp_events *events, const rp_draft *draft, rp_error *err);

/* Whether it is a block that is neither low nor moving. */
bool rp_move_is_plain(const rp_move_type *move);
/* Whether the sound is so long that the music itself calls for a hold. */
bool rp_accent_is_long(const rp_music *music, const rp_accent *accent);
/* A factor for the move's weight: about 1 on the whole, and never 0 for a move that is played. */
double rp_move_affinity(const rp_draft *draft, const rp_note *note, const rp_move_type *move);
/* Gives the note that move and its end. False, leaving the note alone, if it would not be over by `limit_s`,
 * or by the end of its section, or before something that is kept. */
bool rp_note_try_move(rp_note *note, const rp_draft *draft, const rp_move_type *move, double limit_s);

#endif
