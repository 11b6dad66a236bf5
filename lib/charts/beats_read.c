/* beats_read.c - a beat list as a tempo map. Each line has a time in seconds, and may go on with the beat's
 * place in its bar, from 1. */
#include "base/memory.h"
#include "base/number.h"
#include "charts/intake.h"
#include "charts/lines.h"
#include "charts/row.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { FEWEST_RECOGNIZED = 4, MOST_TITLES = 10, FIELD_BYTES = 40 };
static const double SHORTEST_BEAT_S = 0.1, LONGEST_BEAT_S = 3;
static const double TOLERANCE_S = 0.0005;

typedef struct listed_beat {
    double time_s, place; /* the place is 0 if the list gives none */
} listed_beat;

typedef struct beat_list {
    listed_beat *items;
    size_t count, capacity;
    double grain_s; /* the coarsest unit, from a millisecond down, of which all times are multiples */
} beat_list;

static const char *take_field(char field[FIELD_BYTES], const char *at, bool has_points)
{
    at += strspn(at, has_points ? " \t\";," : " \t\";");
    size_t length = strcspn(at, has_points ? " \t\";,\r\n" : " \t\";\r\n");
    snprintf(field, FIELD_BYTES, "%.*s", length < FIELD_BYTES ? (int)length : FIELD_BYTES, at);
    return at + length;
}

/* If so, commas part the columns; otherwise they mark decimals. */
static bool has_decimal_points(const char *text)
{
    for (; *text; text = rp_line_after(text))
        if (text[strspn(text, " \t\"-0123456789")] == '.')
            return true;
    return false;
}

static bool add_beat(beat_list *list, const char *time, const char *place, rp_error *err)
{
    listed_beat beat = {0};
    const char *point = strchr(place, '.');
    place = point && point[1] >= '1' ? point + 1 : place; /* Sonic Visualiser writes bar.beat */
    if (!rp_number_parse_decimal_comma(time, &beat.time_s, err) || fabs(beat.time_s) > RP_MAX_TIME_S)
        return rp_fail(err, "\"%s\", expected a time in seconds", time);
    if (*place && (!rp_number_parse(place, &beat.place, err) || beat.place < 1 || beat.place > RP_MAX_BEAT ||
                   beat.place != floor(beat.place)))
        return rp_fail(err, "\"%s\", expected the beat's place in its bar, from 1", place);
    const listed_beat *last = list->count ? &list->items[list->count - 1] : NULL;
    if (last && beat.time_s <= last->time_s)
        return rp_fail(err, "%s, expected a time later than the one before", time);
    if (last && (last->place ? beat.place != 1 && beat.place != last->place + 1 : beat.place != 0))
        return rp_fail(err, "the place in the bar is \"%s\" after %.0f: is a beat missing?", place,
                       last->place);
    if (list->count == RP_MAX_TEMPO_SEGMENTS)
        return rp_fail(err, "there are over %d beats, the limit", RP_MAX_TEMPO_SEGMENTS);
    while (list->grain_s > 2e-6 && fabs(remainder(beat.time_s, list->grain_s)) > 1e-7)
        list->grain_s /= 10;
    return RP_APPEND(list, beat, err);
}

/* The caller frees list->items, even after a failure. */
static bool parse(beat_list *list, const char *text, rp_error *err)
{
    *list = (beat_list){.grain_s = 0.001};
    bool has_points = has_decimal_points(text);
    for (size_t line = 1, titles = 0; *text; text = rp_line_after(text), line++) {
        char time[FIELD_BYTES], place[FIELD_BYTES];
        take_field(place, take_field(time, text, has_points), has_points);
        if (!*time || rp_line_is_comment(time) ||
            (!list->count && !strchr("-.,0123456789", *time) && titles++ < MOST_TITLES))
            continue;
        if (!add_beat(list, time, *place == '#' ? "" : place, err))
            return rp_fail_in(err, "line %zu", line);
    }
    return list->count >= 2 || rp_fail(err, "has under two beats, expected a time in seconds on each line");
}

/* Unlike the times of notes. */
static bool is_steady(const beat_list *list)
{
    size_t steady = 0;
    for (const listed_beat *beat = list->items + 2; beat < list->items + list->count; beat++) {
        double period_s = beat->time_s - beat[-1].time_s;
        steady += period_s >= SHORTEST_BEAT_S && period_s <= LONGEST_BEAT_S &&
                  fabs(beat[-1].time_s - beat[-2].time_s - period_s) < period_s / 4;
    }
    return 4 * steady >= 3 * (list->count - 2);
}

