#include "charts/row.h"

#include "base/json.h"
#include "base/memory.h"
#include "base/names.h"
#include "charts/caption.h"
#include "charts/placing.h"
#include "level/position.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

const char *const rp_column_names[] = {"beat",     "time",        "x",    "position", "start",  "end_beat",
                                       "end_time", "end_x",       "end",  "duration", "length", "bar",
                                       "end_bar",  "id",          "type", "color",    "label",  "anchor",
                                       "members",  "rp_exported", NULL};

static bool fail_in_column(int column, rp_error *err)
{
    rp_error cause = *err;
    return err->out_of_memory ? false : rp_fail(err, "%s is %s", rp_column_names[column], cause.message);
}

static bool read_choice(const rp_row *row, int column, const char *const *names, int *choice, rp_error *err)
{
    return !rp_row_cell(row, column) || rp_names_parse(names, rp_row_cell(row, column), choice, err) ||
           fail_in_column(column, err);
}

const char *rp_known_type(const rp_level *level, const char *typed)
{
    typed = rp_type_spelling(level, typed);
    if (rp_type_kind(level, typed) != RP_KIND_UNKNOWN)
        return typed;
    for (size_t i = 0; i < level->types.count; i++)
        if (strcasecmp(level->types.items[i].name, typed) == 0)
            return level->types.items[i].name;
    return NULL;
}

static bool has_end(const rp_row *row)
{
    for (int column = RP_COLUMN_END_BEAT; column <= RP_COLUMN_LENGTH; column++)
        if (rp_row_cell(row, column))
            return true;
    return false;
}

static bool read_type(rp_rows *rows, const rp_row *row, rp_event *event, rp_error *err)
{
    const char *typed = rp_row_cell(row, RP_COLUMN_TYPE);
    if (event->type && (!typed || strcmp(typed, event->type) == 0))
        return true;
    if (!typed && rp_row_cell(row, RP_COLUMN_LABEL) && !rp_row_cell(row, RP_COLUMN_COLOR))
        typed = "cue";
    if (!typed)
        typed = has_end(row) ? "hold" : "block";
    const char *type = rp_known_type(rows->level, typed);
    const char *meant = type ? NULL : rp_type_suggest(rows->level, typed);
    if (meant)
        return rp_fail(err, "type is \"%.60s\", which the level does not know: did you mean %s?", typed,
                       meant);
    if (!type && (!rows->stands_alone || !row->cells[RP_COLUMN_ANCHOR]))
        return rp_fail(err,
                       "type is \"%.60s\", expected a built-in one such as block, hold, gap or cue, or one "
                       "that the level's `types` declares",
                       typed);
    rows->unknown_types += !type;
    return rp_level_set_type(rows->level, event, type ? type : typed, err);
}

static bool is_plain(const char *text)
{
    return !strpbrk(text, "sSbBxX");
}

bool rp_is_bare_beat(const char *text)
{
    return *text && !strpbrk(text, "sSxX:");
}

/* The bar in which the column's beats count, or NULL if they count through the song. */
static const char *bar_of(const rp_row *row, int column)
{
    bool is_end = column == RP_COLUMN_END_BEAT || column == RP_COLUMN_END;
    if (is_end && rp_row_cell(row, RP_COLUMN_END_BAR))
        return rp_row_cell(row, RP_COLUMN_END_BAR);
    return is_end || column <= RP_COLUMN_START ? rp_row_cell(row, RP_COLUMN_BAR) : NULL;
}

static bool read_position(const rp_level *level, const rp_row *row, int column, rp_anchor plain,
                          rp_position *position, rp_error *err)
{
    const char *text = rp_row_cell(row, column);
    if (plain == RP_ANCHOR_BEAT && is_plain(text) && !level->tempo.count)
        return rp_fail(err,
                       "%s is \"%.60s\", a beat, but there is no tempo: write seconds as 12.5s, or give a "
                       "level with a tempo",
                       rp_column_names[column], text);
    bool is_beats = is_plain(text) ? plain == RP_ANCHOR_BEAT : !strpbrk(text, "sSxX");
    bool is_length = column == RP_COLUMN_DURATION || column == RP_COLUMN_LENGTH;
    if (is_length && is_beats && strchr(text, ':'))
        return rp_fail(err, "%s is \"%.60s\", expected beats, or seconds as 2.5s", rp_column_names[column],
                       text);
    char bar_and_beat[128];
    if (is_beats && rp_is_bare_beat(text) && bar_of(row, column)) {
        snprintf(bar_and_beat, sizeof bar_and_beat, "%.60s:%.60s", bar_of(row, column), text);
        text = bar_and_beat;
    }
    if (!rp_position_parse(level, text, plain, position, err))
        return fail_in_column(column, err);
    if (row->starts_in_ms && column > RP_COLUMN_START && plain == RP_ANCHOR_TIME && is_plain(text) &&
        !strchr(text, ':'))
        position->value /= 1000;
    rp_point in_range;
    return rp_level_locate(level, position->coordinate, position->value, &in_range, err);
}

