#include "level/level.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/utf8.h"
#include "level/format.h"
#include "level/ids.h"
#include "level/mark.h"

#include <math.h>
#include <string.h>

rp_level rp_level_empty(void)
{
    rp_level level = {0};
    rp_table_init(rp_level_members, &level);
    return level;
}

static bool copy_string(char **copy, const char *string, rp_error *err)
{
    *copy = string ? rp_strdup(string, err) : NULL;
    return *copy || !string;
}

bool rp_level_copy(rp_level *copy, const rp_level *level, rp_error *err)
{
    *copy = rp_level_empty();
    copy->audio = level->audio;
    copy->audio.members = NULL;
    bool ok = copy_string(&copy->audio.path, level->audio.path, err) &&
              rp_value_copy(&copy->audio.members, level->audio.members, err) &&
              copy_string(&copy->folder, level->folder, err) &&
              rp_tempo_copy(&copy->tempo, &level->tempo, err) &&
              rp_runner_copy(&copy->runner, &level->runner, err) &&
              rp_events_add_copies(&copy->events, &level->events, err) &&
              rp_events_add_copies(&copy->aside, &level->aside, err) &&
              rp_value_copy(&copy->members, level->members, err);
    RP_EACH_MEMBER (member, copy->members)
        ok = ok && rp_level_reread(copy, member->key, err);
    if (!ok)
        rp_level_clear(copy);
    return ok;
}

void rp_level_clear(rp_level *level)
{
    free(level->folder);
    rp_events_clear(&level->events);
    rp_events_clear(&level->aside);
    rp_table_clear(rp_level_members, level);
    rp_value_free(level->members);
    *level = rp_level_empty();
}

const rp_value *rp_level_member(const rp_level *level, const char *key)
{
    return rp_field(level->members, key);
}

bool rp_level_reread(rp_level *level, const char *key, rp_error *err)
{
    const rp_member *row = rp_table_find(rp_level_members, key);
    return !row || rp_table_reread(row, level, rp_level_member(level, key), err);
}

bool rp_level_set_member(rp_level *level, const char *key, rp_value *value, rp_error *err)
{
    const rp_member *row = rp_table_find(rp_level_members, key);
    rp_level trial = rp_level_empty();
    bool ok = !row || rp_table_reread(row, &trial, value, err);
    if (!ok)
        rp_value_free(value);
    ok = ok && rp_object_put(&level->members, key, value, err);
    if (ok && row)
        rp_table_swap(row, level, &trial);
    rp_level_clear(&trial);
    return ok;
}

bool rp_level_set_entry(rp_level *level, const char *key, const char *name, rp_value *value, rp_error *err)
{
    const rp_value *old = rp_level_member(level, key);
    rp_value *entries =
        rp_value_is(old, RP_VALUE_OBJECT) ? rp_value_clone(old) : rp_value_new(RP_VALUE_OBJECT);
    if (rp_object_set(entries, name, value, err))
        return rp_level_set_member(level, key, entries, err);
    rp_value_free(entries);
    return false;
}

void rp_level_remove_member(rp_level *level, const char *key)
{
    rp_error none;
    rp_object_remove(level->members, key);
    rp_level_reread(level, key, &none);
}

size_t rp_level_line(const rp_level *level, const char *key)
{
    const rp_value *member = rp_level_member(level, key);
    return member                       ? member->line
           : strcmp(key, "audio") == 0  ? level->audio_line
           : strcmp(key, "tempo") == 0  ? level->tempo_line
           : strcmp(key, "runner") == 0 ? level->runner_line
                                        : 0;
}

static double exact_time_s(const rp_level *level, rp_anchor coordinate, double value)
{
    if (coordinate == RP_ANCHOR_BEAT)
        return rp_tempo_time_s(&level->tempo, value);
    return coordinate == RP_ANCHOR_X ? rp_runner_time_s(&level->runner, value) : value;
}

rp_point rp_level_point(const rp_level *level, rp_anchor coordinate, double value)
{
    value = rp_round(value, rp_coordinate_decimals(coordinate));
    rp_point point = {.beat = NAN, .time_s = exact_time_s(level, coordinate, value)};
    if (level->tempo.count && coordinate != RP_ANCHOR_BEAT)
        point.beat = rp_tempo_beat(&level->tempo, point.time_s);
    point.x = rp_runner_x(&level->runner, point.time_s);
    rp_point_set(&point, coordinate, value);
    return rp_point_rounded(point);
}

double rp_level_duration_s(const rp_level *level)
{
    if (level->audio.duration_s > 0)
        return level->audio.duration_s;
    double last_s = 0;
    for (size_t i = 0; i < level->events.count; i++)
        last_s = fmax(last_s, rp_event_end_time_s(&level->events.items[i]));
    return last_s;
}

bool rp_level_locate(const rp_level *level, rp_anchor coordinate, double value, rp_point *point,
                     rp_error *err)
{
    if (coordinate == RP_ANCHOR_BEAT && !level->tempo.count)
        return rp_fail(err,
                       "the level has no tempo, so it has no beat %s: give a time, or a tempo with "
                       "rp-beats or rp-respeed --bpm",
                       rp_decimal(value, RP_TIME_DECIMALS).text);
    rp_point found = rp_level_point(level, coordinate, value);
    if (!rp_point_check(found, coordinate, err))
        return false;
    *point = found;
    return true;
}

