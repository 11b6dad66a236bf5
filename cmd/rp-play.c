/* rp-play - the game. */
#include "base/memory.h"
#include "base/number.h"
#include "base/output.h"
#include "base/path.h"
#include "cli/position.h"
#include "cli/report.h"
#include "document/document.h"
#include "document/replay.h"
#include "engines/show.h"
#include "fight/fight.h"
#include "game/attempt.h"
#include "play/report.h"
#include "play/review.h"
#include "play/window.h"
#include "solve/proof.h"
#include "transport/latency.h"
#include "transport/player.h"

#include <math.h>
#include <string.h>

typedef struct settings {
    const char *level_path, *output_path, *base, *replay_path, *from;
    long bar;
    int format;
    bool automatic, headless, reviews;
    program plan;
} settings;

typedef struct job {
    rp_level level;
    rp_course course;
    rp_show show;
    rp_replay script;
    rp_summary result;
    bool played;
} job;

static void check_usage(const settings *given)
{
    const program *plan = &given->plan;
    if (given->format > FORMAT_JSON)
        rp_cli_misuse("--format %s is for --review", report_format_names[given->format]);
    if (given->automatic && given->replay_path)
        rp_cli_misuse("give --auto or --replay, not both");
    if (given->from && rp_cli_given("bar"))
        rp_cli_misuse("give --from or --bar, not both");
    if (given->replay_path && (given->from || rp_cli_given("bar")))
        rp_cli_misuse("a replay starts where it was recorded; leave out --from and --bar");
    if (plan->calibrate && given->headless)
        rp_cli_misuse("--calibrate needs the window; leave out --headless");
    if (given->replay_path && rp_path_is_stream(given->replay_path) && rp_path_is_stream(given->level_path))
        rp_cli_misuse("the level and the replay cannot both come from standard input");
}

static bool find_start(settings *given, const rp_course *course, rp_error *err)
{
    const rp_tempo_map *tempo = &course->tempo;
    double *start_s = &given->plan.practice_s;
    if (rp_cli_given("bar")) {
        if (tempo->count == 0)
            return rp_fail(err, "--bar: the level has no tempo; give a time with --from");
        *start_s = rp_tempo_time_s(tempo, rp_tempo_bar(tempo, given->bar).start_beat);
    }
    return rp_cli_position_s(course->level, "from", given->from, start_s, err) &&
           (*start_s <= course->end_s ||
            rp_fail(err, "--%s is at %s s, expected a position before the level's end at %s s",
                    given->from ? "from" : "bar", rp_decimal(*start_s, 3).text,
                    rp_decimal(course->end_s, 3).text));
}

static bool solve(job *work, settings *given, rp_error *err)
{
    rp_proof proof;
    if (!rp_prove(&proof, &work->course, rp_practice_start_s(&work->course, given->plan.practice_s), err))
        return false;
    if (!proof.beatable) {
        const rp_event *event = work->course.pieces.items[proof.clash.piece].event;
        rp_cli_remark("the level is unbeatable at %s %s, at %s s; rp-validate says why", event->type,
                      event->id, rp_decimal(event->at.time_s, 3).text);
    }
    given->plan.script_is_perfect = proof.beatable;
    work->script = proof.solution;
    proof.solution = (rp_replay){0};
    rp_proof_clear(&proof);
    return true;
}

static const char *level_name(const settings *given)
{
    return rp_path_is_stream(given->level_path) ? "stdin" : given->level_path;
}

static bool load_show(job *work, settings *given, rp_error *err)
{
    bool lacks_debris = false;
    given->plan.show = &work->show;
    if (!rp_show_build(&work->show, &work->course, &lacks_debris, err))
        return rp_fail_in(err, "%s", level_name(given));
    if (lacks_debris)
        rp_cli_remark(RP_LACKS_DEBRIS);
    return true;
}

static bool load_replay(job *work, const char *path, rp_error *err)
{
    if (!rp_replay_load(&work->script, path, err))
        return false;
    if (*work->script.level && strcmp(work->script.level, work->course.fingerprint) != 0)
        rp_cli_remark("%s was played on another version of the level, so this is not its player's result",
                      path);
    return true;
}

static bool prepare(job *work, settings *given, rp_error *err)
{
    program *plan = &given->plan;
    work->level = rp_level_empty();
    if ((!plan->calibrate_only && !rp_level_load(&work->level, given->level_path, given->base, err)) ||
        (!given->headless &&
         !rp_sound_options_check_song(&plan->listening, &work->level, given->level_path, err)) ||
        !rp_fight_course(&work->course, &work->level, false, err))
        return false;
    plan->course = &work->course;
    if (given->automatic || given->replay_path)
        plan->script = &work->script;
    plan->skip_title = plan->script || given->from || rp_cli_given("bar");
    return find_start(given, &work->course, err) && (given->headless || load_show(work, given, err)) &&
           (!given->automatic || solve(work, given, err)) &&
           (!given->replay_path || load_replay(work, given->replay_path, err));
}

