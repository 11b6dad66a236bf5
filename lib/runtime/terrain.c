#include "runtime/private.h"

/* A sweep along the course. Each member counts into the course's gaps or pads. */
typedef struct sweep {
    const rp_course *course;
    size_t pads_begun;
    size_t gaps_begun; /* those whose near edge is behind; the next one has the window */
    size_t deepest;    /* the piece among them that reaches furthest */
} sweep;

static const rp_piece *piece_in(const rp_course *course, const rp_indices *list, size_t index)
{
    return &course->pieces.items[list->items[index]];
}

static void sweep_to(sweep *s, rp_us time_us)
{
    const rp_course *course = s->course;
    const rp_piece *pieces = course->pieces.items;
    while (s->pads_begun < course->pads.count &&
           piece_in(course, &course->pads, s->pads_begun)->time_us <= time_us)
        s->pads_begun++;
    for (; s->gaps_begun < course->gaps.count; s->gaps_begun++) {
        size_t gap = course->gaps.items[s->gaps_begun];
        if (pieces[gap].close_us >= time_us)
            break;
        if (s->deepest == RP_NO_PIECE || pieces[gap].until_us > pieces[s->deepest].until_us)
            s->deepest = gap;
    }
}

static rp_stretch stretch_of(rp_us start_us, rp_footing footing, size_t piece)
{
    rp_stretch stretch = {start_us, footing, piece};
    return stretch;
}

static rp_stretch stretch_here(const sweep *s, rp_us time_us)
{
    const rp_course *course = s->course;
    if (s->pads_begun > 0 && time_us < piece_in(course, &course->pads, s->pads_begun - 1)->until_us)
        return stretch_of(time_us, RP_FOOTING_CARRIED, course->pads.items[s->pads_begun - 1]);
    if (s->deepest != RP_NO_PIECE && time_us < course->pieces.items[s->deepest].until_us)
        return stretch_of(time_us, RP_FOOTING_PIT, s->deepest);
    if (s->gaps_begun < course->gaps.count &&
        piece_in(course, &course->gaps, s->gaps_begun)->open_us <= time_us)
        return stretch_of(time_us, RP_FOOTING_BRINK, course->gaps.items[s->gaps_begun]);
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
    rp_us next_us = RP_FOREVER_US;
    if (s->pads_begun > 0)
        next_us = sooner(next_us, piece_in(course, &course->pads, s->pads_begun - 1)->until_us, now_us);
    if (s->pads_begun < course->pads.count)
        next_us = sooner(next_us, piece_in(course, &course->pads, s->pads_begun)->time_us, now_us);
    if (s->deepest != RP_NO_PIECE)
        next_us = sooner(next_us, course->pieces.items[s->deepest].until_us, now_us);
    if (s->gaps_begun < course->gaps.count) {
        const rp_piece *gap = piece_in(course, &course->gaps, s->gaps_begun);
        next_us = sooner(sooner(next_us, gap->open_us, now_us), gap->close_us + 1, now_us);
    }
    return next_us;
}

bool rp_terrain_lay(rp_course *course)
{
    /* A gap has three edges, and a pad two. */
    size_t most = 1 + 3 * course->gaps.count + 2 * course->pads.count, count = 0;
    rp_stretch *items = (rp_stretch *)rp_course_alloc(course, most, sizeof *items);
    if (!items)
        return false;
    sweep s = {course, 0, 0, RP_NO_PIECE};
    for (rp_us time_us = -RP_FOREVER_US; time_us < RP_FOREVER_US; time_us = next_edge_us(&s, time_us)) {
        sweep_to(&s, time_us);
        rp_stretch here = stretch_here(&s, time_us);
        if (count == 0 || items[count - 1].footing != here.footing || items[count - 1].piece != here.piece)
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
