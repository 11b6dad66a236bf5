#include "runtime/rules.h"

#define LEAST_INTERVAL_S 1e-6 /* two presses cannot be one moment */

#define RULE_ROW(name, field, usual, min, max) {name, offsetof(rp_rules, field), usual, min, max},
const rp_rule rp_rule_table[] = {RP_RULES(RULE_ROW){NULL, 0, 0, 0, 0}};

double *rp_rule_in(rp_rules *rules, const rp_rule *rule)
{
    return (double *)(void *)((char *)rules + rule->offset);
}

rp_rules rp_rules_defaults(void)
{
    rp_rules rules;
    for (const rp_rule *rule = rp_rule_table; rule->name; rule++)
        *rp_rule_in(&rules, rule) = rule->usual;
    rp_rules_settle(&rules);
    return rules;
}

void rp_rules_settle(rp_rules *rules)
{
    rules->press_interval_s = fmax(rules->press_interval_s, LEAST_INTERVAL_S);
    rules->max_jump_beats = fmax(rules->max_jump_beats, rules->jump_beats);
    rules->lives = ceil(rules->lives);
    if (isnan(rules->pass_mark))
        rules->pass_mark = rules->lives > 0 ? 0 : 1;
}

double rp_rules_default_beats(const rp_rules *rules, rp_kind kind)
{
    return rp_kinds[kind].beats == RP_ONE_JUMP ? rules->jump_beats : rp_kinds[kind].beats;
}
