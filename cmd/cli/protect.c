#include "cli/protect.h"

#include "base/digest.h"
#include "base/names.h"
#include "base/output.h"
#include "base/path.h"
#include "cli/report.h"
#include "document/document.h"
#include "document/replace.h"
#include "level/paths.h"

#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REMEDY "add --overwrite"

/* A process has one command line. Inputs are opened on any thread. */
static rp_command_files command;
static const char *recipe_name;
static bool writes_sound, has_old_results;
static atomic_bool is_input[RP_MAX_RESULTS], is_named_by_level[RP_MAX_RESULTS];
static rp_replacement saving = {.remedy = REMEDY};
static pthread_mutex_t saving_mutex = PTHREAD_MUTEX_INITIALIZER;

static bool is_existing_file(const char *path)
{
    return !rp_path_is_stream(path) && rp_path_is_file(path);
}

/* The names are compared too, since the file may be replaced between two looks at it. */
static bool is_among(const char *path, rp_words words)
{
    uint32_t place = is_existing_file(path) ? rp_origin_place(path) : 0;
    for (size_t i = 0; place && i < words.count; i++)
        if (is_existing_file(words.items[i]) &&
            (rp_origin_place(words.items[i]) == place || rp_path_same(words.items[i], path)))
            return true;
    return false;
}

/* What cannot be compared counts as the same. */
static bool came_through_pipe(const char *path, const rp_input *input, const rp_text *bytes)
{
    struct stat status;
    if (stat(path, &status) != 0 || status.st_size != (bytes ? (int64_t)bytes->length : input->size_bytes))
        return false;
    rp_error ignored;
    rp_input file;
    rp_digest piped = bytes ? rp_digest_bytes(rp_text_string(bytes), bytes->length) : (rp_digest){0}, found;
    bool is_known = rp_input_inspect(&file, path, &ignored) && rp_digest_input(&file, &found, &ignored) &&
                    (bytes || rp_digest_input(input, &piped, &ignored));
    rp_input_close(&file);
    return !is_known || strcmp(piped.hex, found.hex) == 0;
}

static void note_input(const rp_input *input, const rp_text *bytes, bool is_pipe)
{
    for (size_t i = 0; i < command.results.count; i++) {
        const char *path = command.results.items[i];
        if (is_existing_file(path) &&
            (is_pipe ? came_through_pipe(path, input, bytes) : rp_path_is_open_as(path, input->fd)))
            is_input[i] = true;
    }
}

static bool note_named_file(void *context, const char *file, rp_error *err)
{
    (void)context, (void)err;
    for (size_t i = 0; i < command.results.count; i++)
        if (is_among(file, (rp_words){command.results.items + i, 1}))
            is_named_by_level[i] = true;
    return true;
}

/* The result is made from the first level that is read; in a merge, from each of the operands. */
static bool note_level(const rp_level *level, const rp_input *input, const rp_text *document, rp_error *err)
{
    pthread_mutex_lock(&saving_mutex);
    static bool has_origin;
    if (!has_origin ||
        (input->path && is_among(input->path, command.results) && is_among(input->path, command.operands)))
        saving.origin = rp_origin_of_input(level, input, document);
    has_origin = true;
    pthread_mutex_unlock(&saving_mutex);
    return !has_old_results || rp_level_visit_files(level, note_named_file, NULL, err);
}

static bool is_replay(const char *path)
{
    rp_error ignored;
    rp_input input;
    bool found = rp_input_inspect(&input, path, &ignored) && rp_input_is_json(&input) &&
                 strstr(input.head, "\"rp-replay\"");
    rp_input_close(&input);
    return found;
}

static bool expect_room(size_t index, bool is_for_level, rp_error *err)
{
    const char *path = command.results.items[index], *what = NULL;
    bool is_level;
    if (command.overwrites || !is_existing_file(path))
        return true;
    if (!rp_level_is_at(path, &is_level, err))
        return false;
    if (is_level)
        what = is_for_level ? NULL : "a level";
    else if (!writes_sound && rp_path_is_named_as_sound(path))
        what = "a song";
    else if (is_named_by_level[index])
        what = "the song itself, or a sound or model of the level";
    else if (is_input[index] && !(path == command.replay && is_replay(path)))
        what = "an input";
    return !what ||
           rp_fail(err, "%s is %s, and would be overwritten: give the result another name, or " REMEDY, path,
                   what);
}

