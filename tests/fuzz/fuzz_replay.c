/* The replay reader, and the game under whatever it accepts. */
#include "document/document.h"
#include "document/replay.h"
#include "fuzz.h"
#include "level/course.h"
#include "runtime/run.h"

#include <stdlib.h>

static const char LEVEL[] =
    "{\"format\": \"rp-level\", \"version\": 1, \"events\": [{\"type\": \"block\", \"time\": 1},"
    "{\"type\": \"checkpoint\", \"time\": 1.5}, {\"type\": \"hold\", \"time\": 2}, {\"type\": \"block\", "
    "\"time\": 2.2},"
    "{\"type\": \"gap\", \"time\": 3}, {\"type\": \"block\", \"low\": true, \"color\": \"blue\", \"time\": "
    "4},"
    "{\"type\": \"pad\", \"time\": 5}, {\"type\": \"gap\", \"time\": 6}, {\"type\": \"shot\", \"time\": 7}]}";

static long long score_of(const rp_course *course, const rp_replay *replay)
{
    rp_run run;
    rp_run_start(&run, course, NULL, rp_replay_from_s(replay, course));
    rp_run_replay(&run, replay);
    if (run.status == RP_RUN_RUNNING || run.score < 0)
        abort();
    return run.score;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static rp_level level;
    static rp_course course;
    rp_error err;
    if (!course.level &&
        !(rp_level_parse(&level, LEVEL, sizeof LEVEL - 1, &err) && rp_course_build(&course, &level, &err)))
        abort();

    rp_text text = rp_fuzz_text(data, size), written = {0};
    rp_replay replay, again;
    if (rp_replay_parse(&replay, rp_text_string(&text), text.length, &err)) {
        rp_replay_write(&written, &replay);
        if (!rp_replay_parse(&again, written.bytes, written.length, &err) ||
            score_of(&course, &replay) != score_of(&course, &again))
            abort();
        rp_replay_clear(&again);
        rp_replay_clear(&replay);
    }
    rp_text_clear(&written);
    rp_text_clear(&text);
    return 0;
}
