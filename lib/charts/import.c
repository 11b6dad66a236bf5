#include "charts/import.h"

#include "base/memory.h"
#include "base/path.h"
#include "charts/intake.h"
#include "charts/lines.h"

#include <string.h>
#include <strings.h>

static const char BLANKS[] = " \t\r\n";

typedef struct import_row {
    rp_format_reader *read;
    /* A format is known by those of these three that it has. Other text is a table or a typed list. */
    const char *magic[2]; /* the first bytes of one that is not text */
    const char *opening;  /* of the text, in any letter case */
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

static rp_import_format recognize_bytes(const rp_text *bytes)
{
    for (size_t i = 0; i < RP_COUNT(FORMATS); i++)
        for (size_t k = 0; k < RP_COUNT(FORMATS[i].magic); k++)
            if (FORMATS[i].magic[k] && rp_bytes_open_with(bytes, FORMATS[i].magic[k]))
                return (rp_import_format)i;
    return RP_IMPORT_BY_CONTENT;
}

static rp_import_format recognize_text(const char *text, const rp_level *level, rp_error *err)
{
    const char *start = text + strspn(text, BLANKS);
    for (size_t i = 0; i < RP_COUNT(FORMATS); i++)
        if (FORMATS[i].opening && strncasecmp(start, FORMATS[i].opening, strlen(FORMATS[i].opening)) == 0 &&
            (!FORMATS[i].recognize || FORMATS[i].recognize(text, level, err)))
            return (rp_import_format)i;
    for (size_t i = 0; i < RP_COUNT(FORMATS) && !err->out_of_memory; i++)
        if (!FORMATS[i].opening && FORMATS[i].recognize && FORMATS[i].recognize(text, level, err))
            return (rp_import_format)i;
    return RP_IMPORT_CSV;
}

/* Labels of no events are an empty file; but so is a chart that failed to arrive. */
static bool read_nothing(rp_intake *intake, rp_error *err)
{
    const char *name = rp_intake_file_name(intake);
    bool is_labels = intake->config->format == RP_IMPORT_AUDACITY ||
                     (name ? strcasecmp(rp_path_extension(name), "txt") == 0 : intake->config->merges);
    intake->format = RP_IMPORT_CSV;
    rp_remarks_add(intake->remarks, "the file is empty, so nothing was added");
    return is_labels || rp_fail(err, "is empty, expected a chart");
}

/* Many formats open every line with #, and so pass for a list that is all comments. */
static bool is_all_tags(const char *text, bool merges)
{
    bool has_tag = !merges;
    for (; *(text += strspn(text, BLANKS)); text = rp_line_after(text)) {
        if (*text != '#')
            return false;
        has_tag |= !strchr(BLANKS, text[1]);
    }
    return has_tag;
}

static bool read_text(rp_intake *intake, rp_text *text, rp_error *err)
{
    if (!text->length || !text->bytes[strspn(text->bytes, BLANKS)])
        return read_nothing(intake, err);
    if (intake->format != RP_IMPORT_BY_CONTENT)
        return FORMATS[intake->format].read(intake, text, err);
    rp_error fault = {0};
    const char *foreign = rp_name_foreign_text(text->bytes); /* before a reader cuts the text up */
    intake->format = recognize_text(text->bytes, intake->level, &fault);
    if (fault.out_of_memory)
        return rp_fail_memory(err);
    bool ok =
        intake->format == RP_IMPORT_CSV && is_all_tags(text->bytes, intake->config->merges)
            ? rp_fail(err, "has only lines that start with #, so it is no chart or list that can be read")
            : FORMATS[intake->format].read(intake, text, err);
    return ok || (foreign && !err->out_of_memory && rp_fail(err, "is %s", foreign));
}

/* Friday Night Funkin' and others pad their files with NULs. In UTF-16 the first NUL comes early. */
static void cut_padding(rp_text *bytes)
{
    size_t length = strlen(rp_text_string(bytes)), end = length;
    while (end < bytes->length && !bytes->bytes[end])
        end++;
    if (end == bytes->length && length > 16)
        rp_text_truncate(bytes, length);
}

bool rp_intake_read(rp_intake *intake, rp_text *bytes, rp_error *err)
{
    bool is_named = intake->config->format != RP_IMPORT_BY_CONTENT, ok;
    intake->format = is_named ? intake->config->format : recognize_bytes(bytes);
    if (intake->format == RP_IMPORT_PACK && intake->pack)
        return rp_fail(err, "is a zip archive inside another");
    if (intake->format != RP_IMPORT_BY_CONTENT && FORMATS[intake->format].magic[0]) {
        ok = FORMATS[intake->format].read(intake, bytes, err);
    } else {
        cut_padding(bytes);
        ok = rp_refuse_foreign_bytes(bytes, err) && rp_text_decode(bytes, &intake->encoding, err) &&
             read_text(intake, bytes, err);
    }
    size_t only;
    return ok && (intake->import->charts.count || intake->format == RP_IMPORT_MIDI ||
                  (rp_intake_add_chart(intake, rp_strdup("events", err), intake->found.events.count, err) &&
                   rp_intake_choose_chart(intake, &only, err)));
}

rp_intake rp_intake_begin(rp_import *import, rp_level *level, const rp_import_config *config)
{
    return (rp_intake){.config = config,
                       .import = import,
                       .remarks = &import->remarks,
                       .level = level,
                       .found = rp_level_empty(),
                       .encoding.name = config->encoding};
}

void rp_intake_clear(rp_intake *intake)
{
    rp_level_clear(&intake->found);
    rp_stems_clear(&intake->stems);
    rp_value_free(intake->about);
}

bool rp_import_run(rp_import *import, rp_level *level, rp_text *bytes, const rp_import_config *config,
                   rp_error *err)
{
    rp_intake intake = rp_intake_begin(import, level, config);
    bool ok = rp_intake_read(&intake, bytes, err);
    intake.echo = ok ? FORMATS[intake.format].echo : NULL;
    ok = ok && rp_intake_insert(&intake, err);
    rp_remarks_add_encoding(intake.remarks, &intake.encoding);
    rp_intake_clear(&intake);
    return ok && rp_remarks_ok(intake.remarks, err);
}

void rp_charts_clear(rp_charts *charts)
{
    for (size_t i = 0; i < charts->count; i++)
        free(charts->items[i].name);
    free(charts->items);
    *charts = (rp_charts){0};
}

void rp_import_clear(rp_import *import)
{
    rp_charts_clear(&import->charts);
    free(import->audio_name);
    free(import->song_path);
    free(import->unpacked_path);
    rp_text_clear(&import->packed_song);
    rp_remarks_clear(&import->remarks);
    *import = (rp_import){0};
}
