#include "runtime/clock.h"

#include <math.h>

#define SETTLING_S 0.25 /* jitter faster than this is smoothed away */
#define STALL_S 0.08    /* an error this large is a drop-out, not jitter */
#define MAX_DRIFT 0.2

static double line_at(const rp_device_clock *clock, double wall_s)
{
    return clock->device_s + (wall_s - clock->wall_s) * (1 + clock->drift);
}

void rp_device_clock_request(rp_device_clock *clock, double wall_s, double device_s, double length_s)
{
    double expected_s = line_at(clock, wall_s), error_s = device_s - expected_s;
    if (fabs(error_s) > STALL_S)
        clock->requests = 0;
    if (clock->requests < 1000)
        clock->requests++;

    /* A critically damped loop, which starts as a plain mean so as to settle at once. */
    double weight = length_s / SETTLING_S;
    if (clock->requests > 1)
        clock->drift = fmin(fmax(clock->drift + error_s * weight / (4 * SETTLING_S), -MAX_DRIFT), MAX_DRIFT);
    clock->device_s = expected_s + error_s * fmax(weight, 1.0 / clock->requests);
    clock->wall_s = wall_s;
    clock->supplied_s = device_s + length_s;
}

double rp_device_clock_read(rp_device_clock *clock, double wall_s)
{
    if (clock->requests > 0)
        clock->last_read_s =
            fmax(clock->last_read_s, fmin(line_at(clock, wall_s), clock->supplied_s + STALL_S / 2));
    return clock->last_read_s;
}
