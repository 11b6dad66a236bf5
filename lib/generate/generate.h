/* generate.h - the generator: events that follow the music and can always be beaten. */
#ifndef RP_GENERATE_GENERATE_H
#define RP_GENERATE_GENERATE_H

#include "level/level.h"

#include <stdint.h>

#define RP_MAX_AUTO_BARS 100000
#define RP_MAX_WEIGHT 1000

typedef enum rp_difficulty {
    RP_DIFFICULTY_EASY,
    RP_DIFFICULTY_NORMAL,
    RP_DIFFICULTY_HARD,
    RP_DIFFICULTY_EXPERT
} rp_difficulty;

/* NULL-terminated. */
extern const char *const rp_difficulty_names[];

/* How often to use a built-in or declared type, or "low" or "moving" blocks, against the others. For
 * "ledge" and "rush", only whether it is 0 counts. */
typedef struct rp_weight {
    const char *name;
    double weight;
} rp_weight;

/* Who fights with what: names in the level. */
typedef struct rp_loadout {
    const char *body;     /* NULL for no fight */
    const char *weapon;   /* NULL for the built-in one */
    double height, scale; /* of a model that was fitted: in its own units, and what it was given; or 0 */
} rp_loadout;

#define RP_MIN_RATING 0.5
#define RP_MAX_RATING 30

/* What the generator is told. The rest it takes from the level's `recipe`, which it brings up to date. */
typedef struct rp_auto_config {
    rp_difficulty difficulty;
    double rating; /* unless it is 0, the proof's rating to aim at, in place of the difficulty */
    uint64_t seed;
    double from_s, to_s;      /* the range to fill, without to_s itself; either may be infinite */
    const rp_weight *weights; /* borrowed; each replaces the recipe's or the difficulty's own for that name */
    size_t weight_count;
    rp_loadout boss; /* its fight lies in the range */

    bool keeps_difficulty, keeps_seed; /* the recipe's come first */
    bool drops_boss;                   /* the recipe's */
    bool is_fresh;                     /* the recipe is forgotten */
} rp_auto_config;

typedef struct rp_auto_result {
    size_t removed, added;
    bool beatable; /* false only if the events that were kept clash among themselves */
} rp_auto_result;

/* Normal and seed 0, over the whole song. */
rp_auto_config rp_auto_defaults(void);
/* Replaces what was generated in the range, around what the designer has placed, changed or locked.
 * A generated fight stays unless all of it can be replaced.
 * The level is settled before and after; a failure may leave it half changed. */
bool rp_auto_generate(rp_level *level, const rp_auto_config *config, rp_auto_result *result, rp_error *err);

/* Each of these takes names as they were typed, and leaves ones that are borrowed from the level. With no
 * weapon named, the first is taken. Nothing that the level has is replaced. */

/* Copies the body and the weapon from `source`, whose paths it rewrites. Messages call that `source_name`. */
bool rp_loadout_copy(rp_loadout *loadout, rp_level *level, rp_level *source, const char *source_name,
                     rp_error *err);
/* Fails unless the level has them. */
bool rp_loadout_check(rp_loadout *loadout, const rp_level *level, rp_error *err);
/* Finds them in the level. The body may also be the path of a model, which becomes a new body.
 * A model with no scale is fitted to a sensible height. */
bool rp_loadout_find(rp_loadout *loadout, rp_level *level, rp_error *err);

#endif
