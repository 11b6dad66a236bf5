/* limbs.h - a skinned model, cut at its joints. */
#ifndef RP_MODEL_LIMBS_H
#define RP_MODEL_LIMBS_H

#include "base/index.h"
#include "model/mass.h"
#include "model/model.h"

#include <stdio.h>

#define RP_MAX_LIMBS 1000

/* Where a point of a limb came from, for the morphs that move it. */
typedef struct rp_origin {
    uint32_t node;
    rp_skin points; /* a blend of that node's points, in place of bones */
} rp_origin;

/* The trunk, a limb, or a named rigid mesh that one of those carries. */
typedef struct rp_limb {
    uint32_t node; /* that gives it its name */
    rp_vec3 joint;
    uint32_t parent;    /* an earlier limb, or RP_MESH_NONE for the trunk, which is the first */
    rp_mesh mesh;       /* in the model's axes; never empty; its caps are RP_MESH_INSIDE */
    rp_skin *skin;      /* for each point */
    rp_origin *origins; /* likewise; NULL if the model has no morphs */
    bool is_one_shell;  /* closed, and all of a piece */
    rp_mass mass;       /* at density 1; never 0 */
} rp_limb;

/* What the name of a node stands for. */
typedef struct rp_limb_name {
    char *name; /* no two are alike; NULL for a nameless node that is neither a bone nor a limb */
    uint32_t limb;
    bool is_socket; /* it is a place on the limb, and none of its surface */
} rp_limb_name;

typedef struct rp_limbs {
    rp_limb *items;
    size_t count, capacity;
    rp_limb_name *names; /* for each node */
    size_t name_count;
    rp_vec3 left; /* as in rp_skeleton */
} rp_limbs;

/* Fails if the model has no skin. Clear *out afterwards, even on failure. */
bool rp_limbs_cut(rp_limbs *out, const rp_model *model, rp_error *err);
void rp_limbs_clear(rp_limbs *limbs);
/* Behind it: sets their masses. */
bool rp_limbs_weigh(rp_limbs *limbs, rp_error *err);

/* Gives a name that is not yet in `taken`, such as leg or leg#2, and adds it. The caller frees it. NULL means
 * failure. */
char *rp_name_uniquely(rp_index *taken, const char *wanted, rp_error *err);

static inline const char *rp_limb_name_of(const rp_limbs *limbs, size_t limb)
{
    return limbs->names[limbs->items[limb].node].name;
}

/* A cut character and what is said of it in files. It borrows all that it points to. */
typedef struct rp_character {
    const rp_model *model;
    const rp_limbs *limbs;
    double density; /* in kilograms for a cubed unit of the model */
    double hp;
    const rp_material *inside;
    rp_up up;
    double units_per_metre;
} rp_character;

/* No writer flushes or checks the stream: rp_output_commit does. */

/* The skeleton with all its clips, and a skinned mesh for each limb, in metres with Y up. */
bool rp_character_write_glb(const rp_character *character, FILE *stream, rp_error *err);
bool rp_character_report_text(const rp_character *character, FILE *stream, rp_error *err);
bool rp_character_report_json(const rp_character *character, FILE *stream, rp_error *err);

#endif
