#include "merge/join.h"

#include "base/names.h"
#include "document/document.h"
#include "level/aside.h"
#include "level/ids.h"
#include "level/mark.h"
#include "merge/canonical.h"
#include "merge/timing.h"

#include <math.h>
#include <string.h>

/* A level carried by fingerprints lands this near to one that was carried by listening. */
static const double RETIMING_ERROR_S = 0.004, JOINT_ERROR_S = 1;
enum { LONGEST_QUOTE = 100 };

/* Tools make these again on request, so they are taken whole from one side and never conflict. */
static const char *const COMPUTED_KEYS[] = {"analysis", "instruments", "waveform", "fracture", NULL};

typedef struct joining {
    rp_merge *merge;
    bool was_retimed;
    rp_merge_side newer_audio; /* what is computed must describe the recording that the result names */
} joining;

/* NULL is a version that is absent. */
typedef struct versions {
    rp_value *base, *ours, *theirs;
} versions;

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
static bool alike(const rp_level *level, const char *key, const rp_value *a, const rp_value *b)
{
    if (rp_value_is_number(a) && rp_value_is_number(b))
        return fabs(rp_value_number(a) - rp_value_number(b)) <= slack_in(level, key);
    if (rp_value_is(a, RP_VALUE_LIST) && rp_value_is(b, RP_VALUE_LIST) &&
        rp_list_count(a) == rp_list_count(b)) {
        for (size_t i = 0; i < rp_list_count(a); i++)
            if (!alike(level, "", rp_list_at(a, i), rp_list_at(b, i)))
                return false;
        return true;
    }
    if (!rp_value_is(a, RP_VALUE_OBJECT) || rp_object_count(a) != rp_object_count(b))
        return rp_value_equal(a, b);
    RP_EACH_MEMBER (inner, a) {
        const rp_value *other = rp_object_get(b, inner->key);
        if (strcmp(inner->key, "props") == 0 ? !rp_value_equal(inner, other)
                                             : !alike(level, inner->key, inner, other))
            return false;
    }
    return rp_value_is(b, RP_VALUE_OBJECT);
}

static void add_path(rp_text *text, const rp_where *place)
{
    if (place->parent) {
        add_path(text, place->parent);
        rp_text_add_char(text, '.');
    }
    rp_text_add(text, strcmp(place->key, RP_CANONICAL_PLACE) == 0 ? "place" : place->key);
}

static void add_version(rp_text *text, const char *side, const rp_value *value, const rp_value *other)
{
    rp_text_add(text, side);
    if (!value || (!other && rp_value_is(value, RP_VALUE_OBJECT))) {
        rp_text_add(text, value ? " changed it" : " removed it");
        return;
    }
    rp_text_add(text, " has ");
    size_t start = text->length;
    rp_value_write(text, value);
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
    bool ok = rp_text_ok(&text, err) && rp_merge_note_conflict(join->merge, err, "%s", text.bytes);
    rp_text_clear(&text);
    return ok;
}

/* Finds the side that alone made a change. Given a level, the error of a re-timing of `key` is none. */
static bool settle(versions all, const rp_level *level, const char *key, rp_merge_side *side)
{
    bool is_ours = level ? alike(level, key, all.base, all.theirs)
                         : rp_value_equal(all.ours, all.theirs) || rp_value_equal(all.base, all.theirs);
    if (!is_ours && !(level ? alike(level, key, all.base, all.ours) : rp_value_equal(all.base, all.ours)))
        return false;
    *side = is_ours ? RP_MERGE_OURS : RP_MERGE_THEIRS;
    return true;
}

static bool join_objects(const joining *join, const rp_where *place, versions all, rp_value *result,
                         rp_error *err);

/* Sets the member `place->key` of `result`, unless it is to be absent. */
static bool join_member(const joining *join, const rp_where *place, versions all, rp_value *result,
                        rp_error *err)
{
    bool is_computed = !place->parent && rp_names_contain(COMPUTED_KEYS, place->key);
    bool is_whole = is_computed || strcmp(place->key, RP_CANONICAL_PLACE) == 0;
    rp_merge_side side = is_computed ? join->newer_audio : join->merge->preferred;
    bool is_settled = settle(all, NULL, NULL, &side);
    if (!is_settled && !is_whole && rp_value_is(all.ours, RP_VALUE_OBJECT) &&
        rp_value_is(all.theirs, RP_VALUE_OBJECT)) {
        rp_value *inner = rp_value_new(RP_VALUE_OBJECT);
        return rp_object_set(result, place->key, inner, err) && join_objects(join, place, all, inner, err);
    }
    is_settled = is_settled || (join->was_retimed && settle(all, &join->merge->base, place->key, &side));
    if (!is_settled && !is_computed && !note_conflict(join, place, all, err))
        return false;
    const rp_value *chosen = side == RP_MERGE_OURS ? all.ours : all.theirs;
    return !chosen || rp_object_set(result, place->key, rp_value_clone(chosen), err);
}

static versions members_of(versions all, const char *key)
{
    return (versions){rp_object_get(all.base, key), rp_object_get(all.ours, key),
                      rp_object_get(all.theirs, key)};
}

