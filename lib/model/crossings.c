#include "model/crossings.h"

#include "base/memory.h"
#include "base/random.h"
#include "model/edges.h"

/* Three differences of coordinates below 2^41 multiply within 127 bits. */
#define GRID_SIZE 0x1p39
#define SHAKE 4096 /* cells: a hundredth of the swelling */
#define FURTHEST_SWELL 3.0

enum { LEAF_FACES = 4, MOST_TRIES_A_FACE = 200, SPARE_TRIES = 200000000 };

__extension__ typedef __int128 wide;

typedef struct plane {
    rp_grid_point origin;
    wide x, y, z;
} plane;

static inline plane plane_of(rp_grid_point a, rp_grid_point b, rp_grid_point c)
{
    int64_t ux = b.x - a.x, uy = b.y - a.y, uz = b.z - a.z, vx = c.x - a.x, vy = c.y - a.y, vz = c.z - a.z;
    return (plane){a, (wide)uy * vz - (wide)uz * vy, (wide)uz * vx - (wide)ux * vz,
                   (wide)ux * vy - (wide)uy * vx};
}

static inline wide height(const plane *p, rp_grid_point at)
{
    return p->x * (at.x - p->origin.x) + p->y * (at.y - p->origin.y) + p->z * (at.z - p->origin.z);
}

static inline bool is_in_front(rp_crossings *c, const plane *p, rp_grid_point at)
{
    wide above = height(p, at);
    c->is_unlucky |= above == 0;
    return above > 0;
}

static inline plane face_plane(const rp_crossings *c, uint32_t face)
{
    const uint32_t *point = c->mesh->triangles[face].point;
    return plane_of(c->grid[point[0]], c->grid[point[1]], c->grid[point[2]]);
}

double rp_crossings_height(const rp_crossings *crossings, uint32_t face, uint32_t point)
{
    plane p = face_plane(crossings, face);
    return (double)height(&p, crossings->grid[point]);
}

/* Whether the line through two points passes through a face. */
static bool threads(rp_crossings *c, rp_grid_point from, rp_grid_point to, uint32_t face)
{
    const uint32_t *point = c->mesh->triangles[face].point;
    plane first = plane_of(from, to, c->grid[point[0]]);
    bool sense = is_in_front(c, &first, c->grid[point[1]]);
    if (is_in_front(c, &first, c->grid[point[2]]) == sense)
        return false;
    plane second = plane_of(from, to, c->grid[point[1]]);
    return is_in_front(c, &second, c->grid[point[2]]) == sense;
}

/* The sums, over a point's faces, that say which move takes each of them one unit outwards. */
typedef struct fan {
    rp_mat3 squares;
    rp_vec3 normals;
} fan;

static rp_vec3 swell(fan f)
{
    double damping = 1e-3 * (f.squares.row[0].x + f.squares.row[1].y + f.squares.row[2].z) + 1e-9;
    rp_mat3 damped = rp_mat3_add(f.squares, rp_mat3_diagonal((rp_vec3){damping, damping, damping}));
    rp_vec3 move = rp_mat3_apply(rp_mat3_inverse(damped), f.normals);
    return rp_vec3_scale(move, fmin(1, FURTHEST_SWELL / rp_vec3_length(move)));
}

/* Even, so that the middle of a side is on the grid too. */
static int64_t shake(double place, rp_random *random)
{
    return 2 * ((int64_t)(place / 2) + (int64_t)(rp_random_next(random) % SHAKE));
}

/* Each shell swells by its own amount, so that of two faces in one plane one is wholly in front. */
static bool lay_on_grid(rp_crossings *c, uint64_t seed, rp_error *err)
{
    const rp_mesh *mesh = c->mesh;
    fan *fans = rp_alloc(mesh->point_count, sizeof *fans, err);
    uint32_t *sets = fans ? rp_sets_new(mesh->point_count, err) : NULL;
    c->grid = sets ? rp_alloc(mesh->point_count, sizeof *c->grid, err) : NULL;
    for (size_t i = 0; c->grid && i < mesh->triangle_count; i++) {
        const uint32_t *point = mesh->triangles[i].point;
        rp_vec3 n = rp_vec3_unit(rp_mesh_face_vector(mesh, i));
        for (int corner = 0; corner < 3; corner++) {
            fan *f = &fans[point[corner]];
            f->normals = rp_vec3_add(f->normals, n);
            for (int axis = 0; axis < 3; axis++)
                f->squares.row[axis] = rp_vec3_add_scaled(f->squares.row[axis], n, rp_vec3_at(n, axis));
            rp_sets_join(sets, point[0], point[corner]);
        }
    }
    rp_box bounds = rp_mesh_bounds(mesh);
    double scale = GRID_SIZE / rp_box_diagonal(bounds);
    rp_random random = {seed};
    for (uint32_t i = 0; c->grid && i < mesh->point_count; i++) {
        sets[i] = sets[i] == i ? (uint32_t)c->shell_count++ : sets[sets[i]];
        double spread = sets[i] * 0.6180339887498949, amount = 1 + spread - floor(spread);
        rp_vec3 at = rp_vec3_add_scaled(rp_vec3_scale(rp_vec3_sub(mesh->points[i], bounds.low), scale),
                                        swell(fans[i]), amount * RP_SWELLING * GRID_SIZE);
        c->grid[i].x = shake(at.x, &random);
        c->grid[i].y = shake(at.y, &random);
        c->grid[i].z = shake(at.z, &random);
    }
    free(fans);
    free(sets);
    return c->grid;
}

