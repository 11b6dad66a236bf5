/* The shape of a song, for music.h: how long its notes are, where its melody goes, and where it drops. */
#include "generate/music.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>

#define LONGEST_NOTE_S 4.0
#define LONG_NOTE_S 0.5
#define RIVAL_TUNE 0.8 /* a sound that is no less likely than this to be the tune ends the note before it */
#define MOST_LOOKED_AT 48
#define CONTOUR_BEFORE_S 0.3
#define CONTOUR_AFTER_S 1.0
#define LEAST_RANGE_SEMITONES 5
#define MONOTONE_SEMITONES 1.5
#define EXTREME_SHARE 0.05
#define DROP_SWELL 0.3
#define LEAST_DROP_SWELL 0.12 /* for a song's only one */
#define DROP_ENERGY 0.6
#define EARLIEST_DROP_S 5
#define DROPS_APART_S 20
#define DROP_BARS 4

static bool is_lead(const rp_sound *sound)
{
    return sound->has_role && sound->role >= RP_ROLE_LEAD;
}

/* A note ends when it fades, or when the tune moves on. One that was not measured is taken to last until
 * then. */
static void measure_note(rp_music *music, size_t index)
{
    rp_accent *accents = music->accents.items;
    rp_sound *note = &accents[index].sound;
    bool is_measured = note->length_s > 0;
    double end_s =
        accents[index].time_s + (is_measured ? fmin(note->length_s, LONGEST_NOTE_S) : 2 * LONG_NOTE_S);
    size_t next = index + 1;
    for (; next < music->accents.count && next - index < MOST_LOOKED_AT && accents[next].time_s < end_s;
         next++) {
        const rp_sound *other = &accents[next].sound;
        bool moves_on = is_lead(note) ? is_lead(other)
                        : note->pitch ? other->pitch && other->tune > note->tune - RIVAL_TUNE
                        : is_measured ? other->length_s > 0
                                      : other->strength > 0.7 * note->strength;
        if (moves_on) {
            end_s = accents[next].time_s;
            break;
        }
    }
    note->length_s = end_s - accents[index].time_s;
    for (size_t i = index + 1; is_measured && note->length_s >= LONG_NOTE_S && note->tune > 0 && i < next;
         i++)
        accents[i].is_under_note |= accents[i].time_s < end_s - 0.1 && !is_lead(&accents[i].sound);
}

/* The mean pitch of the tune around the accent, or NAN. */
static double pitch_around(const rp_music *music, size_t index)
{
    const rp_accent *accents = music->accents.items;
    double sum = 0, weights = 0;
    size_t first = rp_music_accent_from(music, accents[index].time_s - CONTOUR_BEFORE_S);
    for (size_t i = first;
         i < music->accents.count && accents[i].time_s < accents[index].time_s + CONTOUR_AFTER_S; i++) {
        if (!accents[i].sound.pitch || accents[i].is_under_note)
            continue;
        double weight = exp(1.5 * fmin(accents[i].sound.tune, 3));
        sum += weight * accents[i].sound.pitch;
        weights += weight;
    }
    return weights > 0 ? sum / weights : NAN;
}

/* With no melody to follow, each phrase climbs or descends, and the next comes back. */
static double made_up_contour(const rp_music *music, const rp_accent *accent)
{
    const rp_music_bar *bar = &music->bars.items[accent->bar];
    double bars = (double)((accent->bar - bar->section_start) % (2 * bar->phrase_bars)) +
                  (accent->beat - bar->start_beat) / (bar->end_beat - bar->start_beat);
    double turn = fabs(bars / (double)bar->phrase_bars - 1);
    return rp_music_chance(bar->section_key, "contour", 0) < 0.7 ? 1 - turn : turn;
}

static bool trace_contour(rp_music *music, rp_error *err)
{
    rp_accent *accents = music->accents.items;
    double *pitches = rp_alloc(music->accents.count, sizeof *pitches, err);
    if (!pitches)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < music->accents.count; i++) {
        accents[i].contour = pitch_around(music, i);
        if (!isnan(accents[i].contour))
            pitches[count++] = accents[i].contour;
    }
    rp_sort(pitches, count, sizeof *pitches, rp_compare_doubles);
    size_t extremes = (size_t)(EXTREME_SHARE * (double)count);
    double low = count ? pitches[extremes] : 0, range = count ? pitches[count - 1 - extremes] - low : 0;
    bool has_melody = 4 * count > music->accents.count && range >= MONOTONE_SEMITONES;
    double last = 0;
    for (size_t i = 0; i < music->accents.count; i++) {
        if (!has_melody)
            last = made_up_contour(music, &accents[i]);
        else if (!isnan(accents[i].contour))
            last = rp_clamp((accents[i].contour - low) / fmax(range, LEAST_RANGE_SEMITONES), 0, 1);
        accents[i].contour = last;
    }
    free(pitches);
    return true;
}

/* How hard the bass and its drum strike in a bar of these, on average. */
static double weight_of_bars(const rp_music *music, size_t first, size_t end)
{
    double sum = 0;
    for (size_t i = rp_music_accent_from(music, music->bars.items[first].start_s);
         i < music->accents.count && music->accents.items[i].bar < end; i++)
        sum += music->accents.items[i].sound.band == RP_BAND_LOW ? music->accents.items[i].sound.strength : 0;
    return sum / (double)(end - first);
}

/* A build-up may be as loud as its drop, but it holds the bass back. */
static double impact_at(const rp_music *music, size_t index)
{
    const rp_music_bar *bar = &music->bars.items[index];
    if (index < 2 || bar->start_s < EARLIEST_DROP_S || bar->energy < DROP_ENERGY ||
        index + DROP_BARS > bar->section_end)
        return 0;
    double before = weight_of_bars(music, index - 2, index),
           after = weight_of_bars(music, index, index + DROP_BARS);
    return rp_music_swell(music, index) + 0.3 * fmax(0, after - before) / (after + 1);
}

static void find_drops(rp_music *music)
{
    rp_music_bar *bars = music->bars.items, *last = NULL, *best = NULL;
    double most = LEAST_DROP_SWELL, last_impact = 0;
    for (size_t i = 0; i < music->bars.count; i = bars[i].section_end) {
        double impact = bars[i].is_drop ? INFINITY : impact_at(music, i);
        bool is_too_soon = last && bars[i].start_s - last->start_s < DROPS_APART_S;
        if (impact > most) {
            best = &bars[i];
            most = impact;
        }
        if (impact < DROP_SWELL || (is_too_soon && impact <= last_impact && isfinite(impact)))
            continue;
        if (is_too_soon && isfinite(last_impact))
            last->is_drop = false;
        last = &bars[i];
        last->is_drop = true;
        last_impact = impact;
    }
    if (best)
        best->is_drop = true;
}

bool rp_music_find_shape(rp_music *music, rp_error *err)
{
    for (size_t i = 0; i < music->accents.count; i++)
        measure_note(music, i);
    find_drops(music);
    return music->accents.count == 0 || trace_contour(music, err);
}
