/* glb_lists.h - what the parts of the GLB writer share. The JSON is written as text, one list at a time: a
 * tree of values for ten thousand shards would cost more than cutting them. */
#ifndef RP_MODEL_GLB_LISTS_H
#define RP_MODEL_GLB_LISTS_H

#include "model/glb.h"
#include "model/gltf.h"

#include <string.h>

typedef enum rp_glb_list {
    RP_GLB_MESHES,
    RP_GLB_SKINS,
    RP_GLB_ACCESSORS,
    RP_GLB_VIEWS,
    RP_GLB_MATERIALS,
    RP_GLB_TEXTURES,
    RP_GLB_SAMPLERS,
    RP_GLB_IMAGES,
    RP_GLB_ANIMATIONS,
    RP_GLB_CHANNELS,
    RP_GLB_CURVES,
    RP_GLB_LISTS
} rp_glb_list;
/* The buffer has a view for each. Those of vertices go by the size of an element. */
typedef enum rp_glb_data {
    RP_GLB_8_BYTES,
    RP_GLB_12_BYTES,
    RP_GLB_16_BYTES,
    RP_GLB_INDICES,
    RP_GLB_MATRICES,
    RP_GLB_NUMBERS,
    RP_GLB_DATA_KINDS
} rp_glb_data;

/* For each material, the outside, the inside and each image of a look: 1 + its place in the file, or 0. */
typedef struct rp_glb_look {
    const rp_model *model;
    uint32_t *numbers;
} rp_glb_look;

typedef struct rp_glb_link {
    size_t end;                                     /* of its members in `node_text` */
    uint32_t first_child, last_child, next_sibling; /* 1 + a node, or 0 */
    bool is_child;
} rp_glb_link;

struct rp_glb {
    bool failed;
    rp_error error;
    rp_text lists[RP_GLB_LISTS], data[RP_GLB_DATA_KINDS], node_text;
    uint32_t counts[RP_GLB_LISTS];
    uint32_t view_numbers[RP_GLB_DATA_KINDS]; /* 1 + its place in the file, or 0 while it is unused */
    rp_index textures, extensions;            /* by their JSON; and by name, with whether it is required */
    struct {
        rp_glb_link *items;
        size_t count, capacity;
    } nodes;
    struct {
        rp_glb_look *items;
        size_t count, capacity;
    } looks;
    struct {
        const rp_model_image **items;
        size_t count, capacity;
    } images;
};

/* Starts an element of a list and gives its text. Its index is the list's count less one. */
rp_text *rp_glb_start_item(rp_glb *glb, rp_glb_list list);
/* Appends `count` elements of `width` numbers, as the machine holds them, and gives their accessor. Floats of
 * one or three get their bounds if they are `bounded`. */
uint32_t rp_glb_add_accessor(rp_glb *glb, rp_glb_data kind, int type, const void *numbers, size_t count,
                             size_t width, bool bounded);
uint32_t rp_glb_material(rp_glb *glb, const rp_glb_mesh *mesh, uint32_t material);

#endif
