#include "generate/calibrate.h"

#include "base/memory.h"
#include "base/number.h"
#include "solve/proof.h"
#include "solve/strain.h"

#include <math.h>

#define STEP_DOWN 0.88 /* at most, of the next difficulty's presses and of its demand */
#define FEW_PRESSES 3  /* no level is thinned below this for its demand */
#define MOST_DRAFTS 16
#define THINNEST 0.05
#define DENSEST 4
#define RATING_TRIALS 9
#define NEAR_ENOUGH 0.06 /* a rating has one decimal */
#define MOST_RATING_ERROR 0.5

rp_difficulty rp_difficulty_for(const rp_auto_config *config)
{
    const rp_rules rules = rp_rules_defaults();
    rp_difficulty difficulty = config->rating > 0 ? RP_DIFFICULTY_EASY : config->difficulty;
    while (config->rating > 0 && difficulty < RP_DIFFICULTY_EXPERT &&
           2 * config->rating >
               rp_style_of(difficulty, &rules).rating + rp_style_of(difficulty + 1, &rules).rating)
        difficulty++;
    return difficulty;
}

static bool set_style(rp_draft *draft, const rp_auto_config *config, rp_difficulty difficulty, rp_error *err)
{
    draft->style = rp_style_of(difficulty, &draft->brief->course->rules);
    free(draft->types.items);
    return rp_move_types_list(&draft->types, draft->brief->level, config, difficulty, err);
}

static bool redraft(rp_draft *draft, double density, rp_error *err)
{
    draft->density = density;
    if (!rp_draft_pick_rhythm(draft, err) || !rp_draft_choose_moves(draft, err))
        return false;
    rp_draft_choose_colors(draft);
    return true;
}

/* ---- By name */

/* What a draft asks of the player. */
typedef struct load {
    double presses, demand;
} load;

static load load_of(const rp_draft *draft)
{
    load result = {0};
    rp_strain strain = {0};
    rp_color worn = RP_COLOR_RED;
    for (size_t i = 0; i < draft->notes.count; i++) {
        const rp_note *note = &draft->notes.items[i];
        rp_kind kind = note->move->kind;
        if (!rp_kind_is_pressed(kind))
            continue;
        if (rp_kind_has_color(kind) && note->color != worn) {
            worn = note->color;
            rp_strain_add(&strain, (rp_move){note->accent->time_s, (rp_control)worn});
        }
        rp_strain_add(&strain, (rp_move){note->accent->time_s, rp_kinds[kind].control});
        result.presses++;
    }
    result.demand = rp_strain_demand(&strain);
    return result;
}

/* Seeks a density that gives some presses, but no more than the `most` load. */
static bool draft_within(rp_draft *draft, load most, rp_error *err)
{
    double too_thin = 0, too_dense = INFINITY, density = 1;
    for (int tries = 0; tries < MOST_DRAFTS; tries++) {
        if (!redraft(draft, density, err))
            return false;
        load now = load_of(draft);
        bool is_gentle = now.demand <= most.demand || now.presses <= FEW_PRESSES;
        if (now.presses > 0 && now.presses <= most.presses && is_gentle)
            break;
        if (now.presses == 0)
            too_thin = density;
        else
            too_dense = density;
        density = too_thin > 0 ? fmin(2 * too_thin, (too_thin + too_dense) / 2)
                               : too_dense * fmin(0.93, most.presses / now.presses);
    }
    return true;
}

/* A chain goes whole. */
static void drop_last_move(rp_notes *notes)
{
    size_t last = 0;
    for (size_t i = 0; i < notes->count; i += 1 + notes->items[i].chain)
        last = i;
    notes->count = last;
}

