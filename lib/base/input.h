/* input.h - a file or standard input, with a look at its first bytes so that content can decide. */
#ifndef RP_BASE_INPUT_H
#define RP_BASE_INPUT_H

#include "base/utf8.h"

#include <stdint.h>
#include <time.h>

#define RP_MAX_TEXT_BYTES ((size_t)256 << 20) /* a level, or any other file that is read whole */
#define RP_MAX_PIPED_BYTES ((int64_t)16 << 30)

typedef struct rp_input {
    const char *name; /* for messages: the path, or "stdin"; NULL when closed */
    const char *path; /* borrowed; NULL unless this is a regular file that a later run could open */
    int fd;           /* once seekable, read it with pread, or seek first */
    bool seekable, is_stdin;
    struct timespec accessed; /* before this reading; for a pipe, when it was made */
    int64_t size_bytes;       /* known once seekable */
    char head[512];           /* the first bytes, NUL-terminated */
    size_t head_length;
} rp_input;

/* NULL or "-" is standard input. A folder is refused. Messages here all name the input. */
bool rp_input_open(rp_input *input, const char *path, rp_error *err);
/* The same, for a look at a file that is no input of the job: the watcher is not told. */
bool rp_input_inspect(rp_input *input, const char *path, rp_error *err);
/* Makes the input seekable: a pipe is drained into an unnamed file under TMPDIR. */
bool rp_input_spool(rp_input *input, rp_error *err);
/* Whether the content opens like a JSON object or array, in any encoding. */
bool rp_input_is_json(const rp_input *input);
/* Appends all of the bytes, up to RP_MAX_TEXT_BYTES. A pipe that was not spooled can be read once. */
bool rp_input_read(rp_input *input, rp_text *bytes, rp_error *err);
/* The same into an empty text, and then rp_text_decode. */
bool rp_input_read_text(rp_input *input, rp_text *text, rp_encoding *encoding, rp_error *err);
/* Harmless on a zeroed or closed input. */
void rp_input_close(rp_input *input);

/* These open, read and close. */
bool rp_file_read(const char *path, rp_text *bytes, rp_error *err);
bool rp_file_read_text(const char *path, rp_text *text, rp_encoding *encoding, rp_error *err);
/* The descriptor of an unnamed file under TMPDIR, for a copy of what `name` names. -1 means failure. */
int rp_scratch_open(const char *name, rp_error *err);

/* Is told of each file once it is open, and of each pipe once it has been read into `bytes`, or spooled, when
 * those are NULL. It is called on the thread that reads. */
typedef void rp_input_watcher(const rp_input *input, const rp_text *bytes, bool is_pipe);
/* For a program, once, before it starts threads. */
void rp_input_watch(rp_input_watcher *watcher);

/* Is told, on the thread that reads, what the user should know of a file that can be read all the same. */
typedef void rp_input_warner(const char *message);
/* For a program, once, before it starts threads. */
void rp_input_set_warner(rp_input_warner *warner);
void rp_input_warn(const char *message);

#endif
