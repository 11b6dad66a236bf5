/* flesh.c - a cut runs where the skin weights cross one half, through triangles, so that it is smooth on a
 * coarse mesh too. Both sides share its points and their weights, and so stay together in every pose. */
#include "model/flesh.h"

#include "base/memory.h"
#include "model/edges.h"
#include "model/holes.h"
#include "model/pose.h"

#include <string.h>

#define HALF 0.501F  /* so that a point that two bones share evenly stays with the body */
#define NEAREST 0.02 /* of an edge: a cut comes no closer to its end, and leaves no slivers */
#define WIDEST_SLIT \
    0.5 /* of a cut's length. A sleeve with a slit is capped; a cape, which is wider, is not */
#define SAME_WEIGHT 0.01

enum { MOST_CHAINS = 1000, MOST_PROBES = 64, MOST_JOINT_HOLES = 16, HOLE_SAMPLES = 4 };

static bool make_room(rp_flesh *flesh, size_t point_count, rp_error *err)
{
    return RP_RESERVE(flesh->skin, flesh->skin_capacity, point_count, err) &&
           (!flesh->has_morphs || RP_RESERVE(flesh->origins, flesh->origin_capacity, point_count, err));
}

bool rp_flesh_add(rp_flesh *flesh, rp_cutting *into, const rp_model *model, uint32_t node, rp_error *err)
{
    const rp_node *source = &model->nodes[node];
    size_t first = flesh->mesh.point_count;
    if (!make_room(flesh, first + source->mesh.point_count, err) ||
        !RP_RESERVE(into->items, into->capacity, into->count + source->mesh.triangle_count, err))
        return false;
    for (size_t i = 0; i < source->mesh.triangle_count; i++)
        into->items[into->count++] = (uint32_t)(flesh->mesh.triangle_count + i);
    for (uint32_t i = 0; i < source->mesh.point_count; i++) {
        flesh->skin[first + i] = source->skin ? source->skin[i] : rp_skin_rigid(node);
        if (flesh->has_morphs)
            flesh->origins[first + i] = (rp_origin){node, rp_skin_rigid(i)};
    }
    return rp_mesh_append(&flesh->mesh, &source->mesh, RP_AFFINE_IDENTITY, err);
}

static bool stay_together(const rp_flesh *flesh, const rp_model *model, uint32_t a, uint32_t b)
{
    if (!rp_vec3_within(rp_vec3_sub(flesh->mesh.points[a], flesh->mesh.points[b]), 0))
        return false;
    double common = 0;
    for (int i = 0; i < RP_SKIN_BONES; i++)
        for (int j = 0; j < RP_SKIN_BONES; j++)
            if (flesh->skin[a].bone[i] == flesh->skin[b].bone[j])
                common += fminf(flesh->skin[a].weight[i], flesh->skin[b].weight[j]);
    if (common < 1 - SAME_WEIGHT || !flesh->has_morphs)
        return common >= 1 - SAME_WEIGHT;
    const rp_origin *from = &flesh->origins[a], *to = &flesh->origins[b];
    const rp_node *node = &model->nodes[from->node];
    if (from->node != to->node)
        return node->morph_count + model->nodes[to->node].morph_count == 0;
    for (size_t m = 0; m < node->morph_count; m++)
        for (int axis = 0; axis < 3; axis++)
            if (node->morphs[m].shifts[from->points.bone[0]][axis] !=
                node->morphs[m].shifts[to->points.bone[0]][axis])
                return false;
    return true;
}

static size_t slots_for(size_t count)
{
    size_t slots = 2;
    while (slots < 2 * count)
        slots *= 2;
    return slots;
}

static size_t scatter(uint64_t key)
{
    return (size_t)((key ^ key >> 32) * 0x9E3779B97F4A7C15 >> 32);
}

