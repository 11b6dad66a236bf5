/* contacts.c - contacts with the ground and between pieces. ODE's own test for convex shapes gives one
 * point, and only once they overlap: piles would tremble, and fast pieces pass through each other. */
#include "base/memory.h"
#include "debris/debris.h"
#include "debris/world.h"
#include "model/box_tree.h"

#define SKIN 0.02    /* of a body's radius: anything as close as this touches it */
#define RECOVERY 0.2 /* the share of an overlap that one step undoes */
#define FASTEST_RECOVERY_M_S 0.5
#define WAKING_SPEED_M_S 0.4
#define SLOWEST_BOUNCE_M_S 0.5
#define LOW_TURN_RAD 0.3

enum { FEW_POINTS = 128 };

/* A place where two bodies have touched, in the axes of each. */
typedef struct anchor {
    rp_vec3 on_a, on_b;
} anchor;

typedef struct rp_rigid_pair {
    uint32_t a, b; /* a < b */
    rp_vec3 normal;
    double allowed_overlap; /* the least that they have had since they met */
    double width, drift;    /* their gap when it was last measured, and how far they may have moved since */
    anchor anchors[RP_CONTACTS_PER_PAIR];
    size_t anchor_count;
} pair;

typedef struct rp_ground_point {
    size_t point;
    rp_vec3 at;
    double height, speed; /* above the ground, and towards it */
    double merit;
} ground_point;

static rp_vec3 velocity_at(const rp_rigid *body, rp_vec3 point)
{
    return rp_vec3_add(body->velocity, rp_vec3_cross(body->spin, rp_vec3_sub(point, body->pose.position)));
}

/* The furthest that turning takes a point of the body in one step. */
static double swing(const rp_rigid *body)
{
    return body->radius * fmin(2, rp_vec3_length(body->spin) * RP_DEBRIS_STEP_S);
}

static double least_speed(const rp_world *world, double gap)
{
    double fastest = FASTEST_RECOVERY_M_S * world->config->units_per_metre;
    return gap >= 0 ? -gap / RP_DEBRIS_STEP_S : fmin(-gap * RECOVERY / RP_DEBRIS_STEP_S, fastest);
}

bool rp_world_ground_stops(const rp_world *world, const rp_rigid *body)
{
    unsigned upright = world->config->up == RP_UP_Y ? RP_LOCK_Y : RP_LOCK_Z;
    return isfinite(world->config->ground) && !(body->piece->lock_move & upright);
}

static double centre_height(const rp_world *world, const rp_rigid *body)
{
    return rp_vec3_dot(body->pose.position, rp_vec3_up(world->config->up)) - world->config->ground;
}

/* Returns the way up in the body's own axes. The list holds the lowest point, and all within a skin of it,
 * until the body has turned by LOW_TURN_RAD. */
static rp_vec3 list_low_points(const rp_world *world, rp_rigid *body)
{
    const rp_vec3 *points = body->piece->points;
    size_t count = body->piece->point_count;
    rp_vec3 own_up = rp_quat_rotate(rp_quat_inverse(body->pose.rotation), rp_vec3_up(world->config->up));
    if (body->low_count > 0 &&
        (count <= FEW_POINTS || rp_vec3_distance_squared(own_up, body->low_up) < LOW_TURN_RAD * LOW_TURN_RAD))
        return own_up;
    size_t lowest = 0;
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        double along = rp_vec3_dot(points[i], own_up);
        lowest = along < least ? i : lowest;
        least = along < least ? along : least;
    }
    body->low_up = own_up;
    body->low_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        double above = rp_vec3_dot(points[i], own_up) - least - SKIN * body->radius;
        body->low_points[body->low_count] = i;
        body->low_count += count <= FEW_POINTS || above <= 0 ||
                           above * above <= LOW_TURN_RAD * LOW_TURN_RAD *
                                                rp_vec3_distance_squared(points[i], points[lowest]);
    }
    return own_up;
}

double rp_world_clearance(const rp_world *world, rp_rigid *body)
{
    double height = centre_height(world, body), lowest = INFINITY;
    if (height > body->radius)
        return height;
    rp_vec3 own_up = list_low_points(world, body);
    for (size_t i = 0; i < body->low_count; i++) {
        double along = rp_vec3_dot(body->piece->points[body->low_points[i]], own_up);
        lowest = along < lowest ? along : lowest;
    }
    return height + lowest;
}

