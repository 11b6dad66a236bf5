/* rp-respeed - re-time a level. */
#include "cli/options.h"
#include "cli/report.h"
#include "document/document.h"
#include "respeed/audio.h"
#include "respeed/tempo.h"
#include "retime/retime.h"

#include <strings.h>

typedef struct settings {
    rp_retiming retiming;
    rp_words changes, removed_changes, ids;
    int trusted;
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

static bool remove_change(rp_level *level, const char *word, rp_error *err)
{
    rp_position position;
    if (strcasecmp(word, "all") == 0)
        return rp_retime_remove_change(level, NULL, err);
    if (!rp_position_parse(level, word, RP_ANCHOR_BEAT, &position, err))
        return rp_fail(err, "--remove-change is %s", err->message);
    return rp_retime_remove_change(level, &position, err);
}

static bool add_change(rp_level *level, const char *word, rp_error *err)
{
    rp_position position = {0};
    double factor = 0;
    return rp_respeed_parse_pair(level, "change", word, "POSITION=FACTOR, as in 32=1.5", &position, &factor,
                                 err) &&
           rp_retime_add_change(level, position, factor, err);
}

static bool change_speeds(rp_level *level, const settings *set, rp_error *err)
{
    for (size_t i = 0; i < set->removed_changes.count; i++)
        if (!remove_change(level, set->removed_changes.items[i], err))
            return false;
    for (size_t i = 0; i < set->changes.count; i++)
        if (!add_change(level, set->changes.items[i], err))
            return false;
    return true;
}

static bool retime(rp_level *level, settings *set, rp_error *err)
{
    return rp_respeed_audio(level, &set->retiming, &set->is_complete, err) &&
           rp_retime(level, &set->retiming, err) && rp_respeed_tempo(level, &set->retiming, err) &&
           change_speeds(level, set, err);
}

int main(int argc, char **argv)
{
    settings set = {.retiming = rp_retiming_none(), .trusted = -1, .is_complete = true};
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
        RP_OPT_GROUP(rp_respeed_tempo_options),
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
