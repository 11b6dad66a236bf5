#include "retime/carry.h"

#include "base/memory.h"
#include "base/number.h"
#include "level/aside.h"
#include "level/ids.h"
#include "level/mark.h"
#include "level/targets.h"
#include "solve/thin.h"

#include <math.h>

static const double SAME_TIME_S = 0.0025;
static const double EDGE_S = 0.005;     /* an event this little outside the song is at its edge */
static const double JOINT_REACH_S = 2;  /* events further from a joint are never set aside for a clash */
static const double MOST_STRETCH = 1.5; /* a move that grows more has had a passage put into it */

/* With no alignment, every point keeps its beat. */
typedef struct mover {
    rp_level *level; /* has the new tempo map */
    const rp_alignment *alignment;
    const double *added_beats;
    double duration_s;
    size_t *unplaced_count;
    const rp_excerpt *carrier; /* unless NULL, every point goes with it, as with music that was cut */
} mover;

/* What was cut goes with the excerpt before it, as if that had played on. */
static const rp_excerpt *excerpt_before(const rp_alignment *alignment, double time_s)
{
    const rp_excerpt *best = alignment->excerpts.items;
    for (const rp_excerpt *other = best; other < alignment->excerpts.items + alignment->excerpts.count;
         other++)
        best = other->end_s <= time_s && (other->end_s > best->end_s || best->end_s > time_s) ? other : best;
    return best;
}

static const rp_excerpt *excerpt_for(const rp_alignment *alignment, double time_s)
{
    const rp_excerpt *excerpt = rp_alignment_excerpt_at(alignment, time_s);
    return excerpt ? excerpt : excerpt_before(alignment, time_s);
}

/* The beat is NAN unless the new grid has kept it for the moment. */
static rp_point moved_point(const mover *move, rp_point old, bool *is_cut)
{
    const rp_tempo_map *tempo = &move->level->tempo;
    const rp_alignment *alignment = move->alignment;
    *is_cut = false;
    if (!alignment)
        return (rp_point){old.beat, isnan(old.beat) ? old.time_s : rp_tempo_time_s(tempo, old.beat), old.x};
    const rp_excerpt *excerpt = move->carrier ? move->carrier : excerpt_for(alignment, old.time_s);
    *is_cut = move->carrier || !rp_alignment_excerpt_at(alignment, old.time_s);
    rp_point point = {old.beat + move->added_beats[excerpt - alignment->excerpts.items],
                      rp_alignment_time_s(alignment, excerpt, old.time_s), old.x};
    if (!isnan(point.beat) && fabs(rp_tempo_time_s(tempo, point.beat) - point.time_s) > SAME_TIME_S)
        point.beat = NAN;
    return point;
}

/* What lasts into a cut, or is inside one and must stay, stops at the joint. */
static rp_point surviving_point(const mover *move, rp_point old)
{
    bool is_cut;
    rp_point point = moved_point(move, old, &is_cut);
    if (is_cut) {
        const rp_excerpt *before = excerpt_before(move->alignment, old.time_s);
        double edge_s = old.time_s < before->start_s ? before->start_s : before->end_s;
        point = (rp_point){NAN, rp_alignment_time_s(move->alignment, before, edge_s), old.x};
    }
    return point;
}

static void move_end(const mover *move, rp_event *event, double old_length_s, bool is_cut)
{
    rp_point end = is_cut ? moved_point(move, event->end, &is_cut) : surviving_point(move, event->end);
    bool spans_repeat = move->alignment && !move->carrier && rp_kind_is_played(event->kind) &&
                        end.time_s - event->at.time_s > old_length_s * MOST_STRETCH + JOINT_REACH_S / 2;
    if ((end.time_s <= event->at.time_s || spans_repeat) && old_length_s > 0)
        end = (rp_point){NAN, event->at.time_s + old_length_s, end.x};
    if (end.time_s > move->duration_s && event->at.time_s < move->duration_s)
        end = (rp_point){NAN, move->duration_s, end.x};
    if (isnan(end.beat) && move->level->tempo.count > 0)
        end.beat = fmax(rp_tempo_beat(&move->level->tempo, end.time_s), event->at.beat);
    event->end = end;
}

/* A range that nobody presses, such as a lock or a boss, stays for as long as its end has music. */
static bool outlives_its_start(const mover *move, const rp_event *event)
{
    return move->alignment && !move->carrier && event->has_end && !rp_kind_is_played(event->kind) &&
           rp_alignment_excerpt_at(move->alignment, event->end.time_s);
}

static bool cannot_be_placed(const mover *move, const rp_event *event)
{
    return move->alignment && event->anchor != RP_ANCHOR_X && !outlives_its_start(move, event) &&
           rp_alignment_is_doubtful(move->alignment, event->at.time_s);
}

