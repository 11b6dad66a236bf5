/* peaks.c - outline a recording and measure its loudness, in one pass and little memory. */
#include "audio/peaks.h"

#include "audio/extremes.h"
#include "base/memory.h"
#include "base/number.h"

#include <math.h>
#include <stdlib.h>

/* Large enough that a read costs little, small enough to stay in the processor's cache. */
enum { BLOCK_SAMPLES = RP_EXTREMES_MAX_FRAMES };

typedef struct scan {
    rp_peaks *peaks;
    size_t max_points; /* 0 if the bucket is fixed */
    size_t capacity;   /* of the points, in all lanes */
    int64_t end_frame; /* of the outlined part */
    int64_t at;        /* the next frame */
    int64_t first_sound;
    int32_t peak;
    double energy;
    int16_t block[BLOCK_SAMPLES];
} scan;

rp_peaks_config rp_peaks_defaults(void)
{
    return (rp_peaks_config){.max_points = 16384, .to_s = INFINITY};
}

int64_t rp_peaks_frame_at(double time_s, int rate_hz)
{
    return llround(fmin(fmax(time_s, 0), RP_AUDIO_MAX_DURATION_S) * rate_hz);
}

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* While the scan runs, mean_square holds a sum, which finish() divides. */
static void merge(rp_peak *into, rp_peak other)
{
    if (other.min < into->min)
        into->min = other.min;
    if (other.max > into->max)
        into->max = other.max;
    into->mean_square += other.mean_square;
}

/* The recording is longer than it said: join the points in pairs. */
static void coarsen(rp_peaks *peaks)
{
    size_t lanes = (size_t)peaks->lanes;
    for (size_t point = 1; point < peaks->count; point++) {
        for (size_t lane = 0; lane < lanes; lane++) {
            rp_peak *pair = &peaks->points[point / 2 * lanes + lane];
            if (point % 2 == 0)
                *pair = peaks->points[point * lanes + lane];
            else
                merge(pair, peaks->points[point * lanes + lane]);
        }
    }
    peaks->count = (peaks->count + 1) / 2;
    peaks->bucket_frames *= 2;
}

/* Makes the last point the one that the next frame falls in. */
static bool reach_point(scan *state, const char *name, rp_error *err)
{
    rp_peaks *peaks = state->peaks;
    size_t lanes = (size_t)peaks->lanes;
    int64_t offset = state->at - peaks->first_frame;
    if (state->max_points > 0 && offset == (int64_t)state->max_points * peaks->bucket_frames)
        coarsen(peaks);
    if (offset < (int64_t)peaks->count * peaks->bucket_frames)
        return true;
    if ((peaks->count + 1) * lanes > RP_PEAKS_MAX_POINTS)
        return rp_fail(err, "%s: would give more than the limit of %zu points; use a larger bucket", name,
                       RP_PEAKS_MAX_POINTS);
    if (!RP_RESERVE(peaks->points, state->capacity, (peaks->count + 1) * lanes, err))
        return false;
    for (size_t lane = 0; lane < lanes; lane++)
        peaks->points[peaks->count * lanes + lane] = (rp_peak){.min = INT16_MAX, .max = INT16_MIN};
    peaks->count++;
    return true;
}

/* Takes in frames that lie in one bucket, or in none if point is NULL. */
static void add_frames(scan *state, const int16_t *samples, size_t frames, rp_peak *point)
{
    rp_peaks *peaks = state->peaks;
    int lanes = point ? peaks->lanes : 1;
    int mixed = peaks->info.channels / lanes;
    for (int lane = 0; lane < lanes; lane++) {
        rp_extremes found =
            rp_extremes_find(samples + lane, frames, (size_t)mixed, (size_t)peaks->info.channels);
        if (found.peak > state->peak)
            state->peak = found.peak;
        state->energy += (double)found.energy;
        peaks->loudness.clipped_samples += found.clipped;
        if (point)
            merge(&point[lane], (rp_peak){(int16_t)(found.min_sum / mixed), (int16_t)(found.max_sum / mixed),
                                          (float)found.energy / (float)mixed});
    }
    state->at += (int64_t)frames;
}

static void look_for_sound(scan *state, size_t frames)
{
    size_t channels = (size_t)state->peaks->info.channels;
    for (size_t i = 0; i < frames * channels && state->first_sound < 0; i++)
        if (abs(state->block[i]) > (int)(RP_PEAKS_SILENCE * RP_PEAKS_FULL_SCALE))
            state->first_sound = state->at + (int64_t)(i / channels);
}

static bool add_block(scan *state, size_t frames, const char *name, rp_error *err)
{
    rp_peaks *peaks = state->peaks;
    int64_t block_start = state->at;
    int64_t block_end = block_start + (int64_t)frames;
    look_for_sound(state, frames);
    while (state->at < block_end) {
        int64_t stop = block_end;
        rp_peak *point = NULL;
        if (state->at < peaks->first_frame) {
            stop = least(stop, peaks->first_frame);
        } else if (state->at < state->end_frame) {
            if (!reach_point(state, name, err))
                return false;
            point = &peaks->points[(peaks->count - 1) * (size_t)peaks->lanes];
            stop = least(least(stop, state->end_frame),
                         peaks->first_frame + (int64_t)peaks->count * peaks->bucket_frames);
        }
        add_frames(state, state->block + (state->at - block_start) * peaks->info.channels,
                   (size_t)(stop - state->at), point);
    }
    return true;
}

