/* pieces.c - puts the art of each kind in its place along the course. */
#include "scene/art.h"
#include "scene/scene.h"

#include <math.h>

#define LINGER_S 3    /* targets and bosses stand ahead of their events, and so are seen after them */
#define FORESIGHT_S 6 /* a block that moves along with the runner is seen long before its event */
#define GATE_LEAD_S 0.25
#define GOLEM_STAND_OFF 620 /* ahead of the runner */
#define HURLED_S 0.22       /* the bolt that brings an attack */
enum { MOST_DRAWN = 400, BAND_POINTS = 32, GATE_ROWS = 12, GATE_SQUARE = 22 };

/* One piece as it is to be drawn now. */
typedef struct sight {
    const rp_scene *scene;
    const rp_view *view;
    const rp_course *course;
    size_t index;
    const rp_piece *piece;
    const rp_outcome *outcome;
    rp_rect box;
    double opacity;
} sight;

static rp_pen pen_at(const sight *s, double x, double z)
{
    return rp_pen_faded(rp_view_pen(s->view, x, z), s->opacity);
}

static rp_pen on_path(const sight *s, double time_s)
{
    return pen_at(s, rp_course_x(s->course, time_s), rp_course_path_z(s->course, time_s));
}

static rp_pen on_ground(const sight *s)
{
    return pen_at(s, s->piece->x, rp_course_ground_z(s->course, s->piece->time_s));
}

static bool was_hit(const sight *s)
{
    return rp_result_is_hit(s->outcome->result);
}

/* A piece that was hit early stays until the runner gets to it, so that it bursts on the music. */
static bool is_gone(const sight *s)
{
    return was_hit(s) && s->view->time_s >= s->piece->time_s;
}

static void draw_block(const sight *s)
{
    const rp_piece *piece = s->piece;
    const rp_kind_row *row = &rp_kinds[piece->kind];
    rp_pen pen = pen_at(s, rp_piece_x_at(s->course, piece, s->view->time_s), piece->z);
    if (is_gone(s) || pen.origin.x < -2 * row->width || pen.origin.x > s->view->picture->size.x + row->width)
        return;
    double height = (piece->low ? row->low_height : row->height) + 5 * s->view->pulse;
    rp_ink edge = rp_color_edge(piece->color);
    /* A beam shows that there is no way over. */
    if (!piece->low)
        rp_pen_box(pen, (rp_xy){4, height}, (rp_xy){row->width - 4, height + 180}, 0, rp_ink_faded(edge, 0),
                   rp_ink_faded(edge, 0.3));
    rp_pen_glow(pen, row->width / 2, height / 2, 0.6 * height + 30,
                rp_ink_faded(edge, was_hit(s) ? 0.9 : 0.35));
    rp_art_tile(pen, piece->color, (rp_xy){0, 1}, (rp_xy){row->width, height});
    rp_pen wake =
        rp_pen_scaled(rp_pen_moved(pen, row->width / 2, height / 2), copysign(1, piece->velocity), 1);
    for (int i = 0; i < 2 && piece->velocity != 0; i++)
        RP_LINE(rp_pen_moved(wake, -36 - 14 * i, 0), 4, edge, {-9, 9}, {0, 0}, {-9, -9});
}

static void draw_hold(const sight *s)
{
    const rp_piece *piece = s->piece;
    const rp_view *view = s->view;
    double from_s = fmax(piece->time_s, was_hit(s) ? view->time_s : view->left_s),
           to_s = fmin(piece->end_s, view->right_s);
    if (to_s - from_s > 0.002) {
        rp_xy path[BAND_POINTS];
        for (int i = 0; i < BAND_POINTS; i++) {
            rp_xy at = rp_pen_place(on_path(s, from_s + (to_s - from_s) * i / (BAND_POINTS - 1)), 0,
                                    RP_CHEST_HEIGHT);
            path[i] = (rp_xy){at.x / view->scale, at.y / view->scale};
        }
        rp_pen screen = rp_pen_scaled(rp_pen_on(view->picture), view->scale, view->scale);
        rp_art_band(rp_pen_faded(screen, s->opacity), piece->color, path, BAND_POINTS, s->outcome->held);
        rp_art_tile(rp_pen_moved(on_path(s, piece->end_s), 0, RP_CHEST_HEIGHT), piece->color,
                    (rp_xy){-12, -26}, (rp_xy){20, 26});
    }
    draw_block(s);
}

