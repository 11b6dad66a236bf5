#include "document/replay.h"

#include "base/fields.h"
#include "base/input.h"
#include "base/json.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/number.h"
#include "base/output.h"
#include "level/point.h"

#include <math.h>
#include <string.h>

#define MAX_MOVE_TIME_S (2 * RP_MAX_TIME_S)

static bool read_heading(rp_replay *replay, const rp_value *root, rp_error *err)
{
    const rp_value *format = rp_object_get(root, "format");
    if (!rp_value_is(format, RP_VALUE_TEXT) || strcmp(rp_value_text(format), "rp-replay") != 0)
        return rp_fail_field(err, RP_IN_KEY(NULL, "format"), format,
                             "\"rp-replay\": record one with rp-play --record");
    static const char *const keys[] = {"version", "from", "inputs", NULL};
    int version = RP_REPLAY_VERSION;
    if (!rp_field_check_case(root, NULL, keys, err) ||
        !rp_field_integer(root, NULL, "version", 1, 1000000, &version, err))
        return false;
    if (version > RP_REPLAY_VERSION)
        return rp_fail(err, "version is %d, and this release reads replays up to version %d: upgrade rptools",
                       version, RP_REPLAY_VERSION);
    /* Anything else under that name is somebody's own note. */
    const char *level = rp_value_text(rp_field(root, "level"));
    if (level && strlen(level) == sizeof replay->level - 1 && !level[strspn(level, "0123456789abcdef")])
        memcpy(replay->level, level, sizeof replay->level);
    replay->has_from = rp_field(root, "from") != NULL;
    return rp_field_number(root, NULL, "from", -MAX_MOVE_TIME_S, MAX_MOVE_TIME_S, &replay->from_s, err);
}

static bool read_move(rp_move *move, const rp_value *entry, const rp_where *place, rp_error *err)
{
    if (rp_list_count(entry) != 2)
        return rp_fail_field(err, place, entry, "a time and an input, such as [1.5, \"jump\"]");
    if (!rp_expect_number(rp_list_at(entry, 0), RP_IN_INDEX(place, 0), -MAX_MOVE_TIME_S, MAX_MOVE_TIME_S,
                          &move->time_s, err))
        return false;
    const rp_value *name = rp_list_at(entry, 1);
    int control =
        rp_value_is(name, RP_VALUE_TEXT) ? rp_names_find(rp_control_names, rp_value_text(name)) : -1;
    if (control < 0)
        return rp_fail_field(err, RP_IN_INDEX(place, 1), name,
                             "red, blue, green, black, jump, act, release, slide, stand or retry");
    move->control = control;
    return true;
}

static bool read_moves(rp_replay *replay, const rp_value *root, rp_error *err)
{
    rp_value *entries = NULL;
    if (!rp_field_require(root, NULL, "inputs", "an array", err) ||
        !rp_field_array(root, NULL, "inputs", RP_MAX_REPLAY_INPUTS, &entries, err))
        return false;

    const rp_where *in = RP_IN_KEY(NULL, "inputs");
    double latest_s = -INFINITY;
    size_t retries = 0;
    for (size_t i = 0; i < rp_list_count(entries); i++) {
        rp_move move = {0};
        if (!read_move(&move, rp_list_at(entries, i), RP_IN_INDEX(in, i), err))
            return false;
        if (move.control != RP_CONTROL_RETRY && move.time_s < latest_s)
            return rp_fail(err, "inputs[%zu] is at %s s, before the one above it: put them in order of time",
                           i, rp_decimal(move.time_s, RP_TIME_DECIMALS).text);
        if (move.control == RP_CONTROL_RETRY && ++retries > RP_MAX_REPLAY_RETRIES)
            return rp_fail(err, "inputs has more than the limit of %d retries", RP_MAX_REPLAY_RETRIES);
        latest_s = move.control == RP_CONTROL_RETRY ? -INFINITY : move.time_s;
        if (!RP_APPEND(replay, move, err))
            return false;
    }
    return true;
}

bool rp_replay_parse(rp_replay *replay, const char *bytes, size_t length, rp_error *err)
{
    *replay = (rp_replay){0};
    rp_value *root = rp_json_parse(bytes, length, err);
    bool ok = root && read_heading(replay, root, err) && read_moves(replay, root, err);
    rp_value_free(root);
    if (!ok)
        rp_replay_clear(replay);
    return ok;
}

bool rp_replay_load(rp_replay *replay, const char *path, rp_error *err)
{
    *replay = (rp_replay){0};
    rp_input input = {0};
    rp_text bytes = {0};
    bool ok = rp_input_open(&input, path, err) && rp_input_read_text(&input, &bytes, NULL, err) &&
              (rp_replay_parse(replay, rp_text_string(&bytes), bytes.length, err) ||
               rp_fail_in(err, "%s", input.name));
    rp_text_clear(&bytes);
    rp_input_close(&input);
    return ok;
}

void rp_replay_write(rp_text *text, const rp_replay *replay)
{
    rp_text_printf(text, "{\n  \"format\": \"rp-replay\",\n  \"version\": %d,\n", RP_REPLAY_VERSION);
    if (*replay->level)
        rp_text_printf(text, "  \"level\": \"%s\",\n", replay->level);
    if (replay->has_from)
        rp_text_printf(text, "  \"from\": %s,\n", rp_decimal(replay->from_s, RP_TIME_DECIMALS).text);
    rp_text_add(text, "  \"inputs\": [");
    /* A move that came too late was made at once, so the same run is written with times that never fall. */
    double time_s = -INFINITY;
    for (size_t i = 0; i < replay->count; i++) {
        const rp_move *move = &replay->items[i];
        time_s = fmax(time_s, move->time_s);
        rp_text_printf(text, "%s\n    [%s, \"%s\"]", i > 0 ? "," : "",
                       rp_decimal(time_s, RP_TIME_DECIMALS).text, rp_control_names[move->control]);
        if (move->control == RP_CONTROL_RETRY)
            time_s = -INFINITY;
    }
    rp_text_add(text, replay->count > 0 ? "\n  ]\n}\n" : "]\n}\n");
}

bool rp_replay_save(const rp_replay *replay, const char *path, rp_error *err)
{
    rp_text text = {0};
    rp_replay_write(&text, replay);
    bool ok = rp_file_write(path, &text, err);
    rp_text_clear(&text);
    return ok;
}

void rp_replay_clear(rp_replay *replay)
{
    free(replay->items);
    *replay = (rp_replay){0};
}
