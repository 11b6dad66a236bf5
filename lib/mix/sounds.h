/* sounds.h - the built-in sounds, synthesised at any rate.
 * Each starts at full strength on its first frame, so that its place in the music is plain to the ear. */
#ifndef RP_MIX_SOUNDS_H
#define RP_MIX_SOUNDS_H

#include "audio/clip.h"

/* Every clip and block of frames in this folder is interleaved stereo. */
#define RP_MIX_CHANNELS 2

typedef enum rp_sound {
    RP_SOUND_RED, /* a block or the start of a hold, in each colour */
    RP_SOUND_BLUE,
    RP_SOUND_GREEN,
    RP_SOUND_BLACK,
    RP_SOUND_SUSTAIN, /* repeated while a hold lasts */
    RP_SOUND_JUMP,
    RP_SOUND_PAD,
    RP_SOUND_SHOT,
    RP_SOUND_IMPACT, /* a shot arrives */
    RP_SOUND_BOSS,
    RP_SOUND_CHECKPOINT,
    RP_SOUND_CUE,
    RP_SOUND_MISS,
    RP_SOUND_FALL,
    RP_SOUND_BEAT, /* the metronome */
    RP_SOUND_BAR,
    RP_SOUND_SPIKE,
    RP_SOUND_SLIDE,
    RP_SOUND_SCRAPE, /* repeated while a slide lasts */
    RP_SOUND_SPRING,
    RP_SOUND_ENEMY,
    RP_SOUND_COIN,
    RP_SOUND_WARNING, /* a boss announces an attack */
    RP_SOUND_COUNT
} rp_sound;

/* NULL-terminated, in the order of rp_sound. */
extern const char *const rp_sound_names[];

/* The caller clears *clip. */
bool rp_sound_render(rp_clip *clip, rp_sound sound, int rate_hz, rp_error *err);

#endif
