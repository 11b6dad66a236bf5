/* verdict.h - every check of one level file, its sound included. */
#ifndef RP_CHECK_VERDICT_H
#define RP_CHECK_VERDICT_H

#include "check/finding.h"
#include "check/sound_file.h"
#include "check/timing.h"
#include "solve/proof.h"

typedef struct rp_check_settings {
    const char *audio; /* in place of each level's own, or NULL */
    const char *base;  /* the folder of a piped level, or NULL */
    double tolerance_ms;
    bool strict;      /* warnings fail too */
    unsigned ignored; /* 1 << check; `form` cannot be ignored */
} rp_check_settings;

typedef enum rp_listening {
    RP_LISTENING_NONE,     /* the level has no audio, or it is missing */
    RP_LISTENING_HASH,     /* the file is the level's own */
    RP_LISTENING_COMPARED, /* with the fingerprint */
    RP_LISTENING_ONSETS    /* there is no fingerprint */
} rp_listening;

/* Must not be moved: the findings point at the level. */
typedef struct rp_verdict {
    const char *name; /* the path, or "stdin" */
    rp_level level;
    rp_findings findings;
    size_t errors, warnings;
    bool passes;
    rp_listening listening;
    rp_alignment alignment; /* once compared */
    rp_timing timing;
    rp_proof proof;
    const rp_event *tightest; /* the press with the least room, if the level is beatable and has one */
} rp_verdict;

/* NULL or "-" is standard input. A level that cannot be read has a `form` finding, so this fails only when
 * memory runs out. Clear the verdict either way. */
bool rp_verdict_reach(rp_verdict *verdict, const char *path, const rp_check_settings *settings,
                      rp_sound_files *songs, rp_error *err);
void rp_verdict_clear(rp_verdict *verdict);

#endif
