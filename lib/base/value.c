#include "base/value.h"

#include "base/escape.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/number.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_SEARCHED = 24 }; /* an object with more members gets an index */

struct rp_children {
    rp_index *positions; /* or NULL */
    size_t capacity;
    rp_value *at[]; /* NULL follows the last */
};

static rp_value *make(rp_value model)
{
    return rp_value_append(NULL, NULL, model, 0);
}

rp_value *rp_value_new(rp_value_type type)
{
    return make((rp_value){.type = type});
}

rp_value *rp_value_of_bool(bool flag)
{
    return rp_value_new(flag ? RP_VALUE_TRUE : RP_VALUE_FALSE);
}

rp_value *rp_value_of_integer(int64_t integer)
{
    return make((rp_value){.type = RP_VALUE_INTEGER, .integer = integer});
}

rp_value *rp_value_of_real(double real)
{
    return isfinite(real) ? make((rp_value){.type = RP_VALUE_REAL, .real = real}) : NULL;
}

rp_value *rp_value_rounded(double number, int decimals)
{
    number = rp_round(number, decimals);
    return number == floor(number) && fabs(number) < 1e15 ? rp_value_of_integer((int64_t)number)
                                                          : rp_value_of_real(number);
}

rp_value *rp_value_of_text(const char *text)
{
    rp_text valid = {0};
    rp_escape_invalid(&valid, text);
    rp_value model = {.type = RP_VALUE_TEXT, .text = rp_text_string(&valid)};
    rp_value *value = valid.failed ? NULL : rp_value_append(NULL, NULL, model, valid.length);
    rp_text_clear(&valid);
    return value;
}

static void drop_index(struct rp_children *children)
{
    if (children->positions)
        rp_index_clear(children->positions);
    free(children->positions);
    children->positions = NULL;
}

void rp_value_free(rp_value *value)
{
    if (!value)
        return;
    if (value->type >= RP_VALUE_LIST && value->children) {
        for (size_t i = 0; i < value->count; i++)
            rp_value_free(value->children->at[i]);
        drop_index(value->children);
        free(value->children);
    }
    if (value->frees_key)
        free(value->key);
    free(value);
}

static rp_value *clone_into(rp_value *parent, const rp_value *value, bool *ok)
{
    rp_value *copy =
        rp_value_append(parent, value->key, *value, value->type == RP_VALUE_TEXT ? strlen(value->text) : 0);
    *ok = copy != NULL;
    for (size_t i = 0; *ok && i < value->count; i++)
        clone_into(copy, value->children->at[i], ok);
    return copy;
}

rp_value *rp_value_clone(const rp_value *value)
{
    bool ok = false;
    rp_value *copy = value ? clone_into(NULL, value, &ok) : NULL;
    if (!ok)
        rp_value_free(copy);
    return ok ? copy : NULL;
}

bool rp_value_copy(rp_value **copy, const rp_value *value, rp_error *err)
{
    *copy = rp_value_clone(value);
    return *copy || !value || rp_fail_memory(err);
}

bool rp_value_is_number(const rp_value *value)
{
    return rp_value_is(value, RP_VALUE_INTEGER) || rp_value_is(value, RP_VALUE_REAL);
}

double rp_value_number(const rp_value *value)
{
    return rp_value_is(value, RP_VALUE_REAL) ? value->real : (double)rp_value_integer(value);
}

int64_t rp_value_integer(const rp_value *value)
{
    return rp_value_is(value, RP_VALUE_INTEGER) ? value->integer : 0;
}

const char *rp_value_text(const rp_value *value)
{
    return rp_value_is(value, RP_VALUE_TEXT) ? value->text : NULL;
}

bool rp_value_equal(const rp_value *a, const rp_value *b)
{
    if (!a || !b || a->type != b->type || a->count != b->count)
        return a == b;
    for (size_t i = 0; i < a->count; i++) {
        const rp_value *child = a->children->at[i];
        if (!rp_value_equal(child,
                            a->type == RP_VALUE_LIST ? rp_list_at(b, i) : rp_object_get(b, child->key)))
            return false;
    }
    return a->type == RP_VALUE_TEXT
               ? strcmp(a->text, b->text) == 0
               : rp_value_integer(a) == rp_value_integer(b) && rp_value_number(a) == rp_value_number(b);
}

