#include "generate/generate.h"

#include "base/memory.h"
#include "generate/boss.h"
#include "generate/calibrate.h"
#include "generate/recipe.h"
#include "level/mark.h"
#include "level/targets.h"
#include "place/auto_aim.h"
#include "solve/thin.h"

#include <math.h>
#include <string.h>

#define CLEARANCE_S 0.2   /* at least, between a new press and one that is kept */
#define FIGHT_EDGE_S 0.05 /* a borrowed block may come this long after its boss's end */

/* What may be replaced. */
typedef struct scope {
    double from_s, to_s;
    rp_ranges locks; /* and fights and chains that stay */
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
    return is_in_scope(context, event) && rp_event_is_generated(event);
}

static bool is_kept(const rp_event *event, void *context)
{
    return !is_replaceable(event, context);
}

/* With some of its strikes gone, a boss would not fall. So a generated fight stays whole if the designer has
 * changed any of it, or if any of it is out of scope. */
static bool keep_fights(scope *s, const rp_level *level, rp_error *err)
{
    const rp_events *events = &level->events;
    rp_index staying = {0}, generated = {0};
    bool ok = true;
    for (const rp_event *event = events->items; ok && event < events->items + events->count; event++) {
        const char *boss = event->kind == RP_KIND_BOSS ? event->id : rp_event_boss(level, event);
        bool is_ours = rp_event_is_generated(event) || rp_auto_aim_is_intact(event);
        ok = !boss || ((!is_ours || rp_index_put(&generated, boss, 0, err)) &&
                       ((is_ours && is_in_scope(s, event)) || rp_index_put(&staying, boss, 0, err)));
    }
    for (const rp_event *event = events->items; ok && event < events->items + events->count; event++)
        if (rp_targets_hold(&staying, event) && rp_targets_hold(&generated, event))
            ok = RP_APPEND(&s->locks,
                           ((rp_range){event->at.time_s, rp_event_end_time_s(event) + FIGHT_EDGE_S}), err);
    rp_ranges_join(&s->locks);
    rp_index_clear(&staying);
    rp_index_clear(&generated);
    return ok;
}

/* A long pit cannot be crossed without its enemies, so they stay or go together. */
static bool keep_chains(scope *s, const rp_level *level, rp_error *err)
{
    const rp_events *events = &level->events;
    rp_ranges chains = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < events->count; i++) {
        const rp_event *pit = &events->items[i];
        size_t end = rp_events_chain_end(events, i), links = 0, replaceable = 0;
        for (const rp_event *link = pit; link < events->items + end; link++) {
            bool is_link = link == pit || link->kind == RP_KIND_ENEMY;
            links += is_link;
            replaceable += is_link && is_replaceable(link, s);
        }
        if (replaceable > 0 && replaceable < links)
            ok = RP_APPEND(&chains, ((rp_range){pit->at.time_s, rp_event_end_time_s(pit)}), err);
    }
    for (size_t i = 0; ok && i < chains.count; i++)
        ok = RP_APPEND(&s->locks, chains.items[i], err);
    rp_ranges_join(&s->locks);
    free(chains.items);
    return ok;
}

static size_t count_bosses(const rp_level *level, const char *body)
{
    size_t count = 0;
    for (size_t i = 0; body && i < level->events.count; i++) {
        const rp_event *event = &level->events.items[i];
        const char *its_body = event->kind == RP_KIND_BOSS ? rp_event_traits(level, event).body : NULL;
        count += its_body && strcmp(its_body, body) == 0;
    }
    return count;
}

static size_t clear_generated(rp_level *level, scope *s)
{
    for (size_t i = 0; i < level->events.count; i++)
        if (is_in_scope(s, &level->events.items[i]))
            rp_auto_aim_remove(&level->events.items[i]);
    return rp_events_remove_if(&level->events, is_replaceable, s);
}

static bool list_taken(rp_brief *brief, const rp_style *style, rp_error *err)
{
    double clearance_s = fmax(CLEARANCE_S, style->color_pause_s);
    for (size_t i = 0; i < brief->course->pieces.count; i++) {
        const rp_piece *piece = &brief->course->pieces.items[i];
        rp_range around = {piece->time_s - clearance_s, piece->end_s + clearance_s};
        if (piece->high)
            around = (rp_range){
                rp_tempo_after_s(&brief->level->tempo, around.from_s, -brief->course->rules.jump_beats / 2),
                rp_tempo_after_s(&brief->level->tempo, around.to_s, brief->course->rules.jump_beats / 2)};
        if ((rp_kind_is_played(piece->kind) || piece->high) && !RP_APPEND(&brief->taken, around, err))
            return false;
    }
    for (size_t i = 0; i < brief->locks.count; i++)
        if (!RP_APPEND(&brief->taken, brief->locks.items[i], err))
            return false;
    return true;
}

