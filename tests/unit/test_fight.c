/* Bodies, aim, damage, the baked fight and the referee. */
#include "courses.h"
#include "harness.h"

#include "base/json.h"
#include "base/memory.h"
#include "fight/baked.h"
#include "fight/referee.h"

#include <string.h>

enum { TORSO, LEG, FOOT };

/* A bullet has 1,000 kg m/s, and takes 60 hit points. */
static const char ROBOT[] =
    "'bodies': {'robot': {'mass': 150, 'parts': ["
    "{'name': 'torso', 'mass': 50, 'size': [60, 40, 80], 'at': [0, 0, 120], 'vital': true},"
    "{'name': 'leg', 'parent': 'torso', 'size': [20, 20, 60], 'at': [0, 0, 50], 'break_impulse': 5000},"
    "{'name': 'foot', 'parent': 'leg', 'size': [20, 20, 20], 'at': [0, 0, 10]}]}},"
    "'weapons': {'gun': {'damage': 60}, 'ram': {'mass': 25, 'damage': 1}}";

#define BOSS "{'id': 'boss', 'type': 'boss', 'body': 'robot', 'time': 30}"
#define STRIKE(time, aim) \
    ", {'id': 'at" #time "', 'type': 'block', 'time': " #time ", 'target': 'boss', 'weapon': 'gun', " aim "}"
#define LEG_OFF BOSS STRIKE(1, "'part': 'leg'") STRIKE(2, "'part': 'leg'")
#define WHOLE_FIGHT \
    LEG_OFF STRIKE(3, "'part': 'foot'") STRIKE(4, "'part': 'torso'") STRIKE(5, "'point': [0, 10, 130]")

static test_course made;
static rp_fight fight;

static void clear(void)
{
    rp_fight_clear(&fight);
    test_course_clear(&made);
}

static void parse(const char *members, const char *events)
{
    clear();
    char *text = rp_format(&err, "%s, 'events': [%s]", members, events);
    test_course_parse(&made, text);
    free(text);
}

static void plan(const char *events)
{
    parse(ROBOT, events);
    ASSERT_OK(rp_fight_plan(&fight, &made.level, &err));
}

START_TEST(parts_with_no_mass_share_the_rest_by_volume)
{
    plan(BOSS);
    const rp_part *parts = fight.bosses.items[0].fighter.body->parts.items;
    ck_assert_double_eq_tol(parts[TORSO].mass.mass, 50, 1e-9);
    ck_assert_double_eq_tol(parts[LEG].mass.mass, 75, 1e-9);
    ck_assert_double_eq_tol(parts[FOOT].mass.mass, 25, 1e-9);
    ck_assert_uint_eq(parts[FOOT].depth, 2);
    clear();
}
END_TEST

START_TEST(a_model_gives_parts_and_sockets_by_name)
{
    parse("'bodies': {'hornet': {'model': 'samples/robots/hornet.gltf'}}", "");
    ASSERT_OK(rp_body_cache_open(&fight.body_cache, &made.level, true, &err));
    const rp_body *body = rp_body_cache_body(&fight.body_cache, "hornet", NULL, &err);
    ASSERT_OK(body);
    ck_assert_ptr_eq(body, rp_body_cache_body(&fight.body_cache, "hornet", NULL, &err));
    size_t gun, holder;
    const rp_socket *socket;
    ASSERT_OK(rp_body_find(body, "gun", NULL, &gun, &socket, &err));
    ck_assert_ptr_null(socket);
    ASSERT_OK(rp_body_find(body, "muzzle", NULL, &holder, &socket, &err));
    ck_assert_str_eq(socket->name, "muzzle");
    ck_assert_uint_eq(holder, gun);
    ASSERT_FAILS(rp_body_find(body, "wheel", NULL, &gun, NULL, &err), "one of the body's parts");
    clear();
}
END_TEST

START_TEST(a_part_leaves_with_what_hangs_from_it_and_the_bullets_momentum)
{
    plan(LEG_OFF);
    const rp_blow *first = &fight.attacks.items[0].blow, *second = &fight.attacks.items[1].blow;
    ck_assert(first->hp == 40 && !first->breaks);
    ck_assert(second->breaks && !second->by_impulse && !second->ends);
    ck_assert_uint_eq(fight.bosses.items[0].fighter.parts[FOOT].left_with, LEG);
    ck_assert_uint_eq(fight.falls.count, 1);
    ck_assert_double_eq_tol(second->fragment.mass.mass, 100, 1e-9);
    ck_assert_double_eq_tol(second->fragment.velocity.x, 10 * made.level.units_per_metre, 1e-6);
    ck_assert_double_gt(second->fragment.spin_rad_s.y, 0); /* it was hit above its centre */

    plan(BOSS ", {'type': 'block', 'time': 1, 'target': 'boss', 'part': 'leg', 'weapon': 'ram'}");
    ck_assert(fight.attacks.items[0].blow.by_impulse && fight.attacks.items[0].blow.hp == 99);
    clear();
}
END_TEST

