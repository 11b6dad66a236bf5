#include "edit/sound.h"

#include "base/memory.h"
#include "base/path.h"
#include "mix/score.h"

bool rp_edit_sound_open(rp_edit_sound *sound, const char *path, rp_error *err)
{
    char *own_path = path ? rp_strdup(path, err) : NULL;
    rp_song *song = own_path ? rp_song_open(own_path, err) : NULL;
    if (path && !song) {
        free(own_path);
        return false;
    }
    rp_edit_sound_close(sound);
    sound->path = own_path;
    sound->song = song;
    sound->peaks.song = song;
    if (own_path)
        stat(own_path, &sound->status);
    sound->player = rp_player_new(song, err);
    if (!sound->player)
        return false;
    rp_player_set_latency(sound->player, sound->latency_ms);
    sound->kit = rp_kit_new(rp_player_rate_hz(sound->player), err);
    return sound->kit && rp_player_set_rate(sound->player, sound->rate, err);
}

bool rp_edit_sound_score(rp_edit_sound *sound, const rp_course *course, double duration_s, rp_error *err)
{
    const rp_level *level = course->level;
    rp_score score = {0};
    bool ok = (!sound->has_event_sounds || (rp_kit_learn(sound->kit, level, err) &&
                                            rp_score_add_events(&score, sound->kit, course, err))) &&
              (!sound->has_metronome ||
               rp_score_add_metronome(&score, sound->kit, &level->tempo, 0, duration_s, err));
    rp_score_sort(&score);
    rp_player_set_score(sound->player, &score);
    return ok;
}

bool rp_edit_sound_changed_on_disk(const rp_edit_sound *sound)
{
    struct stat now;
    const struct stat *then = &sound->status;
    return sound->path && stat(sound->path, &now) == 0 &&
           (now.st_ino != then->st_ino || now.st_size != then->st_size ||
            now.st_mtim.tv_sec != then->st_mtim.tv_sec || now.st_mtim.tv_nsec != then->st_mtim.tv_nsec);
}

void rp_edit_sound_close(rp_edit_sound *sound)
{
    rp_player_free(sound->player);
    rp_kit_free(sound->kit);
    rp_peak_cache_clear(&sound->peaks);
    rp_song_close(sound->song);
    free(sound->path);
    sound->player = NULL;
    sound->kit = NULL;
    sound->song = NULL;
    sound->path = NULL;
}
