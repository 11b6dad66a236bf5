/* rp-respeed - re-time a level. */
#include "cli/options.h"
#include "cli/pins.h"
#include "cli/report.h"
#include "document/document.h"
#include "respeed/audio.h"
#include "retime/retime.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { ALLOW_DRIFT, ALLOW_NONE };
static const char *const allow_names[] = {"tempo-drift", "none", NULL};

typedef struct settings {
    rp_retiming retiming;
    rp_words tempos, removed_tempos, changes, removed_changes, ids;
    rp_cli_pins pins;
    int trusted, allowed;
    bool keeps_others;
    bool is_complete; /* a repair placed every event whose music is there */
    const char *output, *base;
} settings;

static bool trust(rp_level *level, const settings *set, rp_error *err)
{
    size_t count;
    if (set->trusted < 0)
        return true;
    if (!rp_retime_trust(level, (rp_anchor)set->trusted, set->ids.items, set->ids.count, &count, err))
        return false;
    if (set->keeps_others)
        return rp_level_settle(level, err);
    if (!count)
        rp_cli_remark("no %s was edited by hand, so --trust moved nothing", rp_anchor_names[set->trusted]);
    size_t others = 0;
    for (size_t i = 0; i < level->events.count; i++)
        others += level->events.items[i].disagrees;
    if (others)
        rp_cli_remark("%zu more that disagreed now follow%s the anchor; --keep-others would leave %s", others,
                      others == 1 ? "s" : "", others == 1 ? "it" : "them");
    return true;
}

/* For an option whose words are each POSITION or "all". */
static bool remove_each(rp_level *level, const char *option, rp_words words,
                        bool (*remove_at)(rp_level *, const rp_position *, rp_error *), rp_error *err)
{
    for (size_t i = 0; i < words.count; i++) {
        rp_position position;
        bool is_all = strcasecmp(words.items[i], "all") == 0;
        if (!is_all && !rp_position_parse(level, words.items[i], RP_ANCHOR_BEAT, &position, err))
            return rp_fail(err, "--%s is %s", option, err->message);
        if (!remove_at(level, is_all ? NULL : &position, err))
            return false;
    }
    return true;
}

/* For an option whose words are each POSITION=NUMBER. `form` says what was expected, with an example. */
static bool set_each(rp_level *level, const char *option, rp_words words, const char *form,
                     bool (*set_at)(rp_level *, rp_position, double, rp_error *), rp_error *err)
{
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i], *equals = strrchr(word, '=');
        if (!equals)
            return rp_fail(err, "--%s is \"%.60s\", expected %s", option, word, form);
        char place[128];
        snprintf(place, sizeof place, "%.*s", (int)(equals - word), word);
        rp_position position;
        double number;
        if (!rp_position_parse(level, place, RP_ANCHOR_BEAT, &position, err) ||
            !rp_number_parse(equals + 1, &number, err))
            return rp_fail(err, "--%s has %s", option, err->message);
        if (!set_at(level, position, number, err))
            return false;
    }
    return true;
}

static bool set_tempo(rp_level *level, rp_position position, double bpm, rp_error *err)
{
    if (bpm < RP_MIN_BPM || bpm > RP_MAX_BPM)
        return rp_fail(err, "--tempo has %s BPM, expected %s to %s", rp_shortest(bpm).text,
                       rp_decimal(RP_MIN_BPM, 1).text, rp_decimal(RP_MAX_BPM, 0).text);
    return rp_retime_set_tempo(level, position, bpm, err);
}

/* A tempo before beat 0 moves that beat, so a given offset is set again. */
static bool change_tempos(rp_level *level, const settings *set, rp_error *err)
{
    double offset_s = set->retiming.offset_s;
    return set->removed_tempos.count + set->tempos.count == 0 ||
           (remove_each(level, "remove-tempo", set->removed_tempos, rp_retime_remove_tempo, err) &&
            set_each(level, "tempo", set->tempos, "POSITION=BPM, as in 64=140", set_tempo, err) &&
            (isnan(offset_s) || rp_tempo_set_offset(&level->tempo, offset_s, err)) &&
            rp_level_follow_anchors(level, err));
}

