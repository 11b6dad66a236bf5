#include "shatter/carve.h"

#include "base/memory.h"
#include "base/number.h"
#include "model/edges.h"

#include <string.h>

enum { MOST_NUDGES = 8 };

typedef struct rp_carver_point {
    double height;  /* above the plane */
    uint32_t place; /* after the cut, or RP_MESH_NONE */
} point_state;

/* All zero between cuts. */
typedef struct rp_carver_face {
    uint32_t entry_count, last_entry;
} face_state;

/* Where an edge passes through the plane: there one face's outline leaves the polyhedron, and the other's
 * enters.
 */
typedef struct rp_carver_crossing {
    rp_vec3 at;
    rp_edge edge; /* running outwards, so the left face leaves */
} crossing;

/* An end of a new edge, in a face that gets more than one. */
typedef struct rp_carver_end {
    double along;
    uint32_t face, point;
} edge_end;

static bool reserve(rp_polyhedron *polyhedron, size_t points, size_t edges, rp_error *err)
{
    return RP_RESERVE(polyhedron->points, polyhedron->point_capacity, points + 1, err) &&
           RP_RESERVE(polyhedron->edges, polyhedron->edge_capacity, edges + 1, err);
}

bool rp_polyhedron_from_mesh(rp_polyhedron *polyhedron, const rp_mesh *mesh, rp_error *err)
{
    uint32_t count = (uint32_t)(3 * mesh->triangle_count);
    uint32_t *twins = reserve(polyhedron, mesh->point_count, count, err) ? rp_twins_find(mesh, err) : NULL;
    if (!twins)
        return false;
    memcpy(polyhedron->points, mesh->points, mesh->point_count * sizeof *polyhedron->points);
    polyhedron->point_count = mesh->point_count;
    polyhedron->edge_count = 0;
    for (uint32_t side = 0; side < count; side++)
        if (side < twins[side])
            polyhedron->edges[polyhedron->edge_count++] =
                (rp_edge){rp_corner_point(mesh, side), rp_corner_point(mesh, rp_corner_next(side)), side / 3,
                          (twins[side] == RP_MESH_NONE ? count : twins[side]) / 3};
    free(twins);
    return true;
}

bool rp_polyhedron_copy(rp_polyhedron *polyhedron, const rp_polyhedron *other, rp_error *err)
{
    if (!reserve(polyhedron, other->point_count, other->edge_count, err))
        return false;
    polyhedron->point_count = other->point_count;
    polyhedron->edge_count = other->edge_count;
    memcpy(polyhedron->points, other->points, polyhedron->point_count * sizeof *polyhedron->points);
    memcpy(polyhedron->edges, other->edges, polyhedron->edge_count * sizeof *polyhedron->edges);
    return true;
}

static bool add_cut(rp_carver *carver, rp_vec3 normal, rp_error *err)
{
    size_t had = carver->face_capacity, faces = carver->triangle_count + carver->cut_count + 1;
    if (!RP_RESERVE(carver->cut_normals, carver->cut_capacity, carver->cut_count + 1, err) ||
        !RP_RESERVE(carver->faces, carver->face_capacity, faces, err))
        return false;
    if (carver->face_capacity > had)
        memset(carver->faces + had, 0, (carver->face_capacity - had) * sizeof *carver->faces);
    carver->cut_normals[carver->cut_count++] = normal;
    return true;
}

