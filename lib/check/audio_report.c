/* A song that is missing or has changed, in words, and the command that mends it. */
#include "check/checks.h"

#include "base/escape.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/number.h"
#include "base/path.h"
#include "level/paths.h"

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <string.h>

enum { MOST_FILES_HASHED = 32 };

static const char *const SOUND_EXTENSIONS[] = {"wav", "flac", "ogg",  "oga", "opus",
                                               "mp3", "aif",  "aiff", NULL};

static int is_sound_entry(const struct dirent *entry)
{
    return rp_names_find(SOUND_EXTENSIONS, rp_path_extension(entry->d_name)) >= 0;
}

static bool share_stem(const char *a, const char *b)
{
    size_t length = strlen(a) - strlen(rp_path_extension(a));
    return length == strlen(b) - strlen(rp_path_extension(b)) && strncmp(a, b, length) == 0;
}

static bool has_digest(const char *file, const rp_digest *wanted)
{
    rp_error ignored; /* a file that cannot be read is no candidate */
    rp_digest found;
    return wanted->hex[0] && rp_path_is_file(file) && rp_digest_file(file, &found, &ignored) &&
           strcmp(found.hex, wanted->hex) == 0;
}

/* A file in `folder` with the lost one's name in another format, or else with its hash. */
static bool find_stand_in(char **found, const char *folder, const char *lost_name, const rp_digest *wanted,
                          rp_error *err)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_sound_entry, alphasort);
    bool ok = count >= 0 || errno != ENOMEM || rp_fail_memory(err);
    for (int by_hash = 0; by_hash <= 1; by_hash++) {
        for (int i = 0; i < count && ok && !*found; i++) {
            char *file = rp_path_join(folder, entries[i]->d_name, err);
            ok = file;
            if (ok && (by_hash ? i < MOST_FILES_HASHED && has_digest(file, wanted)
                               : share_stem(entries[i]->d_name, lost_name)))
                *found = file;
            else
                free(file);
        }
    }
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    return ok;
}

static bool look_nearby(char **found, const rp_level *level, const char *file, rp_error *err)
{
    const char *level_folder = level->folder ? level->folder : ".", *name = file ? rp_path_name(file) : "";
    char *folder = file ? rp_path_folder(file, err) : rp_strdup(".", err);
    bool ok = folder && find_stand_in(found, folder, name, &level->audio.sha256, err) &&
              (*found || rp_path_same(folder, level_folder) ||
               find_stand_in(found, level_folder, name, &level->audio.sha256, err));
    free(folder);
    return ok;
}

static void write_repair(const rp_findings *findings, rp_text *fix, const char *file)
{
    rp_findings_write_fix(findings, fix, "rp-respeed", "--audio", file, NULL);
}

static rp_finding finding_about_audio(rp_check check, double time_s)
{
    rp_finding finding = rp_finding_at(check, time_s);
    finding.member = "audio";
    return finding;
}

bool rp_report_missing_audio(rp_findings *findings, const char *file, bool chose, const char *why,
                             rp_error *err)
{
    char *stand_in = NULL;
    if (!rp_findings_want(findings, RP_CHECK_AUDIO_MISSING, NULL))
        return true;
    rp_finding finding = finding_about_audio(RP_CHECK_AUDIO_MISSING, NAN);
    rp_text_add(&finding.message, why);
    if (!chose && !(file && rp_path_is_file(file)) && !look_nearby(&stand_in, findings->level, file, err)) {
        rp_text_clear(&finding.message);
        return false;
    }
    if (stand_in) {
        rp_text_printf(&finding.message, "; %s seems to have taken its place", stand_in);
        write_repair(findings, &finding.fix, stand_in);
    } else if (file && !chose) {
        if (!findings->path && !findings->base && !rp_path_is_file(file))
            rp_text_add(&finding.message, "; if the piped level is from another folder, give that as --base");
        rp_fix_write_restore(&finding.fix, file);
    }
    free(stand_in);
    return rp_findings_add(findings, &finding, err);
}

bool rp_report_pointer(rp_findings *findings, const char *file, bool is_same_file, rp_error *err)
{
    /* A bare name matches in any folder, so the command works from any. Commas would part two patterns. */
    char *pattern = rp_strdup(rp_path_name(file), err);
    if (!pattern)
        return false;
    for (char *special = pattern; (special = strpbrk(special, ",[]\\!#"));)
        *special = '?';
    rp_finding finding = finding_about_audio(RP_CHECK_AUDIO_MISSING, NAN);
    rp_text_printf(&finding.message, "%s is a Git LFS pointer%s, so its sound is needed", file,
                   is_same_file ? " and the level has no analysis" : " to another file than the level's");
    rp_text_add(&finding.fix, "git lfs pull --include ");
    rp_escape_shell(&finding.fix, pattern);
    free(pattern);
    return rp_findings_add(findings, &finding, err);
}

