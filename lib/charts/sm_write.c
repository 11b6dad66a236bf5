/* sm_write.c - a StepMania song with one chart, as .sm or .ssc. */
#include "base/number.h"
#include "charts/regrid.h"
#include "charts/sm.h"
#include "charts/writer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MEASURE_ROWS = RP_SM_MEASURE_BEATS * RP_SM_ROWS_PER_BEAT };

static const char EMPTY_ROW[RP_MAX_LANES + 1] = "00000000";

typedef struct song {
    rp_export *export;
    rp_text *text;
    bool is_ssc;
    rp_tempo_map tempo; /* on rows, with no event before beat 0 */
    rp_lane_notes lanes;
    double largest_error_s, lag_s;
    const char *comma; /* what goes before the next entry of a list */
} song;

static double beat_of(int64_t row)
{
    return (double)row / RP_SM_ROWS_PER_BEAT;
}

/* The row itself, or the first in that direction that no warp passes over. It may be -1. */
static int64_t playable_row(const rp_tempo_map *tempo, int64_t row, bool goes_back)
{
    while (row >= 0 && rp_sm_is_warped_over(tempo, beat_of(row))) {
        const rp_tempo_segment *segment = rp_tempo_segment_at(tempo, beat_of(row));
        int64_t first = llround(segment->beat * RP_SM_ROWS_PER_BEAT);
        if (goes_back)
            row = row > first ? first : first - 1;
        else
            row = llround(segment->warp_end_beat * RP_SM_ROWS_PER_BEAT);
    }
    return row;
}

/* Beside a pause, the nearest row in beats need not be the nearest in time. */
static int64_t nearest_row(void *context, double time_s)
{
    song *s = context;
    int64_t middle = llround(fmax(rp_tempo_beat(&s->tempo, time_s), 0) * RP_SM_ROWS_PER_BEAT), best = 0;
    const int64_t rows[] = {playable_row(&s->tempo, middle, false), playable_row(&s->tempo, middle - 1, true),
                            playable_row(&s->tempo, middle + 1, false)};
    double least_s = INFINITY;
    for (size_t i = 0; i < RP_COUNT(rows); i++) {
        double error_s = fabs(rp_tempo_time_s(&s->tempo, beat_of(rows[i])) - time_s);
        if (rows[i] >= 0 && error_s < least_s) {
            least_s = error_s;
            best = rows[i];
        }
    }
    s->largest_error_s = fmax(s->largest_error_s, least_s);
    return best;
}

static void write_escaped(rp_text *text, const char *string)
{
    for (; *string; string++) {
        if (strchr("\\:;#", *string) || (*string == '/' && string[1] == '/'))
            rp_text_add_char(text, '\\');
        rp_text_add_char(text, (unsigned char)*string < ' ' ? ' ' : *string);
    }
}

static void write_tag(rp_text *text, const char *tag, const char *value)
{
    rp_text_printf(text, "#%s:", tag);
    write_escaped(text, value ? value : "");
    rp_text_add(text, ";\n");
}

static void open_list(song *s, rp_sm_tag tag)
{
    rp_text_printf(s->text, "#%s:", rp_sm_tag_names[tag]);
    s->comma = "";
}

static void write_entry(song *s, double beat, const char *value)
{
    rp_text_printf(s->text, "%s%s=", s->comma, rp_decimal(beat, RP_TIME_DECIMALS).text);
    write_escaped(s->text, value);
    s->comma = ",\n";
}

/* A .sm file has no warps, but the game passes beats of an absurd tempo in no time. */
static void write_bpms(song *s)
{
    const double warp_bpm = 10.0 * (RP_SM_WARP_BPM + 1);
    double written = 0;
    open_list(s, RP_SM_BPMS);
    for (size_t i = 0; i < s->tempo.count; i++) {
        const rp_tempo_segment *segment = &s->tempo.items[i];
        double beat = s->is_ssc ? segment->beat : segment->warp_end_beat;
        if (beat > segment->beat)
            write_entry(s, segment->beat, rp_decimal(written = warp_bpm, 0).text);
        bool runs = i + 1 == s->tempo.count || segment[1].beat - beat > 0.5 / RP_SM_ROWS_PER_BEAT;
        if (runs && segment->bpm != written)
            write_entry(s, beat, rp_decimal(written = segment->bpm, RP_TIME_DECIMALS).text);
    }
    rp_text_add(s->text, ";\n");
}

