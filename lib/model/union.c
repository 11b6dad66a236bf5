/* union.c - keep the parts of faces that have empty space in front of them and solid behind.
 *
 * The winding number in front of a face changes by one at each seam. It is measured once for a shell and
 * carried from there along its edges and seams. That says which stretches of them border what is kept, and
 * each face is filled from those. Only counting decides, so the result is closed whatever the geometry. */
#include "model/shells.h"

#include "base/memory.h"
#include "base/number.h"
#include "model/crossings.h"
#include "model/edges.h"
#include "model/holes.h"
#include "model/polygon.h"

#include <limits.h>

#define SHORTEST_EDGE (16 * RP_SWELLING) /* what the swelling alone can make */
#define SPECKS 2e-3                      /* of the area */

enum { MOST_SEEDS = 6, UNKNOWN = INT_MIN };

typedef enum fate { SURFACE, SHEET, DROPPED } fate;

typedef struct side_state {
    int winding;    /* in front of its start */
    int gain;       /* along it */
    int turn;       /* around the corner at which it starts */
    uint32_t first; /* of the lesser twin, 1 + its first crossing, or 0 */
} side_state;

/* Where a seam passes through a third face. */
typedef struct stop {
    uint32_t seam, point;
    double share;
    int gain;
} stop;

/* A stretch of the outline of what one face keeps. */
typedef struct border {
    uint32_t face;
    fate fate;
    rp_rim_edge edge;
} border;

typedef struct uniter {
    rp_shells *shells;
    rp_mesh *mesh; /* gains the new points, normals and texture coordinates at its ends */
    rp_crossings crossings;
    size_t first_new;
    double least;
    side_state *sides;
    bool *is_cut; /* for each face */
    struct {
        rp_vec3 *items; /* of each point, on the grid */
        size_t count, capacity;
    } places;
    struct {
        stop *items;
        size_t count, capacity;
    } stops;
    struct {
        border *items;
        size_t count, capacity;
    } borders;
    struct {
        rp_triangle *items;
        size_t count, capacity;
    } kept[DROPPED];
} uniter;

/* Adds the point at which a line meets a face. In the mesh it lies just on the face, if that is near. */
static bool add_meeting(uniter *u, uint32_t from, uint32_t to, double share, uint32_t face, rp_error *err)
{
    const rp_vec3 *points = u->mesh->points;
    rp_vec3 way = rp_vec3_sub(points[to], points[from]), front = rp_mesh_face_vector(u->mesh, face);
    double exact = rp_vec3_dot(rp_vec3_sub(points[u->mesh->triangles[face].point[0]], points[from]), front) /
                   rp_vec3_dot(way, front);
    exact = fabs(exact - share) * rp_vec3_length(way) < 4 * u->least ? fmin(fmax(exact, 0), 1) : share;
    rp_vec3 place = rp_vec3_lerp(u->places.items[from], u->places.items[to], share);
    return RP_APPEND(&u->places, place, err) &&
           rp_mesh_add_point(u->mesh, rp_vec3_add_scaled(points[from], way, exact), err);
}

static bool add_crossings(uniter *u, rp_error *err)
{
    const rp_crossings *c = &u->crossings;
    for (const rp_grid_point *at = c->grid; at < c->grid + u->first_new; at++)
        if (!RP_APPEND(&u->places, ((rp_vec3){(double)at->x, (double)at->y, (double)at->z}), err))
            return false;
    for (uint32_t i = 0; i < c->count; i++) {
        const rp_crossing *at = &c->items[i];
        side_state *side = &u->sides[at->side];
        side->first = side->first ? side->first : i + 1;
        side->gain += at->enters ? 1 : -1;
        u->sides[c->twins[at->side]].gain = -side->gain;
        if (!add_meeting(u, rp_corner_point(u->mesh, at->side), rp_corner_point(u->mesh, c->twins[at->side]),
                         at->share, at->face, err))
            return false;
    }
    for (size_t i = 0; i < c->seams.count; i++) {
        const rp_seam *seam = &c->seams.items[i];
        for (uint32_t which = 0; which < 2; which++) {
            u->is_cut[seam->faces[which]] = true;
            for (uint32_t corner = 3 * seam->faces[which], n = 0; n < 3; corner++, n++)
                u->sides[corner].turn += (rp_corner_point(u->mesh, corner) == seam->ends[which]) -
                                         (rp_corner_point(u->mesh, corner) == seam->ends[!which]);
        }
    }
    return true;
}

