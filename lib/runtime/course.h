/* course.h - a level as a game sees it: pieces with their windows and places, and the ground under them.
 * X runs along the level and Z is up, from 0 at the start. The rules count whole microseconds, so that no
 * result depends on rounding. */
#ifndef RP_RUNTIME_COURSE_H
#define RP_RUNTIME_COURSE_H

#include "runtime/rules.h"
#include "runtime/timeline.h"

#include <stdint.h>

#define RP_NO_PIECE SIZE_MAX

typedef int64_t rp_us;

/* Further off than any time, with room to add and subtract. */
#define RP_FOREVER_US (INT64_MAX / 4)

rp_us rp_us_from_s(double seconds);
double rp_us_to_s(rp_us time_us);
rp_us rp_us_min(rp_us a, rp_us b);
rp_us rp_us_max(rp_us a, rp_us b);

/* A member of an event or a level. One that is nested has a path for a name: "props.lights.0". */
typedef struct rp_property {
    const char *name;
    const char *text; /* UTF-8; NULL if it is a number */
    double number;    /* true is 1, and false is 0 */
} rp_property;

typedef struct rp_properties {
    const rp_property *items;
    size_t count;
} rp_properties;

/* An event of the level. */
typedef struct rp_piece {
    const char *id, *type;
    const char *label;        /* or NULL */
    rp_properties properties; /* of a course that was loaded */
    /* For the program that makes a course. The runtime leaves it alone. */
    const struct rp_event *event;

    rp_kind kind;
    /* The press, and the end of a hold, slide or flight, or a shot's hit; with no end, the same. */
    double time_s, end_s;
    double x; /* where the runner is at the press */
    /* These count for the kinds that have the member. */
    rp_color color;
    bool low;           /* it may be jumped */
    double velocity;    /* along x, in units a second */
    double height;      /* of the ground after it, or NAN if it does not say */
    bool high;          /* a coin that takes a jump */
    const char *target; /* the id of the boss that it strikes, or NULL */
    const char *by;     /* the id of the boss whose attack it is, or NULL */
    double limb_lost_s; /* when the limb that makes that attack goes, if every strike lands; or INFINITY */

    /* Derived. */
    double end_x;
    double z, end_z;      /* how high the runner's feet are, on the path; for what stands on it, the ground */
    double near_x, far_x; /* the edges of a pit, of spikes, or of a slide's bar */
    double target_x;      /* where a shot's target stands, over the path at end_z */
    rp_us time_us;
    rp_us open_us, close_us; /* the window, both included; it closes at the near edge */
    rp_us until_us;   /* when a hold may be let go, the far edge is reached, a pad sets down or a shot hits */
    rp_us landing_us; /* of a jump taken in a leap's window */
    rp_us reach_us;   /* the latest until_us of this leap and those before it */
    rp_us announce_us; /* of an attack */
    size_t first_stop; /* the first strike that would call the attack off, or RP_NO_PIECE */
    bool is_spare;     /* there is one, so a run that misses nothing never meets the attack */
    bool is_aloft;     /* a coin that is high, or well inside a leap: a jump must span its window */
    size_t order;      /* in which it was given */
} rp_piece;

typedef enum rp_footing {
    RP_FOOTING_GROUND,
    RP_FOOTING_BRINK, /* ground, or an enemy's head, in a leap's window */
    RP_FOOTING_PIT,
    RP_FOOTING_SPIKES,
    RP_FOOTING_CARRIED /* by a pad */
} rp_footing;

/* What is under the runner from start_us until the next stretch starts. */
typedef struct rp_stretch {
    rp_us start_us;
    rp_footing footing;
    size_t piece;     /* the leap or pad */
    bool is_over_pit; /* a pit, or an enemy's head in one */
} rp_stretch;

typedef struct rp_indices {
    size_t *items;
    size_t count;
} rp_indices;

typedef struct rp_course {
    rp_rules rules;
    rp_tempo_map tempo;
    rp_speed_map speeds;
    double duration_s; /* of the song */
    struct {
        rp_piece *items; /* in order of time */
        size_t count;
    } pieces;
    rp_properties properties; /* of a course that was loaded: "title", "audio", "props.NAME"... */
    const char *fingerprint;  /* names what is played, for replays to quote; or NULL */
    /* For the program that makes a course. The runtime leaves it alone. */
    const struct rp_level *level;

    /* Derived. */
    double start_s;             /* 0, or earlier if the first press needs a run-up */
    double end_s;               /* the song's end, or later if a piece is */
    double lowest_z, highest_z; /* of the path */
    size_t coins;
    /* Of pieces, in order of time. */
    rp_indices leaps, pads, checkpoints;
    rp_indices arcs;  /* the leaps on the path: all but spare attacks */
    rp_indices rises; /* the pads and leaps that lead to new ground */
    struct {
        rp_stretch *items; /* the first reaches back, and the last on, without end */
        size_t count;
    } stretches;
    struct {
        struct rp_milestone *items;
        size_t count;
    } milestones;
    struct rp_outcome *outcomes; /* room for one run */
    union rp_allocation *memory;
} rp_course;

#define RP_COURSE_MAGIC "RPCOURSE"
#define RP_COURSE_VERSION 1
#define RP_FINGERPRINT_SIZE 17

/* Reads what `rp-export --format course` wrote, and keeps no hold on the bytes. Returns NULL, or else what is
 * wrong, and then *course is zeroed. Nothing but this and the next two ever allocates. */
const char *rp_course_load(rp_course *course, const void *bytes, size_t size);

/* To make a course with no file: zero one, set what is not derived, with pieces in order of time in memory
 * from rp_course_alloc, and lay it. These fail only for want of memory. Clear the course even then. */
void *rp_course_alloc(rp_course *course, size_t count, size_t item_size);
bool rp_course_lay(rp_course *course);

/* Harmless on a zeroed course. */
void rp_course_clear(rp_course *course);

/* The value of that name, or `fallback` if there is none of that sort. */
const char *rp_property_text(rp_properties properties, const char *name, const char *fallback);
double rp_property_number(rp_properties properties, const char *name, double fallback);

/* The index of the first piece at or after that time. */
size_t rp_course_first_from(const rp_course *course, double time_s);
/* The index of the stretch that holds that time. */
size_t rp_course_stretch_at(const rp_course *course, rp_us time_us);
/* When the stretch at that index gives way to the next. */
rp_us rp_course_stretch_end_us(const rp_course *course, size_t stretch);
/* When a jump that takes off from plain ground lands. */
rp_us rp_course_landing_us(const rp_course *course, rp_us takeoff_us);
/* Where a run that is asked to start at `time_s` does: then, or earlier if that is at a leap. */
double rp_course_safe_start_s(const rp_course *course, double time_s);

#endif
