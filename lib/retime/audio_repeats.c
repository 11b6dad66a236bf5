/* What a new recording has more of: passages that it repeats, and music that is new. */
#include "retime/carry.h"

#include "base/memory.h"
#include "base/number.h"
#include "level/aside.h"
#include "level/ids.h"
#include "level/mark.h"
#include "level/targets.h"

#include <math.h>

static const double SHORTEST_EMPTY_S = 2;
static const double SAME_MOMENT_S = 0.03;

static bool put_at(const rp_level *level, rp_point *point, const rp_alignment *alignment,
                   const rp_excerpt *excerpt, rp_error *err)
{
    return rp_level_locate(level, RP_ANCHOR_TIME, rp_alignment_time_s(alignment, excerpt, point->time_s),
                           point, err);
}

static bool offer(rp_events *offers, const rp_level *level, const rp_event *event,
                  const rp_alignment *alignment, const rp_excerpt *excerpt, rp_error *err)
{
    rp_event copy;
    if (!rp_event_copy(&copy, event, err))
        return false;
    free(copy.id);
    copy.id = NULL;
    copy.disagrees = false;
    rp_event_leave_fight(&copy);
    rp_object_remove(copy.members, RP_MARK_KEY);
    bool ok = put_at(level, &copy.at, alignment, excerpt, err) &&
              (!copy.has_end || put_at(level, &copy.end, alignment, excerpt, err)) &&
              (!rp_event_is_generated(event) ||
               rp_event_set_member(&copy, RP_MARK_KEY, rp_value_of_bool(true), err)) &&
              rp_event_set_member(&copy, RP_ASIDE_REPEATS, rp_value_of_text(event->id), err) &&
              rp_events_add(offers, &copy, err);
    rp_event_clear(&copy);
    return ok;
}

bool rp_repeats_list(rp_events *offers, const rp_level *level, const rp_alignment *alignment, rp_error *err)
{
    const rp_events *events = &level->events;
    for (size_t e = 1; e < alignment->excerpts.count; e++) {
        const rp_excerpt *excerpt = &alignment->excerpts.items[e];
        for (size_t i = rp_events_first_from(events, excerpt->start_s);
             i < events->count && events->items[i].at.time_s < excerpt->end_s; i++) {
            const rp_event *event = &events->items[i];
            bool is_repeated = rp_alignment_excerpt_at(alignment, event->at.time_s) != excerpt &&
                               event->anchor != RP_ANCHOR_X && event->kind != RP_KIND_BOSS &&
                               !rp_event_is_lock(event);
            if (is_repeated && !offer(offers, level, event, alignment, excerpt, err))
                return false;
        }
    }
    return true;
}

static bool has_its_like(const rp_event *offered, void *context)
{
    const rp_events *events = context;
    for (size_t i = rp_events_first_from(events, offered->at.time_s - SAME_MOMENT_S);
         i < events->count && events->items[i].at.time_s < offered->at.time_s + SAME_MOMENT_S; i++)
        if (events->items[i].kind == offered->kind)
            return true;
    return false;
}

bool rp_repeats_offer(rp_level *level, rp_events *offers, rp_error *err)
{
    rp_events_remove_if(offers, has_its_like, &level->events);
    if (!offers->count)
        return true;
    /* Ids are given beside the level's own events, which no new one may repeat. */
    rp_events all = {0}, aside = {0};
    bool ok = rp_events_add_copies(&all, &level->events, err) && rp_aside_load(&all, level, err) &&
              rp_events_add_copies(&all, offers, err) && rp_events_give_ids(&all, err);
    for (size_t i = level->events.count; ok && i < all.count; i++)
        ok = rp_events_add(&aside, &all.items[i], err);
    rp_events_sort(&aside);
    ok = ok && rp_aside_store(&aside, level, err);
    rp_events_clear(&all);
    rp_events_clear(&aside);
    return ok;
}

static bool has_move(const rp_events *events, double from_s, double to_s)
{
    for (size_t i = rp_events_first_from(events, from_s);
         i < events->count && events->items[i].at.time_s < to_s; i++)
        if (rp_kind_is_played(events->items[i].kind))
            return true;
    return false;
}

static bool has_sound(const rp_analysis *analysis, double from_s, double to_s)
{
    const rp_onset *onset = rp_analysis_nearest_onset(analysis, (from_s + to_s) / 2);
    return onset && onset->time_s > from_s + SAME_MOMENT_S && onset->time_s < to_s - SAME_MOMENT_S;
}

bool rp_empty_passages_list(rp_empty_passages *passages, const rp_level *level, const rp_alignment *alignment,
                            rp_error *err)
{
    double from_s = 0;
    for (size_t i = 0; has_move(&level->events, -INFINITY, INFINITY) && i <= alignment->excerpts.count; i++) {
        const rp_excerpt *excerpt = i < alignment->excerpts.count ? &alignment->excerpts.items[i] : NULL;
        double to_s = alignment->new_duration_s;
        if (excerpt) {
            /* What an earlier excerpt has played already keeps its events there. */
            double first_s = excerpt->start_s;
            for (const rp_excerpt *earlier; (earlier = rp_alignment_excerpt_at(alignment, first_s)) &&
                                            earlier < excerpt && earlier->end_s > first_s &&
                                            first_s < excerpt->end_s;)
                first_s = earlier->end_s;
            if (first_s >= excerpt->end_s)
                continue;
            to_s = rp_alignment_time_s(alignment, excerpt, first_s);
        }
        if (to_s - from_s >= SHORTEST_EMPTY_S && has_sound(&level->analysis, from_s, to_s) &&
            !RP_APPEND(passages, ((rp_empty_passage){from_s, to_s}), err))
            return false;
        from_s = excerpt ? rp_alignment_time_s(alignment, excerpt, excerpt->end_s) : from_s;
    }
    return true;
}

/* Written notes keep to the new grid, and a passage that is repeated has its notes again. */
bool rp_stems_carry(rp_stems *carried, const rp_level *level, const rp_alignment *alignment, rp_error *err)
{
    for (size_t e = 0; e < alignment->excerpts.count; e++) {
        const rp_excerpt *excerpt = &alignment->excerpts.items[e];
        for (size_t i = 0; i < level->stems.count; i++) {
            rp_stem_note note = level->stems.items[i];
            double time_s = rp_stem_note_time_s(&note, &level->tempo);
            if (time_s < excerpt->start_s || time_s >= excerpt->end_s)
                continue;
            note.time_s = rp_alignment_time_s(alignment, excerpt, time_s);
            if (!rp_stems_add_copy(carried, &note, err))
                return false;
        }
    }
    return true;
}
