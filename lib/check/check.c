#include "check/check.h"

#include "check/form.h"
#include "check/music.h"
#include "check/placement.h"
#include "check/position.h"
#include "check/spelling.h"
#include "check/stale.h"
#include "check/unbeatable.h"
#include "level/course.h"
#include "solve/proof.h"

/* Those that need nothing but the level, in the order of the report. */
static bool (*const PLAIN_CHECKS[])(rp_findings *, rp_error *) = {
    rp_check_ids,       rp_check_types,          rp_check_grid,
    rp_check_set_aside, rp_check_stale_fracture, rp_check_spelling,
};

bool rp_check_layout(rp_findings *findings, const rp_drift *drift, double tolerance_ms, double duration_s,
                     rp_error *err)
{
    bool ok = rp_check_positions(findings, tolerance_ms, err) && rp_check_drift(findings, drift, err) &&
              rp_check_outside_song(findings, duration_s, drift, err);
    for (size_t i = 0; ok && i < RP_COUNT(PLAIN_CHECKS); i++)
        ok = PLAIN_CHECKS[i](findings, err);
    return ok;
}

static bool prove_at_tempo(const rp_level *level, const rp_tempo_map *tempo, bool *beatable, rp_error *err)
{
    rp_level mended;
    if (!rp_level_copy(&mended, level, err))
        return false;
    rp_course course = {0};
    rp_proof proof = {0};
    rp_tempo_clear(&mended.tempo);
    bool ok = rp_tempo_copy(&mended.tempo, tempo, err) && rp_level_follow_anchors(&mended, err) &&
              rp_course_build(&course, &mended, err) && rp_prove(&proof, &course, course.start_s, err);
    *beatable = proof.beatable;
    rp_proof_clear(&proof);
    rp_course_clear(&course);
    rp_level_clear(&mended);
    return ok;
}

bool rp_check_play(rp_findings *findings, const rp_drift *drift, rp_error *err)
{
    bool is_explained = false;
    return (drift->mended.count == 0 ||
            prove_at_tempo(findings->level, &drift->mended, &is_explained, err)) &&
           (is_explained || rp_check_unbeatable(findings, err));
}

bool rp_check_document(rp_findings *findings, double tolerance_ms, rp_error *err)
{
    rp_analysis analysis;
    rp_drift drift = {0};
    bool ok = rp_check_form(findings, &analysis, err) &&
              (rp_findings_have(findings, RP_CHECK_FORM) ||
               (rp_drift_find(&drift, findings, &analysis, tolerance_ms, err) &&
                rp_check_layout(findings, &drift, tolerance_ms, findings->level->audio.duration_s, err) &&
                rp_check_play(findings, &drift, err) &&
                rp_check_music(findings, &analysis, tolerance_ms, &drift.fit, err)));
    rp_drift_clear(&drift);
    rp_analysis_clear(&analysis);
    return ok;
}
