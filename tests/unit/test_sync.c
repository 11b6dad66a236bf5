/* Alignment and the carrying of a tempo map, on synthetic music with known edits. */
#include "unit/harness.h"

#include "base/memory.h"
#include "base/random.h"
#include "retime/carry.h"
#include "sync/change.h"
#include "sync/compare.h"
#include "sync/fingerprint.h"

#include <math.h>
#include <string.h>

enum { RATE = RP_ENVELOPE_SAMPLE_HZ, SONG_S = 24, NOTE_SAMPLES = 2000 };

typedef struct samples {
    float *items;
    size_t count, capacity;
} samples;

/* A note every quarter of a second. A seed of 0 gives a click track, which repeats exactly. */
static samples make_song(uint64_t seed)
{
    samples song = {rp_alloc((size_t)SONG_S * RATE, sizeof(float), &err), (size_t)SONG_S * RATE,
                    (size_t)SONG_S * RATE};
    ck_assert_ptr_nonnull(song.items);
    rp_random random = {seed};
    for (size_t start = RATE / 10; start + RATE / 5 < song.count; start += seed ? RATE / 4 : RATE / 2) {
        double step = 2 * M_PI / RATE * (seed ? 150 * pow(2, rp_random_between(&random, 0, 5)) : 1000);
        size_t late = seed ? rp_random_below(&random, RATE / 10) : 0;
        for (size_t i = 0; i < NOTE_SAMPLES; i++)
            song.items[start + late + i] = (float)(0.5 * sin(step * (double)i) * exp(-(double)i / 300));
    }
    return song;
}

/* Appends part of a song; silence where the song has none. */
static void splice(samples *to, const samples *from, double start_s, double end_s)
{
    size_t count = (size_t)lround((end_s - start_s) * RATE);
    ASSERT_OK(RP_RESERVE(to->items, to->capacity, to->count + count, &err));
    for (long i = 0, at = lround(start_s * RATE); i < (long)count; i++, at++)
        to->items[to->count++] = at >= 0 && at < (long)from->count ? from->items[at] : 0;
}

static rp_envelope_meter *fed(const samples *song, int step_ticks, size_t block)
{
    rp_envelope_meter *meter = rp_envelope_meter_new(step_ticks, &err);
    ASSERT_OK(meter);
    for (size_t at = 0; at < song->count; at += block)
        ASSERT_OK(rp_envelope_meter_feed(meter, song->items + at,
                                         song->count - at < block ? song->count - at : block, &err));
    return meter;
}

static char *fingerprint_of(const samples *song, size_t block)
{
    rp_envelope_meter *meter = fed(song, RP_FRAME_TICKS, block);
    char *text = rp_fingerprint_finish(meter, &err);
    ASSERT_OK(text);
    rp_envelope_meter_free(meter);
    return text;
}

/* Frees both songs. */
static rp_alignment align(samples *old, samples *new)
{
    char *fingerprint = fingerprint_of(old, 4096);
    rp_envelope_meter *meter = fed(new, 1, 4096);
    rp_envelope sound;
    rp_alignment alignment;
    ASSERT_OK(rp_envelope_meter_finish(meter, &sound, &err));
    ASSERT_OK(rp_sync_align(&alignment, &sound, fingerprint, &(rp_recording){.duration_s = SONG_S}, &err));
    rp_envelope_clear(&sound);
    rp_envelope_meter_free(meter);
    free(fingerprint);
    free(old->items);
    free(new->items);
    return alignment;
}

START_TEST(a_fingerprint_does_not_depend_on_blocks)
{
    samples song = make_song(1);
    char *whole = fingerprint_of(&song, song.count), *in_pieces = fingerprint_of(&song, 777);
    ck_assert_str_eq(whole, in_pieces);
    ck_assert_uint_le(strlen(whole), 22500 * SONG_S / 60);
    whole[100] = '!';
    ASSERT_FAILS(rp_fingerprint_check(whole, &err), "damaged after 100");
    free(whole);
    free(in_pieces);
    free(song.items);
}
END_TEST

START_TEST(a_click_track_shifted_by_whole_beats_is_shifted)
{
    const double shifts_s[] = {0.5, 2, -0.5, -2};
    for (size_t i = 0; i < RP_COUNT(shifts_s); i++) {
        samples old = make_song(0), new = {0};
        splice(&new, &old, -shifts_s[i], SONG_S);
        rp_alignment alignment = align(&old, &new);
        ck_assert_int_eq(rp_change_of(&alignment, 10), RP_CHANGE_SHIFTED);
        ck_assert_double_eq_tol(rp_change_start_shift_s(&alignment), shifts_s[i], 0.001);
        rp_alignment_clear(&alignment);
    }
}
END_TEST

