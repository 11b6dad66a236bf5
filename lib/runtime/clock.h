/* clock.h - a sound device's time, made smooth.
 * A device asks for samples in lumps, late by varying amounts, and runs a little faster or slower than the
 * computer's clock. This follows its requests with a line. Wall time is any steady clock, in seconds. */
#ifndef RP_RUNTIME_CLOCK_H
#define RP_RUNTIME_CLOCK_H

/* Starts zeroed. */
typedef struct rp_device_clock {
    double wall_s, device_s; /* a point on the line */
    double drift;            /* device seconds in a wall second, less 1 */
    double supplied_s;       /* where the samples run out */
    double last_read_s;
    int requests; /* since the line was last drawn anew */
} rp_device_clock;

/* At wall_s, the device asked for length_s of sound, having had device_s before. */
void rp_device_clock_request(rp_device_clock *clock, double wall_s, double device_s, double length_s);
/* The device's time at wall_s. It never goes back, and stops when the device does. */
double rp_device_clock_read(rp_device_clock *clock, double wall_s);

#endif
