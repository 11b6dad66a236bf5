#include "harness.h"

#include "base/digest.h"
#include "base/escape.h"
#include "base/index.h"
#include "base/json.h"
#include "base/names.h"
#include "base/number.h"
#include "base/parallel.h"
#include "base/path.h"
#include "base/random.h"

#include <stdio.h>
#include <stdlib.h>

static double number(const char *text)
{
    double value = 0;
    ASSERT_OK(rp_number_parse(text, &value, &err));
    return value;
}

START_TEST(numbers_are_read_as_people_type_them)
{
    ck_assert_double_eq(number(" 12 "), 12);
    ck_assert_double_eq(number("-0,5"), -0.5);
    ck_assert_double_eq(number("0,125"), 0.125);
    ck_assert_double_eq(number("1/4"), 0.25);
    ck_assert_double_eq(number("1e3"), 1000);
    double value;
    ASSERT_FAILS(rp_number_parse("1,500", &value, &err), "decimals or thousands");
    const char *const bad[] = {"", "four", "nan", "inf", "0x10", "1e999", "1/0", "1.2.3", "12px", "1 2"};
    for (size_t i = 0; i < RP_COUNT(bad); i++)
        ASSERT_FAILS(rp_number_parse(bad[i], &value, &err), "expected a number");
    ASSERT_OK(rp_seconds_parse("1:02:03,5", &value, &err));
    ck_assert_double_eq(value, 3723.5);
    ASSERT_FAILS(rp_seconds_parse("2:1", &value, &err), "expected seconds");
    ASSERT_FAILS(rp_seconds_parse("1:75", &value, &err), "expected seconds");
}
END_TEST

START_TEST(decimals_read_back_as_the_rounded_value)
{
    ck_assert_str_eq(rp_decimal(-0.0000001, 6).text, "0");
    ck_assert_str_eq(rp_decimal(0.05, 6).text, "0.05");
    ck_assert_str_eq(rp_decimal(-1200, 3).text, "-1200");
    ck_assert_str_eq(rp_clock(59.9996, 3).text, "1:00.000");
    rp_random random = {1};
    for (int i = 0; i < 2000; i++) {
        double value = rp_random_between(&random, -1e6, 1e6);
        ck_assert(strtod(rp_decimal(value, 6).text, NULL) == rp_round(value, 6));
    }
}
END_TEST

static void assert_escaped(void (*escape)(rp_text *, const char *), const char *raw, const char *expected)
{
    rp_text text = {0};
    escape(&text, raw);
    ck_assert_str_eq(rp_text_string(&text), expected);
    rp_text_clear(&text);
}

START_TEST(text_stays_text)
{
    assert_escaped(rp_escape_json, "a\"\\\n\x1b\xff", "\"a\\\"\\\\\\n\\u001b\xEF\xBF\xBD\"");
    assert_escaped(rp_escape_xml, "<a b=\"&\">\x01", "&lt;a b=&#34;&amp;&#34;&gt;\xEF\xBF\xBD");
    assert_escaped(rp_escape_terminal, "caf\xC3\xA9\x1b[2J\xC2\x9B", "caf\xC3\xA9\\x1b[2J\\x9b");
    assert_escaped(rp_escape_shell, "it's $x", "'it'\\''s $x'");
    assert_escaped(rp_escape_shell_path, "-rf", "./-rf");
}
END_TEST

static void assert_way(const char *folder, const char *path, const char *expected)
{
    char *way = rp_path_relative(folder, path, &err);
    ck_assert_str_eq(way, expected);
    free(way);
}

START_TEST(paths_lead_from_one_folder_to_another)
{
    assert_way(".", "./song.ogg", "song.ogg");
    assert_way("none/levels", "none/music/a.ogg", "../music/a.ogg");
    assert_way("/none/ab", "/none/abc/a.ogg", "../abc/a.ogg");
    assert_way("/", "/none/../a.ogg", "a.ogg");
}
END_TEST

START_TEST(json_keeps_its_numbers)
{
    static const char source[] = "[1, 1.0, 0.1, -0.0, 1e+300, 0.30000000000000004, 9007199254740993]";
    rp_value *value = rp_json_parse(source, sizeof source - 1, &err);
    rp_text text = {0};
    rp_value_write(&text, value);
    ck_assert_str_eq(text.bytes, source);
    rp_text_clear(&text);
    rp_value_free(value);
}
END_TEST

START_TEST(an_index_agrees_with_an_array)
{
    size_t expected[300] = {0};
    rp_index index = {0};
    for (size_t step = 1; step <= 20000; step++) {
        size_t number = rp_hash_integer(0, step) % RP_COUNT(expected);
        rp_digits key = rp_decimal((double)number, 0);
        const size_t *found = rp_index_find(&index, key.text);
        ck_assert_uint_eq(found ? *found : 0, expected[number]);
        if (step % 3)
            ASSERT_OK(rp_index_put(&index, key.text, step, &err));
        else
            ck_assert(rp_index_remove(&index, key.text) == (expected[number] != 0));
        expected[number] = step % 3 ? step : 0;
    }
    rp_index_clear(&index);
}
END_TEST

START_TEST(digest_is_sha256)
{
    ck_assert_str_eq(rp_digest_bytes("abc", 3).hex,
                     "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}
END_TEST

START_TEST(slips_of_one_letter_are_alike)
{
    ck_assert(rp_names_alike("blok", "block") && rp_names_alike("hlod", "hold") &&
              rp_names_alike("gaps", "gap"));
    ck_assert(!rp_names_alike("lava", "gap") && !rp_names_alike("", "gap"));
}
END_TEST

static void count_call(void *calls, size_t index)
{
    ((int *)calls)[index]++;
}

START_TEST(threads_do_each_job_once)
{
    int calls[500] = {0};
    setenv("RP_THREADS", "4", 1);
    rp_parallel_for(RP_COUNT(calls), count_call, calls);
    for (size_t i = 0; i < RP_COUNT(calls); i++)
        ck_assert_int_eq(calls[i], 1);
}
END_TEST

START_TEST(an_interrupted_thread_stops_hashing)
{
    atomic_bool is_interrupted = false;
    rp_digest digest;
    rp_interrupt_watch(&is_interrupted);
    ASSERT_OK(rp_digest_file("COPYING", &digest, &err));
    is_interrupted = true;
    ASSERT_FAILS(rp_digest_file("COPYING", &digest, &err), "interrupted");
    rp_interrupt_watch(NULL);
    ASSERT_OK(rp_digest_file("COPYING", &digest, &err));
}
END_TEST

RP_TESTS(numbers_are_read_as_people_type_them, decimals_read_back_as_the_rounded_value, text_stays_text,
         paths_lead_from_one_folder_to_another, json_keeps_its_numbers, an_index_agrees_with_an_array,
         digest_is_sha256, slips_of_one_letter_are_alike, threads_do_each_job_once,
         an_interrupted_thread_stops_hashing)