static bool make_room(rp_value *parent)
{
    struct rp_children *children = parent->children;
    size_t capacity = children ? children->capacity : 0;
    if (parent->count < capacity)
        return true;
    capacity = capacity ? 2 * capacity : 4;
    children = realloc(children, sizeof *children + (capacity + 1) * sizeof(rp_value *));
    if (!children)
        return false;
    if (!parent->children)
        *children = (struct rp_children){0};
    children->at[parent->count] = NULL;
    children->capacity = capacity;
    parent->children = children;
    return true;
}

static void append(rp_value *parent, rp_value *child)
{
    parent->children->at[parent->count++] = child;
    parent->children->at[parent->count] = NULL;
}

size_t rp_list_count(const rp_value *list)
{
    return rp_value_is(list, RP_VALUE_LIST) ? list->count : 0;
}

rp_value *rp_list_at(const rp_value *list, size_t position)
{
    return position < rp_list_count(list) ? list->children->at[position] : NULL;
}

bool rp_list_add(rp_value *list, rp_value *item, rp_error *err)
{
    if (!item || !rp_value_is(list, RP_VALUE_LIST) || !make_room(list)) {
        rp_value_free(item);
        return rp_fail_memory(err);
    }
    append(list, item);
    return true;
}

rp_value *rp_list_take(rp_value *list, size_t position)
{
    rp_value *item = rp_list_at(list, position);
    if (item)
        list->children->at[position] = NULL;
    return item;
}

void rp_list_empty(rp_value *list)
{
    while (rp_list_count(list))
        rp_value_free(list->children->at[--list->count]);
}

size_t rp_object_count(const rp_value *object)
{
    return rp_value_is(object, RP_VALUE_OBJECT) ? object->count : 0;
}

rp_value *const *rp_object_members(const rp_value *object)
{
    static rp_value *const none = NULL;
    return rp_object_count(object) ? object->children->at : &none;
}

rp_value *rp_object_at(const rp_value *object, size_t position)
{
    return position < rp_object_count(object) ? object->children->at[position] : NULL;
}

size_t rp_object_find(const rp_value *object, const char *key)
{
    size_t count = rp_object_count(object), position = 0;
    if (count && object->children->positions) {
        const size_t *found = rp_index_find(object->children->positions, key);
        return found ? *found : count;
    }
    for (; position < count; position++) {
        const char *name = object->children->at[position]->key;
        if (*name == *key && strcmp(name, key) == 0)
            break;
    }
    return position;
}

rp_value *rp_object_get(const rp_value *object, const char *key)
{
    return rp_object_at(object, rp_object_find(object, key));
}

/* An object that has no index, for want of memory or after a removal, is searched. */
static void update_index(rp_value *object)
{
    struct rp_children *children = object->children;
    rp_error err;
    if (!children->positions && object->count > MOST_SEARCHED)
        children->positions = rp_alloc(1, sizeof(rp_index), &err);
    for (rp_index *index; (index = children->positions) && index->count < object->count;)
        if (!rp_index_put(index, children->at[index->count]->key, index->count, &err))
            drop_index(children);
}

rp_value *rp_value_append(rp_value *parent, const char *key, rp_value model, size_t length)
{
    size_t key_size = rp_value_is(parent, RP_VALUE_OBJECT) ? strlen(key) + 1 : 0;
    bool is_text = model.type == RP_VALUE_TEXT;
    rp_value *value =
        !parent || make_room(parent) ? malloc(sizeof *value + key_size + (is_text ? length + 1 : 0)) : NULL;
    if (!value)
        return NULL;
    *value = (rp_value){
        .key = key_size ? memcpy(value + 1, key, key_size) : NULL, .line = model.line, .type = model.type};
    if (is_text) {
        char *text = memcpy((char *)(value + 1) + key_size, model.text, length);
        text[length] = '\0';
        value->text = text;
    } else if (model.type < RP_VALUE_LIST) {
        value->integer = model.integer;
    }
    if (parent)
        append(parent, value);
    if (key_size)
        update_index(parent);
    return value;
}

bool rp_object_set(rp_value *object, const char *key, rp_value *value, rp_error *err)
{
    size_t position = rp_object_find(object, key);
    char *name = value && rp_value_is(object, RP_VALUE_OBJECT) ? strdup(key) : NULL;
    if (!name || (position == object->count && !make_room(object))) {
        free(name);
        rp_value_free(value);
        return rp_fail_memory(err);
    }
    if (value->frees_key)
        free(value->key);
    value->key = name;
    value->frees_key = true;
    if (position < object->count) {
        rp_value_free(object->children->at[position]);
        object->children->at[position] = value;
    } else {
        append(object, value);
        update_index(object);
    }
    return true;
}

