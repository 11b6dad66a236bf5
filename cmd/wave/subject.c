/* subject.c - let content decide between audio and a level. */
#include "wave/subject.h"

#include "document/document.h"
#include "level/paths.h"

#include <stdlib.h>
#include <string.h>

static bool open_levels_audio(subject *given, const char *audio_path, rp_error *err)
{
    if (audio_path)
        return rp_input_open(&given->audio, audio_path, err);
    if (!given->level.audio.path)
        return true;
    given->audio_path = rp_level_find_audio(&given->level, err);
    if (!given->audio_path)
        return false;
    if (rp_input_open(&given->audio, given->audio_path, err))
        return true;
    rp_error cause = *err;
    return rp_fail(err, "%s: audio.path: %s; name the song with --audio FILE", given->name, cause.message);
}

bool subject_open(subject *given, const char *path, const char *audio_path, const char *base, rp_error *err)
{
    *given = (subject){.level = rp_level_empty()};
    if (!rp_input_open(&given->audio, path, err))
        return false;
    given->name = given->audio.name;
    /* A level with something before its first brace is best explained by the reader of levels. */
    given->is_level = rp_input_is_json(&given->audio) || strstr(given->audio.head, "\"rp-level\"");
    if (!given->is_level)
        return !audio_path || rp_fail(err, "%s: is not a level, so it takes no --audio", given->name);
    bool ok = rp_level_read(&given->level, &given->audio, base, err);
    rp_input_close(&given->audio);
    return ok && open_levels_audio(given, audio_path, err);
}

bool subject_has_audio(const subject *given)
{
    return given->audio.name != NULL;
}

bool subject_require_audio(const subject *given, rp_error *err)
{
    return subject_has_audio(given) ||
           rp_fail(err, "%s: has no audio.path; name the song with --audio FILE", given->name);
}

bool subject_read_peaks(subject *given, const rp_peaks_config *config, rp_peaks *peaks, rp_error *err)
{
    rp_audio *audio = subject_require_audio(given, err) ? rp_audio_open_input(&given->audio, err) : NULL;
    bool ok = audio && rp_peaks_read(peaks, audio, config, err);
    rp_audio_close(audio);
    return ok;
}

bool subject_make_level(subject *given, const rp_peaks *peaks, const char *piped_path, rp_error *err)
{
    const char *path = piped_path ? piped_path : given->audio.path;
    rp_recording *recording = &given->level.audio;
    *recording = (rp_recording){.present = true,
                                .duration_s = rp_peaks_duration_s(peaks),
                                .sample_rate_hz = peaks->info.rate_hz,
                                .channels = peaks->info.channels};
    return rp_digest_input(&given->audio, &recording->sha256, err) &&
           (!path || rp_level_set_audio_path(&given->level, path, err));
}

void subject_close(subject *given)
{
    rp_input_close(&given->audio);
    rp_level_clear(&given->level);
    free(given->audio_path);
    *given = (subject){0};
}
