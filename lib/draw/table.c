/* table.c - the summary of several recordings, for people and for programs. */
#include "draw/table.h"

#include "base/escape.h"
#include "base/utf8.h"
#include "draw/facts.h"
#include "draw/palette.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { NUMBERS_WIDTH = 47, MIN_NAME = 8, MIN_SPARKLINE = 8, MAX_SPARKLINE = 100 };

/* Appends the name made safe, less its folder and then its start if it is wider than `room`. Gives its width.
 */
static size_t add_name(rp_text *text, const char *name, size_t room)
{
    size_t start = text->length;
    const char *folder_end = strrchr(name, '/');
    for (const char *rest = name;;) {
        rp_text_add(text, rest > name ? "..." : "");
        rp_escape_line_start(text, rest, rest > name ? "" : "./");
        size_t width = rp_terminal_measure(rp_text_string(text) + start);
        if (width <= room || text->failed)
            return width;
        rp_text_truncate(text, start);
        uint32_t letter = 0;
        size_t length = rp_utf8_next(rest, &letter);
        rest = folder_end && rest < folder_end ? folder_end : rest + (length > 0 ? length : 1);
    }
}

static size_t widest_name(rp_text *scratch, const rp_table_row *rows, size_t count, size_t room)
{
    size_t start = scratch->length;
    size_t widest = strlen("file");
    for (size_t i = 0; i < count; i++) {
        size_t width = add_name(scratch, rows[i].name, room);
        widest = width > widest ? width : widest;
        rp_text_truncate(scratch, start);
    }
    return widest;
}

static void add_sparkline(rp_text *text, const rp_peaks *peaks, int width, const rp_terminal *terminal)
{
    double step_s = rp_peaks_duration_s(peaks) / width;
    double levels[MAX_SPARKLINE];
    double loudest = 0;
    for (int i = 0; i < width; i++) {
        levels[i] = rp_peaks_span(peaks, 0, i * step_s, (i + 1) * step_s).rms;
        loudest = fmax(loudest, levels[i]);
    }
    char bars[MAX_SPARKLINE * sizeof "█"];
    char *end = bars;
    for (int i = 0; i < width; i++)
        end = stpcpy(
            end, rp_cell_of_level(loudest > 0 ? levels[i] / loudest : 0, rp_terminal_cell_style(terminal)));
    rp_terminal_add_inked(text, terminal, RP_INK_BODY, bars);
}

static void add_numbers(rp_text *text, const rp_peaks *peaks, const rp_terminal *terminal)
{
    const rp_loudness *loudness = &peaks->loudness;
    char clipped[32];
    snprintf(clipped, sizeof clipped, " %7" PRId64, loudness->clipped_samples);
    rp_text_printf(text, " %7s %6d %2d %5s %5s", rp_clock(rp_peaks_duration_s(peaks), 1).text,
                   peaks->info.rate_hz, peaks->info.channels, rp_decibels(loudness->peak, 1).text,
                   rp_decibels(loudness->rms, 1).text);
    rp_terminal_add_inked(text, terminal, loudness->clipped_samples > 0 ? RP_INK_WARNING : 0, clipped);
    rp_text_printf(text, " %7.3f ", loudness->leading_silence_s);
}

void rp_table_add_text(rp_text *text, const rp_table_row *rows, size_t count, const rp_terminal *terminal)
{
    int free_width = terminal->width - NUMBERS_WIDTH;
    size_t room = (size_t)fmax(free_width - MIN_SPARKLINE, MIN_NAME);
    size_t name_width = widest_name(text, rows, count, room);
    int sparkline_width = (int)rp_clamp(free_width - (double)name_width, MIN_SPARKLINE, MAX_SPARKLINE);

    rp_terminal_add_inked(text, terminal, RP_INK_LABEL, "file");
    rp_text_repeat(text, " ", name_width - strlen("file"));
    rp_terminal_add_inked(text, terminal, RP_INK_LABEL,
                          "  length   rate ch  peak   RMS clipped silence loudness");
    rp_text_add_char(text, '\n');
    for (size_t i = 0; i < count; i++) {
        size_t width = add_name(text, rows[i].name, room);
        rp_text_repeat(text, " ", width < name_width ? name_width - width : 0);
        add_numbers(text, &rows[i].peaks, terminal);
        add_sparkline(text, &rows[i].peaks, sparkline_width, terminal);
        rp_text_add_char(text, '\n');
    }
}

void rp_table_add_tsv(rp_text *text, const rp_table_row *rows, size_t count)
{
    rp_text_add(text, "file\tformat\tduration\tframes\tsample_rate\tchannels\tpeak_db\trms_db\tclipped\t"
                      "leading_silence\n");
    for (size_t i = 0; i < count; i++) {
        const rp_peaks *peaks = &rows[i].peaks;
        /* A spreadsheet would take these for the start of a formula or of a quoted field. */
        if (strchr("=+-@\"", rows[i].name[0]))
            rp_text_add(text, "./");
        rp_escape_line_start(text, rows[i].name, "./");
        rp_text_printf(text, "\t%s\t%s\t%" PRId64 "\t%d\t%d\t%s\t%s\t%" PRId64 "\t%s\n", peaks->info.format,
                       rp_decimal(rp_peaks_duration_s(peaks), 6).text, peaks->frames, peaks->info.rate_hz,
                       peaks->info.channels, rp_decibels(peaks->loudness.peak, 2).text,
                       rp_decibels(peaks->loudness.rms, 2).text, peaks->loudness.clipped_samples,
                       rp_decimal(peaks->loudness.leading_silence_s, 6).text);
    }
}
