#include "play/review.h"

#include "base/names.h"
#include "base/output.h"
#include "base/path.h"
#include "cli/report.h"
#include "document/document.h"
#include "document/replay.h"
#include "fight/fight.h"
#include "review/review.h"

#include <unistd.h>

const char *const report_format_names[] = {"text", "json", "svg", "png", NULL};

static const char *name_of(const char *path)
{
    return rp_path_is_stream(path) ? "stdin" : path;
}

static void check_usage(rp_words files, report_format format, const char *output_path)
{
    static const char *const idle[] = {"auto", "replay", "record", "bar", "from", "rate", "calibrate"};
    for (size_t i = 0; i < RP_COUNT(idle); i++)
        if (rp_cli_given(idle[i]))
            rp_cli_misuse("--%s does not go with --review", idle[i]);
    if (files.count < 2)
        rp_cli_misuse("--review needs a level, or - for standard input, and then one replay or more");
    size_t streams = 0;
    for (size_t i = 0; i < files.count; i++)
        streams += rp_path_is_stream(files.items[i]);
    if (streams > 1)
        rp_cli_misuse("only one file can come from standard input");
    if (format == FORMAT_PNG && rp_path_is_stream(output_path) && isatty(STDOUT_FILENO))
        rp_cli_misuse("a PNG is not for a terminal: give -o FILE");
}

static bool add_replay(rp_review *review, const char *path, rp_error *err)
{
    rp_replay replay;
    bool ok = rp_replay_load(&replay, path, err) && rp_review_add(review, name_of(path), &replay, err);
    rp_replay_clear(&replay);
    return ok;
}

static bool write_review(rp_text *bytes, const rp_review *review, const char *name, report_format format,
                         rp_error *err)
{
    if (format == FORMAT_SVG || format == FORMAT_PNG)
        return rp_review_draw(bytes, review, name, format == FORMAT_SVG ? RP_PICTURE_SVG : RP_PICTURE_PNG,
                              err);
    (format == FORMAT_JSON ? rp_review_write_json : rp_review_write_text)(bytes, review, name);
    return rp_text_ok(bytes, err);
}

int review_run(rp_words files, report_format format, const char *base, const char *output_path)
{
    int named = output_path ? rp_names_find(report_format_names, rp_path_extension(output_path)) : -1;
    format = named >= 0 && !rp_cli_given("format") ? (report_format)named : format;
    check_usage(files, format, output_path);

    rp_error err = {0};
    rp_level level;
    rp_course course = {0};
    rp_review review = {.course = &course};
    rp_text bytes = {0};
    bool ok =
        rp_level_load(&level, files.items[0], base, &err) && rp_fight_course(&course, &level, false, &err);
    for (size_t i = 1; ok && i < files.count; i++)
        ok = add_replay(&review, files.items[i], &err);
    ok = ok && rp_review_finish(&review, &err) &&
         write_review(&bytes, &review, name_of(files.items[0]), format, &err) &&
         rp_file_write(output_path, &bytes, &err);
    /* The text says it, if that is what the user sees. */
    for (size_t i = 0;
         ok && (format != FORMAT_TEXT || !rp_path_is_stream(output_path)) && i < review.runs.count; i++)
        if (!rp_run_is_counted(&review.runs.items[i]))
            rp_cli_remark("%s: left out: %s", review.runs.items[i].name,
                          rp_run_use_reason(review.runs.items[i].use));
    bool is_empty = ok && review.counted == 0;
    rp_text_clear(&bytes);
    rp_review_clear(&review);
    rp_course_clear(&course);
    rp_level_clear(&level);
    return is_empty ? RP_EXIT_FAILED : rp_cli_finish(ok, &err);
}
