/* jansson parses, and judges, every byte. It is handed a long text in pieces, cut between the items of a
 * list, because its tree is several times the size of ours. It keeps no lines, so those are counted beside
 * it. */
#include "base/json.h"

#include "base/escape.h"

#include <errno.h>
#include <jansson.h>
#include <string.h>

enum { PIECE_BYTES = 1 << 13 };
#define SPACE " \t\r\n"

typedef struct reading {
    const char *bytes;
    const char *at; /* how far values have been converted */
    size_t line;
    rp_value *outer;                     /* a list that holds the document */
    char closers[RP_MAX_JSON_DEPTH + 1]; /* the last `depth` before the NUL close what is open */
    size_t depth;
    rp_error *err;
} reading;

/* Opens the message with the place of the character before `end`. */
static bool fail_at(const reading *r, const char *end)
{
    size_t line = 1, column = 0;
    for (const char *at = r->bytes; at < end; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 0 : column + ((*at & 0xC0) != 0x80);
    }
    rp_error_prefix(r->err, "line %zu, column %zu", line, column);
    r->err->place.line = line;
    return false;
}

/* What a person who edited the file most likely did, judged by the text where parsing stopped. */
static const char *likely_cause(const char *bytes, const char *end, enum json_error_code code)
{
    if (code == json_error_premature_end_of_input)
        return "; the file is cut short, or a bracket is not closed";
    if (code == json_error_numeric_overflow)
        return "; a number that long can be kept as a string";
    if (code == json_error_null_character || code == json_error_null_byte_in_key)
        return "; remove the NUL character from the string";
    if (code == json_error_invalid_utf8)
        return "; the text is not UTF-8, as JSON must be";
    if (code == json_error_duplicate_key)
        return "; remove one of the two";
    if (strstr(bytes, "\n<<<<<<< "))
        return "; the file holds git's conflict markers: settle the merge first";
    const char *start = end;
    while (start > bytes && start[-1] >= '0' && start[-1] <= '9')
        start--;
    if (start < end && start > bytes && start[-1] == ',')
        return "; write decimals with a point, not a comma";
    if (end > bytes && end[-1] == '/')
        return "; JSON has no comments: use a member such as \"x-note\"";
    if (end == bytes || (end[-1] != '}' && end[-1] != ']'))
        return "";
    for (start = end - 1; start > bytes && strchr(SPACE, start[-1]);)
        start--;
    return start > bytes && start[-1] == ',' ? "; remove the comma before it" : "";
}

/* Past a string, a word or number, or any one other byte. */
static const char *token_end(const char *at)
{
    static const bool stands_alone[256] = {
        [0] = 1,   [' '] = 1, ['\t'] = 1, ['\r'] = 1, ['\n'] = 1, ['"'] = 1,
        [','] = 1, [':'] = 1, ['['] = 1,  [']'] = 1,  ['{'] = 1,  ['}'] = 1};
    if (*at == '"') {
        for (at++; *at && *at != '"'; at++)
            at += *at == '\\' && at[1];
        return at + (*at == '"');
    }
    if (stands_alone[(unsigned char)*at++])
        return at;
    while (!stands_alone[(unsigned char)*at])
        at++;
    return at;
}

/* Moves past the first token of the next key or value, in a text that has parsed. */
static void pass_token(reading *r)
{
    const char *at = r->at;
    for (; *at <= ' ' || *at == ',' || *at == ':' || *at == ']' || *at == '}'; at++)
        r->line += *at == '\n';
    r->at = token_end(at);
}

static rp_value *last_child(const rp_value *parent)
{
    return rp_list_count(parent) ? rp_list_at(parent, rp_list_count(parent) - 1)
                                 : rp_object_at(parent, rp_object_count(parent) - 1);
}

