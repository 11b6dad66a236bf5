/* private.h - what the runtime's files share with one another. */
#ifndef RP_RUNTIME_PRIVATE_H
#define RP_RUNTIME_PRIVATE_H

#include "runtime/run.h"

/* When a run must look at a piece: at its time, at its until_us, and once its window has closed; and at an
 * attack also when it is announced, and when its window opens. */
typedef enum rp_phase {
    RP_PHASE_MEET,
    RP_PHASE_UNTIL,
    RP_PHASE_CLOSED,
    RP_PHASE_ANNOUNCE,
    RP_PHASE_OPEN
} rp_phase;

typedef struct rp_milestone {
    rp_us time_us;
    size_t piece;
    rp_phase phase;
} rp_milestone;

static inline const rp_piece *rp_listed(const rp_course *course, const rp_indices *list, size_t index)
{
    return &course->pieces.items[list->items[index]];
}

/* How many of the listed pieces have their time at or before this one. */
size_t rp_count_begun(const rp_course *course, const rp_indices *list, rp_us time_us);
/* The last of them, or NULL. */
const rp_piece *rp_last_begun(const rp_course *course, const rp_indices *list, rp_us time_us);
/* Lays the leaps and pads out as stretches. */
bool rp_terrain_lay(rp_course *course);
/* The first strike from the index `from` on that calls the attack off if it lands, or RP_NO_PIECE. */
size_t rp_next_stop(const rp_course *course, const rp_piece *attack, size_t from);

/* Gives the pieces their places, once they have their times and the terrain is laid. */
void rp_geometry_lay(rp_course *course);
double rp_run_z(const rp_run *run);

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
/* The player's slide, now. */
void rp_judge_slide(rp_run *run);
void rp_judge_stand(rp_run *run);
/* The runner is in the air, which loses a slide whose bar is overhead. */
void rp_judge_headroom(rp_run *run);

static inline const rp_stretch *rp_run_underfoot(const rp_run *run)
{
    return &run->course->stretches.items[run->stretch];
}

static inline bool rp_run_is_airborne(const rp_run *run)
{
    return run->stance.jumping || rp_run_underfoot(run)->footing == RP_FOOTING_CARRIED;
}

/* Once its window has opened: whether the piece is an attack that never came. */
static inline bool rp_run_is_spared(const rp_run *run, size_t piece)
{
    return run->course->pieces.items[piece].is_spare && run->outcomes[piece].result == RP_RESULT_PASSED;
}

static inline bool rp_run_awaits(const rp_run *run, size_t piece)
{
    return run->outcomes[piece].result == RP_RESULT_WAITING;
}

#endif