static bool play_headless(job *work, const program *plan)
{
    if (!plan->script) {
        rp_cli_remark("nobody is playing; give --auto or --replay FILE");
        work->script =
            (rp_replay){.has_from = true, .from_s = rp_practice_start_s(&work->course, plan->practice_s)};
    }
    rp_run run;
    rp_run_start(&run, &work->course, NULL, rp_replay_from_s(&work->script, &work->course));
    rp_run_replay(&run, &work->script);
    work->result = rp_summary_of(&run);
    return work->played = true;
}

/* Better to learn it before the run than after. */
static bool can_write(const char *path, rp_error *err)
{
    rp_output trial = {0};
    bool ok = rp_path_is_stream(path) || rp_output_open(&trial, path, err);
    rp_output_discard(&trial);
    return ok;
}

/* The window has saved its recording already. A headless one is saved once the report cannot fail to be. */
static bool report(const job *work, const settings *given, rp_error *err)
{
    const char *record_path = given->plan.record_path;
    bool gives_way = record_path && rp_path_is_stream(record_path) && rp_path_is_stream(given->output_path);
    rp_text text = {0};
    if (!gives_way)
        (given->format == FORMAT_JSON ? report_write_json : report_write_text)(&text, &work->result,
                                                                               level_name(given));

    rp_output output = {0};
    bool ok = rp_text_ok(&text, err) && rp_output_open(&output, given->output_path, err) &&
              (!given->headless || !record_path || rp_replay_save(&work->script, record_path, err));
    if (ok)
        fputs(rp_text_string(&text), output.stream);
    ok = ok && rp_output_commit(&output, err);
    rp_output_discard(&output);
    rp_text_clear(&text);
    return ok;
}

int main(int argc, char **argv)
{
    settings given = {.plan = {.practice_s = -INFINITY, .rate = 1, .latency_ms = NAN}};
    program *plan = &given.plan;
    const rp_option options[] = {
        RP_OPT_FLAG("auto", &given.automatic, "play the inputs that prove the level beatable"),
        RP_OPT_STRING("replay", "FILE", &given.replay_path, "play a recorded run"),
        RP_OPT_RESULT("record", "FILE", &plan->record_path, "keep the run's inputs in FILE"),
        RP_OPT_FLAG("headless", &given.headless, "no window and no sound, at full speed"),
        RP_OPT_FLAG("review", &given.reviews, "say where the replays after LEVEL miss, fall, rush and drag"),
        RP_OPT_HEADING("Practice"),
        RP_OPT_INTEGER("bar", "N", &given.bar, 1, 1e6, "start at this bar"),
        RP_OPT_STRING("from", "POSITION", &given.from,
                      "start at a time (12.5, 1:23), a beat (16b) or an x (x2094)"),
        RP_OPT_NUMBER("rate", "RATE", &plan->rate, RP_PLAYER_MIN_RATE, RP_PLAYER_MAX_RATE,
                      "play slower or faster, at the same pitch"),
        RP_OPT_HEADING("Sound and window"),
        RP_OPT_SOUND(&plan->listening),
        RP_OPT_FLAG("calibrate", &plan->calibrate, "measure your latency and remember it; needs no level"),
        RP_OPT_NUMBER("latency", "MS", &plan->latency_ms, -RP_MAX_LATENCY_MS, RP_MAX_LATENCY_MS,
                      "use this latency, not the remembered one"),
        RP_OPT_FLAG("fullscreen", &plan->fullscreen, "fill the screen"),
        RP_OPT_FLAG("reduced-motion", &plan->is_calm, "no sparks, flashes or moving scenery"),
        RP_OPT_HEADING("Files"),
        RP_OPT_CHOICE("format", &given.format, report_format_names,
                      "of the report; the pictures are for --review"),
        RP_OPT_BASE(&given.base),
        RP_OPT_OUTPUT_AS(&given.output_path, "write the report to FILE"),
        RP_OPT_END};
    const rp_tool tool = {.name = "rp-play",
                          .usage = "[options] [LEVEL]\nLEVEL --review REPLAY... [--format FORMAT] [-o FILE]",
                          .purpose = "Play a level: Space jumps, L slides, A S D F change colour and J acts.",
                          .example = "rp-play level.json --bar 13 --rate 0.75",
                          .options = options,
                          .max_files = SIZE_MAX,
                          .replay_option = "record"};
    rp_words files = rp_cli_parse(&tool, argc, argv);
    if (given.reviews)
        return review_run(files, (report_format)given.format, given.base, given.output_path);
    if (files.count > 1)
        rp_cli_misuse("%s is one file too many", files.items[1]);
    given.level_path = files.items[0];
    plan->calibrate_only = plan->calibrate && !given.level_path;
    if (!plan->calibrate_only)
        rp_cli_expect_input(given.level_path);
    check_usage(&given);

    rp_error err = {0};
    job work = {0};
    bool ok =
        prepare(&work, &given, &err) && can_write(plan->record_path, &err) &&
        can_write(given.output_path, &err) &&
        (given.headless ? play_headless(&work, plan) : window_play(plan, &work.result, &work.played, &err)) &&
        (!work.played || report(&work, &given, &err));
    rp_replay_clear(&work.script);
    rp_show_clear(&work.show);
    rp_course_clear(&work.course);
    rp_level_clear(&work.level);
    return ok && work.played && !work.result.won ? RP_EXIT_FAILED : rp_cli_finish(ok, &err);
}
