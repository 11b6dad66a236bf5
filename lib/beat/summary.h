/* summary.h - what was found, as a list of beats or in words. Check the text with rp_text_ok. */
#ifndef RP_BEAT_SUMMARY_H
#define RP_BEAT_SUMMARY_H

#include "beat/beat.h"

/* Under this, a person should check the grid by ear. */
#define RP_LOW_CONFIDENCE 0.5

/* A line for each beat within the sound: seconds, a tab, and its position in the bar from 1. */
void rp_summary_add_beats(rp_text *text, const rp_tempo_map *map, rp_sound_span sound);
/* A few lines for a person. */
void rp_summary_add_text(rp_text *text, const rp_level *level);
/* One phrase, with no newline: the confidence, the other likely tempos and what to do. */
void rp_summary_add_advice(rp_text *text, const rp_analysis *analysis);

#endif
