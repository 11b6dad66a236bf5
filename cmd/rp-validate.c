/* rp-validate - say whether levels are well formed, in sync and beatable. */
#include "base/names.h"
#include "base/output.h"
#include "base/path.h"
#include "check/batch.h"
#include "cli/options.h"
#include "cli/report.h"
#include "document/replay.h"
#include "sync/change.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct settings {
    rp_batch batch;
    const char *output, *plot, *solution;
    rp_text plot_svg, solution_json;
} settings;

static unsigned parse_ignored(rp_words words)
{
    unsigned ignored = 0;
    for (size_t i = 0; i < words.count; i++) {
        for (const char *rest = words.items[i]; *rest; rest += strspn(rest, ", ")) {
            char name[64];
            size_t length = strcspn(rest, ", ");
            snprintf(name, sizeof name, "%.*s", (int)length, rest);
            rest += length;
            rp_error err;
            int check;
            if (!rp_names_parse(rp_check_names, name, &check, &err))
                rp_cli_misuse("--ignore is %s", err.message);
            if (check == RP_CHECK_FORM)
                rp_cli_misuse("form cannot be ignored: no other check can run on a level that fails it");
            ignored |= 1U << check;
        }
    }
    return ignored;
}

static bool prepare_extras(void *context, const rp_verdict *verdict, rp_error *err)
{
    settings *set = context;
    if (rp_findings_have(&verdict->findings, RP_CHECK_FORM))
        return true;
    if (set->plot)
        rp_report_plot(&set->plot_svg, verdict, set->batch.settings.tolerance_ms);
    if (set->solution && verdict->proof.beatable)
        rp_replay_write(&set->solution_json, &verdict->proof.solution);
    else if (set->solution)
        rp_cli_remark("%s cannot be beaten, so there is no solution to write", verdict->name);
    return rp_text_ok(&set->plot_svg, err) && rp_text_ok(&set->solution_json, err);
}

static bool stage(rp_output *output, const char *path, const rp_text *text, rp_error *err)
{
    return !text->length || rp_output_stage(output, path, text, err);
}

/* No file is put in place until all are written. */
static bool write_results(const settings *set, const rp_text *report, rp_error *err)
{
    rp_output plot = {0}, solution = {0};
    bool ok = stage(&plot, set->plot, &set->plot_svg, err) &&
              stage(&solution, set->solution, &set->solution_json, err) &&
              rp_file_write(set->output, report, err) && (!plot.stream || rp_output_commit(&plot, err)) &&
              (!solution.stream || rp_output_commit(&solution, err));
    rp_output_discard(&solution);
    rp_output_discard(&plot);
    return ok;
}

/* Other commands of the step may have written to it, and GitHub drops all of one that is too long. */
static bool add_step_summary(const rp_text *report, rp_error *err)
{
    enum { MOST_BYTES = 1 << 20 };
    const char *path = getenv("GITHUB_STEP_SUMMARY");
    if (!report->length || !path || !*path)
        return true;
    rp_text markdown = {0};
    int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    off_t used = fd < 0 ? 0 : lseek(fd, 0, SEEK_END);
    rp_report_github_summary(&markdown, report->bytes, used < MOST_BYTES ? (size_t)(MOST_BYTES - used) : 0);
    bool ok = rp_text_ok(&markdown, err);
    if (ok && (fd < 0 || !rp_write_all(fd, markdown.bytes, markdown.length)))
        rp_cli_remark("%s: cannot write the step's summary: %s", path, strerror(errno));
    if (fd >= 0)
        close(fd);
    rp_text_clear(&markdown);
    return ok;
}

static void expect_sensible_files(const settings *set)
{
    size_t streams = set->batch.settings.audio && rp_path_is_stream(set->batch.settings.audio);
    for (size_t i = 0; i < set->batch.count; i++) {
        const char *path = set->batch.paths[i];
        rp_cli_expect_input(path);
        streams += rp_path_is_stream(path);
    }
    if (streams > 1)
        rp_cli_misuse("standard input can be read only once");
    if ((set->plot || set->solution) && set->batch.count > 1)
        rp_cli_misuse("--plot and --solution are for one level at a time");
}

int main(int argc, char **argv)
{
    settings set = {.batch = {.settings.tolerance_ms = RP_DEFAULT_TOLERANCE_MS,
                              .inspect = prepare_extras,
                              .context = &set}};
    rp_check_settings *checking = &set.batch.settings;
    rp_words ignored = {0};
    int format = RP_REPORT_TEXT;
    const rp_option options[] = {
        RP_OPT_HEADING("Checking"),
        RP_OPT_STRING("audio", "FILE", &checking->audio,
                      "listen to FILE, not to the audio that the level names"),
        RP_OPT_NUMBER("tolerance", "MS", &checking->tolerance_ms, 1, 10000, "the timing error that passes"),
        RP_OPT_FLAG("strict", &checking->strict, "fail on warnings too"),
        RP_OPT_WORDS("ignore", "CHECK", &ignored, "leave a check out, such as off-music"),
        RP_OPT_HEADING("Results"),
        RP_OPT_CHOICE("format", &format, rp_report_format_names, "of the report"),
        RP_OPT_RESULT("plot", "FILE.svg", &set.plot, "draw the timing error along the song"),
        RP_OPT_RESULT("solution", "FILE", &set.solution,
                      "write inputs that clear the level, as a replay for rp-play"),
        RP_OPT_OUTPUT_AS(&set.output, "write the report to FILE"),
        RP_OPT_BASE(&checking->base),
        RP_OPT_END,
    };
    const rp_tool tool = {.name = "rp-validate",
                          .usage = "[options] [LEVEL...]",
                          .purpose =
                              "Say whether levels are well formed, in sync with their music, and beatable.",
                          .example = "rp-validate levels/*.json",
                          .options = options,
                          .max_files = SIZE_MAX};
    rp_words files = rp_cli_parse(&tool, argc, argv);
    checking->ignored = parse_ignored(ignored);
    set.batch.paths = files.items;
    set.batch.count = files.count ? files.count : 1;
    set.batch.format = (rp_report_format)format;
    set.batch.with_color = rp_cli_wants_color(set.output);
    expect_sensible_files(&set);

    rp_error err;
    rp_batch_result result = {0};
    bool ok = rp_batch_run(&set.batch, &result, &err) && write_results(&set, &result.report, &err) &&
              add_step_summary(&result.summary, &err);
    bool is_in_sight = format == RP_REPORT_TEXT && rp_path_is_stream(set.output) && isatty(STDOUT_FILENO);
    for (size_t i = 0; ok && !is_in_sight && i < result.unusable.count; i++)
        rp_cli_remark("%s", result.unusable.items[i]);
    int code = result.unusable.count ? RP_EXIT_UNUSABLE : result.failed ? RP_EXIT_FAILED : RP_EXIT_DONE;
    rp_batch_result_clear(&result);
    rp_text_clear(&set.plot_svg);
    rp_text_clear(&set.solution_json);
    return ok ? code : rp_cli_finish(false, &err);
}
