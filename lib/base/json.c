#include "base/json.h"

#include "base/number.h"
#include "base/utf8.h"

#include <errno.h>
#include <math.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_parse.h>

/* One of yajl's few allocations. They are released together. */
typedef struct block {
    _Alignas(max_align_t) struct block *next;
    size_t size;
} block;

typedef struct parser {
    const char *bytes, *counted_to;
    size_t line;
    yajl_handle yajl;
    block *blocks;
    jmp_buf out_of_memory;
    rp_value *root, *open[RP_MAX_JSON_DEPTH];
    size_t depth;
    rp_text key;
    rp_error *err;
} parser;

/* yajl does not check its allocations, so one that fails must not return to it. */
static void *reallocate(void *context, void *old, size_t size)
{
    parser *p = context;
    block *made = malloc(sizeof *made + size);
    if (!made)
        longjmp(p->out_of_memory, 1);
    *made = (block){p->blocks, size};
    p->blocks = made;
    size_t old_size = old ? ((block *)old - 1)->size : 0;
    return old ? memcpy(made + 1, old, old_size < size ? old_size : size) : made + 1;
}

static void *allocate(void *context, size_t size)
{
    return reallocate(context, NULL, size);
}

static void release_later(void *context, void *old)
{
    (void)context;
    (void)old;
}

static size_t line_at(parser *p, const char *place)
{
    for (; p->counted_to < place; p->counted_to++)
        p->line += *p->counted_to == '\n';
    return p->line;
}

static const char *position(const parser *p)
{
    return p->bytes + yajl_get_bytes_consumed(p->yajl);
}

/* Opens the message with the place of the character before `end`. */
static bool fail_at(parser *p, const char *end)
{
    p->counted_to = p->bytes;
    p->line = 1;
    size_t line = line_at(p, end), column = 0;
    for (; end > p->bytes && end[-1] != '\n'; end--)
        column += (end[-1] & 0xC0) != 0x80;
    rp_error_prefix(p->err, "line %zu, column %zu", line, column);
    p->err->place.line = line;
    return false;
}

static int add(parser *p, rp_value model, size_t length)
{
    model.line = line_at(p, position(p));
    rp_value *value =
        rp_value_append(p->depth ? p->open[p->depth - 1] : NULL, rp_text_string(&p->key), model, length);
    if (!value)
        return rp_fail_memory(p->err);
    if (!p->depth)
        p->root = value;
    if (model.type >= RP_VALUE_LIST)
        p->open[p->depth++] = value;
    return true;
}

static int on_null(void *context)
{
    return add(context, (rp_value){.type = RP_VALUE_NULL}, 0);
}

static int on_boolean(void *context, int flag)
{
    return add(context, (rp_value){.type = flag ? RP_VALUE_TRUE : RP_VALUE_FALSE}, 0);
}

static int on_number(void *context, const char *digits, size_t length)
{
    parser *p = context;
    errno = 0;
    if (strspn(digits, "-0123456789") >= length) {
        long long integer = strtoll(digits, NULL, 10);
        if (errno != ERANGE)
            return add(p, (rp_value){.type = RP_VALUE_INTEGER, .integer = integer}, 0);
    } else {
        double real = rp_strtod(digits, NULL);
        if (isfinite(real))
            return add(p, (rp_value){.type = RP_VALUE_REAL, .real = real}, 0);
    }
    return rp_fail(p->err, "the number is too big; a number that long can be kept as a string");
}

static int on_string(void *context, const unsigned char *bytes, size_t length)
{
    return add(context, (rp_value){.type = RP_VALUE_TEXT, .text = (const char *)bytes}, length);
}

static int on_key(void *context, const unsigned char *bytes, size_t length)
{
    parser *p = context;
    rp_text_truncate(&p->key, 0);
    rp_text_add_bytes(&p->key, bytes, length);
    return rp_text_ok(&p->key, p->err) &&
           (!rp_object_get(p->open[p->depth - 1], rp_text_string(&p->key)) ||
            rp_fail(p->err, "duplicate key \"%.60s\": remove one of the two", rp_text_string(&p->key)));
}

static int open_value(parser *p, rp_value_type type)
{
    if (p->depth == RP_MAX_JSON_DEPTH)
        return rp_fail(p->err, "this is nested more than %d deep, which is the limit", RP_MAX_JSON_DEPTH);
    return add(p, (rp_value){.type = type}, 0);
}

static int on_object(void *context)
{
    return open_value(context, RP_VALUE_OBJECT);
}

static int on_list(void *context)
{
    return open_value(context, RP_VALUE_LIST);
}

