#include "sync/time_map.h"

#include "base/memory.h"

static const double LEAST_PIECE_S = 0.001;

bool rp_time_map_add(rp_time_map *map, rp_line line, double old_s, rp_error *err)
{
    rp_time_knot knot = {old_s, rp_line_new_s(line, old_s)};
    const rp_time_knot *last = map->count > 0 ? &map->items[map->count - 1] : NULL;
    bool rises =
        !last || (knot.old_s > last->old_s + LEAST_PIECE_S && knot.new_s > last->new_s + LEAST_PIECE_S);
    return !rises || RP_APPEND(map, knot, err);
}

static rp_line piece_at(const rp_time_map *map, size_t key_offset, double time_s)
{
    size_t piece = rp_count_below(map->items + 1, map->count - 2, sizeof *map->items, key_offset, time_s);
    return rp_line_through(map->items[piece], map->items[piece + 1]);
}

rp_line rp_time_map_line_at(const rp_time_map *map, double old_s)
{
    return piece_at(map, offsetof(rp_time_knot, old_s), old_s);
}

double rp_time_map_new_s(const rp_time_map *map, double old_s)
{
    return rp_line_new_s(rp_time_map_line_at(map, old_s), old_s);
}

double rp_time_map_old_s(const rp_time_map *map, double new_s)
{
    return rp_line_old_s(piece_at(map, offsetof(rp_time_knot, new_s), new_s), new_s);
}

double rp_time_map_across_s(const rp_time_map *from, const rp_time_map *to, double old_s)
{
    return rp_time_map_old_s(to, rp_time_map_new_s(from, old_s));
}

double rp_time_map_ratio_around(const rp_time_map *map, double old_s, double reach_s)
{
    return (rp_time_map_new_s(map, old_s + reach_s) - rp_time_map_new_s(map, old_s - reach_s)) /
           (2 * reach_s);
}

void rp_time_map_clear(rp_time_map *map)
{
    free(map->items);
    *map = (rp_time_map){0};
}
