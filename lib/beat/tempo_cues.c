/* What the music does at each hypothesis's tempo. cues.h says what each cue stands for. */
#include "beat/hypothesis.h"

#include "base/memory.h"
#include "base/number.h"
#include "beat/bars.h"

#include <math.h>

#define FIRST_TREBLE_BAND 45
#define KICK_BANDS 3
#define HARMONY_BARS 8

/* Typical of songs, so that a cue is near 0 for most. */
static const double MIDDLING_BPM = 130, MIDDLING_LEVEL = 1.2, MIDDLING_FLUX = 0.12;
static const double DRUMS_LEVEL = 1.2, LEAST_DRUMS_LEVEL = 0.15; /* of the bands of a kick drum */

static const double LEAST_PEAK = 0.1;
static const double NOTE_ACCENT = 0.3;
static const double FAINT_RISE = 0.02;
static const double FAINT_JITTER = 0.003;
static const double MOST_ALTERNATION = 0.5;
static const double STROKE_S = 0.06;

/* What does not depend on the hypothesis. */
typedef struct song_measures {
    double beats; /* as many as the network expects */
    double notes_hz, fullness, busyness, softness;
} song_measures;

typedef struct beat_pattern {
    float strokes[2][RP_BAND_COUNT]; /* the rise of the spectrum on the beat, and half way to the next */
    float notes[RP_BAND_SEMITONE_COUNT];
} beat_pattern;

/* The sum of the peaks over `least`, or their number. */
static double sum_peaks(const rp_curve *curve, double least, bool counts)
{
    double sum = 0;
    for (const float *p = curve->values + 1; p + 1 < curve->values + curve->count; p++) {
        if (*p > least && *p > p[-1] && *p >= p[1])
            sum += counts ? 1 : *p;
    }
    return sum;
}

static double mean_peak(const rp_curve *curve, const rp_times *beats)
{
    double sum = 0;
    for (size_t i = 0; i < beats->count; i++)
        sum += rp_curve_peak(curve, beats->at_s[i], RP_FEATURE_REACH_S);
    return sum / (double)beats->count;
}

static song_measures measure_song(const rp_features *features)
{
    const double from_s = features->first_sound_s, to_s = features->last_sound_s;
    float spectrum[RP_BAND_COUNT];
    rp_features_mean_spectrum(features, from_s, to_s, spectrum);
    double level = 0, flux = 0, kick = 0;
    for (int band = 0; band < RP_BAND_COUNT; band++)
        level += spectrum[band] / RP_BAND_COUNT;
    for (int range = 0; range < RP_RANGE_COUNT; range++)
        flux += rp_curve_mean(&features->flux[range], from_s, to_s) / RP_RANGE_COUNT;
    for (int band = 0; band < KICK_BANDS; band++)
        kick += spectrum[band] / KICK_BANDS;
    return (song_measures){.beats = sum_peaks(&features->beat, LEAST_PEAK, false),
                           .notes_hz =
                               (sum_peaks(&features->accent, NOTE_ACCENT, true) + 1) / (to_s - from_s),
                           .fullness = level - MIDDLING_LEVEL,
                           .busyness = log((flux + FAINT_RISE) / MIDDLING_FLUX),
                           .softness = log(DRUMS_LEVEL / rp_clamp(kick, LEAST_DRUMS_LEVEL, DRUMS_LEVEL))};
}

static void weigh_beats(rp_hypothesis *hypothesis, const song_measures *song, const rp_features *features)
{
    const rp_times *beats = &hypothesis->beats;
    hypothesis->support = mean_peak(&features->beat, beats);
    double count = (double)beats->count, found = hypothesis->support * count, jitter = 0;
    for (size_t i = 1; i < beats->count; i++)
        jitter += fabs(rp_times_gap_s(beats, i) / rp_times_gap_s(beats, i - 1) - 1);
    /* The F-measure to be expected if the network's probabilities are true. */
    hypothesis->cues[RP_TEMPO_BEATS] = 2 * found / (count + fmax(song->beats, found));
    hypothesis->cues[RP_TEMPO_UNEVENNESS] = log(jitter / count + FAINT_JITTER);
}

