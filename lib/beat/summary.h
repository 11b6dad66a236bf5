/* summary.h - what was found, as a list of beats or in words. Check the text with rp_text_ok. */
#ifndef RP_BEAT_SUMMARY_H
#define RP_BEAT_SUMMARY_H

#include "beat/beat.h"

/* A line for each beat within the sound: seconds, a tab, and its position in the bar from 1. */
void rp_summary_add_beats(rp_text *text, const rp_tempo_map *map, rp_sound_span sound);
/* A few lines for a person. */
void rp_summary_add_text(rp_text *text, const rp_level *level);

#endif
