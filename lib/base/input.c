#include "base/input.h"

#include "base/output.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_BYTES = 1 << 16 };

static rp_input_watcher *watching;

void rp_input_watch(rp_input_watcher *watcher)
{
    watching = watcher;
}

static rp_input_warner *warning;

void rp_input_set_warner(rp_input_warner *warner)
{
    warning = warner;
}

void rp_input_warn(const char *message)
{
    if (warning)
        warning(message);
}

/* Short only at the end of the input. */
static bool read_block(const rp_input *input, char *block, size_t size, size_t *count, rp_error *err)
{
    for (*count = 0; *count < size;) {
        ssize_t got = read(input->fd, block + *count, size - *count);
        if (got == 0)
            break;
        if (got > 0)
            *count += (size_t)got;
        else if (errno != EINTR)
            return rp_fail_errno(err, "%s: cannot read", input->name);
    }
    return true;
}

static bool inspect(rp_input *input, rp_error *err)
{
    struct stat status;
    if (fstat(input->fd, &status) != 0)
        return rp_fail_errno(err, "%s: cannot read", input->name);
    if (S_ISDIR(status.st_mode))
        return rp_fail(err, "%s: is a folder, expected a file", input->name);
    input->accessed = status.st_atim;
    input->seekable = S_ISREG(status.st_mode) && lseek(input->fd, 0, SEEK_CUR) == 0;
    input->size_bytes = input->seekable ? status.st_size : 0;
    if (!input->seekable)
        input->path = NULL;
    return read_block(input, input->head, sizeof input->head - 1, &input->head_length, err);
}

bool rp_input_inspect(rp_input *input, const char *path, rp_error *err)
{
    bool is_stdin = rp_path_is_stream(path);
    *input = (rp_input){0};
    int fd = is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    const char *name = is_stdin ? "stdin" : path;
    if (fd < 0)
        return rp_fail_errno(err, "%s: cannot open", name);
    *input = (rp_input){.name = name, .path = is_stdin ? NULL : path, .fd = fd, .is_stdin = is_stdin};
    if (inspect(input, err))
        return true;
    rp_input_close(input);
    return false;
}

bool rp_input_open(rp_input *input, const char *path, rp_error *err)
{
    bool ok = rp_input_inspect(input, path, err);
    if (ok && watching)
        watching(input, NULL, false);
    return ok;
}

static const char *scratch_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

static bool fail_to_keep(const char *name, rp_error *err)
{
    return rp_fail_errno(err, "%s: cannot keep a copy in %s (set TMPDIR)", name, scratch_folder());
}

int rp_scratch_open(const char *name, rp_error *err)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/rptools.XXXXXX", scratch_folder());
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd < 0)
        fail_to_keep(name, err);
    else
        unlink(path);
    return fd;
}

static bool drain(rp_input *input, int spool, rp_error *err)
{
    char block[BLOCK_BYTES];
    size_t count = input->head_length;
    memcpy(block, input->head, count);
    while (count) {
        input->size_bytes += (int64_t)count;
        if (input->size_bytes > RP_MAX_PIPED_BYTES)
            return rp_fail(err, "%s: is over %d GiB, the most that a pipe may bring: pass a file",
                           input->name, (int)(RP_MAX_PIPED_BYTES >> 30));
        if (!rp_write_all(spool, block, count))
            return fail_to_keep(input->name, err);
        if (!read_block(input, block, sizeof block, &count, err))
            return false;
    }
    return true;
}

bool rp_input_spool(rp_input *input, rp_error *err)
{
    if (input->seekable)
        return true;
    int spool = rp_scratch_open(input->name, err);
    if (spool < 0)
        return false;
    bool ok = drain(input, spool, err);
    close(input->fd);
    input->fd = spool;
    input->seekable = true;
    if (ok && watching)
        watching(input, NULL, true);
    return ok;
}

bool rp_input_is_json(const rp_input *input)
{
    /* Decoding would load uchardet for every song. Before the bracket, text has only blanks and these. */
    const char *start = input->head;
    while (start < input->head + input->head_length &&
           (!*start || strchr(" \t\r\n\xEF\xBB\xBF\xFE\xFF", *start)))
        start++;
    return *start == '{' || *start == '[';
}

static bool fail_too_large(const rp_input *input, rp_error *err)
{
    return rp_fail(err, "%s: is over %zu MiB, the limit for a file of this kind", input->name,
                   RP_MAX_TEXT_BYTES >> 20);
}

bool rp_input_read(rp_input *input, rp_text *bytes, rp_error *err)
{
    if (input->size_bytes > (int64_t)RP_MAX_TEXT_BYTES)
        return fail_too_large(input, err);
    if (input->seekable && lseek(input->fd, (off_t)input->head_length, SEEK_SET) < 0)
        return rp_fail_errno(err, "%s: cannot read", input->name);
    rp_text_add_bytes(bytes, input->head, input->head_length);
    char block[BLOCK_BYTES];
    /* A short head was all of it, and a terminal would wait for a second end. */
    size_t count = input->head_length == sizeof input->head - 1 ? sizeof block : 0;
    while (count == sizeof block && !bytes->failed) {
        if (!read_block(input, block, sizeof block, &count, err))
            return false;
        if (bytes->length + count > RP_MAX_TEXT_BYTES)
            return fail_too_large(input, err);
        rp_text_add_bytes(bytes, block, count);
    }
    if (watching && !input->seekable && !bytes->failed)
        watching(input, bytes, true);
    return rp_text_ok(bytes, err);
}

bool rp_input_read_text(rp_input *input, rp_text *text, rp_encoding *encoding, rp_error *err)
{
    return rp_input_read(input, text, err) &&
           (rp_text_decode(text, encoding, err) || rp_fail_in(err, "%s", input->name));
}

void rp_input_close(rp_input *input)
{
    if (input->name)
        close(input->fd);
    *input = (rp_input){0};
}

bool rp_file_read(const char *path, rp_text *bytes, rp_error *err)
{
    rp_input input;
    bool ok = rp_input_open(&input, path, err) && rp_input_read(&input, bytes, err);
    rp_input_close(&input);
    return ok;
}

bool rp_file_read_text(const char *path, rp_text *text, rp_encoding *encoding, rp_error *err)
{
    return rp_file_read(path, text, err) && (rp_text_decode(text, encoding, err) ||
                                             rp_fail_in(err, "%s", rp_path_is_stream(path) ? "stdin" : path));
}
