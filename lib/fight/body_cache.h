/* body_cache.h - a level's bodies, each loaded once, when it is first asked for. */
#ifndef RP_FIGHT_BODY_CACHE_H
#define RP_FIGHT_BODY_CACHE_H

#include "fight/body.h"

typedef struct rp_body_cache {
    const rp_level *level; /* borrowed: its bodies and weapons must stay as they are */
    bool has_shapes;
    rp_body *bodies; /* with room for all of the level's */
    size_t count, triangles;
} rp_body_cache;

/* Without shapes, bodies are loaded as rp_body_load does with no files.
 * Clear the cache afterwards, even on failure. */
bool rp_body_cache_open(rp_body_cache *cache, const rp_level *level, bool has_shapes, rp_error *err);
void rp_body_cache_clear(rp_body_cache *cache);
/* It stays in place until the cache is cleared. `place` is where the name stood. NULL means failure. */
const rp_body *rp_body_cache_body(rp_body_cache *cache, const char *name, const rp_where *place,
                                  rp_error *err);
bool rp_body_cache_load_all(rp_body_cache *cache, rp_error *err);

#endif
