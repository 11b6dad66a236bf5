/* place.h - add, change and remove events by hand. Each call leaves the level settled; after a failure it may
 * be half changed. None asks whether the level can still be beaten. */
#ifndef RP_PLACE_PLACE_H
#define RP_PLACE_PLACE_H

#include "base/index.h"
#include "level/position.h"

/* Which events an edit is about. An event is selected if it meets all of these. */
typedef struct rp_selection {
    const char *const *ids; /* with a count of 0, any */
    size_t id_count;
    double from_s, to_s; /* it starts at or after the first, and before the second */
    const char *type;    /* its own, or the built-in one that it plays as; NULL for any */
} rp_selection;

rp_selection rp_selection_all(void);
/* By its range and its type alone. */
bool rp_selection_holds(const rp_level *level, const rp_selection *selection, const rp_event *event);
/* A flag for each event, which the caller frees. Fails for an id that no event has. */
bool *rp_selection_mark(const rp_level *level, const rp_selection *selection, rp_error *err);

/* Which moment of a shot a position gives. */
typedef enum rp_aim { RP_AIM_THROW, RP_AIM_HIT, RP_AIM_TARGET } rp_aim;

/* What to make of an event. NULL, NAN and -1 leave a thing as it is, or give a new event the default. */
typedef struct rp_placement {
    rp_position position;
    rp_aim aim;
    rp_position shift; /* a distance to move by */
    double snap_beats;
    bool snaps_to_onset;
    int anchor; /* an rp_anchor */
    const char *type, *id, *color;
    double length_beats;
    const rp_value *members; /* an object to merge in; a null in it removes a member */
    const char *const *allowed_checks;
    size_t allowed_count;
} rp_placement;

/* A new event again every `step`, in the coordinate of its position, until either bound is reached. */
typedef struct rp_repeat {
    double step;
    size_t count;
    double last; /* in the same coordinate */
} rp_repeat;

/* One that changes nothing. */
rp_placement rp_placement_none(void);

/* The placement needs a position. `repeat` may be NULL. A failure adds nothing. */
bool rp_place_add(rp_level *level, const rp_placement *placement, const rp_repeat *repeat, rp_error *err);
/* Moves the events of `list` into the level, each in place of any that has its id. The caller clears it. */
bool rp_place_add_list(rp_level *level, rp_events *list, rp_error *err);
/* Adds copies, with new ids: the first at `position`, and the others as many beats after it as they were. */
bool rp_place_copies(rp_level *level, const rp_events *originals, rp_position position, rp_error *err);
typedef struct rp_copy_tally {
    size_t selected;
    size_t outside; /* of the song */
} rp_copy_tally;

/* Repeats the selection, whose range must be finite, so that the range starts at `to_s`. What was generated
 * there gives way. A strike or an attack follows its boss's copy, or else leaves the fight. */
bool rp_place_copy_range(rp_level *level, const rp_selection *selection, double to_s, rp_copy_tally *tally,
                         rp_error *err);
/* A moved event keeps its length. These two give the number of events selected. */
bool rp_place_change(rp_level *level, const rp_selection *selection, const rp_placement *placement,
                     size_t *count, rp_error *err);
/* The strikes and attacks of a boss that goes become plain events. */
bool rp_place_remove(rp_level *level, const rp_selection *selection, size_t *count, rp_error *err);
/* The same by a test, which may be asked twice about an event. */
bool rp_place_remove_if(rp_level *level, bool (*is_unwanted)(const rp_event *, void *context), void *context,
                        size_t *count, rp_error *err);
/* Makes plain shots and blocks of those, in play or aside, that strike one of those ids. */
bool rp_place_disarm(rp_level *level, const rp_index *bosses, rp_error *err);
/* Declares a type, or adds to its defaults: the placement's colour, length, anchor, members and checks.
 * `extends` may be NULL for a type that exists. */
bool rp_place_declare(rp_level *level, const char *type, const char *extends, const rp_placement *defaults,
                      rp_error *err);
/* Takes NAME=VALUE, for one of the level's `rules`. */
bool rp_place_rule(rp_level *level, const char *setting, rp_error *err);
/* Fails, with the likely cure, for a type that is neither built in nor declared. */
bool rp_place_check_type(const rp_level *level, const char *type, rp_error *err);

/* For lib/place: sets the colour, the members and the allowed checks in *members, which may be NULL. */
bool rp_placement_set_members(const rp_placement *placement, rp_value **members, rp_error *err);

#endif
