/* mtl_write.c - the materials of an OBJ file, as far as MTL can tell them. */
#include "base/memory.h"
#include "model/scene.h"

#include <string.h>

typedef struct writer {
    const rp_model *look;
    const char *obj_name;
    rp_file_taker *take;
    const void *context;
    rp_text text;
    bool *is_written; /* for each image */
} writer;

/* Programs that read OBJ know PNG and JPEG. */
static bool write_image(const writer *w, const rp_model_image *image, const char *ending, rp_error *err)
{
    if (image->format != RP_IMAGE_WEBP)
        return w->take(w->context, ending, &image->bytes, err);
    rp_pixels pixels;
    rp_model_image png = {0};
    bool ok = (rp_image_decode(&pixels, image, err) || rp_fail_in(err, "a WebP texture")) &&
              rp_image_encode(&png, &pixels, err) && w->take(w->context, ending, &png.bytes, err);
    free(pixels.rgba);
    rp_text_clear(&png.bytes);
    return ok;
}

static bool add_map(writer *w, const char *statement, const rp_material *m, uint32_t index, rp_error *err)
{
    if (index == RP_MESH_NONE)
        return true;
    const rp_model_image *image = &w->look->images[index];
    char ending[32];
    snprintf(ending, sizeof ending, ".%u.%s", index,
             image->format == RP_IMAGE_WEBP ? "png" : rp_image_extension(image));
    rp_text_add(&w->text, statement);
    if (m->uv_offset[0] != 0 || m->uv_offset[1] != 0 || m->uv_scale[0] != 1 || m->uv_scale[1] != 1)
        rp_text_printf(&w->text, "-o %g %g 0 -s %g %g 1 ", m->uv_offset[0],
                       1 - m->uv_offset[1] - m->uv_scale[1], m->uv_scale[0], m->uv_scale[1]);
    rp_obj_add_name(&w->text, w->obj_name);
    rp_text_printf(&w->text, "%s\n", ending);
    bool ok = w->is_written[index] || write_image(w, image, ending, err);
    w->is_written[index] = true;
    return ok;
}

static uint32_t image_of(const rp_material *m, const char *key)
{
    const rp_value *index = rp_field(rp_field(m->gltf, key), "index");
    return index ? (uint32_t)rp_value_number(index) : RP_MESH_NONE;
}

static bool add_material(writer *w, const rp_scene *scene, uint32_t material, rp_error *err)
{
    const rp_material *m = rp_material_of(scene->look, scene->inside, material);
    const rp_value *glow = rp_field(m->gltf, "emissiveFactor");
    rp_text_add(&w->text, w->text.length ? "\nnewmtl " : "newmtl ");
    rp_obj_add_material_name(&w->text, scene, material);
    rp_text_printf(&w->text, "\nKd %g %g %g\nKe %g %g %g\nNs %g\nd %g\n", m->color[0], m->color[1],
                   m->color[2], rp_value_number(rp_list_at(glow, 0)), rp_value_number(rp_list_at(glow, 1)),
                   rp_value_number(rp_list_at(glow, 2)), 1000 * (1 - m->roughness) * (1 - m->roughness),
                   m->alpha == RP_ALPHA_BLEND ? m->color[3] : 1);
    return add_map(w, "map_Kd ", m, m->image, err) &&
           (m->alpha == RP_ALPHA_OPAQUE || add_map(w, "map_d ", m, m->image, err)) &&
           add_map(w, "map_Ke ", m, image_of(m, "emissiveTexture"), err) &&
           add_map(w, "map_Bump ", m, image_of(m, "normalTexture"), err);
}

bool rp_scene_write_mtl(const rp_scene *scene, const char *obj_name, rp_file_taker *take, const void *context,
                        rp_error *err)
{
    const rp_model *look = scene->look;
    writer w = {look, obj_name, take, context,
                .is_written = rp_alloc(look->image_count, sizeof *w.is_written, err)};
    bool ok = w.is_written && add_material(&w, scene, RP_MESH_INSIDE, err), has_outside = false;
    for (uint32_t i = 0; ok && i < look->material_count; i++) {
        has_outside |= strcmp(look->materials[i].name, "outside") == 0;
        ok = look->material_file || add_material(&w, scene, i, err);
    }
    ok = ok && (has_outside || add_material(&w, scene, RP_MESH_NONE, err)) && rp_text_ok(&w.text, err) &&
         take(context, ".mtl", &w.text, err);
    rp_text_clear(&w.text);
    free(w.is_written);
    return ok;
}
