/* show.h - what a scene needs besides the course: the title, the song's sections and the fight.
 * engines/show.h makes one from a level. It reaches a web page as bytes. */
#ifndef RP_SCENE_SHOW_H
#define RP_SCENE_SHOW_H

#include "runtime/course.h"
#include "scene/raster.h"

#define RP_SHOW_NONE UINT32_MAX
#define RP_SHOW_MAX_TRIANGLES 8000 /* of one body */

#define RP_SHOW_LIST(type) \
    struct {               \
        type *items;       \
        size_t count;      \
    }

/* `count` includes the NUL. */
typedef RP_SHOW_LIST(char) rp_show_text;

typedef struct rp_show_section {
    double start_s;
    rp_show_text label; /* sections that repeat one another share it */
} rp_show_section;

typedef struct rp_show_point {
    float x, y, z;
} rp_show_point;

/* Turns, by a quaternion, and then moves. */
typedef struct rp_show_pose {
    rp_show_point at;
    float turn_x, turn_y, turn_z, turn_w;
} rp_show_pose;

typedef struct rp_show_track {
    double fps;
    RP_SHOW_LIST(rp_show_pose) poses;
} rp_show_track;

typedef struct rp_show_triangle {
    uint32_t points[3];
} rp_show_triangle;

/* In its body's axes. */
typedef struct rp_show_part {
    double hp;
    rp_ink ink;
    rp_show_point center;
    RP_SHOW_LIST(rp_show_point) points;
    RP_SHOW_LIST(rp_show_triangle) triangles;
} rp_show_part;

typedef struct rp_show_body {
    rp_show_text name;
    double reach; /* no point is further from its feet */
    RP_SHOW_LIST(rp_show_part) parts;
} rp_show_body;

typedef struct rp_show_boss {
    uint32_t piece, body;
    double lead_beats, heading_degrees;
    RP_SHOW_LIST(uint32_t) falls; /* for each part: the one in which it leaves, or RP_SHOW_NONE */
} rp_show_boss;

/* A block or a shot that hits a boss, unless the player misses it. */
typedef struct rp_show_strike {
    double time_s;
    double hp; /* left to the part */
    uint32_t piece, boss, part;
    uint32_t blast;      /* its radius */
    rp_show_point point; /* from the boss's feet, in the level's axes */
} rp_show_strike;

/* Parts that leave together. */
typedef struct rp_show_fall {
    uint32_t strike;
    rp_show_point pivot;  /* in the body's axes */
    rp_show_track flight; /* of the pivot, from where the boss's feet were. With one pose it fades away */
} rp_show_fall;

/* A piece that a boss throws at the player. */
typedef struct rp_show_attack {
    uint32_t piece, boss, part; /* the part may be RP_SHOW_NONE */
} rp_show_attack;

/* Starts zeroed. Lists are in order of time. */
typedef struct rp_show {
    rp_show_text title, artist;
    RP_SHOW_LIST(rp_show_section) sections; /* one or more */
    RP_SHOW_LIST(rp_show_body) bodies;
    RP_SHOW_LIST(rp_show_boss) bosses;
    RP_SHOW_LIST(rp_show_strike) strikes;
    RP_SHOW_LIST(rp_show_fall) falls;
    RP_SHOW_LIST(rp_show_attack) attacks;
    rp_course arena; /* only its memory is used */
} rp_show;

/* Gives a list so many zeroed items, which last until the show is cleared. False for want of memory. */
#define RP_SHOW_ALLOC(show, list, wanted)                                              \
    (((list).items = rp_course_alloc(&(show)->arena, wanted, sizeof *(list).items)) && \
     ((list).count = (wanted), true))
void rp_show_clear(rp_show *show);

/* Returns the size, and fills `bytes` unless that is NULL. */
size_t rp_show_write(rp_show *show, unsigned char *bytes);
/* Only for what the same build wrote: nothing is checked. False for want of memory. */
bool rp_show_read(rp_show *show, const unsigned char *bytes);

#endif
