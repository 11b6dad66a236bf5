#include "formats/import.h"

#include "base/memory.h"
#include "formats/intake.h"
#include "formats/lines.h"
#include "formats/row.h"

#include <string.h>
#include <strings.h>

const char *const rp_import_format_names[] = {"osu", "sm", "midi", "audacity", "csv", "tiled", NULL};
const char *const rp_tempo_source_names[] = {"chart", "level", NULL};

rp_import_config rp_import_defaults(void)
{
    return (rp_import_config){
        .format = RP_IMPORT_BY_CONTENT, .chart = -1, .hold_beats = 1, .tempo = RP_TEMPO_SAFEST};
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Files that people bring by mistake. */
static bool refuse_foreign(const char *bytes, rp_error *err)
{
    if (starts_with(bytes, "PK\3\4"))
        return rp_fail(err, "is a zip archive: unzip an .osz or .smzip, and save a spreadsheet as CSV");
    if (starts_with(bytes, "OggS") || starts_with(bytes, "RIFF") || starts_with(bytes, "fLaC") ||
        starts_with(bytes, "ID3"))
        return rp_fail(err, "is audio, expected a chart: rp-beats makes a level from audio");
    if (starts_with(bytes, "<?xml") || starts_with(bytes, "<map"))
        return rp_fail(err, "is XML: if it is a Tiled map, convert it with "
                            "tiled --export-map json MAP.tmx MAP.json");
    return true;
}

static bool is_stepmania(const char *text)
{
    if (starts_with(text, "#TITLE:") || starts_with(text, "#VERSION:"))
        return true;
    for (; *text; text = rp_line_after(text)) {
        text += strspn(text, " \t");
        if (strncasecmp(text, "#BPMS:", strlen("#BPMS:")) == 0 || starts_with(text, "#NOTES:"))
            return true;
    }
    return false;
}

static bool recognize(const rp_intake *intake, const char *text, rp_import_format *format, rp_error *err)
{
    const char *start = text + strspn(text, " \t\r\n");
    if (!*start)
        return rp_fail(err, "is empty, expected a chart");
    rp_header header;
    if (strncasecmp(start, "osu file format", strlen("osu file format")) == 0)
        *format = RP_IMPORT_OSU;
    else if (*start == '{')
        *format = RP_IMPORT_TILED;
    else if (is_stepmania(start))
        *format = RP_IMPORT_SM;
    else if (!rp_header_find(&header, text, err))
        return false;
    else
        *format =
            !header.start && rp_audacity_recognize(text, intake->level) ? RP_IMPORT_AUDACITY : RP_IMPORT_CSV;
    return true;
}

static bool read_rows(rp_intake *intake, char *text, rp_error *err)
{
    rp_rows rows = {.events = &intake->found.events,
                    .level = intake->level,
                    .stands_alone = !intake->config->merges,
                    .remarks = intake->remarks};
    return rp_rows_read(&rows, text, err);
}

static bool read_text(rp_intake *intake, rp_text *bytes, rp_error *err)
{
    if (!refuse_foreign(rp_text_string(bytes), err) || !rp_text_decode(bytes, &intake->encoding, err))
        return false;
    if (!bytes->length)
        return rp_fail(err, "is empty, expected a chart");
    char *text = bytes->bytes;
    rp_import_format format = intake->config->format;
    if (format == RP_IMPORT_BY_CONTENT && !recognize(intake, text, &format, err))
        return false;
    intake->format = format;
    if (format == RP_IMPORT_OSU)
        return rp_osu_read(intake, text, err);
    if (format == RP_IMPORT_SM)
        return rp_sm_read(intake, text, err);
    bool ok = format == RP_IMPORT_TILED      ? rp_tiled_read(intake, text, err)
              : format == RP_IMPORT_AUDACITY ? rp_audacity_read(intake, text, err)
                                             : read_rows(intake, text, err);
    size_t only;
    return ok && rp_intake_add_chart(intake, rp_strdup("events", err), intake->found.events.count, err) &&
           rp_intake_choose_chart(intake, &only, err);
}

bool rp_import_run(rp_import *import, rp_level *level, rp_text *bytes, const rp_import_config *config,
                   rp_error *err)
{
    rp_intake intake = {.config = config,
                        .format = RP_IMPORT_MIDI, /* unless it is text */
                        .import = import,
                        .remarks = &import->remarks,
                        .level = level,
                        .found = rp_level_empty(),
                        .encoding.name = config->encoding};
    bool is_midi = config->format == RP_IMPORT_BY_CONTENT ? starts_with(rp_text_string(bytes), "MThd")
                                                          : config->format == RP_IMPORT_MIDI;
    bool ok = is_midi
                  ? rp_midi_read(&intake, (const unsigned char *)rp_text_string(bytes), bytes->length, err)
                  : read_text(&intake, bytes, err);
    ok = ok && rp_intake_merge(&intake, err);
    rp_remarks_add_encoding(intake.remarks, &intake.encoding);
    rp_level_clear(&intake.found);
    json_decref(intake.about);
    return ok && rp_remarks_ok(intake.remarks, err);
}

void rp_import_clear(rp_import *import)
{
    for (size_t i = 0; i < import->charts.count; i++)
        free(import->charts.items[i].name);
    free(import->charts.items);
    free(import->audio_name);
    rp_remarks_clear(&import->remarks);
    *import = (rp_import){0};
}
