/* gltf_draco.c - Draco has no interface for C, so assimp decodes it. It is given a glTF file of one
 * primitive, in which every attribute but the position is called a colour of floats: those it hands back
 * untouched. */
#include "base/memory.h"
#include "model/assimp.h"
#include "model/gltf.h"

#include <limits.h>

typedef struct batch {
    const rp_gltf_attribute *attributes[1 + AI_MAX_NUMBER_OF_COLOR_SETS]; /* the position first */
    int ids[1 + AI_MAX_NUMBER_OF_COLOR_SETS];
    double
        wholes[1 + AI_MAX_NUMBER_OF_COLOR_SETS]; /* of normalised integers, what stands for 1; otherwise 0 */
    size_t count;
} batch;

static void add_attributes(rp_text *json, const batch *b, bool by_id)
{
    rp_text_printf(json, "\"attributes\":{\"POSITION\":%d", by_id ? b->ids[0] : 1);
    for (size_t i = 1; i < b->count; i++)
        rp_text_printf(json, ",\"COLOR_%zu\":%d", i - 1, by_id ? b->ids[i] : (int)i + 1);
    rp_text_add_char(json, '}');
}

static void describe(rp_text *json, const batch *b, size_t size, size_t index_count)
{
    rp_text_printf(
        json,
        "{\"asset\":{\"version\":\"2.0\"},\"extensionsUsed\":[\"KHR_draco_mesh_compression\"],\"scene\":0,"
        "\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],\"buffers\":[{\"uri\":\"" RP_ASSIMP_COMPANION
        "\",\"byteLength\":%zu}],\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu}],"
        "\"accessors\":[{\"componentType\":%d,\"type\":\"SCALAR\",\"count\":%zu}",
        size, size, RP_GLTF_UINT16, index_count);
    for (size_t i = 0; i < b->count; i++)
        rp_text_printf(json, ",{\"componentType\":%d,\"type\":\"VEC%zu\",\"count\":%zu}", RP_GLTF_FLOAT,
                       b->attributes[i]->values->width, b->attributes[i]->values->count);
    rp_text_add(json, "],\"meshes\":[{\"primitives\":[{\"indices\":0,");
    add_attributes(json, b, false);
    rp_text_add(json, ",\"extensions\":{\"KHR_draco_mesh_compression\":{\"bufferView\":0,");
    add_attributes(json, b, true);
    rp_text_add(json, "}}}]}]}");
}

/* Draco scales normalised integers down only if the encoder told it that they are. */
static bool take_values(rp_gltf_values *values, const float *numbers, size_t stride, double whole)
{
    double largest = 0;
    size_t count = values->count * values->width;
    for (size_t i = 0; i < count; i++) {
        values->items[i] = numbers[i / values->width * stride + i % values->width];
        if (!(fabs(values->items[i]) <= RP_MODEL_MAX_COORDINATE))
            return false;
        largest = fmax(largest, fabs(values->items[i]));
    }
    for (size_t i = 0; whole > 0 && largest > 1 && i < count; i++)
        values->items[i] /= whole;
    return true;
}

static bool take_mesh(const struct aiScene *scene, const batch *b, rp_gltf_values *indices)
{
    const struct aiMesh *mesh = scene->mNumMeshes == 1 ? scene->mMeshes[0] : NULL;
    if (!mesh || 3 * (size_t)mesh->mNumFaces != indices->count)
        return false;
    for (size_t i = 0; i < indices->count; i++) {
        const struct aiFace *face = &mesh->mFaces[i / 3];
        if (face->mNumIndices != 3)
            return false;
        indices->items[i] = face->mIndices[i % 3];
    }
    for (size_t i = 0; i < b->count; i++) {
        const float *numbers = i == 0 ? (const float *)mesh->mVertices : (const float *)mesh->mColors[i - 1];
        rp_gltf_values *values = b->attributes[i]->values;
        if (!numbers || values->count != mesh->mNumVertices ||
            !take_values(values, numbers, i == 0 ? 3 : 4, b->wholes[i]))
            return false;
    }
    return true;
}

static bool decode(const batch *b, rp_bytes packed, rp_gltf_values *indices, rp_error *err)
{
    if (b->attributes[0]->values->count > UINT16_MAX + 1) /* assimp 5.2 loses wider indices */
        return rp_fail(
            err,
            "more than the limit of %d vertices in one Draco primitive; split it, or export it without Draco",
            UINT16_MAX + 1);
    rp_text json = {0};
    rp_assimp assimp = {0};
    describe(&json, b, packed.size, indices->count);
    bool ok = rp_text_ok(&json, err) &&
              (rp_assimp_open(&assimp, "gltf", rp_bytes_of(&json), packed, err) ||
               rp_fail_in(err, "its Draco data cannot be decoded")) &&
              (take_mesh(assimp.scene, b, indices) ||
               rp_fail(err, "its Draco data does not match its accessors; export it again"));
    rp_assimp_close(&assimp);
    rp_text_clear(&json);
    return ok;
}

static bool measure(rp_gltf *gltf, const rp_value *owner, const rp_where *in, const char *key,
                    const char *shapes, rp_gltf_values *values, double *whole, rp_error *err)
{
    static const double wholes[] = {INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX, 0, 0, 0};
    rp_gltf_item accessor;
    int type = RP_GLTF_FLOAT;
    bool is_normalised = false;
    bool ok = rp_field_require(owner, in, key, "the index of an accessor", err) &&
              rp_gltf_follow(gltf, owner, in, key, "accessors", &accessor, err) &&
              rp_gltf_measure(gltf, &accessor, shapes, values, err) &&
              rp_field_integer(accessor.json, &accessor.at, "componentType", RP_GLTF_INT8, RP_GLTF_FLOAT,
                               &type, err) &&
              rp_field_bool(accessor.json, &accessor.at, "normalized", &is_normalised, err);
    *whole = ok && is_normalised ? wholes[type - RP_GLTF_INT8] : 0;
    return ok;
}

bool rp_gltf_read_draco(rp_gltf *gltf, const rp_value *primitive, const rp_where *in,
                        const rp_gltf_attribute *attributes, size_t count, rp_gltf_values *indices,
                        rp_error *err)
{
    const rp_value *draco = rp_gltf_extension(primitive, "KHR_draco_mesh_compression"),
                   *ids = rp_field(draco, "attributes");
    const rp_where *at = RP_IN_KEY(in, draco->key);
    rp_bytes packed;
    batch b = {0};
    bool ok = rp_gltf_read_view(gltf, draco, at, &packed, err) &&
              rp_field_require(ids, at, attributes->key, "an id", err) &&
              measure(gltf, primitive, in, "indices", "SCALAR", indices, b.wholes, err);
    for (const rp_gltf_attribute *a = attributes; ok && a < attributes + count; a++) {
        if (rp_field(ids, a->key)) {
            ok = rp_field_integer(ids, at, a->key, 0, INT_MAX, &b.ids[b.count], err) &&
                 measure(gltf, rp_field(primitive, "attributes"), RP_IN_KEY(in, "attributes"), a->key,
                         a->shapes, a->values, &b.wholes[b.count], err);
            b.attributes[b.count++] = a;
        }
        if (ok && (b.count == RP_COUNT(b.ids) || a + 1 == attributes + count)) {
            ok = decode(&b, packed, indices, err) || rp_fail_in_field(err, in);
            b.count = 1;
        }
    }
    return ok;
}
