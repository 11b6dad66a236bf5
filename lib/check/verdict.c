#include "check/verdict.h"

#include "base/memory.h"
#include "base/path.h"
#include "beat/recall.h"
#include "check/audio.h"
#include "check/check.h"
#include "check/form.h"
#include "check/music.h"
#include "check/sounds.h"
#include "document/document.h"
#include "level/course.h"
#include "level/paths.h"
#include "sync/compare.h"

#include <string.h>

typedef struct inquiry {
    rp_verdict *verdict;
    const rp_check_settings *settings;
    rp_sound_files *songs;
    rp_analysis analysis; /* the level's, with the sound's onsets if those stored will not do */
    bool has_fresh_onsets;
    double duration_s;
    rp_drift drift;
    bool is_grid_judged;
} inquiry;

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

static bool take_onsets(inquiry *state, const rp_sound_file *song, rp_error *err)
{
    rp_analysis *analysis = &state->analysis;
    size_t count = song->onsets.onsets.count;
    if (!RP_RESERVE(analysis->onsets.items, analysis->onsets.capacity, count, err))
        return false;
    for (size_t i = 0; i < count; i++)
        analysis->onsets.items[i] = song->onsets.onsets.items[i];
    analysis->onsets.count = count;
    rp_tempo_clear(&analysis->tempo);
    state->has_fresh_onsets = true;
    return true;
}

static bool compare(inquiry *state, const char *file, const rp_sound_file *song, rp_error *err)
{
    rp_verdict *verdict = state->verdict;
    verdict->listening = state->analysis.fingerprint ? RP_LISTENING_COMPARED : RP_LISTENING_ONSETS;
    if (state->analysis.fingerprint) {
        if (!rp_sync_align(&verdict->alignment, &song->sound, state->analysis.fingerprint,
                           &verdict->level.audio, err))
            return false;
    } else if (strcmp(song->sha256.hex, verdict->level.audio.sha256.hex) == 0 ||
               !rp_fit_says_other_song(rp_fit_tempo(&verdict->level.tempo, &state->analysis),
                                       &verdict->level.audio, song->sound.duration_s)) {
        state->duration_s = song->sound.duration_s;
        return true;
    }
    return rp_check_alignment(&verdict->findings, file, &verdict->alignment, state->settings->tolerance_ms,
                              err);
}

static bool report_missing(inquiry *state, const char *file, rp_error *err)
{
    rp_error why = *err;
    return !why.out_of_memory &&
           rp_check_missing_audio(&state->verdict->findings, file, state->settings->audio, why.message, err);
}

static bool listen_to(inquiry *state, const char *file, rp_sound_file *song, rp_error *err)
{
    rp_verdict *verdict = state->verdict;
    bool is_same_file = strcmp(song->sha256.hex, verdict->level.audio.sha256.hex) == 0;
    if (state->settings->audio && !is_same_file && !rp_beat_recall(&state->analysis, &verdict->level, err))
        return false;
    bool wants_onsets = rp_findings_want(&verdict->findings, RP_CHECK_TEMPO_DRIFT, NULL) ||
                        rp_findings_want(&verdict->findings, RP_CHECK_OFF_MUSIC, NULL);
    bool needs_onsets = !state->analysis.fingerprint &&
                        (is_same_file ? wants_onsets && state->analysis.onsets.count == 0 : true);
    if (is_same_file && !needs_onsets) {
        verdict->listening = RP_LISTENING_HASH;
        return true;
    }
    if (song->is_pointer)
        return rp_check_pointer(&verdict->findings, file, is_same_file, err);
    if (!rp_sound_file_hear(state->songs, song, needs_onsets, err))
        return report_missing(state, file, err);
    if (state->duration_s <= 0)
        state->duration_s = song->sound.duration_s;
    return (!needs_onsets || take_onsets(state, song, err)) && compare(state, file, song, err);
}

static bool judge_grid(inquiry *state, rp_error *err)
{
    state->is_grid_judged = true;
    rp_drift_clear(&state->drift);
    return rp_drift_find(&state->drift, &state->verdict->findings, &state->analysis,
                         state->settings->tolerance_ms, err);
}

/* Where the level does not hold what the beat tracker heard, and its onsets leave doubt, tracks the beats. */
static bool judge_grid_by_ear(inquiry *state, rp_sound_file *song, rp_error *err)
{
    const rp_findings *findings = &state->verdict->findings;
    if (findings->count > 0 || song->is_pointer)
        return true; /* the sound is not the one that the onsets are of */
    if (!judge_grid(state, err))
        return false;
    if (!state->drift.is_in_doubt)
        return true;
    rp_level heard = rp_level_empty();
    rp_analysis fresh = {0};
    rp_error fault = {0};
    bool is_heard = rp_beat_hear(&heard, &fresh, &song->input, NULL, &fault);
    state->analysis.tempo = fresh.tempo;
    fresh.tempo = (rp_tempo_map){0};
    rp_analysis_clear(&fresh);
    rp_level_clear(&heard);
    return is_heard ? judge_grid(state, err) : !fault.out_of_memory || rp_fail_memory(err);
}