START_TEST(a_strike_meets_only_what_stands)
{
    plan(BOSS STRIKE(1, "'ray': {'origin': [-500, 0, 10], 'direction': [1, 0, 0]}")
             STRIKE(2, "'point': [0, 500, 0]"));
    ck_assert_uint_eq(fight.attacks.items[0].blow.part, FOOT);
    ck_assert_int_eq(fight.attacks.items[1].outcome, RP_AIM_MISSES);

    plan(WHOLE_FIGHT STRIKE(6, "'part': 'torso'"));
    ck_assert_int_eq(fight.attacks.items[2].outcome, RP_AIM_PART_GONE);
    ck_assert(fight.attacks.items[4].blow.ends);
    ck_assert_int_eq(fight.attacks.items[5].outcome, RP_AIM_BODY_OVER);
    clear();
}
END_TEST

START_TEST(names_that_lead_nowhere_are_found_with_their_place)
{
    static const char *const cases[][2] = {
        {"{'type': 'boss', 'body': 'tank', 'time': 1}", "events[0].body"},
        {BOSS STRIKE(1, "'part': 'arm'"), "events[1].part"},
        {BOSS ", {'type': 'shot', 'time': 1, 'target': 'bos'}", "events[1].target"},
        {BOSS ", {'type': 'shot', 'time': 1, 'target': 'boss', 'weapon': 'bow'}", "events[1].weapon"},
        {BOSS ", {'type': 'shot', 'time': 1, 'part': 'leg'}", "events[1].target"},
        {BOSS ", {'type': 'gap', 'time': 1, 'target': 'boss'}", "events[1].target"}};
    for (size_t i = 0; i < RP_COUNT(cases); i++) {
        parse(ROBOT, cases[i][0]);
        ASSERT_FAILS(rp_fight_check(&made.level, &err), cases[i][1]);
        ck_assert_str_eq(err.place.path, cases[i][1]);
    }
    parse("'bodies': {'knot': {'parts': [{'name': 'a', 'parent': 'a', 'size': [1, 1, 1]}]}}", "");
    ASSERT_FAILS(rp_fight_check(&made.level, &err), "hangs from itself");
    parse("'bodies': {'ghost': {'model': 'missing.glb'}}", "");
    ASSERT_OK(rp_fight_check(&made.level, &err));
    clear();
}
END_TEST

static bool is_fresh_with(const char *events, const char *digest)
{
    plan(events);
    ASSERT_OK(rp_level_set_member(&made.level, RP_FRACTURE_MEMBER,
                                  RP_OBJECT({"digest", rp_value_of_text(digest)}), &err));
    bool is_fresh;
    ASSERT_OK(rp_baked_is_fresh(&made.level, &fight, &is_fresh, &err));
    return is_fresh;
}

/* Saved levels hold such digests, and would all become stale if it changed. */
START_TEST(the_digest_is_that_of_the_first_release)
{
    const char *released = "34eedda30cd41cf1";
    ck_assert(is_fresh_with(WHOLE_FIGHT, released));
    ck_assert(is_fresh_with(WHOLE_FIGHT ", {'type': 'cue', 'time': 9}", released));
    ck_assert(!is_fresh_with(LEG_OFF, released));
    clear();
}
END_TEST

