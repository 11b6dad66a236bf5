/* advice.h - say what is in doubt about a grid, and the command that takes the alternative. */
#ifndef RP_BEATS_ADVICE_H
#define RP_BEATS_ADVICE_H

#include "base/text.h"
#include "beat/config.h"
#include "beat/doubt.h"
#include "level/level.h"

/* The one that was run. */
typedef struct rp_beats_command {
    char *const *words; /* borrowed; those after the program's name */
    int count;
    const rp_beat_config *config; /* borrowed */
    bool reads_level;
} rp_beats_command;

/* One line, with no newline. */
void rp_advice_add(rp_text *text, const rp_level *level, const rp_doubt *doubt,
                   const rp_beats_command *command);

#endif
