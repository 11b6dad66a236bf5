#include "solve/steps.h"

#include "base/memory.h"
#include "base/number.h"

/* Counting beats back is right to a microsecond, except at stops and warps: so guess, then search. */
rp_us rp_earliest_takeoff_us(const rp_course *course, rp_us landing_us)
{
    double guess_s = rp_tempo_after_s(&course->tempo, rp_us_to_s(landing_us), -course->rules.jump_beats);
    rp_us guess_us = rp_us_min(rp_us_from_s(guess_s), landing_us - 1);
    rp_us short_us = guess_us - 1, enough_us = guess_us;
    for (rp_us step = 1; rp_course_landing_us(course, enough_us) < landing_us; step *= 2)
        enough_us += step;
    for (rp_us step = 1; rp_course_landing_us(course, short_us) >= landing_us; step *= 2) {
        if (step > RP_FOREVER_US / 4)
            return short_us;
        short_us -= step;
    }
    while (enough_us - short_us > 1) {
        rp_us middle_us = short_us + (enough_us - short_us) / 2;
        if (rp_course_landing_us(course, middle_us) >= landing_us)
            enough_us = middle_us;
        else
            short_us = middle_us;
    }
    return enough_us;
}

static rp_us longest_leap_us(const rp_course *course)
{
    rp_us longest_us = 0;
    for (size_t i = 0; i < course->arcs.count; i++) {
        const rp_piece *leap = &course->pieces.items[course->arcs.items[i]];
        longest_us = rp_us_max(longest_us, leap->landing_us - leap->open_us);
    }
    return longest_us;
}

bool rp_piece_is_met(const rp_piece *piece, rp_us from_us)
{
    return piece->open_us >= from_us && !piece->is_spare;
}

size_t rp_pad_under_bar(const rp_course *course, const rp_piece *slide)
{
    for (size_t i = rp_course_stretch_at(course, slide->close_us + 1);
         i < course->stretches.count && course->stretches.items[i].start_us < slide->until_us; i++) {
        if (course->stretches.items[i].footing == RP_FOOTING_CARRIED)
            return course->stretches.items[i].piece;
    }
    return RP_NO_PIECE;
}

/* To a run that misses nothing, a spare attack is plain ground. */
static rp_stretch clean_stretch(const rp_course *course, size_t index)
{
    rp_stretch stretch = course->stretches.items[index];
    if (stretch.piece != RP_NO_PIECE && course->pieces.items[stretch.piece].is_spare)
        return (rp_stretch){stretch.start_us, RP_FOOTING_GROUND, RP_NO_PIECE, false};
    return stretch;
}

static bool add_flying(rp_steps *steps, size_t piece, rp_us open_us, rp_us close_us, rp_error *err)
{
    rp_step step = {
        .piece = piece, .flies = true, .open_us = open_us, .close_us = close_us, .lead = RP_NO_PIECE};
    return RP_APPEND(steps, step, err);
}

static bool add_pits_and_spikes(rp_steps *steps, const rp_course *course, rp_us from_us, rp_error *err)
{
    for (size_t i = rp_course_stretch_at(course, from_us); i < course->stretches.count; i++) {
        rp_stretch stretch = clean_stretch(course, i);
        if ((stretch.footing == RP_FOOTING_PIT || stretch.footing == RP_FOOTING_SPIKES) &&
            !add_flying(steps, stretch.piece, stretch.start_us - 1, rp_course_stretch_end_us(course, i), err))
            return false;
    }
    return true;
}

/* What the piece demands beside its stretches, and beside the take-offs that it bars. */
static bool add_piece(rp_steps *steps, const rp_course *course, size_t index, bool wants_coin, rp_error *err)
{
    const rp_piece *piece = &course->pieces.items[index];
    rp_step step = {
        .piece = index, .open_us = piece->open_us, .close_us = piece->close_us, .lead = RP_NO_PIECE};
    switch (rp_kinds[piece->kind].judging) {
    case RP_JUDGING_STRIKE:
    case RP_JUDGING_HOLD:
    case RP_JUDGING_THROW:
        step.acts = true;
        step.flies = piece->low;
        step.grip_us = rp_kind_is_held(piece->kind) ? piece->until_us : -RP_FOREVER_US;
        step.gripped = index;
        return RP_APPEND(steps, step, err);
    case RP_JUDGING_BOUNCE:
        return course->stretches.items[rp_course_stretch_at(course, piece->close_us)].footing ==
                   RP_FOOTING_CARRIED ||
               add_flying(steps, index, piece->close_us, piece->until_us, err);
    case RP_JUDGING_DUCK:
        /* It can be neither pressed nor flown. */
        return rp_pad_under_bar(course, piece) == RP_NO_PIECE || RP_APPEND(steps, step, err);
    case RP_JUDGING_COLLECT:
        return !wants_coin || !piece->is_aloft ||
               add_flying(steps, index, piece->open_us, piece->close_us, err);
    case RP_JUDGING_LEAP:
    case RP_JUDGING_SPRING:
    case RP_JUDGING_HURDLE:
    case RP_JUDGING_LAUNCH:
    case RP_JUDGING_ARRIVAL:
    case RP_JUDGING_NONE:
        break;
    }
    return true;
}

