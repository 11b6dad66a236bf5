/* Brings a fight's body and weapon into the level. */
#include "generate/generate.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/path.h"
#include "level/paths.h"
#include "model/model.h"

#include <stdio.h>
#include <string.h>

#define BOSS_HEIGHT_M 3 /* as the sample robots have */
#define LONGEST_BOSS_M 6
#define SENSIBLE_FACTOR 4 /* a body that somebody wrote is left alone if it is within this of that size */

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

/* A body of that name and model may be there from an earlier run, or be written by hand. */
static bool adopt_model(rp_loadout *loadout, rp_level *level, bool *is_new, rp_error *err)
{
    const char *file = rp_path_name(loadout->body), *extension = rp_path_extension(file);
    char *path = rp_level_path_to(level, loadout->body, err);
    char *name =
        path ? rp_format(err, "%.*s", (int)(strlen(file) - strlen(extension) - (*extension != '\0')), file)
             : NULL;
    const rp_value *old = name ? rp_object_get(rp_level_member(level, "bodies"), name) : NULL;
    const char *old_path = rp_value_text(rp_field(old, "model"));
    char *old_file = old_path ? rp_level_find_file(level, old_path, err) : NULL;
    *is_new = !old_file || !rp_path_same(old_file, loadout->body);
    free(old_file);
    rp_value *body = !name     ? NULL
                     : *is_new ? RP_OBJECT({"model", rp_value_of_text(path)})
                               : rp_value_clone(old);
    loadout->body = name;
    bool ok = name && (body ? adopt(level, "bodies", &loadout->body, body, err) : rp_fail_memory(err));
    rp_value_free(body);
    free(name);
    free(path);
    return ok;
}

/* Gives a body that is a model alone, and states no scale, one that suits the runner. */
static bool fit(rp_loadout *loadout, rp_level *level, bool is_new, rp_error *err)
{
    const rp_body_form *form = rp_body_form_find(level, loadout->body);
    const rp_value *written = rp_object_get(rp_level_member(level, "bodies"), loadout->body);
    bool is_free = form->model.path && !rp_field(written, "scale");
    for (size_t i = 0; i < form->parts.count; i++)
        is_free &= !form->parts.items[i].has_size && !form->parts.items[i].mesh.path;
    if (!is_free)
        return true;
    rp_model model = {0};
    char *path = rp_level_find_file(level, form->model.path, err), digits[32];
    bool ok = path && (!rp_path_is_file(path) || rp_model_read(&model, path, NULL, err));
    rp_vec3 size = rp_box_size(rp_model_bounds(&model));
    double height = form->model.has_z_up ? size.z : size.y,
           longest = rp_vec3_at(size, rp_vec3_longest_axis(size));
    snprintf(digits, sizeof digits, "%.3g", fmin(BOSS_HEIGHT_M / height, LONGEST_BOSS_M / longest));
    double scale = rp_clamp(strtod(digits, NULL), 1e-6, 1e6);
    bool is_read = model.node_count > 0;
    rp_model_clear(&model);
    free(path);
    if (!is_read || (!is_new && fmax(scale, 1 / scale) < SENSIBLE_FACTOR))
        return ok;
    rp_value *body = rp_value_clone(written);
    char *name = rp_strdup(loadout->body, err);
    if (!name ||
        !(body ? rp_object_set(body, "scale", rp_value_rounded(scale, 9), err) : rp_fail_memory(err)))
        rp_value_free(body);
    else if (rp_level_set_entry(level, "bodies", name, body, err))
        *loadout = (rp_loadout){rp_body_form_find(level, name)->name, loadout->weapon, height, scale};
    free(name);
    return loadout->scale > 0;
}

bool rp_loadout_check(rp_loadout *loadout, const rp_level *level, rp_error *err)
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
    if (!rp_loadout_check(loadout, source, err))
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
    bool is_new = false;
    if (!rp_body_form_find(level, loadout->body) && rp_path_is_file(loadout->body) &&
        !adopt_model(loadout, level, &is_new, err))
        return false;
    if (!rp_level_member(level, "bodies"))
        return rp_fail(err,
                       "the level has no bodies, and there is no model \"%s\": give --bodies FILE, such as "
                       "samples/robots/robots.json",
                       loadout->body);
    return rp_loadout_check(loadout, level, err) && fit(loadout, level, is_new, err);
}
