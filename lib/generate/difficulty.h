/* difficulty.h - what a difficulty asks of the player, and the moves that the generator may use. */
#ifndef RP_GENERATE_DIFFICULTY_H
#define RP_GENERATE_DIFFICULTY_H

#include "generate/generate.h"

typedef struct rp_style {
    double presses_per_s; /* at full energy */
    double share;         /* of a bar's accents that are played at full energy, at most */
    double spacing_s;     /* between presses, at least */
    double steadiness;    /* how far the meter's strong beats count beside the music's own accents */
    double rest_s;        /* at the end of a phrase */
    double color_every_s; /* how long a colour stays, at least */
    double color_pause_s; /* from a press to one in another colour */
    double recovery_s;    /* from a landing to the next gap */
    double lesson_s;      /* from one new move to the next */
    double solo_s;        /* left clear on both sides of a new move */
    int colors;
    bool combines; /* blocks in the air, and gaps during holds */
} rp_style;

/* Never asks for more than the level's rules allow. */
rp_style rp_style_of(rp_difficulty difficulty, const rp_rules *rules);

/* A type, and for a block how it is set. */
typedef struct rp_move_type {
    const char *type;
    rp_kind kind;
    bool low, moving;
    double weight;
} rp_move_type;

/* In the order in which they are taught. Free `items`. */
typedef struct rp_move_types {
    rp_move_type *items;
    size_t count, capacity;
} rp_move_types;

/* Those with a weight above 0. */
bool rp_move_types_list(rp_move_types *types, const rp_level *level, const rp_auto_config *config,
                        rp_error *err);

#endif
