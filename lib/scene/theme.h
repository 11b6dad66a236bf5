/* theme.h - the game's palette, and the landscapes of a song's sections. */
#ifndef RP_SCENE_THEME_H
#define RP_SCENE_THEME_H

#include "runtime/run.h"
#include "scene/show.h"

#define RP_INK_WHITE 0xf7f8ffffu
#define RP_INK_DIM 0xb9bde6ffu
#define RP_INK_NIGHT 0x0d0c22ffu
#define RP_INK_GOLD 0xffd65cffu /* what asks for a jump, too */
#define RP_INK_AQUA 0x6fe3ffffu /* and for a slide */
#define RP_INK_AMBER 0xffa057ffu
#define RP_INK_BAD 0xff5470ffu
#define RP_INK_VIOLET 0xe39bffffu

rp_ink rp_color_fill(rp_color color);
/* A light tint, by which even black stands out. */
rp_ink rp_color_edge(rp_color color);
rp_ink rp_result_ink(rp_result result);

typedef struct rp_landscape {
    rp_ink zenith, sky, horizon, sun, land, turf;
} rp_landscape;

/* A section that repeats has the same one again, and a boss brings a storm. */
rp_landscape rp_landscape_at(const rp_show *show, const rp_course *course, double time_s);

/* From 0 to 1, and always the same for one cell of one layer. */
double rp_chance(int layer, double cell);

#endif
