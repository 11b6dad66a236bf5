/* model.h - a tree of named meshes, read from OBJ, glTF or GLB. */
#ifndef RP_MODEL_MODEL_H
#define RP_MODEL_MODEL_H

#include "base/utf8.h"
#include "model/mesh.h"

/* Each file is also held to RP_MAX_TEXT_BYTES. */
#define RP_MODEL_MAX_TRIANGLES 5000000
#define RP_MODEL_MAX_POINTS 15000000
#define RP_MODEL_MAX_NODES 200000
#define RP_MODEL_MAX_MATERIALS 4096
#define RP_MODEL_MAX_CORNERS 20000 /* of one face */
#define RP_MODEL_MAX_COORDINATE 1e12

/* A node of a glTF scene, or an object or group of an OBJ file. */
typedef struct rp_node {
    char *name;      /* owned; "" if it has none; names may repeat */
    uint32_t parent; /* an earlier node, or RP_MESH_NONE */
    rp_affine world; /* from the node's own axes to the model's; its offset is where the node stands */
    rp_mesh mesh;    /* in the model's axes, with `world` already applied; may be empty */
} rp_node;

typedef struct rp_material {
    char *name;      /* owned */
    double color[4]; /* linear red, green, blue and opacity */
    double metallic, roughness;
    uint32_t image; /* of its base colour, among the model's, or RP_MESH_NONE */
} rp_material;

typedef struct rp_model_image {
    const char *media_type; /* NULL if no material uses it, or it is not at hand as PNG or JPEG */
    rp_text bytes;
} rp_model_image;

/* Coordinates are the file's own: see rp_affine_upright. */
typedef struct rp_model {
    bool is_gltf; /* and so in metres, with Y up */
    rp_node *nodes;
    rp_material *materials;
    rp_model_image *images;
    char *material_file; /* owned; an OBJ file's first mtllib, or NULL */
    size_t node_count, material_count, image_count;
    size_t node_capacity, material_capacity;
} rp_model;

/* Reads a file, or standard input for "-". Content decides the format. Messages start with the file's name.
 * A model has at least one triangle. `encoding` is as for rp_text_decode. On failure *out is zeroed. */
bool rp_model_read(rp_model *out, const char *path, rp_encoding *encoding, rp_error *err);
/* Adds the mapped meshes of all nodes to *out, which the caller clears. */
bool rp_model_merge(rp_mesh *out, const rp_model *model, rp_affine map, rp_error *err);
/* Releases what the model owns and zeroes it. */
void rp_model_clear(rp_model *model);

#endif
