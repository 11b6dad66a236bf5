#include "base/fields.h"

#include "base/names.h"
#include "base/number.h"

#include <math.h>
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

static void add_found(rp_text *text, const json_t *found)
{
    size_t start = text->length;
    if (found)
        rp_json_write(text, found);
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

/* Opens the message with "PLACE is ", and releases `rest`. */
static void set_error_at(rp_error *err, const rp_where *place, rp_text *rest)
{
    rp_text name = {0};
    if (place)
        rp_where_write(&name, place);
    if (rp_text_ok(&name, err) && rp_text_ok(rest, err))
        rp_error_set(err, "%s is %s", place ? rp_text_string(&name) : "the document", rp_text_string(rest));
    rp_text_clear(&name);
    rp_text_clear(rest);
}

void rp_field_error(rp_error *err, const rp_where *place, const json_t *found, const char *expected, ...)
{
    rp_text rest = {0};
    add_found(&rest, found);
    rp_text_add(&rest, ", expected ");
    va_list arguments;
    va_start(arguments, expected);
    rp_text_vprintf(&rest, expected, arguments);
    va_end(arguments);
    set_error_at(err, place, &rest);
}

json_t *rp_field(const json_t *object, const char *key)
{
    json_t *member = json_object_get(object, key);
    return json_is_null(member) ? NULL : member;
}

bool rp_field_require(const json_t *object, const rp_where *in, const char *key, const char *expected,
                      rp_error *err)
{
    return rp_field(object, key) || rp_fail_field(err, RP_IN_KEY(in, key), NULL, "%s", expected);
}

static bool has_capitals(const char *key)
{
    while (*key && (*key < 'A' || *key > 'Z'))
        key++;
    return *key != '\0';
}

bool rp_field_check_case(const json_t *object, const rp_where *in, const char *const *keys, rp_error *err)
{
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)object, key, member) {
        int meant = has_capitals(key) ? rp_names_find(keys, key) : -1;
        if (meant >= 0 && !json_object_get(object, keys[meant])) {
            rp_text rest = {0};
            rp_text_printf(&rest, "written with capitals, expected \"%s\"", keys[meant]);
            set_error_at(err, RP_IN_KEY(in, key), &rest);
            return false;
        }
    }
    return true;
}

bool rp_field_others(const json_t *object, const rp_where *in, const char *const *keys, json_t **others,
                     rp_error *err)
{
    const char *key;
    json_t *member;
    *others = NULL;
    bool ok = rp_field_check_case(object, in, keys, err);
    json_object_foreach ((json_t *)object, key, member)
        ok = ok && (rp_names_contain(keys, key) || rp_json_put(others, key, json_incref(member), err));
    if (!ok) {
        json_decref(*others);
        *others = NULL;
    }
    return ok;
}

void rp_field_prefix(rp_error *err, const rp_where *place)
{
    rp_text name = {0};
    if (place)
        rp_where_write(&name, place);
    if (rp_text_ok(&name, err) && place)
        rp_error_prefix(err, "%s", rp_text_string(&name));
    rp_text_clear(&name);
}

bool rp_value_is_object(const json_t *value, const rp_where *place, rp_error *err)
{
    return json_is_object(value) || rp_fail_field(err, place, value, "an object");
}

bool rp_value_number(const json_t *found, const rp_where *place, double min, double max, double *value,
                     rp_error *err)
{
    if (!json_is_number(found))
        return rp_fail_field(err, place, found, "a number");
    double number = json_number_value(found);
    if (number < min || number > max)
        return rp_fail_field(err, place, found, "a number from %s to %s", rp_shortest(min).text,
                             rp_shortest(max).text);
    *value = number;
    return true;
}

bool rp_field_number(const json_t *object, const rp_where *in, const char *key, double min, double max,
                     double *value, rp_error *err)
{
    const json_t *found = rp_field(object, key);
    return !found || rp_value_number(found, RP_IN_KEY(in, key), min, max, value, err);
}

bool rp_field_integer(const json_t *object, const rp_where *in, const char *key, int min, int max, int *value,
                      rp_error *err)
{
    double number = *value;
    if (!rp_field_number(object, in, key, min, max, &number, err))
        return false;
    if (number != floor(number))
        return rp_fail_field(err, RP_IN_KEY(in, key), rp_field(object, key), "a whole number");
    *value = (int)number;
    return true;
}

bool rp_field_numbers(const json_t *object, const rp_where *in, const char *key, double min, double max,
                      double *values, size_t count, rp_error *err)
{
    const json_t *found = rp_field(object, key);
    if (!found)
        return true;
    const rp_where *place = RP_IN_KEY(in, key);
    if (!json_is_array(found) || json_array_size(found) != count)
        return rp_fail_field(err, place, found, "a list of %zu numbers", count);
    for (size_t i = 0; i < count; i++)
        if (!rp_value_number(json_array_get(found, i), RP_IN_INDEX(place, i), min, max, &values[i], err))
            return false;
    return true;
}

bool rp_field_bool(const json_t *object, const rp_where *in, const char *key, bool *value, rp_error *err)
{
    const json_t *found = rp_field(object, key);
    if (found && !json_is_boolean(found))
        return rp_fail_field(err, RP_IN_KEY(in, key), found, "true or false");
    if (found)
        *value = json_is_true(found);
    return true;
}

bool rp_field_string(const json_t *object, const rp_where *in, const char *key, const char **value,
                     rp_error *err)
{
    const json_t *found = rp_field(object, key);
    if (found && !json_is_string(found))
        return rp_fail_field(err, RP_IN_KEY(in, key), found, "a string");
    if (found)
        *value = json_string_value(found);
    return true;
}

bool rp_field_choice(const json_t *object, const rp_where *in, const char *key, const char *const *names,
                     int *value, rp_error *err)
{
    const char *name = NULL;
    if (!rp_field_string(object, in, key, &name, err))
        return false;
    if (!name || rp_names_parse(names, name, value, err))
        return true;
    rp_text rest = {0};
    rp_text_add(&rest, err->message);
    set_error_at(err, RP_IN_KEY(in, key), &rest);
    return false;
}

bool rp_field_object(const json_t *object, const rp_where *in, const char *key, json_t **value, rp_error *err)
{
    json_t *found = rp_field(object, key);
    if (found && !rp_value_is_object(found, RP_IN_KEY(in, key), err))
        return false;
    if (found)
        *value = found;
    return true;
}

bool rp_field_array(const json_t *object, const rp_where *in, const char *key, size_t max_count,
                    json_t **value, rp_error *err)
{
    json_t *found = rp_field(object, key);
    if (found && !json_is_array(found))
        return rp_fail_field(err, RP_IN_KEY(in, key), found, "a list");
    if (json_array_size(found) > max_count) {
        rp_text rest = {0};
        rp_text_printf(&rest, "a list of %zu, and the limit is %zu", json_array_size(found), max_count);
        set_error_at(err, RP_IN_KEY(in, key), &rest);
        return false;
    }
    if (found)
        *value = found;
    return true;
}
