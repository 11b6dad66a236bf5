#include "scene/battle.h"

#include "scene/rig.h"

#include <math.h>
#include <stdlib.h>

#define FLASH_S 0.16
#define BLAST_S 0.4
#define FADE_S 0.35         /* of a part that has no flight */
#define HEALTH_MARGIN_S 1.5 /* it shows this long before and after the fight */
#define AMBIENT 0.74f
#define KEY_STRENGTH 0.42f
#define FURTHEST_Y 30 /* debris that rolls away is still drawn on the ground */
enum {
    MOST_VERTICES = 3 * RP_RASTER_MAX_FACETS,
    MOST_DRAWN_TRIANGLES = 2 * RP_SHOW_MAX_TRIANGLES,
    MOST_DRAWN_STRIKES = 32
};

typedef rp_show_point point;

/* From the side, and a little from above and behind. */
static const point GAZE = {0.5f, 1, -0.16f}, KEY_LIGHT = {-0.35f, -0.5f, 0.79f};

typedef struct limb {
    double hp;
    double struck_s; /* when last, or -INFINITY */
    bool attacks;    /* it is winding up */
} limb;

typedef struct foe {
    limb *limbs;     /* one for each part */
    double landed_s; /* for rp_battle_update */
} foe;

typedef struct posed_vertex {
    point at;
    rp_facet_corner corner;
    float facing; /* the light, or NAN where faces are flat */
} posed_vertex;

/* The lists follow it in one allocation. */
struct rp_battle {
    const rp_show *show;
    const rp_course *course;
    double *released_s;  /* for each fall: when it left, or INFINITY if it has not */
    foe *foes;           /* for each boss */
    uint32_t *strike_of; /* for each piece: 1 + its strike, or 0 */
    size_t triangles;    /* drawn in this frame */
    rp_raster raster;
    rp_show_map moves[RP_SHOW_MAX_JOINTS]; /* of the body in hand, from its pivot and in the level's axes */
    posed_vertex vertices[MOST_VERTICES];  /* of the part in hand */
};

static const rp_show_body *body_of(const rp_battle *b, size_t boss)
{
    return &b->show->bodies.items[b->show->bosses.items[boss].body];
}

rp_battle *rp_battle_new(const rp_show *show, const rp_course *course)
{
    size_t limbs = 0;
    for (size_t i = 0; i < show->bosses.count; i++)
        limbs += show->bosses.items[i].falls.count;
    rp_battle *b =
        calloc(1, sizeof *b + show->falls.count * sizeof(double) + show->bosses.count * sizeof(foe) +
                      limbs * sizeof(limb) + course->pieces.count * sizeof(uint32_t));
    if (!b)
        return NULL;
    b->show = show;
    b->course = course;
    b->released_s = (double *)(b + 1);
    b->foes = (foe *)(b->released_s + show->falls.count);
    limb *next = (limb *)(b->foes + show->bosses.count);
    for (size_t i = 0; i < show->bosses.count; next += show->bosses.items[i++].falls.count)
        b->foes[i].limbs = next;
    b->strike_of = (uint32_t *)next;
    for (size_t i = 0; i < show->strikes.count; i++)
        b->strike_of[show->strikes.items[i].piece] = (uint32_t)i + 1;
    return b;
}

/* What lies before the start of a practice run has landed too. */
static bool has_landed(const rp_show_strike *strike, const rp_view *view)
{
    rp_result result = view->run->outcomes[strike->piece].result;
    return strike->time_s <= view->time_s && (rp_result_is_hit(result) || result == RP_RESULT_PASSED);
}

void rp_battle_update(rp_battle *b, const rp_view *view)
{
    const rp_show *show = b->show;
    for (size_t i = 0; i < show->bosses.count; i++) {
        b->foes[i].landed_s = INFINITY;
        for (size_t j = 0; j < body_of(b, i)->parts.count; j++)
            b->foes[i].limbs[j] = (limb){body_of(b, i)->parts.items[j].hp, -INFINITY, false};
    }
    /* Backwards, so that each fall meets the first strike that landed at or after its own. */
    for (size_t i = show->strikes.count, falls = show->falls.count; i-- > 0;) {
        const rp_show_strike *strike = &show->strikes.items[i];
        foe *struck = &b->foes[strike->boss];
        if (has_landed(strike, view)) {
            limb *part = &struck->limbs[strike->part];
            part->hp = fmin(part->hp, fmax(strike->hp, 0));
            part->struck_s = fmax(part->struck_s, strike->time_s);
            struck->landed_s = strike->time_s;
        }
        while (falls > 0 && show->falls.items[falls - 1].strike == i)
            b->released_s[--falls] = struck->landed_s;
    }
    for (size_t i = 0; i < show->attacks.count; i++) {
        const rp_show_attack *attack = &show->attacks.items[i];
        if (attack->part != RP_SHOW_NONE && view->time_s < b->course->pieces.items[attack->piece].time_s &&
            rp_run_shows(view->run, attack->piece))
            b->foes[attack->boss].limbs[attack->part].attacks = true;
    }
}

