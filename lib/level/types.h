/* types.h - the designer's own event types, and the members that an event has of its own or from its type.
 * `types` is an object: {"lava": {"extends": "gap", "length": 2, "props": {...}}}. */
#ifndef RP_LEVEL_TYPES_H
#define RP_LEVEL_TYPES_H

#include "base/table.h"
#include "level/event.h"

#define RP_MAX_TYPE_DEPTH 32 /* types that extend types */

typedef struct rp_level rp_level;

/* A declared type, or the defaults of a built-in one. It borrows from the level. */
typedef struct rp_type {
    const char *name;
    const char *extends;          /* NULL for a built-in one */
    const struct rp_type *parent; /* the declaration of what it extends, or NULL */
    rp_kind kind;
    int anchor;          /* its own or inherited; or -1 */
    double length_beats; /* likewise; or NAN */
    const rp_value *members;
} rp_type;

typedef struct rp_types {
    rp_type *items;
    size_t count, capacity;
} rp_types;

typedef struct rp_own_sound {
    const char *path; /* or NULL */
    bool is_silent;
} rp_own_sound;

/* What an event is like: its own members, or else its type's. Strings are NULL if absent, and are borrowed
 * until that member changes. */
typedef struct rp_traits {
    rp_color color;
    bool low, high;
    double velocity;
    double height; /* NAN if it is not stated */
    const char *label, *effect;
    rp_own_sound sound;
    const char *body; /* of a boss, as are the next two */
    double lead_beats, heading_degrees;
    const char *target, *part; /* rp_hit_of_event gives the whole of a strike */
    const char *by;            /* the boss whose attack it is, with that `part` */
} rp_traits;

/* NULL if it is not declared. */
const rp_type *rp_type_find(const rp_level *level, const char *type);
/* A built-in type typed in other letter case gets its own name; any other comes back as it is. */
const char *rp_type_spelling(const rp_level *level, const char *type);
rp_kind rp_type_kind(const rp_level *level, const char *type);
/* False if the level has given the kind's name to a type of its own. */
bool rp_kind_is_available(const rp_level *level, rp_kind kind);
/* What an event of this type is anchored to unless it says otherwise: the type's `anchor`, x for a prop, or
 * else `usual`. */
rp_anchor rp_type_anchor(const rp_level *level, const char *type, rp_anchor usual);
rp_traits rp_type_traits(const rp_level *level, const char *type);
/* Any default, by name, that the type or the nearest one that it extends gives. NULL if there is none. */
const rp_value *rp_type_default(const rp_level *level, const char *type, const char *key);
/* The built-in or declared type that `type` is likely a slip for, or NULL. */
const char *rp_type_suggest(const rp_level *level, const char *type);
/* For the table of members: links and checks the types that have been read. */
rp_finisher rp_types_finish;

rp_traits rp_event_traits(const rp_level *level, const rp_event *event);
rp_color rp_event_color(const rp_level *level, const rp_event *event);
/* Any member by name: the event's own, or else its type's default. NULL if there is neither. */
const rp_value *rp_event_member(const rp_level *level, const rp_event *event, const char *key);
/* As rp_table_read, of the type's defaults and then of the event's own members. */
bool rp_event_read_members(const rp_level *level, const rp_event *event, const rp_member *table, void *record,
                           const rp_where *place, unsigned cases, rp_error *err);
/* Gives an event with no end its type's `length`, if there is one; a hold's is a beat. */
bool rp_event_default_end(const rp_level *level, rp_event *event, rp_error *err);

/* Whether it is a member that other kinds heed, and this one does not. */
bool rp_kind_ignores(rp_kind kind, const char *key);
/* Checks the members that events and types share, and spells a colour in lower case. */
bool rp_event_members_check(rp_value *members, const rp_where *place, rp_kind kind, rp_error *err);
/* The same, and the form of a boss or a strike: all that a reader would check of the event's members.
 * Whether a body, a weapon or a target exists is for rp_fight_check. */
bool rp_event_form_check(const rp_level *level, rp_event *event, const rp_where *place, rp_error *err);

/* Whether a list of checks, such as an `allow`, has this one in any letter case. */
bool rp_checks_include(const rp_value *checks, const char *check);
bool rp_event_allows(const rp_level *level, const rp_event *event, const char *check);
/* The same for the level's own `allow`, which is about its grid and its design. */
bool rp_level_allows(const rp_level *level, const char *check);
bool rp_level_set_allowed(rp_level *level, const char *check, bool is_allowed, rp_error *err);

#endif
