/* limbs_mass.c - space that limbs share, as a head and its helmet do, counts once: for the earlier. How much
 * that is, a bundle of lines through each limb tells closely enough, and far sooner than a union would. */
#include "base/memory.h"
#include "base/number.h"
#include "model/limbs.h"
#include "model/solid.h"

#define LEAST_SHARE 0.02 /* of its own volume, for a limb that is wholly inside others */

enum { LINES_ACROSS = 16 };

typedef struct crossing {
    double z;
    int line, step; /* the step is 1 on the way in, and -1 on the way out */
    bool is_own;
} crossing;

typedef struct bundle {
    rp_box bounds;
    crossing *items;
    size_t count, capacity;
} bundle;

static double left_of(rp_vec3 a, rp_vec3 b, double x, double y)
{
    return (a.x - x) * (b.y - y) - (a.y - y) * (b.x - x);
}

/* The lines run along Z, at whole numbers of a grid that the points of real models do not lie on. */
static bool add_crossings(bundle *lines, const rp_mesh *mesh, bool is_own, rp_error *err)
{
    rp_vec3 low = lines->bounds.low, size = rp_box_size(lines->bounds),
            scale = {LINES_ACROSS / size.x, LINES_ACROSS / size.y, 1};
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        rp_vec3 p[3];
        rp_box box = RP_BOX_EMPTY;
        for (int corner = 0; corner < 3; corner++) {
            rp_vec3 at = rp_vec3_sub(mesh->points[mesh->triangles[i].point[corner]], low);
            p[corner] = (rp_vec3){at.x * scale.x - RP_VEC3_SKEW.x, at.y * scale.y - RP_VEC3_SKEW.y, at.z};
            box = rp_box_include(box, p[corner]);
        }
        if (!(box.low.x < LINES_ACROSS && box.low.y < LINES_ACROSS))
            continue;
        for (int x = box.low.x < 0 ? 0 : (int)box.low.x + 1; x <= box.high.x && x < LINES_ACROSS; x++) {
            for (int y = box.low.y < 0 ? 0 : (int)box.low.y + 1; y <= box.high.y && y < LINES_ACROSS; y++) {
                rp_vec3 w = {left_of(p[1], p[2], x, y), left_of(p[2], p[0], x, y), left_of(p[0], p[1], x, y)};
                if (w.x * w.y <= 0 || w.x * w.z <= 0)
                    continue;
                double z = rp_vec3_dot(w, (rp_vec3){p[0].z, p[1].z, p[2].z}) / (w.x + w.y + w.z);
                if (!RP_APPEND(lines, ((crossing){z, x * LINES_ACROSS + y, w.x < 0 ? 1 : -1, is_own}), err))
                    return false;
            }
        }
    }
    return true;
}

static int compare_crossings(const void *left, const void *right)
{
    const crossing *a = left, *b = right;
    return a->line != b->line ? a->line - b->line : rp_compare(a->z, b->z);
}

static double own_share(bundle *lines)
{
    double length = 0, alone = 0;
    int depths[2] = {0};
    rp_sort(lines->items, lines->count, sizeof *lines->items, compare_crossings);
    for (size_t i = 0; i + 1 < lines->count; i++) {
        const crossing *here = &lines->items[i];
        depths[here->is_own] += here->step;
        if (here[1].line != here->line)
            depths[0] = depths[1] = 0;
        length += depths[true] > 0 ? here[1].z - here->z : 0;
        alone += depths[true] > 0 && depths[false] <= 0 ? here[1].z - here->z : 0;
    }
    return length > 0 ? fmax(alone / length, LEAST_SHARE) : 1;
}

typedef struct shape {
    rp_solid solid; /* unless the limb's own mesh is closed */
    const rp_mesh *closed;
    rp_box bounds;
} shape;

static bool weigh_alone(rp_limb *limb, shape *s, rp_error *err)
{
    s->closed = &limb->mesh;
    s->bounds = rp_mesh_bounds(&limb->mesh);
    limb->mass = limb->is_one_shell ? rp_mass_of_mesh(&limb->mesh) : (rp_mass){0};
    if (limb->mass.volume > 1e-6 * pow(rp_box_diagonal(s->bounds), 3))
        return true;
    rp_error no_area = {0};
    s->closed = &s->solid.mesh;
    limb->mass = rp_solid_make(&s->solid, &limb->mesh, &no_area)
                     ? s->solid.mass
                     : rp_mass_of_box(rp_box_grow(s->bounds, 1e-6 + 1e-3 * rp_box_diagonal(s->bounds)));
    return !no_area.out_of_memory || rp_fail_memory(err);
}

bool rp_limbs_weigh(rp_limbs *limbs, rp_error *err)
{
    shape *shapes = rp_alloc(limbs->count, sizeof *shapes, err);
    bundle lines = {0};
    bool ok = shapes != NULL;
    for (size_t i = 0; ok && i < limbs->count; i++) {
        rp_limb *limb = &limbs->items[i];
        ok = weigh_alone(limb, &shapes[i], err);
        lines.bounds = shapes[i].bounds;
        lines.count = 0;
        for (size_t j = 0; ok && i > 0 && j <= i && shapes[i].closed->triangle_count > 0; j++)
            ok = !rp_box_overlaps(shapes[j].bounds, lines.bounds) ||
                 add_crossings(&lines, shapes[j].closed, j == i, err);
        double volume = limb->mass.volume * own_share(&lines);
        limb->mass = rp_mass_weighing(limb->mass, volume);
        limb->mass.volume = volume;
    }
    for (size_t i = 0; shapes && i < limbs->count; i++)
        rp_solid_clear(&shapes[i].solid);
    free(shapes);
    free(lines.items);
    return ok;
}
