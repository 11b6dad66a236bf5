/* echo.h - finds the level's own events in a file that has no ids. The level is exported in the file's format
 * and read back, which shows what the format makes of them. Private. */
#ifndef RP_FORMATS_ECHO_H
#define RP_FORMATS_ECHO_H

#include "formats/intake.h"

/* Takes out of intake->found what the level's export would hold too, and gives their number. Fails if the
 * rest are mostly the level's events at other times: one of the two was re-timed, and adding them would
 * double all. */
bool rp_intake_cancel_echoes(rp_intake *intake, size_t *count, rp_error *err);

#endif
