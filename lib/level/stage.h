/* stage.h - a level as boxes for an engine: slabs of ground, and a body for each event.
 * X runs along the level and Z is up. */
#ifndef RP_LEVEL_STAGE_H
#define RP_LEVEL_STAGE_H

#include "level/course.h"

typedef struct rp_stage_body {
    const rp_piece *piece;
    rp_rect box;
    char name[48]; /* the id, unless an engine would refuse it or take it for another */
} rp_stage_body;

typedef struct rp_stage {
    rp_course course;
    struct {
        rp_rect *items; /* from left to right */
        size_t count, capacity;
    } ground;
    rp_stage_body *bodies; /* one for each of the level's events */
    size_t body_count;
    const char *repeated_id; /* one that two events have, or NULL */
} rp_stage;

/* Borrows the level. The caller clears *stage, even after a failure. */
bool rp_stage_build(rp_stage *stage, const rp_level *level, rp_error *err);
void rp_stage_clear(rp_stage *stage);

#endif
