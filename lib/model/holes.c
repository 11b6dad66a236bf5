#include "model/holes.h"

#include "base/memory.h"
#include "base/number.h"
#include "model/box_tree.h"
#include "model/polygon.h"

#include <string.h>

#define FLATNESS 1e-3 /* how far a flat loop strays from its plane, as a share of its size */

enum { MOST_SPANNED = 160 }; /* corners; the least area takes time that goes by their cube */

static int compare_starts(const void *left, const void *right)
{
    const rp_rim_edge *a = left, *b = right;
    return a->from != b->from ? rp_compare(a->from, b->from) : rp_compare(a->to, b->to);
}

/* The first unused one of the sorted edges that leave a point, or `count`. */
static size_t edge_from(const rp_rim_edge *sorted, const bool *is_used, size_t count, uint32_t point)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (sorted[middle].from < point || (sorted[middle].from == point && is_used[middle]))
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && sorted[low].from == point ? low : count;
}

bool rp_rim_order(rp_rim_edge *rim, size_t count, rp_error *err)
{
    rp_rim_edge *sorted = rp_alloc(count, sizeof *sorted, err);
    bool *is_used = sorted ? rp_alloc(2 * count, sizeof *is_used, err) : NULL, ok = is_used;
    if (ok && count > 0) {
        bool *is_led_to = is_used + count;
        memcpy(sorted, rim, count * sizeof *rim);
        rp_sort(sorted, count, sizeof *sorted, compare_starts);
        for (size_t i = 0; i < count; i++) {
            size_t next = edge_from(sorted, is_led_to, count, sorted[i].to);
            if (next < count)
                is_led_to[next] = true;
        }
        /* The heads of chains go first, so that none is entered halfway. */
        for (size_t turn = 0, done = 0; turn < 2 * count; turn++) {
            if (turn < count ? is_led_to[turn] : is_used[turn - count])
                continue;
            uint32_t start = sorted[turn % count].from;
            for (size_t i = edge_from(sorted, is_used, count, start); i < count;) {
                is_used[i] = true;
                rim[done++] = sorted[i];
                i = edge_from(sorted, is_used, count, sorted[i].to);
            }
        }
    }
    free(sorted);
    free(is_used);
    return ok;
}

size_t rp_rim_loop_end(const rp_rim_edge *rim, size_t count, size_t first)
{
    size_t end = first + 1;
    while (end < count && rim[end - 1].to == rim[end].from && rim[end].from != rim[first].from)
        end++;
    return end;
}

typedef struct loop {
    const uint32_t *corners; /* anticlockwise, seen from in front of the cap */
    size_t count;
    rp_vec3 normal;
    double area;
    rp_box bounds;
    bool is_filled;
} loop;

typedef struct filler {
    rp_mesh *mesh;
    loop *loops; /* the largest first */
    size_t loop_count;
    rp_tree tree; /* of them */
    rp_polygon polygon;
} filler;

static loop measure_loop(const rp_vec3 *points, const uint32_t *corners, size_t count)
{
    loop l = {corners, count, .bounds = RP_BOX_EMPTY};
    rp_vec3 origin = points[corners[0]], sum = {0};
    for (size_t i = 0; i < count; i++) {
        rp_vec3 a = points[corners[i]], b = points[corners[(i + 1) % count]];
        sum = rp_vec3_add(sum, rp_vec3_cross(rp_vec3_sub(a, origin), rp_vec3_sub(b, origin)));
        l.bounds = rp_box_include(l.bounds, a);
    }
    l.normal = rp_vec3_unit(sum);
    l.area = rp_vec3_length(sum) / 2;
    return l;
}

static int compare_areas(const void *left, const void *right)
{
    const loop *a = left, *b = right;
    return a->area != b->area ? rp_compare(b->area, a->area) : a->corners < b->corners ? -1 : 1;
}

/* `corners` has room for twice as many as there are edges. */
static void list_loops(filler *f, uint32_t *corners, const rp_rim_edge *rim, size_t count)
{
    for (size_t first = 0, end; first < count; first = end) {
        end = rp_rim_loop_end(rim, count, first);
        size_t length = 0;
        if (rim[end - 1].to != rim[first].from)
            corners[length++] = rim[end - 1].to;
        for (size_t i = end; i-- > first;)
            corners[length++] = rim[i].from;
        if (length >= 3)
            f->loops[f->loop_count++] = measure_loop(f->mesh->points, corners, length);
        corners += length;
    }
    rp_sort(f->loops, f->loop_count, sizeof *f->loops, compare_areas);
}

static bool lies_flat_in(const rp_vec3 *points, const loop *inner, const loop *outer)
{
    double size = rp_box_diagonal(outer->bounds), margin = FLATNESS * size;
    rp_box bounds = rp_box_grow(outer->bounds, margin);
    for (size_t i = 0; i < inner->count; i++) {
        rp_vec3 at = points[inner->corners[i]];
        if (fabs(rp_vec3_dot(rp_vec3_sub(at, points[outer->corners[0]]), outer->normal)) > margin ||
            rp_box_distance_squared(bounds, at) > 0)
            return false;
    }
    return outer->area > margin * size;
}

