#include "fight/shapes.h"

#include "base/escape.h"
#include "base/memory.h"
#include "base/path.h"
#include "level/paths.h"
#include "model/model.h"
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
    return RP_APPEND(&body->parts, (rp_part){.parent = RP_NO_PART}, err) &&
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

/* A name that is taken gets a number: leg, leg#2. `repeats` keeps the last one tried for each. */
static char *unique_name(const rp_body *body, const char *wanted, rp_index *repeats, rp_error *err)
{
    rp_text valid = {0};
    rp_escape_invalid(&valid, wanted[0] ? wanted : "part");
    const char *stem = rp_text_string(&valid);
    const size_t *tried = rp_index_find(repeats, stem);
    size_t number = tried ? *tried : 1;
    char *name = rp_text_ok(&valid, err) ? rp_strdup(stem, err) : NULL;
    while (name && rp_index_has(&body->names, name)) {
        free(name);
        name = rp_index_put(repeats, stem, ++number, err) ? rp_format(err, "%s#%zu", stem, number) : NULL;
    }
    rp_text_clear(&valid);
    return name;
}

/* A socket above every part, such as the model's root, goes to the first. */
static bool add_node(rp_body *body, const rp_node *node, node_role *role, rp_affine upright,
                     rp_index *repeats, rp_error *err)
{
    size_t above = role->part;
    char *name = unique_name(body, node->name, repeats, err);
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

bool rp_shape_from_nodes(rp_body *body, rp_body_cache *cache, const rp_shape_file *file, rp_error *err)
{
    rp_model model = {0};
    rp_affine upright;
    rp_index repeats = {0};
    node_role *roles = open_model(&model, &upright, cache, file, err)
                           ? rp_alloc(model.node_count, sizeof *roles, err)
                           : NULL;
    bool ok = roles;
    if (ok)
        find_owners(roles, &model);
    for (size_t i = 0; ok && i < model.node_count; i++) {
        const rp_node *node = &model.nodes[i];
        roles[i].part = node->parent == RP_MESH_NONE ? RP_NO_PART : roles[node->parent].part;
        ok = (roles[i].owner != i || add_node(body, node, &roles[i], upright, &repeats, err)) &&
             (node->mesh.triangle_count == 0 ||
              rp_mesh_append(&body->parts.items[roles[i].part].mesh, &node->mesh, upright, err));
    }
    rp_index_clear(&repeats);
    free(roles);
    rp_model_clear(&model);
    return ok;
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
    rp_mesh_clear(&mesh);
    rp_model_clear(&model);
    return ok;
}

bool rp_shape_finish(rp_part *part, rp_error *err)
{
    part->bounds = rp_mesh_bounds(&part->mesh);
    double diagonal = rp_box_diagonal(part->bounds);
    if (!rp_vec3_within(part->bounds.low, 2 * RP_MAX_BODY_UNITS) ||
        !rp_vec3_within(part->bounds.high, 2 * RP_MAX_BODY_UNITS) || diagonal < SHORTEST_DIAGONAL)
        return rp_fail(err, "it is %g units across, expected %g to %g: check its scale", diagonal,
                       SHORTEST_DIAGONAL, RP_MAX_BODY_UNITS);
    rp_solid solid;
    rp_error why_open = {0};
    bool has_area = rp_solid_make(&solid, &part->mesh, &why_open);
    part->is_closed = solid.is_watertight;
    part->mass = has_area ? solid.mass : rp_mass_of_box(rp_box_grow(part->bounds, THINNEST * diagonal / 2));
    rp_solid_clear(&solid);
    return why_open.out_of_memory ? rp_fail_memory(err) : rp_bvh_build(&part->bvh, &part->mesh, err);
}
