#include "level/paths.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/utf8.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

static const char *folder_of(const rp_level *level)
{
    return level->folder ? level->folder : ".";
}

char *rp_level_folder_of(const char *path, const char *base, rp_error *err)
{
    if (rp_path_is_stream(path) || rp_path_is_special(path))
        return rp_strdup(base ? base : ".", err);
    /* Through a link, the file that is read and written is the one that it leads to. */
    char real[PATH_MAX];
    bool is_link = readlink(path, real, sizeof real) >= 0 && realpath(path, real);
    return rp_path_folder(is_link ? real : path, err);
}

static bool has_digest(const char *file, const rp_digest *wanted)
{
    rp_error ignored; /* whoever opens the file will report what is wrong with it */
    rp_input input;
    rp_digest found;
    bool known = rp_input_inspect(&input, file, &ignored) &&
                 (rp_digest_of_lfs_pointer(&input, &found) || rp_digest_input(&input, &found, &ignored));
    rp_input_close(&input);
    return known && strcmp(found.hex, wanted->hex) == 0;
}

static char *find(const rp_level *level, const char *path, const rp_digest *wanted, rp_error *err)
{
    char *beside = rp_path_join(folder_of(level), path, err);
    if (!beside || !rp_path_is_file(path) || rp_path_same(beside, path))
        return beside;
    if (rp_path_is_file(beside) &&
        !(wanted->hex[0] && !has_digest(beside, wanted) && has_digest(path, wanted)))
        return beside;
    free(beside);
    return rp_path_join(".", path, err);
}

char *rp_level_find_file(const rp_level *level, const char *path, rp_error *err)
{
    return find(level, path, &(rp_digest){0}, err);
}

char *rp_level_find_audio(const rp_level *level, rp_error *err)
{
    return find(level, level->audio.path, &level->audio.sha256, err);
}

static char *way_to(const char *folder, const char *file, rp_error *err)
{
    char *way = rp_path_relative(folder, file, err);
    if (!way || rp_utf8_valid(way))
        return way;
    rp_error_set(err, "%s: the name is not UTF-8, so a level cannot hold it: rename it", file);
    free(way);
    return NULL;
}

char *rp_level_path_to(const rp_level *level, const char *file, rp_error *err)
{
    return way_to(folder_of(level), file, err);
}

bool rp_level_set_audio_path(rp_level *level, const char *file, rp_error *err)
{
    char *path = rp_level_path_to(level, file, err);
    if (!path)
        return false;
    free(level->audio.path);
    level->audio.path = path;
    level->audio.present = true;
    return true;
}

/* A path keeps its spelling if it is absolute, or right as it stands in a level that stays, or if it leads to
 * a file only from the new folder, as when a level is piped back to where it came from. */
static char *moved_path(const rp_level *level, const char *path, const rp_digest *wanted, const char *folder,
                        rp_error *err)
{
    char *file = find(level, path, wanted, err);
    char *beside = file ? rp_path_join(folder_of(level), path, err) : NULL;
    char *unmoved = beside ? rp_path_join(folder, path, err) : NULL;
    char *moved = NULL;
    if (unmoved) {
        bool stays = path[0] == '/' || (rp_path_same(folder_of(level), folder) && strcmp(beside, file) == 0);
        bool comes_back = !stays && !rp_path_is_file(file) && rp_path_is_file(unmoved) &&
                          (!wanted->hex[0] || has_digest(unmoved, wanted));
        moved = stays || comes_back ? rp_strdup(path, err) : way_to(folder, file, err);
    }
    free(unmoved);
    free(beside);
    free(file);
    return moved;
}

/* A job to do on each member that holds a path, but for the song's. */
typedef struct path_job {
    bool (*act)(const struct path_job *job, rp_value *object, const char *key, const char *path,
                rp_error *err);
    const rp_level *level;
    const char *folder;
    rp_file_visitor *visit;
    void *context;
} path_job;

static bool act_on(const path_job *job, rp_value *object, const char *key, rp_error *err)
{
    const char *path = rp_value_text(rp_object_get(object, key));
    return !path || !*path || job->act(job, object, key, path, err);
}

static bool act_on_sounds(const path_job *job, rp_error *err)
{
    const rp_level *level = job->level;
    RP_EACH_MEMBER (type, rp_level_member(level, "types"))
        if (!act_on(job, type, "sound", err))
            return false;
    for (size_t i = 0; i < level->events.count; i++)
        if (!act_on(job, level->events.items[i].members, "sound", err))
            return false;
    for (size_t i = 0; i < level->aside.count; i++)
        if (!act_on(job, level->aside.items[i].members, "sound", err))
            return false;
    return true;
}

static bool act_on_models(const path_job *job, rp_error *err)
{
    RP_EACH_MEMBER (body, rp_level_member(job->level, "bodies")) {
        rp_value *parts = rp_object_get(body, "parts");
        for (size_t i = 0; i < rp_list_count(parts); i++)
            if (!act_on(job, rp_list_at(parts, i), "mesh", err))
                return false;
        if (!act_on(job, body, "model", err))
            return false;
    }
    return true;
}

static bool visit_member(const path_job *job, rp_value *object, const char *key, const char *path,
                         rp_error *err)
{
    (void)object, (void)key;
    char *file = rp_level_find_file(job->level, path, err);
    bool ok = file && job->visit(job->context, file, err);
    free(file);
    return ok;
}

bool rp_level_visit_files(const rp_level *level, rp_file_visitor *visit, void *context, rp_error *err)
{
    const path_job job = {.act = visit_member, .level = level, .visit = visit, .context = context};
    char *song = level->audio.path ? rp_level_find_audio(level, err) : NULL;
    bool ok = !level->audio.path || (song && visit(context, song, err));
    free(song);
    return ok && act_on_sounds(&job, err) && act_on_models(&job, err);
}

static bool move_member(const path_job *job, rp_value *object, const char *key, const char *path,
                        rp_error *err)
{
    char *moved = moved_path(job->level, path, &(rp_digest){0}, job->folder, err);
    bool ok = moved && (strcmp(moved, path) == 0 || rp_object_set(object, key, rp_value_of_text(moved), err));
    free(moved);
    return ok;
}

static bool move_audio(rp_level *level, const char *folder, rp_error *err)
{
    if (!level->audio.path)
        return true;
    char *path = moved_path(level, level->audio.path, &level->audio.sha256, folder, err);
    if (!path)
        return false;
    free(level->audio.path);
    level->audio.path = path;
    return true;
}

bool rp_level_move(rp_level *level, const char *folder, rp_error *err)
{
    const path_job job = {.act = move_member, .level = level, .folder = folder};
    if (!move_audio(level, folder, err) || !act_on_sounds(&job, err) || !act_on_models(&job, err) ||
        !rp_level_reread(level, "bodies", err))
        return false;
    char *copy = rp_strdup(folder, err);
    if (!copy)
        return false;
    free(level->folder);
    level->folder = copy;
    return true;
}
