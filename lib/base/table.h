/* table.h - between an object and a struct, by a table that has a row for each member. */
#ifndef RP_BASE_TABLE_H
#define RP_BASE_TABLE_H

#include "base/fields.h"

/* What a row's field is, in the struct. */
typedef enum rp_storage {
    RP_AS_NOTHING,  /* the table only names it, or leaves it to `finish` */
    RP_AS_NUMBER,   /* a double from `min` to `max` */
    RP_AS_INTEGER,  /* an int, likewise */
    RP_AS_NUMBERS,  /* an array of doubles, likewise */
    RP_AS_FLAG,     /* a bool */
    RP_AS_CHOICE,   /* an int: the index of one of `choices` */
    RP_AS_TEXT,     /* a string that is borrowed from the object */
    RP_AS_OWN_TEXT, /* a string that the struct owns */
    RP_AS_CHARS,    /* an array that holds a string */
    RP_AS_STRUCT,   /* a struct, by the table `within` */
    RP_AS_LIST,     /* an rp_array of up to `max` such structs; or with no table, of arrays of doubles */
    RP_AS_NAMED,    /* the same, from an object. Each struct opens with its name, which is borrowed */
    RP_AS_EXTRAS    /* for the last row: an owned object of the members that no row stores, or NULL */
} rp_storage;

/* How every list starts, whatever its items. */
typedef struct __attribute__((may_alias)) rp_array {
    void *items;
    size_t count, capacity;
} rp_array;

/* Is called with a field, or an item of one, that has just been read from `found`. */
typedef bool rp_finisher(void *field, const rp_value *found, const rp_where *place, rp_error *err);

/* A row with no name ends a table. Its `within`, if any, has further names that are known in the same object,
 * but read into another struct. */
typedef struct rp_member {
    const char *name;
    size_t offset, size; /* the size is the field's, or an item's */
    double min, max;
    double usual;         /* of a number, a flag or a choice that is not stated */
    const char *required; /* if it must be stated: what is expected, for the message */
    const char *const *choices;
    const struct rp_member *within;
    rp_finisher *each, *finish;
    rp_storage storage;
    int decimals;     /* to which a number is written */
    unsigned only;    /* bits for the cases in which a wrong value is an error; 0 for any */
    bool is_optional; /* it is not written when it is 0 or empty */
    bool is_partial;  /* `within` has only the members that are read */
    bool is_lax;      /* its name with capitals is another name, not an error */
} rp_member;

#define RP_ALL_CASES 0x7FFFFFFFU
#define RP_NO_CASE 0x80000000U

/* In this table alone. NULL if no row has the name. */
const rp_member *rp_table_find(const rp_member *table, const char *name);

/* Gives a zeroed struct its usual values. */
void rp_table_init(const rp_member *table, void *record);
/* Sets the fields of the members that `object` states and are not null, and leaves the others. Outside of the
 * `cases` that a row is for, its wrong value is passed over. Clear the struct after a failure too. */
bool rp_table_read(const rp_member *table, void *record, const rp_value *object, const rp_where *place,
                   unsigned cases, rp_error *err);
/* Reads one member of the top level anew; NULL gives its field the usual value. */
bool rp_table_reread(const rp_member *row, void *record, const rp_value *found, rp_error *err);
/* Exchanges one row's field between two structs. */
void rp_table_swap(const rp_member *row, void *record, void *other);
/* An object of the numbers, choices, strings, lists of structs and extras. NULL means that memory ran out. */
rp_value *rp_table_value(const rp_member *table, const void *record);
/* Releases and zeroes what the fields own. */
void rp_table_clear(const rp_member *table, void *record);

#endif
