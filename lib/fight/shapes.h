/* shapes.h - how body.c gives parts their meshes and masses. */
#ifndef RP_FIGHT_SHAPES_H
#define RP_FIGHT_SHAPES_H

#include "fight/body.h"

/* Appends a part with no shape or parent, under a name that the body does not have yet. */
bool rp_body_add_part(rp_body *body, const char *name, rp_error *err);
/* Appends the limbs of a skinned model, or else a part for each named node that has a shape. Other named
 * nodes become sockets. */
bool rp_shape_from_model(rp_body *body, rp_body_cache *cache, const rp_shape_file *model, rp_error *err);
/* Gives the part the form's box or mesh, in place of any that it has. */
bool rp_shape_from_form(rp_part *part, rp_body_cache *cache, const rp_part_form *form, rp_error *err);
/* Derives the bounds, the BVH, and a mass that is yet to be scaled. The part must stay in place from here on.
 */
bool rp_shape_finish(rp_part *part, const rp_body_cache *cache, rp_error *err);

#endif