/* Lists the points that are at the ground, or will be after this step. */
static bool find_near_ground(rp_world *world, rp_rigid *body, rp_error *err)
{
    rp_vec3 up = rp_vec3_up(world->config->up);
    double height = centre_height(world, body), falling = -rp_vec3_dot(body->velocity, up);
    double skin = SKIN * body->radius;
    world->near_ground.count = 0;
    if (height - fmax(0, falling) * RP_DEBRIS_STEP_S > body->radius + skin)
        return true;
    rp_quat inverse = rp_quat_inverse(body->pose.rotation);
    rp_vec3 own_up = list_low_points(world, body),
            own_fall = rp_quat_rotate(inverse, rp_vec3_cross(body->spin, up));
    for (size_t low = 0; low < body->low_count; low++) {
        size_t i = body->low_points[low];
        rp_vec3 point = body->piece->points[i];
        double above = height + rp_vec3_dot(point, own_up), speed = falling + rp_vec3_dot(point, own_fall);
        double after = above - (speed > 0 ? speed : 0) * RP_DEBRIS_STEP_S;
        if (after < skin &&
            !RP_APPEND(&world->near_ground, ((ground_point){i, point, above, speed, -after}), err))
            return false;
    }
    return true;
}

/* Moves to the front the point that sinks most, and then those that stand widest apart without being much
 * higher. */
static size_t choose_supports(ground_point *points, size_t count)
{
    enum { HEIGHT_PENALTY = 20 };
    size_t chosen = 0;
    for (; chosen < count && chosen < RP_CONTACTS_PER_PAIR; chosen++) {
        size_t best = chosen;
        for (size_t i = chosen; i < count; i++) {
            if (chosen > 0) {
                double apart = sqrt(rp_vec3_distance_squared(points[i].at, points[chosen - 1].at));
                double merit = apart - HEIGHT_PENALTY * points[i].height;
                points[i].merit = chosen == 1 || merit < points[i].merit ? merit : points[i].merit;
            }
            best = points[i].merit > points[best].merit ? i : best;
        }
        ground_point swapped = points[chosen];
        points[chosen] = points[best];
        points[best] = swapped;
    }
    return chosen;
}

/* One step brings a point to the ground, and the next sends it back up. */
static bool touch_ground(rp_world *world, uint32_t index, rp_error *err)
{
    rp_rigid *body = &world->bodies[index];
    if (!find_near_ground(world, body, err))
        return false;
    size_t count = choose_supports(world->near_ground.items, world->near_ground.count), landed = 0;
    rp_landing landings[RP_CONTACTS_PER_PAIR];
    for (size_t i = 0; i < count; i++) {
        ground_point p = world->near_ground.items[i];
        rp_contact contact = {index, RP_MESH_NONE, rp_transform_apply(body->pose, p.at),
                              rp_vec3_up(world->config->up), least_speed(world, p.height)};
        for (size_t j = 0; j < body->landing_count; j++)
            if (body->landings[j].point == p.point && p.height < SKIN * body->radius)
                contact.least_speed =
                    fmax(contact.least_speed, world->config->bounce * body->landings[j].speed);
        if (contact.least_speed <= 0 && p.speed * RP_DEBRIS_STEP_S > p.height &&
            p.speed > SLOWEST_BOUNCE_M_S * world->config->units_per_metre)
            landings[landed++] = (rp_landing){p.point, p.speed};
        if (!RP_APPEND(&world->contacts, contact, err))
            return false;
        body->touches = true;
    }
    for (body->landing_count = 0; body->landing_count < landed; body->landing_count++)
        body->landings[body->landing_count] = landings[body->landing_count];
    return true;
}

/* The closest points move about from step to step. Those that still face each other make a footing. */
static void keep_anchors(pair *p, const rp_rigid *a, const rp_rigid *b, rp_separation gap, double skin)
{
    size_t kept = 0, nearest = 0;
    double least = INFINITY;
    for (size_t i = 0; i < p->anchor_count; i++) {
        rp_vec3 on_a = rp_transform_apply(a->pose, p->anchors[i].on_a);
        rp_vec3 between = rp_vec3_sub(on_a, rp_transform_apply(b->pose, p->anchors[i].on_b));
        double width = rp_vec3_dot(between, p->normal), from_new = rp_vec3_distance_squared(on_a, gap.on_a);
        double slip = rp_vec3_length(rp_vec3_add_scaled(between, p->normal, -width));
        if (slip > 4 * skin || width > gap.width + 4 * skin || from_new < 16 * skin * skin)
            continue;
        nearest = from_new < least ? kept : nearest;
        least = fmin(least, from_new);
        p->anchors[kept++] = p->anchors[i];
    }
    p->anchors[kept == RP_CONTACTS_PER_PAIR ? nearest : kept++] =
        (anchor){rp_transform_undo(a->pose, gap.on_a), rp_transform_undo(b->pose, gap.on_b)};
    p->anchor_count = kept;
}

