/* tja_read.c - a Taiko chart. NAME:value lines hold until they are given again; each course lies between
 * #START and #END, where a comma ends a bar and its digits share it evenly. */
#include "base/memory.h"
#include "base/names.h"
#include "base/number.h"
#include "charts/intake.h"
#include "charts/lines.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { DEFAULT_BPM = 120 };
typedef enum setting { TITLE, SUBTITLE, MAKER, WAVE, COURSE, LEVEL, BPM, OFFSET, SETTINGS } setting;
static const char *const SETTING_NAMES[] = {"TITLE", "SUBTITLE", "MAKER",  "WAVE", "COURSE",
                                            "LEVEL", "BPM",      "OFFSET", NULL};
static const char *const BRANCHES[] = {"#N", "#E", "#M", NULL}; /* from the easiest */

typedef struct line {
    char *text;
    size_t number;
} line;

typedef struct note {
    rp_caption caption;
    double beat, end_beat;
} note;

typedef struct course {
    rp_intake *intake;
    const char *settings[SETTINGS];
    struct {
        line *items; /* with one path through its branches */
        size_t count, capacity;
    } lines;
    struct {
        note *items;
        size_t count, capacity;
    } notes;
    size_t branches, others;

    double beat, meter, stated_meter;
    size_t roll, gogo; /* the notes that have not ended, from 1; or 0 */
} course;

/* What follows the command, or NULL if the line is another. */
static const char *argument_of(const char *text, const char *command)
{
    size_t length = strlen(command);
    return strncasecmp(text, command, length) == 0 && !isalpha((unsigned char)text[length]) ? text + length
                                                                                            : NULL;
}

bool rp_tja_recognize(const char *text, const rp_level *level, rp_error *err)
{
    (void)level, (void)err;
    bool has_header = false;
    for (; *text; text = rp_line_after(text)) {
        text += strspn(text, " \t");
        has_header |= argument_of(text, "BPM") || argument_of(text, "TITLE") || argument_of(text, "COURSE");
        if (has_header && argument_of(text, "#START"))
            return true;
    }
    return false;
}

static char *next_line(rp_lines *lines)
{
    char *text = rp_lines_next(lines), *comment = text ? strstr(text, "//") : NULL;
    if (comment)
        *comment = '\0';
    return text ? rp_trim(text) : NULL;
}

/* Up to #END. Where the course branches by the player's score, it takes the hardest way. */
static bool gather_lines(course *c, rp_lines *lines, rp_error *err)
{
    size_t fork = 0;
    int hardest = -1;
    bool is_skipping = false;
    c->lines.count = c->branches = 0;
    for (char *text; (text = next_line(lines));) {
        int branch = rp_names_find(BRANCHES, text);
        if (argument_of(text, "#END"))
            return true;
        if (argument_of(text, "#BRANCHSTART") || argument_of(text, "#BRANCHEND")) {
            c->branches += argument_of(text, "#BRANCHSTART") != NULL;
            hardest = -1;
            is_skipping = false;
        } else if (branch >= 0) {
            fork = hardest < 0 ? c->lines.count : fork;
            is_skipping = branch < hardest;
            hardest = is_skipping ? hardest : branch;
            c->lines.count = is_skipping ? c->lines.count : fork;
        } else if (*text && !is_skipping && !RP_APPEND(&c->lines, ((line){text, lines->number}), err)) {
            return false;
        }
    }
    return rp_fail(err, "line %zu: the file ends before the course's #END: is it cut short?", lines->number);
}

/* A header may have strayed into a course. */
static bool holds_notes(const char *text)
{
    return *text != '#' && !strchr(text, ':');
}

static bool list_course(course *c, const char *player, rp_error *err)
{
    static const char *const names[] = {"Easy", "Normal", "Hard", "Oni", "Edit", "Tower", "Dan"};
    size_t count = 0;
    bool is_rolling = false;
    for (size_t i = 0; i < c->lines.count; i++) {
        for (const char *at = holds_notes(c->lines.items[i].text) ? c->lines.items[i].text : ""; *at; at++) {
            bool is_hit = strchr("1234ABab", *at), starts_roll = !is_rolling && strchr("5679", *at);
            count += is_hit || starts_roll;
            is_rolling = starts_roll || (is_rolling && !is_hit && *at != '8' && *at != '9');
        }
    }
    const char *name = c->settings[COURSE] ? c->settings[COURSE] : "Oni", *stars = c->settings[LEVEL];
    if (*name >= '0' && *name < '0' + (int)RP_COUNT(names) && !name[1])
        name = names[*name - '0'];
    return rp_intake_add_chart(c->intake,
                               rp_format(err, "%s%s%s%s", name, stars ? " " : "", stars ? stars : "", player),
                               count, err);
}

