/* rules.h - the numbers of the rules: timing windows and jumps. */
#ifndef RP_RUNTIME_RULES_H
#define RP_RUNTIME_RULES_H

#include "runtime/kinds.h"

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
} rp_rules;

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
/* After setting some, each within its range: raises those that would contradict others. */
void rp_rules_settle(rp_rules *rules);
/* How long an event of this kind lasts unless it says. */
double rp_rules_default_beats(const rp_rules *rules, rp_kind kind);

#endif
