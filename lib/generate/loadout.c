/* Brings a fight's body and weapon into the level. */
#include "generate/generate.h"

#include "base/memory.h"
#include "base/path.h"
#include "level/paths.h"

#include <string.h>

/* Gives the level's `member` a copy of this entry, and points *name at the level's own. */
static bool adopt(rp_level *level, const char *member, const char **name, const rp_value *value,
                  rp_error *err)
{
    const rp_value *old = rp_object_get(rp_level_member(level, member), *name);
    if (old && !rp_value_equal(old, value))
        return rp_fail(err,
                       "the level's %s have another \"%s\" already: use that one by its name, or remove it",
                       member, *name);
    if (!old && !rp_level_set_entry(level, member, *name, rp_value_clone(value), err))
        return false;
    *name = rp_object_get(rp_level_member(level, member), *name)->key;
    return true;
}

static bool adopt_model(rp_loadout *loadout, rp_level *level, rp_error *err)
{
    const char *file = rp_path_name(loadout->body), *extension = rp_path_extension(file);
    char *path = rp_level_path_to(level, loadout->body, err);
    char *name =
        path ? rp_format(err, "%.*s", (int)(strlen(file) - strlen(extension) - (*extension != '\0')), file)
             : NULL;
    rp_value *body = name ? RP_OBJECT({"model", rp_value_of_text(path)}) : NULL;
    loadout->body = name;
    bool ok = name && (body ? adopt(level, "bodies", &loadout->body, body, err) : rp_fail_memory(err));
    rp_value_free(body);
    free(name);
    free(path);
    return ok;
}

static bool require(rp_loadout *loadout, const rp_level *level, rp_error *err)
{
    rp_weapon weapon;
    if (!loadout->weapon && level->weapons.count)
        loadout->weapon = level->weapons.items[0].name;
    return rp_body_require(level, loadout->body, RP_IN_KEY(NULL, "boss"), err) &&
           rp_weapon_load(&weapon, level, loadout->weapon, RP_IN_KEY(NULL, "weapon"), err);
}

static bool copy_entry(rp_level *level, const rp_level *source, const char *member, const char **name,
                       rp_error *err)
{
    return !*name || adopt(level, member, name, rp_object_get(rp_level_member(source, member), *name), err);
}

bool rp_loadout_copy(rp_loadout *loadout, rp_level *level, rp_level *source, const char *source_name,
                     rp_error *err)
{
    if (!require(loadout, source, err))
        return rp_fail_in(err, "%s", source_name);
    if (source->units_per_metre != level->units_per_metre)
        return rp_fail(err, "%s: its units_per_metre is %g, and the level's is %g: make them agree",
                       source_name, source->units_per_metre, level->units_per_metre);
    return rp_level_move(source, level->folder ? level->folder : ".", err) &&
           copy_entry(level, source, "bodies", &loadout->body, err) &&
           copy_entry(level, source, "weapons", &loadout->weapon, err);
}

bool rp_loadout_find(rp_loadout *loadout, rp_level *level, rp_error *err)
{
    if (!rp_body_form_find(level, loadout->body) && rp_path_is_file(loadout->body) &&
        !adopt_model(loadout, level, err))
        return false;
    if (!rp_level_member(level, "bodies"))
        return rp_fail(err,
                       "the level has no bodies, and there is no model \"%s\": give --bodies FILE, such as "
                       "samples/robots/robots.json",
                       loadout->body);
    return require(loadout, level, err);
}
