#include "model/model.h"

#include "base/input.h"
#include "base/memory.h"
#include "base/path.h"
#include "model/readers.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { STL_HEADER_BYTES = 84, STL_FACE_BYTES = 50 };

rp_node *rp_model_add_node(rp_model *model, const char *name, uint32_t number, uint32_t parent,
                           rp_affine local, rp_error *err)
{
    rp_affine world = parent == RP_MESH_NONE ? local : rp_affine_compose(model->nodes[parent].world, local);
    bool is_near = rp_vec3_within(world.offset, RP_MODEL_MAX_COORDINATE);
    for (int i = 0; i < 3; i++)
        is_near = is_near && rp_vec3_within(world.linear.row[i], RP_MODEL_MAX_COORDINATE);
    if (!is_near) {
        rp_error_set(err, "nodes[%u] reaches further than %g from the origin", number,
                     RP_MODEL_MAX_COORDINATE);
        return NULL;
    }
    if (model->node_count == RP_MODEL_MAX_NODES) {
        rp_error_set(err, "more than the limit of %d objects; join some", RP_MODEL_MAX_NODES);
        return NULL;
    }
    if (!RP_RESERVE(model->nodes, model->node_capacity, model->node_count + 1, err))
        return NULL;
    rp_node *node = &model->nodes[model->node_count++];
    *node = (rp_node){rp_strdup(name, err),      parent, number,
                      rp_trs_from_affine(local), world,  .from_bind = RP_AFFINE_IDENTITY};
    return node->name ? node : NULL;
}

rp_material *rp_model_add_material(rp_model *model, const char *name, rp_error *err)
{
    if (model->material_count == RP_MODEL_MAX_MATERIALS) {
        rp_error_set(err, "more than the limit of %d materials; join some", RP_MODEL_MAX_MATERIALS);
        return NULL;
    }
    if (!RP_RESERVE(model->materials, model->material_capacity, model->material_count + 1, err))
        return NULL;
    rp_material *material = &model->materials[model->material_count++];
    *material = (rp_material){rp_strdup(name, err), {0.8, 0.8, 0.8, 1}, 0, 0.8, .image = RP_MESH_NONE};
    return material->name ? material : NULL;
}

rp_animation *rp_model_add_clip(rp_model *model, const char *name, rp_error *err)
{
    if (!RP_RESERVE(model->clips, model->clip_capacity, model->clip_count + 1, err))
        return NULL;
    rp_animation *clip = &model->clips[model->clip_count++];
    *clip = (rp_animation){.name = rp_strdup(name, err)};
    return clip->name ? clip : NULL;
}

float *rp_model_add_keys(rp_model *model, size_t count, rp_error *err)
{
    if (!RP_RESERVE(model->keys, model->keys_capacity, model->keys_count + 1, err))
        return NULL;
    float *numbers = rp_alloc(count, sizeof *numbers, err);
    if (numbers)
        model->keys[model->keys_count++] = (rp_keys){numbers, count};
    return numbers;
}

bool rp_model_add_channel(rp_model *model, rp_channel channel, rp_error *err)
{
    rp_animation *clip = &model->clips[model->clip_count - 1];
    const rp_keys *times = &model->keys[channel.times_s];
    const rp_keys *values = &model->keys[channel.values];
    for (size_t i = 0; i < times->count + values->count; i++)
        if (!(fabsf(i < times->count ? times->numbers[i] : values->numbers[i - times->count]) <=
              RP_MODEL_MAX_COORDINATE))
            return rp_fail(err, "the clip \"%s\" has a key that is not a number within %g of 0", clip->name,
                           RP_MODEL_MAX_COORDINATE);
    bool is_cubic = channel.interpolation == RP_CUBIC_SPLINE;
    for (size_t i = 0; i < times->count; i++) {
        float *time_s = &times->numbers[i];
        if (i == 0 ? !(*time_s >= 0) : !(*time_s > time_s[-1]))
            *time_s = i == 0 ? 0 : nextafterf(time_s[-1] + 1e-6F, INFINITY);
        if (channel.property == RP_ROTATION) {
            float *q = model->keys[channel.values].numbers + (is_cubic ? 12 * i + 4 : 4 * i);
            rp_quat unit = rp_quat_unit((rp_quat){q[0], q[1], q[2], q[3]});
            memcpy(q, (float[]){(float)unit.x, (float)unit.y, (float)unit.z, (float)unit.w}, 4 * sizeof *q);
        }
    }
    clip->duration_s = fmax(clip->duration_s, times->numbers[times->count - 1]);
    return RP_APPEND(&clip->channels, channel, err);
}

static bool check_has_faces(const rp_model *model, rp_error *err)
{
    for (size_t i = 0; i < model->node_count; i++)
        if (model->nodes[i].mesh.triangle_count > 0)
            return true;
    return rp_fail(err, "no faces, expected a mesh in glTF, GLB, FBX, STL or OBJ");
}

/* It has no mark, but its length follows from the count of its faces. Some writers add a few bytes. */
static bool is_binary_stl(rp_bytes *file)
{
    if (file->size <= STL_HEADER_BYTES)
        return false;
    const unsigned char *count = file->start + STL_HEADER_BYTES - 4;
    uint64_t size = STL_HEADER_BYTES +
                    STL_FACE_BYTES * (count[0] | count[1] << 8 | count[2] << 16 | (uint64_t)count[3] << 24);
    if (size > file->size || file->size - size >= STL_FACE_BYTES)
        return false;
    file->size = size;
    return true;
}