/* All the results are checked before the first is begun. Other files are the tool's own. */
static bool expect_room_for_all(const char *path, bool is_for_level, rp_error *err)
{
    bool is_result = !path || rp_path_is_stream(path);
    for (size_t i = 0; !is_result && i < command.results.count; i++)
        is_result = strcmp(path, command.results.items[i]) == 0;
    for (size_t i = 0; is_result && i < command.results.count; i++)
        if (!expect_room(i, is_for_level, err))
            return false;
    return true;
}

bool rp_cli_expect_room_for_level(rp_error *err)
{
    return expect_room_for_all(NULL, true, err);
}

static bool allow_output(const char *path, rp_error *err)
{
    return expect_room_for_all(path, false, err);
}

static bool is_level_text(const rp_text *text)
{
    return *rp_text_string(text) == '{' && rp_level_recognize(text);
}

static bool save_level(const rp_level *level, const char *path, const rp_text *document, rp_error *err)
{
    rp_replacement job = saving;
    saving.lock = (rp_file_lock){0};
    job.path = path;
    job.level = level;
    job.origin.recipe = rp_origin_add_word(job.origin.recipe ^ job.origin.place, recipe_name);
    for (size_t i = 0; i < command.operands.count; i++)
        job.origin.recipe = rp_origin_add_word(job.origin.recipe, command.operands.items[i]);
    bool ok = expect_room_for_all(path, true, err) && rp_level_replace(&job, document, err);
    if (ok && job.kept_draft)
        rp_cli_remark("kept the generated events of %s; --overwrite drops them", path);
    return ok;
}

static bool write_level(const char *path, const rp_text *document, rp_error *err)
{
    return save_level(NULL, path, document, err);
}

/* Neither need exist. */
static bool name_one_file(const char *a, const char *b)
{
    rp_error ignored; /* the writer will run out of memory too */
    if (rp_path_is_stream(a) || rp_path_is_stream(b) || rp_path_is_special(a))
        return false;
    if (strcmp(rp_path_name(a), rp_path_name(b)) != 0)
        return rp_path_same(a, b);
    char *folder = rp_path_folder(a, &ignored), *other = rp_path_folder(b, &ignored);
    bool is_same = rp_path_same(a, b) || (folder && other && rp_path_same(folder, other));
    free(other);
    free(folder);
    return is_same;
}

/* What feeds the pipe may be waiting for a turn at the same file, so it goes first. */
static void wait_for_piped_input(void)
{
    bool is_wanted = command.operands.count == 0 || rp_path_is_stream(command.operands.items[0]);
    for (size_t i = 0; i < command.values.count; i++)
        is_wanted |= rp_path_is_stream(command.values.items[i]);
    if (is_wanted && !isatty(STDIN_FILENO))
        poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, -1);
}

void rp_cli_protect(const rp_tool *tool, const rp_command_files *files)
{
    command = *files;
    writes_sound = tool->writes_sound;
    /* Options do not count, but one of them makes rp-place another tool. */
    recipe_name = rp_cli_given("auto") ? "the generator" : tool->name;
    saving.overwrites = files->overwrites;
    for (size_t i = 0; i < files->results.count; i++) {
        const char *path = files->results.items[i];
        for (size_t j = 0; j < i; j++)
            if (name_one_file(path, files->results.items[j]))
                rp_cli_misuse("%s is named for two results: give each a file of its own", path);
        has_old_results |= is_existing_file(path);
    }
    static const rp_output_guard guard = {allow_output, is_level_text, write_level};
    rp_input_watch(note_input);
    rp_level_watch(note_level);
    if (tool->is_editor)
        return;
    rp_output_set_guard(&guard);
    rp_level_set_saver(save_level);
    const char *path = files->results.count == 1 ? files->results.items[0] : NULL;
    if (path && (is_among(path, files->operands) || is_among(path, files->values))) {
        wait_for_piped_input();
        rp_file_lock_take(&saving.lock, path);
    }
}
