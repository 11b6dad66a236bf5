/* surface.c - put a file's triangles where its scene shows them: morphed, and carried by a node or by bones.
 */
#include "base/memory.h"
#include "model/pose.h"
#include "model/readers.h"

#include <string.h>

#define UNMOVED 2e-5 /* what the rounding of a bind matrix to floats can explain */

bool rp_joints_reset(rp_joints *joints, size_t count, rp_error *err)
{
    rp_joints_clear(joints);
    joints->nodes = rp_alloc(count, sizeof *joints->nodes, err);
    joints->maps = joints->nodes ? rp_alloc(count, sizeof *joints->maps, err) : NULL;
    joints->count = joints->maps ? count : 0;
    return joints->maps != NULL;
}

void rp_joints_clear(rp_joints *joints)
{
    free(joints->nodes);
    free(joints->maps);
    *joints = (rp_joints){0};
}

/* Each skin has axes of its own. A bone that an earlier skin has bound ties them to that one's. */
void rp_model_bind(rp_model *model, const rp_joints *joints)
{
    size_t anchor = 0;
    while (anchor < joints->count && !model->nodes[joints->nodes[anchor]].is_bone)
        anchor++;
    if (joints->count == 0)
        return;
    anchor %= joints->count;
    rp_affine to_mesh = rp_affine_compose(rp_affine_inverse(joints->maps[anchor]),
                                          model->nodes[joints->nodes[anchor]].from_bind);
    for (size_t i = 0; i < joints->count; i++) {
        rp_node *bone = &model->nodes[joints->nodes[i]];
        rp_affine from_bind = rp_affine_compose(joints->maps[i], to_mesh);
        if (!bone->is_bone && isnormal(rp_mat3_determinant(from_bind.linear)))
            bone->from_bind = from_bind;
        bone->is_bone = true;
    }
}

rp_morph *rp_surface_add_morph(rp_surface *surface, const char *name, double weight, rp_error *err)
{
    size_t room = surface->morph_count;
    if (!RP_RESERVE(surface->morphs, room, surface->morph_count + 1, err))
        return NULL;
    rp_morph *morph = &surface->morphs[surface->morph_count++];
    *morph = (rp_morph){rp_strdup(name, err), weight,
                        rp_alloc(surface->mesh.point_count, sizeof *morph->shifts, err)};
    return morph->name && morph->shifts ? morph : NULL;
}

static rp_vec3 shift_of(const rp_morph *morph, size_t point)
{
    return (rp_vec3){morph->shifts[point][0], morph->shifts[point][1], morph->shifts[point][2]};
}

static void set_shift(rp_morph *morph, size_t point, rp_vec3 shift)
{
    memcpy(morph->shifts[point], (float[]){(float)shift.x, (float)shift.y, (float)shift.z},
           sizeof *morph->shifts);
}

static bool is_unmoved(const rp_joints *joints, double size)
{
    for (size_t i = 0; i < joints->count; i++) {
        const rp_affine *map = &joints->maps[i];
        for (int row = 0; row < 3; row++)
            if (!rp_vec3_within(rp_vec3_sub(map->linear.row[row], rp_vec3_axis(row)), UNMOVED))
                return false;
        if (!rp_vec3_within(map->offset, UNMOVED * size))
            return false;
    }
    return true;
}

/* Leaves the surface in the model's axes, and the skin with the model's nodes. */
static void apply_skin(rp_surface *surface)
{
    rp_mesh *mesh = &surface->mesh;
    const rp_joints *joints = surface->joints;
    bool moves = !is_unmoved(joints, rp_box_diagonal(rp_mesh_bounds(mesh)));
    for (size_t i = 0; moves && i < mesh->triangle_count; i++)
        if (rp_mat3_determinant(joints->maps[surface->skin[mesh->triangles[i].point[0]].bone[0]].linear) < 0)
            rp_triangle_reverse(&mesh->triangles[i]);
    for (size_t i = 0; i < mesh->point_count; i++) {
        rp_skin own = surface->skin[i], *skin = &surface->skin[i];
        *skin = (rp_skin){0};
        for (int j = 0; j < RP_SKIN_BONES; j++)
            rp_skin_add(skin, joints->nodes[own.bone[j]], own.weight[j]);
        if (!moves)
            continue;
        rp_affine map = rp_skin_map(&own, joints->maps);
        mesh->points[i] = rp_affine_apply(map, mesh->points[i]);
        if (i < mesh->normal_count)
            mesh->normals[i] =
                rp_mat3_apply(rp_mat3_transpose(rp_mat3_inverse(map.linear)), mesh->normals[i]);
        if (i < mesh->paint_count)
            mesh->paints[i] = rp_paint_mapped(mesh->paints[i], map.linear);
        for (rp_morph *morph = surface->morphs; morph && morph < surface->morphs + surface->morph_count;
             morph++)
            set_shift(morph, i, rp_mat3_apply(map.linear, shift_of(morph, i)));
    }
}