static double time_of(const rp_level *level, rp_position position)
{
    return rp_level_point(level, position.coordinate, position.value).time_s;
}

/* Of the three coordinates from the column `first` on, the one to go by, or -1 if all are empty. */
static int leading_coordinate(const rp_rows *rows, const rp_row *row, int first, int anchor)
{
    if (rp_row_cell(row, first + RP_ANCHOR_TIME) && !rows->level->tempo.count &&
        (rows->stands_alone || anchor != RP_ANCHOR_X))
        return RP_ANCHOR_TIME;
    if (anchor >= 0 && rp_row_cell(row, first + anchor))
        return anchor;
    for (int coordinate = RP_ANCHOR_BEAT; coordinate <= RP_ANCHOR_X; coordinate++)
        if (rp_row_cell(row, first + coordinate))
            return coordinate;
    return -1;
}

/* Reads the leading coordinate, and holds the others against it. */
static bool read_coordinates(rp_rows *rows, const rp_row *row, int first, int anchor, rp_position *position,
                             rp_error *err)
{
    const rp_level *level = rows->level;
    int leading = leading_coordinate(rows, row, first, anchor);
    if (!read_position(level, row, first + leading, leading, position, err))
        return false;
    for (int other = RP_ANCHOR_BEAT; other <= RP_ANCHOR_X; other++) {
        bool is_comparable =
            other == RP_ANCHOR_BEAT ? level->tempo.count > 0 : other == RP_ANCHOR_TIME || !rows->stands_alone;
        rp_position stated;
        if (other == leading || !is_comparable || !rp_row_cell(row, first + other))
            continue;
        if (!read_position(level, row, first + other, other, &stated, err))
            return false;
        if (fabs(time_of(level, stated) - time_of(level, *position)) <= RP_AGREEMENT_S)
            continue;
        if (anchor != leading)
            return rp_fail(err, "%s is at %s s but %s at %s s: empty the cell that is not meant",
                           rp_column_names[first + leading], rp_decimal(time_of(level, *position), 3).text,
                           rp_column_names[first + other], rp_decimal(time_of(level, stated), 3).text);
        if (first == RP_COLUMN_BEAT && !rows->overruled++)
            rows->first_overruled_line = row->line;
        break;
    }
    return true;
}

static bool read_start(rp_rows *rows, const rp_row *row, int anchor, rp_position *start, rp_error *err)
{
    if (leading_coordinate(rows, row, RP_COLUMN_BEAT, anchor) >= 0)
        return read_coordinates(rows, row, RP_COLUMN_BEAT, anchor, start, err);
    if (rp_row_cell(row, RP_COLUMN_POSITION))
        return read_position(rows->level, row, RP_COLUMN_POSITION, RP_ANCHOR_BEAT, start, err);
    const char *text = rp_row_cell(row, RP_COLUMN_START);
    if (!text)
        return rp_fail(err, "the row has no position, expected a beat, a time or an x");
    if (is_plain(text) && rows->level->tempo.count)
        return rp_fail(
            err, "start is \"%.60s\", which may be a beat or seconds: name the column beat or time", text);
    return read_position(rows->level, row, RP_COLUMN_START, RP_ANCHOR_TIME, start, err);
}

static bool read_end(rp_rows *rows, const rp_row *row, int anchor, rp_anchor unit, rp_event *event,
                     rp_error *err)
{
    const rp_level *level = rows->level;
    rp_position end;
    if (leading_coordinate(rows, row, RP_COLUMN_END_BEAT, anchor) >= 0) {
        if (!read_coordinates(rows, row, RP_COLUMN_END_BEAT, anchor, &end, err))
            return false;
    } else if (rp_row_cell(row, RP_COLUMN_END)) {
        if (!read_position(level, row, RP_COLUMN_END, unit, &end, err))
            return false;
    } else {
        int column = rp_row_cell(row, RP_COLUMN_LENGTH) ? RP_COLUMN_LENGTH : RP_COLUMN_DURATION;
        if (column == RP_COLUMN_LENGTH && is_plain(rp_row_cell(row, column)) && row->starts_in_ms &&
            unit == RP_ANCHOR_TIME)
            return rp_fail(err,
                           "length is \"%.60s\", which may be beats or milliseconds: name the column Length "
                           "(beats) or Length (ms)",
                           rp_row_cell(row, column));
        if (!read_position(level, row, column, column == RP_COLUMN_LENGTH ? RP_ANCHOR_BEAT : unit, &end, err))
            return false;
        end.value += rp_point_get(event->at, end.coordinate);
    }
    return rp_event_end_at(level, event, end, err);
}

