/* latency.h - the time from a sound leaving the program to the player's answer arriving, kept between runs
 * in rptools/latency under XDG_CONFIG_HOME, or under ~/.config. */
#ifndef RP_TRANSPORT_LATENCY_H
#define RP_TRANSPORT_LATENCY_H

#include "base/error.h"

/* In either direction. */
#define RP_MAX_LATENCY_MS 500

/* Gives NAN if none has been saved. */
bool rp_latency_load(double *latency_ms, rp_error *err);
bool rp_latency_save(double latency_ms, rp_error *err);

#endif