/* Sets the coordinate of the anchor. Returns whether the event's music is still there. */
static bool move_event(const mover *move, rp_event *event)
{
    if (event->anchor == RP_ANCHOR_X)
        return true;
    rp_point old = event->at;
    bool is_cut = false;
    event->at =
        outlives_its_start(move, event) ? surviving_point(move, old) : moved_point(move, old, &is_cut);
    if (event->anchor == RP_ANCHOR_BEAT && isnan(event->at.beat)) {
        event->anchor = is_cut ? RP_ANCHOR_BEAT : RP_ANCHOR_TIME;
        event->at.beat = rp_tempo_beat(&move->level->tempo, event->at.time_s);
    }
    if (event->has_end)
        move_end(move, event, event->end.time_s - old.time_s, is_cut);
    bool was_outside =
        old.time_s < 0 || (move->level->audio.duration_s > 0 && old.time_s > move->level->audio.duration_s);
    return !is_cut &&
           (was_outside || (event->at.time_s > -EDGE_S && event->at.time_s < move->duration_s + EDGE_S));
}

static void move_speed_changes(const mover *move)
{
    rp_runner *runner = &move->level->runner;
    size_t kept = 0;
    for (size_t i = 0; i < runner->changes.count; i++) {
        rp_speed_change change = runner->changes.items[i];
        if (change.anchor != RP_ANCHOR_X) {
            change.at = surviving_point(move, change.at);
            change.anchor = isnan(change.at.beat) ? RP_ANCHOR_TIME : change.anchor;
        }
        /* Of those in one cut, the last holds. */
        if (kept > 0 && change.anchor == RP_ANCHOR_TIME &&
            runner->changes.items[kept - 1].at.time_s == change.at.time_s)
            rp_value_free(runner->changes.items[--kept].members);
        runner->changes.items[kept++] = change;
    }
    runner->changes.count = kept;
}

static bool note_joint(rp_event *event, double time_s, rp_error *err)
{
    return rp_event_set_member(event, RP_ASIDE_JOINT, rp_value_rounded(time_s, 3), err);
}

/* One whose music was cut stays with the music before its joint, whatever now follows that: so it is in its
 * place again when the cut is undone. The same joint is never found at quite the same time. */
static bool move_waiting_event(mover move, rp_event *event, rp_error *err)
{
    const rp_value *joint = rp_object_get(event->members, RP_ASIDE_JOINT);
    double joint_s = rp_value_number(joint);
    if (move.alignment && rp_value_is_number(joint))
        move.carrier = excerpt_for(move.alignment, fmax(0, joint_s - JOINT_REACH_S));
    else
        rp_object_remove(event->members, RP_ASIDE_JOINT);
    move_event(&move, event);
    return !move.carrier ||
           note_joint(event,
                      rp_alignment_time_s(move.alignment, move.carrier, fmin(joint_s, move.carrier->end_s)),
                      err);
}

/* Takes *event, which was at `old_s`. */
static bool set_aside(const mover *move, rp_event *event, double old_s, rp_events *aside, rp_error *err)
{
    const rp_excerpt *before = move->alignment ? excerpt_for(move->alignment, old_s) : NULL;
    bool ok = (!before || old_s < before->end_s ||
               note_joint(event, rp_alignment_time_s(move->alignment, before, before->end_s), err)) &&
              rp_events_add(aside, event, err);
    rp_event_clear(event);
    return ok;
}

/* A boss that has lost its music but is still struck stands at the joint, or at the edge of the song. */
static void keep_boss(const mover *move, rp_event *boss, rp_point old)
{
    double length_s = rp_event_end_time_s(boss) - boss->at.time_s;
    boss->anchor = RP_ANCHOR_TIME;
    boss->at.time_s = rp_clamp(surviving_point(move, old).time_s, 0, move->duration_s);
    boss->end.time_s = fmin(boss->at.time_s + length_s, move->duration_s);
}

/* Moves the bosses if `targets` is given, and otherwise all the rest. Leaves the events that stay in the
 * level, even on failure. */
static bool move_some_events(const mover *move, const rp_index *targets, rp_events *aside, rp_error *err)
{
    rp_events *events = &move->level->events;
    size_t kept = 0;
    bool ok = true;
    for (size_t i = 0; i < events->count; i++) {
        rp_event event = events->items[i];
        rp_point old = event.at;
        bool is_due = ok && (event.kind == RP_KIND_BOSS) == (targets != NULL);
        bool is_unplaced = is_due && cannot_be_placed(move, &event);
        bool stays = !is_due || (move_event(move, &event) && !is_unplaced);
        if (!stays && rp_targets_hold(targets, &event)) {
            keep_boss(move, &event, old);
            stays = true;
        }
        if (stays)
            events->items[kept++] = event;
        else
            ok = set_aside(move, &event, old.time_s, aside, err);
        if (!stays && is_unplaced)
            ++*move->unplaced_count;
    }
    events->count = kept;
    return ok;
}

