#include "level/read_event.h"

#include "base/memory.h"
#include "level/types.h"

#include <math.h>

/* Another program may round the last decimal or two its own way; that is no disagreement. */
static const rp_point ROUNDING = {.beat = 2.5e-6, .time_s = 2.5e-6, .x = 2.5e-3};
static const double SAME_END_S = 0.001;

/* Those that are absent are NAN. */
static bool read_coordinates(const json_t *object, const rp_where *place, rp_point *given, rp_error *err)
{
    *given = (rp_point){NAN, NAN, NAN};
    if (!rp_field_number(object, place, "beat", -RP_MAX_BEAT, RP_MAX_BEAT, &given->beat, err) ||
        !rp_field_number(object, place, "time", -RP_MAX_TIME_S, RP_MAX_TIME_S, &given->time_s, err) ||
        !rp_field_number(object, place, "x", -RP_MAX_X, RP_MAX_X, &given->x, err))
        return false;
    return !isnan(given->beat) || !isnan(given->time_s) || !isnan(given->x) ||
           rp_fail_field(err, place, object, "a \"beat\", a \"time\" or an \"x\" in it");
}

static rp_anchor first_given(rp_point given)
{
    return !isnan(given.beat) ? RP_ANCHOR_BEAT : !isnan(given.time_s) ? RP_ANCHOR_TIME : RP_ANCHOR_X;
}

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
        rp_anchor source = first_given(*given);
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

static bool read_start(rp_event *event, const json_t *object, const rp_where *place, const rp_level *level,
                       rp_error *err)
{
    rp_point given;
    int anchor = -1;
    if (!read_coordinates(object, place, &given, err) ||
        !rp_field_choice(object, place, "anchor", rp_anchor_names, &anchor, err))
        return false;
    event->anchor_is_implied = anchor < 0;
    event->anchor = anchor >= 0 ? (rp_anchor)anchor : rp_type_anchor(level, event->type, usual_anchor(given));
    if (!locate_given(level, event->anchor, &given, &event->at, err))
        return rp_fail_in_field(err, place);
    event->disagrees = note_disagreement(given, event->at, &event->stated);
    return true;
}

static bool read_end(rp_event *event, const json_t *end, const rp_where *place, const rp_level *level,
                     rp_error *err)
{
    rp_point given;
    if (!rp_field_others(end, place, rp_anchor_names, &event->end_members, err) ||
        !read_coordinates(end, place, &given, err))
        return false;
    if (!locate_given(level, event->anchor, &given, &event->end, err))
        return rp_fail_in_field(err, place);
    if (rp_point_get(event->end, event->anchor) < rp_point_get(event->at, event->anchor))
        return rp_fail_field(err, place, end, "a place that is not before the event's own");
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
    json_object_del(event->members, "length");
    return true;
}

static bool read_name(const json_t *object, const rp_where *place, const char *key, const char **name,
                      rp_error *err)
{
    return rp_field_string(object, place, key, name, err) &&
           (!*name || **name || rp_fail_field(err, RP_IN_KEY(place, key), rp_field(object, key), "a name"));
}

static bool read_event(rp_event *event, const json_t *object, const rp_where *place, const rp_level *level,
                       rp_error *err)
{
    static const char *const keys[] = {"id", "type", "anchor", "beat", "time", "x", "end", NULL};
    const char *id = NULL, *type = NULL;
    json_t *end = NULL;
    if (!rp_value_is_object(object, place, err) ||
        !rp_field_others(object, place, keys, &event->members, err) ||
        !read_name(object, place, "id", &id, err) || !read_name(object, place, "type", &type, err) ||
        !rp_field_object(object, place, "end", &end, err))
        return false;
    if (!type)
        return rp_fail_field(err, RP_IN_KEY(place, "type"), NULL, "a type, such as \"block\"");
    event->id = id ? rp_strdup(id, err) : NULL;
    return (event->id || !id) && rp_level_set_type(level, event, type, err) &&
           rp_event_members_check(event->members, place, event->kind, err) &&
           read_start(event, object, place, level, err) &&
           (!end || read_end(event, end, RP_IN_KEY(place, "end"), level, err)) &&
           read_length(event, place, level, err);
}

bool rp_event_read(rp_event *event, const json_t *object, const rp_where *place, const rp_level *level,
                   rp_error *err)
{
    *event = (rp_event){.source_index = place ? place->index : 0};
    if (read_event(event, object, place, level, err))
        return true;
    rp_event_clear(event);
    return false;
}

/* Leaves the coordinates as they were given in `stated`. */
static bool read_change(rp_speed_change *change, const json_t *object, const rp_where *place, rp_error *err)
{
    static const char *const keys[] = {"anchor", "beat", "time", "x", "factor", NULL};
    int anchor = -1;
    if (!rp_value_is_object(object, place, err) ||
        !rp_field_others(object, place, keys, &change->members, err) ||
        !read_coordinates(object, place, &change->stated, err) ||
        !rp_field_choice(object, place, "anchor", rp_anchor_names, &anchor, err) ||
        !rp_field_require(object, place, "factor", "a number, such as 1.5", err) ||
        !rp_field_number(object, place, "factor", RP_MIN_FACTOR, RP_MAX_FACTOR, &change->factor, err))
        return false;
    change->at = change->stated;
    change->anchor = anchor >= 0 ? (rp_anchor)anchor : first_given(change->stated);
    if (isnan(rp_point_get(change->at, change->anchor)))
        return rp_fail_field(err, RP_IN_KEY(place, rp_anchor_names[change->anchor]), NULL,
                             "a number, since it is the anchor");
    /* A lone x must be run to before it can become a time: until then, this marks it. */
    change->disagrees = anchor < 0 && change->anchor == RP_ANCHOR_X;
    return true;
}

bool rp_speed_changes_read(rp_level *level, const json_t *list, const rp_where *place, rp_error *err)
{
    rp_runner *runner = &level->runner;
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!RP_APPEND(&runner->changes, (rp_speed_change){0}, err) ||
            !read_change(&runner->changes.items[i], json_array_get(list, i), RP_IN_INDEX(place, i), err))
            return false;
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
