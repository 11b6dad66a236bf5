/* tiled_read.c - takes back what a designer did to a map of ours. The map holds the level as it was exported,
 * so only what differs from that is applied, and the level may have moved on in the meantime. What both
 * changed, and differently, is refused. */
#include "base/json.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/number.h"
#include "charts/intake.h"
#include "charts/landmarks.h"
#include "charts/placing.h"
#include "charts/row.h"
#include "charts/stamp.h"
#include "charts/tiled.h"
#include "document/document.h"
#include "level/mark.h"
#include "place/place.h"

#include <math.h>
#include <string.h>

/* A drag that ends within a pixel of a grid line meant that line. */
static const double GRID_PULL_X = 1;
static const double SAME_PLACE_S = 0.003;

#define AGAIN "export the map again and repeat the edit"

typedef struct map {
    rp_intake *intake;
    rp_level exported;
    rp_index exported_ids, level_ids;
    rp_index claimed_ids; /* that an object has stood for */
    rp_tiled_objects objects;
    bool was_retimed;
    rp_landmarks marks; /* the events that the designer left in place */
    size_t changed, added, strangers, outlived, with_props, renamed, doubtful;
    double first_doubtful; /* an object's number */
} map;

/* A trip through TMX leaves six digits. */
static bool differs(double x, double exported)
{
    return fabs(x - exported) > 0.002 + 5.1e-6 * fabs(exported);
}

/* The map is to the scale of the level as it was exported. Without a mark, times mean what they did then. */
static rp_position position_at(const map *m, rp_anchor anchor, const rp_landmark *mark, double x)
{
    const rp_tempo_map *tempo = &m->intake->level->tempo;
    if (anchor == RP_ANCHOR_X)
        return (rp_position){RP_ANCHOR_X, x};
    double time_s = rp_runner_time_s(&m->exported.runner, x);
    double pull_s = GRID_PULL_X / rp_runner_speed_at(&m->exported.runner, time_s);
    if (mark)
        time_s = rp_landmarks_carry(&m->marks, *mark, time_s);
    if (anchor == RP_ANCHOR_BEAT) {
        double line = rp_tempo_snap(tempo, rp_tempo_beat(tempo, time_s), 1.0 / RP_GRID_STEPS_PER_BEAT);
        if (fabs(rp_tempo_time_s(tempo, line) - time_s) <= pull_s)
            return (rp_position){RP_ANCHOR_BEAT, line};
    }
    return (rp_position){RP_ANCHOR_TIME, time_s};
}

/* `old` is the event as it was exported; NULL for a new one, or one that has been moved since. */
static bool move(map *m, const rp_tiled_object *o, const rp_event *old, rp_event *event, rp_error *err)
{
    rp_landmark own = {event->anchor, old ? old->at : event->at, event->at};
    const rp_landmark *mark = NULL;
    bool is_sure = true;
    if (m->was_retimed &&
        (event->anchor == RP_ANCHOR_BEAT || (event->anchor == RP_ANCHOR_TIME && m->marks.has_other_audio)))
        mark = rp_landmarks_choose(&m->marks, old ? &own : NULL, event->anchor,
                                   rp_runner_time_s(&m->exported.runner, o->x), &is_sure);
    if (!is_sure && !m->doubtful++)
        m->first_doubtful = o->number;
    return rp_event_move_to(m->intake->level, event, event->anchor, position_at(m, event->anchor, mark, o->x),
                            err);
}

/* The width counts from the event's start, wherever that is by now. */
static bool resize(const map *m, const rp_tiled_object *o, rp_event *event, rp_error *err)
{
    rp_landmark start = {event->anchor, rp_level_point(&m->exported, RP_ANCHOR_X, o->x), event->at};
    double left = event->anchor == RP_ANCHOR_X ? event->at.x : o->x;
    const rp_landmark *mark =
        m->was_retimed || fabs(rp_runner_x(&m->exported.runner, event->at.time_s) - o->x) > GRID_PULL_X
            ? &start
            : NULL;
    return rp_event_end_at(m->intake->level, event, position_at(m, event->anchor, mark, left + o->width),
                           err);
}

