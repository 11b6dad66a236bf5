#include "harness.h"

#include "api/rptools.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void note_check(const rptools_finding *finding, void *checks)
{
    snprintf(checks, 64, "%s", finding->check);
}

START_TEST(a_level_is_loaded_changed_saved_and_checked)
{
    char path[] = "/tmp/rptools-api.XXXXXX";
    int fd = mkstemp(path);
    dprintf(fd, "{\"format\": \"rp-level\", \"version\": 1, \"tempo\": [{\"bpm\": 120}]}");
    close(fd);
    rptools_error error;
    rptools_level *level = rptools_load(path, &error);
    ck_assert(level && rptools_place(level, "hold", 4, "blue", 2, &error) &&
              rptools_set_speed(level, 800, &error));
    rptools_event hold = rptools_event_at(level, 0);
    ck_assert_str_eq(hold.color, "blue");
    ck_assert_double_eq(hold.end.x, 2400);
    ck_assert_ptr_null(rptools_event_at(level, 1).id);
    ck_assert_double_eq(rptools_at_beat(level, 2).x, 800);
    ck_assert_double_eq(rptools_at_x(level, 800).time_s, 1);
    ck_assert_double_eq(rptools_at_time(level, 1).beat, 2);

    ck_assert(!rptools_set_speed(level, 0, &error) && strstr(error.message, "speed is 0"));
    ck_assert(!rptools_place(level, "block", NAN, NULL, 0, &error));
    ck_assert(!rptools_generate(level, "brutal", 0, &error) && strstr(error.message, "expert"));
    ck_assert_double_eq(rptools_event_at(level, 0).start.x, 1600);

    char check[64] = "";
    ck_assert(rptools_place(level, "block", 5, "red", 0, &error) && rptools_save(level, path, &error));
    ck_assert_int_eq(rptools_validate(path, note_check, check, &error), 1);
    ck_assert_str_eq(check, "unbeatable");
    ck_assert(rptools_remove(level, rptools_event_at(level, 1).id, &error) &&
              rptools_save(level, path, &error));
    ck_assert_int_eq(rptools_validate(path, NULL, NULL, &error), 0);
    ck_assert_uint_eq(rptools_event_count(level), 1);
    rptools_free(level);
    unlink(path);
}
END_TEST

START_TEST(a_save_loses_no_work)
{
    char path[] = "/tmp/rptools-api.XXXXXX", other[sizeof path + 8];
    int fd = mkstemp(path);
    dprintf(fd, "{\"format\": \"rp-level\", \"version\": 1, \"tempo\": [{\"bpm\": 120}]}");
    close(fd);
    snprintf(other, sizeof other, "%s.copy", path);
    rptools_error error;
    rptools_level *first = rptools_load(path, &error), *second = rptools_load(path, &error);
    ck_assert(rptools_place(first, "cue", 1, NULL, 0, &error) && rptools_save(first, path, &error));
    ck_assert(!rptools_save(second, path, &error) && strstr(error.message, "has changed since"));

    ck_assert(rptools_save(first, other, &error));
    ck_assert(!rptools_save(second, other, &error) && strstr(error.message, "rptools_overwrite"));
    ck_assert(rptools_remove(first, rptools_event_at(first, 0).id, &error) &&
              rptools_save(first, path, &error));
    ck_assert(rptools_overwrite(second, other, &error));
    rptools_free(first);
    first = rptools_load(other, &error);
    ck_assert_uint_eq(rptools_event_count(first), 0);
    rptools_free(first);
    rptools_free(second);
    unlink(other);
    unlink(path);
}
END_TEST

RP_TESTS(a_level_is_loaded_changed_saved_and_checked, a_save_loses_no_work)