bool rp_flesh_weld(rp_flesh *flesh, const rp_cutting *cutting, const rp_model *model, rp_error *err)
{
    size_t count = flesh->mesh.point_count, mask = slots_for(count) - 1;
    uint32_t *same = rp_alloc(count + mask + 1, sizeof *same, err);
    if (!same)
        return false;
    uint32_t *slots = same + count;
    for (uint32_t i = 0; i < count; i++) {
        double key = rp_vec3_dot(flesh->mesh.points[i], RP_VEC3_SKEW) + 0.0;
        uint64_t bits;
        memcpy(&bits, &key, sizeof bits);
        size_t slot = scatter(bits) & mask;
        int probes = 0;
        for (; slots[slot] && probes < MOST_PROBES && !stay_together(flesh, model, i, slots[slot] - 1);
             probes++)
            slot = (slot + 1) & mask;
        if (!slots[slot] || probes == MOST_PROBES)
            slots[slot] = i + 1;
        same[i] = slots[slot] - 1;
    }
    for (size_t i = 0; i < cutting->count; i++)
        for (uint32_t *point = flesh->mesh.triangles[cutting->items[i]].point, corner = 0; corner < 3;
             corner++)
            point[corner] = same[point[corner]];
    free(same);
    return true;
}

typedef struct crossing {
    uint32_t near, far; /* the ends of an edge, on the body and on the limb */
    uint32_t point;     /* 0 in a slot that is free */
} crossing;

typedef struct rim {
    rp_rim_edge *items;
    size_t count, capacity;
} rim;

typedef struct knife {
    rp_flesh *flesh;
    float
        *beyond; /* for each point that was there, how much it follows the limb; below 0 until it is needed */
    crossing *crossings;
    size_t mask;
    rim rim; /* as the limb's faces run */
} knife;

static rp_skin blend_skins(const rp_skin *a, const rp_skin *b, double t)
{
    rp_skin skin = {0};
    for (int i = 0; i < RP_SKIN_BONES; i++) {
        rp_skin_add(&skin, a->bone[i], a->weight[i] * (1 - t));
        rp_skin_add(&skin, b->bone[i], b->weight[i] * t);
    }
    rp_skin_normalise(&skin);
    return skin;
}

/* Makes corner `at` of `piece` the place where the cut crosses the edge between two corners of `whole`. */
static bool cross_edge(knife *k, const rp_triangle *whole, int near, int far, rp_triangle *piece, int at,
                       rp_error *err)
{
    rp_flesh *flesh = k->flesh;
    rp_mesh *mesh = &flesh->mesh;
    uint32_t a = whole->point[near], b = whole->point[far];
    double t = fmax(NEAREST, fmin((HALF - k->beyond[a]) / (k->beyond[b] - k->beyond[a]), 1 - NEAREST));
    size_t slot = scatter((uint64_t)a * UINT32_MAX + b) & k->mask;
    while (k->crossings[slot].point && (k->crossings[slot].near != a || k->crossings[slot].far != b))
        slot = (slot + 1) & k->mask;
    if (!k->crossings[slot].point) {
        uint32_t point = (uint32_t)mesh->point_count;
        if (!make_room(flesh, (size_t)point + 1, err) ||
            !rp_mesh_add_point(mesh, rp_vec3_lerp(mesh->points[a], mesh->points[b], t), err))
            return false;
        flesh->skin[point] = blend_skins(&flesh->skin[a], &flesh->skin[b], t);
        if (flesh->has_morphs)
            flesh->origins[point] = (rp_origin){
                flesh->origins[a].node, blend_skins(&flesh->origins[a].points, &flesh->origins[b].points, t)};
        k->crossings[slot] = (crossing){a, b, point};
    }
    piece->point[at] = k->crossings[slot].point;
    piece->normal[at] = whole->normal[0] == RP_MESH_NONE ? RP_MESH_NONE : (uint32_t)mesh->normal_count;
    piece->uv[at] = whole->uv[0] == RP_MESH_NONE ? RP_MESH_NONE : (uint32_t)mesh->uv_count;
    return (whole->normal[0] == RP_MESH_NONE ||
            rp_mesh_add_normal(mesh,
                               rp_vec3_unit(rp_vec3_lerp(mesh->normals[whole->normal[near]],
                                                         mesh->normals[whole->normal[far]], t)),
                               err)) &&
           (whole->uv[0] == RP_MESH_NONE ||
            rp_mesh_add_blended_uv(mesh, mesh, whole->uv,
                                   rp_vec3_lerp(rp_vec3_axis(near), rp_vec3_axis(far), t), err));
}

