#include "merge/merge.h"

#include "base/fields.h"
#include "base/names.h"
#include "fight/fight.h"
#include "level/aside.h"
#include "level/mark.h"
#include "level/targets.h"
#include "merge/essence.h"
#include "merge/generated.h"
#include "merge/timing.h"
#include "place/place.h"

#include <math.h>
#include <string.h>

/* A level carried by fingerprints lands this near to one that was carried by listening. */
static const double RETIMING_ERROR_S = 0.004, JOINT_ERROR_S = 1;
enum { LONGEST_QUOTE = 100 };
#define NO_LEVEL "the two sides' edits together make no level"

const char *const rp_side_names[] = {"ours", "theirs", NULL};

/* Tools make these again on request, so they are taken whole from one side and never conflict. */
static const char *const COMPUTED_KEYS[] = {"analysis", "waveform", "fracture", NULL};

typedef struct joining {
    rp_merge *merge;
    bool was_retimed;
    rp_side newer_audio; /* what is computed must describe the recording that the result names */
} joining;

/* NULL is a version that is absent. */
typedef struct versions {
    const json_t *base, *ours, *theirs;
} versions;

static bool equal(const json_t *a, const json_t *b)
{
    return a == b || json_equal(a, b);
}

static double slack_in(const rp_level *level, const char *key)
{
    if (strcmp(key, "beat") == 0 && level->tempo.count)
        return RETIMING_ERROR_S * rp_tempo_segment_at(&level->tempo, 0)->bpm / 60;
    if (strcmp(key, RP_ASIDE_JOINT) == 0)
        return JOINT_ERROR_S;
    if (strcmp(key, "x") == 0)
        return RETIMING_ERROR_S * level->runner.speed;
    return strcmp(key, "time") == 0 ? RETIMING_ERROR_S : strcmp(key, "bpm") == 0 ? 0.01 : 0;
}

/* Equal but for the error of a re-timing, in the members that are coordinates. */
static bool alike(const rp_level *level, const char *key, const json_t *a, const json_t *b)
{
    if (json_is_number(a) && json_is_number(b))
        return fabs(json_number_value(a) - json_number_value(b)) <= slack_in(level, key);
    if (json_is_array(a) && json_is_array(b) && json_array_size(a) == json_array_size(b)) {
        for (size_t i = 0; i < json_array_size(a); i++)
            if (!alike(level, "", json_array_get(a, i), json_array_get(b, i)))
                return false;
        return true;
    }
    if (!json_is_object(a) || json_object_size(a) != json_object_size(b))
        return equal(a, b);
    const char *inner_key;
    json_t *inner;
    json_object_foreach ((json_t *)a, inner_key, inner)
        if (strcmp(inner_key, "props") == 0 ? !equal(inner, json_object_get(b, inner_key))
                                            : !alike(level, inner_key, inner, json_object_get(b, inner_key)))
            return false;
    return json_is_object(b);
}

static void add_path(rp_text *text, const rp_where *place)
{
    if (place->parent) {
        add_path(text, place->parent);
        rp_text_add_char(text, '.');
    }
    rp_text_add(text, strcmp(place->key, RP_ESSENCE_PLACE) == 0 ? "place" : place->key);
}

static void add_version(rp_text *text, const char *side, const json_t *value, const json_t *other)
{
    rp_text_add(text, side);
    if (!value || (!other && json_is_object(value))) {
        rp_text_add(text, value ? " changed it" : " removed it");
        return;
    }
    rp_text_add(text, " has ");
    size_t start = text->length;
    rp_json_write(text, value);
    if (text->length > start + LONGEST_QUOTE) {
        rp_text_truncate(text, start + LONGEST_QUOTE);
        rp_text_add(text, "...");
    }
}

static bool note_conflict(const joining *join, const rp_where *place, versions all, rp_error *err)
{
    rp_text text = {0};
    add_path(&text, place);
    add_version(&text, ": ours", all.ours, all.theirs);
    add_version(&text, ", theirs", all.theirs, all.ours);
    bool ok = rp_text_ok(&text, err) && rp_json_append(join->merge->conflicts, rp_json_text(text.bytes), err);
    rp_text_clear(&text);
    return ok;
}

/* Finds the side that alone made a change. Given a level, the error of a re-timing of `key` is none. */
static bool settle(versions all, const rp_level *level, const char *key, rp_side *side)
{
    bool is_ours = level ? alike(level, key, all.base, all.theirs)
                         : equal(all.ours, all.theirs) || equal(all.base, all.theirs);
    if (!is_ours && !(level ? alike(level, key, all.base, all.ours) : equal(all.base, all.ours)))
        return false;
    *side = is_ours ? RP_SIDE_OURS : RP_SIDE_THEIRS;
    return true;
}

static bool join_objects(const joining *join, const rp_where *place, versions all, json_t *result,
                         rp_error *err);

/* Sets the member `place->key` of `result`, unless it is to be absent. */
static bool join_member(const joining *join, const rp_where *place, versions all, json_t *result,
                        rp_error *err)
{
    bool is_computed = !place->parent && rp_names_contain(COMPUTED_KEYS, place->key);
    bool is_whole = is_computed || strcmp(place->key, RP_ESSENCE_PLACE) == 0;
    rp_side side = is_computed ? join->newer_audio : join->merge->preferred;
    bool is_settled = settle(all, NULL, NULL, &side);
    if (!is_settled && !is_whole && json_is_object(all.ours) && json_is_object(all.theirs)) {
        json_t *inner = json_object();
        return rp_json_set(result, place->key, inner, err) && join_objects(join, place, all, inner, err);
    }
    is_settled = is_settled || (join->was_retimed && settle(all, &join->merge->base, place->key, &side));
    if (!is_settled && !is_computed && !note_conflict(join, place, all, err))
        return false;
    const json_t *chosen = side == RP_SIDE_OURS ? all.ours : all.theirs;
    return !chosen || rp_json_set(result, place->key, json_deep_copy(chosen), err);
}

