#include "beat/taps.h"

#include "base/input.h"
#include "base/memory.h"
#include "base/number.h"
#include "beat/config.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define FIELD_BYTES 64

/* A comma parts columns if any time in the file has a decimal point, and is a decimal mark if not. */
static void copy_first_field(char field[FIELD_BYTES], const char *line, bool has_points)
{
    line += strspn(line, " \t\"");
    size_t length = strcspn(line, has_points ? " \t;\"\r\n," : " \t;\"\r\n");
    snprintf(field, FIELD_BYTES, "%.*s", (int)(length < FIELD_BYTES ? length : FIELD_BYTES), line);
    char *comma = strchr(field, ',');
    if (comma)
        *comma = '.';
}

static bool add_tap(rp_times *taps, size_t *capacity, const char *field, rp_error *err)
{
    double time_s;
    if (!rp_seconds_parse(field, &time_s, err))
        return false;
    if (time_s < 0 || time_s > RP_BEAT_MAX_DURATION_S)
        return rp_fail(err, "%s, expected seconds from 0 to %d", field, RP_BEAT_MAX_DURATION_S);
    if (taps->count > 0 && time_s <= taps->at_s[taps->count - 1])
        return rp_fail(err, "%s, expected a time later than the one before", field);
    if (taps->count == RP_MAX_TAPS)
        return rp_fail(err, "more than %d taps; a few bars are enough", RP_MAX_TAPS);
    if (!RP_RESERVE(taps->at_s, *capacity, taps->count + 1, err))
        return false;
    taps->at_s[taps->count++] = time_s;
    return true;
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\r\n");
    line += *line == '\r';
    return line + (*line == '\n');
}

static bool has_decimal_points(const char *text)
{
    for (const char *line = text; *line; line = next_line(line)) {
        const char *end = line + strspn(line, " \t\"0123456789:");
        if (*end == '.' && isdigit((unsigned char)end[1]))
            return true;
    }
    return false;
}

/* Whether the line goes on past a field of digits alone. */
static bool opens_with_count(const char *line)
{
    line += strspn(line, " \t\"");
    size_t digits = strspn(line, "0123456789"), gap = strspn(line + digits, " \t;\"");
    return digits > 0 && gap > 0 && isdigit((unsigned char)line[digits + gap]);
}

static bool read_lines(rp_times *taps, const char *text, rp_error *err)
{
    size_t capacity = 0, number = 1, counts = 0;
    bool has_points = has_decimal_points(text);
    for (const char *line = text; *line; line = next_line(line), number++) {
        char field[FIELD_BYTES];
        copy_first_field(field, line, has_points);
        bool is_title =
            taps->count == 0 && !isdigit((unsigned char)field[field[0] == '-' || field[0] == '.']);
        if (field[0] != '\0' && field[0] != '#' && !is_title && !add_tap(taps, &capacity, field, err))
            return rp_fail_in(err, "line %zu", number);
        counts += opens_with_count(line);
    }
    if (counts > 1 && counts == taps->count && taps->at_s[counts - 1] - taps->at_s[0] == (double)counts - 1)
        return rp_fail(err, "the first column numbers the rows; expected the times there");
    return true;
}

static bool check_pace(const rp_times *taps, rp_error *err)
{
    double bpm;
    if (taps->count < RP_BEAT_MIN_TAPS)
        return rp_fail(err, "%zu taps, expected %d or more, each opening a line", taps->count,
                       RP_BEAT_MIN_TAPS);
    if (!rp_times_typical_bpm(taps, &bpm, err))
        return false;
    if (bpm < RP_BEAT_MIN_BPM || bpm > RP_BEAT_MAX_BPM)
        return rp_fail(err, "the taps make %.3g BPM; expected a tap on every beat, in seconds", bpm);
    return true;
}

bool rp_taps_parse(rp_times *taps, const char *text, rp_error *err)
{
    *taps = (rp_times){0};
    bool ok = read_lines(taps, text, err) && check_pace(taps, err);
    if (!ok)
        rp_times_clear(taps);
    return ok;
}

bool rp_taps_load(rp_times *taps, const char *path, rp_encoding *encoding, rp_error *err)
{
    *taps = (rp_times){0};
    rp_text text = {0};
    bool ok = rp_file_read_text(path, &text, encoding, err) &&
              (rp_taps_parse(taps, rp_text_string(&text), err) || rp_fail_in(err, "%s", path));
    rp_text_clear(&text);
    return ok;
}
