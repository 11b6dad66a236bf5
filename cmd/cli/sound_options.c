#include "cli/sound_options.h"

#include "base/memory.h"
#include "base/path.h"
#include "check/song.h"
#include "cli/report.h"
#include "level/paths.h"

bool rp_sound_options_find_song(const rp_sound_options *sound, const rp_level *level, char **path,
                                rp_error *err)
{
    *path = NULL;
    if (sound->audio_path) {
        *path = rp_strdup(sound->audio_path, err);
        return *path != NULL;
    }
    if (!level->audio.path)
        return true;
    *path = rp_level_find_audio(level, err);
    return *path &&
           (rp_path_is_file(*path) ||
            rp_fail(err, "%s: the level's song is not there; say where it is with --audio FILE", *path));
}

bool rp_sound_options_check_song(const rp_sound_options *sound, const rp_level *level, const char *level_path,
                                 rp_error *err)
{
    return rp_expect_song_at(level, level_path, sound->audio_path, err) ||
           (sound->audio_path && rp_cli_remark_on(err));
}

rp_kit *rp_sound_options_kit(const rp_sound_options *sound, const rp_level *level, int rate_hz, rp_error *err)
{
    rp_kit *kit = rp_kit_new(rate_hz, err);
    bool ok = kit != NULL;
    for (size_t i = 0; ok && i < sound->sounds.count; i++)
        ok = rp_kit_assign(kit, level, sound->sounds.items[i], err) || rp_fail_in(err, "--sound");
    if (ok && rp_kit_learn(kit, level, err))
        return kit;
    rp_kit_free(kit);
    return NULL;
}
