#include "courses.h"
#include "document/document.h"
#include "fight/fight.h"
#include "generate/generate.h"
#include "generate/lock.h"
#include "harness.h"
#include "level/mark.h"
#include "place/auto_aim.h"
#include "place/place.h"
#include "solve/proof.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A minute at 120 BPM that nobody has listened to, so the generator makes up its accents and sections. */
#define SONG "'audio': {'duration': 60}, 'tempo': [{'beat': 0, 'time': 0, 'bpm': 120}]"
#define ROBOT                                                                               \
    "'bodies': {'robot': {'parts': ["                                                       \
    "{'name': 'torso', 'size': [60, 60, 90], 'at': [0, 0, 45], 'hp': 100, 'vital': true}, " \
    "{'name': 'arm', 'parent': 'torso', 'size': [20, 20, 60], 'at': [0, 40, 60], 'hp': 35}]}}"

static rp_level level_of(const char *members)
{
    test_course made;
    test_course_parse(&made, members);
    rp_course_clear(&made.course);
    return made.level;
}

static rp_auto_result generate(rp_level *level, rp_auto_config config)
{
    rp_auto_result result;
    ASSERT_OK(rp_auto_generate(level, &config, &result, &err));
    return result;
}

static rp_auto_config with_seed(uint64_t seed)
{
    rp_auto_config config = rp_auto_defaults();
    config.seed = seed;
    return config;
}

static size_t count_presses(const rp_level *level)
{
    rp_course course;
    rp_proof proof;
    ASSERT_OK(rp_course_build(&course, level, &err));
    ASSERT_OK(rp_prove(&proof, &course, NAN, &err));
    ck_assert(proof.beatable);
    size_t presses = proof.presses;
    rp_proof_clear(&proof);
    rp_course_clear(&course);
    return presses;
}

/* Whether the same events start from `from_s` up to `to_s`. */
static bool are_alike(const rp_level *a, const rp_level *b, double from_s, double to_s)
{
    size_t i = rp_events_first_from(&a->events, from_s), end = rp_events_first_from(&a->events, to_s);
    size_t j = rp_events_first_from(&b->events, from_s);
    if (end - i != rp_events_first_from(&b->events, to_s) - j)
        return false;
    while (i < end && rp_event_equal(&a->events.items[i], &b->events.items[j++]))
        i++;
    return i == end;
}

START_TEST(each_difficulty_is_beatable_and_busier_than_the_last)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        size_t easier_presses = 0;
        for (int difficulty = 0; rp_difficulty_names[difficulty]; difficulty++) {
            rp_level level = level_of(SONG);
            rp_auto_config config = with_seed(seed);
            config.difficulty = (rp_difficulty)difficulty;
            rp_auto_result result = generate(&level, config);
            ck_assert(result.beatable);
            ck_assert_uint_eq(result.added, level.events.count);
            size_t presses = count_presses(&level);
            ck_assert_uint_gt(presses, easier_presses);
            easier_presses = presses;
            rp_level_clear(&level);
        }
    }
}
END_TEST

START_TEST(the_seed_alone_decides)
{
    rp_level first = level_of(SONG), second = level_of(SONG);
    generate(&first, with_seed(1));
    size_t added = generate(&second, with_seed(2)).added;
    ck_assert(!are_alike(&first, &second, 0, INFINITY));
    ck_assert_uint_eq(generate(&second, with_seed(1)).removed, added);
    ck_assert(are_alike(&first, &second, 0, INFINITY));
    rp_level_clear(&first);
    rp_level_clear(&second);
}
END_TEST

START_TEST(marks_outlast_saving_and_a_changed_event_stays)
{
    rp_level made = level_of(SONG), level;
    rp_text text = {0};
    generate(&made, with_seed(1));
    rp_level_write(&text, &made);
    ASSERT_OK(rp_text_ok(&text, &err) && rp_level_parse(&level, text.bytes, text.length, &err));
    ASSERT_OK(rp_event_set_member(&level.events.items[5], "label", rp_value_of_text("mine"), &err));
    ck_assert_uint_eq(generate(&level, with_seed(2)).removed, made.events.count - 1);
    const rp_event *kept = rp_events_find(&level.events, made.events.items[5].id);
    ck_assert_ptr_nonnull(kept);
    ck_assert_str_eq(rp_event_traits(&level, kept).label, "mine");
    rp_text_clear(&text);
    rp_level_clear(&made);
    rp_level_clear(&level);
}
END_TEST

