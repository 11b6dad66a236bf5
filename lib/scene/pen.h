/* pen.h - draws into a picture, in axes and with an opacity of its own. Pens are passed by value. */
#ifndef RP_SCENE_PEN_H
#define RP_SCENE_PEN_H

#include "scene/picture.h"

typedef struct rp_pen {
    rp_picture *picture;
    rp_xy origin, x_axis, y_axis;
    double scale; /* of widths and radii */
    double opacity;
} rp_pen;

/* In the picture's own axes, with y down. */
rp_pen rp_pen_on(rp_picture *picture);
/* At a place in the picture, with y up. */
rp_pen rp_pen_upright(rp_picture *picture, rp_xy at, double scale);
rp_pen rp_pen_moved(rp_pen pen, double x, double y);
rp_pen rp_pen_scaled(rp_pen pen, double x, double y);
/* From its x axis towards its y axis. */
rp_pen rp_pen_turned(rp_pen pen, double radians);
rp_pen rp_pen_faded(rp_pen pen, double opacity);
/* Where a point of the pen's is in the picture. */
rp_xy rp_pen_place(rp_pen pen, double x, double y);

/* A fill, a line or a loop. */
void rp_pen_path(rp_pen pen, rp_form form, double width, rp_ink ink, rp_ink lower_ink, const rp_xy *points,
                 size_t count);
#define RP_POINTS(...) (const rp_xy[]){__VA_ARGS__}, sizeof((const rp_xy[]){__VA_ARGS__}) / sizeof(rp_xy)
#define RP_FILL(pen, ink, lower_ink, ...) \
    rp_pen_path(pen, RP_FORM_FILL, 0, ink, lower_ink, RP_POINTS(__VA_ARGS__))
#define RP_LINE(pen, width, ink, ...) rp_pen_path(pen, RP_FORM_LINE, width, ink, 0, RP_POINTS(__VA_ARGS__))
#define RP_LOOP(pen, width, ink, ...) rp_pen_path(pen, RP_FORM_LOOP, width, ink, 0, RP_POINTS(__VA_ARGS__))

/* Between two corners, rounded by `radius`. */
void rp_pen_box(rp_pen pen, rp_xy from, rp_xy to, double radius, rp_ink ink, rp_ink lower_ink);
void rp_pen_frame(rp_pen pen, rp_xy from, rp_xy to, double radius, double width, rp_ink ink);
void rp_pen_oval(rp_pen pen, double x, double y, rp_xy radii, rp_ink ink, rp_ink lower_ink);
void rp_pen_disc(rp_pen pen, double x, double y, double radius, rp_ink ink);
void rp_pen_ring(rp_pen pen, double x, double y, double radius, double width, rp_ink ink);
void rp_pen_glow(rp_pen pen, double x, double y, double radius, rp_ink ink);
/* With so many points, one of them on the y axis. `waist` is the radius between them, as a share. */
void rp_pen_star(rp_pen pen, double x, double y, double radius, int points, double waist, rp_ink ink);

typedef struct rp_lettering {
    double size;
    rp_alignment align;
    rp_ink ink;
    double most_width; /* 0 for the picture's */
} rp_lettering;

/* Always upright, and with a shadow unless it is dark. Long text is cut. */
void rp_pen_print(rp_pen pen, double x, double y, rp_lettering style, const char *format, ...)
    __attribute__((format(printf, 5, 6)));

#endif
