#include "harness.h"

#include "base/memory.h"
#include "base/random.h"
#include "beat/tempo_fit.h"

#include <math.h>

enum { BEATS = 192 };

static const double TOLERANCE_S = 0.01;

/* Three tempos, with changes at beats 64 and 128, so near that no slip looks like counting in halves. */
static rp_tempo_map random_map(rp_random *random)
{
    rp_tempo_map map = {0};
    for (int beat = 0; beat < BEATS; beat += 64) {
        rp_tempo_segment segment = {
            .beat = beat, .time_s = 0.7, .bpm = round(rp_random_between(random, 115, 140))};
        ASSERT_OK(rp_tempo_add(&map, segment, &err));
    }
    ASSERT_OK(rp_tempo_update(&map, &err));
    return map;
}

/* Beats and off-beats sound alike, give or take 2 ms, so that only the tracker can tell them apart. */
static rp_analysis music_on(const rp_tempo_map *map, rp_random *random)
{
    rp_analysis analysis = {0};
    for (int half = 0; half < 2 * BEATS; half++) {
        rp_onset onset = {.time_s =
                              rp_tempo_time_s(map, half / 2.0) + rp_random_between(random, -0.002, 0.002),
                          .strength = rp_random_between(random, 0.3, 1)};
        if (rp_random_below(random, 5) > 0)
            ASSERT_OK(RP_APPEND(&analysis.onsets, onset, &err));
    }
    ASSERT_OK(rp_tempo_copy(&analysis.tempo, map, &err));
    return analysis;
}

static rp_tempo_map mend(const rp_tempo_map *map, const rp_analysis *analysis)
{
    rp_evidence evidence;
    rp_tempo_map mended;
    ASSERT_OK(rp_evidence_gather(&evidence, analysis, TOLERANCE_S, &err));
    ASSERT_OK(rp_tempo_repair(&mended, map, &evidence, RP_COUNTING_LIKELIEST, &err));
    rp_evidence_clear(&evidence);
    return mended;
}

static void slip(rp_tempo_map *map, int kind, rp_random *random)
{
    double factor = rp_random_between(random, 1.005, 1.3);
    factor = rp_random_below(random, 2) ? factor : 1 / factor;
    double beat =
        kind == 0 ? 64.0 * (double)rp_random_below(random, 3) : round(rp_random_between(random, 8, 170));
    if (kind < 2)
        ASSERT_OK(rp_tempo_change(map, beat, factor * rp_tempo_segment_at(map, beat)->bpm, &err));
    else if (kind == 2)
        map->items[0].time_s += rp_random_between(random, 0.02, 0.2);
    else
        map->items[1].bpm = map->items[2].bpm = factor * map->items[0].bpm;
    ASSERT_OK(rp_tempo_update(map, &err));
}

START_TEST(a_random_slip_is_undone)
{
    rp_random random = {12};
    for (int round = 0; round < 24; round++) {
        rp_tempo_map right = random_map(&random), wrong;
        rp_analysis analysis = music_on(&right, &random);
        ASSERT_OK(rp_tempo_copy(&wrong, &right, &err));
        slip(&wrong, round % 4, &random);
        rp_tempo_map mended = mend(&wrong, &analysis);
        ck_assert_msg(mended.count > 0, "round %d was not found", round);
        for (int beat = 0; beat < BEATS; beat++)
            ck_assert_double_eq_tol(rp_tempo_time_s(&mended, beat), rp_tempo_time_s(&right, beat),
                                    TOLERANCE_S);
        rp_tempo_clear(&mended);
        rp_tempo_clear(&wrong);
        rp_tempo_clear(&right);
        rp_analysis_clear(&analysis);
    }
}
END_TEST

START_TEST(a_right_map_stands_where_the_tracker_slipped)
{
    rp_random random = {13};
    rp_tempo_map right = random_map(&random);
    rp_analysis analysis = music_on(&right, &random);
    /* The tracker loses half a beat at beat 140, and stays on the off-beat. */
    double bpm = right.items[2].bpm;
    ASSERT_OK(rp_tempo_change(&analysis.tempo, 140, bpm * 4 / 4.5, &err) &&
              rp_tempo_change(&analysis.tempo, 144, bpm, &err) && rp_tempo_update(&analysis.tempo, &err));
    ck_assert(!rp_evidence_is_heard(&right, &analysis, TOLERANCE_S));
    ck_assert_uint_eq(mend(&right, &analysis).count, 0);
    rp_tempo_clear(&right);
    rp_analysis_clear(&analysis);
}
END_TEST

START_TEST(a_bar_may_be_counted_in_twos_or_threes)
{
    rp_random random = {14};
    rp_tempo_map map = {0};
    ASSERT_OK(rp_tempo_set_constant(&map, 180, 0.5, 3, &err));
    rp_analysis analysis = music_on(&map, &random);
    const struct {
        double bpm, meter;
        bool is_heard;
    } counts[] = {{90, 3, true},  {360, 3, true},  {120, 2, true},
                  {120, 4, true}, {120, 3, false}, {270, 4, false}};
    for (size_t i = 0; i < RP_COUNT(counts); i++) {
        ASSERT_OK(rp_tempo_set_constant(&map, counts[i].bpm, 0.5, counts[i].meter, &err));
        ck_assert_msg(rp_evidence_is_heard(&map, &analysis, TOLERANCE_S) == counts[i].is_heard, "count %zu",
                      i);
    }
    rp_tempo_clear(&map);
    rp_analysis_clear(&analysis);
}
END_TEST

RP_TESTS(a_random_slip_is_undone, a_right_map_stands_where_the_tracker_slipped,
         a_bar_may_be_counted_in_twos_or_threes)
