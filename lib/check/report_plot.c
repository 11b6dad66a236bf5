#include "check/report.h"

#include "base/escape.h"
#include "base/number.h"

#include <math.h>
#include <stdio.h>

enum { WIDTH = 960, HEIGHT = 400, LEFT = 76, RIGHT = 936, TOP = 80, BOTTOM = 360, MOST_DOTS = 5000 };

typedef struct frame {
    double duration_s, low_ms, high_ms;
} frame;

static double x_of(const frame *axes, double time_s)
{
    return LEFT + (RIGHT - LEFT) * rp_clamp(time_s / axes->duration_s, 0, 1);
}

static double y_of(const frame *axes, double error_ms)
{
    return BOTTOM - (BOTTOM - TOP) * (error_ms - axes->low_ms) / (axes->high_ms - axes->low_ms);
}

/* 1, 2 or 5 times a power of ten. */
static double round_step(double least)
{
    double power = pow(10, floor(log10(least))), leading = least / power;
    return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}

static frame frame_for(const rp_verdict *verdict, double tolerance_ms)
{
    frame axes = {fmax(rp_level_duration_s(verdict->findings.level), 1), -1.5 * tolerance_ms - 1,
                  1.5 * tolerance_ms + 1};
    for (size_t i = 0; i < verdict->timing.count; i++) {
        const rp_timing_error *point = &verdict->timing.items[i];
        axes = (frame){fmax(axes.duration_s, point->time_s), fmin(axes.low_ms, point->error_ms),
                       fmax(axes.high_ms, point->error_ms)};
    }
    double margin_ms = 0.08 * (axes.high_ms - axes.low_ms);
    return (frame){axes.duration_s, axes.low_ms - margin_ms, axes.high_ms + margin_ms};
}

static void add_axes(rp_text *text, const frame *axes)
{
    double step_ms = round_step((axes->high_ms - axes->low_ms) / 8),
           step_s = round_step(axes->duration_s / 12);
    step_s = step_s > 20 ? 30 * ceil(step_s / 50) : fmax(step_s, 1);
    for (long i = lround(ceil(axes->low_ms / step_ms)); (double)i * step_ms <= axes->high_ms; i++) {
        double y = y_of(axes, (double)i * step_ms);
        rp_text_printf(text,
                       "<path d=\"M%d %.1fH%d\" stroke=\"%s\"/><text x=\"%d\" y=\"%.1f\" "
                       "text-anchor=\"end\">%s%s</text>\n",
                       LEFT, y, RIGHT, i == 0 ? "#667" : "#e2e4e8", LEFT - 8, y + 4, i > 0 ? "+" : "",
                       rp_decimal((double)i * step_ms, 1).text);
    }
    for (int i = 0; i * step_s <= axes->duration_s; i++) {
        double x = x_of(axes, i * step_s);
        rp_text_printf(text,
                       "<path d=\"M%.1f %dv5\" stroke=\"#667\"/><text x=\"%.1f\" y=\"%d\" "
                       "text-anchor=\"middle\">%s</text>\n",
                       x, BOTTOM, x, BOTTOM + 20, rp_clock(i * step_s, 0).text);
    }
    rp_text_printf(text,
                   "<text transform=\"translate(18 %d) rotate(-90)\" text-anchor=\"middle\">early "
                   "\xe2\x80\x93 ms \xe2\x80\x93 late</text>\n",
                   (TOP + BOTTOM) / 2);
}

static void add_edits(rp_text *text, const frame *axes, const rp_alignment *alignment)
{
    for (size_t i = 0; i < alignment->edits.count; i++) {
        const rp_audio_edit *edit = &alignment->edits.items[i];
        bool has_width = edit->kind == RP_PASSAGE_CUT || edit->kind == RP_PASSAGE_REPLACED;
        double x = x_of(axes, edit->time_s),
               width = has_width ? x_of(axes, edit->time_s + edit->length_s) - x : 0;
        bool is_late = x + width > RIGHT - 130;
        rp_text_printf(
            text, "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"#e8a33d\" opacity=\".45\"/>",
            x, TOP, fmax(width, 2), BOTTOM - TOP);
        rp_text_printf(text, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"%s\">%s s %s</text>\n",
                       is_late ? x - 4 : x + width + 6, (TOP + BOTTOM) / 2 + 16 * (int)(i % 4),
                       is_late ? "end" : "start", rp_decimal(edit->length_s, 3).text,
                       rp_audio_edit_kind_names[edit->kind]);
    }
}

static void add_dots(rp_text *text, const frame *axes, const rp_timing *timing, double tolerance_ms)
{
    for (size_t i = 0; i < timing->count; i += timing->count / MOST_DOTS + 1) {
        const rp_timing_error *point = &timing->items[i];
        rp_text_printf(text, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"2.2\" fill=\"%s\"/>\n",
                       x_of(axes, point->time_s), y_of(axes, point->error_ms),
                       fabs(point->error_ms) > tolerance_ms ? "#d1342f" : "#1f6fb5");
    }
    if (timing->count == 0)
        rp_text_printf(text,
                       "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">no event or beat could be set against "
                       "an onset</text>\n",
                       (LEFT + RIGHT) / 2, TOP + 24);
}

void rp_report_plot(rp_text *text, const rp_verdict *verdict, double tolerance_ms)
{
    frame axes = frame_for(verdict, tolerance_ms);
    rp_text_printf(
        text,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
        "font-family=\"sans-serif\" font-size=\"12\" fill=\"#334\">\n<rect width=\"%d\" height=\"%d\" "
        "fill=\"#fff\"/>\n",
        WIDTH, HEIGHT, WIDTH, HEIGHT, WIDTH, HEIGHT);
    rp_text_printf(text, "<text x=\"%d\" y=\"30\" font-size=\"17\" font-weight=\"bold\">", LEFT);
    rp_escape_xml(text, verdict->name);
    rp_text_printf(text, "</text>\n<text x=\"%d\" y=\"50\">", LEFT);
    char next_line[64];
    snprintf(next_line, sizeof next_line, "</text><text x=\"%d\" y=\"66\">", LEFT);
    rp_verdict_tell(text, verdict, next_line);
    rp_text_printf(
        text, "</text>\n<rect x=\"%d\" y=\"%.1f\" width=\"%d\" height=\"%.1f\" fill=\"#dff3e3\"/>\n", LEFT,
        y_of(&axes, tolerance_ms), RIGHT - LEFT, y_of(&axes, -tolerance_ms) - y_of(&axes, tolerance_ms));
    add_axes(text, &axes);
    add_edits(text, &axes, &verdict->alignment);
    add_dots(text, &axes, &verdict->timing, tolerance_ms);
    rp_text_add(text, "</svg>\n");
}
