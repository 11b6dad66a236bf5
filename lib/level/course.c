#include "level/course.h"

#include "level/mark.h"

#include <math.h>

double rp_type_default_beats(const rp_level *level, const rp_rules *rules, const char *type)
{
    rp_kind kind = rp_type_kind(level, type);
    const rp_type *declared = rp_kind_lasts(kind) ? rp_type_find(level, type) : NULL;
    return declared && declared->length_beats > 0 ? declared->length_beats
                                                  : rp_rules_default_beats(rules, kind);
}

bool rp_event_fill_end(const rp_level *level, rp_event *event, rp_error *err)
{
    return event->has_end || !rp_kind_lasts(event->kind) ||
           rp_level_set_length(level, event, rp_type_default_beats(level, &level->rules, event->type), err);
}

static rp_piece piece_of(const rp_course *course, const rp_event *event, rp_kind kind)
{
    const rp_level *level = course->level;
    rp_traits traits = rp_event_traits(level, event);
    double time_s = event->at.time_s, end_s = fmax(time_s, rp_event_end_time_s(event));
    if (!event->has_end && rp_kind_lasts(kind))
        end_s = rp_tempo_after_s(&level->tempo, time_s,
                                 rp_type_default_beats(level, &course->rules, event->type));
    return (rp_piece){.id = event->id,
                      .type = event->type,
                      .label = traits.label,
                      .event = event,
                      .kind = kind,
                      .time_s = time_s,
                      .end_s = end_s,
                      .x = event->at.x,
                      .color = rp_kind_has_color(kind) ? traits.color : RP_COLOR_RED,
                      .low = rp_kind_has(kind, RP_MEMBER_LOW) && traits.low,
                      .velocity = rp_kind_has(kind, RP_MEMBER_VELOCITY) ? traits.velocity : 0,
                      .height = rp_kind_has(kind, RP_MEMBER_HEIGHT) ? traits.height : NAN};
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
                          .rules = level->rules,
                          .tempo = level->tempo,
                          .speeds = rp_runner_speeds(&level->runner),
                          .duration_s = fmax(0, rp_level_duration_s(level))};
    bool ok = lay_pieces(course, &level->events, is_whole) || rp_fail_memory(err);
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