/* Whether the numbers may as well be a typed list's beats, and the places its lengths. */
static bool may_be_typed(const beat_list *list, const rp_level *level)
{
    size_t whole = 0, on_grid = 0, later_places = 0;
    for (const listed_beat *beat = list->items; beat < list->items + list->count; beat++) {
        whole += beat->time_s == floor(beat->time_s);
        on_grid += fabs(remainder(beat->time_s, 1.0 / 12)) < 0.004 || remainder(beat->time_s, 1.0 / 16) == 0;
        later_places += beat->place > 1;
    }
    if (list->items->place)
        return level->tempo.count && (!later_places || !is_steady(list));
    return level->tempo.count ? 2 * on_grid > list->count : whole == list->count;
}

/* An Audacity label's second number is its end, which is never before its start. */
static bool counts_bars(const beat_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].place < list->items[i].time_s || (i && list->items[i].place == 1))
            return true;
    return false;
}

/* A list that counts bars is known by its start, so that a later fault in it is named. */
bool rp_beats_recognize(const char *text, const rp_level *level, rp_error *err)
{
    beat_list list;
    rp_header header;
    bool is_whole = parse(&list, text, err);
    bool is_list = !err->out_of_memory && list.count >= FEWEST_RECOGNIZED &&
                   (list.items->place ? counts_bars(&list) : is_whole && is_steady(&list)) &&
                   !may_be_typed(&list, level) && rp_header_find(&header, text, err) && !header.start;
    free(list.items);
    return is_list;
}

/* The furthest beat to which a straight line from `first` passes near all those between. */
static size_t find_steady_end(const beat_list *list, size_t first)
{
    const double tolerance_s = fmax(TOLERANCE_S, 1.01 * list->grain_s);
    double shortest_s = 0, longest_s = INFINITY;
    for (size_t i = first + 1; i < list->count; i++) {
        double beats = (double)(i - first), span_s = list->items[i].time_s - list->items[first].time_s;
        if (span_s / beats < shortest_s || span_s / beats > longest_s)
            return i - 1;
        shortest_s = fmax(shortest_s, (span_s - tolerance_s) / beats);
        longest_s = fmin(longest_s, (span_s + tolerance_s) / beats);
    }
    return list->count - 1;
}

/* From `start_s`, with as few decimals as keep every beat within the list's own rounding. */
static double roundest_bpm(const beat_list *list, size_t first, size_t last, double start_s)
{
    double exact = 60 * (double)(last - first) / (list->items[last].time_s - start_s);
    for (int decimals = 0; decimals < RP_TIME_DECIMALS; decimals++) {
        double bpm = rp_round(exact, decimals), worst_s = 0;
        for (size_t i = first + 1; i <= last; i++)
            worst_s = fmax(worst_s, fabs(start_s + 60 * (double)(i - first) / bpm - list->items[i].time_s));
        if (worst_s <= 1.01 * list->grain_s)
            return bpm;
    }
    return rp_round(exact, RP_TIME_DECIMALS);
}

static size_t next_downbeat(const beat_list *list, size_t from)
{
    while (from < list->count && list->items[from].place != 1)
        from++;
    return from;
}

/* Beat 0 is the first downbeat. A last bar that stops short does not change the meter. */
static bool build_tempo(rp_tempo_map *tempo, const beat_list *list, rp_error *err)
{
    size_t zero = next_downbeat(list, 0) % list->count, steady_end = 0;
    double time_s = list->items->time_s, bpm = 0, meter = 0;
    for (size_t i = 0; i + 1 < list->count; i++) {
        rp_tempo_segment segment = {.beat = (double)i - (double)zero, .time_s = time_s, .bpm = bpm};
        if (i == steady_end) {
            steady_end = find_steady_end(list, i);
            segment.bpm = roundest_bpm(list, i, steady_end, time_s);
        }
        size_t bar_end = list->items[i].place == 1 ? next_downbeat(list, i + 1) : list->count;
        if (bar_end < list->count && (double)(bar_end - i) != meter)
            segment.meter = meter = (double)(bar_end - i);
        if (i == zero && tempo->count == 1 && segment.bpm == bpm)
            tempo->count = 0; /* a map reaches back before its first segment */
        if ((!tempo->count || segment.bpm != bpm || segment.meter) && !rp_tempo_add(tempo, segment, err))
            return false;
        bpm = segment.bpm;
        time_s += 60 / fmax(bpm, RP_MIN_BPM);
    }
    return rp_tempo_update(tempo, err);
}

bool rp_beats_read(rp_intake *intake, rp_text *content, rp_error *err)
{
    beat_list list;
    bool ok = parse(&list, content->bytes, err) && build_tempo(&intake->found.tempo, &list, err);
    if (ok && !rp_intake_takes_tempo(intake))
        ok = rp_fail(err, "is a list of beats, and the level's events follow its own: give --tempo chart to "
                          "keep their times, or use rp-beats --tempo-from");
    if (ok)
        rp_remarks_add(intake->remarks, "took the %zu times as beats, for a tempo map", list.count);
    free(list.items);
    return ok;
}
