/* tempo.h - changing a tempo map. A segment's `members` are owned JSON, or NULL. */
#ifndef RP_LEVEL_TEMPO_H
#define RP_LEVEL_TEMPO_H

#include "base/value.h"
#include "runtime/timeline.h"

#define RP_MAX_TEMPO_SEGMENTS 100000

/* Appends, and takes segment.members even on failure. Call rp_tempo_update after the last. */
bool rp_tempo_add(rp_tempo_map *map, rp_tempo_segment segment, rp_error *err);
/* After any change: rounds to what a document holds, checks ranges and that beats rise, and derives. */
bool rp_tempo_update(rp_tempo_map *map, rp_error *err);
/* Makes the map one segment, with beat 0 at `offset_s`. */
bool rp_tempo_set_constant(rp_tempo_map *map, double bpm, double offset_s, double meter, rp_error *err);
/* Moves the whole map so that beat 0 is at `offset_s`. */
bool rp_tempo_set_offset(rp_tempo_map *map, double offset_s, rp_error *err);
/* Sets the tempo from a beat up to the next change of tempo. A beat before the first segment stands for that
 * one's. Call rp_tempo_update after the last change. */
bool rp_tempo_change(rp_tempo_map *map, double beat, double bpm, rp_error *err);
/* Carries the tempo before a segment on through it. The segment goes, unless it has a meter, a pause, a warp
 * or other members. Call rp_tempo_update after the last change. */
void rp_tempo_remove_change(rp_tempo_map *map, size_t index);
/* The same for every segment after the first. */
void rp_tempo_remove_changes(rp_tempo_map *map);
size_t rp_tempo_count_changes(const rp_tempo_map *map);
bool rp_tempo_copy(rp_tempo_map *copy, const rp_tempo_map *map, rp_error *err);
void rp_tempo_clear(rp_tempo_map *map);
/* Makes sure that a segment starts at a beat, unless that is before the first, and gives its index. */
bool rp_tempo_split(rp_tempo_map *map, double beat, size_t *index, rp_error *err);

/* Whether a segment opens with a stop, a delay or a warp. */
bool rp_tempo_interrupts(const rp_tempo_segment *segment);

#endif
