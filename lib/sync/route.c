/* A Viterbi pass over the sound. A jump has a cost, and a trail that is nearly the best counts as the best,
 * so music that repeats itself keeps to one trail for as long as that explains it. */
#include "sync/route.h"

#include "base/memory.h"

#include <math.h>

enum { REACH_STEPS = 100, LEADERS = 3, NOWHERE = -1 }; /* a trail is tried this far beyond its frames */

static const double NEARLY_BEST = 0.09; /* of the usual gain */
static const double SAME_PLACE_S = 0.03;
/* In jumps. An intro is trimmed more often than an ending, and both more often than the middle. */
static const double OTHER_START = 0.25, OTHER_END = 0.3, OTHER_TRAIL = 0.25, PER_DOUBLING = 0.1,
                    BACKWARD = 0.1;

/* The last leg of a way up to some step. */
typedef struct way {
    long candidate; /* or NOWHERE */
    long first_step;
    int before; /* among the leaders of the step before that */
    double score;
    double old_s; /* that it has reached */
} way;

/* The best ways by trails, and then the best that is on none. */
typedef struct leaders {
    way ways[LEADERS + 1];
} leaders;

long rp_route_steps(const rp_route *route)
{
    return (long)(route->pair->sound->duration_s / RP_STEP_S) + 1;
}

static long frame_at_step(const rp_time_map *map, long step)
{
    return rp_frame_at(rp_time_map_old_s(map, (double)step * RP_STEP_S));
}

static long step_at_frame(const rp_time_map *map, long frame)
{
    return (long)(rp_time_map_new_s(map, (double)frame * RP_FRAME_S) / RP_STEP_S);
}

static bool measure(rp_candidate *candidate, const rp_pair *pair, rp_error *err)
{
    const rp_time_map *map = &candidate->trail.map;
    rp_frames frames = {frame_at_step(map, candidate->first_step),
                        frame_at_step(map, candidate->end_step) + RP_STEP_FRAMES};
    rp_frame_match *matches = rp_match_frames(pair, map, frames, err);
    candidate->gains = matches ? rp_alloc((size_t)(candidate->end_step - candidate->first_step) + 1,
                                          sizeof *candidate->gains, err)
                               : NULL;
    for (long step = candidate->first_step; candidate->gains && step < candidate->end_step; step++) {
        rp_step_gain *gain = &candidate->gains[step - candidate->first_step];
        const rp_frame_match *first = matches + (frame_at_step(map, step) - frames.first);
        for (const rp_frame_match *match = first; match < first + RP_STEP_FRAMES; match++) {
            gain->found += (float)rp_match_gain(pair, match);
            gain->usual += (float)rp_match_full_gain(pair, match);
        }
    }
    free(matches);
    return candidate->gains;
}

bool rp_route_add(rp_route *route, rp_trail *trail, rp_error *err)
{
    long first = step_at_frame(&trail->map, trail->frames.first) - REACH_STEPS;
    long end = step_at_frame(&trail->map, trail->frames.end) + REACH_STEPS, steps = rp_route_steps(route);
    rp_candidate candidate = {*trail, first < 0 ? 0 : first, end < steps ? end : steps, NULL};
    candidate.end_step =
        candidate.end_step < candidate.first_step ? candidate.first_step : candidate.end_step;
    *trail = (rp_trail){0};
    if (measure(&candidate, route->pair, err) && RP_APPEND(&route->candidates, candidate, err))
        return true;
    rp_time_map_clear(&candidate.trail.map);
    free(candidate.gains);
    return false;
}

static double jump_cost(const rp_route *route)
{
    return (4 + 3 * rp_match_usual_gain(route->pair)) * sqrt(rp_match_caution(route->pair));
}

static const rp_time_map *map_of(const rp_route *route, long candidate)
{
    return &route->candidates.items[candidate].trail.map;
}

static void consider_jumps(way *to, const rp_route *route, const leaders *before, long step)
{
    double cost = jump_cost(route);
    for (int i = 0; i <= LEADERS; i++) {
        const way *from = &before->ways[i];
        if (from->candidate == to->candidate || from->score - OTHER_TRAIL * cost <= to->score)
            continue;
        double jumps = from->candidate == NOWHERE || to->candidate == NOWHERE ? 0.5 : 1, old_s = from->old_s;
        if (to->candidate != NOWHERE) {
            double skip_s = rp_time_map_old_s(map_of(route, to->candidate), (double)step * RP_STEP_S) - old_s;
            jumps += PER_DOUBLING * log2(1 + fabs(skip_s) / 2) + (skip_s < 0 ? BACKWARD : 0);
            jumps = fabs(skip_s) < SAME_PLACE_S ? OTHER_TRAIL : jumps;
        }
        if (from->score - jumps * cost > to->score)
            *to = (way){to->candidate, step, i, from->score - jumps * cost, old_s};
    }
}