START_TEST(only_the_unlocked_part_of_the_range_changes)
{
    rp_level level = level_of(SONG), before;
    generate(&level, with_seed(1));
    ASSERT_OK(rp_lock_add(&level, (rp_range){20, 30}, &err) && rp_level_copy(&before, &level, &err));
    rp_auto_config config = with_seed(2);
    config.from_s = 10;
    config.to_s = 40;
    generate(&level, config);
    for (int from_s = 0; from_s < 60; from_s += 10)
        ck_assert_int_eq(are_alike(&level, &before, from_s, from_s + 10), from_s != 10 && from_s != 30);
    rp_level_clear(&level);
    rp_level_clear(&before);
}
END_TEST

START_TEST(locks_join_and_split)
{
    rp_level level = level_of(SONG);
    rp_ranges locks = {0};
    ASSERT_OK(rp_lock_add(&level, (rp_range){10, 20}, &err) &&
              rp_lock_add(&level, (rp_range){15, INFINITY}, &err));
    ck_assert_uint_eq(level.events.count, 1);
    ASSERT_OK(rp_lock_remove(&level, (rp_range){30, 40}, &err) && rp_lock_list(&locks, &level, &err));
    for (int time_s = 0; time_s <= 60; time_s++)
        ck_assert_int_eq(rp_ranges_hold(&locks, time_s),
                         (time_s >= 10 && time_s < 30) || (time_s >= 40 && time_s < 60));
    free(locks.items);
    rp_level_clear(&level);
}
END_TEST

START_TEST(a_weighted_type_keeps_its_defaults)
{
    rp_level level =
        level_of(SONG ", 'types': {'beam': {'extends': 'hold', 'length': 1.5, 'color': 'black'}}");
    rp_auto_config config = rp_auto_defaults();
    config.weights = (const rp_weight[]){{"hold", 0}, {"beam", 5}};
    config.weight_count = 2;
    generate(&level, config);
    size_t beams = 0;
    for (const rp_event *event = level.events.items; event < level.events.items + level.events.count;
         event++) {
        if (event->kind != RP_KIND_HOLD)
            continue;
        beams++;
        ck_assert_str_eq(event->type, "beam");
        ck_assert_double_eq(event->end.beat - event->at.beat, 1.5);
        ck_assert_int_eq(rp_event_traits(&level, event).color, RP_COLOR_BLACK);
    }
    ck_assert_uint_gt(beams, 0);
    rp_level_clear(&level);
}
END_TEST

static double damage_to(const rp_level *level, const char *part, double *last_beat)
{
    double damage = 0;
    for (const rp_event *event = level->events.items; event < level->events.items + level->events.count;
         event++) {
        rp_hit_form hit;
        if (!rp_event_strikes(level, event))
            continue;
        ASSERT_OK(rp_hit_of_event(&hit, level, event, &err));
        if (strcmp(hit.part, part) == 0) {
            damage += hit.weapon.damage;
            *last_beat = fmax(*last_beat, event->has_end ? event->end.beat : event->at.beat);
        }
    }
    return damage;
}

static void assert_parts_come_off_on_downbeats(const rp_level *level)
{
    double arm_beat = 0, torso_beat = 0;
    ASSERT_OK(rp_fight_check(level, &err));
    ck_assert_double_eq_tol(damage_to(level, "arm", &arm_beat), 35, 1e-9);
    ck_assert_double_eq_tol(damage_to(level, "torso", &torso_beat), 100, 1e-9);
    ck_assert(fmod(arm_beat, 4) == 0 && fmod(torso_beat, 4) == 0 && arm_beat < torso_beat);
    ck_assert_double_eq(rp_events_find(&level->events, "boss")->end.beat, torso_beat);
}

