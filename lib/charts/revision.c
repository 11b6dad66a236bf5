#include "charts/revision.h"

#include "base/json.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/number.h"
#include "charts/landmarks.h"
#include "charts/placing.h"
#include "charts/precision.h"
#include "charts/stamp.h"
#include "level/position.h"

#include <math.h>
#include <string.h>

#define AGAIN "export the table again and repeat the edit"
#define OVERRULE AGAIN ", or empty the row's cell rp_exported to overrule the level"

static const double SAME_PLACE_S = 0.001, CARRIED_PLACE_S = 0.003;
enum { START, END, POINTS, COORDINATES = RP_ANCHOR_X + 1 };
static const int FIRST_COLUMNS[POINTS] = {RP_COLUMN_BEAT, RP_COLUMN_END_BEAT};

typedef struct tally {
    size_t count, first_line;
} tally;

struct rp_revision {
    rp_rows *rows;
    const rp_level *level;
    bool has_stamps;
    rp_index aside_ids;

    rp_timebase now, then; /* `then` is that of the stamps, or of those that are out of date */
    bool is_stale, has_many_timebases;
    size_t stamped, related; /* rows with a stamp, and rows whose event the level has */
    rp_precision precisions[POINTS][COORDINATES];
    rp_landmarks marks;
    bool are_marks_sorted;

    tally left_out, coarse;
    int coarse_decimals;
    /* With no stamps: rows that place an event, and how the rows sit on the level's grid. */
    tally placed, doubtful;
    size_t fitting, retimed;
    rp_digits numbers[POINTS];
    rp_text members;
};

/* A row, and what it is compared with. */
typedef struct subject {
    rp_row *row;
    const rp_event *event; /* in the level, or NULL */
    bool is_aside;
    bool has_stamp, is_original; /* a copy has another row's stamp */
    rp_stamp stamp;
} subject;

/* The three cells of a point. */
typedef struct reading {
    unsigned given, edited; /* 1 << coordinate */
    int leading;            /* the edited one to go by, or -1 */
    double value;           /* its number; NAN if it is no plain one */
} reading;

static void count_row(tally *rows, const rp_row *row)
{
    if (!rows->count++)
        rows->first_line = row->line;
}

static rp_point point_of(const rp_stamp *stamp, int point)
{
    return point == START ? stamp->at : stamp->end;
}

rp_revision *rp_revision_new(rp_rows *rows, bool has_stamps, rp_error *err)
{
    rp_revision *r = rp_alloc(1, sizeof *r, err);
    if (!r)
        return NULL;
    *r =
        (rp_revision){.rows = rows, .level = rows->level, .has_stamps = has_stamps, .marks.now = rows->level};
    r->now = r->then = rp_timebase_of(r->level);
    if (rp_events_index(&r->aside_ids, &r->level->aside, err))
        return r;
    rp_revision_free(r);
    return NULL;
}

void rp_revision_free(rp_revision *r)
{
    if (!r)
        return;
    rp_index_clear(&r->aside_ids);
    free(r->marks.items);
    rp_text_clear(&r->members);
    free(r);
}

/* In a table with no stamps, a row is compared with its event as that is now. */
static bool identify(const rp_revision *r, rp_row *row, subject *s, rp_error *err)
{
    const char *id = rp_row_cell(row, RP_COLUMN_ID), *cell = rp_row_cell(row, RP_COLUMN_EXPORTED);
    *s = (subject){.row = row,
                   .event = id ? rp_events_lookup(&r->level->events, &r->rows->level_ids, id) : NULL,
                   .has_stamp = cell != NULL};
    s->is_aside = id && !s->event && rp_index_has(&r->aside_ids, id);
    if (cell && !rp_stamp_read(&s->stamp, cell))
        return rp_fail(err, "the cell rp_exported is not as rp-export wrote it: " OVERRULE);
    if (!r->has_stamps && s->event) {
        s->stamp = rp_stamp_of(r->level, r->now, s->event);
        s->has_stamp = true;
    }
    s->is_original = s->has_stamp && id && rp_stamp_hash(id) == s->stamp.id;
    return true;
}

