/* glb.h - put a binary glTF file together. Each call gives the index of what it adds. A failure is
 * remembered, and rp_glb_write reports it. Lengths are in metres, with Y up. */
#ifndef RP_MODEL_GLB_H
#define RP_MODEL_GLB_H

#include "model/model.h"

#include <stdio.h>

#define RP_INSIDE_MATERIAL "inside" /* what RP_MESH_INSIDE is called in a file */

typedef struct rp_glb rp_glb;

typedef struct rp_glb_mesh {
    const rp_mesh *mesh;       /* of one triangle or more; each run of one material becomes a primitive */
    rp_vec3 origin;            /* is taken from each point, before `map` is applied */
    rp_affine map;             /* does not mirror */
    const rp_model *look;      /* whose materials and images it uses, or NULL; it must outlast the writing */
    const rp_material *inside; /* for RP_MESH_INSIDE, the same for all meshes of one look; NULL is brown */
    const rp_skin *skin;       /* NULL, or one for each point, whose bones are places in the node's skin */
    const rp_morph *morphs;    /* not yet applied to the points */
    size_t morph_count;
} rp_glb_mesh;

/* Any of the three indices may be RP_MESH_NONE. */
typedef struct rp_glb_node {
    const char *name;
    uint32_t parent, mesh, skin;
    rp_trs place;
    const char *extras; /* JSON members, without braces; or NULL */
} rp_glb_node;

#define RP_GLB_NODE(name) \
    ((rp_glb_node){name, RP_MESH_NONE, RP_MESH_NONE, RP_MESH_NONE, RP_TRS_IDENTITY, NULL})

/* NULL means failure. */
rp_glb *rp_glb_new(rp_error *err);
void rp_glb_free(rp_glb *glb);

uint32_t rp_glb_add_mesh(rp_glb *glb, const rp_glb_mesh *mesh);
uint32_t rp_glb_add_node(rp_glb *glb, const rp_glb_node *node);
/* `unbinds` take the mesh's axes to those of each joint. */
uint32_t rp_glb_add_skin(rp_glb *glb, const uint32_t *joints, const rp_affine *unbinds, size_t count);
/* Of `count` elements of 1, 3 or 4 numbers. Times must rise. */
uint32_t rp_glb_add_keys(rp_glb *glb, const float *numbers, size_t count, size_t width);
/* Its node and keys are the file's. */
void rp_glb_add_channel(rp_glb *glb, rp_channel channel);
/* Makes an animation of the channels since the last one, if there are any. */
void rp_glb_end_clip(rp_glb *glb, const char *name);

/* Once. It neither flushes nor checks the stream: rp_output_commit does. */
bool rp_glb_write(rp_glb *glb, FILE *stream, rp_error *err);

/* The material that a triangle names, of a look or `inside`, or else a plain one. Both may be NULL. */
const rp_material *rp_material_of(const rp_model *look, const rp_material *inside, uint32_t material);

#endif
