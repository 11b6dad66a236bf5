/* difficulty.h - what a difficulty asks of the player, and the moves that the generator may use. */
#ifndef RP_GENERATE_DIFFICULTY_H
#define RP_GENERATE_DIFFICULTY_H

#include "generate/generate.h"

typedef struct rp_style {
    double rating;        /* of its usual level */
    double presses_per_s; /* at full energy */
    double share;         /* of a section's accents that are played at full energy, at most */
    double spacing_s;     /* between presses, at least */
    double syncopation;   /* added to the log odds of a note that is off the pulse */
    double least_merit;   /* the log odds of the last note of a section that just fills its quota */
    double rest_s;        /* at the end of a phrase */
    double color_every_s; /* how long a colour stays, at least */
    double color_pause_s; /* from a press to one in another colour */
    double recovery_s;    /* from a landing to the next jump */
    double lesson_s;      /* from one new move to the next */
    double solo_s;        /* left clear on both sides of a new move */
    int colors;
    size_t longest_chain; /* of enemies over one pit */
    bool combines;        /* blocks in the air, and jumps during holds */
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

/* Those with a weight above 0, in the order in which they are taught. Free `items`. */
typedef struct rp_move_types {
    rp_move_type *items;
    size_t count, capacity;
    bool has_ledges; /* jumps lead to other heights */
    bool has_rushes; /* a drop raises the speed */
} rp_move_types;

bool rp_move_types_list(rp_move_types *types, const rp_level *level, const rp_auto_config *config,
                        rp_difficulty difficulty, rp_error *err);
/* One of those of a kind, drawn by weight with a `chance` from 0 up to 1; or NULL. */
const rp_move_type *rp_move_types_draw(const rp_move_types *types, rp_kind kind, double chance);

#endif
