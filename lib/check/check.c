#include "check/check.h"

#include "check/form.h"
#include "check/music.h"
#include "check/placement.h"
#include "check/position.h"
#include "check/spelling.h"
#include "check/stale.h"
#include "check/unbeatable.h"
#include "game/proof.h"

/* Those that need nothing but the level, in the order of the report. */
static bool (*const PLAIN_CHECKS[])(rp_findings *, rp_error *) = {
    rp_check_ids,       rp_check_types,          rp_check_grid,
    rp_check_set_aside, rp_check_stale_fracture, rp_check_spelling,
};

bool rp_check_layout(rp_findings *findings, const rp_analysis *analysis, double tolerance_ms,
                     double duration_s, rp_fit *drift, rp_error *err)
{
    bool ok = rp_check_positions(findings, tolerance_ms, err) &&
              rp_check_drift(findings, analysis, tolerance_ms, drift, err) &&
              rp_check_outside_song(findings, duration_s, *drift, err);
    for (size_t i = 0; ok && i < RP_COUNT(PLAIN_CHECKS); i++)
        ok = PLAIN_CHECKS[i](findings, err);
    return ok;
}

static bool prove_at_tempo(const rp_level *level, rp_fit drift, bool *beatable, rp_error *err)
{
    rp_level mended;
    if (!rp_level_copy(&mended, level, err))
        return false;
    rp_course course = {0};
    rp_proof proof = {0};
    bool ok = rp_tempo_set_constant(&mended.tempo, level->tempo.items[0].bpm / drift.ratio,
                                    rp_fit_time_s(drift, rp_tempo_time_s(&level->tempo, 0)),
                                    rp_tempo_bar_at(&level->tempo, 0).meter, err) &&
              rp_level_follow_anchors(&mended, err) && rp_course_build(&course, &mended, err) &&
              rp_prove(&proof, &course, course.start_s, err);
    *beatable = proof.beatable;
    rp_proof_clear(&proof);
    rp_course_clear(&course);
    rp_level_clear(&mended);
    return ok;
}

bool rp_check_play(rp_findings *findings, rp_fit drift, rp_error *err)
{
    bool is_explained = false;
    return (drift.ratio == 1 || prove_at_tempo(findings->level, drift, &is_explained, err)) &&
           (is_explained || rp_check_unbeatable(findings, err));
}

bool rp_check_document(rp_findings *findings, double tolerance_ms, rp_error *err)
{
    rp_analysis analysis;
    rp_fit fit;
    bool ok =
        rp_check_form(findings, &analysis, err) &&
        (rp_findings_have(findings, RP_CHECK_FORM) ||
         (rp_check_layout(findings, &analysis, tolerance_ms, findings->level->audio.duration_s, &fit, err) &&
          rp_check_play(findings, fit, err) && rp_check_music(findings, &analysis, tolerance_ms, &fit, err)));
    rp_analysis_clear(&analysis);
    return ok;
}
