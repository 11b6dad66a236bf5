#include "base/index.h"

#include "base/memory.h"
#include "base/random.h"

#include <string.h>

static uint32_t hash_of(const char *key)
{
    return (uint32_t)rp_hash_string(0, key);
}

static uint32_t *bucket_of(const rp_index *index, uint32_t hash)
{
    return &index->buckets[hash & (index->bucket_count - 1)];
}

/* The link that leads to the key's entry, or else the 0 that ends its bucket. */
static uint32_t *link_to(const rp_index *index, const char *key, uint32_t hash)
{
    uint32_t *link = bucket_of(index, hash);
    while (*link && (index->items[*link - 1].hash != hash || strcmp(index->items[*link - 1].key, key) != 0))
        link = &index->items[*link - 1].next;
    return link;
}

size_t *rp_index_find(const rp_index *index, const char *key)
{
    size_t entry = index->count ? *link_to(index, key, hash_of(key)) : 0;
    return entry ? &index->items[entry - 1].value : NULL;
}

bool rp_index_has(const rp_index *index, const char *key)
{
    return rp_index_find(index, key) != NULL;
}

static void link_entry(rp_index *index, size_t position)
{
    uint32_t *bucket = bucket_of(index, index->items[position].hash);
    index->items[position].next = *bucket;
    *bucket = (uint32_t)position + 1;
}

static bool add_buckets(rp_index *index, rp_error *err)
{
    size_t count = index->bucket_count ? 4 * index->bucket_count : 16;
    uint32_t *buckets = rp_alloc(count, sizeof *buckets, err);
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
    uint32_t hash = hash_of(key), found = index->count ? *link_to(index, key, hash) : 0;
    if (found) {
        index->items[found - 1].value = value;
        return true;
    }
    if (index->count == index->bucket_count && !add_buckets(index, err))
        return false;
    rp_index_entry entry = {.key = rp_strdup(key, err), .value = value, .hash = hash};
    if (!entry.key || !RP_APPEND(index, entry, err)) {
        free(entry.key);
        return false;
    }
    link_entry(index, index->count - 1);
    return true;
}

bool rp_index_remove(rp_index *index, const char *key)
{
    uint32_t *link = index->count ? link_to(index, key, hash_of(key)) : NULL;
    if (!link || !*link)
        return false;
    uint32_t entry = *link;
    rp_index_entry gone = index->items[entry - 1];
    *link = gone.next;
    if (entry != index->count--) {
        rp_index_entry last = index->items[index->count];
        *link_to(index, last.key, last.hash) = entry;
        index->items[entry - 1] = last;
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
