/* show.h - a level as the scene's show, for rp-play and the web page. */
#ifndef RP_ENGINES_SHOW_H
#define RP_ENGINES_SHOW_H

#include "level/level.h"
#include "scene/show.h"

/* Loads the bosses' models. The course's pieces must point to its level's events. *lacks_debris tells whether
 * something breaks while the level's `fracture` is absent or stale. Clear the show, even on failure. */
bool rp_show_build(rp_show *show, const rp_course *course, bool *lacks_debris, rp_error *err);

#define RP_LACKS_DEBRIS \
    "the fight is not baked as it now is, so no debris will fly: pass it through rp-fracture"

#endif
