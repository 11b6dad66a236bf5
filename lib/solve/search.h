/* search.h - the search behind the proof: which jumps to make, so that the action can do the rest.
 *
 * An earlier press never hurts a later one, so all that matters of the past is when the action is next free
 * in each colour, and the range in which the current jump can still take off. The search carries every such
 * state that no other outdoes, step by step. Only low blocks and jumps make it branch.
 * Slides and coins only bar some take-offs, or ask for others. */
#ifndef RP_SOLVE_SEARCH_H
#define RP_SOLVE_SEARCH_H

#include "solve/proof.h"
#include "solve/steps.h"

typedef struct rp_search {
    rp_steps steps;
    size_t steps_passed; /* before the first clash */
    rp_flights flights;
    struct {
        rp_clash *items;
        size_t count, capacity;
    } clashes;
} rp_search;

/* Stops at the first clash; or, with `every_clash`, leaves that piece out and goes on. The coins before the
 * piece `coins_end` must be had too. Clear the search afterwards, even on failure. */
bool rp_search_run(rp_search *search, const rp_course *course, rp_us from_us, size_t coins_end,
                   bool every_clash, rp_error *err);
void rp_search_clear(rp_search *search);
/* When the flight lands, if it takes off at that time. */
rp_us rp_flight_landing_us(const rp_flight *flight, const rp_course *course, rp_us takeoff_us);

#endif
