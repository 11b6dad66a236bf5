#include "level/document.h"

#include "base/json_scan.h"
#include "base/memory.h"
#include "level/paths.h"
#include "level/read_event.h"
#include "level/read_list.h"
#include "level/types.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <string.h>

static const double ROUNDING_S = 2.5e-6;

static bool read_version(const json_t *root, rp_error *err)
{
    const json_t *format = rp_field(root, "format");
    if (!json_is_string(format) || strcmp(json_string_value(format), "rp-level") != 0)
        return rp_fail_field(err, RP_IN_KEY(NULL, "format"), format, "\"rp-level\": this is not a level");
    int version = 0;
    if (!rp_field_require(root, NULL, "version", "1", err) ||
        !rp_field_integer(root, NULL, "version", 1, INT_MAX, &version, err))
        return false;
    if (version > RP_LEVEL_VERSION)
        return rp_fail(err, "version is %d, but this release reads up to %d: the level needs a newer rptools",
                       version, RP_LEVEL_VERSION);
    return true;
}

static bool read_digest(rp_digest *digest, const json_t *object, const rp_where *place, rp_error *err)
{
    const char *hex = NULL;
    if (!rp_field_string(object, place, "sha256", &hex, err))
        return false;
    if (!hex)
        return true;
    size_t length = strspn(hex, "0123456789abcdefABCDEF");
    if (length != sizeof digest->hex - 1 || hex[length])
        return rp_fail_field(err, RP_IN_KEY(place, "sha256"), rp_field(object, "sha256"),
                             "the 64 hexadecimal digits that sha256sum prints");
    for (size_t i = 0; i < length; i++)
        digest->hex[i] = (char)tolower((unsigned char)hex[i]);
    return true;
}

static bool read_audio(rp_recording *audio, const json_t *root, rp_error *err)
{
    static const char *const keys[] = {"path", "duration", "sample_rate", "channels", "sha256", NULL};
    const rp_where *place = RP_IN_KEY(NULL, "audio");
    json_t *object = NULL;
    const char *path = "";
    if (!rp_field_object(root, NULL, "audio", &object, err) ||
        !rp_field_others(object, place, keys, &audio->members, err) ||
        !rp_field_string(object, place, "path", &path, err) ||
        !rp_field_number(object, place, "duration", 0, RP_MAX_TIME_S, &audio->duration_s, err) ||
        !rp_field_integer(object, place, "sample_rate", 1, INT_MAX, &audio->sample_rate_hz, err) ||
        !rp_field_integer(object, place, "channels", 1, INT_MAX, &audio->channels, err) ||
        !read_digest(&audio->sha256, object, place, err))
        return false;
    audio->present = object != NULL;
    audio->path = *path ? rp_strdup(path, err) : NULL;
    return audio->path || !*path;
}

/* Leaves a later segment's stated time, or NAN, in misstated_s. */
static bool read_segment(rp_tempo_segment *segment, const json_t *object, const rp_where *place,
                         rp_error *err)
{
    static const char *const keys[] = {"beat", "time", "bpm", "meter", "stop", "delay", "warp", NULL};
    bool is_first = place->index == 0;
    segment->misstated_s = NAN;
    return rp_value_is_object(object, place, err) &&
           rp_field_others(object, place, keys, &segment->members, err) &&
           (is_first || rp_field_require(object, place, "beat", "a number", err)) &&
           rp_field_require(object, place, "bpm", "a number", err) &&
           rp_field_number(object, place, "beat", -RP_MAX_BEAT, RP_MAX_BEAT, &segment->beat, err) &&
           rp_field_number(object, place, "time", -RP_MAX_TIME_S, RP_MAX_TIME_S,
                           is_first ? &segment->time_s : &segment->misstated_s, err) &&
           rp_field_number(object, place, "bpm", RP_MIN_BPM, RP_MAX_BPM, &segment->bpm, err) &&
           rp_field_number(object, place, "meter", RP_MIN_METER, RP_MAX_METER, &segment->meter, err) &&
           rp_field_number(object, place, "stop", 0, RP_MAX_TIME_S, &segment->stop_s, err) &&
           rp_field_number(object, place, "delay", 0, RP_MAX_TIME_S, &segment->delay_s, err) &&
           rp_field_number(object, place, "warp", 0, RP_MAX_BEAT, &segment->warp_beats, err);
}

static bool read_tempo(rp_tempo_map *map, const json_t *root, rp_error *err)
{
    const rp_where *place = RP_IN_KEY(NULL, "tempo");
    json_t *list = NULL;
    if (!rp_field_array(root, NULL, "tempo", RP_MAX_TEMPO_SEGMENTS, &list, err))
        return false;
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!rp_tempo_add(map, (rp_tempo_segment){0}, err) ||
            !read_segment(&map->items[i], json_array_get(list, i), RP_IN_INDEX(place, i), err))
            return false;
    if (!rp_tempo_update(map, err))
        return false;
    for (size_t i = 0; i < map->count; i++) {
        double late_s = map->items[i].misstated_s - map->items[i].time_s;
        map->items[i].misstated_s = fabs(late_s) > ROUNDING_S ? late_s : 0;
    }
    return true;
}

static bool read_runner(rp_level *level, const json_t *root, rp_error *err)
{
    static const char *const keys[] = {"origin", "speed", "changes", NULL};
    const rp_where *place = RP_IN_KEY(NULL, "runner");
    rp_runner *runner = &level->runner;
    json_t *object = NULL, *changes = NULL;
    return rp_field_object(root, NULL, "runner", &object, err) &&
           rp_field_others(object, place, keys, &runner->members, err) &&
           rp_field_number(object, place, "origin", -RP_MAX_X, RP_MAX_X, &runner->origin, err) &&
           rp_field_number(object, place, "speed", RP_MIN_SPEED, RP_MAX_SPEED, &runner->speed, err) &&
           rp_field_array(object, place, "changes", RP_MAX_SPEED_CHANGES, &changes, err) &&
           rp_speed_changes_read(level, changes, RP_IN_KEY(place, "changes"), err);
}