static void wake(rp_rigid *body)
{
    if (body->state == RP_RIGID_RESTING) {
        body->state = RP_RIGID_MOVING;
        body->still_steps = 0;
    }
}

static bool add_pair_contacts(rp_world *world, const pair *p, double least_width, double skin, rp_error *err)
{
    rp_rigid *a = &world->bodies[p->a], *b = &world->bodies[p->b];
    for (size_t i = 0; i < p->anchor_count; i++) {
        rp_vec3 on_a = rp_transform_apply(a->pose, p->anchors[i].on_a),
                on_b = rp_transform_apply(b->pose, p->anchors[i].on_b);
        rp_vec3 relative = rp_vec3_sub(velocity_at(a, on_a), velocity_at(b, on_b));
        double gap = fmax(least_width, rp_vec3_dot(rp_vec3_sub(on_a, on_b), p->normal)) + p->allowed_overlap;
        if (gap + fmin(0, rp_vec3_dot(relative, p->normal)) * RP_DEBRIS_STEP_S > skin)
            continue;
        if (rp_vec3_length(relative) > WAKING_SPEED_M_S * world->config->units_per_metre) {
            wake(a);
            wake(b);
        }
        rp_contact contact = {p->a, p->b, a->radius < b->radius ? on_a : on_b, p->normal,
                              least_speed(world, gap)};
        if (!RP_APPEND(&world->contacts, contact, err))
            return false;
        a->touches = b->touches = true;
    }
    return true;
}

static bool touch_pair(rp_world *world, pair *p, rp_error *err)
{
    enum { ROUNDS_ON_MEETING = 4 };
    rp_rigid *a = &world->bodies[p->a], *b = &world->bodies[p->b];
    double skin = SKIN * fmin(a->radius, b->radius);
    p->drift +=
        sqrt(rp_vec3_distance_squared(a->velocity, b->velocity)) * RP_DEBRIS_STEP_S + swing(a) + swing(b);
    if (p->anchor_count > 0 && p->drift < 2 * skin)
        return add_pair_contacts(world, p, p->width - p->drift, skin, err);
    p->drift = 0;
    double closing = -rp_vec3_dot(rp_vec3_sub(a->velocity, b->velocity), p->normal) * RP_DEBRIS_STEP_S;
    double reach = 2 * skin + fmax(0, closing) + swing(a) + swing(b);
    if (rp_convex_room(&a->placed_hull, &b->placed_hull, p->normal) > reach) {
        if (p->anchor_count > 0) { /* one of them may have been holding the other up */
            wake(a);
            wake(b);
        }
        p->anchor_count = 0;
        p->allowed_overlap = 0;
        return true;
    }
    rp_separation gap = rp_convex_gap(&a->placed_hull, &b->placed_hull, p->normal, skin);
    for (int round = 1; round < ROUNDS_ON_MEETING && p->anchor_count == 0 && gap.width < skin; round++)
        gap = rp_convex_gap(&a->placed_hull, &b->placed_hull, gap.normal, skin);
    p->normal = gap.normal;
    p->width = gap.width;
    p->allowed_overlap = fmin(p->allowed_overlap, fmax(0, -gap.width));
    if (gap.width > reach) {
        p->anchor_count = 0;
        return true;
    }
    keep_anchors(p, a, b, gap, skin);
    return add_pair_contacts(world, p, gap.width, skin, err);
}

static int compare_pairs(const void *left, const void *right)
{
    const pair *p = left, *q = right;
    return p->a != q->a ? (p->a < q->a ? -1 : 1) : (p->b > q->b) - (p->b < q->b);
}

