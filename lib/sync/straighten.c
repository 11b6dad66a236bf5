/* First the lags are cut into pieces, wherever two lines fit better than one. Then pieces are joined for as
 * long as one line stays within reach of them all. A stretch that keeps the pitch moves the music in many
 * small steps around the line that was meant, so there the reach is longer. */
#include "sync/align.h"

#include "base/memory.h"
#include "base/number.h"
#include "sync/curve.h"

#include <math.h>

enum { LONGEST_PIECE = 1024, MOST_SMALL_EDITS = 2, FEW_LAGS = 3, STRAY_LAGS = 8 };

static const double PIECE_COST = 25, RATIO_COST = 16; /* in variances */
static const double EXACT_S = 0.002, WAVER_S = 0.009, MEANT_S = 0.018, LEAST_STEP_S = 0.004,
                    SMALL_STEP_S = 0.03;
static const double CURVE_RATIO = 0.01, CURVE_S = 6;
static const double WAVERING_ERROR_S = 0.0015, SLACK_S = 0.004, MOST_SLACK_S = 0.025;

/* A weighted regression over the lags from `first` up to `end`. */
typedef struct piece {
    size_t first, end;
    double weight, old_s, lag_s; /* the means */
    double old_old, old_lag, lag_lag;
    double slope, reach_s; /* once settled */
} piece;

typedef struct pieces {
    piece *items;
    size_t count, capacity;
} pieces;

typedef struct fitter {
    const rp_lag *lags;
    size_t count;
    const rp_pair *pair;
    pieces cut, joined;
} fitter;

static piece piece_of(const rp_lag *lags, size_t i)
{
    return (piece){.first = i,
                   .end = i + 1,
                   .weight = 1 / lags[i].variance_s2,
                   .old_s = lags[i].old_s,
                   .lag_s = lags[i].lag_s};
}

static piece join(piece a, piece b)
{
    double share = b.weight / (a.weight + b.weight), across = a.weight * share;
    double old_s = b.old_s - a.old_s, lag_s = b.lag_s - a.lag_s;
    piece both = {a.first,
                  b.end,
                  a.weight + b.weight,
                  a.old_s + share * old_s,
                  a.lag_s + share * lag_s,
                  a.old_old + b.old_old + across * old_s * old_s,
                  a.old_lag + b.old_lag + across * old_s * lag_s,
                  a.lag_lag + b.lag_lag + across * lag_s * lag_s,
                  a.slope,
                  a.reach_s};
    both.slope = both.old_old > 0 ? both.old_lag / both.old_old : a.slope;
    return both;
}

static double misfit(const piece *part, double slope)
{
    return part->lag_lag - 2 * slope * part->old_lag + slope * slope * part->old_old;
}

static double lag_at_s(const piece *part, double old_s)
{
    return part->lag_s + part->slope * (old_s - part->old_s);
}

static double first_s(const fitter *fit, const piece *part)
{
    return fit->lags[part->first].old_s;
}

static double last_s(const fitter *fit, const piece *part)
{
    return fit->lags[part->end - 1].old_s;
}

static bool allows(const piece *part, double slope)
{
    return part->end - part->first < FEW_LAGS || misfit(part, slope) - misfit(part, part->slope) < RATIO_COST;
}

/* The cheapest cutting of each leg, by dynamic programming. */
static bool cut(fitter *fit, size_t count, rp_error *err)
{
    const double usual_slope = fit->pair->ratio - 1;
    piece *lasts = rp_alloc(count + 1, sizeof *lasts, err);
    double *costs = lasts ? rp_alloc(count + 1, sizeof *costs, err) : NULL;
    for (size_t end = 1; costs && end <= count; end++) {
        piece part = piece_of(fit->lags, end - 1);
        for (costs[end] = INFINITY;; part = join(piece_of(fit->lags, part.first - 1), part)) {
            double own = misfit(&part, part.slope) + PIECE_COST,
                   usual = misfit(&part, usual_slope) + PIECE_COST;
            bool is_free = end - part.first >= FEW_LAGS && own + RATIO_COST < usual;
            double cost = costs[part.first] + (is_free ? own + RATIO_COST : usual);
            if (cost < costs[end]) {
                costs[end] = cost;
                lasts[end] = part;
            }
            if (part.first == 0 || end - part.first == LONGEST_PIECE || own > costs[end] ||
                fit->lags[part.first - 1].leg != fit->lags[end - 1].leg)
                break;
        }
    }
    size_t total = 0;
    for (size_t end = count; costs && end > 0; end = lasts[end].first)
        total++;
    bool ok = costs && RP_RESERVE(fit->cut.items, fit->cut.capacity, total, err);
    fit->cut.count = ok ? total : 0;
    for (size_t end = count; ok && end > 0; end = lasts[end].first)
        fit->cut.items[--total] = lasts[end];
    free(costs);
    free(lasts);
    return ok;
}