/* NAN unless it is a number in the column's own unit. */
static double number_in(const char *cell, rp_anchor coordinate)
{
    static const char UNITS[] = "bsx";
    char number[RP_NUMBER_BYTES] = "";
    size_t length = strlen(cell);
    length -= cell[length - 1] == UNITS[coordinate];
    memcpy(number, cell, length < sizeof number ? length : 0);
    double value;
    rp_error ignored;
    return rp_number_parse(number, &value, &ignored) ? value : NAN;
}

static void observe(rp_revision *r, const subject *s, int point)
{
    for (rp_anchor c = RP_ANCHOR_BEAT; c <= RP_ANCHOR_X; c++) {
        const char *cell = rp_row_cell(s->row, FIRST_COLUMNS[point] + (int)c);
        if (cell)
            rp_precision_observe(&r->precisions[point][c], cell, number_in(cell, c),
                                 rp_point_get(point_of(&s->stamp, point), c));
    }
}

static bool is_same_timebase(rp_timebase a, rp_timebase b)
{
    return a.audio == b.audio && a.grid == b.grid && a.runner == b.runner;
}

static double seconds_in(const rp_level *level, rp_anchor coordinate, double distance)
{
    double beat_s = level->tempo.count ? 60 / level->tempo.items[0].bpm : RP_BEAT_WITHOUT_TEMPO_S;
    return fabs(distance) * (coordinate == RP_ANCHOR_BEAT ? beat_s
                             : coordinate == RP_ANCHOR_X  ? 1 / level->runner.speed
                                                          : 1);
}

static bool is_at(const rp_revision *r, rp_position position, rp_point point, double slack_s)
{
    return seconds_in(r->level, position.coordinate,
                      position.value - rp_point_get(point, position.coordinate)) <= slack_s;
}

/* An event whose place was edited may have got that edit from an earlier import. So it shows how the level
 * was re-timed only if it has plainly kept its beat or its time. */
static bool is_landmark(const rp_revision *r, const subject *s)
{
    bool is_edited = false;
    for (rp_anchor c = RP_ANCHOR_BEAT; c <= RP_ANCHOR_X; c++) {
        const char *cell = rp_row_cell(s->row, RP_COLUMN_BEAT + (int)c);
        rp_position then = {c, rp_point_get(s->stamp.at, c)};
        if (c != RP_ANCHOR_X && is_at(r, then, s->event->at, CARRIED_PLACE_S))
            return true;
        is_edited |= cell && !(seconds_in(r->level, c, number_in(cell, c) - then.value) <= RP_AGREEMENT_S);
    }
    return !is_edited;
}

bool rp_revision_survey(rp_revision *r, const rp_row *row, rp_error *err)
{
    rp_row copy = *row;
    subject s;
    if (!identify(r, &copy, &s, err))
        return false;
    r->related += s.event || s.is_aside;
    if (!s.has_stamp)
        return true;
    r->has_many_timebases |= r->stamped++ && !is_same_timebase(r->then, s.stamp.timebase);
    if (!is_same_timebase(r->now, s.stamp.timebase)) {
        r->is_stale = true;
        r->then = s.stamp.timebase;
        r->marks.has_other_audio = r->then.audio != r->now.audio;
    }
    observe(r, &s, START);
    observe(r, &s, END);
    return !r->is_stale || !s.is_original || !s.event || s.stamp.anchor == RP_ANCHOR_X ||
           !is_landmark(r, &s) ||
           RP_APPEND(&r->marks, ((rp_landmark){s.stamp.anchor, s.stamp.at, s.event->at}), err);
}

/* Rounding that can be heard, in the cell that leads, may as well be an edit: rp_revision_finish decides. */
static reading read_point(rp_revision *r, const subject *s, int point, int anchor)
{
    reading found = {.leading = -1, .value = NAN};
    for (int c = RP_ANCHOR_BEAT; c <= RP_ANCHOR_X; c++) {
        const char *cell = rp_row_cell(s->row, FIRST_COLUMNS[point] + c);
        if (!cell)
            continue;
        found.given |= 1U << c;
        double value = number_in(cell, c);
        double exact = s->has_stamp ? rp_point_get(point_of(&s->stamp, point), c) : NAN;
        bool is_rounded = rp_precision_explains(r->precisions[point][c], cell, value, exact);
        if (is_rounded && (c != anchor || seconds_in(r->level, c, value - exact) <= RP_AGREEMENT_S))
            continue;
        if (is_rounded && r->coarse.first_line != s->row->line) {
            count_row(&r->coarse, s->row);
            r->coarse_decimals = r->precisions[point][c].decimals;
        }
        found.edited |= 1U << c;
        if (found.leading < 0 || c == anchor) {
            found.leading = c;
            found.value = value;
        }
    }
    return found;
}

