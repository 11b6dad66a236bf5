/* envelope.h - what is compared of a recording: how its energy rises and falls in eight bands, its loudness
 * and its harmony. None of them depends on its level or tone. */
#ifndef RP_SYNC_ENVELOPE_H
#define RP_SYNC_ENVELOPE_H

#include "sync/harmony.h"

#define RP_MAX_COMPARED_S (6 * 3600)
#define RP_ENVELOPE_SAMPLE_HZ 22050
#define RP_ENVELOPE_BANDS 8
#define RP_TICK_SAMPLES 64
#define RP_TICK_S ((double)RP_TICK_SAMPLES / RP_ENVELOPE_SAMPLE_HZ)
/* A change is measured over a frame, and a fingerprint keeps one for each frame. */
#define RP_FRAME_TICKS 8
#define RP_FRAME_S (RP_FRAME_TICKS * RP_TICK_S)
#define RP_CHORD_FRAMES 4  /* a fingerprint keeps one chord for so many */
#define RP_USUAL_CHANGE 60 /* the size of a band's mean change; none reaches twice that */

typedef enum rp_presence {
    RP_PRESENCE_SILENT, /* these two have no changes */
    RP_PRESENCE_STEADY,
    RP_PRESENCE_FAINT,
    RP_PRESENCE_CLEAR
} rp_presence;

typedef struct rp_moment {
    int8_t change[RP_ENVELOPE_BANDS]; /* a rise is positive */
    uint32_t power : 20;              /* the sum of their squares */
    uint32_t presence : 4;            /* an rp_presence */
    int32_t loudness_db : 8;          /* over the recording's usual, with every band given the same say */
} rp_moment;

/* Moment i is at i * step_ticks * RP_TICK_S seconds. */
typedef struct rp_envelope {
    rp_moment *moments; /* owned */
    size_t count;
    double duration_s;
    rp_harmony harmony; /* empty in a fingerprint of the first form, which has no loudness either */
} rp_envelope;

typedef struct rp_envelope_meter rp_envelope_meter;

/* `step_ticks` is RP_FRAME_TICKS for a fingerprint, or 1 to compare with one. Release it with
 * rp_envelope_meter_free. */
rp_envelope_meter *rp_envelope_meter_new(int step_ticks, rp_error *err);
/* Takes mono samples at RP_ENVELOPE_SAMPLE_HZ. How they are split into calls makes no difference. */
bool rp_envelope_meter_feed(rp_envelope_meter *meter, const float *samples, size_t count, rp_error *err);
/* After this the meter can only be freed. On failure *envelope is zeroed. */
bool rp_envelope_meter_finish(rp_envelope_meter *meter, rp_envelope *envelope, rp_error *err);
/* Harmless on NULL. */
void rp_envelope_meter_free(rp_envelope_meter *meter);

/* Moments from `first` up to `end`. */
typedef struct rp_moment_range {
    size_t first, end;
} rp_moment_range;

/* From the first moment that is clear to the last; empty if there is none. */
rp_moment_range rp_envelope_audible(const rp_envelope *envelope);
size_t rp_envelope_count_clear(const rp_envelope *envelope, rp_moment_range span);
void rp_moment_set_change(rp_moment *moment, int band, int change);
/* A copy of the moments as they would be so many semitones higher. The caller frees it. */
rp_moment *rp_envelope_transposed(const rp_envelope *envelope, double semitones, rp_error *err);
void rp_envelope_clear(rp_envelope *envelope);

#endif
