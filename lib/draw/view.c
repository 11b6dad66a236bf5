/* view.c - from times to columns, and the sound in each. */
#include "draw/view.h"

#include <math.h>
#include <stdio.h>

double rp_view_place(const rp_view *view, double time_s, int width)
{
    /* Rounded, so that a time on the edge between two columns falls in the second however it was computed. */
    double place = (time_s - view->from_s) / (view->to_s - view->from_s) * width;
    return rp_round(rp_clamp(place, -1e6, 1e6), 6);
}

double rp_view_time_s(const rp_view *view, double place, int width)
{
    return view->from_s + (view->to_s - view->from_s) * place / width;
}

int rp_view_lanes(const rp_view *view)
{
    return view->peaks ? view->peaks->lanes : 0;
}

rp_digits rp_view_lane_name(const rp_view *view, int lane)
{
    rp_digits name = {""};
    if (rp_view_lanes(view) == 2)
        snprintf(name.text, sizeof name.text, "%s", lane == 0 ? "left" : "right");
    else if (rp_view_lanes(view) > 2)
        snprintf(name.text, sizeof name.text, "channel %d", lane + 1);
    return name;
}

static rp_span column_span(const rp_view *view, int lane, int column, int width)
{
    return rp_peaks_span(view->peaks, lane, rp_view_time_s(view, column, width),
                         rp_view_time_s(view, column + 1, width));
}

rp_span rp_view_sound(const rp_view *view, int lane, int column, int width)
{
    rp_span span = column_span(view, lane, column, width);
    rp_span before = column_span(view, lane, column - 1, width);
    if (span.has_sound && before.has_sound) {
        span.min = fminf(span.min, before.max);
        span.max = fmaxf(span.max, before.min);
    }
    return span;
}

/* The floor keeps the noise of a silent file from filling the picture. */
static double audible(double peak)
{
    return fmax(peak, 10 * RP_PEAKS_SILENCE);
}

int rp_view_magnification(const rp_view *view)
{
    int times = 1;
    while (view->peaks->outlined_peak > RP_PEAKS_SILENCE &&
           2 * times * audible(view->peaks->outlined_peak) <= view->peaks->loudness.peak)
        times *= 2;
    return times;
}

double rp_view_scale(const rp_view *view)
{
    return audible(view->peaks->loudness.peak) / rp_view_magnification(view);
}
