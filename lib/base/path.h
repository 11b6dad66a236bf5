/* path.h - file names. A `char *` result is the caller's to free; NULL means failure. */
#ifndef RP_BASE_PATH_H
#define RP_BASE_PATH_H

#include "base/error.h"

#include <time.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_atim st_atimespec
#endif

/* Whether the path means standard input or output: NULL, "-", /dev/stdin or /dev/stdout. */
bool rp_path_is_stream(const char *path);
bool rp_path_is_file(const char *path);
/* Whether something else is there, such as a device or a pipe. */
bool rp_path_is_special(const char *path);
/* Whether both exist and are one file or folder. */
bool rp_path_same(const char *a, const char *b);
/* Whether the path now leads to the file that `fd` has open. */
bool rp_path_is_open_as(const char *path, int fd);
/* Whether its extension is that of a sound file. */
bool rp_path_is_named_as_sound(const char *path);
/* What follows the last slash. */
const char *rp_path_name(const char *path);
/* What follows the name's last dot, or "". */
const char *rp_path_extension(const char *path);

/* For the times of files. */
static inline bool rp_time_is_before(struct timespec a, struct timespec b)
{
    return a.tv_sec < b.tv_sec || (a.tv_sec == b.tv_sec && a.tv_nsec < b.tv_nsec);
}

/* "." for a bare name. */
char *rp_path_folder(const char *path, rp_error *err);
/* `path` as seen from the current folder, given that it is relative to `folder` or absolute. */
char *rp_path_join(const char *folder, const char *path, rp_error *err);
/* The way from `folder` to `path`, both as seen from the current folder. Neither need exist. */
char *rp_path_relative(const char *folder, const char *path, rp_error *err);

#endif
