/* import_audio.c - ties an imported level to its recording. */
#include "base/memory.h"
#include "base/path.h"
#include "beat/beat.h"
#include "charts/import.h"
#include "level/paths.h"
#include "sync/compare.h"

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

bool rp_import_set_audio(rp_level *level, const char *path, rp_error *err)
{
    rp_input input;
    bool ok = rp_input_open(&input, path, err) && rp_input_spool(&input, err) &&
              rp_sync_expect_unchanged(level, NULL, &input, err) && listen(level, &input, err) &&
              (!input.path || rp_level_set_audio_path(level, path, err));
    rp_input_close(&input);
    return ok;
}

bool rp_import_find_audio(rp_import *import, rp_level *level, const char *folder, rp_error *err)
{
    if (level->audio.present || !import->audio_name)
        return true;
    char *path = rp_path_join(folder, import->audio_name, err);
    if (!path)
        return false;
    rp_error fault = {0};
    if (!rp_path_is_file(path) || rp_path_is_stream(path))
        rp_remarks_add(&import->remarks, "the chart's audio, \"%s\", is not beside it: give --audio FILE",
                       import->audio_name);
    else if (!rp_import_set_audio(level, path, &fault))
        rp_remarks_add(&import->remarks, "left out the audio: %s", fault.message);
    free(path);
    return fault.out_of_memory ? rp_fail_memory(err) : rp_remarks_ok(&import->remarks, err);
}