static bool move_events(const mover *move, rp_events *aside, rp_error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < aside->count; i++)
        ok = move_waiting_event(*move, &aside->items[i], err);
    rp_index targets = {0};
    ok = ok && move_some_events(move, NULL, aside, err) && rp_targets_of(&targets, move->level, err) &&
         move_some_events(move, &targets, aside, err);
    rp_index_clear(&targets);
    return ok;
}

static bool is_far_from_joints(const rp_event *event, void *context)
{
    const rp_alignment *alignment = ((const mover *)context)->alignment;
    for (size_t i = 1; i < alignment->excerpts.count; i++) {
        const rp_excerpt *excerpt = &alignment->excerpts.items[i];
        double joint_s = rp_alignment_time_s(alignment, excerpt, excerpt->start_s);
        double opens_s = fmin(joint_s, rp_alignment_time_s(alignment, excerpt - 1, excerpt[-1].end_s));
        if (event->at.time_s < joint_s + JOINT_REACH_S &&
            rp_event_end_time_s(event) > opens_s - JOINT_REACH_S)
            return false;
    }
    return true;
}

/* A cut brings together events that were never meant to be neighbours, and a silence may take an enemy out of
 * its pit. */
static bool set_clashes_aside(mover *move, rp_events *aside, rp_error *err)
{
    rp_level *level = move->level;
    rp_events near = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < level->events.count; i++) {
        rp_event copy;
        ok = is_far_from_joints(&level->events.items[i], move) ||
             (rp_event_copy(&copy, &level->events.items[i], err) && rp_events_add(&near, &copy, err));
    }
    rp_thinning thinning = {.is_protected = is_far_from_joints, .context = move};
    rp_index ids = {0};
    ok = ok && rp_thin(level, &thinning, err) && rp_events_index(&ids, &level->events, err);
    for (size_t i = 0; ok && i < near.count; i++)
        ok = rp_index_has(&ids, near.items[i].id) || rp_events_add(aside, &near.items[i], err);
    rp_index_clear(&ids);
    rp_events_clear(&near);
    return ok;
}

static bool place_aside(const rp_level *level, rp_events *aside, rp_error *err)
{
    for (size_t i = 0; i < aside->count; i++) {
        rp_event *event = &aside->items[i];
        if (!rp_level_set_start(level, event, rp_point_get(event->at, event->anchor), err) ||
            (event->has_end && !rp_level_set_end(level, event, rp_point_get(event->end, event->anchor), err)))
            return false;
    }
    rp_events_sort(aside);
    return true;
}

/* Takes *tempo. Marks stay lifted while their events are aside, where beats are not kept up to date. */
static bool move_all(mover *move, rp_tempo_map *tempo, rp_error *err)
{
    rp_level *level = move->level;
    rp_events aside = {0};
    bool ok = rp_aside_load(&aside, level, err) && rp_events_lift_marks(&level->events, err) &&
              rp_events_lift_marks(&aside, err);
    rp_tempo_clear(&level->tempo);
    level->tempo = *tempo;
    *tempo = (rp_tempo_map){0};
    if (ok)
        move_speed_changes(move);
    ok = ok && move_events(move, &aside, err) && rp_level_follow_anchors(level, err) &&
         (!move->alignment || move->alignment->excerpts.count == 1 || set_clashes_aside(move, &aside, err)) &&
         place_aside(level, &aside, err) && rp_events_renew_marks(&level->events, err) &&
         rp_aside_store(&aside, level, err);
    rp_events_clear(&aside);
    return ok;
}

bool rp_retime_follow_music(rp_level *level, const rp_alignment *alignment, size_t *unplaced_count,
                            rp_error *err)
{
    rp_tempo_map tempo = {0};
    *unplaced_count = 0;
    double *added_beats = rp_alloc(alignment->excerpts.count, sizeof *added_beats, err);
    bool ok =
        added_beats &&
        (level->tempo.count == 0 || rp_tempo_carry(&tempo, &level->tempo, alignment, added_beats, err)) &&
        move_all(&(mover){level, alignment, added_beats, alignment->new_duration_s, unplaced_count, NULL},
                 &tempo, err);
    rp_tempo_clear(&tempo);
    free(added_beats);
    return ok;
}

bool rp_retime_keep_beats(rp_level *level, rp_tempo_map *tempo, double duration_s, rp_error *err)
{
    return move_all(&(mover){.level = level, .duration_s = duration_s}, tempo, err);
}