static rp_value model_of(const json_t *json)
{
    static const rp_value_type types[] = {
        [JSON_OBJECT] = RP_VALUE_OBJECT,   [JSON_ARRAY] = RP_VALUE_LIST, [JSON_STRING] = RP_VALUE_TEXT,
        [JSON_INTEGER] = RP_VALUE_INTEGER, [JSON_REAL] = RP_VALUE_REAL,  [JSON_TRUE] = RP_VALUE_TRUE,
        [JSON_FALSE] = RP_VALUE_FALSE,     [JSON_NULL] = RP_VALUE_NULL};
    rp_value model = {.type = types[json_typeof(json)]};
    if (json_is_string(json))
        model.text = json_string_value(json);
    else if (json_is_real(json))
        model.real = json_real_value(json);
    else
        model.integer = json_integer_value(json);
    return model;
}

static bool convert_children(reading *r, rp_value *parent, json_t *json, size_t reopened);

static bool convert(reading *r, rp_value *parent, const char *key, json_t *json)
{
    rp_value model = model_of(json);
    if (key)
        pass_token(r);
    pass_token(r);
    model.line = r->line;
    rp_value *value = rp_value_append(parent, key, model, json_string_length(json));
    return value ? model.type < RP_VALUE_LIST || convert_children(r, value, json, 0) : rp_fail_memory(r->err);
}

/* For `reopened` levels down, the first child stands for what the pieces before have left open. */
static bool convert_children(reading *r, rp_value *parent, json_t *json, size_t reopened)
{
    void *member = json_object_iter(json);
    size_t count = member ? json_object_size(json) : json_array_size(json);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++, member = json_object_iter_next(json, member)) {
        const char *key = json_object_iter_key(member);
        json_t *child = key ? json_object_iter_value(member) : json_array_get(json, i);
        if (reopened && i == 0) {
            ok = reopened == 1 || convert_children(r, last_child(parent), child, reopened - 1);
        } else if (reopened && key && rp_object_get(parent, key)) {
            pass_token(r);
            rp_error_set(r->err, "duplicate object key near '\"%.60s\"'; remove one of the two", key);
            ok = fail_at(r, r->at);
        } else {
            ok = convert(r, parent, key, child);
        }
    }
    return ok;
}

/* jansson does not check that its buffer for a token has grown: it drops a byte, and may then crash. So it is
 * first given a string of padding that makes the buffer large enough for all that follows, and is stopped if
 * that fails. The buffer doubles, so with a power of two it does not grow at the padding's last quote. */
enum { PART_QUOTE, PART_PADDING, PART_OPENERS, PART_TEXT, PART_CLOSERS, PART_OUTER_CLOSER, PART_COUNT };

typedef struct piece {
    struct {
        const char *bytes;
        size_t length;
    } parts[PART_COUNT];
    size_t part, offset; /* how far jansson has read */
} piece;

static size_t feed(void *buffer, size_t size, void *context)
{
    piece *p = context;
    for (; p->part < PART_COUNT && p->offset == p->parts[p->part].length; p->part++)
        p->offset = 0;
    if (p->part == PART_COUNT || (p->part <= PART_OPENERS && errno == ENOMEM))
        return 0;
    size_t left = p->parts[p->part].length - p->offset;
    size = size < left ? size : left;
    if (p->part == PART_PADDING)
        memset(buffer, ' ', size);
    else
        memcpy(buffer, p->parts[p->part].bytes + p->offset, size);
    p->offset += size;
    return size;
}

/* Ends the padding, and opens again the brackets that are open. */
static void write_openers(rp_text *text, const reading *r)
{
    const rp_value *open = r->outer;
    rp_text_truncate(text, 0);
    rp_text_add(text, "\",");
    for (size_t i = 0; i < r->depth; i++) {
        open = last_child(open);
        if (open->key) {
            rp_escape_json(text, open->key);
            rp_text_add_char(text, ':');
        }
        rp_text_add_char(text, open->type == RP_VALUE_LIST ? '[' : '{');
    }
    rp_text_add(text, r->depth ? "0" : "");
}

static char *innermost_closer(reading *r)
{
    return &r->closers[RP_MAX_JSON_DEPTH - r->depth];
}

