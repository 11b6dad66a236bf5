/* format.h - the members of a level, as tables: their names, forms, ranges and defaults, and their fields.
 * Reading, checking, writing and the search for misspelt names all follow these. */
#ifndef RP_LEVEL_FORMAT_H
#define RP_LEVEL_FORMAT_H

#include "base/table.h"
#include "level/point.h"

/* What the document says of an event's identity and place. What is absent is NULL, -1 or NAN. */
typedef struct rp_stated_event {
    const char *id, *type;
    int anchor;
    rp_point at, end;
} rp_stated_event;

/* The same for a hit. */
typedef struct rp_stated_hit {
    const char *target, *part, *weapon;
    double point[3], direction[3];
    struct rp_stated_ray {
        double origin[3], direction[3];
    } ray;
} rp_stated_hit;

/* Cases for rp_trait_members, beside the RP_MEMBER bits of a kind. */
#define RP_CASE_ANY_KIND 0x20000000U
#define RP_CASE_EMBODIED 0x40000000U /* a boss that has a body */

extern const rp_member rp_level_members[];    /* of rp_level */
extern const rp_member rp_audio_members[];    /* of rp_recording */
extern const rp_member rp_segment_members[];  /* of rp_tempo_segment */
extern const rp_member rp_event_members[];    /* of rp_stated_event */
extern const rp_member rp_aside_members[];    /* of a double: the joint */
extern const rp_member rp_trait_members[];    /* of rp_traits */
extern const rp_member rp_hit_members[];      /* of rp_stated_hit */
extern const rp_member rp_weapon_members[];   /* of rp_weapon */
extern const rp_member rp_analysis_members[]; /* of rp_analysis */
extern const rp_member rp_stem_members[];     /* of rp_stem_note */

/* Fails unless the rp_point that was read has a coordinate. */
rp_finisher rp_expect_place;

#endif
