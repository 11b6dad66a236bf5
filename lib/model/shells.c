/* shells.c - which shells are solids with holes in them, and which are sheets.
 *
 * Every shell is capped on trial. A cap that is buried in another shell costs nothing. A shell is a sheet if
 * the caps that can be seen would be about as large as it is, or would hide something that was in view.
 * Sheets whose rims lie side by side are then tied together and tried again, as one shell. */
#include "model/shells.h"

#include "base/memory.h"
#include "base/number.h"
#include "model/bvh.h"
#include "model/edges.h"
#include "model/holes.h"

#include <string.h>

#define SMALLEST_SIZE 1e-9
#define THINNEST 1e-6 /* a solid's volume over its area, as a share of its diagonal */
#define CONTACT 2e-3  /* a cap as close as this share of the model's diagonal to a solid rests on it */

/* The most area of caps in view, as a share of the shell's own. A floor tile with no bottom has a flat rim;
 * a cape has a warped one. There is doubt about what is clear, bridged, or seen from its hollow side. */
#define MOST_FLAT_CAP 0.97
#define MOST_WARPED_CAP 0.5
#define MOST_DOUBTFUL_CAP 0.25
#define FLAT_CAP 0.98    /* of its area that faces one way */
#define MOST_HIDDEN 0.02 /* the area of caps with something else in view behind them */

#define OFF_CENTRE ((rp_vec3){0.3, 0.33, 0.37}) /* weights of a point that lines up with nothing */

enum { CAVITY_PROBES = 64, MOST_TRIMS = 2, MOST_ROUNDS = 4 };

typedef struct shell {
    rp_vec3 origin;
    rp_box bounds;
    double area, volume;
    double flat_cap_area, warped_cap_area, hiding_area; /* of the caps in view */
    double lone_cap_area; /* of a bridged shell: what its panels needed on their own */
    size_t triangle_count, triangles_seen;
    bool is_clear, is_bridged, is_sheet, is_turned;
    bool is_exposed; /* it faces inwards, and some of it lies in no other shell */
} shell;

typedef struct hole {
    uint32_t face; /* on its rim; the cap looks like the middle of it */
    uint32_t uv;
    rp_vec3 facing;
    double area;
} hole;

typedef struct sorter {
    rp_shells *shells;
    rp_mesh *mesh;
    size_t first_cap, bridge_count; /* the first caps are the bridges */
    uint32_t *shell_at, *hole_at;   /* for each point */
    double *lone_cap_areas;         /* once there are bridges: of the first caps, at a point of each */
    shell *items;
    size_t count;
    struct {
        hole *items;
        size_t count, capacity;
    } holes;
    rp_bvh capped, bare;
    rp_mesh uncapped; /* a view of the mesh */
    bool is_changed;
    double size;
} sorter;

static shell *shell_of(const sorter *s, size_t triangle)
{
    return &s->items[s->shell_at[s->mesh->triangles[triangle].point[0]]];
}

static hole *hole_of(const sorter *s, size_t cap)
{
    return &s->holes.items[s->hole_at[s->mesh->triangles[cap].point[0]]];
}

static bool find_shells(sorter *s, rp_error *err)
{
    const rp_mesh *mesh = s->mesh;
    uint32_t *sets = s->shell_at = rp_sets_new(mesh->point_count, err);
    if (!sets)
        return false;
    for (size_t i = 0; i < mesh->triangle_count; i++)
        for (int corner = 1; corner < 3; corner++)
            rp_sets_join(sets, mesh->triangles[i].point[0], mesh->triangles[i].point[corner]);
    /* A point leads to an earlier one, which by then has its shell's number. */
    for (uint32_t i = 0; i < mesh->point_count; i++)
        sets[i] = sets[i] == i ? (uint32_t)s->count++ : sets[sets[i]];
    s->items = rp_alloc(s->count, sizeof *s->items, err);
    for (size_t i = mesh->point_count; s->items && i-- > 0;)
        s->items[sets[i]] = (shell){.origin = mesh->points[i], .bounds = RP_BOX_EMPTY};
    return s->items;
}

