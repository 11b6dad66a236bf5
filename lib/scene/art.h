/* art.h - the look of each thing, drawn about a pen's origin: on the course, in a legend or on a button. */
#ifndef RP_SCENE_ART_H
#define RP_SCENE_ART_H

#include "runtime/run.h"
#include "scene/pen.h"

/* A circle, square, triangle or diamond: colour is never the only sign. */
void rp_art_emblem(rp_pen pen, rp_color color, double radius, rp_ink ink);
/* A box of the colour, with its emblem. */
void rp_art_tile(rp_pen pen, rp_color color, rp_xy from, rp_xy to);
/* The band of a hold. */
void rp_art_band(rp_pen pen, rp_color color, const rp_xy *points, size_t count, bool is_held);
/* Where to press: arrows up for a jump, and down for a slide. */
void rp_art_mark(rp_pen pen, rp_control control, double pulse);
void rp_art_spikes(rp_pen pen, double width, double height);
/* What hangs over a slide, from chains of that length. */
void rp_art_bar(rp_pen pen, double width, double height, double chain_length);
/* `stretch` is 1 at rest. */
void rp_art_spring(rp_pen pen, double stretch);
/* About its middle. */
void rp_art_enemy(rp_pen pen, double radius, bool flies, double time_s);
void rp_art_coin(rp_pen pen, bool is_high, double turn);
void rp_art_pad(rp_pen pen, double half_width, double time_s);
void rp_art_dart(rp_pen pen);
void rp_art_target(rp_pen pen, double radius, double time_s);
void rp_art_flag(rp_pen pen, double height, bool is_reached, double time_s);
void rp_art_warning(rp_pen pen);
void rp_art_heart(rp_pen pen, rp_ink ink);
/* A key's name on a cap. */
void rp_art_key(rp_pen pen, const char *name);
/* A boss that has no body. */
void rp_art_golem(rp_pen pen, double time_s, double pulse);

/* What the runner is doing, besides its pose. */
typedef struct rp_gait {
    double strides;
    double squash;     /* 1 just after a landing; negative is a stretch */
    double somersault; /* in turns */
    double hurt;       /* 1 just after a miss */
    double rise;       /* of its path, as a slope */
    double time_s;
} rp_gait;

/* Its front foot is at the origin. */
void rp_art_runner(rp_pen pen, rp_pose pose, rp_gait gait);

#endif