static void keep_cells(rp_row *row, int point, unsigned kept)
{
    for (int c = RP_ANCHOR_BEAT; c <= RP_ANCHOR_X; c++)
        if (!(kept >> c & 1))
            row->cells[FIRST_COLUMNS[point] + c] = NULL;
}

static void set_point(rp_revision *r, rp_row *row, int point, rp_position position)
{
    keep_cells(row, point, 0);
    r->numbers[point] = rp_decimal(position.value, rp_coordinate_decimals(position.coordinate));
    row->cells[FIRST_COLUMNS[point] + (int)position.coordinate] = r->numbers[point].text;
}

/* Whether a number in this coordinate no longer means what it did, for an event with this anchor. */
static bool is_outdated(const rp_revision *r, rp_anchor coordinate, rp_anchor anchor)
{
    if (!r->is_stale || (coordinate == RP_ANCHOR_X && anchor == RP_ANCHOR_X))
        return false;
    return r->has_many_timebases || r->then.audio != r->now.audio ||
           (r->then.grid != r->now.grid && (coordinate != RP_ANCHOR_TIME || anchor != RP_ANCHOR_TIME)) ||
           (r->then.runner != r->now.runner && coordinate == RP_ANCHOR_X);
}

static bool carry(const rp_revision *r, const subject *s, rp_anchor anchor, rp_position *position)
{
    if (!is_outdated(r, position->coordinate, anchor))
        return true;
    if (r->has_many_timebases || isnan(position->value))
        return false;
    rp_anchor followed = anchor == RP_ANCHOR_BEAT ? RP_ANCHOR_BEAT : RP_ANCHOR_TIME;
    rp_landmarks_convert(&r->marks, followed, position);
    rp_landmark_query query = {.then = *position, .anchor = followed};
    if (!is_outdated(r, position->coordinate, followed) ||
        rp_landmarks_interpolate(&r->marks, query, position))
        return true;
    /* All anchors follow the music to another recording, unless the grid was changed besides. A row's own
     * event will show if others went otherwise. */
    query.takes_any_anchor = true;
    return ((s->is_original && s->event) ||
            (r->marks.has_other_audio && rp_landmarks_go_along(&r->marks, followed, *position))) &&
           rp_landmarks_interpolate(&r->marks, query, position);
}

static bool was_moved_in_level(const rp_revision *r, const subject *s, int point)
{
    rp_point then = point_of(&s->stamp, point), now = point == START ? s->event->at : s->event->end;
    if (point == END && (!s->event->has_end || isnan(then.time_s)))
        return s->event->has_end == (isnan(then.time_s) != 0);
    rp_position position = {s->stamp.anchor, rp_point_get(then, s->stamp.anchor)};
    if (is_outdated(r, position.coordinate, s->stamp.anchor) && r->then.audio == r->now.audio &&
        fabs(then.time_s - now.time_s) <= SAME_PLACE_S)
        return false;
    return !carry(r, s, s->stamp.anchor, &position) || !is_at(r, position, now, CARRIED_PLACE_S);
}

/* Takes *found for unedited if the event is there already. */
static bool apply_point(rp_revision *r, const subject *s, int point, rp_anchor anchor, reading *found,
                        rp_error *err)
{
    if (found->leading < 0)
        return true;
    const char *column = rp_column_names[FIRST_COLUMNS[point] + found->leading];
    rp_position position = {(rp_anchor)found->leading, found->value};
    bool was_outdated = is_outdated(r, position.coordinate, anchor);
    bool is_own = s->is_original && s->event;
    rp_point now = {NAN, NAN, NAN};
    if (is_own && (point == START || s->event->has_end))
        now = point == START ? s->event->at : s->event->end;
    /* Where nothing shows the way, an event that stands just where its cell says has had the edit. */
    bool is_as_typed = is_at(r, position, now, SAME_PLACE_S), is_carried = carry(r, s, anchor, &position);
    if (!is_carried && !is_as_typed)
        return rp_fail(err,
                       "%s was edited, but the level was re-timed since the export, and the events near "
                       "that place do not show where it is now: " AGAIN,
                       column);
    if (was_outdated)
        set_point(r, s->row, point, position);
    else
        keep_cells(s->row, point, found->edited);
    if (is_carried && (!is_own || !was_moved_in_level(r, s, point)))
        return true;
    found->leading = -1;
    return !is_carried || is_at(r, position, now, was_outdated ? CARRIED_PLACE_S : SAME_PLACE_S) ||
           rp_fail(err, "%s was edited, and the event was moved in the level too: " OVERRULE, column);
}