static void copy_corner(rp_triangle *to, int at, const rp_triangle *from, int corner)
{
    to->point[at] = from->point[corner];
    to->normal[at] = from->normal[corner];
    to->uv[at] = from->uv[corner];
}

static bool add_triangle(rp_mesh *mesh, rp_cutting *into, rp_triangle triangle, rp_error *err)
{
    return RP_APPEND(into, (uint32_t)mesh->triangle_count, err) && rp_mesh_add_triangle(mesh, triangle, err);
}

/* The one that is alone on its side of the cut. */
static int lone_corner(const knife *k, const rp_triangle *triangle)
{
    bool is_far[3];
    for (int i = 0; i < 3; i++)
        is_far[i] = k->beyond[triangle->point[i]] > HALF;
    return is_far[0] == is_far[1] ? 2 : is_far[0] == is_far[2] ? 1 : 0;
}

/* The lone corner keeps the tip, and the other two share the rest. */
static bool split(knife *k, rp_triangle whole, rp_cutting *body, rp_cutting *limb, rp_error *err)
{
    int a = lone_corner(k, &whole), b = (a + 1) % 3, c = (a + 2) % 3;
    bool tip_goes = k->beyond[whole.point[a]] > HALF;
    rp_triangle tip = whole, base = whole, middle = whole;
    if (!cross_edge(k, &whole, tip_goes ? b : a, tip_goes ? a : b, &tip, b, err) ||
        !cross_edge(k, &whole, tip_goes ? c : a, tip_goes ? a : c, &tip, c, err))
        return false;
    copy_corner(&base, a, &tip, b);
    copy_corner(&middle, a, &tip, c);
    copy_corner(&middle, b, &tip, b);
    rp_mesh *mesh = &k->flesh->mesh;
    rp_rim_edge edge = {tip.point[tip_goes ? b : c], tip.point[tip_goes ? c : b]};
    return add_triangle(mesh, tip_goes ? limb : body, tip, err) &&
           add_triangle(mesh, tip_goes ? body : limb, base, err) &&
           add_triangle(mesh, tip_goes ? body : limb, middle, err) &&
           (edge.from == edge.to || RP_APPEND(&k->rim, edge, err));
}

static double length_of(const rp_mesh *mesh, rp_rim_edge edge)
{
    return sqrt(rp_vec3_distance_squared(mesh->points[edge.from], mesh->points[edge.to]));
}

/* Leads each loose end of an ordered rim to the nearest loose start, if that is near. */
static bool bridge_slits(rim *r, const rp_mesh *mesh, rp_error *err)
{
    struct {
        uint32_t start, end;
        double length;
    } chains[MOST_CHAINS];
    size_t count = 0;
    for (size_t first = 0, end; first < r->count && count < MOST_CHAINS; first = end) {
        end = rp_rim_loop_end(r->items, r->count, first);
        chains[count].start = r->items[first].from;
        chains[count].end = r->items[end - 1].to;
        chains[count].length = 0;
        for (size_t i = first; i < end; i++)
            chains[count].length += length_of(mesh, r->items[i]);
        count += chains[count].start != chains[count].end;
    }
    for (size_t i = 0; i < count; i++) {
        size_t nearest = count;
        double reach = WIDEST_SLIT * chains[i].length;
        for (size_t j = 0; j < count; j++) {
            double gap = chains[j].start == RP_MESH_NONE
                             ? INFINITY
                             : length_of(mesh, (rp_rim_edge){chains[i].end, chains[j].start});
            nearest = gap < reach ? j : nearest;
            reach = fmin(reach, gap);
        }
        if (nearest == count)
            continue;
        if (!RP_APPEND(r, ((rp_rim_edge){chains[i].end, chains[nearest].start}), err))
            return false;
        chains[nearest].start = RP_MESH_NONE;
    }
    return rp_rim_order(r->items, r->count, err);
}

