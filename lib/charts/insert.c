/* insert.c - moves what a reader found into the level. */
#include "charts/intake.h"
#include "charts/placing.h"
#include "level/ids.h"

#include <math.h>
#include <string.h>

static const double SAME_TIME_S = 2e-6;

static bool follows_beats(const rp_level *level)
{
    for (size_t i = 0; i < level->events.count; i++)
        if (level->events.items[i].anchor == RP_ANCHOR_BEAT)
            return true;
    for (size_t i = 0; i < level->runner.changes.count; i++)
        if (level->runner.changes.items[i].anchor == RP_ANCHOR_BEAT)
            return true;
    return false;
}

bool rp_intake_takes_tempo(const rp_intake *intake)
{
    if (!intake->level->tempo.count || intake->config->tempo == RP_TEMPO_OF_CHART)
        return true;
    return intake->config->tempo == RP_TEMPO_SAFEST && !follows_beats(intake->level);
}

/* Places an event of the chart in the level, by its `coordinate`. */
static bool carry(const rp_level *level, rp_event *event, rp_anchor anchor, rp_anchor coordinate,
                  rp_error *err)
{
    rp_position start = {coordinate, rp_point_get(event->at, coordinate)};
    rp_position end = {coordinate, rp_point_get(event->end, coordinate)};
    bool has_end = event->has_end;
    event->has_end = false;
    return rp_event_move_to(level, event, anchor, start, err) &&
           (!has_end || rp_event_end_at(level, event, end, err));
}

static bool lies_on_grid(const rp_tempo_map *tempo, double time_s)
{
    double line = rp_tempo_snap(tempo, rp_tempo_beat(tempo, time_s), 1.0 / RP_GRID_STEPS_PER_BEAT);
    return fabs(rp_tempo_time_s(tempo, line) - time_s) <= SAME_TIME_S;
}

static bool carry_by_time(rp_intake *intake, rp_error *err)
{
    const rp_level *level = intake->level;
    size_t off_grid = 0;
    for (size_t i = 0; i < intake->found.events.count; i++) {
        rp_event *event = &intake->found.events.items[i];
        bool fits = lies_on_grid(&level->tempo, event->at.time_s) &&
                    lies_on_grid(&level->tempo, rp_event_end_time_s(event));
        off_grid += !fits;
        rp_anchor anchor = rp_usual_anchor(level, event->type, fits ? RP_ANCHOR_BEAT : RP_ANCHOR_TIME);
        if (!carry(level, event, anchor, RP_ANCHOR_TIME, err) ||
            (anchor == RP_ANCHOR_BEAT && !rp_event_snap(level, event, 1.0 / RP_GRID_STEPS_PER_BEAT, err)))
            return false;
    }
    if (!intake->config->snap_beats)
        rp_remarks_count(intake->remarks, "kept the level's tempo map, and anchored", off_grid, "event",
                         "off its grid to time: see --tempo chart and --snap");
    return true;
}

/* A chart in milliseconds or ticks is off the grid by nature, yet should follow the tempo map. */
static bool excuse_off_grid(const rp_level *level, rp_event *event, rp_error *err)
{
    if (event->anchor != RP_ANCHOR_BEAT ||
        (rp_beat_is_on_grid(&level->tempo, event->at.beat) &&
         (!event->has_end || rp_beat_is_on_grid(&level->tempo, event->end.beat))))
        return true;
    return rp_event_set_member(event, "allow", RP_LIST(rp_value_of_text("off-grid")), err);
}

static bool carry_with_tempo(rp_intake *intake, rp_error *err)
{
    rp_level *level = intake->level;
    if (level->tempo.count)
        rp_remarks_add(intake->remarks, "took the chart's tempo map: --tempo level keeps the level's");
    if (!rp_level_renumber(level, &intake->found.tempo, err))
        return false;
    for (size_t i = 0; i < intake->found.events.count; i++) {
        rp_event *event = &intake->found.events.items[i];
        rp_anchor coordinate = event->anchor == RP_ANCHOR_X ? RP_ANCHOR_TIME : event->anchor;
        if (!carry(level, event, event->anchor, coordinate, err) ||
            (!intake->config->snap_beats && !excuse_off_grid(level, event, err)))
            return false;
    }
    return true;
}