typedef struct open_side {
    uint32_t shell, corner;
} open_side;

static int compare_open(const void *left, const void *right)
{
    const open_side *a = left, *b = right;
    return a->shell != b->shell ? rp_compare(a->shell, b->shell) : rp_compare(a->corner, b->corner);
}

/* Until it has its hole, hole_at holds a face on the rim at each point. */
static bool cap_shell(sorter *s, const open_side *sides, rp_rim_edge *rim, size_t count, rp_error *err)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t corner = sides[i].corner;
        rim[i] =
            (rp_rim_edge){rp_corner_point(s->mesh, corner), rp_corner_point(s->mesh, rp_corner_next(corner))};
        s->hole_at[rim[i].from] = corner / 3;
    }
    if (!rp_rim_order(rim, count, err))
        return false;
    for (size_t first = 0, end; first < count; first = end) {
        end = rp_rim_loop_end(rim, count, first);
        hole added = {.face = RP_MESH_NONE, .uv = RP_MESH_NONE};
        for (size_t i = first; i < end; i++)
            added.face = s->hole_at[rim[i].from] < added.face ? s->hole_at[rim[i].from] : added.face;
        if (!RP_APPEND(&s->holes, added, err))
            return false;
        for (size_t i = first; i < end; i++)
            s->hole_at[rim[i].from] = (uint32_t)s->holes.count - 1;
    }
    return rp_holes_fill(s->mesh, rim, count, err);
}

static bool add_caps(sorter *s, rp_error *err)
{
    size_t count = 0;
    for (uint32_t corner = 0; corner < 3 * s->mesh->triangle_count; corner++)
        count += s->shells->twins[corner] == RP_MESH_NONE;
    open_side *sides = rp_alloc(count, sizeof *sides, err);
    rp_rim_edge *rim = sides ? rp_alloc(count, sizeof *rim, err) : NULL;
    s->hole_at = rim ? rp_alloc(s->mesh->point_count, sizeof *s->hole_at, err) : NULL;
    bool ok = s->hole_at;
    for (uint32_t corner = 0, i = 0; ok && i < count; corner++)
        if (s->shells->twins[corner] == RP_MESH_NONE)
            sides[i++] = (open_side){s->shell_at[rp_corner_point(s->mesh, corner)], corner};
    if (ok)
        rp_sort(sides, count, sizeof *sides, compare_open);
    for (size_t first = 0, end = 0; ok && first < count; first = end) {
        while (end < count && sides[end].shell == sides[first].shell)
            end++;
        ok = cap_shell(s, sides + first, rim, end - first, err);
    }
    free(sides);
    free(rim);
    return ok;
}

static bool dress_cap(sorter *s, size_t triangle, rp_error *err)
{
    rp_mesh *mesh = s->mesh;
    hole *h = hole_of(s, triangle);
    rp_triangle *cap = &mesh->triangles[triangle];
    const rp_triangle *beside = &mesh->triangles[h->face];
    if (beside->uv[0] != RP_MESH_NONE && h->uv == RP_MESH_NONE) {
        h->uv = (uint32_t)mesh->uv_count;
        if (!rp_mesh_add_blended_uv(mesh, mesh, beside->uv, (rp_vec3){1 / 3., 1 / 3., 1 / 3.}, err))
            return false;
    }
    bool has_normal = beside->normal[0] != RP_MESH_NONE;
    cap->material = beside->material;
    for (int corner = 0; corner < 3; corner++) {
        cap->uv[corner] = h->uv;
        cap->normal[corner] = has_normal ? (uint32_t)mesh->normal_count : RP_MESH_NONE;
    }
    return !has_normal || rp_mesh_add_normal(mesh, rp_vec3_unit(rp_mesh_face_vector(mesh, triangle)), err);
}

