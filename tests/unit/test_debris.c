/* Flight, damping, locks, collisions and rest, in a level's units. */
#include "harness.h"

#include "base/random.h"
#include "debris/debris.h"
#include "model/mass.h"

static const rp_vec3 CORNERS[] = {{-20, -10, -10}, {20, -10, -10}, {-20, 10, -10}, {20, 10, -10},
                                  {-20, -10, 10},  {20, -10, 10},  {-20, 10, 10},  {20, 10, 10}};

static rp_debris_piece brick(rp_vec3 at, rp_vec3 velocity)
{
    rp_mass mass = rp_mass_weighing(rp_mass_of_box(rp_box_around(CORNERS, 8)), 50);
    return (rp_debris_piece){.points = CORNERS,
                             .point_count = 8,
                             .mass_kg = mass.mass,
                             .inertia = mass.inertia,
                             .pose.position = at,
                             .velocity = velocity};
}

static rp_transform last(const rp_trajectory *track)
{
    return track->poses[track->count - 1];
}

static void clear(rp_trajectory *tracks, size_t count)
{
    for (size_t i = 0; i < count; i++)
        rp_trajectory_clear(&tracks[i]);
}

START_TEST(free_flight_is_a_parabola_and_damping_is_exponential)
{
    rp_debris_config config = rp_debris_defaults();
    config.ground = -INFINITY;
    config.duration_s = 1;
    rp_debris_piece pieces[] = {brick((rp_vec3){0, 0, 0}, (rp_vec3){300, 0, 400}),
                                brick((rp_vec3){0, 900, 0}, (rp_vec3){300, 0, 0})};
    pieces[0].start_s = 31.003;
    pieces[0].spin_rad_s.x = 2;
    pieces[1].linear_damping = pieces[1].angular_damping = 2;
    pieces[1].spin_rad_s.z = 3;
    rp_trajectory tracks[2];
    ASSERT_OK(rp_debris_simulate(tracks, pieces, 2, &config, &err));
    ck_assert(tracks[0].count == 61 && tracks[0].start_s == 31.003 && !tracks[0].rests);
    ck_assert_double_eq_tol(last(&tracks[0]).position.x, 300, 1e-6);
    ck_assert_double_eq_tol(last(&tracks[0]).position.z, 400 - 981 / 2.0, 1e-6);
    ck_assert_double_eq_tol(last(&tracks[0]).rotation.x, sin(1), 1e-6);
    ck_assert_double_eq_tol(last(&tracks[1]).position.x, 150 * (1 - exp(-2)), 1.5);
    ck_assert_double_eq_tol(2 * asin(last(&tracks[1]).rotation.z), 1.5 * (1 - exp(-2)), 0.015);
    clear(tracks, 2);
}
END_TEST

START_TEST(a_dropped_piece_bounces_and_rests_on_the_ground)
{
    rp_debris_config config = rp_debris_defaults();
    config.bounce = 0.5;
    rp_debris_piece piece = brick((rp_vec3){0, 0, 210}, (rp_vec3){0, 0, 0});
    rp_trajectory track;
    ASSERT_OK(rp_debris_simulate(&track, &piece, 1, &config, &err));
    double highest = 0;
    for (size_t i = 42; i < track.count; i++)
        highest = fmax(highest, track.poses[i].position.z);
    ck_assert_double_eq_tol(highest, 10 + 200 * 0.25, 4);
    ck_assert(track.rests && track.count < 180);
    ck_assert_double_eq_tol(last(&track).position.z, 10, 0.05);
    rp_trajectory_clear(&track);
}
END_TEST

START_TEST(friction_stops_a_slide_where_coulomb_says)
{
    rp_debris_config config = rp_debris_defaults();
    rp_debris_piece piece = brick((rp_vec3){0, 0, 10}, (rp_vec3){500, 0, 0});
    rp_trajectory track;
    ASSERT_OK(rp_debris_simulate(&track, &piece, 1, &config, &err));
    ck_assert_double_eq_tol(last(&track).position.x, 500 * 500 / (2 * 0.6 * 981), 6);
    rp_trajectory_clear(&track);
}
END_TEST

START_TEST(pieces_stack_at_any_frame_rate)
{
    rp_debris_config config = rp_debris_defaults();
    rp_debris_piece pieces[3];
    for (int i = 0; i < 3; i++) {
        pieces[i] = brick((rp_vec3){3 * i, i, 15 + 25 * i}, (rp_vec3){0, 0, 0});
        pieces[i].start_s = i;
    }
    rp_trajectory fast[3], slow[3];
    ASSERT_OK(rp_debris_simulate(fast, pieces, 3, &config, &err));
    config.fps = 30;
    ASSERT_OK(rp_debris_simulate(slow, pieces, 3, &config, &err));
    for (int i = 0; i < 3; i++) {
        ck_assert(fast[i].rests && slow[i].rests);
        ck_assert_double_eq_tol(last(&fast[i]).position.z, 10 + 20 * i, 1);
        ck_assert_double_eq(last(&fast[i]).position.x, last(&slow[i]).position.x);
        for (size_t frame = 0; 2 * frame < fast[i].count; frame++)
            ck_assert_double_eq(slow[i].poses[frame].position.z, fast[i].poses[2 * frame].position.z);
    }
    clear(fast, 3);
    clear(slow, 3);
}
END_TEST

