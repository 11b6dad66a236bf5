/* private.h - what the runtime's files share with one another. */
#ifndef RP_RUNTIME_PRIVATE_H
#define RP_RUNTIME_PRIVATE_H

#include "runtime/run.h"

/* When a run must look at a piece: at its time, at its until_us, and once its window has closed. */
typedef enum rp_phase { RP_PHASE_MEET, RP_PHASE_UNTIL, RP_PHASE_CLOSED } rp_phase;

typedef struct rp_milestone {
    rp_us time_us;
    size_t piece;
    rp_phase phase;
} rp_milestone;

/* Lays the gaps and pads out as stretches. */
bool rp_terrain_lay(rp_course *course);

void rp_judge_tell(rp_run *run, rp_news_kind kind, size_t piece);
/* Replaces an outcome with one that has no points, and keeps the counts and the score true. */
void rp_judge_mark(rp_run *run, size_t piece, rp_result result);
/* These give a piece its result, and tell of it. */
void rp_judge_press(rp_run *run, size_t piece, rp_us press_us);
void rp_judge_without_press(rp_run *run, size_t piece, rp_result result);
/* What each rule does as time passes. */
void rp_judge_milestone(rp_run *run, const rp_milestone *milestone);

/* The player's action and colours, now. */
void rp_judge_act(rp_run *run);
void rp_judge_release(rp_run *run);
void rp_judge_choose_color(rp_run *run, rp_color color);

static inline bool rp_run_awaits(const rp_run *run, size_t piece)
{
    return run->outcomes[piece].result == RP_RESULT_WAITING;
}

#endif
