#include "level/course.h"

#include "base/random.h"
#include "level/mark.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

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
                      .height = rp_kind_has(kind, RP_MEMBER_HEIGHT) ? traits.height : NAN,
                      .high = rp_kind_has(kind, RP_MEMBER_HIGH) && traits.high,
                      .target = rp_kind_has(kind, RP_MEMBER_TARGET) ? traits.target : NULL,
                      .by = rp_kind_has(kind, RP_MEMBER_BY) ? traits.by : NULL};
}

static bool lay_pieces(rp_course *course, const rp_events *events, bool is_whole, const double *limbs_lost_s)
{
    course->pieces.items = rp_course_alloc(course, events->count, sizeof(rp_piece));
    for (size_t i = 0; course->pieces.items && i < events->count; i++) {
        const rp_event *event = &events->items[i];
        rp_kind kind = rp_event_is_lock(event) ? RP_KIND_UNKNOWN : event->kind;
        if (!is_whole && kind == RP_KIND_UNKNOWN)
            continue;
        rp_piece *piece = &course->pieces.items[course->pieces.count++];
        *piece = piece_of(course, event, kind);
        piece->limb_lost_s = limbs_lost_s ? limbs_lost_s[i] : INFINITY;
    }
    return course->pieces.items && rp_course_lay(course);
}

static uint64_t hash_all(uint64_t hash, const int64_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = rp_hash_integer(hash, (uint64_t)values[i]);
    return hash;
}

/* Of all that a run's results depend on, and nothing else: not places, heights, names or scenery. The sum
 * leaves out the order of pieces that share a time, which comes from their ids. */
static bool take_fingerprint(rp_course *course)
{
    uint64_t hash = 0, sum = 0;
    for (const rp_rule *rule = rp_rule_table; rule->name; rule++) {
        if (rule->offset != offsetof(rp_rules, jump_height))
            hash = rp_hash_integer(hash, (uint64_t)rp_us_from_s(*rp_rule_in(&course->rules, rule)));
    }
    for (size_t i = 0; i < course->pieces.count; i++) {
        const rp_piece *p = &course->pieces.items[i];
        if (!rp_kind_is_note(p->kind) && p->kind != RP_KIND_CHECKPOINT)
            continue;
        /* The tempo map counts only for how long a jump lasts. */
        const int64_t values[] = {p->kind,       p->time_us,  p->kind == RP_KIND_CHECKPOINT ? 0 : p->until_us,
                                  p->landing_us, p->color,    p->low,
                                  p->high,       p->is_spare, rp_course_landing_us(course, p->time_us)};
        sum += hash_all(0, values, RP_COUNT(values));
    }
    char *text = rp_course_alloc(course, RP_FINGERPRINT_SIZE, 1);
    if (text)
        snprintf(text, RP_FINGERPRINT_SIZE, "%016" PRIx64, rp_hash_integer(hash, sum));
    course->fingerprint = text;
    return text != NULL;
}

bool rp_course_build_fought(rp_course *course, const rp_level *level, bool is_whole,
                            const double *limbs_lost_s, rp_error *err)
{
    *course = (rp_course){.level = level,
                          .rules = level->rules,
                          .tempo = level->tempo,
                          .speeds = rp_runner_speeds(&level->runner),
                          .duration_s = fmax(0, rp_level_duration_s(level))};
    bool ok = (lay_pieces(course, &level->events, is_whole, limbs_lost_s) && take_fingerprint(course)) ||
              rp_fail_memory(err);
    if (!ok)
        rp_course_clear(course);
    return ok;
}

bool rp_course_build(rp_course *course, const rp_level *level, rp_error *err)
{
    return rp_course_build_fought(course, level, false, NULL, err);
}

bool rp_course_build_whole(rp_course *course, const rp_level *level, rp_error *err)
{
    return rp_course_build_fought(course, level, true, NULL, err);
}