START_TEST(a_click_track_that_starts_late_in_a_file_of_fixed_length_has_lost_its_first_clicks)
{
    samples old = make_song(0), new = {0};
    splice(&new, &old, -2, SONG_S - 2);
    rp_alignment alignment = align(&old, &new);
    ck_assert_uint_eq(alignment.edits.count, 1);
    ck_assert_int_eq(alignment.edits.items[0].kind, RP_PASSAGE_SILENCED);
    ck_assert_double_eq_tol(alignment.edits.items[0].length_s, 1.9, 0.3);
    rp_alignment_clear(&alignment);
}
END_TEST

/* A burst of noise on every beat, the same in each, over a quiet tune that never repeats. */
static samples make_groove(uint64_t seed, size_t beat_samples)
{
    samples song = make_song(0);
    memset(song.items, 0, song.count * sizeof *song.items);
    rp_random tune = {seed};
    for (size_t start = 0; start + beat_samples <= song.count; start += beat_samples) {
        rp_random drum = {1};
        double step = 2 * M_PI / RATE * 220 * pow(2, rp_random_between(&tune, 0, 2));
        for (size_t i = 0; i < beat_samples; i++)
            song.items[start + i] = (float)(rp_random_between(&drum, -0.5, 0.5) * exp(-(double)i / 700) +
                                            0.05 * sin(step * (double)i));
    }
    return song;
}

START_TEST(whole_bars_cut_from_a_tune_over_a_loop_are_no_shift)
{
    samples old = make_groove(1, RATE / 2), new = {0};
    splice(&new, &old, 0, 10);
    splice(&new, &old, 14, SONG_S);
    rp_alignment alignment = align(&old, &new);
    ck_assert_uint_eq(alignment.edits.count, 1);
    ck_assert_double_eq_tol(alignment.edits.items[0].time_s, 10, 0.2);
    ck_assert_double_eq_tol(alignment.edits.items[0].shift_s, -4, 0.002);
    rp_alignment_clear(&alignment);
}
END_TEST

START_TEST(several_edits_are_told_apart)
{
    const rp_audio_edit expected[] = {
        {RP_PASSAGE_CUT, 5, 2.2, -2.2}, {RP_PASSAGE_ADDED, 12, 1.7, 1.7}, {RP_PASSAGE_REPEATED, 19, 3, 3}};
    for (uint64_t seed = 1; seed <= 3; seed++) {
        samples old = make_song(seed), other = make_song(seed + 10), new = {0};
        splice(&new, &old, 0, 5);
        splice(&new, &old, 7.2, 12);
        splice(&new, &other, 3, 4.7);
        splice(&new, &old, 12, 19);
        splice(&new, &old, 16, SONG_S);
        free(other.items);
        rp_alignment alignment = align(&old, &new);
        ck_assert_uint_eq(alignment.edits.count, RP_COUNT(expected));
        for (size_t i = 0; i < RP_COUNT(expected); i++) {
            ck_assert_int_eq(alignment.edits.items[i].kind, expected[i].kind);
            ck_assert_double_eq_tol(alignment.edits.items[i].time_s, expected[i].time_s, 0.3);
            ck_assert_double_eq_tol(alignment.edits.items[i].shift_s, expected[i].shift_s, 0.002);
        }
        ck_assert_ptr_null(rp_alignment_excerpt_at(&alignment, 6));
        rp_alignment_clear(&alignment);
    }
}
END_TEST

START_TEST(a_cut_among_bars_that_sound_the_same_is_doubted)
{
    samples tune = make_song(1), loop = make_song(0), old = {0}, new = {0};
    splice(&old, &tune, 0, 8);
    splice(&old, &loop, 0, 8);
    splice(&old, &tune, 16, SONG_S);
    splice(&new, &old, 0, 11);
    splice(&new, &old, 13, SONG_S);
    free(tune.items);
    free(loop.items);
    rp_alignment alignment = align(&old, &new);
    ck_assert_uint_eq(alignment.edits.count, 1);
    ck_assert_double_eq_tol(alignment.edits.items[0].shift_s, -2, 0.002);
    for (int second = 1; second < SONG_S; second += 2)
        ck_assert_int_eq(rp_alignment_is_doubtful(&alignment, second), second > 8 && second < 16);
    rp_alignment_clear(&alignment);
}
END_TEST

START_TEST(another_tune_over_the_same_drums_is_another_song)
{
    samples old = make_groove(1, RATE / 2), new = make_groove(2, RATE / 2);
    rp_alignment alignment = align(&old, &new);
    ck_assert_int_eq(rp_change_of(&alignment, 10), RP_CHANGE_DIFFERENT);
    rp_alignment_clear(&alignment);
}
END_TEST

