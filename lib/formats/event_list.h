/* event_list.h - events from text: a spreadsheet with a header row, or a typed list with an event a line,
 * POSITION [TYPE] [COLOR] [LENGTH]. rp-import(1) describes both. */
#ifndef RP_FORMATS_EVENT_LIST_H
#define RP_FORMATS_EVENT_LIST_H

#include "formats/remarks.h"
#include "level/level.h"

/* Appends to *events, which the caller clears even after a failure. It decodes and uses up *bytes.
 * The events are placed by the level's tempo and runner, but are not in it; one has an id only if the text
 * gives one, and no two have the same. If the level has that id, the event is a changed copy of the level's.
 * Messages give the line but do not name the file. */
bool rp_event_list_read(rp_events *events, rp_text *bytes, const char *encoding_name, const rp_level *level,
                        rp_remarks *remarks, rp_error *err);

#endif
