/* glb_level.h - what the files of the GLB export share: glb.c writes the level, glb_fight.c its bosses, and
 * glb_curve.c their animation. */
#ifndef RP_ENGINES_GLB_LEVEL_H
#define RP_ENGINES_GLB_LEVEL_H

#include "engines/show.h"
#include "level/stage.h"
#include "model/glb.h"

/* Keys in order of time. Start zeroed. */
typedef struct rp_glb_curve {
    struct rp_glb_key {
        double time_s, value[4];
    } * items;
    size_t count, capacity;
} rp_glb_curve;

typedef struct rp_glb_level {
    rp_glb *glb;
    rp_stage stage;
    rp_course course; /* the stage's, but that a boss's attacks stop with its limbs */
    rp_fight fight;
    rp_show show;
    rp_affine to_gltf;
    rp_glb_curve curve; /* in the making */
    size_t key_count;   /* written so far */
    rp_error *err;
} rp_glb_level;

/* Each adds to the curve in the making, unless the file could not tell the time from that of the last key.
 * Places and turns are in the level's axes. */
bool rp_glb_key_place(rp_glb_level *w, double time_s, rp_vec3 place);
bool rp_glb_key_turn(rp_glb_level *w, double time_s, rp_quat turn);
bool rp_glb_key_scale(rp_glb_level *w, double time_s, rp_vec3 scale);
/* Makes a channel of the curve, without the keys that say nothing, and empties it. */
bool rp_glb_end_curve(rp_glb_level *w, uint32_t node, rp_animated property, rp_interpolation interpolation);
/* The node has no size outside these times, which may be infinite. */
bool rp_glb_show_between(rp_glb_level *w, uint32_t node, double from_s, double until_s);
/* The same turn in glTF's axes. */
rp_quat rp_glb_turn_of(rp_quat turn);

bool rp_glb_add_fight(rp_glb_level *w, uint32_t root);

#endif