/* What the winding has gained along a lesser twin, before this share of the way. */
static int gain_before(const uniter *u, uint32_t side, double share)
{
    const rp_crossing *all = u->crossings.items;
    int gain = 0;
    for (size_t i = u->sides[side].first;
         i > 0 && i <= u->crossings.count && all[i - 1].side == side && all[i - 1].share < share; i++)
        gain += all[i - 1].enters ? 1 : -1;
    return gain;
}

static void reach(uniter *u, uint32_t side, int winding, uint32_t *pending, size_t *count)
{
    if (u->sides[side].winding == UNKNOWN) {
        u->sides[side].winding = winding;
        pending[(*count)++] = side;
    }
    u->crossings.is_unlucky |= u->sides[side].winding != winding;
}

static bool spread_windings(uniter *u, rp_error *err)
{
    size_t side_count = 3 * u->mesh->triangle_count;
    uint32_t *pending = rp_alloc(side_count, sizeof *pending, err);
    for (size_t i = 0; i < side_count; i++)
        u->sides[i].winding = UNKNOWN;
    for (uint32_t start = 0; pending && start < side_count; start++) {
        size_t count = 0;
        if (u->sides[start].winding == UNKNOWN)
            reach(u, start, rp_crossings_winding(&u->crossings, start) - gain_before(u, start, 0.5), pending,
                  &count);
        while (count > 0) {
            uint32_t side = pending[--count], next = rp_corner_next(side);
            int at_end = u->sides[side].winding + u->sides[side].gain;
            reach(u, u->crossings.twins[side], at_end, pending, &count);
            reach(u, next, at_end + u->sides[next].turn, pending, &count);
        }
    }
    bool ok = pending;
    free(pending);
    return ok;
}

static double height_of_end(const uniter *u, uint32_t end, uint32_t face)
{
    const rp_crossings *c = &u->crossings;
    if (end < u->first_new)
        return rp_crossings_height(c, face, end);
    const rp_crossing *at = &c->items[end - u->first_new];
    return (1 - at->share) * rp_crossings_height(c, face, rp_corner_point(u->mesh, at->side)) +
           at->share * rp_crossings_height(c, face, rp_corner_point(u->mesh, c->twins[at->side]));
}

static bool share_an_end(const rp_seam *a, const rp_seam *b)
{
    return a->ends[0] == b->ends[0] || a->ends[0] == b->ends[1] || a->ends[1] == b->ends[0] ||
           a->ends[1] == b->ends[1];
}

/* The three seams among three faces meet in one point, or not at all. */
static bool add_stops(uniter *u, const uint32_t numbers[3], rp_error *err)
{
    const rp_seam *all = u->crossings.seams.items;
    const rp_seam *seams[3] = {&all[numbers[0]], &all[numbers[1]], &all[numbers[2]]};
    const uint32_t thirds[3] = {seams[1]->faces[1], seams[0]->faces[1], seams[0]->faces[0]};
    if (share_an_end(seams[0], seams[1]) || share_an_end(seams[0], seams[2]) ||
        share_an_end(seams[1], seams[2]))
        return true;
    stop stops[3];
    for (int i = 0; i < 3; i++) {
        double start = height_of_end(u, seams[i]->ends[0], thirds[i]);
        double end = height_of_end(u, seams[i]->ends[1], thirds[i]);
        if ((start > 0) == (end > 0))
            return true;
        stops[i] =
            (stop){numbers[i], (uint32_t)u->mesh->point_count, start / (start - end), start > 0 ? 1 : -1};
    }
    return (u->stops.count < (size_t)3 * RP_MAX_SEAMS || rp_crossings_fail_tangled(err)) &&
           RP_APPEND(&u->stops, stops[0], err) && RP_APPEND(&u->stops, stops[1], err) &&
           RP_APPEND(&u->stops, stops[2], err) &&
           add_meeting(u, seams[0]->ends[0], seams[0]->ends[1], stops[0].share, thirds[0], err);
}

