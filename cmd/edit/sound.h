/* sound.h - the editor's song: what is heard of it, and what is seen. */
#ifndef RP_EDIT_SOUND_H
#define RP_EDIT_SOUND_H

#include "edit/peak_cache.h"
#include "mix/score.h"
#include "transport/player.h"

#include <sys/stat.h>

/* Starts zeroed, but for the settings. */
typedef struct rp_edit_sound {
    double rate, latency_ms;
    bool has_metronome, has_event_sounds;

    char *path; /* NULL, like the song, if there is none */
    rp_song *song;
    struct stat status; /* of the file, when it was opened */
    rp_peak_cache peaks;
    rp_player *player;
    rp_kit *kit;
} rp_edit_sound;

/* In place of what was open, which a failure to open the file leaves. With a NULL path there is only a clock.
 */
bool rp_edit_sound_open(rp_edit_sound *sound, const char *path, rp_error *err);
/* Gives the player the clicks and event sounds that the settings ask for. */
bool rp_edit_sound_score(rp_edit_sound *sound, const rp_course *course, double duration_s, rp_error *err);
bool rp_edit_sound_changed_on_disk(const rp_edit_sound *sound);
void rp_edit_sound_close(rp_edit_sound *sound);

#endif