static void write_lengths(song *s, rp_sm_tag tag)
{
    open_list(s, tag);
    for (size_t i = 0; i < s->tempo.count; i++) {
        const rp_tempo_segment *segment = &s->tempo.items[i];
        double length = tag == RP_SM_STOPS    ? segment->stop_s
                        : tag == RP_SM_DELAYS ? segment->delay_s
                                              : segment->warp_beats;
        if (length > 0)
            write_entry(s, segment->beat, rp_decimal(length, RP_TIME_DECIMALS).text);
    }
    rp_text_add(s->text, ";\n");
}

static void write_meters(song *s)
{
    open_list(s, RP_SM_TIMESIGNATURES);
    for (size_t i = 0; i < s->tempo.count; i++) {
        if (!s->tempo.items[i].meter)
            continue;
        rp_time_signature signature = rp_time_signature_of(s->tempo.items[i].meter);
        write_entry(s, s->tempo.items[i].beat, "");
        rp_text_printf(s->text, "%d=%d", signature.count, 1 << signature.note_power);
    }
    rp_text_add(s->text, ";\n");
}

static bool write_labels(song *s, rp_error *err)
{
    const rp_level *level = s->export->level;
    rp_text caption = {0};
    size_t spans = 0;
    open_list(s, RP_SM_LABELS);
    for (size_t i = 0; i < level->events.count; i++) {
        const rp_event *event = &level->events.items[i];
        if (rp_kind_is_played(event->kind))
            continue;
        spans += event->has_end;
        rp_text_truncate(&caption, 0);
        rp_caption_write(&caption, rp_caption_of(level, event), ",=");
        write_entry(s, beat_of(nearest_row(s, event->at.time_s)), rp_text_string(&caption));
    }
    rp_text_add(s->text, ";\n");
    rp_remarks_count(&s->export->remarks, "left out the end of", spans, "label", "");
    bool ok = rp_text_ok(&caption, err);
    rp_text_clear(&caption);
    return ok;
}

/* With as few rows as will do. */
static void write_measure(rp_text *text, char rows[MEASURE_ROWS][RP_MAX_LANES], int width)
{
    static const int STRIDES[] = {48, 24, 16, 12, 8, 6, 4, 3, 1};
    size_t choice = 0;
    for (int row = 0; row < MEASURE_ROWS; row++) {
        if (row % STRIDES[choice] != 0 && memcmp(rows[row], EMPTY_ROW, RP_MAX_LANES) != 0) {
            choice++;
            row = 0;
        }
    }
    for (int row = 0; row < MEASURE_ROWS; row += STRIDES[choice]) {
        rp_text_add_bytes(text, rows[row], (size_t)width);
        rp_text_add_char(text, '\n');
    }
}

static void write_rows(song *s)
{
    const rp_lane_note *held[RP_MAX_LANES] = {0};
    size_t next = 0;
    bool goes_on = true;
    for (int64_t first = 0; goes_on; first += MEASURE_ROWS) {
        char rows[MEASURE_ROWS][RP_MAX_LANES];
        for (int row = 0; row < MEASURE_ROWS; row++)
            memcpy(rows[row], EMPTY_ROW, RP_MAX_LANES);
        for (int lane = 0; lane < RP_MAX_LANES; lane++)
            if (held[lane] && held[lane]->end_step >= first && held[lane]->end_step < first + MEASURE_ROWS)
                rows[held[lane]->end_step - first][lane] = '3';
        for (; next < s->lanes.count && s->lanes.items[next].step < first + MEASURE_ROWS; next++) {
            const rp_lane_note *note = held[s->lanes.items[next].lane] = &s->lanes.items[next];
            if (note->end_step < first + MEASURE_ROWS)
                rows[note->end_step - first][note->lane] = '3';
            rows[note->step - first][note->lane] = note->end_step > note->step ? '2' : '1';
        }
        goes_on = next < s->lanes.count;
        for (int lane = 0; lane < RP_MAX_LANES; lane++)
            goes_on |= held[lane] && held[lane]->end_step >= first + MEASURE_ROWS;
        write_measure(s->text, rows, s->lanes.width);
        rp_text_add(s->text, goes_on ? ",\n" : ";\n");
    }
}

