/* tiled_read.c - takes back what a designer did to a map of ours. The map holds the level as it was exported,
 * so only what differs from that is applied, and the level may have moved on in the meantime. */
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
#include "place/place.h"

#include <math.h>
#include <string.h>

/* A drag that ends within a pixel of a grid line meant that line. */
static const double GRID_PULL_X = 1;

typedef struct object {
    double number; /* Tiled's id: a copy has a higher one than its original */
    double x, width;
    const char *id, *name, *type, *label; /* NULL or "" when it has none */
    const char *layer;
    rp_value *properties;   /* borrowed */
    int color, layer_color; /* -1 for none */
} object;

typedef struct map {
    rp_intake *intake;
    rp_level exported;
    rp_index exported_ids, level_ids;
    rp_index claimed_ids; /* that an object has stood for */
    struct {
        object *items;
        size_t count, capacity;
    } objects;
    bool was_retimed;
    rp_landmarks marks; /* the events that the designer left in place */
    size_t changed, added, strangers, outlived, with_props, renamed, doubtful;
    double first_doubtful; /* an object's number */
} map;

static rp_value *property(const rp_value *owner, const char *name)
{
    const rp_value *entries = rp_object_get(owner, "properties");
    for (size_t i = 0; i < rp_list_count(entries); i++) {
        const rp_value *entry = rp_list_at(entries, i);
        const char *found = rp_value_text(rp_object_get(entry, "name"));
        if (found && strcmp(found, name) == 0)
            return rp_object_get(entry, "value");
    }
    return NULL;
}

static bool collect_object(map *m, const rp_value *json, const rp_where *place, object found, rp_error *err)
{
    double offset = found.x;
    found.x = NAN;
    if (!rp_expect_object(json, place, err) || !rp_field_require(json, place, "x", "a number", err) ||
        !rp_field_number(json, place, "id", 0, 1e15, &found.number, err) ||
        !rp_field_number(json, place, "x", -RP_MAX_X, RP_MAX_X, &found.x, err) ||
        !rp_field_number(json, place, "width", 0, RP_MAX_X, &found.width, err) ||
        !rp_field_string(json, place, "class", &found.type, err) || /* as Tiled 1.9 calls it */
        !rp_field_string(json, place, "type", &found.type, err))
        return false;
    for (const char *const *name = (const char *const[]){"color", "label", NULL}; *name; name++)
        if (property(json, *name) && !rp_value_is(property(json, *name), RP_VALUE_TEXT))
            return rp_fail(err, "object %.0f: the property %s must be of the type string", found.number,
                           *name);
    const char *color = rp_value_text(property(json, "color"));
    if (color && *color && !rp_names_parse(rp_color_names, color, &found.color, err))
        return rp_fail_in(err, "object %.0f: color", found.number);
    found.x += offset;
    found.name = rp_value_text(rp_object_get(json, "name"));
    found.properties = rp_object_get(json, "properties");
    found.id = rp_value_text(property(json, "id"));
    found.label = rp_value_text(property(json, "label"));
    return RP_APPEND(&m->objects, found, err);
}

/* Of the map, or of a group. */
static bool collect_layers(map *m, const rp_value *owner, const rp_where *in, double offset, rp_error *err)
{
    rp_value *layers = NULL;
    if (!rp_field_array(owner, in, "layers", RP_MAX_EVENTS, &layers, err))
        return false;
    const rp_where *list = RP_IN_KEY(in, "layers");
    for (size_t i = 0; i < rp_list_count(layers); i++) {
        const rp_value *layer = rp_list_at(layers, i);
        const rp_where *place = RP_IN_INDEX(list, i), *objects_place = RP_IN_KEY(place, "objects");
        rp_value *objects = NULL;
        object shared = {.layer = "", .color = -1};
        if (rp_value_is(property(layer, RP_TILED_GUIDE_PROPERTY), RP_VALUE_TRUE))
            continue;
        if (!rp_expect_object(layer, place, err) ||
            !rp_field_string(layer, place, "name", &shared.layer, err) ||
            !rp_field_number(layer, place, "offsetx", -RP_MAX_X, RP_MAX_X, &shared.x, err) ||
            !rp_field_array(layer, place, "objects", RP_MAX_EVENTS, &objects, err))
            return false;
        shared.x += offset;
        shared.layer_color = rp_names_find(rp_color_names, shared.layer);
        for (size_t k = 0; k < rp_list_count(objects); k++)
            if (!collect_object(m, rp_list_at(objects, k), RP_IN_INDEX(objects_place, k), shared, err))
                return false;
        if (!collect_layers(m, layer, place, shared.x, err))
            return false;
    }
    return true;
}

static int compare_objects(const void *a, const void *b)
{
    const object *p = a, *q = b;
    return p->number != q->number ? rp_compare(p->number, q->number) : rp_compare(p->x, q->x);
}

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

/* `old` is the event as it was exported, or NULL for a new one. */
static bool move(map *m, const object *o, const rp_event *old, rp_event *event, rp_error *err)
{
    rp_landmark own = {event->anchor, old ? old->at : event->at, event->at};
    const rp_landmark *mark = NULL;
    bool is_sure = true;
    if (m->was_retimed && event->anchor != RP_ANCHOR_X)
        mark = rp_landmarks_choose(&m->marks, old ? &own : NULL, event->anchor,
                                   rp_runner_time_s(&m->exported.runner, o->x), &is_sure);
    if (!is_sure && !m->doubtful++)
        m->first_doubtful = o->number;
    return rp_event_move_to(m->intake->level, event, event->anchor, position_at(m, event->anchor, mark, o->x),
                            err);
}

