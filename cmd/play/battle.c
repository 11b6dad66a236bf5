#include "play/battle.h"

#include "base/memory.h"
#include "model/mesh.h"
#include "play/pieces.h"
#include "play/solid.h"

static bool make_shapes(battle *b, rp_error *err)
{
    const rp_body_cache *body_cache = &b->fight.body_cache;
    bool ok = (b->shapes = rp_alloc(body_cache->count + 1, sizeof(rp_mesh *), err));
    for (size_t i = 0; ok && i < body_cache->count; i++) {
        const rp_body *body = &body_cache->bodies[i];
        ok = (b->shapes[i] = rp_alloc(body->parts.count, sizeof(rp_mesh), err));
        for (size_t j = 0; ok && j < body->parts.count; j++)
            ok = rp_mesh_coarsen(&b->shapes[i][j], &body->parts.items[j].mesh,
                                 SOLID_MAX_TRIANGLES / body->parts.count, err);
    }
    return ok;
}

static bool make_foes(battle *b, rp_error *err)
{
    const rp_fight *fight = &b->fight;
    bool ok = (b->foes = rp_alloc(fight->bosses.count + 1, sizeof *b->foes, err));
    for (size_t i = 0; ok && i < fight->bosses.count; i++) {
        const rp_body *body = fight->bosses.items[i].fighter.body;
        b->foes[i].shapes = b->shapes[body - fight->body_cache.bodies];
        ok = (b->foes[i].limbs = rp_alloc(body->parts.count, sizeof(limb), err));
        for (size_t j = 0; ok && j < body->parts.count; j++)
            b->foes[i].limbs[j].fall = NO_FALL;
    }
    for (size_t i = 0; ok && i < fight->falls.count; i++) {
        const rp_fall *fall = &fight->falls.items[i];
        const rp_fighter *fighter = &rp_fall_boss(fight, fall)->fighter;
        for (size_t j = 0; j < fighter->body->parts.count; j++)
            if (fighter->parts[j].left_with == fall->fragment.top)
                b->foes[fight->attacks.items[fall->attack].boss].limbs[j].fall = i;
    }
    return ok;
}

static bool load_tracks(battle *b, const rp_level *level, rp_error *err)
{
    size_t falls = b->fight.falls.count;
    bool is_fresh = false;
    bool ok = (b->tracks = rp_alloc(falls + 1, sizeof *b->tracks, err)) &&
              (b->released_s = rp_alloc(falls + 1, sizeof *b->released_s, err)) &&
              rp_baked_is_fresh(level, &b->fight, &is_fresh, err) &&
              (!is_fresh || rp_baked_load_tracks(b->tracks, level, &b->fight, err));
    b->lacks_debris = falls > 0 && !is_fresh;
    return ok;
}

bool battle_load(battle *b, rp_course *course, rp_error *err)
{
    *b = (battle){0};
    if (!rp_fight_plan(&b->fight, course->level, err) || !make_shapes(b, err) || !make_foes(b, err) ||
        !load_tracks(b, course->level, err))
        return false;
    for (size_t i = 0; i < b->fight.attacks.count; i++) {
        const rp_attack *attack = &b->fight.attacks.items[i];
        rp_piece *piece = &course->pieces.items[attack->piece];
        if (rp_kind_is(piece->kind, RP_JUDGING_THROW) && attack->outcome == RP_AIM_HITS)
            piece->end_z = attack->blow.point.z - CHEST_HEIGHT;
    }
    return true;
}

void battle_clear(battle *b)
{
    for (size_t i = 0; b->foes && i < b->fight.bosses.count; i++)
        free(b->foes[i].limbs);
    for (size_t i = 0; b->shapes && i < b->fight.body_cache.count; i++) {
        for (size_t j = 0; b->shapes[i] && j < b->fight.body_cache.bodies[i].parts.count; j++)
            rp_mesh_clear(&b->shapes[i][j]);
        free(b->shapes[i]);
    }
    free(b->shapes);
    free(b->foes);
    free(b->released_s);
    rp_trajectories_free(b->tracks, b->fight.falls.count);
    rp_fight_clear(&b->fight);
    *b = (battle){0};
}

/* What lies before the start of a practice run has landed too. */
bool battle_has_landed(const rp_attack *attack, const rp_run *run, double time_s)
{
    rp_result result = run->outcomes[attack->piece].result;
    return attack->outcome == RP_AIM_HITS && attack->time_s <= time_s && result != RP_RESULT_WAITING &&
           result != RP_RESULT_MISSED && result != RP_RESULT_JUMPED;
}

void battle_update(battle *b, const rp_run *run, double time_s)
{
    const rp_fight *fight = &b->fight;
    for (size_t i = 0; i < fight->bosses.count; i++) {
        const rp_body *body = fight->bosses.items[i].fighter.body;
        b->foes[i].landed_s = INFINITY;
        for (size_t j = 0; j < body->parts.count; j++)
            b->foes[i].limbs[j] = (limb){b->foes[i].limbs[j].fall, body->parts.items[j].hp, -INFINITY};
    }
    /* Backwards, so that each fall meets the first strike that landed at or after its own. */
    for (size_t i = fight->attacks.count, falls = fight->falls.count; i-- > 0;) {
        const rp_attack *attack = &fight->attacks.items[i];
        foe *struck = &b->foes[attack->boss];
        if (battle_has_landed(attack, run, time_s)) {
            limb *part = &struck->limbs[attack->blow.part];
            part->hp = fmin(part->hp, fmax(attack->blow.hp, 0));
            part->struck_s = fmax(part->struck_s, attack->time_s);
            struck->landed_s = attack->time_s;
        }
        while (falls > 0 && fight->falls.items[falls - 1].attack == i)
            b->released_s[--falls] = struck->landed_s;
    }
}