/* The name of a property that the designer added, or NULL. */
static const char *prop_name(const rp_value *entry)
{
    const char *name = rp_value_text(rp_object_get(entry, "name"));
    bool is_ours =
        name && (strcmp(name, "id") == 0 || strcmp(name, "color") == 0 || strcmp(name, "label") == 0);
    return is_ours || !rp_object_get(entry, "value") ? NULL : name;
}

static const rp_value *prop_of(const rp_event *event, const char *name)
{
    return rp_object_get(rp_object_get(event->members, "props"), name);
}

static bool has_new_props(const rp_tiled_object *o, const rp_event *event)
{
    for (size_t i = 0; i < rp_list_count(o->properties); i++) {
        const rp_value *entry = rp_list_at(o->properties, i);
        if (prop_name(entry) &&
            !rp_value_equal(prop_of(event, prop_name(entry)), rp_object_get(entry, "value")))
            return true;
    }
    return false;
}

static bool check_spelling(const char *name, rp_error *err)
{
    rp_spelling spelling = rp_spelling_of(name);
    for (const char *const *own = (const char *const[]){"color", "label", NULL}; *own; own++)
        if (rp_spelling_slips(&spelling, *own) >= 0)
            return rp_fail(err,
                           "there is no property \"%.60s\"; did you mean %s? If it is your own, start its "
                           "name with x-",
                           name, *own);
    return true;
}

static bool set_props(map *m, const rp_tiled_object *o, rp_event *event, rp_error *err)
{
    m->with_props += has_new_props(o, event);
    for (size_t i = 0; i < rp_list_count(o->properties); i++) {
        const rp_value *entry = rp_list_at(o->properties, i);
        if (prop_name(entry) &&
            (!check_spelling(prop_name(entry), err) ||
             !rp_event_set_prop(event, prop_name(entry), rp_value_clone(rp_object_get(entry, "value")), err)))
            return false;
    }
    return true;
}

static bool set_type(const rp_level *level, rp_event *event, const char *typed, rp_error *err)
{
    const char *type = rp_known_type(level, typed);
    return type ? rp_level_set_type(level, event, type, err)
                : rp_fail(err, "the type is \"%.60s\", expected a built-in one or one in the level's `types`",
                          typed);
}

/* What an object shows against its event as that was exported. */
typedef struct edits {
    bool moves, resizes;
    const char *type, *label; /* NULL if they were left alone */
    int color;                /* likewise -1 */
    bool any;
} edits;

static edits edits_of(const map *m, const rp_tiled_object *o, const rp_event *old, bool is_copy)
{
    rp_caption was = rp_caption_of(&m->exported, old);
    const char *label = o->label ? o->label : "";
    edits e = {.moves = is_copy || differs(o->x, old->at.x),
               .resizes = differs(o->width, rp_tiled_width(old)),
               .type = o->type && *o->type && strcmp(o->type, old->type) != 0 ? o->type : NULL,
               .label = strcmp(label, was.label) != 0 ? label : NULL,
               .color = o->color >= 0 && o->color != was.color ? o->color
                        : o->layer_color != was.color          ? o->layer_color
                                                               : -1};
    e.any = e.moves || e.resizes || e.type || e.label || e.color >= 0;
    return e;
}

static bool was_moved_in_level(const map *m, const rp_event *old, const rp_event *current)
{
    if (current->anchor == RP_ANCHOR_X)
        return differs(current->at.x, old->at.x);
    if (!m->was_retimed)
        return fabs(current->at.time_s - old->at.time_s) > 1e-5;
    return !rp_landmarks_explain(&m->marks, (rp_landmark){current->anchor, old->at, current->at});
}

