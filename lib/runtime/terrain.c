#include "runtime/private.h"

/* A sweep along the course. */
typedef struct sweep {
    const rp_course *course;
    size_t pads_begun;
    size_t leaps_begun; /* those whose near edge is behind; the next one has the window */
    size_t pit, spikes; /* of each sort among them, the piece that reaches furthest */
} sweep;

static rp_us until_us_of(const sweep *s, size_t piece)
{
    return piece == RP_NO_PIECE ? -RP_FOREVER_US : s->course->pieces.items[piece].until_us;
}

static size_t last_pad(const sweep *s)
{
    return s->pads_begun > 0 ? s->course->pads.items[s->pads_begun - 1] : RP_NO_PIECE;
}

static const rp_piece *next_leap(const sweep *s)
{
    const rp_indices *leaps = &s->course->leaps;
    return s->leaps_begun < leaps->count ? rp_listed(s->course, leaps, s->leaps_begun) : NULL;
}

static void sweep_to(sweep *s, rp_us time_us)
{
    const rp_course *course = s->course;
    while (s->pads_begun < course->pads.count &&
           rp_listed(course, &course->pads, s->pads_begun)->time_us <= time_us)
        s->pads_begun++;
    for (const rp_piece *leap; (leap = next_leap(s)) != NULL && leap->close_us < time_us; s->leaps_begun++) {
        size_t *furthest = rp_kind_has_pit(leap->kind) ? &s->pit : &s->spikes;
        if (leap->until_us > until_us_of(s, *furthest))
            *furthest = course->leaps.items[s->leaps_begun];
    }
}

static rp_stretch stretch_of(rp_us start_us, rp_footing footing, size_t piece)
{
    rp_stretch stretch = {start_us, footing, piece, false};
    return stretch;
}

static rp_stretch stretch_here(const sweep *s, rp_us time_us)
{
    const rp_piece *leap = next_leap(s);
    bool is_open = leap && leap->open_us <= time_us;
    bool is_foothold = is_open && rp_kind_is(leap->kind, RP_JUDGING_BOUNCE) && !leap->is_spare;
    if (time_us < until_us_of(s, last_pad(s)))
        return stretch_of(time_us, RP_FOOTING_CARRIED, last_pad(s));
    if (!is_foothold && time_us < until_us_of(s, s->pit))
        return stretch_of(time_us, RP_FOOTING_PIT, s->pit);
    if (!is_foothold && time_us < until_us_of(s, s->spikes))
        return stretch_of(time_us, RP_FOOTING_SPIKES, s->spikes);
    if (is_open)
        return stretch_of(time_us, RP_FOOTING_BRINK, s->course->leaps.items[s->leaps_begun]);
    return stretch_of(time_us, RP_FOOTING_GROUND, RP_NO_PIECE);
}

static rp_us sooner(rp_us best_us, rp_us candidate_us, rp_us now_us)
{
    return candidate_us > now_us ? rp_us_min(best_us, candidate_us) : best_us;
}

/* The next time at which the footing may differ. */
static rp_us next_edge_us(const sweep *s, rp_us now_us)
{
    const rp_course *course = s->course;
    const rp_piece *leap = next_leap(s);
    rp_us next_us = sooner(RP_FOREVER_US, until_us_of(s, last_pad(s)), now_us);
    next_us = sooner(sooner(next_us, until_us_of(s, s->pit), now_us), until_us_of(s, s->spikes), now_us);
    if (s->pads_begun < course->pads.count)
        next_us = sooner(next_us, rp_listed(course, &course->pads, s->pads_begun)->time_us, now_us);
    return leap ? sooner(sooner(next_us, leap->open_us, now_us), leap->close_us + 1, now_us) : next_us;
}

bool rp_terrain_lay(rp_course *course)
{
    /* A leap has three edges, and a pad two. */
    size_t most = 1 + 3 * course->leaps.count + 2 * course->pads.count, count = 0;
    rp_stretch *items = (rp_stretch *)rp_course_alloc(course, most, sizeof *items);
    if (!items)
        return false;
    sweep s = {course, 0, 0, RP_NO_PIECE, RP_NO_PIECE};
    for (rp_us time_us = -RP_FOREVER_US; time_us < RP_FOREVER_US; time_us = next_edge_us(&s, time_us)) {
        sweep_to(&s, time_us);
        rp_stretch here = stretch_here(&s, time_us);
        here.is_over_pit = here.footing != RP_FOOTING_CARRIED && time_us < until_us_of(&s, s.pit);
        if (count == 0 || items[count - 1].footing != here.footing || items[count - 1].piece != here.piece ||
            items[count - 1].is_over_pit != here.is_over_pit)
            items[count++] = here;
    }
    course->stretches.items = items;
    course->stretches.count = count;
    return true;
}

size_t rp_course_stretch_at(const rp_course *course, rp_us time_us)
{
    size_t low = 0, high = course->stretches.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (course->stretches.items[middle].start_us <= time_us)
            low = middle;
        else
            high = middle;
    }
    return low;
}

rp_us rp_course_stretch_end_us(const rp_course *course, size_t stretch)
{
    return stretch + 1 < course->stretches.count ? course->stretches.items[stretch + 1].start_us
                                                 : RP_FOREVER_US;
}
