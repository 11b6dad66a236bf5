#include "base/fields.h"

#include "base/names.h"
#include "base/number.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_QUOTED_VALUE = 60 };

void rp_where_write(rp_text *text, const rp_where *place)
{
    if (place->parent)
        rp_where_write(text, place->parent);
    if (place->key)
        rp_text_printf(text, "%s%.60s", place->parent ? "." : "", place->key);
    else
        rp_text_printf(text, "[%zu]", place->index);
}

static void add_found(rp_text *text, const rp_value *found)
{
    size_t start = text->length;
    if (found)
        rp_value_write(text, found);
    else
        rp_text_add(text, "missing");
    if (text->length - start <= LONGEST_QUOTED_VALUE)
        return;
    size_t end = start + LONGEST_QUOTED_VALUE;
    while ((text->bytes[end] & 0xC0) == 0x80) /* not inside a character */
        end--;
    rp_text_truncate(text, end);
    rp_text_add(text, "...");
}

void rp_error_locate(rp_error *err, const rp_where *place, const rp_value *near)
{
    rp_fault_place *at = &err->place;
    if (near && !at->line)
        at->line = near->line;
    if (!place || at->path[0] || err->out_of_memory)
        return;
    rp_text path = {0};
    rp_where_write(&path, place);
    snprintf(at->path, sizeof at->path, "%s", rp_text_string(&path));
    for (; place; place = place->parent) {
        at->item = place->key ? at->item : place->index + 1;
        at->is_event |= place->event_line != 0;
        at->line = at->line ? at->line : place->event_line;
    }
    rp_text_ok(&path, err);
    rp_text_clear(&path);
}

/* Opens the message with "PLACE is ". */
static bool fail_as(rp_error *err, const rp_where *place, const rp_value *near)
{
    rp_text name = {0};
    if (place)
        rp_where_write(&name, place);
    if (rp_text_ok(&name, err))
        rp_error_set(err, "%s is %s", place ? rp_text_string(&name) : "the document", err->message);
    rp_text_clear(&name);
    return rp_fail_at(err, place, near);
}

void rp_field_error(rp_error *err, const rp_where *place, const rp_value *found, const char *expected, ...)
{
    rp_text rest = {0};
    add_found(&rest, found);
    rp_text_add(&rest, ", expected ");
    va_list arguments;
    va_start(arguments, expected);
    rp_text_vprintf(&rest, expected, arguments);
    va_end(arguments);
    if (rp_text_ok(&rest, err)) {
        rp_error_set(err, "%s", rest.bytes);
        fail_as(err, place, found);
    }
    rp_text_clear(&rest);
}

void rp_field_prefix(rp_error *err, const rp_where *place)
{
    rp_text name = {0};
    if (place)
        rp_where_write(&name, place);
    if (rp_text_ok(&name, err) && place)
        rp_error_prefix(err, "%s", rp_text_string(&name));
    rp_text_clear(&name);
    rp_error_locate(err, place, NULL);
}

rp_value *rp_field(const rp_value *object, const char *key)
{
    rp_value *member = rp_object_get(object, key);
    return rp_value_is(member, RP_VALUE_NULL) ? NULL : member;
}

bool rp_field_require(const rp_value *object, const rp_where *in, const char *key, const char *expected,
                      rp_error *err)
{
    return rp_field(object, key) || rp_fail_field(err, RP_IN_KEY(in, key), NULL, "%s", expected) ||
           rp_fail_at(err, NULL, object);
}

bool rp_field_check_case(const rp_value *object, const rp_where *in, const char *const *keys, rp_error *err)
{
    RP_EACH_MEMBER (member, object) {
        int meant = rp_names_find(keys, member->key);
        if (meant >= 0 && !rp_object_get(object, keys[meant])) {
            rp_error_set(err, "written with capitals, expected \"%s\"", keys[meant]);
            return fail_as(err, RP_IN_KEY(in, member->key), member);
        }
    }
    return true;
}

bool rp_expect_object(const rp_value *found, const rp_where *place, rp_error *err)
{
    return rp_value_is(found, RP_VALUE_OBJECT) || rp_fail_field(err, place, found, "an object");
}

bool rp_expect_list(const rp_value *found, const rp_where *place, size_t max_count, rp_error *err)
{
    if (!rp_value_is(found, RP_VALUE_LIST))
        return rp_fail_field(err, place, found, "a list");
    return rp_list_count(found) <= max_count ||
           rp_fail(err, "a list of %zu, and the limit is %zu", rp_list_count(found), max_count) ||
           fail_as(err, place, found);
}