static bool listen(inquiry *state, rp_error *err)
{
    const rp_level *level = &state->verdict->level;
    const char *chosen = state->settings->audio;
    if (!chosen && !level->audio.path)
        return !level->audio.present ||
               rp_check_missing_audio(&state->verdict->findings, NULL, false,
                                      "the level does not say where its audio is: give --audio FILE", err);
    char *file = chosen ? rp_strdup(chosen, err) : rp_level_find_audio(level, err);
    if (!file)
        return false;
    /* A level must not make us wait on a pipe or read a device. */
    bool may_open = chosen || rp_path_is_file(file) || rp_fail(err, "%s: there is no such file", file);
    rp_sound_file *song = may_open ? rp_sound_files_hold(state->songs, file, err) : NULL;
    bool ok = song ? listen_to(state, file, song, err) && judge_grid_by_ear(state, song, err)
                   : report_missing(state, file, err);
    rp_sound_files_release(state->songs, song);
    free(file);
    return ok;
}

static bool check_play(rp_verdict *verdict, const rp_drift *drift, rp_error *err)
{
    rp_course course;
    bool ok = rp_course_build(&course, &verdict->level, err) &&
              rp_prove(&verdict->proof, &course, course.start_s, err);
    if (ok && verdict->proof.beatable && verdict->proof.tightest_piece != RP_NO_PIECE)
        verdict->tightest = course.pieces.items[verdict->proof.tightest_piece].event;
    rp_course_clear(&course);
    return ok && (verdict->proof.beatable || rp_check_play(&verdict->findings, drift, err));
}

static bool check_level(inquiry *state, rp_error *err)
{
    rp_verdict *verdict = state->verdict;
    rp_findings *findings = &verdict->findings;
    double tolerance_ms = state->settings->tolerance_ms;
    if (!rp_check_form(findings, &state->analysis, err))
        return false;
    if (findings->count > 0)
        return true;
    state->duration_s = verdict->level.audio.duration_s;
    if (!listen(state, err))
        return false;
    bool has_foreign_onsets = state->has_fresh_onsets && rp_findings_have(findings, RP_CHECK_AUDIO_DIFFERENT);
    if (has_foreign_onsets)
        state->analysis.onsets.count = 0;
    if ((!state->is_grid_judged && !judge_grid(state, err)) ||
        !rp_check_layout(findings, &state->drift, tolerance_ms, state->duration_s, err) ||
        !check_play(verdict, &state->drift, err) || !rp_check_sounds(findings, err))
        return false;
    if (has_foreign_onsets)
        return true;
    if (state->analysis.onsets.count == 0 && (state->has_fresh_onsets || state->analysis.fingerprint))
        return rp_check_silence(findings, err);
    rp_fit fit = state->drift.fit;
    return rp_check_music(findings, &state->analysis, tolerance_ms, &fit, err) &&
           rp_timing_measure(&verdict->timing, &verdict->level, &state->analysis, fit,
                             verdict->listening == RP_LISTENING_COMPARED ? &verdict->alignment : NULL, err);
}

bool rp_verdict_reach(rp_verdict *verdict, const char *path, const rp_check_settings *settings,
                      rp_sound_files *songs, rp_error *err)
{
    *verdict = (rp_verdict){.name = rp_path_is_stream(path) ? "stdin" : path, .level = rp_level_empty()};
    verdict->findings = (rp_findings){.level = &verdict->level,
                                      .ignored = settings->ignored & ~(1U << RP_CHECK_FORM),
                                      .base = settings->base};
    inquiry state = {.verdict = verdict, .settings = settings, .songs = songs};
    bool ok = (read_level(verdict, path, settings->base, err) && check_level(&state, err)) ||
              rp_check_unreadable(&verdict->findings, err);
    rp_analysis_clear(&state.analysis);
    rp_drift_clear(&state.drift);
    for (size_t i = 0; i < verdict->findings.count; i++)
        verdict->warnings += rp_check_is_warning(verdict->findings.items[i].check);
    verdict->errors = verdict->findings.count - verdict->warnings;
    verdict->passes = verdict->errors == 0 && !(settings->strict && verdict->warnings > 0);
    return ok || rp_fail_in(err, "%s", verdict->name);
}

void rp_verdict_clear(rp_verdict *verdict)
{
    rp_findings_clear(&verdict->findings);
    rp_timing_clear(&verdict->timing);
    rp_proof_clear(&verdict->proof);
    rp_alignment_clear(&verdict->alignment);
    rp_level_clear(&verdict->level);
}