static int compare_steps(const void *left, const void *right)
{
    const rp_step *a = left, *b = right;
    if (a->open_us != b->open_us)
        return a->open_us < b->open_us ? -1 : 1;
    return a->acts != b->acts ? b->acts - a->acts : (a->piece > b->piece) - (a->piece < b->piece);
}

/* `leads` holds, for each colour, the index of the step of the last hold that took a press. */
static void join_grip(rp_steps *steps, size_t index, const rp_piece *piece, size_t leads[RP_COLOR_COUNT])
{
    rp_step *step = &steps->items[index];
    rp_step *lead = leads[piece->color] == RP_NO_PIECE ? NULL : &steps->items[leads[piece->color]];
    if (lead && piece->time_us <= lead->grip_us) {
        step->lead = lead->piece;
        if (step->grip_us > lead->grip_us) {
            lead->grip_us = step->grip_us;
            lead->gripped = step->piece;
        }
    } else if (rp_kind_is(piece->kind, RP_JUDGING_HOLD)) {
        leads[piece->color] = index;
    }
}

static void find_takeoffs(rp_steps *steps, const rp_course *course)
{
    rp_us longest_us = longest_leap_us(course), horizon_us = RP_FOREVER_US;
    for (size_t i = steps->count; i-- > 0;) {
        rp_step *step = &steps->items[i];
        if (step->flies) {
            step->plain_takeoff_us = rp_earliest_takeoff_us(course, step->close_us);
            step->first_takeoff_us = rp_us_min(step->plain_takeoff_us, step->close_us - longest_us);
            horizon_us = rp_us_min(horizon_us, step->first_takeoff_us);
        }
        step->horizon_us = horizon_us;
    }
}

static int compare_spans(const void *left, const void *right)
{
    const rp_bar_span *a = left, *b = right;
    return (a->from_us > b->from_us) - (a->from_us < b->from_us);
}

/* Sorts them, and joins those that overlap. */
static void join_spans(rp_bar_spans *spans)
{
    rp_sort(spans->items, spans->count, sizeof *spans->items, compare_spans);
    size_t count = 0;
    for (size_t i = 0; i < spans->count; i++) {
        rp_bar_span span = spans->items[i], *last = count > 0 ? &spans->items[count - 1] : NULL;
        if (!last || span.from_us > last->to_us)
            spans->items[count++] = span;
        else if (span.to_us > last->to_us)
            *last = (rp_bar_span){last->from_us, span.to_us, span.piece};
    }
    spans->count = count;
}

/* `bars` gets the times that must be spent on the ground, and `barred` the take-offs of plain jumps that
 * would meet a bar or pass over a coin. */
static bool list_bars(rp_bar_spans *bars, rp_bar_spans *barred, const rp_course *course, rp_us from_us,
                      size_t coins_end, rp_error *err)
{
    for (size_t i = 0; i < course->pieces.count; i++) {
        const rp_piece *piece = &course->pieces.items[i];
        rp_bar_span takeoffs = {1, 0, i};
        if (!rp_piece_is_met(piece, from_us))
            continue;
        if (rp_kind_is(piece->kind, RP_JUDGING_DUCK)) {
            takeoffs =
                (rp_bar_span){rp_earliest_takeoff_us(course, piece->close_us + 2), piece->until_us - 1, i};
            if (!RP_APPEND(bars, ((rp_bar_span){piece->close_us + 1, piece->until_us - 1, i}), err))
                return false;
        } else if (rp_kind_is(piece->kind, RP_JUDGING_COLLECT) && i < coins_end && !piece->is_aloft) {
            takeoffs = (rp_bar_span){rp_earliest_takeoff_us(course, piece->close_us), piece->open_us, i};
        }
        if (takeoffs.from_us <= takeoffs.to_us && !RP_APPEND(barred, takeoffs, err))
            return false;
    }
    join_spans(bars);
    join_spans(barred);
    return true;
}

const rp_bar_span *rp_steps_bar_before(const rp_steps *steps, rp_us time_us)
{
    const rp_bar_spans *bars = &steps->bars;
    size_t low = 0, high = bars->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (bars->items[middle].from_us < time_us)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? &bars->items[low - 1] : NULL;
}

