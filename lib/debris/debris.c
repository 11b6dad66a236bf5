/* debris.c - step the world, let pieces come to rest, and sample their tracks. */
#include "debris/debris.h"

#include "base/memory.h"
#include "debris/world.h"

#include <limits.h>

#define LARGEST 1e15 /* of any length, speed, mass or damping: their products must not overflow */
#define SMALLEST_KG 1e-30
#define SMALLEST_RADIUS 1e-12
#define FASTEST_SPIN_RAD_S 1e5
#define ROLLING_DAMPING 2.0 /* per second, while a piece touches anything */

/* A piece rests once none of it has strayed this far, or a fortieth of its radius, for a quarter second. */
#define STILL_M 0.005
enum { STILL_STEPS = RP_DEBRIS_STEP_HZ / 4 };

rp_debris_config rp_debris_defaults(void)
{
    return (rp_debris_config){.units_per_metre = 100,
                              .up = RP_UP_Z,
                              .gravity_m_s2 = 9.81,
                              .friction = 0.6,
                              .bounce = 0.3,
                              .collide = true,
                              .fps = 60,
                              .duration_s = 5};
}

static bool check_range(const char *what, double value, double low, double high, rp_error *err)
{
    return (value >= low && value <= high) ||
           rp_fail(err, "%s is %g, expected %g to %g", what, value, low, high);
}

static bool check_size(const rp_debris_config *c, size_t count, rp_error *err)
{
    return check_range("the number of pieces to simulate", (double)count, 0, RP_DEBRIS_MAX_PIECES, err) &&
           check_range("pieces times frames", (double)count * c->fps * c->duration_s, 0, RP_DEBRIS_MAX_POSES,
                       err);
}

static bool check_piece(const rp_debris_piece *piece, rp_error *err)
{
    rp_quat q = piece->pose.rotation;
    bool sane = piece->point_count > 0 && rp_vec3_within(piece->pose.position, LARGEST) &&
                rp_vec3_within((rp_vec3){q.x, q.y, q.z}, 2) && fabs(q.w) <= 2 &&
                rp_vec3_within(piece->velocity, LARGEST) && rp_vec3_within(piece->spin_rad_s, LARGEST);
    for (size_t i = 0; sane && i < piece->point_count; i++)
        sane = rp_vec3_within(piece->points[i], LARGEST);
    for (int i = 0; sane && i < 3; i++)
        sane = rp_vec3_within(piece->inertia.row[i], LARGEST * LARGEST * LARGEST);
    return (sane || rp_fail(err, "its shape, place, speed, spin or inertia is missing or absurdly large")) &&
           check_range("its mass", piece->mass_kg, SMALLEST_KG, LARGEST, err) &&
           check_range("its start", piece->start_s, -RP_DEBRIS_MAX_START_S, RP_DEBRIS_MAX_START_S, err) &&
           check_range("its linear damping", piece->linear_damping, 0, LARGEST, err) &&
           check_range("its angular damping", piece->angular_damping, 0, LARGEST, err);
}

static rp_vec3 unlocked(rp_vec3 v, unsigned locks)
{
    return (rp_vec3){locks & RP_LOCK_X ? 0 : v.x, locks & RP_LOCK_Y ? 0 : v.y, locks & RP_LOCK_Z ? 0 : v.z};
}

static rp_vec3 at_most(rp_vec3 v, double length)
{
    return rp_vec3_length(v) > length ? rp_vec3_scale(rp_vec3_unit(v), length) : v;
}

static void set_motion(rp_rigid *body, rp_vec3 velocity, rp_vec3 spin)
{
    body->velocity = at_most(unlocked(velocity, body->piece->lock_move), LARGEST);
    body->spin = at_most(unlocked(spin, body->piece->lock_turn), FASTEST_SPIN_RAD_S);
}

