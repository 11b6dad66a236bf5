/* rp-place - add, move and remove events, by hand or generated. */
#include "base/output.h"
#include "base/path.h"
#include "charts/import.h"
#include "cli/options.h"
#include "cli/position.h"
#include "cli/report.h"
#include "document/document.h"
#include "generate/lock.h"
#include "level/ids.h"
#include "place/actions.h"
#include "place/merging.h"
#include "place/place.h"

#include <string.h>
#include <strings.h>

static struct {
    rp_words moved, edited, removed, rules;
    bool lists, merges, fixes_ids, generates, locks, unlocks;
    const char *events_path, *encoding, *declared, *extends;
    const char *copy_to, *from, *to, *only_type;
    int list_format;
    const char *output, *base;
} set;

static const char *const LIST_FORMATS[] = {"text", "json", NULL};

static const rp_option RANGE_OPTIONS[] = {
    RP_OPT_STRING("from", "POSITION", &set.from,
                  "from this time (12.5), beat (16b), bar (5:1b) or x (x9000)"),
    RP_OPT_STRING("to", "POSITION", &set.to, "up to, but not including, this one"),
    RP_OPT_END,
};
static const rp_option ONLY_OPTIONS[] = {
    RP_OPT_SINGLE("only", "TYPE", &set.only_type, "only events of this type"),
    RP_OPT_END,
};
static const rp_option DECLARE_OPTIONS[] = {
    RP_OPT_STRING("extends", "TYPE", &set.extends, "the type that the declared one plays as"),
    RP_OPT_END,
};
static const rp_option LIST_OPTIONS[] = {
    RP_OPT_CHOICE("format", &set.list_format, LIST_FORMATS, "of the list"),
    RP_OPT_END,
};

static const rp_option OPTIONS[] = {
    RP_OPT_HEADING("Where"),
    RP_OPT_GROUP(rp_hand_where_options),
    RP_OPT_HEADING("What"),
    RP_OPT_GROUP(rp_hand_what_options),
    RP_OPT_HEADING("Adding"),
    RP_OPT_GROUP(rp_hand_repeat_options),
    RP_OPT_SINGLE("file", "FILE", &set.events_path, "add the events of a typed list or a spreadsheet"),
    RP_OPT_ENCODING(&set.encoding, "--file"),
    RP_OPT_HEADING("Generating, in the whole song or from --from to --to"),
    RP_OPT_FLAG("auto", &set.generates, "place events on the music, in place of those generated before"),
    RP_OPT_GROUP(rp_generate_options),
    RP_OPT_FLAG("lock", &set.locks, "keep --auto out of the range"),
    RP_OPT_FLAG("unlock", &set.unlocks, "let it in again"),
    RP_OPT_HEADING("Changing and listing"),
    RP_OPT_WORDS("move", "ID|all", &set.moved, "give events a new place"),
    RP_OPT_WORDS("edit", "ID|all", &set.edited, "give events a new type, colour, length or members"),
    RP_OPT_WORDS("remove", "ID|all", &set.removed, "take events out"),
    RP_OPT_SINGLE("copy", "POSITION", &set.copy_to, "repeat the events from --from to --to here"),
    RP_OPT_FLAG("list", &set.lists, "show the events in place of the level"),
    RP_OPT_GROUP(LIST_OPTIONS),
    RP_OPT_GROUP(RANGE_OPTIONS),
    RP_OPT_GROUP(ONLY_OPTIONS),
    RP_OPT_FLAG("fix-ids", &set.fixes_ids, "give a new id to each event that repeats one"),
    RP_OPT_HEADING("Types and rules"),
    RP_OPT_STRING("declare", "NAME", &set.declared,
                  "declare a type, with the options under What as its defaults"),
    RP_OPT_GROUP(DECLARE_OPTIONS),
    RP_OPT_WORDS("rule", "NAME=VALUE", &set.rules, "set a rule of the game, as in lives=3 or pass_mark=0.8"),
    RP_OPT_HEADING("Merging"),
    RP_OPT_FLAG("merge", &set.merges, "join two designers' edits, as a driver for git"),
    RP_OPT_GROUP(rp_merging_options),
    RP_OPT_HEADING("Files"),
    RP_OPT_OUTPUT(&set.output),
    RP_OPT_BASE(&set.base),
    RP_OPT_END,
};