/* Spans the loops that are closed. The caps are the mesh's new triangles. */
static bool fill_loops(rp_mesh *mesh, rim *r, rp_error *err)
{
    size_t kept = 0, first_cap = mesh->triangle_count;
    for (size_t first = 0, end; first < r->count; first = end) {
        end = rp_rim_loop_end(r->items, r->count, first);
        if (r->items[first].from == r->items[end - 1].to) {
            memmove(r->items + kept, r->items + first, (end - first) * sizeof *r->items);
            kept += end - first;
        }
    }
    bool ok = kept == 0 || rp_holes_fill(mesh, r->items, kept, err);
    for (size_t i = first_cap; i < mesh->triangle_count; i++)
        mesh->triangles[i].material = RP_MESH_INSIDE;
    return ok;
}

static bool cap_both(knife *k, rp_cutting *body, rp_cutting *limb, rp_error *err)
{
    rp_mesh *mesh = &k->flesh->mesh;
    size_t first = mesh->triangle_count;
    bool ok = rp_rim_order(k->rim.items, k->rim.count, err) && bridge_slits(&k->rim, mesh, err) &&
              fill_loops(mesh, &k->rim, err);
    for (size_t i = first, end = mesh->triangle_count; ok && i < end; i++) {
        rp_triangle back = mesh->triangles[i];
        rp_triangle_reverse(&back);
        ok = RP_APPEND(limb, (uint32_t)i, err) && add_triangle(mesh, body, back, err);
    }
    return ok;
}

static int corners_beyond(knife *k, uint32_t triangle, const bool *is_beyond)
{
    int count = 0;
    for (int corner = 0; corner < 3; corner++) {
        uint32_t point = k->flesh->mesh.triangles[triangle].point[corner];
        if (k->beyond[point] < 0) {
            const rp_skin *skin = &k->flesh->skin[point];
            k->beyond[point] = 0;
            for (int i = 0; i < RP_SKIN_BONES; i++)
                k->beyond[point] += is_beyond[skin->bone[i]] ? skin->weight[i] : 0;
        }
        count += k->beyond[point] > HALF;
    }
    return count;
}

/* About how far a cut runs through a triangle: half the edge that it does not cross. */
static double width_of(const knife *k, const rp_triangle *triangle)
{
    int alone = lone_corner(k, triangle);
    return length_of(&k->flesh->mesh,
                     (rp_rim_edge){triangle->point[(alone + 1) % 3], triangle->point[(alone + 2) % 3]}) /
           2;
}

bool rp_flesh_cut(rp_flesh *flesh, rp_cutting *body, rp_cutting *limb, const bool *is_beyond, double longest,
                  rp_error *err)
{
    knife k = {flesh, .beyond = rp_alloc(flesh->mesh.point_count, sizeof *k.beyond, err)};
    rp_cutting crossed = {0};
    bool ok = k.beyond && RP_RESERVE(limb->items, limb->capacity, body->count, err);
    for (size_t i = 0; ok && i < flesh->mesh.point_count; i++)
        k.beyond[i] = -1;
    size_t kept = 0;
    for (size_t i = 0; ok && i < body->count; i++) {
        uint32_t triangle = body->items[i];
        int count = corners_beyond(&k, triangle, is_beyond);
        if (count == 0)
            body->items[kept++] = triangle;
        else if (count == 3)
            limb->items[limb->count++] = triangle;
        else
            ok = RP_APPEND(&crossed, triangle, err);
    }
    for (size_t i = 0; ok && i < crossed.count; i++)
        limb->girth += width_of(&k, &flesh->mesh.triangles[crossed.items[i]]);
    if (ok && (kept + crossed.count == 0 || limb->girth > longest)) {
        for (; limb->count > 0; limb->count--)
            body->items[kept++] = limb->items[limb->count - 1];
        for (; crossed.count > 0; crossed.count--)
            body->items[kept++] = crossed.items[crossed.count - 1];
    }
    body->count = kept;
    k.mask = slots_for(2 * crossed.count) - 1;
    ok = ok && (k.crossings = rp_alloc(k.mask + 1, sizeof *k.crossings, err));
    for (size_t i = 0; ok && i < crossed.count; i++)
        ok = split(&k, flesh->mesh.triangles[crossed.items[i]], body, limb, err);
    ok = ok && (k.rim.count == 0 || cap_both(&k, body, limb, err));
    free(k.beyond);
    free(k.crossings);
    free(k.rim.items);
    free(crossed.items);
    return ok;
}

