/* The reader, conversion and outlines. tests/cli/test_wave_audio.py covers each format and its faults. */
#include "audio/clip.h"
#include "audio/convert.h"
#include "audio/extremes.h"
#include "audio/peaks.h"
#include "base/parallel.h"
#include "base/random.h"
#include "unit/harness.h"

#include <math.h>
#include <sndfile.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { RATE_HZ = 48000, FRAMES = 5 * RATE_HZ, CLICK_FRAME = 4 * RATE_HZ };

static float stereo[2 * FRAMES];
static char path[64];

/* Writes `stereo` to a file that lives in memory, and leaves its name in `path`. */
static void write_song(int format, sf_count_t frames)
{
    int fd = memfd_create("song", 0);
    SF_INFO info = {.samplerate = RATE_HZ, .channels = 2, .format = format};
    SNDFILE *file = sf_open_fd(dup(fd), SFM_WRITE, &info, SF_TRUE);
    ck_assert_ptr_nonnull(file);
    ck_assert_int_eq(sf_writef_float(file, stereo, frames), frames);
    sf_close(file);
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
}

static void write_click(int format)
{
    stereo[(size_t)2 * CLICK_FRAME] = 0.75F;
    stereo[(size_t)2 * CLICK_FRAME + 1] = 0.25F;
    write_song(format, FRAMES);
}

static rp_audio *open_song(void)
{
    rp_audio *audio = rp_audio_open(path, &err);
    ASSERT_OK(audio);
    return audio;
}

START_TEST(wild_floats_are_tamed)
{
    const float wild[] = {NAN, INFINITY, -7, 0.5F};
    memcpy(stereo, wild, sizeof wild);
    write_song(SF_FORMAT_WAV | SF_FORMAT_FLOAT, 2);
    float floats[8] = {0};
    int16_t integers[8] = {0};
    size_t frames = 0;
    rp_audio *audio = open_song();
    ASSERT_OK(rp_audio_read(audio, floats, 4, &frames, &err));
    ck_assert_uint_eq(frames, 2);
    ck_assert(floats[0] == 0 && floats[1] == 1 && floats[2] == -1 && floats[3] == 0.5F);
    rp_audio_close(audio);
    audio = open_song();
    ASSERT_OK(rp_audio_read_s16(audio, integers, 4, &frames, &err));
    ck_assert(integers[0] == 0 && integers[1] == 32767 && integers[2] == -32767 && integers[3] == 16383);
    rp_audio_close(audio);
}
END_TEST

typedef struct heard {
    int64_t count, loudest_at, stop_at;
    float loudest;
    double progress;
    uint64_t hash;
} heard;

static bool listen(void *context, const rp_mono_block *block, rp_error *error)
{
    heard *so_far = context;
    ck_assert_int_eq(block->first, so_far->count);
    ck_assert_double_ge(block->progress, so_far->progress);
    for (size_t i = 0; i < block->count; i++) {
        so_far->hash = rp_hash_integer(so_far->hash, (uint64_t)llround(block->samples[i] * 1e12));
        if (block->samples[i] > so_far->loudest) {
            so_far->loudest = block->samples[i];
            so_far->loudest_at = block->first + (int64_t)i;
        }
    }
    so_far->count += (int64_t)block->count;
    so_far->progress = block->progress;
    return so_far->count != so_far->stop_at || rp_fail(error, "heard enough");
}

static heard stream_song(int rate_hz, const char *threads)
{
    heard result = {0};
    setenv("RP_THREADS", threads, 1);
    rp_audio *audio = open_song();
    ASSERT_OK(rp_mono_stream(audio, rate_hz, listen, &result, &err));
    ck_assert_int_eq(rp_audio_frames_read(audio), FRAMES);
    rp_audio_close(audio);
    return result;
}

START_TEST(mono_keeps_time_at_any_rate_and_thread_count)
{
    static const int rates_hz[] = {8000, 22050, RATE_HZ, 96000};
    write_click(SF_FORMAT_WAV | SF_FORMAT_PCM_16);
    for (size_t i = 0; i < RP_COUNT(rates_hz); i++) {
        heard alone = stream_song(rates_hz[i], "1");
        ck_assert_int_eq(alone.count, (int64_t)5 * rates_hz[i]);
        ck_assert_int_eq(alone.loudest_at, (int64_t)4 * rates_hz[i]);
        ck_assert(rates_hz[i] != RATE_HZ || fabsf(alone.loudest - 0.5F) < 1e-4F);
        ck_assert_double_eq(alone.progress, 1);
        ck_assert_uint_eq(stream_song(rates_hz[i], "2").hash, alone.hash);
    }
}
END_TEST

