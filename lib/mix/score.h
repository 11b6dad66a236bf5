/* score.h - when each sound of a level is heard. A score borrows its clips from the kit. */
#ifndef RP_MIX_SCORE_H
#define RP_MIX_SCORE_H

#include "level/course.h"
#include "mix/kit.h"
#include "mix/mixer.h"

/* The sound at a piece's own time, and the one that follows it: a hold's sustain, a slide's scrape or a
 * shot's impact. The clip is NULL if there is none. */
rp_strike rp_score_head(const rp_kit *kit, const rp_course *course, const rp_piece *piece);
rp_strike rp_score_tail(const rp_kit *kit, const rp_course *course, const rp_piece *piece);

/* Each of these appends; call rp_score_sort after the last. */

/* A strike with no clip is left out. */
bool rp_score_add(rp_score *score, rp_strike strike, rp_error *err);
/* The sounds of every event, as in a perfect run. */
bool rp_score_add_events(rp_score *score, const rp_kit *kit, const rp_course *course, rp_error *err);
/* A click on each beat from from_s to to_s, and a higher one on the first of a bar. An empty map adds none.
 */
bool rp_score_add_metronome(rp_score *score, const rp_kit *kit, const rp_tempo_map *tempo, double from_s,
                            double to_s, rp_error *err);

void rp_score_sort(rp_score *score);
/* Harmless on a zeroed score. */
void rp_score_clear(rp_score *score);

#endif
