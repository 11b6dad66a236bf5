#include "fight/baked.h"

#include "base/memory.h"
#include "debris/debris.h"

_Static_assert(RP_LOCK_X == 1 && RP_LOCK_Y == 2 && RP_LOCK_Z == 4, "rp_motion has a bit for each axis");

/* Falls that can meet: those of one boss, over one height of ground. */
typedef struct batch {
    rp_debris_piece *pieces; /* each owns its points */
    size_t *falls;
    rp_trajectory *tracks;
    size_t count;
} batch;

static bool gather_points(rp_debris_piece *piece, const rp_fighter *fighter, const rp_fragment *fragment,
                          rp_error *err)
{
    rp_mesh cloud = {0};
    bool ok = true;
    for (size_t i = 0; i < fighter->body->parts.count; i++) {
        const rp_mesh *mesh = &fighter->body->parts.items[i].mesh;
        for (size_t j = 0; ok && fighter->parts[i].left_with == fragment->top && j < mesh->point_count; j++)
            ok = rp_mesh_add_point(&cloud, rp_vec3_sub(mesh->points[j], fragment->mass.centre), err);
    }
    piece->points = cloud.points;
    piece->point_count = cloud.point_count;
    return ok;
}

static double start_of_s(const rp_fight *fight, size_t fall)
{
    return fight->attacks.items[fight->falls.items[fall].attack].time_s;
}

static bool add_piece(batch *b, const rp_fight *fight, size_t index, rp_error *err)
{
    const rp_fall *fall = &fight->falls.items[index];
    const rp_fragment *fragment = &fall->fragment;
    const rp_motion *motion = rp_fall_motion(fight, fall);
    b->falls[b->count] = index;
    rp_debris_piece *piece = &b->pieces[b->count++];
    *piece = (rp_debris_piece){.mass_kg = fragment->mass.mass,
                               .inertia = fragment->mass.inertia,
                               .start_s = start_of_s(fight, index) - start_of_s(fight, b->falls[0]),
                               .pose = fragment->pose,
                               .velocity = fragment->velocity,
                               .spin_rad_s = fragment->spin_rad_s,
                               .linear_damping = motion->linear_damping,
                               .angular_damping = motion->angular_damping,
                               .lock_move = motion->lock_move,
                               .lock_turn = motion->lock_turn};
    return gather_points(piece, &rp_fall_boss(fight, fall)->fighter, fragment, err);
}

static bool can_meet(const rp_fight *fight, size_t first, size_t later)
{
    const rp_fall *a = &fight->falls.items[first], *b = &fight->falls.items[later];
    return rp_fall_boss(fight, a) == rp_fall_boss(fight, b) && a->ground_z == b->ground_z &&
           start_of_s(fight, later) - start_of_s(fight, first) <= RP_DEBRIS_MAX_START_S;
}

static bool is_waiting(const rp_fight *fight, const rp_trajectory *tracks, size_t fall)
{
    return tracks[fall].count == 0 && rp_fall_motion(fight, &fight->falls.items[fall])->simulate;
}

static bool run_batch(batch *b, rp_trajectory *tracks, const rp_fight *fight, size_t first, double fps,
                      rp_error *err)
{
    rp_debris_config config = rp_debris_defaults();
    config.units_per_metre = fight->body_cache.level->units_per_metre;
    config.ground = fight->falls.items[first].ground_z;
    config.fps = fps;
    bool ok = true;
    b->count = 0;
    for (size_t i = first; ok && i < fight->falls.count; i++)
        if (is_waiting(fight, tracks, i) && can_meet(fight, first, i))
            ok = add_piece(b, fight, i, err);
    ok = ok &&
         (rp_debris_simulate(b->tracks, b->pieces, b->count, &config, err) ||
          rp_fail_in(err, "the debris of %s", rp_fall_boss(fight, &fight->falls.items[first])->fighter.name));
    for (size_t i = 0; i < b->count; i++) {
        free((rp_vec3 *)b->pieces[i].points);
        if (ok) {
            tracks[b->falls[i]] = b->tracks[i];
            tracks[b->falls[i]].start_s = start_of_s(fight, b->falls[i]);
        }
    }
    return ok;
}

rp_trajectory *rp_flights_simulate(const rp_fight *fight, double fps, rp_error *err)
{
    size_t room = fight->falls.count + 1;
    batch b = {rp_alloc(room, sizeof *b.pieces, err), rp_alloc(room, sizeof *b.falls, err),
               rp_alloc(room, sizeof *b.tracks, err), 0};
    rp_trajectory *tracks = rp_alloc(room, sizeof *tracks, err);
    bool ok = b.pieces && b.falls && b.tracks && tracks;
    for (size_t i = 0; ok && i < fight->falls.count; i++)
        ok = !is_waiting(fight, tracks, i) || run_batch(&b, tracks, fight, i, fps, err);
    free(b.pieces);
    free(b.falls);
    free(b.tracks);
    if (!ok)
        rp_trajectories_free(tracks, fight->falls.count);
    return ok ? tracks : NULL;
}
