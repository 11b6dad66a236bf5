/* Whatever the lines, the referee goes on, and answers with whole lines of JSON. */
#include "fuzz/fuzz.h"

#include "base/json.h"
#include "document/document.h"
#include "fight/referee.h"

#include <stdlib.h>
#include <string.h>

static const char LEVEL[] =
    "{\"format\": \"rp-level\", \"version\": 1, \"bodies\": {\"robot\": {\"parts\": ["
    "{\"name\": \"torso\", \"size\": [60, 40, 80], \"at\": [0, 0, 120], \"vital\": true},"
    "{\"name\": \"leg\", \"parent\": \"torso\", \"size\": [20, 20, 80], \"break_impulse\": 5000}]},"
    "\"crate\": {\"lock_turn\": \"xz\", \"parts\": [{\"name\": \"box\", \"size\": [300, 300, 300]}]}},"
    "\"weapons\": {\"gun\": {\"damage\": 60}, \"slow\": {\"speed\": 1, \"bounce\": 1}},"
    "\"events\": [{\"id\": \"boss\", \"type\": \"boss\", \"body\": \"robot\", \"time\": 30}]}";

static void play(rp_text *out, const rp_level *level, const uint8_t *data, size_t size)
{
    rp_error err;
    rp_referee *referee = rp_referee_new(level, &err);
    for (size_t start = 0, end; referee && start < size; start = end + 1) {
        const uint8_t *newline = memchr(data + start, '\n', size - start);
        end = newline ? (size_t)(newline - data) : size;
        rp_text line = rp_fuzz_text(data + start, end - start);
        if (!rp_referee_answer(referee, rp_text_string(&line), line.length, out, &err))
            abort();
        rp_text_clear(&line);
    }
    if (!referee || !rp_referee_finish(referee, out, &err))
        abort();
    rp_referee_free(referee);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static rp_level level;
    rp_error err;
    if (!level.members && !rp_level_parse(&level, LEVEL, sizeof LEVEL - 1, &err))
        abort();
    rp_text out = {0};
    play(&out, &level, data, size);
    for (const char *line = rp_text_string(&out), *end; *line; line = end + 1) {
        end = strchr(line, '\n');
        if (!end)
            abort();
        rp_text copy = rp_fuzz_text((const uint8_t *)line, (size_t)(end - line));
        rp_value *answer = rp_json_parse(rp_text_string(&copy), copy.length, &err);
        if (!rp_value_is(rp_object_get(answer, "type"), RP_VALUE_TEXT) ||
            !rp_value_is_number(rp_object_get(answer, "time")))
            abort();
        rp_value_free(answer);
        rp_text_clear(&copy);
    }
    rp_text_clear(&out);
    return 0;
}
