#include "courses.h"
#include "draw/symbols.h"
#include "engines/export.h"
#include "harness.h"

#include <string.h>

static const char LEVEL[] =
    "'about': {'title': 'Run'}, 'props': {'sky': 'dusk'}, 'rules': {'late': 0.05}, "
    "'tempo': [{'beat': 0, 'time': 0.5, 'bpm': 120}, {'beat': 6, 'bpm': 60, 'meter': 3, 'stop': 0.25}], "
    "'runner': {'speed': 500, 'changes': [{'time': -1, 'factor': 2}, {'beat': 5, 'factor': 0.5}]}, "
    "'types': {'lamp': {'extends': 'prop', 'label': 'Lamp', 'props': {'lit': true, 'hues': [3, 'x']}}, "
    "          'sign': {'extends': 'lamp', 'label': 'Exit'}, 'block': {'color': 'green', 'low': true}}, "
    "'events': [{'id': 'b', 'type': 'block', 'beat': 1, 'velocity': -20}, {'type': 'hold', 'beat': 2}, "
    "           {'type': 'gap', 'beat': 4}, {'type': 'pad', 'beat': 6, 'height': 70}, {'type': 'shot', "
    "'beat': 9}, "
    "           {'id': 's', 'type': 'sign', 'beat': 10, 'label': null, 'allow': ['off-grid']}]";

static test_course made;
static rp_export file;
static rp_course loaded;

static void export_course(const char *members)
{
    test_course_parse(&made, members);
    file = (rp_export){.level = &made.level};
    ASSERT_OK(rp_export_run(&file, RP_EXPORT_COURSE, &err));
}

static const char *load(size_t size)
{
    rp_course_clear(&loaded);
    return rp_course_load(&loaded, file.bytes.bytes, size);
}

static void finish(void)
{
    rp_course_clear(&loaded);
    rp_export_clear(&file);
    test_course_clear(&made);
}

START_TEST(a_loaded_course_is_the_levels)
{
    export_course(LEVEL);
    ck_assert_ptr_null(load(file.bytes.length));
    const rp_course *built = &made.course;
    ck_assert(loaded.rules.late_s == 0.05 && loaded.start_s == built->start_s &&
              loaded.end_s == built->end_s);
    ck_assert_uint_eq(loaded.pieces.count, 6);
    for (size_t i = 0; i < loaded.pieces.count; i++) {
        const rp_piece *a = &loaded.pieces.items[i], *b = &built->pieces.items[i];
        ck_assert(strcmp(a->id, b->id) == 0 && strcmp(a->type, b->type) == 0 && a->kind == b->kind);
        ck_assert(a->color == b->color && a->low == b->low && a->velocity == b->velocity);
        ck_assert(a->open_us == b->open_us && a->close_us == b->close_us && a->until_us == b->until_us);
        ck_assert(a->x == b->x && a->end_x == b->end_x && a->z == b->z && a->end_z == b->end_z);
    }
    for (int tenth = -30; tenth < 100; tenth++) {
        double time_s = tenth / 10.0, beat = rp_tempo_beat(&loaded.tempo, time_s);
        ck_assert_double_eq(beat, rp_tempo_beat(&made.level.tempo, time_s));
        ck_assert_int_eq(rp_tempo_bar_at(&loaded.tempo, beat).number,
                         rp_tempo_bar_at(&built->tempo, beat).number);
        ck_assert_double_eq(rp_course_x(&loaded, time_s), rp_runner_x(&made.level.runner, time_s));
    }
    finish();
}
END_TEST

START_TEST(members_come_as_properties_with_their_defaults)
{
    export_course(LEVEL);
    ck_assert_ptr_null(load(file.bytes.length));
    const rp_piece *sign = &loaded.pieces.items[5];
    ck_assert_str_eq(sign->label, "Exit");
    ck_assert_uint_eq(sign->properties.count, 4);
    ck_assert_double_eq(rp_property_number(sign->properties, "props.lit", 0), 1);
    ck_assert_double_eq(rp_property_number(sign->properties, "props.hues.0", 0), 3);
    ck_assert_str_eq(rp_property_text(sign->properties, "props.hues.1", ""), "x");
    ck_assert_str_eq(rp_property_text(sign->properties, "props.lit", "none"), "none");
    ck_assert_str_eq(rp_property_text(loaded.properties, "title", ""), "Run");
    ck_assert_str_eq(rp_property_text(loaded.properties, "props.sky", ""), "dusk");
    finish();
}
END_TEST

