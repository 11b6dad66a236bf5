#include "unit/harness.h"

#include "base/output.h"
#include "base/random.h"
#include "mix/sounds.h"
#include "runtime/clock.h"
#include "transport/deck.h"
#include "transport/latency.h"
#include "transport/player.h"

#include <math.h>
#include <sndfile.h>
#include <stdlib.h>
#include <unistd.h>

#define RATE_HZ 44100
#define TONE_HZ 441
#define CLICK_FRAME 13230 /* 0.3 s */

static float heard[2 * RATE_HZ * RP_MIX_CHANNELS];

/* A second of a soft tone on the left, with a burst of noise on the right. */
static rp_song *open_song(void)
{
    static float samples[RATE_HZ * RP_MIX_CHANNELS];
    rp_random random = {1};
    for (int i = 0; i < RATE_HZ; i++) {
        samples[2 * i] = (float)(0.1 * sin(2 * M_PI * TONE_HZ * i / RATE_HZ));
        if (i >= CLICK_FRAME)
            samples[2 * i + 1] =
                (float)(rp_random_between(&random, -0.7, 0.7) * exp((CLICK_FRAME - i) / 100.0));
    }
    char path[] = "/tmp/rp-test-XXXXXX";
    SF_INFO form = {
        .samplerate = RATE_HZ, .channels = RP_MIX_CHANNELS, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    SNDFILE *file = sf_open_fd(mkstemp(path), SFM_WRITE, &form, true);
    ck_assert_int_eq(sf_writef_float(file, samples, RATE_HZ), RATE_HZ);
    sf_close(file);
    rp_song *song = rp_song_open(path, &err);
    unlink(path);
    ASSERT_OK(song != NULL);
    while (rp_song_is_decoding(song))
        usleep(1000);
    ASSERT_OK(rp_song_ok(song, &err));
    ck_assert_double_eq(rp_song_decoded_s(song), 1);
    return song;
}

static void play(const rp_song *song, rp_playhead route, size_t frames)
{
    rp_deck *deck = rp_deck_new(song, RATE_HZ, &route, &err);
    ASSERT_OK(deck != NULL);
    rp_deck_read(deck, heard, frames);
    rp_deck_free(deck);
}

/* The centre of the right channel's power. */
static double click_s(size_t frames)
{
    double power = 0, moment = 0;
    for (size_t i = 0; i < frames; i++) {
        power += heard[2 * i + 1] * heard[2 * i + 1];
        moment += heard[2 * i + 1] * heard[2 * i + 1] * (double)i;
    }
    return moment / power / RATE_HZ;
}

START_TEST(any_speed_keeps_the_pitch_and_the_time)
{
    rp_song *song = open_song();
    const double speeds[] = {0.25, 0.5, 0.8, 1, 1.5, 2};
    for (size_t s = 0; s < RP_COUNT(speeds); s++) {
        size_t frames = (size_t)(0.4 / speeds[s] * RATE_HZ), crossings = 0;
        play(song, (rp_playhead){.from_s = 0.1, .speed = speeds[s]}, frames);
        for (size_t i = 1; i < frames; i++)
            crossings += heard[2 * i - 2] < 0 && heard[2 * i] >= 0;
        ck_assert_double_eq_tol((double)crossings * RATE_HZ / (double)frames, TONE_HZ, 0.05 * TONE_HZ);
        ck_assert_double_eq_tol(0.1 + click_s(frames) * speeds[s], 0.301, 0.008);
    }
    rp_song_close(song);
}
END_TEST

START_TEST(a_loop_comes_round_on_the_frame)
{
    rp_song *song = open_song();
    rp_playhead route = {.from_s = -0.1, .speed = 1, .loop_from_s = 0.2, .loop_to_s = 0.4};
    play(song, route, RATE_HZ);
    float click[RP_MIX_CHANNELS];
    rp_song_read(song, CLICK_FRAME, click, 1);
    ck_assert_float_ne(click[1], 0);
    for (int lap = 0; lap < 3; lap++) {
        ck_assert_float_eq(heard[2 * (17640 + 8820 * lap) + 1], click[1]);
        ck_assert_double_eq_tol(rp_playhead_time_s(&route, 0.4 + 0.2 * lap), 0.3, 1e-9);
    }
    route.from_s = 0.5;
    ck_assert_double_eq(rp_playhead_time_s(&route, 1), 1.5);
    rp_song_close(song);
}
END_TEST

/* A device that is 1% fast, and whose requests come up to 8 ms late. */
START_TEST(the_clock_smooths_jitter_follows_drift_and_stops_with_the_device)
{
    const double buffer_s = 0.0116;
    rp_device_clock clock = {0};
    rp_random random = {3};
    double last_s = 0, wall_s = 0;
    for (int i = 0; i < 2000; i++) {
        wall_s = 500 + i * buffer_s / 1.01;
        rp_device_clock_request(&clock, wall_s + rp_random_between(&random, 0, 0.008), i * buffer_s,
                                buffer_s);
        double read_s = rp_device_clock_read(&clock, wall_s + 0.009);
        ck_assert_double_ge(read_s, last_s);
        if (i > 300) {
            ck_assert_double_eq_tol(read_s, i * buffer_s + 0.005, 0.002);
            ck_assert_double_eq_tol(read_s - last_s, buffer_s, 0.0004);
        }
        last_s = read_s;
    }
    ck_assert_double_lt(rp_device_clock_read(&clock, wall_s + 5), last_s + 0.06);
    rp_device_clock_request(&clock, wall_s + 5, 2000 * buffer_s, buffer_s);
    ck_assert_double_eq_tol(rp_device_clock_read(&clock, wall_s + 5.045), 2000 * buffer_s + 0.045, 0.001);
}
END_TEST

static void check_transport(const char *driver, bool silent)
{
    setenv("SDL_AUDIODRIVER", driver, true);
    rp_player *player = rp_player_new(NULL, &err);
    ASSERT_OK(player != NULL);
    ck_assert((rp_player_why_silent(player) != NULL) == silent);
    ASSERT_OK(rp_player_seek(player, 10, &err) && rp_player_set_loop(player, 10, 10.02, &err));
    ck_assert_double_eq(rp_player_time_s(player), 10);
    ASSERT_OK(rp_player_play(player, &err));
    for (double last_s = 10, now_s = 10; now_s >= last_s; usleep(1000)) {
        last_s = now_s;
        now_s = rp_player_time_s(player);
        ck_assert(now_s >= 10 && now_s <= 10.02);
    }
    rp_player_pause(player);
    double paused_s = rp_player_time_s(player);
    usleep(15000);
    ASSERT_OK(rp_player_set_rate(player, 0.5, &err));
    ck_assert(!rp_player_is_playing(player) && rp_player_time_s(player) == paused_s);
    rp_player_free(player);
}

START_TEST(time_runs_loops_and_pauses_with_a_device_or_without)
{
    check_transport("dummy", false);
    check_transport("none", true);
}
END_TEST

START_TEST(the_latency_is_remembered)
{
    char folder[] = "/tmp/rp-test-XXXXXX", path[64];
    ck_assert_ptr_nonnull(mkdtemp(folder));
    setenv("XDG_CONFIG_HOME", folder, true);
    snprintf(path, sizeof path, "%s/rptools/latency", folder);
    double latency_ms;
    ASSERT_OK(rp_latency_load(&latency_ms, &err) && isnan(latency_ms));
    ASSERT_OK(rp_latency_save(42, &err) && rp_latency_load(&latency_ms, &err) && latency_ms == 42);

    rp_text text = {0};
    rp_text_add(&text, "\xef\xbb\xbf -12,5 \r\n\r\n");
    ASSERT_OK(rp_file_write(path, &text, &err) && rp_latency_load(&latency_ms, &err) && latency_ms == -12.5);
    rp_text_clear(&text);
    ASSERT_OK(rp_latency_save(9000, &err));
    ASSERT_FAILS(rp_latency_load(&latency_ms, &err), "9000, expected -500 to 500");
    unlink(path);
    *strrchr(path, '/') = '\0';
    rmdir(path);
    rmdir(folder);
}
END_TEST

RP_TESTS(any_speed_keeps_the_pitch_and_the_time, a_loop_comes_round_on_the_frame,
         the_clock_smooths_jitter_follows_drift_and_stops_with_the_device,
         time_runs_loops_and_pauses_with_a_device_or_without, the_latency_is_remembered)
