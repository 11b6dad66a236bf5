/* assimp_material.c - the materials of FBX and MTL files, in glTF's terms. */
#include "base/library.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/path.h"
#include "model/assimp.h"

#include <string.h>

enum { RED, GREEN, BLUE, ALPHA, CLAMP_TO_EDGE = 33071 };

typedef struct converter {
    const rp_assimp *assimp;
    const struct aiMaterial *source;
    const char *subfolder;
    rp_reading *reading;
    rp_value *gltf, *surface;
} converter;

typedef struct map {
    uint32_t image; /* RP_MESH_NONE if there is none */
    enum aiTextureType type;
} map;

struct aiString rp_assimp_material_name(const rp_assimp *assimp, const struct aiMaterial *source)
{
    struct aiString name = {0};
    RP_CALL(assimp->library, aiGetMaterialString)(source, AI_MATKEY_NAME, &name);
    return name;
}

static bool get_numbers(const converter *c, const char *key, unsigned type, unsigned index, float *numbers,
                        unsigned count)
{
    return RP_CALL(c->assimp->library, aiGetMaterialFloatArray)(c->source, key, type, index, numbers,
                                                                &count) == aiReturn_SUCCESS;
}

static rp_value *share(double number)
{
    return rp_value_rounded(number >= 0 ? fmin(number, 1) : 0, 6);
}

/* "*3" is the fourth picture inside the file. Others that are inside it keep the name of their file. */
static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *name)
{
    for (unsigned i = 0; i < scene->mNumTextures; i++)
        if (*name == '*' ? strtoul(name + 1, NULL, 10) == i
                         : strcmp(scene->mTextures[i]->mFilename.data, name) == 0)
            return scene->mTextures[i]->mHeight == 0 ? scene->mTextures[i] : NULL;
    return NULL;
}

/* Programs differ in the slot that they give a map. */
static bool find_map(converter *c, enum aiTextureType usual, enum aiTextureType other, map *found,
                     rp_error *err)
{
    __typeof__(&aiGetMaterialString) get = RP_CALL(c->assimp->library, aiGetMaterialString);
    struct aiString name;
    *found = (map){RP_MESH_NONE, usual};
    if (get(c->source, _AI_MATKEY_TEXTURE_BASE, usual, 0, &name) != aiReturn_SUCCESS &&
        get(c->source, _AI_MATKEY_TEXTURE_BASE, found->type = other, 0, &name) != aiReturn_SUCCESS)
        return true;
    const struct aiTexture *embedded = find_embedded(c->assimp->scene, name.data);
    rp_bytes bytes =
        embedded ? (rp_bytes){(const unsigned char *)embedded->pcData, embedded->mWidth} : (rp_bytes){0};
    char *path = rp_format(err, "%s%s", c->subfolder, name.data);
    bool ok = path && (name.length == 0 ||
                       rp_reading_image(c->reading, path, embedded ? &bytes : NULL, &found->image, err));
    free(path);
    return ok;
}

static bool use_map(const converter *c, rp_value *owner, const char *key, map used, rp_error *err)
{
    if (used.image == RP_MESH_NONE)
        return true;
    float place[5] = {0, 0, 1, 1, 0}, set = 0,
          wrapping = aiTextureMapMode_Wrap; /* offset, scale and rotation */
    get_numbers(c, AI_MATKEY_UVTRANSFORM(used.type, 0), place, RP_COUNT(place));
    get_numbers(c, AI_MATKEY_UVWSRC(used.type, 0), &set, 1);
    get_numbers(c, AI_MATKEY_MAPPINGMODE_U(used.type, 0), &wrapping, 1);
    rp_value *use = RP_OBJECT({"index", rp_value_of_integer(used.image)});
    bool ok = rp_object_set(owner, key, use, err);
    if (ok && set > 0 && set < RP_UV_SETS)
        ok = rp_object_set(use, "texCoord", rp_value_of_integer((int)set), err);
    if (ok && wrapping == aiTextureMapMode_Clamp)
        ok = rp_object_set(use, "sampler",
                           RP_OBJECT({"wrapS", rp_value_of_integer(CLAMP_TO_EDGE)},
                                     {"wrapT", rp_value_of_integer(CLAMP_TO_EDGE)}),
                           err);
    if (!ok || (place[0] == 0 && place[1] == 0 && place[2] == 1 && place[3] == 1) ||
        !isfinite(place[0] + place[1] + place[2] + place[3]))
        return ok;
    rp_value *transform = RP_OBJECT(
        {"offset", RP_LIST(rp_value_rounded(place[0], 6), rp_value_rounded(1 - place[1] - place[3], 6))},
        {"scale", RP_LIST(rp_value_rounded(place[2], 6), rp_value_rounded(place[3], 6))});
    return rp_object_set(use, "extensions", RP_OBJECT({"KHR_texture_transform", transform}), err);
}

