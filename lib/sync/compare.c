#include "sync/compare.h"

#include "base/memory.h"
#include "sync/align.h"
#include "sync/fingerprint.h"

#include <math.h>

typedef struct ears {
    rp_envelope_meter *meter;
    rp_mono_sink *also;
    void *context;
    const char *name;
} ears;

static bool hear_block(void *context, const rp_mono_block *block, rp_error *err)
{
    const ears *both = context;
    if (block->first > (int64_t)RP_MAX_COMPARED_S * RP_ENVELOPE_SAMPLE_HZ)
        return rp_fail(err, "%s: lasts over %d hours, too long to compare with a level", both->name,
                       RP_MAX_COMPARED_S / 3600);
    return rp_envelope_meter_feed(both->meter, block->samples, block->count, err) &&
           (!both->also || both->also(both->context, block, err));
}

/* The caller frees the meter, even on failure. */
static bool feed_meter(ears *both, int step_ticks, rp_input *input, rp_error *err)
{
    rp_audio *audio = rp_audio_open_input(input, err);
    both->name = input->name;
    both->meter = audio ? rp_envelope_meter_new(step_ticks, err) : NULL;
    bool ok = both->meter && rp_mono_stream(audio, RP_ENVELOPE_SAMPLE_HZ, hear_block, both, err);
    rp_audio_close(audio);
    return ok;
}

bool rp_sync_hear(rp_envelope *sound, rp_input *input, rp_mono_sink *also, void *context, rp_error *err)
{
    *sound = (rp_envelope){0};
    ears both = {.also = also, .context = context};
    bool ok = feed_meter(&both, 1, input, err) && rp_envelope_meter_finish(both.meter, sound, err);
    rp_envelope_meter_free(both.meter);
    return ok;
}

bool rp_sync_renew_fingerprint(char **fingerprint, rp_input *input, rp_error *err)
{
    ears both = {0};
    char *text =
        feed_meter(&both, RP_FRAME_TICKS, input, err) ? rp_fingerprint_finish(both.meter, err) : NULL;
    rp_envelope_meter_free(both.meter);
    if (text) {
        free(*fingerprint);
        *fingerprint = text;
    }
    return text;
}

/* The level knows the length more exactly than the fingerprint does. */
static bool read_print(rp_envelope *print, const char *fingerprint, const rp_recording *recording,
                       rp_error *err)
{
    if (!rp_fingerprint_parse(print, fingerprint, err))
        return false;
    if (fabs(recording->duration_s - print->duration_s) < RP_FRAME_S)
        print->duration_s = recording->duration_s;
    return true;
}

bool rp_sync_align(rp_alignment *alignment, const rp_envelope *sound, const char *fingerprint,
                   const rp_recording *old, rp_error *err)
{
    *alignment = (rp_alignment){0};
    rp_envelope print;
    bool ok = read_print(&print, fingerprint, old, err) &&
              rp_align(alignment, (rp_pair){.print = &print, .sound = sound}, err);
    rp_envelope_clear(&print);
    return ok;
}

bool rp_sync_compare(rp_alignment *alignment, rp_input *input, const char *fingerprint,
                     const rp_recording *old, rp_error *err)
{
    *alignment = (rp_alignment){0};
    rp_envelope sound;
    bool ok = rp_sync_hear(&sound, input, NULL, NULL, err) &&
              rp_sync_align(alignment, &sound, fingerprint, old, err);
    rp_envelope_clear(&sound);
    return ok;
}

/* Fills in the ticks between a fingerprint's frames. */
static bool interpolate(rp_envelope *print, rp_error *err)
{
    size_t count = print->count * RP_FRAME_TICKS;
    rp_moment *ticks = rp_alloc(count, sizeof *ticks, err);
    if (!ticks)
        return false;
    for (size_t tick = 0; tick < count; tick++) {
        size_t frame = tick / RP_FRAME_TICKS;
        const rp_moment *before = &print->moments[frame],
                        *after = frame + 1 < print->count ? before + 1 : before;
        int past = (int)(tick % RP_FRAME_TICKS), rest = RP_FRAME_TICKS - past;
        ticks[tick].presence = (past < rest ? before : after)->presence;
        ticks[tick].loudness_db = (past < rest ? before : after)->loudness_db;
        for (int band = 0; band < RP_ENVELOPE_BANDS; band++)
            rp_moment_set_change(&ticks[tick], band,
                                 (before->change[band] * rest + after->change[band] * past) / RP_FRAME_TICKS);
    }
    free(print->moments);
    print->moments = ticks;
    print->count = count;
    return true;
}

bool rp_sync_align_analyses(rp_alignment *alignment, const rp_analysis *old,
                            const rp_recording *old_recording, const rp_analysis *new,
                            const rp_recording *new_recording, rp_error *err)
{
    rp_envelope print = {0}, sound = {0};
    rp_pair pair = {.print = &print, .sound = &sound};
    if (old->onsets.count > 0 && new->onsets.count > 0) {
        pair.old_onsets = old;
        pair.new_onsets = new;
    }
    *alignment = (rp_alignment){0};
    bool ok = read_print(&sound, new->fingerprint, new_recording, err) && interpolate(&sound, err) &&
              read_print(&print, old->fingerprint, old_recording, err) && rp_align(alignment, pair, err);
    rp_envelope_clear(&print);
    rp_envelope_clear(&sound);
    return ok;
}
