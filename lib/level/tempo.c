#include "level/tempo.h"

#include "base/fields.h"
#include "base/memory.h"
#include "base/number.h"
#include "level/point.h"

#include <string.h>

static const double SAME_BEAT = 6e-7; /* a document rounds each to 6 decimals */

bool rp_tempo_interrupts(const rp_tempo_segment *segment)
{
    return segment->stop_s + segment->delay_s + segment->warp_beats > 0;
}

bool rp_tempo_add(rp_tempo_map *map, rp_tempo_segment segment, rp_error *err)
{
    if (map->count >= RP_MAX_TEMPO_SEGMENTS)
        rp_error_set(err, "the tempo map has more than %d segments, which is the limit",
                     RP_MAX_TEMPO_SEGMENTS);
    else if (RP_APPEND(map, segment, err))
        return true;
    rp_value_free(segment.members);
    return false;
}

static bool fail_at(rp_error *err, size_t index, const char *name)
{
    return rp_fail_at(err, RP_IN_KEY(RP_IN_INDEX(RP_IN_KEY(NULL, "tempo"), index), name), NULL);
}

static bool round_and_check(double *value, size_t index, const char *name, double min, double max,
                            rp_error *err)
{
    if (!(*value >= min && *value <= max))
        return rp_fail(err, "tempo[%zu].%s is %s, expected a number from %s to %s", index, name,
                       rp_shortest(*value).text, rp_shortest(min).text, rp_shortest(max).text) ||
               fail_at(err, index, name);
    *value = rp_round(*value, RP_TIME_DECIMALS);
    return true;
}

static bool check_segment(rp_tempo_segment *segment, size_t index, rp_error *err)
{
    return round_and_check(&segment->beat, index, "beat", -RP_MAX_BEAT, RP_MAX_BEAT, err) &&
           round_and_check(&segment->bpm, index, "bpm", RP_MIN_BPM, RP_MAX_BPM, err) &&
           round_and_check(&segment->stop_s, index, "stop", 0, RP_MAX_TIME_S, err) &&
           round_and_check(&segment->delay_s, index, "delay", 0, RP_MAX_TIME_S, err) &&
           round_and_check(&segment->warp_beats, index, "warp", 0, RP_MAX_BEAT, err) &&
           (segment->meter == 0 ||
            round_and_check(&segment->meter, index, "meter", RP_MIN_METER, RP_MAX_METER, err));
}

bool rp_tempo_update(rp_tempo_map *map, rp_error *err)
{
    if (!map->count)
        return true;
    if (!check_segment(&map->items[0], 0, err) ||
        !round_and_check(&map->items[0].time_s, 0, "time", -RP_MAX_TIME_S, RP_MAX_TIME_S, err))
        return false;
    for (size_t i = 1; i < map->count; i++) {
        rp_tempo_segment *segment = &map->items[i];
        if (!check_segment(segment, i, err))
            return false;
        if (segment->beat <= segment[-1].beat)
            return rp_fail(err, "tempo[%zu].beat is %s, expected more than the %s of the segment before", i,
                           rp_shortest(segment->beat).text, rp_shortest(segment[-1].beat).text) ||
                   fail_at(err, i, "beat");
    }
    rp_tempo_derive(map);
    for (size_t i = 1; i < map->count; i++) {
        double time_s = map->items[i].time_s;
        if (!round_and_check(&time_s, i, "time", -RP_MAX_TIME_S, RP_MAX_TIME_S, err))
            return false;
    }
    return true;
}

bool rp_tempo_set_constant(rp_tempo_map *map, double bpm, double offset_s, double meter, rp_error *err)
{
    rp_tempo_segment only = {.bpm = bpm, .time_s = offset_s, .meter = meter};
    if (map->count) {
        only.members = map->items[0].members;
        map->items[0].members = NULL;
    }
    rp_tempo_clear(map);
    return rp_tempo_add(map, only, err) && rp_tempo_update(map, err);
}

bool rp_tempo_set_offset(rp_tempo_map *map, double offset_s, rp_error *err)
{
    map->items[0].time_s += offset_s - rp_tempo_time_s(map, 0);
    return rp_tempo_update(map, err);
}

bool rp_tempo_split(rp_tempo_map *map, double beat, size_t *index, rp_error *err)
{
    *index = (size_t)(rp_tempo_segment_at(map, beat) - map->items);
    if (beat <= map->items[*index].beat + SAME_BEAT)
        return true;
    rp_tempo_segment segment = {.beat = beat, .bpm = map->items[*index].bpm};
    if (!rp_tempo_add(map, segment, err))
        return false;
    rp_tempo_segment *place = &map->items[++*index];
    memmove(place + 1, place, (map->count - 1 - *index) * sizeof *place);
    *place = segment;
    return true;
}

static void replace_tempo(rp_tempo_map *map, size_t index, double bpm)
{
    const double old_bpm = map->items[index].bpm;
    for (; old_bpm != bpm && index < map->count && map->items[index].bpm == old_bpm; index++)
        map->items[index].bpm = bpm;
}

bool rp_tempo_change(rp_tempo_map *map, double beat, double bpm, rp_error *err)
{
    size_t index;
    if (!rp_tempo_split(map, beat, &index, err))
        return false;
    replace_tempo(map, index, bpm);
    return true;
}

void rp_tempo_remove_change(rp_tempo_map *map, size_t index)
{
    rp_tempo_segment *segment = &map->items[index];
    replace_tempo(map, index, segment[-1].bpm);
    if (segment->meter > 0 || rp_tempo_interrupts(segment) || rp_object_count(segment->members) > 0)
        return;
    rp_value_free(segment->members);
    memmove(segment, segment + 1, (--map->count - index) * sizeof *segment);
}

void rp_tempo_remove_changes(rp_tempo_map *map)
{
    for (size_t i = 1; i < map->count; i++)
        map->items[i].bpm = map->items[0].bpm;
    for (size_t i = map->count; i-- > 1;)
        rp_tempo_remove_change(map, i);
}

size_t rp_tempo_count_changes(const rp_tempo_map *map)
{
    size_t count = 0;
    for (size_t i = 1; i < map->count; i++)
        count += map->items[i].bpm != map->items[i - 1].bpm;
    return count;
}

bool rp_tempo_copy(rp_tempo_map *copy, const rp_tempo_map *map, rp_error *err)
{
    *copy = (rp_tempo_map){0};
    for (size_t i = 0; i < map->count; i++) {
        rp_tempo_segment segment = map->items[i];
        if (!rp_value_copy(&segment.members, map->items[i].members, err) ||
            !rp_tempo_add(copy, segment, err)) {
            rp_tempo_clear(copy);
            return false;
        }
    }
    return true;
}

void rp_tempo_clear(rp_tempo_map *map)
{
    for (size_t i = 0; i < map->count; i++)
        rp_value_free(map->items[i].members);
    free(map->items);
    *map = (rp_tempo_map){0};
}
