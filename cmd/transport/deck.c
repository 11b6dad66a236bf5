#include "transport/deck.h"

#include "base/memory.h"
#include "mix/sounds.h"

#include <math.h>
#include <rubberband/rubberband-c.h>
#include <string.h>

#define CHUNK_FRAMES 256

struct rp_deck {
    const rp_song *song;
    int64_t position;           /* in the song */
    int64_t loop_from, loop_to; /* loop_to is INT64_MAX with no loop */
    RubberBandState stretcher;  /* NULL at speed 1 */
};

bool rp_playhead_loops(const rp_playhead *playhead)
{
    return playhead->loop_to_s > playhead->loop_from_s && playhead->loop_to_s > playhead->from_s;
}

double rp_playhead_time_s(const rp_playhead *playhead, double elapsed_s)
{
    double time_s = playhead->from_s + elapsed_s * playhead->speed;
    if (!rp_playhead_loops(playhead) || time_s < playhead->loop_to_s)
        return time_s;
    return playhead->loop_from_s +
           fmod(time_s - playhead->loop_to_s, playhead->loop_to_s - playhead->loop_from_s);
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static void read_song(rp_deck *deck, float *samples, size_t frames)
{
    while (frames > 0) {
        if (deck->position >= deck->loop_to)
            deck->position = deck->loop_from;
        size_t count = smaller(frames, (size_t)deck->loop_to - (size_t)deck->position);
        rp_song_read(deck->song, deck->position, samples, count);
        deck->position += (int64_t)count;
        samples += count * RP_MIX_CHANNELS;
        frames -= count;
    }
}

static void feed_stretcher(rp_deck *deck)
{
    float samples[CHUNK_FRAMES * RP_MIX_CHANNELS], left[CHUNK_FRAMES], right[CHUNK_FRAMES];
    read_song(deck, samples, CHUNK_FRAMES);
    for (size_t i = 0; i < CHUNK_FRAMES; i++) {
        left[i] = samples[2 * i];
        right[i] = samples[2 * i + 1];
    }
    rubberband_process(deck->stretcher, (const float *const[]){left, right}, CHUNK_FRAMES, false);
}

/* With NULL samples, the frames are dropped. */
static void read_stretched(rp_deck *deck, float *samples, size_t frames)
{
    float left[CHUNK_FRAMES], right[CHUNK_FRAMES];
    for (size_t done = 0; done < frames;) {
        while (rubberband_available(deck->stretcher) <= 0)
            feed_stretcher(deck);
        size_t ready = (size_t)rubberband_available(deck->stretcher);
        size_t wanted = smaller(smaller(frames - done, ready), CHUNK_FRAMES);
        size_t count = rubberband_retrieve(deck->stretcher, (float *const[]){left, right}, wanted);
        for (size_t i = 0; samples && i < count; i++) {
            samples[2 * (done + i)] = left[i];
            samples[2 * (done + i) + 1] = right[i];
        }
        done += count;
    }
}

static void start_stretcher(rp_deck *deck, int rate_hz, double speed)
{
    /* The faster engine smears chords. With the short window the finer one costs no more. */
    RubberBandOptions options = RubberBandOptionProcessRealTime | RubberBandOptionEngineFiner |
                                RubberBandOptionWindowShort | RubberBandOptionChannelsTogether;
    deck->stretcher = rubberband_new(rate_hz, RP_MIX_CHANNELS, options, 1 / speed, 1);
    deck->position -= rubberband_get_preferred_start_pad(deck->stretcher);
    read_stretched(deck, NULL, rubberband_get_start_delay(deck->stretcher));
}

rp_deck *rp_deck_new(const rp_song *song, int rate_hz, const rp_playhead *playhead, rp_error *err)
{
    rp_deck *deck = rp_alloc(1, sizeof *deck, err);
    if (!deck)
        return NULL;
    *deck = (rp_deck){song, llround(playhead->from_s * rate_hz), llround(playhead->loop_from_s * rate_hz),
                      rp_playhead_loops(playhead) ? llround(playhead->loop_to_s * rate_hz) : INT64_MAX, NULL};
    if (song && playhead->speed != 1)
        start_stretcher(deck, rate_hz, playhead->speed);
    return deck;
}

void rp_deck_free(rp_deck *deck)
{
    if (deck && deck->stretcher)
        rubberband_delete(deck->stretcher);
    free(deck);
}

void rp_deck_read(rp_deck *deck, float *samples, size_t frames)
{
    if (!deck->song)
        memset(samples, 0, frames * RP_MIX_CHANNELS * sizeof *samples);
    else if (deck->stretcher)
        read_stretched(deck, samples, frames);
    else
        read_song(deck, samples, frames);
}