/* A lone lag beside a longer piece is of a block that the edge of the sound, or an edit, has split. In a
 * ritardando it is part of the curve, and is taken up again there. */
static void drop_strays(fitter *fit)
{
    size_t kept = 0;
    for (size_t i = 0; i < fit->cut.count; i++) {
        piece part = fit->cut.items[i];
        const rp_lag *own = &fit->lags[part.first];
        bool has_company = (i > 0 && own[-1].leg == own->leg) ||
                           (i + 1 < fit->cut.count && fit->lags[part.end].leg == own->leg);
        const piece *last = kept > 0 && own[-1].leg == own->leg ? &fit->cut.items[kept - 1] : NULL;
        bool is_in_curve = last && fabs(1 + last->slope - fit->pair->ratio) > CURVE_RATIO &&
                           last_s(fit, last) - first_s(fit, last) < CURVE_S;
        if (part.end - part.first < FEW_LAGS)
            part.slope = fit->pair->ratio - 1;
        if (part.end - part.first >= (is_in_curve ? FEW_LAGS : 2) || !has_company ||
            (i == 0 && fabs(own->lag_s) < EXACT_S))
            fit->cut.items[kept++] = part;
    }
    fit->cut.count = kept;
}

/* Gives each piece the ratio 1, or the one that the most music shares, if its lags allow that. */
static void share_ratios(pieces *parts)
{
    piece *const end = parts->items + parts->count;
    const piece *longest = parts->items;
    for (const piece *part = parts->items; part < end; part++)
        longest = part->old_old > longest->old_old ? part : longest;
    piece pool = {.end = FEW_LAGS};
    for (const piece *part = parts->items; part < end; part++) {
        if (allows(part, longest->slope)) {
            pool.old_old += part->old_old;
            pool.old_lag += part->old_lag;
        }
    }
    pool.slope = pool.old_old > 0 ? pool.old_lag / pool.old_old : 0;
    double spread_s = sqrt(12 * longest->old_old / longest->weight);
    double usual = allows(&pool, 0) || fabs(pool.slope) * spread_s < longest->reach_s / 2 ? 0 : pool.slope;
    for (piece *part = parts->items; part < end; part++) {
        double drift_s = fabs(part->slope - usual) * sqrt(12 * part->old_old / part->weight);
        part->slope = allows(part, usual) || drift_s < part->reach_s / 2 ? usual
                      : allows(part, 0)                                  ? 0
                                                                         : part->slope;
    }
}

/* How far apart two neighbours stay between their lags: 0 if they cross there, or just beside. */
static double step_s(const fitter *fit, const piece *a, const piece *b)
{
    double from_s = last_s(fit, a), to_s = first_s(fit, b);
    double before_s = lag_at_s(b, from_s - RP_BLOCK_S) - lag_at_s(a, from_s - RP_BLOCK_S);
    double after_s = lag_at_s(b, to_s + RP_BLOCK_S) - lag_at_s(a, to_s + RP_BLOCK_S);
    double middle_s = fabs(before_s + after_s) / 2;
    return to_s <= from_s ? INFINITY : before_s * after_s < 0 ? 0 : middle_s;
}

