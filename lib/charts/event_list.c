/* event_list.c - events from a spreadsheet or from a typed list. */
#include "charts/intake.h"
#include "charts/row.h"

static bool read_rows(rp_rows *rows, char *text, rp_error *err)
{
    rp_header header;
    bool ok = rp_header_find(&header, text, err) &&
              rp_events_index(&rows->level_ids, &rows->level->events, err) &&
              (header.start ? rp_sheet_read(rows, &header, err) : rp_typed_list_read(rows, text, err));
    rp_index_clear(&rows->level_ids);
    rp_index_clear(&rows->seen_ids);
    if (rows->overruled)
        rp_remarks_add(rows->remarks,
                       "beat, time and x disagree on %zu of the rows, first on line %zu: followed the "
                       "anchor; empty the other cells to move an event by another coordinate",
                       rows->overruled, rows->first_overruled_line);
    rp_remarks_count(rows->remarks, "kept", rows->unknown_types, "event",
                     "of a type that is not built in: use --into with a level that declares it");
    return ok && rp_remarks_ok(rows->remarks, err);
}

bool rp_csv_read(rp_intake *intake, rp_text *content, rp_error *err)
{
    rp_rows rows = {.events = &intake->found.events,
                    .level = intake->level,
                    .stands_alone = !intake->config->merges,
                    .remarks = intake->remarks};
    return read_rows(&rows, content->bytes, err);
}

bool rp_event_list_read(rp_events *events, rp_text *bytes, const char *encoding_name, const rp_level *level,
                        rp_remarks *remarks, rp_error *err)
{
    rp_encoding encoding = {.name = encoding_name};
    if (!rp_text_decode(bytes, &encoding, err))
        return false;
    rp_remarks_add_encoding(remarks, &encoding);
    rp_rows rows = {.events = events, .level = level, .remarks = remarks};
    return read_rows(&rows, bytes->length ? bytes->bytes : (char[]){""}, err);
}