static rp_vec3 vector_of(rp_grid_point at)
{
    return (rp_vec3){(double)at.x, (double)at.y, (double)at.z};
}

typedef struct finder {
    rp_crossings *crossings;
    rp_box *boxes; /* of each face */
    size_t tries_left;
    rp_error *err;
} finder;

/* One of two faces that may cross. */
typedef struct party {
    uint32_t face;
    plane plane;
    const uint32_t *point;
    int shared;       /* the corner that the other has too, or -1 */
    bool in_front[3]; /* of the other */
} party;

/* Whether the sides of a face that are clear of the other reach both in front of it and behind it. */
static inline bool straddles(rp_crossings *c, party *own, party *other)
{
    other->plane = face_plane(c, other->face);
    int front = 0;
    for (int i = 0; i < 3; i++)
        if (i != own->shared)
            front += own->in_front[i] = is_in_front(c, &other->plane, c->grid[own->point[i]]);
    return front > 0 && front < (own->shared < 0 ? 3 : 2);
}

/* Notes where the sides of one face pass through the other, as ends of the next seam. */
static bool add_crossings(finder *f, const party *own, const party *other, rp_seam *seam)
{
    rp_crossings *c = f->crossings;
    for (int from = 0; from < 3; from++) {
        int to = (from + 1) % 3;
        if (from == own->shared || to == own->shared || own->in_front[from] == own->in_front[to] ||
            !threads(c, c->grid[own->point[from]], c->grid[own->point[to]], other->face))
            continue;
        uint32_t side = 3 * own->face + (uint32_t)from,
                 end = own->in_front[from] != (own->face < other->face);
        bool is_twin = c->twins[side] < side;
        double start = (double)height(&other->plane, c->grid[own->point[is_twin ? to : from]]);
        double stop = (double)height(&other->plane, c->grid[own->point[is_twin ? from : to]]);
        rp_crossing crossing = {is_twin ? c->twins[side] : side, other->face, start / (start - stop),
                                start > 0, 2 * (uint32_t)c->seams.count + end};
        seam->ends[end] = RP_MESH_NONE;
        if (!RP_APPEND(c, crossing, f->err))
            return false;
    }
    return true;
}

static bool cross_faces(finder *f, uint32_t first, uint32_t second)
{
    rp_crossings *c = f->crossings;
    party a, b;
    a.face = first < second ? first : second;
    b.face = first < second ? second : first;
    a.point = c->mesh->triangles[a.face].point;
    b.point = c->mesh->triangles[b.face].point;
    a.shared = b.shared = -1;
    for (int i = 0; i < 3; i++) {
        int j = a.point[i] == b.point[0]   ? 0
                : a.point[i] == b.point[1] ? 1
                : a.point[i] == b.point[2] ? 2
                                           : -1;
        if (j >= 0 && a.shared >= 0)
            return true;
        if (j >= 0) {
            a.shared = i;
            b.shared = j;
        }
    }
    if (!straddles(c, &b, &a) || !straddles(c, &a, &b))
        return true;
    size_t before = c->count;
    uint32_t shared = a.shared < 0 ? RP_MESH_NONE : a.point[a.shared];
    rp_seam seam = {{a.face, b.face}, {shared, shared}};
    if (!add_crossings(f, &a, &b, &seam) || !add_crossings(f, &b, &a, &seam))
        return false;
    return c->count == before || (c->seams.count < RP_MAX_SEAMS ? RP_APPEND(&c->seams, seam, f->err)
                                                                : rp_crossings_fail_tangled(f->err));
}

static bool cross_leaves(finder *f, const rp_tree_node *a, const rp_tree_node *b)
{
    const uint32_t *faces = f->crossings->tree.items;
    for (uint32_t i = a->first; i < a->first + a->count; i++) {
        const rp_box box = f->boxes[faces[i]];
        if (!rp_box_overlaps(box, b->box))
            continue;
        for (uint32_t j = a == b ? i + 1 : b->first; j < b->first + b->count; j++)
            if (rp_box_overlaps(box, f->boxes[faces[j]]) &&
                !(f->tries_left-- > 0 ? cross_faces(f, faces[i], faces[j])
                                      : rp_crossings_fail_tangled(f->err)))
                return false;
    }
    return true;
}

