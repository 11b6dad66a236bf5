/* tiled.h - the marks by which the Tiled reader knows what the writer wrote. Private. */
#ifndef RP_CHARTS_TILED_H
#define RP_CHARTS_TILED_H

#include "level/event.h"

/* Of the map: the level's document as it was exported, against which the designer's changes show. */
#define RP_TILED_LEVEL_PROPERTY "rp-level"
/* Of a layer that is only there to be looked at. */
#define RP_TILED_GUIDE_PROPERTY "rp-guide"

/* An event's object starts at its x and is this wide. */
double rp_tiled_width(const rp_event *event);

#endif