/* Dots along the way that the runner will fly. */
static void draw_flight(const sight *s, rp_ink ink)
{
    const rp_piece *piece = s->piece;
    int dots = (int)rp_within(rp_view_span(s->view, piece->end_x - piece->x) / 34, 6, 60);
    for (int i = 1; i < dots && !piece->is_spare; i++) {
        double time_s = piece->time_s + (piece->end_s - piece->time_s) * i / dots;
        if (time_s > s->view->time_s && time_s < s->view->right_s)
            rp_pen_disc(on_path(s, time_s), 0, 10, 2.6, rp_ink_faded(ink, 0.55));
    }
}

static void draw_mark(const sight *s)
{
    rp_art_mark(on_ground(s), rp_kinds[s->piece->kind].control, s->view->pulse);
}

static void draw_spring(const sight *s)
{
    double age_s = s->view->time_s - s->piece->time_s;
    double stretch = is_gone(s) ? 1 + 1.4 * exp(-7 * age_s) * sin(26 * age_s) : 1 - 0.2 * s->view->pulse;
    rp_art_spring(on_ground(s), stretch);
}

/* One that is bounced on is flattened, and drops away. */
static void draw_enemy(const sight *s)
{
    const rp_rect *box = &s->box;
    double radius = (box->top - box->bottom) / 2, age_s = is_gone(s) ? s->view->time_s - s->piece->time_s : 0;
    rp_slab slab = {.to_s = s->piece->time_s};
    bool flies =
        !rp_course_next_slab(s->course, &slab, s->piece->time_s + 1e-3) || fabs(slab.z - box->bottom) > 1;
    rp_pen pen = rp_pen_faded(pen_at(s, s->piece->x, box->bottom), 1 - 2.5 * age_s);
    pen = rp_pen_moved(pen, 0, flies ? -900 * age_s * age_s : 0);
    if (is_gone(s))
        pen = rp_pen_scaled(pen, 1.3, 0.5);
    rp_art_enemy(rp_pen_moved(pen, 0, radius + 3 + 4 * s->view->pulse), 1.15 * radius, flies,
                 s->view->motion_s);
    for (int i = 0; i < 2 && !is_gone(s); i++)
        RP_LINE(rp_pen_moved(pen, 0, 2 * radius + 28 + 14 * i + 5 * s->view->pulse), 5, RP_INK_GOLD,
                {-10, -4}, {0, 4}, {10, -4});
}

static void draw_coin(const sight *s)
{
    if (s->outcome->result != RP_RESULT_COLLECTED)
        rp_art_coin(pen_at(s, s->piece->x, (s->box.bottom + s->box.top) / 2), s->piece->high,
                    s->view->is_calm ? 0 : 4 * (s->view->time_s - s->piece->time_s));
}

/* Its target is the part that it strikes, or else hangs over the blocks. */
static void draw_shot(const sight *s)
{
    const rp_piece *piece = s->piece;
    const rp_view *view = s->view;
    double strike_z = rp_battle_strike_z(s->scene->battle, s->index);
    double from_z = piece->z + RP_CHEST_HEIGHT,
           to_z = isnan(strike_z) ? (s->box.bottom + s->box.top) / 2 : strike_z;
    double radius = rp_kinds[piece->kind].width / 2;
    rp_pen target = pen_at(s, piece->target_x, to_z);
    if (is_gone(s) && view->time_s >= piece->end_s) {
        double left = rp_view_life_left(view, piece->end_s, 0.3);
        rp_pen_glow(target, 0, 0, 110, rp_ink_faded(RP_INK_AMBER, left));
        rp_pen_ring(target, 0, 0, 95 - 70 * left * left, 1 + 6 * left, rp_ink_faded(RP_INK_AMBER, left));
        return;
    }
    rp_art_target(rp_pen_faded(target, is_gone(s) ? 1 : 0.45), radius, view->motion_s);
    if (!is_gone(s)) {
        rp_art_dart(pen_at(s, piece->x, from_z));
        return;
    }
    double flown = (view->time_s - piece->time_s) / (piece->end_s - piece->time_s);
    rp_pen pen = pen_at(s, rp_piece_x_at(s->course, piece, view->time_s), from_z + (to_z - from_z) * flown);
    pen = rp_pen_turned(pen, atan2(to_z - from_z, rp_view_span(view, piece->target_x - piece->end_x)));
    rp_pen_glow(pen, 0, 0, 46, RP_INK_AMBER);
    RP_FILL(pen, RP_INK_WHITE, RP_INK_GOLD, {-20 - 110 * fmin(1, 4 * flown), 0}, {-14, 8}, {10, 0},
            {-14, -8});
}

