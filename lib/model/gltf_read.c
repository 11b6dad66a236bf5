/* gltf_read.c - the nodes, meshes and materials of a glTF scene, at rest. */
#include "base/memory.h"
#include "model/gltf.h"
#include "model/readers.h"

#include <string.h>

enum { TRIANGLES = 4, TRIANGLE_STRIP = 5, TRIANGLE_FAN = 6 };

typedef struct reader {
    rp_gltf gltf;
    rp_model *model;
    rp_gltf_values points, normals, uvs, indices;
    rp_mesh primitive;
    size_t triangle_total, point_total;
    bool *placed; /* for each node of the file */
    struct {
        uint32_t *items; /* the node of the file behind each of the model's */
        size_t count, capacity;
    } sources;
} reader;

static const char *media_type(const rp_text *image)
{
    const char *bytes = rp_text_string(image);
    return strncmp(bytes, "\x89PNG", 4) == 0        ? "image/png"
           : strncmp(bytes, "\xFF\xD8\xFF", 3) == 0 ? "image/jpeg"
                                                    : NULL;
}

/* A texture that cannot be had is no reason to refuse the shape, so only a lack of memory fails. */
static bool read_base_image(reader *r, const rp_value *surface, rp_material *material, rp_error *err)
{
    const rp_value *use = rp_field(surface, "baseColorTexture");
    rp_gltf_item texture, source;
    if (!rp_gltf_follow(&r->gltf, use, NULL, "index", "textures", &texture, err) ||
        !rp_gltf_follow(&r->gltf, texture.json, NULL, "source", "images", &source, err) || !source.json ||
        rp_value_number(rp_field(use, "texCoord")) != 0)
        return true;
    rp_model_image *image = &r->model->images[source.at.index];
    if (!image->media_type) {
        rp_error unreadable = {0};
        if (rp_gltf_read_image(&r->gltf, &source, &image->bytes, &unreadable))
            image->media_type = media_type(&image->bytes);
        if (unreadable.out_of_memory)
            return rp_fail_memory(err);
    }
    if (image->media_type)
        material->image = (uint32_t)source.at.index;
    else
        rp_text_clear(&image->bytes);
    return true;
}

static bool read_material(reader *r, const rp_value *json, const rp_where *in, rp_error *err)
{
    const char *name = "";
    rp_material *material =
        rp_field_string(json, in, "name", &name, err) ? rp_model_add_material(r->model, name, err) : NULL;
    if (!material)
        return false;
    *material = (rp_material){material->name, {1, 1, 1, 1}, 1, 1, RP_MESH_NONE};
    const rp_value *surface = rp_field(json, "pbrMetallicRoughness");
    const rp_where *at = RP_IN_KEY(in, "pbrMetallicRoughness");
    return rp_field_numbers(surface, at, "baseColorFactor", 0, 1, material->color, 4, err) &&
           rp_field_number(surface, at, "metallicFactor", 0, 1, &material->metallic, err) &&
           rp_field_number(surface, at, "roughnessFactor", 0, 1, &material->roughness, err) &&
           read_base_image(r, surface, material, err);
}

static bool read_materials(reader *r, rp_error *err)
{
    size_t image_count = rp_list_count(rp_field(r->gltf.root, "images"));
    r->model->images = rp_alloc(image_count, sizeof *r->model->images, err);
    if (!r->model->images)
        return false;
    r->model->image_count = image_count;
    const rp_value *materials = rp_field(r->gltf.root, "materials");
    for (size_t i = 0; i < rp_list_count(materials); i++)
        if (!read_material(r, rp_list_at(materials, i), RP_IN_INDEX(RP_IN_KEY(NULL, "materials"), i), err))
            return false;
    return true;
}

static bool read_vertices(reader *r, const rp_value *primitive, const rp_where *in, rp_error *err)
{
    const rp_value *attributes = rp_field(primitive, "attributes");
    const rp_where *at = RP_IN_KEY(in, "attributes");
    if (!rp_gltf_read_accessor(&r->gltf, attributes, at, "POSITION", 3, &r->points, err) ||
        !rp_gltf_read_accessor(&r->gltf, attributes, at, "NORMAL", 3, &r->normals, err) ||
        !rp_gltf_read_accessor(&r->gltf, attributes, at, "TEXCOORD_0", 2, &r->uvs, err))
        return false;
    size_t count = r->points.count;
    if ((r->normals.count && r->normals.count != count) || (r->uvs.count && r->uvs.count != count))
        return rp_fail_field(err, at, attributes, "the same count in each accessor");
    bool ok = rp_model_check_size(r->triangle_total, r->point_total += count, err);
    for (size_t i = 0; ok && i < count; i++)
        ok = rp_mesh_add_point(&r->primitive, rp_vec3_of(r->points.items + 3 * i), err);
    for (size_t i = 0; ok && i < r->normals.count; i++)
        ok = rp_mesh_add_normal(&r->primitive, rp_vec3_of(r->normals.items + 3 * i), err);
    for (size_t i = 0; ok && i < r->uvs.count; i++)
        ok = rp_mesh_add_uv(&r->primitive, (rp_vec2){r->uvs.items[2 * i], 1 - r->uvs.items[2 * i + 1]}, err);
    return ok;
}

