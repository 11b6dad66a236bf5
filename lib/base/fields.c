#include "base/fields.h"

#include "base/names.h"
#include "base/number.h"

#include <math.h>
#include <string.h>

enum { LONGEST_QUOTED_VALUE = 60 };

static void add_place(rp_text *text, const rp_where *place)
{
    if (place->parent)
        add_place(text, place->parent);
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

/* Opens the message with "PLACE is ", and releases `rest`. */
static void set_error_at(rp_error *err, const rp_where *place, rp_text *rest)
{
    rp_text name = {0};
    if (place)
        add_place(&name, place);
    if (rp_text_ok(&name, err) && rp_text_ok(rest, err))
        rp_error_set(err, "%s is %s", place ? rp_text_string(&name) : "the document", rp_text_string(rest));
    rp_text_clear(&name);
    rp_text_clear(rest);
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
    set_error_at(err, place, &rest);
}

rp_value *rp_field(const rp_value *object, const char *key)
{
    rp_value *member = rp_object_get(object, key);
    return rp_value_is(member, RP_VALUE_NULL) ? NULL : member;
}

bool rp_field_require(const rp_value *object, const rp_where *in, const char *key, const char *expected,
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

bool rp_field_check_case(const rp_value *object, const rp_where *in, const char *const *keys, rp_error *err)
{
    const char *key;
    rp_value *member;
    RP_EACH_MEMBER (member, object) {
        int meant = has_capitals(key) ? rp_names_find(keys, key) : -1;
        if (meant >= 0 && !rp_object_get(object, keys[meant])) {
            rp_text rest = {0};
            rp_text_printf(&rest, "written with capitals, expected \"%s\"", keys[meant]);
            set_error_at(err, RP_IN_KEY(in, key), &rest);
            return false;
        }
    }
    return true;
}

bool rp_field_others(const rp_value *object, const rp_where *in, const char *const *keys, rp_value **others,
                     rp_error *err)
{
    const char *key;
    rp_value *member;
    *others = NULL;
    bool ok = rp_field_check_case(object, in, keys, err);
    RP_EACH_MEMBER (member, object)
        ok = ok && (rp_names_contain(keys, key) || rp_object_put(others, key, rp_value_clone(member), err));
    if (!ok) {
        rp_value_free(*others);
        *others = NULL;
    }
    return ok;
}

void rp_field_prefix(rp_error *err, const rp_where *place)
{
    rp_text name = {0};
    if (place)
        add_place(&name, place);
    if (rp_text_ok(&name, err) && place)
        rp_error_prefix(err, "%s", rp_text_string(&name));
    rp_text_clear(&name);
}

bool rp_expect_object(const rp_value *value, const rp_where *place, rp_error *err)
{
    return rp_value_is(value, RP_VALUE_OBJECT) || rp_fail_field(err, place, value, "an object");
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

bool rp_field_number(const rp_value *object, const rp_where *in, const char *key, double min, double max,
                     double *value, rp_error *err)
{
    const rp_value *found = rp_field(object, key);
    return !found || rp_expect_number(found, RP_IN_KEY(in, key), min, max, value, err);
}

bool rp_field_integer(const rp_value *object, const rp_where *in, const char *key, int min, int max, int *value,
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

bool rp_field_numbers(const rp_value *object, const rp_where *in, const char *key, double min, double max,
                      double *values, size_t count, rp_error *err)
{
    const rp_value *found = rp_field(object, key);
    if (!found)
        return true;
    const rp_where *place = RP_IN_KEY(in, key);
    if (!rp_value_is(found, RP_VALUE_LIST) || rp_list_count(found) != count)
        return rp_fail_field(err, place, found, "a list of %zu numbers", count);
    for (size_t i = 0; i < count; i++)
        if (!rp_expect_number(rp_list_at(found, i), RP_IN_INDEX(place, i), min, max, &values[i], err))
            return false;
    return true;
}

bool rp_field_bool(const rp_value *object, const rp_where *in, const char *key, bool *value, rp_error *err)
{
    const rp_value *found = rp_field(object, key);
    if (found && !json_is_boolean(found))
        return rp_fail_field(err, RP_IN_KEY(in, key), found, "true or false");
    if (found)
        *value = rp_value_is(found, RP_VALUE_TRUE);
    return true;
}

bool rp_field_string(const rp_value *object, const rp_where *in, const char *key, const char **value,
                     rp_error *err)
{
    const rp_value *found = rp_field(object, key);
    if (found && !rp_value_is(found, RP_VALUE_TEXT))
        return rp_fail_field(err, RP_IN_KEY(in, key), found, "a string");
    if (found)
        *value = rp_value_text(found);
    return true;
}

bool rp_field_choice(const rp_value *object, const rp_where *in, const char *key, const char *const *names,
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

bool rp_field_object(const rp_value *object, const rp_where *in, const char *key, rp_value **value, rp_error *err)
{
    rp_value *found = rp_field(object, key);
    if (found && !rp_expect_object(found, RP_IN_KEY(in, key), err))
        return false;
    if (found)
        *value = found;
    return true;
}

bool rp_field_array(const rp_value *object, const rp_where *in, const char *key, size_t max_count,
                    rp_value **value, rp_error *err)
{
    rp_value *found = rp_field(object, key);
    if (found && !rp_value_is(found, RP_VALUE_LIST))
        return rp_fail_field(err, RP_IN_KEY(in, key), found, "a list");
    if (rp_list_count(found) > max_count) {
        rp_text rest = {0};
        rp_text_printf(&rest, "a list of %zu, and the limit is %zu", rp_list_count(found), max_count);
        set_error_at(err, RP_IN_KEY(in, key), &rest);
        return false;
    }
    if (found)
        *value = found;
    return true;
}
