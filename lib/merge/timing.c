#include "merge/timing.h"

#include "base/memory.h"
#include "base/number.h"
#include "level/aside.h"
#include "level/ids.h"
#include "merge/grid.h"
#include "retime/audio.h"
#include "retime/retime.h"

#include <stdio.h>
#include <string.h>

/* Times are the same to within this: on one recording, and after a level was carried by fingerprints. */
static const double EXACT_S = 1e-4, CARRIED_S = 0.006;

static bool differ_in_audio(const rp_level *a, const rp_level *b)
{
    return a->audio.sha256.hex[0] && b->audio.sha256.hex[0] &&
           strcmp(a->audio.sha256.hex, b->audio.sha256.hex) != 0;
}

rp_merge_side rp_merge_newer_audio(const rp_merge *merge)
{
    bool ours = differ_in_audio(&merge->base, &merge->ours);
    return ours == differ_in_audio(&merge->base, &merge->theirs) ? merge->preferred
           : ours                                                ? RP_MERGE_OURS
                                                                 : RP_MERGE_THEIRS;
}

/* Only the timing moves: the comparison must still see who changed the audio. A level stays as it is if
 * the recordings cannot be aligned. */
static bool carry(rp_level *level, const rp_level *from, const rp_level *to, bool *was_carried, rp_error *err)
{
    *was_carried = false;
    if (!differ_in_audio(from, to))
        return true;
    rp_level carried;
    if (!rp_level_copy(&carried, level, err))
        return false;
    if (!rp_retime_onto_level(&carried, from, to, err)) {
        rp_level_clear(&carried);
        return !err->out_of_memory;
    }
    rp_level_clear(level);
    *level = carried;
    *was_carried = true;
    return true;
}

/* Carries a level from the recording of `repaired` back to the base's, with what that repair set aside. */
static bool carry_back(rp_level *level, const rp_level *repaired, const rp_level *base, bool *was_carried,
                       rp_error *err)
{
    rp_events now = {0};
    rp_index index = {0};
    bool ok = rp_aside_load(&now, level, err) && rp_events_index(&index, &base->aside, err);
    const char **ids = ok ? rp_alloc(now.count + 1, sizeof *ids, err) : NULL;
    size_t count = 0;
    for (size_t i = 0; ids && i < now.count; i++)
        if (!rp_index_has(&index, now.items[i].id))
            ids[count++] = now.items[i].id;
    ok = ids && carry(level, repaired, base, was_carried, err) &&
         (!*was_carried || rp_aside_restore(level, ids, count, err));
    free((void *)ids);
    rp_index_clear(&index);
    rp_events_clear(&now);
    return ok;
}

rp_level *rp_merge_losing_repair(rp_merge *merge)
{
    bool are_rivals = differ_in_audio(&merge->base, &merge->ours) &&
                      differ_in_audio(&merge->base, &merge->theirs) &&
                      differ_in_audio(&merge->ours, &merge->theirs);
    return !are_rivals ? NULL : merge->preferred == RP_MERGE_OURS ? &merge->theirs : &merge->ours;
}

bool rp_merge_prepare_undo(rp_merge *undo, const rp_level *base, const rp_level *loser, bool *is_possible,
                           rp_error *err)
{
    *undo = (rp_merge){.preferred = RP_MERGE_THEIRS};
    return rp_level_copy(&undo->base, base, err) && rp_level_copy(&undo->ours, base, err) &&
           rp_level_copy(&undo->theirs, loser, err) && carry(&undo->base, base, loser, is_possible, err) &&
           (!*is_possible || carry_back(&undo->base, loser, base, is_possible, err)) &&
           (!*is_possible || carry_back(&undo->theirs, loser, base, is_possible, err));
}

/* Each array is by rp_merge_side. */
typedef struct aligning {
    rp_merge *merge;
    rp_level *sides[2];
    bool has_new_audio[2];
    bool is_unrelated; /* the new recording could not be aligned with the base's */
    double slack_s;
    rp_regrid regrids[2];
} aligning;

