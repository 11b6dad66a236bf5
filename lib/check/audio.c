/* The audio- checks: is the song there, and does it still keep the level's time? */
#include "check/checks.h"

#include "base/memory.h"
#include "base/path.h"
#include "beat/beat.h"
#include "level/paths.h"
#include "sync/compare.h"

#include <string.h>

static bool judge_grid(rp_checking *checking, rp_error *err)
{
    rp_drift_clear(&checking->drift);
    return rp_drift_find(&checking->drift, checking->findings, &checking->analysis,
                         checking->settings->tolerance_ms, err);
}

static bool take_onsets(rp_checking *checking, const rp_sound_file *song, rp_error *err)
{
    rp_analysis *analysis = &checking->analysis;
    size_t count = song->heard.onsets.count;
    if (!RP_RESERVE(analysis->onsets.items, analysis->onsets.capacity, count, err))
        return false;
    for (size_t i = 0; i < count; i++)
        analysis->onsets.items[i] = song->heard.onsets.items[i];
    analysis->onsets.count = count;
    rp_tempo_clear(&analysis->tempo);
    checking->has_fresh_onsets = true;
    return true;
}

static bool is_own(const rp_sound_file *song, const rp_level *level)
{
    return strcmp(song->sha256.hex, level->audio.sha256.hex) == 0;
}

static bool compare(rp_checking *checking, const char *file, const rp_sound_file *song, rp_error *err)
{
    rp_verdict *verdict = checking->verdict;
    const rp_level *level = checking->level;
    const char *fingerprint = checking->analysis.fingerprint;
    verdict->audio_test = fingerprint ? RP_AUDIO_BY_FINGERPRINT : RP_AUDIO_BY_ONSETS;
    if (checking->duration_s <= 0)
        checking->duration_s = song->sound.duration_s;
    if (fingerprint) {
        if (!rp_sync_align(&verdict->alignment, &song->sound, fingerprint, &level->audio, err))
            return false;
    } else if (is_own(song, level) ||
               !rp_fit_says_other_song(rp_fit_tempo(&level->tempo, &checking->analysis), &level->audio,
                                       song->sound.duration_s)) {
        checking->duration_s = song->sound.duration_s;
        return true;
    }
    return rp_report_alignment(checking->findings, file, &verdict->alignment,
                               checking->settings->tolerance_ms, err);
}

static bool report_missing(rp_checking *checking, const char *file, rp_error *err)
{
    rp_error why = *err;
    return !why.out_of_memory &&
           rp_report_missing_audio(checking->findings, file, checking->settings->audio, why.message, err);
}

/* Decodes the song once, as deeply as the level needs, and judges the grid by what is then known. */
static bool listen_to(rp_checking *checking, const char *file, rp_sound_file *song, rp_error *err)
{
    rp_findings *findings = checking->findings;
    rp_analysis *analysis = &checking->analysis;
    bool is_same_file = is_own(song, checking->level);
    if (checking->settings->audio && !is_same_file && !rp_beat_renew_analysis(analysis, checking->level, err))
        return false;
    bool wants_onsets = rp_findings_want(findings, RP_CHECK_TEMPO_DRIFT, NULL) ||
                        rp_findings_want(findings, RP_CHECK_OFF_MUSIC, NULL);
    bool needs_onsets =
        !analysis->fingerprint && (!is_same_file || (wants_onsets && analysis->onsets.count == 0));
    if (!judge_grid(checking, err))
        return false;
    bool needs_beats = needs_onsets ? rp_drift_is_wanted(findings) : checking->drift.needs_tracker;
    rp_hearing depth = needs_beats ? RP_HEAR_BEATS : needs_onsets ? RP_HEAR_ONSETS : RP_HEAR_ENVELOPE;
    if (is_same_file && !needs_onsets) {
        checking->verdict->audio_test = RP_AUDIO_BY_HASH;
        if (!needs_beats || song->is_pointer)
            return true;
        if (!rp_sound_file_hear(checking->songs, song, depth, err))
            return !err->out_of_memory;
    } else if (song->is_pointer) {
        return rp_report_pointer(findings, file, is_same_file, err);
    } else if (!rp_sound_file_hear(checking->songs, song, depth, err)) {
        return report_missing(checking, file, err);
    } else if ((needs_onsets && !take_onsets(checking, song, err)) || !compare(checking, file, song, err)) {
        return false;
    }
    if (needs_onsets && rp_findings_have(findings, RP_CHECK_AUDIO_DIFFERENT))
        analysis->onsets.count = 0; /* they are another song's */
    if (needs_onsets && !judge_grid(checking, err))
        return false;
    /* After a finding, the sound is not the one that the onsets are of. */
    return findings->count > 0 || !checking->drift.needs_tracker ||
           (rp_tempo_copy(&analysis->tempo, &song->heard.tempo, err) && judge_grid(checking, err));
}

bool rp_check_audio(rp_checking *checking, rp_error *err)
{
    const rp_level *level = checking->level;
    const char *chosen = checking->settings->audio;
    if (checking->settings->is_quick || (!chosen && !level->audio.present))
        return judge_grid(checking, err);
    if (!chosen && !level->audio.path)
        return rp_report_missing_audio(checking->findings, NULL, false,
                                       "the level does not say where its audio is: give --audio FILE", err) &&
               judge_grid(checking, err);
    char *file = chosen ? rp_strdup(chosen, err) : rp_level_find_audio(level, err);
    if (!file)
        return false;
    /* A level must not make us wait on a pipe or read a device. */
    bool may_open = chosen || rp_path_is_file(file) || rp_fail(err, "%s: there is no such file", file);
    rp_sound_file *song = may_open ? rp_sound_files_hold(checking->songs, file, err) : NULL;
    bool ok = song ? listen_to(checking, file, song, err)
                   : report_missing(checking, file, err) && judge_grid(checking, err);
    rp_sound_files_release(checking->songs, song);
    free(file);
    return ok;
}
