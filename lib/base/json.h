/* json.h - JSON text into values. rp_value_write goes the other way. */
#ifndef RP_BASE_JSON_H
#define RP_BASE_JSON_H

#include "base/value.h"

#define RP_MAX_JSON_DEPTH 200 /* so that any walk of a value may recurse */

/* Parses one value from decoded text; a NUL must follow the `length` bytes. Each value knows
 * its line. A key given twice is an error. Messages give the line and column. NULL means failure. */
rp_value *rp_json_parse(const char *bytes, size_t length, rp_error *err);

#endif
