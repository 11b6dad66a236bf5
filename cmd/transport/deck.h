/* deck.h - reads a song from a time onwards, round a loop, at any speed with the pitch kept. */
#ifndef RP_TRANSPORT_DECK_H
#define RP_TRANSPORT_DECK_H

#include "transport/song.h"

/* Where playing starts in a song, how fast it moves, and where it loops. */
typedef struct rp_playhead {
    double from_s, speed;
    double loop_from_s, loop_to_s; /* no loop unless loop_to_s is after both from_s and loop_from_s */
} rp_playhead;

bool rp_playhead_loops(const rp_playhead *playhead);
/* The time in the song after following the playhead for elapsed_s. */
double rp_playhead_time_s(const rp_playhead *playhead, double elapsed_s);

typedef struct rp_deck rp_deck;

/* Borrows the song; with NULL, the deck gives silence. */
rp_deck *rp_deck_new(const rp_song *song, int rate_hz, const rp_playhead *playhead, rp_error *err);
/* Harmless on NULL. */
void rp_deck_free(rp_deck *deck);
/* The next frames, in interleaved stereo. At speed 1 they are the song's own. */
void rp_deck_read(rp_deck *deck, float *samples, size_t frames);

#endif
