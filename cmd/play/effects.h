/* effects.h - what the eye is shown in answer to a run's news: sparks, words and flashes. */
#ifndef RP_PLAY_EFFECTS_H
#define RP_PLAY_EFFECTS_H

#include "play/sparks.h"
#include "runtime/run.h"

/* Words that show for a moment. */
typedef struct caption {
    const char *text; /* NULL before the first */
    double time_s;
    ink color;
} caption;

/* Starts zeroed. Zero it again when the time goes back. */
typedef struct effects {
    sparks sparks;
    caption verdict, banner, flash;
    double held_until_s; /* how far the sparks of a hold have been made */
} effects;

void effects_add_news(effects *fx, const rp_course *course, const rp_news *news);
/* Call it every frame in which a hold is held. */
void effects_add_holding(effects *fx, const rp_course *course, rp_pose pose);
void effects_draw(const effects *fx, canvas *c, const camera *view);

#endif
