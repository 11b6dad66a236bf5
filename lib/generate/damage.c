#include "generate/damage.h"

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
static int compare_dooms(const void *left, const void *right)
{
    const rp_part *a = ((const rp_doom *)left)->part, *b = ((const rp_doom *)right)->part;
    if (a->depth != b->depth)
        return a->depth > b->depth ? -1 : 1;
    return a->bounds.high.z != b->bounds.high.z ? rp_compare(b->bounds.high.z, a->bounds.high.z)
                                                : (a > b) - (a < b);
}

/* With more parts than downbeats, those nearest the root are chosen: they take the others along. */
rp_dooms rp_dooms_plan(const rp_body *body, const rp_weapon *weapon, const rp_climax *climax)
{
    rp_dooms dooms = {0};
    const rp_part *last = last_part(body);
    for (size_t depth = 0; depth <= RP_MAX_PART_DEPTH; depth++) {
        for (size_t i = 0; i < body->parts.count && dooms.count + 1 < climax->opening_count; i++) {
            const rp_part *part = &body->parts.items[i];
            if (part->depth == depth && part != last && can_spare(body, i))
                dooms.items[dooms.count++].part = part;
        }
    }
    rp_sort(dooms.items, dooms.count, sizeof *dooms.items, compare_dooms);
    dooms.items[dooms.count++].part = last;
    for (size_t i = 0; i < dooms.count; i++) {
        rp_doom *doom = &dooms.items[i];
        doom->opening = &climax->openings[((i + 1) * climax->opening_count - 1) / dooms.count];
        doom->is_brittle = doom->part->hp < 1e-3 || rp_weapon_impulse(weapon) >= doom->part->break_impulse;
    }
    return dooms;
}

const rp_doom *rp_dooms_deal(rp_dooms *dooms, double time_s)
{
    rp_doom *last = &dooms->items[dooms->count - 1], *doom = dooms->items;
    while (doom <= last && (doom->is_brittle || doom->opening->hit_s < time_s + RP_FIGHT_SLACK_S))
        doom++;
    if (doom > last)
        return NULL;
    if (++dooms->dealt % VITAL_EVERY == 0 && !last->is_brittle)
        doom = last;
    doom->hits++;
    return doom;
}

double rp_doom_hit_damage(const rp_doom *doom)
{
    return floor(HP_STEPS * doom->part->hp / (double)(doom->hits + 1)) / HP_STEPS;
}

double rp_doom_last_damage(const rp_doom *doom)
{
    double left = doom->part->hp - (double)doom->hits * rp_doom_hit_damage(doom);
    return ceil(rp_round(HP_STEPS * left, 6)) / HP_STEPS;
}
