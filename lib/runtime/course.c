#include "runtime/private.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FURTHEST_S 1e11 /* beyond any level, and well within rp_us */
#define RUN_UP_S 1.0    /* before the first window */
#define RUN_OUT_S 0.5   /* after the last */
#define LEAP_RUN_UP_US 500000
#define ANNOUNCE_BEATS 1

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

/* The edges leave room for a late start and an early finish, but half of the piece lies between them. */
static void time_edges(rp_piece *piece, rp_us end_us)
{
    rp_us quarter_us = (end_us - piece->time_us) / 4;
    piece->close_us = rp_us_min(piece->close_us, piece->time_us + quarter_us);
    piece->until_us = end_us - rp_us_min(piece->time_us - piece->open_us, quarter_us);
}

static void time_piece(const rp_course *course, rp_piece *piece)
{
    if (rp_kind_is_instant(piece->kind))
        piece->end_s = piece->time_s;
    piece->time_us = piece->open_us = piece->close_us = rp_us_from_s(piece->time_s);
    rp_us end_us = piece->until_us = rp_us_from_s(piece->end_s);
    rp_us early_us = rp_us_from_s(course->rules.early_s), late_us = rp_us_from_s(course->rules.late_s);
    if (rp_kind_is_pressed(piece->kind)) {
        piece->open_us -= early_us;
        piece->close_us += late_us;
    }
    switch (rp_kinds[piece->kind].judging) {
    case RP_JUDGING_HOLD:
        piece->until_us = rp_us_max(piece->time_us, end_us - early_us);
        break;
    case RP_JUDGING_LEAP:
    case RP_JUDGING_HURDLE:
    case RP_JUDGING_BOUNCE:
        time_edges(piece, end_us);
        piece->landing_us = rp_us_min(end_us, rp_us_from_s(rp_tempo_after_s(&course->tempo, piece->time_s,
                                                                            course->rules.max_jump_beats)));
        break;
    case RP_JUDGING_SPRING:
        time_edges(piece, end_us);
        piece->landing_us = end_us;
        break;
    case RP_JUDGING_DUCK:
        time_edges(piece, end_us);
        piece->until_us = rp_us_max(piece->until_us, piece->close_us + 2);
        break;
    case RP_JUDGING_COLLECT:
        /* It is judged at its time, before any move that is made then. */
        piece->open_us -= rp_us_max(early_us, 1);
        piece->close_us += late_us;
        break;
    case RP_JUDGING_STRIKE:
    case RP_JUDGING_THROW:
    case RP_JUDGING_LAUNCH:
    case RP_JUDGING_ARRIVAL:
    case RP_JUDGING_NONE:
        break;
    }
}

/* At one time, a spring has the window of a gap under it, a shot is thrown before a hold takes the action,
 * and a hold is caught before its blocks. */