static bool snap_all(rp_intake *intake, rp_error *err)
{
    if (!intake->level->tempo.count)
        return rp_fail(err, "has no tempo to snap to: give --bpm, or --into a level with one");
    double largest_s = 0;
    for (size_t i = 0; i < intake->found.events.count; i++) {
        rp_event *event = &intake->found.events.items[i];
        double time_s = event->at.time_s;
        if (event->anchor != RP_ANCHOR_X &&
            !rp_event_snap(intake->level, event, intake->config->snap_beats, err))
            return false;
        largest_s = fmax(largest_s, fabs(event->at.time_s - time_s));
    }
    rp_remarks_add(intake->remarks, "snapping moved events by up to %s ms",
                   rp_decimal(largest_s * 1000, 3).text);
    return true;
}

static bool are_alike(const rp_level *level, const rp_event *a, const rp_event *b)
{
    return strcmp(a->type, b->type) == 0 && fabs(a->at.time_s - b->at.time_s) <= RP_SAME_EVENT_S &&
           fabs(rp_event_end_time_s(a) - rp_event_end_time_s(b)) <= RP_SAME_EVENT_S &&
           rp_event_color(level, a) == rp_event_color(level, b) &&
           strcmp(rp_event_label(level, a), rp_event_label(level, b)) == 0;
}

static bool is_already_there(const rp_event *event, void *context)
{
    const rp_level *level = context;
    size_t first = rp_events_first_from(&level->events, event->at.time_s - RP_SAME_EVENT_S);
    for (size_t i = first; !event->id && i < level->events.count && i - first < RP_MOST_COMPARED; i++) {
        if (level->events.items[i].at.time_s > event->at.time_s + RP_SAME_EVENT_S)
            break;
        if (are_alike(level, event, &level->events.items[i]))
            return true;
    }
    return false;
}

static bool add_events(rp_intake *intake, size_t echoes, rp_error *err)
{
    rp_events *own = &intake->level->events, *found = &intake->found.events;
    rp_remarks_count(intake->remarks, "left out",
                     echoes + rp_events_remove_if(found, is_already_there, intake->level), "event",
                     "that the level already has");
    intake->import->own_count = own->count;
    for (size_t i = 0; i < own->count; i++)
        own->items[i].source_index = i;
    rp_index ids;
    bool ok = rp_events_index(&ids, own, err);
    for (size_t i = 0; ok && i < found->count; i++) {
        rp_event *event = &found->items[i], *old = event->id ? rp_events_lookup(own, &ids, event->id) : NULL;
        event->source_index = old ? old->source_index : own->count;
        if (old) {
            rp_event_clear(old);
            *old = *event;
            *event = (rp_event){0};
        } else {
            ok = rp_events_add(own, event, err);
        }
    }
    rp_index_clear(&ids);
    return ok;
}

bool rp_intake_insert(rp_intake *intake, rp_error *err)
{
    rp_level *level = intake->level;
    size_t echoes;
    if (!rp_intake_drop_duplicates(intake, &echoes, err))
        return false;
    if (intake->found.tempo.count &&
        !(rp_intake_takes_tempo(intake) ? carry_with_tempo(intake, err) : carry_by_time(intake, err)))
        return false;
    if (intake->config->snap_beats > 0 && !snap_all(intake, err))
        return false;
    if (intake->about && !rp_level_member(level, "about") &&
        !rp_level_set_member(level, "about", rp_value_clone(intake->about), err))
        return false;
    rp_stems_put_on_grid(&intake->stems, &level->tempo);
    if (intake->stems.count && !rp_stems_replace(level, &intake->stems, err))
        return false;
    return add_events(intake, echoes, err) && rp_level_settle(level, err);
}
