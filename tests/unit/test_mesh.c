/* Geometry, mass, queries, and cuts that are degenerate on purpose. */
#include "harness.h"

#include "base/random.h"
#include "model/bvh.h"
#include "model/edges.h"
#include "model/mesh.h"
#include "model/model.h"
#include "model/polygon.h"
#include "model/trajectory.h"
#include "shatter/shatter.h"

#include <stdlib.h>

#define ASSERT_NEAR(a, b) ck_assert_double_le(sqrt(rp_vec3_distance_squared(a, b)), 1e-9)

static const rp_box UNIT = {{0, 0, 0}, {1, 1, 1}};

static rp_vec3 random_point(rp_random *random, double low, double high)
{
    double values[3];
    for (int i = 0; i < 3; i++)
        values[i] = rp_random_between(random, low, high);
    return (rp_vec3){values[0], values[1], values[2]};
}

/* From 0 to 4 on each axis, with a cavity from 1 to 3. */
static rp_mesh hollow_box(void)
{
    rp_mesh mesh = {0};
    ASSERT_OK(rp_mesh_add_box(&mesh, (rp_box){{0, 0, 0}, {4, 4, 4}}, &err));
    ASSERT_OK(rp_mesh_add_box(&mesh, (rp_box){{1, 1, 1}, {3, 3, 3}}, &err));
    for (size_t i = 12; i < 24; i++)
        rp_triangle_reverse(&mesh.triangles[i]);
    return mesh;
}

static void assert_closed(const rp_mesh *mesh)
{
    size_t count = 3 * mesh->triangle_count, faults = 0;
    rp_half_edge *sides = rp_half_edges_sorted(mesh, &err);
    for (size_t first = 0, run, rising; first < count; first += run) {
        run = rp_half_edges_of_edge(sides, count, first, &rising);
        faults += run != 2 || rising != 1;
    }
    free(sides);
    ck_assert_uint_eq(faults, 0);
}

START_TEST(rotations_agree)
{
    rp_quat quarter = rp_quat_from_turn((rp_vec3){0, 0, M_PI / 2}),
            tilt = rp_quat_from_turn((rp_vec3){1, 2, 3});
    rp_vec3 p = {1, 2, 3};
    ASSERT_NEAR(rp_quat_rotate(quarter, p), ((rp_vec3){-2, 1, 3}));
    p.x = -5;
    ASSERT_NEAR(rp_mat3_apply(rp_mat3_from_quat(tilt), p), rp_quat_rotate(tilt, p));
    ASSERT_NEAR(rp_quat_rotate(rp_quat_multiply(quarter, tilt), p),
                rp_quat_rotate(quarter, rp_quat_rotate(tilt, p)));
    rp_quat eighth = rp_quat_slerp(RP_QUAT_IDENTITY, quarter, 0.5);
    ASSERT_NEAR(rp_quat_rotate(eighth, rp_vec3_axis(0)), ((rp_vec3){M_SQRT1_2, M_SQRT1_2, 0}));
    rp_transform pose = {{4, 5, 6}, tilt};
    ASSERT_NEAR(rp_transform_undo(pose, rp_transform_apply(pose, p)), p);
    ASSERT_NEAR(rp_affine_apply(rp_affine_upright(RP_UP_Y, RP_UP_Z, 100), p), ((rp_vec3){-500, -300, 200}));
}
END_TEST

