/* effects.h - what the eye is shown in answer to a run's news: sparks, words and flashes.
 * Each is a function of its age, so it is the same at any frame rate. */
#ifndef RP_SCENE_EFFECTS_H
#define RP_SCENE_EFFECTS_H

#include "scene/view.h"

typedef struct rp_sparks {
    double time_s, x, z;
    double drift; /* the speed along the level that they all share */
    double speed, size, ring_radius;
    int count;
    rp_ink ink;
} rp_sparks;

/* Words that show for a moment. */
typedef struct rp_notice {
    const char *text; /* NULL before the first */
    double time_s;
    rp_ink ink;
} rp_notice;

typedef struct rp_effects {
    rp_sparks sparks[48]; /* new ones replace the oldest */
    size_t next;
    rp_notice verdict, banner, flash;
    double took_off_s, landed_s, hurt_s, coin_s; /* when each last happened */
    const rp_piece *leap;                        /* of the last take-off, or NULL */
} rp_effects;

/* Call it at first, and whenever the time goes back. */
void rp_effects_reset(rp_effects *fx);
void rp_effects_hear(rp_effects *fx, const rp_run *run, const rp_news *news);
void rp_effects_draw(const rp_effects *fx, const rp_view *view, rp_pose pose);

#endif
