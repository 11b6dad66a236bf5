#include "solve/search.h"

#include "base/memory.h"
#include "base/number.h"

#include <string.h>

/* A bound on comparisons, far above what a level for people needs. */
#define WORK_AT_ANY_SIZE 200000000
#define WORK_PER_STEP 4000

#define NO_FLIGHT SIZE_MAX

/* One way to have passed all the steps so far. */
typedef struct way {
    rp_hands hands;
    rp_flight flight;              /* the last; its piece is RP_NO_PIECE before the first */
    rp_us soonest_us, furthest_us; /* of its landings */
    size_t history;                /* the flight before it */
    size_t flaws;                  /* late presses, and what was flown over rather than played */
    size_t crowd[RP_MAX_CLASHING]; /* the last steps pressed, latest first, while each delayed the next */
    size_t crowd_count;
    size_t colored; /* the last step pressed that has a colour */
} way;

typedef struct way_list {
    way *items;
    size_t count, capacity;
} way_list;

typedef struct past_flight {
    rp_flight flight;
    size_t before;
} past_flight;

typedef struct searcher {
    const rp_course *course;
    const rp_steps *steps;
    way_list ways, next;
    struct {
        past_flight *items;
        size_t count, capacity;
    } history;
    int64_t work_left;
} searcher;

rp_us rp_flight_landing_us(const rp_flight *flight, const rp_course *course, rp_us takeoff_us)
{
    return flight->leap == RP_NO_PIECE ? rp_course_landing_us(course, takeoff_us)
                                       : course->pieces.items[flight->leap].landing_us;
}

static bool try_press(searcher *s, way w, size_t index, rp_error *err)
{
    const rp_step *step = &s->steps->items[index];
    const rp_piece *piece = &s->course->pieces.items[step->piece];
    rp_us press_us = rp_hands_earliest_us(&w.hands, s->course, step);
    if (press_us > step->close_us)
        return true;
    rp_hands_press(&w.hands, s->course, step, press_us);
    w.flaws += press_us > piece->time_us ? 2 : 0;
    if (press_us == step->open_us)
        w.crowd_count = 0;
    memmove(w.crowd + 1, w.crowd, sizeof w.crowd - sizeof w.crowd[0]);
    w.crowd[0] = index;
    w.crowd_count += w.crowd_count < RP_MAX_CLASHING;
    if (rp_kind_has_color(piece->kind))
        w.colored = index;
    return RP_APPEND(&s->next, w, err);
}

/* Offers the way with its flight made to last through the step, if it can. */
static bool try_flying_on(searcher *s, way w, const rp_step *step, rp_error *err)
{
    if (w.flight.piece == RP_NO_PIECE || w.furthest_us < step->close_us)
        return true;
    if (w.flight.leap == RP_NO_PIECE)
        w.flight.earliest_us = rp_us_max(w.flight.earliest_us, step->plain_takeoff_us);
    w.soonest_us = rp_flight_landing_us(&w.flight, s->course, w.flight.earliest_us);
    w.flaws += w.flight.leap != step->piece;
    return RP_APPEND(&s->next, w, err);
}

