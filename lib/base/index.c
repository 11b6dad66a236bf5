#include "base/index.h"

#include "base/memory.h"
#include "base/random.h"

#include <string.h>

static size_t *bucket_of(const rp_index *index, const char *key)
{
    return &index->buckets[rp_hash_string(0, key) & (index->bucket_count - 1)];
}

/* The link that leads to the key's entry, or else the 0 that ends its bucket. */
static size_t *link_to(const rp_index *index, const char *key)
{
    size_t *link = bucket_of(index, key);
    while (*link && strcmp(index->items[*link - 1].key, key) != 0)
        link = &index->items[*link - 1].next;
    return link;
}

size_t *rp_index_find(const rp_index *index, const char *key)
{
    size_t entry = index->count ? *link_to(index, key) : 0;
    return entry ? &index->items[entry - 1].value : NULL;
}

bool rp_index_has(const rp_index *index, const char *key)
{
    return rp_index_find(index, key) != NULL;
}

static void link_entry(rp_index *index, size_t position)
{
    size_t *bucket = bucket_of(index, index->items[position].key);
    index->items[position].next = *bucket;
    *bucket = position + 1;
}

static bool add_buckets(rp_index *index, rp_error *err)
{
    size_t count = index->bucket_count ? 4 * index->bucket_count : 16;
    size_t *buckets = rp_alloc(count, sizeof *buckets, err);
    if (!buckets)
        return false;
    free(index->buckets);
    index->buckets = buckets;
    index->bucket_count = count;
    for (size_t i = 0; i < index->count; i++)
        link_entry(index, i);
    return true;
}

bool rp_index_put(rp_index *index, const char *key, size_t value, rp_error *err)
{
    size_t *found = rp_index_find(index, key);
    if (found) {
        *found = value;
        return true;
    }
    if (index->count == index->bucket_count && !add_buckets(index, err))
        return false;
    rp_index_entry entry = {.key = rp_strdup(key, err), .value = value};
    if (!entry.key || !RP_APPEND(index, entry, err)) {
        free(entry.key);
        return false;
    }
    link_entry(index, index->count - 1);
    return true;
}

bool rp_index_remove(rp_index *index, const char *key)
{
    size_t *link = index->count ? link_to(index, key) : NULL;
    if (!link || !*link)
        return false;
    size_t entry = *link;
    rp_index_entry gone = index->items[entry - 1];
    *link = gone.next;
    if (entry != index->count--) {
        *link_to(index, index->items[index->count].key) = entry;
        index->items[entry - 1] = index->items[index->count];
    }
    free(gone.key);
    return true;
}

void rp_index_clear(rp_index *index)
{
    for (size_t i = 0; i < index->count; i++)
        free(index->items[i].key);
    free(index->items);
    free(index->buckets);
    *index = (rp_index){0};
}