/* The two overlap. */
static bool cross_nodes(finder *f, const rp_tree_node *a, const rp_tree_node *b)
{
    if (a->count > 0 && b->count > 0)
        return cross_leaves(f, a, b);
    if (a->count > 0)
        return cross_nodes(f, b, a);
    const rp_tree_node *left = &f->crossings->tree.nodes[a->first], *right = left + 1;
    if (a == b)
        return cross_nodes(f, left, left) && cross_nodes(f, right, right) &&
               (!rp_box_overlaps(left->box, right->box) || cross_nodes(f, left, right));
    return (!rp_box_overlaps(left->box, b->box) || cross_nodes(f, b, left)) &&
           (!rp_box_overlaps(right->box, b->box) || cross_nodes(f, b, right));
}

static int compare_crossings(const void *left, const void *right)
{
    const rp_crossing *a = left, *b = right;
    if (a->side != b->side)
        return a->side < b->side ? -1 : 1;
    return a->share != b->share ? (a->share < b->share ? -1 : 1) : (a->face > b->face) - (a->face < b->face);
}

static int compare_seams(const void *left, const void *right)
{
    const uint32_t *a = ((const rp_seam *)left)->faces, *b = ((const rp_seam *)right)->faces;
    return a[0] != b[0] ? (a[0] < b[0] ? -1 : 1) : (a[1] > b[1]) - (a[1] < b[1]);
}

/* Each crossing was found twice, from the faces on both sides of its edge. */
static void put_in_order(rp_crossings *c)
{
    rp_sort(c->items, c->count, sizeof *c->items, compare_crossings);
    size_t kept = 0;
    for (size_t i = 0; i < c->count; i++) {
        rp_crossing crossing = c->items[i];
        if (kept == 0 || compare_crossings(&c->items[kept - 1], &crossing) != 0)
            c->items[kept++] = crossing;
        c->seams.items[crossing.seam_end / 2].ends[crossing.seam_end % 2] =
            (uint32_t)(c->mesh->point_count + kept - 1);
    }
    c->is_unlucky |= 2 * kept != c->count;
    c->count = kept;
    rp_sort(c->seams.items, c->seams.count, sizeof *c->seams.items, compare_seams);
}

bool rp_crossings_find(rp_crossings *out, const rp_mesh *mesh, const uint32_t *twins, uint64_t seed,
                       rp_error *err)
{
    *out = (rp_crossings){.mesh = mesh, .twins = twins};
    finder f = {out, NULL, MOST_TRIES_A_FACE * mesh->triangle_count + SPARE_TRIES, err};
    if (!lay_on_grid(out, seed, err) || !(f.boxes = rp_alloc(mesh->triangle_count, sizeof *f.boxes, err)))
        return false;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        f.boxes[i] = RP_BOX_EMPTY;
        for (int corner = 0; corner < 3; corner++)
            f.boxes[i] = rp_box_include(f.boxes[i], vector_of(out->grid[mesh->triangles[i].point[corner]]));
    }
    bool ok = rp_tree_build(&out->tree, f.boxes, mesh->triangle_count, LEAF_FACES, err) &&
              cross_nodes(&f, out->tree.nodes, out->tree.nodes);
    free(f.boxes);
    if (ok)
        put_in_order(out);
    return ok;
}

/* Counts along a ray. If that starts behind the side's own faces, it has one shell more to leave. */
int rp_crossings_winding(rp_crossings *c, uint32_t side)
{
    uint32_t twin = c->twins[side];
    rp_grid_point a = c->grid[rp_corner_point(c->mesh, side)], b = c->grid[rp_corner_point(c->mesh, twin)];
    rp_grid_point from = {(a.x + b.x) / 2, (a.y + b.y) / 2, (a.z + b.z) / 2}, to = from;
    to.x = (int64_t)(1.5 * GRID_SIZE);
    plane own = face_plane(c, side / 3), other = face_plane(c, twin / 3);
    bool is_concave = is_in_front(c, &own, c->grid[rp_corner_point(c->mesh, rp_corner_previous(twin))]);
    int fronts = is_in_front(c, &own, to) + is_in_front(c, &other, to);
    int winding = fronts > is_concave ? 0 : -1;

    rp_tree_walk walk;
    rp_tree_walk_start(&walk, &c->tree, (rp_box){vector_of(from), vector_of(to)});
    for (uint32_t face; rp_tree_walk_next(&walk, &face);) {
        if (face == side / 3 || face == twin / 3)
            continue;
        plane p = face_plane(c, face);
        bool leaves = is_in_front(c, &p, to);
        if (leaves != is_in_front(c, &p, from) && threads(c, from, to, face))
            winding += leaves ? 1 : -1;
    }
    return winding;
}

bool rp_crossings_fail_tangled(rp_error *err)
{
    return rp_fail(err, "too many of its faces pass through each other or lie in a heap; simplify it");
}

void rp_crossings_clear(rp_crossings *crossings)
{
    free(crossings->grid);
    free(crossings->items);
    free(crossings->seams.items);
    rp_tree_clear(&crossings->tree);
    *crossings = (rp_crossings){0};
}