static bool trace(filler *f, loop *l, rp_error *err)
{
    for (size_t i = 0; i < l->count; i++)
        if (!rp_polygon_add(&f->polygon, f->mesh->points[l->corners[i]], l->corners[i], err))
            return false;
    rp_polygon_close(&f->polygon);
    l->is_filled = true;
    return true;
}

static bool fill_in_plane(filler *f, loop *outer, rp_error *err)
{
    rp_polygon_start(&f->polygon, outer->normal);
    bool ok = trace(f, outer, err);
    rp_tree_walk walk;
    rp_tree_walk_start(&walk, &f->tree,
                       rp_box_grow(outer->bounds, FLATNESS * rp_box_diagonal(outer->bounds)));
    for (uint32_t i; ok && rp_tree_walk_next(&walk, &i);)
        if (!f->loops[i].is_filled && lies_flat_in(f->mesh->points, &f->loops[i], outer))
            ok = trace(f, &f->loops[i], err);
    ok = ok && rp_polygon_fill(&f->polygon, err);
    for (size_t i = 0; ok && i < f->polygon.triangle_count; i++) {
        const uint32_t *corner = f->polygon.triangles[i];
        ok = rp_mesh_add_triangle(f->mesh, rp_triangle_plain(corner[0], corner[1], corner[2]), err);
    }
    return ok;
}

/* The best way to fill the corners from one to another. */
typedef struct span {
    double cost;
    size_t tip;
} span;

static bool add_span(rp_mesh *mesh, const loop *l, const span *spans, size_t from, size_t to, rp_error *err)
{
    size_t tip = spans[from * l->count + to].tip;
    return to - from < 2 ||
           (rp_mesh_add_triangle(mesh, rp_triangle_plain(l->corners[from], l->corners[tip], l->corners[to]),
                                 err) &&
            add_span(mesh, l, spans, from, tip, err) && add_span(mesh, l, spans, tip, to, err));
}

/* The triangles of least area (Barequet and Sharir); among equals, those with short sides. */
static bool fill_with_least_area(filler *f, loop *l, rp_error *err)
{
    size_t n = l->count;
    span *spans = rp_alloc(n * n, sizeof *spans, err);
    for (size_t length = 2; spans && length < n; length++) {
        for (size_t from = 0, to = length; to < n; from++, to++) {
            rp_vec3 a = f->mesh->points[l->corners[from]];
            rp_vec3 chord = rp_vec3_sub(f->mesh->points[l->corners[to]], a);
            span best = {INFINITY, from + 1};
            for (size_t tip = from + 1; tip < to; tip++) {
                rp_vec3 side = rp_vec3_sub(f->mesh->points[l->corners[tip]], a);
                double cost = spans[from * n + tip].cost + spans[tip * n + to].cost +
                              rp_vec3_length(rp_vec3_cross(side, chord)) + 1e-3 * rp_vec3_dot(chord, chord);
                best = cost < best.cost ? (span){cost, tip} : best;
            }
            spans[from * n + to] = best;
        }
    }
    bool ok = spans && add_span(f->mesh, l, spans, 0, n - 1, err);
    free(spans);
    l->is_filled = true;
    return ok;
}

static bool fill_loops(filler *f, rp_error *err)
{
    rp_box *boxes = rp_alloc(f->loop_count, sizeof *boxes, err);
    for (size_t i = 0; boxes && i < f->loop_count; i++)
        boxes[i] = f->loops[i].bounds;
    bool ok = boxes && rp_tree_build(&f->tree, boxes, f->loop_count, 4, err);
    free(boxes);
    for (loop *l = f->loops; ok && l < f->loops + f->loop_count; l++)
        if (!l->is_filled)
            ok = l->count > MOST_SPANNED || lies_flat_in(f->mesh->points, l, l)
                     ? fill_in_plane(f, l, err)
                     : fill_with_least_area(f, l, err);
    return ok;
}

bool rp_holes_fill(rp_mesh *mesh, const rp_rim_edge *rim, size_t count, rp_error *err)
{
    if (count == 0)
        return true;
    rp_rim_edge *ordered = rp_duplicate(rim, count, sizeof *rim, err);
    uint32_t *corners = ordered ? rp_alloc(2 * count, sizeof *corners, err) : NULL;
    filler f = {mesh, .loops = corners ? rp_alloc(count / 2, sizeof(loop), err) : NULL};
    bool ok = f.loops && rp_rim_order(ordered, count, err);
    if (ok)
        list_loops(&f, corners, ordered, count);
    ok = ok && fill_loops(&f, err);
    free(ordered);
    free(corners);
    free(f.loops);
    rp_tree_clear(&f.tree);
    rp_polygon_clear(&f.polygon);
    return ok;
}
