/* finding.h - what a check says about a level, and the command that mends it. */
#ifndef RP_CHECK_FINDING_H
#define RP_CHECK_FINDING_H

#include "level/level.h"

#define RP_MAX_FINDING_FIGURES 6

/* Every check, in the order of the report. To add one, give it a row and write its function: an rp_checker of
 * checks.h. Rows that share a function stand together, and it runs once. */
#define RP_CHECKS(ROW)                                                       \
    ROW(FORM, "form", RP_ERROR, rp_check_form)                               \
    ROW(AUDIO_MISSING, "audio-missing", RP_ERROR, rp_check_audio)            \
    ROW(AUDIO_SHIFTED, "audio-shifted", RP_ERROR, rp_check_audio)            \
    ROW(AUDIO_STRETCHED, "audio-stretched", RP_ERROR, rp_check_audio)        \
    ROW(AUDIO_EDITED, "audio-edited", RP_ERROR, rp_check_audio)              \
    ROW(AUDIO_DIFFERENT, "audio-different", RP_ERROR, rp_check_audio)        \
    ROW(POSITION, "position", RP_ERROR, rp_check_positions)                  \
    ROW(TEMPO_DRIFT, "tempo-drift", RP_ERROR, rp_check_drift)                \
    ROW(OUTSIDE_SONG, "outside-song", RP_ERROR, rp_check_outside_song)       \
    ROW(DUPLICATE_ID, "duplicate-id", RP_ERROR, rp_check_ids)                \
    ROW(UNKNOWN_TYPE, "unknown-type", RP_ERROR, rp_check_types)              \
    ROW(OFF_GRID, "off-grid", RP_WARNING, rp_check_grid)                     \
    ROW(SET_ASIDE, "set-aside", RP_WARNING, rp_check_set_aside)              \
    ROW(STALE_FRACTURE, "stale-fracture", RP_ERROR, rp_check_stale_fracture) \
    ROW(MISSPELT, "misspelt", RP_WARNING, rp_check_spelling)                 \
    ROW(UNBEATABLE, "unbeatable", RP_ERROR, rp_check_unbeatable)             \
    ROW(EMPTY_LEVEL, "empty-level", RP_WARNING, rp_check_empty)              \
    ROW(UNREADABLE, "unreadable", RP_WARNING, rp_check_readable)             \
    ROW(NO_CHECKPOINT, "no-checkpoint", RP_WARNING, rp_check_checkpoints)    \
    ROW(SOUND_MISSING, "sound-missing", RP_WARNING, rp_check_sounds)         \
    ROW(OFF_MUSIC, "off-music", RP_WARNING, rp_check_music)

#define RP_CHECK_ID(id, name, severity, run) RP_CHECK_##id,
typedef enum rp_check { RP_CHECKS(RP_CHECK_ID) RP_CHECK_COUNT } rp_check;

/* NULL-terminated, in the order of the enum. */
extern const char *const rp_check_names[];
bool rp_check_is_warning(rp_check check);

/* Begun by rp_finding_at or rp_finding_about, filled in, and handed to rp_findings_add. */
typedef struct rp_finding {
    rp_check check;
    const rp_event *event;        /* borrowed from the level, so valid until that changes; or NULL */
    double time_s;                /* NAN if it is about no one moment */
    rp_text message;              /* holds users' text raw, and does not repeat the event's id or time */
    rp_text fix;                  /* a shell command; empty if only a person can mend it */
    rp_text alternative;          /* another one, or empty */
    const char *alternative_does; /* static, such as "keep the edit" */
    const char *member;           /* static: the level's member that it is about, if no event; or NULL */
    size_t line; /* of the document, from 1. Left 0, it becomes the member's or the event's */
    struct rp_figure {
        const char *name; /* static, such as "error_ms" */
        double value;
    } figures[RP_MAX_FINDING_FIGURES];
    size_t figure_count;
    rp_value *details; /* owned, or NULL: further members for the JSON report */
} rp_finding;

/* Starts zeroed but for the first four. */
typedef struct rp_findings {
    const rp_level *level;
    const char *path; /* of the level, for fixes; NULL makes them filters */
    unsigned ignored; /* 1 << check, for each that is not wanted */
    const char *base; /* the --base of those filters, or NULL */
    rp_finding *items;
    size_t count, capacity;
} rp_findings;

rp_finding rp_finding_at(rp_check check, double time_s);
rp_finding rp_finding_about(rp_check check, const rp_event *event);
/* A number for scripts, which becomes a member of the finding in the JSON report. Round it first. */
void rp_finding_add_figure(rp_finding *finding, const char *name, double value);
/* Appends `TOOL LEVEL WORD... -o LEVEL`, quoted for the shell, after ` && ` if there is a command already.
 * The words end with NULL. */
void rp_findings_write_fix(const rp_findings *findings, rp_text *fix, const char *tool, ...)
    __attribute__((sentinel));
/* The same in steps, for a command of any length. */
void rp_findings_open_fix(const rp_findings *findings, rp_text *fix, const char *tool);
void rp_fix_add_option(rp_text *fix, const char *option, const char *value);
void rp_findings_close_fix(const rp_findings *findings, rp_text *fix);
/* The command that brings a deleted file back. */
void rp_fix_write_restore(rp_text *fix, const char *file);

/* False if the check is ignored, or `event`, which may be NULL, allows it, or for one of design the level
 * does. Ask before costly work. */
bool rp_findings_want(const rp_findings *findings, rp_check check, const rp_event *event);
/* Takes *finding, even on failure, and drops it if it is not wanted. Fails if one of its texts had. */
bool rp_findings_add(rp_findings *findings, rp_finding *finding, rp_error *err);
/* Whether there is one of this check. */
bool rp_findings_have(const rp_findings *findings, rp_check check);
/* Empties the list, which can then be used again. */
void rp_findings_clear(rp_findings *findings);

#endif
