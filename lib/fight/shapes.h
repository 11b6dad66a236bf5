/* shapes.h - how rp_body_load gives parts their meshes and masses. */
#ifndef RP_FIGHT_SHAPES_H
#define RP_FIGHT_SHAPES_H

#include "fight/body.h"

typedef struct rp_shaper {
    const rp_level *level;
    size_t *triangles; /* loaded so far */
} rp_shaper;

/* Appends a part with no shape or parent, under a name that the body does not have yet. */
bool rp_body_add_part(rp_body *body, const char *name, rp_error *err);
/* Appends a part for each named node of the model that has a shape, and a socket for each that has none. */
bool rp_shape_from_nodes(rp_body *body, const rp_shaper *shaper, const rp_shape_file *model, rp_error *err);
/* Gives the part the form's box or mesh, in place of any that it has. */
bool rp_shape_from_form(rp_part *part, const rp_shaper *shaper, const rp_part_form *form, rp_error *err);
/* Derives the bounds, the BVH and the mass at density 1. The part must stay in place from here on. */
bool rp_shape_finish(rp_part *part, rp_error *err);

#endif
