/* project.h - an export that is a folder of files, which may be written again over the user's work on it. */
#ifndef RP_ENGINES_PROJECT_H
#define RP_ENGINES_PROJECT_H

#include "base/text.h"

typedef struct rp_project_file {
    char name[48]; /* within the folder, and one folder down at most */
    rp_text bytes;
    bool is_starter; /* it is only for a new project, and the user's from then on */
} rp_project_file;

/* Starts zeroed. The first file is a starter, by which an existing project is known. */
typedef struct rp_project {
    rp_project_file *items;
    size_t count, capacity;
} rp_project;

/* Gives the new file's empty text, which is valid until the next call. NULL means failure. */
rp_text *rp_project_add(rp_project *project, const char *name, bool is_starter, rp_error *err);
/* Writes the files that differ. Unless it `overwrites`, it fails before writing any if one that is in the way
 * is not as an earlier call left it. */
bool rp_project_write(rp_project *project, const char *folder, bool overwrites, rp_error *err);
void rp_project_clear(rp_project *project);

#endif
