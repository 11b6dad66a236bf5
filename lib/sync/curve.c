#include "sync/curve.h"

#include <math.h>

enum { PASSES = 2, REACH_TICKS = 12, LEAST_RISE = 40 * RP_ENVELOPE_BANDS, LEAST_RISE_DB = 2 };

static const double LAG_ERROR_S = 0.003, ATTACK_ERROR_S = 0.005;
static const double LEAST_SHARE = 0.85; /* of the usual rhythm */

static bool bend_if_off(rp_time_map *map, rp_time_knot knot, double error_s, rp_error *err)
{
    return !rp_time_map_curves_at(map, knot.old_s) ||
           fabs(rp_time_map_new_s(map, knot.old_s) - knot.new_s) < error_s ||
           rp_time_map_bend(map, knot, err);
}

static int rise_of(const rp_moment *moment)
{
    int sum = 0;
    for (int band = 0; band < RP_ENVELOPE_BANDS; band++)
        sum += moment->change[band];
    return sum;
}

static bool is_attack(const rp_envelope *print, long frame)
{
    const rp_moment *moment = &print->moments[frame];
    return rise_of(moment) > LEAST_RISE && rise_of(moment) > rise_of(moment - 1) &&
           rise_of(moment) >= rise_of(moment + 1) &&
           (print->harmony.count == 0 || moment[1].loudness_db - moment[-2].loudness_db >= LEAST_RISE_DB);
}

rp_match rp_match_attack(const rp_pair *pair, const rp_time_map *map, long frame)
{
    rp_line line = rp_time_map_line_at(map, (double)frame * RP_FRAME_S);
    return rp_match_near(pair, line, (rp_frames){frame - 2, frame + 3}, REACH_TICKS);
}

bool rp_curves_follow(rp_trail *trail, const rp_lag *lags, size_t count, const rp_pair *pair, rp_error *err)
{
    rp_time_map *map = &trail->map;
    bool ok = rp_time_map_widen_curves(map, err);
    for (int pass = 0; pass < PASSES; pass++) {
        for (const rp_lag *lag = lags; ok && lag < lags + count; lag++)
            ok = bend_if_off(map, (rp_time_knot){lag->old_s, lag->old_s + lag->lag_s}, LAG_ERROR_S, err);
    }
    /* A sound that is made from a fingerprint is too rough for one attack. */
    for (int pass = 0; pass < PASSES && !pair->old_onsets; pass++) {
        for (long frame = trail->frames.first + 2; ok && frame + 1 < trail->frames.end; frame++) {
            if (!rp_time_map_curves_at(map, (double)frame * RP_FRAME_S) || !is_attack(pair->print, frame))
                continue;
            rp_match match = rp_match_attack(pair, map, frame);
            ok = match.rhythm < LEAST_SHARE * pair->usual.rhythm || match.sharpness <= 0 ||
                 bend_if_off(map, match.line.at, ATTACK_ERROR_S, err);
        }
    }
    return ok;
}
