/* steps.h - what a course demands of a run that misses nothing, in order. For the proof. */
#ifndef RP_SOLVE_STEPS_H
#define RP_SOLVE_STEPS_H

#include "base/error.h"
#include "runtime/course.h"

/* A press of the action, a time to spend in the air, or for a low block either. */
typedef struct rp_step {
    size_t piece;
    bool acts, flies;
    rp_us open_us,
        close_us; /* the window of the press; to fly, take off by the one and land from the other */

    size_t lead;    /* the hold whose press strikes this piece too, or RP_NO_PIECE */
    rp_us grip_us;  /* for a hold, until when the action stays down, for it and the holds that it leads */
    size_t gripped; /* the hold that ends that grip */

    rp_us plain_takeoff_us; /* the earliest that flies far enough from plain ground */
    rp_us first_takeoff_us; /* and from anywhere */
    rp_us horizon_us;       /* no take-off before this is of use, to this step or a later one */
} rp_step;

typedef struct rp_steps {
    rp_step *items;
    size_t count, capacity;
} rp_steps;

/* For a run that starts at `from_us`, which must be safe. Free `items` afterwards, even on failure. */
bool rp_steps_list(rp_steps *steps, const rp_course *course, rp_us from_us, rp_error *err);

/* The earliest take-off from plain ground that does not land before `landing_us`. */
rp_us rp_earliest_takeoff_us(const rp_course *course, rp_us landing_us);

/* From when the action can next be pressed, in each colour. */
typedef struct rp_hands {
    rp_us ready_us[RP_COLOR_COUNT];
} rp_hands;

rp_hands rp_hands_free_from(rp_us time_us);
/* The earliest press for the step. It may be too late. */
rp_us rp_hands_earliest_us(const rp_hands *hands, const rp_course *course, const rp_step *step);
void rp_hands_press(rp_hands *hands, const rp_course *course, const rp_step *step, rp_us press_us);

#endif
