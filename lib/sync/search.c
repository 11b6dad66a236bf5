#include "sync/align.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>

enum {
    ROUNDS = 6,
    PROBE_STEPS = RP_PROBE_FRAMES / RP_STEP_FRAMES,
    LEAST_PROBE_STEPS = 3,
    SMOOTHING_STEPS = 1
};

/* Shares of the usual gain. */
static const double POOR = 0.7, WORTH_FOLLOWING = 0.4, CLEARLY_BETTER = 0.12, NEARLY_AS_GOOD = 0.1;
/* The work is bounded for music in which nothing matches well. */
static const double PROBES = 40, TRAILS = 24, SOUND_FOR_EACH_S = 240;

typedef struct step_state {
    rp_step_gain gain; /* by the route */
    const rp_leg *leg; /* or NULL */
    long probed_steps; /* the length of the latest probe here */
} step_state;

typedef struct searcher {
    rp_route *route;
    const rp_prober *prober;
    step_state *steps;
    long step_count;
    size_t most_trails;
} searcher;

/* A run of steps that is poorly explained, and the lines that lead into it, out of it and across it. */
typedef struct gap {
    long first, end;
    rp_line lines[3];
} gap;

typedef struct proposal {
    rp_line line;
    double share;
} proposal;

static bool propose(searcher *search, rp_line seed, rp_error *err)
{
    rp_route *route = search->route;
    for (size_t i = 0; i < route->candidates.count; i++) {
        if (rp_trail_holds(&route->candidates.items[i].trail, seed))
            return true;
    }
    if (route->candidates.count >= search->most_trails)
        return true;
    rp_trail trail;
    bool ok = rp_trail_follow(&trail, route->pair, seed, err) && rp_route_add(route, &trail, err);
    rp_time_map_clear(&trail.map);
    return ok;
}

static void assess(searcher *search)
{
    const rp_route *route = search->route;
    const rp_envelope *sound = route->pair->sound;
    for (long step = 0; step < search->step_count; step++) {
        size_t tick = (size_t)step * RP_STEP_FRAMES * RP_FRAME_TICKS;
        bool is_clear = tick < sound->count && sound->moments[tick].presence == RP_PRESENCE_CLEAR;
        search->steps[step].leg = NULL;
        search->steps[step].gain =
            (rp_step_gain){0, is_clear ? (float)(RP_STEP_FRAMES * rp_match_usual_gain(route->pair)) : 0};
    }
    for (const rp_leg *leg = route->legs.items; leg < route->legs.items + route->legs.count; leg++) {
        const rp_candidate *candidate = &route->candidates.items[leg->candidate];
        for (long step = leg->first_step; step < leg->end_step; step++) {
            rp_step_gain gain = candidate->gains[step - candidate->first_step];
            search->steps[step].leg = leg;
            if (gain.usual > 0)
                search->steps[step].gain = gain;
        }
    }
}

static double explained_share(const searcher *search, long first, long end)
{
    double found = 1, usual = 1;
    for (long step = first < 0 ? 0 : first; step < end && step < search->step_count; step++) {
        found += search->steps[step].gain.found;
        usual += search->steps[step].gain.usual;
    }
    return found / usual;
}

static bool is_poor(const searcher *search, long step)
{
    return explained_share(search, step - SMOOTHING_STEPS, step + SMOOTHING_STEPS + 1) < POOR;
}

/* The route's line at a step; or, off it, the line through `corner`. */
static rp_line line_at(const searcher *search, long step, rp_time_knot corner)
{
    if (step < 0 || step >= search->step_count || !search->steps[step].leg)
        return (rp_line){corner, search->route->pair->ratio};
    const rp_time_map *map = rp_leg_map(search->route, search->steps[step].leg);
    double new_s = (double)step * RP_STEP_S, old_s = rp_time_map_old_s(map, new_s);
    return (rp_line){{old_s, new_s}, rp_time_map_ratio_around(map, old_s, 4 * RP_BLOCK_S)};
}

static gap gap_from(const searcher *search, long first)
{
    const rp_pair *pair = search->route->pair;
    gap found = {.first = first, .end = first + 1};
    while (found.end < search->step_count && (is_poor(search, found.end) || is_poor(search, found.end + 2)))
        found.end++;
    found.lines[0] = line_at(search, first - 1, (rp_time_knot){0, 0});
    found.lines[1] =
        line_at(search, found.end, (rp_time_knot){pair->print->duration_s, pair->sound->duration_s});
    rp_line across = rp_line_through(found.lines[0].at, found.lines[1].at);
    bool can_be = across.ratio >= RP_MIN_STRETCH && across.ratio <= RP_MAX_STRETCH;
    found.lines[2] = can_be ? across : found.lines[0];
    return found;
}

static proposal try_line(const rp_pair *pair, rp_line line, double start_s, double length_s, int reach_ticks)
{
    rp_frames frames = rp_line_frames(line, start_s, length_s);
    rp_match match = rp_match_near(pair, line, frames, reach_ticks);
    if (match.rhythm < pair->usual.rhythm / 2)
        return (proposal){line, 0};
    rp_frame_match mean = {.rhythm = (float)match.rhythm,
                           .rhythm_weight = 1,
                           .harmony = (float)rp_match_harmony(pair, match.line, frames),
                           .harmony_weight = 1};
    return (proposal){match.line, rp_match_gain(pair, &mean) / rp_match_usual_gain(pair)};
}

