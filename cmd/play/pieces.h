/* pieces.h - the drawing of what stands along the course. */
#ifndef RP_PLAY_PIECES_H
#define RP_PLAY_PIECES_H

#include "play/camera.h"
#include "runtime/run.h"

/* The height above its feet at which the runner strikes, in the units of things. */
#define CHEST_HEIGHT 46

/* Lifts the shots' targets over the blocks and holds, where they cannot be taken for something to strike. */
void pieces_lift_targets(rp_course *course);
/* *first is where to start looking: 0 at first, and whenever the time has gone back. */
void pieces_draw(canvas *c, const camera *view, const rp_run *run, size_t *first);

#endif