/* Files that people take for a model that we can read. */
static bool check_is_no_other(const char *start, rp_error *err)
{
    static const char *const others[][2] = {
        {"version https://git-lfs", "a Git LFS pointer; run git lfs pull"},
        {"BLENDER", "a Blender file; export it as GLB"},
        {"PK\3\4", "a ZIP archive; unpack it, or export the model as GLB"},
        {"<", "XML or a web page; export the model as GLB"},
        {"ply", "PLY; export it as GLB"}};
    for (size_t i = 0; i < RP_COUNT(others); i++)
        if (strncmp(start, others[i][0], strlen(others[i][0])) == 0)
            return rp_fail(err, "is %s", others[i][1]);
    return true;
}

static bool parse_by_content(rp_reading *reading, rp_text *bytes, rp_encoding *encoding, rp_error *err)
{
    rp_bytes file = rp_bytes_of(bytes);
    const char *text = rp_text_string(bytes);
    if (strncmp(text, "glTF", 4) == 0)
        return rp_gltf_parse(reading, file, err);
    if (strncmp(text, "Kaydara FBX Binary", 18) == 0)
        return rp_assimp_parse(reading, file, "fbx", err);
    if (is_binary_stl(&file))
        return rp_assimp_parse(reading, file, "stl", err);
    if (!check_is_no_other(text, err))
        return false;
    if (!rp_text_decode(bytes, encoding, err))
        return !err->out_of_memory &&
               rp_fail_in(err, "is not GLB, FBX or a whole STL file, nor readable as OBJ or glTF");
    text = rp_text_string(bytes);
    text += strspn(text, " \t\r\n");
    file = (rp_bytes){(const unsigned char *)text, strlen(text)};
    if (*text == '{')
        return rp_gltf_parse(reading, rp_bytes_of(bytes), err);
    if (strncasecmp(text, "solid", 5) == 0) {
        for (char *c = bytes->bytes; *c; c++) /* assimp knows its words in lower case only */
            *c = (char)tolower((unsigned char)*c);
        return rp_assimp_parse(reading, file, "stl", err);
    }
    if ((*text == ';' || *text == 'F') && strstr(text, "FBXHeaderExtension"))
        return rp_assimp_parse(reading, file, "fbx", err);
    return rp_obj_parse(reading, rp_text_string(bytes), err);
}

bool rp_model_parse(rp_model *out, rp_text *bytes, rp_encoding *encoding, const char *folder, rp_error *err)
{
    *out = (rp_model){0};
    rp_reading reading = {.model = out, .folder = folder};
    bool ok = parse_by_content(&reading, bytes, encoding, err) && check_has_faces(out, err);
    rp_index_clear(&reading.images);
    if (!ok)
        rp_model_clear(out);
    return ok;
}

bool rp_model_read(rp_model *out, const char *path, rp_encoding *encoding, rp_error *err)
{
    *out = (rp_model){0};
    bool piped = rp_path_is_stream(path);
    rp_text bytes = {0};
    char *folder = rp_file_read(path, &bytes, err) ? rp_path_folder(piped ? "-" : path, err) : NULL;
    bool ok = folder && (rp_model_parse(out, &bytes, encoding, folder, err) ||
                         rp_fail_in(err, "%s", piped ? "stdin" : path));
    free(folder);
    rp_text_clear(&bytes);
    return ok;
}

bool rp_model_merge(rp_mesh *out, const rp_model *model, rp_affine map, rp_error *err)
{
    for (size_t i = 0; i < model->node_count; i++)
        if (!rp_mesh_append(out, &model->nodes[i].mesh, map, err))
            return false;
    return true;
}

rp_box rp_model_bounds(const rp_model *model)
{
    rp_box bounds = RP_BOX_EMPTY;
    for (size_t i = 0; i < model->node_count; i++)
        bounds = rp_box_union(bounds, rp_mesh_bounds(&model->nodes[i].mesh));
    return bounds;
}

bool rp_model_is_skinned(const rp_model *model)
{
    for (size_t i = 0; i < model->node_count; i++)
        if (model->nodes[i].skin && model->nodes[i].mesh.triangle_count > 0)
            return true;
    return false;
}

void rp_morphs_free(rp_morph *morphs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free(morphs[i].name);
        free(morphs[i].shifts);
    }
    free(morphs);
}

void rp_model_clear(rp_model *model)
{
    for (size_t i = 0; i < model->node_count; i++) {
        rp_node *node = &model->nodes[i];
        free(node->name);
        free(node->skin);
        rp_mesh_clear(&node->mesh);
        rp_morphs_free(node->morphs, node->morph_count);
    }
    for (size_t i = 0; i < model->material_count; i++) {
        free(model->materials[i].name);
        rp_value_free(model->materials[i].gltf);
    }
    for (size_t i = 0; i < model->image_count; i++)
        rp_text_clear(&model->images[i].bytes);
    for (size_t i = 0; i < model->clip_count; i++) {
        free(model->clips[i].name);
        free(model->clips[i].channels.items);
    }
    for (size_t i = 0; i < model->keys_count; i++)
        free(model->keys[i].numbers);
    free(model->nodes);
    free(model->materials);
    free(model->images);
    free(model->clips);
    free(model->keys);
    free(model->material_file);
    free(model->first_lost);
    *model = (rp_model){0};
}
