/* timeline.h - one moment in its three coordinates: beats to seconds by the tempo map, and seconds to x by
 * the speed map. */
#ifndef RP_RUNTIME_TIMELINE_H
#define RP_RUNTIME_TIMELINE_H

#include <stdbool.h>
#include <stddef.h>

#define RP_MIN_BPM 0.1
#define RP_MAX_BPM 1e7
#define RP_MIN_METER 0.01
#define RP_MAX_METER 1000
#define RP_DEFAULT_METER 4
#define RP_BEAT_WITHOUT_TEMPO_S 0.5 /* for lengths in a level that has none */
#define RP_GRID_STEPS_PER_BEAT 48

typedef struct rp_tempo_segment {
    double beat, bpm;
    double time_s; /* when the beat is reached, before any delay; given for the first, derived for the rest */
    double meter;  /* beats a bar, and a bar starts here; 0 carries the bars on */
    double stop_s; /* a pause after the events on this beat */
    double delay_s;    /* a pause before them */
    double warp_beats; /* passed in no time */

    /* Derived. */
    double warp_end_beat; /* a warp may reach over later segments */
    double grid_beat, grid_meter,
        grid_bar; /* where bars last started anew, their length, that bar's number */

    /* For a program that edits maps. The runtime leaves them alone. */
    struct rp_value *members; /* opaque here: what else its document says of the segment */
    double misstated_s;       /* how much later its document put the time than it is */
} rp_tempo_segment;

/* Zeroed, it is "no tempo". Conversions need at least one segment; the first and the last reach without end.
 */
typedef struct rp_tempo_map {
    rp_tempo_segment *items;
    size_t count, capacity;
} rp_tempo_map;

/* Fills in what is derived. Beats must rise. */
void rp_tempo_derive(rp_tempo_map *map);

double rp_tempo_time_s(const rp_tempo_map *map, double beat);
/* During a pause, the beat that pauses; at a warp, the beat after it. */
double rp_tempo_beat(const rp_tempo_map *map, double time_s);
/* The moment `beats` after `time_s`, or before it if they are negative. It works with no tempo too. */
double rp_tempo_after_s(const rp_tempo_map *map, double time_s, double beats);
/* Whether a time lies inside a stop or a delay, where no beat falls. */
bool rp_tempo_is_paused_at(const rp_tempo_map *map, double time_s);
const rp_tempo_segment *rp_tempo_segment_at(const rp_tempo_map *map, double beat);

typedef struct rp_bar {
    long number;       /* the bar that holds beat 0 is 1; a pick-up is in bar 0 */
    double start_beat; /* a beat's position in the bar, from 1, is beat - start_beat + 1 */
    double end_beat;   /* start_beat + meter, unless the next bar cuts in */
    double meter;
} rp_bar;

rp_bar rp_tempo_bar_at(const rp_tempo_map *map, double beat);
rp_bar rp_tempo_bar(const rp_tempo_map *map, long number);

/* The grid has a line every `step_beats`, counted from the last segment that states a meter. */
double rp_tempo_snap(const rp_tempo_map *map, double beat, double step_beats);
/* The beat itself, or the line of the finest grid that it misses only by rounding. */
double rp_tempo_tidy(const rp_tempo_map *map, double beat);
/* The nearest line that is really later, or earlier. */
double rp_tempo_next_line(const rp_tempo_map *map, double beat, double step_beats);
double rp_tempo_previous_line(const rp_tempo_map *map, double beat, double step_beats);

/* A stretch of constant speed, in units a second, and a point that it passes. */
typedef struct rp_speed_leg {
    double time_s, x, speed;
} rp_speed_leg;

double rp_speed_leg_x(rp_speed_leg leg, double time_s);
double rp_speed_leg_time_s(rp_speed_leg leg, double x);

typedef struct rp_speed_map {
    double origin, speed;        /* x at time 0; the speed before any change */
    const rp_speed_leg *changes; /* borrowed, in order: each starts at its point */
    size_t count, stride;        /* `stride` bytes apart, so that they may lie in larger structs */
} rp_speed_map;

rp_speed_leg rp_speed_map_change(const rp_speed_map *speeds, size_t index);
double rp_speed_map_x(const rp_speed_map *speeds, double time_s);
double rp_speed_map_time_s(const rp_speed_map *speeds, double x);
double rp_speed_map_speed_at(const rp_speed_map *speeds, double time_s);

#endif
