/* readers.h - what the readers of each format share. Others call rp_model_read. */
#ifndef RP_MODEL_READERS_H
#define RP_MODEL_READERS_H

#include "model/model.h"

/* Each fills a zeroed model, which the caller clears after a failure too. A NUL must follow the bytes. The
 * files that a glTF names are looked for in `folder`; with NULL, none is opened. */
bool rp_obj_parse(rp_model *model, const char *text, rp_error *err);
bool rp_gltf_parse(rp_model *model, const char *bytes, size_t size, const char *folder, rp_error *err);

/* Adds a node with no mesh, at the origin. NULL means failure. */
rp_node *rp_model_add_node(rp_model *model, const char *name, uint32_t parent, rp_error *err);
/* Adds a plain grey material. NULL means failure. */
rp_material *rp_model_add_material(rp_model *model, const char *name, rp_error *err);
/* Fails if these totals pass the limits. */
bool rp_model_check_size(size_t triangles, size_t points, rp_error *err);

#endif
