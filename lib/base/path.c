#include "base/path.h"

#include "base/memory.h"
#include "base/names.h"
#include "base/text.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool rp_path_is_stream(const char *path)
{
    return !path || !strcmp(path, "-") || !strcmp(path, "/dev/stdin") || !strcmp(path, "/dev/stdout");
}

bool rp_path_is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool rp_path_is_special(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

static bool leads_to(const char *path, const struct stat *file)
{
    struct stat found;
    return stat(path, &found) == 0 && found.st_dev == file->st_dev && found.st_ino == file->st_ino;
}

bool rp_path_same(const char *a, const char *b)
{
    struct stat status;
    return stat(b, &status) == 0 && leads_to(a, &status);
}

bool rp_path_is_open_as(const char *path, int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 && leads_to(path, &status);
}

bool rp_path_is_named_as_sound(const char *path)
{
    static const char *const extensions[] = {"wav", "flac", "ogg", "oga", "opus", "mp3", "aif",  "aiff",
                                             "m4a", "aac",  "caf", "w64", "wma",  "mka", "weba", "webm",
                                             "mp4", "xm",   "it",  "s3m", "mod",  NULL};
    return rp_names_find(extensions, rp_path_extension(path)) >= 0;
}

const char *rp_path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *rp_path_extension(const char *path)
{
    const char *dot = strrchr(rp_path_name(path), '.');
    return dot ? dot + 1 : "";
}

char *rp_path_folder(const char *path, rp_error *err)
{
    int length = (int)(rp_path_name(path) - path);
    return length ? rp_format(err, "%.*s", length > 1 ? length - 1 : 1, path) : rp_strdup(".", err);
}

char *rp_path_join(const char *folder, const char *path, rp_error *err)
{
    if (path[0] == '/' || !*folder || strcmp(folder, ".") == 0)
        return rp_format(err, "%s%s", strcmp(path, "-") == 0 ? "./" : "", path);
    return rp_format(err, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", path);
}

/* Adds each step of `path`, with a slash after it, to an absolute path that ends in a slash. */
static void walk(rp_text *absolute, const char *path)
{
    while (*path && !absolute->failed) {
        size_t length = strcspn(path, "/");
        if (length == 2 && strncmp(path, "..", 2) == 0) {
            size_t kept = absolute->length - 1;
            while (kept && absolute->bytes[kept - 1] != '/')
                kept--;
            rp_text_truncate(absolute, kept ? kept : 1);
        } else if (length > 1 || (length == 1 && *path != '.')) {
            rp_text_add_bytes(absolute, path, length);
            rp_text_add_char(absolute, '/');
        }
        path += length + (path[length] == '/');
    }
}

static bool make_absolute(rp_text *absolute, const char *folder, bool follow_links, rp_error *err)
{
    char found[PATH_MAX];
    rp_text_add_char(absolute, '/');
    if (follow_links && realpath(folder, found)) {
        folder = found;
    } else if (follow_links && errno == ENOMEM) {
        return rp_fail_memory(err);
    } else if (folder[0] != '/') {
        if (!getcwd(found, sizeof found))
            return rp_fail_errno(err, "cannot name the current folder");
        walk(absolute, found);
    }
    walk(absolute, folder);
    return rp_text_ok(absolute, err);
}

/* The way between two folders: empty, or ending in a slash. */
static char *find_way(const char *from_folder, const char *to_folder, bool follow_links, rp_error *err)
{
    rp_text from = {0}, to = {0}, way = {0};
    bool ok = make_absolute(&from, from_folder, follow_links, err) &&
              make_absolute(&to, to_folder, follow_links, err);
    if (ok) {
        size_t shared = 0;
        for (size_t i = 0; from.bytes[i] && from.bytes[i] == to.bytes[i]; i++)
            if (from.bytes[i] == '/')
                shared = i + 1;
        for (const char *rest = from.bytes + shared; *rest; rest++)
            if (*rest == '/')
                rp_text_add(&way, "../");
        rp_text_add(&way, to.bytes + shared);
    }
    rp_text_clear(&from);
    rp_text_clear(&to);
    return ok ? rp_text_take(&way, err) : NULL;
}

/* Keeps the names that the user gave, unless ".." out of a linked folder would then lead elsewhere. */
static char *find_true_way(const char *from_folder, const char *to_folder, rp_error *err)
{
    char *way = find_way(from_folder, to_folder, false, err);
    char *reached = way ? rp_format(err, "%s/%s", from_folder, way) : NULL;
    if (reached && rp_path_same(reached, to_folder)) {
        free(reached);
        return way;
    }
    free(way);
    way = reached ? find_way(from_folder, to_folder, true, err) : NULL;
    free(reached);
    return way;
}

char *rp_path_relative(const char *folder, const char *path, rp_error *err)
{
    char *path_folder = rp_path_folder(path, err);
    char *way = path_folder ? find_true_way(folder, path_folder, err) : NULL;
    char *relative = way ? rp_format(err, "%s%s", way, rp_path_name(path)) : NULL;
    free(way);
    free(path_folder);
    return relative;
}