static bool add_runway(rp_flights *runways, rp_us earliest_us, rp_us latest_us, size_t leap, rp_error *err)
{
    return earliest_us > latest_us ||
           RP_APPEND(runways, ((rp_flight){earliest_us, latest_us, leap, RP_NO_PIECE}), err);
}

static bool list_runways(rp_steps *steps, const rp_course *course, rp_us from_us, size_t coins_end,
                         rp_error *err)
{
    rp_flights *runways = &steps->runways;
    rp_bar_spans barred = {0};
    bool ok = list_bars(&steps->bars, &barred, course, from_us, coins_end, err);
    size_t next = 0;
    for (size_t i = rp_course_stretch_at(course, from_us); ok && i < course->stretches.count; i++) {
        rp_stretch stretch = clean_stretch(course, i);
        rp_us first_us = stretch.start_us, last_us = rp_course_stretch_end_us(course, i) - 1;
        if (stretch.footing == RP_FOOTING_BRINK) {
            const rp_bar_span *bar =
                rp_steps_bar_before(steps, course->pieces.items[stretch.piece].landing_us);
            ok = add_runway(runways, bar ? rp_us_max(first_us, bar->to_us + 1) : first_us, last_us,
                            stretch.piece, err);
        }
        if (stretch.footing != RP_FOOTING_GROUND)
            continue;
        for (; ok && next < barred.count && barred.items[next].from_us <= last_us; next++) {
            ok = add_runway(runways, first_us, barred.items[next].from_us - 1, RP_NO_PIECE, err);
            first_us = rp_us_max(first_us, barred.items[next].to_us + 1);
            if (barred.items[next].to_us > last_us)
                break;
        }
        ok = ok && add_runway(runways, first_us, last_us, RP_NO_PIECE, err);
    }
    free(barred.items);
    return ok;
}

bool rp_steps_list(rp_steps *steps, const rp_course *course, rp_us from_us, size_t coins_end, rp_error *err)
{
    *steps = (rp_steps){0};
    bool ok = add_pits_and_spikes(steps, course, from_us, err);
    for (size_t i = 0; ok && i < course->pieces.count; i++)
        ok = !rp_piece_is_met(&course->pieces.items[i], from_us) ||
             add_piece(steps, course, i, i < coins_end, err);
    if (!ok)
        return false;
    rp_sort(steps->items, steps->count, sizeof *steps->items, compare_steps);
    size_t leads[RP_COLOR_COUNT] = {RP_NO_PIECE, RP_NO_PIECE, RP_NO_PIECE, RP_NO_PIECE};
    for (size_t i = 0; i < steps->count; i++) {
        const rp_piece *piece = &course->pieces.items[steps->items[i].piece];
        if (rp_kind_has_color(piece->kind))
            join_grip(steps, i, piece, leads);
    }
    find_takeoffs(steps, course);
    return list_runways(steps, course, from_us, coins_end, err);
}

void rp_steps_clear(rp_steps *steps)
{
    free(steps->items);
    free(steps->bars.items);
    free(steps->runways.items);
    *steps = (rp_steps){0};
}

rp_hands rp_hands_free_from(rp_us time_us)
{
    return (rp_hands){{time_us, time_us, time_us, time_us}};
}

rp_us rp_hands_earliest_us(const rp_hands *hands, const rp_course *course, const rp_step *step)
{
    const rp_piece *piece = &course->pieces.items[step->piece];
    rp_us ready_us = hands->ready_us[piece->color];
    for (int color = 0; color < RP_COLOR_COUNT && !rp_kind_has_color(piece->kind); color++)
        ready_us = rp_us_min(ready_us, hands->ready_us[color]);
    return rp_us_max(ready_us, step->open_us);
}

void rp_hands_press(rp_hands *hands, const rp_course *course, const rp_step *step, rp_us press_us)
{
    const rp_piece *piece = &course->pieces.items[step->piece];
    rp_us free_us = rp_us_max(press_us + rp_us_from_s(course->rules.press_interval_s), step->grip_us);
    rp_us through_us = rp_us_max(press_us, rp_us_max(piece->time_us, step->grip_us));
    rp_us recolor_us = through_us + rp_us_from_s(course->rules.color_change_s);
    for (rp_color color = 0; color < RP_COLOR_COUNT; color++) {
        bool changes = rp_kind_has_color(piece->kind) && color != piece->color;
        rp_us ready_us = changes ? rp_us_max(free_us, recolor_us) : free_us;
        hands->ready_us[color] = rp_us_max(hands->ready_us[color], ready_us);
    }
}