static bool retime(rp_level *level, settings *set, rp_error *err)
{
    return rp_respeed_audio(level, &set->retiming, &set->is_complete, err) &&
           rp_retime(level, &set->retiming, err) &&
           (set->allowed < 0 ||
            rp_level_set_allowed(level, allow_names[ALLOW_DRIFT], set->allowed == ALLOW_DRIFT, err)) &&
           change_tempos(level, set, err) && rp_cli_pin(level, set->pins, false, err) &&
           remove_each(level, "remove-change", set->removed_changes, rp_retime_remove_change, err) &&
           set_each(level, "change", set->changes, "POSITION=FACTOR, as in 32=1.5", rp_retime_add_change,
                    err);
}

int main(int argc, char **argv)
{
    settings set = {.retiming = rp_retiming_none(), .trusted = -1, .allowed = -1, .is_complete = true};
    const rp_option retimings[] = {
        RP_OPT_HEADING("The runner"),
        RP_OPT_NUMBER("speed", "N", &set.retiming.speed, RP_MIN_SPEED, RP_MAX_SPEED, "game units a second"),
        RP_OPT_NUMBER("origin", "UNITS", &set.retiming.origin, -RP_MAX_X, RP_MAX_X, "the x at time 0"),
        RP_OPT_WORDS("change", "POSITION=FACTOR", &set.changes,
                     "run FACTOR times as fast from a beat (32), a bar (9:1), a time (20s) or an x (x9000)"),
        RP_OPT_WORDS("remove-change", "POSITION|all", &set.removed_changes, "take speed changes out"),
        RP_OPT_HEADING("The tempo"),
        RP_OPT_NUMBER("bpm", "N", &set.retiming.bpm, 0, RP_MAX_BPM,
                      "one tempo for the whole song; 0 for none"),
        RP_OPT_SECONDS("offset", &set.retiming.offset_s, -RP_MAX_TIME_S, RP_MAX_TIME_S, "the time of beat 0"),
        RP_OPT_NUMBER("meter", "N", &set.retiming.meter, RP_MIN_METER, RP_MAX_METER, "beats in a bar"),
        RP_OPT_WORDS("tempo", "POSITION=BPM", &set.tempos, "this tempo from there up to the next change"),
        RP_OPT_WORDS("remove-tempo", "POSITION|all", &set.removed_tempos, "take changes of tempo out"),
        RP_OPT_PINS(&set.pins),
        RP_OPT_CHOICE("allow", &set.allowed, allow_names, "tell rp-validate that the grid is meant as it is"),
        RP_OPT_HEADING("The recording"),
        RP_OPT_GROUP(rp_respeed_audio_options),
        RP_OPT_END,
    };
    const rp_option options[] = {
        RP_OPT_GROUP(retimings),
        RP_OPT_HEADING("Hand edits"),
        RP_OPT_CHOICE("trust", &set.trusted, rp_anchor_names,
                      "take this coordinate as the truth, not the anchor's"),
        RP_OPT_WORDS("id", "ID", &set.ids, "trust it only in this event"),
        RP_OPT_FLAG("keep-others", &set.keeps_others, "with --id, leave other events' hand edits unsettled"),
        RP_OPT_HEADING("Files"),
        RP_OPT_OUTPUT(&set.output),
        RP_OPT_BASE(&set.base),
        RP_OPT_END,
    };
    const rp_tool tool = {.name = "rp-respeed",
                          .usage = "[options] [LEVEL]",
                          .purpose =
                              "Give a level a new speed, tempo or recording. Each event follows its anchor.",
                          .example = "rp-respeed level.json --speed 800 -o level.json",
                          .options = options,
                          .max_files = 1};
    const char *path = rp_cli_parse(&tool, argc, argv).items[0];
    if (set.ids.count && set.trusted < 0)
        rp_cli_misuse("--id says which event --trust is about: give --trust too");
    if (set.keeps_others && (!set.ids.count || rp_cli_first_given(retimings)))
        rp_cli_misuse("--keep-others goes with --trust and --id alone: a re-timing settles every event");
    rp_respeed_audio_expect_sense(path);
    rp_cli_expect_input(path);

    rp_error err;
    rp_level level;
    bool ok = rp_level_load(&level, path, set.base, &err) && trust(&level, &set, &err) &&
              (set.keeps_others || retime(&level, &set, &err)) &&
              rp_level_save(&level, set.output, set.base, &err);
    rp_level_clear(&level);
    return ok && !set.is_complete ? RP_EXIT_FAILED : rp_cli_finish(ok, &err);
}
