/* list.h - the selected events, for reading. */
#ifndef RP_CMD_PLACE_LIST_H
#define RP_CMD_PLACE_LIST_H

#include "place/selection.h"

typedef enum rp_list_format { RP_LIST_TEXT, RP_LIST_JSON } rp_list_format;

/* Appends a table with a heading, or a JSON object a line. */
bool rp_place_list(rp_text *text, const rp_level *level, const rp_selection *selection, rp_list_format format,
                   rp_error *err);

#endif