static bool is_within_reach(const fitter *fit, const piece *line, const piece *first, const piece *end)
{
    /* Soft music, under a new layer or a stretcher's grains, can stray for a few seconds. */
    double stray_s = line->reach_s > EXACT_S
                         ? MOST_SLACK_S
                         : fmin(MOST_SLACK_S, SLACK_S * (rp_match_caution(fit->pair) - 1));
    for (const piece *part = first; part < end; part++) {
        size_t lags = part->end - part->first;
        bool is_excursion = part > first && part + 1 < end && part[-1].slope == part[1].slope;
        double slack_s = 2 / sqrt(part->weight) + (lags < FEW_LAGS ? SLACK_S : 0) +
                         (lags >= STRAY_LAGS ? 0
                          : is_excursion     ? MOST_SLACK_S
                                             : stray_s);
        for (int side = 0; side < 2; side++) {
            double old_s = side ? last_s(fit, part) : first_s(fit, part);
            if (fabs(lag_at_s(line, old_s) - lag_at_s(part, old_s)) > line->reach_s + slack_s)
                return false;
        }
    }
    return true;
}

static piece join_all(const piece *first, const piece *end, double reach_s)
{
    piece all = *first;
    for (const piece *part = first + 1; part < end; part++)
        all = join(all, *part);
    all.reach_s = reach_s;
    return all;
}

/* Adds one line if that will do, or else tries again on both sides of the best place to part. */
static bool simplify(fitter *fit, const piece *first, const piece *end, double reach_s, rp_error *err)
{
    piece all = join_all(first, end, reach_s);
    size_t count = (size_t)(end - first), best = 1;
    if (count == 1 || is_within_reach(fit, &all, first, end))
        return RP_APPEND(&fit->joined, all, err);
    double *costs = rp_alloc(count, sizeof *costs, err);
    if (!costs)
        return false;
    piece before = *first, after = end[-1];
    for (size_t i = 1; i < count; i++) {
        costs[i] += misfit(&before, before.slope);
        costs[count - i] += misfit(&after, after.slope);
        before = join(before, first[i]);
        after = join(first[count - 1 - i], after);
    }
    for (size_t i = 1; i < count; i++)
        best = costs[i] < costs[best] ? i : best;
    free(costs);
    return simplify(fit, first, first + best, reach_s, err) && simplify(fit, first + best, end, reach_s, err);
}

/* A few small edits account exactly for the new length, which the steps of a stretch do not. */
static bool wavers(const fitter *fit, const piece *first, const piece *end)
{
    size_t steps = 0, rough = 0;
    for (const piece *part = first + 1; part < end; part++)
        steps += step_s(fit, part - 1, part) > LEAST_STEP_S;
    for (size_t i = first->first; i < end[-1].end; i++)
        rough += fit->lags[i].variance_s2 > WAVERING_ERROR_S * WAVERING_ERROR_S;
    bool is_rough = 2 * rough > end[-1].end - first->first;
    /* A lag or two at either end of the sound are too unsure to tell its length by. */
    while (first + 1 < end && first->end - first->first < FEW_LAGS)
        first++;
    while (first + 1 < end && end[-1].end - end[-1].first < FEW_LAGS)
        end--;
    double old_s = fit->pair->print->duration_s;
    double left_s =
        fabs(fit->pair->sound->duration_s - old_s - (lag_at_s(end - 1, old_s) - lag_at_s(first, 0)));
    return steps > MOST_SMALL_EDITS || is_rough ||
           (steps > 0 && left_s > EXACT_S / 4 && left_s < WAVER_S && fabs(lag_at_s(first, 0)) < EXACT_S);
}

/* For pieces with only small steps between them. */
static bool add_chain(fitter *fit, const piece *first, const piece *end, rp_error *err)
{
    if (!wavers(fit, first, end))
        return simplify(fit, first, end, EXACT_S, err);
    /* The lengths of the files tell the ratio that was meant. */
    piece meant = join_all(first, end, MEANT_S);
    meant.slope = fit->pair->sound->duration_s / fit->pair->print->duration_s - 1;
    meant.lag_s = meant.slope * meant.old_s;
    meant.old_lag = meant.slope * meant.old_old;
    bool is_all = (size_t)(end - first) == fit->cut.count;
    return is_all && is_within_reach(fit, &meant, first, end) ? RP_APPEND(&fit->joined, meant, err)
                                                              : simplify(fit, first, end, WAVER_S, err);
}

static rp_line line_of(const piece *part)
{
    bool is_unmoved = part->slope == 0 && fabs(part->lag_s) < EXACT_S / 4;
    return (rp_line){{part->old_s, part->old_s + (is_unmoved ? 0 : part->lag_s)},
                     rp_clamp(1 + part->slope, RP_MIN_STRETCH / 2, RP_MAX_STRETCH * 2)};
}

