/* fingerprint.h - a recording's envelope as text that a level can hold: 21,964 characters a minute.
 *
 * To make one, feed a meter from rp_envelope_meter_new(RP_FRAME_TICKS, err) and call rp_fingerprint_finish.
 */
#ifndef RP_SYNC_FINGERPRINT_H
#define RP_SYNC_FINGERPRINT_H

#include "sync/envelope.h"

/* Finishes the meter. The caller frees the text; NULL means failure. */
char *rp_fingerprint_finish(rp_envelope_meter *meter, rp_error *err);
/* Whether it is of the second form. */
bool rp_fingerprint_has_harmony(const char *text);
bool rp_fingerprint_check(const char *text, rp_error *err);
/* Gives a moment for each frame, and a duration that is right to a frame. On failure *print is zeroed. */
bool rp_fingerprint_parse(rp_envelope *print, const char *text, rp_error *err);
/* What reading a fingerprint of the sound would give. On failure *print is zeroed. */
bool rp_fingerprint_of(rp_envelope *print, const rp_envelope *sound, rp_error *err);

#endif
