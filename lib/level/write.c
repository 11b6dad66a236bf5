#include "level/document.h"

#include "base/escape.h"
#include "base/names.h"
#include "base/output.h"
#include "level/paths.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_SPREAD = 4 };

/* What a designer writes stands before the events, and what tools compute stands after. */
static const char *const DESIGNED_KEYS[] = {"types", "rules", "bodies", "weapons", NULL};
static const char *const COMPUTED_KEYS[] = {"analysis", "waveform", "fracture", NULL};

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

static void add_if_set(rp_text *text, const char *before, double value)
{
    if (value != 0)
        add_number(text, before, value);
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
    rp_json_write_members(text, event->members);
    if (event->has_end) {
        rp_text_add(text, ", \"end\": {");
        add_point(text, event->disagrees ? event->stated_end : event->end);
        rp_json_write_members(text, event->end_members);
        rp_text_add_char(text, '}');
    }
    rp_text_add_char(text, '}');
}

static void add_audio(rp_text *text, const rp_recording *audio)
{
    rp_text members = {0};
    if (audio->path) {
        rp_text_add(&members, ", \"path\": ");
        rp_escape_json(&members, audio->path);
    }
    add_if_set(&members, ", \"duration\": ", audio->duration_s);
    add_if_set(&members, ", \"sample_rate\": ", audio->sample_rate_hz);
    add_if_set(&members, ", \"channels\": ", audio->channels);
    if (audio->sha256.hex[0])
        rp_text_printf(&members, ", \"sha256\": \"%s\"", audio->sha256.hex);
    rp_json_write_members(&members, audio->members);
    rp_text_printf(text, ",\n  \"audio\": {%s}", members.length ? members.bytes + strlen(", ") : "");
    text->failed |= members.failed;
    rp_text_clear(&members);
}

static void add_tempo(rp_text *text, const rp_tempo_map *map)
{
    rp_text_add(text, ",\n  \"tempo\": [");
    for (size_t i = 0; i < map->count; i++) {
        const rp_tempo_segment *segment = &map->items[i];
        start_line(text, i == 0, 2);
        add_number(text, "{\"beat\": ", segment->beat);
        add_number(text, ", \"time\": ", segment->time_s + segment->misstated_s);
        add_number(text, ", \"bpm\": ", segment->bpm);
        add_if_set(text, ", \"meter\": ", segment->meter);
        add_if_set(text, ", \"stop\": ", segment->stop_s);
        add_if_set(text, ", \"delay\": ", segment->delay_s);
        add_if_set(text, ", \"warp\": ", segment->warp_beats);
        rp_json_write_members(text, segment->members);
        rp_text_add_char(text, '}');
    }
    rp_text_add(text, "\n  ]");
}

static void add_runner(rp_text *text, const rp_runner *runner)
{
    add_number(text, ",\n  \"runner\": {\"origin\": ", runner->origin);
    add_number(text, ", \"speed\": ", runner->speed);
    rp_json_write_members(text, runner->members);
    if (runner->changes.count)
        rp_text_add(text, ", \"changes\": [");
    for (size_t i = 0; i < runner->changes.count; i++) {
        const rp_speed_change *change = &runner->changes.items[i];
        start_line(text, i == 0, 2);
        rp_text_add_char(text, '{');
        add_anchored_point(text, change->anchor, change->disagrees ? change->stated : change->at);
        add_number(text, ", \"factor\": ", change->factor);
        rp_json_write_members(text, change->members);
        rp_text_add_char(text, '}');
    }
    rp_text_add(text, runner->changes.count ? "\n  ]}" : "}");
}

static void add_events(rp_text *text, const rp_events *events)
{
    rp_text_add(text, ",\n  \"events\": [");
    for (size_t i = 0; i < events->count; i++) {
        start_line(text, i == 0, 2);
        rp_event_write(text, &events->items[i]);
    }
    rp_text_add(text, events->count ? "\n  ]" : "]");
}

static bool is_list_of_records(const json_t *value)
{
    return json_is_object(json_array_get(value, 0));
}

/* A list of records gets a line for each, as the events do, and so does what holds one. A top-level object of
 * named things, such as `types`, gets a line for each thing. */
static bool is_spread(const json_t *value, int depth)
{
    const char *key;
    json_t *member;
    if (depth > DEEPEST_SPREAD)
        return false;
    json_object_foreach ((json_t *)value, key, member)
        if (is_spread(member, depth + 1) || (depth == 1 && (json_is_object(member) || json_is_array(member))))
            return true;
    return is_list_of_records(value);
}

static void add_member(rp_text *text, bool is_first, int depth, const char *key, const json_t *value)
{
    start_line(text, is_first, depth);
    rp_escape_json(text, key);
    rp_text_add(text, ": ");
    if (!is_spread(value, depth)) {
        rp_json_write(text, value);
        return;
    }
    rp_text_add_char(text, json_is_array(value) ? '[' : '{');
    for (size_t i = 0; i < json_array_size(value); i++) {
        start_line(text, i == 0, depth + 1);
        rp_json_write(text, json_array_get(value, i));
    }
    const char *inner_key;
    json_t *inner;
    size_t written = 0;
    json_object_foreach ((json_t *)value, inner_key, inner)
        add_member(text, written++ == 0, depth + 1, inner_key, inner);
    start_line(text, true, depth);
    rp_text_add_char(text, json_is_array(value) ? ']' : '}');
}

static void add_listed_members(rp_text *text, const rp_level *level, const char *const *keys)
{
    for (; *keys; keys++)
        if (json_object_get(level->members, *keys))
            add_member(text, false, 1, *keys, json_object_get(level->members, *keys));
}

void rp_level_write(rp_text *text, const rp_level *level)
{
    rp_text_printf(text, "{\n  \"format\": \"rp-level\",\n  \"version\": %d", RP_LEVEL_VERSION);
    if (level->audio.present)
        add_audio(text, &level->audio);
    if (level->tempo.count)
        add_tempo(text, &level->tempo);
    add_runner(text, &level->runner);
    add_listed_members(text, level, DESIGNED_KEYS);
    const char *key;
    json_t *value;
    json_object_foreach (level->members, key, value)
        if (!rp_names_contain(DESIGNED_KEYS, key) && !rp_names_contain(COMPUTED_KEYS, key))
            add_member(text, false, 1, key, value);
    add_events(text, &level->events);
    add_listed_members(text, level, COMPUTED_KEYS);
    rp_text_add(text, "\n}\n");
}

bool rp_level_write_for(rp_text *text, rp_level *level, const char *path, const char *base, rp_error *err)
{
    char *folder = rp_level_folder_of(path, base, err);
    bool ok = folder && rp_level_move(level, folder, err) && rp_level_settle(level, err);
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
