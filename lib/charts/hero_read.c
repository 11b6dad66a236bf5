/* hero_read.c - a Clone Hero .chart: [Sections] in braces, whose lines are KEY = VALUE. */
#include "base/memory.h"
#include "base/names.h"
#include "base/number.h"
#include "charts/intake.h"
#include "charts/lines.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { DEFAULT_BPM = 120, OPEN_NOTE = 7, SIXTH_FRET = 8, SECOND_KICK = 32 };
typedef enum setting { NAME, ARTIST, CHARTER, MUSIC, RESOLUTION, OFFSET, DELAY, SETTINGS } setting;
static const char *const SETTING_NAMES[] = {"Name",       "Artist", "Charter", "MusicStream",
                                            "Resolution", "Offset", "delay",   NULL};

/* TICK = CODE FIRST SECOND, or TICK = E TEXT. */
typedef struct entry {
    const char *section, *code;
    char *rest;
    double tick, first, second;
    size_t line;
} entry;

typedef struct song {
    rp_intake *intake;
    const char *settings[SETTINGS];
    double ticks_per_beat;
    struct {
        entry *items;
        size_t count, capacity;
    } entries;
} song;

bool rp_hero_recognize(const char *text, const rp_level *level, rp_error *err)
{
    (void)level, (void)err;
    return strstr(text, "[SyncTrack]") && strstr(text, "[Song]");
}

static char *unquote(char *value)
{
    value = rp_trim(value);
    size_t length = strlen(value);
    if (length < 2 || *value != '"' || value[length - 1] != '"')
        return value;
    value[length - 1] = '\0';
    return value + 1;
}

static void read_setting(song *s, char *key, char *value)
{
    int found = rp_names_find(SETTING_NAMES, rp_trim(key));
    if (found >= 0 && *(value = unquote(value)))
        s->settings[found] = value;
}

static bool is_track(const char *section)
{
    return rp_starts_with(section, "Expert") || rp_starts_with(section, "Hard") ||
           rp_starts_with(section, "Medium") || rp_starts_with(section, "Easy");
}

static bool read_entry(song *s, entry e, char *key, char *value, rp_error *err)
{
    char *rest;
    e.code = strtok_r(value, " \t", &rest);
    e.rest = rest;
    if (!e.code || !rp_number_parse(key, &e.tick, err) || e.tick < 0)
        return rp_fail(err, "expected a tick, = and an event, as in 768 = N 0 0");
    bool is_note = strcmp(e.code, "N") == 0, is_meter = strcmp(e.code, "TS") == 0;
    if (is_note || is_meter || strcmp(e.code, "B") == 0) {
        const char *first = strtok_r(NULL, " \t", &rest), *second = strtok_r(NULL, " \t", &rest);
        e.second = is_meter ? 2 : 0;
        if (!first || (is_note && !second) || !rp_number_parse(first, &e.first, err) || e.first < 0 ||
            (second && (!rp_number_parse(second, &e.second, err) || e.second < 0)))
            return rp_fail(err, "expected %s after %s", is_note ? "two numbers" : "a number", e.code);
    }
    return (s->entries.count < RP_MAX_EVENTS ||
            rp_fail(err, "there are over %d events, the limit", RP_MAX_EVENTS)) &&
           RP_APPEND(&s->entries, e, err);
}

static bool read_sections(song *s, char *text, rp_error *err)
{
    rp_lines lines = {.rest = text};
    const char *section = NULL;
    for (char *line, *fields[2]; (line = rp_lines_next(&lines));) {
        line = rp_trim(line);
        if (*line == '[') {
            line[strcspn(line, "]")] = '\0';
            section = line + 1;
        } else if (*line == '}') {
            section = NULL;
        } else if (section && rp_split(line, '=', fields, 2) == 2) {
            if (strcmp(section, "Song") == 0)
                read_setting(s, fields[0], fields[1]);
            else if ((is_track(section) || strcmp(section, "SyncTrack") == 0 ||
                      strcmp(section, "Events") == 0) &&
                     !read_entry(s, (entry){section, .line = lines.number}, fields[0], fields[1], err))
                return rp_fail_in(err, "line %zu", lines.number);
        }
    }
    return !section ||
           rp_fail(err, "line %zu: the file ends inside [%.60s]: is it cut short?", lines.number, section);
}

/* What song.ini says comes before the chart's own. */
static bool read_ini(song *s, rp_text *ini, rp_error *err)
{
    if (!rp_intake_read_beside(s->intake, "song.ini", ini, err))
        return false;
    rp_lines lines = {.rest = ini->bytes};
    for (char *line, *fields[2]; ini->length && (line = rp_lines_next(&lines));) {
        int found =
            rp_split(line, '=', fields, 2) == 2 ? rp_names_find(SETTING_NAMES, rp_trim(fields[0])) : -1;
        if (found <= CHARTER ? found >= 0 : found == DELAY)
            read_setting(s, fields[0], fields[1]);
    }
    return true;
}

static bool read_number(const song *s, setting which, double *value, rp_error *err)
{
    return !s->settings[which] || rp_number_parse_decimal_comma(s->settings[which], value, err) ||
           rp_fail_in(err, "%s", SETTING_NAMES[which]);
}

static int compare_entries(const void *a, const void *b)
{
    const entry *p = a, *q = b;
    if (p->section != q->section)
        return p->section < q->section ? -1 : 1;
    return p->tick != q->tick ? rp_compare(p->tick, q->tick) : rp_compare((double)p->line, (double)q->line);
}