/* With no stamp, a cell that differs from the event was edited only if the rest of the row is still true. */
static bool judge_unstamped(rp_revision *r, const subject *s, int point, rp_anchor anchor, reading *found,
                            rp_error *err)
{
    rp_anchor other = anchor != RP_ANCHOR_TIME ? RP_ANCHOR_TIME
                      : r->level->tempo.count  ? RP_ANCHOR_BEAT
                                               : RP_ANCHOR_X;
    bool leads = found->given >> anchor & 1, is_edited = found->edited >> anchor & 1;
    bool has_other = found->given >> other & 1, differs = found->edited >> other & 1;
    if (!found->given)
        return true;
    if (is_edited && differs && !isnan(point_of(&s->stamp, point).time_s))
        return rp_fail(
            err,
            "neither %s nor %s is the event's, so the level may have changed since the export: " AGAIN
            ", or empty the cells that are not meant",
            rp_column_names[FIRST_COLUMNS[point] + (int)anchor],
            rp_column_names[FIRST_COLUMNS[point] + (int)other]);
    if (leads && !is_edited)
        found->leading = -1;
    if (leads && !is_edited && found->edited && point == START && !r->rows->overruled++)
        r->rows->first_overruled_line = s->row->line;
    if (found->leading >= 0)
        count_row(&r->placed, s->row);
    if (point == END || !leads || !has_other || anchor == RP_ANCHOR_X)
        return true;
    if (is_edited || differs)
        count_row(&r->doubtful, s->row);
    r->retimed += differs;
    r->fitting += !is_edited && !differs && s->stamp.at.beat != 0; /* which any scaling leaves alone */
    return true;
}

static bool has_cell_in(const rp_row *row, int first, int last)
{
    while (first <= last && !rp_row_cell(row, first))
        first++;
    return first <= last;
}

static rp_anchor anchor_of(const rp_revision *r, const subject *s)
{
    const char *cell = rp_row_cell(s->row, RP_COLUMN_ANCHOR), *type = rp_row_cell(s->row, RP_COLUMN_TYPE);
    int anchor = cell ? rp_names_find(rp_anchor_names, cell) : -1;
    if (anchor >= 0)
        return (rp_anchor)anchor;
    if (s->has_stamp || s->event)
        return s->has_stamp ? s->stamp.anchor : s->event->anchor;
    return rp_usual_anchor(r->level, type ? type : "block",
                           rp_row_cell(s->row, RP_COLUMN_BEAT) ? RP_ANCHOR_BEAT : RP_ANCHOR_TIME);
}

/* Gives the points that were not edited the place that they have in the level. */
static void hold_in_place(rp_revision *r, const subject *s, const reading *found, bool has_other_columns)
{
    const rp_event *event = s->event;
    const char *cell = rp_row_cell(s->row, RP_COLUMN_ANCHOR);
    bool keeps_anchor = !cell || rp_names_find(rp_anchor_names, cell) == (int)s->stamp.anchor;
    if (keeps_anchor)
        s->row->cells[RP_COLUMN_ANCHOR] = rp_anchor_names[event->anchor];
    s->row->keeps_place =
        keeps_anchor && !has_other_columns && found[START].leading < 0 && found[END].leading < 0;
    if (found[START].leading < 0 &&
        (found[START].given || !has_cell_in(s->row, RP_COLUMN_POSITION, RP_COLUMN_START)))
        set_point(r, s->row, START, (rp_position){event->anchor, rp_point_get(event->at, event->anchor)});
    if (found[END].leading < 0 && found[END].given && event->has_end)
        set_point(r, s->row, END, (rp_position){event->anchor, rp_point_get(event->end, event->anchor)});
    else if (found[END].leading < 0)
        keep_cells(s->row, END, 0);
}