/* Whether a cap on a loop would be in the limb on the other side of a joint nearby. Counts the tries down. */
static bool is_hidden(const rp_limbs *limbs, size_t limb, const rp_model *model, const rp_rim_edge *loop,
                      size_t count, int *tries)
{
    const rp_vec3 *points = limbs->items[limb].mesh.points;
    rp_box bounds = RP_BOX_EMPTY;
    rp_vec3 inwards = {0};
    for (size_t i = 0; i < count; i++) {
        bounds = rp_box_include(bounds, points[loop[i].from]);
        inwards = rp_vec3_add(inwards, rp_vec3_cross(rp_vec3_sub(points[loop[i].from], points[loop->from]),
                                                     rp_vec3_sub(points[loop[i].to], points[loop->from])));
    }
    double size = rp_box_diagonal(bounds);
    rp_vec3 centre = rp_box_centre(bounds), step = rp_vec3_scale(rp_vec3_unit(inwards), -0.02 * size);
    for (size_t i = 1; i<limbs->count && * tries> 0; i++) {
        const rp_limb *outer = &limbs->items[i];
        if ((i != limb && outer->parent != limb) || !model->nodes[outer->node].is_bone ||
            rp_vec3_distance_squared(outer->joint, centre) > size * size)
            continue;
        const rp_mesh *neighbour = &limbs->items[i == limb ? outer->parent : i].mesh;
        size_t hidden = 0;
        --*tries;
        while (hidden < HOLE_SAMPLES &&
               fabs(rp_mesh_winding(
                   neighbour,
                   rp_vec3_add(rp_vec3_lerp(centre, points[loop[hidden * count / HOLE_SAMPLES].from], 0.6),
                               step))) > 0.35)
            hidden++;
        if (hidden == HOLE_SAMPLES)
            return true;
    }
    return false;
}

bool rp_limb_cap_joints(rp_limbs *limbs, size_t limb, const rp_model *model, rp_error *err)
{
    rp_mesh *mesh = &limbs->items[limb].mesh;
    rp_half_edge *sides = rp_half_edges_sorted(mesh, err);
    uint32_t *sets = sides ? rp_sets_new(mesh->point_count, err) : NULL;
    rim open = {0};
    bool ok = sets != NULL, is_one_shell = true;
    for (size_t first = 0, count = 3 * mesh->triangle_count, run, rising; ok && first < count; first += run) {
        rp_half_edge side = sides[first];
        run = rp_half_edges_of_edge(sides, count, first, &rising);
        rp_sets_join(sets, side.low, side.high);
        is_one_shell &= run == 2 * rising || side.low == side.high;
        if (run == 1 && side.low != side.high)
            ok = RP_APPEND(
                &open, (side.falls ? (rp_rim_edge){side.high, side.low} : (rp_rim_edge){side.low, side.high}),
                err);
    }
    for (uint32_t i = 0; ok && i < mesh->point_count; i++)
        is_one_shell &= rp_sets_find(sets, i) == 0;
    limbs->items[limb].is_one_shell = is_one_shell;
    ok = ok && rp_rim_order(open.items, open.count, err);
    size_t kept = 0;
    int tries = MOST_JOINT_HOLES;
    for (size_t first = 0, end; ok && first < open.count; first = end) {
        end = rp_rim_loop_end(open.items, open.count, first);
        if (is_hidden(limbs, limb, model, open.items + first, end - first, &tries)) {
            memmove(open.items + kept, open.items + first, (end - first) * sizeof *open.items);
            kept += end - first;
        }
    }
    open.count = kept;
    ok = ok && fill_loops(mesh, &open, err);
    free(sides);
    free(sets);
    free(open.items);
    return ok;
}

void rp_flesh_clear(rp_flesh *flesh)
{
    rp_mesh_clear(&flesh->mesh);
    free(flesh->skin);
    free(flesh->origins);
    *flesh = (rp_flesh){0};
}