static double detour_s(const gap *around, rp_line line)
{
    return fabs(line.at.old_s - rp_line_old_s(around->lines[0], line.at.new_s)) +
           fabs(line.at.old_s - rp_line_old_s(around->lines[1], line.at.new_s));
}

/* Follows the best line for some steps of a gap, and the nearest that is about as good. */
static bool probe(searcher *search, const gap *around, long first, long steps, rp_error *err)
{
    const rp_pair *pair = search->route->pair;
    double start_s = (double)first * RP_STEP_S, length_s = (double)steps * RP_STEP_S;
    proposal found[RP_COUNT(around->lines) + 2 * RP_PROBE_HITS];
    size_t count = 0;
    for (; count < RP_COUNT(around->lines); count++)
        found[count] = try_line(pair, around->lines[count], start_s, length_s, 8);
    const double ratios[] = {pair->ratio, around->lines[2].ratio};
    for (size_t i = 0; i < (fabs(ratios[1] - ratios[0]) > 0.005 && steps == PROBE_STEPS ? 2 : 1); i++) {
        rp_hits hits = rp_prober_search(search->prober, ratios[i], start_s, length_s);
        for (size_t hit = 0; hit < hits.count; hit++)
            found[count++] = try_line(pair, hits.items[hit], start_s, length_s, 1);
    }
    const proposal *best = found, *nearest;
    for (size_t i = 0; i < count; i++)
        best = found[i].share > best->share ? &found[i] : best;
    if (best->share < fmax(WORTH_FOLLOWING, explained_share(search, first, first + steps) + CLEARLY_BETTER))
        return true;
    nearest = best;
    for (size_t i = 0; i < count; i++) {
        if (found[i].share > best->share - NEARLY_AS_GOOD &&
            detour_s(around, found[i].line) < detour_s(around, nearest->line))
            nearest = &found[i];
    }
    return propose(search, nearest->line, err) && propose(search, best->line, err);
}

/* Spreads probes over the gap, `stride` steps apart or less, but not where a like one has been. */
static bool probe_gap(searcher *search, const gap *around, double stride, rp_error *err)
{
    long length = around->end - around->first, probes = (long)ceil((double)length / stride);
    long steps = (long)rp_clamp((double)length - 2 * SMOOTHING_STEPS, LEAST_PROBE_STEPS, PROBE_STEPS);
    for (long i = 0; i < probes; i++) {
        long middle = around->first + length * (2 * i + 1) / (2 * probes), first = middle - steps / 2;
        long earlier = search->steps[middle].probed_steps;
        if (earlier > 0 && 4 * steps > 3 * earlier)
            continue;
        for (long step = first < 0 ? 0 : first; step < first + steps && step < search->step_count; step++)
            search->steps[step].probed_steps = steps;
        if (!probe(search, around, first < 0 ? 0 : first, steps, err))
            return false;
    }
    return true;
}

static bool probe_gaps(searcher *search, double most_probes, rp_error *err)
{
    double poor = 0, gaps = 0;
    for (long step = 0; step < search->step_count; step++) {
        poor += is_poor(search, step);
        gaps += is_poor(search, step) && (step == 0 || !is_poor(search, step - 1));
    }
    /* Where there are very many gaps, the short ones are the noise of a changed mix. */
    double least_steps = gaps > most_probes / 2 ? PROBE_STEPS / 2 : 1;
    for (long step = 0; step < search->step_count; step++) {
        if (!is_poor(search, step))
            continue;
        gap found = gap_from(search, step);
        if (((double)(found.end - found.first) >= least_steps ||
             !search->steps[(step + found.end) / 2].leg) &&
            !probe_gap(search, &found, fmax(PROBE_STEPS, poor / most_probes), err))
            return false;
        step = found.end;
    }
    return true;
}

/* Most edits leave the start or the end as it was. */
static bool propose_ends(searcher *search, rp_error *err)
{
    const rp_pair *pair = search->route->pair;
    double ratio = fabs(pair->ratio - 1) < 0.002 ? 1 : pair->ratio;
    rp_line start = {{0, 0}, ratio}, end = {{pair->print->duration_s, pair->sound->duration_s}, ratio};
    rp_moment_range audible = rp_envelope_audible(pair->print);
    double first_s = (double)audible.first * RP_FRAME_S, last_s = (double)audible.end * RP_FRAME_S;
    return propose(search, (rp_line){{first_s, rp_line_new_s(start, first_s)}, ratio}, err) &&
           propose(search, (rp_line){{last_s, rp_line_new_s(end, last_s)}, ratio}, err);
}

bool rp_route_search(rp_route *route, const rp_prober *prober, rp_error *err)
{
    double size = 1 + route->pair->sound->duration_s / SOUND_FOR_EACH_S;
    searcher search = {route, prober, NULL, rp_route_steps(route), (size_t)(TRAILS * size)};
    search.steps = rp_alloc((size_t)search.step_count, sizeof *search.steps, err);
    bool ok = search.steps && propose_ends(&search, err) && rp_route_choose(route, err);
    for (int round = 0; ok && round < ROUNDS; round++) {
        size_t before = route->candidates.count;
        assess(&search);
        /* Each probe reads the whole print, so a long one gets no more of them in proportion. */
        ok = probe_gaps(&search, PROBES * sqrt(size), err);
        if (!ok || route->candidates.count == before)
            break;
        ok = rp_route_choose(route, err);
    }
    free(search.steps);
    return ok;
}
