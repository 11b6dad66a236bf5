/* outside-song, off-grid and set-aside: is each event somewhere that makes sense? */
#include "check/checks.h"

#include "base/number.h"
#include "check/streak.h"
#include "level/aside.h"

#include <math.h>

/* A first beat that the tools place may round to just before the first sample. */
static const double EDGE_SLACK_S = 0.01;
/* A typed 0.333 is a third. */
static const double GRID_SLACK_BEATS = 5e-4;

static bool is_outside(const rp_checking *checking, double time_s)
{
    return time_s < -EDGE_SLACK_S ||
           (checking->duration_s > 0 && time_s > checking->duration_s + EDGE_SLACK_S);
}

static bool drifts(const rp_checking *checking, const rp_event *event)
{
    return checking->drift.mended.count > 0 && event->anchor == RP_ANCHOR_BEAT;
}

/* Scenery may stand before the start and beyond the finish. */
static bool is_scenery(const rp_event *event)
{
    return event->kind == RP_KIND_PROP && event->anchor == RP_ANCHOR_X;
}

/* What a mend of the grid brings back is passed over. */
static rp_judgement judge_start(const void *context, const rp_event *event)
{
    const rp_checking *checking = context;
    if (is_scenery(event))
        return RP_EXEMPT;
    bool comes_back = drifts(checking, event) &&
                      !is_outside(checking, rp_tempo_time_s(&checking->drift.mended, event->at.beat));
    return is_outside(checking, event->at.time_s) && !comes_back ? RP_FAILS : RP_PASSES;
}

static void describe_start(const void *context, rp_streak streak, const rp_findings *findings,
                           rp_finding *finding)
{
    double duration_s = ((const rp_checking *)context)->duration_s, time_s = finding->time_s;
    double error_ms = rp_round(1000 * (time_s < 0 ? time_s : time_s - duration_s), 1);
    if (time_s < 0)
        rp_text_printf(&finding->message, "is %s ms before the song starts", rp_decimal(-error_ms, 1).text);
    else
        rp_text_printf(&finding->message, "is %s ms after the song ends at %s", rp_decimal(error_ms, 1).text,
                       rp_clock(duration_s, 3).text);
    rp_finding_add_figure(finding, "error_ms", error_ms);
    rp_streak_write_fix(streak, findings, &finding->fix, "--remove", NULL, NULL);
}

static bool report_overrun(rp_findings *findings, const rp_event *event, double duration_s, rp_error *err)
{
    const rp_level *level = findings->level;
    double error_ms = rp_round(1000 * (event->end.time_s - duration_s), 1);
    double room_beats = level->tempo.count
                            ? rp_tempo_beat(&level->tempo, duration_s) - event->at.beat
                            : (duration_s - event->at.time_s) / rp_tempo_after_s(&level->tempo, 0, 1);
    double length_beats = floor(room_beats * 4) / 4;
    rp_finding finding = rp_finding_about(RP_CHECK_OUTSIDE_SONG, event);
    rp_text_printf(&finding.message, "lasts until %s ms after the song ends at %s",
                   rp_decimal(error_ms, 1).text, rp_clock(duration_s, 3).text);
    rp_finding_add_figure(&finding, "error_ms", error_ms);
    if (length_beats > 0)
        rp_findings_write_fix(findings, &finding.fix, "rp-place", "--edit", event->id, "--length",
                              rp_decimal(length_beats, 2).text, NULL);
    else
        rp_findings_write_fix(findings, &finding.fix, "rp-place", "--remove", event->id, NULL);
    return rp_findings_add(findings, &finding, err);
}

bool rp_check_outside_song(rp_checking *checking, rp_error *err)
{
    rp_findings *findings = checking->findings;
    const rp_events *events = &checking->level->events;
    const double duration_s = checking->duration_s;
    bool ok = rp_check_events(
        findings, &(rp_event_check){RP_CHECK_OUTSIDE_SONG, judge_start, describe_start, checking}, err);
    for (size_t i = 0; ok && duration_s > 0 && i < events->count; i++) {
        const rp_event *event = &events->items[i];
        /* On a wrong grid there is no telling how many beats are left. */
        if (rp_event_end_time_s(event) > duration_s + EDGE_SLACK_S && !drifts(checking, event) &&
            judge_start(checking, event) == RP_PASSES)
            ok = report_overrun(findings, event, duration_s, err);
    }
    return ok;
}

static double nearest_line(const rp_tempo_map *tempo, const rp_event *event)
{
    return rp_tempo_snap(tempo, event->at.beat, 1.0 / RP_GRID_STEPS_PER_BEAT);
}

static rp_judgement judge_grid(const void *tempo, const rp_event *event)
{
    if (event->anchor != RP_ANCHOR_BEAT)
        return RP_EXEMPT;
    return fabs(nearest_line(tempo, event) - event->at.beat) > GRID_SLACK_BEATS ? RP_FAILS : RP_PASSES;
}

static void describe_grid(const void *tempo, rp_streak streak, const rp_findings *findings,
                          rp_finding *finding)
{
    const rp_event *event = finding->event;
    double line = nearest_line(tempo, event);
    double error_ms = rp_round(1000 * (event->at.time_s - rp_tempo_time_s(tempo, line)), 2);
    rp_text_printf(&finding->message, "beat %s is no multiple of 1/%d: it is %s ms %s beat %s",
                   rp_decimal(event->at.beat, RP_TIME_DECIMALS).text, RP_GRID_STEPS_PER_BEAT,
                   rp_decimal(fabs(error_ms), 2).text, event->at.beat < line ? "before" : "after",
                   rp_decimal(line, RP_TIME_DECIMALS).text);
    rp_finding_add_figure(finding, "error_ms", error_ms);
    rp_streak_write_fix(streak, findings, &finding->fix, "--move", "--snap", "1/48");
    rp_streak_write_fix(streak, findings, &finding->alternative, "--edit", "--anchor", "time");
    finding->alternative_does = "keep its time";
}

bool rp_check_grid(rp_checking *checking, rp_error *err)
{
    const rp_event_check check = {RP_CHECK_OFF_GRID, judge_grid, describe_grid, &checking->level->tempo};
    return rp_check_events(checking->findings, &check, err);
}

bool rp_check_set_aside(rp_checking *checking, rp_error *err)
{
    rp_findings *findings = checking->findings;
    size_t count = findings->level->aside.count;
    if (count == 0)
        return true;
    rp_finding finding = rp_finding_at(RP_CHECK_SET_ASIDE, NAN);
    finding.member = RP_ASIDE_MEMBER;
    rp_text_printf(&finding.message,
                   "%zu %s in \"" RP_ASIDE_MEMBER "\", where a repair puts what it cannot place", count,
                   count == 1 ? "event waits" : "events wait");
    rp_finding_add_figure(&finding, "count", (double)count);
    rp_findings_write_fix(findings, &finding.fix, "rp-respeed", "--drop", "all", NULL);
    rp_findings_write_fix(findings, &finding.alternative, "rp-respeed", "--restore", "all", NULL);
    finding.alternative_does = "put them back";
    return rp_findings_add(findings, &finding, err);
}
