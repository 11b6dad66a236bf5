/* strain.h - how much a series of inputs demands: each adds its effort to a strain that fades. */
#ifndef RP_SOLVE_STRAIN_H
#define RP_SOLVE_STRAIN_H

#include "runtime/run.h"

/* Starts zeroed. */
typedef struct rp_strain {
    double time_s, now, peak, sum;
    size_t inputs;
} rp_strain;

/* In order of time. */
void rp_strain_add(rp_strain *strain, rp_move move);
/* A blend of its mean and its peak, in about presses a second; 0 with no inputs. */
double rp_strain_demand(const rp_strain *strain);

#endif
