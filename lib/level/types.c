#include "level/types.h"

#include "base/names.h"
#include "level/format.h"
#include "level/level.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static rp_kind built_in_kind(const char *type)
{
    rp_kind kind = 0;
    while (kind < RP_KIND_UNKNOWN && strcmp(type, rp_kind_names[kind]) != 0)
        kind++;
    return kind;
}

static const rp_type *find_in(const rp_types *types, const rp_value *declared, const char *type)
{
    size_t position = rp_object_find(declared, type);
    return position < types->count ? &types->items[position] : NULL;
}

static const char *spelling_in(const rp_value *declared, const char *type)
{
    int kind = rp_names_find(rp_kind_names, type);
    return kind >= 0 && !rp_object_get(declared, type) ? rp_kind_names[kind] : type;
}

const rp_type *rp_type_find(const rp_level *level, const char *type)
{
    return type && level->types.count ? find_in(&level->types, rp_level_member(level, "types"), type) : NULL;
}

const char *rp_type_spelling(const rp_level *level, const char *type)
{
    return spelling_in(level->types.count ? rp_level_member(level, "types") : NULL, type);
}

rp_kind rp_type_kind(const rp_level *level, const char *type)
{
    const rp_type *declared = rp_type_find(level, type);
    return declared ? declared->kind : built_in_kind(type);
}

bool rp_kind_is_available(const rp_level *level, rp_kind kind)
{
    const rp_type *declared = rp_type_find(level, rp_kind_names[kind]);
    return !declared || !declared->extends;
}

rp_anchor rp_type_anchor(const rp_level *level, const char *type, rp_anchor usual)
{
    const rp_type *declared = rp_type_find(level, type);
    if (declared && declared->anchor >= 0)
        return (rp_anchor)declared->anchor;
    return rp_type_kind(level, type) == RP_KIND_PROP ? RP_ANCHOR_X : usual;
}

const rp_value *rp_type_default(const rp_level *level, const char *type, const char *key)
{
    for (const rp_type *declared = rp_type_find(level, type); declared; declared = declared->parent)
        if (rp_field(declared->members, key))
            return rp_field(declared->members, key);
    return NULL;
}

const char *rp_type_suggest(const rp_level *level, const char *type)
{
    for (size_t i = 0; i < level->types.count; i++) {
        const char *name = level->types.items[i].name;
        if (strcmp(name, type) != 0 && rp_names_alike(type, name))
            return name;
    }
    for (size_t kind = 0; rp_kind_names[kind]; kind++)
        if (rp_names_alike(type, rp_kind_names[kind]))
            return rp_kind_names[kind];
    return NULL;
}

static bool link_type(rp_type *type, const rp_types *types, const rp_value *declared, const rp_where *place,
                      rp_error *err)
{
    const rp_value *extends = rp_field(type->members, "extends");
    type->kind = built_in_kind(type->name);
    /* Levels may have had types of their own under the names of the later kinds. */
    if (type->kind != RP_KIND_UNKNOWN && (type->kind <= RP_KIND_PROP || !extends))
        return !extends || rp_fail_field(err, place, extends, "none: a built-in type takes only defaults");
    if (!type->extends)
        return rp_fail_field(err, place, extends, "the name of a type, such as \"block\"");
    type->extends = spelling_in(declared, type->extends);
    type->parent = find_in(types, declared, type->extends);
    type->kind = built_in_kind(type->extends);
    return true;
}

static bool inherit(rp_type *type, const rp_where *place, rp_error *err)
{
    int steps = 0;
    for (const rp_type *older = type; older; older = older->parent) {
        if (older->extends && ++steps > RP_MAX_TYPE_DEPTH)
            return rp_fail_field(err, place, rp_field(type->members, "extends"),
                                 "a line that reaches a built-in type in at most %d steps, with no circle",
                                 RP_MAX_TYPE_DEPTH);
        type->kind = older->kind;
        type->anchor = type->anchor >= 0 ? type->anchor : older->anchor;
        type->length_beats = isnan(type->length_beats) ? older->length_beats : type->length_beats;
    }
    return true;
}

bool rp_types_finish(void *field, const rp_value *found, const rp_where *place, rp_error *err)
{
    rp_types *types = field;
    for (size_t i = 0; i < types->count; i++) {
        rp_type *type = &types->items[i];
        type->members = rp_object_at(found, i);
        if (!link_type(type, types, found, RP_IN_KEY(RP_IN_KEY(place, type->name), "extends"), err))
            return rp_fail_at(err, NULL, type->members);
    }
    for (size_t i = 0; i < types->count; i++) {
        rp_type *type = &types->items[i];
        const rp_where *in = RP_IN_KEY(place, type->name);
        if (!inherit(type, RP_IN_KEY(in, "extends"), err) ||
            !rp_event_members_check(rp_object_at(found, i), in, type->kind, err))
            return false;
    }
    return true;
}

static bool read_defaults(const rp_type *type, const rp_member *table, void *record, const rp_where *place,
                          unsigned cases, rp_error *err)
{
    return !type || (read_defaults(type->parent, table, record, place, cases, err) &&
                     rp_table_read(table, record, type->members, place, cases, err));
}

bool rp_event_read_members(const rp_level *level, const rp_event *event, const rp_member *table, void *record,
                           const rp_where *place, unsigned cases, rp_error *err)
{
    return read_defaults(rp_type_find(level, event->type), table, record, place, cases, err) &&
           rp_table_read(table, record, event->members, place, cases, err);
}

