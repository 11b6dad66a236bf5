#include "charts/import.h"

#include "base/memory.h"
#include "charts/intake.h"
#include "charts/lines.h"

#include <string.h>
#include <strings.h>

static const char BLANKS[] = " \t\r\n";

typedef struct import_row {
    rp_format_reader *read;
    /* A format is known by one of these three. Text of no other format is a table or a typed list. */
    const char *magic;   /* the first bytes of one that is not text */
    const char *opening; /* of the text, in any letter case */
    rp_format_recognizer *recognize;
    rp_format_writer *echo; /* see rp_intake */
} import_row;

#define IMPORT_ROW(format, name, write, reader, ...) {.read = reader, __VA_ARGS__},
static const import_row FORMATS[] = {RP_IMPORT_FORMATS(IMPORT_ROW)};

const char *const rp_import_format_names[] = {RP_IMPORT_FORMATS(RP_FORMAT_NAME) NULL};
const char *const rp_tempo_source_names[] = {"chart", "level", NULL};

rp_import_config rp_import_defaults(void)
{
    return (rp_import_config){
        .format = RP_IMPORT_BY_CONTENT, .chart = -1, .hold_beats = 1, .tempo = RP_TEMPO_SAFEST};
}

/* Files that people bring by mistake. */
static bool refuse_foreign(const char *bytes, rp_error *err)
{
    if (rp_starts_with(bytes, "PK\3\4"))
        return rp_fail(err, "is a zip archive: unzip an .osz or .smzip, and save a spreadsheet as CSV");
    if (rp_starts_with(bytes, "OggS") || rp_starts_with(bytes, "RIFF") || rp_starts_with(bytes, "fLaC") ||
        rp_starts_with(bytes, "ID3"))
        return rp_fail(err, "is audio, expected a chart: rp-beats makes a level from audio");
    if (rp_starts_with(bytes, "<?xml") || rp_starts_with(bytes, "<map"))
        return rp_fail(err, "is XML: if it is a Tiled map, convert it with "
                            "tiled --export-map json MAP.tmx MAP.json");
    return true;
}

static rp_import_format recognize_bytes(const char *bytes)
{
    for (size_t i = 0; i < RP_COUNT(FORMATS); i++)
        if (FORMATS[i].magic && rp_starts_with(bytes, FORMATS[i].magic))
            return (rp_import_format)i;
    return RP_IMPORT_BY_CONTENT;
}

static rp_import_format recognize_text(const char *text, const rp_level *level, rp_error *err)
{
    const char *start = text + strspn(text, BLANKS);
    for (size_t i = 0; i < RP_COUNT(FORMATS); i++)
        if (FORMATS[i].opening && strncasecmp(start, FORMATS[i].opening, strlen(FORMATS[i].opening)) == 0)
            return (rp_import_format)i;
    for (size_t i = 0; i < RP_COUNT(FORMATS); i++)
        if (FORMATS[i].recognize && FORMATS[i].recognize(text, level, err))
            return (rp_import_format)i;
    return RP_IMPORT_CSV;
}

static bool read_content(rp_intake *intake, rp_text *bytes, rp_error *err)
{
    bool is_named = intake->config->format != RP_IMPORT_BY_CONTENT;
    intake->format = is_named ? intake->config->format : recognize_bytes(rp_text_string(bytes));
    if (intake->format != RP_IMPORT_BY_CONTENT && FORMATS[intake->format].magic)
        return FORMATS[intake->format].read(intake, bytes, err);
    if (!refuse_foreign(rp_text_string(bytes), err) || !rp_text_decode(bytes, &intake->encoding, err))
        return false;
    if (!bytes->length || (!is_named && !bytes->bytes[strspn(bytes->bytes, BLANKS)]))
        return rp_fail(err, "is empty, expected a chart");
    rp_error fault = {0};
    if (!is_named)
        intake->format = recognize_text(bytes->bytes, intake->level, &fault);
    if (fault.out_of_memory)
        return rp_fail_memory(err);
    size_t only;
    return FORMATS[intake->format].read(intake, bytes, err) &&
           (intake->import->charts.count ||
            (rp_intake_add_chart(intake, rp_strdup("events", err), intake->found.events.count, err) &&
             rp_intake_choose_chart(intake, &only, err)));
}

bool rp_import_run(rp_import *import, rp_level *level, rp_text *bytes, const rp_import_config *config,
                   rp_error *err)
{
    rp_intake intake = {.config = config,
                        .import = import,
                        .remarks = &import->remarks,
                        .level = level,
                        .found = rp_level_empty(),
                        .encoding.name = config->encoding};
    bool ok = read_content(&intake, bytes, err);
    intake.echo = ok ? FORMATS[intake.format].echo : NULL;
    ok = ok && rp_intake_insert(&intake, err);
    rp_remarks_add_encoding(intake.remarks, &intake.encoding);
    rp_level_clear(&intake.found);
    rp_stems_clear(&intake.stems);
    rp_value_free(intake.about);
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
