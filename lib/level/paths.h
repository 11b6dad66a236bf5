/* paths.h - the files that a level names: audio.path, the `sound` of an event or a type,
 * a body's `model` and a part's `mesh`. */
#ifndef RP_LEVEL_PATHS_H
#define RP_LEVEL_PATHS_H

#include "level/level.h"

/* The folder of a level at `path`: for a stream, `base` or the current one. The caller frees it. */
char *rp_level_folder_of(const char *path, const char *base, rp_error *err);
/* A path that the level holds, as seen from the current folder. It is looked for in the level's folder and
 * then in the current one; if it is in neither, this is the first. The caller frees it. */
char *rp_level_find_file(const rp_level *level, const char *path, rp_error *err);
/* The same for audio.path, which must be set. Of two files, the one whose hash matches wins. */
char *rp_level_find_audio(const rp_level *level, rp_error *err);
/* The way from the level's folder to `file`, for the level to hold. The caller frees it. */
char *rp_level_path_to(const rp_level *level, const char *file, rp_error *err);
/* Sets audio.path to name `file`, which is as seen from the current folder. */
bool rp_level_set_audio_path(rp_level *level, const char *file, rp_error *err);
/* Calls `visit` with each file that the level names, as seen from the current folder, until one fails. */
typedef bool rp_file_visitor(void *context, const char *file, rp_error *err);
bool rp_level_visit_files(const rp_level *level, rp_file_visitor *visit, void *context, rp_error *err);
/* Rewrites every path for a level that lies in `folder`. Absolute ones stay. After a failure the level is
 * fit only to be cleared. */
bool rp_level_move(rp_level *level, const char *folder, rp_error *err);

#endif
