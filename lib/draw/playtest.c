#include "draw/playtest.h"

#include "draw/palette.h"
#include "draw/side.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* In pixels. Each band has a line of words at its top. */
enum { BAND = RP_PLAYTEST_HEIGHT / 2, WORDS = 20, BASELINE = 14, TEXT_SIZE = 12, HALF_BAR = 2, FLAG = 12 };
enum {
    RGB_MISSED = RP_RGB_WARNING,
    RGB_FELL = RP_RGB_CURSOR,
    RGB_EARLY = RP_RGB_BODY,
    RGB_LATE = RP_RGB_SECTION
};

typedef struct phrase {
    const char *words;
    uint32_t rgb;
} phrase;

static void write_key(rp_canvas *canvas, int top, const phrase phrases[4])
{
    double left = 4;
    for (size_t i = 0; i < 4; i++) {
        rp_canvas_text(canvas, (rp_pixel_point){left, top + BASELINE}, TEXT_SIZE, phrases[i].rgb,
                       phrases[i].words);
        left += (double)(strlen(phrases[i].words) + 2) * TEXT_SIZE * RP_CANVAS_ADVANCE;
    }
}

static void draw_errors(const rp_playtest *playtest, const rp_view *view, rp_canvas *canvas, int width,
                        int top)
{
    double reach = (BAND - WORDS) / 2.0 - 3, middle = top + WORDS + reach;
    rp_canvas_box(canvas, 0, middle, width, middle, RP_SOLID(RP_RGB_RULE));
    for (size_t i = 0, first = 0; i < playtest->count; i++) {
        const rp_playtest_mark *mark = &playtest->items[i];
        double x = rp_view_place(view, mark->time_s, width);
        first = i > 0 && mark->passage_ms == mark[-1].passage_ms ? first : i;
        if (mark->passage_ms != 0 && (i + 1 == playtest->count || mark[1].passage_ms != mark->passage_ms)) {
            double left = rp_view_place(view, playtest->items[first].time_s, width) - 4;
            uint32_t rgb = mark->passage_ms < 0 ? RGB_EARLY : RGB_LATE;
            char words[32];
            snprintf(words, sizeof words, "%.0f ms %s", fabs(mark->passage_ms),
                     mark->passage_ms < 0 ? "early" : "late");
            rp_canvas_box(canvas, left, top + WORDS, x + 4, top + RP_PLAYTEST_HEIGHT + RP_SIDE_HEIGHT,
                          (rp_fill){rgb, 0.16});
            double baseline = mark->passage_ms < 0 ? top + WORDS + BASELINE : top + BAND - 8;
            rp_canvas_text(canvas, (rp_pixel_point){left + 3, baseline}, TEXT_SIZE, rgb, words);
        }
        if (isnan(mark->error_ms))
            continue;
        double y = middle - reach * rp_clamp(mark->error_ms / playtest->window_ms, -1, 1);
        rp_canvas_box(canvas, x - 1, fmin(y, middle), x + 1, fmax(y, middle),
                      RP_SOLID(mark->error_ms < 0 ? RGB_EARLY : RGB_LATE));
    }
    char scale[48];
    snprintf(scale, sizeof scale, "up to %.0f ms", playtest->window_ms);
    write_key(canvas, top,
              (phrase[]){{"mean error:", RP_RGB_LABEL},
                         {"late is up", RGB_LATE},
                         {"early is down", RGB_EARLY},
                         {scale, RP_RGB_LABEL}});
}

static void draw_misses(const rp_playtest *playtest, const rp_view *view, rp_canvas *canvas, int width,
                        int top)
{
    double bottom = top + BAND - 2, reach = BAND - 2 - WORDS - FLAG;
    rp_canvas_box(canvas, 0, bottom - reach, width, bottom - reach, (rp_fill){RP_RGB_RULE, 0.5});
    rp_canvas_box(canvas, 0, bottom, width, bottom, RP_SOLID(RP_RGB_RULE));
    for (size_t i = 0; i < playtest->count; i++) {
        const rp_playtest_mark *mark = &playtest->items[i];
        double x = rp_view_place(view, mark->time_s, width), peak = bottom - reach * mark->missed;
        if (mark->missed > 0)
            rp_canvas_box(canvas, x - HALF_BAR, peak, x + HALF_BAR, bottom, RP_SOLID(RGB_MISSED));
        if (mark->fell > 0)
            rp_canvas_box(canvas, x - HALF_BAR, bottom - reach * mark->fell, x + HALF_BAR, bottom,
                          RP_SOLID(RGB_FELL));
        if (!mark->is_hard)
            continue;
        rp_canvas_regular(canvas, (rp_pixel_point){x, peak - FLAG + 3}, -6, 3, RP_SOLID(RP_RGB_TEXT));
        rp_canvas_box(canvas, x - 7, bottom, x + 7, top + BAND + RP_SIDE_HEIGHT, (rp_fill){RGB_FELL, 0.22});
    }
    write_key(canvas, top,
              (phrase[]){{"share of runs, up to all:", RP_RGB_LABEL},
                         {"missed", RGB_MISSED},
                         {"fell", RGB_FELL},
                         {"\u25BC harder than its neighbours", RP_RGB_TEXT}});
}

void rp_playtest_draw(const rp_playtest *playtest, const rp_view *view, rp_canvas *canvas, int width, int top)
{
    draw_errors(playtest, view, canvas, width, top);
    draw_misses(playtest, view, canvas, width, top + BAND);
}
