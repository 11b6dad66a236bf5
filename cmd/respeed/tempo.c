#include "respeed/tempo.h"

#include "level/level.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { ALLOW_DRIFT, ALLOW_NONE };
static const char *const allow_names[] = {"tempo-drift", "none", NULL};

static struct {
    rp_words tempos, removed;
    int allowed;
} set = {.allowed = -1};

const rp_option rp_respeed_tempo_options[] = {
    RP_OPT_WORDS("tempo", "POSITION=BPM", &set.tempos, "this tempo from there up to the next change"),
    RP_OPT_WORDS("remove-tempo", "POSITION|all", &set.removed, "take changes of tempo out"),
    RP_OPT_CHOICE("allow", &set.allowed, allow_names, "tell rp-validate that the grid is meant as it is"),
    RP_OPT_END,
};

bool rp_respeed_parse_pair(const rp_level *level, const char *option, const char *word, const char *form,
                           rp_position *position, double *number, rp_error *err)
{
    const char *equals = strrchr(word, '=');
    if (!equals)
        return rp_fail(err, "--%s is \"%.60s\", expected %s", option, word, form);
    char place[128];
    snprintf(place, sizeof place, "%.*s", (int)(equals - word), word);
    return (rp_position_parse(level, place, RP_ANCHOR_BEAT, position, err) &&
            rp_number_parse(equals + 1, number, err)) ||
           rp_fail(err, "--%s has %s", option, err->message);
}

static bool remove_tempo(rp_level *level, const char *word, rp_error *err)
{
    rp_position position;
    if (strcasecmp(word, "all") == 0)
        return rp_retime_remove_tempo(level, NULL, err);
    if (!rp_position_parse(level, word, RP_ANCHOR_BEAT, &position, err))
        return rp_fail(err, "--remove-tempo is %s", err->message);
    return rp_retime_remove_tempo(level, &position, err);
}

static bool set_tempo(rp_level *level, const char *word, rp_error *err)
{
    rp_position position = {0};
    double bpm = 0;
    if (!rp_respeed_parse_pair(level, "tempo", word, "POSITION=BPM, as in 64=140", &position, &bpm, err))
        return false;
    if (bpm < RP_MIN_BPM || bpm > RP_MAX_BPM)
        return rp_fail(err, "--tempo has %s BPM, expected %s to %s", rp_shortest(bpm).text,
                       rp_decimal(RP_MIN_BPM, 1).text, rp_decimal(RP_MAX_BPM, 0).text);
    return rp_retime_set_tempo(level, position, bpm, err);
}

bool rp_respeed_tempo(rp_level *level, const rp_retiming *retiming, rp_error *err)
{
    bool ok = set.allowed < 0 ||
              rp_level_set_allowed(level, allow_names[ALLOW_DRIFT], set.allowed == ALLOW_DRIFT, err);
    if (set.removed.count + set.tempos.count == 0)
        return ok;
    for (size_t i = 0; ok && i < set.removed.count; i++)
        ok = remove_tempo(level, set.removed.items[i], err);
    for (size_t i = 0; ok && i < set.tempos.count; i++)
        ok = set_tempo(level, set.tempos.items[i], err);
    return ok && (isnan(retiming->offset_s) || rp_tempo_set_offset(&level->tempo, retiming->offset_s, err)) &&
           rp_level_follow_anchors(level, err);
}
