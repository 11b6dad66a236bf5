/* check.h - run every check of checks.h on a level, and say what they found. */
#ifndef RP_CHECK_CHECK_H
#define RP_CHECK_CHECK_H

#include "check/finding.h"
#include "check/sound_file.h"
#include "check/timing.h"
#include "solve/proof.h"
#include "sync/change.h"

typedef struct rp_check_settings {
    const char *audio; /* in place of each level's own, or NULL */
    const char *base;  /* the folder of a piped level, or NULL */
    double tolerance_ms;
    bool strict;      /* warnings fail too */
    bool is_quick;    /* opens no song, and measures neither timing nor difficulty */
    unsigned ignored; /* 1 << check; `form` cannot be ignored */
} rp_check_settings;

/* What the level's song was checked by. */
typedef enum rp_audio_test {
    RP_AUDIO_UNTESTED, /* the level has no audio, or it is missing */
    RP_AUDIO_BY_HASH,
    RP_AUDIO_BY_FINGERPRINT,
    RP_AUDIO_BY_ONSETS
} rp_audio_test;

/* Must not be moved: the findings may point at `level`. */
typedef struct rp_verdict {
    const char *name; /* the path, or "stdin" */
    rp_level level;   /* the one that rp_verdict_reach read; findings.level is the one that was checked */
    rp_findings findings;
    size_t errors, warnings;
    bool passes;
    rp_audio_test audio_test;
    rp_alignment alignment; /* once compared with the fingerprint */
    rp_timing timing;
    rp_proof proof;
    const rp_event *tightest;  /* the press with the least room, if the level is beatable and has one */
    const rp_event *lost_coin; /* the proof's, or NULL */
} rp_verdict;

/* These two fail only when memory runs out. Clear the verdict either way. Levels that are checked with the
 * same `songs` share the decoding; it may be NULL. */

/* Borrows a settled level for as long as the verdict lives. Fixes name `path`; with NULL they are filters. */
bool rp_verdict_of_level(rp_verdict *verdict, const rp_level *level, const char *path,
                         const rp_check_settings *settings, rp_sound_files *songs, rp_error *err);
/* Reads the level first; one that cannot be read has a `form` finding. NULL or "-" is standard input. */
bool rp_verdict_reach(rp_verdict *verdict, const char *path, const rp_check_settings *settings,
                      rp_sound_files *songs, rp_error *err);
void rp_verdict_clear(rp_verdict *verdict);

/* Fills an empty list with a quick verdict's findings on findings->level: quick enough for every edit. */
bool rp_check_document(rp_findings *findings, double tolerance_ms, rp_error *err);

#endif
