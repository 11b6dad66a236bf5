#include "charts/landmarks.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>

/* How far to look for a neighbour with the same anchor, so that a search cannot become quadratic. */
enum { MOST_PASSED = 64 };
/* A repair fits each stretch of the song on its own, so neighbours differ a little. */
static const double AGREEMENT_S = 0.02;
static const double ON_LINE_S = 0.003, REACH_S = 4;

static int compare_marks(const void *a, const void *b)
{
    const rp_landmark *p = a, *q = b;
    return p->then.time_s != q->then.time_s ? rp_compare(p->then.time_s, q->then.time_s)
                                            : rp_compare(p->now.time_s, q->now.time_s);
}

void rp_landmarks_sort(rp_landmarks *marks)
{
    rp_sort(marks->items, marks->count, sizeof *marks->items, compare_marks);
}

/* A mark that kept its time while its beat changed shows that the beats were only numbered anew. */
static bool follows_beats(const rp_landmarks *marks, rp_landmark mark)
{
    if (!marks->then->tempo.count || !marks->now->tempo.count)
        return false;
    return fabs(mark.now.time_s - mark.then.time_s) > 1e-5 ||
           (mark.anchor == RP_ANCHOR_BEAT && mark.now.beat == mark.then.beat);
}

double rp_landmarks_carry(const rp_landmarks *marks, rp_landmark mark, double time_s)
{
    if (!follows_beats(marks, mark))
        return mark.now.time_s + time_s - mark.then.time_s;
    double beats = rp_tempo_beat(&marks->then->tempo, time_s) - mark.then.beat;
    return rp_tempo_time_s(&marks->now->tempo, mark.now.beat + beats);
}

static size_t count_before(const rp_landmarks *marks, rp_position then)
{
    static const size_t offsets[] = {offsetof(rp_landmark, then.beat), offsetof(rp_landmark, then.time_s),
                                     offsetof(rp_landmark, then.x)};
    return rp_count_below(marks->items, marks->count, sizeof(rp_landmark), offsets[then.coordinate],
                          then.value);
}

/* The first mark with the anchor from `index` on, or the last before it. */
static const rp_landmark *neighbour(const rp_landmarks *marks, size_t index, bool is_later, rp_anchor anchor)
{
    size_t room = is_later ? marks->count - index : index;
    for (size_t passed = 0; passed < room && passed < MOST_PASSED; passed++) {
        const rp_landmark *mark = &marks->items[is_later ? index + passed : index - 1 - passed];
        if (mark->anchor == anchor)
            return mark;
    }
    return NULL;
}

static bool agree(const rp_landmarks *marks, const rp_landmark *a, const rp_landmark *b, double time_s)
{
    return fabs(rp_landmarks_carry(marks, *a, time_s) - rp_landmarks_carry(marks, *b, time_s)) <= AGREEMENT_S;
}

const rp_landmark *rp_landmarks_choose(const rp_landmarks *marks, const rp_landmark *own, rp_anchor anchor,
                                       double time_s, bool *is_sure)
{
    size_t index = count_before(marks, (rp_position){RP_ANCHOR_TIME, time_s});
    const rp_landmark *before = neighbour(marks, index, false, anchor),
                      *after = neighbour(marks, index, true, anchor);
    if (!before && !after) {
        *is_sure = own != NULL;
        return own || !marks->count ? own : &marks->items[index ? index - 1 : 0];
    }
    before = before ? before : after;
    after = after ? after : before;
    *is_sure = agree(marks, before, after, time_s);
    if (own && (agree(marks, own, before, time_s) || agree(marks, own, after, time_s)))
        return own;
    return time_s - before->then.time_s <= after->then.time_s - time_s ? before : after;
}

bool rp_landmarks_explain(const rp_landmarks *marks, rp_landmark event)
{
    if (fabs(event.now.time_s - event.then.time_s) <= ON_LINE_S)
        return true;
    if (event.anchor != RP_ANCHOR_BEAT && !marks->has_other_audio)
        return false;
    if (marks->now->tempo.count &&
        fabs(rp_tempo_time_s(&marks->now->tempo, event.then.beat) - event.now.time_s) <= ON_LINE_S)
        return true;
    size_t index = count_before(marks, (rp_position){RP_ANCHOR_TIME, event.then.time_s});
    for (rp_anchor anchor = RP_ANCHOR_BEAT; anchor <= RP_ANCHOR_TIME; anchor++) {
        for (int is_later = 0; is_later < 2 && (anchor == event.anchor || marks->has_other_audio);
             is_later++) {
            const rp_landmark *mark = neighbour(marks, index, is_later, anchor);
            if (mark &&
                fabs(rp_landmarks_carry(marks, *mark, event.then.time_s) - event.now.time_s) <= AGREEMENT_S)
                return true;
        }
    }
    return false;
}

enum { EACH_SIDE = 3 };

/* The marks around a place, and how they are read. */
typedef struct vicinity {
    const rp_landmarks *marks;
    rp_anchor from, to;
    bool stays_then; /* `to` is of the earlier version too */
    const rp_landmark *items[2 * EACH_SIDE];
    size_t count, before;
} vicinity;

static double value_then(const vicinity *near, size_t index)
{
    return rp_point_get(near->items[index]->then, near->from);
}

