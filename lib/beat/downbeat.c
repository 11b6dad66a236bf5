/* The evidence, beat by beat, from which bars are chosen. The model hears drums and bass well but harmony and
 * form poorly, so changes in the sound are weighed beside it. */
#include "beat/bars.h"

#include "base/memory.h"

#include <math.h>

#define FIRST_BASS_BAND 2
#define BASS_BANDS 16
#define SECTION_BEATS 8 /* on each side of a section's start */
#define PHRASE_BEATS 16
#define PEAK_BEATS 3

static const double MOST_DEVIATIONS = 3;
static const double MOST_RARE_DEVIATIONS = 6; /* for what happens once in a phrase */
static const double FAINT_CHANGE = 0.001;
static const double MODEL_FLOOR = 0.1;
static const double LEAST_DEVIATION = 0.03; /* so that beats which are all alike show no change */

static const double CLICK_WEIGHT = 3;
static const double SAME_CLICK = 0.25; /* clicks that differ by less are one sound */

/* A beat's sound is its spectrum, then its notes, then those of its bass. */
enum { NOTES = RP_BAND_COUNT, BASS = NOTES + RP_BAND_SEMITONE_COUNT, SOUND_SIZE = BASS + BASS_BANDS };

typedef struct beat_sound {
    float sound[SOUND_SIZE];
    float step[RP_BAND_COUNT]; /* of the spectrum, since the beat before */
    float novelty;             /* how much the spectrum changes here for good */
    float boundary;            /* the same, if no beat nearby has more */
    float variation;           /* from the beat two bars later */
} beat_sound;

typedef struct beat_sounds {
    beat_sound *items;
    long count;
} beat_sounds;

/* The outermost beats stand in for missing ones. */
static const beat_sound *sound_at(beat_sounds sounds, long beat)
{
    return &sounds.items[beat < 0 ? 0 : beat < sounds.count ? beat : sounds.count - 1];
}

/* The squared distance between the means of a part of the sound, over `reach` beats on each side. */
static inline float change(beat_sounds sounds, long beat, long reach, int first, int size)
{
    float sums[RP_BAND_COUNT] = {0};
    for (long i = 0; i < reach; i++) {
        const float *before = sound_at(sounds, beat - i - 1)->sound,
                    *after = sound_at(sounds, beat + i)->sound;
        for (int band = 0; band < size; band++)
            sums[band] += after[first + band] - before[first + band];
    }
    return rp_dot(sums, sums, size) / (float)(reach * reach);
}

static void describe(beat_sounds sounds, const rp_times *beats, const rp_features *features)
{
    for (size_t i = 0; i < beats->count; i++) {
        float *sound = sounds.items[i].sound;
        double end_s = beats->at_s[i] + rp_times_gap_s(beats, i) - RP_FEATURE_FRAME_S;
        rp_features_mean_spectrum(features, beats->at_s[i], end_s, sound);
        rp_spectrum_notes(sound + NOTES, sound + RP_BAND_FIRST_SEMITONE, RP_BAND_SEMITONE_COUNT);
        rp_spectrum_notes(sound + BASS, sound + FIRST_BASS_BAND, BASS_BANDS);
    }
    for (long beat = 0; beat < sounds.count; beat++) {
        beat_sound *now = &sounds.items[beat];
        const beat_sound *before = sound_at(sounds, beat - 1);
        const beat_sound *later = sound_at(sounds, beat + (beat + 8 < sounds.count ? 8 : -8));
        float apart[RP_BAND_COUNT];
        for (int band = 0; band < RP_BAND_COUNT; band++) {
            now->step[band] = now->sound[band] - before->sound[band];
            apart[band] = now->sound[band] - later->sound[band];
        }
        now->variation = sqrtf(rp_dot(apart, apart, RP_BAND_COUNT));
        now->novelty = sqrtf(change(sounds, beat, SECTION_BEATS, 0, RP_BAND_COUNT));
    }
}

/* Near the ends of the song there is too little on one side to tell. */
static void find_boundaries(beat_sounds sounds)
{
    for (long beat = SECTION_BEATS / 2; beat + SECTION_BEATS / 2 < sounds.count; beat++) {
        beat_sound *now = &sounds.items[beat];
        now->boundary = now->novelty;
        for (long other = beat - PEAK_BEATS; other <= beat + PEAK_BEATS; other++)
            now->boundary = sounds.items[other].novelty > now->novelty ? 0 : now->boundary;
    }
}

static void measure_changes(double *cues, beat_sounds sounds, long beat)
{
    const beat_sound *now = &sounds.items[beat];
    cues[RP_BAR_SPECTRUM_CHANGES] = rp_dot(now->step, now->step, RP_BAND_COUNT);
    cues[RP_BAR_BASS_CHANGES] = change(sounds, beat, 2, BASS, BASS_BANDS);
    cues[RP_BAR_NOTES_CHANGE] = change(sounds, beat, 2, NOTES, RP_BAND_SEMITONE_COUNT);
    cues[RP_BAR_CHORD_CHANGES] = change(sounds, beat, 4, NOTES, RP_BAND_SEMITONE_COUNT);
    cues[RP_BAR_SECTION_STARTS] = now->boundary;
    double others = 0, settling = 0;
    for (long i = 1; i <= 2; i++) {
        others += sound_at(sounds, beat - i * PHRASE_BEATS)->boundary +
                  sound_at(sounds, beat + i * PHRASE_BEATS)->boundary;
        settling += sound_at(sounds, beat - i)->variation - sound_at(sounds, beat + i - 1)->variation;
    }
    cues[RP_BAR_PHRASE_STARTS] = sqrt(now->boundary * others);
    cues[RP_BAR_FILL_ENDS] = settling > 0 ? settling * settling : 0;
}