static void make_body(rp_rigid *body, const rp_debris_piece *piece)
{
    body->piece = piece;
    body->pose = body->still_pose = (rp_transform){piece->pose.position, rp_quat_unit(piece->pose.rotation)};
    body->first_step = lround(piece->start_s * RP_DEBRIS_STEP_HZ);
    body->radius = SMALLEST_RADIUS;
    for (size_t i = 0; i < piece->point_count; i++)
        body->radius = fmax(body->radius, rp_vec3_length(piece->points[i]));
    rp_convex_from_points(&body->hull, piece->points, piece->point_count);
}

static bool add_frame(rp_trajectory *track, rp_transform pose, rp_error *err)
{
    if (!RP_RESERVE(track->poses, track->capacity, track->count + 1, err))
        return false;
    track->poses[track->count++] = pose;
    return true;
}

/* Starts the pieces whose time has come and retires those whose time is up. Returns the first step from this
 * one on in which anything moves, or LONG_MAX. */
static long roll_call(rp_world *world, long step)
{
    long last_age = (long)ceil(world->config->duration_s * RP_DEBRIS_STEP_HZ), next = LONG_MAX;
    for (rp_rigid *body = world->bodies; body < world->bodies + world->count; body++) {
        if (body->state == RP_RIGID_WAITING && body->first_step <= step) {
            body->state = RP_RIGID_MOVING;
            set_motion(body, body->piece->velocity, body->piece->spin_rad_s);
        }
        if (step - body->first_step >= last_age && body->state == RP_RIGID_MOVING)
            body->state = RP_RIGID_GONE;
        if (step - body->first_step >= last_age && body->state == RP_RIGID_RESTING)
            body->state = RP_RIGID_FIXED;
        if (body->state == RP_RIGID_MOVING)
            next = step;
        if (body->state == RP_RIGID_WAITING && body->first_step < next)
            next = body->first_step;
    }
    return next;
}

static rp_vec3 gravity_step(const rp_debris_config *config)
{
    return rp_vec3_scale(rp_vec3_up(config->up),
                         -config->gravity_m_s2 * config->units_per_metre * RP_DEBRIS_STEP_S);
}

static void accelerate(const rp_debris_config *config, rp_rigid *body)
{
    double angular_damping = body->piece->angular_damping + (body->touches ? ROLLING_DAMPING : 0);
    rp_vec3 velocity = rp_vec3_add(body->velocity, gravity_step(config));
    set_motion(body, rp_vec3_scale(velocity, exp(-body->piece->linear_damping * RP_DEBRIS_STEP_S)),
               rp_vec3_scale(body->spin, exp(-angular_damping * RP_DEBRIS_STEP_S)));
}

static void move(const rp_world *world, rp_rigid *body)
{
    set_motion(body, body->velocity, body->spin);
    rp_vec3 velocity = body->velocity;
    if (!body->touches) { /* the step's mean velocity, for a true parabola */
        double kept = exp(-body->piece->linear_damping * RP_DEBRIS_STEP_S);
        velocity = rp_vec3_add_scaled(velocity, unlocked(gravity_step(world->config), body->piece->lock_move),
                                      -kept / 2);
    }
    rp_quat turn = rp_quat_from_turn(rp_vec3_scale(body->spin, RP_DEBRIS_STEP_S));
    double sunk = rp_world_ground_stops(world, body) ? fmin(0, rp_world_clearance(world, body)) : 0;
    body->pose = (rp_transform){rp_vec3_add_scaled(body->pose.position, velocity, RP_DEBRIS_STEP_S),
                                rp_quat_unit(rp_quat_multiply(turn, body->pose.rotation))};
    /* Under a heavy piece a light one would be pressed in. One that starts in the ground rises slowly. */
    double deeper = rp_world_ground_stops(world, body) ? sunk - rp_world_clearance(world, body) : 0;
    if (deeper > 0)
        body->pose.position = rp_vec3_add_scaled(body->pose.position, rp_vec3_up(world->config->up), deeper);
}

