/* source.h - a range of a file's bytes with its own read position, for the decoders. Private. */
#ifndef RP_AUDIO_SOURCE_H
#define RP_AUDIO_SOURCE_H

#include "base/input.h"

typedef struct rp_source {
    const char *name; /* borrowed; for messages */
    const char *path; /* borrowed; NULL for a pipe */
    int fd;           /* borrowed */
    int64_t size;     /* of the whole file */
    int64_t start;    /* the range is [start, end); all offsets here count from the file's first byte */
    int64_t end;
    int64_t at;
    int error_number; /* errno of a read that failed, or 0 */
    int64_t cache_at; /* decoders read a few bytes at a time */
    size_t cache_size;
    unsigned char cache[16384];
} rp_source;

/* Spools the input if it is a pipe, and selects all of it. */
bool rp_source_init(rp_source *source, rp_input *input, rp_error *err);
/* Sets the range and goes to its start. */
void rp_source_select(rp_source *source, int64_t start, int64_t end);
/* Reads at the position and moves it on. Gives fewer bytes at the end of the range or after an error. */
size_t rp_source_read(rp_source *source, void *bytes, size_t size);
/* Reads anywhere in the file, leaving the position alone; the bytes past its end are set to 0. */
size_t rp_source_peek(rp_source *source, int64_t offset, void *bytes, size_t size);
/* As lseek, within the range: the result counts from its start. */
int64_t rp_source_seek(rp_source *source, int64_t offset, int whence);
/* Whether the file holds this text at this offset; 32 bytes at most. */
bool rp_source_has(rp_source *source, int64_t offset, const char *text);

/* The offset past the ID3 and APE tags and the zeros that start at this one, if any do. */
int64_t rp_source_skip_padding(rp_source *source, int64_t offset);

/* These three end with the command that converts the file. A failed read is reported in place of a fault. */
bool rp_source_fail_broken(const rp_source *source, rp_error *err, const char *format, ...) RP_PRINTF(3, 4);
bool rp_source_fail_mixed(const rp_source *source, rp_error *err);
void rp_source_warn(const rp_source *source, const char *words);
/* Fails if a read did. */
bool rp_source_check(const rp_source *source, rp_error *err);

/* After a decoder has failed. They do not tell a bad file from a failed read or a lack of memory, so this
 * fails on those two. */
bool rp_source_is_to_blame(const rp_source *source, rp_error *err);

#endif