/* Before the points are added. Where only some of a node's surfaces have a skin, the others follow the node.
 */
static bool append_skin(rp_node *node, uint32_t index, const rp_surface *surface, rp_error *err)
{
    size_t had = node->skin ? node->mesh.point_count : 0, room = had, first = node->mesh.point_count;
    size_t count = first + surface->mesh.point_count;
    if (!node->skin && !surface->skin)
        return true;
    if (!RP_RESERVE(node->skin, room, count, err))
        return false;
    for (size_t i = had; i < count; i++)
        node->skin[i] = i >= first && surface->skin ? surface->skin[i - first] : rp_skin_rigid(index);
    return true;
}

/* Likewise. A surface with fewer morphs than the node is not moved by the rest. */
static bool append_morphs(rp_node *node, const rp_surface *surface, rp_mat3 map, rp_error *err)
{
    size_t first = node->mesh.point_count, count = first + surface->mesh.point_count,
           room = node->morph_count;
    if (!RP_RESERVE(node->morphs, room, surface->morph_count, err))
        return false;
    while (node->morph_count < surface->morph_count) {
        const rp_morph *source = &surface->morphs[node->morph_count];
        rp_morph *morph = &node->morphs[node->morph_count++];
        *morph = (rp_morph){rp_strdup(source->name, err), source->weight,
                            rp_alloc(first, sizeof *morph->shifts, err)};
        if (!morph->name || !morph->shifts)
            return false;
    }
    for (size_t m = 0; m < node->morph_count; m++) {
        room = first;
        if (!RP_RESERVE(node->morphs[m].shifts, room, count, err))
            return false;
        for (size_t i = first; i < count; i++)
            set_shift(&node->morphs[m], i,
                      m < surface->morph_count ? rp_mat3_apply(map, shift_of(&surface->morphs[m], i - first))
                                               : (rp_vec3){0});
    }
    return true;
}

bool rp_model_add_surface(rp_model *model, uint32_t index, rp_surface *surface, rp_affine map, rp_error *err)
{
    rp_node *node = &model->nodes[index];
    size_t first = node->mesh.point_count;
    if (surface->skin) {
        for (size_t i = 0; i < surface->mesh.point_count; i++)
            if (!rp_skin_normalise(&surface->skin[i]))
                surface->skin[i] = rp_skin_rigid(0);
        apply_skin(surface);
        map = RP_AFFINE_IDENTITY;
    }
    if (!append_skin(node, index, surface, err) || !append_morphs(node, surface, map.linear, err) ||
        !rp_mesh_append(&node->mesh, &surface->mesh, map, err))
        return false;
    for (size_t i = first; i < node->mesh.point_count; i++) {
        rp_vec3 *point = &node->mesh.points[i];
        for (size_t m = 0; m < node->morph_count; m++)
            *point = rp_vec3_add_scaled(*point, shift_of(&node->morphs[m], i), node->morphs[m].weight);
        if (!rp_vec3_within(*point, RP_MODEL_MAX_COORDINATE))
            return rp_fail(err, "nodes[%u] reaches further than %g from the origin", node->number,
                           RP_MODEL_MAX_COORDINATE);
    }
    return true;
}

void rp_surface_clear(rp_surface *surface)
{
    rp_mesh_clear(&surface->mesh);
    free(surface->skin);
    rp_morphs_free(surface->morphs, surface->morph_count);
    *surface = (rp_surface){0};
}
