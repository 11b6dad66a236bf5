#include "beat/listener.h"

#include "base/memory.h"
#include "beat/attack.h"
#include "beat/config.h"

struct rp_listener {
    rp_band_analyser *bands;
    rp_attack_meter *attacks;
    size_t sample_count;
};

rp_listener *rp_listener_new(rp_error *err)
{
    rp_listener *listener = rp_alloc(1, sizeof *listener, err);
    if (!listener)
        return NULL;
    listener->bands = rp_band_analyser_new(err);
    listener->attacks = listener->bands ? rp_attack_meter_new(err) : NULL;
    if (listener->attacks)
        return listener;
    rp_listener_free(listener);
    return NULL;
}

bool rp_listener_feed(rp_listener *listener, const float *samples, size_t count, rp_error *err)
{
    listener->sample_count += count;
    if (listener->sample_count > (size_t)RP_BEAT_MAX_DURATION_S * RP_LISTENER_RATE_HZ)
        return rp_fail(err, "the sound lasts over %d hours, too long to analyse; cut it up",
                       RP_BEAT_MAX_DURATION_S / 3600);
    return rp_band_analyser_feed(listener->bands, samples, count, err) &&
           rp_attack_meter_feed(listener->attacks, samples, count, err);
}

bool rp_listener_cues(rp_listener *listener, bool ask_model, rp_cues *cues, rp_error *err)
{
    *cues = (rp_cues){0};
    bool ok = rp_band_analyser_finish(listener->bands, &cues->spectrum, err) &&
              rp_attack_meter_finish(listener->attacks, &cues->attack, err) &&
              rp_cues_derive(cues, ask_model, err);
    if (!ok)
        rp_cues_clear(cues);
    return ok;
}

void rp_listener_free(rp_listener *listener)
{
    if (!listener)
        return;
    rp_band_analyser_free(listener->bands);
    rp_attack_meter_free(listener->attacks);
    free(listener);
}
