#include "solve/steps.h"

#include "base/memory.h"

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

static rp_us longest_gap_jump_us(const rp_course *course)
{
    rp_us longest_us = 0;
    for (size_t i = 0; i < course->gaps.count; i++) {
        const rp_piece *gap = &course->pieces.items[course->gaps.items[i]];
        longest_us = rp_us_max(longest_us, gap->landing_us - gap->open_us);
    }
    return longest_us;
}

/* Adds the pits whose brinks come before `until_us`, from the stretch *next on. */
static bool add_pits(rp_steps *steps, const rp_course *course, size_t *next, rp_us until_us, rp_error *err)
{
    for (; *next < course->stretches.count && course->stretches.items[*next].start_us <= until_us; ++*next) {
        const rp_stretch *stretch = &course->stretches.items[*next];
        if (stretch->footing != RP_FOOTING_PIT)
            continue;
        rp_step step = {.piece = stretch->piece,
                        .flies = true,
                        .open_us = stretch->start_us - 1,
                        .close_us = rp_course_stretch_end_us(course, *next),
                        .lead = RP_NO_PIECE};
        if (!RP_APPEND(steps, step, err))
            return false;
    }
    return true;
}

/* `leads` holds, for each colour, the index of the step of the last hold that took a press. */
static void join_grip(rp_steps *steps, const rp_piece *piece, size_t leads[RP_COLOR_COUNT])
{
    rp_step *step = &steps->items[steps->count - 1];
    rp_step *lead = leads[piece->color] == RP_NO_PIECE ? NULL : &steps->items[leads[piece->color]];
    if (lead && piece->time_us <= lead->grip_us) {
        step->lead = lead->piece;
        if (step->grip_us > lead->grip_us) {
            lead->grip_us = step->grip_us;
            lead->gripped = step->piece;
        }
    } else if (rp_kind_is(piece->kind, RP_JUDGING_HOLD)) {
        leads[piece->color] = steps->count - 1;
    }
}

static void find_takeoffs(rp_steps *steps, const rp_course *course)
{
    rp_us longest_us = longest_gap_jump_us(course), horizon_us = RP_FOREVER_US;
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

bool rp_steps_list(rp_steps *steps, const rp_course *course, rp_us from_us, rp_error *err)
{
    *steps = (rp_steps){0};
    size_t leads[RP_COLOR_COUNT] = {RP_NO_PIECE, RP_NO_PIECE, RP_NO_PIECE, RP_NO_PIECE};
    size_t stretch = rp_course_stretch_at(course, from_us);
    for (size_t i = 0; i < course->pieces.count; i++) {
        const rp_piece *piece = &course->pieces.items[i];
        if (!rp_kind_takes_action(piece->kind) || piece->open_us < from_us)
            continue;
        rp_step step = {.piece = i,
                        .acts = true,
                        .flies = piece->low,
                        .open_us = piece->open_us,
                        .close_us = piece->close_us,
                        .lead = RP_NO_PIECE,
                        .grip_us =
                            rp_kind_is(piece->kind, RP_JUDGING_HOLD) ? piece->until_us : -RP_FOREVER_US,
                        .gripped = i};
        if (!add_pits(steps, course, &stretch, piece->open_us, err) || !RP_APPEND(steps, step, err))
            return false;
        if (rp_kind_has_color(piece->kind))
            join_grip(steps, piece, leads);
    }
    if (!add_pits(steps, course, &stretch, RP_FOREVER_US, err))
        return false;
    find_takeoffs(steps, course);
    return true;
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