static rp_xy feet_of(const rp_battle *b, size_t boss, double time_s)
{
    return rp_boss_feet(&b->show->bosses.items[boss], b->course, time_s);
}

/* With reduced motion it holds one pose. */
static rp_rig_phase phase_of(const rp_battle *b, const rp_view *view, size_t boss, double time_s)
{
    return view->is_calm ? (rp_rig_phase){0} : rp_boss_phase(&b->show->bosses.items[boss], b->course, time_s);
}

/* A body in one phase, whose `pivot` is turned by `pose` and put at the pen's origin. */
typedef struct placing {
    const rp_show_body *body;
    rp_rig_phase phase;
    rp_pen pen;
    rp_show_pose pose;
    point pivot;
} placing;

static rp_pen pen_at(const rp_view *view, rp_xy feet, point at)
{
    return rp_view_pen(view, feet.x + at.x, feet.y + at.z);
}

/* One with no clip hops on the beat. */
static placing standing(const rp_battle *b, const rp_view *view, size_t boss)
{
    const rp_show_body *body = body_of(b, boss);
    point hop = {0, 0, body->rig.joints.count > 1 ? 0 : (float)(7 * view->pulse)};
    return (placing){body, phase_of(b, view, boss, view->time_s),
                     pen_at(view, feet_of(b, boss, view->time_s), hop),
                     .pose = {hop, rp_boss_heading(&b->show->bosses.items[boss])}};
}

static rp_show_map move_of(const placing *p, size_t joint)
{
    rp_show_map move = rp_rig_move(&p->body->rig, p->phase, joint);
    move.offset = rp_turn_apply(p->pose.turn, rp_point_plus(move.offset, p->pivot, -1));
    for (int i = 0; i < 3; i++)
        move.axes[i] = rp_turn_apply(p->pose.turn, move.axes[i]);
    return move;
}

static void take_pose(rp_battle *b, const placing *p)
{
    for (size_t i = 0; i < p->body->rig.joints.count; i++)
        b->moves[i] = move_of(p, i);
}

static rp_xy seen_at(rp_pen pen, point offset, float y)
{
    return rp_pen_place(pen, offset.x - GAZE.x * y, offset.z - GAZE.z * y);
}

static float facing_of(point normal)
{
    return rp_point_dot(normal, KEY_LIGHT) / sqrtf(rp_point_dot(normal, normal));
}

static posed_vertex pose_vertex(const rp_battle *b, const placing *p, const rp_show_vertex *vertex)
{
    point at = {0, 0, 0}, normal = {vertex->normal[0], vertex->normal[1], vertex->normal[2]};
    for (int i = 0; i < 4 && vertex->weights[i] > 0; i++)
        at = rp_point_plus(at, rp_map_apply(&b->moves[vertex->joints[i]], vertex->at),
                           vertex->weights[i] / 255.0f);
    float y = at.y + p->pose.at.y;
    rp_xy seen = seen_at(p->pen, at, y);
    return (posed_vertex){at,
                          {(float)seen.x, (float)seen.y, y, vertex->u, vertex->v, 0},
                          facing_of(rp_map_turn(&b->moves[vertex->joints[0]], normal))};
}