/* A re-timing keeps a length in beats, in seconds or in x. */
static bool was_resized_in_level(const rp_event *old, const rp_event *current)
{
    if (!old->has_end || !current->has_end)
        return old->has_end != current->has_end;
    for (rp_anchor c = RP_ANCHOR_BEAT; c <= RP_ANCHOR_X; c++) {
        double then = rp_point_get(old->end, c) - rp_point_get(old->at, c);
        if (fabs(rp_point_get(current->end, c) - rp_point_get(current->at, c) - then) <= SAME_PLACE_S)
            return false;
    }
    return true;
}

/* Whether an earlier import of this map, with the same --snap, may have put an end of the event there. */
static bool is_there(const map *m, rp_anchor anchor, rp_point wanted, rp_point found)
{
    const rp_tempo_map *tempo = &m->intake->level->tempo;
    double step_beats = m->intake->config->snap_beats;
    if (anchor != RP_ANCHOR_X && step_beats > 0 && tempo->count)
        return rp_tempo_snap(tempo, wanted.beat, step_beats) == rp_tempo_snap(tempo, found.beat, step_beats);
    return fabs(wanted.time_s - found.time_s) <= SAME_PLACE_S;
}

static bool fail_clash(const rp_event *event, const char *what, rp_error *err)
{
    return rp_fail(err, "the %.60s of \"%.60s\" was edited, and was changed in the level too: " AGAIN, what,
                   event->id);
}

static bool check_clashes(const map *m, const rp_tiled_object *o, edits e, const rp_event *old,
                          const rp_event *current, const rp_event *edited, rp_error *err)
{
    rp_caption was = rp_caption_of(&m->exported, old), now = rp_caption_of(m->intake->level, current);
    if (e.type && strcmp(current->type, old->type) != 0 && strcmp(current->type, edited->type) != 0)
        return fail_clash(old, "type", err);
    if (e.color >= 0 && now.color != was.color && now.color != e.color && (now.color >= 0 || !e.type))
        return fail_clash(old, "color", err);
    if (e.label && strcmp(now.label, was.label) != 0 && strcmp(now.label, e.label) != 0)
        return fail_clash(old, "label", err);
    if (e.moves && was_moved_in_level(m, old, current) &&
        !is_there(m, edited->anchor, edited->at, current->at))
        return fail_clash(old, "place", err);
    bool ends_alike = current->has_end
                          ? edited->has_end && is_there(m, edited->anchor, edited->end, current->end)
                          : e.type && !edited->has_end;
    if (e.resizes && was_resized_in_level(old, current) && !ends_alike)
        return fail_clash(old, "length", err);
    for (size_t i = 0; i < rp_list_count(o->properties); i++) {
        const char *name = prop_name(rp_list_at(o->properties, i));
        if (name && !rp_value_equal(prop_of(current, name), prop_of(old, name)) &&
            !rp_value_equal(prop_of(current, name), prop_of(edited, name)))
            return fail_clash(old, name, err);
    }
    return true;
}

/* Makes *event a copy of `current` with the edits. */
static bool apply(map *m, const rp_tiled_object *o, edits e, const rp_event *old, const rp_event *current,
                  rp_event *event, rp_error *err)
{
    const rp_level *level = m->intake->level;
    if (!rp_event_copy(event, current, err) || (e.type && !set_type(level, event, e.type, err)))
        return false;
    event->has_end &= !(e.type && rp_kind_is_instant(event->kind));
    return (!e.moves || move(m, o, was_moved_in_level(m, old, current) ? NULL : old, event, err)) &&
           (!e.resizes || !(event->has_end || rp_kind_lasts(event->kind)) || resize(m, o, event, err)) &&
           rp_event_default_end(level, event, err) && set_props(m, o, event, err) &&
           (e.color < 0 || !rp_kind_has_color(event->kind) || rp_event_set_color(event, e.color, err)) &&
           (!e.label || rp_event_set_label(level, event, e.label, err));
}