/* Returns whether any solid faces inwards. */
static bool measure(sorter *s)
{
    const rp_mesh *mesh = s->mesh;
    for (size_t i = 0; i < mesh->point_count; i++) {
        shell *own = &s->items[s->shell_at[i]];
        own->bounds = rp_box_include(own->bounds, mesh->points[i]);
        own->lone_cap_area += s->lone_cap_areas ? s->lone_cap_areas[i] : 0;
    }
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        shell *own = shell_of(s, i);
        rp_vec3 face = rp_mesh_face_vector(mesh, i), at = mesh->points[mesh->triangles[i].point[0]];
        own->volume += rp_vec3_dot(rp_vec3_sub(at, own->origin), face) / 6;
        if (i < s->first_cap) {
            own->area += rp_vec3_length(face) / 2;
            own->triangle_count++;
            own->is_clear |= rp_shells_is_clear(s->shells, mesh->triangles[i].material);
        } else {
            own->is_bridged |= i < s->first_cap + s->bridge_count;
            hole_of(s, i)->area += rp_vec3_length(face) / 2;
            hole_of(s, i)->facing = rp_vec3_add_scaled(hole_of(s, i)->facing, face, 0.5);
        }
    }
    bool any_inward = false;
    for (shell *own = s->items; own < s->items + s->count; own++) {
        double size = rp_box_diagonal(own->bounds);
        own->is_sheet = size < SMALLEST_SIZE || fabs(own->volume) <= THINNEST * size * own->area;
        any_inward |= !own->is_sheet && own->volume < 0;
    }
    return any_inward;
}

static rp_vec3 point_on(const rp_mesh *mesh, size_t triangle, rp_vec3 weights)
{
    const uint32_t *point = mesh->triangles[triangle].point;
    return rp_vec3_blend(mesh->points[point[0]], mesh->points[point[1]], mesh->points[point[2]], weights);
}

/* Nobody looks into a hole that stands on the ground. Either Y or Z may be up. */
static bool is_underside(const sorter *s, rp_vec3 at, rp_vec3 out)
{
    rp_vec3 above = rp_vec3_sub(at, s->capped.tree.nodes->box.low);
    return (out.y < -FLAT_CAP && above.y < CONTACT * s->size) ||
           (out.z < -FLAT_CAP && above.z < CONTACT * s->size);
}

static void look_at_cap(sorter *s, size_t cap)
{
    static const rp_vec3 spots[] = {
        {0.31, 0.33, 0.36}, {0.66, 0.16, 0.18}, {0.17, 0.68, 0.15}, {0.19, 0.14, 0.67}};
    shell *own = shell_of(s, cap);
    const hole *h = hole_of(s, cap);
    rp_vec3 face = rp_mesh_face_vector(s->mesh, cap);
    rp_vec3 out = rp_vec3_scale(rp_vec3_unit(face), own->volume < 0 ? -1 : 1), in = rp_vec3_scale(out, -1);
    const size_t count = RP_COUNT(spots);
    double share = rp_vec3_length(face) / 2 / (double)count, hair = THINNEST * s->size;
    for (size_t i = 0; share > 0 && i < count; i++) {
        rp_vec3 at = point_on(s->mesh, cap, spots[i]);
        if (rp_bvh_winding(&s->capped, rp_vec3_add_scaled(at, out, hair)) > 0 ||
            rp_bvh_winding(&s->capped, rp_vec3_add_scaled(at, out, CONTACT * s->size)) > 0)
            continue;
        *(rp_vec3_length(h->facing) >= FLAT_CAP * h->area ? &own->flat_cap_area : &own->warped_cap_area) +=
            share;
        rp_mesh_hit hit;
        if (!is_underside(s, at, out) &&
            rp_bvh_ray(&s->bare, rp_vec3_add_scaled(at, out, 10 * hair), in, INFINITY, &hit) &&
            shell_of(s, hit.triangle) != own && rp_vec3_dot(hit.normal, in) < 0)
            own->hiding_area += share;
    }
}

