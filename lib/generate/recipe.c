#include "generate/recipe.h"

#include "base/memory.h"
#include "level/mark.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#define KEY "recipe"
#define MAX_SEED 9e15

/* A level that was generated before there were recipes still shows its boss, and by its colours and its
 * quickest presses its difficulty. */
static bool recover(rp_value *recipe, const rp_level *level, rp_error *err)
{
    int colors = 0;
    double last_s = -INFINITY, quickest_s = INFINITY;
    bool ok = true;
    for (size_t i = 0; ok && i < level->events.count; i++) {
        const rp_event *event = &level->events.items[i];
        const rp_value *body = rp_field(event->members, "body"), *weapon = rp_field(event->members, "weapon");
        if (!rp_event_is_generated(event))
            continue;
        ok = (!body || rp_object_set(recipe, "boss", rp_value_clone(body), err)) &&
             (!weapon || rp_object_set(recipe, "weapon", rp_value_clone(weapon), err));
        if (rp_kind_has_color(event->kind)) {
            colors = (int)fmax(colors, 1 + rp_event_color(level, event));
            quickest_s = fmin(quickest_s, event->at.time_s - last_s);
            last_s = event->at.time_s;
        }
    }
    rp_difficulty difficulty = colors < 3           ? RP_DIFFICULTY_EASY
                               : colors == 3        ? RP_DIFFICULTY_NORMAL
                               : quickest_s > 0.149 ? RP_DIFFICULTY_HARD
                                                    : RP_DIFFICULTY_EXPERT;
    if (!rp_field(recipe, "boss"))
        rp_object_remove(recipe, "weapon");
    return ok && (colors < 2 || rp_object_set(recipe, "difficulty",
                                              rp_value_of_text(rp_difficulty_names[difficulty]), err));
}

static bool tell_boss(rp_value *recipe, const rp_auto_config *told, rp_error *err)
{
    if (told->drops_boss)
        rp_object_remove_all(recipe, (const char *const[]){"boss", "weapon", NULL});
    if (told->boss.weapon && !told->boss.body && !rp_field(recipe, "boss"))
        return rp_fail(err, "--weapon needs --boss BODY");
    return (!told->boss.body || rp_object_set(recipe, "boss", rp_value_of_text(told->boss.body), err)) &&
           (!told->boss.weapon || rp_object_set(recipe, "weapon", rp_value_of_text(told->boss.weapon), err));
}

static bool tell_weight(rp_value *recipe, const rp_level *level, const rp_weight *weight, rp_error *err)
{
    if (!rp_value_is(rp_object_get(recipe, "weights"), RP_VALUE_OBJECT) &&
        !rp_object_set(recipe, "weights", rp_value_new(RP_VALUE_OBJECT), err))
        return false;
    rp_value *weights = rp_object_get(recipe, "weights");
    const char *name = weight->name;
    RP_EACH_MEMBER (old, weights)
        if (strcasecmp(old->key, name) == 0 && !rp_type_find(level, name) && !rp_type_find(level, old->key))
            name = old->key;
    char *key = rp_strdup(name, err);
    bool ok = key && rp_object_set(weights, key, rp_value_rounded(weight->weight, 9), err);
    free(key);
    return ok;
}

static bool tell(rp_value *recipe, const rp_level *level, const rp_auto_config *told, rp_error *err)
{
    bool ok = ((told->keeps_difficulty && rp_field(recipe, "difficulty")) ||
               rp_object_set(recipe, "difficulty",
                             told->rating > 0 ? rp_value_rounded(told->rating, 2)
                                              : rp_value_of_text(rp_difficulty_names[told->difficulty]),
                             err)) &&
              ((told->keeps_seed && rp_field(recipe, "seed")) ||
               rp_object_set(recipe, "seed", rp_value_of_integer((int64_t)told->seed), err));
    for (size_t i = 0; ok && i < told->weight_count; i++)
        ok = tell_weight(recipe, level, &told->weights[i], err);
    return ok && tell_boss(recipe, told, err);
}

