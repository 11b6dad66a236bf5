/* value.h - data whose shape is not ours to fix: numbers, text, lists, and objects whose members keep their
 * order. A value has one owner. NULL is an absent value, and every getter accepts it. */
#ifndef RP_BASE_VALUE_H
#define RP_BASE_VALUE_H

#include "base/text.h"

#include <stdint.h>

typedef enum rp_value_type {
    RP_VALUE_NULL,
    RP_VALUE_FALSE,
    RP_VALUE_TRUE,
    RP_VALUE_INTEGER, /* 2 and 2.0 are kept apart, for the readers that tell them apart */
    RP_VALUE_REAL,
    RP_VALUE_TEXT,
    RP_VALUE_LIST,
    RP_VALUE_OBJECT
} rp_value_type;

/* Read `key` and `line` freely, and the rest through the calls below. */
typedef struct rp_value {
    char *key;          /* its name, if it is a member of an object */
    unsigned line : 28; /* of the text that it was read from, or 0 */
    unsigned type : 3;
    unsigned frees_key : 1; /* or else it lies in the value's own block */
    uint32_t count;
    union {
        int64_t integer;
        double real;
        const char *text;
        struct rp_children *children;
    };
} rp_value;

/* Constructors give NULL when memory runs out. Whatever takes a value accepts that NULL and fails. */
rp_value *rp_value_new(rp_value_type type); /* null, false, true, or an empty list or object */
rp_value *rp_value_of_bool(bool flag);
rp_value *rp_value_of_integer(int64_t integer);
rp_value *rp_value_of_real(double real);
/* Rounded to 0 to 9 decimals, and an integer if that is whole. */
rp_value *rp_value_rounded(double number, int decimals);
/* Bytes that are not UTF-8 become U+FFFD. */
rp_value *rp_value_of_text(const char *text);
/* For a parser, in one allocation: a value of the type, line and number of `model`, or with `length` bytes of
 * its text. It is appended to `parent`, unless that is NULL; an object must not have the key yet. */
rp_value *rp_value_append(rp_value *parent, const char *key, rp_value model, size_t length);
rp_value *rp_value_clone(const rp_value *value);
/* The same, but NULL copies as NULL. */
bool rp_value_copy(rp_value **copy, const rp_value *value, rp_error *err);
void rp_value_free(rp_value *value);

static inline bool rp_value_is(const rp_value *value, rp_value_type type)
{
    return value && value->type == type;
}

bool rp_value_is_number(const rp_value *value);
/* 0, or NULL, for a value of another type. */
double rp_value_number(const rp_value *value);
int64_t rp_value_integer(const rp_value *value);
const char *rp_value_text(const rp_value *value);
/* The order of members does not count. Two absent values are equal. */
bool rp_value_equal(const rp_value *a, const rp_value *b);

/* To these, what is not a list is an empty one. Items are borrowed. */
size_t rp_list_count(const rp_value *list);
rp_value *rp_list_at(const rp_value *list, size_t position);
/* Takes `item`, even on failure. */
bool rp_list_add(rp_value *list, rp_value *item, rp_error *err);
/* Hands an item to the caller, and leaves NULL in its place. */
rp_value *rp_list_take(rp_value *list, size_t position);
void rp_list_empty(rp_value *list);

/* To these, what is not an object is an empty one. Members are borrowed. */
size_t rp_object_count(const rp_value *object);
rp_value *rp_object_at(const rp_value *object, size_t position);
/* The member's position, or the count if there is none. */
size_t rp_object_find(const rp_value *object, const char *key);
rp_value *rp_object_get(const rp_value *object, const char *key);
/* Takes `value`, even on failure. A member that is there keeps its position; a new one comes last. */
bool rp_object_set(rp_value *object, const char *key, rp_value *value, rp_error *err);
/* The same, and makes *object first if it is NULL. */
bool rp_object_put(rp_value **object, const char *key, rp_value *value, rp_error *err);
/* Hands a member to the caller, or gives NULL. */
rp_value *rp_object_take(rp_value *object, const char *key);
void rp_object_remove(rp_value *object, const char *key);
/* Removes those that the NULL-terminated `keys` name. */
void rp_object_remove_all(rp_value *object, const char *const *keys);
/* Merges a copy of `changes` in, object into object. A null in it removes a member. */
bool rp_object_patch(rp_value **object, const rp_value *changes, rp_error *err);

/* Declares `member` for the loop's body, which must not add or remove any. */
#define RP_EACH_MEMBER(member, object)                                                                   \
    for (rp_value *const *member##_at = rp_object_members(object), *(member); ((member) = *member##_at); \
         member##_at++)
/* Behind it: the members, and then NULL. */
rp_value *const *rp_object_members(const rp_value *object);

typedef struct rp_keyed_value {
    const char *key;
    rp_value *value;
} rp_keyed_value;

/* RP_OBJECT({"key", value}, ...) and RP_LIST(value, ...) take every value, and are NULL if one of them is. */
#define RP_OBJECT(...) rp_object_of((const rp_keyed_value[]){__VA_ARGS__, {NULL, NULL}})
#define RP_LIST(...) rp_list_of((rp_value *[]){__VA_ARGS__}, RP_COUNT(((rp_value *[]){__VA_ARGS__})))
rp_value *rp_object_of(const rp_keyed_value *pairs);
rp_value *rp_list_of(rp_value *const *items, size_t count);

/* Appends the value on one line, in the notation of JSON. Reals get just the digits that they need. */
void rp_value_write(rp_text *text, const rp_value *value);
/* Appends `, "key": value` for each member. */
void rp_object_write_members(rp_text *text, const rp_value *object);

#endif
