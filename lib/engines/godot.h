/* godot.h - a whole Godot project that plays a level. `version` is 3 or 4. */
#ifndef RP_ENGINES_GODOT_H
#define RP_ENGINES_GODOT_H

#include "charts/writer.h"
#include "engines/project.h"
#include "runtime/course.h"

/* Writes it into `folder`, as rp_project_write does, and fills export->remarks. */
bool rp_godot_write_project(rp_export *export, int version, const char *folder, bool overwrites,
                            rp_error *err);

/* For a scene alone, which is saved in the level's folder: fails if Godot cannot play the level's song, or
 * the song is outside the project that holds that folder. */
bool rp_godot_expect_song(const rp_level *level, int version, rp_error *err);

/* The script that holds a course, laid out for godot/rptools/course.gd. `sounds` has a number for each piece,
 * or -1. */
bool rp_godot_add_course(rp_text *script, const rp_course *course, const int *sounds, rp_remarks *remarks,
                         rp_error *err);

/* The files of engines/godot, up to one with no name. Those at the top are starters, for the user to change.
 */
typedef struct rp_godot_file {
    const char *name, *source;
} rp_godot_file;
extern const rp_godot_file rp_godot_files[];

#endif
