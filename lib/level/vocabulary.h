/* vocabulary.h - which names are slips for those that the tables of format.h know. */
#ifndef RP_LEVEL_VOCABULARY_H
#define RP_LEVEL_VOCABULARY_H

#include "level/format.h"

/* The name of the check; `allow` lists it to keep a name that is meant. */
#define RP_MISSPELT "misspelt"

/* The terms of the object, or the objects, that a member holds; NULL if it holds none. */
const rp_member *rp_terms_within(const rp_member *terms, const char *name);

/* Is told of each slip; returning false ends the search. `place->key` is the name that was typed. */
typedef bool rp_slip_sink(void *context, const rp_where *place, const rp_value *value, const char *meant);
/* Searches an object and all that it holds, but for `props` and any object that allows slips. `object` may be
 * NULL. False if the sink said so. */
bool rp_terms_find_slips(const rp_member *terms, const rp_value *object, const rp_where *place,
                         rp_slip_sink *sink, void *context);
/* The term that a name is likely a slip for, or NULL. */
const char *rp_terms_suggest(const rp_member *terms, const char *typed);
/* Whether the object's own `allow` lists RP_MISSPELT. */
bool rp_object_allows_slips(const rp_value *object);

#endif
