/* seeds.c - lines that enter the surface at an evenly random place, in a direction weighted by its cosine,
 * cover the inside evenly (Crofton). Seeds are dropped along such chords, so none is wasted on empty space.
 */
#include "shatter/shatter.h"

#include "base/memory.h"
#include "base/random.h"

enum { CHORDS_PER_SEED = 2, MOST_CHORDS_PER_SEED = 1000, TRIES_NEAR_IMPACT = 16 };

typedef struct sower {
    const rp_bvh *bvh;
    rp_random random;
    double *areas; /* of the triangles up to and including each */
    double skin;   /* how far below the surface a chord starts */
    bool is_sheet; /* seeds lie on the surface */
} sower;

typedef struct chord {
    rp_vec3 start, direction;
    double length; /* 0 if it leads nowhere */
} chord;

static rp_vec3 random_direction(rp_random *random)
{
    for (;;) {
        rp_vec3 point;
        point.x = rp_random_between(random, -1, 1);
        point.y = rp_random_between(random, -1, 1);
        point.z = rp_random_between(random, -1, 1);
        if (rp_vec3_dot(point, point) <= 1)
            return rp_vec3_unit(point);
    }
}

static chord chord_from(sower *s, rp_vec3 on_surface, rp_vec3 normal)
{
    chord c = {.start = rp_vec3_add_scaled(on_surface, normal, -s->skin),
               .direction = rp_vec3_unit(rp_vec3_sub(random_direction(&s->random), normal))};
    rp_mesh_hit hit;
    if (!s->is_sheet && rp_bvh_ray(s->bvh, c.start, c.direction, INFINITY, &hit))
        c.length = hit.distance;
    return c;
}

static chord random_chord(sower *s)
{
    const rp_mesh *mesh = s->bvh->mesh;
    size_t last = mesh->triangle_count - 1;
    double area = rp_random_unit(&s->random) * s->areas[last];
    size_t triangle = rp_count_below(s->areas, last, sizeof area, 0, nextafter(area, INFINITY));
    double u = sqrt(rp_random_unit(&s->random)), v = rp_random_unit(&s->random);
    const uint32_t *point = mesh->triangles[triangle].point;
    rp_vec3 at = rp_vec3_blend(mesh->points[point[0]], mesh->points[point[1]], mesh->points[point[2]],
                               (rp_vec3){1 - u, u * v, u * (1 - v)});
    return chord_from(s, at, rp_vec3_unit(rp_mesh_face_vector(mesh, triangle)));
}

/* Returns how many it placed. */
static size_t sow_evenly(sower *s, rp_vec3 *seeds, size_t count, double volume)
{
    double spacing = CHORDS_PER_SEED * 4 * volume / s->areas[s->bvh->mesh->triangle_count - 1];
    double next = rp_random_unit(&s->random) * spacing;
    size_t placed = 0;
    while (s->is_sheet && placed < count)
        seeds[placed++] = random_chord(s).start;
    for (size_t chords = 0; placed < count && chords < MOST_CHORDS_PER_SEED * count; chords++) {
        chord c = random_chord(s);
        while (placed < count && next < c.length) {
            seeds[placed++] = rp_vec3_add_scaled(c.start, c.direction, next);
            next += rp_random_between(&s->random, 0.5, 1.5) * spacing;
        }
        next -= c.length;
    }
    return placed;
}

/* A point some way in from the surface nearest to another. */
static rp_vec3 sink(sower *s, rp_vec3 point)
{
    rp_mesh_hit hit;
    if (!rp_bvh_nearest(s->bvh, point, INFINITY, &hit))
        return point;
    chord c = chord_from(s, hit.point, hit.normal);
    return rp_vec3_add_scaled(c.start, c.direction, c.length * rp_random_unit(&s->random));
}

/* Every distance from the impact is as likely as any other, so seeds thin out with its square. Where the
 * solid is too thin to be hit by chance, later tries are moved into it. */
static bool sow_near(sower *s, rp_vec3 *seed, rp_vec3 impact, double radius)
{
    for (int tries = 0; tries < 2 * TRIES_NEAR_IMPACT; tries++) {
        double distance = radius * rp_random_between(&s->random, 0.03, 1);
        *seed = rp_vec3_add_scaled(impact, random_direction(&s->random), distance);
        if (tries >= TRIES_NEAR_IMPACT || s->is_sheet)
            *seed = sink(s, *seed);
        if (s->is_sheet || rp_bvh_winding(s->bvh, *seed) > 0)
            return true;
    }
    return false;
}

static bool sow(sower *s, rp_vec3 *seeds, size_t count, double volume, double size,
                const rp_shatter_config *config, rp_error *err)
{
    const rp_mesh *mesh = s->bvh->mesh;
    if (count == 0)
        return true;
    s->areas = rp_alloc(mesh->triangle_count, sizeof *s->areas, err);
    if (!s->areas)
        return false;
    double area = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++)
        s->areas[i] = area += rp_vec3_length(rp_mesh_face_vector(mesh, i)) / 2;

    size_t placed = 0, focused = (size_t)round(config->focus * (double)count);
    rp_mesh_hit nearest = {.point = config->impact};
    if (focused > 0 && (s->is_sheet || rp_bvh_winding(s->bvh, config->impact) <= 0))
        rp_bvh_nearest(s->bvh, config->impact, INFINITY, &nearest);
    for (size_t i = 0; i < focused; i++)
        placed += sow_near(s, &seeds[placed], nearest.point, config->radius > 0 ? config->radius : size / 3);
    placed += sow_evenly(s, seeds + placed, count - placed, volume);
    free(s->areas);
    return placed == count || rp_fail(err, "the mesh is too thin to hold %zu shards", config->count);
}

bool rp_seeds_scatter(rp_vec3 *seeds, const rp_solid *solid, const rp_bvh *lumps, const rp_bvh *sheets,
                      const rp_shatter_config *config, rp_error *err)
{
    double size = rp_box_diagonal(rp_solid_bounds(solid)), volume = 0;
    for (size_t i = 0; i < solid->lumps.count; i++)
        volume += solid->lumps.items[i].mass.volume;
    size_t inside = (size_t)round((double)config->count * volume / solid->mass.volume);
    sower in_lumps = {lumps, {config->seed}, .skin = 1e-9 * size};
    sower on_sheets = {sheets, {~config->seed}, .is_sheet = true};
    return sow(&in_lumps, seeds, inside, volume, size, config, err) &&
           sow(&on_sheets, seeds + inside, config->count - inside, 0, size, config, err);
}