static rp_merge_side other_than(rp_merge_side side)
{
    return side == RP_MERGE_OURS ? RP_MERGE_THEIRS : RP_MERGE_OURS;
}

static bool share_recording(aligning *align, bool was_undone, rp_error *err)
{
    rp_level *base = &align->merge->base;
    rp_merge_side newer = rp_merge_newer_audio(align->merge);
    rp_level *model = align->sides[newer], *other = align->sides[other_than(newer)];
    if (!differ_in_audio(base, model))
        return true;
    bool was_carried;
    align->has_new_audio[newer] = differ_in_audio(model, other);
    align->slack_s = CARRIED_S;
    if (!carry(other, was_undone ? base : other, model, &was_carried, err) ||
        !carry(base, base, model, &was_carried, err))
        return false;
    align->is_unrelated = !was_carried;
    return true;
}

/* Whether a point that the other side has set is sure to stay on its music under what `side` did. */
static bool can_follow(const aligning *align, rp_merge_side side, rp_anchor anchor, rp_point point)
{
    const rp_regrid *regrid = &align->regrids[side];
    bool has_new_audio = align->has_new_audio[side], is_on_beat = anchor == RP_ANCHOR_BEAT;
    if (anchor == RP_ANCHOR_X || (!has_new_audio && !(is_on_beat && regrid->moves_beats)))
        return true;
    if (has_new_audio && align->is_unrelated)
        return (regrid->shared.count > 0 || !regrid->moves_beats) &&
               (is_on_beat || regrid->keeps_times || !regrid->moves_beats) &&
               rp_regrid_holds_at(regrid, point.time_s);
    if (!is_on_beat && regrid->moves_beats)
        return true;
    /* A pulse that is where it was expected bears out the alignment too. */
    bool keeps_pulse = regrid->side->tempo.count && regrid->is_recount && regrid->is_known &&
                       (regrid->keeps_times || !regrid->moves_beats);
    return keeps_pulse || rp_regrid_holds_at(regrid, point.time_s);
}

typedef struct strays {
    size_t count;
    const char *first_id; /* NULL for a speed change */
    double first_s;
} strays;

static void count_stray(strays *found, const char *id, double time_s)
{
    if (!found->count++)
        *found = (strays){1, id, time_s};
}

static bool has_change_at(const rp_regrid *regrid, rp_point point)
{
    const rp_runner *runner = &regrid->base->runner;
    size_t at = rp_count_below(runner->changes.items, runner->changes.count, sizeof(rp_speed_change),
                               offsetof(rp_speed_change, at.time_s), point.time_s - regrid->slack_s);
    return at < runner->changes.count && rp_regrid_kept(regrid, runner->changes.items[at].at, point);
}

/* Notes a conflict if `side` has placed something that cannot be carried into the other's timing. */
static bool check_placed(const aligning *align, rp_merge_side side, const rp_index *base_ids, rp_error *err)
{
    const rp_level *level = align->sides[side];
    const rp_regrid *own = &align->regrids[side];
    rp_merge_side other = other_than(side);
    strays found = {0};
    for (size_t i = 0; i < level->events.count; i++) {
        const rp_event *now = &level->events.items[i];
        const rp_event *then = rp_events_lookup(&align->merge->base.events, base_ids, now->id);
        bool is_as_it_was = then && rp_regrid_kept(own, then->at, now->at) &&
                            (!now->has_end || (then->has_end && rp_regrid_kept(own, then->end, now->end)));
        if (!is_as_it_was && !(can_follow(align, other, now->anchor, now->at) &&
                               (!now->has_end || can_follow(align, other, now->anchor, now->end))))
            count_stray(&found, now->id, now->at.time_s);
    }
    for (size_t i = 0; i < level->runner.changes.count; i++) {
        const rp_speed_change *change = &level->runner.changes.items[i];
        if (!has_change_at(own, change->at) && !can_follow(align, other, change->anchor, change->at))
            count_stray(&found, NULL, change->at.time_s);
    }
    char more[40] = "";
    if (found.count > 1)
        snprintf(more, sizeof more, " and %zu more", found.count - 1);
    return !found.count ||
           rp_merge_note_conflict(
               align->merge, err,
               "%s%s%s: %s placed it at %s, and %s changed the %s so that its music cannot be found: "
               "check where it is",
               found.first_id ? "events." : "runner.changes", found.first_id ? found.first_id : "", more,
               rp_merge_side_names[side], rp_clock(found.first_s, 3).text, rp_merge_side_names[other],
               align->has_new_audio[other] ? "recording" : "grid");
}