/* Leaves *pixels zeroed if there is no map, or it is lost. */
static bool decode(converter *c, map wanted, rp_pixels *pixels, rp_error *err)
{
    rp_error why = {0};
    *pixels = (rp_pixels){0};
    if (wanted.image == RP_MESH_NONE ||
        rp_image_decode(pixels, &c->reading->model->images[wanted.image], &why))
        return true;
    rp_error_prefix(&why, "a texture of %s", rp_assimp_material_name(c->assimp, c->source).data);
    return rp_reading_lose(c->reading, &why, err);
}

static bool add_pixels(converter *c, const rp_pixels *pixels, map *made, rp_error *err)
{
    rp_model *model = c->reading->model;
    if (!RP_RESERVE(model->images, model->image_capacity, model->image_count + 1, err))
        return false;
    made->image = (uint32_t)model->image_count++;
    model->images[made->image] = (rp_model_image){0};
    return rp_image_encode(&model->images[made->image], pixels, err) &&
           rp_reading_count_bytes(c->reading, model->images[made->image].bytes.length, err);
}

static size_t area_of(const rp_pixels *pixels)
{
    return (size_t)pixels->width * (size_t)pixels->height;
}

static bool has_alpha(const rp_pixels *pixels)
{
    for (size_t i = 0; i < area_of(pixels); i++)
        if (pixels->rgba[i][ALPHA] < UINT8_MAX)
            return true;
    return false;
}

/* glTF keeps opacity, roughness and metalness as channels of other maps. A map that was not there starts
 * white. */
static bool pack(converter *c, map *into, int channel, map from, rp_error *err)
{
    rp_pixels grey, packed = {0};
    bool ok = decode(c, from, &grey, err) && (!grey.rgba || decode(c, *into, &packed, err));
    if (ok && grey.rgba && !packed.rgba) {
        packed = (rp_pixels){rp_alloc(area_of(&grey), sizeof *packed.rgba, err), grey.width, grey.height};
        ok = packed.rgba != NULL;
        into->type = from.type;
        if (ok)
            memset(packed.rgba, UINT8_MAX, area_of(&packed) * sizeof *packed.rgba);
    }
    if (ok && grey.rgba) {
        int source = channel == ALPHA && has_alpha(&grey) ? ALPHA : RED;
        for (int64_t y = 0; y < packed.height; y++)
            for (int64_t x = 0; x < packed.width; x++)
                packed.rgba[y * packed.width + x][channel] =
                    grey.rgba[y * grey.height / packed.height * grey.width + x * grey.width / packed.width]
                             [source];
        ok = add_pixels(c, &packed, into, err);
    }
    free(grey.rgba);
    free(packed.rgba);
    return ok;
}

