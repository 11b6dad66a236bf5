#include "fight/damage.h"

#include "base/memory.h"
#include "base/number.h"

enum { HP_DECIMALS = 6 }; /* so that ten hits of 0.1 take 1 */

bool rp_fighter_equip(rp_fighter *fighter, const rp_body *body, rp_error *err)
{
    rp_part_state *parts = rp_alloc(body->parts.count + 1, sizeof *parts, err);
    if (!parts)
        return false;
    for (size_t i = 0; i < body->parts.count; i++)
        parts[i] = (rp_part_state){body->parts.items[i].hp, RP_NO_PART};
    free(fighter->parts);
    fighter->parts = parts;
    fighter->body = body;
    fighter->standing = body->parts.count;
    fighter->is_over = false;
    return true;
}

void rp_fighter_clear(rp_fighter *fighter)
{
    free(fighter->parts);
    *fighter = (rp_fighter){0};
}

bool rp_fighter_has(const rp_fighter *fighter, size_t part)
{
    return fighter->parts[part].left_with == RP_NO_PART;
}

rp_quat rp_quat_from_heading(double heading_degrees)
{
    return rp_quat_from_turn((rp_vec3){0, 0, heading_degrees * M_PI / 180});
}

rp_mat3 rp_fragment_inertia(const rp_fragment *fragment)
{
    rp_mat3 turn = rp_mat3_from_quat(fragment->pose.rotation);
    return rp_mat3_multiply(rp_mat3_multiply(turn, fragment->mass.inertia), rp_mat3_transpose(turn));
}

static rp_vec3 free_axes(unsigned locks)
{
    return (rp_vec3){!(locks & 1U), !(locks & 2U), !(locks & 4U)};
}

/* Whatever holds a locked axis takes up the impulse along it, and the angular impulse about it. */
static void push(rp_fragment *fragment, const rp_motion *motion, rp_vec3 impulse, rp_vec3 point)
{
    rp_vec3 velocity = rp_vec3_add_scaled(fragment->velocity, impulse, 1 / fragment->mass.mass);
    fragment->velocity = rp_mat3_apply(rp_mat3_diagonal(free_axes(motion->lock_move)), velocity);

    rp_mat3 turning = rp_mat3_diagonal(free_axes(motion->lock_turn));
    rp_mat3 held = rp_mat3_diagonal(free_axes(~motion->lock_turn));
    rp_mat3 inertia = rp_mat3_multiply(rp_mat3_multiply(turning, rp_fragment_inertia(fragment)), turning);
    rp_vec3 angular_impulse = rp_vec3_cross(rp_vec3_sub(point, fragment->pose.position), impulse);
    fragment->spin_rad_s =
        rp_mat3_apply(rp_mat3_inverse(rp_mat3_add(inertia, held)), rp_mat3_apply(turning, angular_impulse));
}

static rp_fragment detach(rp_fighter *fighter, size_t top, rp_vec3 impulse, rp_vec3 point)
{
    const rp_body *body = fighter->body;
    rp_fragment fragment = {.top = top, .velocity = fighter->velocity};
    for (size_t i = 0; i < body->parts.count; i++) {
        if (rp_fighter_has(fighter, i) && rp_body_hangs_from(body, i, top)) {
            fighter->parts[i].left_with = top;
            fighter->standing--;
            fighter->is_over |= body->parts.items[i].vital;
            fragment.mass = rp_mass_join(fragment.mass, body->parts.items[i].mass);
        }
    }
    fragment.pose =
        (rp_transform){rp_transform_apply(fighter->pose, fragment.mass.centre), fighter->pose.rotation};
    push(&fragment, &body->parts.items[top].motion, impulse, point);
    return fragment;
}

rp_fragment rp_fighter_drop(rp_fighter *fighter, size_t part)
{
    return detach(fighter, part, (rp_vec3){0, 0, 0}, fighter->pose.position);
}

rp_blow rp_fighter_take_hit(rp_fighter *fighter, rp_spot spot, const rp_weapon *weapon,
                            double units_per_metre)
{
    rp_blow blow = {.part = spot.part,
                    .point = rp_transform_apply(fighter->pose, spot.point),
                    .direction = rp_quat_rotate(fighter->pose.rotation, spot.direction),
                    .weapon = *weapon,
                    .hp = rp_round(fighter->parts[spot.part].hp - weapon->damage, HP_DECIMALS)};
    double impulse = rp_weapon_impulse(weapon);
    fighter->parts[spot.part].hp = blow.hp;
    blow.by_impulse = blow.hp > 0 && impulse >= fighter->body->parts.items[spot.part].break_impulse;
    blow.breaks = blow.hp <= 0 || blow.by_impulse;
    if (blow.breaks)
        blow.fragment =
            detach(fighter, spot.part, rp_vec3_scale(blow.direction, impulse * units_per_metre), blow.point);
    blow.ends = fighter->is_over;
    return blow;
}