/* The first seam that is not before the one between these faces. */
static uint32_t seam_from(const rp_crossings *c, uint32_t first_face, uint32_t second_face)
{
    size_t low = 0;
    for (size_t high = c->seams.count; low < high;) {
        size_t middle = (low + high) / 2;
        const uint32_t *faces = c->seams.items[middle].faces;
        if (faces[0] < first_face || (faces[0] == first_face && faces[1] < second_face))
            low = middle + 1;
        else
            high = middle;
    }
    return (uint32_t)low;
}

static int compare_stops(const void *left, const void *right)
{
    const stop *a = left, *b = right;
    if (a->seam != b->seam)
        return rp_compare(a->seam, b->seam);
    return a->share != b->share ? rp_compare(a->share, b->share) : rp_compare(a->point, b->point);
}

static bool find_stops(uniter *u, rp_error *err)
{
    const rp_crossings *c = &u->crossings;
    const rp_seam *seams = c->seams.items;
    size_t tries_left = (size_t)20 * RP_MAX_SEAMS;
    for (uint32_t ab = 0; ab < c->seams.count; ab++) {
        uint32_t a = seams[ab].faces[0], b = seams[ab].faces[1];
        for (uint32_t bc = seam_from(c, b, 0); bc < c->seams.count && seams[bc].faces[0] == b; bc++) {
            uint32_t ac = seam_from(c, a, seams[bc].faces[1]);
            if (tries_left-- == 0)
                return rp_crossings_fail_tangled(err);
            if (seams[ac].faces[0] == a && seams[ac].faces[1] == seams[bc].faces[1] &&
                !add_stops(u, (uint32_t[]){ab, ac, bc}, err))
                return false;
        }
    }
    rp_sort(u->stops.items, u->stops.count, sizeof *u->stops.items, compare_stops);
    return true;
}

/* A negative winding is where a shell has passed through itself and shows its back. */
static fate fate_of(const uniter *u, uint32_t face, int winding)
{
    if (winding == 0)
        return SURFACE;
    bool may_show = winding < 0 || (u->shells->has_clear &&
                                    !rp_shells_is_clear(u->shells, u->mesh->triangles[face].material));
    return may_show && face < u->shells->first_cap ? SHEET : DROPPED;
}

/* What is kept lies to its left. */
static bool add_border(uniter *u, uint32_t face, fate left, uint32_t from, uint32_t to, rp_error *err)
{
    return left == DROPPED || RP_APPEND(&u->borders, ((border){face, left, {from, to}}), err);
}

static bool border_edge(uniter *u, uint32_t side, rp_error *err)
{
    const rp_crossings *c = &u->crossings;
    uint32_t twin = c->twins[side], from = rp_corner_point(u->mesh, side);
    int winding = u->sides[side].winding;
    for (size_t i = u->sides[side].first ? u->sides[side].first - 1 : c->count;; i++) {
        bool is_last = i == c->count || c->items[i].side != side;
        uint32_t to = is_last ? rp_corner_point(u->mesh, twin) : (uint32_t)(u->first_new + i);
        if ((u->is_cut[side / 3] && !add_border(u, side / 3, fate_of(u, side / 3, winding), from, to, err)) ||
            (u->is_cut[twin / 3] && !add_border(u, twin / 3, fate_of(u, twin / 3, winding), to, from, err)))
            return false;
        if (is_last)
            return true;
        winding += c->items[i].enters ? 1 : -1;
        from = to;
    }
}

/* The winding in front of both faces of a seam, where it ends at a crossing. */
static int winding_at(const uniter *u, uint32_t end)
{
    const rp_crossing *at = &u->crossings.items[end - u->first_new];
    return u->sides[at->side].winding + gain_before(u, at->side, at->share) - !at->enters;
}

