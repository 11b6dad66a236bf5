/* checks.h - what each check of the table in finding.h is given. */
#ifndef RP_CHECK_CHECKS_H
#define RP_CHECK_CHECKS_H

#include "check/check.h"
#include "check/drift.h"

typedef struct rp_checking {
    const rp_level *level;
    const rp_check_settings *settings;
    rp_findings *findings;
    rp_verdict *verdict; /* for what a check measures */
    rp_sound_files *songs;

    /* The audio checks settle these for the rest. */
    rp_analysis analysis;  /* the level's, with the song's own onsets if those stored will not do */
    bool has_fresh_onsets; /* they were heard just now */
    double duration_s;     /* of the song; 0 if it has no known end */
    rp_drift drift;
} rp_checking;

/* Adds its findings. A failure ends the checking; unless memory ran out, it is reported as `form`. */
typedef bool rp_checker(rp_checking *checking, rp_error *err);

#define RP_DECLARE_CHECKER(id, name, severity, run) rp_checker run;
RP_CHECKS(RP_DECLARE_CHECKER)

/* Turns *err into a finding. */
bool rp_report_form(rp_findings *findings, rp_error *err);

/* The findings of the audio checks. `why` is what went wrong with `file`, which is NULL if the level names
 * none. Unless the user `chose` the file, the fix names one nearby that is the same song. */
bool rp_report_missing_audio(rp_findings *findings, const char *file, bool chose, const char *why,
                             rp_error *err);
/* For a Git LFS pointer whose sound is needed. */
bool rp_report_pointer(rp_findings *findings, const char *file, bool is_same_file, rp_error *err);
/* Adds none if the song keeps its time. */
bool rp_report_alignment(rp_findings *findings, const char *file, const rp_alignment *alignment,
                         double tolerance_ms, rp_error *err);

#endif