static void add_part(rp_battle *b, const placing *p, const rp_show_part *part, rp_ink tint)
{
    if ((b->triangles += part->triangles.count) > MOST_DRAWN_TRIANGLES)
        return;
    for (size_t i = 0; i < part->vertices.count; i++)
        b->vertices[i] = pose_vertex(b, p, &part->vertices.items[i]);
    for (size_t i = 0; i < part->triangles.count; i++) {
        const rp_show_triangle *triangle = &part->triangles.items[i];
        const posed_vertex *v[3] = {&b->vertices[triangle->vertices[0]], &b->vertices[triangle->vertices[1]],
                                    &b->vertices[triangle->vertices[2]]};
        point normal =
            rp_point_cross(rp_point_plus(v[1]->at, v[0]->at, -1), rp_point_plus(v[2]->at, v[0]->at, -1));
        bool is_back = rp_point_dot(normal, GAZE) >= 0;
        if (is_back && !triangle->has_back)
            continue;
        rp_facet facet = {.ink = triangle->ink, .tint = tint, .is_back = is_back};
        facet.texture =
            triangle->texture == RP_SHOW_NONE ? NULL : &p->body->textures.items[triangle->texture];
        for (int j = 0; j < 3; j++) {
            float facing = isnan(v[j]->facing) ? facing_of(normal) : v[j]->facing;
            facet.corners[j] = v[j]->corner;
            facet.corners[j].light = AMBIENT + KEY_STRENGTH * (is_back ? -facing : facing);
        }
        rp_raster_add(&b->raster, &facet);
    }
}

static bool is_in_view(const rp_view *view, const placing *p, double reach)
{
    return fabs(p->pen.origin.x - view->picture->size.x / 2) <
           view->picture->size.x / 2 + reach * view->scale;
}

static bool has_left(const rp_battle *b, size_t boss, size_t part)
{
    uint32_t fall = b->show->bosses.items[boss].falls.items[part];
    return fall != RP_SHOW_NONE && isfinite(b->released_s[fall]);
}

/* A break that came late starts from where the boss had got to. */
static void draw_fall(rp_battle *b, const rp_view *view, size_t index)
{
    const rp_show_fall *fall = &b->show->falls.items[index];
    size_t boss = b->show->strikes.items[fall->strike].boss;
    const rp_show_body *body = body_of(b, boss);
    double released_s = b->released_s[index];
    double opacity = fall->flight.poses.count > 1 ? 1 : rp_view_life_left(view, released_s, FADE_S);
    rp_rig_phase phase = phase_of(b, view, boss, released_s);
    rp_show_pose pose = rp_fall_pose(fall, &body->rig, phase, view->time_s - released_s);
    float start_y = rp_fall_pose(fall, &body->rig, phase, 0).at.y;
    pose.at.y = (float)rp_within(pose.at.y, start_y - FURTHEST_Y, start_y + FURTHEST_Y);
    placing p = {body, phase, pen_at(view, feet_of(b, boss, released_s), pose.at), pose,
                 rp_fall_pivot(fall, &body->rig, phase)};
    if (opacity == 0 || !is_in_view(view, &p, 2 * body->reach))
        return;
    take_pose(b, &p);
    double heat = rp_view_life_left(view, released_s, 0.8);
    for (size_t i = 0; i < body->parts.count; i++)
        if (b->show->bosses.items[boss].falls.items[i] == index)
            add_part(b, &p, &body->parts.items[i],
                     rp_ink_faded(rp_ink_blend(RP_INK_NIGHT, RP_INK_AMBER, heat), 0.25 + 0.15 * heat));
    rp_raster_flush(&b->raster, view->picture, opacity);
}

/* A part glows as it is worn, flashes at a hit, and turns red before it attacks. */
static void draw_body(rp_battle *b, const rp_view *view, size_t boss)
{
    const rp_show_body *body = body_of(b, boss);
    placing p = standing(b, view, boss);
    if (!is_in_view(view, &p, 1.5 * body->reach))
        return;
    take_pose(b, &p);
    for (size_t i = 0; i < body->parts.count; i++) {
        const rp_show_part *part = &body->parts.items[i];
        const limb *state = &b->foes[boss].limbs[i];
        double flash = view->is_calm ? 0 : rp_view_life_left(view, state->struck_s, FLASH_S);
        rp_ink tint = state->attacks
                          ? rp_ink_faded(RP_INK_BAD, 0.65)
                          : rp_ink_faded(RP_INK_AMBER, part->hp > 0 ? 0.3 * (1 - state->hp / part->hp) : 0);
        placing flinching = p;
        flinching.pen = rp_pen_moved(p.pen, 8 * flash, 0);
        if (!has_left(b, boss, i))
            add_part(b, &flinching, part, rp_ink_blend(tint, RP_INK_WHITE, 0.7 * flash));
    }
    if (b->raster.count > 0)
        rp_pen_glow(p.pen, 0, 0.5 * body->reach, 0.95 * body->reach, rp_ink_faded(view->look.horizon, 0.5));
    rp_raster_flush(&b->raster, view->picture, 1);
}

