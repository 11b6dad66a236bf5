/* off-music: do the events sit on the onsets? */
#include "check/checks.h"

#include "base/memory.h"
#include "base/number.h"
#include "check/streak.h"

#include <math.h>
#include <stdio.h>

static const double LINE_REACH_S = 0.003; /* an event this near to a line of the grid is on it */
static const double ONSET_SLACK_S = 0.005;

static bool is_on_grid(const rp_tempo_map *tempo, const rp_event *event)
{
    static const double steps_beats[] = {1.0 / 4, 1.0 / 6};
    for (size_t i = 0; tempo->count > 0 && i < RP_COUNT(steps_beats); i++) {
        double line_s = rp_tempo_time_s(tempo, rp_tempo_snap(tempo, event->at.beat, steps_beats[i]));
        if (fabs(line_s - event->at.time_s) < LINE_REACH_S)
            return true;
    }
    return false;
}

static rp_judgement judge_event(const void *context, const rp_event *event)
{
    const rp_checking *checking = context;
    double time_s = event->at.time_s, duration_s = checking->level->audio.duration_s;
    if (!rp_kind_is_played(event->kind) || time_s < 0 || (duration_s > 0 && time_s > duration_s))
        return RP_EXEMPT;
    double reach_s = checking->settings->tolerance_ms / 1000 + ONSET_SLACK_S;
    if (is_on_grid(&checking->level->tempo, event))
        reach_s = fmax(reach_s, RP_GROOVE_REACH_S);
    return fabs(rp_analysis_nearest_onset(&checking->analysis, time_s)->time_s - time_s) > reach_s &&
                   !rp_stems_heard_at(&checking->level->stems, time_s, reach_s)
               ? RP_FAILS
               : RP_PASSES;
}

static void describe_event(const void *context, rp_streak streak, const rp_findings *findings,
                           rp_finding *finding)
{
    const rp_checking *checking = context;
    double onset_s = rp_analysis_nearest_onset(&checking->analysis, finding->time_s)->time_s;
    double error_ms = rp_round(1000 * (finding->time_s - onset_s), 1);
    rp_text_printf(&finding->message, "no sound starts here: it is %s ms %s the nearest onset, at %s",
                   rp_decimal(fabs(error_ms), 1).text, error_ms < 0 ? "before" : "after",
                   rp_clock(onset_s, 3).text);
    rp_finding_add_figure(finding, "error_ms", error_ms);
    rp_finding_add_figure(finding, "onset", rp_round(onset_s, 4));
    /* Many in a silence would all snap to one onset. */
    const rp_event *last = streak.events[streak.count - 1];
    bool is_silence =
        streak.count > 1 &&
        fabs(rp_analysis_nearest_onset(&checking->analysis, (finding->time_s + last->at.time_s) / 2)->time_s -
             (finding->time_s + last->at.time_s) / 2) > 0.5;
    rp_streak_write_fix(streak, findings, &finding->fix, is_silence ? "--remove" : "--move",
                        is_silence ? NULL : "--snap", "onset");
    rp_streak_write_fix(streak, findings, &finding->alternative, "--edit", "--allow", "off-music");
    finding->alternative_does = "allow it";
}

static bool report_common_error(rp_findings *findings, const rp_event *first, rp_fit fit, rp_error *err)
{
    char distance[sizeof(rp_digits) + 1];
    snprintf(distance, sizeof distance, "%ss", rp_decimal(fit.offset_s, 4).text);
    rp_finding finding = rp_finding_about(RP_CHECK_OFF_MUSIC, first);
    rp_text_printf(&finding.message, "this event and the others are all %s ms %s",
                   rp_decimal(1000 * fabs(fit.offset_s), 1).text, fit.offset_s > 0 ? "early" : "late");
    rp_finding_add_figure(&finding, "error_ms", rp_round(-1000 * fit.offset_s, 1));
    rp_finding_add_figure(&finding, "onset", rp_round(first->at.time_s + fit.offset_s, 4));
    rp_findings_write_fix(findings, &finding.fix, "rp-place", "--move", "all", "--by", distance, NULL);
    return rp_findings_add(findings, &finding, err);
}

/* Events that follow no grid, as from a list of times, may all be out by one offset. */
static bool check_events(rp_findings *findings, const rp_checking *checking, rp_fit *fit, rp_error *err)
{
    const rp_events *events = &checking->level->events;
    double *times_s = rp_alloc(events->count + 1, sizeof *times_s, err);
    if (!times_s)
        return false;
    size_t count = 0, failures = 0;
    const rp_event *first = NULL;
    for (size_t i = 0; i < events->count; i++) {
        const rp_event *event = &events->items[i];
        rp_judgement judgement = judge_event(checking, event);
        if (judgement == RP_EXEMPT || !rp_findings_want(findings, RP_CHECK_OFF_MUSIC, event))
            continue;
        first = first ? first : event;
        failures += judgement == RP_FAILS && !is_on_grid(&checking->level->tempo, event);
        times_s[count++] = event->at.time_s;
    }
    if (2 * failures > count)
        *fit = rp_fit_times(times_s, count, &checking->analysis);
    free(times_s);
    if (fit->is_wrong)
        return report_common_error(findings, first, *fit, err);
    return rp_check_events(findings,
                           &(rp_event_check){RP_CHECK_OFF_MUSIC, judge_event, describe_event, checking}, err);
}

static bool report_silence(rp_findings *findings, rp_error *err)
{
    const rp_events *events = &findings->level->events;
    for (size_t i = 0; i < events->count; i++) {
        const rp_event *event = &events->items[i];
        if (!rp_kind_is_played(event->kind) || !rp_findings_want(findings, RP_CHECK_OFF_MUSIC, event))
            continue;
        rp_finding finding = rp_finding_about(RP_CHECK_OFF_MUSIC, event);
        rp_text_add(&finding.message, "no sound starts here, nor anywhere else in the recording");
        rp_findings_write_fix(findings, &finding.fix, "rp-place", "--edit", "all", "--allow", "off-music",
                              NULL);
        return rp_findings_add(findings, &finding, err);
    }
    return true;
}

bool rp_check_music(rp_checking *checking, rp_error *err)
{
    rp_verdict *verdict = checking->verdict;
    const rp_analysis *analysis = &checking->analysis;
    if (analysis->onsets.count == 0) {
        bool was_heard = checking->has_fresh_onsets
                             ? !rp_findings_have(checking->findings, RP_CHECK_AUDIO_DIFFERENT)
                             : analysis->fingerprint != NULL;
        return !was_heard || report_silence(checking->findings, err);
    }
    rp_fit fit = checking->drift.fit;
    return (fit.is_wrong || check_events(checking->findings, checking, &fit, err)) &&
           (checking->settings->is_quick ||
            rp_timing_measure(&verdict->timing, checking->level, analysis, fit,
                              verdict->audio_test == RP_AUDIO_BY_FINGERPRINT ? &verdict->alignment : NULL,
                              err));
}
