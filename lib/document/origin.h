/* origin.h - what a level was made from, which decides whether it may replace a file.
 * None of this is in the level, whose bytes depend on its content alone. From tool to tool it travels as the
 * modification time of the pipe, and a saved file keeps it in an extended attribute. Either may get lost. */
#ifndef RP_DOCUMENT_ORIGIN_H
#define RP_DOCUMENT_ORIGIN_H

#include "base/input.h"
#include "level/level.h"

typedef enum rp_origin_kind {
    RP_ORIGIN_NEW,    /* made from a song or a chart */
    RP_ORIGIN_FILE,   /* read from a level's file */
    RP_ORIGIN_UNKNOWN /* piped in by another program, such as jq */
} rp_origin_kind;

/* A zeroed one is of a new level. The numbers are short hashes, and 0 for none. */
typedef struct rp_origin {
    rp_origin_kind kind;
    uint32_t recipe;       /* of the tools that made it and their operands, whatever their options */
    uint32_t version;      /* of the bytes that were read */
    uint32_t place;        /* a file's: of its real path */
    uint32_t parent;       /* a file's: the version that it was itself made from */
    struct timespec since; /* an unknown one's: when its pipeline began */
    bool is_verbatim;      /* an unknown one's: it came as the tools write it, or with no events */
} rp_origin;

/* What a saved file remembers. All 0 if nothing. Work is as rp_work_hash gives it. */
typedef struct rp_origin_note {
    uint32_t version, parent;      /* of the last save */
    uint32_t recipe, source, work; /* before any edit: what made it, from which version, with what work */
    uint32_t past_work[24];        /* at its saves, the last first */
} rp_origin_note;

uint32_t rp_origin_place(const char *path);
uint32_t rp_origin_version(const rp_text *document);
/* Folds a word of a command into a recipe. */
uint32_t rp_origin_add_word(uint32_t recipe, const char *word);

/* Of a level whose text comes from who knows where, as of now. */
rp_origin rp_origin_of_text(const rp_level *level, const rp_text *document);
/* Of the level whose text has just been read from `input`. */
rp_origin rp_origin_of_input(const rp_level *level, const rp_input *input, const rp_text *document);
/* Tells the tool that reads the pipe, after the last write. Does nothing if `fd` is no pipe. */
void rp_origin_send(const rp_origin *origin, int fd);

rp_origin_note rp_origin_note_read(int fd);
void rp_origin_note_write(int fd, rp_origin_note note);

#endif