bool rp_polyhedron_from_box(rp_polyhedron *polyhedron, rp_carver *carver, rp_box box, rp_error *err)
{
    /* Sides 0 to 5 face -x, +x, -y, +y, -z and +z. */
    static const rp_edge edges[12] = {{0, 1, 2, 4}, {2, 3, 4, 3}, {4, 5, 5, 2}, {6, 7, 3, 5},
                                      {0, 2, 4, 0}, {1, 3, 1, 4}, {4, 6, 0, 5}, {5, 7, 5, 1},
                                      {0, 4, 0, 2}, {1, 5, 2, 1}, {2, 6, 3, 0}, {3, 7, 1, 3}};
    uint32_t first = (uint32_t)(carver->triangle_count + carver->cut_count);
    for (int side = 0; side < 6; side++)
        if (!add_cut(carver, rp_vec3_scale(rp_vec3_axis(side / 2), side % 2 ? 1 : -1), err))
            return false;
    if (!reserve(polyhedron, 8, 12, err))
        return false;
    for (int i = 0; i < 8; i++)
        polyhedron->points[i] = rp_box_corner(box, i);
    for (int i = 0; i < 12; i++)
        polyhedron->edges[i] =
            (rp_edge){edges[i].from, edges[i].to, first + edges[i].left, first + edges[i].right};
    polyhedron->point_count = 8;
    polyhedron->edge_count = 12;
    return true;
}

rp_box rp_polyhedron_bounds(const rp_polyhedron *polyhedron)
{
    return rp_box_around(polyhedron->points, polyhedron->point_count);
}

void rp_polyhedron_clear(rp_polyhedron *polyhedron)
{
    free(polyhedron->points);
    free(polyhedron->edges);
    *polyhedron = (rp_polyhedron){0};
}

static bool reaches_beyond(const rp_polyhedron *polyhedron, rp_vec3 normal, double level)
{
    for (size_t i = 0; i < polyhedron->point_count; i++)
        if (rp_vec3_dot(polyhedron->points[i], normal) > level)
            return true;
    return false;
}

/* Decides which points stay, and counts them. Returns false if the plane is too close to one. */
static bool sort_points(rp_carver *carver, const rp_polyhedron *polyhedron, rp_vec3 normal, double level,
                        uint32_t *staying)
{
    uint32_t count = 0;
    double closest = INFINITY;
    for (size_t i = 0; i < polyhedron->point_count; i++) {
        double height = rp_vec3_dot(polyhedron->points[i], normal) - level;
        uint32_t stays = height < 0;
        carver->points[i] = (point_state){height, count | (stays - 1)};
        count += stays;
        closest = fabs(height) < closest ? fabs(height) : closest;
    }
    *staying = count;
    return closest >= carver->tolerance;
}

/* Drops the edges beyond the plane and shortens those that cross it, to new points numbered from `staying`.
 * Returns how many cross. */
static uint32_t trim_edges(rp_carver *carver, rp_polyhedron *polyhedron, uint32_t staying)
{
    uint32_t kept = 0, count = 0;
    /* Each edge is written to both lists, and counted in one or neither: no branch could be foreseen. */
    for (size_t i = 0; i < polyhedron->edge_count; i++) {
        rp_edge edge = polyhedron->edges[i];
        uint32_t from = carver->points[edge.from].place, to = carver->points[edge.to].place;
        polyhedron->edges[kept] = (rp_edge){from, to, edge.left, edge.right};
        carver->crossings[count].edge = edge;
        kept += (from != RP_MESH_NONE) & (to != RP_MESH_NONE);
        count += (from != RP_MESH_NONE) ^ (to != RP_MESH_NONE);
    }
    for (uint32_t i = 0; i < count; i++) {
        crossing *c = &carver->crossings[i];
        rp_edge edge = c->edge = rp_edge_turned(c->edge, carver->points[c->edge.from].place == RP_MESH_NONE);
        point_state inner = carver->points[edge.from], outer = carver->points[edge.to];
        c->at = rp_vec3_lerp(polyhedron->points[edge.from], polyhedron->points[edge.to],
                             inner.height / (inner.height - outer.height));
        polyhedron->edges[kept++] = (rp_edge){inner.place, staying + i, edge.left, edge.right};
    }
    polyhedron->edge_count = kept;
    return count;
}

static int compare_ends(const void *left, const void *right)
{
    const edge_end *a = left, *b = right;
    if (a->face != b->face)
        return rp_compare(a->face, b->face);
    return a->along != b->along ? rp_compare(a->along, b->along) : rp_compare(a->point, b->point);
}

/* A face that is not convex may cross the plane many times, all on one line. Its exits and entries are
 * as many as each other, and pair up in their order along that line. */
