/* show.h - what a scene needs besides the course: the title, the song's sections and the fight.
 * engines/show.h makes one from a level. It reaches a web page as bytes. */
#ifndef RP_SCENE_SHOW_H
#define RP_SCENE_SHOW_H

#include "runtime/course.h"
#include "scene/raster.h"

#define RP_SHOW_NONE UINT32_MAX
#define RP_SHOW_MAX_TRIANGLES 8000 /* of one body */
#define RP_SHOW_MAX_JOINTS 1024    /* a body with more stands still */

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

/* A quaternion. */
typedef struct rp_show_turn {
    float x, y, z, w;
} rp_show_turn;

/* Turns, and then moves. */
typedef struct rp_show_pose {
    rp_show_point at;
    rp_show_turn turn;
} rp_show_pose;

/* Stretches first. */
typedef struct rp_show_placing {
    rp_show_pose pose;
    rp_show_point scale;
} rp_show_placing;

/* Where the three axes and the origin go. */
typedef struct rp_show_map {
    rp_show_point axes[3], offset;
} rp_show_map;

typedef struct rp_show_track {
    double fps;
    RP_SHOW_LIST(rp_show_pose) poses;
} rp_show_track;

/* As it is at rest. */
typedef struct rp_show_joint {
    rp_show_map unbind; /* from the body's axes to its own */
    rp_show_turn rest;
} rp_show_joint;

enum { RP_LOOP_STANDING, RP_LOOP_MOVING, RP_LOOP_COUNT };

typedef struct rp_show_loop {
    double duration_s;                      /* at the pace that its artist gave it */
    RP_SHOW_LIST(rp_show_placing) placings; /* of every joint, frame after frame at even steps */
} rp_show_loop;

/* The first joint never moves. A body with no clip has no other. */
typedef struct rp_show_rig {
    RP_SHOW_LIST(rp_show_joint) joints;
    rp_show_loop loops[RP_LOOP_COUNT];
    RP_SHOW_LIST(uint32_t) joint_at; /* for each node of the body's model; it does not reach a page */
} rp_show_rig;

typedef struct rp_show_vertex {
    rp_show_point at;
    float u, v;
    int8_t normal[4];   /* x, y and z in 127ths; all 0 where faces are flat */
    uint8_t weights[4]; /* in 255ths */
    uint16_t joints[4];
} rp_show_vertex;

typedef struct rp_show_triangle {
    uint32_t vertices[3];
    rp_ink ink;
    uint32_t texture; /* of its body, or RP_SHOW_NONE */
    uint32_t has_back;
} rp_show_triangle;

/* In its body's axes, at rest. */
typedef struct rp_show_part {
    double hp;
    uint32_t joint; /* that it mostly follows */
    rp_show_point center;
    RP_SHOW_LIST(rp_show_vertex) vertices;
    RP_SHOW_LIST(rp_show_triangle) triangles;
} rp_show_part;

typedef struct rp_show_body {
    rp_show_text name;
    double reach; /* no point is further from its feet */
    RP_SHOW_LIST(rp_show_part) parts;
    RP_SHOW_LIST(rp_texture) textures;
    rp_show_rig rig;
} rp_show_body;

typedef struct rp_show_boss {
    uint32_t piece, body;
    double lead_beats, heading_degrees;
    double first_beat;                /* of a bar, on which its loops start */
    double loop_beats[RP_LOOP_COUNT]; /* negative to play it backwards */
    RP_SHOW_LIST(uint32_t) falls;     /* for each part: the one in which it leaves, or RP_SHOW_NONE */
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
    uint32_t joint;       /* of the part that the others hang from */
    rp_show_point pivot;  /* in the body's axes, at rest */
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
