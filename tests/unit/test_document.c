#include "documents.h"
#include "harness.h"

#include "base/json.h"
#include "document/settings.h"
#include "level/aside.h"
#include "level/format.h"
#include "level/mark.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>

static rp_value *value_of(const char *source)
{
    rp_text text = quoted("", source, "");
    rp_value *value = rp_json_parse(text.bytes, text.length, &err);
    rp_text_clear(&text);
    return value;
}

static void assert_same_bytes(const rp_level *level, const rp_text *expected)
{
    rp_text text = {0};
    rp_level_write(&text, level);
    ck_assert(strcmp(text.bytes, expected->bytes) == 0);
    rp_text_clear(&text);
}

START_TEST(saved_levels_keep_their_bytes_and_marks)
{
    static const char *const paths[] = {"samples/drive.json", "samples/fugue.json"};
    for (size_t i = 0; i < RP_COUNT(paths); i++) {
        rp_text saved = {0};
        rp_level level, copy;
        ASSERT_OK(rp_file_read(paths[i], &saved, &err) &&
                  rp_level_parse(&level, saved.bytes, saved.length, &err));
        ASSERT_OK(rp_level_copy(&copy, &level, &err));
        rp_level_clear(&level);
        assert_same_bytes(&copy, &saved);
        ASSERT_OK(rp_analysis_store(&copy.analysis, &copy, &err));
        assert_same_bytes(&copy, &saved);
        size_t generated = 0;
        for (size_t k = 0; k < copy.events.count; k++)
            generated += rp_event_is_generated(&copy.events.items[k]);
        ck_assert_uint_gt(generated, copy.events.count / 2);
        rp_level_clear(&copy);
        rp_text_clear(&saved);
    }
}
END_TEST

START_TEST(unknown_members_ride_along_in_order)
{
    rp_level level;
    ASSERT_OK(parse(&level, "'events': [{'z': 1.0, 'type': 'hold', 'color': 'Blue', 'beat': 1, 'id': 'a', "
                            "'a': [null], 'end': {'e': 2, 'beat': 2}}], 'x-b': 1e21, 'x-a': -0.0,"
                            "'rules': {'late': 0.050, 'mine': 2.0, 'early': 0}, 'audio': {'k': {}},"
                            "'tempo': [{'t': 1, 'bpm': 60}], 'runner': {'r': 'é'}"));
    assert_writes(&level,
                  "'audio': {'k': {}},\n  'tempo': [\n    {'beat': 0, 'time': 0, 'bpm': 60, 't': 1}\n"
                  "  ],\n  'runner': {'origin': 0, 'speed': 600, 'r': 'é'},\n"
                  "  'rules': {'late': 0.05, 'mine': 2.0, 'early': 0},\n  'x-b': 1e+21,\n  'x-a': -0.0,");
    assert_writes(&level, "'x': 600, 'z': 1.0, 'color': 'blue', 'a': [null], "
                          "'end': {'beat': 2, 'time': 2, 'x': 1200, 'e': 2}}");
    ck_assert(level.rules.late_s == 0.05 && level.rules.early_s == 0 && level.rules.jump_beats == 1);
    rp_level_clear(&level);
}
END_TEST