START_TEST(another_song_has_nothing_in_common)
{
    samples old = make_song(1), new = make_song(2);
    rp_alignment alignment = align(&old, &new);
    ck_assert_int_eq(rp_change_of(&alignment, 10), RP_CHANGE_DIFFERENT);
    rp_alignment_clear(&alignment);
    old = make_groove(1, RATE / 2);
    new = make_groove(2, RATE * 3 / 5);
    alignment = align(&old, &new);
    ck_assert_int_eq(rp_change_of(&alignment, 10), RP_CHANGE_DIFFERENT);
    rp_alignment_clear(&alignment);
}
END_TEST

static rp_tempo_map random_map(rp_random *random)
{
    rp_tempo_map map = {0};
    for (int beat = 0; beat < 200; beat += 1 + (int)rp_random_below(random, 40)) {
        rp_tempo_segment segment = {.beat = beat, .time_s = 0.3, .bpm = rp_random_between(random, 70, 200)};
        segment.meter = rp_random_below(random, 3) == 0 ? 3 + (double)rp_random_below(random, 3) : 0;
        segment.stop_s = rp_random_below(random, 5) == 0 ? 0.4 : 0;
        ASSERT_OK(rp_tempo_add(&map, segment, &err));
    }
    ASSERT_OK(rp_tempo_update(&map, &err));
    return map;
}

/* Four excerpts, each of which changes its tempo twice. */
static rp_alignment random_alignment(rp_random *random)
{
    rp_alignment alignment = {0};
    for (double reached_s = rp_random_unit(random); alignment.excerpts.count < 4;) {
        rp_time_map map = {0};
        rp_time_knot knot = {rp_random_between(random, 0, 60), reached_s};
        ASSERT_OK(RP_APPEND(&map, knot, &err));
        for (int piece = 0; piece < 3; piece++) {
            double length_s = rp_random_between(random, 0.1, 7);
            knot = (rp_time_knot){knot.old_s + length_s,
                                  knot.new_s + length_s * rp_random_between(random, 0.9, 1.1)};
            ASSERT_OK(RP_APPEND(&map, knot, &err));
        }
        rp_excerpt excerpt = {map.items[0].old_s, knot.old_s, alignment.maps.count};
        ASSERT_OK(RP_APPEND(&alignment.maps, map, &err) && RP_APPEND(&alignment.excerpts, excerpt, &err));
        reached_s = knot.new_s + (rp_random_below(random, 2) ? rp_random_between(random, 0, 3) : 0);
    }
    return alignment;
}

/* Away from the joints, each beat keeps its moment in the music, and each bar line is one still. */
static void assert_carried(const rp_tempo_map *old, const rp_tempo_map *new, const rp_alignment *alignment,
                           const rp_excerpt *excerpt, double added_beats)
{
    long first = lround(rp_tempo_beat(old, excerpt->start_s)) + 4,
         end = lround(rp_tempo_beat(old, excerpt->end_s)) - 1;
    for (long whole = first; whole < end; whole++) {
        double beat = (double)whole, moved = beat + added_beats;
        ck_assert_double_eq_tol(rp_tempo_time_s(new, moved),
                                rp_alignment_time_s(alignment, excerpt, rp_tempo_time_s(old, beat)), 0.002);
        if (rp_tempo_bar_at(old, beat).start_beat == beat)
            ck_assert_double_eq(rp_tempo_bar_at(new, moved).start_beat, moved);
    }
}

START_TEST(a_tempo_map_follows_any_edits)
{
    rp_random random = {7};
    for (int round = 0; round < 200; round++) {
        rp_tempo_map old = random_map(&random), new = {0};
        rp_alignment alignment = random_alignment(&random);
        double added_beats[4];
        ASSERT_OK(rp_tempo_carry(&new, &old, &alignment, added_beats, &err));
        for (size_t i = 0; i < alignment.excerpts.count; i++)
            assert_carried(&old, &new, &alignment, &alignment.excerpts.items[i], added_beats[i]);
        rp_alignment_clear(&alignment);
        rp_tempo_clear(&old);
        rp_tempo_clear(&new);
    }
}
END_TEST

RP_TESTS(a_fingerprint_does_not_depend_on_blocks, a_click_track_shifted_by_whole_beats_is_shifted,
         a_click_track_that_starts_late_in_a_file_of_fixed_length_has_lost_its_first_clicks,
         whole_bars_cut_from_a_tune_over_a_loop_are_no_shift, several_edits_are_told_apart,
         a_cut_among_bars_that_sound_the_same_is_doubted, another_tune_over_the_same_drums_is_another_song,
         another_song_has_nothing_in_common, a_tempo_map_follows_any_edits)
