#include "play/battle_draw.h"

#include "base/memory.h"
#include "base/number.h"
#include "play/font.h"
#include "play/pieces.h"
#include "play/solid.h"
#include "play/theme.h"

#define FLASH_S 0.16
#define BLAST_S 0.4
#define FADE_S 0.35         /* of a part that has no flight */
#define HEALTH_MARGIN_S 1.5 /* it shows this long before and after the fight */
enum { MAX_DRAWN_TRIANGLES = 12000, MAX_DRAWN_STRIKES = 32 };

static const ink steel = INK(0x8f96d8), plum = INK(0xd986d0);

typedef struct scene {
    canvas *c;
    const camera *view;
    const battle *b;
    size_t triangles; /* drawn so far */
} scene;

typedef struct layer {
    solid shape;
    double depth;
} layer;

static bool has_left(const battle *b, const limb *part)
{
    return part->fall != NO_FALL && isfinite(b->released_s[part->fall]);
}

/* A break that came late starts from where the boss had got to. */
static void set_flying(solid *shape, const scene *s, size_t index)
{
    const rp_fight *fight = &s->b->fight;
    const rp_fall *fall = &fight->falls.items[index];
    const rp_trajectory *track = &s->b->tracks[index];
    const rp_boss *boss = rp_fall_boss(fight, fall);
    double released_s = s->b->released_s[index];
    rp_vec3 delay =
        rp_vec3_sub(rp_boss_pose(fight, boss, released_s).position,
                    rp_boss_pose(fight, boss, fight->attacks.items[fall->attack].time_s).position);
    shape->pivot = fall->fragment.mass.centre;
    shape->pose =
        track->count > 0 ? rp_trajectory_at(track, s->view->time_s - released_s) : fall->fragment.pose;
    shape->pose.position = rp_vec3_add(shape->pose.position, delay);
    shape->fill = ink_blend(theme_late, theme_night, 0.5 - 0.5 * camera_life_left(s->view, released_s, 1));
    shape->edge = ink_blend(shape->fill, theme_white, 0.3);
    if (track->count == 0)
        shape->fill.alpha = shape->edge.alpha = camera_life_left(s->view, released_s, FADE_S);
}

/* It hops on the beat, glows as it is worn, and flinches from a hit. */
static void set_standing(solid *shape, const scene *s, const rp_boss *boss, const rp_part *part,
                         const limb *state)
{
    double flash = camera_life_left(s->view, state->struck_s, FLASH_S);
    double wear = part->hp > 0 ? 1 - state->hp / part->hp : 0;
    shape->pose = rp_boss_pose(&s->b->fight, boss, s->view->time_s);
    shape->pose.position = rp_vec3_add(shape->pose.position, (rp_vec3){8 * flash, 0, 7 * s->view->pulse});
    shape->fill = ink_blend(ink_blend(part->vital ? plum : steel, theme_late, wear), theme_white, flash);
    shape->edge = ink_blend(shape->fill, theme_white, 0.6);
}

static bool is_in_view(const scene *s, const solid *shape, const rp_part *part)
{
    double x = solid_point(shape, s->view, rp_box_centre(part->bounds)).x;
    double reach = rp_vec3_length(rp_box_size(part->bounds)) * s->view->scale;
    return shape->fill.alpha > 0 && x > -reach && x < canvas_size(s->c).x + reach;
}

static int compare_layers(const void *left, const void *right)
{
    const layer *a = left, *b = right;
    return a->depth != b->depth ? rp_compare(b->depth, a->depth)
                                : (a->shape.mesh > b->shape.mesh) - (a->shape.mesh < b->shape.mesh);
}

static void draw_body(scene *s, const rp_boss *boss, const foe *state)
{
    static layer layers[RP_MAX_PARTS];
    const rp_body *body = boss->fighter.body;
    size_t count = 0;
    for (size_t i = 0; i < body->parts.count; i++) {
        const rp_part *part = &body->parts.items[i];
        solid shape = {.mesh = &state->shapes[i]};
        if (has_left(s->b, &state->limbs[i]))
            set_flying(&shape, s, state->limbs[i].fall);
        else
            set_standing(&shape, s, boss, part, &state->limbs[i]);
        if (is_in_view(s, &shape, part))
            layers[count++] = (layer){shape, solid_depth(&shape, rp_box_centre(part->bounds))};
    }
    rp_sort(layers, count, sizeof *layers, compare_layers);
    for (size_t i = 0; i < count && s->triangles < MAX_DRAWN_TRIANGLES; i++) {
        solid_draw(s->c, s->view, &layers[i].shape);
        s->triangles += layers[i].shape.mesh->triangle_count;
    }
}