static void find_sheets(sorter *s)
{
    for (size_t i = s->first_cap; i < s->mesh->triangle_count; i++)
        if (!shell_of(s, i)->is_sheet)
            look_at_cap(s, i);
    for (shell *own = s->items; own < s->items + s->count; own++) {
        double in_view = own->flat_cap_area + own->warped_cap_area;
        own->is_sheet |=
            own->flat_cap_area / MOST_FLAT_CAP + own->warped_cap_area / MOST_WARPED_CAP > own->area ||
            ((own->is_clear || own->volume < 0) && in_view > MOST_DOUBTFUL_CAP * own->area) ||
            (own->is_bridged && in_view > MOST_DOUBTFUL_CAP * own->lone_cap_area) ||
            (own->hiding_area > in_view / 4 && own->hiding_area > MOST_HIDDEN * own->area);
    }
}

/* A model whose volume is negative is inside out as a whole. Then, a shell that faces inwards is a cavity if
 * there is solid all around it. */
static void find_inside_out(sorter *s)
{
    double volume = 0;
    for (const shell *own = s->items; own < s->items + s->count; own++)
        volume += own->is_sheet ? 0 : own->volume;
    int sense = volume < 0 ? -1 : 1;
    for (size_t i = 0; i < s->first_cap; i++) {
        shell *own = shell_of(s, i);
        if (own->is_sheet || own->is_exposed || sense * own->volume > 0 ||
            own->triangles_seen++ % (1 + own->triangle_count / CAVITY_PROBES) != 0)
            continue;
        rp_vec3 front = rp_vec3_unit(rp_mesh_face_vector(s->mesh, i));
        rp_vec3 wall =
            rp_vec3_add_scaled(point_on(s->mesh, i, OFF_CENTRE), front, -sense * THINNEST * s->size);
        own->is_exposed = rp_vec3_length(front) > 0 && sense * rp_bvh_winding(&s->capped, wall) <= 0;
    }
    for (shell *own = s->items; own < s->items + s->count; own++)
        own->is_turned = !own->is_sheet && own->is_exposed != (sense < 0);
}

/* Where a cap lies flat on a face, or on a bridge, neither of them bounds anything. */
static bool find_flaps(const sorter *s, bool *is_loose, rp_error *err)
{
    const rp_mesh *mesh = s->mesh;
    size_t count = 3 * mesh->triangle_count;
    rp_half_edge *sides = rp_half_edges_sorted(mesh, err);
    for (size_t first = 0, run, rising; sides && first < count; first += run) {
        run = rp_half_edges_of_edge(sides, count, first, &rising);
        for (size_t i = first; i < first + rising; i++) {
            for (size_t j = first + rising; j < first + run; j++) {
                uint32_t a = sides[i].corner, b = sides[j].corner;
                if ((a / 3 >= s->first_cap || b / 3 >= s->first_cap) && !is_loose[a / 3] &&
                    !is_loose[b / 3] &&
                    rp_corner_point(mesh, rp_corner_previous(a)) ==
                        rp_corner_point(mesh, rp_corner_previous(b)))
                    is_loose[a / 3] = is_loose[b / 3] = true;
            }
        }
    }
    bool ok = sides;
    free(sides);
    return ok;
}

/* Drops the loose caps, and moves the other loose triangles to the sheets. */
static bool move_loose(sorter *s, const bool *is_loose, rp_error *err)
{
    rp_mesh *mesh = s->mesh, picked = {0};
    uint32_t *chosen = rp_alloc(s->first_cap, sizeof *chosen, err);
    size_t count = 0, kept = 0;
    for (uint32_t i = 0; chosen && i < s->first_cap; i++)
        if (is_loose[i])
            chosen[count++] = i;
    rp_mesh_picker picker = {0};
    bool ok = chosen && rp_mesh_pick(&picked, &picker, mesh, chosen, count, err) &&
              rp_mesh_append(&s->shells->sheets, &picked, RP_AFFINE_IDENTITY, err);
    for (size_t i = 0; ok && i < mesh->triangle_count; i++)
        if (!is_loose[i])
            mesh->triangles[kept++] = mesh->triangles[i];
    mesh->triangle_count = kept;
    s->first_cap -= count;
    rp_mesh_picker_clear(&picker);
    rp_mesh_clear(&picked);
    free(chosen);
    return ok;
}

