#include "documents.h"
#include "harness.h"

#include "base/json.h"
#include "base/random.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>

static rp_value *parse_text(const rp_text *text)
{
    return rp_json_parse(rp_text_string(text), text->length, &err);
}

/* Long enough for many pieces. Each item has a line of its own, and says which. */
static rp_text long_document(const char *last_item, const char *last_members)
{
    rp_text items = {0};
    for (int line = 2; line <= 1000; line++)
        rp_text_printf(&items, "{'line': %d, 'a]': [[1.5, '\\',[\\\\'], [], {'': null}]},\n", line);
    rp_text_printf(&items, "%s]}]%s}", last_item, last_members);
    rp_text text = quoted("{'': 1, 'o\\'\\u00e9': [{'items': [\n", items.bytes, "");
    rp_text_clear(&items);
    return text;
}

START_TEST(each_value_knows_its_line)
{
    rp_text text = long_document("{'line': 1001}", ", 'last':\n\r\n true");
    rp_value *root = parse_text(&text);
    ck_assert_msg(root, "%s", err.message);
    const rp_value *items = rp_object_get(rp_list_at(rp_object_get(root, "o\"\u00e9"), 0), "items");
    ck_assert_uint_eq(rp_list_count(items), 1000);
    for (size_t i = 0; i < rp_list_count(items); i++) {
        const rp_value *item = rp_list_at(items, i), *line = rp_object_get(item, "line");
        ck_assert(item->line == i + 2 && line->line == i + 2 && rp_value_integer(line) == (int64_t)i + 2);
    }
    ck_assert_uint_eq(rp_object_get(root, "last")->line, 1003);
    rp_value_free(root);
    rp_text_clear(&text);
}
END_TEST

START_TEST(a_fault_in_a_late_piece_gives_its_place_and_a_hint)
{
    static const char *const cases[][4] = {
        {"", "", "line 1001, column 1:", "remove the comma before it"},
        {"{'\u00e9': 1,5}", "", "line 1001, column 9:", "with a point"},
        {"// note", "", "line 1001, column 1:", "no comments"},
        {"<<<<<<< HEAD", "", "line 1001, column 1:", "conflict markers"},
        {"1e999", "", "line 1001, column 5:", "kept as a string"},
        {"'\\u0000'", "", "line 1001, column 8:", "remove the NUL"},
        {"'", "", "line 1001, column 5:", "cut short"},
        {"0", ", '': 2", "line 1001, column 8:", "remove one of the two"},
        {"0", "} {", "line 1001, column 7:", "more after the end"},
    };
    for (size_t i = 0; i < RP_COUNT(cases); i++) {
        rp_text text = long_document(cases[i][0], cases[i][1]);
        ASSERT_FAILS(parse_text(&text), cases[i][2]);
        ASSERT_FAILS(parse_text(&text), cases[i][3]);
        ck_assert_uint_eq(err.place.line, 1001);
        rp_text_clear(&text);
    }
}
END_TEST

/* jansson, given the text in one, is the judge. */
static bool agrees_with_a_whole_parse(const rp_text *text)
{
    json_t *whole = json_loads(text->bytes, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, NULL);
    rp_value *value = parse_text(text);
    rp_text written = {0};
    rp_value_write(&written, value);
    json_t *ours = value ? json_loads(written.bytes, JSON_DECODE_ANY, NULL) : NULL;
    bool agrees = whole ? json_equal(whole, ours) : !value && !err.out_of_memory;
    json_decref(ours);
    json_decref(whole);
    rp_text_clear(&written);
    rp_value_free(value);
    return agrees;
}

START_TEST(cutting_a_text_changes_no_verdict)
{
    static const char *const middles[] = {"1,2",           "[,1]",      "[1,]", "1,,2",  "[1,2]",
                                          "{'a':1,'b':2}", "{'a':1,2}", "1:,2", "',',1", "1],[2"};
    rp_text text = {0};
    for (size_t i = 0; i < RP_COUNT(middles); i++) {
        rp_text_repeat(&text, " ", 40000); /* so that the first comma is where a cut is due */
        rp_text_printf(&text, "%s]", middles[i]);
        rp_text list = quoted("[", text.bytes, "");
        ck_assert_msg(agrees_with_a_whole_parse(&list), "%s", middles[i]);
        rp_text_clear(&list);
        rp_text_clear(&text);
    }
    text = long_document("0", "");
    for (uint64_t trial = 0; trial < 60; trial++) {
        char *at = &text.bytes[rp_hash_integer(1, trial) % text.length], was = *at;
        *at = "[]{},:\"\\ 7"[trial % 10];
        ck_assert_msg(agrees_with_a_whole_parse(&text), "%.40s", at);
        *at = was;
    }
    rp_text_clear(&text);
}
END_TEST

static size_t allocations_left, largest_allocation = SIZE_MAX;

static void *failing_malloc(size_t size)
{
    if (allocations_left-- && size <= largest_allocation)
        return malloc(size);
    errno = ENOMEM;
    return NULL;
}

/* Whether it parsed. If not, it must have said why. */
static bool parses_whole_or_not_at_all(const rp_text *text)
{
    rp_value *value = parse_text(text);
    rp_text written = {0};
    rp_value_write(&written, value);
    ck_assert_msg(value ? strcmp(written.bytes, text->bytes) == 0 : err.out_of_memory, "%s", written.bytes);
    rp_text_clear(&written);
    rp_value_free(value);
    return value != NULL;
}

/* Each length puts another byte of a token where jansson's buffer must grow. */
START_TEST(a_failed_allocation_in_jansson_loses_no_byte)
{
    json_set_alloc_funcs(failing_malloc, free);
    for (int length = 1; length <= 140; length++) {
        rp_text text = {0};
        rp_text_printf(&text, "{\"a\": [%.*s, \"%0*d\"]}", length, "123456789012345678", length, 0);
        size_t first_failure = 0;
        do
            allocations_left = first_failure++;
        while (!parses_whole_or_not_at_all(&text) || allocations_left > first_failure);
        ck_assert_uint_gt(first_failure, 8);
        allocations_left = SIZE_MAX;
        for (largest_allocation = 8; !parses_whole_or_not_at_all(&text);)
            largest_allocation += 8;
        largest_allocation = SIZE_MAX;
        rp_text_clear(&text);
    }
    json_set_alloc_funcs(malloc, free);
}
END_TEST

RP_TESTS(each_value_knows_its_line, a_fault_in_a_late_piece_gives_its_place_and_a_hint,
         cutting_a_text_changes_no_verdict, a_failed_allocation_in_jansson_loses_no_byte)
