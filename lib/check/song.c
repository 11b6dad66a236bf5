#include "check/song.h"

#include "base/path.h"
#include "level/paths.h"
#include "sync/compare.h"

#include <stdlib.h>
#include <string.h>

bool rp_expect_song(const rp_level *level, const char *level_path, rp_input *sound, rp_error *err)
{
    const char *expected = level->audio.sha256.hex;
    rp_digest pointed_to;
    err->out_of_memory = false;
    bool ok = rp_digest_of_lfs_pointer(sound, &pointed_to)
                  ? !*expected || strcmp(pointed_to.hex, expected) == 0 ||
                        rp_fail(err,
                                "%s: is a Git LFS pointer to another file than the level was made for: "
                                "run git lfs pull, so that it can be heard",
                                sound->name)
                  : rp_sync_expect_unchanged(level, level_path, sound, err);
    return ok || rp_fail_in(err, "%s", rp_path_is_stream(level_path) ? "stdin" : level_path);
}

bool rp_expect_song_at(const rp_level *level, const char *level_path, const char *song_path, rp_error *err)
{
    if (!song_path && !level->audio.path)
        return true;
    char *own = song_path ? NULL : rp_level_find_audio(level, err);
    const char *path = song_path ? song_path : own;
    rp_input sound = {0};
    bool ok = path && (rp_path_is_stream(path) || !rp_path_is_file(path) ||
                       (rp_input_open(&sound, path, err) && rp_expect_song(level, level_path, &sound, err)));
    rp_input_close(&sound);
    free(own);
    return ok;
}