/* Takes out what, in spite of all, makes the level unbeatable. */
static bool thin(rp_level *level, scope *s, bool *beatable, rp_error *err)
{
    rp_thinning thinning = {.is_protected = is_kept, .context = s};
    bool ok = rp_level_settle(level, err) && rp_events_lift_marks(&level->events, err) &&
              rp_thin(level, &thinning, err) && rp_events_renew_marks(&level->events, err);
    *beatable = thinning.beatable;
    return ok;
}

static bool compose(rp_events *events, rp_draft *draft, const rp_auto_config *config, rp_error *err)
{
    if (!rp_draft_calibrate(draft, config, events, err))
        return false;
    rp_draft_shape_ground(draft);
    return rp_draft_strew_coins(draft, err) && rp_draft_write(events, draft, err);
}

static bool fill(rp_level *level, scope *s, double end_s, const rp_auto_config *config, bool *beatable,
                 rp_error *err)
{
    rp_course course;
    if (!rp_course_build(&course, level, err))
        return false;
    rp_music music;
    rp_encounter fight = {0};
    rp_events events = {0};
    rp_brief brief = {.level = level,
                      .course = &course,
                      .music = &music,
                      .from_s = s->from_s,
                      .to_s = s->to_s,
                      .locks = s->locks};
    rp_draft draft = {.brief = &brief, .style = rp_style_of(rp_difficulty_for(config), &course.rules)};
    bool ok = rp_music_read(&music, level, end_s, config->seed, err) &&
              list_taken(&brief, &draft.style, err) &&
              (!config->boss.body || (rp_encounter_plan(&fight, &brief, config, draft.style.spacing_s, err) &&
                                      rp_encounter_add_blows(&fight, &events, level, err)));
    rp_ranges_join(&brief.taken);
    ok = ok && compose(&events, &draft, config, err);
    for (size_t i = 0; ok && i < events.count; i++)
        ok = rp_events_add(&level->events, &events.items[i], err);
    ok = ok && rp_draft_write_rushes(level, &draft, err) && thin(level, s, beatable, err) &&
         (!config->boss.body || rp_encounter_finish(&fight, level, err));
    rp_encounter_clear(&fight);
    rp_events_clear(&events);
    free(draft.notes.items);
    free(draft.coins.items);
    free(draft.types.items);
    free(brief.taken.items);
    rp_music_clear(&music);
    rp_course_clear(&course);
    return ok;
}

static double last_stem_note_s(const rp_level *level)
{
    double end_s = 0;
    for (const rp_stem_note *note = level->stems.items; note < level->stems.items + level->stems.count;
         note++) {
        double time_s = rp_stem_note_time_s(note, &level->tempo);
        end_s = isfinite(time_s) ? fmax(end_s, time_s + note->length_s) : end_s;
    }
    return end_s;
}

/* With no audio, the song lasts to the end of the range, or else of the bar of the last event or note. */
static bool find_end(const rp_level *level, const rp_auto_config *config, double *end_s, rp_error *err)
{
    *end_s = rp_level_duration_s(level);
    if (level->audio.duration_s > 0)
        return true;
    *end_s = fmax(*end_s, last_stem_note_s(level));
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
    if (!find_end(level, config, &end_s, err))
        return false;
    bool is_whole = config->from_s <= 0 && config->to_s >= end_s;
    scope s = {.from_s = config->from_s, .to_s = config->to_s};
    rp_recipe recipe;
    rp_loadout *boss = &recipe.config.boss;
    bool ok = rp_recipe_make(&recipe, level, config, is_whole, err) && rp_lock_list(&s.locks, level, err) &&
              keep_fights(&s, level, err) && keep_chains(&s, level, err);
    size_t bosses_before = count_bosses(level, boss->body);
    result->removed = ok ? clear_generated(level, &s) : 0;
    size_t kept = level->events.count, bosses_kept = count_bosses(level, boss->body);
    /* The recipe's boss comes back, but not as a second one. */
    if (!config->boss.body && (is_whole ? bosses_kept > 0 : bosses_kept == bosses_before))
        boss->body = NULL;
    ok = ok && (!boss->body || rp_loadout_check(boss, level, err)) &&
         fill(level, &s, end_s, &recipe.config, &result->beatable, err);
    result->added = level->events.count - kept;
    ok = ok && (result->added + result->removed == 0 || rp_recipe_save(&recipe, level, err));
    rp_recipe_clear(&recipe);
    free(s.locks.items);
    return ok;
}
