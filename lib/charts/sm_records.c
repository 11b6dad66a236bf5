/* sm_records.c - cuts a .sm or .ssc file into its #TAG:value; records. */
#include "base/memory.h"
#include "base/names.h"
#include "charts/lines.h"
#include "charts/sm.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

const char *const rp_sm_tag_names[] = {
    "BPMS",     "STOPS",      "DELAYS",  "WARPS",     "TIMESIGNATURES", "LABELS",     "FAKES",  "SPEEDS",
    "SCROLLS",  "TICKCOUNTS", "COMBOS",  "OFFSET",    "VERSION",        "TITLE",      "ARTIST", "CREDIT",
    "MUSIC",    "DISPLAYBPM", "ATTACKS", "BGCHANGES", "STEPSTYPE",      "DIFFICULTY", "METER",  "NOTES",
    "NOTEDATA", NULL};

/* What follows #NOTES in a .sm file. */
enum { STYLE, DESCRIPTION, DIFFICULTY, METER, RADAR, ROWS, SM_FIELDS };

typedef struct scanner {
    char *at;
    size_t line;
} scanner;

static bool at_comment(const scanner *s)
{
    return s->at[0] == '/' && s->at[1] == '/';
}

/* Steps over one byte or line break, and gives it. Every break is a line feed. */
static char take(scanner *s)
{
    size_t length = rp_line_break_length(s->at);
    if (!length)
        return *s->at++;
    s->at += length;
    s->line++;
    return '\n';
}

static bool find_record(scanner *s)
{
    while (*s->at) {
        if (at_comment(s))
            s->at += strcspn(s->at, "\r\n");
        else if (take(s) == '#')
            return true;
    }
    return false;
}

/* Unescapes, in place, up to one of the `stops`, and gives that byte; a # that opens a line ends a record
 * that lacks its semicolon. Gives 0 at the end of the text. */
static char read_value(scanner *s, const char *stops, rp_sm_value *value)
{
    *value = (rp_sm_value){s->at, s->line};
    char *to = s->at;
    bool opens_line = false;
    while (*s->at) {
        if (at_comment(s)) {
            s->at += strcspn(s->at, "\r\n");
            continue;
        }
        if (opens_line && *s->at == '#') {
            to[-1] = '\0';
            return ';';
        }
        char byte = take(s);
        if (strchr(stops, byte)) {
            *to = '\0';
            return byte;
        }
        opens_line = byte == '\n' || (opens_line && (byte == ' ' || byte == '\t'));
        *to++ = byte == '\\' && *s->at ? take(s) : byte;
    }
    *to = '\0';
    return '\0';
}

static int tag_of(const char *name)
{
    if (strcasecmp(name, "FREEZES") == 0)
        return RP_SM_STOPS;
    return strcasecmp(name, "NOTES2") == 0 ? RP_SM_NOTES : rp_names_find(rp_sm_tag_names, name);
}

static rp_sm_tags *add_chart(rp_sm_file *file, rp_error *err)
{
    if (file->charts.count == RP_MAX_CHARTS) {
        rp_error_set(err, "has over %d charts, the limit", RP_MAX_CHARTS);
        return NULL;
    }
    return RP_APPEND(&file->charts, (rp_sm_tags){0}, err) ? &file->charts.items[file->charts.count - 1]
                                                          : NULL;
}

static bool add_sm_chart(rp_sm_file *file, const rp_sm_value *fields, size_t count, rp_error *err)
{
    if (count < SM_FIELDS)
        return rp_fail(err, "line %zu: #NOTES has %zu fields, expected %d with colons between them",
                       fields[0].line, count, SM_FIELDS);
    rp_sm_tags *chart = add_chart(file, err);
    if (!chart)
        return false;
    chart->values[RP_SM_STEPSTYPE] = fields[STYLE];
    chart->values[RP_SM_CREDIT] = fields[DESCRIPTION];
    chart->values[RP_SM_DIFFICULTY] = fields[DIFFICULTY];
    chart->values[RP_SM_METER] = fields[METER];
    chart->values[RP_SM_NOTES] = fields[ROWS];
    return true;
}

static bool read_record(rp_sm_file *file, scanner *s, bool *in_chart, rp_error *err)
{
    rp_sm_value name, fields[SM_FIELDS + 1] = {0};
    char stop = read_value(s, ":;", &name);
    int tag = tag_of(rp_trim(name.text));
    bool is_sm_chart = tag == RP_SM_NOTES && !*in_chart;
    size_t count = 0;
    fields[0].line = name.line;
    for (; stop == ':'; count++)
        stop = read_value(s, is_sm_chart && count < SM_FIELDS ? ":;" : ";", &fields[count]);
    if (!stop)
        return rp_fail(
            err, "line %zu: the file ends inside the #%.20s of line %zu, before its ;: is it cut short?",
            s->line, name.text, name.line);
    if (is_sm_chart)
        return add_sm_chart(file, fields, count, err);
    if (tag == RP_SM_NOTEDATA && !add_chart(file, err))
        return false;
    *in_chart |= tag == RP_SM_NOTEDATA;
    if (tag >= 0)
        (*in_chart ? &file->charts.items[file->charts.count - 1] : &file->song)->values[tag] = fields[0];
    return true;
}

bool rp_sm_parse(rp_sm_file *file, char *text, rp_error *err)
{
    *file = (rp_sm_file){0};
    scanner s = {text, 1};
    bool in_chart = false;
    while (find_record(&s))
        if (!read_record(file, &s, &in_chart, err))
            return false;
    file->is_ssc = in_chart || (!file->charts.count && file->song.values[RP_SM_VERSION].text);
    if (file->charts.count && !file->charts.items[file->charts.count - 1].values[RP_SM_NOTES].text)
        return rp_fail(err, "line %zu: the file ends before the chart's #NOTES: is it cut short?", s.line);
    return true;
}

rp_sm_value rp_sm_cut(rp_sm_value *rest, char separator)
{
    if (!rest->text)
        return *rest;
    for (; isspace((unsigned char)*rest->text); rest->text++)
        rest->line += *rest->text == '\n';
    rp_sm_value piece = *rest;
    char *end = piece.text;
    for (; *end && *end != separator; end++)
        rest->line += *end == '\n';
    rest->line += *end == '\n';
    rest->text = *end ? end + 1 : NULL;
    *end = '\0';
    rp_trim(piece.text);
    return piece;
}
