#include "level/point.h"

#include "base/number.h"

#include <math.h>

const char *const rp_anchor_names[] = {"beat", "time", "x", NULL};

bool rp_point_is_given(rp_point point)
{
    return !isnan(point.beat) || !isnan(point.time_s) || !isnan(point.x);
}

rp_anchor rp_point_first_given(rp_point point)
{
    return !isnan(point.beat) ? RP_ANCHOR_BEAT : !isnan(point.time_s) ? RP_ANCHOR_TIME : RP_ANCHOR_X;
}

double rp_point_get(rp_point point, rp_anchor coordinate)
{
    return coordinate == RP_ANCHOR_BEAT ? point.beat : coordinate == RP_ANCHOR_TIME ? point.time_s : point.x;
}

void rp_point_set(rp_point *point, rp_anchor coordinate, double value)
{
    if (coordinate == RP_ANCHOR_BEAT)
        point->beat = value;
    else if (coordinate == RP_ANCHOR_TIME)
        point->time_s = value;
    else
        point->x = value;
}

int rp_coordinate_decimals(rp_anchor coordinate)
{
    return coordinate == RP_ANCHOR_X ? RP_X_DECIMALS : RP_TIME_DECIMALS;
}

static double coordinate_limit(rp_anchor coordinate)
{
    return rp_point_get((rp_point){RP_MAX_BEAT, RP_MAX_TIME_S, RP_MAX_X}, coordinate);
}

rp_point rp_point_rounded(rp_point point)
{
    return (rp_point){rp_round(point.beat, RP_TIME_DECIMALS), rp_round(point.time_s, RP_TIME_DECIMALS),
                      rp_round(point.x, RP_X_DECIMALS)};
}

bool rp_point_equal(rp_point a, rp_point b)
{
    a = rp_point_rounded(a);
    b = rp_point_rounded(b);
    return (a.beat == b.beat || (isnan(a.beat) && isnan(b.beat))) && a.time_s == b.time_s && a.x == b.x;
}

bool rp_point_check(rp_point point, rp_anchor anchor, rp_error *err)
{
    for (int step = 0; step <= RP_ANCHOR_X; step++) {
        rp_anchor coordinate = (rp_anchor)((anchor + step) % (RP_ANCHOR_X + 1)); /* blame the anchor first */
        double value = rp_point_get(point, coordinate), limit = coordinate_limit(coordinate);
        bool may_be_absent = coordinate == RP_ANCHOR_BEAT && anchor != RP_ANCHOR_BEAT;
        if (isnan(value) ? !may_be_absent : fabs(value) > limit)
            return rp_fail(err, "%s is %s, expected a number from -%s to %s", rp_anchor_names[coordinate],
                           rp_decimal(value, 3).text, rp_shortest(limit).text, rp_shortest(limit).text);
    }
    return true;
}