/* Leaves *event zeroed for an object that is no event, such as the designer's scenery. */
static bool create(map *m, const rp_tiled_object *o, rp_event *event, rp_error *err)
{
    const rp_level *level = m->intake->level;
    const char *layer_type = o->layer_color >= 0 ? "block" : rp_known_type(level, o->layer);
    const char *type = o->type && *o->type ? o->type : layer_type;
    if (!type || (!layer_type && !rp_known_type(level, type))) {
        m->strangers++;
        return true;
    }
    if (!set_type(level, event, type, err))
        return false;
    int color = o->color >= 0 ? o->color : o->layer_color;
    event->anchor = rp_usual_anchor(level, event->type, level->tempo.count ? RP_ANCHOR_BEAT : RP_ANCHOR_TIME);
    if (!level->tempo.count && event->anchor == RP_ANCHOR_BEAT)
        event->anchor = RP_ANCHOR_TIME;
    return move(m, o, NULL, event, err) &&
           (!rp_kind_lasts(event->kind) || o->width == 0 || resize(m, o, event, err)) &&
           rp_event_default_end(level, event, err) && set_props(m, o, event, err) &&
           (color < 0 || !rp_kind_has_color(event->kind) || rp_event_set_color(event, color, err)) &&
           rp_event_set_label(level, event, o->label ? o->label : "", err);
}

static bool read_object(map *m, const rp_tiled_object *o, rp_event *event, rp_error *err)
{
    const rp_event *old = o->id ? rp_events_lookup(&m->exported.events, &m->exported_ids, o->id) : NULL;
    if (!old)
        return create(m, o, event, err);
    const rp_event *current = rp_events_lookup(&m->intake->level->events, &m->level_ids, o->id);
    bool is_copy = rp_index_has(&m->claimed_ids, o->id);
    if (!rp_index_put(&m->claimed_ids, o->id, 0, err))
        return false;
    edits e = edits_of(m, o, old, is_copy);
    m->outlived += !current;
    if (!e.any && !has_new_props(o, current ? current : old))
        return true;
    if (!current)
        return rp_fail(
            err,
            "it was edited, but its event \"%.60s\" has been removed or set aside since the export: "
            "delete the object, or its property id to add it anew",
            o->id);
    if (!apply(m, o, e, old, current, event, err))
        return false;
    if (!is_copy)
        return check_clashes(m, o, e, old, current, event, err);
    free(event->id);
    event->id = NULL;
    return true;
}

static bool find_landmarks(map *m, rp_error *err)
{
    rp_timebase then = rp_timebase_of(&m->exported), now = rp_timebase_of(m->intake->level);
    m->marks = (rp_landmarks){&m->exported, m->intake->level, .has_other_audio = then.audio != now.audio};
    m->was_retimed = m->marks.has_other_audio || then.grid != now.grid;
    size_t own = 0, shared = 0;
    for (size_t i = 0; i < m->objects.count; i++) {
        const rp_tiled_object *o = &m->objects.items[i];
        const rp_event *old = o->id ? rp_events_lookup(&m->exported.events, &m->exported_ids, o->id) : NULL;
        const rp_event *current =
            old ? rp_events_lookup(&m->intake->level->events, &m->level_ids, o->id) : NULL;
        own += old != NULL;
        shared += current != NULL;
        if (current && current->anchor != RP_ANCHOR_X && !differs(o->x, old->at.x) &&
            !RP_APPEND(&m->marks, ((rp_landmark){current->anchor, old->at, current->at}), err))
            return false;
    }
    rp_landmarks_sort(&m->marks);
    return shared || !own ||
           rp_fail(err,
                   "none of its events is in the level: give --into the level that it was exported from");
}

static bool read_objects(map *m, rp_error *err)
{
    for (size_t i = 0; i < m->objects.count; i++) {
        rp_event event = {0};
        const rp_tiled_object *o = &m->objects.items[i];
        size_t strangers = m->strangers;
        bool ok = read_object(m, o, &event, err);
        m->renamed +=
            m->strangers == strangers && o->name && *o->name && (!o->id || strcmp(o->name, o->id) != 0);
        m->changed += event.id != NULL;
        m->added += event.type && !event.id;
        ok = ok && (!event.type || rp_events_add(&m->intake->found.events, &event, err));
        rp_event_clear(&event);
        if (!ok)
            return rp_fail_in(err, "object %.0f", o->number);
    }
    return true;
}

