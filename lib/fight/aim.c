#include "fight/aim.h"

#define ABOVE_CENTRE 0.25 /* of a part's height: a hit that only names it lands there, so that it tumbles */

const char *rp_aiming_reason(rp_aiming outcome)
{
    return outcome == RP_AIM_PART_GONE   ? "the part has already broken off"
           : outcome == RP_AIM_BODY_OVER ? "the body has already lost a vital part"
                                         : "it meets no part";
}

bool rp_sight_of(rp_sight *sight, const rp_body *body, const rp_hit_form *hit, rp_transform pose,
                 const rp_where *in, rp_error *err)
{
    rp_vec3 direction = rp_quat_rotate(rp_quat_inverse(pose.rotation), rp_vec3_of(hit->direction));
    *sight = (rp_sight){.part = RP_NO_PART,
                        .has_point = hit->has_point,
                        .has_ray = hit->has_ray,
                        .point = rp_transform_undo(pose, rp_vec3_of(hit->point)),
                        .direction = rp_vec3_unit(direction)};
    const rp_socket *socket = NULL;
    if (hit->part && !rp_body_find(body, hit->part, RP_IN_KEY(in, "part"), &sight->part, &socket, err))
        return false;
    if (socket && !sight->has_point && !sight->has_ray) {
        sight->has_point = true;
        sight->point = socket->at;
    }
    return true;
}

static bool trace_part(const rp_fighter *fighter, size_t part, rp_vec3 origin, rp_vec3 travel, double *reach,
                       rp_spot *spot)
{
    rp_mesh_hit hit;
    if (!rp_bvh_ray(&fighter->body->parts.items[part].bvh, origin, travel, *reach, &hit))
        return false;
    *reach = hit.distance;
    spot->part = part;
    spot->point = hit.point;
    return true;
}

bool rp_fighter_trace(const rp_fighter *fighter, rp_vec3 origin, rp_vec3 travel, double *reach, rp_spot *spot)
{
    bool found = false;
    for (size_t i = 0; i < fighter->body->parts.count; i++)
        found |= rp_fighter_has(fighter, i) && trace_part(fighter, i, origin, travel, reach, spot);
    return found;
}

static bool holds(const rp_part *part, rp_vec3 point)
{
    return rp_box_distance_squared(part->bounds, point) == 0 &&
           (part->skin ? rp_mesh_winding(&part->mesh, point) > 0.5
                       : part->is_closed && rp_bvh_winding(&part->bvh, point) != 0);
}

/* The first part that holds the point, or else the one whose surface is nearest. */
static size_t part_near(const rp_fighter *fighter, rp_vec3 point, double reach)
{
    const rp_part *parts = fighter->body->parts.items;
    size_t nearest = RP_NO_PART;
    for (size_t i = 0; i < fighter->body->parts.count; i++)
        if (rp_fighter_has(fighter, i) && holds(&parts[i], point))
            return i;
    for (size_t i = 0; i < fighter->body->parts.count; i++) {
        rp_mesh_hit hit;
        if (rp_fighter_has(fighter, i) && rp_bvh_nearest(&parts[i].bvh, point, reach, &hit) &&
            hit.distance < reach) {
            nearest = i;
            reach = hit.distance;
        }
    }
    return nearest;
}

/* A place outside the box, from which a bullet that flies in that direction comes to `point` in it. */
static rp_vec3 before(rp_box box, rp_vec3 point, rp_vec3 direction)
{
    return rp_vec3_add_scaled(point, direction, -rp_box_diagonal(box));
}

static void aim_at_part(const rp_fighter *fighter, rp_spot *spot)
{
    const rp_part *part = &fighter->body->parts.items[spot->part];
    rp_vec3 mark = rp_box_centre(part->bounds);
    mark.z += ABOVE_CENTRE * rp_box_size(part->bounds).z;
    double reach = INFINITY;
    rp_mesh_hit hit;
    if (!trace_part(fighter, spot->part, before(part->bounds, mark, spot->direction), spot->direction, &reach,
                    spot))
        spot->point = rp_bvh_nearest(&part->bvh, mark, INFINITY, &hit) ? hit.point : mark;
}

rp_aiming rp_fighter_aim(const rp_fighter *fighter, rp_sight sight, double units_per_metre, rp_spot *spot)
{
    *spot = (rp_spot){sight.part, sight.point, sight.direction};
    bool is_named = sight.part != RP_NO_PART;
    if (fighter->is_over)
        return RP_AIM_BODY_OVER;
    if (is_named && !rp_fighter_has(fighter, sight.part))
        return RP_AIM_PART_GONE;
    if (sight.has_ray) {
        double reach = INFINITY;
        bool hits = is_named ? trace_part(fighter, sight.part, sight.point, sight.direction, &reach, spot)
                             : rp_fighter_trace(fighter, sight.point, sight.direction, &reach, spot);
        return hits ? RP_AIM_HITS : RP_AIM_MISSES;
    }
    rp_box bounds = fighter->body->bounds;
    if (!is_named)
        spot->part =
            sight.has_point
                ? part_near(fighter, sight.point, RP_POINT_REACH_M * units_per_metre)
                : part_near(fighter, before(bounds, rp_box_centre(bounds), sight.direction), INFINITY);
    if (spot->part == RP_NO_PART)
        return RP_AIM_MISSES;
    if (!sight.has_point)
        aim_at_part(fighter, spot);
    return RP_AIM_HITS;
}
