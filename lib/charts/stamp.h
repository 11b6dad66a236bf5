/* stamp.h - the cell in which a row of an exported table keeps what it held, so that edits to it show.
 * It is made of consonants, which no spreadsheet reformats and no search for a word or a number finds.
 * Private. */
#ifndef RP_CHARTS_STAMP_H
#define RP_CHARTS_STAMP_H

#include "level/level.h"

#include <stdint.h>

/* Hashes of what gives a coordinate its meaning. `audio` is 0 if the level has none. */
typedef struct rp_timebase {
    uint64_t audio, grid, runner;
} rp_timebase;

typedef struct rp_stamp {
    rp_timebase timebase;
    uint64_t id, type, color, label; /* by rp_stamp_hash */
    rp_anchor anchor;
    rp_point at, end;    /* NAN for what the event lacked */
    const char *members; /* in the cell that was read */
} rp_stamp;

rp_timebase rp_timebase_of(const rp_level *level);
/* Of a cell's text. Blanks around it do not count. */
uint64_t rp_stamp_hash(const char *text);
/* With no members. */
rp_stamp rp_stamp_of(const rp_level *level, rp_timebase timebase, const rp_event *event);
void rp_stamp_write(rp_text *text, const rp_stamp *stamp, const rp_value *members);
/* False if the cell is not as it was written. */
bool rp_stamp_read(rp_stamp *stamp, const char *cell);
/* Whether the member had this value, or for NULL was absent. */
bool rp_stamp_had(const rp_stamp *stamp, const char *key, const rp_value *value);

#endif