/* A type that is not declared can still be selected, if events have it. */
static bool check_only_type(const rp_level *level, rp_error *err)
{
    for (size_t i = 0; i < level->events.count; i++)
        if (strcasecmp(level->events.items[i].type, set.only_type) == 0)
            return true;
    return rp_place_check_type(level, set.only_type, err) || rp_fail_in(err, "--only");
}

/* An event that is really called "all" is meant before all of them. */
static bool parse_selection(const rp_level *level, rp_words ids, rp_selection *selection, rp_error *err)
{
    *selection = rp_selection_all();
    selection->type = set.only_type;
    if (ids.count != 1 || strcmp(ids.items[0], "all") != 0 || rp_events_find(&level->events, "all")) {
        selection->ids = ids.items;
        selection->id_count = ids.count;
    }
    return (!set.only_type || check_only_type(level, err)) &&
           rp_cli_position_s(level, "from", set.from, &selection->from_s, err) &&
           rp_cli_position_s(level, "to", set.to, &selection->to_s, err) &&
           (selection->from_s < selection->to_s || rp_fail(err, "--to is not after --from"));
}

static bool change_events(rp_level *level, rp_error *err)
{
    rp_selection selection;
    size_t count;
    rp_words ids = set.removed.count ? set.removed : set.moved.count ? set.moved : set.edited;
    if (!parse_selection(level, ids, &selection, err) ||
        !(set.removed.count ? rp_place_remove : rp_hand_change)(level, &selection, &count, err))
        return false;
    if (!count)
        rp_cli_remark("no event is selected, so nothing has changed");
    return true;
}

static bool copy_events(rp_level *level, rp_error *err)
{
    if (!set.from || !set.to)
        rp_cli_misuse("--copy needs the range to repeat: give --from and --to");
    rp_selection selection;
    rp_copy_tally tally;
    double to_s;
    if (!parse_selection(level, (rp_words){0}, &selection, err) ||
        !rp_cli_position_s(level, "copy", set.copy_to, &to_s, err) ||
        !rp_place_copy_range(level, &selection, to_s, &tally, err))
        return false;
    if (!tally.selected)
        rp_cli_remark("no event is selected, so nothing has changed");
    if (tally.outside)
        rp_cli_remark("%zu of the copies lie outside the song, which lasts %s", tally.outside,
                      rp_clock(level->audio.duration_s, 3).text);
    return true;
}

static bool list_events(rp_level *level, rp_error *err)
{
    rp_selection selection;
    rp_text text = {0};
    bool ok = parse_selection(level, (rp_words){0}, &selection, err) &&
              rp_place_list(&text, level, &selection, (rp_list_format)set.list_format, err) &&
              rp_file_write(set.output, &text, err);
    rp_text_clear(&text);
    return ok;
}

static bool add_from_file(rp_level *level, rp_error *err)
{
    rp_text text = {0};
    rp_events events = {0};
    rp_remarks remarks = {0};
    bool ok = rp_file_read(set.events_path, &text, err) &&
              ((rp_event_list_read(&events, &text, set.encoding, level, &remarks, err) &&
                rp_remarks_ok(&remarks, err) && rp_place_add_list(level, &events, err)) ||
               rp_fail_in(err, "%s", set.events_path));
    for (const char *remark = NULL; ok && (remark = rp_remarks_next(&remarks, remark));)
        rp_cli_remark("%s: %s", set.events_path, remark);
    if (ok && events.count == 0)
        rp_cli_remark("%s lists no events, so nothing has changed", set.events_path);
    rp_remarks_clear(&remarks);
    rp_events_clear(&events);
    rp_text_clear(&text);
    return ok;
}

static bool generate_or_lock(rp_level *level, rp_error *err)
{
    rp_selection selection;
    if (!parse_selection(level, (rp_words){0}, &selection, err))
        return false;
    rp_range range = {selection.from_s, selection.to_s};
    if (set.generates)
        return rp_generate_run(level, range.from_s, range.to_s, err);
    return set.locks ? rp_lock_add(level, range, err) : rp_lock_remove(level, range, err);
}

static bool fix_ids(rp_level *level, rp_error *err)
{
    return rp_events_forget_repeated_ids(&level->events, err);
}

static bool declare_type(rp_level *level, rp_error *err)
{
    return rp_hand_declare(level, set.declared, set.extends, err);
}

static bool set_rules(rp_level *level, rp_error *err)
{
    for (size_t i = 0; i < set.rules.count; i++)
        if (!rp_place_rule(level, set.rules.items[i], err))
            return rp_fail_in(err, "--rule");
    return true;
}

