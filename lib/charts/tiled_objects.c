/* tiled_objects.c - takes the objects out of a Tiled map's layers and groups. */
#include "base/memory.h"
#include "base/names.h"
#include "base/number.h"
#include "charts/tiled.h"

#include <math.h>
#include <string.h>

const rp_value *rp_tiled_property(const rp_value *owner, const char *name)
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

static bool collect_object(rp_tiled_objects *all, const rp_value *json, const rp_where *place,
                           rp_tiled_object found, rp_error *err)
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
        if (rp_tiled_property(json, *name) && !rp_value_is(rp_tiled_property(json, *name), RP_VALUE_TEXT))
            return rp_fail(err, "object %.0f: the property %s must be of the type string", found.number,
                           *name);
    const char *color = rp_value_text(rp_tiled_property(json, "color"));
    if (color && *color && !rp_names_parse(rp_color_names, color, &found.color, err))
        return rp_fail_in(err, "object %.0f: color", found.number);
    found.x += offset;
    found.name = rp_value_text(rp_object_get(json, "name"));
    found.properties = rp_object_get(json, "properties");
    found.id = rp_value_text(rp_tiled_property(json, "id"));
    found.label = rp_value_text(rp_tiled_property(json, "label"));
    return RP_APPEND(all, found, err);
}

/* Of the map, or of a group. */
static bool collect_layers(rp_tiled_objects *all, const rp_value *owner, const rp_where *in, double offset,
                           rp_error *err)
{
    rp_value *layers = NULL;
    if (!rp_field_array(owner, in, "layers", RP_MAX_EVENTS, &layers, err))
        return false;
    const rp_where *list = RP_IN_KEY(in, "layers");
    for (size_t i = 0; i < rp_list_count(layers); i++) {
        const rp_value *layer = rp_list_at(layers, i);
        const rp_where *place = RP_IN_INDEX(list, i), *objects_place = RP_IN_KEY(place, "objects");
        rp_value *objects = NULL;
        rp_tiled_object shared = {.layer = "", .color = -1};
        if (rp_value_is(rp_tiled_property(layer, RP_TILED_GUIDE_PROPERTY), RP_VALUE_TRUE))
            continue;
        if (!rp_expect_object(layer, place, err) ||
            !rp_field_string(layer, place, "name", &shared.layer, err) ||
            !rp_field_number(layer, place, "offsetx", -RP_MAX_X, RP_MAX_X, &shared.x, err) ||
            !rp_field_array(layer, place, "objects", RP_MAX_EVENTS, &objects, err))
            return false;
        shared.x += offset;
        shared.layer_color = rp_names_find(rp_color_names, shared.layer);
        for (size_t k = 0; k < rp_list_count(objects); k++)
            if (!collect_object(all, rp_list_at(objects, k), RP_IN_INDEX(objects_place, k), shared, err))
                return false;
        if (!collect_layers(all, layer, place, shared.x, err))
            return false;
    }
    return true;
}

static int compare_objects(const void *a, const void *b)
{
    const rp_tiled_object *p = a, *q = b;
    return p->number != q->number ? rp_compare(p->number, q->number) : rp_compare(p->x, q->x);
}

bool rp_tiled_collect(rp_tiled_objects *objects, const rp_value *map, rp_error *err)
{
    bool ok = collect_layers(objects, map, NULL, 0, err);
    rp_sort(objects->items, objects->count, sizeof *objects->items, compare_objects);
    return ok;
}