static rp_box swept_box(const rp_rigid *body)
{
    rp_box now = rp_box_around(body->placed_hull.points, body->placed_hull.count);
    rp_vec3 move = rp_vec3_scale(body->velocity, RP_DEBRIS_STEP_S);
    rp_box swept = rp_box_union(now, (rp_box){rp_vec3_add(now.low, move), rp_vec3_add(now.high, move)});
    return rp_box_grow(swept, swing(body) + 4 * SKIN * body->radius);
}

/* Lists, in order, the pairs whose boxes overlap and of which one is moving. */
static bool list_pairs(rp_world *world, rp_box *boxes, uint32_t *present, rp_error *err)
{
    size_t count = 0;
    for (uint32_t i = 0; i < world->count; i++) {
        if (world->bodies[i].state != RP_RIGID_WAITING && world->bodies[i].state != RP_RIGID_GONE) {
            boxes[count] = swept_box(&world->bodies[i]);
            present[count++] = i;
        }
    }
    rp_tree tree;
    bool ok = rp_tree_build(&tree, boxes, count, 4, err);
    for (uint32_t i = 0; ok && i < count; i++) {
        size_t first = world->pairs.count;
        bool moves = world->bodies[present[i]].state == RP_RIGID_MOVING;
        rp_tree_walk walk;
        rp_tree_walk_start(&walk, &tree, boxes[i]);
        for (uint32_t j; ok && rp_tree_walk_next(&walk, &j);)
            if (j > i && rp_box_overlaps(boxes[i], boxes[j]) &&
                (moves || world->bodies[present[j]].state == RP_RIGID_MOVING))
                ok = RP_APPEND(&world->pairs, ((pair){.a = present[i], .b = present[j]}), err);
        if (world->pairs.count > first)
            rp_sort(world->pairs.items + first, world->pairs.count - first, sizeof(pair), compare_pairs);
        if (world->pairs.count > RP_DEBRIS_MAX_PAIRS)
            ok = rp_fail(err,
                         "more than the limit of %d pairs of pieces are close at once; use fewer pieces, or "
                         "turn off their collisions",
                         RP_DEBRIS_MAX_PAIRS);
    }
    rp_tree_clear(&tree);
    return ok;
}

static bool touch_pairs(rp_world *world, rp_error *err)
{
    rp_rigid_pairs earlier = world->pairs;
    world->pairs = world->earlier_pairs;
    world->earlier_pairs = earlier;
    world->pairs.count = 0;
    rp_box *boxes = rp_alloc(world->count, sizeof *boxes, err);
    uint32_t *present = boxes ? rp_alloc(world->count, sizeof *present, err) : NULL;
    bool ok = present && list_pairs(world, boxes, present, err);
    free(boxes);
    free(present);

    for (size_t i = 0, known = 0; ok && i < world->pairs.count; i++) {
        pair *p = &world->pairs.items[i];
        while (known < earlier.count && compare_pairs(&earlier.items[known], p) < 0)
            known++;
        if (known < earlier.count && compare_pairs(&earlier.items[known], p) == 0) {
            *p = earlier.items[known];
        } else {
            rp_vec3 between =
                rp_vec3_sub(world->bodies[p->a].pose.position, world->bodies[p->b].pose.position);
            p->normal = rp_vec3_length(between) > 0 ? rp_vec3_unit(between) : rp_vec3_up(world->config->up);
            p->allowed_overlap = INFINITY;
        }
        ok = touch_pair(world, p, err);
    }
    return ok;
}

bool rp_world_find_contacts(rp_world *world, rp_error *err)
{
    world->contacts.count = 0;
    for (rp_rigid *body = world->bodies; body < world->bodies + world->count; body++) {
        body->touches = false;
        if (!world->config->collide || body->state == RP_RIGID_WAITING || body->state == RP_RIGID_GONE)
            continue;
        rp_affine place = {rp_mat3_from_quat(body->pose.rotation), body->pose.position};
        for (size_t i = 0; i < body->hull.count; i++)
            body->placed_hull.points[i] =
                rp_vec3_add(rp_mat3_apply(place.linear, body->hull.points[i]), place.offset);
        body->placed_hull.count = body->hull.count;
    }
    bool ok = !world->config->collide || touch_pairs(world, err);
    for (uint32_t i = 0; ok && i < world->count; i++)
        if (world->bodies[i].state == RP_RIGID_MOVING && rp_world_ground_stops(world, &world->bodies[i]))
            ok = touch_ground(world, i, err);
    return ok;
}
