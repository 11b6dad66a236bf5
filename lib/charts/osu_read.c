/* osu_read.c - an osu! beatmap of any mode. Its times are milliseconds into the audio. */
#include "base/memory.h"
#include "base/names.h"
#include "base/number.h"
#include "charts/intake.h"
#include "charts/lines.h"
#include "charts/osu.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { CIRCLE = 1, SLIDER = 2, SPINNER = 8, MANIA_HOLD = 128 };
enum { MANIA_MODE = 3, MOST_FIELDS = 12 };
enum { FIRST_UNSHIFTED_VERSION = 5, OLD_SHIFT_MS = 24 };
static const double MAX_MS = RP_MAX_TIME_S * 1000;

typedef enum section { GENERAL, EDITOR, METADATA, DIFFICULTY, EVENTS, TIMING_POINTS, HIT_OBJECTS } section;
static const char *const SECTIONS[] = {"[General]", "[Editor]",       "[Metadata]",   "[Difficulty]",
                                       "[Events]",  "[TimingPoints]", "[HitObjects]", NULL};

typedef enum setting {
    AUDIO,
    TITLE,
    ARTIST,
    CREATOR,
    VERSION,
    BOOKMARKS,
    MODE,
    KEYS,
    MULTIPLIER,
    SETTINGS
} setting;
static const char *const SETTING_NAMES[] = {"AudioFilename",    "Title",     "Artist", "Creator",
                                            "Version",          "Bookmarks", "Mode",   "CircleSize",
                                            "SliderMultiplier", NULL};

typedef struct timing_point {
    double time_ms;
    size_t line;
    bool sets_tempo, hides_bar_line;
    double beat_ms, meter, velocity;
} timing_point;

typedef struct object_line {
    char *text;
    size_t line;
    bool is_open;
} object_line;

typedef struct beatmap {
    rp_intake *intake;
    double shift_ms;
    const char *texts[SETTINGS];
    double numbers[SETTINGS]; /* from MODE on */
    struct {
        timing_point *items;
        size_t count, capacity;
    } points;
    struct {
        object_line *items;
        size_t count, capacity;
    } objects;
    bool has_general, has_objects; /* sections */
    size_t effects, lost_tempos, velocity_changes, spinners;
} beatmap;

static bool read_number(const char *field, const char *name, double min, double max, double *value,
                        rp_error *err)
{
    if (!rp_number_parse_decimal_comma(field, value, err) || *value < min || *value > max)
        return rp_fail(err, "%s is \"%.60s\", expected a number from %s to %s", name, field,
                       rp_shortest(min).text, rp_shortest(max).text);
    return true;
}

static bool read_time(const beatmap *map, const char *field, const char *name, double *time_ms, rp_error *err)
{
    if (!read_number(field, name, -MAX_MS, MAX_MS, time_ms, err))
        return false;
    *time_ms += map->shift_ms;
    return true;
}

static bool read_setting(beatmap *map, char *line, rp_error *err)
{
    char *fields[2];
    if (rp_split(line, ':', fields, 2) < 2)
        return rp_fail(err, "\"%.60s\", expected a name, a colon and a value", line);
    int found = rp_names_find(SETTING_NAMES, rp_trim(fields[0]));
    if (found < 0)
        return true;
    map->texts[found] = rp_trim(fields[1]);
    return found < MODE || read_number(fields[1], SETTING_NAMES[found], 0, 1000, &map->numbers[found], err);
}

