/* view.h - what a picture shows, whether in a terminal or in an image. */
#ifndef RP_DRAW_VIEW_H
#define RP_DRAW_VIEW_H

#include "audio/peaks.h"
#include "base/number.h"
#include "level/level.h"

/* It borrows all that it points to. */
typedef struct rp_view {
    const char *title;
    const rp_peaks *peaks;       /* NULL for a level that has no audio */
    const rp_level *level;       /* NULL for sound alone */
    const rp_analysis *analysis; /* for its sections, or NULL */
    double from_s, to_s;         /* at the left and right edges; they may lie outside the song */
    double cursor_s;             /* NAN for none */
} rp_view;

/* How far from the left edge a time falls, in a picture `width` columns or pixels wide. Times far outside
 * it are brought nearer, so the result fits an int. */
double rp_view_place(const rp_view *view, double time_s, int width);
double rp_view_time_s(const rp_view *view, double place, int width);

/* 0 with no audio. */
int rp_view_lanes(const rp_view *view);
/* Empty unless there are several. */
rp_digits rp_view_lane_name(const rp_view *view, int lane);
/* The sound in one column, stretched to touch that of the column before, so that a steep wave has no gaps. */
rp_span rp_view_sound(const rp_view *view, int lane, int column, int width);
/* A quiet part is drawn this many times higher than it would be in the whole song. */
int rp_view_magnification(const rp_view *view);
/* The sample value at the top of a lane: the song's peak, unless it is magnified. */
double rp_view_scale(const rp_view *view);

#endif
