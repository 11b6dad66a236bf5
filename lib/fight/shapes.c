#include "fight/shapes.h"

#include "base/memory.h"
#include "base/path.h"
#include "level/paths.h"
#include "model/limbs.h"
#include "model/solid.h"

#define THINNEST 1e-3 /* of a part's diagonal: a flat one still needs a volume and an inertia */
#define SHORTEST_DIAGONAL 1e-6

static bool add_name(rp_body *body, const char *name, size_t index, char **copy, rp_error *err)
{
    *copy = rp_strdup(name, err);
    return *copy && rp_index_put(&body->names, name, index, err);
}

bool rp_body_add_part(rp_body *body, const char *name, rp_error *err)
{
    size_t index = body->parts.count;
    if (index == RP_MAX_PARTS)
        return rp_fail(err, "it has more than %d parts, which is the limit: join some", RP_MAX_PARTS);
    return RP_APPEND(&body->parts, ((rp_part){.parent = RP_NO_PART, .bone = RP_MESH_NONE}), err) &&
           add_name(body, name, index, &body->parts.items[index].name, err);
}

static bool add_socket(rp_body *body, const char *name, size_t part, rp_vec3 at, rp_error *err)
{
    size_t index = body->sockets.count;
    return RP_APPEND(&body->sockets, ((rp_socket){NULL, part, at}), err) &&
           add_name(body, name, RP_MAX_PARTS + index, &body->sockets.items[index].name, err);
}

/* *upright takes the model's coordinates to the body's. Clear the model afterwards, even on failure. */
static bool open_model(rp_model *model, rp_affine *upright, rp_body_cache *cache, const rp_shape_file *file,
                       rp_error *err)
{
    *upright = rp_affine_upright(file->has_z_up ? RP_UP_Z : RP_UP_Y, RP_UP_Z,
                                 file->scale * cache->level->units_per_metre);
    char *path = rp_level_find_file(cache->level, file->path, err);
    bool ok = path &&
              ((rp_path_is_file(path) && !rp_path_is_stream(path)) ||
               rp_fail(err, "%s: there is no such file; the path is relative to the level's folder", path)) &&
              rp_model_read(model, path, NULL, err);
    free(path);
    for (size_t i = 0; ok && i < model->node_count; i++)
        cache->triangles += model->nodes[i].mesh.triangle_count;
    return ok && (cache->triangles <= RP_MAX_BODY_TRIANGLES ||
                  rp_fail(err, "the bodies have more than %d triangles, which is the limit",
                          RP_MAX_BODY_TRIANGLES));
}

typedef struct node_role {
    size_t owner; /* the named node, itself or above it, that gets its mesh; or RP_NO_PART */
    bool has_shape;
    size_t part; /* its own, or the nearest above it; or RP_NO_PART */
} node_role;

/* Meshes with no named node above them are kept, as parts called "part". */
static void find_owners(node_role *roles, const rp_model *model)
{
    for (size_t i = 0; i < model->node_count; i++) {
        const rp_node *node = &model->nodes[i];
        size_t above = node->parent == RP_MESH_NONE ? RP_NO_PART : roles[node->parent].owner;
        bool has_mesh = node->mesh.triangle_count > 0;
        roles[i].owner = node->name[0] || (has_mesh && above == RP_NO_PART) ? i : above;
        if (has_mesh)
            roles[roles[i].owner].has_shape = true;
    }
}

/* A socket above every part, such as the model's root, goes to the first. */
static bool add_node(rp_body *body, const rp_node *node, node_role *role, rp_affine upright, rp_index *taken,
                     rp_error *err)
{
    size_t above = role->part;
    char *name = rp_name_uniquely(taken, node->name[0] ? node->name : "part", err);
    bool ok = name && (role->has_shape ? rp_body_add_part(body, name, err)
                                       : add_socket(body, name, above == RP_NO_PART ? 0 : above,
                                                    rp_affine_apply(upright, node->world.offset), err));
    free(name);
    if (ok && role->has_shape) {
        role->part = body->parts.count - 1;
        body->parts.items[role->part].parent = above;
    }
    return ok;
}

static bool add_nodes(rp_body *body, rp_error *err)
{
    const rp_model *model = body->model;
    rp_index taken = {0};
    node_role *roles = rp_alloc(model->node_count, sizeof *roles, err);
    bool ok = roles;
    if (ok)
        find_owners(roles, model);
    for (uint32_t i = 0; ok && i < model->node_count; i++) {
        const rp_node *node = &model->nodes[i];
        roles[i].part = node->parent == RP_MESH_NONE ? RP_NO_PART : roles[node->parent].part;
        ok = (roles[i].owner != i || add_node(body, node, &roles[i], body->to_body, &taken, err)) &&
             (node->mesh.triangle_count == 0 ||
              rp_mesh_append(&body->parts.items[roles[i].part].mesh, &node->mesh, body->to_body, err));
        if (ok && roles[i].has_shape)
            body->parts.items[roles[i].part].bone = i;
    }
    rp_index_clear(&taken);
    free(roles);
    return ok;
}

/* Takes the limb's skin. */
static bool add_limb(rp_body *body, rp_limbs *limbs, size_t index, rp_error *err)
{
    rp_limb *limb = &limbs->items[index];
    if (!rp_body_add_part(body, rp_limb_name_of(limbs, index), err))
        return false;
    rp_part *part = &body->parts.items[index];
    part->parent = limb->parent == RP_MESH_NONE ? RP_NO_PART : limb->parent;
    part->bone = limb->node;
    part->skin = limb->skin;
    limb->skin = NULL;
    part->mass = rp_mass_mapped(limb->mass, body->to_body);
    return rp_mesh_append(&part->mesh, &limb->mesh, body->to_body, err);
}

