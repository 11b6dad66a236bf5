#include "runtime/private.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FURTHEST_S 1e11 /* beyond any level, and well within rp_us */
#define RUN_UP_S 1.0    /* before the first window */
#define RUN_OUT_S 0.5   /* after the last */
#define GAP_RUN_UP_US 500000

rp_us rp_us_from_s(double seconds)
{
    return llrint(fmin(fmax(seconds, -FURTHEST_S), FURTHEST_S) * 1e6);
}

double rp_us_to_s(rp_us time_us)
{
    return (double)time_us / 1e6;
}

rp_us rp_us_min(rp_us a, rp_us b)
{
    return a < b ? a : b;
}

rp_us rp_us_max(rp_us a, rp_us b)
{
    return a > b ? a : b;
}

/* It heads each piece of a course's memory, and aligns what follows. */
union rp_allocation {
    union rp_allocation *older;
    double number;
    rp_us time_us;
};

void *rp_course_alloc(rp_course *course, size_t count, size_t item_size)
{
    union rp_allocation *head = NULL;
    if (count <= (SIZE_MAX - sizeof *head) / item_size)
        head = (union rp_allocation *)calloc(1, sizeof *head + count * item_size);
    if (!head)
        return NULL;
    head->older = course->memory;
    course->memory = head;
    return head + 1;
}

void rp_course_clear(rp_course *course)
{
    while (course->memory) {
        union rp_allocation *head = course->memory;
        course->memory = head->older;
        free(head);
    }
    memset(course, 0, sizeof *course);
}

/* The pit leaves room for a late take-off and an early landing, but is at least half of the gap. */
static void time_gap(const rp_course *course, rp_piece *gap, rp_us end_us)
{
    rp_us quarter_us = (end_us - gap->time_us) / 4;
    gap->close_us = rp_us_min(gap->close_us, gap->time_us + quarter_us);
    gap->until_us = end_us - rp_us_min(gap->time_us - gap->open_us, quarter_us);
    double furthest_s = rp_tempo_after_s(&course->tempo, gap->time_s, course->rules.max_jump_beats);
    gap->landing_us = rp_us_min(end_us, rp_us_from_s(furthest_s));
}

static void time_piece(const rp_course *course, rp_piece *piece)
{
    if (rp_kind_is_instant(piece->kind))
        piece->end_s = piece->time_s;
    piece->time_us = piece->open_us = piece->close_us = rp_us_from_s(piece->time_s);
    rp_us end_us = piece->until_us = rp_us_from_s(piece->end_s);
    rp_us early_us = rp_us_from_s(course->rules.early_s);
    if (rp_kind_is_pressed(piece->kind)) {
        piece->open_us -= early_us;
        piece->close_us += rp_us_from_s(course->rules.late_s);
    }
    if (rp_kind_is(piece->kind, RP_JUDGING_HOLD))
        piece->until_us = rp_us_max(piece->time_us, end_us - early_us);
    if (rp_kind_is(piece->kind, RP_JUDGING_LEAP))
        time_gap(course, piece, end_us);
}

/* At one time, a shot is thrown before a hold takes the action, and a hold is caught before its blocks. */
static int turn_of(rp_kind kind)
{
    switch (rp_kinds[kind].judging) {
    case RP_JUDGING_STRIKE:
        return 3;
    case RP_JUDGING_HOLD:
        return 2;
    case RP_JUDGING_THROW:
        return 1;
    case RP_JUDGING_LEAP:
    case RP_JUDGING_LAUNCH:
    case RP_JUDGING_ARRIVAL:
    case RP_JUDGING_NONE:
        break;
    }
    return 0;
}

static int compare_pieces(const void *left, const void *right)
{
    const rp_piece *a = (const rp_piece *)left, *b = (const rp_piece *)right;
    if (turn_of(a->kind) != turn_of(b->kind))
        return turn_of(a->kind) - turn_of(b->kind);
    if (a->until_us != b->until_us)
        return a->until_us > b->until_us ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

/* They are in order of time already, so only those that share one need sorting. */
static void order_pieces(rp_piece *pieces, size_t count)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && pieces[end].time_us == pieces[first].time_us)
            end++;
        if (end - first > 1)
            qsort(pieces + first, end - first, sizeof *pieces, compare_pieces);
    }
}

/* A pad with no height goes up from the starting ground, and back to it from anywhere else. */
static void add_pad(rp_course *course, size_t index)
{
    rp_piece *pad = &course->pieces.items[index];
    pad->z = rp_course_floor_z(course, pad->time_s);
    double usual_z = pad->z == 0 ? course->rules.jump_height : 0;
    pad->end_z = isnan(pad->height) ? usual_z : pad->height;
    course->pads.items[course->pads.count++] = index;
}

/* Near edges must come in order, which a short gap at the brink of a long one would upset. */
static void add_gap(rp_course *course, size_t index)
{
    rp_piece *gap = &course->pieces.items[index];
    if (course->gaps.count > 0) {
        const rp_piece *before = &course->pieces.items[course->gaps.items[course->gaps.count - 1]];
        gap->close_us = rp_us_max(gap->close_us, before->close_us);
    }
    gap->until_us = rp_us_max(gap->until_us, gap->close_us + 1);
    gap->landing_us = rp_us_max(gap->landing_us, gap->close_us + 1);
    course->gaps.items[course->gaps.count++] = index;
}

