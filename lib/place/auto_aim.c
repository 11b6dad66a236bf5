#include "place/auto_aim.h"

#include "base/memory.h"
#include "level/mark.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#define MARK_PREFIX "aim-"

/* What a strike reads. The generator writes the first few. */
static const char *const STRIKE_KEYS[] = {"target", "part", "weapon", "damage",       "direction", "point",
                                          "ray",    "mass", "speed",  "contact_time", "bounce",    "range"};
enum { WRITTEN_KEY_COUNT = 5 };

typedef struct mark {
    char text[sizeof MARK_PREFIX + 8];
} mark;

bool rp_block_must_be_struck(const rp_level *level, const rp_event *event)
{
    return event->kind == RP_KIND_BLOCK && !rp_event_traits(level, event).low;
}

/* In any case, since a strike refuses a member that is spelt in the wrong one. */
static bool has_member(const rp_level *level, const rp_event *event, const char *wanted)
{
    RP_EACH_MEMBER (member, event->members)
        if (strcasecmp(member->key, wanted) == 0)
            return true;
    return rp_type_default(level, event->type, wanted) != NULL;
}

bool rp_auto_aim_is_possible(const rp_level *level, const rp_event *event)
{
    if (!rp_block_must_be_struck(level, event) || rp_event_is_generated(event))
        return false;
    for (size_t i = 0; i < RP_COUNT(STRIKE_KEYS); i++)
        if (has_member(level, event, STRIKE_KEYS[i]))
            return false;
    return true;
}

static mark mark_of(const rp_event *event)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < RP_COUNT(STRIKE_KEYS); i++)
        hash = rp_mark_hash_value(hash, rp_object_get(event->members, STRIKE_KEYS[i]));
    mark result;
    snprintf(result.text, sizeof result.text, MARK_PREFIX "%08x", (unsigned)(hash >> 32));
    return result;
}

static const char *stated_mark(const rp_event *event)
{
    const char *text = rp_value_text(rp_object_get(event->members, RP_MARK_KEY));
    return text ? text : "";
}

bool rp_auto_aim_mark(rp_event *event, rp_error *err)
{
    return rp_event_set_member(event, RP_MARK_KEY, rp_value_of_text(mark_of(event).text), err);
}

bool rp_auto_aim_is_marked(const rp_event *event)
{
    return strncmp(stated_mark(event), MARK_PREFIX, strlen(MARK_PREFIX)) == 0;
}

bool rp_auto_aim_is_intact(const rp_event *event)
{
    return rp_auto_aim_is_marked(event) && strcmp(stated_mark(event), mark_of(event).text) == 0;
}

void rp_auto_aim_remove(rp_event *event)
{
    if (!rp_auto_aim_is_intact(event))
        return;
    for (size_t i = 0; i < WRITTEN_KEY_COUNT; i++)
        rp_object_remove(event->members, STRIKE_KEYS[i]);
    rp_object_remove(event->members, RP_MARK_KEY);
}
