#include "document/work.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/random.h"
#include "level/mark.h"

#include <stdio.h>

static size_t count_events(const rp_level *level)
{
    return level->events.count + level->aside.count;
}

static const rp_event *event_at(const rp_level *level, size_t index)
{
    return index < level->events.count ? &level->events.items[index]
                                       : &level->aside.items[index - level->events.count];
}

static int compare_hashes(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static uint32_t shorten(uint64_t sum)
{
    return (uint32_t)(sum >> 32) | RP_NO_WORK;
}

bool rp_work_tally_in(rp_work_tally *tally, const rp_level *level, const rp_level *other, rp_error *err)
{
    size_t count = 2 * count_events(other);
    uint64_t *known = rp_alloc(count, sizeof *known, err), sum = 0;
    if (!known)
        return false;
    for (size_t i = 0; i < count; i += 2) {
        known[i] = rp_hash_string(0, event_at(other, i / 2)->id);
        known[i + 1] = rp_event_hash(event_at(other, i / 2));
    }
    rp_sort(known, count, sizeof *known, compare_hashes);

    *tally = (rp_work_tally){0};
    for (size_t i = 0; i < count_events(level); i++) {
        const rp_event *event = event_at(level, i);
        uint64_t id = rp_hash_string(0, event->id), state = rp_event_hash(event);
        bool is_same = bsearch(&state, known, count, sizeof *known, compare_hashes);
        bool is_found = is_same || bsearch(&id, known, count, sizeof *known, compare_hashes);
        if (rp_event_is_generated(event)) {
            tally->generated_found += is_found;
            tally->generated_missing += !is_found;
            continue;
        }
        tally->designed_found += is_found;
        tally->designed_missing += !is_found;
        sum += is_found ? state : 0;
        if (!is_same && tally->changed++ == 0)
            snprintf(tally->first, sizeof tally->first, "%.30s %.40s at %s", event->type, event->id,
                     rp_clock(event->at.time_s, 3).text);
    }
    tally->found_work = shorten(sum);
    free(known);
    return true;
}

uint32_t rp_work_hash(const rp_level *level)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count_events(level); i++)
        sum += rp_event_is_generated(event_at(level, i)) ? 0 : rp_event_hash(event_at(level, i));
    return shorten(sum);
}