static bool read_timing_point(beatmap *map, char *line, size_t number, rp_error *err)
{
    enum { TIME, BEAT_LENGTH, METER, UNINHERITED = 6, EFFECTS };
    char *fields[MOST_FIELDS];
    size_t count = rp_split(line, ',', fields, MOST_FIELDS);
    if (count <= BEAT_LENGTH)
        return rp_fail(err, "the timing point has no beat length: is the file cut short?");
    timing_point point = {.line = number, .velocity = 1};
    double uninherited = 1;
    bool is_nan = strcasecmp(rp_trim(fields[BEAT_LENGTH]), "NaN") == 0;
    if (!read_time(map, fields[TIME], "the time", &point.time_ms, err) ||
        (!is_nan &&
         !read_number(fields[BEAT_LENGTH], "the beat length", -1e308, 1e308, &point.beat_ms, err)) ||
        (count > METER && !read_number(fields[METER], "the meter", 0, 2147483647, &point.meter, err)) ||
        (count > UNINHERITED && !read_number(fields[UNINHERITED], "uninherited", 0, 1, &uninherited, err)))
        return false;
    point.sets_tempo = uninherited == 1;
    point.hides_bar_line = count > EFFECTS && (strtol(fields[EFFECTS], NULL, 10) & RP_OSU_NO_BAR_LINE);
    if (point.sets_tempo && is_nan) {
        map->lost_tempos++;
        return true;
    }
    if (point.beat_ms < 0)
        point.velocity = rp_clamp(100 / -point.beat_ms, 0.1, 10);
    point.beat_ms = rp_clamp(point.beat_ms, 6, 60000);
    point.meter = point.meter >= 1 ? fmin(point.meter, RP_MAX_METER) : RP_DEFAULT_METER;
    map->velocity_changes += !point.sets_tempo;
    return RP_APPEND(&map->points, point, err);
}

static bool read_version(beatmap *map, const char *line, rp_error *err)
{
    static const char opening[] = "osu file format v";
    double version;
    if (strncasecmp(line, opening, strlen(opening)) != 0 ||
        !rp_number_parse(line + strlen(opening), &version, err))
        return rp_fail(err, "\"%.60s\", expected \"%s14\" or another version", line, opening);
    map->shift_ms = RP_OSU_LATENCY_MS + (version < FIRST_UNSHIFTED_VERSION ? OLD_SHIFT_MS : 0);
    return true;
}

static bool read_line(beatmap *map, int *in, char *line, const rp_lines *lines, rp_error *err)
{
    if (*line == '[') {
        *in = rp_names_find(SECTIONS, line);
        map->has_general |= *in == GENERAL;
        map->has_objects |= *in == HIT_OBJECTS;
        return strchr(line, ']') || rp_fail(err, "\"%.60s\" has no ]: is the file cut short?", line);
    }
    if (*in == TIMING_POINTS)
        return read_timing_point(map, line, lines->number, err);
    if (*in == HIT_OBJECTS && map->objects.count == RP_MAX_EVENTS)
        return rp_fail(err, "there are over %d objects, the limit", RP_MAX_EVENTS);
    if (*in == HIT_OBJECTS)
        return RP_APPEND(&map->objects, ((object_line){line, lines->number, lines->is_open}), err);
    map->effects += *in == EVENTS;
    return *in < 0 || *in == EVENTS || read_setting(map, line, err);
}

static bool read_lines(beatmap *map, char *text, rp_error *err)
{
    rp_lines lines = {.rest = text};
    bool has_version = false;
    int in = -1;
    for (char *line; (line = rp_lines_next(&lines));) {
        char *comment = strstr(line, "//");
        if (comment && (in != METADATA || comment == line + strspn(line, " \t")))
            *comment = '\0';
        line = rp_trim(line);
        if (!*line)
            continue;
        if (!(has_version ? read_line(map, &in, line, &lines, err) : read_version(map, line, err)))
            return rp_fail_in(err, "line %zu", lines.number);
        has_version = true;
    }
    /* A fragment that was written by hand may have neither section, but the game writes both. */
    return !map->has_general || map->has_objects ||
           rp_fail(err, "line %zu: the file ends before [HitObjects]: is it cut short?", lines.number);
}

/* Of points at one time, the first that sets the tempo counts, and the last that sets the velocity. */
static int compare_points(const void *a, const void *b)
{
    const timing_point *p = a, *q = b;
    if (p->time_ms != q->time_ms)
        return rp_compare(p->time_ms, q->time_ms);
    if (p->sets_tempo != q->sets_tempo)
        return q->sets_tempo - p->sets_tempo;
    return rp_compare((double)p->line, (double)q->line);
}

/* The last segment shows its bar line, and those since the one at `shown` hide theirs. If the game draws none
 * among them, they are changes of tempo inside one bar. */
static void join_bar(rp_tempo_map *tempo, size_t shown)
{
    const double slack_beats = 1e-5;
    rp_tempo_segment *grid = &tempo->items[shown], *last = &tempo->items[tempo->count - 1];
    double bars = floor((grid[1].beat - grid->beat + slack_beats) / grid->meter) + 1;
    if (last->beat > grid->beat + bars * grid->meter + slack_beats)
        return;
    for (const rp_tempo_segment *hidden = grid + 1; hidden < last; hidden++)
        if (hidden[1].beat - hidden->beat > hidden->meter + slack_beats)
            return;
    for (rp_tempo_segment *hidden = grid + 1; hidden < last; hidden++)
        hidden->meter = 0;
}

