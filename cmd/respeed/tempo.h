/* tempo.h - rp-respeed's options for one part of the tempo map, and for a grid that is meant to be unusual.
 */
#ifndef RP_RESPEED_TEMPO_H
#define RP_RESPEED_TEMPO_H

#include "cli/options.h"
#include "retime/retime.h"

extern const rp_option rp_respeed_tempo_options[];

/* Follows rp_retime, and keeps the offset that `retiming` gives. */
bool rp_respeed_tempo(rp_level *level, const rp_retiming *retiming, rp_error *err);
/* Reads an option's POSITION=NUMBER. `form` says what was expected, with an example. */
bool rp_respeed_parse_pair(const rp_level *level, const char *option, const char *word, const char *form,
                           rp_position *position, double *number, rp_error *err);

#endif
