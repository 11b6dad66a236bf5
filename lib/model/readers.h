/* readers.h - what the readers of each format share. Others call rp_model_read. */
#ifndef RP_MODEL_READERS_H
#define RP_MODEL_READERS_H

#include "base/index.h"
#include "model/model.h"

typedef struct rp_bytes {
    const unsigned char *start;
    size_t size;
} rp_bytes;

static inline rp_bytes rp_bytes_of(const rp_text *text)
{
    return (rp_bytes){(const unsigned char *)rp_text_string(text), text->length};
}

/* A model while it is read. */
typedef struct rp_reading {
    rp_model *model;
    const char *folder;                              /* NULL if no file may be opened */
    size_t triangles, points, numbers, loaded_bytes; /* so far, for the limits */
    rp_index images; /* from a name that was asked for to its image, or RP_MESH_NONE */
} rp_reading;

/* Each fills an empty model. A NUL must follow the bytes. */
bool rp_obj_parse(rp_reading *reading, const char *text, rp_error *err);
bool rp_gltf_parse(rp_reading *reading, rp_bytes file, rp_error *err);
/* `format` is "fbx" or "stl". */
bool rp_assimp_parse(rp_reading *reading, rp_bytes file, const char *format, rp_error *err);
/* Describes the materials that an OBJ file has named, from its mtllib. */
bool rp_mtl_read(rp_reading *reading, const rp_index *named, rp_error *err);

/* Adds a node with no mesh. NULL means failure. */
rp_node *rp_model_add_node(rp_model *model, const char *name, uint32_t number, uint32_t parent,
                           rp_affine local, rp_error *err);
/* Adds a plain grey material. NULL means failure. */
rp_material *rp_model_add_material(rp_model *model, const char *name, rp_error *err);
/* Adds a clip with no channels. NULL means failure. */
rp_animation *rp_model_add_clip(rp_model *model, const char *name, rp_error *err);
/* Adds zeroed keys, as the model's last. NULL means failure. */
float *rp_model_add_keys(rp_model *model, size_t count, rp_error *err);
/* Adds a channel to the last clip, and mends times that do not rise and rotations that are not of unit
 * length. */
bool rp_model_add_channel(rp_model *model, rp_channel channel, rp_error *err);

/* Each adds to what has been read, and fails past the limits. */
bool rp_reading_count(rp_reading *reading, size_t triangles, size_t points, rp_error *err);
bool rp_reading_count_numbers(rp_reading *reading, size_t count, rp_error *err);
bool rp_reading_count_bytes(rp_reading *reading, size_t size, rp_error *err);

/* Whether a name leads to a place in or below the model's folder. */
bool rp_reading_may_open(const rp_reading *reading, const char *name);
/* Reads such a file. */
bool rp_reading_open(rp_reading *reading, const char *name, rp_text *bytes, rp_error *err);
/* The same for a texture or MTL file, whose name may be from another machine: it is looked for in any letter
 * case, without its leading folders, and in "textures". `found` may be NULL; it gets the name that led to the
 * file. */
bool rp_reading_search(rp_reading *reading, const char *name, rp_text *bytes, rp_text *found, rp_error *err);
/* Sets *image from the bytes, or with NULL from the file of that name; each name is read once. A texture that
 * cannot be had is no reason to refuse the shape: it is noted as lost, and *image is RP_MESH_NONE. */
bool rp_reading_image(rp_reading *reading, const char *name, const rp_bytes *bytes, uint32_t *image,
                      rp_error *err);
/* Notes why a file could not be had. Fails only if memory ran out. */
bool rp_reading_lose(rp_reading *reading, const rp_error *why, rp_error *err);

/* The bones of one skin. */
typedef struct rp_joints {
    uint32_t *nodes;
    rp_affine *maps; /* from the skinned mesh's own axes to the model's */
    size_t count;
} rp_joints;

/* Makes room, in place of any that it had. */
bool rp_joints_reset(rp_joints *joints, size_t count, rp_error *err);
void rp_joints_clear(rp_joints *joints);
/* Marks the nodes as bones, and sets their from_bind. */
void rp_model_bind(rp_model *model, const rp_joints *joints);

/* Triangles in their own axes, whose points, normals and texture coordinates go by one index. */
typedef struct rp_surface {
    rp_mesh mesh;
    rp_skin *skin; /* NULL, or one for each point, whose bones are places among the joints */
    const rp_joints *joints;
    rp_morph *morphs; /* they are not yet applied */
    size_t morph_count;
} rp_surface;

/* Adds a morph that moves nothing, once the points are there. NULL means failure. */
rp_morph *rp_surface_add_morph(rp_surface *surface, const char *name, double weight, rp_error *err);
/* Adds the surface to a node's mesh, morphed, and placed by its joints or else by `map`. With joints, the
 * surface is changed. */
bool rp_model_add_surface(rp_model *model, uint32_t index, rp_surface *surface, rp_affine map, rp_error *err);
void rp_surface_clear(rp_surface *surface);
void rp_morphs_free(rp_morph *morphs, size_t count);

#endif