static bool read_positive(const char *text, double *value, rp_error *err)
{
    return (rp_number_parse_decimal_comma(text, value, err) && *value > 0) ||
           rp_fail(err, "\"%.60s\", expected a number above 0", text + strspn(text, " "));
}

static bool open_note(course *c, rp_caption caption, size_t *open, rp_error *err)
{
    if (c->notes.count == RP_MAX_EVENTS)
        return rp_fail(err, "there are over %d notes, the limit", RP_MAX_EVENTS);
    *open = c->notes.count + 1;
    return RP_APPEND(&c->notes, ((note){caption, c->beat, c->beat}), err);
}

static void close_note(course *c, size_t *open)
{
    if (*open)
        c->notes.items[*open - 1].end_beat = c->beat;
    *open = 0;
}

/* A delay below 0 steps back over beats that have passed, so a new bar must start after it. */
static bool delay(course *c, double seconds, rp_error *err)
{
    rp_tempo_map *tempo = &c->intake->found.tempo;
    rp_tempo_segment *last = &tempo->items[tempo->count - 1];
    if (c->beat == 0) {
        last->time_s += seconds;
    } else if (seconds >= 0) {
        if (!(last = rp_intake_segment_from(c->intake, c->beat, err)))
            return false;
        last->delay_s += seconds;
    } else {
        /* What has just changed goes back too. */
        bool is_fresh = tempo->count > 1 && c->beat - last->beat < 1e-6 && !last->delay_s;
        const rp_tempo_segment *passed = last - is_fresh;
        c->beat += seconds * passed->bpm / 60;
        c->stated_meter = 0;
        last->beat = is_fresh ? c->beat : last->beat;
        if (c->beat <= passed->beat)
            return rp_fail(err, "#DELAY goes back past a change of tempo or meter, which a tempo map cannot");
    }
    return true;
}

static bool read_meter(course *c, const line *l, rp_error *err)
{
    const char *fraction = argument_of(l->text, "#MEASURE");
    double wholes = c->meter / 4;
    if (fraction && !read_positive(fraction, &wholes, err))
        return rp_fail_in(err, "line %zu: #MEASURE", l->number);
    c->meter = 4 * wholes;
    return true;
}

static bool obey(course *c, const char *text, rp_error *err)
{
    const char *argument;
    double value;
    if ((argument = argument_of(text, "#BPMCHANGE"))) {
        rp_tempo_segment *segment = rp_intake_segment_from(c->intake, c->beat, err);
        return segment && (read_positive(argument, &segment->bpm, err) || rp_fail_in(err, "#BPMCHANGE"));
    }
    if ((argument = argument_of(text, "#DELAY")))
        return (rp_number_parse_decimal_comma(argument, &value, err) || rp_fail_in(err, "#DELAY")) &&
               delay(c, value, err);
    if (argument_of(text, "#GOGOSTART"))
        return c->gogo || open_note(c, rp_caption_parse("Go-go time"), &c->gogo, err);
    if (argument_of(text, "#GOGOEND"))
        close_note(c, &c->gogo);
    else
        c->others += !argument_of(text, "#MEASURE");
    return true;
}

/* Don is red and ka blue; a roll is green and a balloon black. Any note ends a roll. */
static bool play(course *c, char symbol, rp_error *err)
{
    size_t tap;
    bool was_rolling = c->roll != 0;
    if (strchr("1234AB89", symbol))
        close_note(c, &c->roll);
    if (strchr("1234AB", symbol))
        return open_note(c, rp_note_caption(false, strchr("13A", symbol) ? RP_COLOR_RED : RP_COLOR_BLUE),
                         &tap, err);
    if (strchr("5679", symbol) && !was_rolling)
        return open_note(c, rp_note_caption(true, symbol <= '6' ? RP_COLOR_GREEN : RP_COLOR_BLACK), &c->roll,
                         err);
    c->others += symbol > 'B';
    return true;
}