static bool reduce_place(rp_revision *r, const subject *s, bool *was_edited, rp_error *err)
{
    rp_anchor anchor = anchor_of(r, s);
    reading found[POINTS] = {read_point(r, s, START, (int)anchor), read_point(r, s, END, (int)anchor)};
    bool has_other_columns =
        (!found[START].given && has_cell_in(s->row, RP_COLUMN_POSITION, RP_COLUMN_START)) ||
        (!found[END].given && has_cell_in(s->row, RP_COLUMN_END, RP_COLUMN_LENGTH));
    bool is_own = s->is_original && s->event;
    *was_edited = found[START].edited || found[END].edited || has_other_columns;
    if (s->is_original && !s->event)
        return true;
    if (is_outdated(r, RP_ANCHOR_BEAT, RP_ANCHOR_BEAT) &&
        (has_other_columns || (*was_edited && has_cell_in(s->row, RP_COLUMN_BAR, RP_COLUMN_END_BAR))))
        return rp_fail(err,
                       "the level was re-timed since the export, and only the columns of beat, time and x "
                       "can follow that: " AGAIN);
    for (int point = START; point < POINTS; point++) {
        /* A copy has no event to stay with. */
        if (!is_own && found[point].leading < 0 && found[point].given >> anchor & 1)
            found[point] = (reading){found[point].given, 1U << anchor, (int)anchor,
                                     rp_point_get(point_of(&s->stamp, point), anchor)};
        if (!(r->has_stamps ? apply_point : judge_unstamped)(r, s, point, anchor, &found[point], err))
            return false;
    }
    if (is_own)
        hold_in_place(r, s, found, has_other_columns);
    return true;
}

static bool fail_clash(const char *name, rp_error *err)
{
    return rp_fail(err, "%.60s was edited, and was changed in the level too: " OVERRULE, name);
}

static bool reduce_texts(const rp_revision *r, const subject *s, bool *was_edited, rp_error *err)
{
    rp_stamp now = s->event ? rp_stamp_of(r->level, r->now, s->event) : s->stamp;
    const struct {
        rp_column column;
        uint64_t then, now;
    } texts[] = {{RP_COLUMN_TYPE, s->stamp.type, now.type},
                 {RP_COLUMN_COLOR, s->stamp.color, now.color},
                 {RP_COLUMN_LABEL, s->stamp.label, now.label}};
    for (size_t i = 0; i < RP_COUNT(texts); i++) {
        const char **cell = &s->row->cells[texts[i].column];
        bool is_given = *cell && (**cell || texts[i].column == RP_COLUMN_LABEL);
        uint64_t hash = is_given ? rp_stamp_hash(*cell) : texts[i].then;
        *was_edited |= hash != texts[i].then;
        if (hash == texts[i].then)
            *cell = NULL;
        else if (texts[i].now != texts[i].then && texts[i].now != hash)
            return fail_clash(rp_column_names[texts[i].column], err);
    }
    return true;
}

static bool reduce_members(rp_revision *r, const subject *s, bool *was_edited, rp_error *err)
{
    const char *text = rp_row_cell(s->row, RP_COLUMN_MEMBERS);
    if (!text)
        return true;
    rp_value *members = rp_json_parse(text, strlen(text), err);
    if (!members)
        return rp_fail_in(err, "members");

    bool ok = true;
    for (size_t i = 0; i < rp_object_count(members);) {
        const rp_value *value = rp_object_at(members, i);
        const char *key = value->key;
        const rp_value *now = s->event ? rp_object_get(s->event->members, key) : NULL;
        if (rp_stamp_had(&s->stamp, key, value)) {
            rp_object_remove(members, key);
            continue;
        }
        i++;
        if (ok && s->event && !rp_stamp_had(&s->stamp, key, now) && !rp_value_equal(now, value))
            ok = fail_clash(key, err);
    }
    *was_edited |= rp_object_count(members) > 0;
    rp_text_truncate(&r->members, 0);
    rp_value_write(&r->members, members);
    rp_value_free(members);
    s->row->cells[RP_COLUMN_MEMBERS] = rp_text_string(&r->members);
    return ok && rp_text_ok(&r->members, err);
}

