/* figure.h - the drawing of the runner. */
#ifndef RP_PLAY_FIGURE_H
#define RP_PLAY_FIGURE_H

#include "play/camera.h"
#include "runtime/run.h"

/* Its front is at the pose's x. */
void figure_draw(canvas *c, const camera *view, const rp_course *course, rp_pose pose);

#endif