/* The place among the indices of a corner of the nth triangle. */
static size_t index_place(int mode, size_t nth, size_t corner)
{
    if (mode == TRIANGLES)
        return 3 * nth + corner;
    if (mode == TRIANGLE_FAN)
        return corner == 0 ? 0 : nth + corner;
    return nth + (nth % 2 == 1 && corner > 0 ? 3 - corner : corner);
}

static bool read_triangles(reader *r, const rp_value *primitive, const rp_where *in, int mode, rp_error *err)
{
    rp_gltf_item material;
    if (!rp_gltf_follow(&r->gltf, primitive, in, "material", "materials", &material, err) ||
        !rp_gltf_read_accessor(&r->gltf, primitive, in, "indices", 1, &r->indices, err))
        return false;
    for (size_t i = 0; i < r->indices.count; i++)
        if (r->indices.items[i] < 0 || r->indices.items[i] >= (double)r->points.count)
            return rp_fail_field(err, RP_IN_KEY(in, "indices"), rp_field(primitive, "indices"),
                                 "an accessor of indices below %zu, but it holds %g", r->points.count,
                                 r->indices.items[i]);
    size_t corners = r->indices.count ? r->indices.count : r->points.count;
    size_t count = mode == TRIANGLES ? corners / 3 : corners < 3 ? 0 : corners - 2;
    bool ok = rp_model_check_size(r->triangle_total += count, r->point_total, err);
    for (size_t i = 0; ok && i < count; i++) {
        rp_triangle triangle = {.material = material.json ? (uint32_t)material.at.index : RP_MESH_NONE};
        for (size_t corner = 0; corner < 3; corner++) {
            size_t place = index_place(mode, i, corner);
            uint32_t vertex = r->indices.count ? (uint32_t)r->indices.items[place] : (uint32_t)place;
            triangle.point[corner] = vertex;
            triangle.normal[corner] = r->normals.count ? vertex : RP_MESH_NONE;
            triangle.uv[corner] = r->uvs.count ? vertex : RP_MESH_NONE;
        }
        ok = rp_mesh_add_triangle(&r->primitive, triangle, err);
    }
    return ok;
}

static bool read_mesh(reader *r, const rp_gltf_item *mesh, rp_affine map, rp_mesh *out, rp_error *err)
{
    rp_value *primitives = NULL;
    if (!rp_field_array(mesh->json, &mesh->at, "primitives", RP_MODEL_MAX_MATERIALS, &primitives, err))
        return false;
    for (size_t i = 0; i < rp_list_count(primitives); i++) {
        const rp_value *primitive = rp_list_at(primitives, i);
        const rp_where *in = RP_IN_INDEX(RP_IN_KEY(&mesh->at, "primitives"), i);
        int mode = TRIANGLES;
        if (!rp_expect_object(primitive, in, err) ||
            !rp_field_integer(primitive, in, "mode", 0, TRIANGLE_FAN, &mode, err))
            return false;
        rp_mesh_reset(&r->primitive);
        if (mode >= TRIANGLES &&
            !(read_vertices(r, primitive, in, err) && read_triangles(r, primitive, in, mode, err) &&
              rp_mesh_append(out, &r->primitive, map, err)))
            return false;
    }
    return true;
}

