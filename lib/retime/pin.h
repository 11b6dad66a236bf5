/* pin.h - bend a tempo map so that chosen beats fall at chosen times. */
#ifndef RP_RETIME_PIN_H
#define RP_RETIME_PIN_H

#include "level/position.h"

typedef struct rp_pin {
    double beat, time_s;
} rp_pin;

/* The beat that a position names. A time or an x names the nearest whole one. */
bool rp_pin_make(rp_pin *pin, const rp_level *level, rp_position position, double time_s, rp_error *err);

/* Starts a segment at each pin, and sorts the pins. All other segments keep their times, so the tempo changes
 * between a pin and its neighbours; beyond the last segment it stays as it was. Fails if a pin passes a
 * neighbour. After a failure of these two the map is fit only to be cleared. */
bool rp_tempo_pin(rp_tempo_map *map, rp_pin *pins, size_t count, rp_error *err);
/* Takes out the changes of tempo from one beat to another, both included. The segments before and after them
 * keep their times, with one tempo between. Fails if there is none. */
bool rp_tempo_unpin(rp_tempo_map *map, double from_beat, double to_beat, rp_error *err);

/* How many events would move if they followed their beats onto `bent`. */
size_t rp_pin_count_moved(const rp_level *level, const rp_tempo_map *bent);
/* Gives the level that map, and takes it. Events follow their anchors, or else all keep their times. After a
 * failure the level is fit only to be cleared. */
bool rp_pin_apply(rp_level *level, rp_tempo_map *bent, bool keeps_times, rp_error *err);

#endif
