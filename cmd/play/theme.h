/* theme.h - the game's palette, and the shape that goes with each of the runner's colours. */
#ifndef RP_PLAY_THEME_H
#define RP_PLAY_THEME_H

#include "play/canvas.h"
#include "runtime/run.h"

extern const ink theme_white, theme_dim, theme_night, theme_gold, theme_early, theme_late, theme_bad;

ink theme_fill(rp_color color);
/* A light tint for edges, by which even black stands out. */
ink theme_edge(rp_color color);
ink theme_spark(rp_color color);
ink theme_result(rp_result result);

/* A circle, square, triangle or diamond: colour is never the only sign. */
void theme_emblem(canvas *c, rp_color color, point center, double radius, ink paint);
/* A box of the colour, with its emblem. */
void theme_tile(canvas *c, rp_color color, point from, point to, double opacity);

#endif
