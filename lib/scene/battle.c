#include "scene/battle.h"

#include <math.h>
#include <stdlib.h>

#define FLASH_S 0.16
#define BLAST_S 0.4
#define FADE_S 0.35         /* of a part that has no flight */
#define HEALTH_MARGIN_S 1.5 /* it shows this long before and after the fight */
#define FURTHEST_Y 40       /* debris that rolls away is still drawn on the ground */
enum { MOST_DRAWN_TRIANGLES = 2 * RP_SHOW_MAX_TRIANGLES, MOST_DRAWN_STRIKES = 32 };

typedef rp_show_point point;

/* From the side, and a little from above and behind. */
static const point GAZE = {0.3f, 1, -0.16f}, KEY_LIGHT = {-0.35f, -0.5f, 0.79f};

typedef struct limb {
    double hp;
    double struck_s; /* when last, or -INFINITY */
    bool attacks;    /* it is winding up */
} limb;

typedef struct foe {
    limb *limbs;     /* one for each part */
    double landed_s; /* for rp_battle_update */
} foe;

/* The lists follow it in one allocation. */
struct rp_battle {
    const rp_show *show;
    const rp_course *course;
    double *released_s;  /* for each fall: when it left, or INFINITY if it has not */
    foe *foes;           /* for each boss */
    uint32_t *strike_of; /* for each piece: 1 + its strike, or 0 */
    size_t triangles;    /* drawn in this frame */
    rp_raster raster;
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

static point between(point a, point b, float t)
{
    return (point){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.z + (b.z - a.z) * t};
}

static point minus(point a, point b)
{
    return (point){a.x - b.x, a.y - b.y, a.z - b.z};
}

static float dot(point a, point b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static point cross(point a, point b)
{
    return (point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static point turned(const rp_show_pose *pose, point p)
{
    point axis = {pose->turn_x, pose->turn_y, pose->turn_z}, once = cross(axis, p), twice = cross(axis, once);
    float w = pose->turn_w;
    return (point){p.x + 2 * (w * once.x + twice.x), p.y + 2 * (w * once.y + twice.y),
                   p.z + 2 * (w * once.z + twice.z)};
}

/* After its last pose it stays there. */
static rp_show_pose track_at(const rp_show_track *track, double age_s)
{
    double place = rp_within(age_s * track->fps, 0, (double)(track->poses.count - 1));
    const rp_show_pose *a = &track->poses.items[(size_t)place], *b = &track->poses.items[(size_t)ceil(place)];
    float t = (float)(place - floor(place));
    float same =
        a->turn_x * b->turn_x + a->turn_y * b->turn_y + a->turn_z * b->turn_z + a->turn_w * b->turn_w;
    float from = 1 - t, to = copysignf(t, same), length = sqrtf(from * from + to * to + 2 * from * to * same);
    from /= length;
    to /= length;
    return (rp_show_pose){between(a->at, b->at, t), from * a->turn_x + to * b->turn_x,
                          from * a->turn_y + to * b->turn_y, from * a->turn_z + to * b->turn_z,
                          from * a->turn_w + to * b->turn_w};
}

/* Along the level, and up. One that lasts backs away, so many beats ahead of the runner. */
static rp_xy feet_of(const rp_battle *b, size_t boss, double time_s)
{
    const rp_show_boss *shown = &b->show->bosses.items[boss];
    const rp_piece *piece = &b->course->pieces.items[shown->piece];
    double there_s = rp_tempo_after_s(&b->course->tempo, rp_within(time_s, piece->time_s, piece->end_s),
                                      shown->lead_beats);
    return (rp_xy){rp_course_x(b->course, there_s), rp_course_floor_z(b->course, there_s)};
}

/* A part whose `pivot` is turned by `pose` and put at the pen's origin. */
typedef struct placing {
    rp_pen pen;
    rp_show_pose pose;
    point pivot;
} placing;

static placing placing_of(const rp_view *view, rp_xy feet, rp_show_pose pose, point pivot)
{
    pose.at.y = (float)rp_within(pose.at.y, -FURTHEST_Y, FURTHEST_Y);
    return (placing){rp_view_pen(view, feet.x + pose.at.x, feet.y + pose.at.z), pose, pivot};
}

/* It hops on the beat. */
static placing standing(const rp_battle *b, const rp_view *view, size_t boss)
{
    double half_turn = b->show->bosses.items[boss].heading_degrees * M_PI / 360;
    rp_show_pose pose = {
        {0, 0, (float)(7 * view->pulse)}, 0, 0, (float)sin(half_turn), (float)cos(half_turn)};
    return placing_of(view, feet_of(b, boss, view->time_s), pose, (point){0, 0, 0});
}

static rp_facet_corner corner_of(const placing *p, point offset)
{
    float y = offset.y + p->pose.at.y;
    rp_xy at = rp_pen_place(p->pen, offset.x - GAZE.x * y, offset.z - GAZE.z * y);
    return (rp_facet_corner){.x = (float)at.x, .y = (float)at.y, .depth = y};
}

/* Faces that look away are drawn too, since a model may be open or inside out. */
static void add_part(rp_battle *b, const placing *p, const rp_show_part *part, rp_ink tint)
{
    if ((b->triangles += part->triangles.count) > MOST_DRAWN_TRIANGLES)
        return;
    rp_facet facet = {.ink = part->ink, .tint = tint};
    for (size_t i = 0; i < part->triangles.count; i++) {
        point at[3];
        for (int j = 0; j < 3; j++)
            at[j] = turned(&p->pose, minus(part->points.items[part->triangles.items[i].points[j]], p->pivot));
        point normal = cross(minus(at[1], at[0]), minus(at[2], at[0]));
        float facing =
            dot(normal, KEY_LIGHT) / copysignf(sqrtf(dot(normal, normal)) + 1e-20f, -dot(normal, GAZE));
        for (int j = 0; j < 3; j++) {
            facet.corners[j] = corner_of(p, at[j]);
            facet.corners[j].light = 0.62f + 0.52f * facing;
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
    placing p = placing_of(view, feet_of(b, boss, released_s),
                           track_at(&fall->flight, view->time_s - released_s), fall->pivot);
    if (opacity == 0 || !is_in_view(view, &p, 2 * body->reach))
        return;
    double heat = rp_view_life_left(view, released_s, 0.8);
    for (size_t i = 0; i < body->parts.count; i++)
        if (b->show->bosses.items[boss].falls.items[i] == index)
            add_part(b, &p, &body->parts.items[i],
                     rp_ink_faded(rp_ink_blend(RP_INK_NIGHT, RP_INK_AMBER, heat), 0.4 + 0.3 * heat));
    rp_raster_flush(&b->raster, view->picture, opacity);
}

/* A part glows as it is worn, flashes at a hit, and turns red before it attacks. */
static void draw_body(rp_battle *b, const rp_view *view, size_t boss)
{
    const rp_show_body *body = body_of(b, boss);
    placing p = standing(b, view, boss);
    if (!is_in_view(view, &p, 1.5 * body->reach))
        return;
    for (size_t i = 0; i < body->parts.count; i++) {
        const rp_show_part *part = &body->parts.items[i];
        const limb *state = &b->foes[boss].limbs[i];
        double flash = view->is_calm ? 0 : rp_view_life_left(view, state->struck_s, FLASH_S);
        rp_ink tint = state->attacks
                          ? rp_ink_faded(RP_INK_BAD, 0.65)
                          : rp_ink_faded(RP_INK_AMBER, part->hp > 0 ? 0.4 * (1 - state->hp / part->hp) : 0);
        placing flinching = {rp_pen_moved(p.pen, 8 * flash, 0), p.pose, p.pivot};
        if (!has_left(b, boss, i))
            add_part(b, &flinching, part, rp_ink_blend(tint, RP_INK_WHITE, flash));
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
    rp_pen pen = rp_view_pen(view, feet.x + strike->point.x, feet.y + strike->point.z);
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
        rp_facet_corner corner = corner_of(&p, turned(&p.pose, part->center));
        *at = (rp_xy){corner.x, corner.y};
        return true;
    }
    return false;
}
