#include "level/course.h"

#include "level/mark.h"
#include "level/types.h"

#include <math.h>

double rp_type_default_beats(const rp_level *level, const rp_rules *rules, const char *type)
{
    rp_kind kind = rp_type_kind(level, type);
    double declared = rp_kind_lasts(kind) ? json_number_value(rp_type_default(level, type, "length")) : 0;
    return declared > 0 ? fmin(declared, RP_MAX_BEAT) : rp_rules_default_beats(rules, kind);
}

bool rp_event_fill_end(const rp_level *level, rp_event *event, rp_error *err)
{
    rp_rules rules;
    if (event->has_end || !rp_kind_lasts(event->kind))
        return true;
    return rp_rules_load(&rules, level, err) &&
           rp_level_set_length(level, event, rp_type_default_beats(level, &rules, event->type), err);
}

static rp_piece piece_of(const rp_course *course, const rp_event *event, rp_kind kind)
{
    const rp_level *level = course->level;
    double time_s = event->at.time_s, end_s = fmax(time_s, rp_event_end_time_s(event));
    if (!event->has_end && rp_kind_lasts(kind))
        end_s = rp_tempo_after_s(&level->tempo, time_s,
                                 rp_type_default_beats(level, &course->rules, event->type));
    return (rp_piece){
        .id = event->id,
        .type = event->type,
        .label = json_string_value(rp_event_member(level, event, "label")),
        .event = event,
        .kind = kind,
        .time_s = time_s,
        .end_s = end_s,
        .x = event->at.x,
        .color = rp_kind_has_color(kind) ? rp_event_color(level, event) : RP_COLOR_RED,
        .low = rp_kind_has(kind, RP_MEMBER_LOW) && json_is_true(rp_event_member(level, event, "low")),
        .velocity = rp_kind_has(kind, RP_MEMBER_VELOCITY) ? rp_event_number(level, event, "velocity", 0) : 0,
        .height = rp_kind_has(kind, RP_MEMBER_HEIGHT) ? rp_event_number(level, event, "height", NAN) : NAN};
}

static bool lay_pieces(rp_course *course, const rp_events *events, bool is_whole)
{
    course->pieces.items = rp_course_alloc(course, events->count, sizeof(rp_piece));
    for (size_t i = 0; course->pieces.items && i < events->count; i++) {
        const rp_event *event = &events->items[i];
        rp_kind kind = rp_event_is_lock(event) ? RP_KIND_UNKNOWN : event->kind;
        if (is_whole || kind != RP_KIND_UNKNOWN)
            course->pieces.items[course->pieces.count++] = piece_of(course, event, kind);
    }
    return course->pieces.items && rp_course_lay(course);
}

static bool build(rp_course *course, const rp_level *level, bool is_whole, rp_error *err)
{
    *course = (rp_course){.level = level,
                          .tempo = level->tempo,
                          .speeds = rp_runner_speeds(&level->runner),
                          .duration_s = fmax(0, rp_level_duration_s(level))};
    bool ok = rp_rules_check(level, err) && rp_rules_load(&course->rules, level, err) &&
              (lay_pieces(course, &level->events, is_whole) || rp_fail_memory(err));
    if (!ok)
        rp_course_clear(course);
    return ok;
}

bool rp_course_build(rp_course *course, const rp_level *level, rp_error *err)
{
    return build(course, level, false, err);
}

bool rp_course_build_whole(rp_course *course, const rp_level *level, rp_error *err)
{
    return build(course, level, true, err);
}