static bool add_event(rp_level *level, const json_t *object, rp_error *err)
{
    rp_event event;
    return rp_event_read(&event, object, RP_IN_INDEX(RP_IN_KEY(NULL, "events"), level->events.count), level,
                         err) &&
           rp_events_add(&level->events, &event, err);
}

static bool read_events(rp_level *level, const json_t *root, rp_error *err)
{
    json_t *list = NULL;
    bool ok = rp_field_array(root, NULL, "events", RP_MAX_EVENTS, &list, err);
    for (size_t i = 0; ok && i < json_array_size(list); i++)
        ok = add_event(level, json_array_get(list, i), err);
    return ok && rp_level_settle(level, err);
}

bool rp_level_take_json(rp_level *level, json_t *root, rp_error *err)
{
    static const char *const keys[] = {"format", "version", "audio", "tempo", "runner", "events", NULL};
    static const char *const viewed_keys[] = {"types", "rules", "analysis", "bodies", "weapons", NULL};
    *level = rp_level_empty();
    bool ok = rp_value_is_object(root, NULL, err) &&
              rp_field_others(root, NULL, keys, &level->members, err) && read_version(root, err) &&
              rp_field_check_case(root, NULL, viewed_keys, err) && read_audio(&level->audio, root, err) &&
              read_tempo(&level->tempo, root, err) && read_runner(level, root, err) &&
              rp_types_check(level, err) && read_events(level, root, err);
    json_decref(root);
    if (!ok)
        rp_level_clear(level);
    return ok;
}

/* The text of the events: from their opening bracket to just past the closing one. */
typedef struct event_text {
    const char *start, *end;
} event_text;

static json_t *parse_around(const char *bytes, size_t length, event_text events, rp_error *err)
{
    rp_text rest = {0};
    rp_text_add_bytes(&rest, bytes, (size_t)(events.start - bytes));
    rp_text_add(&rest, "[]");
    rp_text_add_bytes(&rest, events.end, length - (size_t)(events.end - bytes));
    json_t *root = rp_text_ok(&rest, err) ? rp_json_parse_part(rest.bytes, rest.length, err) : NULL;
    rp_text_clear(&rest);
    return root;
}

static bool parse_in_parts(rp_level *level, const char *bytes, size_t length, event_text events,
                           bool *is_json, rp_error *err)
{
    json_t *root = parse_around(bytes, length, events, err);
    *is_json = root != NULL;
    return root && rp_level_take_json(level, root, err) &&
           rp_event_list_parse(level, events.start, events.end, is_json, err) && rp_level_settle(level, err);
}

bool rp_level_parse(rp_level *level, const char *bytes, size_t length, rp_error *err)
{
    *level = rp_level_empty();
    if (!rp_json_check_text(bytes, length, err))
        return false;
    event_text events = {.start = rp_json_scan_member(bytes, "events")};
    events.end = events.start && *events.start == '[' ? rp_json_scan_end(events.start) : NULL;
    bool is_json = false;
    err->out_of_memory = false;
    if (events.end && parse_in_parts(level, bytes, length, events, &is_json, err))
        return true;
    rp_level_clear(level);
    if (is_json || err->out_of_memory)
        return false;
    /* Only a parse of the whole gives a fault of syntax its true line. */
    json_t *root = rp_json_parse_part(bytes, length, err);
    return root && rp_level_take_json(level, root, err);
}

/* From its first bytes, so that a song given by mistake is not read whole. */
static bool expect_level(const rp_input *input, rp_error *err)
{
    rp_digest pointed_to;
    if (!input->head_length)
        return rp_fail(err, "%s: is empty, expected a level", input->name);
    if (rp_digest_of_lfs_pointer(input, &pointed_to))
        return rp_fail(err, "%s: is a Git LFS pointer, expected a level: run git lfs pull", input->name);
    bool is_binary = strlen(input->head) < input->head_length;
    if (is_binary && !memchr(input->head, '{', input->head_length < 8 ? input->head_length : 8))
        return rp_fail(err, "%s: is not text, expected a level: rp-beats makes one from a song", input->name);
    return true;
}

static rp_level_watcher *watching;

void rp_level_watch(rp_level_watcher *watcher)
{
    watching = watcher;
}

bool rp_level_read_text(rp_level *level, rp_text *text, rp_input *input, const char *base, rp_error *err)
{
    *level = rp_level_empty();
    if (expect_level(input, err) && rp_input_read(input, text, err) &&
        (rp_level_parse(level, rp_text_string(text), text->length, err) ||
         rp_fail_in(err, "%s", input->name)))
        level->folder = rp_level_folder_of(input->path, base, err);
    bool ok = level->folder && (!watching || watching(level, input, text, err));
    if (!ok)
        rp_level_clear(level);
    return ok;
}

bool rp_level_read(rp_level *level, rp_input *input, const char *base, rp_error *err)
{
    rp_text text = {0};
    bool ok = rp_level_read_text(level, &text, input, base, err);
    rp_text_clear(&text);
    return ok;
}

bool rp_level_load(rp_level *level, const char *path, const char *base, rp_error *err)
{
    rp_input input;
    *level = rp_level_empty();
    bool ok = rp_input_open(&input, path, err) && rp_level_read(level, &input, base, err);
    rp_input_close(&input);
    return ok;
}