static bool join_objects(const joining *join, const rp_where *place, versions all, rp_value *result,
                         rp_error *err)
{
    RP_EACH_MEMBER (member, all.ours)
        if (!join_member(join, RP_IN_KEY(place, member->key), members_of(all, member->key), result, err))
            return false;
    RP_EACH_MEMBER (member, all.theirs)
        if (!rp_object_get(all.ours, member->key) &&
            !join_member(join, RP_IN_KEY(place, member->key), members_of(all, member->key), result, err))
            return false;
    return true;
}

static void free_versions(versions all)
{
    rp_value_free(all.base);
    rp_value_free(all.ours);
    rp_value_free(all.theirs);
}

/* All but the events, which are then read against it. */
static bool join_outlines(const joining *join, rp_error *err)
{
    rp_merge *merge = join->merge;
    versions all = {0};
    rp_value *joined = rp_value_new(RP_VALUE_OBJECT);
    bool ok = rp_canonical_of_level(&all.base, &merge->base, err) &&
              rp_canonical_of_level(&all.ours, &merge->ours, err) &&
              rp_canonical_of_level(&all.theirs, &merge->theirs, err) &&
              join_objects(join, NULL, all, joined, err);
    free_versions(all);
    if (ok)
        return rp_canonical_to_level(&merge->result, joined, err) || rp_fail_in(err, RP_MERGE_NO_LEVEL);
    rp_value_free(joined);
    return false;
}

static bool are_same(const rp_event *a, const rp_event *b)
{
    return a && b ? rp_event_equal(a, b) : a == b;
}

/* Any of the three may be NULL, and *joined stays zeroed if the result has no such event. Only an event that
 * both sides changed is taken apart into values, which cost several times as much. */
static bool join_event(const joining *join, const rp_event *base, const rp_event *ours,
                       const rp_event *theirs, rp_event *joined, rp_error *err)
{
    const rp_level *result = &join->merge->result;
    const rp_where *place = RP_IN_KEY(RP_IN_KEY(NULL, "events"), ours ? ours->id : theirs->id);
    bool is_ours = are_same(ours, theirs) || are_same(base, theirs);
    if (is_ours || are_same(base, ours)) {
        const rp_event *chosen = is_ours ? ours : theirs;
        return !chosen ||
               (rp_event_copy(joined, chosen, err) &&
                (rp_event_reread(joined, place, result, err) || rp_fail_in(err, RP_MERGE_NO_LEVEL)));
    }
    versions all = {0};
    rp_value *holder = rp_value_new(RP_VALUE_OBJECT);
    bool ok = rp_canonical_of_event(&all.base, base, err) && rp_canonical_of_event(&all.ours, ours, err) &&
              rp_canonical_of_event(&all.theirs, theirs, err) && join_member(join, place, all, holder, err);
    rp_value *form = ok ? rp_object_take(holder, place->key) : NULL;
    rp_value_free(holder);
    free_versions(all);
    return ok && (!form || rp_canonical_to_event(joined, form, place, result, err) ||
                  rp_fail_in(err, RP_MERGE_NO_LEVEL));
}

/* Marks are lifted, because a re-timing changes their hashes and is no edit. */
static bool prepare_events(rp_index *ids, rp_events *events, rp_error *err)
{
    if (!rp_events_lift_marks(events, err) || !rp_events_index(ids, events, err))
        return false;
    for (size_t i = 0; ids->count < events->count; i++)
        if (rp_events_lookup(events, ids, events->items[i].id) != &events->items[i])
            return rp_fail(err, "two events have the id \"%.60s\": run rp-place --fix-ids",
                           events->items[i].id);
    return true;
}

/* Each event of the base goes as one of the result comes, so that four levels are never held. */
static bool add_joined(const joining *join, const rp_index *base_ids, const rp_event *ours,
                       const rp_event *theirs, rp_error *err)
{
    rp_events *events = &join->merge->result.events;
    rp_event *base = rp_events_lookup(&join->merge->base.events, base_ids, ours ? ours->id : theirs->id);
    rp_event joined = {0};
    bool ok = join_event(join, base, ours, theirs, &joined, err);
    if (base)
        rp_event_clear(base);
    joined.source_index = events->count;
    return ok && (!joined.id || rp_events_add(events, &joined, err));
}

bool rp_merge_join(rp_merge *merge, bool was_retimed, rp_error *err)
{
    const joining join = {merge, was_retimed, rp_merge_newer_audio(merge)};
    rp_events *ours = &merge->ours.events, *theirs = &merge->theirs.events;
    rp_merge_ids ids = {0};
    bool ok = prepare_events(&ids.base, &merge->base.events, err) && prepare_events(&ids.ours, ours, err) &&
              prepare_events(&ids.theirs, theirs, err) && rp_merge_settle_generated(merge, &ids, err) &&
              join_outlines(&join, err);
    for (size_t i = 0; ok && i < ours->count; i++)
        ok = add_joined(&join, &ids.base, &ours->items[i],
                        rp_events_lookup(theirs, &ids.theirs, ours->items[i].id), err);
    for (size_t i = 0; ok && i < theirs->count; i++)
        ok = rp_index_has(&ids.ours, theirs->items[i].id) ||
             add_joined(&join, &ids.base, NULL, &theirs->items[i], err);
    rp_index_clear(&ids.theirs);
    rp_index_clear(&ids.ours);
    rp_index_clear(&ids.base);
    rp_events_clear(&merge->base.events);
    return ok && rp_level_settle(&merge->result, err);
}
