#include "solve/strain.h"

#include <math.h>

#define FADE_S 4.0

void rp_strain_add(rp_strain *strain, rp_move move)
{
    static const double efforts[] = {0.6,
                                     0.6,
                                     0.6,
                                     0.6,
                                     [RP_CONTROL_JUMP] = 1.4,
                                     [RP_CONTROL_ACT] = 1,
                                     [RP_CONTROL_SLIDE] = 1.2,
                                     [RP_CONTROL_NONE] = 0};
    if (strain->inputs++ > 0)
        strain->now *= exp((strain->time_s - move.time_s) / FADE_S);
    strain->time_s = move.time_s;
    strain->now += efforts[move.control] / FADE_S;
    strain->peak = fmax(strain->peak, strain->now);
    strain->sum += strain->now;
}

double rp_strain_demand(const rp_strain *strain)
{
    return strain->inputs > 0 ? (2 * strain->sum / (double)strain->inputs + strain->peak) / 3 : 0;
}
