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

/* A jump, and the range in which it may take off. */
typedef struct rp_flight {
    rp_us earliest_us, latest_us;
    size_t leap;  /* in whose window it takes off, or RP_NO_PIECE */
    size_t piece; /* the first that it is made for */
} rp_flight;

typedef struct rp_flights {
    rp_flight *items;
    size_t count, capacity;
} rp_flights;

/* Times from the one to the other, both included. */
typedef struct rp_bar_span {
    rp_us from_us, to_us;
    size_t piece; /* the one that ends it */
} rp_bar_span;

typedef struct rp_bar_spans {
    rp_bar_span *items; /* in order, and apart */
    size_t count, capacity;
} rp_bar_spans;

typedef struct rp_steps {
    rp_step *items;
    size_t count, capacity;
    rp_bar_spans bars;  /* when the runner must be on the ground, for slides */
    rp_flights runways; /* every take-off that has a footing, and meets no bar and passes over no coin */
} rp_steps;

/* For a run that starts at `from_us`, which must be safe, and has the coins before the piece `coins_end`.
 * Clear the steps afterwards, even on failure. */
bool rp_steps_list(rp_steps *steps, const rp_course *course, rp_us from_us, size_t coins_end, rp_error *err);
void rp_steps_clear(rp_steps *steps);
/* The last of the bars that begins before that time, or NULL. */
const rp_bar_span *rp_steps_bar_before(const rp_steps *steps, rp_us time_us);
/* Whether a run from `from_us` that misses nothing meets the piece. */
bool rp_piece_is_met(const rp_piece *piece, rp_us from_us);
/* The pad that carries the runner into a slide's bar, or RP_NO_PIECE. */
size_t rp_pad_under_bar(const rp_course *course, const rp_piece *slide);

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
