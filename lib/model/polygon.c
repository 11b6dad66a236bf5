/* polygon.c - join each hole to the outline around it, then clip ears.
 *
 * Cuts leave many corners in a straight line. So an ear must first stand well clear of its base and of all
 * other corners, and the clearance is lowered only when no such ear is left. */
#include "model/polygon.h"

#include "base/memory.h"
#include "model/box_tree.h"

typedef struct rp_polygon_corner {
    rp_vec2 at;
    uint32_t number;
    uint32_t previous, next, next_waiting;
    enum { UNSEEN, OUTLINE, HOLE, WAITING, PUT_OFF, CLIPPED } state;
} corner;

/* A corner, for sorting by x. */
typedef struct rp_polygon_key {
    double x;
    uint32_t corner;
} key;

enum { LARGEST_FAN = 16 };

/* In lengths of the ear's base. After the last, ears are clipped whatever they cover. */
static const double clearances[] = {0.05, 1e-3, 1e-6, 1e-10, 0};
enum { CLEARANCE_COUNT = sizeof clearances / sizeof *clearances };

void rp_polygon_start(rp_polygon *polygon, rp_vec3 normal)
{
    int axis = rp_vec3_longest_axis(normal);
    bool from_front = rp_vec3_at(normal, axis) > 0;
    polygon->across = (axis + (from_front ? 1 : 2)) % 3;
    polygon->up = (axis + (from_front ? 2 : 1)) % 3;
    polygon->corner_count = polygon->loop_start = polygon->loop_count = polygon->triangle_count = 0;
}

bool rp_polygon_add(rp_polygon *polygon, rp_vec3 point, uint32_t number, rp_error *err)
{
    if (!RP_RESERVE(polygon->corners, polygon->corner_capacity, polygon->corner_count + 1, err))
        return false;
    uint32_t place = (uint32_t)polygon->corner_count++;
    const double coordinates[3] = {point.x, point.y, point.z};
    rp_vec2 at = {coordinates[polygon->across], coordinates[polygon->up]};
    polygon->corners[place] = (corner){at, number, place - 1, place + 1, RP_MESH_NONE, UNSEEN};
    return true;
}

static void link_corners(corner *corners, uint32_t from, uint32_t to)
{
    corners[from].next = to;
    corners[to].previous = from;
}

void rp_polygon_close(rp_polygon *polygon)
{
    /* The two edges of a shorter loop already close each other. */
    if (polygon->corner_count - polygon->loop_start < 3) {
        polygon->corner_count = polygon->loop_start;
        return;
    }
    link_corners(polygon->corners, (uint32_t)polygon->corner_count - 1, (uint32_t)polygon->loop_start);
    polygon->loop_start = polygon->corner_count;
    polygon->loop_count++;
}

