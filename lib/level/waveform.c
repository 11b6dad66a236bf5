/* waveform.c - write the `waveform` member. */
#include "level/waveform.h"

enum { VALUE_DECIMALS = 3 };

static bool store_values(rp_value *object, const char *key, const float *values, size_t count, rp_error *err)
{
    rp_value *array = rp_value_new(RP_VALUE_LIST);
    bool ok = rp_object_set(object, key, array, err);
    for (size_t i = 0; ok && i < count; i++)
        ok = rp_list_add(array, rp_value_rounded(values[i], VALUE_DECIMALS), err);
    return ok;
}

bool rp_waveform_store(const rp_waveform *waveform, rp_level *level, rp_error *err)
{
    if (waveform->count > RP_MAX_WAVEFORM_POINTS)
        return rp_fail(err, "a waveform of %zu points is over a level's limit of %d; use a larger bucket",
                       waveform->count, RP_MAX_WAVEFORM_POINTS);
    const rp_value *old = rp_level_member(level, "waveform");
    rp_value *object =
        rp_value_is(old, RP_VALUE_OBJECT) ? rp_value_clone(old) : rp_value_new(RP_VALUE_OBJECT);
    if (rp_object_set(object, "sample_rate", rp_value_of_integer(waveform->sample_rate_hz), err) &&
        rp_object_set(object, "bucket", rp_value_of_integer(waveform->bucket_frames), err) &&
        rp_object_set(object, "start", rp_value_rounded(waveform->start_s, RP_TIME_DECIMALS), err) &&
        rp_object_set(object, "channels", rp_value_of_integer(waveform->channels), err) &&
        store_values(object, "min", waveform->min, waveform->count, err) &&
        store_values(object, "max", waveform->max, waveform->count, err))
        return rp_level_set_member(level, "waveform", object, err);
    rp_value_free(object);
    return false;
}