/* A table that has no event in common with the level brings them all, as from one song to another. */
static bool check_stranger(const rp_revision *r, rp_error *err)
{
    bool is_of_this_song = r->stamped && r->now.audio && r->then.audio == r->now.audio;
    return !is_of_this_song || (!r->level->events.count && r->then.grid == r->now.grid) ||
           rp_fail(err,
                   "none of the table's events is in the level, which may have changed since the export: "
                   "to add them all, delete the column rp_exported");
}

/* With no stamp, a row that is still as rp-export writes one is no new row. */
static bool check_new_row(rp_revision *r, const rp_row *row, rp_error *err)
{
    const char *time = rp_row_cell(row, RP_COLUMN_TIME), *beat = rp_row_cell(row, RP_COLUMN_BEAT);
    count_row(&r->placed, row);
    if (!rp_row_cell(row, RP_COLUMN_ID) || !rp_row_cell(row, RP_COLUMN_X) || !time)
        return true;
    bool was_moved = beat && r->level->tempo.count &&
                     !(fabs(rp_tempo_time_s(&r->level->tempo, number_in(beat, RP_ANCHOR_BEAT)) -
                            number_in(time, RP_ANCHOR_TIME)) <= RP_AGREEMENT_S);
    return was_moved || rp_fail(err,
                                "the level has no event \"%.60s\", which may have been removed since the "
                                "export: delete the row, or empty its id to add it",
                                rp_row_cell(row, RP_COLUMN_ID));
}

static bool reduce_copy(rp_revision *r, const subject *s, rp_error *err)
{
    const char *id = rp_row_cell(s->row, RP_COLUMN_ID);
    rp_row scratch = *s->row;
    subject alone = {.row = &scratch, .stamp = s->stamp};
    bool was_edited = false;
    if (!reduce_place(r, s, &was_edited, err) || !reduce_texts(r, &alone, &was_edited, err))
        return false;
    return was_edited || !id || s->event || !s->has_stamp ||
           rp_fail(err,
                   "only the id, \"%.60s\", differs from what was exported, as when a spreadsheet takes it "
                   "for a number: restore it, or empty the row's cell rp_exported to add a twin",
                   id);
}

bool rp_revision_reduce(rp_revision *r, rp_row *row, bool *is_left_out, rp_error *err)
{
    subject s;
    bool was_edited = false;
    *is_left_out = false;
    if (!r->related)
        return check_stranger(r, err);
    if (!r->are_marks_sorted)
        rp_landmarks_sort(&r->marks);
    r->are_marks_sorted = true;
    if (!identify(r, row, &s, err))
        return false;
    if (!r->has_stamps && !s.is_aside)
        return s.event ? reduce_place(r, &s, &was_edited, err) : check_new_row(r, row, err);
    if (r->has_stamps && !s.is_original)
        return reduce_copy(r, &s, err);
    if (r->has_stamps && !(reduce_place(r, &s, &was_edited, err) && reduce_texts(r, &s, &was_edited, err) &&
                           reduce_members(r, &s, &was_edited, err)))
        return false;
    *is_left_out = !s.event;
    if (*is_left_out)
        count_row(&r->left_out, row);
    return s.event || !was_edited ||
           rp_fail(err,
                   "the row was edited, but its event was %s since the export: delete the row, or empty its "
                   "id to add it anew",
                   s.is_aside ? "set aside" : "removed from the level");
}

bool rp_revision_finish(const rp_revision *r, rp_error *err)
{
    bool has_finer_column = false;
    for (int c = RP_ANCHOR_BEAT; c <= RP_ANCHOR_X; c++)
        has_finer_column |= r->precisions[START][c].decimals > r->coarse_decimals;
    if (r->coarse.count > has_finer_column)
        return rp_fail(err,
                       "line %zu: the place may have been edited, or only rounded: save the sheet with more "
                       "decimals, as in 4.000",
                       r->coarse.first_line);
    if (r->placed.count && r->doubtful.count && r->fitting <= r->retimed)
        return rp_fail(
            err,
            "line %zu: too few rows have both the beat and the time of their events, so the level may have "
            "been re-timed since the export: " AGAIN ", or empty the cells that are not meant",
            r->doubtful.first_line);
    rp_remarks_count(r->rows->remarks, "left out", r->left_out.count, "row",
                     "whose event the level no longer has: empty the id to add one anew");
    return true;
}
