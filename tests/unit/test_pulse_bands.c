#include "audio/rough_log.h"
#include "audio/spectrum.h"
#include "base/random.h"
#include "pulse/bands.h"
#include "unit/harness.h"

#include <math.h>
#include <string.h>

static float samples[RP_BANDS_SAMPLE_HZ];

static void fill_with_noise(void)
{
    rp_random random = {1};
    for (size_t i = 0; i < RP_COUNT(samples); i++)
        samples[i] = (float)rp_random_between(&random, -1, 1);
}

static rp_bands analyse(size_t count, size_t block)
{
    rp_bands bands;
    rp_band_analyser *analyser = rp_band_analyser_new(&err);
    ASSERT_OK(analyser);
    for (size_t at = 0; at < count; at += block)
        ASSERT_OK(
            rp_band_analyser_feed(analyser, samples + at, count - at < block ? count - at : block, &err));
    ASSERT_OK(rp_band_analyser_finish(analyser, &bands, &err));
    rp_band_analyser_free(analyser);
    return bands;
}

static double amplitude_by_definition(const float *window, int bin)
{
    double real = 0, imaginary = 0;
    for (int i = 0; i < RP_SPECTRUM_WINDOW; i++) {
        double angle = 2 * M_PI * i / RP_SPECTRUM_WINDOW;
        real += window[i] * (1 - cos(angle)) * cos(angle * bin);
        imaginary += window[i] * (1 - cos(angle)) * sin(angle * bin);
    }
    return hypot(real, imaginary) * 2 / RP_SPECTRUM_WINDOW;
}

START_TEST(the_spectrum_is_the_fourier_transform)
{
    static rp_spectrum spectrum;
    rp_lanes power[RP_SPECTRUM_BINS];
    fill_with_noise();
    rp_spectrum_init(&spectrum);
    rp_spectrum_measure(&spectrum, samples, 100, power, RP_SPECTRUM_BINS);
    for (int bin = 0; bin < RP_SPECTRUM_BINS; bin++) {
        size_t lane = bin % RP_SPECTRUM_LANES;
        double expected = amplitude_by_definition(samples + 100 * lane, bin);
        ck_assert_double_eq_tol(sqrtf(power[bin][lane]), expected, 1e-6);
    }
}
END_TEST

START_TEST(the_best_spectrum_kernel_matches_plain_c)
{
    static rp_spectrum spectrum;
    rp_lanes plain[RP_SPECTRUM_BINS], best[RP_SPECTRUM_BINS];
    fill_with_noise();
    rp_spectrum_init(&spectrum);
    rp_spectrum_measure_plain(&spectrum, samples, 100, plain, RP_SPECTRUM_BINS);
    rp_spectrum_measure(&spectrum, samples, 100, best, RP_SPECTRUM_BINS);
    ck_assert_mem_eq(plain, best, sizeof plain);
}
END_TEST

START_TEST(the_rough_logarithm_is_near_the_true_one)
{
    for (int step = -1000; step <= 1000; step++)
        ck_assert_float_eq_tol(rp_rough_log2(exp2f((float)step / 47)), (float)step / 47, 0.002F);
}
END_TEST

START_TEST(a_tone_is_loudest_in_its_own_band)
{
    ck_assert_double_eq_tol(rp_band_centre_hz(RP_BAND_FIRST_SEMITONE + 69 - RP_BAND_FIRST_NOTE), 440, 1e-9);
    for (int band = 1; band < RP_BAND_COUNT; band++) {
        for (int i = 0; i < 4000; i++)
            samples[i] = (float)sin(2 * M_PI * rp_band_centre_hz(band) * i / RP_BANDS_SAMPLE_HZ);
        rp_bands bands = analyse(4000, 4000);
        ck_assert_float_eq_tol(bands.frames[4][band], 1, 0.25);
        for (int other = 0; other < RP_BAND_COUNT; other++)
            ck_assert_float_le(bands.frames[4][other], bands.frames[4][band]);
        rp_bands_clear(&bands);
    }
}
END_TEST

START_TEST(frames_are_centred_on_their_time)
{
    memset(samples, 0, sizeof samples);
    samples[10 * RP_BANDS_HOP] = 1;
    rp_bands bands = analyse(RP_COUNT(samples), 1000);
    ck_assert_float_gt(bands.frames[10][40], 10 * bands.frames[9][40]);
    ck_assert_float_eq_tol(bands.frames[9][40], bands.frames[11][40], 1e-8);
    ck_assert_float_eq(bands.frames[12][40], 0);
    rp_bands_clear(&bands);
}
END_TEST

START_TEST(block_sizes_make_no_difference)
{
    const size_t lengths[][2] = {{1, 1}, {441, 1}, {442, 2}, {1835, 5}, {22050, 50}};
    fill_with_noise();
    for (size_t i = 0; i < RP_COUNT(lengths); i++) {
        rp_bands whole = analyse(lengths[i][0], lengths[i][0]), split = analyse(lengths[i][0], 97);
        ck_assert_uint_eq(whole.count, lengths[i][1]);
        ck_assert_uint_eq(split.count, lengths[i][1]);
        ck_assert_mem_eq(whole.frames, split.frames, whole.count * sizeof *whole.frames);
        rp_bands_clear(&whole);
        rp_bands_clear(&split);
    }
    ck_assert_uint_eq(analyse(0, 1).count, 0);
}
END_TEST

RP_TESTS(the_spectrum_is_the_fourier_transform, the_best_spectrum_kernel_matches_plain_c,
         the_rough_logarithm_is_near_the_true_one, a_tone_is_loudest_in_its_own_band,
         frames_are_centred_on_their_time, block_sizes_make_no_difference)