static bool is_tried(const rp_candidate *candidate, long step)
{
    return step >= candidate->first_step && step < candidate->end_step;
}

static void rank(leaders *top, way next)
{
    for (int i = 0; i < LEADERS; i++) {
        if (next.score > top->ways[i].score) {
            way displaced = top->ways[i];
            top->ways[i] = next;
            next = displaced;
        }
    }
}

static bool passes(const rp_time_map *map, rp_time_knot knot)
{
    return fabs(rp_time_map_new_s(map, knot.old_s) - knot.new_s) < SAME_PLACE_S;
}

/* `ways` has one for each candidate, and then one for none. */
static void advance(const rp_route *route, way *ways, leaders *history, long step)
{
    const rp_pair *pair = route->pair;
    const rp_candidate *candidates = route->candidates.items;
    const size_t count = route->candidates.count;
    const rp_time_knot ends = {pair->print->duration_s, pair->sound->duration_s};
    double best = 0,
           margin = (NEARLY_BEST + 1 - rp_match_purity(pair)) * RP_STEP_FRAMES * rp_match_usual_gain(pair);
    for (size_t i = 0; i < count; i++) {
        if (is_tried(&candidates[i], step))
            best = fmax(best, candidates[i].gains[step - candidates[i].first_step].found);
    }
    leaders *top = &history[step];
    for (int i = 0; i < LEADERS; i++)
        top->ways[i] = (way){.candidate = NOWHERE, .score = -INFINITY};
    for (size_t i = 0; i <= count; i++) {
        if (i < count && !is_tried(&candidates[i], step))
            continue;
        if (step > 0)
            consider_jumps(&ways[i], route, top - 1, step);
        if (step + 1 == rp_route_steps(route) && (i == count || !passes(&candidates[i].trail.map, ends)))
            ways[i].score -= OTHER_END * jump_cost(route);
        if (i < count) {
            ways[i].score += fmin(candidates[i].gains[step - candidates[i].first_step].found + margin, best);
            rank(top, ways[i]);
        }
    }
    for (way *leader = top->ways; leader < top->ways + LEADERS && leader->candidate != NOWHERE; leader++)
        leader->old_s = rp_time_map_old_s(map_of(route, leader->candidate), (double)(step + 1) * RP_STEP_S);
    top->ways[LEADERS] = ways[count];
}

static bool trace_back(rp_route *route, const leaders *history, long steps, rp_error *err)
{
    const way *ways = history[steps - 1].ways,
              *last = &ways[ways[0].score >= ways[LEADERS].score ? 0 : LEADERS];
    route->legs.count = 0;
    for (long end = steps; end > 0;) {
        if (last->candidate != NOWHERE &&
            !RP_APPEND(&route->legs, ((rp_leg){(size_t)last->candidate, last->first_step, end}), err))
            return false;
        end = last->first_step;
        last = end > 0 ? &history[end - 1].ways[last->before] : NULL;
    }
    for (size_t i = 0, count = route->legs.count; i < count / 2; i++) {
        rp_leg later = route->legs.items[i];
        route->legs.items[i] = route->legs.items[count - 1 - i];
        route->legs.items[count - 1 - i] = later;
    }
    return true;
}

bool rp_route_choose(rp_route *route, rp_error *err)
{
    const size_t count = route->candidates.count;
    long steps = rp_route_steps(route);
    way *ways = rp_alloc(count + 1, sizeof *ways, err);
    leaders *history = ways ? rp_alloc((size_t)steps, sizeof *history, err) : NULL;
    for (size_t i = 0; history && i <= count; i++) {
        ways[i] = (way){.candidate = i < count ? (long)i : NOWHERE, .score = -OTHER_START * jump_cost(route)};
        if (i < count && !is_tried(&route->candidates.items[i], 0))
            ways[i].score = -INFINITY;
        else if (i < count && passes(map_of(route, (long)i), (rp_time_knot){0, 0}))
            ways[i].score = 0;
    }
    for (long step = 0; history && step < steps; step++)
        advance(route, ways, history, step);
    bool ok = history && trace_back(route, history, steps, err);
    free(history);
    free(ways);
    return ok;
}

const rp_time_map *rp_leg_map(const rp_route *route, const rp_leg *leg)
{
    return map_of(route, (long)leg->candidate);
}

rp_frames rp_leg_frames(const rp_route *route, const rp_leg *leg)
{
    const rp_time_map *map = rp_leg_map(route, leg);
    return rp_frames_within(
        route->pair, (rp_frames){frame_at_step(map, leg->first_step), frame_at_step(map, leg->end_step)});
}

void rp_route_clear(rp_route *route)
{
    for (size_t i = 0; i < route->candidates.count; i++) {
        rp_time_map_clear(&route->candidates.items[i].trail.map);
        free(route->candidates.items[i].gains);
    }
    free(route->candidates.items);
    free(route->legs.items);
    *route = (rp_route){0};
}
