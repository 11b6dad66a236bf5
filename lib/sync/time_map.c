#include "sync/time_map.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

static const double LEAST_PIECE_S = 0.001;
static const double CURVE_PIECE_S = 6, CURVE_MARGIN_S = 1.5, CLOSE_KNOTS_S = 0.15, SHARP_TURN = 0.2;

bool rp_time_map_add(rp_time_map *map, rp_line line, double old_s, rp_error *err)
{
    rp_time_knot knot = {old_s, rp_line_new_s(line, old_s)};
    const rp_time_knot *last = map->count > 0 ? &map->items[map->count - 1] : NULL;
    bool rises =
        !last || (knot.old_s > last->old_s + LEAST_PIECE_S && knot.new_s > last->new_s + LEAST_PIECE_S);
    return !rises || RP_APPEND(map, knot, err);
}

static size_t find_piece(const rp_time_map *map, size_t key_offset, double time_s)
{
    return rp_count_below(map->items + 1, map->count - 2, sizeof *map->items, key_offset, time_s);
}

static bool is_short(const rp_time_map *map, size_t piece)
{
    return piece + 1 < map->count && map->items[piece + 1].old_s - map->items[piece].old_s < CURVE_PIECE_S;
}

static bool is_turning(const rp_time_map *map, size_t piece)
{
    return is_short(map, piece) &&
           fabs(rp_line_through(map->items[piece], map->items[piece + 1]).ratio - 1) > 1e-6;
}

static bool curves(const rp_time_map *map, size_t piece)
{
    int turning = 0;
    for (size_t near = piece < 2 ? 0 : piece - 2; is_short(map, piece) && near <= piece + 2; near++)
        turning += is_turning(map, near);
    return turning >= 2;
}

bool rp_time_map_curves_at(const rp_time_map *map, double old_s)
{
    return curves(map, find_piece(map, offsetof(rp_time_knot, old_s), old_s));
}

static bool insert(rp_time_map *map, size_t before, rp_time_knot knot, size_t after, rp_error *err)
{
    if (!RP_RESERVE(map->items, map->capacity, map->count + 1, err))
        return false;
    memmove(map->items + before + 2, map->items + after, (map->count - after) * sizeof *map->items);
    map->items[before + 1] = knot;
    map->count = before + 2 + map->count - after;
    return true;
}

bool rp_time_map_widen_curves(rp_time_map *map, rp_error *err)
{
    for (size_t piece = map->count - 1; piece-- > 0;) {
        rp_line line = rp_line_through(map->items[piece], map->items[piece + 1]);
        const double margins_s[] = {map->items[piece + 1].old_s - CURVE_MARGIN_S,
                                    map->items[piece].old_s + CURVE_MARGIN_S};
        const bool is_beside[] = {curves(map, piece + 1), piece > 0 && curves(map, piece - 1)};
        bool is_long = !is_short(map, piece);
        for (int side = 0; is_long && side < 2; side++) {
            rp_time_knot knot = {margins_s[side], rp_line_new_s(line, margins_s[side])};
            if (is_beside[side] && !insert(map, piece, knot, piece + 1, err))
                return false;
        }
    }
    return true;
}

bool rp_time_map_bend(rp_time_map *map, rp_time_knot knot, rp_error *err)
{
    /* The knots that stay, on both sides. One that is close gives way, and so does the last. */
    size_t before = find_piece(map, offsetof(rp_time_knot, old_s), knot.old_s), after = before + 1;
    if (before > 0 && knot.old_s - map->items[before].old_s < CLOSE_KNOTS_S && curves(map, before - 1))
        before--;
    if (after + 1 == map->count ||
        (map->items[after].old_s - knot.old_s < CLOSE_KNOTS_S && curves(map, after)))
        after++;
    double room_s = fmin(knot.old_s - map->items[before].old_s,
                         after < map->count ? map->items[after].old_s - knot.old_s : INFINITY);
    if (fabs(knot.new_s - rp_time_map_new_s(map, knot.old_s)) >= SHARP_TURN * room_s)
        return true;
    bool is_last = after == map->count;
    if (!insert(map, before, knot, after, err))
        return false;
    return !is_last ||
           rp_time_map_add(map, rp_line_through(map->items[before], knot), knot.old_s + CLOSE_KNOTS_S, err);
}

static rp_line piece_at(const rp_time_map *map, size_t key_offset, double time_s)
{
    size_t piece = find_piece(map, key_offset, time_s);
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