bool rp_level_set_type(const rp_level *level, rp_event *event, const char *type, rp_error *err)
{
    if (!*type || !rp_utf8_valid(type))
        return rp_fail(err, "the type is \"%.60s\", expected a name in UTF-8", type);
    char *name = rp_strdup(rp_type_spelling(level, type), err);
    if (!name)
        return false;
    free(event->type);
    event->type = name;
    event->kind = rp_type_kind(level, name);
    return true;
}

bool rp_level_make_event(const rp_level *level, rp_event *event, const char *type, rp_anchor anchor,
                         double value, rp_error *err)
{
    *event = (rp_event){.anchor = anchor, .source_index = level->events.count};
    return rp_level_set_start(level, event, value, err) && rp_level_set_type(level, event, type, err);
}

bool rp_level_set_start(const rp_level *level, rp_event *event, double value, rp_error *err)
{
    event->disagrees = false;
    return rp_level_locate(level, event->anchor, value, &event->at, err);
}

bool rp_level_set_end(const rp_level *level, rp_event *event, double value, rp_error *err)
{
    if (!rp_level_locate(level, event->anchor, value, &event->end, err))
        return false;
    event->has_end = true;
    event->stated_end = event->end;
    return true;
}

bool rp_level_set_length(const rp_level *level, rp_event *event, double beats, rp_error *err)
{
    rp_point end =
        level->tempo.count
            ? rp_level_point(level, RP_ANCHOR_BEAT, rp_tempo_tidy(&level->tempo, event->at.beat + beats))
            : rp_level_point(level, RP_ANCHOR_TIME, event->at.time_s + beats * RP_BEAT_WITHOUT_TEMPO_S);
    /* An event inside a pause is later than its own beat. */
    double value = fmax(rp_point_get(end, event->anchor), rp_point_get(event->at, event->anchor));
    return rp_level_set_end(level, event, value, err);
}

bool rp_level_settle(rp_level *level, rp_error *err)
{
    if (!rp_events_give_ids(&level->events, err))
        return false;
    rp_events_sort(&level->events);
    return true;
}

static bool follow_anchor(const rp_level *level, rp_event *event, rp_error *err)
{
    bool ok =
        rp_level_locate(level, event->anchor, rp_point_get(event->at, event->anchor), &event->at, err) &&
        (!event->has_end ||
         rp_level_locate(level, event->anchor, rp_point_get(event->end, event->anchor), &event->end, err));
    return ok || rp_fail_in(err, "event %s", event->id ? event->id : event->type);
}

static bool derive_all(rp_level *level, rp_error *err)
{
    if (!rp_tempo_update(&level->tempo, err) || !rp_runner_update(&level->runner, &level->tempo, err))
        return false;
    for (size_t i = 0; i < level->events.count; i++)
        if (!follow_anchor(level, &level->events.items[i], err))
            return false;
    return rp_level_settle(level, err);
}

bool rp_level_follow_anchors(rp_level *level, rp_error *err)
{
    for (size_t i = 0; i < level->tempo.count; i++)
        level->tempo.items[i].misstated_s = 0;
    for (size_t i = 0; i < level->runner.changes.count; i++)
        level->runner.changes.items[i].disagrees = false;
    for (size_t i = 0; i < level->events.count; i++)
        level->events.items[i].disagrees = false;
    return derive_all(level, err);
}

/* Gives a point its beat in the new map, and a stated beat too, so that a hand edit stays in sight. */
static void renumber_point(const rp_level *level, const rp_tempo_map *tempo, rp_anchor anchor,
                           rp_point *point, rp_point *stated)
{
    bool beat_was_edited = level->tempo.count && stated->beat != point->beat;
    double time_s = exact_time_s(level, anchor, rp_point_get(*point, anchor));
    double stated_s = beat_was_edited ? rp_tempo_time_s(&level->tempo, stated->beat) : time_s;
    point->beat = tempo->count ? rp_tempo_beat(tempo, time_s) : NAN;
    stated->beat = tempo->count ? rp_tempo_beat(tempo, stated_s) : NAN;
}

static rp_anchor anchor_under(const rp_tempo_map *tempo, rp_anchor anchor)
{
    return anchor == RP_ANCHOR_BEAT && !tempo->count ? RP_ANCHOR_TIME : anchor;
}

bool rp_level_renumber(rp_level *level, rp_tempo_map *tempo, rp_error *err)
{
    if (!rp_tempo_update(tempo, err) || !rp_events_lift_marks(&level->events, err) ||
        !rp_stems_renumber(level, tempo, err)) {
        rp_tempo_clear(tempo);
        return false;
    }
    for (size_t i = 0; i < level->events.count; i++) {
        rp_event *event = &level->events.items[i];
        renumber_point(level, tempo, event->anchor, &event->at, &event->stated);
        if (event->has_end)
            renumber_point(level, tempo, event->anchor, &event->end, &event->stated_end);
        event->anchor = anchor_under(tempo, event->anchor);
    }
    for (size_t i = 0; i < level->runner.changes.count; i++) {
        rp_speed_change *change = &level->runner.changes.items[i];
        renumber_point(level, tempo, change->anchor, &change->at, &change->stated);
        change->anchor = anchor_under(tempo, change->anchor);
    }
    if (tempo->count && level->tempo.count && !tempo->items[0].members) {
        tempo->items[0].members = level->tempo.items[0].members;
        level->tempo.items[0].members = NULL;
    }
    rp_tempo_clear(&level->tempo);
    level->tempo = *tempo;
    *tempo = (rp_tempo_map){0};
    return derive_all(level, err) && rp_events_renew_marks(&level->events, err);
}
