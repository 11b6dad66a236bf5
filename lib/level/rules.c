#include "level/rules.h"

#include "base/fields.h"
#include "base/names.h"
#include "level/types.h"

#include <string.h>

#define LEAST_TO_MISSPELL 5 /* letters: "rate" is no slip for "late" */

/* Unknown members are kept, but one that is a letter off a rule would leave that rule silently unset. */
static bool check_spelling(json_t *object, const char *key, rp_error *err)
{
    const char *typed;
    json_t *value;
    json_object_foreach (object, typed, value) {
        if (strlen(key) >= LEAST_TO_MISSPELL && strcmp(typed, key) != 0 && rp_names_alike(typed, key))
            return rp_fail(err, "rules.%s is not a rule, expected \"%s\"", typed, key);
    }
    return true;
}

bool rp_rules_load(rp_rules *rules, const rp_level *level, rp_error *err)
{
    *rules = rp_rules_defaults();
    json_t *object = NULL;
    if (!rp_field_object(level->members, NULL, "rules", &object, err))
        return false;

    const rp_where *in = RP_IN_KEY(NULL, "rules");
    for (const rp_rule *rule = rp_rule_table; rule->name; rule++) {
        const char *const keys[] = {rule->name, NULL};
        if (!rp_field_check_case(object, in, keys, err) || !check_spelling(object, rule->name, err) ||
            !rp_field_number(object, in, rule->name, rule->min, rule->max, rp_rule_in(rules, rule), err))
            return false;
    }
    rp_rules_settle(rules);
    return true;
}

static bool check_members(const json_t *members, rp_kind kind, const rp_where *in, rp_error *err)
{
    bool flag = false;
    double number = 0;
    return (!rp_kind_has(kind, RP_MEMBER_LOW) || rp_field_bool(members, in, "low", &flag, err)) &&
           (!rp_kind_has(kind, RP_MEMBER_VELOCITY) ||
            rp_field_number(members, in, "velocity", -RP_MAX_SPEED, RP_MAX_SPEED, &number, err)) &&
           (!rp_kind_has(kind, RP_MEMBER_HEIGHT) ||
            rp_field_number(members, in, "height", -RP_MAX_HEIGHT, RP_MAX_HEIGHT, &number, err));
}

bool rp_rules_check(const rp_level *level, rp_error *err)
{
    rp_rules rules;
    if (!rp_rules_load(&rules, level, err))
        return false;

    const rp_where *types = RP_IN_KEY(NULL, "types");
    const char *name;
    json_t *type;
    json_object_foreach (rp_level_member(level, "types"), name, type) {
        if (!check_members(type, rp_type_kind(level, name), RP_IN_KEY(types, name), err))
            return false;
    }
    const rp_where *events = RP_IN_KEY(NULL, "events");
    for (size_t i = 0; i < level->events.count; i++) {
        const rp_event *event = &level->events.items[i];
        if (!check_members(event->members, event->kind, RP_IN_INDEX(events, event->source_index), err))
            return false;
    }
    return true;
}
