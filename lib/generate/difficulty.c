#include "generate/difficulty.h"

#include "base/memory.h"
#include "place/place.h"

#include <math.h>
#include <strings.h>

#define USUAL_BLOCK_WEIGHT 10

const char *const rp_difficulty_names[] = {"easy", "normal", "hard", "expert", NULL};

static const rp_style STYLES[] = {
    // clang-format off
    /* rating presses share spacing sync merit rest  every pause recovery lesson solo colours chain combines */
    {2,       1.0,    0.45, 0.42,   0,   0.7,  1.2,  3.4,  0.75, 0.25,    9,     0.8, 2,      2,    false},
    {3.5,     1.8,    0.65, 0.175,  0.6, 0.65, 0.7,  1.6,  0.38, 0,       6,     0.6, 3,      4,    false},
    {5.5,     3.0,    0.85, 0.14,   1.0, -0.9, 0.55, 0.8,  0.22, 0,       4.5,   0.5, 4,      6,    true},
    {7.5,     4.6,    1.1,  0.10,   1.0, -2,   0.45, 0.4,  0.17, 0,       3.5,   0.5, 4,      8,    true},
    // clang-format on
};

static const struct built_in {
    const char *name;
    rp_move_type move;
    double weights[RP_COUNT(STYLES)];
} BUILT_IN[] = {
    {"gap", {.type = "gap"}, {14, 14, 14, 14}},
    {"block", {.type = "block"}, {10, 10, 10, 10}},
    {"spike", {.type = "spike"}, {7, 7, 7, 7}},
    {"slide", {.type = "slide"}, {5, 5, 5, 5}},
    {"enemy", {.type = "enemy"}, {4, 6, 6, 6}},
    {"spring", {.type = "spring"}, {2, 2, 2, 2}},
    {"hold", {.type = "hold"}, {2, 2, 2, 2}},
    {"shot", {.type = "shot"}, {0, 1, 2, 2}},
    {"pad", {.type = "pad"}, {0.5, 0.5, 0.5, 0.5}},
    {"low", {.type = "block", .low = true}, {0, 0, 1, 1}},
    {"moving", {.type = "block", .moving = true}, {0, 0, 0.5, 1}},
    {"checkpoint", {.type = "checkpoint"}, {1, 1, 1, 1}},
    {"cue", {.type = "cue"}, {1, 1, 1, 1}},
    {"coin", {.type = "coin"}, {1, 1, 1, 1}},
    {"ledge", {0}, {1, 1, 1, 1}},
    {"rush", {0}, {1, 1, 1, 1}},
};

rp_style rp_style_of(rp_difficulty difficulty, const rp_rules *rules)
{
    rp_style style = STYLES[difficulty];
    style.spacing_s = fmax(style.spacing_s, 1.25 * rules->press_interval_s);
    style.color_pause_s = fmax(style.color_pause_s, 1.25 * rules->color_change_s);
    return style;
}

/* A designer's own type may have one of these names, and is then the one meant. */
static const struct built_in *find_built_in(const rp_level *level, const char *name)
{
    const rp_type *declared = rp_type_find(level, name);
    for (size_t i = 0; (!declared || !declared->extends) && i < RP_COUNT(BUILT_IN); i++)
        if (strcasecmp(BUILT_IN[i].name, name) == 0)
            return &BUILT_IN[i];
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
static double weight_of(const char *name, const rp_level *level, const rp_auto_config *config,
                        rp_difficulty difficulty)
{
    const struct built_in *entry = BUILT_IN;
    while (strcasecmp(entry->name, name) != 0)
        entry++;
    for (size_t i = config->weight_count; i-- > 0;) {
        if (find_built_in(level, config->weights[i].name) == entry)
            return config->weights[i].weight;
    }
    double usual = entry->weights[difficulty];
    if (entry->move.low || entry->move.moving)
        return usual * weight_of("block", level, config, difficulty) / USUAL_BLOCK_WEIGHT;
    return usual;
}

bool rp_move_types_list(rp_move_types *types, const rp_level *level, const rp_auto_config *config,
                        rp_difficulty difficulty, rp_error *err)
{
    *types = (rp_move_types){.has_ledges = weight_of("ledge", level, config, difficulty) > 0,
                             .has_rushes = weight_of("rush", level, config, difficulty) > 0};
    for (const struct built_in *entry = BUILT_IN; entry < BUILT_IN + RP_COUNT(BUILT_IN); entry++) {
        if (entry->move.type && find_built_in(level, entry->move.type) &&
            !add_move(types, level, entry->move, weight_of(entry->name, level, config, difficulty), err))
            return false;
    }
    for (size_t i = 0; i < config->weight_count; i++) {
        const rp_weight *given = &config->weights[i];
        if (!find_built_in(level, given->name) && !add_declared(types, level, given, err))
            return false;
    }
    return true;
}

const rp_move_type *rp_move_types_draw(const rp_move_types *types, rp_kind kind, double chance)
{
    double total = 0;
    for (size_t i = 0; i < types->count; i++)
        total += types->items[i].kind == kind ? types->items[i].weight : 0;
    double left = chance * total;
    for (size_t i = 0; i < types->count; i++) {
        if (types->items[i].kind == kind && (left -= types->items[i].weight) <= 0)
            return &types->items[i];
    }
    return NULL;
}
