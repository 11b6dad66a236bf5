#include "document/work.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/random.h"
#include "level/aside.h"
#include "level/mark.h"

#include <stdio.h>
#include <string.h>

/* A level's events, those set aside included, and hashes to look them up by. */
typedef struct inventory {
    const rp_events *in_play;
    rp_events aside;
    size_t count, designed;
    uint64_t *ids, *states; /* each sorted */
} inventory;

static const rp_event *event_at(const inventory *list, size_t index)
{
    return index < list->in_play->count ? &list->in_play->items[index]
                                        : &list->aside.items[index - list->in_play->count];
}

static int compare_hashes(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static bool gather(inventory *list, const rp_level *level, rp_error *err)
{
    list->in_play = &level->events;
    bool ok = rp_aside_load(&list->aside, level, err);
    list->count = level->events.count + list->aside.count;
    return ok;
}

static bool index_events(inventory *list, rp_error *err)
{
    list->ids = rp_alloc(2 * list->count, sizeof *list->ids, err);
    if (!list->ids)
        return false;
    list->states = list->ids + list->count;
    for (size_t i = 0; i < list->count; i++) {
        const rp_event *event = event_at(list, i);
        list->ids[i] = rp_hash_string(0, event->id);
        list->states[i] = rp_event_hash(event);
        list->designed += !rp_event_is_generated(event);
    }
    rp_sort(list->ids, list->count, sizeof *list->ids, compare_hashes);
    rp_sort(list->states, list->count, sizeof *list->states, compare_hashes);
    return true;
}

static bool contains(const uint64_t *hashes, size_t count, uint64_t hash)
{
    return bsearch(&hash, hashes, count, sizeof hash, compare_hashes) != NULL;
}

static void count_losses(rp_work_loss *loss, const inventory *old, const inventory *now)
{
    for (size_t i = 0; i < old->count; i++) {
        const rp_event *event = event_at(old, i);
        bool is_kept = contains(now->states, now->count, rp_event_hash(event));
        bool is_there = is_kept || contains(now->ids, now->count, rp_hash_string(0, event->id));
        loss->shares_events |= is_there;
        if (rp_event_is_generated(event)) {
            loss->loses_draft |= !is_there;
            continue;
        }
        loss->designed++;
        loss->missing += !is_there;
        if (!is_kept && loss->changed++ == 0)
            snprintf(loss->first, sizeof loss->first, "%.30s %.40s at %s", event->type, event->id,
                     rp_clock(event->at.time_s, 3).text);
    }
}

static bool loses_declarations(const rp_level *old, const rp_level *level)
{
    static const char *const keys[] = {"types", "rules", "bodies", "weapons"};
    for (size_t i = 0; i < RP_COUNT(keys); i++)
        if (rp_object_count(rp_level_member(old, keys[i])) && !rp_level_member(level, keys[i]))
            return true;
    return false;
}

static bool is_same_song(const rp_recording *a, const rp_recording *b)
{
    return (a->sha256.hex[0] && strcmp(a->sha256.hex, b->sha256.hex) == 0) ||
           strcmp(a->path ? a->path : a->sha256.hex, b->path ? b->path : b->sha256.hex) == 0;
}

bool rp_work_compare(rp_work_loss *loss, const rp_level *old, const rp_level *level, rp_error *err)
{
    inventory before = {0}, after = {0};
    *loss = (rp_work_loss){.loses_draft = loses_declarations(old, level),
                           .has_same_song = is_same_song(&old->audio, &level->audio)};
    bool ok = gather(&before, old, err) && gather(&after, level, err) && index_events(&after, err);
    if (ok) {
        count_losses(loss, &before, &after);
        loss->new_designed = after.designed;
        loss->loses_draft &= after.designed == after.count;
    }
    free(after.ids);
    rp_events_clear(&after.aside);
    rp_events_clear(&before.aside);
    return ok;
}

bool rp_work_hash(uint32_t *hash, const rp_level *level, rp_error *err)
{
    inventory list = {0};
    uint64_t sum = 0;
    bool ok = gather(&list, level, err);
    for (size_t i = 0; ok && i < list.count; i++)
        sum += rp_event_is_generated(event_at(&list, i)) ? 0 : rp_event_hash(event_at(&list, i));
    *hash = (uint32_t)(sum >> 32) | 1;
    rp_events_clear(&list.aside);
    return ok;
}
