/* gltf_read.c - the nodes, meshes and skins of a glTF scene. */
#include "base/memory.h"
#include "model/gltf.h"
#include "model/pose.h"

#include <string.h>

enum { TRIANGLES = 4, TRIANGLE_STRIP = 5, TRIANGLE_FAN = 6, SKIN_SETS = 2 };
enum {
    POSITION,
    NORMAL,
    TANGENT,
    COLOR,
    UV,
    JOINTS = UV + RP_UV_SETS,
    WEIGHTS = JOINTS + SKIN_SETS,
    ATTRIBUTES = WEIGHTS + SKIN_SETS
};

typedef struct reader {
    rp_gltf gltf;
    rp_model *model;
    rp_gltf_values values[ATTRIBUTES], indices, scratch;
    rp_joints joints;     /* of the node in hand */
    uint32_t *places;     /* for each node of the file, the model's or RP_MESH_NONE */
    uint32_t *parents;    /* likewise, its parent in the file */
    uint32_t no_material; /* what a primitive gets that names none */
} reader;

static bool read_attributes(reader *r, const rp_value *primitive, const rp_where *in, rp_error *err)
{
    rp_gltf_values *v = r->values;
    const rp_gltf_attribute wanted[ATTRIBUTES] = {
        {"POSITION", "VEC3", v + POSITION}, {"NORMAL", "VEC3", v + NORMAL},
        {"TANGENT", "VEC4", v + TANGENT},   {"COLOR_0", "VEC3 or VEC4", v + COLOR},
        {"TEXCOORD_0", "VEC2", v + UV},     {"TEXCOORD_1", "VEC2", v + UV + 1},
        {"TEXCOORD_2", "VEC2", v + UV + 2}, {"TEXCOORD_3", "VEC2", v + UV + 3},
        {"JOINTS_0", "VEC4", v + JOINTS},   {"JOINTS_1", "VEC4", v + JOINTS + 1},
        {"WEIGHTS_0", "VEC4", v + WEIGHTS}, {"WEIGHTS_1", "VEC4", v + WEIGHTS + 1}};
    const rp_value *attributes = rp_field(primitive, "attributes"),
                   *draco = rp_gltf_extension(primitive, "KHR_draco_mesh_compression");
    const rp_where *at = RP_IN_KEY(in, "attributes");
    if (!(draco ? rp_gltf_read_draco(&r->gltf, primitive, in, wanted, ATTRIBUTES, &r->indices, err)
                : rp_gltf_read_accessor(&r->gltf, primitive, in, "indices", "SCALAR", &r->indices, err)))
        return false;
    for (int i = 0; i < ATTRIBUTES; i++) {
        if (!rp_field(rp_field(draco, "attributes"), wanted[i].key) &&
            !rp_gltf_read_accessor(&r->gltf, attributes, at, wanted[i].key, wanted[i].shapes, v + i, err))
            return false;
        if (v[i].count && v[i].count != v[POSITION].count)
            return rp_fail_field(err, at, attributes, "the same count in each accessor");
    }
    return true;
}

static rp_paint paint_of(const rp_gltf_values *v, size_t vertex)
{
    rp_paint paint = RP_PAINT_PLAIN;
    for (size_t i = 0; v[COLOR].count && i < v[COLOR].width; i++)
        paint.color[i] = (float)v[COLOR].items[vertex * v[COLOR].width + i];
    for (size_t i = 0; v[TANGENT].count && i < 4; i++)
        paint.tangent[i] = (float)v[TANGENT].items[4 * vertex + i];
    for (int set = 1; set < RP_UV_SETS; set++) {
        if (v[UV + set].count) {
            paint.uvs[set - 1][0] = (float)v[UV + set].items[2 * vertex];
            paint.uvs[set - 1][1] = (float)(1 - v[UV + set].items[2 * vertex + 1]);
        }
    }
    return paint;
}

