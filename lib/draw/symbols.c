/* symbols.c - the table of events' symbols. */
#include "draw/symbols.h"

#include "draw/palette.h"
#include "level/level.h"

#include <math.h>

enum { DISC = 20 };

/* The place in the table of a kind that has no colour. */
#define INDEX_OF(kind) (RP_COLOR_COUNT + (kind)-RP_KIND_GAP)

const rp_symbol rp_symbols[RP_SYMBOL_COUNT] = {
    [RP_COLOR_RED] = {"red", "●", "R", DISC, RP_TRACK_RUN, 0xF0524F, 196, false},
    [RP_COLOR_BLUE] = {"blue", "■", "B", 4, RP_TRACK_RUN, 0x4D8DFF, 33, false},
    [RP_COLOR_GREEN] = {"green", "▲", "G", 3, RP_TRACK_RUN, 0x3ECF6E, 40, false},
    [RP_COLOR_BLACK] = {"black", "◆", "K", 4, RP_TRACK_RUN, 0xC9D1DC, 247, true},
    [INDEX_OF(RP_KIND_GAP)] = {"gap", "▽", "V", 3, RP_TRACK_GROUND, 0xFFB347, 214, true},
    [INDEX_OF(RP_KIND_PAD)] = {"pad", "↑", "^", 3, RP_TRACK_GROUND, 0x3FE0D0, 44, false},
    [INDEX_OF(RP_KIND_SHOT)] = {"shot", "►", ">", 4, RP_TRACK_AIR, 0xFFE066, 178, false},
    [INDEX_OF(RP_KIND_BOSS)] = {"boss", "Ω", "@", 5, RP_TRACK_AIR, 0xFF5FB8, 199, false},
    [INDEX_OF(RP_KIND_CHECKPOINT)] = {"checkpoint", "⚑", "P", DISC, RP_TRACK_GROUND, 0xB6F27A, 113, true},
    [INDEX_OF(RP_KIND_CUE)] = {"cue", "♪", "*", 5, RP_TRACK_SCENERY, 0xB490E0, 141, true},
    [INDEX_OF(RP_KIND_PROP)] = {"prop", "♣", "&", 6, RP_TRACK_SCENERY, 0xB08D6A, 137, true},
    [INDEX_OF(RP_KIND_SPIKE)] = {"spike", "Λ", "A", 3, RP_TRACK_GROUND, 0xFF7A6B, 203, true},
    [INDEX_OF(RP_KIND_SLIDE)] = {"slide", "▼", "_", 3, RP_TRACK_GROUND, 0xC58BFF, 177, false},
    [INDEX_OF(RP_KIND_SPRING)] = {"spring", "§", "S", 4, RP_TRACK_GROUND, 0x7CF29A, 120, true},
    [INDEX_OF(RP_KIND_ENEMY)] = {"enemy", "☻", "E", 6, RP_TRACK_GROUND, 0xFF8FD0, 212, false},
    [INDEX_OF(RP_KIND_COIN)] = {"coin", "○", "o", DISC, RP_TRACK_AIR, 0xFFD23F, 220, true},
    [INDEX_OF(RP_KIND_UNKNOWN)] = {"unknown", "?", "?", 4, RP_TRACK_SCENERY, 0xFF8A3D, 208, true},
    [RP_SYMBOL_BREAK] = {"break", "✕", "X", 4, RP_TRACK_SCENERY, 0xFF5FB8, 199, false},
};

const rp_symbol *rp_symbol_of_event(const rp_level *level, const rp_event *event)
{
    if (rp_kind_has_color(event->kind))
        return &rp_symbols[rp_event_color(level, event)];
    return &rp_symbols[INDEX_OF(event->kind)];
}

void rp_symbol_draw(rp_canvas *canvas, const rp_symbol *symbol, rp_pixel_point center, double radius)
{
    /* Shapes of few sides are drawn larger, to look as heavy; a gap's and a slide's point down, and blue's
     * lies flat. */
    double size = radius * (1 + 1.0 / (double)symbol->sides);
    if (symbol == &rp_symbols[INDEX_OF(RP_KIND_GAP)] || symbol == &rp_symbols[INDEX_OF(RP_KIND_SLIDE)])
        size = -size;
    if (symbol == &rp_symbols[RP_COLOR_BLUE])
        rp_canvas_box(canvas, center.x - radius, center.y - radius, center.x + radius, center.y + radius,
                      RP_SOLID(symbol->rgb));
    else
        rp_canvas_regular(canvas, center, size, symbol->sides, RP_SOLID(symbol->rgb));
    if (symbol->is_hollow)
        rp_canvas_regular(canvas, center, size * 0.6, symbol->sides, RP_SOLID(0x000000));
}

bool rp_crowd_admits(rp_crowd *crowd, const rp_symbol *symbol, double place)
{
    ptrdiff_t index = symbol - rp_symbols;
    bool is_taken = crowd->is_drawn[index] && crowd->column[index] == floor(place);
    crowd->is_drawn[index] = true;
    crowd->column[index] = floor(place);
    return !is_taken;
}

bool rp_view_shows_event(const rp_view *view, const rp_event *event)
{
    return event->at.time_s <= view->to_s && rp_event_end_time_s(event) >= view->from_s;
}

bool rp_view_next_break(const rp_view *view, size_t *index, double *time_s)
{
    while (*index < view->level->fracture.breaks.count) {
        *time_s = view->level->fracture.breaks.items[(*index)++].time_s;
        if (*time_s >= view->from_s && *time_s <= view->to_s)
            return true;
    }
    return false;
}

rp_census rp_census_take(const rp_view *view)
{
    rp_census census = {0};
    if (!view->level)
        return census;
    census.uses_track[RP_TRACK_RUN] = census.uses_track[RP_TRACK_GROUND] = true;
    for (size_t i = 0; i < view->level->events.count; i++) {
        const rp_event *event = &view->level->events.items[i];
        if (!rp_view_shows_event(view, event))
            continue;
        const rp_symbol *symbol = rp_symbol_of_event(view->level, event);
        census.of_symbol[symbol - rp_symbols]++;
        census.holds += rp_kind_is(event->kind, RP_JUDGING_HOLD);
        census.uses_track[symbol->track] = true;
    }
    double time_s;
    for (size_t next = 0; rp_view_next_break(view, &next, &time_s);) {
        census.of_symbol[RP_SYMBOL_BREAK]++;
        census.uses_track[rp_symbols[RP_SYMBOL_BREAK].track] = true;
    }
    return census;
}