/* Also gives each velocity point the beat length that is in force at it. */
static bool build_tempo(beatmap *map, rp_error *err)
{
    rp_sort(map->points.items, map->points.count, sizeof *map->points.items, compare_points);
    rp_tempo_map *tempo = &map->intake->found.tempo;
    rp_tempo_segment last = {0};
    double beat_ms = 0;
    size_t shown = 0;
    for (size_t i = 0; i < map->points.count && !beat_ms; i++)
        beat_ms = map->points.items[i].sets_tempo ? map->points.items[i].beat_ms : 0;
    for (size_t i = 0; i < map->points.count; i++) {
        timing_point *point = &map->points.items[i];
        /* From the rounded values before it, so that rounding does not add up. */
        double beats = rp_round((point->time_ms / 1000 - last.time_s) * last.bpm / 60, RP_TIME_DECIMALS);
        if (point->sets_tempo && (!tempo->count || beats > 0)) {
            beat_ms = point->beat_ms;
            last = (rp_tempo_segment){.beat = last.beat + beats,
                                      .time_s = tempo->count ? last.time_s + beats * 60 / last.bpm
                                                             : point->time_ms / 1000,
                                      .bpm = rp_round(60000 / beat_ms, RP_TIME_DECIMALS),
                                      .meter = point->meter};
            if (!rp_tempo_add(tempo, last, err))
                return rp_fail_in(err, "line %zu", point->line);
            if (tempo->count > 1 && !point->hides_bar_line) {
                join_bar(tempo, shown);
                shown = tempo->count - 1;
            }
        }
        point->beat_ms = beat_ms;
    }
    return rp_tempo_update(tempo, err);
}

static timing_point point_at(const beatmap *map, double time_ms)
{
    size_t passed = rp_count_below(map->points.items, map->points.count, sizeof(timing_point),
                                   offsetof(timing_point, time_ms), nextafter(time_ms, INFINITY));
    return passed ? map->points.items[passed - 1]
                  : (timing_point){.beat_ms = map->points.items[0].beat_ms, .velocity = 1};
}

static bool read_slider_end(const beatmap *map, char **fields, size_t count, double time_ms, double *end_ms,
                            rp_error *err)
{
    enum { PASSES = 6, LENGTH };
    double passes, length;
    if (count <= LENGTH)
        return rp_fail(err, "the slider has %zu fields, expected 8 or more: is the file cut short?", count);
    if (!map->intake->found.tempo.count)
        return rp_fail(err, "a slider needs a tempo, but [TimingPoints] has none");
    if (!read_number(fields[PASSES], "the slider's number of passes", 0, 9000, &passes, err) ||
        !read_number(fields[LENGTH], "the slider's length", -1e9, 1e9, &length, err))
        return false;
    timing_point point = point_at(map, time_ms);
    double multiplier = rp_clamp(map->numbers[MULTIPLIER], 0.4, 3.6);
    *end_ms = time_ms + fmax(passes, 1) * length * point.beat_ms / (100 * multiplier * point.velocity);
    return true;
}

static bool read_end(beatmap *map, char **fields, size_t count, int type, bool is_open, double *end_ms,
                     rp_error *err)
{
    enum { END = 5 };
    if (type & CIRCLE)
        return true;
    if (type & SLIDER)
        return read_slider_end(map, fields, count, *end_ms, end_ms, err);
    if (!(type & (SPINNER | MANIA_HOLD)))
        return rp_fail(err, "the type is %d, expected a circle, slider, spinner or hold", type);
    if (count <= END || (is_open && !(type & SPINNER) && !strchr(fields[END], ':')))
        return rp_fail(err, "the hold or spinner has no whole end time: is the file cut short?");
    map->spinners += (type & SPINNER) != 0;
    fields[END][strcspn(fields[END], ":")] = '\0';
    return read_time(map, fields[END], "the end time", end_ms, err);
}