static char *find(const char *text)
{
    char *found = memmem(file.bytes.bytes, file.bytes.length, text, strlen(text));
    ck_assert_ptr_nonnull(found);
    return found;
}

static void refuses_with(char *byte, char value, const char *words)
{
    char kept = *byte;
    *byte = value;
    const char *fault = load(file.bytes.length);
    ck_assert_msg(fault && strstr(fault, words), "\"%s\" is not in: %s", words, fault ? fault : "(loaded)");
    ck_assert(loaded.pieces.count == 0 && !loaded.memory);
    *byte = kept;
}

START_TEST(bad_files_are_refused)
{
    export_course(LEVEL);
    for (size_t size = 0; size < file.bytes.length; size++)
        ck_assert_ptr_nonnull(load(size));
    ck_assert_ptr_nonnull(load(file.bytes.length + 1));
    refuses_with(find("RPCOURSE"), '{', "not a course");
    refuses_with(find("RPCOURSE") + 8, 2, "later version");
    refuses_with(find("hold"), 'b', "kind of event");
    refuses_with(find("green"), 'q', "damaged");
    refuses_with(find("green") + 5, 'n', "damaged");
    refuses_with(find("green") - 1, 0x7f, "cut short");
    refuses_with(find("early") + 14, 0x7f, "damaged");
    finish();
}
END_TEST

START_TEST(the_ground_is_cut_at_pits_and_stepped_at_pads)
{
    test_course_of(&made, "{'type': 'gap', 'time': 1}, {'type': 'pad', 'time': 3}, "
                          "{'type': 'pad', 'time': 5, 'height': 150}, "
                          "{'type': 'pad', 'time': 7, 'end': {'time': 7}, 'height': 20}");
    static const rp_slab expected[] = {{-2, 1.080001, 0}, {1.4, 3.5, 0}, {3.5, 7, 150}, {7, 20, 20}};
    rp_slab slab = {.to_s = -2};
    for (size_t i = 0; i < RP_COUNT(expected); i++) {
        ck_assert(rp_course_next_slab(&made.course, &slab, 20));
        ck_assert(slab.from_s == expected[i].from_s && slab.to_s == expected[i].to_s &&
                  slab.z == expected[i].z);
    }
    ck_assert(!rp_course_next_slab(&made.course, &slab, 20));
    slab.to_s = 1.1;
    ck_assert(!rp_course_next_slab(&made.course, &slab, 1.3));
    finish();
}
END_TEST

START_TEST(boxes_are_where_the_runner_meets_them)
{
    test_course_of(&made,
                   "{'type': 'block', 'time': 1}, {'type': 'block', 'time': 2, 'low': true}, "
                   "{'type': 'hold', 'time': 3}, {'type': 'gap', 'time': 4}, {'type': 'shot', 'time': 5}");
    static const rp_rect expected[] = {{600, 644, 0, 92},
                                       {1200, 1244, 0, 38},
                                       {1800, 2100, 0, 92},
                                       {2448, 2640, -120, -30},
                                       {3575, 3625, 136, 186}};
    for (size_t i = 0; i < RP_COUNT(expected); i++) {
        rp_rect box = rp_piece_box(&made.course, &made.course.pieces.items[i]);
        ck_assert_double_eq_tol(box.left, expected[i].left, 1e-6);
        ck_assert_double_eq_tol(box.right, expected[i].right, 1e-6);
        ck_assert(box.bottom == expected[i].bottom && box.top == expected[i].top);
    }
    finish();
}
END_TEST

START_TEST(every_kind_has_a_symbol)
{
    rp_level level = rp_level_empty();
    for (rp_kind kind = 0; kind <= RP_KIND_UNKNOWN; kind++) {
        const rp_symbol *symbol = rp_symbol_of_event(&level, &(rp_event){.type = "any", .kind = kind});
        ck_assert_pstr_eq(symbol->name, rp_kind_has_color(kind) ? "red" : rp_kinds[kind].name);
    }
}
END_TEST

RP_TESTS(every_kind_has_a_symbol, a_loaded_course_is_the_levels,
         members_come_as_properties_with_their_defaults, bad_files_are_refused,
         the_ground_is_cut_at_pits_and_stepped_at_pads, boxes_are_where_the_runner_meets_them)
