/* takes.h - how a run sounds: stretches of the song, each with the sounds that the player made over it. */
#ifndef RP_MIX_TAKES_H
#define RP_MIX_TAKES_H

#include "mix/score.h"
#include "runtime/run.h"

typedef struct rp_take {
    double from_s, to_s;
    rp_score score; /* owned; not yet sorted */
} rp_take;

/* Starts zeroed. */
typedef struct rp_takes {
    rp_take *items;
    size_t count, capacity;
} rp_takes;

/* A sound that the news makes at its own time, beside its piece's: a miss, a fall, a free jump, the warning
 * of an attack. Or NULL. */
const rp_clip *rp_news_sound(const rp_kit *kit, const rp_news *news);

/* Appends a take from the run's start, and another for each retry. One that reaches the finish has no end.
 * With `as_pressed`, a hit sounds when it was pressed rather than at its event's time. */
bool rp_takes_add_replay(rp_takes *takes, const rp_kit *kit, const rp_course *course, const rp_replay *replay,
                         bool as_pressed, rp_error *err);
/* Cuts each take down to what lies in a range of the song. Returns how long they last together. */
double rp_takes_trim(rp_takes *takes, double from_s, double to_s);
void rp_takes_clear(rp_takes *takes);

#endif
