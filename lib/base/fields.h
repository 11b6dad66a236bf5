/* fields.h - typed members of objects, with messages such as
 * `events[12].beat is "four", expected a number`.
 * A reader leaves *value alone, and succeeds, when the member is absent or null, or `object` is NULL. */
#ifndef RP_BASE_FIELDS_H
#define RP_BASE_FIELDS_H

#include "base/value.h"

/* A place in a document, kept on the stack and spelled out only for a message. NULL is the top. */
typedef struct rp_where {
    const struct rp_where *parent;
    const char *key; /* NULL for an element of an array */
    size_t index;
    size_t event_line; /* for an event of a level, the line that it was read from; otherwise 0 */
} rp_where;

#define RP_IN_KEY(parent, key) (&(const rp_where){parent, key, 0, 0})
#define RP_IN_INDEX(parent, index) (&(const rp_where){parent, NULL, index, 0})

/* Appends a path, such as events[12].beat. */
void rp_where_write(rp_text *text, const rp_where *place);
/* Fills in what err->place lacks. `near` is the value at fault, or one that holds it, or NULL. */
void rp_error_locate(rp_error *err, const rp_where *place, const rp_value *near);
#define rp_fail_at(err, place, near) (rp_error_locate(err, place, near), false)

/* Says "PLACE is FOUND, expected ...", and sets err->place. A NULL `found` is "missing". */
void rp_field_error(rp_error *err, const rp_where *place, const rp_value *found, const char *expected, ...)
    RP_PRINTF(4, 5);
#define rp_fail_field(err, ...) (rp_field_error(err, __VA_ARGS__), false)

/* As rp_error_prefix, and sets err->place. */
void rp_field_prefix(rp_error *err, const rp_where *place);
#define rp_fail_in_field(err, place) (rp_field_prefix(err, place), false)

/* The member, or NULL if it is absent or null. */
rp_value *rp_field(const rp_value *object, const char *key);
bool rp_field_require(const rp_value *object, const rp_where *in, const char *key, const char *expected,
                      rp_error *err);
/* Refuses a member that is one of the NULL-terminated `keys` in other letter case: it would be ignored. */
bool rp_field_check_case(const rp_value *object, const rp_where *in, const char *const *keys, rp_error *err);

bool rp_field_number(const rp_value *object, const rp_where *in, const char *key, double min, double max,
                     double *value, rp_error *err);
bool rp_field_integer(const rp_value *object, const rp_where *in, const char *key, int min, int max,
                      int *value, rp_error *err);
/* An array of exactly `count` numbers. */
bool rp_field_numbers(const rp_value *object, const rp_where *in, const char *key, double min, double max,
                      double *values, size_t count, rp_error *err);
bool rp_field_bool(const rp_value *object, const rp_where *in, const char *key, bool *value, rp_error *err);
/* One of the NULL-terminated `names`, in any letter case. */
bool rp_field_choice(const rp_value *object, const rp_where *in, const char *key, const char *const *names,
                     int *value, rp_error *err);
/* These three borrow from `object`. */
bool rp_field_string(const rp_value *object, const rp_where *in, const char *key, const char **value,
                     rp_error *err);
bool rp_field_object(const rp_value *object, const rp_where *in, const char *key, rp_value **value,
                     rp_error *err);
bool rp_field_array(const rp_value *object, const rp_where *in, const char *key, size_t max_count,
                    rp_value **value, rp_error *err);

/* For an element of a list, or any value in hand. */
bool rp_expect_object(const rp_value *found, const rp_where *place, rp_error *err);
bool rp_expect_list(const rp_value *found, const rp_where *place, size_t max_count, rp_error *err);
bool rp_expect_number(const rp_value *found, const rp_where *place, double min, double max, double *value,
                      rp_error *err);
bool rp_expect_integer(const rp_value *found, const rp_where *place, int min, int max, int *value,
                       rp_error *err);
bool rp_expect_numbers(const rp_value *found, const rp_where *place, double min, double max, double *values,
                       size_t count, rp_error *err);
bool rp_expect_bool(const rp_value *found, const rp_where *place, bool *value, rp_error *err);
bool rp_expect_string(const rp_value *found, const rp_where *place, const char **value, rp_error *err);
bool rp_expect_choice(const rp_value *found, const rp_where *place, const char *const *names, int *value,
                      rp_error *err);

#endif
