#include "document/read_event.h"

#include "base/memory.h"
#include "level/format.h"

#include <math.h>

/* Another program may round the last decimal or two its own way; that is no disagreement. */
static const rp_point ROUNDING = {.beat = 2.5e-6, .time_s = 2.5e-6, .x = 2.5e-3};
static const double SAME_END_S = 0.001;

static rp_anchor usual_anchor(rp_point given)
{
    return isnan(given.beat) ? RP_ANCHOR_TIME : RP_ANCHOR_BEAT;
}

/* Where the anchor's coordinate is absent, another gives it, and is then no statement of its own. */
static bool locate_given(const rp_level *level, rp_anchor anchor, rp_point *given, rp_point *point,
                         rp_error *err)
{
    double value = rp_point_get(*given, anchor);
    if (isnan(value)) {
        rp_anchor source = rp_point_first_given(*given);
        if (!rp_level_locate(level, source, rp_point_get(*given, source), point, err))
            return false;
        rp_point_set(given, source, NAN);
        value = rp_point_get(*point, anchor);
    }
    if (isnan(value))
        return rp_fail(err, "is anchored to a beat, but the level has no tempo");
    return rp_level_locate(level, anchor, value, point, err);
}

/* Fills *stated with the truth, but for the coordinates given otherwise. Returns whether there are any. */
static bool note_disagreement(rp_point given, rp_point truth, rp_point *stated)
{
    bool disagrees = false;
    *stated = truth;
    for (rp_anchor coordinate = RP_ANCHOR_BEAT; coordinate <= RP_ANCHOR_X; coordinate++) {
        double value = rp_point_get(given, coordinate);
        if (fabs(value - rp_point_get(truth, coordinate)) > rp_point_get(ROUNDING, coordinate)) {
            rp_point_set(stated, coordinate, value);
            disagrees = true;
        }
    }
    return disagrees;
}

static bool read_start(rp_event *event, rp_stated_event stated, const rp_where *place, const rp_level *level,
                       rp_error *err)
{
    event->anchor_is_implied = stated.anchor < 0;
    event->anchor = stated.anchor >= 0 ? (rp_anchor)stated.anchor
                                       : rp_type_anchor(level, event->type, usual_anchor(stated.at));
    if (!locate_given(level, event->anchor, &stated.at, &event->at, err))
        return rp_fail_in_field(err, place);
    event->disagrees = note_disagreement(stated.at, event->at, &event->stated);
    return true;
}

/* Leaves the members that are not among `keys`, or NULL if there are none. */
static void keep_others(rp_value **members, const char *const *keys)
{
    rp_object_remove_all(*members, keys);
    if (rp_object_count(*members) == 0) {
        rp_value_free(*members);
        *members = NULL;
    }
}

static bool read_end(rp_event *event, rp_point given, const rp_where *place, const rp_level *level,
                     rp_error *err)
{
    if (!event->end_members)
        event->end_members = rp_object_take(event->members, "end");
    if (!locate_given(level, event->anchor, &given, &event->end, err))
        return rp_fail_in_field(err, place);
    if (rp_point_get(event->end, event->anchor) < rp_point_get(event->at, event->anchor))
        return rp_fail_field(err, place, event->end_members, "a place that is not before the event's own");
    keep_others(&event->end_members, rp_anchor_names);
    event->has_end = true;
    event->disagrees |= note_disagreement(given, event->end, &event->stated_end);
    return true;
}

/* `length` is a hand's way to write `end`. */
static bool read_length(rp_event *event, const rp_where *place, const rp_level *level, rp_error *err)
{
    double beats = NAN;
    if (rp_kind_lasts(event->kind) &&
        !rp_field_number(event->members, place, "length", 0, RP_MAX_BEAT, &beats, err))
        return false;
    if (isnan(beats))
        return rp_event_default_end(level, event, err) || rp_fail_in_field(err, place);
    rp_event lasting = *event;
    if (!rp_level_set_length(level, &lasting, beats, err))
        return rp_fail_in_field(err, place);
    if (event->has_end && fabs(lasting.end.time_s - event->end.time_s) > SAME_END_S)
        return rp_fail_field(err, RP_IN_KEY(place, "length"), rp_field(event->members, "length"),
                             "it to agree with \"end\": remove one of the two");
    if (!event->has_end)
        *event = lasting;
    rp_object_remove(event->members, "length");
    return true;
}

