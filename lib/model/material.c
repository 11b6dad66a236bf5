#include "model/material.h"

#include <string.h>

float rp_linear_from_srgb(double value)
{
    return (float)(value > 0.04045 ? pow((fmin(value, 1) + 0.055) / 1.055, 2.4) : fmax(value, 0) / 12.92);
}

float rp_srgb_from_linear(double value)
{
    return (float)(value > 0.0031308 ? 1.055 * pow(fmin(value, 1), 1 / 2.4) - 0.055 : fmax(value, 0) * 12.92);
}

static bool is_texture_use(const rp_value *member)
{
    return strstr(member->key, "Texture") && rp_value_is(member, RP_VALUE_OBJECT);
}

bool rp_material_visit_textures(rp_value *gltf, rp_texture_visitor *visit, void *context, rp_error *err)
{
    for (size_t i = 0; i < rp_object_count(gltf); i++) {
        rp_value *member = rp_object_at(gltf, i);
        if (strcmp(member->key, "extras") == 0)
            continue;
        if (!(is_texture_use(member) ? visit(context, member, err)
                                     : rp_material_visit_textures(member, visit, context, err)))
            return false;
        if (is_texture_use(member) && !rp_field(member, "index")) {
            rp_object_remove(gltf, member->key);
            i--;
        }
    }
    return true;
}

static const rp_value *transform_of(const rp_value *use)
{
    return rp_field(rp_field(use, "extensions"), "KHR_texture_transform");
}

static bool read_uv_set(const rp_value *use, int *set, rp_error *err)
{
    const rp_where *in = RP_IN_KEY(NULL, use ? use->key : "");
    return rp_field_integer(use, in, "texCoord", 0, RP_UV_SETS - 1, set, err) &&
           rp_field_integer(transform_of(use), in, "texCoord", 0, RP_UV_SETS - 1, set, err);
}

static bool count_uv_sets(void *context, rp_value *use, rp_error *err)
{
    rp_material *material = context;
    int set = 0;
    bool ok = read_uv_set(use, &set, err);
    if (strcasestr(use->key, "normal") || strstr(use->key, "anisotropy"))
        material->tangent_sets = set + 1;
    material->uv_sets = set >= material->uv_sets ? set + 1 : material->uv_sets;
    return ok;
}

bool rp_material_describe(rp_material *material, rp_value *gltf, const rp_where *in, rp_error *err)
{
    static const char *const alphas[] = {
        [RP_ALPHA_OPAQUE] = "OPAQUE", [RP_ALPHA_MASK] = "MASK", [RP_ALPHA_BLEND] = "BLEND", NULL};
    const double most = 1e12;
    rp_material *m = material;
    rp_value_free(m->gltf);
    *m = (rp_material){m->name,           {1, 1, 1, 1}, 1, 1, RP_MESH_NONE, gltf, .alpha_cutoff = 0.5,
                       .uv_scale = {1, 1}};
    const rp_value *glossy = rp_field(rp_field(gltf, "extensions"), "KHR_materials_pbrSpecularGlossiness");
    const rp_value *surface = glossy ? glossy : rp_field(gltf, "pbrMetallicRoughness");
    const rp_value *use = rp_field(surface, glossy ? "diffuseTexture" : "baseColorTexture"),
                   *transform = transform_of(use);
    const rp_where *at = RP_IN_KEY(in, surface ? surface->key : "");
    int alpha = RP_ALPHA_OPAQUE;
    m->metallic = glossy ? 0 : 1;
    if (rp_field(use, "index"))
        m->image = (uint32_t)rp_value_number(rp_field(use, "index"));
    bool ok = (gltf || rp_fail_memory(err)) &&
              rp_field_numbers(surface, at, glossy ? "diffuseFactor" : "baseColorFactor", 0, most, m->color,
                               4, err) &&
              rp_field_number(surface, at, "metallicFactor", 0, most, &m->metallic, err) &&
              rp_field_number(surface, at, "roughnessFactor", 0, most, &m->roughness, err) &&
              rp_field_choice(gltf, in, "alphaMode", alphas, &alpha, err) &&
              rp_field_number(gltf, in, "alphaCutoff", 0, most, &m->alpha_cutoff, err) &&
              rp_field_bool(gltf, in, "doubleSided", &m->double_sided, err) &&
              rp_field_numbers(transform, at, "offset", -most, most, m->uv_offset, 2, err) &&
              rp_field_number(transform, at, "rotation", -most, most, &m->uv_rotation_rad, err) &&
              rp_field_numbers(transform, at, "scale", -most, most, m->uv_scale, 2, err) &&
              read_uv_set(use, &m->uv_set, err) && rp_material_visit_textures(gltf, count_uv_sets, m, err);
    m->alpha = (rp_alpha)alpha;
    return ok;
}

rp_vec2 rp_material_uv(const rp_material *material, const rp_mesh *mesh, uint32_t uv)
{
    rp_vec2 at = rp_mesh_uv(mesh, uv, material->uv_set);
    if (!material->gltf)
        return (rp_vec2){at.x, 1 - at.y};
    double u = at.x * material->uv_scale[0], v = (1 - at.y) * material->uv_scale[1];
    double cosine = cos(material->uv_rotation_rad), sine = sin(material->uv_rotation_rad);
    return (rp_vec2){material->uv_offset[0] + cosine * u + sine * v,
                     material->uv_offset[1] - sine * u + cosine * v};
}
