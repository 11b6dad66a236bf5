#include "document/document.h"

#include "base/json.h"
#include "document/read_event.h"
#include "level/aside.h"
#include "level/format.h"
#include "level/ids.h"
#include "level/paths.h"

#include <limits.h>
#include <string.h>

static bool read_version(const rp_value *root, rp_error *err)
{
    const rp_value *format = rp_field(root, "format");
    if (!rp_value_is(format, RP_VALUE_TEXT) || strcmp(rp_value_text(format), "rp-level") != 0)
        return rp_fail_field(err, RP_IN_KEY(NULL, "format"), format, "\"rp-level\": this is not a level");
    int version = 0;
    if (!rp_field_require(root, NULL, "version", "1", err) ||
        !rp_field_integer(root, NULL, "version", 1, INT_MAX, &version, err))
        return false;
    if (version > RP_LEVEL_VERSION)
        return rp_fail(err, "version is %d, but this release reads up to %d: the level needs a newer rptools",
                       version, RP_LEVEL_VERSION) ||
               rp_fail_at(err, RP_IN_KEY(NULL, "version"), rp_field(root, "version"));
    return true;
}

/* Each value is released as it becomes an event, so that the two are never both held in full. */
static bool take_events(rp_level *level, rp_events *events, const char *key, rp_error *err)
{
    bool is_aside = events == &level->aside;
    rp_value *list = NULL;
    bool ok = rp_field_array(level->members, NULL, key, RP_MAX_EVENTS, &list, err);
    for (size_t i = 0; ok && i < rp_list_count(list); i++) {
        rp_value *object = rp_list_take(list, i);
        const rp_where place = {RP_IN_KEY(NULL, key), NULL, i, is_aside ? 0 : object->line};
        rp_event event;
        ok = (is_aside ? rp_aside_take_value : rp_event_take_value)(&event, object, &place, level, err) &&
             rp_events_add(events, &event, err);
    }
    rp_list_empty(list);
    return ok;
}

bool rp_level_take_value(rp_level *level, rp_value *root, rp_error *err)
{
    static const char *const held_as_structs[] = {"format", "version", "audio", "tempo",
                                                  "runner", "events",  NULL};
    *level = rp_level_empty();
    level->members = root;
    level->audio_line = rp_level_line(level, "audio");
    level->tempo_line = rp_level_line(level, "tempo");
    level->runner_line = rp_level_line(level, "runner");
    bool ok =
        rp_expect_object(root, NULL, err) && rp_field_check_case(root, NULL, held_as_structs, err) &&
        read_version(root, err) && rp_table_read(rp_level_members, level, root, NULL, RP_ALL_CASES, err) &&
        (rp_speed_changes_settle(level, err) ||
         rp_fail_at(err, RP_IN_KEY(NULL, "runner"), rp_field(root, "runner"))) &&
        take_events(level, &level->events, "events", err) && rp_level_settle(level, err) &&
        take_events(level, &level->aside, RP_ASIDE_MEMBER, err) && rp_events_give_ids(&level->aside, err);
    rp_object_remove_all(root, held_as_structs);
    if (!ok)
        rp_level_clear(level);
    return ok;
}

bool rp_level_parse(rp_level *level, const char *bytes, size_t length, rp_error *err)
{
    *level = rp_level_empty();
    rp_value *root = rp_json_parse(bytes, length, err);
    return root && rp_level_take_value(level, root, err);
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
    if (is_binary && !rp_input_is_json(input))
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
    if (expect_level(input, err) && rp_input_read_text(input, text, NULL, err) &&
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
