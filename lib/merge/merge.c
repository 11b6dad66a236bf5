#include "merge/merge.h"

#include "fight/fight.h"
#include "level/mark.h"
#include "level/targets.h"
#include "merge/join.h"
#include "merge/timing.h"
#include "place/place.h"

#include <stdarg.h>

const char *const rp_merge_side_names[] = {"ours", "theirs", NULL};

bool rp_merge_note_conflict(rp_merge *merge, rp_error *err, const char *format, ...)
{
    rp_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    rp_text_vprintf(&text, format, arguments);
    va_end(arguments);
    if (!merge->conflicts)
        merge->conflicts = rp_value_new(RP_VALUE_LIST);
    bool ok = rp_text_ok(&text, err) && rp_list_add(merge->conflicts, rp_value_of_text(text.bytes), err);
    rp_text_clear(&text);
    return ok;
}

static bool undo_losing_repair(rp_merge *merge, bool *was_undone, rp_error *err)
{
    rp_level *loser = rp_merge_losing_repair(merge);
    *was_undone = false;
    if (!loser)
        return true;
    rp_merge undo;
    bool ok = rp_merge_prepare_undo(&undo, &merge->base, loser, was_undone, err) &&
              (!*was_undone || rp_merge_join(&undo, true, err));
    if (ok && *was_undone) {
        rp_level repaired = *loser;
        *loser = undo.result;
        undo.result = repaired;
    }
    rp_merge_clear(&undo);
    return ok;
}

/* The boss comes back if the preferred side has it; otherwise its strikes are disarmed. */
static bool settle_lost_boss(rp_merge *merge, rp_merge_side owner, const rp_event *boss, rp_index *gone,
                             rp_error *err)
{
    rp_event copy;
    return rp_merge_note_conflict(merge, err, "events.%s: %s", boss->id,
                                  owner == RP_MERGE_OURS ? "ours strikes it, theirs removed it"
                                                         : "ours removed it, theirs strikes it") &&
           (owner == merge->preferred
                ? rp_event_copy(&copy, boss, err) && rp_events_add(&merge->result.events, &copy, err)
                : rp_index_put(gone, boss->id, 0, err));
}

static bool settle_lost_bosses(rp_merge *merge, rp_error *err)
{
    rp_level *result = &merge->result;
    rp_index lost = {0}, gone = {0};
    bool ok = rp_targets_missing(&lost, result, err);
    for (rp_merge_side side = RP_MERGE_OURS; ok && side <= RP_MERGE_THEIRS; side++) {
        const rp_events *events = side == RP_MERGE_OURS ? &merge->ours.events : &merge->theirs.events;
        for (size_t i = 0; ok && i < events->count; i++)
            ok = !rp_targets_hold(&lost, &events->items[i]) ||
                 settle_lost_boss(merge, side, &events->items[i], &gone, err);
    }
    ok = ok && (!lost.count || rp_level_follow_anchors(result, err)) &&
         (!gone.count || rp_place_disarm(result, &gone, err));
    rp_index_clear(&gone);
    rp_index_clear(&lost);
    return ok;
}

/* A side that was ill-formed already is no fault of the merge. */
static bool check_fight(const rp_merge *merge, rp_error *err)
{
    if (rp_fight_check(&merge->result, err))
        return true;
    rp_error fault;
    if (err->out_of_memory ||
        (rp_fight_check(&merge->ours, &fault) && rp_fight_check(&merge->theirs, &fault)))
        return rp_fail_in(err, RP_MERGE_NO_LEVEL);
    return !fault.out_of_memory || rp_fail_memory(err);
}

bool rp_merge_run(rp_merge *merge, rp_error *err)
{
    bool was_undone, was_retimed;
    return undo_losing_repair(merge, &was_undone, err) &&
           rp_merge_align(merge, was_undone, &was_retimed, err) && rp_merge_join(merge, was_retimed, err) &&
           settle_lost_bosses(merge, err) && rp_events_renew_marks(&merge->result.events, err) &&
           check_fight(merge, err);
}

void rp_merge_clear(rp_merge *merge)
{
    rp_level_clear(&merge->base);
    rp_level_clear(&merge->ours);
    rp_level_clear(&merge->theirs);
    rp_level_clear(&merge->result);
    rp_value_free(merge->conflicts);
    merge->conflicts = NULL;
}
