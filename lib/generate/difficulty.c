#include "generate/difficulty.h"

#include "base/memory.h"
#include "place/place.h"

#include <math.h>
#include <string.h>
#include <strings.h>

const char *const rp_difficulty_names[] = {"easy", "normal", "hard", "expert", NULL};

static const rp_style STYLES[] = {
    // clang-format off
    /* presses share spacing steady rest  every pause recovery lesson solo colours combines */
    {1.3,      0.45, 0.42,   0.60,  1.3,  3.4,  0.75, 0.9,     12,    0.9, 2,      false},
    {2.2,      0.65, 0.22,   0.40,  0.9,  1.6,  0.38, 0.4,     9,     0.7, 3,      false},
    {3.4,      0.85, 0.15,   0.28,  0.7,  0.8,  0.22, 0,       6,     0.6, 4,      true},
    {5.0,      1.1,  0.10,   0.20,  0.55, 0.4,  0.17, 0,       4,     0.5, 4,      true},
    // clang-format on
};

static const struct built_in {
    const char *name;
    rp_move_type move;
    double weights[RP_COUNT(STYLES)];
} BUILT_IN[] = {
    {"block", {.type = "block"}, {10, 10, 10, 10}},
    {"hold", {.type = "hold"}, {2, 2, 2, 2}},
    {"gap", {.type = "gap"}, {2, 2, 2, 2}},
    {"shot", {.type = "shot"}, {0, 1, 1, 1}},
    {"pad", {.type = "pad"}, {0.5, 0.5, 0.5, 0.5}},
    {"low", {.type = "block", .low = true}, {0, 0, 1, 1}},
    {"moving", {.type = "block", .moving = true}, {0, 0, 0.5, 1}},
    {"checkpoint", {.type = "checkpoint"}, {1, 1, 1, 1}},
    {"cue", {.type = "cue"}, {1, 1, 1, 1}},
};

rp_style rp_style_of(rp_difficulty difficulty, const rp_rules *rules)
{
    rp_style style = STYLES[difficulty];
    style.spacing_s = fmax(style.spacing_s, 1.25 * rules->press_interval_s);
    style.color_pause_s = fmax(style.color_pause_s, 1.25 * rules->color_change_s);
    return style;
}

/* A designer's type may be called "low" or "moving", and is then the one meant. */
static const struct built_in *find_built_in(const rp_level *level, const char *name)
{
    bool is_declared = rp_type_find(level, name);
    for (size_t i = 0; i < RP_COUNT(BUILT_IN); i++) {
        if (strcasecmp(BUILT_IN[i].name, name) == 0 &&
            (!is_declared || strcmp(BUILT_IN[i].move.type, name) == 0))
            return &BUILT_IN[i];
    }
    return NULL;
}

static bool add_move(rp_move_types *types, const rp_level *level, rp_move_type move, double weight,
                     rp_error *err)
{
    move.kind = rp_type_kind(level, move.type);
    move.weight = weight;
    move.low = move.low || (rp_kind_has(move.kind, RP_MEMBER_LOW) && rp_type_traits(level, move.type).low);
    return weight <= 0 || RP_APPEND(types, move, err);
}

static bool add_declared(rp_move_types *types, const rp_level *level, const rp_weight *given, rp_error *err)
{
    if (!rp_place_check_type(level, given->name, err))
        return rp_fail_in(err, "--weight");
    rp_kind kind = rp_type_kind(level, given->name);
    if (kind == RP_KIND_BOSS || kind == RP_KIND_PROP)
        return rp_fail(err, "--weight: \"%s\" is a %s, which is not placed by weight", given->name,
                       rp_kind_names[kind]);
    return add_move(types, level, (rp_move_type){.type = given->name}, given->weight, err);
}

/* Low and moving blocks keep their share of the blocks, unless they are given a weight of their own. */
static double weight_of(const struct built_in *entry, const rp_level *level, const rp_auto_config *config)
{
    for (size_t i = config->weight_count; i-- > 0;) {
        if (find_built_in(level, config->weights[i].name) == entry)
            return config->weights[i].weight;
    }
    double usual = entry->weights[config->difficulty];
    if (entry->move.low || entry->move.moving)
        return usual * weight_of(&BUILT_IN[0], level, config) / BUILT_IN[0].weights[config->difficulty];
    return usual;
}

bool rp_move_types_list(rp_move_types *types, const rp_level *level, const rp_auto_config *config,
                        rp_error *err)
{
    *types = (rp_move_types){0};
    for (size_t i = 0; i < RP_COUNT(BUILT_IN); i++) {
        if (!add_move(types, level, BUILT_IN[i].move, weight_of(&BUILT_IN[i], level, config), err))
            return false;
    }
    for (size_t i = 0; i < config->weight_count; i++) {
        const rp_weight *given = &config->weights[i];
        if (!find_built_in(level, given->name) && !add_declared(types, level, given, err))
            return false;
    }
    return true;
}