/* The width counts from the event's start, wherever that is by now. */
static bool resize(const map *m, const object *o, rp_event *event, rp_error *err)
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

static bool has_new_props(const object *o, const rp_event *event)
{
    const rp_value *props = rp_object_get(event->members, "props");
    for (size_t i = 0; i < rp_list_count(o->properties); i++) {
        const rp_value *entry = rp_list_at(o->properties, i);
        if (prop_name(entry) &&
            !rp_value_equal(rp_object_get(props, prop_name(entry)), rp_object_get(entry, "value")))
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

static bool set_props(map *m, const object *o, rp_event *event, rp_error *err)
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

/* Makes *event a copy of `current` with the changes that the object shows against `old`, if there are any. */
static bool change(map *m, const object *o, const rp_event *old, const rp_event *current, bool is_copy,
                   rp_event *event, rp_error *err)
{
    const rp_level *level = m->intake->level;
    rp_caption was = rp_caption_of(&m->exported, old);
    const char *label = o->label ? o->label : "";
    int color = o->color >= 0 && o->color != was.color ? o->color
                : o->layer_color != was.color          ? o->layer_color
                                                       : -1;
    bool retypes = o->type && *o->type && strcmp(o->type, old->type) != 0,
         relabels = strcmp(label, was.label) != 0;
    bool moves = is_copy || differs(o->x, old->at.x), resizes = differs(o->width, rp_tiled_width(old));
    if (!moves && !resizes && !retypes && !relabels && color < 0 && !has_new_props(o, current))
        return true;
    if (!rp_event_copy(event, current, err) || (retypes && !set_type(level, event, o->type, err)))
        return false;
    event->has_end &= !(retypes && rp_kind_is_instant(event->kind));
    return (!moves || move(m, o, old, event, err)) &&
           (!resizes || !(event->has_end || rp_kind_lasts(event->kind)) || resize(m, o, event, err)) &&
           rp_event_default_end(level, event, err) && set_props(m, o, event, err) &&
           (color < 0 || !rp_kind_has_color(event->kind) || rp_event_set_color(event, color, err)) &&
           (!relabels || rp_event_set_label(level, event, label, err));
}

/* Leaves *event zeroed for an object that is no event, such as the designer's scenery. */
static bool create(map *m, const object *o, rp_event *event, rp_error *err)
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

static bool read_object(map *m, const object *o, rp_event *event, rp_error *err)
{
    const rp_event *old = o->id ? rp_events_lookup(&m->exported.events, &m->exported_ids, o->id) : NULL;
    if (!old)
        return create(m, o, event, err);
    const rp_event *current = rp_events_lookup(&m->intake->level->events, &m->level_ids, o->id);
    bool is_copy = rp_index_has(&m->claimed_ids, o->id);
    if (!rp_index_put(&m->claimed_ids, o->id, 0, err))
        return false;
    m->outlived += !current;
    if (current && !change(m, o, old, current, is_copy, event, err))
        return false;
    if (is_copy) {
        free(event->id);
        event->id = NULL;
    }
    return true;
}

static bool find_landmarks(map *m, rp_error *err)
{
    m->marks = (rp_landmarks){.then = &m->exported, .now = m->intake->level};
    rp_timebase then = rp_timebase_of(&m->exported), now = rp_timebase_of(m->intake->level);
    m->was_retimed = then.audio != now.audio || then.grid != now.grid;
    for (size_t i = 0; i < m->objects.count; i++) {
        const object *o = &m->objects.items[i];
        const rp_event *old = o->id ? rp_events_lookup(&m->exported.events, &m->exported_ids, o->id) : NULL;
        const rp_event *current =
            old ? rp_events_lookup(&m->intake->level->events, &m->level_ids, o->id) : NULL;
        if (current && current->anchor != RP_ANCHOR_X && !differs(o->x, old->at.x) &&
            !RP_APPEND(&m->marks, ((rp_landmark){current->anchor, old->at, current->at}), err))
            return false;
    }
    rp_landmarks_sort(&m->marks);
    return true;
}

static bool read_objects(map *m, rp_error *err)
{
    rp_sort(m->objects.items, m->objects.count, sizeof *m->objects.items, compare_objects);
    for (size_t i = 0; i < m->objects.count; i++) {
        rp_event event = {0};
        const object *o = &m->objects.items[i];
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
    return !m->outlived || m->outlived < m->claimed_ids.count ||
           rp_fail(err,
                   "none of its events is in the level: give --into the level that it was exported from");
}

static bool was_deleted(const rp_event *event, void *context)
{
    const map *m = context;
    return rp_index_has(&m->exported_ids, event->id) && !rp_index_has(&m->claimed_ids, event->id);
}

static bool read_exported(map *m, const rp_value *root, rp_error *err)
{
    const rp_value *document = property(root, RP_TILED_LEVEL_PROPERTY);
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
              collect_layers(&m, root, NULL, 0, err) && find_landmarks(&m, err) && read_objects(&m, err) &&
              rp_place_remove_if(intake->level, was_deleted, &m, &removed, err);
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
