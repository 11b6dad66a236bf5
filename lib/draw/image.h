/* image.h - the picture of a recording or a level, as SVG or PNG. */
#ifndef RP_DRAW_IMAGE_H
#define RP_DRAW_IMAGE_H

#include "draw/playtest.h"

#define RP_IMAGE_DEFAULT_WIDTH 1200
#define RP_IMAGE_DEFAULT_LANE_HEIGHT 200

typedef struct rp_image_config {
    rp_picture_format format;
    int width;
    int lane_height;             /* of each lane of the waveform; the rest is as high as it needs to be */
    bool shows_side;             /* the level from the side, with the runner's path */
    const rp_playtest *playtest; /* to go over that, or NULL */
} rp_image_config;

/* Appends the file's bytes: the summary, the rulers, the waveform and the events. */
bool rp_draw_image(rp_text *bytes, const rp_view *view, const rp_image_config *config, rp_error *err);

#endif
