/* climax.h - where in the song a fight takes place, and the downbeats on which a blow can land. */
#ifndef RP_GENERATE_CLIMAX_H
#define RP_GENERATE_CLIMAX_H

#include "generate/generate.h"

#define RP_MAX_FIGHT_BARS 16
#define RP_FIGHT_SLACK_S 1e-5 /* times that are as close as this are one */

/* A shot that lands on a downbeat, or a block of the designer's that stands in for one. */
typedef struct rp_opening {
    double throw_beat, hit_beat; /* a block's hit_beat is on the grid, even if the block is not */
    double throw_s, hit_s;
    bool is_auto_aimed;
    size_t block; /* if so: its index in the level's events */
} rp_opening;

typedef struct rp_climax {
    double start_beat, start_s;
    double lead_beats; /* how long a shot flies, and so how far ahead the boss keeps */
    double spacing_s;  /* between a throw and another press, at least */
    rp_opening openings[RP_MAX_FIGHT_BARS];
    size_t opening_count; /* one or more; the last lands in the last bar that has room */
    bool auto_aims;       /* the designer's blocks strike too */
} rp_climax;

/* The fullest section of the range, or the end of it, that has no lock or other fight in it. */
bool rp_climax_find(rp_climax *climax, const rp_level *level, const rp_auto_config *config, rp_error *err);
/* Whether the event asks for a press too near to the throw. */
bool rp_climax_crowds(const rp_climax *climax, const rp_opening *opening, const rp_event *event);

#endif
