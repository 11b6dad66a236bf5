#include "fight/body_cache.h"

#include "base/memory.h"

#include <string.h>

bool rp_body_cache_open(rp_body_cache *cache, const rp_level *level, bool has_shapes, rp_error *err)
{
    *cache = (rp_body_cache){.level = level, .has_shapes = has_shapes};
    cache->bodies = rp_alloc(level->bodies.count + 1, sizeof *cache->bodies, err);
    return cache->bodies;
}

void rp_body_cache_clear(rp_body_cache *cache)
{
    for (size_t i = 0; i < cache->count; i++)
        rp_body_clear(&cache->bodies[i]);
    free(cache->bodies);
    *cache = (rp_body_cache){0};
}

const rp_body *rp_body_cache_body(rp_body_cache *cache, const char *name, const rp_where *place,
                                  rp_error *err)
{
    for (size_t i = 0; i < cache->count; i++)
        if (strcmp(cache->bodies[i].name, name) == 0)
            return &cache->bodies[i];
    if (!rp_body_require(cache->level, name, place, err))
        return NULL;
    rp_body *body = &cache->bodies[cache->count];
    if (!rp_body_load(body, cache->level, rp_body_form_find(cache->level, name),
                      cache->has_shapes ? &cache->triangles : NULL, err)) {
        rp_body_clear(body);
        return NULL;
    }
    cache->count++;
    return body;
}

bool rp_body_cache_load_all(rp_body_cache *cache, rp_error *err)
{
    for (size_t i = 0; i < cache->level->bodies.count; i++)
        if (!rp_body_cache_body(cache, cache->level->bodies.items[i].name, NULL, err))
            return false;
    return true;
}
