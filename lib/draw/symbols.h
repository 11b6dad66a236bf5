/* symbols.h - how each kind of event looks. The four colours differ in shape too. */
#ifndef RP_DRAW_SYMBOLS_H
#define RP_DRAW_SYMBOLS_H

#include "draw/canvas.h"
#include "draw/terminal.h"
#include "draw/view.h"

/* The rows of a picture's events, from the top. */
typedef enum rp_track {
    RP_TRACK_SCENERY,
    RP_TRACK_AIR,
    RP_TRACK_RUN,
    RP_TRACK_GROUND,
    RP_TRACK_COUNT
} rp_track;

typedef struct rp_symbol {
    const char *name;
    const char *unicode, *ascii;
    size_t sides; /* of its shape in an image */
    rp_track track;
    uint32_t rgb;
    rp_ink ink;
    bool is_hollow; /* an outline */
} rp_symbol;

/* A block's for each colour, which holds share, then one for each other kind, and last a baked break's. */
#define RP_SYMBOL_COUNT (RP_COLOR_COUNT + RP_KIND_UNKNOWN - RP_KIND_GAP + 2)
#define RP_SYMBOL_BREAK (RP_SYMBOL_COUNT - 1)
extern const rp_symbol rp_symbols[RP_SYMBOL_COUNT];

const rp_symbol *rp_symbol_of_event(const rp_level *level, const rp_event *event);
/* The symbol's shape in an image. */
void rp_symbol_draw(rp_canvas *canvas, const rp_symbol *symbol, rp_pixel_point center, double radius);

/* Starts zeroed. It keeps an image's size in step with its width, however many events it shows. */
typedef struct rp_crowd {
    bool is_drawn[RP_SYMBOL_COUNT];
    double column[RP_SYMBOL_COUNT];
} rp_crowd;

/* False if the last one of this symbol stood in the same column of pixels. */
bool rp_crowd_admits(rp_crowd *crowd, const rp_symbol *symbol, double place);

/* The events in a view. */
typedef struct rp_census {
    size_t of_symbol[RP_SYMBOL_COUNT];
    size_t holds;
    bool uses_track[RP_TRACK_COUNT]; /* the run and the ground always count, for any level */
} rp_census;

bool rp_view_shows_event(const rp_view *view, const rp_event *event);
/* The time of the next baked break in the view, from the one at *index on. False if there are no more. */
bool rp_view_next_break(const rp_view *view, size_t *index, double *time_s);
rp_census rp_census_take(const rp_view *view);

#endif