/* The index of the first runway that reaches that time. */
static size_t first_runway(const rp_flights *runways, rp_us time_us)
{
    size_t low = 0, high = runways->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (runways->items[middle].latest_us < time_us)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Offers a new jump from each runway between the last landing and the step. */
static bool try_jumps(searcher *s, way w, const rp_step *step, rp_error *err)
{
    const rp_course *course = s->course;
    rp_us from_us = rp_us_max(w.soonest_us, step->first_takeoff_us);
    if (from_us > step->open_us)
        return true;
    if (w.flight.piece != RP_NO_PIECE) {
        if (!RP_APPEND(&s->history, ((past_flight){w.flight, w.history}), err))
            return false;
        w.history = s->history.count - 1;
    }
    const rp_flights *runways = &s->steps->runways;
    for (size_t i = first_runway(runways, from_us); i < runways->count; i++, s->work_left--) {
        const rp_flight *runway = &runways->items[i];
        if (runway->earliest_us > step->open_us)
            break;
        w.flight = (rp_flight){rp_us_max(from_us, runway->earliest_us),
                               rp_us_min(step->open_us, runway->latest_us), runway->leap, step->piece};
        w.furthest_us = rp_flight_landing_us(&w.flight, course, w.flight.latest_us);
        if (!try_flying_on(s, w, step, err))
            return false;
    }
    return true;
}

/* Forgets what can no longer matter from `coming` on, so that ways which differ only in that become equal. */
static void forget(way *w, const rp_step *coming)
{
    for (int color = 0; color < RP_COLOR_COUNT; color++)
        w->hands.ready_us[color] = rp_us_max(w->hands.ready_us[color], coming->open_us);
    if (w->furthest_us < coming->open_us || coming->horizon_us == RP_FOREVER_US) {
        w->furthest_us = -RP_FOREVER_US;
        w->soonest_us = rp_us_max(w->soonest_us, coming->horizon_us);
    }
}

/* Whether `a` can do whatever `b` can. */
static bool matches(const way *a, const way *b)
{
    for (int color = 0; color < RP_COLOR_COUNT; color++) {
        if (a->hands.ready_us[color] > b->hands.ready_us[color])
            return false;
    }
    if (a->soonest_us > b->soonest_us || a->furthest_us < b->furthest_us)
        return false;
    if (b->furthest_us == -RP_FOREVER_US || a->soonest_us == a->furthest_us)
        return true;
    return b->flight.leap == RP_NO_PIECE && a->flight.earliest_us <= b->flight.earliest_us &&
           a->flight.latest_us >= b->flight.latest_us;
}

static const way *finest(const way_list *ways)
{
    const way *best = &ways->items[0];
    for (size_t i = 1; i < ways->count; i++) {
        if (ways->items[i].flaws < best->flaws)
            best = &ways->items[i];
    }
    return best;
}

static void keep_unless_outdone(way_list *kept, const way *candidate)
{
    for (size_t i = 0; i < kept->count; i++) {
        const way *old = &kept->items[i];
        if (matches(old, candidate) && (old->flaws <= candidate->flaws || !matches(candidate, old)))
            return;
    }
    size_t count = 0;
    for (size_t i = 0; i < kept->count; i++) {
        if (!matches(candidate, &kept->items[i]))
            kept->items[count++] = kept->items[i];
    }
    kept->items[count] = *candidate;
    kept->count = count + 1;
}

/* Keeps the ways that none outdoes, which makes the search exact, and the finest, which makes it pleasant. */
static bool prune(searcher *s, const rp_step *coming, rp_error *err)
{
    if (!RP_RESERVE(s->ways.items, s->ways.capacity, s->next.count + 1, err))
        return false;
    s->ways.count = 0;
    for (size_t i = 0; i < s->next.count && s->work_left > 0; i++) {
        if (coming)
            forget(&s->next.items[i], coming);
        keep_unless_outdone(&s->ways, &s->next.items[i]);
        s->work_left -= (int64_t)s->ways.count;
    }
    const way *best = finest(&s->next);
    if (s->ways.count == 0 || best->flaws < finest(&s->ways)->flaws)
        s->ways.items[s->ways.count++] = *best;
    return true;
}

static void blame(rp_clash *clash, size_t piece)
{
    for (size_t i = 0; i < clash->other_count; i++) {
        if (clash->others[i] == piece)
            return;
    }
    if (piece != RP_NO_PIECE && piece != clash->piece && clash->other_count < RP_MAX_CLASHING)
        clash->others[clash->other_count++] = piece;
}

static rp_clash explain_press(const searcher *s, const rp_step *step)
{
    const way *w = &s->ways.items[0];
    for (size_t i = 1; i < s->ways.count; i++) {
        if (rp_hands_earliest_us(&s->ways.items[i].hands, s->course, step) <
            rp_hands_earliest_us(&w->hands, s->course, step))
            w = &s->ways.items[i];
    }
    rp_clash clash = {.reason = RP_CLASH_PRESS_RATE, .piece = step->piece};
    const rp_step *colored = &s->steps->items[w->colored == RP_NO_PIECE ? w->crowd[0] : w->colored];
    rp_us same_color_us = w->hands.ready_us[s->course->pieces.items[colored->piece].color];
    if (colored->grip_us > s->course->pieces.items[step->piece].time_us) {
        clash.reason = RP_CLASH_INSIDE_HOLD;
        blame(&clash, colored->gripped);
        return clash;
    }
    if (rp_hands_earliest_us(&w->hands, s->course, step) > same_color_us) {
        clash.reason = RP_CLASH_COLOR_CHANGE;
        blame(&clash, colored->gripped);
    }
    for (size_t i = 0; i < w->crowd_count; i++)
        blame(&clash, s->steps->items[w->crowd[i]].gripped);
    return clash;
}

static rp_clash explain_fall(const searcher *s, const rp_step *step)
{
    const rp_course *course = s->course;
    const rp_piece *piece = &course->pieces.items[step->piece];
    const rp_stretch *edge = &course->stretches.items[rp_course_stretch_at(course, piece->close_us)];
    const rp_stretch *before = &course->stretches.items[rp_course_stretch_at(course, step->open_us)];
    const rp_piece *leap = before->footing == RP_FOOTING_BRINK ? &course->pieces.items[before->piece] : piece;
    rp_clash clash = {.reason = RP_CLASH_UNDER_BAR, .piece = step->piece};
    const rp_bar_span *bar = rp_steps_bar_before(s->steps, rp_us_max(leap->landing_us, step->close_us));
    if (!step->flies)
        blame(&clash, rp_pad_under_bar(course, piece));
    else if (bar && bar->to_us >= leap->close_us)
        blame(&clash, bar->piece);
    if (clash.other_count > 0)
        return clash;
    bool has_enemy = leap != piece && rp_kind_is(leap->kind, RP_JUDGING_BOUNCE);
    clash.reason = RP_CLASH_GAP_TOO_LONG;
    if (piece->landing_us < step->close_us && !has_enemy)
        return clash;
    clash.reason = has_enemy && leap->landing_us < step->close_us ? RP_CLASH_SHORT_BOUNCE : RP_CLASH_LANDING;
    blame(&clash, before->piece);
    blame(&clash, edge->piece);
    const way *w = finest(&s->ways);
    if (w->soonest_us > piece->close_us)
        blame(&clash, w->flight.piece);
    return clash;
}

static bool try_step(searcher *s, size_t index, rp_error *err)
{
    const rp_step *step = &s->steps->items[index];
    s->next.count = 0;
    for (size_t i = 0; i < s->ways.count && s->work_left > 0; i++) {
        const way *w = &s->ways.items[i];
        if (step->acts && !try_press(s, *w, index, err))
            return false;
        if (step->flies && (!try_flying_on(s, *w, step, err) || !try_jumps(s, *w, step, err)))
            return false;
    }
    if (s->next.count > 0 && !prune(s, index + 1 < s->steps->count ? step + 1 : NULL, err))
        return false;
    if (s->work_left <= 0)
        return rp_fail(err,
                       "at %s there are too many ways past the low blocks to try them all: thin them out",
                       rp_clock(rp_us_to_s(step->open_us), 3).text);
    return true;
}

static bool walk(searcher *s, rp_search *search, bool every_clash, rp_error *err)
{
    size_t lost_holds[RP_COLOR_COUNT] = {RP_NO_PIECE, RP_NO_PIECE, RP_NO_PIECE, RP_NO_PIECE};
    for (size_t i = 0; i < s->steps->count; i++) {
        const rp_step *step = &s->steps->items[i];
        const rp_piece *piece = &s->course->pieces.items[step->piece];
        if (step->lead != RP_NO_PIECE && step->lead != lost_holds[piece->color])
            continue;
        if (!try_step(s, i, err))
            return false;
        if (s->next.count > 0)
            continue;
        if (search->clashes.count == 0)
            search->steps_passed = i;
        if (!RP_APPEND(&search->clashes, step->acts ? explain_press(s, step) : explain_fall(s, step), err))
            return false;
        if (!every_clash)
            break;
        if (rp_kind_is(piece->kind, RP_JUDGING_HOLD) && step->lead == RP_NO_PIECE)
            lost_holds[piece->color] = step->piece;
    }
    return true;
}

static bool list_flights(rp_search *search, const searcher *s, rp_error *err)
{
    const way *w = finest(&s->ways);
    if (w->flight.piece == RP_NO_PIECE)
        return true;
    size_t count = 1;
    for (size_t i = w->history; i != NO_FLIGHT; i = s->history.items[i].before)
        count++;
    if (!RP_RESERVE(search->flights.items, search->flights.capacity, count, err))
        return false;
    search->flights.count = count;
    search->flights.items[--count] = w->flight;
    for (size_t i = w->history; i != NO_FLIGHT; i = s->history.items[i].before)
        search->flights.items[--count] = s->history.items[i].flight;
    return true;
}

bool rp_search_run(rp_search *search, const rp_course *course, rp_us from_us, size_t coins_end,
                   bool every_clash, rp_error *err)
{
    *search = (rp_search){0};
    if (!rp_steps_list(&search->steps, course, from_us, coins_end, err))
        return false;
    search->steps_passed = search->steps.count;
    searcher s = {.course = course,
                  .steps = &search->steps,
                  .work_left = WORK_AT_ANY_SIZE + WORK_PER_STEP * (int64_t)search->steps.count};
    way start = {.hands = rp_hands_free_from(from_us),
                 .flight = {.leap = RP_NO_PIECE, .piece = RP_NO_PIECE},
                 .soonest_us = from_us,
                 .furthest_us = -RP_FOREVER_US,
                 .history = NO_FLIGHT,
                 .colored = RP_NO_PIECE};
    bool ok =
        RP_APPEND(&s.ways, start, err) && walk(&s, search, every_clash, err) && list_flights(search, &s, err);
    free(s.ways.items);
    free(s.next.items);
    free(s.history.items);
    return ok;
}

void rp_search_clear(rp_search *search)
{
    rp_steps_clear(&search->steps);
    free(search->flights.items);
    free(search->clashes.items);
    *search = (rp_search){0};
}
