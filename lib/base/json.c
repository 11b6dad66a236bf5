#include "base/json.h"

#include "base/escape.h"
#include "base/number.h"

#include <math.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Before parsing, so that a refusal is quick and every later walk of the value may recurse. */
static bool check_depth(const char *bytes, rp_error *err)
{
    int depth = 0;
    bool in_string = false;
    for (const char *at = bytes; *at; at++) {
        if (*at == '"')
            in_string = !in_string;
        else if (in_string)
            at += *at == '\\' && at[1];
        else if (*at == '}' || *at == ']')
            depth--;
        else if ((*at == '{' || *at == '[') && ++depth > RP_MAX_JSON_DEPTH)
            return rp_fail(err, "byte %td is nested more than %d deep, which is the limit", at - bytes + 1,
                           RP_MAX_JSON_DEPTH);
    }
    return true;
}

/* What a person who edited the file most likely did, judged by the text where parsing stopped. */
static const char *likely_cause(const char *bytes, size_t length, const json_error_t *fault)
{
    if (json_error_code(fault) == json_error_premature_end_of_input)
        return "; the file is cut short, or a bracket is not closed";
    if (json_error_code(fault) == json_error_numeric_overflow)
        return "; a number that long can be kept as a string";
    if (json_error_code(fault) == json_error_null_character)
        return "; remove the NUL character from the string";
    if (strstr(bytes, "\n<<<<<<< "))
        return "; the file holds git's conflict markers: settle the merge first";
    size_t end = fault->position > 0 && (size_t)fault->position <= length ? (size_t)fault->position : 0;
    size_t start = end;
    while (start && bytes[start - 1] >= '0' && bytes[start - 1] <= '9')
        start--;
    if (start < end && start >= 2 && bytes[start - 1] == ',')
        return "; write decimals with a point, not a comma";
    if (end && bytes[end - 1] == '/')
        return "; JSON has no comments: use a member such as \"x-note\"";
    if (end && (bytes[end - 1] == '}' || bytes[end - 1] == ']')) {
        size_t before = end - 1;
        while (before && strchr(" \t\r\n", bytes[before - 1]))
            before--;
        if (before && bytes[before - 1] == ',')
            return "; remove the comma before it";
    }
    return "";
}

bool rp_json_check_text(const char *bytes, size_t length, rp_error *err)
{
    if (strspn(bytes, " \t\r\n") == length)
        return rp_fail(err, "is empty, expected JSON");
    return check_depth(bytes, err);
}

/* When its buffer for a token cannot grow, jansson drops a byte and later crashes. So a parse that runs out
 * of memory is finished from a reserve, and its result thrown away. */
static _Alignas(max_align_t) char reserve[1 << 18];
static atomic_size_t reserve_used;
static _Thread_local bool is_parsing, allocation_failed;
static json_malloc_t host_malloc;
static json_free_t host_free;

static void *watched_malloc(size_t size)
{
    void *block = host_malloc(size);
    allocation_failed |= !block;
    if (block || !is_parsing || size > sizeof reserve)
        return block;
    size_t room = (size / sizeof(max_align_t) + 1) * sizeof(max_align_t);
    size_t start = atomic_fetch_add(&reserve_used, room);
    return start + room <= sizeof reserve ? reserve + start : NULL;
}

static void watched_free(void *block)
{
    if ((uintptr_t)block - (uintptr_t)reserve >= sizeof reserve)
        host_free(block);
}

/* Before any thread can be using jansson. */
__attribute__((constructor)) static void watch_allocations(void)
{
    json_get_alloc_funcs(&host_malloc, &host_free);
    json_set_alloc_funcs(watched_malloc, watched_free);
}

json_t *rp_json_parse_part(const char *bytes, size_t length, rp_error *err)
{
    json_error_t fault;
    allocation_failed = false;
    is_parsing = true;
    json_t *value = json_loadb(bytes, length, JSON_REJECT_DUPLICATES, &fault);
    is_parsing = false;
    if (allocation_failed) {
        json_decref(value);
        rp_error_set_memory(err);
        return NULL;
    }
    if (!value)
        rp_error_set(err, "line %d, column %d: %s%s", fault.line, fault.column, fault.text,
                     likely_cause(bytes, length, &fault));
    return value;
}

json_t *rp_json_parse(const char *bytes, size_t length, rp_error *err)
{
    return rp_json_check_text(bytes, length, err) ? rp_json_parse_part(bytes, length, err) : NULL;
}

static void write_real(rp_text *text, double value)
{
    bool is_short = fabs(value) < 1e9 && value != 0 && rp_round(value, 6) == value;
    rp_digits digits = is_short ? rp_decimal(value, 6) : rp_shortest(value);
    rp_text_add(text, digits.text);
    if (!strpbrk(digits.text, ".e"))
        rp_text_add(text, ".0"); /* a real stays a real for readers that tell them apart */
}

static void write_members(rp_text *text, const json_t *object, const char *separator)
{
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)object, key, member) {
        rp_text_add(text, separator);
        rp_escape_json(text, key);
        rp_text_add(text, ": ");
        rp_json_write(text, member);
        separator = ", ";
    }
}

void rp_json_write_members(rp_text *text, const json_t *object)
{
    write_members(text, object, ", ");
}

void rp_json_write(rp_text *text, const json_t *value)
{
    if (json_is_object(value)) {
        rp_text_add_char(text, '{');
        write_members(text, value, "");
        rp_text_add_char(text, '}');
    } else if (json_is_array(value)) {
        rp_text_add_char(text, '[');
        for (size_t i = 0; i < json_array_size(value); i++) {
            if (i)
                rp_text_add(text, ", ");
            rp_json_write(text, json_array_get(value, i));
        }
        rp_text_add_char(text, ']');
    } else if (json_is_string(value)) {
        rp_escape_json(text, json_string_value(value));
    } else if (json_is_integer(value)) {
        rp_text_printf(text, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    } else if (json_is_real(value)) {
        write_real(text, json_real_value(value));
    } else {
        rp_text_add(text, json_is_true(value) ? "true" : json_is_false(value) ? "false" : "null");
    }
}

json_t *rp_json_rounded(double value, int decimals)
{
    value = rp_round(value, decimals);
    return value == floor(value) && fabs(value) < 1e15 ? json_integer((json_int_t)value) : json_real(value);
}

json_t *rp_json_text(const char *string)
{
    rp_text valid = {0};
    rp_escape_invalid(&valid, string);
    json_t *value = valid.failed ? NULL : json_string(rp_text_string(&valid));
    rp_text_clear(&valid);
    return value;
}

json_t *rp_json_object(const rp_json_member *members)
{
    json_t *object = json_object();
    for (; members->key; members++) {
        if (json_object_set_new(object, members->key, members->value) != 0) {
            json_decref(object);
            object = NULL;
        }
    }
    return object;
}

bool rp_json_set(json_t *object, const char *key, json_t *value, rp_error *err)
{
    return json_object_set_new(object, key, value) == 0 || rp_fail_memory(err);
}

bool rp_json_put(json_t **object, const char *key, json_t *value, rp_error *err)
{
    if (!*object)
        *object = json_object();
    return rp_json_set(*object, key, value, err);
}

bool rp_json_append(json_t *array, json_t *value, rp_error *err)
{
    return json_array_append_new(array, value) == 0 || rp_fail_memory(err);
}

bool rp_json_copy(json_t **copy, const json_t *value, rp_error *err)
{
    *copy = json_deep_copy(value);
    return *copy || !value || rp_fail_memory(err);
}
