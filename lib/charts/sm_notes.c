/* sm_notes.c - the rows of a StepMania chart: a character a column, commas between measures. */
#include "charts/sm.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { MOST_COLUMNS = 64 };

typedef struct chart {
    rp_intake *intake;
    const rp_sm_ranges *fakes;
    size_t next_fake; /* the first range that has not ended */
    size_t width;
    double held_since[MOST_COLUMNS]; /* NAN for a free column */
    bool holds_fake[MOST_COLUMNS];
    size_t mines, fake_notes, keysounds, warped, lifts, endless_holds, stray_ends;
} chart;

/* Counts what it finds. */
static bool is_unplayed(chart *c, double beat)
{
    while (c->next_fake < c->fakes->count && c->fakes->items[c->next_fake].end_beat <= beat)
        c->next_fake++;
    bool is_fake = c->next_fake < c->fakes->count && c->fakes->items[c->next_fake].beat <= beat;
    bool is_warped = !is_fake && rp_sm_is_warped_over(&c->intake->found.tempo, beat);
    c->fake_notes += is_fake;
    c->warped += is_warped;
    return is_fake || is_warped;
}

static bool add_note(chart *c, size_t column, double beat, double end_beat, rp_error *err)
{
    return rp_intake_add(c->intake, rp_note_caption(end_beat > beat, (int)column), RP_ANCHOR_BEAT, beat,
                         end_beat, err);
}

/* With an end of NAN, a hold that was never ended becomes a tap. */
static bool release(chart *c, size_t column, double end_beat, rp_error *err)
{
    double beat = c->held_since[column];
    c->held_since[column] = NAN;
    if (isnan(beat) || c->holds_fake[column])
        return true;
    c->endless_holds += isnan(end_beat) != 0;
    return add_note(c, column, beat, fmax(beat, end_beat), err);
}

static bool read_note(chart *c, char note, size_t column, double beat, rp_error *err)
{
    switch (toupper((unsigned char)note)) {
    case '0':
        return true;
    case 'L':
    case '1':
        c->lifts += note != '1';
        return is_unplayed(c, beat) || add_note(c, column, beat, beat, err);
    case '2':
    case '4':
        if (!release(c, column, NAN, err))
            return false;
        c->held_since[column] = beat;
        c->holds_fake[column] = is_unplayed(c, beat);
        return true;
    case '3':
        c->stray_ends += isnan(c->held_since[column]) != 0;
        return release(c, column, beat, err);
    case 'M':
        c->mines++;
        return true;
    case 'F':
        c->fake_notes++;
        return true;
    case 'A':
    case 'K':
        c->keysounds++;
        return true;
    default:
        return rp_fail(err, "column %zu has \"%c\", expected 0, 1, 2, 3, 4, M, L, F or K", column + 1, note);
    }
}

static bool read_row(chart *c, const char *row, double beat, rp_error *err)
{
    size_t column = 0;
    for (; *row; row++) {
        if (*row == '[' || *row == '{') { /* a keysound or an attack, of the note before */
            if (!(row = strpbrk(row, "]}")))
                return rp_fail(err, "the row opens a bracket and does not close it");
        } else if (column == MOST_COLUMNS) {
            return rp_fail(err, "the row has over %d columns, the limit", MOST_COLUMNS);
        } else if (!read_note(c, *row, column++, beat, err)) {
            return false;
        }
    }
    if (c->width && column != c->width)
        return rp_fail(err, "the row has %zu columns, expected %zu like those before", column, c->width);
    c->width = column;
    return true;
}

/* The text is trimmed. */
static size_t count_rows(const char *text)
{
    size_t count = 0;
    for (; *text; count++) {
        text += strcspn(text, "\n");
        while (isspace((unsigned char)*text))
            text++;
    }
    return count;
}

static bool read_measure(chart *c, rp_sm_value measure, size_t number, rp_error *err)
{
    size_t count = count_rows(measure.text);
    for (size_t i = 0; i < count; i++) {
        rp_sm_value row = rp_sm_cut(&measure, '\n');
        double beat = RP_SM_MEASURE_BEATS * ((double)number + (double)i / (double)count);
        if (!read_row(c, row.text, rp_sm_on_row(beat), err))
            return rp_fail_in(err, "line %zu", row.line);
    }
    return true;
}

static bool read_part(chart *c, rp_sm_value part, rp_error *err)
{
    c->next_fake = 0;
    for (size_t column = 0; column < MOST_COLUMNS; column++)
        c->held_since[column] = NAN;
    for (size_t number = 0; part.text; number++)
        if (!read_measure(c, rp_sm_cut(&part, ','), number, err))
            return false;
    for (size_t column = 0; column < c->width; column++)
        if (!release(c, column, NAN, err))
            return false;
    return true;
}

bool rp_sm_read_notes(rp_intake *intake, rp_sm_value notes, const rp_sm_ranges *fakes, rp_error *err)
{
    chart c = {.intake = intake, .fakes = fakes};
    while (notes.text) /* a part for each player */
        if (!read_part(&c, rp_sm_cut(&notes, '&'), err))
            return false;
    rp_remarks *remarks = intake->remarks;
    rp_remarks_count(remarks, "left out", c.mines, "mine", "");
    rp_remarks_count(remarks, "left out", c.fake_notes, "fake note", "");
    rp_remarks_count(remarks, "left out", c.keysounds, "keysound", "with no note to play");
    rp_remarks_count(remarks, "left out", c.warped, "note", "inside a warp");
    rp_remarks_count(remarks, "left out", c.stray_ends, "hold end", "with no start");
    rp_remarks_count(remarks, "made blocks of", c.lifts, "lift", "");
    rp_remarks_count(remarks, "made blocks of", c.endless_holds, "hold", "with no end");
    return true;
}
