/* carry.h - move a level's grid, events, speed changes and analysis onto another recording.
 * After a failure the level is fit only to be cleared. */
#ifndef RP_RETIME_CARRY_H
#define RP_RETIME_CARRY_H

#include "retime/audio.h"
#include "sync/alignment.h"

/* Everything keeps its place in the music, but for what is anchored to x. Events whose music is gone, or that
 * clash across a joint, are set aside, but for a boss that is still struck. So are those in the alignment's
 * doubts, which *unplaced_count counts. */
bool rp_retime_follow_music(rp_level *level, const rp_alignment *alignment, size_t *unplaced_count,
                            rp_error *err);
/* Takes *tempo, on which everything keeps its beat. Events beyond `duration_s` are set aside. */
bool rp_retime_keep_beats(rp_level *level, rp_tempo_map *tempo, double duration_s, rp_error *err);

/* Before the level is moved: appends a copy of each event for each further time that its music is played. */
bool rp_repeats_list(rp_events *offers, const rp_level *level, const rp_alignment *alignment, rp_error *err);
/* Afterwards: sets aside those of them that the level lacks, and takes the others out of *offers. */
bool rp_repeats_offer(rp_level *level, rp_events *offers, rp_error *err);
/* Afterwards too: the passages that are new or repeated. None for a level that has no moves at all. */
bool rp_empty_passages_list(rp_empty_passages *passages, const rp_level *level, const rp_alignment *alignment,
                            rp_error *err);
/* Before the level is moved: appends its stems' notes at their new times. */
bool rp_stems_carry(rp_stems *carried, const rp_level *level, const rp_alignment *alignment, rp_error *err);

/* Fills a zeroed *carried, which the caller clears. The sections and confidence of `old` follow the music,
 * and `fresh` gives the fingerprint and the onsets. Whether a weak onset is picked is partly chance, so an
 * old one on which an event stands is kept if the new sound has it too. */
bool rp_analysis_carry(rp_analysis *carried, const rp_analysis *old, const rp_analysis *fresh,
                       const rp_events *events, const rp_alignment *alignment, rp_error *err);

/* `old` must have a segment. Fills `added_beats` with what each excerpt's beats have gained, or NAN for one
 * that holds no beat. The caller clears *map, even on failure. */
bool rp_tempo_carry(rp_tempo_map *map, const rp_tempo_map *old, const rp_alignment *alignment,
                    double *added_beats, rp_error *err);

/* Fills an empty *warped, which the caller clears. Beats keep their numbers, and each bend starts a segment
 * on the coarsest line of the grid that is true to a millisecond. `old` must have a segment. */
bool rp_tempo_warp(rp_tempo_map *warped, const rp_tempo_map *old, const rp_time_map *times, rp_error *err);

#endif