/* A song with few accents would give two difficulties the same notes, so each is held under the one above. */
static bool draft_down_to(rp_draft *draft, const rp_auto_config *config, rp_error *err)
{
    load most = {INFINITY, INFINITY};
    for (int difficulty = RP_DIFFICULTY_EXPERT; difficulty >= (int)config->difficulty; difficulty--) {
        if (!set_style(draft, config, (rp_difficulty)difficulty, err) || !draft_within(draft, most, err))
            return false;
        load made = load_of(draft);
        /* With very few accents, no density may give that few. */
        for (; made.presses > most.presses; made = load_of(draft))
            drop_last_move(&draft->notes);
        most = (load){fmax(1, floor(STEP_DOWN * made.presses)), STEP_DOWN * made.demand};
    }
    return true;
}

/* ---- By rating */

typedef struct trial {
    rp_difficulty difficulty;
    double density, rating;
} trial;

static bool is_out_of_range(const rp_event *event, void *context)
{
    const rp_brief *brief = context;
    return event->at.time_s < brief->from_s || event->at.time_s >= brief->to_s;
}

/* The proof's rating of the range, with what is kept there. */
static bool rate(const rp_draft *draft, const rp_events *blows, double *rating, rp_error *err)
{
    rp_level level = *draft->brief->level; /* borrows all but the events */
    rp_course course = {0};
    rp_proof proof = {0};
    level.events = (rp_events){0};
    bool ok = rp_events_add_copies(&level.events, &draft->brief->level->events, err) &&
              rp_events_add_copies(&level.events, blows, err) && rp_draft_write(&level.events, draft, err);
    rp_events_remove_if(&level.events, is_out_of_range, (void *)draft->brief);
    ok = ok && rp_level_settle(&level, err) && rp_course_build(&course, &level, err) &&
         rp_prove(&proof, &course, NAN, err);
    *rating = proof.rating;
    rp_proof_clear(&proof);
    rp_course_clear(&course);
    rp_events_clear(&level.events);
    return ok;
}

static bool seek_density(trial *best, rp_draft *draft, trial now, double rating, const rp_events *blows,
                         rp_error *err)
{
    double too_thin = THINNEST, too_dense = DENSEST;
    for (int i = 0; i < RATING_TRIALS && fabs(best->rating - rating) > NEAR_ENOUGH; i++) {
        now.density =
            i == 0 ? rp_clamp(rating / draft->style.rating, THINNEST, DENSEST) : sqrt(too_thin * too_dense);
        if (!redraft(draft, now.density, err) || !rate(draft, blows, &now.rating, err))
            return false;
        if (fabs(now.rating - rating) < fabs(best->rating - rating))
            *best = now;
        *(now.rating < rating ? &too_thin : &too_dense) = now.density;
    }
    return true;
}

/* Where the song has too few notes for a difficulty's spacing, the next one may find more. */
static bool draft_for_rating(rp_draft *draft, const rp_auto_config *config, const rp_events *blows,
                             rp_error *err)
{
    trial best = {.rating = -INFINITY};
    for (rp_difficulty difficulty = rp_difficulty_for(config);
         difficulty <= RP_DIFFICULTY_EXPERT && best.rating < config->rating - 2.5 * NEAR_ENOUGH;
         difficulty++) {
        if (!set_style(draft, config, difficulty, err) ||
            !seek_density(&best, draft, (trial){.difficulty = difficulty}, config->rating, blows, err))
            return false;
    }
    if (fabs(best.rating - config->rating) > MOST_RATING_ERROR)
        return rp_fail(err, "the nearest that this music%s comes to a rating of %s is %s: ask for that",
                       draft->brief->taken.count ? ", with the events that are kept," : "",
                       rp_decimal(config->rating, 2).text, rp_decimal(best.rating, 1).text);
    return set_style(draft, config, best.difficulty, err) && redraft(draft, best.density, err);
}

bool rp_draft_calibrate(rp_draft *draft, const rp_auto_config *config, const rp_events *blows, rp_error *err)
{
    return config->rating > 0 ? draft_for_rating(draft, config, blows, err)
                              : draft_down_to(draft, config, err);
}
