/* player.h - plays a song with a score of sounds, and tells the time by the sound device.
 * With no device it keeps the same time in silence. It is for one thread, and leaves signals alone.
 * Time runs before 0 and past the end of the song, in silence: the caller decides when to stop. */
#ifndef RP_TRANSPORT_PLAYER_H
#define RP_TRANSPORT_PLAYER_H

#include "mix/mixer.h"
#include "transport/song.h"

#define RP_PLAYER_MIN_RATE 0.25
#define RP_PLAYER_MAX_RATE 2

/* Seconds on a steady clock with no fixed origin. */
double rp_wall_s(void);

typedef struct rp_player rp_player;

/* Paused at time 0. Borrows the song, which may be NULL or still decoding. */
rp_player *rp_player_new(const rp_song *song, rp_error *err);
/* Harmless on NULL. Free it before its song and its sounds. */
void rp_player_free(rp_player *player);

/* Why nothing can be heard, or NULL if there is a sound device. */
const char *rp_player_why_silent(const rp_player *player);
/* The rate that sounds must have: give it to rp_kit_new. */
int rp_player_rate_hz(const rp_player *player);

/* The moment of the song that the listener is answering now, so that a tap read now falls where it was meant.
 * It moves smoothly, and goes back only at a seek or the end of a loop. */
double rp_player_time_s(rp_player *player);
/* The moment of the song up to which sound has gone to the device: too late for rp_player_strike. */
double rp_player_sent_s(rp_player *player);
/* See latency.h. NAN counts as 0. */
void rp_player_set_latency(rp_player *player, double latency_ms);

bool rp_player_is_playing(const rp_player *player);
void rp_player_pause(rp_player *player);
/* These fail only for want of memory, and then leave the player paused. */
bool rp_player_play(rp_player *player, rp_error *err);
bool rp_player_seek(rp_player *player, double time_s, rp_error *err);
/* Clamped to the range above. The pitch is kept. */
bool rp_player_set_rate(rp_player *player, double rate, rp_error *err);
/* Playing that reaches to_s goes on from from_s, with no gap. An empty range ends the looping. */
bool rp_player_set_loop(rp_player *player, double from_s, double to_s, rp_error *err);

/* Takes the score in place of the one before, and zeroes *score. It may be called while playing. */
void rp_player_set_score(rp_player *player, rp_score *score);
/* One more sound at its time in the music, or at once if that has passed. A pause or a seek drops it. */
void rp_player_strike(rp_player *player, rp_strike strike);
/* Ends the sustained sounds. */
void rp_player_release(rp_player *player);
/* A sound now, playing or paused. */
void rp_player_sound(rp_player *player, const rp_clip *clip);

#endif
