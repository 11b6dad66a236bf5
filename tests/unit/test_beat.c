#include "beat/attack.h"
#include "beat/knots.h"
#include "beat/run.h"
#include "beat/taps.h"
#include "unit/harness.h"

#include <math.h>
#include <string.h>

enum { SAMPLES = 22050, BURST_AT = 11000 };

static float sound[SAMPLES];

static void make_burst(double decay_s, double gain)
{
    for (int i = 0; i < SAMPLES; i++) {
        double since_s = (double)(i - BURST_AT) / SAMPLES;
        double burst = since_s < 0 ? 0 : sin(9000 * since_s) * exp(-since_s / decay_s);
        sound[i] = (float)(gain * (burst + 0.05 * sin(0.1 * i)));
    }
}

static rp_curve measure_attacks(size_t piece)
{
    rp_attack_meter *meter = rp_attack_meter_new(&err);
    ck_assert_ptr_nonnull(meter);
    for (size_t done = 0; done < SAMPLES; done += piece)
        ASSERT_OK(
            rp_attack_meter_feed(meter, sound + done, piece < SAMPLES - done ? piece : SAMPLES - done, &err));
    rp_curve curve;
    ASSERT_OK(rp_attack_meter_finish(meter, &curve, &err));
    rp_attack_meter_free(meter);
    return curve;
}

START_TEST(attacks_peak_where_a_sound_starts_however_loud_or_long)
{
    static const double cases[][2] = {{0.002, 0.9}, {0.2, 0.9}, {0.02, 0.01}};
    for (size_t i = 0; i < RP_COUNT(cases); i++) {
        make_burst(cases[i][0], cases[i][1]);
        rp_curve curve = measure_attacks(SAMPLES);
        rp_curve_soften(&curve);
        size_t peak = RP_ATTACK_RATE_HZ / 10; /* past the start of the hum */
        for (size_t tick = peak; tick < curve.count - 30; tick++)
            peak = curve.values[tick] > curve.values[peak] ? tick : peak;
        ck_assert_double_eq_tol((double)peak / RP_ATTACK_RATE_HZ, (double)BURST_AT / SAMPLES, 0.001);
        rp_curve_clear(&curve);
    }
}
END_TEST

START_TEST(attacks_do_not_depend_on_how_samples_arrive)
{
    make_burst(0.02, 0.5);
    rp_curve whole = measure_attacks(SAMPLES);
    for (size_t piece = 1; piece < 50; piece++) {
        rp_curve split = measure_attacks(piece);
        ck_assert_uint_eq(split.count, whole.count);
        ck_assert_mem_eq(split.values, whole.values, whole.count * sizeof *whole.values);
        rp_curve_clear(&split);
    }
    rp_curve_clear(&whole);
}
END_TEST

START_TEST(knots_fall_on_the_changes_and_not_on_jitter)
{
    for (int jittered = 0; jittered < 2; jittered++) {
        double times_s[150], time_s = 1000;
        for (int i = 0; i < 150; i++) {
            times_s[i] = time_s + jittered * 0.002 * sin(i * i);
            time_s += i < 50 ? 0.5 : i < 110 ? 0.45 : 0.52;
        }
        rp_knots knots;
        ASSERT_OK(rp_knots_fit(&knots, &(rp_times){times_s, 150}, &err));
        ck_assert_uint_eq(knots.count, 4);
        ck_assert_uint_eq(knots.items[1].beat, 50);
        ck_assert_uint_eq(knots.items[2].beat, 110);
        ck_assert_double_eq_tol(knots.items[2].time_s, 1052, jittered ? 0.001 : 1e-9);
        rp_knots_clear(&knots);
    }
}
END_TEST

START_TEST(folding_finds_a_grid_that_no_slope_leads_to)
{
    rp_curve attack;
    ASSERT_OK(rp_curve_init(&attack, 101000, 1000, &err));
    for (size_t beat = 0; beat < 200; beat++) {
        for (size_t tick = 0; tick < 5; tick++)
            attack.values[298 + 500 * beat + tick] = tick == 2 ? 2 : 1;
    }
    rp_groove groove = rp_groove_plain();
    rp_beat_run run = {0.33, 0.4997, 200};
    rp_beat_run_fold(&run, &groove, &attack, 0.04);
    rp_beat_run_polish(&run, &groove, &attack);
    ck_assert_double_eq_tol(run.start_s, 0.3, 0.001);
    ck_assert_double_eq_tol(rp_beat_run_last_s(&run), 99.8, 0.001);
    rp_curve_clear(&attack);
}
END_TEST

static bool parse(rp_times *taps, const char *text)
{
    return rp_taps_parse(taps, text, &err);
}

START_TEST(taps_are_read_as_people_save_them)
{
    static const char *const texts[] = {
        "60.5\n61\n61.5\n62",
        "Time,Label\r\n60.5,a\r\n61,b\r\n\r\n61.5,c\r\n62,\r\n",
        "60.5,1\n61,2\n61.5,3\n62,4\n",
        "# taps\r60,500\t60,500\r61,000\t61,000\r61,500\t61,500\r62,000\t62,000\r",
        "\"Zeit\";\"Nr\"\n\"60,5\";1\n\"61\";2\n\"61,5\";3\n\"62\";4\n",
        " 1:00.5 \n1:01\n1:01.5\n1:02\n",
    };
    for (size_t i = 0; i < RP_COUNT(texts); i++) {
        rp_times taps;
        ASSERT_OK(parse(&taps, texts[i]));
        ck_assert_uint_eq(taps.count, 4);
        for (size_t tap = 0; tap < 4; tap++)
            ck_assert_double_eq(taps.at_s[tap], 60.5 + 0.5 * (double)tap);
        rp_times_clear(&taps);
    }
}
END_TEST

START_TEST(bad_taps_are_named)
{
    rp_times taps;
    ASSERT_FAILS(parse(&taps, "1\n2\nthree\n4\n"), "line 3: \"three\"");
    ASSERT_FAILS(parse(&taps, "1\n2\n2\n4\n"), "later");
    ASSERT_FAILS(parse(&taps, "tap\ttime\n1\t0.5\n2\t1.1\n3\t1.7\n4\t2.3\n"), "numbers the rows");
    ASSERT_FAILS(parse(&taps, "1\n2\n"), "2 taps");
    ASSERT_FAILS(parse(&taps, "500\n1000\n1500\n2000\n"), "in seconds");
    ASSERT_FAILS(parse(&taps, "1\n2\n3\n1e300\n"), "line 4");
}
END_TEST

RP_TESTS(attacks_peak_where_a_sound_starts_however_loud_or_long, attacks_do_not_depend_on_how_samples_arrive,
         knots_fall_on_the_changes_and_not_on_jitter, folding_finds_a_grid_that_no_slope_leads_to,
         taps_are_read_as_people_save_them, bad_taps_are_named)
