#include "debris/debris.h"

#include "base/memory.h"
#include "base/random.h"

#define SCATTER 0.25     /* of the speed */
#define AIR_DAMPING 0.05 /* per second */
#define FASTEST_TUMBLE_RAD_S 20

static rp_vec3 scatter(rp_random *random, double most)
{
    rp_vec3 v;
    v.x = rp_random_between(random, -most, most);
    v.y = rp_random_between(random, -most, most);
    v.z = rp_random_between(random, -most, most);
    return v;
}

/* Fills `points` with the shard's, about its centre. */
static rp_debris_piece throw_shard(const rp_lump *shard, rp_vec3 *points, rp_vec3 velocity, rp_random *random)
{
    for (size_t i = 0; i < shard->mesh.point_count; i++)
        points[i] = rp_vec3_sub(shard->mesh.points[i], shard->mass.centre);
    double size = rp_box_diagonal(rp_mesh_bounds(&shard->mesh)), speed = rp_vec3_length(velocity);
    rp_debris_piece piece = {.points = points,
                             .point_count = shard->mesh.point_count,
                             .mass_kg = shard->mass.mass,
                             .inertia = shard->mass.inertia,
                             .pose.position = shard->mass.centre,
                             .velocity = rp_vec3_add(velocity, scatter(random, SCATTER * speed)),
                             .linear_damping = AIR_DAMPING,
                             .angular_damping = AIR_DAMPING};
    piece.spin_rad_s = scatter(random, fmin(speed / size, FASTEST_TUMBLE_RAD_S));
    return piece;
}

bool rp_burst_simulate(rp_trajectory *tracks, const rp_lumps *shards, const rp_burst *burst,
                       const rp_debris_config *config, rp_error *err)
{
    size_t point_count = 0;
    double furthest = 0;
    for (size_t i = 0; i < shards->count; i++) {
        tracks[i] = (rp_trajectory){0};
        point_count += shards->items[i].mesh.point_count;
        furthest = fmax(furthest, rp_vec3_length(rp_vec3_sub(shards->items[i].mass.centre, burst->centre)));
    }
    rp_debris_piece *pieces = rp_alloc(shards->count, sizeof *pieces, err);
    rp_vec3 *points = pieces ? rp_alloc(point_count, sizeof *points, err) : NULL;
    rp_random random = {burst->seed};
    for (size_t i = 0, used = 0; points && i < shards->count; used += pieces[i++].point_count) {
        rp_vec3 away = rp_vec3_sub(shards->items[i].mass.centre, burst->centre);
        double share = furthest > 0 ? 1 - 0.5 * rp_vec3_length(away) / furthest : 0;
        rp_vec3 velocity =
            rp_vec3_scale(rp_vec3_unit(away), share * burst->speed_m_s * config->units_per_metre);
        pieces[i] = throw_shard(&shards->items[i], points + used, velocity, &random);
    }
    bool ok = points && rp_debris_simulate(tracks, pieces, shards->count, config, err);
    free(pieces);
    free(points);
    return ok;
}