static bool border_seam(uniter *u, const rp_seam *seam, size_t first_stop, size_t end_stop, rp_error *err)
{
    const stop *stops = u->stops.items;
    int gain = 0;
    for (size_t i = first_stop; i < end_stop; i++)
        gain += stops[i].gain;
    uint32_t from = seam->ends[0], last = seam->ends[1];
    int winding = from >= u->first_new ? winding_at(u, from) : winding_at(u, last) - gain;
    u->crossings.is_unlucky |= last >= u->first_new && winding + gain != winding_at(u, last);
    for (size_t i = first_stop; i <= end_stop; i++) {
        const uint32_t ends[2] = {from, i < end_stop ? stops[i].point : last};
        for (int which = 0; which < 2; which++) {
            uint32_t face = seam->faces[which];
            fate outer = fate_of(u, face, winding), inner = fate_of(u, face, winding + 1);
            if (outer != inner && !(add_border(u, face, outer, ends[which], ends[!which], err) &&
                                    add_border(u, face, inner, ends[!which], ends[which], err)))
                return false;
        }
        winding += i < end_stop ? stops[i].gain : 0;
        from = ends[1];
    }
    return true;
}

static int compare_borders(const void *left, const void *right)
{
    const border *a = left, *b = right;
    return a->face != b->face ? rp_compare(a->face, b->face) : rp_compare(a->fate, b->fate);
}

static bool find_borders(uniter *u, rp_error *err)
{
    const rp_crossings *c = &u->crossings;
    for (uint32_t side = 0; side < 3 * u->mesh->triangle_count; side++)
        if (side < c->twins[side] && !border_edge(u, side, err))
            return false;
    for (size_t i = 0, first = 0, end = 0; i < c->seams.count; i++, first = end) {
        while (end < u->stops.count && u->stops.items[end].seam == i)
            end++;
        if (!border_seam(u, &c->seams.items[i], first, end, err))
            return false;
    }
    rp_sort(u->borders.items, u->borders.count, sizeof *u->borders.items, compare_borders);
    return true;
}

static bool add_piece(uniter *u, uint32_t face, fate to, const uint32_t points[3], rp_error *err)
{
    const rp_triangle *whole = &u->mesh->triangles[face];
    const rp_vec3 *at = u->mesh->points;
    rp_triangle piece = *whole;
    for (int i = 0; i < 3; i++) {
        int own = 0;
        while (own < 3 && whole->point[own] != points[i])
            own++;
        piece.point[i] = points[i];
        if (own < 3) {
            piece.normal[i] = whole->normal[own];
            piece.uv[i] = whole->uv[own];
        } else if (!rp_corner_blend(u->mesh, &piece, i, whole,
                                    rp_triangle_nearest(at[whole->point[0]], at[whole->point[1]],
                                                        at[whole->point[2]], at[points[i]]),
                                    err)) {
            return false;
        }
    }
    return RP_APPEND(&u->kept[to], piece, err);
}

static bool fill_face(uniter *u, rp_polygon *polygon, const border *borders, rp_rim_edge *rim, size_t count,
                      rp_error *err)
{
    const rp_vec3 *places = u->places.items;
    const uint32_t *corner = u->mesh->triangles[borders->face].point;
    rp_polygon_start(polygon, rp_vec3_cross(rp_vec3_sub(places[corner[1]], places[corner[0]]),
                                            rp_vec3_sub(places[corner[2]], places[corner[0]])));
    for (size_t i = 0; i < count; i++)
        rim[i] = borders[i].edge;
    bool ok = rp_rim_order(rim, count, err);
    for (size_t first = 0, end; ok && first < count; first = end) {
        end = rp_rim_loop_end(rim, count, first);
        u->crossings.is_unlucky |= rim[end - 1].to != rim[first].from;
        for (size_t i = first; ok && i < end; i++)
            ok = rp_polygon_add(polygon, places[rim[i].from], rim[i].from, err);
        rp_polygon_close(polygon);
    }
    ok = ok && rp_polygon_fill(polygon, err);
    for (size_t i = 0; ok && i < polygon->triangle_count; i++)
        ok = add_piece(u, borders->face, borders->fate, polygon->triangles[i], err);
    return ok;
}

static bool fill_faces(uniter *u, rp_error *err)
{
    const border *borders = u->borders.items;
    rp_polygon polygon = {0};
    rp_rim_edge *rim = rp_alloc(u->borders.count, sizeof *rim, err);
    bool ok = rim;
    for (size_t face = 0, first = 0, end = 0; ok && face < u->mesh->triangle_count; face++) {
        fate whole = u->is_cut[face] ? DROPPED : fate_of(u, (uint32_t)face, u->sides[3 * face].winding);
        ok = whole == DROPPED || RP_APPEND(&u->kept[whole], u->mesh->triangles[face], err);
        for (; ok && first < u->borders.count && borders[first].face == face; first = end) {
            while (end < u->borders.count && compare_borders(&borders[first], &borders[end]) == 0)
                end++;
            ok = fill_face(u, &polygon, borders + first, rim, end - first, err);
        }
    }
    free(rim);
    rp_polygon_clear(&polygon);
    return ok;
}

