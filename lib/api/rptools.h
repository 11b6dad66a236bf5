/* rptools.h - make, read, change and check levels from C. librp(3) is the manual.
 * Build with `pkg-config --cflags --libs librp`. Only names that start with rptools_ or RPTOOLS_ are public.
 *
 * A call that can fail returns false or NULL and fills *error; a level that it was given is then as it was.
 * Nothing here prints or exits. Nothing depends on the locale. A level is for one thread at a time. */
#ifndef RPTOOLS_H
#define RPTOOLS_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

typedef struct rptools_level rptools_level;

typedef struct rptools_error {
    char message[1024]; /* where, what was found and what to do; may hold users' text, unescaped */
} rptools_error;

/* One moment in its three coordinates. */
typedef struct rptools_point {
    double beat; /* NAN in a level with no tempo */
    double time_s, x;
} rptools_point;

/* Its strings last until the level is changed or freed. */
typedef struct rptools_event {
    const char *id, *type;
    const char *plays_as;     /* the built-in type, or NULL if `type` is unknown */
    const char *color;        /* of a block or hold; otherwise NULL */
    rptools_point start, end; /* the same, for one that does not last */
} rptools_event;

/* Its strings last during the call that reports it. */
typedef struct rptools_finding {
    const char *check, *message;
    const char *event_id, *fix; /* either may be NULL */
    double time_s;              /* NAN if it is about no one moment */
    bool is_error;              /* or else a warning */
} rptools_finding;

const char *rptools_version(void);

/* A level with the song's tempo map and analysis, and no events, as from rp-beats(1). */
rptools_level *rptools_from_song(const char *audio_path, rptools_error *error);
/* "-" is standard input, or standard output. A file is written whole and then renamed. */
rptools_level *rptools_load(const char *path, rptools_error *error);
/* Fails rather than lose work: if the file has changed since this level was loaded from it or saved to it, if
 * it is another level with a designer's events that this one lacks, or if it is a song or the level's model.
 */
bool rptools_save(rptools_level *level, const char *path, rptools_error *error);
/* Saves, whatever is lost. */
bool rptools_overwrite(rptools_level *level, const char *path, rptools_error *error);
/* The same in memory. The paths in the text are relative to `folder`; NULL is the current one. */
rptools_level *rptools_load_text(const char *text, size_t length, const char *folder, rptools_error *error);
/* The caller frees the string. */
char *rptools_save_text(const rptools_level *level, const char *folder, rptools_error *error);
/* Harmless on NULL. */
void rptools_free(rptools_level *level);

/* All NAN for a beat in a level with no tempo. */
rptools_point rptools_at_beat(const rptools_level *level, double beat);
rptools_point rptools_at_time(const rptools_level *level, double time_s);
rptools_point rptools_at_x(const rptools_level *level, double x);

size_t rptools_event_count(const rptools_level *level);
/* Events are in order of time. Past the last, the id is NULL. */
rptools_event rptools_event_at(const rptools_level *level, size_t index);

/* `color` may be NULL, and `length_beats` 0, for the type's own. */
bool rptools_place(rptools_level *level, const char *type, double beat, const char *color,
                   double length_beats, rptools_error *error);
bool rptools_remove(rptools_level *level, const char *id, rptools_error *error);
/* As rp-place --auto. `difficulty` is "easy", "normal", "hard" or "expert". */
bool rptools_generate(rptools_level *level, const char *difficulty, unsigned long seed, rptools_error *error);
/* In units a second. Every event follows its anchor. */
bool rptools_set_speed(rptools_level *level, double speed, rptools_error *error);

/* Checks a level file and its sound as rp-validate(1) does, and calls `report`, unless it is NULL, for each
 * finding. Returns the number that are errors, or -1 if the check itself failed. */
long rptools_validate(const char *path, void (*report)(const rptools_finding *finding, void *context),
                      void *context, rptools_error *error);
/* The same for a level in memory. Its fixes are filters, which name no file. `report` must not change the
 * level. */
long rptools_validate_level(const rptools_level *level,
                            void (*report)(const rptools_finding *finding, void *context), void *context,
                            rptools_error *error);

/* Carries the level onto a new recording of its song, as rp-respeed --audio does. Events whose music is gone
 * are set aside. So are those of which the sound does not tell where they belong: it returns how many, or -1.
 */
long rptools_repair(rptools_level *level, const char *audio_path, rptools_error *error);
/* Put back, or discard, an event that was set aside. `id` may be "all". */
bool rptools_restore(rptools_level *level, const char *id, rptools_error *error);
bool rptools_drop(rptools_level *level, const char *id, rptools_error *error);

/* As rp-import(1), and with --into. `chart` counts from 0; -1 is the first, or all of a MIDI file's tracks.
 * `thin` leaves out notes until a runner can beat the level. */
rptools_level *rptools_import(const char *path, long chart, bool thin, rptools_error *error);
bool rptools_import_into(rptools_level *level, const char *path, long chart, bool thin, rptools_error *error);
/* As rp-export --format, for a file in `folder`. The caller frees the *length bytes, which a NUL follows. */
char *rptools_export(rptools_level *level, const char *format, const char *folder, size_t *length,
                     rptools_error *error);
/* Right after a repair, an import or an export: what the tool would have remarked, such as what was left out.
 * A line for each remark, or "". It lasts until the level is next changed or exported. */
const char *rptools_remarks(const rptools_level *level);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
