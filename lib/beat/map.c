/* Beats are counted here as the grid does, from its first, and may lie beyond its ends. */
#include "beat/grid.h"

#include <math.h>

static long wrap(long value, long modulus)
{
    return (value % modulus + modulus) % modulus;
}

static size_t nearest_in_grid(const rp_grid *grid, long beat)
{
    return beat < 0 ? 0 : (size_t)beat < grid->beats.count ? (size_t)beat : grid->beats.count - 1;
}

static rp_bar_place place_of(const rp_grid *grid, long beat)
{
    size_t nearest = nearest_in_grid(grid, beat);
    rp_bar_place place = grid->bars.places[nearest];
    place.position = (unsigned char)wrap(place.position + beat - (long)nearest, place.meter);
    return place;
}

static double time_of(const rp_grid *grid, long beat)
{
    size_t nearest = nearest_in_grid(grid, beat);
    return grid->beats.at_s[nearest] + (double)(beat - (long)nearest) * rp_times_gap_s(&grid->beats, nearest);
}

static long beat_near(const rp_grid *grid, double time_s)
{
    size_t nearest = rp_times_nearest(&grid->beats, time_s);
    return (long)nearest +
           lround((time_s - grid->beats.at_s[nearest]) / rp_times_gap_s(&grid->beats, nearest));
}

/* Whether bars start anew at this beat: after a short bar, or in another meter. */
static bool restarts_bars(const rp_grid *grid, long beat)
{
    rp_bar_place before = place_of(grid, beat - 1), here = place_of(grid, beat);
    return here.position == 0 && (here.meter != before.meter || before.position + 1 != before.meter);
}

static double bpm_from(const rp_knot *knot)
{
    return 60 * (double)(knot[1].beat - knot->beat) / (knot[1].time_s - knot->time_s);
}

bool rp_map_from_grid(rp_tempo_map *map, const rp_grid *grid, const rp_beat_config *config, rp_error *err)
{
    bool offset_given = !isnan(config->offset_s);
    long zero = offset_given ? beat_near(grid, config->offset_s) : 0;
    long shift =
        offset_given ? place_of(grid, zero).position : config->downbeat_shift; /* of every bar line */
    long first = zero < 0 ? zero : 0;
    while (place_of(grid, first - shift).position > 0)
        first++;
    zero = offset_given ? zero : first;

    const rp_knot *knot = grid->knots.items, *last_knot = knot + grid->knots.count - 1;
    for (long beat = first; beat == first || beat + 1 < (long)grid->beats.count; beat++) {
        const rp_knot *before = knot;
        while (knot + 1 < last_knot && (long)knot[1].beat <= beat)
            knot++;
        bool new_bars = beat == first || restarts_bars(grid, beat - shift);
        rp_tempo_segment segment = {.beat = (double)(beat - zero),
                                    .bpm = bpm_from(knot),
                                    .time_s = time_of(grid, beat),
                                    .meter = new_bars ? place_of(grid, beat - shift).meter : 0};
        if ((new_bars || knot != before) && !rp_tempo_add(map, segment, err))
            return false;
    }
    if (map->count == 1 || map->items[1].beat > 0)
        map->items[0].beat = 0; /* nothing changes before a given offset, so the map can open there */
    return rp_tempo_update(map, err) && (!offset_given || rp_tempo_set_offset(map, config->offset_s, err));
}
