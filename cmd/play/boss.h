/* boss.h - the drawing of a boss that has no body. */
#ifndef RP_PLAY_BOSS_H
#define RP_PLAY_BOSS_H

#include "play/camera.h"
#include "runtime/run.h"

void boss_draw(canvas *c, const camera *view, const rp_run *run, const rp_piece *piece);

#endif