START_TEST(mass_of_a_box_three_ways)
{
    rp_box whole = {{10, 20, 30}, {12, 23, 34}}, left = whole, right = whole;
    left.high.x = right.low.x = 10.5;
    rp_mesh mesh = {0};
    ASSERT_OK(rp_mesh_add_box(&mesh, whole, &err));
    const rp_mass ways[] = {rp_mass_of_box(whole), rp_mass_of_mesh(&mesh),
                            rp_mass_join(rp_mass_of_box(left), rp_mass_of_box(right))};
    rp_mat3 expected = rp_mat3_diagonal((rp_vec3){9 + 16, 4 + 16, 4 + 9});
    for (size_t i = 0; i < RP_COUNT(ways); i++) {
        rp_mass mass = rp_mass_weighing(ways[i], 12);
        ck_assert_double_eq_tol(mass.volume, 24, 1e-9);
        ASSERT_NEAR(mass.centre, ((rp_vec3){11, 21.5, 32}));
        for (int row = 0; row < 3; row++)
            ASSERT_NEAR(mass.inertia.row[row], expected.row[row]);
    }
    rp_mesh_clear(&mesh);
}
END_TEST

START_TEST(queries_match_trying_every_box)
{
    rp_random random = {1};
    rp_mesh mesh = {0};
    rp_box boxes[64];
    for (int i = 0; i < 64; i++) {
        rp_vec3 low = rp_vec3_add(random_point(&random, 0, 0.4), (rp_vec3){i & 3, i >> 2 & 3, i >> 4});
        boxes[i] = (rp_box){low, rp_vec3_add(low, random_point(&random, 0.1, 0.5))};
        ASSERT_OK(rp_mesh_add_box(&mesh, boxes[i], &err));
    }
    rp_bvh bvh;
    ASSERT_OK(rp_bvh_build(&bvh, &mesh, &err));
    for (int i = 0; i < 300; i++) {
        rp_vec3 from = random_point(&random, -1, 5);
        double nearest = INFINITY, ahead = INFINITY;
        for (const rp_box *box = boxes; box < boxes + 64; box++) {
            nearest = fmin(nearest, sqrt(rp_box_distance_squared(*box, from)));
            if (rp_box_overlaps(*box, (rp_box){from, {INFINITY, from.y, from.z}}))
                ahead = fmin(ahead, box->low.x - from.x);
        }
        ck_assert_int_eq(rp_bvh_winding(&bvh, from), nearest == 0);
        if (nearest == 0)
            continue;
        rp_mesh_hit hit;
        ck_assert(!rp_bvh_nearest(&bvh, from, nearest * 0.99, &hit) &&
                  rp_bvh_nearest(&bvh, from, INFINITY, &hit));
        ck_assert_double_eq_tol(hit.distance, nearest, 1e-9);
        ck_assert(!rp_bvh_ray(&bvh, from, rp_vec3_axis(0), ahead * 0.99, &hit));
        if (ahead < INFINITY) {
            ck_assert(rp_bvh_ray(&bvh, from, rp_vec3_axis(0), INFINITY, &hit));
            ck_assert_double_eq_tol(hit.distance, ahead, 1e-9);
            ASSERT_NEAR(hit.normal, ((rp_vec3){-1, 0, 0}));
        }
    }
    rp_bvh_clear(&bvh);
    rp_mesh_clear(&mesh);
}
END_TEST

START_TEST(rays_do_not_slip_through_edges)
{
    rp_random random = {2};
    rp_mesh mesh = {0};
    rp_bvh bvh;
    ASSERT_OK(rp_mesh_add_box(&mesh, UNIT, &err) && rp_bvh_build(&bvh, &mesh, &err));
    for (int i = 0; i < 500; i++) {
        double along = i % 5 ? rp_random_unit(&random) : 1;
        rp_vec3 from = random_point(&random, 0.1, 0.9), to = {along, i % 2 ? along : 1, 1};
        rp_mesh_hit hit;
        ck_assert(rp_bvh_ray(&bvh, from, rp_vec3_sub(to, from), 2, &hit));
        ASSERT_NEAR(hit.point, to);
    }
    rp_bvh_clear(&bvh);
    rp_mesh_clear(&mesh);
}
END_TEST

