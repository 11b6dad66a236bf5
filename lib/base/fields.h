/* fields.h - typed members of JSON objects, with messages such as
 * `events[12].beat is "four", expected a number`.
 * A reader leaves *value alone, and succeeds, when the member is absent or null, or `object` is NULL. */
#ifndef RP_BASE_FIELDS_H
#define RP_BASE_FIELDS_H

#include "base/json.h"

/* A place in a document, kept on the stack and spelled out only for a message. NULL is the top. */
typedef struct rp_where {
    const struct rp_where *parent;
    const char *key; /* NULL for an element of an array */
    size_t index;
} rp_where;

#define RP_IN_KEY(parent, key) (&(const rp_where){parent, key, 0})
#define RP_IN_INDEX(parent, index) (&(const rp_where){parent, NULL, index})

/* Appends a place that is not the top, as in `events[12].beat`. */
void rp_where_write(rp_text *text, const rp_where *place);

/* Says "PLACE is FOUND, expected ...". A NULL `found` is "missing". */
void rp_field_error(rp_error *err, const rp_where *place, const json_t *found, const char *expected, ...)
    RP_PRINTF(4, 5);
#define rp_fail_field(err, ...) (rp_field_error(err, __VA_ARGS__), false)

/* As rp_error_prefix. */
void rp_field_prefix(rp_error *err, const rp_where *place);
#define rp_fail_in_field(err, place) (rp_field_prefix(err, place), false)

/* The member, or NULL if it is absent or null. */
json_t *rp_field(const json_t *object, const char *key);
bool rp_field_require(const json_t *object, const rp_where *in, const char *key, const char *expected,
                      rp_error *err);
/* Refuses a member that is one of the NULL-terminated `keys` in other letter case: it would be ignored. */
bool rp_field_check_case(const json_t *object, const rp_where *in, const char *const *keys, rp_error *err);

/* Gathers the members that are not among the NULL-terminated `keys`, after rp_field_check_case.
 * *others is a new object, or NULL if there are none. */
bool rp_field_others(const json_t *object, const rp_where *in, const char *const *keys, json_t **others,
                     rp_error *err);

bool rp_field_number(const json_t *object, const rp_where *in, const char *key, double min, double max,
                     double *value, rp_error *err);
bool rp_field_integer(const json_t *object, const rp_where *in, const char *key, int min, int max, int *value,
                      rp_error *err);
/* An array of exactly `count` numbers. */
bool rp_field_numbers(const json_t *object, const rp_where *in, const char *key, double min, double max,
                      double *values, size_t count, rp_error *err);
bool rp_field_bool(const json_t *object, const rp_where *in, const char *key, bool *value, rp_error *err);
/* One of the NULL-terminated `names`, in any letter case. */
bool rp_field_choice(const json_t *object, const rp_where *in, const char *key, const char *const *names,
                     int *value, rp_error *err);
/* These three borrow from `object`. */
bool rp_field_string(const json_t *object, const rp_where *in, const char *key, const char **value,
                     rp_error *err);
bool rp_field_object(const json_t *object, const rp_where *in, const char *key, json_t **value,
                     rp_error *err);
bool rp_field_array(const json_t *object, const rp_where *in, const char *key, size_t max_count,
                    json_t **value, rp_error *err);

/* For an element of an array, or any value in hand. */
bool rp_value_is_object(const json_t *value, const rp_where *place, rp_error *err);
bool rp_value_number(const json_t *found, const rp_where *place, double min, double max, double *value,
                     rp_error *err);

#endif