static bool move_sheets(sorter *s, rp_error *err)
{
    bool *is_loose = rp_alloc(s->mesh->triangle_count, sizeof *is_loose, err);
    for (size_t i = 0; is_loose && i < s->mesh->triangle_count; i++)
        is_loose[i] = shell_of(s, i)->is_sheet;
    bool ok = is_loose && find_flaps(s, is_loose, err) && move_loose(s, is_loose, err);
    free(is_loose);
    return ok;
}

/* A brim or a fringe that its own cap would lie flat on is a sheet. If there is any, all caps are dropped. */
static bool trim_brims(sorter *s, bool *is_trimmed, rp_error *err)
{
    const rp_mesh *mesh = s->mesh;
    rp_mesh caps = *mesh;
    caps.triangles += s->first_cap;
    caps.triangle_count -= s->first_cap;
    rp_bvh bvh = {0};
    bool *is_loose = rp_alloc(mesh->triangle_count, sizeof *is_loose, err);
    bool ok = is_loose && rp_bvh_build(&bvh, &caps, err);
    double hair = THINNEST * s->size;
    for (size_t i = 0; ok && i < s->first_cap; i++) {
        rp_vec3 front = rp_vec3_unit(rp_mesh_face_vector(mesh, i));
        rp_mesh_hit hit;
        is_loose[i] = !shell_of(s, i)->is_sheet &&
                      rp_bvh_nearest(&bvh, point_on(mesh, i, OFF_CENTRE), hair, &hit) &&
                      shell_of(s, s->first_cap + hit.triangle) == shell_of(s, i) &&
                      rp_vec3_dot(hit.normal, front) < -0.999;
        *is_trimmed |= is_loose[i];
    }
    rp_bvh_clear(&bvh);
    if (ok && *is_trimmed) {
        s->mesh->triangle_count = s->first_cap;
        ok = move_loose(s, is_loose, err);
    }
    free(is_loose);
    return ok;
}

static bool separate(rp_shells *shells, rp_error *err)
{
    free(shells->twins);
    shells->twins = rp_mesh_separate(&shells->mesh, err);
    return shells->twins;
}

/* Separating can leave two triangles back to back over the same points, which no swelling would part. */
static bool move_pillows(sorter *s, rp_error *err)
{
    const rp_mesh *mesh = s->mesh;
    bool ok = true, any = true;
    for (int round = 0; ok && any && round < MOST_ROUNDS; round++) {
        bool *is_loose = rp_alloc(mesh->triangle_count, sizeof *is_loose, err);
        any = false;
        for (uint32_t side = 0; is_loose && side < 3 * mesh->triangle_count; side++) {
            uint32_t twin = s->shells->twins[side];
            if (side < twin && rp_corner_point(mesh, rp_corner_previous(side)) ==
                                   rp_corner_point(mesh, rp_corner_previous(twin)))
                any = is_loose[side / 3] = is_loose[twin / 3] = true;
        }
        ok = is_loose && (!any || (move_loose(s, is_loose, err) && separate(s->shells, err)));
        free(is_loose);
    }
    return ok;
}

static void forget_shells(sorter *s)
{
    rp_bvh_clear(&s->capped);
    rp_bvh_clear(&s->bare);
    free(s->shell_at);
    free(s->hole_at);
    free(s->items);
    free(s->holes.items);
    *s = (sorter){s->shells, s->mesh, s->first_cap, .lone_cap_areas = s->lone_cap_areas, .size = s->size};
}

