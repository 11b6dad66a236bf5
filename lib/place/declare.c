/* Declaring types and rules, and the members that a placement gives to types and events alike. */
#include "place/place.h"

#include "base/memory.h"
#include "base/names.h"
#include "base/number.h"
#include "base/utf8.h"

#include <math.h>
#include <string.h>

static bool allow(rp_value **members, const char *check, rp_error *err)
{
    if (!rp_value_is(rp_object_get(*members, "allow"), RP_VALUE_LIST) &&
        !rp_object_put(members, "allow", rp_value_new(RP_VALUE_LIST), err))
        return false;
    rp_value *list = rp_object_get(*members, "allow");
    return rp_checks_include(list, check) || rp_list_add(list, rp_value_of_text(check), err);
}

bool rp_placement_set_members(const rp_placement *placement, rp_value **members, rp_error *err)
{
    if ((placement->color && !rp_object_put(members, "color", rp_value_of_text(placement->color), err)) ||
        !rp_object_patch(members, placement->members, err))
        return false;
    for (size_t i = 0; i < placement->allowed_count; i++)
        if (!allow(members, placement->allowed_checks[i], err))
            return false;
    return true;
}

bool rp_place_check_type(const rp_level *level, const char *type, rp_error *err)
{
    if (rp_type_kind(level, rp_type_spelling(level, type)) != RP_KIND_UNKNOWN)
        return true;
    const char *meant = rp_type_suggest(level, type);
    if (meant)
        return rp_fail(err, "there is no type \"%.60s\"; did you mean \"%.60s\"?", type, meant);
    int unused;
    rp_names_parse(rp_kind_names, type, &unused, err);
    return rp_fail(err, "the type is %s, or one declared with rp-place --declare NAME --extends TYPE",
                   err->message);
}

static bool set_defaults(rp_value *declared, const rp_placement *defaults, rp_kind kind, rp_error *err)
{
    return (defaults->anchor < 0 ||
            rp_object_set(declared, "anchor", rp_value_of_text(rp_anchor_names[defaults->anchor]), err)) &&
           (isnan(defaults->length_beats) ||
            rp_object_set(declared, "length", rp_value_rounded(defaults->length_beats, RP_TIME_DECIMALS),
                          err)) &&
           rp_placement_set_members(defaults, &declared, err) &&
           rp_event_members_check(declared, NULL, kind, err);
}

bool rp_place_declare(rp_level *level, const char *type, const char *extends, const rp_placement *defaults,
                      rp_error *err)
{
    if (!rp_utf8_valid(type))
        return rp_fail(err, "the type is \"%.60s\", expected a name in UTF-8", type);
    if (extends && !rp_place_check_type(level, extends, err))
        return false;
    type = rp_type_spelling(level, type);
    extends = extends ? rp_type_spelling(level, extends) : NULL;
    const rp_type *old = rp_type_find(level, type);
    rp_value *declared = old ? rp_value_clone(old->members) : rp_value_new(RP_VALUE_OBJECT);
    if (!declared)
        return rp_fail_memory(err);
    if ((extends && !rp_object_set(declared, "extends", rp_value_of_text(extends), err)) ||
        !set_defaults(declared, defaults, rp_type_kind(level, extends ? extends : type), err)) {
        rp_value_free(declared);
        return false;
    }
    if (!rp_level_set_entry(level, "types", type, declared, err))
        return false;
    for (size_t i = 0; i < level->events.count; i++) {
        rp_event *event = &level->events.items[i];
        event->kind = rp_type_kind(level, event->type);
        if (event->anchor_is_implied)
            event->anchor = rp_type_anchor(level, event->type, event->anchor);
        if (!rp_event_form_check(level, event, NULL, err))
            return rp_fail_in(err, "event %s", event->id);
        if (!rp_event_default_end(level, event, err))
            return false;
    }
    return true;
}

#define RULE_NAME(name, ...) name,

bool rp_place_rule(rp_level *level, const char *setting, rp_error *err)
{
    static const char *const names[] = {RP_RULES(RULE_NAME) NULL};
    const char *equals = strchr(setting, '=');
    if (!equals)
        return rp_fail(err, "\"%.60s\", expected NAME=VALUE, such as lives=3", setting);
    char *name = rp_format(err, "%.*s", (int)(equals - setting), setting);
    int rule;
    double value;
    bool ok = name && rp_names_parse(names, name, &rule, err) && rp_number_parse(equals + 1, &value, err) &&
              rp_level_set_entry(level, "rules", names[rule], rp_value_rounded(value, RP_TIME_DECIMALS), err);
    free(name);
    return ok;
}
