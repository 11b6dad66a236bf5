#include "charts/placing.h"

#include "base/number.h"

#include <math.h>

/* What writing a beat and a segment's start to six decimals can lose. */
static const double GRID_SLACK_BEATS = 2e-6;

rp_anchor rp_usual_anchor(const rp_level *level, const char *type, rp_anchor coordinate)
{
    return rp_type_anchor(level, type, coordinate == RP_ANCHOR_X ? RP_ANCHOR_TIME : coordinate);
}

static double value_as(const rp_level *level, rp_position position, rp_anchor coordinate)
{
    if (coordinate == position.coordinate) /* the usual case, which needs no look-up */
        return rp_round(position.value, rp_coordinate_decimals(coordinate));
    return rp_point_get(rp_level_point(level, position.coordinate, position.value), coordinate);
}

bool rp_event_move_to(const rp_level *level, rp_event *event, rp_anchor anchor, rp_position start,
                      rp_error *err)
{
    double value = value_as(level, start, anchor);
    double length = rp_point_get(event->end, anchor) - rp_point_get(event->at, anchor);
    bool had_end = event->has_end;
    event->anchor = anchor;
    event->has_end = false;
    return rp_level_set_start(level, event, value, err) &&
           (!had_end || rp_event_end_at(level, event, (rp_position){anchor, value + length}, err));
}

bool rp_event_end_at(const rp_level *level, rp_event *event, rp_position end, rp_error *err)
{
    double value = value_as(level, end, event->anchor);
    double start = rp_point_get(event->at, event->anchor);
    if (value < start)
        return rp_fail(err, "the end, at %s %s, is before the start, at %s", rp_anchor_names[event->anchor],
                       rp_decimal(value, 3).text, rp_decimal(start, 3).text);
    event->has_end = false;
    return (value == start && !rp_kind_is_held(event->kind)) || rp_level_set_end(level, event, value, err);
}

bool rp_event_snap(const rp_level *level, rp_event *event, double step_beats, rp_error *err)
{
    const rp_tempo_map *tempo = &level->tempo;
    rp_position start = {RP_ANCHOR_BEAT, rp_tempo_snap(tempo, event->at.beat, step_beats)};
    if (!event->has_end)
        return rp_event_move_to(level, event, RP_ANCHOR_BEAT, start, err);
    rp_position end = {RP_ANCHOR_BEAT, fmax(rp_tempo_snap(tempo, event->end.beat, step_beats),
                                            rp_tempo_next_line(tempo, start.value, step_beats))};
    return rp_event_move_to(level, event, RP_ANCHOR_BEAT, start, err) &&
           rp_event_end_at(level, event, end, err);
}

bool rp_event_set_prop(rp_event *event, const char *name, rp_value *value, rp_error *err)
{
    if (rp_value_is(rp_object_get(event->members, "props"), RP_VALUE_OBJECT) ||
        rp_event_set_member(event, "props", rp_value_new(RP_VALUE_OBJECT), err))
        return rp_object_set(rp_object_get(event->members, "props"), name, value, err);
    rp_value_free(value);
    return false;
}

bool rp_beat_is_on_grid(const rp_tempo_map *tempo, double beat)
{
    return fabs(rp_tempo_snap(tempo, beat, 1.0 / RP_GRID_STEPS_PER_BEAT) - beat) <= GRID_SLACK_BEATS;
}