static void measure_stroke(float *rise, const rp_features *features, double time_s)
{
    float before[RP_BAND_COUNT], after[RP_BAND_COUNT];
    time_s -= RP_FEATURE_FRAME_S / 2;
    rp_features_mean_spectrum(features, time_s - STROKE_S, time_s, before);
    rp_features_mean_spectrum(features, time_s, time_s + STROKE_S, after);
    for (int band = 0; band < RP_BAND_COUNT; band++)
        rise[band] = (after[band] - before[band] + fabsf(after[band] - before[band])) / 2;
}

static void describe(beat_pattern *pattern, const rp_features *features, double time_s, double period_s)
{
    float spectrum[RP_BAND_COUNT];
    measure_stroke(pattern->strokes[0], features, time_s);
    measure_stroke(pattern->strokes[1], features, time_s + period_s / 2);
    rp_features_mean_spectrum(features, time_s, time_s + period_s - RP_FEATURE_FRAME_S, spectrum);
    rp_spectrum_notes(pattern->notes, spectrum + RP_BAND_FIRST_SEMITONE, RP_BAND_SEMITONE_COUNT);
}

static void add_pattern(beat_pattern *restrict sum, const beat_pattern *restrict pattern, float weight)
{
    for (int half = 0; half < 2; half++) {
        for (int band = 0; band < RP_BAND_COUNT; band++)
            sum->strokes[half][band] += weight * pattern->strokes[half][band];
    }
    for (int note = 0; note < RP_BAND_SEMITONE_COUNT; note++)
        sum->notes[note] += weight * pattern->notes[note];
}

static double log_rise(const float *stroke, int first_band, int end_band)
{
    double sum = 0;
    for (int band = first_band; band < end_band; band++)
        sum += stroke[band];
    return log(sum / (end_band - first_band) + FAINT_RISE);
}

/* Returns the mean pattern, with the beat and the half beat alike. */
static beat_pattern weigh_strokes(double *cues, const beat_pattern *patterns, const rp_bars *bars,
                                  size_t count)
{
    beat_pattern mean = {0}, turns[2] = {0};
    for (size_t i = 0; i < count; i++) {
        add_pattern(&mean, &patterns[i], 1 / (float)count);
        if (bars->places[i].meter % 2 == 0)
            add_pattern(&turns[bars->places[i].position % 2], &patterns[i], 2 / (float)count);
    }
    cues[RP_TEMPO_TREBLE] = log_rise(mean.strokes[0], FIRST_TREBLE_BAND, RP_BAND_COUNT);
    cues[RP_TEMPO_OFF_BEATS] = log_rise(mean.strokes[1], RP_BAND_FIRST_SEMITONE, FIRST_TREBLE_BAND) -
                               log_rise(mean.strokes[0], RP_BAND_FIRST_SEMITONE, FIRST_TREBLE_BAND);
    cues[RP_TEMPO_ALTERNATION] =
        rp_clamp(log_rise(turns[0].strokes[0], RP_BAND_FIRST_SEMITONE, RP_BAND_COUNT) -
                     log_rise(turns[1].strokes[0], RP_BAND_FIRST_SEMITONE, RP_BAND_COUNT),
                 0, MOST_ALTERNATION);
    for (int band = 0; band < RP_BAND_COUNT; band++)
        mean.strokes[0][band] = mean.strokes[1][band] = (mean.strokes[0][band] + mean.strokes[1][band]) / 2;
    return mean;
}