static int turn_of(rp_kind kind)
{
    switch (rp_kinds[kind].judging) {
    case RP_JUDGING_STRIKE:
        return 3;
    case RP_JUDGING_HOLD:
        return 2;
    case RP_JUDGING_THROW:
        return 1;
    case RP_JUDGING_SPRING:
        return -1;
    case RP_JUDGING_LEAP:
    case RP_JUDGING_HURDLE:
    case RP_JUDGING_BOUNCE:
    case RP_JUDGING_DUCK:
    case RP_JUDGING_COLLECT:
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

size_t rp_next_stop(const rp_course *course, const rp_piece *attack, size_t from)
{
    rp_us lost_us = rp_us_from_s(attack->limb_lost_s);
    for (size_t i = from; i < course->pieces.count && course->pieces.items[i].time_us < attack->announce_us;
         i++) {
        const rp_piece *strike = &course->pieces.items[i];
        if (strike->target && strike->until_us >= lost_us && strike->until_us <= attack->announce_us &&
            strike->close_us < attack->announce_us && strcmp(strike->target, attack->by) == 0)
            return i;
    }
    return RP_NO_PIECE;
}

static void time_attacks(rp_course *course)
{
    double longest_throw_s = 0;
    for (size_t i = 0; i < course->pieces.count; i++) {
        rp_piece *piece = &course->pieces.items[i];
        piece->first_stop = RP_NO_PIECE;
        if (piece->target)
            longest_throw_s = fmax(longest_throw_s, rp_us_to_s(piece->until_us - piece->time_us));
        if (!piece->by)
            continue;
        double announce_s = rp_tempo_after_s(&course->tempo, piece->time_s, -ANNOUNCE_BEATS);
        piece->announce_us = rp_us_min(rp_us_from_s(announce_s), piece->open_us);
        piece->first_stop =
            rp_next_stop(course, piece, rp_course_first_from(course, piece->limb_lost_s - longest_throw_s));
        piece->is_spare = piece->first_stop != RP_NO_PIECE;
    }
}

/* Near edges must come in order, which a short leap at the brink of a long one would upset. */
static void add_leap(rp_course *course, size_t index)
{
    rp_piece *leap = &course->pieces.items[index];
    const rp_piece *before = rp_last_begun(course, &course->leaps, RP_FOREVER_US);
    if (before)
        leap->close_us = rp_us_max(leap->close_us, before->close_us);
    if (rp_kind_is(leap->kind, RP_JUDGING_BOUNCE) || leap->until_us <= leap->close_us)
        leap->until_us = leap->close_us + 1;
    leap->landing_us = rp_us_max(leap->landing_us, leap->close_us + 1);
    leap->reach_us = before ? rp_us_max(before->reach_us, leap->until_us) : leap->until_us;
    course->leaps.items[course->leaps.count++] = index;
    if (!leap->is_spare)
        course->arcs.items[course->arcs.count++] = index;
}

/* A leap comes down on the first enemy past its near edge. Both come in order, so one sweep finds them. */
static void land_on_enemies(rp_course *course)
{
    size_t next = 0;
    for (size_t i = 0; i < course->leaps.count; i++) {
        rp_piece *leap = &course->pieces.items[course->leaps.items[i]];
        for (; next < course->arcs.count; next++) {
            const rp_piece *enemy = rp_listed(course, &course->arcs, next);
            if (rp_kind_is(enemy->kind, RP_JUDGING_BOUNCE) && enemy->time_us > leap->close_us) {
                leap->landing_us = rp_us_min(leap->landing_us, enemy->time_us);
                break;
            }
        }
    }
}

static void add_coin(rp_course *course, rp_piece *coin)
{
    const rp_piece *leap = rp_last_begun(course, &course->arcs, coin->time_us);
    coin->is_aloft =
        coin->high || (leap && leap->close_us <= coin->open_us && coin->close_us <= leap->landing_us);
    course->coins++;
}

static void widen_bounds(rp_course *course, const rp_piece *piece)
{
    if (rp_kind_is(piece->kind, RP_JUDGING_NONE))
        return;
    if (rp_kind_is_pressed(piece->kind) || rp_kind_is(piece->kind, RP_JUDGING_COLLECT))
        course->start_s = fmin(course->start_s, rp_us_to_s(piece->open_us) - RUN_UP_S);
    course->end_s = fmax(course->end_s, fmax(piece->end_s, rp_us_to_s(piece->close_us)) + RUN_OUT_S);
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
    if (piece->by)
        add_milestone(course, piece->announce_us, index, RP_PHASE_ANNOUNCE);
    if (piece->is_spare)
        add_milestone(course, piece->open_us, index, RP_PHASE_OPEN);
    if (rp_kind_is_pressed(piece->kind) && rp_kind_lasts(piece->kind))
        add_milestone(course, piece->until_us, index, RP_PHASE_UNTIL);
    if (rp_kind_is_pressed(piece->kind) && !rp_kind_is_leap(piece->kind))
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

static bool make_room(rp_course *course)
{
    size_t count = course->pieces.count, flights = 0, checkpoints = 0, attacks = 0;
    for (size_t i = 0; i < count; i++) {
        flights += rp_kind_flies(course->pieces.items[i].kind);
        checkpoints += course->pieces.items[i].kind == RP_KIND_CHECKPOINT;
        attacks += course->pieces.items[i].by != NULL;
    }
    size_t *indices = (size_t *)rp_course_alloc(course, 4 * flights + checkpoints, sizeof(size_t));
    course->milestones.items =
        (rp_milestone *)rp_course_alloc(course, 3 * count + 2 * attacks, sizeof(rp_milestone));
    course->outcomes = (rp_outcome *)rp_course_alloc(course, count, sizeof(rp_outcome));
    rp_indices *lists[] = {&course->leaps, &course->pads, &course->arcs, &course->rises,
                           &course->checkpoints};
    for (size_t i = 0; indices && i < sizeof lists / sizeof lists[0]; i++)
        lists[i]->items = indices + i * flights;
    return indices && course->milestones.items && course->outcomes;
}

bool rp_course_lay(rp_course *course)
{
    rp_piece *pieces = course->pieces.items;
    size_t count = course->pieces.count;
    rp_rules_settle(&course->rules);
    if (!make_room(course))
        return false;
    for (size_t i = 0; i < count; i++) {
        pieces[i].order = i;
        time_piece(course, &pieces[i]);
    }
    order_pieces(pieces, count);
    time_attacks(course);
    for (size_t i = 0; i < count; i++) {
        if (rp_kind_is_leap(pieces[i].kind))
            add_leap(course, i);
        if (rp_kind_is(pieces[i].kind, RP_JUDGING_LAUNCH))
            course->pads.items[course->pads.count++] = i;
        if (pieces[i].kind == RP_KIND_CHECKPOINT)
            course->checkpoints.items[course->checkpoints.count++] = i;
    }
    land_on_enemies(course);
    course->end_s = course->duration_s;
    for (size_t i = 0; i < count; i++) {
        if (rp_kind_is(pieces[i].kind, RP_JUDGING_COLLECT))
            add_coin(course, &pieces[i]);
        widen_bounds(course, &pieces[i]);
        add_milestones(course, i);
    }
    qsort(course->milestones.items, course->milestones.count, sizeof(rp_milestone), compare_milestones);
    if (!rp_terrain_lay(course))
        return false;
    rp_geometry_lay(course);
    return true;
}

size_t rp_count_begun(const rp_course *course, const rp_indices *list, rp_us time_us)
{
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (rp_listed(course, list, middle)->time_us <= time_us)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const rp_piece *rp_last_begun(const rp_course *course, const rp_indices *list, rp_us time_us)
{
    size_t begun = rp_count_begun(course, list, time_us);
    return begun > 0 ? rp_listed(course, list, begun - 1) : NULL;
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
    size_t opened = rp_count_begun(course, &course->leaps, start_us + rp_us_from_s(course->rules.early_s));
    while (opened > 0 && rp_listed(course, &course->leaps, opened - 1)->reach_us > start_us) {
        const rp_piece *leap = rp_listed(course, &course->leaps, --opened);
        if (leap->open_us < start_us && start_us < leap->until_us)
            start_us = leap->open_us - LEAP_RUN_UP_US;
    }
    return rp_us_to_s(start_us);
}