/* Turns a cue into standard deviations. The first beat has nothing to differ from, and stays 0. */
static void standardise(double (*cues)[RP_BAR_CUES], size_t count, int cue)
{
    double mean = 0, squares = 0;
    for (size_t i = 1; i < count; i++) {
        mean += cues[i][cue] / (double)(count - 1);
        squares += cues[i][cue] * cues[i][cue] / (double)(count - 1);
    }
    double deviation = sqrt(fabs(squares - mean * mean)) + LEAST_DEVIATION * mean + FAINT_CHANGE;
    double most = cue < RP_BAR_SECTION_STARTS ? MOST_DEVIATIONS : MOST_RARE_DEVIATIONS;
    for (size_t i = 1; i < count; i++)
        cues[i][cue] = fmin((cues[i][cue] - mean) / deviation, most);
}

static void ask_model(double *cues, const rp_features *features, double time_s)
{
    double any = rp_curve_peak(&features->beat, time_s, 2 * RP_FEATURE_FRAME_S);
    double down = rp_curve_peak(&features->downbeat, time_s, 2 * RP_FEATURE_FRAME_S);
    cues[RP_BAR_NETWORK_ODDS] = log((3 * down + MODEL_FLOOR) / (any - down + MODEL_FLOOR));
    cues[RP_BAR_NETWORK_CHANCE] = down - any / 4;
}

static void measure_likeness(double *likeness, beat_sounds sounds)
{
    for (long lag = 0; lag < RP_DOWNBEAT_LAGS; lag++) {
        for (long i = lag; i < sounds.count; i++)
            likeness[lag] += rp_dot(sounds.items[i].step, sounds.items[i - lag].step, RP_BAND_COUNT);
    }
    double power = likeness[0] + (double)sounds.count * RP_BAND_COUNT * LEAST_DEVIATION * LEAST_DEVIATION;
    for (size_t lag = 0; lag < RP_DOWNBEAT_LAGS; lag++)
        likeness[lag] /= power;
}

/* Summed as power, which does not depend on where the click falls among the frames. */
static void click_spectrum(float *click, const rp_features *features, double time_s)
{
    float power[RP_BAND_COUNT] = {0};
    size_t end = rp_curve_index(&features->loudness, time_s + 4 * RP_FEATURE_FRAME_S);
    for (size_t i = rp_curve_index(&features->loudness, time_s - 2 * RP_FEATURE_FRAME_S); i < end; i++) {
        for (int band = 0; band < RP_BAND_COUNT; band++) {
            float amplitude = expm1f(features->spectrum.frames[i][band]);
            power[band] += amplitude * amplitude;
        }
    }
    for (int band = 0; band < RP_BAND_COUNT; band++)
        click[band] = log1pf(sqrtf(power[band]));
}

/* A metronome marks its downbeats with a click that differs from the rest, or else is louder or higher.
 * Returns whether the clicks differ at all. */
static bool weigh_clicks(double *odds, const rp_times *beats, const rp_features *features)
{
    const float count = (float)beats->count;
    float usual[RP_BAND_COUNT] = {0}, click[RP_BAND_COUNT];
    for (size_t i = 0; i < beats->count; i++) {
        click_spectrum(click, features, beats->at_s[i]);
        for (int band = 0; band < RP_BAND_COUNT; band++)
            usual[band] += click[band] / count;
    }
    double mean = 0;
    for (size_t i = 0; i < beats->count; i++) {
        click_spectrum(click, features, beats->at_s[i]);
        for (int band = 0; band < RP_BAND_COUNT; band++) {
            float excess = click[band] - usual[band];
            odds[i] += excess * excess * (excess > 0 ? 1 + (float)band / RP_BAND_COUNT : 0.5F);
        }
        mean += odds[i] / count;
    }
    for (size_t i = 0; i < beats->count; i++)
        odds[i] = mean > SAME_CLICK ? CLICK_WEIGHT * (odds[i] / mean - 1) : 0;
    return mean > SAME_CLICK;
}

static void weigh_music(rp_downbeat_evidence *out, beat_sounds sounds, const rp_times *beats,
                        const rp_features *features)
{
    describe(sounds, beats, features);
    find_boundaries(sounds);
    for (long beat = 1; beat < sounds.count; beat++)
        measure_changes(out->cues[beat], sounds, beat);
    for (int cue = RP_BAR_SPECTRUM_CHANGES; cue < RP_BAR_CUES; cue++)
        standardise(out->cues, beats->count, cue);
    for (size_t i = 0; i < beats->count; i++) {
        ask_model(out->cues[i], features, beats->at_s[i]);
        out->odds[i] += rp_cues_weigh(out->cues[i], rp_bar_weights, RP_BAR_CUES);
    }
    measure_likeness(out->likeness, sounds);
}

bool rp_downbeat_weigh(rp_downbeat_evidence *out, const rp_times *beats, const rp_features *features,
                       rp_error *err)
{
    *out = (rp_downbeat_evidence){.cues = rp_alloc(beats->count, sizeof *out->cues, err),
                                  .odds = rp_alloc(beats->count, sizeof *out->odds, err)};
    beat_sounds sounds = {rp_alloc(beats->count, sizeof *sounds.items, err), (long)beats->count};
    bool ok = out->cues && out->odds && sounds.items;
    /* Clicks that differ may be a tune of short notes. */
    if (ok && (features->bareness < 1 || weigh_clicks(out->odds, beats, features)))
        weigh_music(out, sounds, beats, features);
    free(sounds.items);
    return ok;
}

void rp_downbeat_clear(rp_downbeat_evidence *evidence)
{
    free(evidence->cues);
    free(evidence->odds);
    *evidence = (rp_downbeat_evidence){0};
}
