/* body.h - a body with its shapes: a tree of named parts, in its own axes and the level's units. */
#ifndef RP_FIGHT_BODY_H
#define RP_FIGHT_BODY_H

#include "base/index.h"
#include "level/level.h"
#include "model/bvh.h"
#include "model/mass.h"
#include "model/model.h"

#define RP_NO_PART SIZE_MAX
#define RP_MAX_PART_DEPTH 100
#define RP_MAX_BODY_TRIANGLES 5000000 /* of all the bodies that one run loads */

typedef struct rp_part {
    char *name;    /* owned */
    size_t parent; /* or RP_NO_PART */
    size_t depth;  /* how many parts it hangs from */
    double hp, break_impulse;
    bool vital;
    rp_motion motion;
    rp_mesh mesh;  /* a box is 12 triangles; its materials are those of the body's model */
    rp_skin *skin; /* owned; of a limb, one for each point; otherwise NULL */
    uint32_t bone; /* the node of the body's model that it is named after, or RP_MESH_NONE */
    rp_bvh bvh;
    rp_box bounds;
    bool is_closed;
    rp_mass mass;
} rp_part;

/* A named node that has no shape: a place on a part. */
typedef struct rp_socket {
    char *name; /* owned */
    size_t part;
    rp_vec3 at;
} rp_socket;

typedef struct rp_body {
    const char *name; /* borrowed from the level */
    struct {
        rp_part *items;
        size_t count, capacity;
    } parts;
    struct {
        rp_socket *items;
        size_t count, capacity;
    } sockets;
    rp_index names; /* to the index of a part, which may have several, or RP_MAX_PARTS more than a socket's */
    rp_box bounds;
    rp_model *model;   /* owned; what it was made from, or NULL */
    rp_affine to_body; /* from the model's axes */
    bool has_limbs;    /* its parts come from a skeleton */
} rp_body;

/* A level's bodies, each loaded once, when it is first asked for. */
typedef struct rp_body_cache {
    const rp_level *level; /* borrowed: its bodies and weapons must stay as they are */
    bool has_shapes;
    /* The rules of fights that were baked before there were limbs: every mesh is a part, an open one weighs
     * as the box around it, and shells that overlap count twice. */
    bool has_first_rules;
    rp_body *bodies; /* with room for all of the level's */
    size_t count, triangles;
} rp_body_cache;

/* Without shapes no file is opened, and a body that is made from a model gets no parts. Clear the cache
 * afterwards, even on failure. */
bool rp_body_cache_open(rp_body_cache *cache, const rp_level *level, bool has_shapes, rp_error *err);
void rp_body_cache_clear(rp_body_cache *cache);
/* It stays in place until the cache is cleared. `place` is where the name stood. NULL means failure. */
const rp_body *rp_body_cache_body(rp_body_cache *cache, const char *name, const rp_where *place,
                                  rp_error *err);
bool rp_body_cache_load_all(rp_body_cache *cache, rp_error *err);

/* The part of that name, or the one that holds the socket of that name, which is then *socket; or NULL. */
bool rp_body_find(const rp_body *body, const char *name, const rp_where *place, size_t *part,
                  const rp_socket **socket, rp_error *err);
/* A part hangs from itself. */
bool rp_body_hangs_from(const rp_body *body, size_t part, size_t above);

#endif
