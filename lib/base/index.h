/* index.h - a hash table from names to numbers; or, with the numbers ignored, a set of names. */
#ifndef RP_BASE_INDEX_H
#define RP_BASE_INDEX_H

#include "base/error.h"

#include <stdint.h>

typedef struct rp_index_entry {
    char *key; /* owned */
    size_t value;
    uint32_t hash, next; /* the next in its bucket, from 1 */
} rp_index_entry;

/* Starts zeroed. The entries are in the order in which they came, until one is removed. */
typedef struct rp_index {
    rp_index_entry *items;
    size_t count, capacity;
    uint32_t *buckets;
    size_t bucket_count;
} rp_index;

/* The key's number, which may be changed, until the next addition or removal. NULL if it has none. */
size_t *rp_index_find(const rp_index *index, const char *key);
bool rp_index_has(const rp_index *index, const char *key);
/* Adds a copy of the key, or replaces its number. */
bool rp_index_put(rp_index *index, const char *key, size_t value, rp_error *err);
/* Whether it was there. */
bool rp_index_remove(rp_index *index, const char *key);
void rp_index_clear(rp_index *index);

#endif