/* One run does one of these, and takes only the options that it would heed. */
typedef struct action {
    const char *option;
    bool (*run)(rp_level *level, rp_error *err);
    const rp_option *groups[4];
} action;

static const action ADD = {
    NULL, rp_hand_add, {rp_hand_where_options, rp_hand_what_options, rp_hand_repeat_options}};
static const action ACTIONS[] = {
    {"file", add_from_file, {0}},
    {"auto", generate_or_lock, {rp_generate_options, RANGE_OPTIONS}},
    {"lock", generate_or_lock, {RANGE_OPTIONS}},
    {"unlock", generate_or_lock, {RANGE_OPTIONS}},
    {"move", change_events, {rp_hand_where_options, rp_hand_what_options, RANGE_OPTIONS, ONLY_OPTIONS}},
    {"edit", change_events, {rp_hand_where_options, rp_hand_what_options, RANGE_OPTIONS, ONLY_OPTIONS}},
    {"remove", change_events, {RANGE_OPTIONS, ONLY_OPTIONS}},
    {"copy", copy_events, {RANGE_OPTIONS, ONLY_OPTIONS}},
    {"list", list_events, {LIST_OPTIONS, RANGE_OPTIONS, ONLY_OPTIONS}},
    {"merge", NULL, {rp_merging_options}}, /* it reads three levels, so main runs it */
    {"fix-ids", fix_ids, {0}},
    {"declare", declare_type, {rp_hand_what_options, DECLARE_OPTIONS}},
    {"rule", set_rules, {0}},
};

static bool takes(const action *chosen, const rp_option *group)
{
    for (size_t i = 0; i < RP_COUNT(chosen->groups); i++)
        if (chosen->groups[i] == group)
            return true;
    return false;
}

static const action *choose_action(void)
{
    const action *chosen = &ADD;
    for (size_t i = 0; i < RP_COUNT(ACTIONS); i++) {
        if (rp_cli_given(ACTIONS[i].option) && chosen->option)
            rp_cli_misuse("--%s and --%s are two jobs: pipe one rp-place into another", chosen->option,
                          ACTIONS[i].option);
        if (rp_cli_given(ACTIONS[i].option))
            chosen = &ACTIONS[i];
    }
    if (!rp_hand_has_position() && chosen == &ADD)
        rp_cli_misuse("say where with --beat, --time or --x, or use --auto");
    for (const rp_option *group = OPTIONS; group->kind != RP_OPTION_END; group++) {
        const char *stray = group->kind == RP_OPTION_GROUP && !takes(chosen, group->to.group)
                                ? rp_cli_first_given(group->to.group)
                                : NULL;
        if (stray)
            rp_cli_misuse("--%s does not go with %s%s", stray, chosen->option ? "--" : "adding an event",
                          chosen->option ? chosen->option : "");
    }
    return chosen;
}

int main(int argc, char **argv)
{
    const rp_tool tool = {
        .name = "rp-place",
        .usage = "[LEVEL] --beat B | --time SECONDS | --x UNITS [options]\n"
                 "[LEVEL] --auto [options]\n"
                 "[LEVEL] --move ID | --edit ID | --remove ID | --list [options]\n"
                 "[LEVEL] --copy POSITION --from A --to B\n"
                 "--merge BASE OURS THEIRS [-o FILE]",
        .purpose = "Add, move and remove a level's events, by hand or generated.",
        .example = "rp-place level.json --beat 5:1 --type hold --color blue --length 2 -o level.json",
        .options = OPTIONS,
        .max_files = 3};
    rp_words files = rp_cli_parse(&tool, argc, argv);
    const char *path = files.items[0];
    rp_cli_expect_input(path);
    const action *chosen = choose_action();
    if (set.merges)
        return rp_merging_run(files, set.output);
    if (files.count > 1)
        rp_cli_misuse("%s is one file too many", files.items[1]);
    if (set.events_path && rp_path_is_stream(set.events_path) && rp_path_is_stream(path))
        rp_cli_misuse("the level and --file cannot both come from standard input");

    rp_error err;
    rp_level level;
    bool ok = rp_level_load(&level, path, set.base, &err) && chosen->run(&level, &err) &&
              (set.lists || rp_level_save(&level, set.output, set.base, &err));
    rp_level_clear(&level);
    return rp_cli_finish(ok, &err);
}