static int on_end(void *context)
{
    ((parser *)context)->depth--;
    return true;
}

/* What a person who edited the file most likely did, judged by the text where parsing stopped. */
static const char *likely_cause(const char *bytes, const char *end)
{
    const char *start = end;
    if (strstr(bytes, "\n<<<<<<< "))
        return "; the file holds git's conflict markers: settle the merge first";
    while (start > bytes && start[-1] >= '0' && start[-1] <= '9')
        start--;
    if (start < end && start > bytes && start[-1] == ',')
        return "; write decimals with a point, not a comma";
    if (*end == '/')
        return "; JSON has no comments: use a member such as \"x-note\"";
    if (end == bytes || (end[-1] != '}' && end[-1] != ']'))
        return "";
    for (start = end - 1; start > bytes && strchr(" \t\r\n", start[-1]);)
        start--;
    return start > bytes && start[-1] == ',' ? "; remove the comma before it" : "";
}

static unsigned long escaped_unit(const char *at)
{
    char digits[5] = "";
    if (at[0] != '\\' || at[1] != 'u')
        return ' ';
    return strtoul(memcpy(digits, at + 2, 4), NULL, 16);
}

/* In a text that has parsed: what yajl lets by, though it is no JSON or no character of a C string. */
static const char *find_stray(const char *bytes, rp_error *err)
{
    for (const char *at = bytes; (at = strpbrk(at, "\\\f\v")); at += 2) {
        unsigned long unit = escaped_unit(at);
        if (*at != '\\') {
            rp_error_set(err, "found a control character, expected a space");
            return at;
        }
        if (unit >> 10 == 0xD800 >> 10 && escaped_unit(at + 6) >> 10 == 0xDC00 >> 10) {
            at += 6;
        } else if (!unit || unit >> 11 == 0xD800 >> 11) {
            rp_error_set(err, "found %.6s; remove the %s from the string", at,
                         unit ? "half of a surrogate pair" : "NUL character");
            return at;
        }
    }
    return NULL;
}

static bool parse(parser *p, size_t length)
{
    static const yajl_callbacks callbacks = {.yajl_null = on_null,
                                             .yajl_boolean = on_boolean,
                                             .yajl_number = on_number,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_object,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_end,
                                             .yajl_start_array = on_list,
                                             .yajl_end_array = on_end};
    yajl_alloc_funcs allocator = {allocate, reallocate, release_later, p};
    if (setjmp(p->out_of_memory))
        return rp_fail_memory(p->err);
    p->yajl = yajl_alloc(&callbacks, &allocator, p);
    yajl_config(p->yajl, yajl_dont_validate_strings, 1);
    yajl_config(p->yajl, yajl_allow_trailing_garbage, 1);
    /* With the NUL, which ends a last number in place and is an error anywhere else. */
    yajl_status status = yajl_parse(p->yajl, (const unsigned char *)p->bytes, length + 1);
    const char *last = p->bytes + length, *end = position(p) < last ? position(p) : last;
    if (status == yajl_status_client_canceled)
        return !p->err->out_of_memory && fail_at(p, end);
    if (status == yajl_status_ok && p->root && !p->depth) {
        end += strspn(end, " \t\r\n");
        if (end == last)
            return !(end = find_stray(p->bytes, p->err)) || fail_at(p, end + 1);
        rp_error_set(p->err, "there is more after the end of the document%s", likely_cause(p->bytes, end));
        end++;
    } else if (position(p) > last || (end == last && p->depth && !strchr("]}", end[-1]))) {
        rp_error_set(p->err, "the text ends; the file is cut short, or a bracket is not closed");
    } else {
        const char *reason = (const char *)yajl_get_error(p->yajl, 0, NULL, 0), *colon = strstr(reason, ": ");
        reason = colon ? colon + 2 : reason;
        rp_error_set(p->err, "%.*s%s", (int)strcspn(reason, ".\n"), reason, likely_cause(p->bytes, end));
    }
    return fail_at(p, end);
}

rp_value *rp_json_parse(const char *bytes, size_t length, rp_error *err)
{
    parser p = {.bytes = bytes, .counted_to = bytes, .line = 1, .err = err};
    bool ok = (strspn(bytes, " \t\r\n") < length || rp_fail(err, "is empty, expected JSON")) &&
              (rp_utf8_valid(bytes) || rp_fail(err, "is not UTF-8, as JSON must be")) && parse(&p, length);
    for (block *next; p.blocks; p.blocks = next) {
        next = p.blocks->next;
        free(p.blocks);
    }
    rp_text_clear(&p.key);
    if (!ok)
        rp_value_free(p.root);
    return ok ? p.root : NULL;
}
