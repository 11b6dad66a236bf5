#include "place/actions.h"

#include "base/memory.h"
#include "base/names.h"
#include "base/number.h"
#include "cli/report.h"
#include "document/document.h"
#include "generate/generate.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static struct {
    const char *difficulty;
    long seed;
    rp_words weights;
    rp_loadout loadout;
    const char *bodies_path;
    bool is_fresh;
} typed;

const rp_option rp_generate_options[] = {
    RP_OPT_STRING("difficulty", "easy|normal|hard|expert|RATING", &typed.difficulty,
                  "a name, normal unless told; or a rating, such as 4.5"),
    RP_OPT_SEED(&typed.seed),
    RP_OPT_WORDS("weight", "TYPE=N", &typed.weights,
                 "how often to use a type, against 10 for block; 0 for never"),
    RP_OPT_STRING("boss", "BODY", &typed.loadout.body,
                  "add a fight at the climax, with this body or model file; or none"),
    RP_OPT_STRING("weapon", "NAME", &typed.loadout.weapon, "what strikes the boss; else the first weapon"),
    RP_OPT_STRING("bodies", "LEVEL", &typed.bodies_path, "copy the body and the weapon from this level"),
    RP_OPT_FLAG("fresh", &typed.is_fresh, "forget what --auto was told before, which it otherwise keeps"),
    RP_OPT_END,
};

typedef struct weight_list {
    rp_weight *items; /* the names are owned */
    size_t count, capacity;
} weight_list;

static bool add_weight(weight_list *weights, const char *word, rp_error *err)
{
    const char *equals = strchr(word, '=');
    double weight = 0;
    if (!equals || equals == word || strchr(equals + 1, '='))
        return rp_fail(
            err, "--weight is \"%s\", expected one TYPE=N, such as gap=4: repeat the option for more", word);
    if (!rp_number_parse(equals + 1, &weight, err))
        return rp_fail_in(err, "--weight %s", word);
    if (weight < 0 || weight > RP_MAX_WEIGHT)
        return rp_fail(err, "--weight is \"%s\", expected a weight from 0 to %d", word, RP_MAX_WEIGHT);
    while (equals > word && isblank((unsigned char)equals[-1]))
        equals--;
    char *name = rp_format(err, "%.*s", (int)(equals - word), word);
    if (name && RP_APPEND(weights, ((rp_weight){name, weight}), err))
        return true;
    free(name);
    return false;
}

static bool parse_difficulty(rp_auto_config *config, rp_error *err)
{
    int named;
    config->keeps_difficulty = !typed.difficulty;
    if (!typed.difficulty)
        return true;
    if (rp_names_parse(rp_difficulty_names, typed.difficulty, &named, err)) {
        config->difficulty = (rp_difficulty)named;
        return true;
    }
    return (rp_number_parse(typed.difficulty, &config->rating, err) && config->rating >= RP_MIN_RATING &&
            config->rating <= RP_MAX_RATING) ||
           rp_fail(
               err,
               "--difficulty is \"%.60s\", expected easy, normal, hard, expert, or a rating from %g to %d",
               typed.difficulty, RP_MIN_RATING, RP_MAX_RATING);
}

static void remark_on_result(const rp_level *level, const rp_auto_result *result)
{
    size_t imported = 0;
    for (size_t i = 0; level->stems.count && i < level->events.count; i++)
        imported += rp_field(level->events.items[i].members, "midi") != NULL;
    size_t presses = 0;
    for (size_t i = 0; i < level->events.count; i++)
        presses += rp_kind_is_pressed(level->events.items[i].kind);
    if (imported > result->added)
        rp_cli_remark(
            "%zu imported notes are kept as your own events: to have a level made from their tracks, "
            "--remove all first",
            imported);
    else if (result->added == 0)
        rp_cli_remark("nothing was placed: the range is locked, full, or has no accents");
    else if (presses == 0)
        rp_cli_remark("there is nothing to press: the song has no clear notes, or the weights allow none");
    if (!result->beatable)
        rp_cli_remark("the events that were kept cannot be beaten as they are: rp-validate says where");
}

static bool find_loadout(rp_level *level, rp_error *err)
{
    rp_level source = {0};
    bool ok = !typed.bodies_path || (rp_level_load(&source, typed.bodies_path, NULL, err) &&
                                     rp_loadout_copy(&typed.loadout, level, &source, typed.bodies_path, err));
    rp_level_clear(&source);
    ok = ok && rp_loadout_find(&typed.loadout, level, err);
    const rp_loadout *boss = &typed.loadout;
    if (ok && boss->scale > 0)
        rp_cli_remark("%s is %.4g units tall: fitted to %.2g m with \"scale\": %g, which you may change in "
                      "the level's bodies",
                      boss->body, boss->height, boss->height * boss->scale, boss->scale);
    return ok;
}

bool rp_generate_run(rp_level *level, double from_s, double to_s, rp_error *err)
{
    rp_auto_config config = rp_auto_defaults();
    config.drops_boss = typed.loadout.body && strcasecmp(typed.loadout.body, "none") == 0 &&
                        !rp_body_form_find(level, typed.loadout.body);
    if (config.drops_boss)
        typed.loadout.body = NULL;
    if (!typed.loadout.body && typed.bodies_path)
        rp_cli_misuse("--bodies needs --boss BODY");
    weight_list weights = {0};
    bool ok = parse_difficulty(&config, err) && (!typed.loadout.body || find_loadout(level, err));
    for (size_t i = 0; ok && i < typed.weights.count; i++)
        ok = add_weight(&weights, typed.weights.items[i], err);

    config.seed = (uint64_t)typed.seed;
    config.keeps_seed = !rp_cli_given("seed");
    config.from_s = from_s;
    config.to_s = to_s;
    config.weights = weights.items;
    config.weight_count = weights.count;
    config.boss = typed.loadout;
    config.is_fresh = typed.is_fresh;
    rp_auto_result result;
    ok = ok && rp_auto_generate(level, &config, &result, err);
    if (ok)
        remark_on_result(level, &result);
    for (size_t i = 0; i < weights.count; i++)
        free((char *)weights.items[i].name);
    free(weights.items);
    return ok;
}
