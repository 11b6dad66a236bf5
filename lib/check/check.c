#include "check/checks.h"

#include "base/path.h"
#include "document/document.h"

#include <string.h>

#define RUN_OF(id, name, severity, run) run,
static rp_checker *const CHECKERS[] = {RP_CHECKS(RUN_OF)};

static bool run_checks(rp_verdict *verdict, const rp_check_settings *settings, rp_sound_files *songs,
                       rp_error *err)
{
    rp_sound_files own_songs = RP_NO_SOUND_FILES;
    rp_findings *findings = &verdict->findings;
    rp_checking checking = {.level = findings->level,
                            .findings = findings,
                            .verdict = verdict,
                            .settings = settings,
                            .songs = songs ? songs : &own_songs,
                            .duration_s = findings->level->audio.duration_s};
    bool ok = rp_analysis_load(&checking.analysis, checking.level, err);
    for (size_t i = 0; ok && i < RP_COUNT(CHECKERS); i++)
        ok = (i > 0 && CHECKERS[i] == CHECKERS[i - 1]) || CHECKERS[i](&checking, err);
    rp_analysis_clear(&checking.analysis);
    rp_drift_clear(&checking.drift);
    rp_sound_files_clear(&own_songs);
    return ok;
}

static void begin(rp_verdict *verdict, const rp_level *level, const char *path,
                  const rp_check_settings *settings)
{
    bool is_piped = rp_path_is_stream(path);
    *verdict = (rp_verdict){.name = is_piped ? "stdin" : path,
                            .level = rp_level_empty(),
                            .findings = {.level = level,
                                         .path = is_piped ? NULL : path,
                                         .ignored = settings->ignored & ~(1U << RP_CHECK_FORM),
                                         .base = settings->base}};
}

/* A failure to read the level, or to work with it, is a fault in its form. */
static bool conclude(rp_verdict *verdict, bool is_usable, bool strict, rp_error *err)
{
    if (!is_usable && (err->out_of_memory || !rp_report_form(&verdict->findings, err)))
        return rp_fail_in(err, "%s", verdict->name);
    for (size_t i = 0; i < verdict->findings.count; i++)
        verdict->warnings += rp_check_is_warning(verdict->findings.items[i].check);
    verdict->errors = verdict->findings.count - verdict->warnings;
    verdict->passes = verdict->errors == 0 && !(strict && verdict->warnings > 0);
    return true;
}

bool rp_verdict_of_level(rp_verdict *verdict, const rp_level *level, const char *path,
                         const rp_check_settings *settings, rp_sound_files *songs, rp_error *err)
{
    begin(verdict, level, path, settings);
    return conclude(verdict, run_checks(verdict, settings, songs, err), settings->strict, err);
}

static bool read_level(rp_verdict *verdict, const char *path, const char *base, rp_error *err)
{
    rp_input input;
    bool ok = rp_input_open(&input, path, err) && rp_level_read(&verdict->level, &input, base, err);
    verdict->findings.path = input.path;
    rp_input_close(&input);
    size_t length = strlen(verdict->name); /* the report names the file */
    if (!ok && strncmp(err->message, verdict->name, length) == 0 &&
        strncmp(err->message + length, ": ", 2) == 0)
        memmove(err->message, err->message + length + 2, strlen(err->message + length + 2) + 1);
    return ok;
}

bool rp_verdict_reach(rp_verdict *verdict, const char *path, const rp_check_settings *settings,
                      rp_sound_files *songs, rp_error *err)
{
    begin(verdict, &verdict->level, path, settings);
    bool ok = read_level(verdict, path, settings->base, err) && run_checks(verdict, settings, songs, err);
    return conclude(verdict, ok, settings->strict, err);
}

void rp_verdict_clear(rp_verdict *verdict)
{
    rp_findings_clear(&verdict->findings);
    rp_timing_clear(&verdict->timing);
    rp_proof_clear(&verdict->proof);
    rp_alignment_clear(&verdict->alignment);
    rp_level_clear(&verdict->level);
}

bool rp_check_document(rp_findings *findings, double tolerance_ms, rp_error *err)
{
    const rp_check_settings settings = {.tolerance_ms = tolerance_ms, .is_quick = true};
    rp_verdict verdict;
    bool ok = rp_verdict_of_level(&verdict, findings->level, findings->path, &settings, NULL, err);
    *findings = verdict.findings;
    verdict.findings = (rp_findings){0};
    rp_verdict_clear(&verdict);
    return ok;
}
