/* replace.h - save a level without losing what the file holds. rptools(7) states the rule. */
#ifndef RP_DOCUMENT_REPLACE_H
#define RP_DOCUMENT_REPLACE_H

#include "base/file_lock.h"
#include "document/origin.h"
#include "level/level.h"

typedef struct rp_replacement {
    const char *path;      /* NULL or "-" is standard output */
    const rp_level *level; /* what the text holds, or NULL to have it parsed if need be */
    rp_origin origin;
    bool overwrites;    /* whatever is there */
    const char *remedy; /* how the caller's user asks for that, to end a refusal */
    rp_file_lock lock;  /* take it before reading the file, and no other writer can come between */
    bool kept_draft;    /* afterwards: the file's generated events were put into a new analysis of its song */
} rp_replacement;

/* Whether a text is meant as a level, even a damaged one. */
bool rp_level_recognize(const rp_text *text);
/* The same for a file. It is false where there is none. */
bool rp_level_is_at(const char *path, bool *is_level, rp_error *err);
/* Writes the text of a level whole, or refuses and leaves the file. It releases the lock either way. */
bool rp_level_replace(rp_replacement *job, const rp_text *document, rp_error *err);

#endif