static bool was_deleted(const rp_event *event, void *context)
{
    const map *m = context;
    return rp_index_has(&m->exported_ids, event->id) && !rp_index_has(&m->claimed_ids, event->id);
}

static bool check_deletions(map *m, rp_error *err)
{
    const rp_events *events = &m->intake->level->events;
    for (size_t i = 0; i < events->count; i++) {
        const rp_event *event = &events->items[i];
        if (!was_deleted(event, m))
            continue;
        const rp_event *old = rp_events_lookup(&m->exported.events, &m->exported_ids, event->id);
        if (strcmp(old->type, event->type) != 0 || was_moved_in_level(m, old, event) ||
            was_resized_in_level(old, event) ||
            rp_mark_hash_value(0, old->members) != rp_mark_hash_value(0, event->members))
            return rp_fail(
                err,
                "the object of \"%.60s\" was deleted, but its event was changed in the level: " AGAIN
                ", or remove the event with rp-place --remove",
                event->id);
    }
    return true;
}

static bool read_exported(map *m, const rp_value *root, rp_error *err)
{
    const rp_value *document = rp_tiled_property(root, RP_TILED_LEVEL_PROPERTY);
    if (rp_object_get(root, "events"))
        return rp_fail(err, "is a level already, expected a chart: to add a chart to it, give it to --into");
    if (!rp_value_is(document, RP_VALUE_TEXT) || !rp_object_get(root, "layers"))
        return rp_fail(err, "is JSON, but no Tiled map from rp-export, which has layers and the "
                            "property " RP_TILED_LEVEL_PROPERTY);
    if (!rp_level_parse(&m->exported, rp_value_text(document), strlen(rp_value_text(document)), err))
        return rp_fail_in(err, "the property " RP_TILED_LEVEL_PROPERTY);
    rp_level *level = m->intake->level;
    if (m->intake->config->merges)
        return true;
    const char *folder = m->intake->config->folder;
    rp_level_clear(level);
    return rp_level_copy(level, &m->exported, err) && (!folder || (level->folder = rp_strdup(folder, err)));
}

static void report(const map *m, size_t removed)
{
    rp_remarks *remarks = m->intake->remarks;
    rp_remarks_add(remarks, "events changed: %zu, added: %zu, removed: %zu", m->changed, m->added, removed);
    if (m->was_retimed && m->changed + m->added)
        rp_remarks_add(remarks,
                       "the level was re-timed since the export: places in the map followed its events");
    if (m->doubtful)
        rp_remarks_add(
            remarks,
            "check where %zu of the objects landed, first object %.0f: no events around them moved as one",
            m->doubtful, m->first_doubtful);
    rp_remarks_count(remarks, "put the added properties of", m->with_props, "object", "into props");
    rp_remarks_count(remarks, "left out", m->renamed, "name", "given in the map: use the property label");
    rp_remarks_count(remarks, "left out", m->strangers, "object", "of no type that the level knows");
    rp_remarks_count(remarks, "left out", m->outlived, "event", "that the level no longer has");
}

bool rp_tiled_read(rp_intake *intake, rp_text *content, rp_error *err)
{
    map m = {.intake = intake};
    size_t removed = 0;
    rp_value *root = rp_json_parse(content->bytes, content->length, err);
    bool ok = root && read_exported(&m, root, err) &&
              rp_events_index(&m.exported_ids, &m.exported.events, err) &&
              rp_events_index(&m.level_ids, &intake->level->events, err) &&
              rp_tiled_collect(&m.objects, root, err) && find_landmarks(&m, err) && read_objects(&m, err) &&
              check_deletions(&m, err) && rp_place_remove_if(intake->level, was_deleted, &m, &removed, err);
    if (ok)
        report(&m, removed);
    rp_value_free(root);
    rp_index_clear(&m.exported_ids);
    rp_index_clear(&m.level_ids);
    rp_index_clear(&m.claimed_ids);
    rp_level_clear(&m.exported);
    free(m.objects.items);
    free(m.marks.items);
    return ok;
}
