/* output.h - a result that appears whole or not at all: written beside its place, then renamed. */
#ifndef RP_BASE_OUTPUT_H
#define RP_BASE_OUTPUT_H

#include "base/text.h"

#include <stdio.h>

typedef struct rp_output {
    FILE *stream;     /* write here; rp_output_commit reports any write that failed */
    const char *name; /* for messages: the path, or "stdout" */
    char *final_path, *temporary_path;
    /* Set these before the commit. */
    bool must_be_new; /* fail if a file has appeared under the name */
    bool
        is_dated_after; /* give it a modification time later than any moment at which the old could be read */
} rp_output;

/* NULL or "-" is standard output. That, a device or a pipe is written directly. */
bool rp_output_open(rp_output *output, const char *path, rp_error *err);
/* The same, without asking the guard. */
bool rp_output_create(rp_output *output, const char *path, rp_error *err);
/* Writes and flushes. */
bool rp_output_add(rp_output *output, const rp_text *text, rp_error *err);
/* Flushes and puts the file in place, with the mode of the one it replaces. Closes the output either way. */
bool rp_output_commit(rp_output *output, rp_error *err);
/* Leaves the old file as it was. Harmless on a zeroed or committed output. */
void rp_output_discard(rp_output *output);

/* Opens and writes, and leaves it to be committed or discarded. Fails if an append to `text` had failed. */
bool rp_output_stage(rp_output *output, const char *path, const rp_text *text, rp_error *err);
/* Stages and commits. */
bool rp_file_write(const char *path, const rp_text *text, rp_error *err);
/* write(2) until all is written; errno says why not. */
bool rp_write_all(int fd, const void *bytes, size_t count);

/* A program's say in what is written. */
typedef struct rp_output_guard {
    bool (*allows)(const char *path, rp_error *err); /* asked by rp_output_open */
    bool (*claims)(const rp_text *text);             /* asked by rp_file_write, which then leaves it to: */
    bool (*write)(const char *path, const rp_text *text, rp_error *err);
} rp_output_guard;

/* Borrows it for good. Call it once, before starting threads. */
void rp_output_set_guard(const rp_output_guard *guard);

#endif
