#include "sync/probe.h"

#include "base/memory.h"
#include "base/number.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum {
    WORD_FRAMES = 8,
    PADDING_FRAMES = RP_PROBE_FRAMES,
    PHASES = 3, /* starts that are tried within a frame */
    SHORTLIST = RP_PROBE_HITS
};

typedef struct place {
    int distance;
    long frame;
    double start_s;
} place;

static uint8_t rises_of(const rp_moment *moment)
{
    unsigned bits = 0;
    for (int band = 0; band < RP_ENVELOPE_BANDS; band++)
        bits = bits << 1 | (moment->change[band] > 0);
    return (uint8_t)bits;
}

bool rp_prober_start(rp_prober *prober, const rp_pair *pair, rp_error *err)
{
    *prober = (rp_prober){pair, rp_alloc(pair->print->count + 2 * PADDING_FRAMES, 1, err)};
    for (size_t i = 0; prober->rises && i < pair->print->count; i++)
        prober->rises[PADDING_FRAMES + i] = rises_of(&pair->print->moments[i]);
    return prober->rises;
}

void rp_prober_clear(rp_prober *prober)
{
    free(prober->rises);
    prober->rises = NULL;
}

/* The bits that differ. */
static inline __attribute__((always_inline)) int distance_between(const uint8_t *a, const uint8_t *b,
                                                                  size_t words)
{
    int count = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < words; i++) {
        uint64_t bits, other;
        memcpy(&bits, a + i * sizeof bits, sizeof bits);
        memcpy(&other, b + i * sizeof other, sizeof other);
        count += __builtin_popcountll(bits ^ other);
    }
    return count;
}

/* Keeps the list in order of distance, with only the nearer of two neighbours. */
static void shortlist(place *list, place found)
{
    size_t slot = 0;
    while (slot < SHORTLIST - 1 &&
           (list[slot].distance == INT_MAX || labs(list[slot].frame - found.frame) > 1))
        slot++;
    if (list[slot].distance <= found.distance)
        return;
    for (; slot > 0 && list[slot - 1].distance > found.distance; slot--)
        list[slot] = list[slot - 1];
    list[slot] = found;
}

/* `from` lays the first frame of a print on the start of the span. */
static inline __attribute__((always_inline)) void scan(const rp_prober *prober, rp_line from, size_t words,
                                                       place *list)
{
    const rp_envelope *sound = prober->pair->sound;
    uint8_t rises[RP_PROBE_FRAMES];
    for (int i = 0; i < RP_PROBE_FRAMES; i++) {
        size_t tick = (size_t)(rp_line_new_s(from, i * RP_FRAME_S) / RP_TICK_S + 0.5);
        rises[i] = tick < sound->count ? rises_of(&sound->moments[tick]) : 0;
    }
    for (long frame = -(long)words * WORD_FRAMES / 2; frame < (long)prober->pair->print->count; frame++) {
        int distance = distance_between(rises, prober->rises + PADDING_FRAMES + frame, words);
        if (distance < list[SHORTLIST - 1].distance)
            shortlist(list, (place){distance, frame, from.at.new_s});
    }
}

#ifdef __x86_64__
__attribute__((target("popcnt"))) static void scan_with_popcnt(const rp_prober *prober, rp_line from,
                                                               size_t words, place *list)
{
    scan(prober, from, words, list);
}
#endif

static void scan_quickly(const rp_prober *prober, rp_line from, size_t words, place *list)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("popcnt")) {
        scan_with_popcnt(prober, from, words, list);
        return;
    }
#endif
    scan(prober, from, words, list);
}

rp_hits rp_prober_search(const rp_prober *prober, double ratio, double start_s, double length_s)
{
    double step_s = RP_FRAME_S * ratio;
    size_t words = (size_t)rp_clamp(length_s / step_s, WORD_FRAMES, RP_PROBE_FRAMES) / WORD_FRAMES;
    place list[SHORTLIST];
    for (size_t i = 0; i < SHORTLIST; i++)
        list[i] = (place){.distance = INT_MAX};
    for (int phase = 0; phase < PHASES; phase++)
        scan_quickly(prober, (rp_line){{0, fmax(0, start_s) + phase * step_s / PHASES}, ratio}, words, list);
    rp_hits hits = {0};
    for (const place *found = list; found < list + SHORTLIST && found->distance < INT_MAX; found++)
        hits.items[hits.count++] = (rp_line){{(double)found->frame * RP_FRAME_S, found->start_s}, ratio};
    return hits;
}

rp_frames rp_line_frames(rp_line line, double start_s, double length_s)
{
    return (rp_frames){rp_frame_at(rp_line_old_s(line, start_s)),
                       rp_frame_at(rp_line_old_s(line, start_s + length_s))};
}