static rp_clip converted(int rate_hz, int channels)
{
    rp_clip clip = {calloc(FRAMES + 1, (size_t)channels * sizeof(float)), 0, rate_hz, channels};
    rp_audio *audio = open_song();
    rp_converter *converter = rp_converter_new(audio, rate_hz, channels, &err);
    ASSERT_OK(converter && rp_converter_read(converter, clip.samples, FRAMES + 1, &clip.frames, &err));
    rp_converter_free(converter);
    rp_audio_close(audio);
    return clip;
}

/* The greatest difference, away from the ends, between a resampled tone and the true one times `gain`. */
static double tone_error(double tone_hz, int rate_hz, double gain)
{
    enum { TONE_FRAMES = RATE_HZ / 10 };
    for (size_t i = 0; i < TONE_FRAMES; i++)
        stereo[2 * i + 1] = (float)sin(2 * M_PI * tone_hz * (double)i / RATE_HZ);
    write_song(SF_FORMAT_WAV | SF_FORMAT_FLOAT, TONE_FRAMES);
    rp_clip clip = converted(rate_hz, 2);
    ck_assert_int_eq((long)clip.frames, lround(rate_hz / 10.0));
    double worst = 0;
    for (size_t i = clip.frames / 4; i < clip.frames * 3 / 4; i++) {
        double expected = gain * sin(2 * M_PI * tone_hz * (double)i / rate_hz);
        worst = fmax(worst, fabs(clip.samples[2 * i + 1] - expected) + fabsf(clip.samples[2 * i]));
    }
    rp_clip_clear(&clip);
    return worst;
}

START_TEST(resampling_keeps_tones_and_adds_none)
{
    ck_assert_double_lt(tone_error(9500, 22050, 1), 1e-4);
    ck_assert_double_lt(tone_error(19000, 44100, 1), 1e-4);
    ck_assert_double_lt(tone_error(20000, 96000, 1), 1e-4);
    ck_assert_double_lt(tone_error(5000, 44101, 1), 1e-3);
    ck_assert_double_lt(tone_error(11500, 22050, 0), 1e-4);
}
END_TEST

START_TEST(a_sink_can_stop_the_stream)
{
    heard result = {.stop_at = RP_MONO_BLOCK_FRAMES};
    write_click(SF_FORMAT_WAV | SF_FORMAT_PCM_16);
    setenv("RP_THREADS", "2", 1);
    rp_audio *audio = open_song();
    ASSERT_FAILS(rp_mono_stream(audio, RATE_HZ, listen, &result, &err), "heard enough");
    ck_assert_int_eq(result.count, RP_MONO_BLOCK_FRAMES);
    rp_audio_close(audio);
}
END_TEST

START_TEST(conversion_keeps_or_mixes_channels)
{
    write_click(SF_FORMAT_WAV | SF_FORMAT_FLOAT);
    rp_clip clip = converted(RATE_HZ, 2);
    ck_assert_uint_eq(clip.frames, FRAMES);
    ck_assert_mem_eq(clip.samples + (size_t)2 * CLICK_FRAME, ((float[]){0.75F, 0.25F}), 2 * sizeof(float));
    rp_clip_clear(&clip);
    clip = converted(RATE_HZ, 3);
    ck_assert_mem_eq(clip.samples + (size_t)3 * CLICK_FRAME, ((float[]){0.5F, 0.5F, 0.5F, 0}),
                     4 * sizeof(float));
    rp_clip_clear(&clip);
    clip = converted(44100, 2);
    ck_assert_uint_eq(clip.frames, (size_t)5 * 44100);
    ck_assert_float_gt(clip.samples[(size_t)2 * 4 * 44100], 0.6F);
    rp_clip_clear(&clip);
}
END_TEST

static void count_frames(void *context, size_t index)
{
    rp_error error;
    rp_audio *audio = rp_audio_open(path, &error);
    float samples[2 * 5001];
    size_t frames;
    if (audio && rp_audio_read(audio, samples, RP_COUNT(samples) / 2, &frames, &error))
        ((int64_t *)context)[index] = rp_audio_frames_read(audio);
    rp_audio_close(audio);
}

