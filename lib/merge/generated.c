#include "merge/join.h"

#include "base/memory.h"
#include "base/number.h"
#include "level/ids.h"
#include "level/mark.h"

#include <math.h>

static const double LONGEST_REST_S = 4; /* new events further apart than this come from two runs */

typedef struct span {
    double from_s, to_s;
} span;

typedef struct spans {
    span *items;
    size_t count, capacity;
} spans;

/* Appends the runs of generated events that this side alone has. */
static bool add_new_runs(spans *runs, const rp_events *own, const rp_index *other_ids,
                         const rp_index *base_ids, rp_error *err)
{
    const size_t first = runs->count;
    for (size_t i = 0; i < own->count; i++) {
        const rp_event *event = &own->items[i];
        double time_s = event->at.time_s;
        if (!rp_event_is_generated(event) || rp_index_has(base_ids, event->id) ||
            rp_index_has(other_ids, event->id))
            continue;
        if (runs->count > first && time_s - runs->items[runs->count - 1].to_s <= LONGEST_REST_S)
            runs->items[runs->count - 1].to_s = time_s;
        else if (!RP_APPEND(runs, ((span){time_s, time_s}), err))
            return false;
    }
    return true;
}

static int compare_starts(const void *a, const void *b)
{
    return rp_compare(((const span *)a)->from_s, ((const span *)b)->from_s);
}

/* Leaves the union of each chain of runs that overlap. Those of one side never do. */
static void keep_clashes(spans *runs)
{
    rp_sort(runs->items, runs->count, sizeof *runs->items, compare_starts);
    size_t kept = 0;
    for (size_t first = 0, end; first < runs->count; first = end) {
        span chain = runs->items[first];
        for (end = first + 1; end < runs->count && runs->items[end].from_s <= chain.to_s; end++)
            chain.to_s = fmax(chain.to_s, runs->items[end].to_s);
        if (end > first + 1)
            runs->items[kept++] = chain;
    }
    runs->count = kept;
}

static int compare_time_with_span(const void *time_s, const void *item)
{
    const span *within = item;
    return (*(const double *)time_s > within->to_s) - (*(const double *)time_s < within->from_s);
}

static bool is_generated_within(const rp_event *event, void *context)
{
    const spans *clashes = context;
    return bsearch(&event->at.time_s, clashes->items, clashes->count, sizeof *clashes->items,
                   compare_time_with_span) &&
           rp_event_is_generated(event);
}

static bool undo_generating(rp_level *side, rp_index *ids, const rp_events *base, spans *clashes,
                            rp_error *err)
{
    rp_events_remove_if(&side->events, is_generated_within, clashes);
    rp_index_clear(ids);
    bool ok = rp_events_index(ids, &side->events, err);
    for (size_t i = 0; ok && i < base->count; i++) {
        const rp_event *event = &base->items[i];
        rp_event copy;
        if (is_generated_within(event, clashes) && !rp_index_has(ids, event->id))
            ok = rp_event_copy(&copy, event, err) && rp_events_add(&side->events, &copy, err);
    }
    rp_index_clear(ids);
    return ok && rp_level_follow_anchors(side, err) && rp_events_index(ids, &side->events, err);
}

bool rp_merge_settle_generated(rp_merge *merge, rp_merge_ids *ids, rp_error *err)
{
    spans runs = {0};
    bool ok = add_new_runs(&runs, &merge->ours.events, &ids->theirs, &ids->base, err) &&
              add_new_runs(&runs, &merge->theirs.events, &ids->ours, &ids->base, err);
    keep_clashes(&runs);
    rp_level *loser = merge->preferred == RP_MERGE_OURS ? &merge->theirs : &merge->ours;
    rp_index *loser_ids = loser == &merge->ours ? &ids->ours : &ids->theirs;
    ok = ok && (runs.count == 0 || undo_generating(loser, loser_ids, &merge->base.events, &runs, err));
    for (size_t i = 0; ok && i < runs.count; i++)
        ok = rp_merge_note_conflict(merge, err, "events from %s to %s: both sides generated them anew",
                                    rp_clock(runs.items[i].from_s, 3).text,
                                    rp_clock(runs.items[i].to_s, 3).text);
    free(runs.items);
    return ok;
}