static void finish(const scan *state)
{
    rp_peaks *peaks = state->peaks;
    int64_t outlined = least(state->at, state->end_frame) - peaks->first_frame;
    for (size_t point = 0; point < peaks->count; point++) {
        int64_t frames = least(peaks->bucket_frames, outlined - (int64_t)point * peaks->bucket_frames);
        for (size_t lane = 0; lane < (size_t)peaks->lanes; lane++) {
            rp_peak *peak = &peaks->points[point * (size_t)peaks->lanes + lane];
            peak->mean_square /= (float)frames;
            peaks->outlined_peak =
                fmax(peaks->outlined_peak, fmax(-peak->min, peak->max) / RP_PEAKS_FULL_SCALE);
        }
    }
    peaks->frames = state->at;
    peaks->loudness.peak = state->peak >= INT16_MAX ? 1 : state->peak / RP_PEAKS_FULL_SCALE;
    peaks->loudness.rms =
        sqrt(state->energy / (double)(state->at * peaks->info.channels)) / RP_PEAKS_FULL_SCALE;
    peaks->loudness.leading_silence_s =
        (double)(state->first_sound < 0 ? state->at : state->first_sound) / peaks->info.rate_hz;
}

static void start(scan *state, const rp_audio_info *info, const rp_peaks_config *config)
{
    rp_peaks *peaks = state->peaks;
    peaks->info = *info;
    peaks->info.name = NULL;
    peaks->lanes = config->split_channels ? info->channels : 1;
    peaks->first_frame = rp_peaks_frame_at(config->from_s, info->rate_hz);
    peaks->bucket_frames = config->bucket_frames;
    state->end_frame = rp_peaks_frame_at(config->to_s, info->rate_hz);
    state->first_sound = -1;
    if (config->bucket_frames > 0)
        return;
    state->max_points = config->max_points < 2 ? 2 : config->max_points;
    int64_t expected = least(state->end_frame, info->frames_hint) - peaks->first_frame;
    peaks->bucket_frames = expected > 0 ? (expected - 1) / (int64_t)state->max_points + 1 : 1;
}

bool rp_peaks_check_start(const rp_audio *audio, const rp_peaks_config *config, rp_error *err)
{
    const rp_audio_info *info = rp_audio_get_info(audio);
    int64_t frames = rp_audio_frames_read(audio);
    if (rp_peaks_frame_at(config->from_s, info->rate_hz) < frames)
        return true;
    return rp_fail(err, "%s: ends at %s s, before the part to show, which starts at %s s", info->name,
                   rp_decimal((double)frames / info->rate_hz, 3).text, rp_decimal(config->from_s, 3).text);
}

bool rp_peaks_read(rp_peaks *peaks, rp_audio *audio, const rp_peaks_config *config, rp_error *err)
{
    const rp_audio_info *info = rp_audio_get_info(audio);
    *peaks = (rp_peaks){0};
    scan *state = calloc(1, sizeof *state);
    if (!state)
        return rp_fail_memory(err);
    state->peaks = peaks;
    start(state, info, config);
    if (!config->split_channels)
        rp_audio_prepare_mixing(audio);
    bool ok = true;
    for (size_t frames = 1; ok && frames > 0;)
        ok = rp_audio_read_s16(audio, state->block, BLOCK_SAMPLES / (size_t)info->channels, &frames, err) &&
             add_block(state, frames, info->name, err);
    ok = ok && rp_peaks_check_start(audio, config, err);
    if (ok)
        finish(state);
    else
        rp_peaks_clear(peaks);
    free(state);
    return ok;
}

void rp_peaks_clear(rp_peaks *peaks)
{
    free(peaks->points);
    *peaks = (rp_peaks){0};
}

double rp_peaks_duration_s(const rp_peaks *peaks)
{
    return (double)peaks->frames / peaks->info.rate_hz;
}

static double point_at(const rp_peaks *peaks, double time_s)
{
    return (time_s * peaks->info.rate_hz - (double)peaks->first_frame) / (double)peaks->bucket_frames;
}

rp_span rp_peaks_span(const rp_peaks *peaks, int lane, double from_s, double to_s)
{
    double first = round(point_at(peaks, from_s));
    double end = round(point_at(peaks, to_s));
    if (end <= first) {
        first = floor(point_at(peaks, (from_s + to_s) / 2));
        end = first + 1;
    }
    first = fmax(first, 0);
    end = fmin(end, (double)peaks->count);
    if (!(first < end))
        return (rp_span){0};
    rp_peak all = {.min = INT16_MAX, .max = INT16_MIN};
    for (size_t point = (size_t)first; point < (size_t)end; point++)
        merge(&all, peaks->points[point * (size_t)peaks->lanes + (size_t)lane]);
    return (rp_span){true, (float)(all.min / RP_PEAKS_FULL_SCALE), (float)(all.max / RP_PEAKS_FULL_SCALE),
                     (float)(sqrt(all.mean_square / (end - first)) / RP_PEAKS_FULL_SCALE)};
}
