/* thin.h - make a level beatable by taking out as little as will do. */
#ifndef RP_SOLVE_THIN_H
#define RP_SOLVE_THIN_H

#include "level/level.h"

typedef struct rp_thinning {
    /* Events for which this holds are left as they are. NULL protects none. */
    bool (*is_protected)(const rp_event *event, void *context);
    void *context;

    size_t removed, shortened; /* results: events that went, and holds cut short to free what they covered */
    bool beatable;             /* false only if protected events clash among themselves */
} rp_thinning;

/* The level must be settled, and stays so. Zero *thinning, or set its first two members. */
bool rp_thin(rp_level *level, rp_thinning *thinning, rp_error *err);

#endif