/* A beam from where the block or the shot ended, and a blast where it lands. */
static void draw_strike(const scene *s, const rp_attack *attack, const rp_piece *piece)
{
    const camera *view = s->view;
    const rp_boss *boss = &s->b->fight.bosses.items[attack->boss];
    double moved = rp_boss_pose(&s->b->fight, boss, view->time_s).position.x -
                   rp_boss_pose(&s->b->fight, boss, attack->time_s).position.x;
    double from_x = rp_kind_is(piece->kind, RP_JUDGING_THROW) ? piece->target_x : piece->x;
    point from = camera_beside(view, camera_point(view, from_x + moved, piece->end_z), 0, CHEST_HEIGHT);
    point at = camera_point(view, attack->blow.point.x + moved, attack->blow.point.z);
    double beam = camera_life_left(view, attack->time_s, FLASH_S),
           blast = camera_life_left(view, attack->time_s, BLAST_S);
    ink color = rp_kind_is(piece->kind, RP_JUDGING_THROW) ? theme_late : theme_spark(piece->color);
    if (beam > 0)
        canvas_segment(s->c, from, at, 1 + 5 * beam, ink_faded(color, beam));
    double radius = (attack->blow.ends ? 260 : attack->blow.breaks ? 130 : 45) * view->scale;
    canvas_glow(s->c, at, radius, ink_faded(attack->blow.breaks ? theme_gold : color, blast * blast));
    canvas_ring(s->c, at, radius * (1 - 0.9 * blast * blast), 1 + 4 * blast, ink_faded(theme_white, blast));
}

static void draw_health(const scene *s, const rp_boss *boss, const foe *state)
{
    const rp_body *body = boss->fighter.body;
    double whole = 0, left = 0;
    for (size_t i = 0; i < body->parts.count; i++) {
        whole += body->parts.items[i].hp;
        left += has_left(s->b, &state->limbs[i]) ? 0 : state->limbs[i].hp;
    }
    point from = {canvas_size(s->c).x / 2 - 200, 72}, to = {from.x + 400, 86};
    canvas_box(s->c, from, to, ink_faded(theme_night, 0.7));
    canvas_box(s->c, from, (point){from.x + (to.x - from.x) * (whole > 0 ? left / whole : 0), to.y},
               theme_bad);
    canvas_frame(s->c, from, to, 1.5, theme_white);
    font_print(s->c, (point){from.x - 14, (from.y + to.y) / 2}, (lettering){13, ALIGN_RIGHT, theme_white},
               "%.20s", body->name);
}

void battle_draw(canvas *c, const camera *view, battle *b, const rp_run *run)
{
    const rp_fight *fight = &b->fight;
    scene s = {c, view, b, 0};
    battle_update(b, run, view->time_s);
    bool shows_health = false;
    for (size_t i = 0; i < fight->bosses.count; i++) {
        const rp_boss *boss = &fight->bosses.items[i];
        draw_body(&s, boss, &b->foes[i]);
        if (!shows_health && view->time_s > boss->event->at.time_s - HEALTH_MARGIN_S &&
            view->time_s < rp_event_end_time_s(boss->event) + HEALTH_MARGIN_S) {
            draw_health(&s, boss, &b->foes[i]);
            shows_health = true;
        }
    }
    for (size_t i = 0, drawn = 0; i < fight->attacks.count && drawn < MAX_DRAWN_STRIKES; i++) {
        const rp_attack *attack = &fight->attacks.items[i];
        if (attack->time_s > view->time_s - BLAST_S && battle_has_landed(attack, run, view->time_s)) {
            draw_strike(&s, attack, &run->course->pieces.items[attack->piece]);
            drawn++;
        }
    }
}