START_TEST(a_fight_deals_each_part_its_hit_points)
{
    for (int difficulty = 0; rp_difficulty_names[difficulty]; difficulty++) {
        rp_level level = level_of(SONG ", " ROBOT);
        rp_auto_config config = rp_auto_defaults();
        config.difficulty = (rp_difficulty)difficulty;
        config.boss.body = "robot";
        ck_assert_uint_eq(generate(&level, config).added, level.events.count);
        assert_parts_come_off_on_downbeats(&level);
        ck_assert_uint_gt(count_presses(&level), 0);
        rp_level_clear(&level);
    }
}
END_TEST

static size_t count_aimed(const rp_level *level)
{
    size_t count = 0;
    for (size_t i = 0; i < level->events.count; i++)
        count += rp_auto_aim_is_marked(&level->events.items[i]) ||
                 rp_event_strikes(level, &level->events.items[i]);
    return count;
}

START_TEST(a_full_chart_lends_its_blocks_to_the_fight)
{
    rp_level level = level_of(SONG ", " ROBOT);
    rp_placement block = rp_placement_none();
    block.position = (rp_position){RP_ANCHOR_BEAT, 0};
    ASSERT_OK(rp_place_add(&level, &block, &(rp_repeat){.step = 0.5, .count = 240, .last = INFINITY}, &err));
    rp_auto_config config = rp_auto_defaults();
    config.boss.body = "robot";
    generate(&level, config);
    assert_parts_come_off_on_downbeats(&level);
    ck_assert_uint_gt(count_aimed(&level), 0);

    config = rp_auto_defaults();
    config.drops_boss = true;
    generate(&level, config);
    ck_assert_uint_eq(count_aimed(&level), 0);
    ck_assert_ptr_null(rp_events_find(&level.events, "boss"));
    ck_assert_uint_eq(count_presses(&level), 240);
    rp_level_clear(&level);
}
END_TEST

START_TEST(a_loadout_is_copied_and_replaces_nothing)
{
    rp_level source = level_of(SONG ", " ROBOT ", 'weapons': {'sling': {'damage': 3}, 'bow': {}}");
    rp_level level = level_of(SONG ", 'weapons': {'bow': {'damage': 9}}");
    ASSERT_FAILS(
        rp_loadout_copy(&(rp_loadout){.body = "robot", .weapon = "bow"}, &level, &source, "robots", &err),
        "another \"bow\"");
    rp_loadout loadout = {.body = "robot"};
    ASSERT_OK(rp_loadout_copy(&loadout, &level, &source, "robots", &err));
    rp_level_clear(&source);
    ASSERT_OK(rp_loadout_find(&loadout, &level, &err));
    ck_assert_str_eq(loadout.weapon, "sling");
    ck_assert_uint_eq(rp_body_form_find(&level, loadout.body)->parts.count, 2);
    rp_level_clear(&level);
}
END_TEST

START_TEST(a_song_needs_a_length_and_a_pulse)
{
    static const char *const cases[][2] = {{"'tempo': [{'beat': 0, 'time': 0, 'bpm': 120}]", "how long"},
                                           {"'audio': {'duration': 60}", "no tempo and no onsets"}};
    for (size_t i = 0; i < RP_COUNT(cases); i++) {
        rp_level level = level_of(cases[i][0]);
        rp_auto_config config = rp_auto_defaults();
        ASSERT_FAILS(rp_auto_generate(&level, &config, &(rp_auto_result){0}, &err), cases[i][1]);
        rp_level_clear(&level);
    }
}
END_TEST

RP_TESTS(each_difficulty_is_beatable_and_busier_than_the_last, the_seed_alone_decides,
         marks_outlast_saving_and_a_changed_event_stays, only_the_unlocked_part_of_the_range_changes,
         locks_join_and_split, a_weighted_type_keeps_its_defaults, a_fight_deals_each_part_its_hit_points,
         a_full_chart_lends_its_blocks_to_the_fight, a_loadout_is_copied_and_replaces_nothing,
         a_song_needs_a_length_and_a_pulse)