static void place_piece(const rp_course *course, rp_piece *piece)
{
    piece->end_x = piece->end_s > piece->time_s ? rp_course_x(course, piece->end_s) : piece->x;
    if (rp_kind_is(piece->kind, RP_JUDGING_LAUNCH))
        return;
    bool on_path = rp_kind_takes_action(piece->kind) && !piece->low;
    double (*height)(const rp_course *, double) = on_path ? rp_course_path_z : rp_course_floor_z;
    piece->z = height(course, piece->time_s);
    piece->end_z = height(course, piece->end_s);
    if (rp_kind_is(piece->kind, RP_JUDGING_LEAP)) {
        piece->near_x = rp_course_x(course, rp_us_to_s(piece->close_us));
        piece->far_x = rp_course_x(course, rp_us_to_s(piece->until_us));
    } else if (rp_kind_is(piece->kind, RP_JUDGING_THROW)) {
        piece->target_x = rp_shot_target_x(&course->speeds, piece->time_s, piece->end_s);
        piece->end_z = rp_course_path_z(course, rp_speed_map_time_s(&course->speeds, piece->target_x));
    }
}

static void widen_bounds(rp_course *course, const rp_piece *piece)
{
    if (rp_kind_is(piece->kind, RP_JUDGING_NONE))
        return;
    if (rp_kind_is_pressed(piece->kind))
        course->start_s = fmin(course->start_s, rp_us_to_s(piece->open_us) - RUN_UP_S);
    course->end_s = fmax(course->end_s, fmax(piece->end_s, rp_us_to_s(piece->close_us)) + RUN_OUT_S);
    for (int eighth = 0; eighth <= 8 && rp_kind_flies(piece->kind); eighth++) {
        double z = rp_course_path_z(course, piece->time_s + (piece->end_s - piece->time_s) * eighth / 8);
        course->lowest_z = fmin(course->lowest_z, z);
        course->highest_z = fmax(course->highest_z, z);
    }
}

static void add_milestone(rp_course *course, rp_us time_us, size_t piece, rp_phase phase)
{
    rp_milestone milestone = {time_us, piece, phase};
    course->milestones.items[course->milestones.count++] = milestone;
}

static void add_milestones(rp_course *course, size_t index)
{
    const rp_piece *piece = &course->pieces.items[index];
    add_milestone(course, piece->time_us, index, RP_PHASE_MEET);
    if (rp_kind_is_pressed(piece->kind) && rp_kind_lasts(piece->kind))
        add_milestone(course, piece->until_us, index, RP_PHASE_UNTIL);
    if (rp_kind_takes_action(piece->kind))
        add_milestone(course, piece->close_us + 1, index, RP_PHASE_CLOSED);
}

static int compare_milestones(const void *left, const void *right)
{
    const rp_milestone *a = (const rp_milestone *)left, *b = (const rp_milestone *)right;
    if (a->time_us != b->time_us)
        return a->time_us < b->time_us ? -1 : 1;
    if (a->phase != b->phase)
        return (int)a->phase - (int)b->phase;
    return (a->piece > b->piece) - (a->piece < b->piece);
}

bool rp_course_lay(rp_course *course)
{
    rp_piece *pieces = course->pieces.items;
    size_t count = course->pieces.count, flights = 0;
    for (size_t i = 0; i < count; i++) {
        pieces[i].order = i;
        time_piece(course, &pieces[i]);
        flights += rp_kind_flies(pieces[i].kind);
    }
    order_pieces(pieces, count);
    course->gaps.items = (size_t *)rp_course_alloc(course, flights, sizeof(size_t));
    course->pads.items = (size_t *)rp_course_alloc(course, flights, sizeof(size_t));
    course->milestones.items = (rp_milestone *)rp_course_alloc(course, count, 3 * sizeof(rp_milestone));
    course->outcomes = (rp_outcome *)rp_course_alloc(course, count, sizeof(rp_outcome));
    if (!course->gaps.items || !course->pads.items || !course->milestones.items || !course->outcomes)
        return false;
    for (size_t i = 0; i < count; i++) {
        if (rp_kind_is(pieces[i].kind, RP_JUDGING_LAUNCH))
            add_pad(course, i);
        if (rp_kind_is(pieces[i].kind, RP_JUDGING_LEAP))
            add_gap(course, i);
    }
    course->end_s = course->duration_s;
    for (size_t i = 0; i < count; i++) {
        place_piece(course, &pieces[i]);
        widen_bounds(course, &pieces[i]);
        add_milestones(course, i);
    }
    qsort(course->milestones.items, course->milestones.count, sizeof(rp_milestone), compare_milestones);
    return rp_terrain_lay(course);
}

size_t rp_course_first_from(const rp_course *course, double time_s)
{
    rp_us time_us = rp_us_from_s(time_s);
    size_t low = 0, high = course->pieces.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (course->pieces.items[middle].time_us < time_us)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

rp_us rp_course_landing_us(const rp_course *course, rp_us takeoff_us)
{
    double landing_s = rp_tempo_after_s(&course->tempo, rp_us_to_s(takeoff_us), course->rules.jump_beats);
    return rp_us_max(rp_us_from_s(landing_s), takeoff_us + 1);
}

double rp_course_safe_start_s(const rp_course *course, double time_s)
{
    rp_us start_us = rp_us_from_s(fmin(fmax(time_s, course->start_s), course->end_s));
    for (size_t i = course->gaps.count; i-- > 0;) {
        const rp_piece *gap = &course->pieces.items[course->gaps.items[i]];
        if (gap->open_us < start_us && start_us < gap->until_us)
            start_us = gap->open_us - GAP_RUN_UP_US;
    }
    return rp_us_to_s(start_us);
}
