/* shatter.h - cut a solid into Voronoi shards. */
#ifndef RP_SHATTER_SHATTER_H
#define RP_SHATTER_SHATTER_H

#include "model/bvh.h"
#include "model/solid.h"

#define RP_SHATTER_MAX_SHARDS 200000
#define RP_SHATTER_VOLUME_TOLERANCE 1e-4 /* the share by which the shards' volumes may miss the solid's */

/* Zeroed but for `count`, it spreads the seeds evenly. */
typedef struct rp_shatter_config {
    size_t count; /* of seeds, from 1 to RP_SHATTER_MAX_SHARDS */
    uint64_t seed;
    double focus;          /* the share of the seeds, from 0 to 1, that gather around the impact */
    rp_vec3 impact;        /* one outside the solid moves to the nearest point of its surface */
    double radius;         /* how far from the impact they gather; 0 for a third of the solid's diagonal */
    const rp_vec3 *places; /* of the seeds, which need not lie inside the solid; NULL scatters them */
} rp_shatter_config;

/* Each shard is closed, connected and in the solid's own axes, but for the pieces of sheets that it carries.
 * Its cut faces are of the material RP_MESH_INSIDE, and have normals and texture coordinates if the solid has
 * any. A cell that holds separate pieces of solid gives a shard for each, and one with sheets alone gives
 * one. Fails rather than lose volume. On failure *shards is zeroed. */
bool rp_shatter(rp_lumps *shards, const rp_solid *solid, const rp_shatter_config *config, rp_error *err);

/* Its first step: config->count points inside the solid, however thin or hollow, and on its sheets if they
 * have a thickness. The trees are of solid->mesh and solid->sheets. */
bool rp_seeds_scatter(rp_vec3 *seeds, const rp_solid *solid, const rp_bvh *lumps, const rp_bvh *sheets,
                      const rp_shatter_config *config, rp_error *err);

#endif
