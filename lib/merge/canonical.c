#include "merge/canonical.h"

#include "document/document.h"
#include "level/aside.h"

static const char *const PLACE_KEYS[] = {"anchor", "beat", "time", "x", "end", NULL};

/* Coordinates that disagree are a hand edit still to be settled, so they are kept. */
static void drop_derived(rp_value *point, rp_anchor anchor, bool disagrees)
{
    for (rp_anchor coordinate = RP_ANCHOR_BEAT; !disagrees && coordinate <= RP_ANCHOR_X; coordinate++)
        if (coordinate != anchor)
            rp_object_remove(point, rp_anchor_names[coordinate]);
}

static bool move_place(rp_value *to, rp_value *from, rp_error *err)
{
    for (const char *const *key = PLACE_KEYS; *key; key++) {
        rp_value *member = rp_object_take(from, *key);
        if (member && !rp_object_set(to, *key, member, err))
            return false;
    }
    return true;
}

static bool gather_place(rp_value *event, rp_error *err)
{
    rp_value *place = rp_value_new(RP_VALUE_OBJECT);
    return rp_object_set(event, RP_CANONICAL_PLACE, place, err) && move_place(place, event, err);
}

static bool spread_place(rp_value *event, rp_error *err)
{
    rp_value *place = rp_object_take(event, RP_CANONICAL_PLACE);
    bool ok = move_place(event, place, err);
    rp_value_free(place);
    return ok;
}

bool rp_canonical_of_event(rp_value **form, const rp_event *event, rp_error *err)
{
    *form = event ? rp_event_to_value(event, err) : NULL;
    if (!*form)
        return !event;
    drop_derived(*form, event->anchor, event->disagrees);
    drop_derived(rp_object_get(*form, "end"), event->anchor, event->disagrees);
    return gather_place(*form, err);
}

bool rp_canonical_to_event(rp_event *event, rp_value *form, const rp_where *place, const rp_level *level,
                           rp_error *err)
{
    if (spread_place(form, err))
        return rp_event_take_value(event, form, place, level, err);
    rp_value_free(form);
    return false;
}

/* Brings an item of a list into its canonical form, and names it. */
typedef bool identifier(rp_text *identity, rp_value *item, const rp_level *level, size_t position,
                        rp_error *err);

static bool identify_aside(rp_text *identity, rp_value *item, const rp_level *level, size_t position,
                           rp_error *err)
{
    rp_text_add(identity, level->aside.items[position].id);
    return gather_place(item, err);
}

static bool identify_change(rp_text *identity, rp_value *item, const rp_level *level, size_t position,
                            rp_error *err)
{
    (void)err;
    const rp_speed_change *change = &level->runner.changes.items[position];
    rp_text_printf(identity, "%s %.2f", rp_anchor_names[change->anchor],
                   rp_point_get(change->at, change->anchor));
    drop_derived(item, change->anchor, change->disagrees);
    return true;
}

static bool make_keyed(rp_value *holder, const char *key, identifier *identify, const rp_level *level,
                       rp_error *err)
{
    rp_value *list = rp_object_get(holder, key), *keyed = rp_value_new(RP_VALUE_OBJECT);
    rp_text identity = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < rp_list_count(list); i++) {
        rp_text_truncate(&identity, 0);
        ok = identify(&identity, rp_list_at(list, i), level, i, err) && rp_text_ok(&identity, err) &&
             rp_object_set(keyed, identity.bytes, rp_list_take(list, i), err);
    }
    rp_text_clear(&identity);
    return rp_object_set(holder, key, keyed, err) && ok;
}

bool rp_canonical_of_level(rp_value **form, const rp_level *level, rp_error *err)
{
    *form = rp_level_to_value(level, err);
    return *form && make_keyed(*form, RP_ASIDE_MEMBER, identify_aside, level, err) &&
           make_keyed(rp_object_get(*form, "runner"), "changes", identify_change, level, err);
}

static bool make_list(rp_value *holder, const char *key, rp_error *err)
{
    const rp_value *keyed = rp_object_get(holder, key);
    if (!rp_object_count(keyed)) {
        rp_object_remove(holder, key);
        return true;
    }
    rp_value *list = rp_value_new(RP_VALUE_LIST);
    bool ok = true;
    RP_EACH_MEMBER (item, keyed)
        ok = ok && spread_place(item, err) && rp_list_add(list, rp_value_clone(item), err);
    return rp_object_set(holder, key, list, err) && ok;
}

bool rp_canonical_to_level(rp_level *level, rp_value *form, rp_error *err)
{
    if (make_list(form, RP_ASIDE_MEMBER, err) && make_list(rp_object_get(form, "runner"), "changes", err))
        return rp_level_take_value(level, form, err);
    rp_value_free(form);
    return false;
}
