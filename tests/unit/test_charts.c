#include "base/names.h"

#include "charts/csv.h"
#include "charts/import.h"
#include "charts/landmarks.h"
#include "charts/regrid.h"
#include "charts/stamp.h"
#include "courses.h"
#include "engines/export.h"
#include "harness.h"

#include <math.h>
#include <string.h>

static const char EVENTS[] =
    "{'id': 'a', 'type': 'block', 'beat': 1, 'color': 'blue', 'x-mine': [1]}, "
    "{'id': 'b', 'type': 'hold', 'beat': 2, 'length': 1.5}, {'id': 'c', 'type': 'block', 'beat': 5}";

static bool import_text(rp_level *level, const char *bytes, size_t length, bool merges)
{
    rp_import_config config = rp_import_defaults();
    config.merges = merges;
    rp_import import = {0};
    rp_text text = {0};
    rp_text_add_bytes(&text, bytes, length);
    bool ok = rp_import_run(&import, level, &text, &config, &err);
    rp_text_clear(&text);
    rp_import_clear(&import);
    return ok;
}

static rp_export_format export_format_of(size_t import_format)
{
    int format = rp_names_find(rp_export_format_names, rp_import_format_names[import_format]);
    ck_assert_int_ge(format, 0);
    return (rp_export_format)format;
}

START_TEST(every_chart_is_recognized_and_keeps_its_notes)
{
    test_course made;
    test_course_of(&made, EVENTS);
    for (size_t format = RP_IMPORT_OSU; rp_import_format_names[format]; format++) {
        rp_export export = {.level = &made.level};
        rp_level back = rp_level_empty();
        ASSERT_OK(rp_export_run(&export, export_format_of(format), &err));
        ASSERT_OK(import_text(&back, export.bytes.bytes, export.bytes.length, false));
        ck_assert_msg(back.events.count == 3, "%s", rp_import_format_names[format]);
        for (size_t i = 0; i < 3; i++) {
            const rp_event *was = &made.level.events.items[i], *is = &back.events.items[i];
            ck_assert(is->kind == was->kind && rp_event_color(&back, is) == rp_event_color(&made.level, was));
            ck_assert_double_eq_tol(is->at.time_s, was->at.time_s, 1e-6);
            ck_assert_double_eq_tol(rp_event_end_time_s(is), rp_event_end_time_s(was), 1e-6);
        }
        ASSERT_OK(import_text(&back, export.bytes.bytes, export.bytes.length, true));
        ck_assert_msg(back.events.count == 3, "%s doubles events", rp_import_format_names[format]);
        rp_level_clear(&back);
        rp_export_clear(&export);
    }
    test_course_clear(&made);
}
END_TEST

START_TEST(every_format_writes_an_empty_level)
{
    rp_level level = rp_level_empty();
    for (int format = 0; rp_export_format_names[format]; format++) {
        rp_export export = {.level = &level};
        ASSERT_OK(rp_export_run(&export, (rp_export_format)format, &err));
        ck_assert(export.bytes.length > 0 || format == RP_EXPORT_AUDACITY);
        rp_export_clear(&export);
    }
}
END_TEST

START_TEST(what_is_no_chart_is_named)
{
    static const char *const cases[][2] = {
        {"", "is empty"},       {" \n", "is empty"},       {"OggS", "is audio"},      {"MThd", "cut short"},
        {"{}", "no Tiled map"}, {"#TITLE:a", "cut short"}, {"time\nsoon\n", "line 2"}};
    for (size_t i = 0; i < RP_COUNT(cases); i++) {
        rp_level level = rp_level_empty();
        ASSERT_FAILS(import_text(&level, cases[i][0], strlen(cases[i][0]), false), cases[i][1]);
        rp_level_clear(&level);
    }
}
END_TEST

