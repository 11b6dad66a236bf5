#include "document/document.h"

#include "base/escape.h"
#include "base/json.h"
#include "base/names.h"
#include "base/output.h"
#include "level/aside.h"
#include "level/format.h"
#include "level/paths.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_SPREAD = 4 };

/* What a designer writes stands before the events, and what tools compute stands after. */
static const char *const DESIGNED_KEYS[] = {"types", "rules", "bodies", "weapons", "recipe", NULL};
static const char *const COMPUTED_KEYS[] = {"analysis", "instruments", "waveform", "fracture", NULL};

static void start_line(rp_text *text, bool is_first, int depth)
{
    rp_text_add(text, is_first ? "\n" : ",\n");
    rp_text_repeat(text, "  ", (size_t)depth);
}

/* `before` is what parts it from the last member, and its key. */
static void add_number(rp_text *text, const char *before, double value)
{
    rp_text_add(text, before);
    rp_text_add_decimal(text, value, RP_TIME_DECIMALS);
}

static void add_point(rp_text *text, rp_point point)
{
    if (!isnan(point.beat)) {
        add_number(text, "\"beat\": ", point.beat);
        rp_text_add(text, ", ");
    }
    add_number(text, "\"time\": ", point.time_s);
    rp_text_add(text, ", \"x\": ");
    rp_text_add_decimal(text, point.x, RP_X_DECIMALS);
}

static void add_anchored_point(rp_text *text, rp_anchor anchor, rp_point point)
{
    rp_text_add(text, "\"anchor\": \"");
    rp_text_add(text, rp_anchor_names[anchor]);
    rp_text_add(text, "\", ");
    add_point(text, point);
}

void rp_event_write(rp_text *text, const rp_event *event)
{
    rp_text_add_char(text, '{');
    if (event->id) {
        rp_text_add(text, "\"id\": ");
        rp_escape_json(text, event->id);
        rp_text_add(text, ", ");
    }
    rp_text_add(text, "\"type\": ");
    rp_escape_json(text, event->type);
    rp_text_add(text, ", ");
    add_anchored_point(text, event->anchor, event->disagrees ? event->stated : event->at);
    rp_object_write_members(text, event->members);
    if (event->has_end) {
        rp_text_add(text, ", \"end\": {");
        add_point(text, event->disagrees ? event->stated_end : event->end);
        rp_object_write_members(text, event->end_members);
        rp_text_add_char(text, '}');
    }
    rp_text_add_char(text, '}');
}

static void add_struct(rp_text *text, const rp_member *table, const void *record)
{
    rp_value *object = rp_table_value(table, record);
    text->failed |= !object;
    rp_value_write(text, object);
    rp_value_free(object);
}

static void add_tempo(rp_text *text, const rp_tempo_map *map)
{
    rp_text_add(text, ",\n  \"tempo\": [");
    for (size_t i = 0; i < map->count; i++) {
        rp_tempo_segment segment = map->items[i];
        segment.time_s += segment.misstated_s;
        start_line(text, i == 0, 2);
        add_struct(text, rp_segment_members, &segment);
    }
    rp_text_add(text, "\n  ]");
}

static void add_runner(rp_text *text, const rp_runner *runner)
{
    add_number(text, ",\n  \"runner\": {\"origin\": ", runner->origin);
    add_number(text, ", \"speed\": ", runner->speed);
    rp_object_write_members(text, runner->members);
    if (runner->changes.count)
        rp_text_add(text, ", \"changes\": [");
    for (size_t i = 0; i < runner->changes.count; i++) {
        const rp_speed_change *change = &runner->changes.items[i];
        start_line(text, i == 0, 2);
        rp_text_add_char(text, '{');
        add_anchored_point(text, change->anchor, change->disagrees ? change->stated : change->at);
        add_number(text, ", \"factor\": ", change->factor);
        rp_object_write_members(text, change->members);
        rp_text_add_char(text, '}');
    }
    rp_text_add(text, runner->changes.count ? "\n  ]}" : "}");
}

static void add_events(rp_text *text, const char *key, const rp_events *events)
{
    rp_text_printf(text, ",\n  \"%s\": [", key);
    for (size_t i = 0; i < events->count; i++) {
        start_line(text, i == 0, 2);
        rp_event_write(text, &events->items[i]);
    }
    rp_text_add(text, events->count ? "\n  ]" : "]");
}

static bool is_list_of_records(const rp_value *value)
{
    return rp_value_is(rp_list_at(value, 0), RP_VALUE_OBJECT);
}

/* A list of records gets a line for each, as the events do, and so does what holds one. A top-level object of
 * named things, such as `types`, gets a line for each thing. */
