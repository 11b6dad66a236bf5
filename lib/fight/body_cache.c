#include "fight/body_cache.h"

#include "base/memory.h"
#include "level/hit.h"

#include <string.h>

bool rp_body_cache_open(rp_body_cache *cache, const rp_level *level, bool has_shapes, rp_error *err)
{
    *cache = (rp_body_cache){.level = level, .has_shapes = has_shapes};
    json_t *bodies = NULL;
    if (!rp_level_units_per_metre(level, &cache->units_per_metre, err) || !rp_weapons_check(level, err) ||
        !rp_field_object(level->members, NULL, "bodies", &bodies, err))
        return false;
    if (json_object_size(bodies) > RP_MAX_BODIES)
        return rp_fail(err, "there are %zu bodies, and the limit is %d", json_object_size(bodies),
                       RP_MAX_BODIES);
    cache->bodies = rp_alloc(json_object_size(bodies) + 1, sizeof *cache->bodies, err);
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
    if (!rp_body_load(body, cache->level, name, cache->has_shapes ? &cache->triangles : NULL, err)) {
        rp_body_clear(body);
        return NULL;
    }
    cache->count++;
    return body;
}

bool rp_body_cache_load_all(rp_body_cache *cache, rp_error *err)
{
    const char *name;
    json_t *body;
    json_object_foreach (rp_level_member(cache->level, "bodies"), name, body)
        if (!rp_body_cache_body(cache, name, NULL, err))
            return false;
    return true;
}