/* Looks ahead from `at`, in line `index`, for the bar's meter and for how many symbols share it. */
static bool open_bar(course *c, size_t index, const char *at, size_t *symbols, rp_error *err)
{
    *symbols = 0;
    for (size_t i = index; i < c->lines.count; i++) {
        const char *text = c->lines.items[i].text;
        if (!read_meter(c, &c->lines.items[i], err))
            return false;
        for (at = !holds_notes(text) ? "" : i == index ? at : text; *at && *at != ','; at++)
            *symbols += isalnum((unsigned char)*at) != 0;
        if (*at)
            break;
    }
    if (c->meter == c->stated_meter || c->meter < RP_MIN_METER || c->meter > RP_MAX_METER) {
        c->stated_meter = c->meter == c->stated_meter ? c->meter : 0;
        return true;
    }
    rp_tempo_segment *segment = rp_intake_segment_from(c->intake, c->beat, err);
    if (segment)
        segment->meter = c->stated_meter = c->meter;
    return segment != NULL;
}

static bool play_lines(course *c, rp_error *err)
{
    size_t symbols = 0;
    bool is_in_bar = false;
    for (size_t i = 0; i < c->lines.count; i++) {
        const line *l = &c->lines.items[i];
        if (!is_in_bar && !read_meter(c, l, err))
            return false;
        if (*l->text == '#' && !obey(c, l->text, err))
            return rp_fail_in(err, "line %zu", l->number);
        for (const char *at = holds_notes(l->text) ? l->text : ""; *at; at++) {
            if (*at != ',' && !isalnum((unsigned char)*at))
                continue;
            if (!is_in_bar && !open_bar(c, i, at, &symbols, err))
                return false;
            is_in_bar = *at != ',';
            if (is_in_bar && !play(c, (char)toupper((unsigned char)*at), err))
                return false;
            c->beat += is_in_bar ? c->meter / (double)symbols : symbols ? 0 : c->meter;
        }
    }
    close_note(c, &c->roll);
    close_note(c, &c->gogo);
    return true;
}

static bool read_course(course *c, rp_error *err)
{
    rp_intake *intake = c->intake;
    const char *const *given = c->settings, *subtitle = given[SUBTITLE] ? given[SUBTITLE] : "";
    double bpm = DEFAULT_BPM, offset_s = 0;
    c->meter = c->stated_meter = RP_DEFAULT_METER;
    bool ok = (!given[BPM] || read_positive(given[BPM], &bpm, err) || rp_fail_in(err, "BPM")) &&
              (!given[OFFSET] || rp_number_parse_decimal_comma(given[OFFSET], &offset_s, err) ||
               rp_fail_in(err, "OFFSET")) &&
              rp_tempo_set_constant(&intake->found.tempo, bpm, -offset_s, RP_DEFAULT_METER, err) &&
              play_lines(c, err) && rp_intake_finish_tempo(intake, err);
    for (size_t i = 0; ok && i < c->notes.count; i++)
        ok = rp_intake_add(intake, c->notes.items[i].caption, RP_ANCHOR_BEAT, c->notes.items[i].beat,
                           c->notes.items[i].end_beat, err);
    rp_remarks_count(intake->remarks, "took the hardest way at", c->branches, "branching point", "");
    rp_remarks_count(intake->remarks, "left out", c->others, "command",
                     "or note, such as for scrolling or bombs");
    const rp_charts *charts = &intake->import->charts;
    return ok && rp_intake_describe(intake, "title", given[TITLE], err) &&
           rp_intake_describe(intake, "artist", subtitle + strspn(subtitle, "-+"), err) &&
           rp_intake_describe(intake, "chart", charts->items[charts->count - 1].name, err) &&
           rp_intake_describe(intake, "author", given[MAKER], err) &&
           rp_intake_name_audio(intake, given[WAVE], err);
}

bool rp_tja_read(rp_intake *intake, rp_text *content, rp_error *err)
{
    course c = {.intake = intake};
    rp_lines lines = {.rest = content->bytes};
    const rp_charts *charts = &intake->import->charts;
    size_t wanted = intake->config->chart < 0 ? 0 : (size_t)intake->config->chart;
    bool ok = true;
    for (char *text, *fields[2]; ok && (text = next_line(&lines));) {
        const char *player = argument_of(text, "#START");
        int found =
            !player && rp_split(text, ':', fields, 2) == 2 ? rp_names_find(SETTING_NAMES, rp_trim(text)) : -1;
        if (found >= 0)
            c.settings[found] = *rp_trim(fields[1]) ? rp_trim(fields[1]) : NULL;
        ok = !player || (gather_lines(&c, &lines, err) && list_course(&c, player, err) &&
                         (charts->count != wanted + 1 || read_course(&c, err)));
    }
    free(c.lines.items);
    free(c.notes.items);
    return ok && (charts->count || rp_fail(err, "has no course, expected one between #START and #END")) &&
           rp_intake_choose_chart(intake, &wanted, err);
}