START_TEST(a_fault_gives_its_place)
{
    static const struct {
        const char *members, *path;
        size_t line, event;
    } faults[] = {
        {"'rules': {\n'early': 'x'}", "rules.early", 2, 0},
        {"'rules': {\n\n'erly': 0}", "rules.erly", 3, 0},
        {"'tempo': [{'bpm': 1},\n{'bpm': 2, 'beat': 0}]", "tempo[1].beat", 2, 0},
        {"'tempo': [{'bpm': 1},\n{'beat': 2}]", "tempo[1].bpm", 2, 0},
        {"'runner': {'changes': [\n{'factor': 2}]}", "runner.changes[0]", 2, 0},
        {"'types': {\n'a': {}}", "types.a.extends", 2, 0},
        {"'types': {'a': {'extends': 'pad',\n'height': true}}", "types.a.height", 2, 0},
        {"'weapons': {'w': {\n'Mass': 1}}", "weapons.w.Mass", 2, 0},
        {"'bodies': {'b': {'parts': [{'name': 'a', 'size': [1,\n0, 1]}]}}", "bodies.b.parts[0].size[1]", 2,
         0},
        {"'analysis': {'onsets': [\n{'band': 'low'}]}", "analysis.onsets[0].time", 2, 0},
        {"'fracture': {\n'fps': 1}", "fracture.fps", 2, 0},
        {"'aside': [\n{'type': 'cue', 'x': 1, 'joint': ''}]", "aside[0].joint", 2, 0},
        {"'events': [{'type': 'cue', 'x': 9},\n{'type': 'block', 'x': 1,\n'low': 1}]", "events[1].low", 3, 2},
        {"'events': [\n{'type': 'cue', 'beat': 1}]", "events[0]", 2, 1},
        {"'events': [\n{'type': 'boss', 'x': 1, 'body': 'b', 'lead': -1}]", "events[0].lead", 2, 1},
        {"'events': [\n{'type': 'shot', 'x': 1, 'target': 't', 'damage': -1}]", "events[0].damage", 2, 1},
        {"\n\n'a': 1,", "", 3, 0},
        {"\n'a': '\\u0000'", "", 2, 0},
        {"\n'a': '\\ud800'", "", 2, 0},
        {"\n'a': 99999999999999999999", "", 2, 0},
    };
    for (size_t i = 0; i < RP_COUNT(faults); i++) {
        rp_level level;
        ck_assert_msg(!parse(&level, faults[i].members), "%s was read", faults[i].members);
        ck_assert_str_eq(err.place.path, faults[i].path);
        ck_assert_msg(err.place.line == faults[i].line, "line %zu: %s", err.place.line, err.message);
        ck_assert_uint_eq(err.place.is_event ? err.place.item : 0, faults[i].event);
    }
}
END_TEST

START_TEST(a_member_that_means_nothing_to_a_kind_may_be_anything)
{
    rp_level level;
    ASSERT_OK(parse(&level, "'analysis': {'tempo': [{'bpm': 1}, 2]}, 'allow': 0, 'about': 3, 'events': "
                            "[{'type': 'cue', 'x': 1, 'color': '#fff', 'height': 'tall', "
                            "'label': true}, {'type': 'boss', 'x': 2, 'lead': 'singer'},"
                            "{'type': 'block', 'x': 3, 'speed': 'fast'}]"));
    rp_traits cue = rp_event_traits(&level, &level.events.items[0]);
    ck_assert(cue.color == RP_COLOR_RED && isnan(cue.height) && !cue.label && !level.about.title);
    ck_assert_uint_eq(level.analysis.tempo.count, 0);
    rp_level_clear(&level);
}
END_TEST

START_TEST(members_come_from_the_nearest_type)
{
    rp_level level;
    rp_hit_form hit;
    ASSERT_OK(parse(&level,
                    "'types': {'c': {'extends': 'b', 'low': true, 'damage': 7}, 'b': {'extends': 'Block', "
                    "'color': 'green', 'target': 'boss', 'weapon': 'w'}, 'block': {'color': 'blue', "
                    "'sound': false, 'anchor': 'x'}}, 'weapons': {'w': {'mass': 2, 'damage': 1}},"
                    "'events': [{'type': 'c', 'time': 1, 'velocity': 5, 'low': null, 'bounce': 1}]"));
    const rp_event *event = level.events.items;
    rp_traits traits = rp_event_traits(&level, event);
    ck_assert(event->kind == RP_KIND_BLOCK && event->anchor == RP_ANCHOR_X);
    ck_assert(traits.color == RP_COLOR_GREEN && traits.low && traits.velocity == 5 && traits.sound.is_silent);
    ASSERT_OK(rp_hit_of_event(&hit, &level, event, &err));
    ck_assert(hit.weapon.mass_kg == 2 && hit.weapon.damage == 7 && hit.weapon.bounce == 1 &&
              hit.weapon.speed_m_s == 200);
    rp_level_clear(&level);
}
END_TEST

START_TEST(parts_take_what_their_body_gives)
{
    rp_level level;
    ASSERT_OK(parse(&level, "'bodies': {'b': {'parts': [{'name': 'p'}, {'name': 'q', 'hp': 1, 'mass': 2, "
                            "'vital': false}], 'hp': 9, 'mass': 80, 'lock_move': ['x', 'Z'], 'up': 'z'}}"));
    const rp_body_form *body = rp_body_form_find(&level, "b");
    const rp_part_form *p = &body->parts.items[0], *q = &body->parts.items[1];
    ck_assert(body->mass_kg == 80 && body->model.has_z_up && body->model.scale == 1);
    ck_assert(p->hp == 9 && isnan(p->mass_kg) && p->motion.lock_move == 5 && !p->says_vital);
    ck_assert(q->hp == 1 && q->mass_kg == 2 && q->motion.simulate && q->says_vital);
    rp_level_clear(&level);
}
END_TEST