START_TEST(many_threads_can_open_at_once)
{
    int64_t frames[16] = {0};
    write_song(SF_FORMAT_FLAC | SF_FORMAT_PCM_16, 5000);
    setenv("RP_THREADS", "4", 1);
    rp_parallel_for(RP_COUNT(frames), count_frames, frames);
    for (size_t i = 0; i < RP_COUNT(frames); i++)
        ck_assert_int_eq(frames[i], 5000);
}
END_TEST

START_TEST(vector_code_agrees_with_plain_c)
{
    static int16_t samples[2 * RP_EXTREMES_MAX_FRAMES];
    rp_random random = {7};
    for (int round = 0; round < 300; round++) {
        size_t channels = 1 + (size_t)round % 2;
        size_t frames = round < 2 ? RP_EXTREMES_MAX_FRAMES : 1 + rp_random_below(&random, 200);
        double reach = rp_random_between(&random, 1, 40000);
        for (size_t i = 0; i < frames * channels; i++) {
            double sample = round < 2 ? INT16_MIN : rp_random_between(&random, -reach, reach);
            samples[i] = (int16_t)fmin(fmax(sample, INT16_MIN), INT16_MAX);
        }
        rp_extremes fast = rp_extremes_find(samples, frames, channels, channels);
        rp_extremes plain = rp_extremes_find_plain(samples, frames, channels, channels);
        ck_assert_mem_eq(&fast, &plain, sizeof fast);
    }
}
END_TEST

static rp_peaks outline_song(const rp_peaks_config *config)
{
    rp_peaks peaks;
    rp_audio *audio = open_song();
    ASSERT_OK(rp_peaks_read(&peaks, audio, config, &err));
    rp_audio_close(audio);
    return peaks;
}

START_TEST(an_outline_covers_its_part_and_measures_the_whole)
{
    rp_peaks_config config = {.max_points = 100, .split_channels = true, .from_s = 3.5, .to_s = 4.5};
    stereo[(size_t)2 * RATE_HZ] = -1;
    write_click(SF_FORMAT_WAV | SF_FORMAT_FLOAT);
    rp_peaks peaks = outline_song(&config);
    ck_assert_uint_eq(peaks.count, 100);
    ck_assert_float_eq_tol(rp_peaks_span(&peaks, 0, 4, 4.01).max, 0.75F, 1e-4F);
    ck_assert_float_eq_tol(rp_peaks_span(&peaks, 1, 4, 4.01).rms, 0.25F / sqrtf(480), 1e-4F);
    ck_assert_float_eq(rp_peaks_span(&peaks, 0, 3.5, 4).max, 0);
    ck_assert(!rp_peaks_span(&peaks, 0, 0, 3.5).has_sound);
    ck_assert_int_eq(peaks.frames, FRAMES);
    ck_assert_int_eq(peaks.loudness.clipped_samples, 1);
    ck_assert_double_eq(peaks.loudness.leading_silence_s, 1);
    ck_assert_double_eq_tol(peaks.loudness.rms, sqrt((1 + 0.5625 + 0.0625) / (2 * FRAMES)), 1e-6);
    rp_peaks_clear(&peaks);
}
END_TEST

START_TEST(an_outline_copes_with_an_unknown_length)
{
    enum { FLAC_LENGTH_AT = 22 };
    rp_peaks_config config = {.max_points = 101, .to_s = INFINITY};
    write_click(SF_FORMAT_FLAC | SF_FORMAT_PCM_16);
    FILE *file = fopen(path, "r+b");
    ck_assert(file && fseek(file, FLAC_LENGTH_AT, SEEK_SET) == 0 && fwrite("\0\0\0", 4, 1, file) == 1);
    fclose(file);
    rp_peaks peaks = outline_song(&config);
    ck_assert_int_eq(peaks.info.frames_hint, 0);
    ck_assert(peaks.count > 50 && peaks.count <= 101);
    for (size_t i = 0; i < peaks.count; i++)
        ck_assert_int_eq(peaks.points[i].max > 0, (int64_t)i == CLICK_FRAME / peaks.bucket_frames);
    rp_peaks_clear(&peaks);
}
END_TEST

RP_TESTS(wild_floats_are_tamed, mono_keeps_time_at_any_rate_and_thread_count, a_sink_can_stop_the_stream,
         resampling_keeps_tones_and_adds_none, conversion_keeps_or_mixes_channels,
         many_threads_can_open_at_once, vector_code_agrees_with_plain_c,
         an_outline_covers_its_part_and_measures_the_whole, an_outline_copes_with_an_unknown_length)
