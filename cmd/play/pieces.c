#include "play/pieces.h"

#include "base/number.h"
#include "play/boss.h"
#include "play/font.h"
#include "play/theme.h"

#include <math.h>

#define MAX_DRAWN 400 /* in one frame, however crowded the level */
#define LINGER_S 3    /* targets and bosses stand ahead of their events, and so are seen after them */
#define FORESIGHT_S 6 /* a block that moves along with the runner is seen long before its event */
#define PATH_POINTS 32
#define GATE_SQUARE 22
#define GATE_LEAD_S 0.25
#define GATE_ROWS 12

/* One piece as it is to be drawn now. */
typedef struct sight {
    canvas *c;
    const camera *view;
    const rp_course *course;
    const rp_piece *piece;
    const rp_kind_row *row;
    const rp_outcome *outcome;
    double opacity;
} sight;

static bool was_hit(const sight *s)
{
    return rp_result_is_hit(s->outcome->result);
}

/* A piece that was hit early stays until the runner gets to it, so that it bursts on the music. */
static bool is_gone(const sight *s)
{
    return was_hit(s) && s->view->time_s >= s->piece->time_s;
}

static point on_path(const sight *s, double time_s, double up)
{
    point feet = camera_point(s->view, rp_course_x(s->course, time_s), rp_course_path_z(s->course, time_s));
    return camera_beside(s->view, feet, 0, up);
}

static void draw_chevron(const sight *s, point tip, point arm, ink color)
{
    point across = {-arm.y, arm.x};
    point points[] = {camera_beside(s->view, tip, arm.x + across.x, arm.y + across.y), tip,
                      camera_beside(s->view, tip, arm.x - across.x, arm.y - across.y)};
    canvas_line(s->c, points, RP_COUNT(points), 4 * s->view->scale, ink_faded(color, s->opacity));
}

/* Its near face is where the runner meets it. */
static void draw_block(const sight *s)
{
    const rp_piece *piece = s->piece;
    const camera *view = s->view;
    point foot = camera_point(view, rp_piece_x_at(s->course, piece, view->time_s), piece->z);
    if (is_gone(s) || foot.x < -2 * s->row->width || foot.x > canvas_size(s->c).x + s->row->width)
        return;
    double height = (piece->low ? s->row->low_height : s->row->height) + 5 * view->pulse;
    point from = camera_beside(view, foot, 0, height), to = camera_beside(view, foot, s->row->width, 0);
    point middle = {(from.x + to.x) / 2, (from.y + to.y) / 2};
    ink edge = ink_faded(theme_edge(piece->color), s->opacity);
    /* A beam shows that there is no way over. */
    if (!piece->low)
        canvas_gradient(s->c, camera_beside(view, from, 0, 190), (point){to.x, from.y}, ink_faded(edge, 0),
                        ink_faded(edge, 0.28));
    canvas_glow(s->c, middle, (height * 0.6 + 30) * view->scale, ink_faded(edge, was_hit(s) ? 0.9 : 0.35));
    theme_tile(s->c, piece->color, from, to, s->opacity);
    for (int i = 0; i < 2 && piece->velocity != 0; i++) {
        double way = copysign(1, piece->velocity);
        draw_chevron(s, camera_beside(view, middle, -way * (36 + 14 * i), 0), (point){-9 * way, 0},
                     theme_edge(piece->color));
    }
}

static void draw_hold(const sight *s)
{
    const rp_piece *piece = s->piece;
    const camera *view = s->view;
    double from_s = fmax(piece->time_s, was_hit(s) ? view->time_s : view->left_s),
           to_s = fmin(piece->end_s, view->right_s);
    if (to_s - from_s > 0.002) {
        point path[PATH_POINTS];
        for (int i = 0; i < PATH_POINTS; i++)
            path[i] = on_path(s, from_s + (to_s - from_s) * i / (PATH_POINTS - 1), CHEST_HEIGHT);
        ink edge = ink_faded(theme_edge(piece->color), s->opacity);
        canvas_line(s->c, path, PATH_POINTS, (s->outcome->held ? 62 : 48) * view->scale,
                    ink_faded(edge, 0.25));
        canvas_line(s->c, path, PATH_POINTS, 38 * view->scale, edge);
        canvas_line(s->c, path, PATH_POINTS, 33 * view->scale,
                    ink_faded(theme_fill(piece->color), s->opacity));
        canvas_line(s->c, path, PATH_POINTS, (s->outcome->held ? 8 : 2) * view->scale,
                    ink_faded(theme_white, 0.7 * s->opacity));
        point end = on_path(s, piece->end_s, CHEST_HEIGHT);
        theme_tile(s->c, piece->color, camera_beside(view, end, -28, 25), camera_beside(view, end, 0, -25),
                   s->opacity);
    }
    draw_block(s);
}