START_TEST(a_wrong_member_changes_nothing)
{
    rp_level level = rp_level_empty();
    ASSERT_OK(rp_level_set_entry(&level, "rules", "early", rp_value_of_real(0.25), &err));
    ASSERT_FAILS(rp_level_set_entry(&level, "rules", "late", rp_value_of_real(2), &err), "rules.late is 2.0");
    ASSERT_FAILS(rp_level_set_entry(&level, "types", "a", value_of("{'extends': 'a'}"), &err), "no circle");
    ck_assert(level.rules.early_s == 0.25 && level.types.count == 0);
    assert_writes(&level, "'rules': {'early': 0.25},\n  'events'");
    rp_level_remove_member(&level, "rules");
    ck_assert(level.rules.early_s == rp_rules_defaults().early_s);

    rp_event event;
    rp_text text = {0};
    ASSERT_OK(rp_level_make_event(&level, &event, "block", RP_ANCHOR_X, 1, &err) &&
              rp_event_set_member(&event, "low", rp_value_of_text("yes"), &err) &&
              rp_events_add(&level.events, &event, &err));
    ASSERT_FAILS(rp_level_write_for(&text, &level, NULL, NULL, &err), "expected true or false");
    rp_level_clear(&level);
}
END_TEST

START_TEST(events_aside_keep_their_time)
{
    rp_level level;
    rp_events events = {0};
    ASSERT_OK(parse(&level, "'tempo': [{'bpm': 60}], 'aside': [{'id': 'a', 'type': 'cue', 'anchor': 'beat', "
                            "'beat': 9, 'time': 2, 'x': 7}], 'x-after': 1"));
    assert_writes(&level, "'beat': 9, 'time': 2, 'x': 7}\n  ],\n  'x-after'");
    ASSERT_OK(rp_aside_load(&events, &level, &err) && rp_aside_store(&events, &level, &err));
    assert_writes(&level, "'beat': 2, 'time': 2, 'x': 1200}\n  ],\n  'x-after'");
    rp_events_clear(&events);
    ASSERT_OK(rp_aside_store(&events, &level, &err));
    assert_writes(&level, "600},\n  'x-after'");
    rp_level_clear(&level);
}
END_TEST

START_TEST(an_event_is_equal_under_a_new_speed)
{
    rp_level level, faster;
    rp_event again;
    ASSERT_OK(parse(&level, "'events': [{'type': 'gap', 'time': 1, 'length': 2, 'a': 1, 'b': 2}]") &&
              rp_level_copy(&faster, &level, &err));
    faster.runner.speed *= 2;
    ASSERT_OK(rp_level_follow_anchors(&faster, &err) &&
              rp_event_take_value(&again, rp_event_to_value(faster.events.items, &err), NULL, &faster, &err));
    ck_assert(rp_event_equal(&again, level.events.items));
    ASSERT_OK(rp_event_set_member(&again, "a", rp_value_of_real(1), &err));
    ck_assert(!rp_event_equal(&again, level.events.items));
    rp_event_clear(&again);
    rp_level_clear(&faster);
    rp_level_clear(&level);
}
END_TEST

START_TEST(typed_settings_patch_members)
{
    rp_value *changes = NULL, *members = value_of("{'props': {'a': 1, 'b': 2}, 'low': true}");
    rp_value *wanted = value_of("{'props': {'b': 2, 'c': [3]}, 'label': '2024', 'n': 2024, 'w': 'a b'}");
    static const char *const settings[] = {"props.c=[3]", "label=2024", "n=2024", "w=a b", "low=null"};
    for (size_t i = 0; i < RP_COUNT(settings); i++)
        ASSERT_OK(rp_members_parse_setting(&changes, settings[i], &err));
    ASSERT_OK(rp_members_parse_removal(&changes, "props.a", &err) &&
              rp_object_patch(&members, changes, &err));
    ck_assert(rp_value_equal(members, wanted));
    rp_value_free(changes);
    rp_value_free(members);
    rp_value_free(wanted);
}
END_TEST