static bool check_both_placed(const aligning *align, rp_error *err)
{
    rp_index base_ids;
    bool ok = rp_events_index(&base_ids, &align->merge->base.events, err) &&
              check_placed(align, RP_MERGE_OURS, &base_ids, err) &&
              check_placed(align, RP_MERGE_THEIRS, &base_ids, err);
    rp_index_clear(&base_ids);
    return ok;
}

static bool changes_grid(const rp_regrid *regrid)
{
    return regrid->moves_beats || regrid->changes_bars;
}

static bool undo_regrid(rp_level *level, const rp_regrid *regrid, rp_error *err)
{
    if (regrid->keeps_times)
        return rp_grid_renumber_like(level, regrid->base, regrid->slack_s, err);
    rp_tempo_clear(&level->tempo);
    return rp_tempo_copy(&level->tempo, &regrid->base->tempo, err) && rp_level_follow_anchors(level, err);
}

/* Where events kept their beats there is nothing to do: the tempo map is then merged like any member. */
static bool share_grid(const aligning *align, bool *was_retimed, rp_error *err)
{
    rp_merge *merge = align->merge;
    const rp_regrid *regrids = align->regrids;
    rp_merge_side winner =
        changes_grid(&regrids[merge->preferred]) ? merge->preferred : other_than(merge->preferred);
    const rp_regrid *won = &regrids[winner], *lost = &regrids[other_than(winner)];
    rp_level *model = align->sides[winner], *loser = align->sides[other_than(winner)];
    bool are_alike = lost->moves_beats && won->keeps_times == lost->keeps_times &&
                     rp_grids_agree(model, loser, align->slack_s);
    if (!won->keeps_times && !lost->keeps_times)
        return are_alike || check_both_placed(align, err);
    *was_retimed = true;
    if (are_alike)
        return rp_grid_renumber_like(&merge->base, model, align->slack_s, err);
    bool ok = changes_grid(lost) ? rp_merge_note_conflict(merge, err, "tempo: both sides changed the grid") &&
                                       undo_regrid(loser, lost, err)
                                 : check_both_placed(align, err);
    return ok && (!won->keeps_times || (rp_grid_renumber_like(loser, model, align->slack_s, err) &&
                                        rp_grid_renumber_like(&merge->base, model, align->slack_s, err)));
}

bool rp_merge_align(rp_merge *merge, bool was_undone, bool *was_retimed, rp_error *err)
{
    aligning align = {.merge = merge, .sides = {&merge->ours, &merge->theirs}, .slack_s = EXACT_S};
    bool ok = share_recording(&align, was_undone, err);
    *was_retimed = align.slack_s > EXACT_S;
    if (!*was_retimed && rp_grids_agree(&merge->base, &merge->ours, EXACT_S) &&
        rp_grids_agree(&merge->base, &merge->theirs, EXACT_S))
        return ok;
    for (rp_merge_side side = RP_MERGE_OURS; ok && side <= RP_MERGE_THEIRS; side++)
        ok = rp_regrid_find(&align.regrids[side], &merge->base, align.sides[side], align.slack_s, err);
    ok = ok && share_grid(&align, was_retimed, err);
    rp_regrid_clear(&align.regrids[RP_MERGE_OURS]);
    rp_regrid_clear(&align.regrids[RP_MERGE_THEIRS]);
    return ok;
}
