#include "level/ids.h"

#include "base/memory.h"
#include "base/random.h"

#include <math.h>

enum { ID_LENGTH = 7 };

rp_event *rp_events_lookup(const rp_events *events, const rp_index *index, const char *id)
{
    const size_t *position = rp_index_find(index, id);
    return position ? &events->items[*position] : NULL;
}

bool rp_events_index(rp_index *index, const rp_events *events, rp_error *err)
{
    *index = (rp_index){0};
    for (size_t i = 0; i < events->count; i++) {
        const rp_event *event = &events->items[i];
        const rp_event *namesake = event->id ? rp_events_lookup(events, index, event->id) : NULL;
        if (event->id && (!namesake || namesake->source_index > event->source_index) &&
            !rp_index_put(index, event->id, i, err)) {
            rp_index_clear(index);
            return false;
        }
    }
    return true;
}

bool rp_events_forget_repeated_ids(rp_events *events, rp_error *err)
{
    rp_index index;
    if (!rp_events_index(&index, events, err))
        return false;
    for (size_t i = 0; i < events->count; i++) {
        rp_event *event = &events->items[i];
        if (event->id && rp_events_lookup(events, &index, event->id) != event) {
            free(event->id);
            event->id = NULL;
        }
    }
    rp_index_clear(&index);
    return true;
}

static uint64_t hash_place(uint64_t hash, rp_point point, rp_anchor anchor)
{
    return rp_hash_integer(hash, (uint64_t)llround(rp_point_get(point, anchor) * 1e6));
}

static uint64_t hash_event(const rp_event *event, rp_text *scratch)
{
    rp_text_truncate(scratch, 0);
    rp_text_add(scratch, event->type);
    rp_object_write_members(scratch, event->members);
    uint64_t hash =
        hash_place(rp_hash_string(event->anchor, rp_text_string(scratch)), event->at, event->anchor);
    return event->has_end ? hash_place(hash, event->end, event->anchor) : hash;
}

/* It opens with a letter and has no vowels, so that a spreadsheet takes it for text and it spells no word. */
static void spell(char id[ID_LENGTH + 1], uint64_t hash)
{
    static const char symbols[] = "bcdfghjkmnpqrstvwxyz0123456789";
    enum { LETTERS = 20 };
    for (int i = 0; i < ID_LENGTH; i++) {
        uint64_t choices = i ? sizeof symbols - 1 : LETTERS;
        id[i] = symbols[hash % choices];
        hash /= choices;
    }
    id[ID_LENGTH] = '\0';
}

bool rp_events_give_ids(rp_events *events, rp_error *err)
{
    size_t first = 0;
    while (first < events->count && events->items[first].id)
        first++;
    if (first == events->count)
        return true;

    rp_index taken;
    rp_text scratch = {0};
    uint64_t clashes = 0; /* counted over all events, so that many alike cost no more than others */
    bool ok = rp_events_index(&taken, events, err);
    for (size_t i = first; ok && i < events->count; i++) {
        rp_event *event = &events->items[i];
        if (event->id)
            continue;
        char id[ID_LENGTH + 1];
        uint64_t hash = hash_event(event, &scratch);
        spell(id, hash);
        while (rp_index_has(&taken, id))
            spell(id, rp_hash_integer(hash, ++clashes));
        event->id = rp_strdup(id, err);
        ok = event->id && rp_text_ok(&scratch, err) && rp_index_put(&taken, id, 0, err);
    }
    rp_text_clear(&scratch);
    rp_index_clear(&taken);
    return ok;
}
