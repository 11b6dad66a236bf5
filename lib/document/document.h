/* document.h - a level as JSON text. rp-level(5) describes the form. */
#ifndef RP_DOCUMENT_DOCUMENT_H
#define RP_DOCUMENT_DOCUMENT_H

#include "level/level.h"

#define RP_LEVEL_VERSION 1

/* Reading fills in what a hand-written level leaves out and settles it. It checks the form of every
 * member. Duplicate ids, unknown types, names that lead nowhere and coordinates that disagree are kept for
 * rp-validate. On failure *level is empty, and err->place says where the fault is. */

/* A NUL must follow the bytes. Messages do not name the file; the folder is the current one. */
bool rp_level_parse(rp_level *level, const char *bytes, size_t length, rp_error *err);
/* From a parsed document, which it takes and releases. */
bool rp_level_take_value(rp_level *level, rp_value *root, rp_error *err);
/* Messages name the input. `base` is the folder of a level that comes from a pipe, or NULL. */
bool rp_level_read(rp_level *level, rp_input *input, const char *base, rp_error *err);
/* The same, and keeps the text, which the caller clears. */
bool rp_level_read_text(rp_level *level, rp_text *text, rp_input *input, const char *base, rp_error *err);
/* NULL or "-" is standard input. */
bool rp_level_load(rp_level *level, const char *path, const char *base, rp_error *err);

/* Is told of each level that rp_level_read has read, on its thread, and may fail the reading. */
typedef bool rp_level_watcher(const rp_level *level, const rp_input *input, const rp_text *document,
                              rp_error *err);
/* For a program, once, before it starts threads. */
void rp_level_watch(rp_level_watcher *watcher);

/* Appends the document of a settled level. Check with rp_text_ok. */
void rp_level_write(rp_text *text, const rp_level *level);
/* Settles, rewrites the level's paths for where it goes, and appends its document. NULL or "-" is standard
 * output, whose folder is `base`, or the current one. */
bool rp_level_write_for(rp_text *text, rp_level *level, const char *path, const char *base, rp_error *err);
/* The same, and writes it there: with rp_file_write, unless the program has set a saver. */
bool rp_level_save(rp_level *level, const char *path, const char *base, rp_error *err);
typedef bool rp_level_saver(const rp_level *level, const char *path, const rp_text *document, rp_error *err);
/* For a program, once, before it starts threads. */
void rp_level_set_saver(rp_level_saver *saver);

/* One event, on one line. */
void rp_event_write(rp_text *text, const rp_event *event);

/* For work on members by name, such as a merge. The values are as a reader would parse what is written; NULL
 * means failure. A level's has an empty list of `events`, so that only those that matter need become one. */
rp_value *rp_level_to_value(const rp_level *level, rp_error *err);
rp_value *rp_event_to_value(const rp_event *event, rp_error *err);
/* Takes `object`, and reads it against the level's types, tempo and runner. On failure *event is zeroed. */
bool rp_event_take_value(rp_event *event, rp_value *object, const rp_where *place, const rp_level *level,
                         rp_error *err);
/* The same for an event that comes from another level: it follows its anchor, and takes its type's meaning.
 */
bool rp_event_reread(rp_event *event, const rp_where *place, const rp_level *level, rp_error *err);

#endif