bool rp_object_put(rp_value **object, const char *key, rp_value *value, rp_error *err)
{
    if (!*object)
        *object = rp_value_new(RP_VALUE_OBJECT);
    return rp_object_set(*object, key, value, err);
}

rp_value *rp_object_take(rp_value *object, const char *key)
{
    size_t position = rp_object_find(object, key);
    rp_value *member = rp_object_at(object, position);
    if (member) {
        rp_value **at = &object->children->at[position];
        memmove((void *)at, (void *)(at + 1), (object->count-- - position) * sizeof(rp_value *));
        drop_index(object->children);
    }
    return member;
}

void rp_object_remove(rp_value *object, const char *key)
{
    rp_value_free(rp_object_take(object, key));
}

void rp_object_remove_all(rp_value *object, const char *const *keys)
{
    for (; *keys; keys++)
        rp_object_remove(object, *keys);
}

bool rp_object_patch(rp_value **object, const rp_value *changes, rp_error *err)
{
    RP_EACH_MEMBER (change, changes) {
        rp_value *inner = rp_object_get(*object, change->key);
        bool ok = true;
        if (change->type == RP_VALUE_NULL)
            rp_object_remove(*object, change->key);
        else if (change->type != RP_VALUE_OBJECT)
            ok = rp_object_put(object, change->key, rp_value_clone(change), err);
        else
            ok = (rp_value_is(inner, RP_VALUE_OBJECT) ||
                  rp_object_put(object, change->key, inner = rp_value_new(RP_VALUE_OBJECT), err)) &&
                 rp_object_patch(&inner, change, err);
        if (!ok)
            return false;
    }
    return true;
}

rp_value *rp_object_of(const rp_keyed_value *pairs)
{
    rp_value *object = rp_value_new(RP_VALUE_OBJECT);
    for (rp_error err; pairs->key; pairs++) {
        if (!rp_object_set(object, pairs->key, pairs->value, &err)) {
            rp_value_free(object);
            object = NULL;
        }
    }
    return object;
}

rp_value *rp_list_of(rp_value *const *items, size_t count)
{
    rp_value *list = rp_value_new(RP_VALUE_LIST);
    for (rp_error err; count--; items++) {
        if (!rp_list_add(list, *items, &err)) {
            rp_value_free(list);
            list = NULL;
        }
    }
    return list;
}

static void write_real(rp_text *text, double value)
{
    bool is_short = fabs(value) < 1e9 && value != 0 && rp_round(value, 6) == value;
    rp_digits digits = is_short ? rp_decimal(value, 6) : rp_shortest(value);
    rp_text_add(text, digits.text);
    if (!strpbrk(digits.text, ".e"))
        rp_text_add(text, ".0");
}

static void write_children(rp_text *text, const rp_value *parent, const char *separator)
{
    for (size_t i = 0; i < parent->count; i++, separator = ", ") {
        const rp_value *child = parent->children->at[i];
        rp_text_add(text, separator);
        if (parent->type == RP_VALUE_OBJECT) {
            rp_escape_json(text, child->key);
            rp_text_add(text, ": ");
        }
        rp_value_write(text, child);
    }
}

void rp_object_write_members(rp_text *text, const rp_value *object)
{
    if (rp_object_count(object))
        write_children(text, object, ", ");
}

void rp_value_write(rp_text *text, const rp_value *value)
{
    rp_value_type type = value ? value->type : RP_VALUE_NULL;
    if (type >= RP_VALUE_LIST) {
        rp_text_add_char(text, type == RP_VALUE_LIST ? '[' : '{');
        write_children(text, value, "");
        rp_text_add_char(text, type == RP_VALUE_LIST ? ']' : '}');
    } else if (type == RP_VALUE_TEXT) {
        rp_escape_json(text, value->text);
    } else if (type == RP_VALUE_INTEGER) {
        rp_text_printf(text, "%" PRId64, value->integer);
    } else if (type == RP_VALUE_REAL) {
        write_real(text, value->real);
    } else {
        rp_text_add(text, type == RP_VALUE_TRUE ? "true" : type == RP_VALUE_FALSE ? "false" : "null");
    }
}