static bool read_transform(const rp_gltf_item *node, rp_affine *local, rp_error *err)
{
    const double most = RP_MODEL_MAX_COORDINATE;
    double m[16] = {0}, move[3] = {0}, turn[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    if (!rp_field_numbers(node->json, &node->at, "matrix", -most, most, m, 16, err) ||
        !rp_field_numbers(node->json, &node->at, "translation", -most, most, move, 3, err) ||
        !rp_field_numbers(node->json, &node->at, "rotation", -most, most, turn, 4, err) ||
        !rp_field_numbers(node->json, &node->at, "scale", -most, most, scale, 3, err))
        return false;
    if (rp_field(node->json, "matrix")) {
        rp_mat3 columns = {{rp_vec3_of(m), rp_vec3_of(m + 4), rp_vec3_of(m + 8)}};
        *local = (rp_affine){rp_mat3_transpose(columns), rp_vec3_of(m + 12)};
    } else {
        rp_mat3 rotation = rp_mat3_from_quat(rp_quat_unit((rp_quat){turn[0], turn[1], turn[2], turn[3]}));
        *local =
            (rp_affine){rp_mat3_multiply(rotation, rp_mat3_diagonal(rp_vec3_of(scale))), rp_vec3_of(move)};
    }
    return true;
}

static bool within_limits(const rp_node *node)
{
    bool ok = rp_vec3_within(node->world.offset, RP_MODEL_MAX_COORDINATE);
    for (int i = 0; i < 3; i++)
        ok = ok && rp_vec3_within(node->world.linear.row[i], RP_MODEL_MAX_COORDINATE);
    for (size_t i = 0; ok && i < node->mesh.point_count; i++)
        ok = rp_vec3_within(node->mesh.points[i], RP_MODEL_MAX_COORDINATE);
    return ok;
}

static bool place_node(reader *r, const rp_gltf_item *source, uint32_t parent, rp_error *err)
{
    if (r->placed[source->at.index])
        return rp_fail(err, "nodes[%zu] is in the scene twice, or is its own ancestor", source->at.index);
    r->placed[source->at.index] = true;
    const char *name = "";
    rp_affine local;
    rp_gltf_item mesh;
    if (!rp_field_string(source->json, &source->at, "name", &name, err) ||
        !read_transform(source, &local, err) ||
        !rp_gltf_follow(&r->gltf, source->json, &source->at, "mesh", "meshes", &mesh, err) ||
        !RP_APPEND(&r->sources, (uint32_t)source->at.index, err))
        return false;
    rp_node *node = rp_model_add_node(r->model, name, parent, err);
    if (!node)
        return false;
    node->world = parent == RP_MESH_NONE ? local : rp_affine_compose(r->model->nodes[parent].world, local);
    /* A skinned mesh is placed by its joints, not by its node. */
    rp_affine map = rp_field(source->json, "skin") ? RP_AFFINE_IDENTITY : node->world;
    return read_mesh(r, &mesh, map, &node->mesh, err) &&
           (within_limits(node) || rp_fail(err, "nodes[%zu] reaches further than %g from the origin",
                                           source->at.index, RP_MODEL_MAX_COORDINATE));
}

/* Places the nodes whose indices a member lists. */
static bool place_listed(reader *r, const rp_value *owner, const rp_where *in, const char *key,
                         uint32_t parent, rp_error *err)
{
    rp_value *list = NULL;
    bool ok = rp_field_array(owner, in, key, RP_MODEL_MAX_NODES, &list, err);
    for (size_t i = 0; ok && i < rp_list_count(list); i++) {
        rp_gltf_item node;
        ok = rp_gltf_find(&r->gltf, rp_list_at(list, i), RP_IN_INDEX(RP_IN_KEY(in, key), i), "nodes", &node,
                          err) &&
             place_node(r, &node, parent, err);
    }
    return ok;
}

/* Without a scene, every node that is no other's child is a root. */
static bool place_parentless(reader *r, const rp_value *nodes, rp_error *err)
{
    size_t count = rp_list_count(nodes);
    bool *is_child = rp_alloc(count, sizeof *is_child, err), ok = is_child != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        const rp_value *children = rp_field(rp_list_at(nodes, i), "children");
        for (size_t j = 0; j < rp_list_count(children); j++) {
            double child = rp_value_number(rp_list_at(children, j));
            if (child >= 0 && child < (double)count)
                is_child[(size_t)child] = true;
        }
    }
    for (size_t i = 0; ok && i < count; i++) {
        rp_gltf_item node = {rp_list_at(nodes, i), {.key = "nodes"}, {.parent = &node.list, .index = i}};
        ok = is_child[i] || place_node(r, &node, RP_MESH_NONE, err);
    }
    free(is_child);
    return ok;
}

static bool read_scene(reader *r, rp_error *err)
{
    const rp_value *root = r->gltf.root, *nodes = rp_field(root, "nodes");
    rp_gltf_item scene;
    r->placed = rp_alloc(rp_list_count(nodes), sizeof *r->placed, err);
    if (!r->placed || !rp_gltf_follow(&r->gltf, root, NULL, "scene", "scenes", &scene, err))
        return false;
    if (!scene.json)
        scene.json = rp_list_at(rp_field(root, "scenes"), 0);
    bool ok = scene.json ? place_listed(r, scene.json, &scene.at, "nodes", RP_MESH_NONE, err)
                         : place_parentless(r, nodes, err);
    for (uint32_t i = 0; ok && i < r->sources.count; i++) {
        size_t source = r->sources.items[i];
        ok = place_listed(r, rp_list_at(nodes, source), RP_IN_INDEX(RP_IN_KEY(NULL, "nodes"), source),
                          "children", i, err);
    }
    return ok;
}

bool rp_gltf_parse(rp_model *model, const char *bytes, size_t size, const char *folder, rp_error *err)
{
    reader r = {.model = model};
    bool ok =
        rp_gltf_open(&r.gltf, bytes, size, folder, err) && read_materials(&r, err) && read_scene(&r, err);
    rp_gltf_close(&r.gltf);
    free(r.points.items);
    free(r.normals.items);
    free(r.uvs.items);
    free(r.indices.items);
    rp_mesh_clear(&r.primitive);
    free(r.placed);
    free(r.sources.items);
    return ok;
}