bool rp_expect_number(const rp_value *found, const rp_where *place, double min, double max, double *value,
                      rp_error *err)
{
    if (!rp_value_is_number(found))
        return rp_fail_field(err, place, found, "a number");
    double number = rp_value_number(found);
    if (number < min || number > max)
        return rp_fail_field(err, place, found, "a number from %s to %s", rp_shortest(min).text,
                             rp_shortest(max).text);
    *value = number;
    return true;
}

bool rp_expect_integer(const rp_value *found, const rp_where *place, int min, int max, int *value,
                       rp_error *err)
{
    double number;
    if (!rp_expect_number(found, place, min, max, &number, err))
        return false;
    if (number != floor(number))
        return rp_fail_field(err, place, found, "a whole number");
    *value = (int)number;
    return true;
}

bool rp_expect_numbers(const rp_value *found, const rp_where *place, double min, double max, double *values,
                       size_t count, rp_error *err)
{
    if (rp_list_count(found) != count)
        return rp_fail_field(err, place, found, "a list of %zu numbers", count);
    for (size_t i = 0; i < count; i++)
        if (!rp_expect_number(rp_list_at(found, i), RP_IN_INDEX(place, i), min, max, &values[i], err))
            return false;
    return true;
}

bool rp_expect_bool(const rp_value *found, const rp_where *place, bool *value, rp_error *err)
{
    if (!rp_value_is(found, RP_VALUE_TRUE) && !rp_value_is(found, RP_VALUE_FALSE))
        return rp_fail_field(err, place, found, "true or false");
    *value = rp_value_is(found, RP_VALUE_TRUE);
    return true;
}

bool rp_expect_string(const rp_value *found, const rp_where *place, const char **value, rp_error *err)
{
    if (!rp_value_text(found))
        return rp_fail_field(err, place, found, "a string");
    *value = rp_value_text(found);
    return true;
}

bool rp_expect_choice(const rp_value *found, const rp_where *place, const char *const *names, int *value,
                      rp_error *err)
{
    const char *name;
    return rp_expect_string(found, place, &name, err) &&
           (rp_names_parse(names, name, value, err) || fail_as(err, place, found));
}

bool rp_field_number(const rp_value *object, const rp_where *in, const char *key, double min, double max,
                     double *value, rp_error *err)
{
    const rp_value *found = rp_field(object, key);
    return !found || rp_expect_number(found, RP_IN_KEY(in, key), min, max, value, err);
}

bool rp_field_integer(const rp_value *object, const rp_where *in, const char *key, int min, int max,
                      int *value, rp_error *err)
{
    const rp_value *found = rp_field(object, key);
    return !found || rp_expect_integer(found, RP_IN_KEY(in, key), min, max, value, err);
}

bool rp_field_numbers(const rp_value *object, const rp_where *in, const char *key, double min, double max,
                      double *values, size_t count, rp_error *err)
{
    const rp_value *found = rp_field(object, key);
    return !found || rp_expect_numbers(found, RP_IN_KEY(in, key), min, max, values, count, err);
}

bool rp_field_bool(const rp_value *object, const rp_where *in, const char *key, bool *value, rp_error *err)
{
    const rp_value *found = rp_field(object, key);
    return !found || rp_expect_bool(found, RP_IN_KEY(in, key), value, err);
}

bool rp_field_string(const rp_value *object, const rp_where *in, const char *key, const char **value,
                     rp_error *err)
{
    const rp_value *found = rp_field(object, key);
    return !found || rp_expect_string(found, RP_IN_KEY(in, key), value, err);
}

bool rp_field_choice(const rp_value *object, const rp_where *in, const char *key, const char *const *names,
                     int *value, rp_error *err)
{
    const rp_value *found = rp_field(object, key);
    return !found || rp_expect_choice(found, RP_IN_KEY(in, key), names, value, err);
}

bool rp_field_object(const rp_value *object, const rp_where *in, const char *key, rp_value **value,
                     rp_error *err)
{
    rp_value *found = rp_field(object, key);
    return !found || (rp_expect_object(found, RP_IN_KEY(in, key), err) && (*value = found));
}

bool rp_field_array(const rp_value *object, const rp_where *in, const char *key, size_t max_count,
                    rp_value **value, rp_error *err)
{
    rp_value *found = rp_field(object, key);
    return !found || (rp_expect_list(found, RP_IN_KEY(in, key), max_count, err) && (*value = found));
}
