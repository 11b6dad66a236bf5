/* music.h - a song as the generator reads it: bars in phrases and sections, and accents on the grid. */
#ifndef RP_GENERATE_MUSIC_H
#define RP_GENERATE_MUSIC_H

#include "level/level.h"

#include <stdint.h>

#define RP_NO_INDEX SIZE_MAX

/* How much of the meter's stress falls on a place in the bar. */
typedef enum rp_stress {
    RP_STRESS_DOWNBEAT,
    RP_STRESS_MID_BAR,
    RP_STRESS_BEAT,
    RP_STRESS_OFF_BEAT,
    RP_STRESS_BETWEEN,
    RP_STRESS_COUNT
} rp_stress;

typedef struct rp_accent {
    double beat, time_s;
    double strength, sustain_s;
    double
        prominence_s; /* until a sound half as strong, if fainter ones show that the music goes on; else 0 */
    rp_band band;
    rp_stress stress;
    size_t bar;
    long slot; /* grid steps from the start of the bar */
} rp_accent;

typedef struct rp_music_bar {
    double start_beat, end_beat, start_s, end_s;
    size_t first_accent, accent_count;

    size_t section_start, section_end; /* its section's first bar, and the bar after its last */
    double energy;                     /* 0 for the calmest section of the song, 1 for the fullest */
    size_t returns;                    /* how often this section has been heard before */
    bool triplets;                     /* the section divides its beats in three */
    size_t phrase_bars;
    bool ends_phrase;

    /* Bars that are to be played alike share a key, and follow the model, which is the first of them. */
    uint64_t section_key, key;
    size_t model;
    uint64_t phrase_key; /* shared by every other phrase of the section, and of its returns */
    uint64_t motif_key;  /* and within those, by every other bar but the last */
} rp_music_bar;

typedef struct rp_music {
    rp_tempo_map tempo; /* the level's; or for a level with none, a steady one that accents need not fit */
    bool timed;         /* the level has none */
    double end_s;
    struct {
        rp_music_bar *items;
        size_t count, capacity;
    } bars;
    struct {
        rp_accent *items; /* in order */
        size_t count, capacity;
    } accents;
} rp_music;

/* Reads the song up to `end_s`. With no onsets or sections in the level, it makes plain ones up from the
 * grid. Clear the music afterwards, even on failure. */
bool rp_music_read(rp_music *music, const rp_level *level, double end_s, uint64_t seed, rp_error *err);
void rp_music_clear(rp_music *music);
/* The rise in energy at the bar's line: 0 within a section, and where the song begins. */
double rp_music_swell(const rp_music *music, size_t bar);
/* The index of the bar's accent in that slot, or RP_NO_INDEX. */
size_t rp_music_accent_at(const rp_music *music, size_t bar, long slot);
/* The accent of a model bar that this one repeats, or itself. */
const rp_accent *rp_music_original(const rp_music *music, const rp_accent *accent);

/* Fills in the accents, once the bars are there. For rp_music_read. */
bool rp_music_find_accents(rp_music *music, const rp_analysis *analysis, rp_error *err);

/* A number from 0 up to 1 that depends on nothing but its arguments. */
double rp_music_chance(uint64_t key, const char *purpose, long detail);

#endif