static bool write_song(song *s, rp_error *err)
{
    const rp_level *level = s->export->level;
    const char *style = s->lanes.width == RP_COLOR_COUNT ? "dance-single" : "dance-double";
    if (s->is_ssc)
        write_tag(s->text, "VERSION", "0.83");
    write_tag(s->text, "TITLE", rp_title(level));
    write_tag(s->text, "ARTIST", level->about.artist);
    write_tag(s->text, "CREDIT", level->about.author);
    write_tag(s->text, "MUSIC", rp_audio_path(level));
    write_tag(s->text, "OFFSET", rp_decimal(-s->tempo.items[0].time_s - s->lag_s, RP_TIME_DECIMALS).text);
    write_bpms(s);
    write_lengths(s, RP_SM_STOPS);
    write_lengths(s, RP_SM_DELAYS);
    if (s->is_ssc)
        write_lengths(s, RP_SM_WARPS);
    write_meters(s);
    if (!s->is_ssc)
        rp_export_report_unplayed(s->export, "with nothing to press, which only .ssc can hold");
    else if (!write_labels(s, err))
        return false;
    if (s->is_ssc)
        rp_text_printf(s->text, "\n#NOTEDATA:;\n#STEPSTYPE:%s;\n#DIFFICULTY:Medium;\n#METER:1;\n#NOTES:\n",
                       style);
    else
        rp_text_printf(s->text, "\n#NOTES:\n    %s:\n    :\n    Medium:\n    1:\n    0,0,0,0,0:\n", style);
    write_rows(s);
    return true;
}

static bool fit_tempo(song *s, rp_error *err)
{
    const rp_events *events = &s->export->level->events;
    rp_tempo_map tempo;
    bool ok = rp_export_tempo(s->export, &tempo, err);
    if (ok) {
        double first_beat = events->count ? fmin(rp_tempo_beat(&tempo, events->items[0].at.time_s), 0) : 0;
        ok = rp_tempo_regrid(&s->tempo, &tempo, rp_tempo_bar_at(&tempo, first_beat).start_beat, 0,
                             RP_SM_ROWS_PER_BEAT, err);
    }
    for (size_t i = 0; ok && i < events->count; i++)
        ok = rp_export_check_beats(rp_tempo_beat(&s->tempo, rp_event_end_time_s(&events->items[i])), err);
    rp_tempo_clear(&tempo);
    return ok;
}

static bool write_file(rp_export *export, bool is_ssc, rp_error *err)
{
    song s = {.export = export, .text = &export->bytes, .is_ssc = is_ssc};
    bool ok = rp_sm_find_export_lag(export, &s.lag_s, err) && fit_tempo(&s, err) &&
              rp_lanes_lay(&s.lanes, export, nearest_row, &s, err) && write_song(&s, err);
    if (ok)
        rp_export_report_bars(export, &s.tempo,
                              "StepMania has no bar before the first, nor one shorter than a row");
    rp_export_report_losses(export);
    rp_export_report_rounding(export, "1/48 of a beat", s.largest_error_s);
    rp_tempo_clear(&s.tempo);
    free(s.lanes.items);
    return ok;
}

bool rp_sm_write(rp_export *export, rp_error *err)
{
    return write_file(export, false, err);
}

bool rp_ssc_write(rp_export *export, rp_error *err)
{
    return write_file(export, true, err);
}
