/* tiled.h - the objects of a Tiled map, and the marks by which the reader knows what the writer wrote.
 * Private. */
#ifndef RP_CHARTS_TILED_H
#define RP_CHARTS_TILED_H

#include "level/event.h"

/* Of the map: the level's document as it was exported, against which the designer's changes show. */
#define RP_TILED_LEVEL_PROPERTY "rp-level"
/* Of a layer that is only there to be looked at. */
#define RP_TILED_GUIDE_PROPERTY "rp-guide"

/* An event's object starts at its x and is this wide. */
double rp_tiled_width(const rp_event *event);

typedef struct rp_tiled_object {
    double number; /* Tiled's id: a copy has a higher one than its original */
    double x, width;
    const char *id, *name, *type, *label; /* NULL or "" when it has none */
    const char *layer;
    rp_value *properties;   /* borrowed */
    int color, layer_color; /* -1 for none */
} rp_tiled_object;

typedef struct rp_tiled_objects {
    rp_tiled_object *items; /* by their numbers */
    size_t count, capacity;
} rp_tiled_objects;

/* All but those of guides. They borrow from `map`. The caller frees `items`, even after a failure. */
bool rp_tiled_collect(rp_tiled_objects *objects, const rp_value *map, rp_error *err);
/* Of a map, a layer or an object; or NULL. */
const rp_value *rp_tiled_property(const rp_value *owner, const char *name);

#endif