START_TEST(any_text_survives_a_cell_and_a_caption)
{
    static const char *const texts[] = {"plain", "a, \"b\"", "=1+1", "'=1", " padded ", "rp:gap", "#2"};
    for (size_t i = 0; i < RP_COUNT(texts); i++) {
        rp_text cell = {0}, line = {0};
        rp_csv_add_text(&cell, texts[i]);
        rp_csv csv = {.rest = cell.bytes, .rest_line = 1, .separator = ','};
        ASSERT_OK(rp_csv_read_row(&csv, &err));
        ck_assert_int_ne(*rp_csv_cell(&csv, 0), '=');
        ck_assert_str_eq(rp_csv_unguarded(rp_csv_cell(&csv, 0)), texts[i]);

        rp_caption_write(&line, (rp_caption){RP_KIND_CUE, -1, texts[i]}, "");
        rp_caption back = rp_caption_parse(line.bytes);
        ck_assert_int_eq(back.kind, RP_KIND_CUE);
        ck_assert_str_eq(back.label, texts[i]);
        rp_csv_clear(&csv);
        rp_text_clear(&cell);
        rp_text_clear(&line);
    }
}
END_TEST

START_TEST(a_stamp_comes_back_and_shows_damage)
{
    test_course made;
    test_course_of(&made, EVENTS);
    const rp_event *event = &made.level.events.items[0];
    rp_stamp stamp = rp_stamp_of(&made.level, rp_timebase_of(&made.level), event), back;
    rp_text cell = {0};
    rp_stamp_write(&cell, &stamp, event->members);
    ck_assert(rp_stamp_read(&back, cell.bytes));
    ck_assert(back.id == rp_stamp_hash("a") && rp_point_equal(back.at, event->at) && isnan(back.end.time_s));
    ck_assert(rp_stamp_had(&back, "x-mine", rp_object_get(event->members, "x-mine")));
    ck_assert(!rp_stamp_had(&back, "x-mine", NULL) && rp_stamp_had(&back, "x-other", NULL));
    cell.bytes[0] = cell.bytes[0] == 'c' ? 'd' : 'c';
    ck_assert(!rp_stamp_read(&back, cell.bytes));
    rp_text_clear(&cell);
    test_course_clear(&made);
}
END_TEST

/* A mark every second, half a second later now; from 10 s on, two seconds were cut out besides. */
START_TEST(landmarks_carry_a_place_but_not_at_a_cut)
{
    rp_level now = rp_level_empty();
    rp_landmark items[20];
    for (int i = 0; i < 20; i++)
        items[i] = (rp_landmark){RP_ANCHOR_TIME, {NAN, i, 600.0 * i}, {NAN, i + (i < 10 ? 0.5 : -1.5), 0}};
    rp_landmarks marks = {.now = &now, .has_other_audio = true, .items = items, .count = 20};
    static const double cases[][2] = {{4.25, 4.75}, {15.5, 14}, {9.5, NAN}, {60, NAN}};
    for (size_t i = 0; i < RP_COUNT(cases); i++) {
        rp_position place = {RP_ANCHOR_X, 600 * cases[i][0]};
        rp_landmarks_convert(&marks, RP_ANCHOR_TIME, &place);
        rp_landmark_query query = {.then = place, .anchor = RP_ANCHOR_TIME};
        bool is_known = rp_landmarks_interpolate(&marks, query, &place);
        ck_assert(isnan(cases[i][1]) ? !is_known : is_known && fabs(place.value - cases[i][1]) < 1e-9);
    }
}
END_TEST

START_TEST(a_flattened_map_has_no_pauses_and_keeps_its_bar_lines)
{
    test_course made;
    test_course_parse(&made, "'tempo': [{'beat': 0, 'time': 0.3, 'bpm': 120}, "
                             "{'beat': 5, 'bpm': 90, 'stop': 0.4}], 'events': []");
    rp_tempo_map flat = {0};
    ASSERT_OK(rp_tempo_flatten(&flat, &made.level.tempo, false, &err));
    for (size_t i = 0; i < flat.count; i++)
        ck_assert(!rp_tempo_interrupts(&flat.items[i]));
    for (long bar = 1; bar < 6; bar++)
        ck_assert_double_eq_tol(rp_tempo_time_s(&flat, rp_tempo_bar(&flat, bar).start_beat),
                                rp_tempo_time_s(&made.level.tempo, 4.0 * (double)(bar - 1)), 1e-5);
    rp_tempo_clear(&flat);
    test_course_clear(&made);
}
END_TEST

RP_TESTS(every_chart_is_recognized_and_keeps_its_notes, every_format_writes_an_empty_level,
         what_is_no_chart_is_named, any_text_survives_a_cell_and_a_caption,
         a_stamp_comes_back_and_shows_damage, landmarks_carry_a_place_but_not_at_a_cut,
         a_flattened_map_has_no_pauses_and_keeps_its_bar_lines)