static bool build_tempo(song *s, rp_error *err)
{
    double offset_s = 0, delay_ms = 0;
    if (!read_number(s, RESOLUTION, &s->ticks_per_beat, err) || !read_number(s, OFFSET, &offset_s, err) ||
        !read_number(s, DELAY, &delay_ms, err))
        return false;
    if (s->ticks_per_beat < 1)
        return rp_fail(err, "[Song] has no Resolution, expected the ticks of a beat, such as 192");
    if (delay_ms)
        rp_remarks_add(s->intake->remarks, "applied the delay of song.ini, %s ms",
                       rp_decimal(delay_ms, 3).text);
    rp_tempo_map *tempo = &s->intake->found.tempo;
    if (!rp_tempo_set_constant(tempo, DEFAULT_BPM, delay_ms ? delay_ms / 1000 : offset_s, RP_DEFAULT_METER,
                               err))
        return false;
    for (const entry *e = s->entries.items; e != s->entries.items + s->entries.count; e++) {
        bool is_meter = strcmp(e->code, "TS") == 0;
        if (strcmp(e->section, "SyncTrack") != 0 || (!is_meter && strcmp(e->code, "B") != 0))
            continue;
        rp_tempo_segment *segment = rp_intake_segment_from(s->intake, e->tick / s->ticks_per_beat, err);
        if (!segment)
            return false;
        if (is_meter)
            segment->meter = 4 * e->first * exp2(-e->second);
        else
            segment->bpm = e->first / 1000;
    }
    return rp_intake_finish_tempo(s->intake, err);
}

/* The column of a note, or -1 for what only changes how others are played. */
static int column_of(const entry *e)
{
    if (!is_track(e->section) || strcmp(e->code, "N") != 0)
        return -1;
    if (strstr(e->section, "Drums"))
        return e->first == SECOND_KICK ? 0 : e->first <= 5 ? (int)e->first : -1;
    return e->first <= 4 || e->first == OPEN_NOTE ? (int)e->first : e->first == SIXTH_FRET ? 5 : -1;
}

/* Leaves *chosen NULL if no track has a note. */
static bool choose_track(song *s, const char **chosen, rp_error *err)
{
    rp_charts *charts = &s->intake->import->charts;
    const char *last = NULL;
    size_t wanted = s->intake->config->chart < 0 ? 0 : (size_t)s->intake->config->chart;
    for (size_t i = 0; i < s->entries.count; i++) {
        const entry *e = &s->entries.items[i];
        if (column_of(e) < 0)
            continue;
        if (e->section != last && !rp_intake_add_chart(s->intake, rp_strdup(last = e->section, err), 0, err))
            return false;
        charts->items[charts->count - 1].notes++;
        *chosen = charts->count - 1 == wanted ? last : *chosen;
    }
    return !charts->count || rp_intake_choose_chart(s->intake, &wanted, err);
}

static bool add_events(song *s, const char *track, rp_error *err)
{
    size_t others = 0;
    for (size_t i = 0; i < s->entries.count; i++) {
        const entry *e = &s->entries.items[i];
        bool is_global = strcmp(e->section, "Events") == 0;
        const char *text = is_global && strcmp(e->code, "E") == 0 && e->rest ? unquote(e->rest) : "";
        double beat = e->tick / s->ticks_per_beat;
        bool ok = true;
        text += *text == '[';
        if (e->section == track && column_of(e) >= 0)
            ok = rp_intake_add(s->intake, rp_note_caption(e->second > 0, column_of(e)), RP_ANCHOR_BEAT, beat,
                               (e->tick + e->second) / s->ticks_per_beat, err);
        else if (rp_starts_with(text, "section ") || rp_starts_with(text, "section_") ||
                 rp_starts_with(text, "prc_")) {
            char *name = strpbrk(text, " _") + 1;
            name[strcspn(name, "]")] = '\0';
            ok = rp_intake_add(s->intake, rp_caption_parse(name), RP_ANCHOR_BEAT, beat, beat, err);
        } else
            others += is_global || e->section == track;
        if (!ok)
            return rp_fail_in(err, "line %zu", e->line);
    }
    rp_remarks_count(s->intake->remarks, "left out", others, "event", "such as star power, taps and lyrics");
    return true;
}

bool rp_hero_read(rp_intake *intake, rp_text *content, rp_error *err)
{
    song s = {.intake = intake};
    rp_text ini = {0};
    const char *track = NULL;
    bool ok = read_sections(&s, content->bytes, err) && read_ini(&s, &ini, err);
    rp_sort(s.entries.items, s.entries.count, sizeof *s.entries.items, compare_entries);
    ok = ok && choose_track(&s, &track, err) && (!s.entries.count || build_tempo(&s, err)) &&
         add_events(&s, track, err) && rp_intake_describe(intake, "title", s.settings[NAME], err) &&
         rp_intake_describe(intake, "artist", s.settings[ARTIST], err) &&
         rp_intake_describe(intake, "chart", track, err) &&
         rp_intake_describe(intake, "author", s.settings[CHARTER], err) &&
         rp_intake_name_audio(intake, "song", err) && rp_intake_name_audio(intake, s.settings[MUSIC], err) &&
         rp_intake_name_audio(intake, "guitar", err);
    rp_text_clear(&ini);
    free(s.entries.items);
    return ok;
}
