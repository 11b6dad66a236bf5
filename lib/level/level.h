/* level.h - a level in memory. It is valid from the moment that it is read. */
#ifndef RP_LEVEL_LEVEL_H
#define RP_LEVEL_LEVEL_H

#include "base/digest.h"
#include "level/analysis.h"
#include "level/event.h"
#include "level/fracture.h"
#include "level/hit.h"
#include "level/runner.h"
#include "level/stems.h"
#include "level/types.h"
#include "runtime/rules.h"

/* The `audio` member. What is not known is 0, NULL or empty. */
typedef struct rp_recording {
    bool present;
    char *path; /* owned; relative to the level's folder: see paths.h */
    double duration_s;
    int sample_rate_hz, channels;
    rp_digest sha256;
    rp_value *members; /* owned: unknown members, or NULL */
} rp_recording;

/* The `about` member. What is not known is NULL. */
typedef struct rp_credits {
    const char *title, *artist, *author, *chart;
} rp_credits;

struct rp_level {
    char *folder; /* owned: what its paths are relative to; NULL is the current folder */

    /* Tools change these in place, and they are written from here. */
    rp_recording audio;
    rp_tempo_map tempo;
    rp_runner runner;
    rp_events events; /* in order of time once read or settled */
    rp_events aside;  /* with their coordinates as they were stored: see aside.h */

    /* These are for reading. Each is checked and filled in when its member is read or set, and lasts until
     * that is next set. What is written is `members`, so that a designer's order and spelling stay. */
    rp_rules rules;
    rp_types types;
    struct {
        rp_body_form *items;
        size_t count, capacity;
    } bodies;
    struct {
        rp_weapon *items;
        size_t count, capacity;
    } weapons;
    double units_per_metre;
    rp_credits about;
    rp_analysis analysis;
    rp_stems stems;
    rp_baked_fight fracture;

    /* Owned, or NULL: those members as they were stated, and all the unknown ones. For `aside` it holds only
     * its place among them. */
    rp_value *members;
    size_t audio_line, tempo_line, runner_line;
};

/* No audio, tempo or events, and the usual speed and rules. */
rp_level rp_level_empty(void);
/* On failure the copy is empty. */
bool rp_level_copy(rp_level *copy, const rp_level *level, rp_error *err);
/* Harmless on a zeroed struct. */
void rp_level_clear(rp_level *level);

/* One of `members`. Borrowed; NULL if it is absent or null. */
const rp_value *rp_level_member(const rp_level *level, const char *key);
/* Checks it, and fills in its struct. Takes `value`, even on failure; a wrong one changes nothing. */
bool rp_level_set_member(rp_level *level, const char *key, rp_value *value, rp_error *err);
/* The same for one member of a member, such as a rule, a type or a body. */
bool rp_level_set_entry(rp_level *level, const char *key, const char *name, rp_value *value, rp_error *err);
/* For lib/level, after a change within a member. */
bool rp_level_reread(rp_level *level, const char *key, rp_error *err);
void rp_level_remove_member(rp_level *level, const char *key);
/* The line that a member of the top level was read from, or 0. */
size_t rp_level_line(const rp_level *level, const char *key);

/* All three coordinates, rounded as they are written, of the point whose `coordinate` is `value`.
 * A beat needs a tempo. */
rp_point rp_level_point(const rp_level *level, rp_anchor coordinate, double value);
/* The same, but it fails for a beat with no tempo, or a place out of range. */
bool rp_level_locate(const rp_level *level, rp_anchor coordinate, double value, rp_point *point,
                     rp_error *err);
/* The song's length; or, with no audio, where the last event ends. */
double rp_level_duration_s(const rp_level *level);

/* Makes an event that is not yet in the level. Fails for a beat with no tempo, or a place out of range. */
bool rp_level_make_event(const rp_level *level, rp_event *event, const char *type, rp_anchor anchor,
                         double value, rp_error *err);
bool rp_level_set_type(const rp_level *level, rp_event *event, const char *type, rp_error *err);
/* Put the start, or the end, at `value` in the coordinate of the event's anchor. */
bool rp_level_set_start(const rp_level *level, rp_event *event, double value, rp_error *err);
bool rp_level_set_end(const rp_level *level, rp_event *event, double value, rp_error *err);
/* Puts the end `beats` after the start, whatever the anchor. With no tempo a beat is half a second. */
bool rp_level_set_length(const rp_level *level, rp_event *event, double beats, rp_error *err);

/* After adding or moving events: gives ids to those without, and sorts. */
bool rp_level_settle(rp_level *level, rp_error *err);
/* After changing the tempo map or the runner: updates both, lets every event follow its anchor, forgets
 * coordinates that disagreed, and settles. After a failure the level is fit only to be cleared. */
bool rp_level_follow_anchors(rp_level *level, rp_error *err);
/* Takes *tempo as a new description of the same music: all keeps its time, and beats are renumbered.
 * With an empty map, what was anchored to a beat becomes anchored to its time. Failure is as above. */
bool rp_level_renumber(rp_level *level, rp_tempo_map *tempo, rp_error *err);

#endif