/* Twice the triangle's area; positive if c is to the left of the line from a to b. */
static double turn(rp_vec2 a, rp_vec2 b, rp_vec2 c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static double distance_squared(rp_vec2 a, rp_vec2 b)
{
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

static bool same_place(rp_vec2 a, rp_vec2 b)
{
    return a.x == b.x && a.y == b.y;
}

/* Whether a corner turns left by a clear margin. */
static bool bulges(const corner *corners, uint32_t place, double clearance)
{
    const corner *tip = &corners[place];
    rp_vec2 a = corners[tip->previous].at, c = corners[tip->next].at;
    return turn(a, tip->at, c) > clearance * distance_squared(a, c);
}

/* Whether the way from a corner to a point starts inside the face. */
static bool opens_towards(const corner *corners, uint32_t place, rp_vec2 point)
{
    const corner *from = &corners[place];
    bool left_of_before = turn(corners[from->previous].at, from->at, point) > 0;
    bool left_of_after = turn(from->at, corners[from->next].at, point) > 0;
    return bulges(corners, place, 0) ? left_of_before && left_of_after : left_of_before || left_of_after;
}

static void emit(rp_polygon *polygon, uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t *triangle = polygon->triangles[polygon->triangle_count];
    triangle[0] = polygon->corners[a].number;
    triangle[1] = polygon->corners[b].number;
    triangle[2] = polygon->corners[c].number;
    /* Both sides of a bridge can end up in one triangle, whose edges then close each other. */
    polygon->triangle_count +=
        triangle[0] != triangle[1] && triangle[1] != triangle[2] && triangle[2] != triangle[0];
}

/* Most faces are small and convex. */
static bool fill_as_fan(rp_polygon *polygon)
{
    uint32_t count = (uint32_t)polygon->corner_count;
    if (polygon->loop_count != 1 || count > LARGEST_FAN)
        return false;
    for (uint32_t i = 0; count > 3 && i < count; i++)
        if (!bulges(polygon->corners, i, 1e-5))
            return false;
    for (uint32_t i = 2; i < count; i++)
        emit(polygon, 0, i - 1, i);
    return true;
}

static int compare_keys(const void *left, const void *right)
{
    const key *a = left, *b = right;
    return a->x != b->x ? (a->x < b->x ? -1 : 1) : (a->corner > b->corner) - (a->corner < b->corner);
}

/* Moves a corner into the face, by far less than its edges' length. */
static void draw_in(corner *corners, uint32_t place)
{
    rp_vec2 a = corners[corners[place].previous].at, *b = &corners[place].at,
            c = corners[corners[place].next].at;
    double before = sqrt(distance_squared(a, *b)), after = sqrt(distance_squared(*b, c));
    if (before == 0 || after == 0)
        return;
    double step = 1e-5 * fmin(before, after);
    rp_vec2 along = {(b->x - a.x) / before + (c.x - b->x) / after,
                     (b->y - a.y) / before + (c.y - b->y) / after};
    *b = (rp_vec2){b->x - step * along.y, b->y + step * along.x};
}

/* Where loops touch at a corner, rounding would decide whether they cross. */
static void part_touching_corners(rp_polygon *polygon)
{
    corner *corners = polygon->corners;
    key *keys = polygon->keys;
    size_t count = polygon->corner_count;
    for (uint32_t i = 0; i < count; i++)
        keys[i] = (key){corners[i].at.x * RP_VEC3_SKEW.x + corners[i].at.y * RP_VEC3_SKEW.y, i};
    rp_sort(keys, count, sizeof *keys, compare_keys);
    double close = 1e-12 * fmax(fabs(keys[0].x), fabs(keys[count - 1].x));
    for (size_t i = 0; i < count; i++)
        if ((i > 0 && keys[i].x - keys[i - 1].x <= close) ||
            (i + 1 < count && keys[i + 1].x - keys[i].x <= close))
            draw_in(corners, keys[i].corner);
}

static void mark_loop(corner *corners, uint32_t start, int state)
{
    uint32_t place = start;
    do {
        corners[place].state = state;
        place = corners[place].next;
    } while (place != start);
}

/* Tells outlines from holes. The keys become the rightmost corner of each hole; returns how many. */
static size_t find_holes(rp_polygon *polygon)
{
    corner *corners = polygon->corners;
    size_t holes = 0;
    for (uint32_t start = 0; start < polygon->corner_count; start = corners[start].previous + 1) {
        double area = 0;
        uint32_t rightmost = start;
        for (uint32_t i = start; i <= corners[start].previous; i++) {
            area += turn(corners[start].at, corners[i].at, corners[corners[i].next].at);
            rightmost = corners[i].at.x > corners[rightmost].at.x ? i : rightmost;
        }
        mark_loop(corners, start, area < 0 ? HOLE : OUTLINE);
        if (area < 0)
            polygon->keys[holes++] = (key){corners[rightmost].at.x, rightmost};
    }
    rp_sort(polygon->keys, holes, sizeof *polygon->keys, compare_keys);
    return holes;
}

/* The first edge of an outline on the way right from a point, and where it is met. */
static uint32_t edge_to_the_right(const rp_polygon *polygon, rp_vec2 from, rp_vec2 *met)
{
    uint32_t best = RP_MESH_NONE;
    *met = (rp_vec2){INFINITY, from.y};
    for (uint32_t i = 0; i < polygon->corner_count; i++) {
        rp_vec2 a = polygon->corners[i].at, b = polygon->corners[polygon->corners[i].next].at;
        if (polygon->corners[i].state != OUTLINE || a.y > from.y || b.y < from.y || a.y == b.y)
            continue;
        double x = a.x + (b.x - a.x) * (from.y - a.y) / (b.y - a.y);
        if (x >= from.x && x < met->x) {
            met->x = x;
            best = i;
        }
    }
    return best;
}

static uint32_t nearest_outline_corner(const rp_polygon *polygon, rp_vec2 from)
{
    uint32_t best = RP_MESH_NONE;
    double least = INFINITY;
    for (uint32_t i = 0; i < polygon->corner_count; i++) {
        double distance = distance_squared(from, polygon->corners[i].at);
        if (polygon->corners[i].state == OUTLINE && distance < least) {
            least = distance;
            best = i;
        }
    }
    return best;
}

/* A corner of an outline that can be seen from a hole's rightmost one: the far end of the edge to its
 * right, or else the corner in the way that is most nearly level with it (Eberly). */
static uint32_t visible_corner(const rp_polygon *polygon, rp_vec2 from)
{
    const corner *corners = polygon->corners;
    rp_vec2 met;
    uint32_t edge = edge_to_the_right(polygon, from, &met);
    if (edge == RP_MESH_NONE)
        return nearest_outline_corner(polygon, from);
    uint32_t best = corners[edge].at.x > corners[corners[edge].next].at.x ? edge : corners[edge].next;
    rp_vec2 end = corners[best].at;
    double side = end.y > from.y ? 1 : -1, least_slope = INFINITY;
    for (uint32_t i = 0; i < polygon->corner_count; i++) {
        rp_vec2 at = corners[i].at;
        if (corners[i].state != OUTLINE || at.x <= from.x || at.x > end.x || side * (at.y - from.y) < 0 ||
            side * turn(met, end, at) < 0 || side * turn(end, from, at) < 0 ||
            !opens_towards(corners, i, from))
            continue;
        double slope = fabs(at.y - from.y) / (at.x - from.x);
        if (slope < least_slope || (slope == least_slope && at.x < corners[best].at.x)) {
            least_slope = slope;
            best = i;
        }
    }
    return best;
}

/* Makes a hole part of an outline, by a bridge that is crossed once each way. */
static void join_hole(rp_polygon *polygon, uint32_t hole)
{
    corner *corners = polygon->corners;
    uint32_t shore = visible_corner(polygon, corners[hole].at);
    mark_loop(corners, hole, OUTLINE);
    if (shore == RP_MESH_NONE)
        return;
    uint32_t hole_again = (uint32_t)polygon->corner_count++, shore_again = (uint32_t)polygon->corner_count++;
    corners[hole_again] = corners[hole];
    corners[shore_again] = corners[shore];
    link_corners(corners, corners[hole].previous, hole_again);
    link_corners(corners, hole_again, shore_again);
    link_corners(corners, shore_again, corners[shore].next);
    link_corners(corners, shore, hole);
}

/* Clips the loops of a face, which by now have no holes. */
typedef struct clipper {
    rp_polygon *polygon;
    rp_tree obstacles;    /* the corners that may lie in an ear; its items are places among the keys */
    uint32_t first, last; /* of the corners that wait to be tried */
} clipper;

typedef struct ear {
    rp_vec2 a, tip, c;
    double margin; /* beyond its base, in the units of turn() */
    rp_box bounds;
} ear;

/* Whether any of a box is left of the line from a to b, or within a margin of it. */
static bool reaches_left(rp_box box, rp_vec2 a, rp_vec2 b, double margin)
{
    rp_vec2 furthest = {b.y > a.y ? box.low.x : box.high.x, b.x > a.x ? box.high.y : box.low.y};
    return turn(a, b, furthest) >= -margin;
}

static bool may_cover(const ear *e, rp_box box)
{
    return rp_box_overlaps(e->bounds, box) && reaches_left(box, e->c, e->a, e->margin) &&
           reaches_left(box, e->a, e->tip, 0) && reaches_left(box, e->tip, e->c, 0);
}

static rp_box box_at(rp_vec2 at)
{
    return (rp_box){{at.x, at.y, 0}, {at.x, at.y, 0}};
}

static bool is_blocked(const clipper *c, const ear *e, const rp_tree_node *node)
{
    if (!may_cover(e, node->box))
        return false;
    if (node->count == 0)
        return is_blocked(c, e, &c->obstacles.nodes[node->first]) ||
               is_blocked(c, e, &c->obstacles.nodes[node->first + 1]);
    for (uint32_t i = node->first; i < node->first + node->count; i++) {
        const corner *other = &c->polygon->corners[c->polygon->keys[c->obstacles.items[i]].corner];
        if (other->state != CLIPPED && may_cover(e, box_at(other->at)) && !same_place(other->at, e->a) &&
            !same_place(other->at, e->tip) && !same_place(other->at, e->c))
            return true;
    }
    return false;
}

static bool is_ear(const clipper *c, uint32_t tip, double clearance)
{
    const corner *corners = c->polygon->corners;
    if (!bulges(corners, tip, clearance))
        return false;
    ear e = {
        .a = corners[corners[tip].previous].at, .tip = corners[tip].at, .c = corners[corners[tip].next].at};
    double base = sqrt(distance_squared(e.a, e.c));
    e.margin = clearance * base * base;
    e.bounds =
        rp_box_grow(rp_box_union(box_at(e.tip), rp_box_union(box_at(e.a), box_at(e.c))), clearance * base);
    return !c->obstacles.nodes || !is_blocked(c, &e, c->obstacles.nodes);
}

/* A corner that encloses nothing, as where an outline touches itself or doubles back. */
static bool is_spike(const corner *corners, uint32_t tip)
{
    rp_vec2 a = corners[corners[tip].previous].at, b = corners[tip].at, c = corners[corners[tip].next].at;
    double longer = fmax(distance_squared(a, b), distance_squared(b, c));
    bool doubles_back = (a.x - b.x) * (c.x - b.x) + (a.y - b.y) * (c.y - b.y) >= 0;
    return doubles_back && fabs(turn(a, b, c)) <= 1e-12 * longer;
}

/* A corner that is waiting already loses its turn once, which keeps ears small. */
static void enqueue(clipper *c, uint32_t place)
{
    corner *corners = c->polygon->corners;
    if (corners[place].state == WAITING || corners[place].state == PUT_OFF) {
        corners[place].state = PUT_OFF;
        return;
    }
    corners[place].state = WAITING;
    corners[place].next_waiting = RP_MESH_NONE;
    *(c->first == RP_MESH_NONE ? &c->first : &corners[c->last].next_waiting) = place;
    c->last = place;
}

static void clip(clipper *c, uint32_t tip)
{
    corner *corners = c->polygon->corners;
    uint32_t before = corners[tip].previous, after = corners[tip].next;
    emit(c->polygon, before, tip, after);
    corners[tip].state = CLIPPED;
    link_corners(corners, before, after);
    if (corners[after].next == before) {
        mark_loop(corners, after, CLIPPED);
    } else {
        enqueue(c, before);
        enqueue(c, after);
    }
}

/* Tries every corner, and again whenever it gets a new neighbour. False if none could be clipped. */
static bool clip_ears(clipper *c, size_t level)
{
    corner *corners = c->polygon->corners;
    for (uint32_t i = 0; i < c->polygon->corner_count; i++)
        if (corners[i].state == OUTLINE)
            enqueue(c, i);
    bool clipped = false;
    while (c->first != RP_MESH_NONE) {
        uint32_t tip = c->first;
        c->first = corners[tip].next_waiting;
        if (corners[tip].state == CLIPPED)
            continue;
        bool put_off = corners[tip].state == PUT_OFF;
        bool is_last = corners[corners[tip].next].next == corners[tip].previous;
        corners[tip].state = OUTLINE;
        if (put_off) {
            enqueue(c, tip);
        } else if (is_last || level == CLEARANCE_COUNT || is_spike(corners, tip) ||
                   is_ear(c, tip, clearances[level])) {
            clip(c, tip);
            clipped = true;
        }
    }
    return clipped;
}

static bool clip_loops(rp_polygon *polygon, rp_error *err)
{
    enum { MOST_PASSES = 8 };
    rp_box *boxes = rp_alloc(polygon->corner_count, sizeof *boxes, err);
    size_t count = 0;
    for (uint32_t i = 0; boxes && i < polygon->corner_count; i++) {
        if (!bulges(polygon->corners, i, clearances[0])) {
            polygon->keys[count].corner = i;
            boxes[count++] = box_at(polygon->corners[i].at);
        }
    }
    clipper c = {.polygon = polygon, .first = RP_MESH_NONE};
    bool ok = boxes && rp_tree_build(&c.obstacles, boxes, count, 8, err);
    for (size_t level = 0; ok && level <= CLEARANCE_COUNT; level++)
        for (int pass = 0; pass < MOST_PASSES && clip_ears(&c, level);)
            pass++;
    rp_tree_clear(&c.obstacles);
    free(boxes);
    return ok;
}

bool rp_polygon_fill(rp_polygon *polygon, rp_error *err)
{
    size_t most = polygon->corner_count + 2 * polygon->loop_count;
    if (!RP_RESERVE(polygon->triangles, polygon->triangle_capacity, most, err))
        return false;
    if (polygon->loop_count == 0 || fill_as_fan(polygon))
        return true;
    if (!RP_RESERVE(polygon->corners, polygon->corner_capacity, most, err) ||
        !RP_RESERVE(polygon->keys, polygon->key_capacity, most, err))
        return false;
    part_touching_corners(polygon);
    for (size_t holes = find_holes(polygon); holes > 0; holes--)
        join_hole(polygon, polygon->keys[holes - 1].corner);
    return clip_loops(polygon, err);
}

void rp_polygon_clear(rp_polygon *polygon)
{
    free(polygon->triangles);
    free(polygon->corners);
    free(polygon->keys);
    *polygon = (rp_polygon){0};
}
