#include "pulse/weights.h"

const char rp_pulse_weights[] = {
#include "lib/pulse/weights.bin.inc"
};
