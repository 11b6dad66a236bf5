#include "generate/generate.h"

#include "base/memory.h"
#include "generate/boss.h"
#include "generate/draft.h"
#include "level/mark.h"
#include "level/targets.h"
#include "place/auto_aim.h"
#include "solve/strain.h"
#include "solve/thin.h"

#include <math.h>

#define CLEARANCE_S 0.2 /* at least, between a new press and one that is kept */
#define STEP_DOWN 0.88  /* at most, of the next difficulty's presses and of its demand */
#define FEW_PRESSES 3   /* no level is thinned below this for its demand */
#define MOST_DRAFTS 16

/* What may be replaced. */
typedef struct scope {
    double from_s, to_s;
    rp_ranges locks;
    rp_index struck; /* the ids of the bosses that kept events strike */
} scope;

rp_auto_config rp_auto_defaults(void)
{
    return (rp_auto_config){.difficulty = RP_DIFFICULTY_NORMAL, .from_s = -INFINITY, .to_s = INFINITY};
}

static bool is_in_scope(const scope *s, const rp_event *event)
{
    double time_s = event->at.time_s;
    return time_s >= s->from_s && time_s < s->to_s && !rp_ranges_hold(&s->locks, time_s);
}

static bool is_replaceable(const rp_event *event, void *context)
{
    const scope *s = context;
    return is_in_scope(s, event) && rp_event_is_generated(event) && !rp_targets_hold(&s->struck, event);
}

static bool is_kept(const rp_event *event, void *context)
{
    return !is_replaceable(event, context);
}

static bool clear_generated(rp_level *level, double from_s, double to_s, size_t *removed, rp_error *err)
{
    scope s = {.from_s = from_s, .to_s = to_s};
    bool ok = rp_lock_list(&s.locks, level, err);
    for (size_t i = 0; ok && i < level->events.count; i++) {
        rp_event *event = &level->events.items[i];
        if (is_in_scope(&s, event))
            rp_auto_aim_remove(event);
        const char *target = rp_event_traits(level, event).target;
        if (target && !is_replaceable(event, &s))
            ok = rp_index_put(&s.struck, target, 0, err);
    }
    *removed = ok ? rp_events_remove_if(&level->events, is_replaceable, &s) : 0;
    rp_index_clear(&s.struck);
    free(s.locks.items);
    return ok;
}

bool rp_auto_finish(rp_level *level, double from_s, double to_s, bool *beatable, rp_error *err)
{
    scope s = {.from_s = from_s, .to_s = to_s};
    rp_thinning thinning = {.is_protected = is_kept, .context = &s};
    bool ok = rp_level_settle(level, err) && rp_lock_list(&s.locks, level, err) &&
              rp_events_lift_marks(&level->events, err) && rp_thin(level, &thinning, err) &&
              rp_events_renew_marks(&level->events, err);
    *beatable = thinning.beatable;
    free(s.locks.items);
    return ok;
}

static bool list_taken(rp_brief *brief, const rp_style *style, rp_error *err)
{
    double clearance_s = fmax(CLEARANCE_S, style->color_pause_s);
    for (size_t i = 0; i < brief->course->pieces.count; i++) {
        const rp_piece *piece = &brief->course->pieces.items[i];
        rp_range around = {piece->time_s - clearance_s, piece->end_s + clearance_s};
        if (rp_kind_is_played(piece->kind) && !RP_APPEND(&brief->taken, around, err))
            return false;
    }
    return rp_lock_list(&brief->taken, brief->level, err) && rp_lock_list(&brief->locks, brief->level, err);
}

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
    double too_thin = 0, too_dense = INFINITY;
    draft->density = 1;
    for (int tries = 0; tries < MOST_DRAFTS; tries++) {
        if (!rp_draft_pick_rhythm(draft, err) || !rp_draft_choose_moves(draft, err))
            return false;
        rp_draft_choose_colors(draft);
        load now = load_of(draft);
        bool is_gentle = now.demand <= most.demand || now.presses <= FEW_PRESSES;
        if (now.presses > 0 && now.presses <= most.presses && is_gentle)
            break;
        if (now.presses == 0)
            too_thin = draft->density;
        else
            too_dense = draft->density;
        draft->density = too_thin > 0 ? fmin(2 * too_thin, (too_thin + too_dense) / 2)
                                      : too_dense * fmin(0.93, most.presses / now.presses);
    }
    return true;
}

