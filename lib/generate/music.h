/* music.h - a song as the generator reads it: bars in phrases and sections, and accents on the grid.
 * It counts in pulses of 0.3 to 0.6 s, and bars of about four, whether the level's tempo is that, or half, or
 * double. Beats are still the level's. */
#ifndef RP_GENERATE_MUSIC_H
#define RP_GENERATE_MUSIC_H

#include "level/level.h"

#include <stdint.h>

#define RP_NO_INDEX SIZE_MAX
#define RP_SLOTS_PER_PULSE 48

/* How much of the meter's stress falls on a place in the bar. */
typedef enum rp_stress {
    RP_STRESS_DOWNBEAT,
    RP_STRESS_MID_BAR,
    RP_STRESS_BEAT,
    RP_STRESS_OFF_BEAT,
    RP_STRESS_BETWEEN,
    RP_STRESS_COUNT
} rp_stress;

/* An onset of the song, or a note of one of its stems. */
typedef struct rp_sound {
    double time_s, strength;
    double tune;     /* the log odds, by its sound alone, that it is a note of the tune; 0 on average */
    int pitch;       /* a MIDI number, or 0 */
    double length_s; /* of its note; 0 if that is not known */
    double bass_s;   /* of a low note that is held from here, or 0 */
    rp_band band;
    bool has_role;
    rp_role role;
} rp_sound;

typedef struct rp_sounds_heard {
    rp_sound *items; /* in order */
    size_t count, capacity;
} rp_sounds_heard;

/* The sounds on one line of the grid. */
typedef struct rp_accent {
    double time_s, beat;
    rp_sound sound;
    bool is_under_note; /* it only accompanies a long note of the tune */
    double contour;     /* how high the melody is from here, from 0 to 1 */
    rp_stress stress;
    size_t bar;
    long slot; /* from the start of the bar */
} rp_accent;

typedef struct rp_music_bar {
    double start_beat, end_beat, start_s, end_s;
    double pulse_beats;
    bool is_levels_own; /* a bar of the level starts here too */
    size_t first_accent, accent_count;

    size_t section_start, section_end; /* its section's first bar, and the bar after its last */
    double energy;                     /* 0 for the calmest section of the song, 1 for the fullest */
    size_t returns;                    /* how often this section has been heard before */
    bool triplets;                     /* the section divides its pulses in three */
    size_t phrase_bars;
    bool ends_phrase;
    bool is_drop; /* the music breaks loose here */

    /* Bars that are to be played alike share a key, and follow the model, which is the first of them. */
    uint64_t section_key, key;
    size_t model;
    uint64_t phrase_key; /* shared by every other phrase of the section, and of its returns */
    uint64_t motif_key;  /* shared by every other bar of those */
} rp_music_bar;

typedef struct rp_music {
    rp_tempo_map tempo; /* the level's; or for a level with none, a steady one that accents need not fit */
    bool timed;         /* the level has none */
    double end_s;
    double mean_strength; /* of its accents */
    struct {
        rp_music_bar *items;
        size_t count, capacity;
    } bars;
    struct {
        rp_accent *items; /* in order */
        size_t count, capacity;
    } accents;
} rp_music;

/* Reads the song up to `end_s`. With no sounds or sections in the level, it makes plain ones up from the
 * grid. Clear the music afterwards, even on failure. */
bool rp_music_read(rp_music *music, const rp_level *level, double end_s, uint64_t seed, rp_error *err);
void rp_music_clear(rp_music *music);
/* The rise in energy at the bar's line: 0 within a section, and where the song begins. */
double rp_music_swell(const rp_music *music, size_t bar);
/* The index of the bar's accent in that slot, or RP_NO_INDEX. */
size_t rp_music_accent_at(const rp_music *music, size_t bar, long slot);
/* The index of the first accent at or after that time. */
size_t rp_music_accent_from(const rp_music *music, double time_s);
/* The accent of a model bar that this one repeats, or NULL. In a model bar it is itself. */
const rp_accent *rp_music_original(const rp_music *music, const rp_accent *accent);
double rp_bar_pulse_s(const rp_music_bar *bar);
/* A number from 0 up to 1 that depends on nothing but its arguments. */
double rp_music_chance(uint64_t key, const char *purpose, long detail);

/* ---- The steps of rp_music_read, in order */

/* sounds.c: the level's onsets and stems as one list. Free its `items`. */
bool rp_sounds_gather(rp_sounds_heard *sounds, const rp_level *level, rp_error *err);
/* form.c: the bars, and their sections and phrases. */
bool rp_music_find_form(rp_music *music, const rp_level *level, const rp_sounds_heard *sounds, uint64_t seed,
                        rp_error *err);
/* accents.c */
bool rp_music_find_accents(rp_music *music, const rp_sounds_heard *sounds, rp_error *err);
/* shape.c: the lengths of notes, the melody's contour, and the drops. */
bool rp_music_find_shape(rp_music *music, rp_error *err);

#endif
