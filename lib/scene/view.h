/* view.h - one moment as the camera sees it, and the layers that are drawn from it. */
#ifndef RP_SCENE_VIEW_H
#define RP_SCENE_VIEW_H

#include "scene/pen.h"
#include "scene/theme.h"

#define RP_CHEST_HEIGHT 46 /* at which the runner strikes */

typedef struct rp_view {
    rp_picture *picture;
    const rp_course *course;
    const rp_run *run;
    rp_landscape look;
    double time_s;
    bool is_calm;    /* reduced motion: only the level itself moves */
    double pulse;    /* 1 on a beat, falling to 0; always 0 if calm */
    double motion_s; /* the time, for what sways or spins; always 0 if calm */
    double x, z;     /* the place in the level that is drawn at `anchor` */
    rp_xy anchor;
    /* Units of the picture in a game unit: along the level, and for heights and the sizes of things. They
     * differ only at extreme speeds, where things would shrink to nothing or fill the window. */
    double zoom, scale;
    double left_s, right_s; /* when the runner is just beyond the two edges */
} rp_view;

/* Follows a runner who is at that pose. */
rp_view rp_view_of(rp_picture *picture, const rp_run *run, const rp_show *show, rp_pose pose, bool is_calm);
/* At a place in the level, in the units of things. */
rp_pen rp_view_pen(const rp_view *view, double x, double z);
/* A distance along the level, in the units of things. */
double rp_view_span(const rp_view *view, double distance);
/* From 1, until that time, to 0 when something that began then has lasted `life_s`. */
double rp_view_life_left(const rp_view *view, double time_s, double life_s);

void rp_backdrop_draw(const rp_view *view);
void rp_ground_draw(const rp_view *view);

#endif
