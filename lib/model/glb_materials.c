/* glb_materials.c - each material, texture and image goes into a GLB file when it is first used. */
#include "base/escape.h"
#include "base/memory.h"
#include "model/glb_lists.h"

typedef struct carrier {
    rp_glb *glb;
    const rp_model *look;
    uint32_t *image_numbers;
} carrier;

const rp_material *rp_material_of(const rp_model *look, const rp_material *inside, uint32_t material)
{
    static const rp_material grey = {"outside", {0.8, 0.8, 0.8, 1}, 0, 0.8, .image = RP_MESH_NONE};
    static const rp_material brown = {RP_INSIDE_MATERIAL, {0.45, 0.3, 0.2, 1}, 0, 1, .image = RP_MESH_NONE};
    if (material == RP_MESH_INSIDE)
        return inside ? inside : &brown;
    return look && material < look->material_count ? &look->materials[material] : &grey;
}

/* Gives the texture's index in place of its image and sampler. */
static bool carry_texture(void *context, rp_value *use, rp_error *err)
{
    const carrier *c = context;
    rp_glb *glb = c->glb;
    size_t index = (size_t)rp_value_number(rp_field(use, "index"));
    const rp_model_image *image = &c->look->images[index];
    if (!c->image_numbers[index] && !RP_APPEND(&glb->images, image, err))
        return false;
    if (!c->image_numbers[index])
        c->image_numbers[index] = (uint32_t)glb->images.count;
    const char *extension = image->format == RP_IMAGE_WEBP   ? "EXT_texture_webp"
                            : image->format == RP_IMAGE_KTX2 ? "KHR_texture_basisu"
                                                             : NULL;
    rp_value *sampler = rp_object_take(use, "sampler");
    rp_object_remove(sampler, "extensions");
    rp_text key = {0};
    rp_text_printf(&key, "%u", c->image_numbers[index]);
    if (sampler)
        rp_object_write_members(&key, sampler);
    bool ok = rp_text_ok(&key, err) && (!extension || rp_index_put(&glb->extensions, extension, true, err));
    if (ok && !rp_index_has(&glb->textures, key.bytes)) {
        ok = rp_index_put(&glb->textures, key.bytes, glb->counts[RP_GLB_TEXTURES], err);
        rp_text *text = rp_glb_start_item(glb, RP_GLB_TEXTURES);
        if (sampler) {
            rp_text_printf(text, "\"sampler\":%u,", glb->counts[RP_GLB_SAMPLERS]);
            rp_text_add(&glb->lists[RP_GLB_SAMPLERS], glb->counts[RP_GLB_SAMPLERS]++ ? "," : "");
            rp_value_write(&glb->lists[RP_GLB_SAMPLERS], sampler);
        }
        if (extension)
            rp_text_printf(text, "\"extensions\":{\"%s\":{", extension);
        rp_text_printf(text, "\"source\":%u}%s", c->image_numbers[index] - 1, extension ? "}}" : "");
    }
    ok = ok && rp_object_set(use, "index",
                             rp_value_of_integer((int64_t)*rp_index_find(&glb->textures, key.bytes)), err);
    rp_value_free(sampler);
    rp_text_clear(&key);
    return ok;
}

static bool note_extensions(rp_index *names, const rp_value *object, rp_error *err)
{
    bool lists_them = object->key && strcmp(object->key, "extensions") == 0;
    for (size_t i = 0; i < rp_object_count(object); i++) {
        const rp_value *member = rp_object_at(object, i);
        if ((lists_them && !rp_index_has(names, member->key) &&
             !rp_index_put(names, member->key, false, err)) ||
            (strcmp(member->key, "extras") != 0 && !note_extensions(names, member, err)))
            return false;
    }
    return true;
}

static rp_value *describe_plain(const rp_material *m)
{
    const double *c = m->color;
    rp_value *gltf = RP_OBJECT(
        {"pbrMetallicRoughness",
         RP_OBJECT({"baseColorFactor", RP_LIST(rp_value_rounded(c[0], 6), rp_value_rounded(c[1], 6),
                                               rp_value_rounded(c[2], 6), rp_value_rounded(c[3], 6))},
                   {"metallicFactor", rp_value_rounded(m->metallic, 6)},
                   {"roughnessFactor", rp_value_rounded(m->roughness, 6)})});
    rp_error err;
    if (gltf && (c[3] == 1 || rp_object_set(gltf, "alphaMode", rp_value_of_text("BLEND"), &err)) &&
        (!m->double_sided || rp_object_set(gltf, "doubleSided", rp_value_of_bool(true), &err)))
        return gltf;
    rp_value_free(gltf);
    return NULL;
}

static bool add_material(carrier *c, const rp_material *material, rp_error *err)
{
    rp_value *gltf = material->gltf ? rp_value_clone(material->gltf) : describe_plain(material);
    bool ok = (gltf || rp_fail_memory(err)) && rp_material_visit_textures(gltf, carry_texture, c, err) &&
              note_extensions(&c->glb->extensions, gltf, err);
    if (ok) {
        rp_text *text = rp_glb_start_item(c->glb, RP_GLB_MATERIALS);
        rp_text_add(text, "\"name\":");
        rp_escape_json(text, material->name);
        rp_object_write_members(text, gltf);
        rp_text_add_char(text, '}');
    }
    rp_value_free(gltf);
    return ok;
}

static uint32_t *numbers_of(rp_glb *glb, const rp_model *look, rp_error *err)
{
    for (size_t i = 0; i < glb->looks.count; i++)
        if (glb->looks.items[i].model == look)
            return glb->looks.items[i].numbers;
    if (!RP_APPEND(&glb->looks, ((rp_glb_look){look, NULL}), err))
        return NULL;
    return glb->looks.items[glb->looks.count - 1].numbers =
               rp_alloc(2 + (look ? look->material_count + look->image_count : 0), sizeof(uint32_t), err);
}

uint32_t rp_glb_material(rp_glb *glb, const rp_glb_mesh *mesh, uint32_t material)
{
    uint32_t *numbers = numbers_of(glb, mesh->look, &glb->error);
    glb->failed |= !numbers;
    if (!numbers)
        return 0;
    size_t count = mesh->look ? mesh->look->material_count : 0;
    uint32_t *number = &numbers[material < count ? material : count + (material == RP_MESH_INSIDE)];
    if (!*number) {
        carrier c = {glb, mesh->look, numbers + count + 2};
        glb->failed |= !add_material(&c, rp_material_of(mesh->look, mesh->inside, material), &glb->error);
        *number = glb->counts[RP_GLB_MATERIALS];
    }
    return *number - 1;
}
