#include "retime/audio.h"

#include "beat/beat.h"
#include "retime/audio_verify.h"
#include "retime/carry.h"
#include "sync/change.h"
#include "sync/compare.h"
#include "sync/fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double UNMOVED_MS = 2; /* a recording that has moved less leaves every time as it is */

typedef struct repair {
    rp_level *level;
    rp_input *sound;
    const rp_beat_config *arrangement;
    rp_analysis old;   /* the level's */
    rp_level heard;    /* the new recording alone */
    rp_analysis fresh; /* and its analysis */
    rp_alignment alignment;
} repair;

/* Leaves the alignment empty for another song. A level that never had a recording is taken to fit this one.
 */
static bool align(repair *state, rp_error *err)
{
    const rp_level *level = state->level;
    double duration_s = state->heard.audio.duration_s;
    if (state->old.fingerprint)
        return rp_sync_compare(&state->alignment, state->sound, state->old.fingerprint, &level->audio, err);
    rp_fit fit =
        level->audio.sha256.hex[0] ? rp_fit_tempo(&level->tempo, &state->fresh) : (rp_fit){.ratio = 1};
    if (rp_fit_says_other_song(fit, &level->audio, duration_s))
        return true;
    return rp_align_by_line(&state->alignment, (rp_line){{0, fit.offset_s}, fit.ratio},
                            level->audio.duration_s > 0 ? level->audio.duration_s : duration_s, duration_s,
                            err);
}

static bool is_unmoved(const rp_alignment *alignment)
{
    return alignment->edits.count == 0 && fabs(rp_change_worst_s(alignment)) < UNMOVED_MS / 1000;
}

static bool follow(rp_level *level, const rp_alignment *alignment, size_t *unplaced_count, rp_error *err)
{
    if (is_unmoved(alignment))
        return true;
    rp_stems stems = {0};
    bool ok = rp_stems_carry(&stems, level, alignment, err) &&
              rp_retime_follow_music(level, alignment, unplaced_count, err);
    rp_stems_put_on_grid(&stems, &level->tempo);
    ok = ok && (!level->stems.count || rp_stems_store(&stems, level, err));
    rp_stems_clear(&stems);
    return ok;
}

static bool carry(repair *state, rp_repair_report *report, rp_error *err)
{
    rp_alignment *alignment = &state->alignment;
    if (state->old.fingerprint || state->level->audio.sha256.hex[0])
        rp_change_describe(&report->story, alignment, rp_change_of(alignment, UNMOVED_MS));
    rp_analysis carried = {0};
    rp_events offers = {0};
    bool can_carry = state->old.fingerprint && state->old.onsets.count > 0;
    bool ok = (!can_carry || (rp_alignment_verify(alignment, &state->old, &state->fresh, err) &&
                              rp_analysis_carry(&carried, &state->old, &state->fresh, &state->level->events,
                                                alignment, err))) &&
              rp_repeats_list(&offers, state->level, alignment, err) &&
              follow(state->level, alignment, &report->unplaced_count, err) &&
              rp_analysis_store(can_carry ? &carried : &state->fresh, state->level, err) &&
              rp_repeats_offer(state->level, &offers, err) &&
              rp_empty_passages_list(&report->empty, state->level, alignment, err);
    report->offered_count = offers.count;
    rp_events_clear(&offers);
    rp_analysis_clear(&carried);
    return ok;
}

/* What was heard in the stems of the old arrangement is not in the new one. */
static bool forget_heard_notes(rp_level *level, rp_error *err)
{
    rp_stems written = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < level->stems.count; i++)
        ok = isnan(level->stems.items[i].beat) || rp_stems_add_copy(&written, &level->stems.items[i], err);
    ok = ok && (written.count == level->stems.count || rp_stems_store(&written, level, err));
    rp_stems_clear(&written);
    return ok;
}

static bool rearrange(repair *state, rp_repair_report *report, rp_error *err)
{
    if (!state->arrangement)
        return rp_fail(err, "%s: is not the music that the level was made for; " RP_OTHER_SONG_ADVICE,
                       state->sound->name);
    bool has_beats = state->level->tempo.count > 0;
    rp_text_printf(&report->story, "is taken for a new arrangement: events keep their %s",
                   has_beats ? "beats" : "times");
    return (!has_beats ||
            rp_beat_hear(&state->heard, &state->fresh, state->sound, state->arrangement, err)) &&
           rp_retime_keep_beats(state->level, &state->heard.tempo, state->heard.audio.duration_s, err) &&
           rp_analysis_store(&state->fresh, state->level, err) && forget_heard_notes(state->level, err);
}

static void take_recording(rp_level *level, const rp_recording *heard)
{
    rp_recording old = level->audio;
    level->audio = *heard;
    level->audio.path = old.path;
    level->audio.members = old.members;
    rp_level_remove_member(level, "waveform");
}

bool rp_retime_onto_audio(rp_level *level, rp_input *sound, const rp_beat_config *arrangement,
                          rp_repair_report *report, rp_error *err)
{
    rp_digest digest;
    bool is_pointer = rp_digest_of_lfs_pointer(sound, &digest);
    if (!is_pointer && !(rp_input_spool(sound, err) && rp_digest_input(sound, &digest, err)))
        return false;
    if (strcmp(digest.hex, level->audio.sha256.hex) == 0)
        return true;
    if (is_pointer)
        return rp_fail(err, "%s: is a Git LFS pointer, and its sound is needed: run git lfs pull",
                       sound->name);
    repair state = {.level = level, .sound = sound, .arrangement = arrangement, .heard = rp_level_empty()};
    bool ok = rp_analysis_load(&state.old, level, err) &&
              rp_beat_hear(&state.heard, &state.fresh, sound, NULL, err) &&
              rp_beat_renew_analysis(&state.old, level, err) && align(&state, err) &&
              (state.alignment.excerpts.count > 0 ? carry : rearrange)(&state, report, err) &&
              rp_text_ok(&report->story, err);
    if (ok)
        take_recording(level, &state.heard.audio);
    rp_alignment_clear(&state.alignment);
    rp_analysis_clear(&state.fresh);
    rp_analysis_clear(&state.old);
    rp_level_clear(&state.heard);
    return ok;
}

void rp_repair_report_clear(rp_repair_report *report)
{
    rp_text_clear(&report->story);
    free(report->empty.items);
    *report = (rp_repair_report){0};
}

bool rp_retime_onto_level(rp_level *level, const rp_level *from, const rp_level *other, rp_error *err)
{
    const rp_analysis *old = &from->analysis, *new = &other->analysis;
    rp_alignment alignment = {0};
    bool ok = ((old->fingerprint && new->fingerprint) ||
               rp_fail(err, "one of the levels has no fingerprint of its audio")) &&
              rp_sync_align_analyses(&alignment, old, &from->audio, new, &other->audio, err) &&
              (alignment.excerpts.count > 0 || rp_fail(err, "the levels are of two different songs"));
    double own_duration_s = level->audio.duration_s;
    level->audio.duration_s = from->audio.duration_s; /* it tells what was outside the song already */
    size_t unplaced_count;
    ok = ok && follow(level, &alignment, &unplaced_count, err);
    level->audio.duration_s = own_duration_s;
    rp_alignment_clear(&alignment);
    return ok;
}