static bool read_place(rp_rows *rows, const rp_row *row, bool is_new, rp_event *event, rp_error *err)
{
    const rp_level *level = rows->level;
    int anchor = -1;
    rp_position start;
    if (row->keeps_place)
        return rp_event_default_end(level, event, err);
    if (!read_choice(row, RP_COLUMN_ANCHOR, rp_anchor_names, &anchor, err) ||
        !read_start(rows, row, anchor, &start, err))
        return false;
    rp_anchor wanted = anchor >= 0 ? (rp_anchor)anchor
                       : is_new    ? rp_usual_anchor(level, event->type, start.coordinate)
                                   : event->anchor;
    if (wanted == RP_ANCHOR_BEAT && !level->tempo.count)
        wanted = RP_ANCHOR_TIME;
    if (!rp_event_move_to(level, event, wanted, start, err))
        return false;
    if (rp_row_cell(row, RP_COLUMN_END_BAR) && !has_end(row))
        return rp_fail(err, "the row has an end_bar, but no end_beat");
    if (has_end(row) && !read_end(rows, row, anchor, start.coordinate, event, err))
        return false;
    return rp_event_default_end(level, event, err);
}

static bool read_members(const rp_row *row, rp_event *event, rp_error *err)
{
    static const char *const columns[] = {"id", "type", "anchor", "beat", "time", "x", "end", NULL};
    const char *text = rp_row_cell(row, RP_COLUMN_MEMBERS);
    if (!text)
        return true;
    rp_value *members = rp_json_parse(text, strlen(text), err);
    if (!members)
        return rp_fail_in(err, "members");
    bool ok = rp_expect_object(members, RP_IN_KEY(NULL, "members"), err);
    RP_EACH_MEMBER (value, members) {
        const char *key = value->key;
        if (ok && rp_names_find(columns, key) >= 0)
            ok = rp_fail(err, "members holds \"%s\", which belongs in a column of its own", key);
        ok = ok && rp_event_set_member(event, key, rp_value_clone(value), err);
    }
    rp_value_free(members);
    return ok && rp_event_members_check(event->members, RP_IN_KEY(NULL, "members"), event->kind, err);
}

static bool read_looks(const rp_level *level, const rp_row *row, bool is_new, rp_event *event, rp_error *err)
{
    int color = -1;
    if (!read_choice(row, RP_COLUMN_COLOR, rp_color_names, &color, err))
        return false;
    bool changes_color = color >= 0 && (is_new || (int)rp_event_color(level, event) != color);
    const char *label = row->cells[RP_COLUMN_LABEL];
    return (!changes_color || rp_event_set_color(event, color, err)) &&
           (!label || rp_event_set_label(level, event, label, err));
}

static bool read_event(rp_rows *rows, const rp_row *row, rp_event *event, rp_error *err)
{
    const char *id = rp_row_cell(row, RP_COLUMN_ID);
    if (id && rp_index_has(&rows->seen_ids, id))
        return rp_fail(err, "id is \"%.60s\", as on an earlier row: empty the cell to get a new one", id);
    if (id && !rp_index_put(&rows->seen_ids, id, 0, err))
        return false;
    const rp_event *old = id ? rp_events_lookup(&rows->level->events, &rows->level_ids, id) : NULL;
    if (old && !rp_event_copy(event, old, err))
        return false;
    if (id && !old && !(event->id = rp_strdup(id, err)))
        return false;
    return read_type(rows, row, event, err) && read_members(row, event, err) &&
           read_place(rows, row, !old, event, err) && read_looks(rows->level, row, !old, event, err);
}

bool rp_rows_add(rp_rows *rows, const rp_row *row, rp_error *err)
{
    rp_event event = {0};
    bool ok = read_event(rows, row, &event, err) && rp_events_add(rows->events, &event, err);
    rp_event_clear(&event);
    return ok || rp_fail_in(err, "line %zu", row->line);
}
