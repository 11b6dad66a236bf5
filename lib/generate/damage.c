#include "generate/boss.h"

#include "base/memory.h"
#include "base/number.h"

#define HP_STEPS 10       /* damage is written in tenths */
enum { VITAL_EVERY = 3 }; /* hits, so that the last part wears through the whole fight */

/* The vital part nearest to the root; or with none, a root. */
static const rp_part *last_part(const rp_body *body)
{
    const rp_part *last = body->parts.items;
    for (const rp_part *part = last + 1; part < body->parts.items + body->parts.count; part++)
        if (part->vital != last->vital ? part->vital : part->depth < last->depth)
            last = part;
    return last;
}

static bool can_spare(const rp_body *body, size_t part)
{
    for (size_t i = 0; i < body->parts.count; i++)
        if (body->parts.items[i].vital && rp_body_hangs_from(body, i, part))
            return false;
    return true;
}

/* A part goes before the one that it hangs from, and the legs go late. */
static int compare_breakages(const void *left, const void *right)
{
    const rp_part *a = ((const rp_breakage *)left)->part, *b = ((const rp_breakage *)right)->part;
    if (a->depth != b->depth)
        return a->depth > b->depth ? -1 : 1;
    return a->bounds.high.z != b->bounds.high.z ? rp_compare(b->bounds.high.z, a->bounds.high.z)
                                                : (a > b) - (a < b);
}

/* With more parts than downbeats, those nearest the root are chosen: they take the others along. */
rp_damage_plan rp_damage_plan_make(const rp_body *body, const rp_weapon *weapon, const rp_climax *climax)
{
    rp_damage_plan plan = {0};
    const rp_part *last = last_part(body);
    for (size_t depth = 0; depth <= RP_MAX_PART_DEPTH; depth++) {
        for (size_t i = 0; i < body->parts.count && plan.count + 1 < climax->opening_count; i++) {
            const rp_part *part = &body->parts.items[i];
            if (part->depth == depth && part != last && can_spare(body, i))
                plan.items[plan.count++].part = part;
        }
    }
    rp_sort(plan.items, plan.count, sizeof *plan.items, compare_breakages);
    plan.items[plan.count++].part = last;
    for (size_t i = 0; i < plan.count; i++) {
        rp_breakage *breakage = &plan.items[i];
        breakage->opening = &climax->openings[((i + 1) * climax->opening_count - 1) / plan.count];
        breakage->is_brittle =
            breakage->part->hp < 1e-3 || rp_weapon_impulse(weapon) >= breakage->part->break_impulse;
    }
    return plan;
}

const rp_breakage *rp_damage_deal(rp_damage_plan *plan, double time_s)
{
    rp_breakage *last = &plan->items[plan->count - 1], *breakage = plan->items;
    while (breakage <= last && (breakage->is_brittle || breakage->opening->hit_s < time_s + RP_FIGHT_SLACK_S))
        breakage++;
    if (breakage > last)
        return NULL;
    if (++plan->dealt % VITAL_EVERY == 0 && !last->is_brittle)
        breakage = last;
    breakage->hits++;
    return breakage;
}

double rp_breakage_hit_damage(const rp_breakage *breakage)
{
    return floor(HP_STEPS * breakage->part->hp / (double)(breakage->hits + 1)) / HP_STEPS;
}

double rp_breakage_last_damage(const rp_breakage *breakage)
{
    double left = breakage->part->hp - (double)breakage->hits * rp_breakage_hit_damage(breakage);
    return ceil(rp_round(HP_STEPS * left, 6)) / HP_STEPS;
}