/* Dots along the way that the runner will fly. */
static void draw_flight(const sight *s, ink color)
{
    const int dots = 11;
    for (int i = 1; i < dots; i++) {
        double time_s = s->piece->time_s + (s->piece->end_s - s->piece->time_s) * i / dots;
        if (time_s > s->view->time_s)
            canvas_disc(s->c, on_path(s, time_s, 14), 2.5 * s->view->scale,
                        ink_faded(color, 0.6 * s->opacity));
    }
}

static void draw_plate(const sight *s, point foot, double half_width, ink color)
{
    const camera *view = s->view;
    canvas_gradient(s->c, camera_beside(view, foot, -half_width, 80),
                    camera_beside(view, foot, half_width, 0), ink_faded(color, 0),
                    ink_faded(color, 0.4 * s->opacity));
    canvas_segment(s->c, camera_beside(view, foot, -half_width, 0), camera_beside(view, foot, half_width, 0),
                   7 * view->scale, ink_faded(color, s->opacity));
}

static void draw_gap(const sight *s)
{
    point foot = camera_point(s->view, s->piece->x, s->piece->z);
    draw_flight(s, theme_gold);
    draw_plate(s, foot, 20, theme_gold);
    for (int i = 0; i < 2; i++)
        draw_chevron(s, camera_beside(s->view, foot, 0, 30 + 16 * i + 8 * s->view->pulse), (point){0, -12},
                     theme_gold);
}

static void draw_pad(const sight *s)
{
    static const ink violet = INK(0xe39bff);
    point foot = camera_point(s->view, s->piece->x, s->piece->z);
    draw_flight(s, violet);
    draw_plate(s, foot, s->row->width / 2, violet);
    for (int i = 0; i < 3; i++) {
        double rise = fmod(fabs(s->view->time_s) * 1.5 + i / 3.0, 1), half_width = 30 - 14 * rise;
        canvas_segment(s->c, camera_beside(s->view, foot, -half_width, 70 * rise),
                       camera_beside(s->view, foot, half_width, 70 * rise), 3, ink_faded(violet, 1 - rise));
    }
}

static void draw_target(const sight *s, point at)
{
    double scale = s->view->scale;
    canvas_disc(s->c, at, s->row->width / 2 * scale, ink_faded(theme_night, 0.5));
    canvas_ring(s->c, at, s->row->width / 2 * scale, 3, ink_faded(theme_late, s->opacity));
    canvas_ring(s->c, at, 14 * scale, 3, ink_faded(theme_late, s->opacity));
    canvas_disc(s->c, at, 4 * scale, ink_faded(theme_late, s->opacity));
}

static void draw_shot(const sight *s)
{
    const rp_piece *piece = s->piece;
    const camera *view = s->view;
    if (is_gone(s) && view->time_s >= piece->end_s)
        return;
    draw_target(s, camera_beside(view, camera_point(view, piece->target_x, piece->end_z), 0, CHEST_HEIGHT));
    double flown = is_gone(s) ? (view->time_s - piece->time_s) / (piece->end_s - piece->time_s) : 0;
    double x = is_gone(s) ? rp_piece_x_at(s->course, piece, view->time_s) : piece->x;
    point at = camera_beside(view, camera_point(view, x, piece->z + (piece->end_z - piece->z) * flown), 0,
                             CHEST_HEIGHT);
    point dart[] = {camera_beside(view, at, 0, 20), camera_beside(view, at, 46, 0),
                    camera_beside(view, at, 0, -20)};
    if (is_gone(s)) {
        point streak[] = {camera_beside(view, at, -130 * fmin(1, flown * 4), 0),
                          camera_beside(view, at, -14, 8), camera_beside(view, at, 8, 0),
                          camera_beside(view, at, -14, -8)};
        canvas_glow(s->c, at, 44 * view->scale, theme_late);
        canvas_polygon(s->c, streak, RP_COUNT(streak), theme_white);
        return;
    }
    canvas_glow(s->c, camera_beside(view, at, 16, 0), (56 + 12 * view->pulse) * view->scale,
                ink_faded(theme_late, 0.6 * s->opacity));
    canvas_polygon(s->c, dart, RP_COUNT(dart), ink_faded(theme_late, s->opacity));
    canvas_outline(s->c, dart, RP_COUNT(dart), 2.5, ink_faded(theme_white, s->opacity));
}

static void draw_checkpoint(const sight *s)
{
    const camera *view = s->view;
    point foot = camera_point(view, s->piece->x, rp_course_ground_z(s->course, s->piece->time_s));
    foot.y -= 12;
    point top = camera_beside(view, foot, 0, s->row->height);
    ink color = view->time_s >= s->piece->time_s ? theme_gold : theme_dim;
    point flag[] = {top, camera_beside(view, top, 62, -20 + 4 * sin(9 * view->time_s)),
                    camera_beside(view, top, 0, -40)};
    canvas_segment(s->c, foot, top, 4, theme_dim);
    canvas_polygon(s->c, flag, RP_COUNT(flag), color);
}