static bool read_vertices(reader *r, rp_mesh *mesh, rp_error *err)
{
    const rp_gltf_values *v = r->values;
    bool has_paint = false, ok = rp_reading_count(r->gltf.reading, 0, v[POSITION].count, err);
    for (int i = TANGENT; i < JOINTS; i++)
        has_paint |= i != UV && v[i].count;
    for (size_t i = 0; ok && i < v[POSITION].count; i++) {
        rp_vec2 uv =
            v[UV].count ? (rp_vec2){v[UV].items[2 * i], 1 - v[UV].items[2 * i + 1]} : (rp_vec2){0, 0};
        ok = rp_mesh_add_point(mesh, rp_vec3_of(v[POSITION].items + 3 * i), err) &&
             (!v[NORMAL].count || rp_mesh_add_normal(mesh, rp_vec3_of(v[NORMAL].items + 3 * i), err)) &&
             (!(v[UV].count || has_paint) || rp_mesh_add_uv(mesh, uv, err)) &&
             (!has_paint || rp_mesh_set_paint(mesh, (uint32_t)i, paint_of(v, i), err));
    }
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

static bool find_material(reader *r, const rp_value *primitive, const rp_where *in, uint32_t *found,
                          rp_error *err)
{
    rp_gltf_item named;
    if (!rp_gltf_follow(&r->gltf, primitive, in, "material", "materials", &named, err))
        return false;
    if (!named.json && r->no_material == RP_MESH_NONE) {
        r->no_material = (uint32_t)r->model->material_count;
        rp_material *material = rp_model_add_material(r->model, "outside", err);
        if (!material || !rp_material_describe(material, rp_value_new(RP_VALUE_OBJECT), NULL, err))
            return false;
    }
    *found = named.json ? (uint32_t)named.at.index : r->no_material;
    return true;
}

static bool read_triangles(reader *r, const rp_value *primitive, const rp_where *in, int mode, rp_mesh *mesh,
                           rp_error *err)
{
    for (size_t i = 0; i < r->indices.count; i++)
        if (r->indices.items[i] < 0 || r->indices.items[i] >= (double)mesh->point_count)
            return rp_fail_field(err, RP_IN_KEY(in, "indices"), rp_field(primitive, "indices"),
                                 "an accessor of indices below %zu, but it holds %g", mesh->point_count,
                                 r->indices.items[i]);
    size_t corners = r->indices.count ? r->indices.count : mesh->point_count;
    size_t count = mode == TRIANGLES ? corners / 3 : corners < 3 ? 0 : corners - 2;
    rp_triangle triangle;
    bool ok = rp_reading_count(r->gltf.reading, count, 0, err) &&
              find_material(r, primitive, in, &triangle.material, err);
    for (size_t i = 0; ok && i < count; i++) {
        for (size_t corner = 0; corner < 3; corner++) {
            size_t place = index_place(mode, i, corner);
            uint32_t vertex = r->indices.count ? (uint32_t)r->indices.items[place] : (uint32_t)place;
            triangle.point[corner] = vertex;
            triangle.normal[corner] = mesh->normal_count ? vertex : RP_MESH_NONE;
            triangle.uv[corner] = mesh->uv_count ? vertex : RP_MESH_NONE;
        }
        ok = rp_mesh_add_triangle(mesh, triangle, err);
    }
    return ok;
}

static bool read_weights(reader *r, const rp_where *in, rp_surface *surface, rp_error *err)
{
    const rp_gltf_values *joints = r->values + JOINTS, *weights = r->values + WEIGHTS;
    if (r->joints.count == 0 || joints->count == 0 || weights->count == 0)
        return true;
    surface->joints = &r->joints;
    surface->skin = rp_alloc(joints->count, sizeof *surface->skin, err);
    for (int set = 0; surface->skin && set < SKIN_SETS && joints[set].count && weights[set].count; set++) {
        for (size_t i = 0; i < 4 * joints->count; i++) {
            double joint = joints[set].items[i], weight = weights[set].items[i];
            if (weight <= 0)
                continue;
            if (joint < 0 || joint >= (double)r->joints.count)
                return rp_fail(err, "a vertex follows joint %g, but its skin has %zu", joint,
                               r->joints.count) ||
                       rp_fail_in_field(err, in);
            rp_skin_add(&surface->skin[i / 4], (uint32_t)joint, weight);
        }
    }
    return surface->skin != NULL;
}

static bool read_morphs(reader *r, const rp_value *node, const rp_value *mesh, const rp_value *primitive,
                        const rp_where *in, rp_surface *surface, rp_error *err)
{
    const rp_value *weights = rp_field(rp_field(node, "weights") ? node : mesh, "weights"),
                   *targets = rp_field(primitive, "targets");
    const rp_gltf_values *read = &r->scratch;
    size_t count = surface->mesh.point_count;
    for (size_t m = 0; m < rp_list_count(targets); m++) {
        const rp_where *at = RP_IN_INDEX(RP_IN_KEY(in, "targets"), m);
        const char *name = rp_value_text(rp_list_at(rp_field(rp_field(mesh, "extras"), "targetNames"), m));
        rp_morph *morph = rp_reading_count_numbers(r->gltf.reading, 3 * count, err)
                              ? rp_surface_add_morph(surface, name ? name : "",
                                                     rp_value_number(rp_list_at(weights, m)), err)
                              : NULL;
        if (!morph || !rp_gltf_read_accessor(&r->gltf, rp_list_at(targets, m), at, "POSITION", "VEC3",
                                             &r->scratch, err))
            return false;
        if (read->count && read->count != count)
            return rp_fail_field(err, at, rp_list_at(targets, m), "the same count in each accessor");
        for (size_t i = 0; i < 3 * read->count; i++)
            morph->shifts[i / 3][i % 3] = (float)read->items[i];
        if (morph->weight == 0)
            continue;
        if (!rp_gltf_read_accessor(&r->gltf, rp_list_at(targets, m), at, "NORMAL", "VEC3", &r->scratch, err))
            return false;
        for (size_t i = 0; i < read->count && i < surface->mesh.normal_count; i++)
            surface->mesh.normals[i] =
                rp_vec3_add_scaled(surface->mesh.normals[i], rp_vec3_of(read->items + 3 * i), morph->weight);
    }
    return true;
}

/* Once, or once for each of the node's instances. */
static bool add_surface(reader *r, const rp_gltf_item *source, uint32_t node, rp_surface *surface,
                        rp_error *err)
{
    const rp_value *instances =
        rp_field(rp_gltf_extension(source->json, "EXT_mesh_gpu_instancing"), "attributes");
    rp_affine world = r->model->nodes[node].world;
    if (!instances || surface->skin)
        return rp_model_add_surface(r->model, node, surface, world, err);
    rp_gltf_values *moves = r->values, *turns = moves + 1, *scales = moves + 2;
    bool ok = rp_gltf_read_accessor(&r->gltf, instances, &source->at, "TRANSLATION", "VEC3", moves, err) &&
              rp_gltf_read_accessor(&r->gltf, instances, &source->at, "ROTATION", "VEC4", turns, err) &&
              rp_gltf_read_accessor(&r->gltf, instances, &source->at, "SCALE", "VEC3", scales, err);
    for (size_t i = 0; ok && (i < moves->count || i < turns->count || i < scales->count); i++) {
        rp_trs place = {i < moves->count ? rp_vec3_of(moves->items + 3 * i) : (rp_vec3){0},
                        i < turns->count ? rp_quat_of(turns->items + 4 * i) : RP_QUAT_IDENTITY,
                        i < scales->count ? rp_vec3_of(scales->items + 3 * i) : (rp_vec3){1, 1, 1}};
        ok = (i == 0 || (rp_reading_count(r->gltf.reading, surface->mesh.triangle_count,
                                          surface->mesh.point_count, err) &&
                         rp_reading_count_numbers(
                             r->gltf.reading, 3 * surface->morph_count * surface->mesh.point_count, err))) &&
             rp_model_add_surface(r->model, node, surface,
                                  rp_affine_compose(world, rp_affine_from_trs(place)), err);
    }
    return ok;
}

static rp_affine affine_of(const double m[16])
{
    rp_mat3 columns = {{rp_vec3_of(m), rp_vec3_of(m + 4), rp_vec3_of(m + 8)}};
    return (rp_affine){rp_mat3_transpose(columns), rp_vec3_of(m + 12)};
}

static bool read_joints(reader *r, const rp_gltf_item *node, rp_error *err)
{
    rp_gltf_item skin, joint;
    rp_value *list = NULL;
    const rp_gltf_values *binds = &r->scratch;
    if (!rp_gltf_follow(&r->gltf, node->json, &node->at, "skin", "skins", &skin, err) ||
        !rp_field_array(skin.json, &skin.at, "joints", RP_MODEL_MAX_NODES, &list, err) ||
        !rp_reading_count_numbers(r->gltf.reading, 16 * rp_list_count(list), err) ||
        !rp_gltf_read_accessor(&r->gltf, skin.json, &skin.at, "inverseBindMatrices", "MAT4", &r->scratch,
                               err) ||
        !rp_joints_reset(&r->joints, rp_list_count(list), err))
        return false;
    for (size_t i = 0; i < r->joints.count; i++) {
        if (!rp_gltf_find(&r->gltf, rp_list_at(list, i), RP_IN_INDEX(RP_IN_KEY(&skin.at, "joints"), i),
                          "nodes", &joint, err))
            return false;
        uint32_t bone = r->joints.nodes[i] = r->places[joint.at.index];
        if (bone == RP_MESH_NONE)
            return rp_fail(err, "nodes[%zu] is its own ancestor", joint.at.index);
        r->joints.maps[i] =
            rp_affine_compose(r->model->nodes[bone].world,
                              i < binds->count ? affine_of(binds->items + 16 * i) : RP_AFFINE_IDENTITY);
    }
    rp_model_bind(r->model, &r->joints);
    return true;
}

static bool read_mesh(reader *r, const rp_gltf_item *source, uint32_t node, rp_error *err)
{
    rp_gltf_item mesh;
    rp_value *primitives = NULL;
    bool ok = rp_gltf_follow(&r->gltf, source->json, &source->at, "mesh", "meshes", &mesh, err) &&
              rp_field_array(mesh.json, &mesh.at, "primitives", RP_MODEL_MAX_MATERIALS, &primitives, err) &&
              (!primitives || read_joints(r, source, err));
    for (size_t i = 0; ok && i < rp_list_count(primitives); i++) {
        const rp_value *primitive = rp_list_at(primitives, i);
        const rp_where *in = RP_IN_INDEX(RP_IN_KEY(&mesh.at, "primitives"), i);
        int mode = TRIANGLES;
        rp_surface surface = {0};
        ok = rp_expect_object(primitive, in, err) &&
             rp_field_integer(primitive, in, "mode", 0, TRIANGLE_FAN, &mode, err);
        if (ok && mode >= TRIANGLES)
            ok = read_attributes(r, primitive, in, err) && read_vertices(r, &surface.mesh, err) &&
                 read_triangles(r, primitive, in,
                                rp_gltf_extension(primitive, "KHR_draco_mesh_compression") ? TRIANGLES : mode,
                                &surface.mesh, err) &&
                 read_weights(r, in, &surface, err) &&
                 read_morphs(r, source->json, mesh.json, primitive, in, &surface, err) &&
                 add_surface(r, source, node, &surface, err);
        rp_surface_clear(&surface);
    }
    return ok;
}

static bool place_node(reader *r, const rp_gltf_item *node, uint32_t parent, rp_error *err)
{
    if (r->places[node->at.index] != RP_MESH_NONE)
        return rp_fail(err, "nodes[%zu] is in the scene twice, or is its own ancestor", node->at.index);
    r->places[node->at.index] = (uint32_t)r->model->node_count;
    const double most = RP_MODEL_MAX_COORDINATE;
    const char *name = "";
    double matrix[16] = {0}, move[3] = {0}, turn[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    if (!rp_field_string(node->json, &node->at, "name", &name, err) ||
        !rp_field_numbers(node->json, &node->at, "matrix", -most, most, matrix, 16, err) ||
        !rp_field_numbers(node->json, &node->at, "translation", -most, most, move, 3, err) ||
        !rp_field_numbers(node->json, &node->at, "rotation", -most, most, turn, 4, err) ||
        !rp_field_numbers(node->json, &node->at, "scale", -most, most, scale, 3, err))
        return false;
    rp_trs trs = {rp_vec3_of(move), rp_quat_of(turn), rp_vec3_of(scale)};
    bool has_matrix = rp_field(node->json, "matrix");
    rp_node *placed = rp_model_add_node(r->model, name, (uint32_t)node->at.index, parent,
                                        has_matrix ? affine_of(matrix) : rp_affine_from_trs(trs), err);
    if (placed && !has_matrix)
        placed->local = trs;
    return placed != NULL;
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

static const rp_gltf_item *node_at(const reader *r, size_t index, rp_gltf_item *node)
{
    *node = (rp_gltf_item){rp_list_at(rp_field(r->gltf.root, "nodes"), index),
                           {.key = "nodes"},
                           {.parent = &node->list, .index = index}};
    return node;
}

/* Of the model's nodes from `first` on, and so of all that hang from them. */
static bool place_children(reader *r, size_t first, rp_error *err)
{
    rp_gltf_item node;
    for (size_t i = first; i < r->model->node_count; i++) {
        node_at(r, r->model->nodes[i].number, &node);
        if (!place_listed(r, node.json, &node.at, "children", (uint32_t)i, err))
            return false;
    }
    return true;
}

static bool find_parents(reader *r, size_t count, rp_error *err)
{
    r->places = rp_alloc(2 * count, sizeof *r->places, err);
    if (!r->places)
        return false;
    memset(r->places, 0xFF, 2 * count * sizeof *r->places);
    r->parents = r->places + count;
    rp_gltf_item node;
    for (size_t i = 0; i < count; i++) {
        const rp_value *children = rp_field(node_at(r, i, &node)->json, "children");
        for (size_t j = 0; j < rp_list_count(children); j++) {
            double child = rp_value_number(rp_list_at(children, j));
            if (child >= 0 && child < (double)count)
                r->parents[(size_t)child] = (uint32_t)i;
        }
    }
    return true;
}

/* Some files leave the skeleton out of the scene. Its nodes are placed, but their meshes are not shown. */
static bool place_stray_joints(reader *r, const rp_value *skin, size_t count, rp_error *err)
{
    const rp_value *joints = rp_field(skin, "joints");
    rp_gltf_item node;
    bool ok = rp_reading_count_numbers(r->gltf.reading, rp_list_count(joints), err);
    for (size_t i = 0; ok && i < rp_list_count(joints); i++) {
        double joint = rp_value_number(rp_list_at(joints, i));
        if (joint < 0 || joint >= (double)count || r->places[(size_t)joint] != RP_MESH_NONE)
            continue;
        size_t top = (size_t)joint, first = r->model->node_count;
        for (size_t steps = 0; r->parents[top] != RP_MESH_NONE && steps < count; steps++)
            top = r->parents[top];
        ok = place_node(r, node_at(r, top, &node), RP_MESH_NONE, err) && place_children(r, first, err);
    }
    return ok;
}

/* Without a scene, every node that is no other's child is a root. */
static bool read_scene(reader *r, rp_error *err)
{
    const rp_value *root = r->gltf.root;
    size_t count = rp_list_count(rp_field(root, "nodes"));
    rp_gltf_item scene, node, skin;
    if (!find_parents(r, count, err) || !rp_gltf_follow(&r->gltf, root, NULL, "scene", "scenes", &scene, err))
        return false;
    if (!scene.json)
        scene.json = rp_list_at(rp_field(root, "scenes"), 0);
    bool ok = place_listed(r, scene.json, &scene.at, "nodes", RP_MESH_NONE, err);
    for (size_t i = 0; ok && !scene.json && i < count; i++)
        ok = r->parents[i] != RP_MESH_NONE || place_node(r, node_at(r, i, &node), RP_MESH_NONE, err);
    ok = ok && place_children(r, 0, err);
    for (uint32_t i = 0, shown = (uint32_t)r->model->node_count; ok && i < shown; i++) {
        node_at(r, r->model->nodes[i].number, &node);
        ok = rp_gltf_follow(&r->gltf, node.json, &node.at, "skin", "skins", &skin, err) &&
             place_stray_joints(r, skin.json, count, err) && read_mesh(r, &node, i, err);
    }
    return ok;
}

bool rp_gltf_parse(rp_reading *reading, rp_bytes file, rp_error *err)
{
    reader r = {.model = reading->model, .no_material = RP_MESH_NONE};
    bool ok = rp_gltf_open(&r.gltf, file, reading, err) && rp_gltf_read_materials(&r.gltf, err) &&
              read_scene(&r, err) && rp_gltf_read_clips(&r.gltf, r.places, err);
    rp_gltf_close(&r.gltf);
    for (int i = 0; i < ATTRIBUTES; i++)
        free(r.values[i].items);
    free(r.indices.items);
    free(r.scratch.items);
    rp_joints_clear(&r.joints);
    free(r.places);
    return ok;
}
