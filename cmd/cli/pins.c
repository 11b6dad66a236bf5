#include "cli/pins.h"

#include "base/memory.h"
#include "cli/report.h"
#include "retime/pin.h"

#include <stdio.h>
#include <string.h>

static bool parse(rp_pin *pin, const rp_level *level, const char *word, rp_error *err)
{
    const char *equals = strrchr(word, '=');
    if (!equals)
        return rp_fail(err, "--pin is \"%.60s\", expected POSITION=SECONDS, as in 64=31.52 or 17:1=0:31.52",
                       word);
    char place[128];
    snprintf(place, sizeof place, "%.*s", (int)(equals - word), word);
    rp_position position, time;
    if (!rp_position_parse(level, place, RP_ANCHOR_BEAT, &position, err) ||
        !rp_position_parse(level, equals + 1, RP_ANCHOR_TIME, &time, err))
        return rp_fail(err, "--pin has %s", err->message);
    if (time.coordinate != RP_ANCHOR_TIME)
        return rp_fail(err, "--pin has \"%.60s\", expected seconds", equals + 1);
    return rp_pin_make(pin, level, position, time.value, err);
}

static bool unpin(rp_tempo_map *map, const rp_level *level, const char *word, rp_error *err)
{
    const char *dots = strstr(word, "..");
    char start[128];
    snprintf(start, sizeof start, "%.*s", (int)(dots ? (size_t)(dots - word) : strlen(word)), word);
    rp_position first, last;
    rp_pin from, to;
    if (!rp_position_parse(level, start, RP_ANCHOR_BEAT, &first, err) ||
        !rp_position_parse(level, dots ? dots + 2 : start, RP_ANCHOR_BEAT, &last, err))
        return rp_fail(err, "--unpin has %s", err->message);
    return (rp_pin_make(&from, level, first, 0, err) && rp_pin_make(&to, level, last, 0, err) &&
            rp_tempo_unpin(map, from.beat, to.beat, err)) ||
           rp_fail_in(err, "--unpin");
}

bool rp_cli_pin(rp_level *level, rp_cli_pins words, bool keeps_times, rp_error *err)
{
    if (words.set.count + words.removed.count == 0)
        return true;
    rp_tempo_map bent = {0};
    rp_pin *pins = rp_alloc(words.set.count + 1, sizeof *pins, err);
    bool ok = pins && rp_tempo_copy(&bent, &level->tempo, err);
    for (size_t i = 0; ok && i < words.removed.count; i++)
        ok = unpin(&bent, level, words.removed.items[i], err);
    for (size_t i = 0; ok && i < words.set.count; i++)
        ok = parse(&pins[i], level, words.set.items[i], err);
    ok = ok &&
         (!words.set.count || rp_tempo_pin(&bent, pins, words.set.count, err) || rp_fail_in(err, "--pin"));
    const size_t left = ok && keeps_times ? rp_pin_count_moved(level, &bent) : 0;
    if (left)
        rp_cli_remark("%zu %s while the beats moved; rp-respeed --pin takes events along", left,
                      left == 1 ? "event kept its time" : "events kept their times");
    ok = ok && rp_pin_apply(level, &bent, keeps_times, err);
    rp_tempo_clear(&bent);
    free(pins);
    return ok;
}