static bool read_object(beatmap *map, const object_line *line, rp_error *err)
{
    enum { X, TIME = 2, TYPE, SOUND };
    char *fields[MOST_FIELDS];
    size_t count = rp_split(line->text, ',', fields, MOST_FIELDS);
    if (count <= SOUND || !*fields[SOUND])
        return rp_fail(err, "the object lacks some of x, y, time, type and sound: is the file cut short?");
    double x, time_ms, type;
    if (!read_number(fields[X], "x", -1e9, 1e9, &x, err) ||
        !read_time(map, fields[TIME], "the time", &time_ms, err) ||
        !read_number(fields[TYPE], "the type", 0, 255, &type, err))
        return false;
    double end_ms = time_ms;
    if (!read_end(map, fields, count, (int)type, line->is_open, &end_ms, err))
        return false;

    /* Outside mania there are no columns, so the field is cut into one for each colour. */
    double columns = map->numbers[MODE] == MANIA_MODE ? fmax(round(map->numbers[KEYS]), 1) : RP_COLOR_COUNT;
    int column = (int)rp_clamp(floor(x * columns / RP_OSU_FIELD_WIDTH), 0, columns - 1);
    rp_caption caption = rp_note_caption(end_ms > time_ms, column);
    const rp_tempo_map *tempo = &map->intake->found.tempo;
    if (!tempo->count)
        return rp_intake_add(map->intake, caption, RP_ANCHOR_TIME, time_ms / 1000, end_ms / 1000, err);
    return rp_intake_add(map->intake, caption, RP_ANCHOR_BEAT, rp_tempo_beat(tempo, time_ms / 1000),
                         rp_tempo_beat(tempo, end_ms / 1000), err);
}

static void remark(const beatmap *map)
{
    rp_remarks *remarks = map->intake->remarks;
    rp_remarks_add(remarks, "added %d ms to all times, for the latency that osu! maps allow for",
                   RP_OSU_LATENCY_MS);
    if (map->shift_ms > RP_OSU_LATENCY_MS)
        rp_remarks_add(remarks, "added %d ms more, as osu! does for a file this old", OLD_SHIFT_MS);
    if (!map->objects.count)
        rp_remarks_add(remarks, "found no objects: if there should be some, the file is cut short");
    else if (map->objects.items[map->objects.count - 1].is_open)
        rp_remarks_add(remarks,
                       "the last line has no line break, which osu! would write: is the file cut short?");
    rp_remarks_count(remarks, "made holds of", map->spinners, "spinner", "");
    rp_remarks_count(remarks, "left out", map->lost_tempos, "tempo", "that osu! ignores for being NaN");
    rp_remarks_count(remarks, "left out", map->velocity_changes, "velocity change",
                     "(sliders have their right lengths)");
    rp_remarks_count(remarks, "left out", map->effects, "line", "of breaks, backgrounds and storyboard");
    if (map->texts[BOOKMARKS] && *map->texts[BOOKMARKS])
        rp_remarks_add(remarks, "left out the editor's bookmarks");
}

static bool describe(const beatmap *map, rp_error *err)
{
    rp_intake *intake = map->intake;
    const char *name = map->texts[VERSION] ? map->texts[VERSION] : "beatmap";
    size_t only;
    return rp_intake_add_chart(intake, rp_strdup(name, err), map->objects.count, err) &&
           rp_intake_choose_chart(intake, &only, err) &&
           rp_intake_describe(intake, "title", map->texts[TITLE], err) &&
           rp_intake_describe(intake, "artist", map->texts[ARTIST], err) &&
           rp_intake_describe(intake, "chart", map->texts[VERSION], err) &&
           rp_intake_describe(intake, "author", map->texts[CREATOR], err) &&
           rp_intake_name_audio(intake, map->texts[AUDIO], err);
}

bool rp_osu_read(rp_intake *intake, rp_text *content, rp_error *err)
{
    beatmap map = {.intake = intake, .numbers = {[KEYS] = 5, [MULTIPLIER] = 1.4}};
    bool ok = read_lines(&map, content->bytes, err) && describe(&map, err) && build_tempo(&map, err);
    for (size_t i = 0; ok && i < map.objects.count; i++)
        ok = read_object(&map, &map.objects.items[i], err) ||
             rp_fail_in(err, "line %zu", map.objects.items[i].line);
    remark(&map);
    free(map.points.items);
    free(map.objects.items);
    return ok;
}