static bool read_stated(rp_stated_event *stated, const rp_value *object, const rp_where *place, rp_error *err)
{
    *stated = (rp_stated_event){0};
    rp_table_init(rp_event_members, stated);
    return rp_expect_object(object, place, err) &&
           rp_table_read(rp_event_members, stated, object, place, RP_ALL_CASES, err) &&
           rp_expect_place(&stated->at, object, place, err);
}

/* The event's members are the whole object until its identity and its place have been taken out. */
static bool read_event(rp_event *event, rp_stated_event stated, const rp_where *place, const rp_level *level,
                       rp_error *err)
{
    static const char *const keys[] = {"id", "type", "anchor", "beat", "time", "x", "end", NULL};
    if ((stated.id && !(event->id = rp_strdup(stated.id, err))) ||
        !rp_level_set_type(level, event, stated.type, err) || !read_start(event, stated, place, level, err) ||
        (rp_point_is_given(stated.end) && !read_end(event, stated.end, RP_IN_KEY(place, "end"), level, err)))
        return false;
    keep_others(&event->members, keys);
    return rp_event_form_check(level, event, place, err) && read_length(event, place, level, err);
}

static rp_point time_if_given(rp_point given)
{
    return isnan(given.time_s) ? given : (rp_point){NAN, given.time_s, NAN};
}

static rp_point as_stored(rp_point given, rp_point derived)
{
    return isnan(given.time_s) || isnan(given.x) ? derived : given;
}

/* It is placed by its time, and then gets back the coordinates that it was stored with. */
static bool read_aside(rp_event *event, rp_stated_event stated, const rp_where *place, const rp_level *level,
                       rp_error *err)
{
    rp_stated_event timed = {stated.id, stated.type, level->tempo.count ? stated.anchor : -1,
                             time_if_given(stated.at), time_if_given(stated.end)};
    double joint_s;
    if (!rp_table_read(rp_aside_members, &joint_s, event->members, place, RP_ALL_CASES, err) ||
        !read_event(event, timed, place, level, err))
        return false;
    event->anchor = stated.anchor >= 0 ? (rp_anchor)stated.anchor : event->anchor;
    event->at = as_stored(stated.at, event->at);
    event->end = as_stored(stated.end, event->end);
    event->disagrees = false;
    return true;
}

static bool take(rp_event *event, rp_value *object, const rp_where *place, const rp_level *level,
                 bool is_aside, rp_error *err)
{
    rp_stated_event stated;
    *event = (rp_event){
        .members = object, .source_index = place ? place->index : 0, .line = object ? object->line : 0};
    if (read_stated(&stated, object, place, err) &&
        (is_aside ? read_aside : read_event)(event, stated, place, level, err))
        return true;
    err->place.line = err->place.line ? err->place.line : event->line;
    rp_event_clear(event);
    return false;
}

bool rp_event_take_value(rp_event *event, rp_value *object, const rp_where *place, const rp_level *level,
                         rp_error *err)
{
    return take(event, object, place, level, false, err);
}

/* What a document would have to state of a point. */
static rp_point as_given(const rp_event *event, rp_point point, rp_point stated)
{
    rp_point given = {NAN, NAN, NAN};
    rp_point_set(&given, event->anchor, rp_point_get(point, event->anchor));
    return event->disagrees ? stated : given;
}

bool rp_event_reread(rp_event *event, const rp_where *place, const rp_level *level, rp_error *err)
{
    rp_stated_event stated = {
        NULL, event->type, (int)event->anchor, as_given(event, event->at, event->stated),
        event->has_end ? as_given(event, event->end, event->stated_end) : (rp_point){NAN, NAN, NAN}};
    if (read_event(event, stated, place, level, err))
        return true;
    rp_event_clear(event);
    return false;
}

bool rp_aside_take_value(rp_event *event, rp_value *object, const rp_where *place, const rp_level *level,
                         rp_error *err)
{
    return take(event, object, place, level, true, err);
}

bool rp_speed_changes_settle(rp_level *level, rp_error *err)
{
    rp_runner *runner = &level->runner;
    if (!rp_runner_update(runner, &level->tempo, err))
        return false;
    for (size_t i = 0; i < runner->changes.count; i++) {
        rp_speed_change *change = &runner->changes.items[i];
        if (change->disagrees) {
            change->anchor = RP_ANCHOR_TIME;
            change->stated.x = NAN;
        }
    }
    if (!rp_runner_update(runner, &level->tempo, err))
        return false;
    for (size_t i = 0; i < runner->changes.count; i++) {
        rp_speed_change *change = &runner->changes.items[i];
        change->disagrees = note_disagreement(change->stated, change->at, &change->stated);
    }
    return true;
}