static bool close_ragged_faces(rp_carver *carver, rp_polyhedron *polyhedron, uint32_t staying, uint32_t count,
                               uint32_t cut, rp_error *err)
{
    if (!RP_RESERVE(carver->exits, carver->exit_capacity, count, err) ||
        !RP_RESERVE(carver->entries, carver->entry_capacity, count, err))
        return false;
    size_t exits = 0, entries = 0;
    for (uint32_t i = 0; i < count; i++) {
        crossing c = carver->crossings[i];
        double along = rp_vec3_dot(c.at, RP_VEC3_SKEW);
        if (carver->faces[c.edge.left].entry_count > 1)
            carver->exits[exits++] = (edge_end){along, c.edge.left, staying + i};
        if (carver->faces[c.edge.right].entry_count > 1)
            carver->entries[entries++] = (edge_end){along, c.edge.right, staying + i};
    }
    rp_sort(carver->exits, exits, sizeof *carver->exits, compare_ends);
    rp_sort(carver->entries, entries, sizeof *carver->entries, compare_ends);
    for (size_t i = 0; i < exits; i++)
        polyhedron->edges[polyhedron->edge_count++] =
            (rp_edge){carver->exits[i].point, carver->entries[i].point, carver->exits[i].face, cut};
    return true;
}

/* Gives each wounded face an edge from where its outline leaves to where it comes back. Taken backwards,
 * these edges are the outline of the new face. */
static bool close_faces(rp_carver *carver, rp_polyhedron *polyhedron, uint32_t staying, uint32_t count,
                        rp_error *err)
{
    uint32_t cut = (uint32_t)(carver->triangle_count + carver->cut_count - 1);
    for (uint32_t i = 0; i < count; i++) {
        face_state *face = &carver->faces[carver->crossings[i].edge.right];
        *face = (face_state){face->entry_count + 1, staying + i};
        polyhedron->points[staying + i] = carver->crossings[i].at;
    }
    polyhedron->point_count = staying + count;
    bool ragged = false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t face = carver->crossings[i].edge.left;
        if (carver->faces[face].entry_count == 1)
            polyhedron->edges[polyhedron->edge_count++] =
                (rp_edge){staying + i, carver->faces[face].last_entry, face, cut};
        else
            ragged = true;
    }
    bool ok = !ragged || close_ragged_faces(carver, polyhedron, staying, count, cut, err);
    for (uint32_t i = 0; i < count; i++)
        carver->faces[carver->crossings[i].edge.right] = (face_state){0};
    return ok;
}

bool rp_carve(rp_carver *carver, rp_polyhedron *polyhedron, rp_vec3 point, rp_vec3 normal, rp_error *err)
{
    double level = rp_vec3_dot(point, normal);
    if (!reaches_beyond(polyhedron, normal, level + carver->tolerance))
        return true;
    if (!RP_RESERVE(carver->points, carver->point_capacity, polyhedron->point_count, err) ||
        !RP_RESERVE(carver->crossings, carver->crossing_capacity, polyhedron->edge_count, err))
        return false;
    uint32_t staying;
    for (int nudges = 0; !sort_points(carver, polyhedron, normal, level, &staying) && nudges < MOST_NUDGES;
         nudges++)
        level -= 2.5 * carver->tolerance;

    uint32_t count = trim_edges(carver, polyhedron, staying);
    for (size_t i = 0, next = 0; i < polyhedron->point_count; i++) {
        polyhedron->points[next] = polyhedron->points[i];
        next += carver->points[i].place != RP_MESH_NONE;
    }
    polyhedron->point_count = staying;
    return count == 0 ||
           (reserve(polyhedron, staying + count, polyhedron->edge_count + count, err) &&
            add_cut(carver, normal, err) && close_faces(carver, polyhedron, staying, count, err));
}

void rp_carver_clear(rp_carver *carver)
{
    free(carver->cut_normals);
    free(carver->points);
    free(carver->faces);
    free(carver->crossings);
    free(carver->exits);
    free(carver->entries);
    *carver = (rp_carver){0};
}