static void settle(const rp_debris_config *config, rp_rigid *body)
{
    rp_quat turned = rp_quat_multiply(body->pose.rotation, rp_quat_inverse(body->still_pose.rotation));
    double strayed = sqrt(rp_vec3_distance_squared(body->pose.position, body->still_pose.position)) +
                     2 * body->radius * rp_vec3_length((rp_vec3){turned.x, turned.y, turned.z});
    bool falls = rp_vec3_length(unlocked(gravity_step(config), body->piece->lock_move)) > 0;
    if (strayed > STILL_M * config->units_per_metre && strayed > body->radius / 40) {
        body->still_pose = body->pose;
        body->still_steps = 0;
    } else if (++body->still_steps >= STILL_STEPS && (body->touches || !falls)) {
        body->state = RP_RIGID_RESTING;
        body->velocity = body->spin = (rp_vec3){0, 0, 0};
    }
}

/* Adds the frames up to the end of a step, which is the piece's `age`th. Those of a rest come first. */
static bool record(rp_trajectory *track, const rp_rigid *body, rp_transform before, long age,
                   double duration_s, rp_error *err)
{
    size_t most = (size_t)(duration_s * track->fps + 1e-9) + 1;
    track->rests = body->state == RP_RIGID_RESTING;
    while (track->count < most) {
        double t = (double)track->count * RP_DEBRIS_STEP_HZ / track->fps - (double)(age - 1);
        if (t > 1)
            return !track->rests || add_frame(track, body->pose, err);
        if (!add_frame(track,
                       t <= 0   ? before
                       : t == 1 ? body->pose
                                : rp_transform_between(before, body->pose, t),
                       err))
            return false;
    }
    return true;
}

static bool run_step(rp_world *world, rp_solver *solver, long step, rp_trajectory *tracks, rp_error *err)
{
    for (size_t i = 0; i < world->count; i++)
        if (world->bodies[i].state == RP_RIGID_MOVING)
            accelerate(world->config, &world->bodies[i]);
    if (!rp_world_find_contacts(world, err) || !rp_solver_step(solver, world, err))
        return false;
    for (size_t i = 0; i < world->count; i++) {
        rp_rigid *body = &world->bodies[i];
        if (body->state != RP_RIGID_MOVING)
            continue;
        rp_transform before = body->pose;
        move(world, body);
        settle(world->config, body);
        if (!record(&tracks[i], body, before, step + 1 - body->first_step, world->config->duration_s, err))
            return false;
    }
    return true;
}

static bool run(rp_world *world, rp_trajectory *tracks, rp_error *err)
{
    rp_solver *solver = rp_solver_open(world, err);
    if (!solver)
        return false;
    bool ok = true;
    for (long step = -(long)RP_DEBRIS_MAX_START_S * RP_DEBRIS_STEP_HZ; ok && step != LONG_MAX;) {
        long next = roll_call(world, step);
        if (next == step)
            ok = run_step(world, solver, next++, tracks, err);
        step = next;
    }
    rp_solver_close(solver);
    return ok;
}

bool rp_debris_simulate(rp_trajectory *tracks, const rp_debris_piece *pieces, size_t count,
                        const rp_debris_config *config, rp_error *err)
{
    for (size_t i = 0; i < count; i++)
        tracks[i] = (rp_trajectory){.start_s = pieces[i].start_s, .fps = config->fps};
    rp_world world = {.config = config, .count = count};
    world.bodies = check_size(config, count, err) ? rp_alloc(count, sizeof *world.bodies, err) : NULL;
    bool ok = world.bodies != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        ok = check_piece(&pieces[i], err) || rp_fail_in(err, "piece %zu", i);
        if (ok)
            make_body(&world.bodies[i], &pieces[i]);
        ok = ok && (world.bodies[i].low_points = rp_alloc(pieces[i].point_count, sizeof(uint32_t), err)) &&
             add_frame(&tracks[i], world.bodies[i].pose, err);
    }
    ok = ok && run(&world, tracks, err);
    for (size_t i = 0; !ok && i < count; i++)
        rp_trajectory_clear(&tracks[i]);
    for (size_t i = 0; world.bodies && i < count; i++)
        free(world.bodies[i].low_points);
    free(world.bodies);
    free(world.contacts.items);
    free(world.pairs.items);
    free(world.earlier_pairs.items);
    free(world.near_ground.items);
    return ok;
}
