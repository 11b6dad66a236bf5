#include "beat/melody.h"

#include "base/memory.h"

#include <math.h>

#define FRAME_S (1.0 / RP_BANDS_FRAME_HZ)
#define PEAK_REACH 2 /* bands on each side */
#define LOWEST_PITCH 52
#define HIGHEST_PITCH 96
#define BASS_BANDS 8     /* up to 170 Hz */
#define SETTLED_FRAMES 3 /* after which a stroke is over, and a note is left */
#define LASTING_FRAMES 4 /* a stroke or a waver does not end a note */
#define KICK_FRAMES 7    /* a bass drum takes longer */

/* Amplitudes are natural logarithms, so 1 is 9 dB. */
static const double LEAST_TONE = 0.35; /* of a harmonic series, to have a pitch */
static const double FADED = 0.9;
static const double STRUCK_AGAIN = 0.6;
static const double LOUD_BASS = 1.6;
static const double SHORTEST_BASS_S = 0.28;
static const double LONGEST_NOTE_S = 8;

/* What happens in each band at an onset. */
typedef struct change {
    float after[RP_BAND_COUNT];   /* the level, once the stroke is over */
    float ringing[RP_BAND_COUNT]; /* how far that stands above the bands beside it */
    float tone[RP_BAND_COUNT];    /* a peak that is new */
    float held[RP_BAND_COUNT];    /* a rise that lasts */
    float stroke[RP_BAND_COUNT];  /* a rise of any length */
    float ended[RP_BAND_COUNT];   /* a fall, as when one note gives way to the next */
} change;

/* Each cue is the mean of one change over some bands. */
static const struct cue {
    size_t offset;
    int first_band, end_band;
    bool is_squared;
} CUES[RP_NOTE_CUES] = {
    [RP_NOTE_NEW_TONE] = {offsetof(change, tone), 16, 56, true},
    [RP_NOTE_NEW_HIGH_TONE] = {offsetof(change, tone), 36, 64, true},
    [RP_NOTE_TONES_RING] = {offsetof(change, ringing), 16, 56, false},
    [RP_NOTE_LOW_NOTE_ENDS] = {offsetof(change, ended), 8, 20, true},
    [RP_NOTE_HIGH_NOTE_ENDS] = {offsetof(change, ended), 36, 64, true},
    [RP_NOTE_LOW_STROKE] = {offsetof(change, stroke), 8, 20, true},
    [RP_NOTE_HIGH_STROKE] = {offsetof(change, stroke), 36, 64, true},
    [RP_NOTE_BASS_STARTS] = {offsetof(change, held), 1, 8, true},
    [RP_NOTE_BASS_SOUNDS] = {offsetof(change, after), 1, 8, false},
};

/* Silence lies beyond both ends. */
static float level_at(const rp_bands *spectrum, size_t frame, long later, int band)
{
    size_t index = frame + (size_t)later;
    return index < spectrum->count ? spectrum->frames[index][band] : 0;
}

static float least_of(const float *levels, int count)
{
    return count > 1 ? fminf(levels[0], least_of(levels + 1, count - 1)) : levels[0];
}

static void measure_change(change *c, const rp_bands *spectrum, size_t frame)
{
    float rise[RP_BAND_COUNT];
    for (int band = 0; band < RP_BAND_COUNT; band++) {
        float around[9], *level = around + 4;
        for (long later = -4; later <= 4; later++)
            level[later] = level_at(spectrum, frame, later, band);
        float trough = least_of(level - 4, 4), before = fmaxf(level[-3], level[-2]);
        float crest = fmaxf(level[0], level[1]);
        c->after[band] = (level[2] + level[3] + level[4]) / 3;
        rise[band] = fmaxf(c->after[band] - trough, 0);
        c->held[band] = rise[band] * c->after[band];
        c->stroke[band] = fmaxf(crest - trough, 0) * crest;
        c->ended[band] = fmaxf(before - least_of(level + 1, 3), 0) * before;
    }
    for (int band = PEAK_REACH; band < RP_BAND_COUNT - PEAK_REACH; band++) {
        float beside = (c->after[band - PEAK_REACH] + c->after[band + PEAK_REACH]) / 2;
        c->ringing[band] = fmaxf(c->after[band] - beside, 0);
        c->tone[band] = rise[band] * c->ringing[band];
    }
}

