/* A few bars hold too few onsets to search them for a tempo: some tempo would fit by chance. But the tempo
 * beside them is one guess with nothing to tune, which little evidence can confirm. */
#include "beat/tempo_fit.h"

#include "base/number.h"
#include "level/point.h"

#include <math.h>

static const double SHORT_BEATS = 64;
static const double SAME_BPM = 1e-9;

/* The first segment of the run that has the tempo of this one, and the first after the run. */
static size_t run_start(const rp_tempo_map *map, size_t index)
{
    while (index > 0 && map->items[index - 1].bpm == map->items[index].bpm)
        index--;
    return index;
}

static size_t run_end(const rp_tempo_map *map, size_t index)
{
    while (++index < map->count && map->items[index].bpm == map->items[index - 1].bpm) {
    }
    return index;
}

/* Scales the tempos of some segments, so that `old_bpm` becomes exactly `bpm`. */
static void scale(rp_tempo_map *map, size_t first, size_t end, double old_bpm, double bpm)
{
    for (rp_tempo_segment *segment = map->items + first; segment < map->items + end; segment++)
        segment->bpm = fabs(segment->bpm - old_bpm) < SAME_BPM
                           ? bpm
                           : rp_round(segment->bpm * bpm / old_bpm, RP_TIME_DECIMALS);
}

static bool is_short(const rp_tempo_map *map, const rp_evidence *evidence, size_t index, rp_kink kink)
{
    const double beat = map->items[index].beat;
    if (kink == RP_KINK_OPENING)
        return beat - rp_tempo_beat(map, evidence->onsets[0].time_s) < SHORT_BEATS;
    if (kink == RP_KINK_ENDING || kink == RP_KINK_SLIP)
        return rp_tempo_beat(map, evidence->onsets[evidence->count - 1].time_s) - beat < SHORT_BEATS;
    size_t first = run_start(map, index - 1), end = run_end(map, index);
    if (first == 0 || end == map->count || map->items[end].beat - map->items[first].beat >= SHORT_BEATS)
        return false;
    double straight_s = 60 * (beat - map->items[first].beat) / map->items[first - 1].bpm +
                        60 * (map->items[end].beat - beat) / map->items[end].bpm;
    return fabs(map->items[first].time_s + straight_s - map->items[end].time_s) <= evidence->tolerance_s;
}

bool rp_tempo_straighten(rp_tempo_map *rival, const rp_tempo_map *map, const rp_evidence *evidence,
                         size_t index, rp_kink kink, rp_error *err)
{
    const double before = map->items[index - 1].bpm, after = map->items[index].bpm;
    *rival = (rp_tempo_map){0};
    if (before == after || !is_short(map, evidence, index, kink))
        return true;
    if (!rp_tempo_copy(rival, map, err))
        return false;
    if (kink == RP_KINK_OPENING) {
        scale(rival, 0, index, before, after);
    } else if (kink == RP_KINK_ENDING || kink == RP_KINK_SLIP) {
        scale(rival, index, kink == RP_KINK_SLIP ? run_end(map, index) : map->count, after, before);
    } else {
        size_t first = run_start(map, index - 1), end = run_end(map, index);
        scale(rival, first, index, before, map->items[first - 1].bpm);
        scale(rival, index, end, after, map->items[end].bpm);
    }
    rp_error range;
    bool is_in_range = rp_tempo_update(rival, &range);
    if (is_in_range && kink == RP_KINK_OPENING) {
        rival->items[0].time_s += map->items[index].time_s - rival->items[index].time_s;
        is_in_range = rp_tempo_update(rival, &range);
    }
    if (!is_in_range)
        rp_tempo_clear(rival);
    return true;
}