/* A lamp, with the prop's text over it. */
static void draw_prop(const sight *s)
{
    rp_pen pen = on_ground(s);
    double height = rp_kinds[s->piece->kind].height;
    RP_LINE(pen, 4, rp_ink_faded(RP_INK_DIM, 0.6), {0, 2}, {0, height});
    rp_pen_glow(pen, 0, height, 40 + 10 * s->view->pulse, rp_ink_faded(s->view->look.sun, 0.7));
    rp_pen_disc(pen, 0, height, 7, s->view->look.sun);
    if (s->piece->label)
        rp_pen_print(pen, 0, height + 38, (rp_lettering){24, RP_ALIGN_CENTER, RP_INK_WHITE, 380}, "%s",
                     s->piece->label);
}

/* A boss with no body backs away for as long as its event lasts, and is then left behind. */
static void draw_golem(const sight *s)
{
    const rp_show *show = s->scene->show;
    for (size_t i = 0; i < show->bosses.count; i++)
        if (show->bosses.items[i].piece == s->index)
            return;
    double time_s = rp_within(s->view->time_s, s->piece->time_s, s->piece->end_s);
    rp_pen pen = pen_at(s, rp_course_x(s->course, time_s), rp_course_floor_z(s->course, time_s));
    rp_art_golem(rp_pen_moved(pen, GOLEM_STAND_OFF / s->view->scale, 0), s->view->is_calm ? 0 : time_s,
                 s->view->pulse);
}

static void draw_kind(const sight *s)
{
    const rp_piece *piece = s->piece;
    double width = rp_view_span(s->view, s->box.right - s->box.left), height = s->box.top - s->box.bottom;
    rp_pen corner = pen_at(s, s->box.left, s->box.bottom);
    if (rp_kind_flies(piece->kind))
        draw_flight(s, rp_kind_is_leap(piece->kind) ? RP_INK_WHITE : RP_INK_VIOLET);
    switch (piece->kind) {
    case RP_KIND_BLOCK:
        draw_block(s);
        break;
    case RP_KIND_HOLD:
        draw_hold(s);
        break;
    case RP_KIND_GAP:
        draw_mark(s);
        break;
    case RP_KIND_SPIKE:
        rp_art_spikes(corner, width, height);
        draw_mark(s);
        break;
    case RP_KIND_SLIDE:
        rp_art_bar(corner, width, height, 260);
        draw_mark(s);
        break;
    case RP_KIND_SPRING:
        draw_spring(s);
        break;
    case RP_KIND_ENEMY:
        draw_enemy(s);
        break;
    case RP_KIND_COIN:
        draw_coin(s);
        break;
    case RP_KIND_PAD:
        rp_art_pad(pen_at(s, piece->x, piece->z), rp_kinds[piece->kind].width / 2, s->view->motion_s);
        break;
    case RP_KIND_SHOT:
        draw_shot(s);
        break;
    case RP_KIND_CHECKPOINT:
        rp_art_flag(on_ground(s), height, s->view->time_s >= piece->time_s, s->view->motion_s);
        break;
    case RP_KIND_PROP:
        draw_prop(s);
        break;
    case RP_KIND_BOSS:
        draw_golem(s);
        break;
    case RP_KIND_CUE:
    case RP_KIND_UNKNOWN:
        break;
    }
}

/* A bolt from the limb that makes the attack, and a sign until it is met. */
static void draw_announcement(const sight *s)
{
    const rp_view *view = s->view;
    double bolt = rp_view_life_left(view, rp_us_to_s(s->piece->announce_us), HURLED_S);
    rp_pen place = pen_at(s, (s->box.left + s->box.right) / 2, s->box.bottom + 20),
           screen = rp_pen_on(view->picture);
    rp_xy from = {view->anchor.x + GOLEM_STAND_OFF, view->anchor.y - 150 * view->scale};
    if (bolt > 0) {
        rp_battle_attacker(s->scene->battle, view, s->index, &from);
        RP_LINE(screen, 22 * bolt, rp_ink_faded(RP_INK_BAD, 0.7), from, place.origin);
        RP_LINE(screen, 8 * bolt, RP_INK_WHITE, from, place.origin);
        rp_pen_ring(place, 0, 0, 110 - 80 * bolt, 8 * bolt, rp_ink_faded(RP_INK_BAD, 2 * bolt));
    }
    double size = 1 + 0.25 * view->pulse;
    rp_art_warning(rp_pen_scaled(rp_pen_moved(on_ground(s), 0, 165), size, size));
}

