/* time_map.h - a rising, unbroken line from the times of an old recording to those of a new one. */
#ifndef RP_SYNC_TIME_MAP_H
#define RP_SYNC_TIME_MAP_H

#include "base/error.h"

typedef struct rp_time_knot {
    double old_s, new_s;
} rp_time_knot;

/* Straight through a knot. `ratio` is a new length over the old one. */
typedef struct rp_line {
    rp_time_knot at;
    double ratio;
} rp_line;

/* Starts zeroed, and needs two knots to be read. The first and last pieces reach without end. */
typedef struct rp_time_map {
    rp_time_knot *items;
    size_t count, capacity;
} rp_time_map;

static inline double rp_line_new_s(rp_line line, double old_s)
{
    return line.at.new_s + line.ratio * (old_s - line.at.old_s);
}

static inline double rp_line_old_s(rp_line line, double new_s)
{
    return line.at.old_s + (new_s - line.at.new_s) / line.ratio;
}

static inline rp_line rp_line_through(rp_time_knot from, rp_time_knot to)
{
    return (rp_line){from, (to.new_s - from.new_s) / (to.old_s - from.old_s)};
}

/* Appends the line's point at an old time, unless that would not rise. */
bool rp_time_map_add(rp_time_map *map, rp_line line, double old_s, rp_error *err);
/* The piece that holds an old time. */
rp_line rp_time_map_line_at(const rp_time_map *map, double old_s);
double rp_time_map_new_s(const rp_time_map *map, double old_s);
double rp_time_map_old_s(const rp_time_map *map, double new_s);
/* The old time that `to` lays where `from` lays this one. */
double rp_time_map_across_s(const rp_time_map *from, const rp_time_map *to, double old_s);
/* The chord over `reach_s` on each side, which evens out a map that wavers. */
double rp_time_map_ratio_around(const rp_time_map *map, double old_s, double reach_s);
void rp_time_map_clear(rp_time_map *map);

#endif
