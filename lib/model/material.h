/* material.h - how a surface looks. Whatever file it came from, it is described in glTF's terms. */
#ifndef RP_MODEL_MATERIAL_H
#define RP_MODEL_MATERIAL_H

#include "base/fields.h"
#include "model/mesh.h"

typedef enum rp_alpha { RP_ALPHA_OPAQUE, RP_ALPHA_MASK, RP_ALPHA_BLEND } rp_alpha;

typedef struct rp_material {
    char *name;      /* owned */
    double color[4]; /* linear red, green, blue and opacity */
    double metallic, roughness;
    uint32_t image; /* of its base colour, among the model's, or RP_MESH_NONE */
    /* Owned: all of it, as a glTF material, of which the other members are a summary. Each use of a texture
     * has one of the model's images as its "index", and may hold a "sampler". NULL if the colour, the two
     * factors and double_sided say all. */
    rp_value *gltf;
    rp_alpha alpha;
    double alpha_cutoff;
    bool double_sided;
    int uv_sets;      /* how many its textures need */
    int tangent_sets; /* 0, or 1 + the set of a map that needs tangents, as a normal map does */
    int uv_set;       /* this and the next three are the base colour's */
    double uv_offset[2], uv_rotation_rad, uv_scale[2];
} rp_material;

/* Whether what is behind it may show: by its opacity, or as glass. */
static inline bool rp_material_is_clear(const rp_material *material)
{
    return material->alpha != RP_ALPHA_OPAQUE ||
           rp_field(rp_field(material->gltf, "extensions"), "KHR_materials_transmission");
}

/* Colours that people pick, and those of pictures, are in sRGB. Both run from 0 to 1. */
float rp_linear_from_srgb(double value);
float rp_srgb_from_linear(double value);

/* Takes `gltf`, which stands at `in`, even on failure, and fills in the summary. */
bool rp_material_describe(rp_material *material, rp_value *gltf, const rp_where *in, rp_error *err);
/* Where a texture coordinate of a mesh lies in the base colour's image: from 0 to 1, rightwards and
 * downwards. */
rp_vec2 rp_material_uv(const rp_material *material, const rp_mesh *mesh, uint32_t uv);

/* Is called for each member of a glTF material, at any depth, that uses a texture. It may change the use, or
 * leave it with no "index", which removes it. */
typedef bool rp_texture_visitor(void *context, rp_value *use, rp_error *err);
bool rp_material_visit_textures(rp_value *gltf, rp_texture_visitor *visit, void *context, rp_error *err);

#endif