/* The bump slot holds either a normal map, which is blue, or heights, which are grey. */
static bool heights_to_normals(converter *c, map *bumps, rp_error *err)
{
    const double steepness = 4.0 / UINT8_MAX;
    rp_pixels p = {0};
    bool ok = bumps->type != aiTextureType_HEIGHT || decode(c, *bumps, &p, err);
    size_t count = area_of(&p), width = (size_t)p.width, blue = 0;
    for (size_t i = 0; i < count; i++)
        blue += p.rgba[i][BLUE] > p.rgba[i][RED] + UINT8_MAX / 8;
    if (ok && 2 * blue < count) {
        for (size_t i = 0; i < count; i++)
            p.rgba[i][ALPHA] = p.rgba[i][RED];
        for (size_t i = 0; i < count; i++) {
            double here = p.rgba[i][ALPHA], right = p.rgba[i - i % width + (i + 1) % width][ALPHA],
                   below = p.rgba[(i + width) % count][ALPHA];
            rp_vec3 normal =
                rp_vec3_unit((rp_vec3){(here - right) * steepness, (below - here) * steepness, 1});
            for (int axis = 0; axis < 3; axis++)
                p.rgba[i][axis] = (uint8_t)lround((rp_vec3_at(normal, axis) + 1) * UINT8_MAX / 2);
        }
        for (size_t i = 0; i < count; i++)
            p.rgba[i][ALPHA] = UINT8_MAX;
        ok = add_pixels(c, &p, bumps, err);
    }
    free(p.rgba);
    return ok;
}

/* As in modelling programs, a map stands in place of its colour. */
static bool convert_color(converter *c, rp_error *err)
{
    float color[3] = {0.8F, 0.8F, 0.8F}, opacity = 1;
    map base, see_through;
    if (!find_map(c, aiTextureType_DIFFUSE, aiTextureType_BASE_COLOR, &base, err) ||
        !find_map(c, aiTextureType_OPACITY, aiTextureType_OPACITY, &see_through, err))
        return false;
    if (base.image != RP_MESH_NONE)
        color[RED] = color[GREEN] = color[BLUE] = 1;
    else if (!get_numbers(c, AI_MATKEY_BASE_COLOR, color, 3))
        get_numbers(c, AI_MATKEY_COLOR_DIFFUSE, color, 3);
    /* Writers that mix up opacity and transparency give 0, and nobody models what cannot be seen. */
    if (!get_numbers(c, AI_MATKEY_OPACITY, &opacity, 1) || opacity == 0)
        opacity = 1;
    bool blends = opacity < 1 || see_through.image != RP_MESH_NONE;
    return (see_through.image == base.image || pack(c, &base, ALPHA, see_through, err)) &&
           rp_object_set(c->surface, "baseColorFactor",
                         RP_LIST(share(color[RED]), share(color[GREEN]), share(color[BLUE]), share(opacity)),
                         err) &&
           use_map(c, c->surface, "baseColorTexture", base, err) &&
           (!blends || rp_object_set(c->gltf, "alphaMode", rp_value_of_text("BLEND"), err));
}

static bool convert_finish(converter *c, rp_error *err)
{
    float metallic = 0, roughness = 0, shininess = 0;
    map rough, metal, both = {.image = RP_MESH_NONE};
    get_numbers(c, AI_MATKEY_METALLIC_FACTOR, &metallic, 1);
    get_numbers(c, AI_MATKEY_SHININESS, &shininess, 1);
    if (!get_numbers(c, AI_MATKEY_ROUGHNESS_FACTOR, &roughness, 1) || (roughness == 1 && shininess > 0))
        roughness = 1 - sqrtf(shininess / 1000); /* as Blender writes it */
    return find_map(c, aiTextureType_DIFFUSE_ROUGHNESS, aiTextureType_SHININESS, &rough, err) &&
           find_map(c, aiTextureType_METALNESS, aiTextureType_METALNESS, &metal, err) &&
           pack(c, &both, GREEN, rough, err) && pack(c, &both, BLUE, metal, err) &&
           rp_object_set(c->surface, "metallicFactor", share(metal.image == RP_MESH_NONE ? metallic : 1),
                         err) &&
           rp_object_set(c->surface, "roughnessFactor", share(rough.image == RP_MESH_NONE ? roughness : 1),
                         err) &&
           use_map(c, c->surface, "metallicRoughnessTexture", both, err);
}