START_TEST(a_decimal_comma_changes_nothing)
{
    char folder[] = "/tmp/rp-locale-XXXXXX";
    ck_assert(mkdtemp(folder) && setenv("LOCPATH", folder, 1) == 0);
    bool is_german = system("localedef -i de_DE -f ISO-8859-1 \"$LOCPATH/de\" 2>/dev/null") == 0 && // NOLINT
                     setlocale(LC_ALL, "de");
    ck_assert(system("rm -r \"$LOCPATH\"") == 0); // NOLINT
    ck_assert_msg(is_german || !getenv("CI"), "not installed: locales");
    rp_level level;
    ASSERT_OK(parse(&level, "'x-a': 0.12345678901234568, 'x-b': 1.5e-09, 'x-c': 2.5"));
    assert_writes(&level, "'x-a': 0.12345678901234568,\n  'x-b': 1.5e-09,\n  'x-c': 2.5");
    rp_level_clear(&level);
    setlocale(LC_ALL, "C");
}
END_TEST

/* A copy of the schema, joined with any that was found for the same member before. */
static rp_value *both(const rp_value *before, const rp_value *member)
{
    rp_value *joined = rp_value_clone(member), *all = rp_object_get(joined, "allOf");
    if (before && !all)
        ASSERT_OK(rp_object_set(joined, "allOf", all = rp_value_new(RP_VALUE_LIST), &err));
    ASSERT_OK(!before || rp_list_add(all, rp_value_clone(before), &err));
    return joined;
}

/* Gathers, from a part of the JSON Schema, the schema of each member that its objects may hold. */
static void gather_names(rp_value **names, const rp_value *part, const rp_value *schema)
{
    if (!rp_object_count(part))
        return;
    const char *reference = rp_value_text(rp_object_get(part, "$ref"));
    if (reference)
        gather_names(names, rp_object_get(rp_object_get(schema, "definitions"), strrchr(reference, '/') + 1),
                     schema);
    for (size_t i = 0; i < rp_list_count(rp_object_get(part, "allOf")); i++)
        gather_names(names, rp_list_at(rp_object_get(part, "allOf"), i), schema);
    gather_names(names, rp_object_get(part, "else"), schema);
    const rp_value *each = rp_object_get(part, "additionalProperties"), *items = rp_object_get(part, "items");
    gather_names(names, rp_object_get(part, "then"), schema);
    gather_names(names, each ? each : rp_list_count(items) ? rp_list_at(items, 0) : items, schema);
    RP_EACH_MEMBER (member, each ? NULL : rp_object_get(part, "properties"))
        ASSERT_OK(rp_object_put(names, member->key, both(rp_object_get(*names, member->key), member), &err));
}

static void compare_with_schema(const rp_member *table, const rp_value *part, const rp_value *schema)
{
    rp_value *names = NULL, *unknown;
    gather_names(&names, part, schema);
    unknown = rp_value_clone(names);
    for (const rp_member *row = table; row; row = row[1].name ? row + 1 : row[1].within) {
        const rp_value *member = rp_object_get(names, row->name);
        const rp_value *least = rp_object_get(member, "minimum"), *most = rp_object_get(member, "maximum");
        bool is_number = row->storage == RP_AS_NUMBER;
        ck_assert_msg(member, "the schema lacks %s", row->name);
        ck_assert_msg(!is_number || !least || rp_value_number(least) == row->min, "%s: minimum", row->name);
        ck_assert_msg(!is_number || !most || rp_value_number(most) == row->max, "%s: maximum", row->name);
        if (row->within && !row->is_partial)
            compare_with_schema(row->within, member, schema);
        rp_object_remove(unknown, row->name);
    }
    RP_EACH_MEMBER (member, unknown)
        ck_abort_msg("lib/level/format.c lacks %s", member->key);
    rp_value_free(unknown);
    rp_value_free(names);
}

START_TEST(the_tables_agree_with_the_schema)
{
    rp_text text = {0};
    ASSERT_OK(rp_file_read("lib/level/rp-level.schema.json", &text, &err));
    rp_value *schema = rp_json_parse(text.bytes, text.length, &err);
    compare_with_schema(rp_level_members, schema, schema);
    rp_value_free(schema);
    rp_text_clear(&text);
}
END_TEST

RP_TESTS(saved_levels_keep_their_bytes_and_marks, unknown_members_ride_along_in_order,
         a_fault_gives_its_place, a_member_that_means_nothing_to_a_kind_may_be_anything,
         members_come_from_the_nearest_type, parts_take_what_their_body_gives, a_wrong_member_changes_nothing,
         events_aside_keep_their_time, an_event_is_equal_under_a_new_speed, typed_settings_patch_members,
         a_decimal_comma_changes_nothing, the_tables_agree_with_the_schema)