static void list_cues(double cues[RP_NOTE_CUES], const change *c)
{
    cues[RP_NOTE_ALWAYS] = 1;
    for (const struct cue *cue = CUES + 1; cue < CUES + RP_NOTE_CUES; cue++) {
        const float *values = (const float *)(const void *)((const char *)c + cue->offset);
        double mean = 0;
        for (int band = cue->first_band; band < cue->end_band; band++)
            mean += (double)values[band] / (cue->end_band - cue->first_band);
        cues[cue - CUES] = cue->is_squared ? sqrt(mean) : mean;
    }
}

/* The band that is nearest to a MIDI note, or one past the last that is a semitone wide. */
static int band_of(int pitch)
{
    static const int bands_below[] = {7, 7, 8, 8, 9, 9, 10, 10, 11, 12, 13, 13, 14, 15};
    _Static_assert(LOWEST_PITCH + RP_COUNT(bands_below) == RP_BAND_FIRST_NOTE, "they meet the semitones");
    int semitone = pitch - RP_BAND_FIRST_NOTE;
    if (semitone < 0)
        return bands_below[pitch - LOWEST_PITCH];
    return RP_BAND_FIRST_SEMITONE + (semitone < RP_BAND_SEMITONE_COUNT ? semitone : RP_BAND_SEMITONE_COUNT);
}

/* The pitch whose harmonics are the newest and loudest peaks, or 0. Where a tune and its accompaniment start
 * together, the tune is usually on top. */
static int pitch_of(const change *c)
{
    static const int harmonics[] = {0, 12, 19, 24};
    static const double weights[] = {1, 0.5, 0.3, 0.2};
    int best = 0;
    double most = LEAST_TONE;
    for (int pitch = LOWEST_PITCH; pitch <= HIGHEST_PITCH; pitch++) {
        double sum = 0;
        for (size_t i = 0; i < RP_COUNT(harmonics); i++) {
            int band = band_of(pitch + harmonics[i]);
            if (band < RP_BAND_FIRST_SEMITONE + RP_BAND_SEMITONE_COUNT)
                sum += weights[i] * sqrt((double)c->tone[band] * c->after[band]);
        }
        sum *= fmin(1, 0.5 + (pitch - LOWEST_PITCH) / 30.0);
        if (sum > most && c->tone[band_of(pitch)] > 0) {
            best = pitch;
            most = sum;
        }
    }
    return best;
}

/* Follows a band from `settled` frames after the onset, until it fades or is struck again. Either must still
 * hold `lasting` frames later. */
static double lasts_s(const rp_bands *spectrum, size_t frame, long settled, long lasting, int band)
{
    double start =
        fminf(level_at(spectrum, frame, settled, band), level_at(spectrum, frame, settled + 2, band));
    double faded = fmax(start - FADED, FADED / 2);
    long later = settled + 1;
    for (; (double)later * FRAME_S < LONGEST_NOTE_S; later++) {
        float now = level_at(spectrum, frame, later, band),
              soon = level_at(spectrum, frame, later + lasting, band);
        float before =
            fmaxf(level_at(spectrum, frame, later - 2, band), level_at(spectrum, frame, later - 3, band));
        if (fmaxf(now, soon) < faded ||
            (later > settled + lasting / 2 && fminf(now, soon) > before + STRUCK_AGAIN))
            break;
    }
    return (double)later * FRAME_S;
}

static double bass_of(const change *c, const rp_bands *spectrum, size_t frame)
{
    int band = 1;
    for (int other = 2; other < BASS_BANDS; other++)
        if (level_at(spectrum, frame, KICK_FRAMES, other) > level_at(spectrum, frame, KICK_FRAMES, band))
            band = other;
    float level = level_at(spectrum, frame, KICK_FRAMES, band);
    bool is_new = c->stroke[band] > STRUCK_AGAIN * level;
    double length_s = is_new && level >= LOUD_BASS ? lasts_s(spectrum, frame, KICK_FRAMES, 0, band) : 0;
    return length_s >= SHORTEST_BASS_S ? length_s : 0;
}

void rp_melody_describe(rp_onset *onset, double cues[RP_NOTE_CUES], const rp_bands *spectrum, size_t frame)
{
    change c = {0};
    measure_change(&c, spectrum, frame);
    list_cues(cues, &c);
    double odds = rp_cues_weigh(cues, rp_note_weights, RP_NOTE_CUES);
    onset->salience = fmax(1 / (1 + exp(-odds)), 0.001); /* since 0 is "not known" */
    onset->pitch = pitch_of(&c);
    onset->length_s =
        onset->pitch ? lasts_s(spectrum, frame, SETTLED_FRAMES, LASTING_FRAMES, band_of(onset->pitch)) : 0;
    onset->bass_s = bass_of(&c, spectrum, frame);
}
