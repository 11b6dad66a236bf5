/* side.c - draw the game's course: every shape comes from the runtime. */
#include "draw/side.h"

#include "base/memory.h"
#include "draw/palette.h"
#include "draw/symbols.h"

#include <math.h>
#include <string.h>

/* In pixels. Pieces keep their size at any scale of height, as signs on a map do. */
enum { SKY = 52, SOIL = 22, WAIST = 9, BLOCK = 26, LOW_BLOCK = 11, POLE = 40, TOOTH = 7, HEADROOM = 13 };

bool rp_side_view_make(rp_side_view *side, const rp_view *view, int width, rp_error *err)
{
    *side = (rp_side_view){.view = view, .width = width};
    side->columns = rp_alloc((size_t)width, sizeof *side->columns, err);
    if (!side->columns || !rp_course_build(&side->course, view->level, err))
        return false;
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (int x = 0; x <= width; x++) {
        double time_s = rp_view_time_s(view, x, width);
        lowest = fmin(lowest, rp_course_ground_z(&side->course, time_s));
        highest = fmax(highest, rp_course_path_z(&side->course, time_s));
    }
    for (size_t i = rp_course_first_from(&side->course, view->from_s);
         i < side->course.pieces.count && side->course.pieces.items[i].time_s <= view->to_s; i++)
        highest = fmax(highest, side->course.pieces.items[i].z);
    side->lowest_z = lowest;
    side->pixels_per_z =
        (RP_SIDE_HEIGHT - SKY - SOIL) / fmax(highest - lowest, fmax(1.5 * side->course.rules.jump_height, 1));
    return true;
}

void rp_side_view_clear(rp_side_view *side)
{
    rp_course_clear(&side->course);
    free(side->columns);
    *side = (rp_side_view){0};
}

static double across(const rp_side_view *side, double x)
{
    return rp_view_place(side->view, rp_runner_time_s(&side->view->level->runner, x), side->width);
}

static double down(const rp_side_view *side, double z)
{
    double height = rp_clamp((z - side->lowest_z) * side->pixels_per_z, 0, RP_SIDE_HEIGHT - SKY - SOIL);
    return side->top + RP_SIDE_HEIGHT - SOIL - height;
}

static void draw_ground(const rp_side_view *side)
{
    const rp_course *course = &side->course;
    for (int x = 0; x < side->width; x++) {
        double z = rp_course_ground_z(course, rp_view_time_s(side->view, x + 0.5, side->width));
        side->columns[x] = (rp_pixel_column){round(down(side, z)), side->top + RP_SIDE_HEIGHT};
    }
    for (size_t i = 0; i < course->leaps.count; i++) {
        const rp_piece *gap = &course->pieces.items[course->leaps.items[i]];
        if (!rp_kind_has_pit(gap->kind))
            continue;
        double end = fmin(across(side, gap->far_x), side->width);
        for (int x = (int)fmax(across(side, gap->near_x), 0); x < end; x++)
            side->columns[x].bottom = 0;
    }
    rp_canvas_columns(side->canvas, side->columns, RP_SOLID(RP_RGB_SOIL));
    for (int x = 0; x < side->width; x++)
        side->columns[x].bottom = fmin(side->columns[x].bottom, side->columns[x].top + 2);
    rp_canvas_columns(side->canvas, side->columns, RP_SOLID(RP_RGB_LABEL));
}

static double path_height(const rp_side_view *side, int x)
{
    return down(side, rp_course_path_z(&side->course, rp_view_time_s(side->view, x, side->width))) - WAIST;
}

static void draw_path(const rp_side_view *side)
{
    for (int x = 0; x < side->width; x++) {
        double left = path_height(side, x);
        double right = path_height(side, x + 1);
        side->columns[x] = (rp_pixel_column){fmin(left, right) - 0.6, fmax(left, right) + 0.6};
    }
    rp_canvas_columns(side->canvas, side->columns, (rp_fill){RP_RGB_TEXT, 0.85});
}

/* The holds of one colour, as bands that follow the runner through its jumps. */
static void draw_bands(const rp_side_view *side, rp_color color)
{
    memset(side->columns, 0, (size_t)side->width * sizeof *side->columns);
    int x = 0;
    bool has_bands = false;
    for (size_t i = 0; i < side->course.pieces.count; i++) {
        const rp_piece *hold = &side->course.pieces.items[i];
        if (!rp_kind_is(hold->kind, RP_JUDGING_HOLD) || hold->color != color)
            continue;
        double end = fmin(across(side, hold->end_x), side->width);
        for (x = (int)rp_clamp(across(side, hold->x), x, side->width); x < end; x++) {
            double middle = path_height(side, x);
            side->columns[x] = (rp_pixel_column){middle - WAIST, middle + WAIST};
            has_bands = true;
        }
    }
    if (has_bands)
        rp_canvas_columns(side->canvas, side->columns, (rp_fill){rp_symbols[color].rgb, 0.45});
}

/* Half the width of a block: it shrinks as the picture takes in more time. */
static double half_block(const rp_side_view *side)
{
    return rp_clamp(0.05 * side->width / (side->view->to_s - side->view->from_s), 1, 7);
}

static void draw_block(const rp_side_view *side, const rp_piece *piece, const rp_symbol *symbol,
                       rp_pixel_point feet)
{
    double half = half_block(side);
    double top = feet.y - (piece->low ? LOW_BLOCK : BLOCK);
    rp_canvas_box(side->canvas, feet.x - half, top, feet.x + half, feet.y, RP_SOLID(symbol->rgb));
    if (symbol->is_hollow && half >= 2)
        rp_canvas_box(side->canvas, feet.x - half + 1, top + 1, feet.x + half - 1, feet.y - 1,
                      RP_SOLID(0x000000));
    if (piece->velocity != 0) {
        double ahead = copysign(half + 2, piece->velocity);
        const rp_pixel_point arrow[] = {
            {feet.x + ahead, top}, {feet.x + ahead + copysign(6, ahead), top + 4}, {feet.x + ahead, top + 8}};
        rp_canvas_convex(side->canvas, arrow, RP_COUNT(arrow), RP_SOLID(symbol->rgb));
    }
}

