#include "mix/kit.h"

#include "base/index.h"
#include "base/memory.h"
#include "base/names.h"
#include "level/paths.h"

#include <string.h>

#define SILENCE SIZE_MAX

struct rp_kit {
    int rate_hz;
    rp_clip clips[RP_SOUND_COUNT + RP_KIT_MAX_FILES]; /* the built-in ones come first */
    size_t count;
    rp_index assigned, learnt; /* from a name, and from a path in the level, to an index or SILENCE */
};

rp_kit *rp_kit_new(int rate_hz, rp_error *err)
{
    rp_kit *kit = rp_alloc(1, sizeof *kit, err);
    if (!kit)
        return NULL;
    kit->rate_hz = rate_hz;
    bool ok = true;
    for (; ok && kit->count < RP_SOUND_COUNT; kit->count++)
        ok = rp_sound_render(&kit->clips[kit->count], (rp_sound)kit->count, rate_hz, err);
    if (ok)
        return kit;
    rp_kit_free(kit);
    return NULL;
}

void rp_kit_free(rp_kit *kit)
{
    if (!kit)
        return;
    for (size_t i = 0; i < kit->count; i++)
        rp_clip_clear(&kit->clips[i]);
    rp_index_clear(&kit->assigned);
    rp_index_clear(&kit->learnt);
    free(kit);
}

static bool add_file(rp_kit *kit, rp_index *table, const char *key, const char *path, rp_error *err)
{
    if (kit->count == RP_COUNT(kit->clips))
        return rp_fail(err, "more than %d sound files; let events share them", RP_KIT_MAX_FILES);
    return rp_clip_read(&kit->clips[kit->count], path, kit->rate_hz, RP_MIX_CHANNELS, RP_KIT_MAX_SOUND_S,
                        err) &&
           rp_index_put(table, key, kit->count++, err);
}

/* The name as the kit spells it, or NULL. */
static const char *known_name(const rp_level *level, const char *name)
{
    if (rp_type_kind(level, name) != RP_KIND_UNKNOWN)
        return name;
    int kind = rp_names_find(rp_kind_names, name), sound = rp_names_find(rp_sound_names, name);
    return kind >= 0 ? rp_kind_names[kind] : sound >= 0 ? rp_sound_names[sound] : NULL;
}

bool rp_kit_assign(rp_kit *kit, const rp_level *level, const char *assignment, rp_error *err)
{
    const char *equals = strchr(assignment, '=');
    if (!equals || !equals[1])
        return rp_fail(err, "\"%s\", expected NAME=FILE, such as block=clap.wav", assignment);
    char *typed = rp_format(err, "%.*s", (int)(equals - assignment), assignment);
    if (!typed)
        return false;
    const char *name = known_name(level, typed), *path = equals + 1;
    int unused;
    bool ok;
    if (!name)
        ok = rp_names_parse(rp_sound_names, typed, &unused, err) ||
             rp_fail_in(err, "not a type of this level, nor a sound");
    else if (strcmp(path, "none") == 0)
        ok = rp_index_put(&kit->assigned, name, SILENCE, err);
    else
        ok = add_file(kit, &kit->assigned, name, path, err);
    free(typed);
    return ok;
}

static bool learn_event(rp_kit *kit, const rp_level *level, const rp_event *event, rp_error *err)
{
    const char *path = rp_event_traits(level, event).sound.path;
    if (!path || rp_index_has(&kit->assigned, event->type) || rp_index_has(&kit->learnt, path))
        return true;
    char *found = rp_level_find_file(level, path, err);
    bool ok = found && (add_file(kit, &kit->learnt, path, found, err) || rp_fail_in(err, "sound"));
    free(found);
    return ok;
}

bool rp_kit_learn(rp_kit *kit, const rp_level *level, rp_error *err)
{
    for (size_t i = 0; i < level->events.count; i++)
        if (!learn_event(kit, level, &level->events.items[i], err))
            return rp_fail_in(err, "event %s", level->events.items[i].id);
    return true;
}

static const rp_clip *clip_of(const rp_kit *kit, size_t index)
{
    return index == SILENCE || kit->clips[index].frames == 0 ? NULL : &kit->clips[index];
}

const rp_clip *rp_kit_sound(const rp_kit *kit, rp_sound sound)
{
    const size_t *entry = rp_index_find(&kit->assigned, rp_sound_names[sound]);
    return entry ? clip_of(kit, *entry) : &kit->clips[sound];
}

/* A kind sounds as its colour, as the sound of its own name, or else as a jump if it is one. */
static const rp_clip *built_in_sound(const rp_kit *kit, rp_kind kind, rp_color color)
{
    int sound = rp_kind_has_color(kind) ? (int)(RP_SOUND_RED + color)
                                        : rp_names_find(rp_sound_names, rp_kinds[kind].name);
    if (sound < 0 && rp_kind_is_leap(kind))
        sound = RP_SOUND_JUMP;
    return sound < 0 ? NULL : rp_kit_sound(kit, (rp_sound)sound);
}

const rp_clip *rp_kit_event_sound(const rp_kit *kit, const rp_level *level, const rp_event *event)
{
    const size_t *entry = rp_index_find(&kit->assigned, event->type);
    rp_traits traits = rp_event_traits(level, event);
    if (!entry && traits.sound.is_silent)
        return NULL;
    if (!entry && traits.sound.path)
        entry = rp_index_find(&kit->learnt, traits.sound.path);
    if (!entry && event->kind != RP_KIND_UNKNOWN)
        entry = rp_index_find(&kit->assigned, rp_kind_names[event->kind]);
    return entry ? clip_of(kit, *entry) : built_in_sound(kit, event->kind, traits.color);
}
