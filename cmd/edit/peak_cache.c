#include "edit/peak_cache.h"

#include "base/memory.h"

#include <math.h>

enum {
    FINEST_FRAMES = 256,
    SCALE_STEP = 8,    /* buckets of one scale in a bucket of the next */
    LEAST_BUCKETS = 4, /* in a column, so that its edges are nearly true */
    BUCKETS_A_TURN = 8192
};

static const rp_peak_bucket NOTHING = {INFINITY, -INFINITY, 0};

static rp_peak_bucket join(const rp_peak_bucket *buckets, size_t count)
{
    rp_peak_bucket all = NOTHING;
    for (size_t i = 0; i < count; i++) {
        all.min = buckets[i].min < all.min ? buckets[i].min : all.min;
        all.max = buckets[i].max > all.max ? buckets[i].max : all.max;
        all.mean_square += buckets[i].mean_square;
    }
    all.mean_square /= (float)count;
    return all;
}

/* Of at most FINEST_FRAMES * LEAST_BUCKETS + 2. */
static rp_peak_bucket read_frames(const rp_song *song, int64_t first, size_t count)
{
    float stereo[(FINEST_FRAMES * LEAST_BUCKETS + 2) * 2];
    rp_peak_bucket frames[FINEST_FRAMES * LEAST_BUCKETS + 2];
    rp_song_read(song, first, stereo, count);
    for (size_t i = 0; i < count; i++) {
        float sample = (stereo[2 * i] + stereo[2 * i + 1]) / 2;
        frames[i] = (rp_peak_bucket){sample, sample, sample * sample};
    }
    return join(frames, count);
}

static bool add_bucket(rp_peak_cache *peaks, rp_peak_bucket bucket, rp_error *err)
{
    peaks->peak = fmaxf(peaks->peak, fmaxf(bucket.max, -bucket.min));
    for (struct rp_peak_scale *scale = peaks->scales; scale < peaks->scales + RP_PEAK_SCALES; scale++) {
        if (!RP_APPEND(scale, bucket, err))
            return false;
        if (scale->count % SCALE_STEP)
            break;
        bucket = join(scale->items + scale->count - SCALE_STEP, SCALE_STEP);
    }
    return true;
}

bool rp_peak_cache_grow(rp_peak_cache *peaks, bool *is_behind, rp_error *err)
{
    *is_behind = false;
    if (!peaks->song || peaks->is_whole)
        return true;
    bool is_decoded = !rp_song_is_decoding(peaks->song);
    double buckets = rp_song_decoded_s(peaks->song) * rp_song_rate_hz(peaks->song) / FINEST_FRAMES;
    size_t ready = (size_t)(is_decoded ? ceil(buckets) : buckets);
    for (int turn = 0; turn < BUCKETS_A_TURN && peaks->scales[0].count < ready; turn++) {
        int64_t first = (int64_t)peaks->scales[0].count * FINEST_FRAMES;
        if (!add_bucket(peaks, read_frames(peaks->song, first, FINEST_FRAMES), err))
            return false;
    }
    *is_behind = peaks->scales[0].count < ready;
    peaks->is_whole = is_decoded && !*is_behind;
    return true;
}

static rp_span span_of(rp_peak_bucket bucket)
{
    return (rp_span){
        .has_sound = true, .min = bucket.min, .max = bucket.max, .rms = sqrtf(bucket.mean_square)};
}

rp_span rp_peak_cache_span(const rp_peak_cache *peaks, double from_s, double to_s)
{
    if (!peaks->song || to_s <= 0 || from_s >= rp_song_decoded_s(peaks->song))
        return (rp_span){0};
    double rate_hz = rp_song_rate_hz(peaks->song);
    double first = fmax(from_s, 0) * rate_hz, last = to_s * rate_hz;
    if (last - first < FINEST_FRAMES * LEAST_BUCKETS)
        return span_of(read_frames(peaks->song, (int64_t)first, (size_t)fmax(ceil(last) - floor(first), 1)));

    const struct rp_peak_scale *scale = peaks->scales;
    double bucket_frames = FINEST_FRAMES;
    while (scale < peaks->scales + RP_PEAK_SCALES - 1 &&
           bucket_frames * SCALE_STEP * LEAST_BUCKETS <= last - first) {
        scale++;
        bucket_frames *= SCALE_STEP;
    }
    size_t start = (size_t)(first / bucket_frames),
           end = (size_t)fmin(last / bucket_frames, (double)scale->count);
    return start < end ? span_of(join(scale->items + start, end - start)) : (rp_span){0};
}

void rp_peak_cache_clear(rp_peak_cache *peaks)
{
    for (size_t i = 0; i < RP_PEAK_SCALES; i++)
        free(peaks->scales[i].items);
    *peaks = (rp_peak_cache){0};
}