static rp_point point_now(const vicinity *near, size_t index)
{
    return near->stays_then ? near->items[index]->then : near->items[index]->now;
}

/* One for each moment, in order. */
static void gather(vicinity *near, rp_landmark_query query)
{
    const rp_landmarks *marks = near->marks;
    size_t index = count_before(marks, query.then);
    const rp_landmark *sides[2][EACH_SIDE];
    size_t counts[2] = {0};
    for (int is_later = 0; is_later < 2; is_later++) {
        size_t room = is_later ? marks->count - index : index, *count = &counts[is_later];
        for (size_t passed = 0; passed < room && passed < MOST_PASSED && *count < EACH_SIDE; passed++) {
            const rp_landmark *mark = &marks->items[is_later ? index + passed : index - 1 - passed];
            if ((query.takes_any_anchor || mark->anchor == query.anchor) &&
                (!*count || sides[is_later][*count - 1]->then.time_s != mark->then.time_s))
                sides[is_later][(*count)++] = mark;
        }
    }
    for (near->before = counts[0]; near->count < counts[0] + counts[1]; near->count++)
        near->items[near->count] = near->count < counts[0] ? sides[0][counts[0] - 1 - near->count]
                                                           : sides[1][near->count - counts[0]];
}

static double time_now(const vicinity *near, double value)
{
    return near->to == RP_ANCHOR_BEAT ? rp_tempo_time_s(&near->marks->now->tempo, value) : value;
}

/* Along the line through the marks, but for the one at `spared`. NAN if they are not on one. */
static double follow_line(const vicinity *near, size_t spared, double value)
{
    size_t first = spared == 0, last = near->count - 1 - (spared == near->count - 1);
    double origin = rp_point_get(point_now(near, first), near->to);
    double slope = (rp_point_get(point_now(near, last), near->to) - origin) /
                   (value_then(near, last) - value_then(near, first));
    double shift_s = point_now(near, first).time_s - near->items[first]->then.time_s;
    bool share_shift = true, keep_values = near->from == near->to;
    for (size_t i = first; i <= last; i++) {
        if (i == spared)
            continue;
        rp_point now = point_now(near, i);
        double expected = origin + slope * (value_then(near, i) - value_then(near, first));
        double off_s = time_now(near, expected) - time_now(near, rp_point_get(now, near->to));
        if (last > first && !(fabs(off_s) <= ON_LINE_S))
            return NAN;
        share_shift &= fabs(now.time_s - near->items[i]->then.time_s - shift_s) <= ON_LINE_S;
        keep_values &= rp_point_get(now, near->to) == value_then(near, i);
    }
    /* Any two lie on a line, so they count only if they have plainly stayed, or moved as far. */
    if (near->count - (spared < near->count) < 3 && !(share_shift && last > first))
        return keep_values && !(share_shift && fabs(shift_s) < 1e-5) ? value : NAN;
    return origin + slope * (value - value_then(near, first));
}

static bool interpolate(const rp_landmarks *marks, rp_landmark_query query, bool stays_then, rp_position *now)
{
    const rp_tempo_map *tempo = &marks->now->tempo;
    vicinity near = {.marks = marks,
                     .stays_then = stays_then,
                     .from = query.then.coordinate,
                     .to = query.anchor == RP_ANCHOR_BEAT && tempo->count ? RP_ANCHOR_BEAT : RP_ANCHOR_TIME};
    gather(&near, query);
    double value = near.count ? follow_line(&near, near.count, query.then.value) : NAN;
    /* One may have been moved by hand; but the only one on its side may lie past a cut. */
    for (size_t spared = 0; isnan(value) && near.count > 2 && spared < near.count; spared++) {
        bool is_alone = spared < near.before ? near.before == 1 : near.count - near.before == 1;
        value = is_alone && marks->has_other_audio ? NAN : follow_line(&near, spared, query.then.value);
    }
    if (!isfinite(value) || (marks->has_other_audio &&
                             (time_now(&near, value) < near.items[0]->now.time_s - REACH_S ||
                              time_now(&near, value) > near.items[near.count - 1]->now.time_s + REACH_S)))
        return false;
    *now = (rp_position){near.to, near.to == RP_ANCHOR_BEAT ? rp_tempo_tidy(tempo, value) : value};
    return true;
}

bool rp_landmarks_interpolate(const rp_landmarks *marks, rp_landmark_query query, rp_position *now)
{
    return interpolate(marks, query, false, now);
}

void rp_landmarks_convert(const rp_landmarks *marks, rp_anchor coordinate, rp_position *then)
{
    if (then->coordinate != coordinate)
        interpolate(marks, (rp_landmark_query){*then, coordinate, .takes_any_anchor = true}, true, then);
}

bool rp_landmarks_go_along(const rp_landmarks *marks, rp_anchor anchor, rp_position then)
{
    size_t count = 0;
    for (int is_later = 0; is_later < 2; is_later++) {
        const rp_landmark *mark = neighbour(marks, count_before(marks, then), is_later, anchor);
        if (!mark)
            continue;
        rp_landmark_query query = {
            {RP_ANCHOR_TIME, mark->then.time_s}, RP_ANCHOR_TIME, .takes_any_anchor = true};
        rp_position now;
        if (interpolate(marks, query, false, &now) && fabs(now.value - mark->now.time_s) <= AGREEMENT_S)
            return true;
        count++;
    }
    return count == 0;
}
