/* beside.c - the files that a chart names, in its folder or its pack. Charts come from Windows, so letter
 * case does not count and a backslash parts folders. */
#include "base/memory.h"
#include "base/output.h"
#include "base/path.h"
#include "charts/intake.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unicase.h>

enum { LONGEST_NAME = 1024 };

/* A song that is named without an extension may have any. A Mac stores accents apart from their letters. */
static bool answers_to(const char *name, const char *wanted)
{
    size_t length = strlen(name);
    if (strcmp(wanted, RP_ANY_SONG) == 0)
        return rp_path_is_named_as_sound(name) && *name != '.' && !strchr(name, '/');
    if (!*rp_path_extension(wanted) && rp_path_is_named_as_sound(name))
        length -= strlen(rp_path_extension(name)) + 1;
    int order = 1;
    u8_casecmp((const uint8_t *)name, length, (const uint8_t *)wanted, strlen(wanted), NULL, UNINORM_NFC,
               &order);
    return order == 0;
}

/* Appends to *path the name in that folder that answers; of several, the first by its bytes. */
static void take_step(rp_text *path, const char *wanted)
{
    char found[LONGEST_NAME] = "";
    struct stat status;
    size_t length = path->length;
    rp_text_add(path, wanted);
    if (stat(rp_text_string(path), &status) == 0)
        return;
    rp_text_truncate(path, length);
    DIR *folder = opendir(length ? path->bytes : ".");
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (answers_to(entry->d_name, wanted) && (!*found || strcmp(entry->d_name, found) < 0))
            snprintf(found, sizeof found, "%s", entry->d_name);
    if (folder)
        closedir(folder);
    rp_text_add(path, *found ? found : wanted);
}

/* Where it is, or would be. NULL means failure. */
static char *find_in_folder(const char *folder, char *name, rp_error *err)
{
    rp_text path = {0};
    if (*name == '/')
        rp_text_add(&path, "/");
    else if (strcmp(folder, ".") != 0 || *name == '-')
        rp_text_printf(&path, "%s/", folder);
    for (char *rest, *step = strtok_r(name, "/", &rest); step;) {
        take_step(&path, step);
        step = strtok_r(NULL, "/", &rest);
        rp_text_add(&path, step ? "/" : "");
    }
    return rp_text_take(&path, err);
}

/* A packer that wrote no UTF-8 wrote the chart's own encoding. */
static const rp_packed_file *find_in_pack(const rp_intake *intake, const char *name, rp_error *err)
{
    const char *chart = intake->packed_chart->name;
    size_t folder = (size_t)(rp_path_name(chart) - chart);
    for (name += strncmp(name, "./", 2) == 0 ? 2 : 0; folder && strncmp(name, "../", 3) == 0; name += 3)
        for (folder--; folder && chart[folder - 1] != '/';)
            folder--;
    const rp_packed_file *found = NULL;
    for (size_t i = 0; !found && !err->out_of_memory && i < intake->pack->count; i++) {
        const rp_packed_file *file = &intake->pack->items[i];
        rp_encoding encoding = {.name =
                                    *intake->encoding.guess ? intake->encoding.guess : intake->encoding.name};
        rp_text text = {0};
        if (strncmp(file->name, chart, folder) != 0)
            continue;
        rp_text_add(&text, file->name + folder);
        if (rp_text_ok(&text, err) && (rp_utf8_valid(text.bytes) || rp_text_decode(&text, &encoding, err)) &&
            answers_to(text.bytes, name))
            found = file;
        rp_text_clear(&text);
    }
    return found;
}

/* Gives the bytes of a packed file or the path of another, or neither. */
static bool find(rp_intake *intake, const char *name, rp_text *bytes, char **path, rp_error *err)
{
    char slashed[LONGEST_NAME];
    if (intake->config->ignores_songs || snprintf(slashed, sizeof slashed, "%s", name) >= LONGEST_NAME)
        return true;
    for (char *slash = slashed; (slash = strchr(slash, '\\'));)
        *slash = '/';
    if (intake->pack) {
        rp_error fault = {0};
        const rp_packed_file *file = find_in_pack(intake, slashed, &fault);
        if (fault.out_of_memory)
            return rp_fail_memory(err);
        return !file || ((*path = rp_format(err, "%s", rp_utf8_valid(file->name) ? file->name : name)) &&
                         (rp_pack_read(intake->pack, file, bytes, err) || rp_fail_in(err, "%s", name)));
    }
    if (!(*path = find_in_folder(intake->config->folder ? intake->config->folder : ".", slashed, err)))
        return false;
    if (!rp_path_is_file(*path) || rp_path_is_stream(*path)) {
        free(*path);
        *path = NULL;
    }
    return true;
}

bool rp_intake_read_beside(rp_intake *intake, const char *name, rp_text *text, rp_error *err)
{
    char *path = NULL;
    rp_encoding encoding = {.name = intake->config->encoding};
    bool ok = find(intake, name, text, &path, err) &&
              (!path || intake->pack || rp_file_read(path, text, err)) &&
              (rp_text_decode(text, &encoding, err) || rp_fail_in(err, "%s", name));
    free(path);
    return ok;
}

bool rp_intake_name_audio(rp_intake *intake, const char *name, rp_error *err)
{
    rp_import *import = intake->import;
    if (!name || !*name || import->song_path)
        return true;
    if (!find(intake, name, &import->packed_song, &import->song_path, err))
        return false;
    name = strcmp(name, RP_ANY_SONG) == 0 ? import->song_path : name;
    return !name || import->audio_name || (import->audio_name = rp_strdup(name, err));
}

bool rp_import_open_song(const rp_import *import, rp_input *song, rp_error *err)
{
    const rp_text *bytes = &import->packed_song;
    if (!import->is_packed)
        return rp_input_open(song, import->song_path, err);
    *song = (rp_input){0};
    int fd = rp_scratch_open(import->song_path, err);
    if (fd < 0)
        return false;
    *song = (rp_input){
        .name = import->song_path, .fd = fd, .seekable = true, .size_bytes = (int64_t)bytes->length};
    return rp_write_all(fd, bytes->bytes, bytes->length) ||
           rp_fail_errno(err, "cannot unpack %s", song->name);
}
