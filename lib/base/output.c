#include "base/output.h"

#include "base/file_lock.h"
#include "base/memory.h"
#include "base/os.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NAME_ATTEMPTS = 100, LONGEST_TICK_MS = 12 };

static const rp_output_guard *guarding;

void rp_output_set_guard(const rp_output_guard *guard)
{
    guarding = guard;
}

static bool fail_to_write(const rp_output *output, rp_error *err)
{
    return rp_fail_errno(err, "%s: cannot write", output->name);
}

static bool create_named(rp_output *output, const char *path)
{
    output->stream = fopen(path, "wxe");
    return output->stream != NULL;
}

static bool link_unnamed(rp_output *output, const char *path)
{
    return rp_os_link_unnamed(fileno(output->stream), path);
}

/* Not mkstemp: its files are private, and a new result should get the mode that the umask gives. */
static bool claim_temporary_name(rp_output *output, bool (*claim)(rp_output *, const char *), rp_error *err)
{
    const char *name = rp_path_name(output->final_path);
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        char *path = rp_format(err, "%.*s.%.100s.%ld-%d.tmp", (int)(name - output->final_path),
                               output->final_path, name, (long)getpid(), attempt);
        if (!path)
            return false;
        if (claim(output, path)) {
            output->temporary_path = path;
            return true;
        }
        free(path);
        if (errno != EEXIST)
            break;
    }
    return fail_to_write(output, err);
}

/* The file has no name while it is written, so a killed tool leaves nothing behind. Network and FAT file
 * systems cannot do that. */
static bool open_temporary(rp_output *output, rp_error *err)
{
    char *folder = rp_path_folder(output->final_path, err);
    if (!folder)
        return false;
    int fd = rp_os_open_unnamed(folder);
    free(folder);
    if (fd < 0)
        return claim_temporary_name(output, create_named, err);
    output->stream = fdopen(fd, "w");
    if (output->stream)
        return true;
    close(fd);
    return rp_fail_memory(err);
}

static bool open_file(rp_output *output, const char *path, rp_error *err)
{
    struct stat old;
    if (stat(path, &old) != 0) {
        output->final_path = rp_strdup(path, err);
        return output->final_path && open_temporary(output, err);
    }
    if (!S_ISREG(old.st_mode)) {
        output->stream = fopen(path, "we");
        return output->stream || fail_to_write(output, err);
    }
    output->final_path = realpath(path, NULL); /* a link stays a link */
    if (!output->final_path || access(path, W_OK) != 0)
        return fail_to_write(output, err);
    if (!open_temporary(output, err))
        return false;
    fchmod(fileno(output->stream), old.st_mode & 07777); /* some file systems have no modes */
    return true;
}

bool rp_output_create(rp_output *output, const char *path, rp_error *err)
{
    if (rp_path_is_stream(path)) {
        *output = (rp_output){.stream = stdout, .name = "stdout"};
        return true;
    }
    *output = (rp_output){.name = path};
    if (open_file(output, path, err))
        return true;
    rp_output_discard(output);
    return false;
}

bool rp_output_open(rp_output *output, const char *path, rp_error *err)
{
    *output = (rp_output){0};
    return (!guarding || guarding->allows(path, err)) && rp_output_create(output, path, err);
}

/* The clock of files moves in ticks, so the time of the rename may equal that of an earlier moment. */
static void date_after_now(int fd)
{
    struct stat first, later;
    if (futimens(fd, NULL) != 0 || fstat(fd, &first) != 0)
        return;
    for (int waited_ms = 0; waited_ms < LONGEST_TICK_MS; waited_ms++) {
        if (futimens(fd, NULL) != 0 || fstat(fd, &later) != 0 ||
            rp_time_is_before(first.st_mtim, later.st_mtim))
            return;
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
}

/* Unlike a rename, a link fails if the name is taken. Where links cannot be made, the rename has to do. */
static bool take_free_name(rp_output *output, bool *is_placed, rp_error *err)
{
    *is_placed = link(output->temporary_path, output->final_path) == 0;
    return *is_placed || errno != EEXIST || !rp_path_is_file(output->final_path) ||
           rp_fail(err, "%s has been made by another command meanwhile: start again", output->name);
}

static bool put_in_place(rp_output *output, rp_error *err)
{
    int fd = fileno(output->stream);
    bool is_placed = false;
    if (fsync(fd) != 0)
        return fail_to_write(output, err);
    if ((!output->temporary_path && !claim_temporary_name(output, link_unnamed, err)) ||
        (output->must_be_new && !take_free_name(output, &is_placed, err)))
        return false;
    if (is_placed)
        return true;
    rp_file_lock next = {0}; /* so that the next writer sees the date */
    if (output->is_dated_after)
        rp_file_lock_take(&next, output->temporary_path);
    bool ok = rename(output->temporary_path, output->final_path) == 0 || fail_to_write(output, err);
    if (ok) {
        free(output->temporary_path);
        output->temporary_path = NULL;
    }
    if (ok && output->is_dated_after)
        date_after_now(fd);
    rp_file_lock_release(&next);
    return ok;
}

static bool flush(const rp_output *output, rp_error *err)
{
    return (fflush(output->stream) == 0 && !ferror(output->stream)) || fail_to_write(output, err);
}

bool rp_output_commit(rp_output *output, rp_error *err)
{
    bool ok = flush(output, err) && (!output->final_path || put_in_place(output, err));
    rp_output_discard(output);
    return ok;
}

void rp_output_discard(rp_output *output)
{
    if (output->stream && output->stream != stdout)
        fclose(output->stream);
    if (output->temporary_path)
        unlink(output->temporary_path);
    free(output->temporary_path);
    free(output->final_path);
    *output = (rp_output){0};
}

bool rp_output_add(rp_output *output, const rp_text *text, rp_error *err)
{
    fwrite(rp_text_string(text), 1, text->length, output->stream);
    return flush(output, err);
}

bool rp_output_stage(rp_output *output, const char *path, const rp_text *text, rp_error *err)
{
    if (!rp_text_ok(text, err) || !rp_output_open(output, path, err))
        return false;
    bool ok = rp_output_add(output, text, err);
    if (!ok)
        rp_output_discard(output);
    return ok;
}

bool rp_file_write(const char *path, const rp_text *text, rp_error *err)
{
    if (guarding && guarding->claims(text))
        return guarding->write(path, text, err);
    rp_output output;
    return rp_output_stage(&output, path, text, err) && rp_output_commit(&output, err);
}

bool rp_write_all(int fd, const void *bytes, size_t count)
{
    for (size_t done = 0; done < count;) {
        ssize_t written = write(fd, (const char *)bytes + done, count - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            return false;
    }
    return true;
}
