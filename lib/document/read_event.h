/* read_event.h - the JSON form of what is anchored. Private to the reader. */
#ifndef RP_DOCUMENT_READ_EVENT_H
#define RP_DOCUMENT_READ_EVENT_H

#include "document/document.h"

/* Derives the speed changes that have been read, once the tempo is known. */
bool rp_speed_changes_settle(rp_level *level, rp_error *err);
/* As rp_event_take_value, for an event aside. */
bool rp_aside_take_value(rp_event *event, rp_value *object, const rp_where *place, const rp_level *level,
                         rp_error *err);

#endif
