/* The runner speeds up at each drop, until the music eases off. */
#include "generate/draft.h"

#include "base/memory.h"
#include "base/random.h"
#include "level/mark.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define RUSH_FACTOR 1.25
#define FASTEST_START 2000 /* units a second: any faster, and a rush could not be read */
#define EASED 0.12         /* in energy */
#define LONGEST_RUSH_S 20  /* after which it ends with its section */

typedef struct mark {
    char text[9];
} mark;

/* As an event's mark, it shows any later change. */
static mark mark_of(const rp_speed_change *change)
{
    uint64_t hash = rp_hash_integer(change->anchor, (uint64_t)llround(change->factor * 1e3));
    hash = rp_hash_integer(hash, (uint64_t)llround(rp_point_get(change->at, change->anchor) * 1e3));
    mark result;
    snprintf(result.text, sizeof result.text, "%08x", (unsigned)(hash >> 32));
    return result;
}

/* A change of speed moves all that comes after it. */
static bool may_change_speed(const rp_level *level, const rp_brief *brief)
{
    for (size_t i = 0; i < level->runner.changes.count; i++) {
        const rp_speed_change *change = &level->runner.changes.items[i];
        const char *stated = rp_value_text(rp_object_get(change->members, RP_MARK_KEY));
        if (!stated || change->disagrees || strcmp(stated, mark_of(change).text) != 0)
            return false;
    }
    for (size_t i = 0; i < level->events.count; i++)
        if (level->events.items[i].anchor == RP_ANCHOR_X || level->events.items[i].disagrees)
            return false;
    for (size_t i = 0; i < level->tempo.count; i++)
        if (level->tempo.items[i].misstated_s != 0)
            return false;
    return brief->from_s <= 0 && brief->to_s >= brief->music->end_s && brief->locks.count == 0;
}

static bool add_change(rp_level *level, const rp_music *music, const rp_music_bar *bar, double factor,
                       rp_error *err)
{
    rp_speed_change change = {.anchor = music->timed ? RP_ANCHOR_TIME : RP_ANCHOR_BEAT, .factor = factor};
    change.at = rp_level_point(level, change.anchor, music->timed ? bar->start_s : bar->start_beat);
    change.source_index = level->runner.changes.count;
    if (rp_object_put(&change.members, RP_MARK_KEY, rp_value_of_text(mark_of(&change).text), err) &&
        RP_APPEND(&level->runner.changes, change, err))
        return true;
    rp_value_free(change.members);
    return false;
}

static bool add_rushes(rp_level *level, const rp_music *music, rp_error *err)
{
    const rp_music_bar *drop = NULL;
    for (size_t i = 0; i < music->bars.count; i = music->bars.items[i].section_end) {
        const rp_music_bar *bar = &music->bars.items[i];
        bool rushes = bar->is_drop || (drop && bar->energy > drop->energy - EASED &&
                                       bar->start_s - drop->start_s < LONGEST_RUSH_S);
        if (rushes != (drop != NULL) && !add_change(level, music, bar, rushes ? RUSH_FACTOR : 1, err))
            return false;
        drop = bar->is_drop ? bar : rushes ? drop : NULL;
    }
    return true;
}

bool rp_draft_write_rushes(rp_level *level, const rp_draft *draft, rp_error *err)
{
    if (draft->notes.count == 0 || !may_change_speed(level, draft->brief))
        return true;
    for (; level->runner.changes.count > 0; level->runner.changes.count--)
        rp_value_free(level->runner.changes.items[level->runner.changes.count - 1].members);
    bool rushes = draft->types.has_rushes && level->runner.speed <= FASTEST_START;
    return (!rushes || add_rushes(level, draft->brief->music, err)) && rp_level_follow_anchors(level, err);
}