/* Adds a square with a corner at every whole step, and returns its signed area. */
static double add_square(rp_polygon *polygon, rp_mesh *corners, rp_vec3 at, int side, bool is_hole)
{
    rp_vec3 step = rp_vec3_axis(is_hole), normal = {0, 0, is_hole ? -1 : 1};
    for (int i = 1; i <= 4 * side; i++) {
        ASSERT_OK(rp_polygon_add(polygon, at, (uint32_t)corners->point_count, &err) &&
                  rp_mesh_add_point(corners, at, &err));
        at = rp_vec3_add(at, step);
        step = i % side ? step : rp_vec3_cross(normal, step);
    }
    rp_polygon_close(polygon);
    return normal.z * side * side;
}

START_TEST(faces_with_holes_and_islands_fill_without_overlap)
{
    rp_polygon polygon = {0};
    for (uint64_t seed = 0; seed < 40; seed++) {
        rp_random random = {seed};
        rp_mesh mesh = {0};
        rp_polygon_start(&polygon, rp_vec3_axis(2));
        double area = add_square(&polygon, &mesh, (rp_vec3){0, 0, 0}, 17, false), least = INFINITY;
        for (int i = 0; i < 16; i++) {
            int side = (int)rp_random_below(&random, 4);
            rp_vec3 at = {1 + 4 * (i & 3), 1 + 4 * (i >> 2), 0};
            area += side > 0 ? add_square(&polygon, &mesh, at, side, true) : 0;
            area += side == 3 ? add_square(&polygon, &mesh, (rp_vec3){at.x + 1, at.y + 1, 0}, 1, false) : 0;
        }
        ASSERT_OK(rp_polygon_fill(&polygon, &err));
        for (size_t i = 0; i < polygon.triangle_count; i++) {
            const uint32_t *t = polygon.triangles[i];
            ASSERT_OK(rp_mesh_add_triangle(&mesh, rp_triangle_plain(t[0], t[1], t[2]), &err));
            area -= rp_mesh_face_vector(&mesh, i).z / 2;
            least = fmin(least, rp_mesh_face_vector(&mesh, i).z / 2);
        }
        ck_assert_double_eq(area, 0);
        ck_assert_double_ge(least, 0.5);
        rp_mesh_clear(&mesh);
    }
    rp_polygon_clear(&polygon);
}
END_TEST

/* Checks that the shards are closed, lie in one cell each and make up the solid. Returns how many there are.
 */
static size_t shatter_hollow_box(const rp_vec3 *seeds, size_t count)
{
    rp_mesh mesh = hollow_box();
    rp_solid solid;
    rp_lumps shards;
    rp_shatter_config config = {.count = count, .places = seeds};
    ASSERT_OK(rp_solid_make(&solid, &mesh, &err) && rp_shatter(&shards, &solid, &config, &err));
    rp_mass total = {0};
    double trespass = 0;
    for (const rp_lump *shard = shards.items; shard < shards.items + shards.count; shard++) {
        assert_closed(&shard->mesh);
        total = rp_mass_join(total, shard->mass);
        rp_vec3 own = seeds[0];
        for (size_t i = 0; i < count; i++)
            if (rp_vec3_distance_squared(seeds[i], shard->mass.centre) <
                rp_vec3_distance_squared(own, shard->mass.centre))
                own = seeds[i];
        for (size_t i = 0; i < count * shard->mesh.point_count; i++) {
            rp_vec3 point = shard->mesh.points[i / count];
            trespass = fmax(trespass, rp_vec3_distance_squared(point, own) -
                                          rp_vec3_distance_squared(point, seeds[i % count]));
        }
    }
    ck_assert_double_le(trespass, 1e-5);
    ck_assert_double_eq_tol(total.volume, 56, 56e-6);
    ck_assert_double_eq_tol(total.inertia.row[0].x, solid.mass.inertia.row[0].x, 1e-3);
    size_t shard_count = shards.count;
    rp_lumps_clear(&shards);
    rp_solid_clear(&solid);
    rp_mesh_clear(&mesh);
    return shard_count;
}

