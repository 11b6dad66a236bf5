/* recipe.h - the level's `recipe`: what the generator was told, for the next time. */
#ifndef RP_GENERATE_RECIPE_H
#define RP_GENERATE_RECIPE_H

#include "generate/generate.h"

typedef struct rp_recipe {
    rp_auto_config config; /* complete; it borrows from the other two */
    rp_value *value;
    rp_weight *weights;
    rp_value *to_save; /* a run over a part of the song changes no more than the boss */
} rp_recipe;

/* Lays what the generator is told over what the level remembers. Clear the recipe even on failure. */
bool rp_recipe_make(rp_recipe *recipe, const rp_level *level, const rp_auto_config *told, bool is_whole,
                    rp_error *err);
bool rp_recipe_save(rp_recipe *recipe, rp_level *level, rp_error *err);
void rp_recipe_clear(rp_recipe *recipe);

#endif
