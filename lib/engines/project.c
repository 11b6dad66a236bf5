#include "engines/project.h"

#include "base/digest.h"
#include "base/memory.h"
#include "base/output.h"
#include "base/path.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

/* A line for each file that was written: its digest and its name. */
static const char RECORD_NAME[] = "rptools/written.txt";

typedef struct target {
    char *path;
    bool is_due;
    rp_output output;
} target;

rp_text *rp_project_add(rp_project *project, const char *name, bool is_starter, rp_error *err)
{
    rp_project_file file = {.is_starter = is_starter};
    snprintf(file.name, sizeof file.name, "%s", name);
    return RP_APPEND(project, file, err) ? &project->items[project->count - 1].bytes : NULL;
}

/* Leaves the text empty if there is no such file. */
static bool read_old(rp_text *bytes, const char *path, rp_error *err)
{
    rp_input input = {0};
    bool ok =
        !rp_path_is_file(path) || (rp_input_inspect(&input, path, err) && rp_input_read(&input, bytes, err));
    rp_input_close(&input);
    return ok;
}

/* Git may have changed a script's line endings, which is nobody's work. */
static rp_digest digest_of(const char *name, rp_text *bytes)
{
    if (!rp_path_is_named_as_sound(name)) {
        size_t length = 0;
        for (size_t i = 0; i < bytes->length; i++) {
            if (bytes->bytes[i] != '\r')
                bytes->bytes[length++] = bytes->bytes[i];
        }
        rp_text_truncate(bytes, length);
    }
    return rp_digest_bytes(rp_text_string(bytes), bytes->length);
}

/* Adds the file's line to the record, and finds whether the file must be written, and may be. */
static bool plan(target *to, rp_project_file *file, rp_text *record, const rp_text *old_record,
                 bool overwrites, rp_error *err)
{
    rp_text old = {0};
    bool ok = rp_text_ok(&file->bytes, err) && read_old(&old, to->path, err);
    const rp_digest wanted = digest_of(file->name, &file->bytes), found = digest_of(file->name, &old);
    rp_text_printf(record, "%s  %s\n", wanted.hex, file->name);
    to->is_due = strcmp(wanted.hex, found.hex) != 0;
    if (ok && to->is_due && old.length && !overwrites && !strstr(rp_text_string(old_record), found.hex))
        ok = rp_fail(
            err,
            "%s is not as rp-export wrote it, and would be overwritten: keep your version under another "
            "name, or add --overwrite",
            to->path);
    rp_text_clear(&old);
    return ok;
}

/* A file that this level has no use for stays, and is still ours. */
static void carry_lines(rp_text *record, const char *old)
{
    for (size_t length; *old; old += length + strspn(old + length, "\r\n")) {
        const size_t hash_length = strcspn(old, " \r\n");
        length = strcspn(old, "\r\n");
        char ending[sizeof(rp_project_file) + 1];
        snprintf(ending, sizeof ending, "%.*s\n", (int)(length - hash_length), old + hash_length);
        if (!strstr(rp_text_string(record), ending))
            rp_text_printf(record, "%.*s\n", (int)length, old);
    }
}

static bool make_folders(char *path, rp_error *err)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool ok = mkdir(path, 0777) == 0 || errno == EEXIST ||
                  rp_fail(err, "cannot make the folder %s: %s", path, strerror(errno));
        *slash = '/';
        if (!ok)
            return false;
    }
    return true;
}

static bool stage(target *to, const rp_text *bytes, rp_error *err)
{
    return !to->is_due ||
           (rp_text_ok(bytes, err) && make_folders(to->path, err) &&
            rp_output_create(&to->output, to->path, err) && rp_output_add(&to->output, bytes, err));
}

bool rp_project_write(rp_project *project, const char *folder, bool overwrites, rp_error *err)
{
    const size_t count = project->count;
    rp_text record = {0}, old_record = {0};
    target *targets = rp_alloc(count + 1, sizeof *targets, err);
    if (!targets)
        return false;
    bool ok = true;
    for (size_t i = 0; ok && i <= count; i++)
        ok = (targets[i].path =
                  rp_path_join(folder, i < count ? project->items[i].name : RECORD_NAME, err)) != NULL;
    ok = ok && read_old(&old_record, targets[count].path, err);
    const bool is_new = ok && !rp_path_is_file(targets[0].path);
    for (size_t i = 0; ok && i < count; i++) {
        if (project->items[i].is_starter)
            targets[i].is_due = is_new && !rp_path_is_file(targets[i].path);
        else
            ok = plan(&targets[i], &project->items[i], &record, &old_record, overwrites, err);
    }
    carry_lines(&record, rp_text_string(&old_record));
    targets[count].is_due = true;
    for (size_t i = 0; ok && i <= count; i++)
        ok = stage(&targets[i], i < count ? &project->items[i].bytes : &record, err);
    for (size_t i = 0; i <= count; i++) {
        ok = ok && (!targets[i].is_due || rp_output_commit(&targets[i].output, err));
        rp_output_discard(&targets[i].output);
        free(targets[i].path);
    }
    free(targets);
    rp_text_clear(&record);
    rp_text_clear(&old_record);
    return ok;
}

void rp_project_clear(rp_project *project)
{
    for (size_t i = 0; i < project->count; i++)
        rp_text_clear(&project->items[i].bytes);
    free(project->items);
    *project = (rp_project){0};
}