/* Turns the model by quarters so that its left is along Y. In glTF a character faces +Z, but many do not. */
static void face_ahead(rp_body *body, const rp_limbs *limbs)
{
    rp_vec3 left = rp_mat3_apply(body->to_body.linear, limbs->left);
    int quarters = fabs(left.y) > fabs(left.x) ? (left.y > 0 ? 0 : 2) : left.x >= 0 ? 1 : 3;
    while (quarters-- > 0)
        body->to_body.linear =
            rp_mat3_multiply((rp_mat3){{{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}}, body->to_body.linear);
}

static bool add_limbs(rp_body *body, rp_error *err)
{
    rp_limbs limbs;
    bool ok = rp_limbs_cut(&limbs, body->model, err);
    face_ahead(body, &limbs);
    for (size_t i = 0; ok && i < limbs.count; i++)
        ok = add_limb(body, &limbs, i, err);
    for (size_t i = 0; ok && i < limbs.name_count; i++) {
        const rp_limb_name *known = &limbs.names[i];
        if (known->name && !rp_index_has(&body->names, known->name))
            ok = known->is_socket
                     ? add_socket(body, known->name, known->limb,
                                  rp_affine_apply(body->to_body, body->model->nodes[i].world.offset), err)
                     : rp_index_put(&body->names, known->name, known->limb, err);
    }
    body->has_limbs = true;
    rp_limbs_clear(&limbs);
    return ok;
}

bool rp_shape_from_model(rp_body *body, rp_body_cache *cache, const rp_shape_file *file, rp_error *err)
{
    body->model = rp_alloc(1, sizeof *body->model, err);
    return body->model && open_model(body->model, &body->to_body, cache, file, err) &&
           (rp_model_is_skinned(body->model) && !cache->has_first_rules ? add_limbs(body, err)
                                                                        : add_nodes(body, err));
}

static double stretch(double wanted, double found)
{
    return found > SHORTEST_DIAGONAL ? wanted / found : 1;
}

/* With a size the mesh fills that box; without, its origin goes to `at`. */
static rp_affine placing_of(const rp_mesh *mesh, const rp_part_form *form)
{
    rp_affine map = {RP_MAT3_IDENTITY, rp_vec3_of(form->at)};
    if (!form->has_size)
        return map;
    rp_box bounds = rp_mesh_bounds(mesh);
    rp_vec3 size = rp_box_size(bounds);
    map.linear = rp_mat3_diagonal((rp_vec3){stretch(form->size[0], size.x), stretch(form->size[1], size.y),
                                            stretch(form->size[2], size.z)});
    map.offset = rp_vec3_sub(map.offset, rp_mat3_apply(map.linear, rp_box_centre(bounds)));
    return map;
}

bool rp_shape_from_form(rp_part *part, rp_body_cache *cache, const rp_part_form *form, rp_error *err)
{
    rp_mesh_clear(&part->mesh);
    free(part->skin);
    part->skin = NULL;
    if (!form->mesh.path) {
        rp_vec3 at = rp_vec3_of(form->at), half = rp_vec3_scale(rp_vec3_of(form->size), 0.5);
        return rp_mesh_add_box(&part->mesh, (rp_box){rp_vec3_sub(at, half), rp_vec3_add(at, half)}, err);
    }
    rp_model model = {0};
    rp_affine upright;
    rp_mesh mesh = {0};
    bool ok = open_model(&model, &upright, cache, &form->mesh, err) &&
              rp_model_merge(&mesh, &model, upright, err) &&
              rp_mesh_append(&part->mesh, &mesh, placing_of(&mesh, form), err);
    for (size_t i = 0; i < part->mesh.triangle_count; i++)
        part->mesh.triangles[i].material = RP_MESH_NONE;
    rp_mesh_clear(&mesh);
    rp_model_clear(&model);
    return ok;
}

static bool weigh(rp_part *part, bool has_first_rules, rp_error *err)
{
    rp_solid solid;
    rp_error why_not = {0};
    bool is_solid = rp_solid_make(&solid, &part->mesh, &why_not) && (solid.is_watertight || !has_first_rules);
    part->is_closed = solid.is_watertight;
    part->mass =
        is_solid ? solid.mass
                 : rp_mass_of_box(rp_box_grow(part->bounds, THINNEST * rp_box_diagonal(part->bounds) / 2));
    if (is_solid && has_first_rules && rp_mass_of_mesh(&part->mesh).volume > (1 + 1e-9) * solid.mass.volume)
        part->mass = rp_mass_of_mesh(&part->mesh);
    rp_solid_clear(&solid);
    return !why_not.out_of_memory || rp_fail_memory(err);
}

bool rp_shape_finish(rp_part *part, const rp_body_cache *cache, rp_error *err)
{
    part->bounds = rp_mesh_bounds(&part->mesh);
    double diagonal = rp_box_diagonal(part->bounds);
    if (!rp_vec3_within(part->bounds.low, 2 * RP_MAX_BODY_UNITS) ||
        !rp_vec3_within(part->bounds.high, 2 * RP_MAX_BODY_UNITS) || diagonal < SHORTEST_DIAGONAL)
        return rp_fail(err, "it is %g units across, expected %g to %g: check its scale", diagonal,
                       SHORTEST_DIAGONAL, RP_MAX_BODY_UNITS);
    return (part->skin || weigh(part, cache->has_first_rules, err)) &&
           rp_bvh_build(&part->bvh, &part->mesh, err);
}