static versions members_of(versions all, const char *key)
{
    return (versions){json_object_get(all.base, key), json_object_get(all.ours, key),
                      json_object_get(all.theirs, key)};
}

static bool join_objects(const joining *join, const rp_where *place, versions all, json_t *result,
                         rp_error *err)
{
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)all.ours, key, member)
        if (!join_member(join, RP_IN_KEY(place, key), members_of(all, key), result, err))
            return false;
    json_object_foreach ((json_t *)all.theirs, key, member)
        if (!json_object_get(all.ours, key) &&
            !join_member(join, RP_IN_KEY(place, key), members_of(all, key), result, err))
            return false;
    return true;
}

/* Marks are lifted, because a re-timing changes their hashes and is no edit. */
static json_t *essence_of(rp_level *level, rp_error *err)
{
    return rp_events_lift_marks(&level->events, err) ? rp_essence_of(level, err) : NULL;
}

static bool begin_conflicts(rp_merge *merge, rp_error *err)
{
    merge->conflicts = json_array();
    return merge->conflicts || rp_fail_memory(err);
}

static bool join_levels(rp_merge *merge, bool was_retimed, rp_error *err)
{
    const joining join = {merge, was_retimed, rp_merge_newer_audio(merge)};
    json_t *joined = json_object();
    bool ok = joined || rp_fail_memory(err);
    json_t *base = ok && rp_merge_settle_generated(merge, err) ? essence_of(&merge->base, err) : NULL;
    json_t *ours = base ? essence_of(&merge->ours, err) : NULL;
    json_t *theirs = ours ? essence_of(&merge->theirs, err) : NULL;
    ok = theirs && join_objects(&join, NULL, (versions){base, ours, theirs}, joined, err) &&
         (rp_essence_to_level(&merge->result, json_incref(joined), err) || rp_fail_in(err, NO_LEVEL));
    json_decref(theirs);
    json_decref(ours);
    json_decref(base);
    json_decref(joined);
    return ok;
}

static bool undo_losing_repair(rp_merge *merge, bool *was_undone, rp_error *err)
{
    rp_level *loser = rp_merge_losing_repair(merge);
    *was_undone = false;
    if (!loser)
        return true;
    rp_merge undo;
    bool ok = rp_merge_prepare_undo(&undo, &merge->base, loser, was_undone, err) &&
              (!*was_undone || (begin_conflicts(&undo, err) && join_levels(&undo, true, err)));
    if (ok && *was_undone) {
        rp_level repaired = *loser;
        *loser = undo.result;
        undo.result = repaired;
    }
    rp_merge_clear(&undo);
    return ok;
}

/* The boss comes back if the preferred side has it; otherwise its strikes are disarmed. */
static bool settle_lost_boss(rp_merge *merge, rp_side owner, const rp_event *boss, json_t **gone,
                             rp_error *err)
{
    rp_text text = {0};
    rp_event copy;
    rp_text_printf(&text, "events.%s: %s", boss->id,
                   owner == RP_SIDE_OURS ? "ours strikes it, theirs removed it"
                                         : "ours removed it, theirs strikes it");
    bool ok = rp_text_ok(&text, err) && rp_json_append(merge->conflicts, rp_json_text(text.bytes), err) &&
              (owner == merge->preferred
                   ? rp_event_copy(&copy, boss, err) && rp_events_add(&merge->result.events, &copy, err)
                   : rp_json_put(gone, boss->id, json_true(), err));
    rp_text_clear(&text);
    return ok;
}

static bool settle_lost_bosses(rp_merge *merge, rp_error *err)
{
    rp_level *result = &merge->result;
    json_t *lost = rp_targets_missing(result, err), *gone = NULL;
    bool ok = lost;
    for (rp_side side = RP_SIDE_OURS; ok && side <= RP_SIDE_THEIRS; side++) {
        const rp_events *events = side == RP_SIDE_OURS ? &merge->ours.events : &merge->theirs.events;
        for (size_t i = 0; ok && i < events->count; i++)
            ok = !rp_targets_hold(lost, &events->items[i]) ||
                 settle_lost_boss(merge, side, &events->items[i], &gone, err);
    }
    ok = ok && (!json_object_size(lost) || rp_level_follow_anchors(result, err)) &&
         (!gone || rp_place_disarm(result, gone, err));
    json_decref(gone);
    json_decref(lost);
    return ok;
}

/* A side that was ill-formed already is no fault of the merge. */
static bool check_fight(const rp_merge *merge, rp_error *err)
{
    if (!rp_fight_check(&merge->ours, err) || !rp_fight_check(&merge->theirs, err))
        return !err->out_of_memory;
    return rp_fight_check(&merge->result, err) || rp_fail_in(err, NO_LEVEL);
}

bool rp_merge_run(rp_merge *merge, rp_error *err)
{
    bool was_undone, was_retimed;
    return begin_conflicts(merge, err) && undo_losing_repair(merge, &was_undone, err) &&
           rp_merge_align(merge, was_undone, &was_retimed, err) && join_levels(merge, was_retimed, err) &&
           settle_lost_bosses(merge, err) && rp_events_renew_marks(&merge->result.events, err) &&
           check_fight(merge, err);
}

void rp_merge_clear(rp_merge *merge)
{
    rp_level_clear(&merge->base);
    rp_level_clear(&merge->ours);
    rp_level_clear(&merge->theirs);
    rp_level_clear(&merge->result);
    json_decref(merge->conflicts);
    merge->conflicts = NULL;
}
