/* types.h - the designer's own event types, and the defaults that events take from them.
 * `types` is an object: {"lava": {"extends": "gap", "length": 2, "props": {...}}}. */
#ifndef RP_LEVEL_TYPES_H
#define RP_LEVEL_TYPES_H

#include "base/fields.h"
#include "level/level.h"

#define RP_MAX_TYPE_DEPTH 32 /* types that extend types */

/* A built-in type typed in other letter case gets its own name; any other comes back as it is. */
const char *rp_type_spelling(const rp_level *level, const char *type);
rp_kind rp_type_kind(const rp_level *level, const char *type);
/* The default that the type, or the nearest one that it extends, gives. Borrowed; NULL if there is none. */
json_t *rp_type_default(const rp_level *level, const char *type, const char *key);
/* What an event of this type is anchored to unless it says otherwise: the type's `anchor`, x for a prop, or
 * else `usual`. */
rp_anchor rp_type_anchor(const rp_level *level, const char *type, rp_anchor usual);
/* The built-in or declared type that `type` is likely a slip for, or NULL. */
const char *rp_type_suggest(const rp_level *level, const char *type);
/* Checks the form of `types`, and that none extends itself. */
bool rp_types_check(const rp_level *level, rp_error *err);

/* Checks the members that events and types share, and spells a colour in lower case. */
bool rp_event_members_check(json_t *members, const rp_where *place, rp_kind kind, rp_error *err);
/* The event's own member, or else its type's default. Borrowed; NULL if there is neither. */
json_t *rp_event_member(const rp_level *level, const rp_event *event, const char *key);
/* `fallback` unless the member is a number. */
double rp_event_number(const rp_level *level, const rp_event *event, const char *key, double fallback);
/* Gives an event with no end its type's `length`, if there is one; a hold's is a beat. */
bool rp_event_default_end(const rp_level *level, rp_event *event, rp_error *err);
/* Red unless it says otherwise. */
rp_color rp_event_color(const rp_level *level, const rp_event *event);
/* Whether `allow` lists the check. */
bool rp_event_allows(const rp_level *level, const rp_event *event, const char *check);
/* The same for the level's own `allow`, which is about its grid. */
bool rp_level_allows(const rp_level *level, const char *check);
bool rp_level_set_allowed(rp_level *level, const char *check, bool is_allowed, rp_error *err);

#endif
