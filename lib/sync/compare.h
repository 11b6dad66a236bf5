/* compare.h - decode a recording once, to compare it with fingerprints. */
#ifndef RP_SYNC_COMPARE_H
#define RP_SYNC_COMPARE_H

#include "audio/convert.h"
#include "level/level.h"
#include "sync/alignment.h"
#include "sync/envelope.h"

/* Gives a moment for each tick. `also`, unless NULL, is handed the samples too, at RP_ENVELOPE_SAMPLE_HZ.
 * Messages name the input. On failure *sound is zeroed. */
bool rp_sync_hear(rp_envelope *sound, rp_input *input, rp_mono_sink *also, void *context, rp_error *err);
/* Replaces the text with a fingerprint of the input. On failure it is as it was. */
bool rp_sync_renew_fingerprint(char **fingerprint, rp_input *input, rp_error *err);
/* Aligns the sound with the fingerprint of the recording that `old` describes. */
bool rp_sync_align(rp_alignment *alignment, const rp_envelope *sound, const char *fingerprint,
                   const rp_recording *old, rp_error *err);
/* Both of these, for a sound that is needed once. */
bool rp_sync_compare(rp_alignment *alignment, rp_input *input, const char *fingerprint,
                     const rp_recording *old, rp_error *err);

/* With no sound at hand: from two fingerprints, made exact on the onsets. */
bool rp_sync_align_analyses(rp_alignment *alignment, const rp_analysis *old,
                            const rp_recording *old_recording, const rp_analysis *new,
                            const rp_recording *new_recording, rp_error *err);

/* Keeps a level from being used with, or described anew from, a recording that has changed.
 * Fails, saying what happened and how to repair it, unless `sound` keeps the time of the recording that the
 * level was made for. The same hash, or a level with no hash or fingerprint, passes without decoding.
 * `level_path` is for the message, and may be NULL. */
bool rp_sync_expect_unchanged(const rp_level *level, const char *level_path, rp_input *sound, rp_error *err);

#endif
