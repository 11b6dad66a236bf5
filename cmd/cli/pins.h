/* pins.h - --pin and --unpin, which rp-beats and rp-respeed share. */
#ifndef RP_CLI_PINS_H
#define RP_CLI_PINS_H

#include "cli/options.h"
#include "level/level.h"

typedef struct rp_cli_pins {
    rp_words set, removed;
} rp_cli_pins;

#define RP_OPT_PINS(to_)                                                                                    \
    RP_OPT_WORDS("pin", "POSITION=SECONDS", &(to_)->set, "this beat (32) or bar (9:1) falls at this time"), \
        RP_OPT_WORDS("unpin", "POSITION[..END]", &(to_)->removed,                                           \
                     "straighten the map through these changes")

/* Does nothing without words. See rp_pin_apply for `keeps_times`. */
bool rp_cli_pin(rp_level *level, rp_cli_pins words, bool keeps_times, rp_error *err);

#endif
