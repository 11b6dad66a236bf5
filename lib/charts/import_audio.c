/* import_audio.c - ties an imported level to its recording. */
#include "base/memory.h"
#include "base/output.h"
#include "base/path.h"
#include "beat/beat.h"
#include "charts/intake.h"
#include "level/paths.h"
#include "sync/compare.h"

#include <string.h>
#include <sys/stat.h>

enum { SUFFIX_STEP = 8, LONGEST_SUFFIX = 16 };

/* On a level of its own, because an analysis would replace the chart's tempo map. */
static bool listen(rp_level *level, rp_input *input, rp_error *err)
{
    rp_beat_config config = rp_beat_defaults();
    config.bpm = 0;
    rp_level heard = rp_level_empty();
    bool ok =
        rp_beat_analyse(&heard, input, &config, NULL, err) &&
        (rp_level_member(level, "analysis") ||
         rp_level_set_member(level, "analysis", rp_value_clone(rp_level_member(&heard, "analysis")), err));
    if (ok) {
        rp_recording recording = heard.audio;
        recording.path = level->audio.path;
        recording.members = level->audio.members;
        level->audio = recording;
    }
    rp_level_clear(&heard);
    return ok;
}

bool rp_import_set_audio(rp_level *level, rp_input *song, rp_error *err)
{
    return rp_sync_expect_unchanged(level, NULL, song, err) && listen(level, song, err) &&
           (!song->path || rp_level_set_audio_path(level, song->path, err));
}

/* Of a name from a pack, only its last part is used. Many packs have an audio.mp3, so a name that another
 * file has taken gets the start of the song's hash. */
static char *choose_path(const rp_import *import, const rp_digest *digest, const char *folder, bool *is_there,
                         rp_error *err)
{
    const char *name = rp_path_name(import->song_path);
    name = rp_path_is_named_as_sound(name) && *name != '.' && !strpbrk(name, "\\\n") ? name : "song.audio";
    const char *extension = rp_path_extension(name);
    int stem = (int)(extension - name) - 1;
    for (int digits = 0; digits <= LONGEST_SUFFIX; digits += SUFFIX_STEP) {
        char *path = rp_format(err, "%s/%.*s%s%.*s.%s", folder, stem, name, digits ? "-" : "", digits,
                               digest->hex, extension);
        struct stat status;
        rp_digest found;
        *is_there = path && lstat(path, &status) == 0;
        if (!*is_there || (rp_path_is_file(path) && rp_digest_file(path, &found, err) &&
                           strcmp(found.hex, digest->hex) == 0))
            return path;
        free(path);
    }
    rp_error_set(err, "cannot unpack %s: other files have its name", name);
    return NULL;
}

static bool unpack_song(rp_import *import, rp_level *level, const char *folder, rp_error *err)
{
    bool is_there = false;
    rp_output output = {0};
    char *path = choose_path(import, &level->audio.sha256, folder, &is_there, err);
    bool ok = path && rp_level_set_audio_path(level, path, err) &&
              (is_there ||
               (rp_output_create(&output, path, err) && rp_output_add(&output, &import->packed_song, err)));
    output.must_be_new = true;
    ok = ok && (is_there || rp_output_commit(&output, err));
    rp_output_discard(&output);
    if (ok && !is_there)
        rp_remarks_add(&import->remarks, "unpacked the song as %s", import->unpacked_path = path);
    else
        free(path);
    return ok;
}

bool rp_import_find_audio(rp_import *import, rp_level *level, const char *folder, rp_error *err)
{
    if (level->audio.present || !import->audio_name)
        return true;
    rp_error fault = {0};
    rp_input song = {0};
    bool is_set = import->song_path && rp_import_open_song(import, &song, &fault) &&
                  rp_import_set_audio(level, &song, &fault);
    rp_input_close(&song);
    if (!import->song_path)
        rp_remarks_add(&import->remarks, "the chart's audio, \"%s\", is not beside it: give --audio FILE",
                       import->audio_name);
    else if (!is_set)
        rp_remarks_add(&import->remarks, "left out the audio: %s", fault.message);
    if (fault.out_of_memory)
        return rp_fail_memory(err);
    return (!is_set || !import->is_packed || unpack_song(import, level, folder, err)) &&
           rp_remarks_ok(&import->remarks, err);
}
