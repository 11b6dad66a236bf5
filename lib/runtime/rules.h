/* rules.h - the numbers of the rules: timing windows, jumps, and what wins. */
#ifndef RP_RUNTIME_RULES_H
#define RP_RUNTIME_RULES_H

#include "runtime/kinds.h"

#include <math.h>
#include <stddef.h>

#define RP_MAX_HEIGHT 1e6

typedef struct rp_rules {
    double early_s, late_s;  /* a window opens this long before its event, and closes this long after */
    double on_time_s;        /* a press that is no further off is on time */
    double press_interval_s; /* the least time from one press of the action to the next */
    double color_change_s;   /* from passing through one colour to wearing another */
    double jump_beats;       /* how long a jump lasts, unless it is taken at a gap */
    double max_jump_beats;   /* one taken at a gap lasts to the gap's end, but no longer than this */
    double jump_height;
    double retry_beats; /* how far before a gap the runner starts again when there is no checkpoint */
    double lives;       /* the run ends at this many misses and falls; 0 for never */
    double
        pass_mark; /* the share of presses that must not be missed: unless stated all, or with lives none */
} rp_rules;

/* clang-format off */
#define RP_RULES(ROW) \
    /*  name              field             usual min   max */ \
    ROW("early",          early_s,          0.1,  0,    1) \
    ROW("late",           late_s,           0.08, 0,    1) \
    ROW("on_time",        on_time_s,        0.04, 0,    1) \
    ROW("press_interval", press_interval_s, 0.06, 0,    1) \
    ROW("color_change",   color_change_s,   0.1,  0,    1) \
    ROW("jump_beats",     jump_beats,       1,    0.01, 64) \
    ROW("max_jump_beats", max_jump_beats,   4,    0.01, 64) \
    ROW("jump_height",    jump_height,      150,  0,    RP_MAX_HEIGHT) \
    ROW("retry_beats",    retry_beats,      4,    0,    64) \
    ROW("lives",          lives,            0,    0,    1000) \
    ROW("pass_mark",      pass_mark,        NAN,  0,    1)
/* clang-format on */

/* A member of rp_rules, as files name it. */
typedef struct rp_rule {
    const char *name;
    size_t offset;
    double usual, min, max;
} rp_rule;

/* A row with no name ends it. */
extern const rp_rule rp_rule_table[];

double *rp_rule_in(rp_rules *rules, const rp_rule *rule);
rp_rules rp_rules_defaults(void);
/* After setting some, each within its range: fills in or raises those that depend on others. */
void rp_rules_settle(rp_rules *rules);
/* How long an event of this kind lasts unless it says. */
double rp_rules_default_beats(const rp_rules *rules, rp_kind kind);

#endif