/* The correlation of the strokes with those `lag` half beats later. */
static double stroke_likeness(const beat_pattern *patterns, size_t count, size_t lag)
{
    double alike = 0, power = FAINT_RISE;
    for (size_t i = lag; i < 2 * count; i++) {
        const float *now = patterns[i / 2].strokes[i % 2];
        alike += rp_dot(now, patterns[(i - lag) / 2].strokes[(i - lag) % 2], RP_BAND_COUNT);
        power += rp_dot(now, now, RP_BAND_COUNT);
    }
    return rp_clamp(alike / power, -1, 1);
}

/* The same for the notes, `lag` beats later, or fewer in a short song. */
static double note_likeness(const beat_pattern *patterns, size_t count, size_t lag)
{
    while (5 * lag > 3 * count)
        lag /= 2;
    double alike = 0, power = FAINT_RISE;
    for (size_t i = lag; i < count; i++) {
        alike += rp_dot(patterns[i].notes, patterns[i - lag].notes, RP_BAND_SEMITONE_COUNT);
        power += rp_dot(patterns[i].notes, patterns[i].notes, RP_BAND_SEMITONE_COUNT);
    }
    return rp_clamp(alike / power, -1, 1);
}

static void weigh_patterns(rp_hypothesis *hypothesis, beat_pattern *patterns, const rp_bars *bars,
                           const rp_features *features)
{
    const size_t count = hypothesis->beats.count, meter = bars->places[count / 2].meter;
    double *cues = hypothesis->cues;
    for (size_t i = 0; i < count; i++)
        describe(&patterns[i], features, hypothesis->beats.at_s[i], rp_times_gap_s(&hypothesis->beats, i));
    const beat_pattern mean = weigh_strokes(cues, patterns, bars, count);
    for (size_t i = 0; i < count; i++)
        add_pattern(&patterns[i], &mean, -1);
    cues[RP_TEMPO_BAR_CLARITY] = bars->clarity;
    cues[RP_TEMPO_HALF_BEAT_REPEATS] = stroke_likeness(patterns, count, 1);
    cues[RP_TEMPO_TWO_BEATS_REPEAT] = stroke_likeness(patterns, count, 4);
    cues[RP_TEMPO_BAR_REPEATS] = stroke_likeness(patterns, count, 2 * meter);
    cues[RP_TEMPO_HARMONY_REPEATS] = note_likeness(patterns, count, HARMONY_BARS * meter);
}

static void weigh_pace(double *cues, double bpm, const song_measures *song)
{
    const double octaves = log2(bpm / MIDDLING_BPM);
    cues[RP_TEMPO_OCTAVES] = octaves;
    cues[RP_TEMPO_OCTAVES_SQUARED] = octaves * octaves;
    cues[RP_TEMPO_OCTAVES_IF_FULL] = octaves * song->fullness;
    cues[RP_TEMPO_OCTAVES_IF_BUSY] = octaves * song->busyness;
    cues[RP_TEMPO_OCTAVES_IF_SOFT] = octaves * song->softness;
    cues[RP_TEMPO_ALTERNATION_IF_SOFT] = cues[RP_TEMPO_ALTERNATION] * song->softness;
    cues[RP_TEMPO_DENSITY] = pow(log2(song->notes_hz * 60 / bpm / 2), 2);
}

bool rp_hypotheses_measure(rp_hypotheses *hypotheses, const rp_features *features, rp_error *err)
{
    const song_measures song = measure_song(features);
    bool ok = true;
    for (rp_hypothesis *item = hypotheses->items; ok && item < hypotheses->items + hypotheses->count;
         item++) {
        rp_bars bars;
        ok = rp_bars_find(&bars, &item->beats, features, 0, err);
        beat_pattern *patterns = ok ? rp_alloc(item->beats.count, sizeof *patterns, err) : NULL;
        ok = patterns != NULL;
        if (ok) {
            weigh_beats(item, &song, features);
            weigh_patterns(item, patterns, &bars, features);
            weigh_pace(item->cues, item->bpm, &song);
        }
        free(patterns);
        rp_bars_clear(&bars);
    }
    return ok;
}