static bool read_weights(rp_recipe *recipe, const rp_where *place, rp_error *err)
{
    const rp_value *weights = rp_field(recipe->value, "weights");
    if (!weights)
        return true;
    if (!rp_expect_object(weights, place, err) ||
        !(recipe->weights = rp_alloc(rp_object_count(weights) + 1, sizeof *recipe->weights, err)))
        return false;
    recipe->config.weights = recipe->weights;
    RP_EACH_MEMBER (stated, weights) {
        rp_weight *weight = &recipe->weights[recipe->config.weight_count++];
        weight->name = stated->key;
        if (!rp_expect_number(stated, RP_IN_KEY(place, stated->key), 0, RP_MAX_WEIGHT, &weight->weight, err))
            return false;
    }
    return true;
}

static bool read_config(rp_recipe *recipe, rp_error *err)
{
    rp_auto_config *config = &recipe->config;
    const rp_where *in = RP_IN_KEY(NULL, KEY);
    const rp_value *difficulty = rp_field(recipe->value, "difficulty"),
                   *seed = rp_field(recipe->value, "seed"), *boss = rp_field(recipe->value, "boss"),
                   *weapon = rp_field(recipe->value, "weapon");
    int named = RP_DIFFICULTY_NORMAL;
    double number = 0;
    bool ok =
        (rp_value_is_number(difficulty)
             ? rp_expect_number(difficulty, RP_IN_KEY(in, "difficulty"), RP_MIN_RATING, RP_MAX_RATING,
                                &config->rating, err)
             : rp_expect_choice(difficulty, RP_IN_KEY(in, "difficulty"), rp_difficulty_names, &named, err)) &&
        (rp_value_is(seed, RP_VALUE_INTEGER) ||
         rp_expect_number(seed, RP_IN_KEY(in, "seed"), 0, MAX_SEED, &number, err)) &&
        (!boss || rp_expect_string(boss, RP_IN_KEY(in, "boss"), &config->boss.body, err)) &&
        (!weapon || rp_expect_string(weapon, RP_IN_KEY(in, "weapon"), &config->boss.weapon, err)) &&
        read_weights(recipe, RP_IN_KEY(in, "weights"), err);
    config->difficulty = (rp_difficulty)named;
    config->seed = rp_value_is(seed, RP_VALUE_INTEGER) ? (uint64_t)rp_value_integer(seed) : (uint64_t)number;
    return ok || (!err->out_of_memory && rp_fail(err, "%s: mend it, or give --fresh", err->message));
}

bool rp_recipe_make(rp_recipe *recipe, const rp_level *level, const rp_auto_config *told, bool is_whole,
                    rp_error *err)
{
    *recipe = (rp_recipe){.config = {.from_s = told->from_s, .to_s = told->to_s}};
    const rp_value *old = rp_level_member(level, KEY);
    if (old && !rp_value_is(old, RP_VALUE_OBJECT))
        return rp_fail(err, "the level's \"" KEY "\" is not the generator's: rename it to x-" KEY);
    recipe->value = old ? rp_value_clone(old) : rp_value_new(RP_VALUE_OBJECT);
    if (!recipe->value)
        return rp_fail_memory(err);
    if (told->is_fresh)
        rp_object_remove_all(recipe->value,
                             (const char *const[]){"difficulty", "seed", "weights", "boss", "weapon", NULL});
    bool keeps_old = old && !is_whole;
    return (old || told->is_fresh || recover(recipe->value, level, err)) &&
           tell(recipe->value, level, told, err) && read_config(recipe, err) &&
           rp_value_copy(&recipe->to_save, keeps_old ? old : recipe->value, err) &&
           (!keeps_old || !told->boss.body || tell_boss(recipe->to_save, told, err));
}

bool rp_recipe_save(rp_recipe *recipe, rp_level *level, rp_error *err)
{
    rp_value *value = recipe->to_save;
    recipe->to_save = NULL;
    return rp_level_set_member(level, KEY, value, err);
}

void rp_recipe_clear(rp_recipe *recipe)
{
    rp_value_free(recipe->value);
    rp_value_free(recipe->to_save);
    free(recipe->weights);
    *recipe = (rp_recipe){0};
}
