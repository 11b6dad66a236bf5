/* harmony.h - which pitches stand out in a recording from moment to moment, whatever its level and tone. */
#ifndef RP_SYNC_HARMONY_H
#define RP_SYNC_HARMONY_H

#include "base/error.h"

#include <stdint.h>

#define RP_HARMONY_NOTES 54 /* semitones, from G2 */
#define RP_PITCH_STEPS 3    /* in a semitone, so that any transposition can be matched */
#define RP_SALIENCE_PER_DB 4
#define RP_LEAST_SALIENCE (-7 * RP_SALIENCE_PER_DB)
#define RP_MOST_SALIENCE (11 * RP_SALIENCE_PER_DB)

/* How far each pitch rises above its neighbours, beyond what is usual for it in the recording. The key and
 * the colour of the drums thus count for nothing. */
typedef struct rp_chord {
    int8_t salience[RP_PITCH_STEPS][RP_HARMONY_NOTES];
} rp_chord;

/* Chord i is centred on i * step_s seconds. */
typedef struct rp_harmony {
    rp_chord *items; /* owned */
    size_t count, capacity;
    double step_s;
} rp_harmony;

typedef struct rp_harmony_meter rp_harmony_meter;

/* For mono samples at 22,050 Hz. `step_samples` is a multiple of 4, and 4096 at most. */
rp_harmony_meter *rp_harmony_meter_new(size_t step_samples, rp_error *err);
bool rp_harmony_meter_feed(rp_harmony_meter *meter, const float *samples, size_t count, rp_error *err);
/* Gives `count` chords. After this the meter can only be freed. */
bool rp_harmony_meter_finish(rp_harmony_meter *meter, size_t count, rp_harmony *harmony, rp_error *err);
/* Harmless on NULL. */
void rp_harmony_meter_free(rp_harmony_meter *meter);

#endif
