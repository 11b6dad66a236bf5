/* fit.h - how well a move suits an accent, and how long it would last there. */
#ifndef RP_GENERATE_FIT_H
#define RP_GENERATE_FIT_H

#include "generate/draft.h"

/* Whether the move is one that the player makes or rides, unlike a checkpoint or cue. */
bool rp_move_is_played(const rp_move_type *move);
/* Whether it is a block that is neither low nor moving. */
bool rp_move_is_plain(const rp_move_type *move);
/* Whether the sound is so long that the music itself calls for a hold. */
bool rp_fit_is_long_note(const rp_music *music, const rp_accent *accent);
/* A factor for the move's weight: about 1 on the whole, and never 0 for a move that is played. */
double rp_fit_affinity(const rp_draft *draft, const rp_note *note, const rp_move_type *move);
/* Gives the note that move and its end. False, leaving the note alone, if it would not be over by `limit_s`,
 * or by the end of its section, or before something that is kept. */
bool rp_fit_note(rp_note *note, const rp_draft *draft, const rp_move_type *move, double limit_s);

#endif
