/* gltf_materials.c - a glTF file's materials are kept whole, with their textures tied to the model's images.
 */
#include "model/gltf.h"

#include <string.h>

/* A plain PNG or JPEG comes first, since every engine loads it. */
static bool tie_texture(void *context, rp_value *use, rp_error *err)
{
    rp_gltf *gltf = context;
    rp_gltf_item texture, sampler, source;
    const rp_where *in = RP_IN_KEY(RP_IN_KEY(NULL, "materials"), use->key);
    if (!rp_gltf_follow(gltf, use, in, "index", "textures", &texture, err) ||
        !rp_gltf_follow(gltf, texture.json, &texture.at, "sampler", "samplers", &sampler, err))
        return false;
    const rp_value *owners[] = {texture.json, rp_gltf_extension(texture.json, "EXT_texture_webp"),
                                rp_gltf_extension(texture.json, "KHR_texture_basisu"),
                                rp_gltf_extension(texture.json, "EXT_texture_avif")};
    uint32_t image = RP_MESH_NONE;
    for (size_t i = 0; i < RP_COUNT(owners) && image == RP_MESH_NONE; i++)
        if (!rp_gltf_follow(gltf, owners[i], &texture.at, "source", "images", &source, err) ||
            (source.json && !rp_gltf_read_image(gltf, &source, &image, err)))
            return false;
    rp_object_remove(use, "index");
    rp_object_remove(use, "sampler");
    return image == RP_MESH_NONE ||
           (rp_object_set(use, "index", rp_value_of_integer(image), err) &&
            (!sampler.json || rp_object_set(use, "sampler", rp_value_clone(sampler.json), err)));
}

/* Those of single vendors, and metadata, may point at other parts of the file. */
static void drop_private_extensions(rp_value *material)
{
    rp_value *extensions = rp_field(material, "extensions");
    for (size_t i = rp_object_count(extensions); i > 0; i--) {
        const char *name = rp_object_at(extensions, i - 1)->key;
        if (strncmp(name, "KHR_materials_", 14) != 0 && strncmp(name, "EXT_materials_", 14) != 0)
            rp_object_remove(extensions, name);
    }
    if (rp_object_count(extensions) == 0)
        rp_object_remove(material, "extensions");
}

bool rp_gltf_read_materials(rp_gltf *gltf, rp_error *err)
{
    const rp_value *materials = rp_field(gltf->root, "materials");
    for (size_t i = 0; i < rp_list_count(materials); i++) {
        rp_value *json = rp_list_at(materials, i);
        const rp_where *in = RP_IN_INDEX(RP_IN_KEY(NULL, "materials"), i);
        const char *name = "";
        rp_material *material =
            rp_expect_object(json, in, err) && rp_field_string(json, in, "name", &name, err)
                ? rp_model_add_material(gltf->reading->model, name, err)
                : NULL;
        if (!material)
            return false;
        rp_object_remove(json, "name");
        drop_private_extensions(json);
        if (!rp_material_visit_textures(json, tie_texture, gltf, err) ||
            !rp_material_describe(material, rp_value_clone(json), in, err))
            return false;
    }
    return true;
}