START_TEST(cuts_along_faces_leave_no_slivers)
{
    rp_vec3 seeds[128];
    for (int i = 0; i < 128; i++) /* each twice */
        seeds[i] = (rp_vec3){0.5 + (i & 3), 0.5 + (i >> 2 & 3), 0.5 + (i >> 4 & 3)};
    ck_assert_uint_eq(shatter_hollow_box(seeds, 128), 56);
}
END_TEST

START_TEST(cuts_through_corners_and_edges_stay_closed)
{
    for (uint64_t seed = 0; seed < 150; seed++) {
        rp_random random = {seed};
        rp_vec3 seeds[24];
        size_t count = 2 + seed % 23;
        for (size_t i = 0; i < count; i++) {
            rp_vec3 p = random_point(&random, 0, 5);
            seeds[i] = (rp_vec3){floor(p.x), floor(p.y), floor(p.z)};
        }
        ck_assert_uint_ge(shatter_hollow_box(seeds, count), 1);
    }
}
END_TEST

START_TEST(a_cavity_stays_with_the_shard_around_it)
{
    ck_assert_uint_eq(shatter_hollow_box((rp_vec3[]){{0.1, 2, 2}, {0.5, 2, 2}}, 2), 2);
}
END_TEST

START_TEST(a_cell_in_two_pieces_gives_two_shards)
{
    /* The middle cell is a square rod through the cavity. */
    const rp_vec3 seeds[] = {{2, 2, 2}, {2, 1, 2}, {2, 3, 2}, {2, 2, 1}, {2, 2, 3}};
    ck_assert_uint_eq(shatter_hollow_box(seeds, 5), 6);
}
END_TEST

START_TEST(gltf_nodes_keep_their_names_tree_and_places)
{
    rp_model model;
    ASSERT_OK(rp_model_read(&model, "tests/fuzz/gltf/pair.glb", NULL, &err));
    ck_assert_uint_eq(model.node_count, 2);
    ck_assert_str_eq(model.nodes[1].name, "b");
    ck_assert(model.nodes[0].parent == RP_MESH_NONE && model.nodes[1].parent == 0);
    ASSERT_NEAR(model.nodes[1].world.offset, ((rp_vec3){1 + 5 * 0.28, 2, 3 - 5 * 0.96}));
    ASSERT_NEAR(model.nodes[0].mesh.points[2], ((rp_vec3){1, 0, 3}));
    /* The parent's scale mirrors, which must not turn the faces inwards. */
    ck_assert_double_eq_tol(rp_mass_of_mesh(&model.nodes[1].mesh).volume, 2.0 / 6, 1e-9);
    rp_model_clear(&model);
}
END_TEST

START_TEST(test_a_track_is_sampled_between_frames)
{
    rp_transform poses[] = {{{0, 0, 0}, RP_QUAT_IDENTITY}, {{4, 0, 0}, RP_QUAT_IDENTITY}};
    rp_trajectory track = {.poses = poses, .count = 2, .fps = 50};
    ck_assert_double_eq(rp_trajectory_at(&track, -1).position.x, 0);
    ck_assert_double_eq_tol(rp_trajectory_at(&track, 0.005).position.x, 1, 1e-9);
    ck_assert_double_eq(rp_trajectory_at(&track, 1e300).position.x, 4);
}
END_TEST

RP_TESTS(test_a_track_is_sampled_between_frames, rotations_agree, mass_of_a_box_three_ways,
         queries_match_trying_every_box, rays_do_not_slip_through_edges,
         faces_with_holes_and_islands_fill_without_overlap, cuts_along_faces_leave_no_slivers,
         cuts_through_corners_and_edges_stay_closed, a_cavity_stays_with_the_shard_around_it,
         a_cell_in_two_pieces_gives_two_shards, gltf_nodes_keep_their_names_tree_and_places)