/* Moves *end to the document's end, or to a comma of a list that lies `least` bytes on or more. Raises
 * *longest to the length of the longest token on the way. */
static bool find_cut(reading *r, const char **end, size_t least, size_t *longest)
{
    const char *start = *end, *at = start;
    for (char last = ','; *at;) {
        char mark = *at;
        if (mark == ',' && (size_t)(at - start) >= least && *innermost_closer(r) == ']' &&
            !strchr("[,:", last))
            break;
        const char *token = at;
        at = token_end(token);
        if (mark == ' ' || mark == '\n' || mark == '\t' || mark == '\r')
            continue;
        last = mark;
        *longest = (size_t)(at - token) > *longest ? (size_t)(at - token) : *longest;
        if (mark == '[' || mark == '{') {
            if (r->depth++ == RP_MAX_JSON_DEPTH)
                return rp_fail(r->err, "this is nested more than %d deep, which is the limit",
                               RP_MAX_JSON_DEPTH) ||
                       fail_at(r, at);
            *innermost_closer(r) = mark == '[' ? ']' : '}';
        } else if (!r->depth || ((mark == ']' || mark == '}') && !--r->depth)) {
            break;
        }
    }
    *end = at;
    return true;
}

/* Reads on from *end, and moves it. */
static bool read_piece(reading *r, const char **end, const rp_text *openers)
{
    const char *start = *end;
    size_t reopened = r->depth ? r->depth + 1 : 0, longest = openers->length, padding = 16;
    if (!find_cut(r, end, PIECE_BYTES + openers->length, &longest))
        return false;
    while (2 * padding < longest + 8)
        padding *= 2;
    bool is_cut_short = r->depth && !**end;
    piece p = {.parts = {{"[\"", 2},
                         {NULL, padding},
                         {openers->bytes, openers->length},
                         {start, (size_t)(*end - start)},
                         {innermost_closer(r), is_cut_short ? 0 : r->depth},
                         {"]", !is_cut_short}}};
    json_error_t fault;
    errno = 0;
    json_t *json = json_load_callback(feed, &p, JSON_REJECT_DUPLICATES, &fault);
    if (!json && errno != ENOMEM && fault.text[0]) {
        size_t before = 2 + padding + openers->length, position = (size_t)fault.position;
        const char *stop = position < before                            ? start
                           : position - before < (size_t)(*end - start) ? start + (position - before)
                                                                        : *end;
        rp_error_set(r->err, "%s%s", fault.text, likely_cause(r->bytes, stop, json_error_code(&fault)));
        return fail_at(r, stop);
    }
    bool is_whole = json_string_length(json_array_get(json, 0)) == padding && json_array_remove(json, 0) == 0;
    bool ok = is_whole ? convert_children(r, r->outer, json, reopened) : rp_fail_memory(r->err);
    json_decref(json);
    return ok;
}

rp_value *rp_json_parse(const char *bytes, size_t length, rp_error *err)
{
    reading r = {.bytes = bytes, .at = bytes, .line = 1, .outer = rp_value_new(RP_VALUE_LIST), .err = err};
    rp_text openers = {0};
    const char *end = bytes + strspn(bytes, SPACE);
    bool ok = (*end || rp_fail(err, "is empty, expected JSON")) && (r.outer || rp_fail_memory(err));
    while (ok && (r.depth || !rp_list_count(r.outer))) {
        write_openers(&openers, &r);
        ok = rp_text_ok(&openers, err) && read_piece(&r, &end, &openers);
    }
    end += strspn(end, SPACE);
    if (ok && end < bytes + length) {
        rp_error_set(err, "there is more after the end of the document%s",
                     likely_cause(bytes, end + 1, json_error_unknown));
        ok = fail_at(&r, end + 1);
    }
    rp_value *root = ok ? rp_list_take(r.outer, 0) : NULL;
    rp_value_free(r.outer);
    rp_text_clear(&openers);
    return root;
}