START_TEST(baking_again_keeps_unknown_members_and_gives_the_tracks_back)
{
    plan(LEG_OFF);
    ASSERT_OK(rp_level_set_member(&made.level, RP_FRACTURE_MEMBER,
                                  RP_OBJECT({"note", rp_value_of_text("mine")}), &err));
    rp_transform poses[] = {{{1, 2, 3}, RP_QUAT_IDENTITY}, {{4, 5, 6}, {0, 0.6, 0, 0.8}}};
    rp_trajectory track = {.poses = poses, .count = 2, .start_s = 2, .rests = true}, loaded = {0};
    ASSERT_OK(rp_baked_store(&made.level, &fight, &track, 60, &err) &&
              rp_baked_store(&made.level, &fight, &track, 30, &err));
    const rp_value *baked = rp_level_member(&made.level, RP_FRACTURE_MEMBER);
    ck_assert_str_eq(rp_value_text(rp_object_get(baked, "note")), "mine");
    ck_assert_uint_eq(rp_list_count(rp_object_get(baked, "hits")), 2);

    ASSERT_OK(rp_baked_load_tracks(&loaded, &made.level, &fight, &err));
    ck_assert(loaded.count == 2 && loaded.rests && loaded.fps == 30 && loaded.start_s == 2);
    ck_assert_double_eq(loaded.poses[1].position.z, 6);
    ck_assert_double_eq_tol(loaded.poses[1].rotation.y, 0.6, 1e-9);
    rp_trajectory_clear(&loaded);

    poses[1].position.x = 1e300;
    ASSERT_OK(rp_baked_store(&made.level, &fight, &track, 30, &err));
    ASSERT_FAILS(rp_baked_load_tracks(&loaded, &made.level, &fight, &err), "debris[0].frames[1]");
    rp_trajectory_clear(&loaded);
    track.count = 0;
    ASSERT_OK(rp_baked_store(&made.level, &fight, &track, 30, &err));
    ASSERT_FAILS(rp_baked_load_tracks(&loaded, &made.level, &fight, &err), "debris[0] is missing");
    clear();
}
END_TEST

/* Sends a line, with ' for each ", and checks the types of the answers. */
static void expect_answers(rp_referee *referee, const char *line, const char *expected)
{
    char *sent = rp_strdup(line, &err);
    for (char *quote = sent; (quote = strchr(quote, '\''));)
        *quote = '"';
    rp_text out = {0}, types = {0};
    ASSERT_OK(rp_referee_answer(referee, sent, strlen(sent), &out, &err));
    for (char *at = out.bytes, *end; at && (end = strchr(at, '\n')); at = end + 1) {
        *end = '\0';
        rp_value *answer = rp_json_parse(at, strlen(at), &err);
        ASSERT_OK(answer);
        rp_text_printf(&types, "%s%s", types.length ? " " : "", rp_value_text(rp_object_get(answer, "type")));
        rp_value_free(answer);
    }
    ck_assert_str_eq(rp_text_string(&types), expected);
    rp_text_clear(&types);
    rp_text_clear(&out);
    free(sent);
}

START_TEST(the_referee_runs_a_match_and_outlives_bad_lines)
{
    static const char *const match[][2] = {
        {"{'type': 'join', 'player': 'ann', 'body': 'robot'}", "join choose"},
        {"{'type': 'join', 'player': 'bob', 'body': 'robot', 'position': [20000, 0, 0]}", "join choose"},
        {"{'type': 'join', 'player': 'bob'}", "error"},
        {"", ""},
        {"12", "error"},
        {"[]", "error"},
        {"{'type': ", "error"},
        {"{'type': 'fire', 'player': 'ann', 'weapon': 'gun', 'part': 'torso'}", "bullet"},
        {"{'type': 'fire', 'player': 'ann', 'weapon': 'gun', 'part': 'torso', 'time': 0.5}", "bullet"},
        {"{'type': 'tick', 'time': 0.99}", "tick"}, /* 200 m take a second */
        {"{'type': 'tick', 'time': 1}", "hit tick"},
        {"{'type': 'state', 'time': 2}", "hit break over winner state"},
        {"{'type': 'fire', 'player': 'ann'}", "error"},
        {"{'type': 'reset'}", "reset"},
        {"{'type': 'join', 'player': 'bob'}", "join"}};
    parse(ROBOT, "");
    rp_referee *referee = rp_referee_new(&made.level, &err);
    ASSERT_OK(referee);
    for (size_t i = 0; i < RP_COUNT(match); i++)
        expect_answers(referee, match[i][0], match[i][1]);
    rp_referee_free(referee);
    clear();
}
END_TEST

RP_TESTS(parts_with_no_mass_share_the_rest_by_volume, a_model_gives_parts_and_sockets_by_name,
         a_part_leaves_with_what_hangs_from_it_and_the_bullets_momentum, a_strike_meets_only_what_stands,
         names_that_lead_nowhere_are_found_with_their_place, the_digest_is_that_of_the_first_release,
         baking_again_keeps_unknown_members_and_gives_the_tracks_back,
         the_referee_runs_a_match_and_outlives_bad_lines)