static void draw_shot(const rp_side_view *side, const rp_piece *piece, const rp_symbol *symbol,
                      rp_pixel_point feet)
{
    rp_pixel_point target = {across(side, piece->target_x), down(side, piece->end_z) - POLE};
    rp_canvas_line(side->canvas, (rp_pixel_point){feet.x, feet.y - WAIST}, target, 1,
                   (rp_fill){symbol->rgb, 0.6});
    rp_symbol_draw(side->canvas, symbol, target, fmin(half_block(side) + 2, 5));
}

static void draw_flag(const rp_side_view *side, const rp_symbol *symbol, rp_pixel_point feet)
{
    const rp_pixel_point flag[] = {
        {feet.x, feet.y - POLE}, {feet.x + 13, feet.y - POLE + 5}, {feet.x, feet.y - POLE + 10}};
    rp_canvas_box(side->canvas, feet.x, feet.y - POLE, feet.x, feet.y, RP_SOLID(symbol->rgb));
    rp_canvas_convex(side->canvas, flag, RP_COUNT(flag), RP_SOLID(symbol->rgb));
}

/* The part of a piece between its edges that is in the picture. */
static void find_edges(const rp_side_view *side, const rp_piece *piece, double *left, double *right)
{
    *left = fmax(across(side, piece->near_x), -TOOTH);
    *right = fmin(fmax(across(side, piece->far_x), *left + 1), side->width + TOOTH);
}

static void draw_spikes(const rp_side_view *side, const rp_piece *piece, const rp_symbol *symbol,
                        double ground_y)
{
    double left, right;
    find_edges(side, piece, &left, &right);
    int teeth = right > left ? (int)fmin(ceil((right - left) / TOOTH), 24) : 0;
    for (int i = 0; i < teeth; i++) {
        double pitch = (right - left) / teeth, x = left + i * pitch;
        const rp_pixel_point tooth[] = {
            {x, ground_y}, {x + pitch / 2, ground_y - TOOTH - 2}, {x + pitch, ground_y}};
        rp_canvas_convex(side->canvas, tooth, RP_COUNT(tooth), RP_SOLID(symbol->rgb));
    }
}

static void draw_bar(const rp_side_view *side, const rp_piece *piece, const rp_symbol *symbol,
                     double ground_y)
{
    double left, right;
    find_edges(side, piece, &left, &right);
    if (right <= left)
        return;
    rp_canvas_box(side->canvas, left, ground_y - POLE, right, ground_y - HEADROOM,
                  (rp_fill){symbol->rgb, 0.35});
    rp_canvas_box(side->canvas, left, ground_y - HEADROOM - 3, right, ground_y - HEADROOM,
                  RP_SOLID(symbol->rgb));
}

static void draw_piece(const rp_side_view *side, const rp_piece *piece, rp_crowd *crowd)
{
    const rp_symbol *symbol = rp_symbol_of_event(side->view->level, piece->event);
    rp_pixel_point feet = {across(side, piece->x), round(down(side, piece->z))};
    if (!rp_crowd_admits(crowd, symbol, feet.x))
        return;
    double half = half_block(side);
    switch (piece->kind) {
    case RP_KIND_HOLD:
    case RP_KIND_BLOCK:
        draw_block(side, piece, symbol, feet);
        break;
    case RP_KIND_GAP:
    case RP_KIND_PAD:
        rp_canvas_box(side->canvas, feet.x - half, feet.y - (piece->kind == RP_KIND_PAD ? 4 : 0),
                      feet.x + half, feet.y + 2, RP_SOLID(symbol->rgb));
        break;
    case RP_KIND_SPIKE:
        draw_spikes(side, piece, symbol, feet.y);
        break;
    case RP_KIND_SLIDE:
        draw_bar(side, piece, symbol, feet.y);
        break;
    case RP_KIND_SPRING:
    case RP_KIND_ENEMY:
        rp_symbol_draw(side->canvas, symbol, (rp_pixel_point){feet.x, feet.y - fmin(half + 2, 6)},
                       fmin(half + 2, 6));
        break;
    case RP_KIND_COIN:
        rp_symbol_draw(side->canvas, symbol, (rp_pixel_point){feet.x, feet.y - WAIST}, fmin(half + 1, 4));
        break;
    case RP_KIND_SHOT:
        draw_shot(side, piece, symbol, feet);
        break;
    case RP_KIND_CHECKPOINT:
        draw_flag(side, symbol, feet);
        break;
    case RP_KIND_BOSS:
        rp_symbol_draw(side->canvas, symbol, (rp_pixel_point){feet.x, feet.y - BLOCK}, BLOCK * 0.7);
        break;
    case RP_KIND_CUE:
    case RP_KIND_PROP:
    case RP_KIND_UNKNOWN:
        rp_symbol_draw(side->canvas, symbol, (rp_pixel_point){feet.x, feet.y - POLE}, 5);
        break;
    }
}

void rp_side_view_draw(rp_side_view *side, rp_canvas *canvas, int top)
{
    rp_crowd crowd = {0};
    side->canvas = canvas;
    side->top = top;
    draw_ground(side);
    for (rp_color color = 0; color < RP_COLOR_COUNT; color++)
        draw_bands(side, color);
    for (size_t i = 0; i < side->course.pieces.count; i++)
        draw_piece(side, &side->course.pieces.items[i], &crowd);
    draw_path(side);
}
