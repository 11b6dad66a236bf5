#include "model/model.h"

#include "base/input.h"
#include "base/memory.h"
#include "base/path.h"
#include "model/readers.h"

#include <string.h>

rp_node *rp_model_add_node(rp_model *model, const char *name, uint32_t parent, rp_error *err)
{
    if (model->node_count == RP_MODEL_MAX_NODES) {
        rp_error_set(err, "more than the limit of %d objects; join some", RP_MODEL_MAX_NODES);
        return NULL;
    }
    if (!RP_RESERVE(model->nodes, model->node_capacity, model->node_count + 1, err))
        return NULL;
    rp_node *node = &model->nodes[model->node_count++];
    *node = (rp_node){.name = rp_strdup(name, err), .parent = parent, .world = RP_AFFINE_IDENTITY};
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
    *material = (rp_material){rp_strdup(name, err), {0.8, 0.8, 0.8, 1}, 0, 0.8, RP_MESH_NONE};
    return material->name ? material : NULL;
}

bool rp_model_check_size(size_t triangles, size_t points, rp_error *err)
{
    return (triangles <= RP_MODEL_MAX_TRIANGLES && points <= RP_MODEL_MAX_POINTS) ||
           rp_fail(err, "more than the limit of %d triangles or %d vertices; simplify the mesh",
                   RP_MODEL_MAX_TRIANGLES, RP_MODEL_MAX_POINTS);
}

static bool check_has_faces(const rp_model *model, rp_error *err)
{
    for (size_t i = 0; i < model->node_count; i++)
        if (model->nodes[i].mesh.triangle_count > 0)
            return true;
    return rp_fail(err, "no faces, expected a mesh in OBJ, glTF or GLB");
}

static bool parse_model(rp_model *out, rp_text *bytes, rp_encoding *encoding, const char *folder,
                        rp_error *err)
{
    bool is_glb = strncmp(rp_text_string(bytes), "glTF", 4) == 0;
    if (!is_glb && !rp_text_decode(bytes, encoding, err))
        return !err->out_of_memory && rp_fail_in(err, "is not GLB, nor readable as OBJ or glTF");
    const char *text = rp_text_string(bytes);
    out->is_gltf = is_glb || text[strspn(text, " \t\r\n")] == '{';
    bool ok =
        out->is_gltf ? rp_gltf_parse(out, text, bytes->length, folder, err) : rp_obj_parse(out, text, err);
    if (ok && check_has_faces(out, err))
        return true;
    rp_model_clear(out);
    return false;
}

bool rp_model_read(rp_model *out, const char *path, rp_encoding *encoding, rp_error *err)
{
    *out = (rp_model){0};
    bool piped = rp_path_is_stream(path);
    rp_text bytes = {0};
    char *folder = rp_file_read(path, &bytes, err) ? rp_path_folder(piped ? "-" : path, err) : NULL;
    bool ok = folder && (parse_model(out, &bytes, encoding, folder, err) ||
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

void rp_model_clear(rp_model *model)
{
    for (size_t i = 0; i < model->node_count; i++) {
        free(model->nodes[i].name);
        rp_mesh_clear(&model->nodes[i].mesh);
    }
    for (size_t i = 0; i < model->material_count; i++)
        free(model->materials[i].name);
    for (size_t i = 0; i < model->image_count; i++)
        rp_text_clear(&model->images[i].bytes);
    free(model->nodes);
    free(model->materials);
    free(model->images);
    free(model->material_file);
    *model = (rp_model){0};
}
