/* hit_sounds.h - gives the player's device the sounds of a run as it goes on.
 *
 * Sound is prepared some hundredths of a second before it is heard, so a press that is dead on time comes too
 * late to be heard on time. Therefore, while a combo lasts, the next piece is sounded on trust. */
#ifndef RP_PLAY_HIT_SOUNDS_H
#define RP_PLAY_HIT_SOUNDS_H

#include "mix/kit.h"
#include "runtime/run.h"
#include "transport/player.h"

typedef struct hit_sounds {
    rp_player *player; /* borrowed, like the kit and the run */
    const rp_kit *kit;
    const rp_run *run;
    bool trusts_all; /* the run is known to be perfect */
    bool *sounded;   /* owned; one a piece */
} hit_sounds;

/* Set the other members first. */
bool hit_sounds_start(hit_sounds *a, rp_error *err);
void hit_sounds_clear(hit_sounds *a);
/* Call it after the player was paused or moved, which drops the sounds that it was given. */
void hit_sounds_resume(hit_sounds *a);
void hit_sounds_add_news(hit_sounds *a, const rp_news *news);
/* Call it every frame; the next must come within frame_s of the song. */
void hit_sounds_look_ahead(hit_sounds *a, double time_s, double frame_s);

#endif
