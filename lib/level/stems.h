/* stems.h - the `instruments` member: what each instrument plays, from recordings of it alone or from MIDI.
 */
#ifndef RP_LEVEL_STEMS_H
#define RP_LEVEL_STEMS_H

#include "base/table.h"
#include "level/tempo.h"

#define RP_STEMS_MEMBER "instruments"

typedef struct rp_level rp_level;

/* Where two play at once, the generator follows the later one here. */
typedef enum rp_role {
    RP_ROLE_OTHER,
    RP_ROLE_DRUMS,
    RP_ROLE_BASS,
    RP_ROLE_LEAD,
    RP_ROLE_VOCALS,
    RP_ROLE_MARKER, /* no instrument: a section starts */
    RP_ROLE_COUNT
} rp_role;

/* NULL-terminated. */
extern const char *const rp_role_names[];

/* A note that was heard has a time, and follows the recording. One that was written has a beat instead, and
 * follows the tempo map. */
typedef struct rp_stem_note {
    double time_s; /* or INFINITY */
    double beat;   /* or NAN */
    rp_role role;
    double strength; /* 0 to 1 */
    int pitch;       /* a MIDI number, or 0 */
    double length_s;
    char *label;       /* owned, or NULL: a marker's */
    rp_value *members; /* owned: unknown members, or NULL */
} rp_stem_note;

/* Starts zeroed. A level's are in order: those that were heard, and then those that were written. */
typedef struct rp_stems {
    rp_stem_note *items;
    size_t count, capacity;
} rp_stems;

/* INFINITY if it has only a beat, and the map is empty. */
double rp_stem_note_time_s(const rp_stem_note *note, const rp_tempo_map *tempo);
/* Whether a note was heard within `reach_s` of that time. */
bool rp_stems_heard_at(const rp_stems *stems, double time_s, double reach_s);

bool rp_stems_add_copy(rp_stems *stems, const rp_stem_note *note, rp_error *err);
/* Of those that have both a time and a beat, keeps only the beat, which it finds anew from the time. */
void rp_stems_put_on_grid(rp_stems *stems, const rp_tempo_map *tempo);

/* A copy of the level's, to change. Fails if the member is not as we write it. Clear the copy even then. */
bool rp_stems_load(rp_stems *stems, const rp_level *level, rp_error *err);
/* Sorts them, and makes them the level's. Notes with neither a time nor a beat are left out. */
bool rp_stems_store(rp_stems *stems, rp_level *level, rp_error *err);
/* Replaces the level's notes of each role that `fresh` has. The others are appended to `fresh`. */
bool rp_stems_replace(rp_level *level, rp_stems *fresh, rp_error *err);
/* Call it before the level takes *tempo, for written notes to keep their times. */
bool rp_stems_renumber(rp_level *level, const rp_tempo_map *tempo, rp_error *err);
void rp_stems_clear(rp_stems *stems);
/* For the table of members: orders the notes that have been read. */
rp_finisher rp_stems_finish;

#endif
