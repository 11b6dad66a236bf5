#include "runtime/kinds.h"

#include <stddef.h>

#define KIND_ROW(kind, name, control, judging, beats, layout, ...) \
    {name, RP_CONTROL_##control, RP_JUDGING_##judging, beats, RP_LAYOUT_##layout, __VA_ARGS__},
#define KIND_NAME(kind, name, ...) name,

const rp_kind_row rp_kinds[RP_KIND_UNKNOWN + 1] = {
    RP_KINDS(KIND_ROW) KIND_ROW(UNKNOWN, "unknown", NONE, NONE, 0, CENTERED, 8, 160, 0, 0, 0, 0)};
const char *const rp_kind_names[] = {RP_KINDS(KIND_NAME) NULL};
const char *const rp_color_names[] = {"red", "blue", "green", "black", NULL};
const char *const rp_control_names[] = {"red",     "blue",  "green", "black", "jump", "act",
                                        "release", "retry", "slide", "stand", NULL};
