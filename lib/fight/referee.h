/* referee.h - answers lines of JSON about hits and a match. It reads no clock and no random numbers, so the
 * same lines always get the same answers. rp-fracture(1) describes them. */
#ifndef RP_FIGHT_REFEREE_H
#define RP_FIGHT_REFEREE_H

#include "level/level.h"

#define RP_MAX_LINE_BYTES 65536

typedef struct rp_referee rp_referee;

/* Loads all of the level's bodies. The level must be settled, and outlive the referee unchanged. */
rp_referee *rp_referee_new(const rp_level *level, rp_error *err);
/* Harmless on NULL. */
void rp_referee_free(rp_referee *referee);

/* These append whole lines, and fail only for want of memory: a bad line gets an error line. */
/* Of a line that is over the limit, any part that is over it will do. */
bool rp_referee_answer(rp_referee *referee, const char *line, size_t length, rp_text *out, rp_error *err);
/* After the last line: lets the bullets that are in flight land. */
bool rp_referee_finish(rp_referee *referee, rp_text *out, rp_error *err);

#endif
