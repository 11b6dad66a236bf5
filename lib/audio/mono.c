/* mono.c - hand a recording to a sink in blocks, decoding ahead on a second thread. */
#include "audio/convert.h"
#include "base/parallel.h"

#include <pthread.h>
#include <stdlib.h>

enum { SLOT_COUNT = 8 };

typedef struct slot {
    float samples[RP_MONO_BLOCK_FRAMES];
    size_t count;
    double progress;
    bool has_failed;
} slot;

/* A ring: the decoder owns the slots from filled to emptied, the sink the others. */
typedef struct stream {
    rp_audio *audio;
    rp_converter *converter;
    rp_error decoder_error;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t filled, emptied;
    bool is_stopped;
    slot slots[SLOT_COUNT];
} stream;

/* Returns whether more is to come. */
static bool fill(stream *ring, slot *next)
{
    next->has_failed = !rp_converter_read(ring->converter, next->samples, RP_MONO_BLOCK_FRAMES, &next->count,
                                          &ring->decoder_error);
    next->progress = rp_audio_progress(ring->audio);
    return !next->has_failed && next->count > 0;
}

static void *decode_ahead(void *context)
{
    stream *ring = context;
    bool has_more = true;
    pthread_mutex_lock(&ring->lock);
    while (has_more && !ring->is_stopped) {
        if (ring->filled - ring->emptied == SLOT_COUNT) {
            pthread_cond_wait(&ring->changed, &ring->lock);
            continue;
        }
        pthread_mutex_unlock(&ring->lock);
        has_more = fill(ring, &ring->slots[ring->filled % SLOT_COUNT]);
        pthread_mutex_lock(&ring->lock);
        ring->filled++;
        pthread_cond_signal(&ring->changed);
    }
    pthread_mutex_unlock(&ring->lock);
    return NULL;
}

/* Gives back the slots before this one and waits for it. */
static const slot *await_slot(stream *ring, size_t index)
{
    pthread_mutex_lock(&ring->lock);
    ring->emptied = index;
    pthread_cond_signal(&ring->changed);
    while (ring->filled == index)
        pthread_cond_wait(&ring->changed, &ring->lock);
    pthread_mutex_unlock(&ring->lock);
    return &ring->slots[index % SLOT_COUNT];
}

static void stop_decoder(stream *ring, pthread_t decoder)
{
    pthread_mutex_lock(&ring->lock);
    ring->is_stopped = true;
    pthread_cond_signal(&ring->changed);
    pthread_mutex_unlock(&ring->lock);
    pthread_join(decoder, NULL);
}

static bool drain(stream *ring, bool is_threaded, rp_mono_sink *sink, void *context, rp_error *err)
{
    for (size_t index = 0;; index++) {
        if (!is_threaded)
            fill(ring, &ring->slots[0]);
        const slot *next = is_threaded ? await_slot(ring, index) : &ring->slots[0];
        if (next->has_failed) {
            *err = ring->decoder_error;
            return false;
        }
        if (next->count == 0)
            return true;
        rp_mono_block block = {next->samples, next->count, (int64_t)index * RP_MONO_BLOCK_FRAMES,
                               next->progress};
        if (!rp_may_go_on(err) || !sink(context, &block, err))
            return false;
    }
}

bool rp_mono_stream(rp_audio *audio, int rate_hz, rp_mono_sink *sink, void *context, rp_error *err)
{
    stream *ring = calloc(1, sizeof *ring);
    if (!ring)
        return rp_fail_memory(err);
    ring->audio = audio;
    ring->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    ring->changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    ring->converter = rp_converter_new_rough(audio, rate_hz, 1, err);

    /* If no thread can be had, this one does both jobs. */
    pthread_t decoder;
    bool is_threaded =
        ring->converter && rp_thread_count() > 1 && pthread_create(&decoder, NULL, decode_ahead, ring) == 0;
    bool ok = ring->converter && drain(ring, is_threaded, sink, context, err);
    if (is_threaded)
        stop_decoder(ring, decoder);

    rp_converter_free(ring->converter);
    pthread_cond_destroy(&ring->changed);
    pthread_mutex_destroy(&ring->lock);
    free(ring);
    return ok;
}