START_TEST(a_piece_at_200_m_s_hits_and_momentum_is_kept)
{
    rp_debris_config config = rp_debris_defaults();
    config.gravity_m_s2 = 0;
    config.ground = -INFINITY;
    config.duration_s = 1;
    /* The second has come to rest by the time that the first arrives. */
    rp_debris_piece pieces[] = {brick((rp_vec3){-10100, 0, 0}, (rp_vec3){20000, 0, 0}),
                                brick((rp_vec3){0, 3, 2}, (rp_vec3){0, 0, 0})};
    rp_trajectory tracks[2];
    ASSERT_OK(rp_debris_simulate(tracks, pieces, 2, &config, &err));
    ck_assert_double_gt(last(&tracks[1]).position.x, 2000);
    ck_assert_double_eq(tracks[1].poses[25].position.x, 0);
    ck_assert_double_eq_tol(last(&tracks[0]).position.x + last(&tracks[1]).position.x, 9900, 1e-6);
    clear(tracks, 2);
}
END_TEST

START_TEST(pieces_that_start_overlapping_are_not_thrown_apart)
{
    rp_debris_config config = rp_debris_defaults();
    rp_debris_piece pieces[] = {brick((rp_vec3){0, 0, 10}, (rp_vec3){0, 0, 0}),
                                brick((rp_vec3){25, 0, 10}, (rp_vec3){0, 0, 0})};
    rp_trajectory tracks[2];
    ASSERT_OK(rp_debris_simulate(tracks, pieces, 2, &config, &err));
    ck_assert_double_eq_tol(last(&tracks[1]).position.x - last(&tracks[0]).position.x, 25, 0.1);
    clear(tracks, 2);
}
END_TEST

START_TEST(locked_axes_hold_through_collisions)
{
    rp_debris_config config = rp_debris_defaults();
    rp_debris_piece pieces[2];
    for (int i = 0; i < 2; i++) {
        pieces[i] = brick((rp_vec3){15 * i, 7 * i, 50 + 60 * i}, (rp_vec3){40, 90, 0});
        pieces[i].spin_rad_s = (rp_vec3){3, 4, 5};
        pieces[i].lock_move = RP_LOCK_Y;
        pieces[i].lock_turn = RP_LOCK_X | RP_LOCK_Z;
    }
    rp_trajectory tracks[2];
    ASSERT_OK(rp_debris_simulate(tracks, pieces, 2, &config, &err));
    for (int i = 0; i < 2; i++) {
        ck_assert(tracks[i].rests && tracks[i].poses[10].rotation.y > 0.3);
        for (const rp_transform *pose = tracks[i].poses; pose < tracks[i].poses + tracks[i].count; pose++)
            ck_assert(pose->position.y == 7 * i && pose->rotation.x == 0 && pose->rotation.z == 0);
    }
    clear(tracks, 2);
}
END_TEST

static double any_size(rp_random *random, double low_power, double high_power)
{
    return rp_random_below(random, 8) ? pow(10, rp_random_between(random, low_power, high_power)) : 0;
}

START_TEST(wild_pieces_stay_finite)
{
    enum { COUNT = 6 };
    for (uint64_t seed = 0; seed < 200; seed++) {
        rp_random random = {seed};
        rp_debris_config config = rp_debris_defaults();
        config.duration_s = 0.2;
        config.friction = any_size(&random, -2, 1);
        config.bounce = rp_random_unit(&random);
        rp_debris_piece pieces[COUNT];
        for (rp_debris_piece *piece = pieces; piece < pieces + COUNT; piece++) {
            *piece = brick(rp_vec3_scale(RP_VEC3_SKEW, any_size(&random, -3, 2)), (rp_vec3){0, 0, 0});
            piece->velocity.z = -any_size(&random, 0, 15);
            piece->spin_rad_s = rp_vec3_scale(RP_VEC3_SKEW, any_size(&random, 0, 15));
            piece->mass_kg = 1e-30 + any_size(&random, -30, 14);
            piece->inertia = rp_mat3_scale(piece->inertia, any_size(&random, -40, 40));
            piece->inertia.row[0].y = any_size(&random, -9, 6);
            piece->point_count = 1 + rp_random_below(&random, 8);
            piece->lock_move = rp_random_below(&random, 8);
            piece->lock_turn = seed % 2 ? rp_random_below(&random, 8) : 0;
        }
        rp_trajectory tracks[COUNT];
        ASSERT_OK(rp_debris_simulate(tracks, pieces, COUNT, &config, &err));
        for (int i = 0; i < COUNT; i++)
            ck_assert(rp_vec3_within(last(&tracks[i]).position, 1e18) &&
                      fabs(last(&tracks[i]).rotation.w) <= 1);
        clear(tracks, COUNT);
    }
}
END_TEST

START_TEST(absurd_input_is_refused)
{
    rp_debris_config config = rp_debris_defaults();
    rp_debris_piece piece = brick((rp_vec3){0, 0, NAN}, (rp_vec3){0, 0, 0});
    rp_trajectory track;
    ASSERT_FAILS(rp_debris_simulate(&track, &piece, 1, &config, &err), "piece 0: its shape, place");
    piece.pose.position.z = piece.mass_kg = 0;
    ASSERT_FAILS(rp_debris_simulate(&track, &piece, 1, &config, &err), "its mass is 0");
    config.duration_s = 1e9;
    ASSERT_FAILS(rp_debris_simulate(&track, &piece, 1, &config, &err), "pieces times frames");
    ck_assert_ptr_null(track.poses);
}
END_TEST

RP_TESTS(free_flight_is_a_parabola_and_damping_is_exponential,
         a_dropped_piece_bounces_and_rests_on_the_ground, friction_stops_a_slide_where_coulomb_says,
         pieces_stack_at_any_frame_rate, a_piece_at_200_m_s_hits_and_momentum_is_kept,
         pieces_that_start_overlapping_are_not_thrown_apart, locked_axes_hold_through_collisions,
         wild_pieces_stay_finite, absurd_input_is_refused)
