#include "model/inside.h"

#include "base/memory.h"
#include "model/glb.h"

#include <string.h>

#define SHADE 0.6 /* so that a cut stands out from the surface */

enum { MOST_LISTED = 8 };

/* Gives the model's count of materials for the faces that have none. */
static bool find_commonest(size_t *out, const rp_model *model, rp_error *err)
{
    size_t none = model->material_count;
    double *areas = rp_alloc(none + 1, sizeof *areas, err);
    if (!areas)
        return false;
    for (const rp_node *node = model->nodes; node < model->nodes + model->node_count; node++) {
        for (size_t i = 0; i < node->mesh.triangle_count; i++) {
            size_t material = node->mesh.triangles[i].material;
            areas[material < none ? material : none] += rp_vec3_length(rp_mesh_face_vector(&node->mesh, i));
        }
    }
    *out = none;
    for (size_t i = 0; i < none; i++)
        *out = areas[i] > areas[*out] ? i : *out;
    free(areas);
    return true;
}

static const uint8_t *texel_at(const rp_pixels *pixels, rp_vec2 at)
{
    int column = (int)fmin(fmax((at.x - floor(at.x)) * pixels->width, 0), pixels->width - 1);
    int row = (int)fmin(fmax((at.y - floor(at.y)) * pixels->height, 0), pixels->height - 1);
    return pixels->rgba[(size_t)row * (size_t)pixels->width + (size_t)column];
}

/* What the texture and the vertex colours make of the middle of a triangle. False if it is cut out there. */
static bool find_tint(rp_vec3 *out, const rp_mesh *mesh, const uint32_t uvs[3], const rp_material *material,
                      const rp_pixels *pixels)
{
    *out = (rp_vec3){1, 1, 1};
    if (uvs[0] == RP_MESH_NONE)
        return true;
    rp_paint paint = rp_mesh_blend_paint(mesh, uvs, (rp_vec3){1 / 3., 1 / 3., 1 / 3.});
    rp_vec2 middle = {0};
    for (int i = 0; pixels->rgba && i < 3; i++) {
        rp_vec2 corner = rp_material_uv(material, mesh, uvs[i]);
        middle = (rp_vec2){middle.x + corner.x / 3, middle.y + corner.y / 3};
    }
    const uint8_t *texel = pixels->rgba ? texel_at(pixels, middle) : NULL;
    for (int i = 0; texel && i < 3; i++)
        paint.color[i] *= rp_linear_from_srgb(texel[i] / 255.0);
    *out = (rp_vec3){paint.color[0], paint.color[1], paint.color[2]};
    return !texel || material->alpha == RP_ALPHA_OPAQUE || texel[3] >= 128;
}

/* The mean over the faces of one material. A picture that cannot be decoded counts as white. */
static bool mean_color(rp_vec3 *out, const rp_model *model, size_t number, rp_error *err)
{
    enum { ENOUGH_FACES = 2000 }; /* of one mesh */
    const rp_material *material = rp_material_of(model, NULL, (uint32_t)number);
    rp_pixels pixels = {0};
    rp_error why = {0};
    if (material->image != RP_MESH_NONE && !rp_image_decode(&pixels, &model->images[material->image], &why) &&
        why.out_of_memory)
        return rp_fail_memory(err);
    rp_vec3 sum = {0};
    double total = 0;
    for (const rp_node *node = model->nodes; node < model->nodes + model->node_count; node++) {
        const rp_mesh *mesh = &node->mesh;
        for (size_t i = 0, step = 1 + mesh->triangle_count / ENOUGH_FACES; i < mesh->triangle_count;
             i += step) {
            rp_vec3 tint;
            if (rp_material_of(model, NULL, mesh->triangles[i].material) != material ||
                !find_tint(&tint, mesh, mesh->triangles[i].uv, material, &pixels))
                continue;
            double weight = rp_vec3_length(rp_mesh_face_vector(mesh, i)) * (double)step;
            sum = rp_vec3_add_scaled(sum, tint, weight);
            total += weight;
        }
    }
    free(pixels.rgba);
    rp_vec3 tint = total > 0 ? rp_vec3_scale(sum, 1 / total) : (rp_vec3){1, 1, 1};
    *out = rp_mat3_apply(rp_mat3_diagonal(tint), rp_vec3_of(material->color));
    return true;
}

static bool fail_unknown(const rp_model *model, const char *wanted, rp_error *err)
{
    rp_text names = {0};
    for (size_t i = 0; i < model->material_count && i < MOST_LISTED; i++)
        rp_text_printf(&names, "%s\"%s\"",
                       i ? ", " : ", or one of the model's materials: ", model->materials[i].name);
    if (rp_text_ok(&names, err))
        rp_error_set(err, "the inside is \"%s\", expected a colour such as #8b5a2b%s%s", wanted,
                     rp_text_string(&names), model->material_count > MOST_LISTED ? "..." : "");
    rp_text_clear(&names);
    return false;
}

static bool take_wanted(rp_material *out, const rp_model *model, const char *wanted, rp_error *err)
{
    for (size_t i = 0; i < model->material_count; i++) {
        if (strcmp(model->materials[i].name, wanted) == 0) {
            char *name = out->name;
            *out = model->materials[i];
            out->name = name;
            return true;
        }
    }
    const char *digits = wanted + (*wanted == '#');
    if (strlen(digits) != 6 || strspn(digits, "0123456789abcdefABCDEF") != 6)
        return fail_unknown(model, wanted, err);
    unsigned long rgb = strtoul(digits, NULL, 16);
    for (int i = 0; i < 3; i++)
        out->color[i] = rp_linear_from_srgb((double)(rgb >> (16 - 8 * i) & 0xFF) / 255);
    return true;
}

bool rp_inside_material(rp_material *out, const rp_model *model, const char *wanted, rp_error *err)
{
    *out = *rp_material_of(NULL, NULL, RP_MESH_INSIDE);
    if (wanted)
        return take_wanted(out, model, wanted, err);
    size_t commonest;
    rp_vec3 color;
    if (!find_commonest(&commonest, model, err) || !mean_color(&color, model, commonest, err))
        return false;
    for (int i = 0; i < 3; i++)
        out->color[i] = SHADE * fmin(fmax(rp_vec3_at(color, i), 0), 1);
    return true;
}