/* Under the track, where it hides nothing. */
static void draw_hint(const sight *s)
{
    const rp_scene *scene = s->scene;
    const char *name = rp_button_name(scene->device, rp_kinds[s->piece->kind].control);
    const char *color =
        rp_kind_has_color(s->piece->kind) ? rp_button_name(scene->device, (rp_control)s->piece->color) : NULL;
    rp_pen pen = rp_pen_moved(pen_at(s, s->piece->x, s->piece->z), color ? 22 : 0, -44);
    pen = rp_pen_scaled(pen, scene->status_scale, scene->status_scale);
    if (color)
        rp_art_key(rp_pen_moved(pen, -19, 0), color);
    if (name)
        rp_art_key(rp_pen_moved(pen, color ? 19 : 0, 0), name);
}

static void draw_piece(const rp_scene *scene, const rp_view *view, size_t index)
{
    const rp_piece *piece = &view->course->pieces.items[index];
    sight s = {scene,
               view,
               view->course,
               index,
               piece,
               &view->run->outcomes[index],
               rp_piece_box(view->course, piece),
               1};
    rp_result result = s.outcome->result;
    if (rp_kind_takes_action(piece->kind) && (result == RP_RESULT_MISSED || result == RP_RESULT_PASSED))
        s.opacity = 0.25;
    draw_kind(&s);
    if (result == RP_RESULT_WAITING && piece->by)
        draw_announcement(&s);
    if (result == RP_RESULT_WAITING && index <= scene->last_hinted[piece->kind])
        draw_hint(&s);
}

static bool is_behind(const rp_piece *piece, const rp_view *view)
{
    double linger_s = piece->kind == RP_KIND_BOSS   ? LINGER_S
                      : piece->kind == RP_KIND_SHOT ? piece->end_s - piece->time_s
                                                    : 0;
    return piece->end_s + linger_s < view->left_s;
}

/* From the back: nothing may hide a press that lies within it, such as a jump in a hold. */
enum { LAYER_SCENERY, LAYER_BARS, LAYER_HOLDS, LAYER_PRESSES, LAYER_COUNT };

static int layer_of(const rp_piece *piece)
{
    if (rp_kind_is_held(piece->kind))
        return rp_kind_has_color(piece->kind) ? LAYER_HOLDS : LAYER_BARS;
    return rp_kind_is_note(piece->kind) ? LAYER_PRESSES : LAYER_SCENERY;
}

/* A chequered gate, which fades once it is passed, just before the run ends. */
static void draw_finish(const rp_view *view)
{
    const rp_course *course = view->course;
    double time_s = course->end_s - GATE_LEAD_S;
    rp_pen pen =
        rp_pen_faded(rp_view_pen(view, rp_course_x(course, time_s), rp_course_ground_z(course, time_s)),
                     0.9 * (course->end_s - view->time_s) / GATE_LEAD_S);
    for (int i = 0; i < 2 * GATE_ROWS && time_s <= view->right_s; i++) {
        int column = i % 2, row = i / 2;
        rp_ink ink = (row + column) % 2 ? RP_INK_NIGHT : RP_INK_WHITE;
        rp_pen_box(rp_pen_moved(pen, column * GATE_SQUARE, row * GATE_SQUARE), (rp_xy){0, 0},
                   (rp_xy){GATE_SQUARE, GATE_SQUARE}, 0, ink, ink);
    }
}

void rp_pieces_draw(rp_scene *scene, const rp_view *view)
{
    const rp_piece *pieces = view->course->pieces.items;
    size_t end = rp_course_first_from(view->course, view->right_s + FORESIGHT_S);
    while (scene->first_visible < end && is_behind(&pieces[scene->first_visible], view))
        scene->first_visible++;
    draw_finish(view);
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        for (size_t i = scene->first_visible, drawn = 0; i < end && drawn < MOST_DRAWN; i++) {
            const rp_piece *piece = &pieces[i];
            bool in_view =
                !is_behind(piece, view) && (piece->time_s <= view->right_s || piece->velocity != 0);
            if (in_view && layer_of(piece) == layer && rp_run_shows(view->run, i)) {
                draw_piece(scene, view, i);
                drawn++;
            }
        }
    }
}