static bool sort_shells(sorter *s, rp_error *err)
{
    s->bridge_count = s->mesh->triangle_count - s->first_cap;
    if (!find_shells(s, err) || !add_caps(s, err))
        return false;
    s->is_changed = measure(s) || s->mesh->triangle_count > s->first_cap;
    s->uncapped = *s->mesh;
    s->uncapped.triangle_count = s->first_cap;
    if (!s->is_changed)
        return true;
    if (!rp_bvh_build(&s->capped, s->mesh, err) || !rp_bvh_build(&s->bare, &s->uncapped, err))
        return false;
    find_sheets(s);
    find_inside_out(s);
    return true;
}

static bool bridge_sheets(sorter *s, rp_error *err)
{
    rp_mesh *mesh = s->mesh;
    struct {
        rp_panel_edge *items;
        size_t count, capacity;
    } edges = {0};
    bool ok = true;
    for (uint32_t side = 0; ok && side < 3 * s->first_cap; side++) {
        if (s->shells->twins[side] != RP_MESH_NONE || !shell_of(s, side / 3)->is_sheet)
            continue;
        rp_rim_edge edge = {rp_corner_point(mesh, side), rp_corner_point(mesh, rp_corner_next(side))};
        rp_panel_edge added = {edge, s->shell_at[edge.from], rp_box_diagonal(shell_of(s, side / 3)->bounds)};
        ok = RP_APPEND(&edges, added, err);
    }
    size_t with_caps = mesh->triangle_count;
    ok = ok && rp_panels_bridge(mesh, edges.items, edges.count, s->count, err);
    free(edges.items);
    size_t count = mesh->triangle_count - with_caps;
    if (!ok || count == 0)
        return ok;
    s->lone_cap_areas = rp_alloc(mesh->point_count, sizeof *s->lone_cap_areas, err);
    if (!s->lone_cap_areas)
        return false;
    for (size_t i = s->first_cap; i < with_caps; i++)
        s->lone_cap_areas[mesh->triangles[i].point[0]] += rp_vec3_length(rp_mesh_face_vector(mesh, i)) / 2;
    memmove(mesh->triangles + s->first_cap, mesh->triangles + with_caps, count * sizeof *mesh->triangles);
    mesh->triangle_count = s->first_cap + count;
    forget_shells(s);
    free(s->shells->twins);
    s->shells->twins = rp_twins_find(mesh, err);
    return s->shells->twins && sort_shells(s, err);
}

bool rp_shells_close(rp_shells *shells, rp_error *err)
{
    rp_mesh *mesh = &shells->mesh;
    sorter s = {shells, mesh, .size = rp_box_diagonal(rp_mesh_bounds(mesh))};
    bool ok = true, is_trimmed = true;
    for (int trims = 0; ok && is_trimmed; trims++) {
        forget_shells(&s);
        ok = separate(shells, err);
        s.first_cap = mesh->triangle_count;
        is_trimmed = false;
        ok = ok && sort_shells(&s, err) &&
             (trims == MOST_TRIMS || mesh->triangle_count == s.first_cap || trim_brims(&s, &is_trimmed, err));
    }
    ok = ok && (!s.is_changed || bridge_sheets(&s, err));
    for (size_t i = 0; ok && i < mesh->triangle_count; i++) {
        const shell *own = shell_of(&s, i);
        s.is_changed |= own->is_sheet;
        ok = (i < s.first_cap || own->is_sheet || dress_cap(&s, i, err)) &&
             (!own->is_turned || rp_mesh_turn(mesh, i, err));
    }
    ok = ok && (!s.is_changed || (move_sheets(&s, err) && separate(shells, err))) && move_pillows(&s, err);
    shells->first_cap = s.first_cap;
    forget_shells(&s);
    free(s.lone_cap_areas);
    return ok;
}