/* A lamp, with the prop's text over it. */
static void draw_prop(const sight *s)
{
    const camera *view = s->view;
    point foot = camera_point(view, s->piece->x, rp_course_ground_z(s->course, s->piece->time_s));
    foot.y -= 14;
    point top = camera_beside(view, foot, 0, s->row->height);
    canvas_segment(s->c, foot, top, 3, ink_faded(theme_dim, 0.5));
    canvas_glow(s->c, top, 30 + 10 * view->pulse, ink_faded(theme_white, 0.5));
    canvas_disc(s->c, top, 5, theme_white);
    const char *text = s->piece->label;
    if (text)
        font_print(s->c, (point){top.x, top.y - 36}, (lettering){14, ALIGN_CENTER, theme_white}, "%.40s",
                   text);
}

static void draw_piece(canvas *c, const camera *view, const rp_run *run, size_t index)
{
    const rp_piece *piece = &run->course->pieces.items[index];
    sight s = {c, view, run->course, piece, &rp_kinds[piece->kind], &run->outcomes[index], 1};
    if (s.outcome->result == RP_RESULT_MISSED ||
        (s.outcome->result == RP_RESULT_PASSED && rp_kind_takes_action(s.piece->kind)))
        s.opacity = 0.25;
    switch (piece->kind) {
    case RP_KIND_BLOCK:
        draw_block(&s);
        break;
    case RP_KIND_HOLD:
        draw_hold(&s);
        break;
    case RP_KIND_GAP:
        draw_gap(&s);
        break;
    case RP_KIND_PAD:
        draw_pad(&s);
        break;
    case RP_KIND_SHOT:
        draw_shot(&s);
        break;
    case RP_KIND_CHECKPOINT:
        draw_checkpoint(&s);
        break;
    case RP_KIND_PROP:
        draw_prop(&s);
        break;
    case RP_KIND_BOSS:
        boss_draw(c, view, run, piece);
        break;
    case RP_KIND_SPIKE:
    case RP_KIND_SLIDE:
    case RP_KIND_SPRING:
    case RP_KIND_ENEMY:
    case RP_KIND_COIN:
    case RP_KIND_CUE:
    case RP_KIND_UNKNOWN:
        break;
    }
}

static bool is_behind(const rp_piece *piece, const camera *view)
{
    double linger_s = piece->kind == RP_KIND_BOSS   ? LINGER_S
                      : piece->kind == RP_KIND_SHOT ? piece->end_s - piece->time_s
                                                    : 0;
    return piece->end_s + linger_s < view->left_s;
}

/* From the back: nothing may hide a press that lies within it, such as a jump in a hold. */
enum { LAYER_SCENERY, LAYER_HOLDS, LAYER_PRESSES, LAYER_COUNT };

static int layer_of(const rp_piece *piece)
{
    if (rp_kinds[piece->kind].layout == RP_LAYOUT_ALONG)
        return LAYER_HOLDS;
    return rp_kind_is_pressed(piece->kind) ? LAYER_PRESSES : LAYER_SCENERY;
}

void pieces_lift_targets(rp_course *course)
{
    for (size_t i = 0; i < course->pieces.count; i++) {
        const rp_kind_row *row = &rp_kinds[course->pieces.items[i].kind];
        if (row->layout == RP_LAYOUT_TARGET)
            course->pieces.items[i].end_z += row->lift + row->height / 2 - CHEST_HEIGHT;
    }
}

/* A chequered gate, which fades once it is passed, just before the run ends. */
static void draw_finish(canvas *c, const camera *view, const rp_course *course)
{
    double time_s = course->end_s - GATE_LEAD_S;
    double opacity = 0.85 * rp_clamp((course->end_s - view->time_s) / GATE_LEAD_S, 0, 1);
    if (time_s > view->right_s)
        return;
    point foot = camera_point(view, rp_course_x(course, time_s), rp_course_ground_z(course, time_s));
    for (int row = 0; row < GATE_ROWS; row++) {
        for (int column = 0; column < 2; column++) {
            point corner = camera_beside(view, foot, column * GATE_SQUARE, (row + 1) * GATE_SQUARE);
            canvas_box(c, corner, camera_beside(view, corner, GATE_SQUARE, -GATE_SQUARE),
                       ink_faded((row + column) % 2 ? theme_night : theme_white, opacity));
        }
    }
}

void pieces_draw(canvas *c, const camera *view, const rp_run *run, size_t *first)
{
    const rp_piece *pieces = run->course->pieces.items;
    size_t end = rp_course_first_from(run->course, view->right_s + FORESIGHT_S);
    while (*first < end && is_behind(&pieces[*first], view))
        ++*first;
    draw_finish(c, view, run->course);
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        for (size_t i = *first, drawn = 0; i < end && drawn < MAX_DRAWN; i++) {
            const rp_piece *piece = &pieces[i];
            bool in_view =
                !is_behind(piece, view) && (piece->time_s <= view->right_s || piece->velocity != 0);
            if (in_view && layer_of(piece) == layer) {
                draw_piece(c, view, run, i);
                drawn++;
            }
        }
    }
}
