/* calibrate.h - finds the draft that is as hard as was asked. */
#ifndef RP_GENERATE_CALIBRATE_H
#define RP_GENERATE_CALIBRATE_H

#include "generate/draft.h"

/* The difficulty whose moves and colours suit the config's rating, or else its own. */
rp_difficulty rp_difficulty_for(const rp_auto_config *config);
/* Leaves the draft with its notes, their moves and their colours. `blows` are presses that will be added to
 * them. Fails if the song cannot give the rating. */
bool rp_draft_calibrate(rp_draft *draft, const rp_auto_config *config, const rp_events *blows, rp_error *err);

#endif