static double area_of(const rp_mesh *mesh)
{
    double area = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++)
        area += rp_vec3_length(rp_mesh_face_vector(mesh, i)) / 2;
    return area;
}

/* Those that only the swelling made are left out, and so are a few specks, which would leave a shard open. */
static bool add_sheets(uniter *u, rp_error *err)
{
    rp_mesh all = *u->mesh, picked = {0};
    all.triangles = u->kept[SHEET].items;
    size_t count = 0;
    for (size_t i = 0; i < u->kept[SHEET].count; i++) {
        rp_box box = RP_BOX_EMPTY;
        for (int corner = 0; corner < 3; corner++)
            box = rp_box_include(box, all.points[all.triangles[i].point[corner]]);
        if (rp_vec3_length(rp_mesh_face_vector(&all, i)) > u->least * rp_box_diagonal(box))
            all.triangles[count++] = all.triangles[i];
    }
    all.triangle_count = count;
    if (count == 0 || (!u->shells->has_clear && area_of(&all) < SPECKS * area_of(u->mesh)))
        return true;
    rp_mesh_picker picker = {0};
    bool ok = (rp_mesh_pick(&picked, &picker, &all, NULL, count, err) &&
               rp_mesh_append(&u->shells->sheets, &picked, RP_AFFINE_IDENTITY, err));
    rp_mesh_picker_clear(&picker);
    rp_mesh_clear(&picked);
    return ok;
}

static bool replace_faces(uniter *u, rp_error *err)
{
    rp_mesh *mesh = u->mesh;
    free(mesh->triangles);
    mesh->triangles = u->kept[SURFACE].items;
    mesh->triangle_count = u->kept[SURFACE].count;
    mesh->triangle_capacity = u->kept[SURFACE].capacity;
    u->kept[SURFACE].items = NULL;
    return u->crossings.count == 0 || rp_slivers_remove(mesh, u->first_new, u->least, err);
}

static void clear_uniter(uniter *u)
{
    rp_crossings_clear(&u->crossings);
    free(u->sides);
    free(u->is_cut);
    free(u->places.items);
    free(u->stops.items);
    free(u->borders.items);
    free(u->kept[SURFACE].items);
    free(u->kept[SHEET].items);
}

static bool try_seed(rp_shells *shells, uint64_t seed, bool *is_done, rp_error *err)
{
    rp_mesh *mesh = &shells->mesh;
    uniter u = {shells, mesh, .first_new = mesh->point_count,
                .least = SHORTEST_EDGE * rp_box_diagonal(rp_mesh_bounds(mesh))};
    const bool *is_unlucky = &u.crossings.is_unlucky;
    bool ok = rp_crossings_find(&u.crossings, mesh, shells->twins, seed, err);
    bool has_work = !*is_unlucky && (u.crossings.count > 0 || u.crossings.shell_count > 1);
    ok = ok && (!has_work || ((u.sides = rp_alloc(3 * mesh->triangle_count, sizeof *u.sides, err)) &&
                              (u.is_cut = rp_alloc(mesh->triangle_count, sizeof *u.is_cut, err)) &&
                              add_crossings(&u, err) && spread_windings(&u, err) && find_stops(&u, err) &&
                              find_borders(&u, err) && fill_faces(&u, err)));
    *is_done = !*is_unlucky;
    if (ok && has_work && *is_done)
        ok = add_sheets(&u, err) && replace_faces(&u, err);
    else
        mesh->point_count = u.first_new;
    clear_uniter(&u);
    return ok;
}

bool rp_shells_unite(rp_shells *shells, rp_error *err)
{
    bool ok = true, is_done = shells->mesh.triangle_count == 0;
    for (uint64_t seed = 0; ok && !is_done; seed++)
        ok = seed < MOST_SEEDS ? try_seed(shells, seed, &is_done, err) : rp_crossings_fail_tangled(err);
    return ok;
}
