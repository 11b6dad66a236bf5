/* Take in a recording as it is decoded, for callers that run the decoding themselves. */
#include "beat/features.h"

#include "base/memory.h"
#include "beat/attack.h"
#include "beat/config.h"

struct rp_extractor {
    rp_band_analyser *bands;
    rp_attack_meter *attacks;
    size_t sample_count;
};

rp_extractor *rp_extractor_new(rp_error *err)
{
    rp_extractor *extractor = rp_alloc(1, sizeof *extractor, err);
    if (!extractor)
        return NULL;
    extractor->bands = rp_band_analyser_new(err);
    extractor->attacks = extractor->bands ? rp_attack_meter_new(err) : NULL;
    if (extractor->attacks)
        return extractor;
    rp_extractor_free(extractor);
    return NULL;
}

bool rp_extractor_feed(rp_extractor *extractor, const float *samples, size_t count, rp_error *err)
{
    extractor->sample_count += count;
    if (extractor->sample_count > (size_t)RP_BEAT_MAX_DURATION_S * RP_EXTRACTOR_RATE_HZ)
        return rp_fail(err, "the sound lasts over %d hours, too long to analyse; cut it up",
                       RP_BEAT_MAX_DURATION_S / 3600);
    return rp_band_analyser_feed(extractor->bands, samples, count, err) &&
           rp_attack_meter_feed(extractor->attacks, samples, count, err);
}

bool rp_extractor_finish(rp_extractor *extractor, bool ask_model, rp_features *features, rp_error *err)
{
    *features = (rp_features){0};
    bool ok = rp_band_analyser_finish(extractor->bands, &features->spectrum, err) &&
              rp_attack_meter_finish(extractor->attacks, &features->attack, err) &&
              rp_features_derive(features, ask_model, err);
    if (!ok)
        rp_features_clear(features);
    return ok;
}

void rp_extractor_free(rp_extractor *extractor)
{
    if (!extractor)
        return;
    rp_band_analyser_free(extractor->bands);
    rp_attack_meter_free(extractor->attacks);
    free(extractor);
}
