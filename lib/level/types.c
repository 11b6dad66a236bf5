#include "level/types.h"

#include "base/names.h"

#include <string.h>

static json_t *declaration(const rp_level *level, const char *type)
{
    return rp_field(rp_level_member(level, "types"), type);
}

/* NULL at the end of the line of descent. */
static const char *parent_of(const rp_level *level, const char *type)
{
    const char *parent = json_string_value(rp_field(declaration(level, type), "extends"));
    return parent ? rp_type_spelling(level, parent) : NULL;
}

const char *rp_type_spelling(const rp_level *level, const char *type)
{
    int kind = rp_names_find(rp_kind_names, type);
    return kind >= 0 && !declaration(level, type) ? rp_kind_names[kind] : type;
}

static rp_kind built_in_kind(const char *type)
{
    int kind = rp_names_find(rp_kind_names, type);
    return kind >= 0 && strcmp(type, rp_kind_names[kind]) == 0 ? (rp_kind)kind : RP_KIND_UNKNOWN;
}

rp_kind rp_type_kind(const rp_level *level, const char *type)
{
    for (int depth = 0; type && depth <= RP_MAX_TYPE_DEPTH; depth++, type = parent_of(level, type)) {
        rp_kind kind = built_in_kind(type);
        if (kind != RP_KIND_UNKNOWN)
            return kind;
    }
    return RP_KIND_UNKNOWN;
}

json_t *rp_type_default(const rp_level *level, const char *type, const char *key)
{
    for (int depth = 0; type && depth <= RP_MAX_TYPE_DEPTH; depth++, type = parent_of(level, type)) {
        json_t *value = rp_field(declaration(level, type), key);
        if (value)
            return value;
    }
    return NULL;
}

rp_anchor rp_type_anchor(const rp_level *level, const char *type, rp_anchor usual)
{
    const char *name = json_string_value(rp_type_default(level, type, "anchor"));
    int anchor = name ? rp_names_find(rp_anchor_names, name) : -1;
    if (anchor >= 0)
        return (rp_anchor)anchor;
    return rp_type_kind(level, type) == RP_KIND_PROP ? RP_ANCHOR_X : usual;
}

const char *rp_type_suggest(const rp_level *level, const char *type)
{
    const char *name;
    json_t *declared;
    json_object_foreach (rp_level_member(level, "types"), name, declared)
        if (strcmp(name, type) != 0 && rp_names_alike(type, name))
            return name;
    for (size_t kind = 0; rp_kind_names[kind]; kind++)
        if (rp_names_alike(type, rp_kind_names[kind]))
            return rp_kind_names[kind];
    return NULL;
}

static bool check_color(json_t *members, const rp_where *place, rp_error *err)
{
    int color = -1;
    if (!rp_field_choice(members, place, "color", rp_color_names, &color, err))
        return false;
    return color < 0 || strcmp(json_string_value(rp_field(members, "color")), rp_color_names[color]) == 0 ||
           rp_json_set(members, "color", json_string(rp_color_names[color]), err);
}

static bool check_allow(const json_t *members, const rp_where *place, rp_error *err)
{
    const json_t *allow = rp_field(members, "allow");
    bool names_checks = !allow || json_is_array(allow);
    for (size_t i = 0; i < json_array_size(allow); i++)
        names_checks = names_checks && json_is_string(json_array_get(allow, i));
    return names_checks ||
           rp_fail_field(err, RP_IN_KEY(place, "allow"), allow, "a list of checks, such as [\"off-grid\"]");
}

bool rp_event_members_check(json_t *members, const rp_where *place, rp_kind kind, rp_error *err)
{
    static const char *const keys[] = {"color", "allow", "length", NULL};
    bool is_played_by_color = rp_kind_has_color(kind);
    const json_t *respelt = rp_field(members, "colour");
    if (is_played_by_color && respelt && !rp_field(members, "color"))
        return rp_fail_field(err, RP_IN_KEY(place, "colour"), respelt, "it under the name \"color\"");
    const json_t *sound = rp_field(members, "sound");
    if (sound && !json_is_string(sound) && !json_is_false(sound))
        return rp_fail_field(err, RP_IN_KEY(place, "sound"), sound, "the path of an audio file, or false");
    return rp_field_check_case(members, place, keys, err) && check_allow(members, place, err) &&
           (!is_played_by_color || check_color(members, place, err));
}

static bool check_descent(const rp_level *level, const char *name, const rp_where *place, rp_error *err)
{
    const json_t *extends = rp_field(declaration(level, name), "extends");
    const rp_where *at_extends = RP_IN_KEY(place, "extends");
    if (built_in_kind(name) != RP_KIND_UNKNOWN)
        return !extends ||
               rp_fail_field(err, at_extends, extends, "none: a built-in type takes only defaults");
    if (!json_is_string(extends))
        return rp_fail_field(err, at_extends, extends, "the name of a type, such as \"block\"");
    for (int depth = 0; name; depth++, name = parent_of(level, name))
        if (depth > RP_MAX_TYPE_DEPTH)
            return rp_fail_field(err, at_extends, extends,
                                 "a line that reaches a built-in type in at most %d steps, with no circle",
                                 RP_MAX_TYPE_DEPTH);
    return true;
}

bool rp_types_check(const rp_level *level, rp_error *err)
{
    json_t *types = NULL, *declared;
    const char *name;
    if (!rp_field_object(level->members, NULL, "types", &types, err))
        return false;
    json_object_foreach (types, name, declared) {
        const rp_where *place = RP_IN_KEY(RP_IN_KEY(NULL, "types"), name);
        int anchor;
        double length_beats;
        if (!rp_value_is_object(declared, place, err) || !check_descent(level, name, place, err) ||
            !rp_field_choice(declared, place, "anchor", rp_anchor_names, &anchor, err) ||
            !rp_field_number(declared, place, "length", 0, RP_MAX_BEAT, &length_beats, err) ||
            !rp_event_members_check(declared, place, rp_type_kind(level, name), err))
            return false;
    }
    return true;
}

json_t *rp_event_member(const rp_level *level, const rp_event *event, const char *key)
{
    json_t *own = rp_field(event->members, key);
    return own ? own : rp_type_default(level, event->type, key);
}

double rp_event_number(const rp_level *level, const rp_event *event, const char *key, double fallback)
{
    const json_t *member = rp_event_member(level, event, key);
    return json_is_number(member) ? json_number_value(member) : fallback;
}

bool rp_event_default_end(const rp_level *level, rp_event *event, rp_error *err)
{
    const json_t *length = rp_type_default(level, event->type, "length");
    if (event->has_end || (!length && event->kind != RP_KIND_HOLD))
        return true;
    return rp_level_set_length(level, event, length ? json_number_value(length) : rp_kinds[event->kind].beats,
                               err);
}

rp_color rp_event_color(const rp_level *level, const rp_event *event)
{
    const char *name = json_string_value(rp_event_member(level, event, "color"));
    int color = name ? rp_names_find(rp_color_names, name) : -1;
    return color >= 0 ? (rp_color)color : RP_COLOR_RED;
}

bool rp_event_allows(const rp_level *level, const rp_event *event, const char *check)
{
    const json_t *allow = rp_event_member(level, event, "allow");
    for (size_t i = 0; i < json_array_size(allow); i++) {
        const char *const listed[] = {json_string_value(json_array_get(allow, i)), NULL};
        if (rp_names_find(listed, check) == 0)
            return true;
    }
    return false;
}