static bool is_spread(const rp_value *value, int depth)
{
    if (depth > DEEPEST_SPREAD)
        return false;
    RP_EACH_MEMBER (member, value)
        if (is_spread(member, depth + 1) ||
            (depth == 1 && (rp_value_is(member, RP_VALUE_OBJECT) || rp_value_is(member, RP_VALUE_LIST))))
            return true;
    return is_list_of_records(value);
}

static void add_member(rp_text *text, bool is_first, int depth, const rp_value *value)
{
    start_line(text, is_first, depth);
    rp_escape_json(text, value->key);
    rp_text_add(text, ": ");
    if (!is_spread(value, depth)) {
        rp_value_write(text, value);
        return;
    }
    rp_text_add_char(text, rp_value_is(value, RP_VALUE_LIST) ? '[' : '{');
    for (size_t i = 0; i < rp_list_count(value); i++) {
        start_line(text, i == 0, depth + 1);
        rp_value_write(text, rp_list_at(value, i));
    }
    for (size_t i = 0; i < rp_object_count(value); i++)
        add_member(text, i == 0, depth + 1, rp_object_at(value, i));
    start_line(text, true, depth);
    rp_text_add_char(text, rp_value_is(value, RP_VALUE_LIST) ? ']' : '}');
}

static void add_listed_members(rp_text *text, const rp_level *level, const char *const *keys)
{
    for (; *keys; keys++)
        if (rp_object_get(level->members, *keys))
            add_member(text, false, 1, rp_object_get(level->members, *keys));
}

void rp_level_write(rp_text *text, const rp_level *level)
{
    rp_text_printf(text, "{\n  \"format\": \"rp-level\",\n  \"version\": %d", RP_LEVEL_VERSION);
    if (level->audio.present) {
        rp_text_add(text, ",\n  \"audio\": ");
        add_struct(text, rp_audio_members, &level->audio);
    }
    if (level->tempo.count)
        add_tempo(text, &level->tempo);
    add_runner(text, &level->runner);
    add_listed_members(text, level, DESIGNED_KEYS);
    RP_EACH_MEMBER (member, level->members) {
        if (level->aside.count && strcmp(member->key, RP_ASIDE_MEMBER) == 0)
            add_events(text, RP_ASIDE_MEMBER, &level->aside);
        else if (!rp_names_contain(DESIGNED_KEYS, member->key) &&
                 !rp_names_contain(COMPUTED_KEYS, member->key))
            add_member(text, false, 1, member);
    }
    add_events(text, "events", &level->events);
    add_listed_members(text, level, COMPUTED_KEYS);
    rp_text_add(text, "\n}\n");
}

/* Clears the text. */
static rp_value *parse_written(rp_text *text, rp_error *err)
{
    rp_value *value = rp_text_ok(text, err) ? rp_json_parse(text->bytes, text->length, err) : NULL;
    rp_text_clear(text);
    return value;
}

rp_value *rp_level_to_value(const rp_level *level, rp_error *err)
{
    rp_level outline = *level;
    rp_text text = {0};
    outline.events.count = 0;
    rp_level_write(&text, &outline);
    return parse_written(&text, err);
}

rp_value *rp_event_to_value(const rp_event *event, rp_error *err)
{
    rp_text text = {0};
    rp_event_write(&text, event);
    return parse_written(&text, err);
}

/* So that no tool writes what the next would refuse. */
static bool check_events(const rp_level *level, const rp_events *events, rp_error *err)
{
    for (size_t i = 0; i < events->count; i++)
        if (!rp_event_form_check(level, &events->items[i], NULL, err))
            return rp_fail_in(err, "event %s", events->items[i].id);
    return true;
}

bool rp_level_write_for(rp_text *text, rp_level *level, const char *path, const char *base, rp_error *err)
{
    char *folder = rp_level_folder_of(path, base, err);
    bool ok = folder && rp_level_move(level, folder, err) && rp_level_settle(level, err) &&
              check_events(level, &level->events, err) && check_events(level, &level->aside, err);
    free(folder);
    if (!ok)
        return false;
    rp_level_write(text, level);
    return rp_text_ok(text, err) &&
           (text->length <= RP_MAX_TEXT_BYTES ||
            rp_fail(err, "the level would be over %zu MiB, which is the limit", RP_MAX_TEXT_BYTES >> 20));
}

static rp_level_saver *saving;

void rp_level_set_saver(rp_level_saver *saver)
{
    saving = saver;
}

bool rp_level_save(rp_level *level, const char *path, const char *base, rp_error *err)
{
    rp_text text = {0};
    bool ok = rp_level_write_for(&text, level, path, base, err) &&
              (saving ? saving(level, path, &text, err) : rp_file_write(path, &text, err));
    rp_text_clear(&text);
    return ok;
}
