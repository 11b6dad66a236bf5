/* grid.h - what a side did to the grid. A new tempo map either moved the events, as rp-respeed does, or
 * numbered their beats anew, as rp-beats does. The events that it shares with the base tell which. */
#ifndef RP_MERGE_GRID_H
#define RP_MERGE_GRID_H

#include "level/level.h"

/* An event of the base that the side still has, and what it kept. */
typedef struct rp_shared_event {
    double time_s; /* in the base */
    bool kept_time, kept_beat;
} rp_shared_event;

typedef struct rp_regrid {
    const rp_level *base, *side;
    double slack_s; /* times this near are the same */
    bool moves_beats, changes_bars;
    bool keeps_times; /* otherwise events kept their beats */
    bool is_known;    /* false if keeps_times is only the lesser evil */
    bool is_recount;  /* the same pulse: doubled, halved, or counted from another beat or half-beat */
    struct {
        rp_shared_event *items; /* in order of time */
        size_t count, capacity;
    } shared;
} rp_regrid;

/* Both levels must be on one recording. Clear *regrid even on failure. */
bool rp_regrid_find(rp_regrid *regrid, const rp_level *base, const rp_level *side, double slack_s,
                    rp_error *err);
/* Whether a point of the base is still in its place in the side, by its time or by its beat. */
bool rp_regrid_kept(const rp_regrid *regrid, rp_point then, rp_point now);
/* Whether the events on each side of a moment of the base went as `keeps_times` says. */
bool rp_regrid_holds_at(const rp_regrid *regrid, double time_s);
void rp_regrid_clear(rp_regrid *regrid);

/* Whether each beat has the same time in both levels. */
bool rp_grids_agree(const rp_level *a, const rp_level *b, double slack_s);
/* Gives the level the model's tempo map. All keeps its time, to within `slack_s`. */
bool rp_grid_renumber_like(rp_level *level, const rp_level *model, double slack_s, rp_error *err);

#endif