static bool convert_lighting(converter *c, rp_error *err)
{
    float glow[3] = {0};
    map emissive, normal, occlusion, specular;
    if (!find_map(c, aiTextureType_EMISSIVE, aiTextureType_EMISSION_COLOR, &emissive, err) ||
        !find_map(c, aiTextureType_NORMALS, aiTextureType_HEIGHT, &normal, err) ||
        !find_map(c, aiTextureType_AMBIENT_OCCLUSION, aiTextureType_LIGHTMAP, &occlusion, err) ||
        !find_map(c, aiTextureType_SPECULAR, aiTextureType_SPECULAR, &specular, err) ||
        !heights_to_normals(c, &normal, err))
        return false;
    get_numbers(c, AI_MATKEY_COLOR_EMISSIVE, glow, 3);
    if (emissive.image != RP_MESH_NONE)
        glow[RED] = glow[GREEN] = glow[BLUE] = 1;
    bool ok = rp_object_set(c->gltf, "emissiveFactor",
                            RP_LIST(share(glow[RED]), share(glow[GREEN]), share(glow[BLUE])), err) &&
              use_map(c, c->gltf, "emissiveTexture", emissive, err) &&
              use_map(c, c->gltf, "normalTexture", normal, err) &&
              use_map(c, c->gltf, "occlusionTexture", occlusion, err);
    if (!ok || specular.image == RP_MESH_NONE)
        return ok;
    rp_value *shine = rp_value_new(RP_VALUE_OBJECT);
    return rp_object_set(c->gltf, "extensions", RP_OBJECT({"KHR_materials_specular", shine}), err) &&
           use_map(c, shine, "specularColorTexture", specular, err);
}

bool rp_assimp_material(rp_material *material, const rp_assimp *assimp, const struct aiMaterial *source,
                        const char *subfolder, rp_reading *reading, rp_error *err)
{
    converter c = {assimp, source, subfolder, reading, .surface = rp_value_new(RP_VALUE_OBJECT)};
    /* Neither format can say so, and the programs that write them show both sides. */
    c.gltf = RP_OBJECT({"pbrMetallicRoughness", c.surface}, {"doubleSided", rp_value_of_bool(true)});
    if (c.gltf ? convert_color(&c, err) && convert_finish(&c, err) && convert_lighting(&c, err)
               : rp_fail_memory(err))
        return rp_material_describe(material, c.gltf, NULL, err);
    rp_value_free(c.gltf);
    return false;
}

/* assimp reads an MTL file only on behalf of an OBJ file. */
static bool apply_mtl(rp_reading *reading, const rp_text *text, const char *subfolder, const rp_index *named,
                      rp_error *err)
{
    static const char obj[] = "mtllib " RP_ASSIMP_COMPANION "\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    rp_assimp assimp;
    bool ok = rp_assimp_open(&assimp, "obj", (rp_bytes){(const unsigned char *)obj, sizeof obj - 1},
                             rp_bytes_of(text), err);
    for (unsigned i = 0; ok && i < assimp.scene->mNumMaterials; i++) {
        const size_t *place =
            rp_index_find(named, rp_assimp_material_name(&assimp, assimp.scene->mMaterials[i]).data);
        ok = !place || rp_assimp_material(&reading->model->materials[*place], &assimp,
                                          assimp.scene->mMaterials[i], subfolder, reading, err);
    }
    rp_assimp_close(&assimp);
    return ok;
}

static bool read_mtl(rp_reading *reading, const char *name, const rp_index *named, rp_error *err)
{
    rp_text text = {0}, found = {0};
    rp_error why = {0};
    bool ok = rp_reading_search(reading, name, &text, &found, &why) && rp_text_decode(&text, NULL, &why);
    if (ok) {
        rp_text_add_char(&text, '\n');
        rp_text_truncate(&found, (size_t)(rp_path_name(found.bytes) - found.bytes));
        ok = rp_text_ok(&text, &why) && apply_mtl(reading, &text, found.bytes, named, &why);
    }
    rp_text_clear(&text);
    rp_text_clear(&found);
    rp_error_prefix(&why, "%s", name);
    return ok || rp_reading_lose(reading, &why, err);
}

bool rp_mtl_read(rp_reading *reading, const rp_index *named, rp_error *err)
{
    char *names = rp_strdup(reading->model->material_file, err);
    bool ok = names != NULL;
    for (char *rest = names; ok && *rest;)
        ok = read_mtl(reading, rp_mtllib_next(&rest), named, err);
    free(names);
    return ok;
}
