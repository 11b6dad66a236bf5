/* model.h - a tree of named meshes, with their materials, skeleton and clips, read from an artist's file. */
#ifndef RP_MODEL_MODEL_H
#define RP_MODEL_MODEL_H

#include "base/utf8.h"
#include "model/image.h"
#include "model/material.h"

/* Each file is also held to RP_MAX_TEXT_BYTES. */
#define RP_MODEL_MAX_TRIANGLES 5000000
#define RP_MODEL_MAX_POINTS 15000000
#define RP_MODEL_MAX_NODES 200000
#define RP_MODEL_MAX_MATERIALS 4096
#define RP_MODEL_MAX_CORNERS 20000 /* of one face */
#define RP_MODEL_MAX_COORDINATE 1e12

#define RP_SKIN_BONES 4

/* The nodes that a point follows, the strongest first. The weights add up to 1; unused places have 0. */
typedef struct rp_skin {
    uint32_t bone[RP_SKIN_BONES];
    float weight[RP_SKIN_BONES];
} rp_skin;

/* A morph target, or blend shape. */
typedef struct rp_morph {
    char *name;         /* owned; may be "" */
    double weight;      /* at which the node's mesh already has it */
    float (*shifts)[3]; /* owned; how far each point moves for a weight of 1, in the model's axes */
} rp_morph;

/* A node of a scene, or an object or group of an OBJ file. */
typedef struct rp_node {
    char *name;      /* owned; "" if it has none; names may repeat */
    uint32_t parent; /* an earlier node, or RP_MESH_NONE */
    uint32_t number; /* among the file's nodes */
    rp_trs local;    /* in its parent's axes */
    rp_affine world; /* from the node's own axes to the model's; its offset is where the node stands */
    rp_mesh mesh;    /* in the model's axes, as the scene shows it; may be empty */
    rp_skin *skin;   /* owned; one for each point, or NULL if the mesh follows this node alone */
    rp_morph *morphs;
    size_t morph_count;
    bool is_bone;
    rp_affine from_bind; /* how a bone has moved its skin since they were bound; often not at all */
} rp_node;

typedef enum rp_animated { RP_TRANSLATION, RP_ROTATION, RP_SCALE, RP_MORPH_WEIGHTS } rp_animated;
typedef enum rp_interpolation { RP_LINEAR, RP_STEP, RP_CUBIC_SPLINE } rp_interpolation;

/* The times or the values of keys. Channels may share one. */
typedef struct rp_keys {
    float *numbers; /* owned */
    size_t count;
} rp_keys;

/* One property of one node, as in glTF. A cubic spline has a tangent before and after each value. */
typedef struct rp_channel {
    uint32_t node;
    rp_animated property;
    rp_interpolation interpolation;
    uint32_t times_s,
        values; /* among the model's keys; there is one time or more, and they rise from 0 or later */
} rp_channel;

typedef struct rp_animation {
    char *name; /* owned; may be "" */
    double duration_s;
    struct {
        rp_channel *items;
        size_t count, capacity;
    } channels;
} rp_animation;

/* Coordinates are the file's own, but FBX is brought to metres with Y up, as glTF is: see rp_affine_upright.
 */
typedef struct rp_model {
    rp_node *nodes;
    rp_material *materials;
    rp_model_image *images;
    rp_animation *clips;
    rp_keys *keys;
    char *material_file; /* owned; an OBJ file's mtllib, or NULL */
    char *first_lost;    /* owned; which texture or MTL file could not be had and why, or NULL */
    size_t node_count, material_count, image_count, clip_count, keys_count, lost_count;
    size_t node_capacity, material_capacity, image_capacity, clip_capacity, keys_capacity;
} rp_model;

/* Reads glTF, GLB, FBX, STL or OBJ from a file, or standard input for "-". Content decides the format.
 * Messages start with the file's name. A model has at least one triangle. `encoding` is as for
 * rp_text_decode. On failure *out is zeroed. */
bool rp_model_read(rp_model *out, const char *path, rp_encoding *encoding, rp_error *err);
/* The same from bytes, which it may change. The files that they name are looked for in `folder`; with NULL,
 * none is opened. */
bool rp_model_parse(rp_model *out, rp_text *bytes, rp_encoding *encoding, const char *folder, rp_error *err);
/* An mtllib may list several files, whose names may hold blanks. Ends the first, and moves *names past it. */
char *rp_mtllib_next(char **names);
/* Adds the mapped meshes of all nodes to *out, which the caller clears. */
bool rp_model_merge(rp_mesh *out, const rp_model *model, rp_affine map, rp_error *err);
rp_box rp_model_bounds(const rp_model *model);
bool rp_model_is_skinned(const rp_model *model);
/* Releases what the model owns and zeroes it. */
void rp_model_clear(rp_model *model);

#endif
