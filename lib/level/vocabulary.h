/* vocabulary.h - the names that each object of a level can hold, and which other names are slips for them.
 * A test holds these to the schema. */
#ifndef RP_LEVEL_VOCABULARY_H
#define RP_LEVEL_VOCABULARY_H

#include "base/fields.h"

/* The name of the check; `allow` lists it to keep a name that is meant. */
#define RP_MISSPELT "misspelt"

/* A list ends with a term that has no name, and goes on with that one's `within`, if any. */
typedef struct rp_term {
    const char *name;
    const struct rp_term *within; /* for an object, or a list of objects */
    bool is_keyed;                /* the objects stand under names that the designer chose */
} rp_term;

/* Of the top level; and of an event, whatever its type. */
extern const rp_term rp_level_terms[], rp_event_terms[];

/* The terms of the object, or the objects, that a member holds; NULL if it holds none. */
const rp_term *rp_terms_within(const rp_term *terms, const char *name);

/* Is told of each slip; returning false ends the search. `place->key` is the name that was typed. */
typedef bool rp_slip_sink(void *context, const rp_where *place, const json_t *value, const char *meant);
/* Searches an object and all that it holds, but for `props` and any object that allows slips. `object` may be
 * NULL. False if the sink said so. */
bool rp_terms_find_slips(const rp_term *terms, const json_t *object, const rp_where *place,
                         rp_slip_sink *sink, void *context);
/* The term that a name is likely a slip for, or NULL. */
const char *rp_terms_suggest(const rp_term *terms, const char *typed);
/* Whether the object's own `allow` lists RP_MISSPELT. */
bool rp_object_allows_slips(const json_t *object);

#endif
