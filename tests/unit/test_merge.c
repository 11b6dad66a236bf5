#include "documents.h"
#include "harness.h"

#include "level/mark.h"
#include "merge/merge.h"

#define TEMPO "'tempo': [{'bpm': 120}], "
#define EVENTS(...) TEMPO "'events': [" __VA_ARGS__ "]"
#define BLOCK(id, members) "{'id': '" id "', 'type': 'block', " members "}"

static rp_merge merge;

static void load(const char *base, const char *ours, const char *theirs)
{
    rp_merge_clear(&merge);
    ASSERT_OK(parse(&merge.base, base) && parse(&merge.ours, ours) && parse(&merge.theirs, theirs));
}

static bool run(const char *base, const char *ours, const char *theirs)
{
    load(base, ours, theirs);
    return rp_merge_run(&merge, &err);
}

/* NULL for none. */
static void assert_conflict(const char *sentence)
{
    ck_assert_uint_eq(rp_list_count(merge.conflicts), sentence != NULL);
    ck_assert_pstr_eq(rp_value_text(rp_list_at(merge.conflicts, 0)), sentence);
}

static const rp_event *merged(const char *id)
{
    return rp_events_find(&merge.result.events, id);
}

START_TEST(each_side_adds_removes_and_moves)
{
    ASSERT_OK(run(EVENTS(BLOCK("a", "'beat': 1") "," BLOCK("b", "'beat': 2") "," BLOCK("c", "'beat': 3")),
                  EVENTS(BLOCK("b", "'beat': 2") "," BLOCK("c", "'beat': 3") "," BLOCK("d", "'beat': 8")),
                  EVENTS(BLOCK("a", "'beat': 1") "," BLOCK("c", "'beat': 9") "," BLOCK("e", "'beat': 4"))));
    assert_conflict(NULL);
    ck_assert_uint_eq(merge.result.events.count, 3);
    for (size_t i = 0; i < 3; i++)
        ck_assert_int_eq(merge.result.events.items[i].id[0], "edc"[i]);
}
END_TEST

START_TEST(edits_of_one_event_join_by_member)
{
    ASSERT_OK(run(EVENTS(BLOCK("a", "'beat': 1, 'props': {'n': 0}")),
                  EVENTS(BLOCK("a", "'beat': 2, 'props': {'n': 0, 'ours': 1}")),
                  EVENTS(BLOCK("a", "'beat': 1, 'props': {'theirs': 2}, 'color': 'blue'"))));
    assert_conflict(NULL);
    ck_assert_double_eq(merged("a")->at.beat, 2);
    assert_writes(&merge.result, "'props': {'ours': 1, 'theirs': 2}, 'color': 'blue'}");
}
END_TEST

START_TEST(the_preferred_side_stands_in_a_conflict)
{
    for (merge.preferred = RP_MERGE_OURS; merge.preferred <= RP_MERGE_THEIRS; merge.preferred++) {
        bool is_ours = merge.preferred == RP_MERGE_OURS;
        ASSERT_OK(run(EVENTS(BLOCK("a", "'beat': 1")), EVENTS(BLOCK("a", "'beat': 2")),
                      EVENTS(BLOCK("a", "'time': 3"))));
        assert_conflict("events.a.place: ours has {\"anchor\": \"beat\", \"beat\": 2}, "
                        "theirs has {\"anchor\": \"time\", \"time\": 3}");
        ck_assert_double_eq(merged("a")->at.time_s, is_ours ? 1 : 3);
        ASSERT_OK(run(EVENTS(BLOCK("a", "'beat': 1")), EVENTS(), EVENTS(BLOCK("a", "'beat': 2"))));
        assert_conflict("events.a: ours removed it, theirs changed it");
        ck_assert_uint_eq(merge.result.events.count, !is_ours);
    }
    merge.preferred = RP_MERGE_OURS;
}
END_TEST

START_TEST(an_event_follows_the_other_sides_speed_and_types)
{
    ASSERT_OK(run(EVENTS(),
                  "'runner': {'speed': 100}, 'types': {'long': {'extends': 'hold', 'length': 4}}, " EVENTS(),
                  EVENTS("{'id': 'a', 'type': 'long', 'beat': 2},"
                         "{'id': 'b', 'type': 'hold', 'beat': 8, 'end': {'beat': 9, 'x-mine': 1}}")));
    ck_assert_int_eq(merged("a")->kind, RP_KIND_HOLD);
    assert_writes(&merge.result, "'time': 1, 'x': 100, 'end': {'beat': 6, 'time': 3, 'x': 300}}");
    assert_writes(&merge.result, "'end': {'beat': 9, 'time': 4.5, 'x': 450, 'x-mine': 1}}");
}
END_TEST

START_TEST(a_hand_edit_that_disagrees_stays_in_sight)
{
    ASSERT_OK(run(EVENTS(BLOCK("a", "'beat': 2")), EVENTS(BLOCK("a", "'beat': 2")),
                  EVENTS(BLOCK("a", "'beat': 2, 'time': 7"))));
    ck_assert(merged("a")->disagrees);
    assert_writes(&merge.result, "'beat': 2, 'time': 7");
}
END_TEST

START_TEST(a_generated_event_stays_so_until_it_is_edited)
{
    load(EVENTS(BLOCK("a", "'beat': 1") "," BLOCK("b", "'beat': 2")), EVENTS(), EVENTS());
    for (size_t i = 0; i < 2; i++)
        ASSERT_OK(rp_event_mark(&merge.base.events.items[i], &err));
    ASSERT_OK(rp_events_add_copies(&merge.ours.events, &merge.base.events, &err) &&
              rp_events_add_copies(&merge.theirs.events, &merge.base.events, &err) &&
              rp_event_set_color(&merge.theirs.events.items[1], RP_COLOR_BLUE, &err) &&
              rp_merge_run(&merge, &err));
    ck_assert(rp_event_is_generated(merged("a")) && !rp_event_is_generated(merged("b")));
    ck_assert(rp_value_text(rp_object_get(merged("a")->members, RP_MARK_KEY)));
}
END_TEST

START_TEST(what_makes_no_level_is_refused)
{
    ASSERT_FAILS(run(EVENTS(), EVENTS(), EVENTS(BLOCK("a", "'beat': 1") "," BLOCK("a", "'beat': 2"))),
                 "--fix-ids");
    ASSERT_FAILS(run(EVENTS(), "'types': {'mine': {'extends': 'block'}}, " EVENTS(),
                     EVENTS("{'id': 'a', 'type': 'mine', 'beat': 2, 'color': 'pink'}")),
                 "make no level: events.a.color is \"pink\"");
}
END_TEST

RP_TESTS(each_side_adds_removes_and_moves, edits_of_one_event_join_by_member,
         the_preferred_side_stands_in_a_conflict, an_event_follows_the_other_sides_speed_and_types,
         a_hand_edit_that_disagrees_stays_in_sight, a_generated_event_stays_so_until_it_is_edited,
         what_makes_no_level_is_refused)
