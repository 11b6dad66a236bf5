/* features.h - a few curves of a recording, which do not depend on its level, and what is read off them. */
#ifndef RP_BEAT_FEATURES_H
#define RP_BEAT_FEATURES_H

#include "beat/config.h"
#include "beat/curve.h"
#include "level/analysis.h"
#include "pulse/bands.h"

#define RP_FEATURE_FRAME_S (1.0 / RP_BANDS_FRAME_HZ)
#define RP_FEATURE_REACH_S 0.03 /* a peak this near to a beat belongs to it */

enum { RP_RANGE_LOW, RP_RANGE_MIDDLE, RP_RANGE_HIGH, RP_RANGE_COUNT };

/* Range r is the bands from rp_range_edges[r] up to rp_range_edges[r + 1]. */
extern const int rp_range_edges[RP_RANGE_COUNT + 1];

typedef struct rp_features {
    rp_bands spectrum;             /* log amplitudes; 0 is silence */
    rp_curve loudness;             /* amplitude; 1 is the recording's root mean square */
    rp_curve flux[RP_RANGE_COUNT]; /* the mean rise of the spectrum since the frame before */
    rp_curve accent;               /* flux above its surroundings, in local standard deviations */
    rp_curve beat, downbeat;       /* how likely each is, from 0 to 1; empty unless the model was asked */
    rp_curve attack;               /* at RP_ATTACK_RATE_HZ, in local standard deviations */

    double first_sound_s, last_sound_s; /* equal in silence */
    double bareness; /* 1 for short sounds with silence between them, as in a click track; 0 for music */
} rp_features;

/* Fills in the rest, given linear amplitudes in `spectrum` and the meter's own curve in `attack`. */
bool rp_features_derive(rp_features *features, bool ask_model, rp_error *err);
/* The mean spectrum from one time to another; zeros if no frame lies between. */
void rp_features_mean_spectrum(const rp_features *features, double from_s, double to_s,
                               float mean[RP_BAND_COUNT]);
/* How far each of `count` bands, from 2 to 61, stands out from its neighbours: notes do, drums do not. */
void rp_spectrum_notes(float *notes, const float *bands, int count);
/* The count is a multiple of 8. */
float rp_dot(const float *a, const float *b, int count);
void rp_features_clear(rp_features *features);

/* Appends to analysis->onsets, which must be empty. */
bool rp_onsets_find(rp_analysis *analysis, const rp_features *features, rp_error *err);

/* Appends sections that run from the first of `bar_lines` to the last, and meet on the others. */
bool rp_sections_find(rp_analysis *analysis, const rp_features *features, const rp_times *bar_lines,
                      rp_error *err);

#define RP_EXTRACTOR_RATE_HZ RP_BANDS_SAMPLE_HZ

/* Takes in a recording as it is decoded. */
typedef struct rp_extractor rp_extractor;

rp_extractor *rp_extractor_new(rp_error *err);
/* Takes mono samples at RP_EXTRACTOR_RATE_HZ, up to RP_BEAT_MAX_DURATION_S in all. */
bool rp_extractor_feed(rp_extractor *extractor, const float *samples, size_t count, rp_error *err);
/* Ends the stream; afterwards the extractor can only be freed. */
bool rp_extractor_finish(rp_extractor *extractor, bool ask_model, rp_features *features, rp_error *err);
/* Harmless on NULL. */
void rp_extractor_free(rp_extractor *extractor);

#endif
