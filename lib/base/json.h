/* json.h - JSON between text and jansson's values. */
#ifndef RP_BASE_JSON_H
#define RP_BASE_JSON_H

#include "base/text.h"

#include <jansson.h>

#define RP_MAX_JSON_DEPTH 200

/* Parses an object or array from decoded text; a NUL must follow the `length` bytes.
 * A key given twice is an error. Messages give the line and column. NULL means failure. */
json_t *rp_json_parse(const char *bytes, size_t length, rp_error *err);
/* Its two halves, for a document that is checked once and parsed in parts. */
bool rp_json_check_text(const char *bytes, size_t length, rp_error *err);
json_t *rp_json_parse_part(const char *bytes, size_t length, rp_error *err);
/* Appends the value on one line. Reals get just the digits that they need. */
void rp_json_write(rp_text *text, const json_t *value);
/* Appends `, "key": value` for each member. `object` may be NULL. */
void rp_json_write_members(rp_text *text, const json_t *object);

/* A number rounded to 0 to 9 decimals, as an integer if it is whole. NULL means failure. */
json_t *rp_json_rounded(double value, int decimals);
/* A string in which bytes that are not UTF-8 have become U+FFFD. NULL means failure. */
json_t *rp_json_text(const char *string);

typedef struct rp_json_member {
    const char *key;
    json_t *value;
} rp_json_member;

/* RP_JSON_OBJECT({"key", value}, ...) takes every value. It is NULL if one of them is, or on failure. */
#define RP_JSON_OBJECT(...) rp_json_object((const rp_json_member[]){__VA_ARGS__, {NULL, NULL}})
json_t *rp_json_object(const rp_json_member *members);

/* These take `value` even when they fail, and accept the NULL of a failed constructor. */
bool rp_json_set(json_t *object, const char *key, json_t *value, rp_error *err);
bool rp_json_append(json_t *array, json_t *value, rp_error *err);
/* As rp_json_set, and makes *object first if it is NULL. */
bool rp_json_put(json_t **object, const char *key, json_t *value, rp_error *err);
/* A deep copy; NULL copies as NULL. */
bool rp_json_copy(json_t **copy, const json_t *value, rp_error *err);

#endif
