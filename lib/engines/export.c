#include "engines/export.h"

#define WRITER(format, name, write) write,
#define CHART_WRITER(format, name, write, ...) write,
static rp_format_writer *const WRITERS[] = {RP_CHART_FORMATS(CHART_WRITER, WRITER) RP_ENGINE_FORMATS(WRITER)};

const char *const rp_export_format_names[] = {RP_CHART_FORMATS(RP_FORMAT_NAME, RP_FORMAT_NAME)
                                                  RP_ENGINE_FORMATS(RP_FORMAT_NAME) NULL};

bool rp_export_run(rp_export *export, rp_export_format format, rp_error *err)
{
    size_t disagreeing = 0;
    for (size_t i = 0; i < export->level->events.count; i++)
        disagreeing += export->level->events.items[i].disagrees;
    rp_remarks_count(&export->remarks, "followed the anchor of", disagreeing, "event",
                     "whose beat, time and x disagree: see rp-validate");
    return WRITERS[format](export, err) && rp_text_ok(&export->bytes, err) &&
           rp_remarks_ok(&export->remarks, err);
}