/* A beam from where the block ended, and a blast where it lands. */
static void draw_strike(const rp_battle *b, const rp_view *view, const rp_show_strike *strike)
{
    const rp_piece *piece = &b->course->pieces.items[strike->piece];
    rp_xy feet = feet_of(b, strike->boss, view->time_s);
    rp_pen pen = pen_at(view, feet, strike->point);
    pen = rp_pen_moved(pen, -GAZE.x * strike->point.y, -GAZE.z * strike->point.y);
    double beam = rp_view_life_left(view, strike->time_s, FLASH_S),
           blast = rp_view_life_left(view, strike->time_s, BLAST_S);
    bool is_thrown = rp_kind_is(piece->kind, RP_JUDGING_THROW);
    rp_ink ink = is_thrown ? RP_INK_AMBER : rp_color_edge(piece->color);
    if (!is_thrown)
        RP_LINE(rp_pen_on(view->picture), 1 + 7 * beam, rp_ink_faded(ink, beam),
                rp_pen_place(rp_view_pen(view, view->x, piece->z), 0, RP_CHEST_HEIGHT), pen.origin);
    rp_pen_ring(pen, 0, 0, strike->blast * (1 - 0.9 * blast * blast), 1 + 5 * blast,
                rp_ink_faded(RP_INK_WHITE, blast));
    if (view->is_calm)
        return;
    rp_pen_glow(pen, 0, 0, 1.3 * strike->blast, rp_ink_faded(ink, blast * blast));
    rp_pen_star(rp_pen_turned(pen, strike->time_s), 0, 0, 0.8 * strike->blast * beam, 7, 0.4, RP_INK_WHITE);
}

void rp_battle_draw(rp_battle *b, const rp_view *view)
{
    const rp_show *show = b->show;
    b->triangles = 0;
    for (size_t i = 0; i < show->bosses.count; i++)
        draw_body(b, view, i);
    for (size_t i = 0; i < show->falls.count; i++)
        if (isfinite(b->released_s[i]))
            draw_fall(b, view, i);
    for (size_t i = 0, drawn = 0; i < show->strikes.count && drawn < MOST_DRAWN_STRIKES; i++) {
        const rp_show_strike *strike = &show->strikes.items[i];
        if (strike->time_s > view->time_s - BLAST_S && has_landed(strike, view)) {
            draw_strike(b, view, strike);
            drawn++;
        }
    }
}

const char *rp_battle_foe(const rp_battle *b, const rp_view *view, double *health)
{
    for (size_t i = 0; i < b->show->bosses.count; i++) {
        const rp_piece *piece = &b->course->pieces.items[b->show->bosses.items[i].piece];
        if (view->time_s < piece->time_s - HEALTH_MARGIN_S || view->time_s > piece->end_s + HEALTH_MARGIN_S)
            continue;
        const rp_show_body *body = body_of(b, i);
        double whole = 0, left = 0;
        for (size_t j = 0; j < body->parts.count; j++) {
            whole += body->parts.items[j].hp;
            left += has_left(b, i, j) ? 0 : b->foes[i].limbs[j].hp;
        }
        *health = whole > 0 ? left / whole : 0;
        return body->name.items;
    }
    return NULL;
}

double rp_battle_strike_z(const rp_battle *b, size_t piece)
{
    if (b->strike_of[piece] == 0)
        return NAN;
    const rp_show_strike *strike = &b->show->strikes.items[b->strike_of[piece] - 1];
    return feet_of(b, strike->boss, strike->time_s).y + strike->point.z;
}

bool rp_battle_attacker(const rp_battle *b, const rp_view *view, size_t piece, rp_xy *at)
{
    for (size_t i = 0; i < b->show->attacks.count; i++) {
        const rp_show_attack *attack = &b->show->attacks.items[i];
        if (attack->piece != piece)
            continue;
        placing p = standing(b, view, attack->boss);
        const rp_show_part *part =
            &body_of(b, attack->boss)->parts.items[attack->part == RP_SHOW_NONE ? 0 : attack->part];
        rp_show_map move = move_of(&p, part->joint);
        point center = rp_map_apply(&move, part->center);
        *at = seen_at(p.pen, center, center.y);
        return true;
    }
    return false;
}