/* Leads from one line onto the next: where they cross, or else from its last lag to the other's first. */
static bool add_bend(rp_time_map *map, const fitter *fit, const piece *a, const piece *b, rp_error *err)
{
    double from_s = last_s(fit, a), to_s = first_s(fit, b);
    if (step_s(fit, a, b) == 0 && a->slope != b->slope)
        return rp_time_map_add(map, line_of(a),
                               from_s + (lag_at_s(b, from_s) - lag_at_s(a, from_s)) / (a->slope - b->slope),
                               err);
    return rp_time_map_add(map, line_of(a), from_s, err) && rp_time_map_add(map, line_of(b), to_s, err);
}

static bool add_trail(rp_trails *trails, const fitter *fit, const piece *first, const piece *last,
                      rp_error *err)
{
    rp_frames frames = {rp_frame_at(first_s(fit, first) - RP_BLOCK_S / 2),
                        rp_frame_at(last_s(fit, last) + RP_BLOCK_S / 2)};
    if (!RP_APPEND(trails, ((rp_trail){.frames = rp_frames_within(fit->pair, frames)}), err))
        return false;
    rp_time_map *map = &trails->items[trails->count - 1].map;
    bool ok = rp_time_map_add(map, line_of(first), first_s(fit, first) - 2 * RP_BLOCK_S, err);
    for (const piece *part = first; ok && part < last; part++)
        ok = add_bend(map, fit, part, part + 1, err);
    if (!ok)
        return false;
    rp_time_knot reached = map->items[map->count - 1];
    double end_s = fmax(fmax(last_s(fit, last), reached.old_s), rp_line_old_s(line_of(last), reached.new_s));
    if (!rp_time_map_add(map, line_of(last), end_s + 2 * RP_BLOCK_S, err))
        return false;
    size_t end = last->end,
           limit = last + 1 < fit->joined.items + fit->joined.count ? last[1].first : fit->count;
    while (end < limit && fit->lags[end].leg == fit->lags[end - 1].leg)
        end++;
    rp_trail *trail = &trails->items[trails->count - 1];
    if (rp_time_map_curves_at(map, last_s(fit, last)))
        trail->frames.end =
            rp_frames_within(fit->pair,
                             (rp_frames){0, rp_frame_at(fit->lags[end - 1].old_s + RP_BLOCK_S / 2)})
                .end;
    return rp_curves_follow(trail, fit->lags + first->first, end - first->first, fit->pair, err);
}

static bool meets(const fitter *fit, const piece *a, const piece *b)
{
    double reach_s = fmax(a->reach_s, b->reach_s) + 2 * sqrt(1 / a->weight + 1 / b->weight);
    return step_s(fit, a, b) < fmax(LEAST_STEP_S, (a->slope == b->slope ? 1 : 2) * reach_s);
}

bool rp_straighten(rp_trails *trails, const rp_lags *lags, const rp_pair *pair, rp_error *err)
{
    if (lags->count == 0)
        return true;
    fitter fit = {.lags = lags->items, .count = lags->count, .pair = pair};
    bool ok = cut(&fit, lags->count, err);
    drop_strays(&fit);
    if (fit.cut.count > 0)
        share_ratios(&fit.cut);
    for (size_t first = 0, end = 1; ok && end <= fit.cut.count; end++) {
        const piece *next = &fit.cut.items[end];
        if (end == fit.cut.count || step_s(&fit, next - 1, next) > SMALL_STEP_S) {
            ok = add_chain(&fit, &fit.cut.items[first], next, err);
            first = end;
        }
    }
    if (ok && fit.joined.count > 0)
        share_ratios(&fit.joined);
    for (size_t first = 0, end = 1; ok && end <= fit.joined.count; end++) {
        const piece *next = &fit.joined.items[end];
        if (end == fit.joined.count || !meets(&fit, next - 1, next)) {
            ok = add_trail(trails, &fit, &fit.joined.items[first], next - 1, err);
            first = end;
        }
    }
    free(fit.cut.items);
    free(fit.joined.items);
    return ok;
}