static rp_value *list_edits(const rp_alignment *alignment, rp_error *err)
{
    rp_value *list = rp_value_new(RP_VALUE_LIST);
    for (size_t i = 0; list && i < alignment->edits.count; i++) {
        const rp_audio_edit *edit = &alignment->edits.items[i];
        rp_value *object = RP_OBJECT({"kind", rp_value_of_text(rp_audio_edit_kind_names[edit->kind])},
                                     {"time", rp_value_rounded(edit->time_s, 3)},
                                     {"length", rp_value_rounded(edit->length_s, 4)},
                                     {"shift_ms", rp_value_rounded(1000 * edit->shift_s, 1)});
        if (!rp_list_add(list, object, err)) {
            rp_value_free(list);
            return NULL;
        }
    }
    return list;
}

static rp_value *list_stretches(const rp_alignment *alignment, rp_error *err)
{
    rp_value *list = rp_value_new(RP_VALUE_LIST);
    rp_stretched_span stretch;
    for (rp_stretch_cursor cursor = {0}; list && rp_change_next_stretch(alignment, &cursor, &stretch);) {
        rp_value *object = RP_OBJECT({"time", rp_value_rounded(stretch.start_s, 3)},
                                     {"length", rp_value_rounded(stretch.end_s - stretch.start_s, 3)},
                                     {"speed", rp_value_rounded(1 / stretch.ratio, 6)});
        if (!rp_list_add(list, object, err)) {
            rp_value_free(list);
            return NULL;
        }
    }
    return list;
}

/* No repair helps here. If the song took the place of the level's own, that may be had back. */
static bool report_other_song(rp_findings *findings, rp_finding *finding, const char *file, rp_error *err)
{
    char *own = findings->level->audio.path ? rp_level_find_audio(findings->level, err) : rp_strdup("", err);
    if (!own) {
        rp_text_clear(&finding->message);
        return false;
    }
    rp_text_add(&finding->message, "; " RP_OTHER_SONG_ADVICE);
    if (rp_path_same(own, file))
        rp_fix_write_restore(&finding->fix, file);
    free(own);
    return rp_findings_add(findings, finding, err);
}

/* When the first edit comes, or a change of tempo that spares the start. */
static double place_s(const rp_alignment *alignment, rp_change change)
{
    rp_stretched_span first;
    if (change == RP_CHANGE_EDITED)
        return alignment->edits.items[0].time_s;
    bool starts_late = change == RP_CHANGE_STRETCHED &&
                       rp_change_next_stretch(alignment, &(rp_stretch_cursor){0}, &first) &&
                       first.start_s > alignment->excerpts.items[0].start_s;
    return starts_late ? first.start_s : NAN;
}

bool rp_report_alignment(rp_findings *findings, const char *file, const rp_alignment *alignment,
                         double tolerance_ms, rp_error *err)
{
    static const rp_check checks[] = {[RP_CHANGE_SHIFTED] = RP_CHECK_AUDIO_SHIFTED,
                                      [RP_CHANGE_STRETCHED] = RP_CHECK_AUDIO_STRETCHED,
                                      [RP_CHANGE_EDITED] = RP_CHECK_AUDIO_EDITED,
                                      [RP_CHANGE_DIFFERENT] = RP_CHECK_AUDIO_DIFFERENT};
    rp_change change = rp_change_of(alignment, tolerance_ms);
    if (change == RP_CHANGE_NONE)
        return true;
    bool is_edited = change == RP_CHANGE_EDITED, may_stretch = is_edited || change == RP_CHANGE_STRETCHED;
    rp_finding finding = finding_about_audio(checks[change], rp_round(place_s(alignment, change), 3));
    if ((is_edited && !rp_object_put(&finding.details, "edits", list_edits(alignment, err), err)) ||
        (may_stretch && !rp_object_put(&finding.details, "stretches", list_stretches(alignment, err), err))) {
        rp_value_free(finding.details);
        return false;
    }
    rp_text_printf(&finding.message, "%s ", rp_path_is_stream(file) ? "stdin" : file);
    rp_change_describe(&finding.message, alignment, change);
    if (change == RP_CHANGE_DIFFERENT)
        return report_other_song(findings, &finding, file, err);
    double start_shift_s = rp_change_start_shift_s(alignment);
    rp_finding_add_figure(
        &finding, "shift_ms",
        rp_round(1000 * (is_edited ? alignment->edits.items[0].shift_s : start_shift_s), 1));
    if (is_edited)
        rp_finding_add_figure(&finding, "start_shift_ms", rp_round(1000 * start_shift_s, 1));
    if (may_stretch) {
        rp_finding_add_figure(&finding, "ratio", rp_round(rp_alignment_ratio(alignment), 6));
        rp_finding_add_figure(&finding, "speed", rp_round(1 / rp_alignment_ratio(alignment), 6));
    }
    write_repair(findings, &finding.fix, file);
    return rp_findings_add(findings, &finding, err);
}