/* A song with few accents would give two difficulties the same notes, so each is held under the one above. */
static bool draft_down_to(rp_draft *draft, const rp_auto_config *config, rp_error *err)
{
    const rp_brief *brief = draft->brief;
    load most = {INFINITY, INFINITY};
    for (int difficulty = RP_DIFFICULTY_EXPERT; difficulty >= (int)config->difficulty; difficulty--) {
        rp_auto_config harder = *config;
        harder.difficulty = (rp_difficulty)difficulty;
        draft->style = rp_style_of(harder.difficulty, &brief->course->rules);
        free(draft->types.items);
        if (!rp_move_types_list(&draft->types, brief->level, &harder, err) || !draft_within(draft, most, err))
            return false;
        load made = load_of(draft);
        /* With very few accents, no density may give that few. */
        for (; made.presses > most.presses; made = load_of(draft))
            draft->notes.count--;
        most = (load){fmax(1, floor(STEP_DOWN * made.presses)), STEP_DOWN * made.demand};
    }
    return true;
}

static bool compose(rp_events *events, const rp_level *level, double end_s, const rp_auto_config *config,
                    rp_error *err)
{
    rp_course course;
    if (!rp_course_build(&course, level, err))
        return false;
    rp_music music;
    rp_brief brief = {
        .level = level, .course = &course, .music = &music, .from_s = config->from_s, .to_s = config->to_s};
    rp_draft draft = {.brief = &brief, .style = rp_style_of(config->difficulty, &course.rules)};
    bool ok = rp_music_read(&music, level, end_s, config->seed, err) &&
              list_taken(&brief, &draft.style, err) && draft_down_to(&draft, config, err) &&
              rp_draft_write(events, &draft, err);
    free(draft.notes.items);
    free(draft.types.items);
    free(brief.taken.items);
    free(brief.locks.items);
    rp_music_clear(&music);
    rp_course_clear(&course);
    return ok;
}

/* With no audio, the song lasts to the end of the range, or else to the end of the last event's bar. */
static bool find_end(const rp_level *level, const rp_auto_config *config, double *end_s, rp_error *err)
{
    *end_s = rp_level_duration_s(level);
    if (level->audio.duration_s > 0)
        return true;
    if (isfinite(config->to_s))
        *end_s = fmax(*end_s, config->to_s);
    else if (*end_s <= 0)
        return rp_fail(err,
                       "the level does not say how long its song is: give --to, or pass it through rp-beats");
    else if (level->tempo.count > 0)
        *end_s = rp_tempo_time_s(
            &level->tempo,
            rp_tempo_bar_at(&level->tempo, rp_tempo_beat(&level->tempo, *end_s) - 1e-3).end_beat);
    return true;
}

bool rp_auto_generate(rp_level *level, const rp_auto_config *config, rp_auto_result *result, rp_error *err)
{
    *result = (rp_auto_result){0};
    double end_s;
    if (!find_end(level, config, &end_s, err) ||
        !clear_generated(level, config->from_s, config->to_s, &result->removed, err))
        return false;
    size_t kept = level->events.count;
    rp_events events = {0};
    bool ok = compose(&events, level, end_s, config, err);
    for (size_t i = 0; ok && i < events.count; i++)
        ok = rp_events_add(&level->events, &events.items[i], err);
    rp_events_clear(&events);
    ok = ok && rp_auto_finish(level, config->from_s, config->to_s, &result->beatable, err) &&
         (!config->boss.body || rp_boss_add(level, config, &result->beatable, err));
    result->added = level->events.count - kept;
    return ok;
}
