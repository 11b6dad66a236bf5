#include "runtime/rules.h"

#include <math.h>

#define LEAST_INTERVAL_S 1e-6 /* two presses cannot be one moment */

const rp_rule rp_rule_table[] = {{"early", offsetof(rp_rules, early_s), 0.1, 0, 1},
                                 {"late", offsetof(rp_rules, late_s), 0.08, 0, 1},
                                 {"on_time", offsetof(rp_rules, on_time_s), 0.04, 0, 1},
                                 {"press_interval", offsetof(rp_rules, press_interval_s), 0.06, 0, 1},
                                 {"color_change", offsetof(rp_rules, color_change_s), 0.1, 0, 1},
                                 {"jump_beats", offsetof(rp_rules, jump_beats), 1, 0.01, 64},
                                 {"max_jump_beats", offsetof(rp_rules, max_jump_beats), 4, 0.01, 64},
                                 {"jump_height", offsetof(rp_rules, jump_height), 150, 0, RP_MAX_HEIGHT},
                                 {"retry_beats", offsetof(rp_rules, retry_beats), 4, 0, 64},
                                 {NULL, 0, 0, 0, 0}};

double *rp_rule_in(rp_rules *rules, const rp_rule *rule)
{
    return (double *)(void *)((char *)rules + rule->offset);
}

rp_rules rp_rules_defaults(void)
{
    rp_rules rules;
    for (const rp_rule *rule = rp_rule_table; rule->name; rule++)
        *rp_rule_in(&rules, rule) = rule->usual;
    return rules;
}

void rp_rules_settle(rp_rules *rules)
{
    rules->press_interval_s = fmax(rules->press_interval_s, LEAST_INTERVAL_S);
    rules->max_jump_beats = fmax(rules->max_jump_beats, rules->jump_beats);
}

double rp_rules_default_beats(const rp_rules *rules, rp_kind kind)
{
    return rp_kinds[kind].beats == RP_ONE_JUMP ? rules->jump_beats : rp_kinds[kind].beats;
}