rp_traits rp_type_traits(const rp_level *level, const char *type)
{
    rp_traits traits = {0};
    rp_error none;
    rp_table_init(rp_trait_members, &traits);
    read_defaults(rp_type_find(level, type), rp_trait_members, &traits, NULL, 0, &none);
    return traits;
}

rp_traits rp_event_traits(const rp_level *level, const rp_event *event)
{
    rp_traits traits = rp_type_traits(level, event->type);
    rp_error none;
    rp_table_read(rp_trait_members, &traits, event->members, NULL, 0, &none);
    return traits;
}

rp_color rp_event_color(const rp_level *level, const rp_event *event)
{
    const char *name = rp_value_text(rp_event_member(level, event, "color"));
    int color = name ? rp_names_find(rp_color_names, name) : -1;
    return color >= 0 ? (rp_color)color : RP_COLOR_RED;
}

const rp_value *rp_event_member(const rp_level *level, const rp_event *event, const char *key)
{
    const rp_value *own = rp_field(event->members, key);
    return own ? own : rp_type_default(level, event->type, key);
}

bool rp_event_default_end(const rp_level *level, rp_event *event, rp_error *err)
{
    const rp_type *type = rp_type_find(level, event->type);
    bool has_length = type && !isnan(type->length_beats);
    return event->has_end || (!has_length && !rp_kind_is_held(event->kind)) ||
           rp_level_set_length(level, event, has_length ? type->length_beats : rp_kinds[event->kind].beats,
                               err);
}

bool rp_kind_ignores(rp_kind kind, const char *key)
{
    if (strcmp(key, "lock") == 0)
        return kind != RP_KIND_CUE;
    const rp_member *trait = rp_table_find(rp_trait_members, key);
    unsigned heeded_by = trait ? trait->only & ~RP_NO_CASE : 0;
    if (heeded_by == RP_CASE_EMBODIED)
        heeded_by = RP_MEMBER_BODY;
    if (rp_table_find(rp_hit_members, key) || rp_table_find(rp_weapon_members, key))
        heeded_by |= RP_MEMBER_TARGET;
    return heeded_by != 0 && !rp_kind_has(kind, heeded_by);
}

bool rp_event_members_check(rp_value *members, const rp_where *place, rp_kind kind, rp_error *err)
{
    rp_traits traits = {0};
    /* Saved gaps may have anything for a height: what is no height stays unused, and rp-validate says so. */
    unsigned checked = kind == RP_KIND_GAP ? 0 : rp_kinds[kind].members;
    if (!rp_table_read(rp_trait_members, &traits, members, place, checked | RP_CASE_ANY_KIND, err))
        return false;
    if (!rp_kind_has_color(kind))
        return true;
    const rp_value *respelt = rp_field(members, "colour");
    const char *stated = rp_value_text(rp_field(members, "color")), *name = rp_color_names[traits.color];
    if (respelt && !stated)
        return rp_fail_field(err, RP_IN_KEY(place, "colour"), respelt, "it under the name \"color\"");
    return !stated || strcmp(stated, name) == 0 ||
           rp_object_set(members, "color", rp_value_of_text(name), err);
}

bool rp_event_form_check(const rp_level *level, rp_event *event, const rp_where *place, rp_error *err)
{
    rp_traits traits;
    bool is_embodied = rp_kind_has(event->kind, RP_MEMBER_BODY) && rp_event_member(level, event, "body");
    return rp_event_members_check(event->members, place, event->kind, err) &&
           (!is_embodied ||
            rp_event_read_members(level, event, rp_trait_members, &traits, place, RP_CASE_EMBODIED, err)) &&
           (!rp_event_strikes(level, event) || rp_hit_check(level, event, place, err));
}

static bool is_check(const rp_value *listed, const char *check)
{
    return rp_value_text(listed) && strcasecmp(rp_value_text(listed), check) == 0;
}

bool rp_checks_include(const rp_value *checks, const char *check)
{
    for (size_t i = 0; i < rp_list_count(checks); i++)
        if (is_check(rp_list_at(checks, i), check))
            return true;
    return false;
}

bool rp_event_allows(const rp_level *level, const rp_event *event, const char *check)
{
    return rp_checks_include(rp_event_member(level, event, "allow"), check);
}

bool rp_level_allows(const rp_level *level, const char *check)
{
    return rp_checks_include(rp_level_member(level, "allow"), check);
}

bool rp_level_set_allowed(rp_level *level, const char *check, bool is_allowed, rp_error *err)
{
    const rp_value *old = rp_level_member(level, "allow");
    if (rp_level_allows(level, check) == is_allowed)
        return true;
    if (old && !rp_value_is(old, RP_VALUE_LIST))
        return rp_fail_field(err, RP_IN_KEY(NULL, "allow"), old, "a list of checks");
    rp_value *checks = rp_value_new(RP_VALUE_LIST);
    bool ok = checks || rp_fail_memory(err);
    for (size_t i = 0; ok && i < rp_list_count(old); i++)
        ok = is_check(rp_list_at(old, i), check) ||
             rp_list_add(checks, rp_value_clone(rp_list_at(old, i)), err);
    ok = ok && (!is_allowed || rp_list_add(checks, rp_value_of_text(check), err));
    if (ok && rp_list_count(checks))
        return rp_level_set_member(level, "allow", checks, err);
    if (ok)
        rp_level_remove_member(level, "allow");
    rp_value_free(checks);
    return ok;
}
