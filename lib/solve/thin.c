#include "solve/thin.h"

#include "base/memory.h"
#include "level/course.h"
#include "solve/search.h"

/* One look at the level, and the changes that follow from it. */
typedef struct pass {
    rp_level *level;
    rp_thinning *thinning;
    rp_course course;
    rp_search search;
    bool *doomed; /* for each event */
    size_t changes;
} pass;

static size_t event_of(const pass *p, size_t piece)
{
    return (size_t)(p->course.pieces.items[piece].event - p->level->events.items);
}

static bool may_change(const pass *p, size_t piece)
{
    const rp_thinning *thinning = p->thinning;
    return !thinning->is_protected ||
           !thinning->is_protected(p->course.pieces.items[piece].event, thinning->context);
}

/* Ends each hold at the first press that it stands in the way of, if that leaves a hold worth the name. */
static bool shorten_holds(pass *p, rp_error *err)
{
    const rp_piece *pieces = p->course.pieces.items;
    const rp_clash *clashes = p->search.clashes.items;
    double shortest_s = p->course.rules.early_s + p->course.rules.color_change_s;
    size_t next = 0;
    for (size_t i = 0; i < p->course.pieces.count; i++) {
        if (!rp_kind_is(pieces[i].kind, RP_JUDGING_HOLD) || !may_change(p, i))
            continue;
        while (next < p->search.clashes.count &&
               (clashes[next].reason != RP_CLASH_INSIDE_HOLD ||
                pieces[clashes[next].piece].time_s <= pieces[i].time_s + shortest_s))
            next++;
        if (next == p->search.clashes.count)
            break;
        const rp_piece *blocked = &pieces[clashes[next].piece];
        if (blocked->time_us >= pieces[i].until_us)
            continue;
        rp_event *hold = &p->level->events.items[event_of(p, i)];
        if (!rp_level_set_end(p->level, hold, rp_point_get(blocked->event->at, hold->anchor), err))
            return false;
        bool shorter = hold->end.time_s < pieces[i].end_s;
        p->thinning->shortened += shorter;
        p->changes += shorter;
    }
    return true;
}

/* The piece that cannot be passed goes; or, if it must stay, the nearest of those in its way. */
static void doom(pass *p, const rp_clash *clash)
{
    size_t victim = may_change(p, clash->piece) ? clash->piece : RP_NO_PIECE;
    for (size_t i = 0; i < clash->other_count && victim == RP_NO_PIECE; i++) {
        if (may_change(p, clash->others[i]))
            victim = clash->others[i];
    }
    if (victim != RP_NO_PIECE)
        p->doomed[event_of(p, victim)] = true;
}

static bool is_doomed(const rp_event *event, void *context)
{
    const pass *p = context;
    return p->doomed[event - p->level->events.items];
}

static bool remove_clashing(pass *p, rp_error *err)
{
    p->doomed = rp_alloc(p->level->events.count, sizeof *p->doomed, err);
    if (!p->doomed)
        return false;
    for (size_t i = 0; i < p->search.clashes.count; i++)
        doom(p, &p->search.clashes.items[i]);
    p->changes = rp_events_remove_if(&p->level->events, is_doomed, p);
    p->thinning->removed += p->changes;
    return true;
}

bool rp_thin(rp_level *level, rp_thinning *thinning, rp_error *err)
{
    for (;;) {
        pass p = {.level = level, .thinning = thinning};
        bool ok = rp_course_build(&p.course, level, err) &&
                  rp_search_run(&p.search, &p.course, rp_us_from_s(p.course.start_s), 0, true, err);
        thinning->beatable = ok && p.search.clashes.count == 0;
        if (ok && !thinning->beatable)
            ok = shorten_holds(&p, err) && (p.changes > 0 || remove_clashing(&p, err));
        free(p.doomed);
        rp_search_clear(&p.search);
        rp_course_clear(&p.course);
        if (!ok || p.changes == 0)
            return ok;
    }
}
