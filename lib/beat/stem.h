/* stem.h - the notes of one instrument, from a recording of it alone. */
#ifndef RP_BEAT_STEM_H
#define RP_BEAT_STEM_H

#include "level/level.h"

/* Appends them to *notes. The level has been analysed, and the stem must start when its song does. */
bool rp_stem_hear(rp_stems *notes, const rp_level *level, rp_role role, const char *path, rp_error *err);

#endif
