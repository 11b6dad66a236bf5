#include "sync/lag.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>

enum { REACH_TICKS = 5, NEIGHBOURS = 10 };

static const double LEAST_RHYTHM = 0.3, LEAST_EVIDENCE_FRAMES = 1;
static const double LEAST_ERROR_S = 0.0006;    /* filters and codecs delay some sounds more than others */
static const double MEDIAN_OF_SQUARES = 0.455; /* of a normal distribution */
static const double KINK_OVERLAP = 5.0 / 3;    /* two kinks share two lags */
static const double ONSET_REACH_S = 0.012;

/* The mean over the block's onsets that are found again. False if none is. */
static bool place_by_onsets(rp_match *match, const rp_pair *pair, rp_frames frames)
{
    const rp_onset *onsets = pair->old_onsets->onsets.items;
    size_t count = pair->old_onsets->onsets.count, found = 0;
    rp_time_knot sum = {0};
    for (size_t i = rp_count_below(onsets, count, sizeof *onsets, offsetof(rp_onset, time_s),
                                   (double)frames.first * RP_FRAME_S);
         i < count && onsets[i].time_s < (double)frames.end * RP_FRAME_S; i++) {
        double expected_s = rp_line_new_s(match->line, onsets[i].time_s);
        double new_s = rp_analysis_nearest_onset(pair->new_onsets, expected_s)->time_s;
        if (fabs(new_s - expected_s) < ONSET_REACH_S) {
            sum = (rp_time_knot){sum.old_s + onsets[i].time_s, sum.new_s + new_s};
            found++;
        }
    }
    if (found > 0)
        match->line.at = (rp_time_knot){sum.old_s / (double)found, sum.new_s / (double)found};
    return found > 0;
}

static bool measure_leg(rp_lags *lags, const rp_route *route, size_t leg, rp_error *err)
{
    const rp_pair *pair = route->pair;
    const rp_time_map *map = rp_leg_map(route, &route->legs.items[leg]);
    rp_frames all = rp_leg_frames(route, &route->legs.items[leg]);
    long length = all.end - all.first, blocks = (length + RP_BLOCK_FRAMES * 2 / 3) / RP_BLOCK_FRAMES;
    for (long block = 0; block < blocks; block++) {
        rp_frames frames = {all.first + length * block / blocks, all.first + length * (block + 1) / blocks};
        double middle_s = (double)(frames.first + frames.end) / 2 * RP_FRAME_S;
        rp_line line = {{middle_s, rp_time_map_new_s(map, middle_s)},
                        rp_time_map_ratio_around(map, middle_s, RP_BLOCK_S)};
        rp_match match = rp_match_near(pair, line, frames, REACH_TICKS);
        if (match.rhythm < fmax(LEAST_RHYTHM, pair->usual.rhythm / 2) || match.sharpness <= 0 ||
            match.evidence < LEAST_EVIDENCE_FRAMES ||
            (pair->old_onsets && !place_by_onsets(&match, pair, frames)))
            continue;
        rp_lag lag = {match.line.at.old_s, match.line.at.new_s - match.line.at.old_s,
                      fmax(1.05 - match.rhythm, 0.05) / (match.sharpness * match.evidence), leg};
        if (!RP_APPEND(lags, lag, err))
            return false;
    }
    return true;
}

/* How far a lag lies from the line between its neighbours. */
static rp_lag kink(const rp_lag *lag)
{
    double late = (lag->old_s - lag[-1].old_s) / (lag[1].old_s - lag[-1].old_s), early = 1 - late;
    return (rp_lag){.lag_s = lag->lag_s - early * lag[-1].lag_s - late * lag[1].lag_s,
                    .variance_s2 = lag->variance_s2 + early * early * lag[-1].variance_s2 +
                                   late * late * lag[1].variance_s2};
}

/* The change from one kink to the next, which a ritardando leaves alone: squared, over its variance. */
static double surprise(const rp_lag *lag)
{
    rp_lag own = kink(lag), next = kink(lag + 1);
    return (next.lag_s - own.lag_s) * (next.lag_s - own.lag_s) /
           (KINK_OVERLAP * (own.variance_s2 + next.variance_s2));
}

/* The variances so far are only in proportion. Their scale is the scatter nearby, since a stretch that keeps
 * the pitch makes the music waver, and may have been applied to one section. */
static bool scale_variances(rp_lags *lags, rp_error *err)
{
    double *surprises = rp_alloc(lags->count + 1, sizeof *surprises, err);
    if (!surprises)
        return false;
    for (size_t i = 0; i < lags->count; i++) {
        bool is_inner = i > 0 && i + 2 < lags->count && lags->items[i - 1].leg == lags->items[i + 2].leg;
        surprises[i] = is_inner ? surprise(&lags->items[i]) : NAN;
    }
    for (size_t i = 0; i < lags->count; i++) {
        double near[2 * NEIGHBOURS + 1];
        size_t count = 0;
        for (size_t other = i < NEIGHBOURS ? 0 : i - NEIGHBOURS;
             other <= i + NEIGHBOURS && other < lags->count; other++) {
            if (isfinite(surprises[other]))
                near[count++] = surprises[other];
        }
        rp_sort(near, count, sizeof *near, rp_compare_doubles);
        double scale = count > 0 ? near[count / 2] / MEDIAN_OF_SQUARES : 0;
        lags->items[i].variance_s2 = lags->items[i].variance_s2 * scale + LEAST_ERROR_S * LEAST_ERROR_S;
    }
    free(surprises);
    return true;
}

bool rp_lags_measure(rp_lags *lags, const rp_route *route, rp_error *err)
{
    for (size_t leg = 0; leg < route->legs.count; leg++) {
        if (!measure_leg(lags, route, leg, err))
            return false;
    }
    return scale_variances(lags, err);
}
