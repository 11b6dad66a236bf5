/* position: do beat, time and x agree as the document states them? A fix undoes the hand edit, and its
 * alternative keeps it. */
#include "check/checks.h"

#include "base/number.h"

#include <math.h>

enum { LEAST_SHARED = 3 };

/* Of the events from the first that disagrees, the share that must, for the cause to be one. */
static const double SHARED_PART = 0.8;
static const double SAME_S = 0.001;
static const char KEEP[] = "keep the edit";

/* Where a point's stated coordinates put it, against its anchor. */
typedef struct dispute {
    rp_anchor coordinate; /* the one that is furthest out */
    double error_s;       /* how much later it says */
    bool is_outvoted;     /* the other two agree with one another, so the anchor is what was edited */
    rp_point truth, stated;
} dispute;

static dispute dispute_of(const rp_level *level, rp_anchor anchor, rp_point truth, rp_point stated)
{
    dispute found = {.truth = truth, .stated = stated};
    double errors_s[3] = {0};
    for (rp_anchor coordinate = RP_ANCHOR_BEAT; coordinate <= RP_ANCHOR_X; coordinate++) {
        double value = rp_point_get(stated, coordinate);
        if (!isnan(value) && value != rp_point_get(truth, coordinate))
            errors_s[coordinate] = rp_level_point(level, coordinate, value).time_s - truth.time_s;
        if (fabs(errors_s[coordinate]) > fabs(found.error_s) + SAME_S * (found.error_s != 0)) {
            found.coordinate = coordinate;
            found.error_s = errors_s[coordinate];
        }
    }
    found.is_outvoted = fabs(errors_s[(anchor + 1) % 3] - errors_s[(anchor + 2) % 3]) < SAME_S;
    return found;
}

/* The start's, unless only the end is out. */
static dispute event_dispute(const rp_level *level, const rp_event *event, double tolerance_s, bool *is_end)
{
    dispute start =
        event->disagrees ? dispute_of(level, event->anchor, event->at, event->stated) : (dispute){0};
    *is_end = event->disagrees && event->has_end && fabs(start.error_s) <= tolerance_s;
    return *is_end ? dispute_of(level, event->anchor, event->end, event->stated_end) : start;
}

static void describe(rp_finding *finding, rp_anchor anchor, const dispute *found, const char *prefix)
{
    int decimals = rp_coordinate_decimals(found->coordinate);
    double error_ms = rp_round(1000 * found->error_s, 1);
    rp_text_printf(&finding->message, "%s%s is %s, but %s %s gives %s: %s ms %s", prefix,
                   rp_anchor_names[found->coordinate],
                   rp_decimal(rp_point_get(found->stated, found->coordinate), decimals).text,
                   rp_anchor_names[anchor],
                   rp_decimal(rp_point_get(found->truth, anchor), RP_TIME_DECIMALS).text,
                   rp_decimal(rp_point_get(found->truth, found->coordinate), decimals).text,
                   rp_decimal(fabs(error_ms), 1).text, error_ms < 0 ? "early" : "late");
    rp_finding_add_figure(finding, "error_ms", error_ms);
    finding->alternative_does = KEEP;
}

/* `id` is NULL for a speed change. Of several edits, each command must settle its own alone. */
static bool report_one(rp_findings *findings, rp_finding *finding, const dispute *found, const char *id,
                       bool is_one_of_several, rp_error *err)
{
    rp_text *follow = found->is_outvoted ? &finding->alternative : &finding->fix;
    rp_text *trust = found->is_outvoted ? &finding->fix : &finding->alternative;
    const char *keep_others = is_one_of_several ? "--keep-others" : NULL;
    if (is_one_of_several)
        rp_findings_write_fix(findings, follow, "rp-respeed", "--trust",
                              rp_anchor_names[finding->event->anchor], "--id", id, keep_others, NULL);
    else
        rp_findings_write_fix(findings, follow, "rp-respeed", NULL);
    rp_findings_write_fix(findings, trust, "rp-respeed", "--trust", rp_anchor_names[found->coordinate],
                          id ? "--id" : NULL, id, keep_others, NULL);
    return rp_findings_add(findings, finding, err);
}

/* The events that disagree at all, however little. */
typedef struct tally {
    size_t count;
    const rp_event *first, *last, *worst;
    dispute worst_dispute;
} tally;

static tally count_disputes(const rp_findings *findings)
{
    const rp_events *events = &findings->level->events;
    tally all = {0};
    for (size_t i = 0; i < events->count; i++) {
        const rp_event *event = &events->items[i];
        if (!event->disagrees || !rp_findings_want(findings, RP_CHECK_POSITION, event))
            continue;
        dispute found = dispute_of(findings->level, event->anchor, event->at, event->stated);
        all.count += found.error_s != 0;
        all.first = all.first ? all.first : event;
        all.last = event;
        if (fabs(found.error_s) > fabs(all.worst_dispute.error_s)) {
            all.worst = event;
            all.worst_dispute = found;
        }
    }
    return all;
}

/* The event's stated time; for x, the time that the run to it would take with no speed changes. */
static double run_s(const rp_runner *runner, const rp_event *event, rp_anchor y)
{
    double time_s = event->stated.time_s;
    return y == RP_ANCHOR_X ? (rp_runner_x(runner, time_s) - runner->origin) / runner->speed : time_s;
}

/* Finds the line, `y` = *base + *slope * run_s, that every disputed event's stated coordinates lie on. */
static bool find_stated_line(const tally *all, const rp_runner *runner, rp_anchor y, double *base,
                             double *slope)
{
    double first = rp_point_get(all->first->stated, y), first_s = run_s(runner, all->first, y);
    *slope = (rp_point_get(all->last->stated, y) - first) / (run_s(runner, all->last, y) - first_s);
    *base = first - *slope * first_s;
    for (const rp_event *event = all->first; event <= all->last; event++) {
        double on_line_s = (rp_point_get(event->stated, y) - *base) / *slope;
        if (event->disagrees && !(fabs(on_line_s - run_s(runner, event, y)) < SAME_S))
            return false;
    }
    return isfinite(*slope) && *slope > 0;
}

/* A member that was not edited keeps all of its decimals. */
static rp_digits estimate(double fitted, int decimals, double present)
{
    return fabs(fitted - present) < pow(10, -decimals) ? rp_shortest(present) : rp_decimal(fitted, decimals);
}

/* Two events fit any line, so they have one cause only if it leaves the origin or the speed as it is. */
static bool share_a_runner(const tally *all, const rp_runner *runner)
{
    double origin, speed;
    return find_stated_line(all, runner, RP_ANCHOR_X, &origin, &speed) &&
           (fabs(origin - runner->origin) < SAME_S * speed || fabs(speed / runner->speed - 1) < 1e-5);
}

static bool has_one_cause(const tally *all, const rp_level *level)
{
    if (all->count == 2 && level->events.count == 2)
        return share_a_runner(all, &level->runner);
    return all->count >= LEAST_SHARED &&
           (double)all->count >=
               SHARED_PART * (double)(level->events.items + level->events.count - all->first);
}

/* Names the member that was edited, and writes the command that puts it back, if the events tell. */
static bool explain_member(const rp_findings *findings, const tally *all, rp_finding *finding)
{
    const rp_level *level = findings->level;
    rp_point stated = all->worst->stated;
    double base, slope;
    /* A new line crosses the old one once: more events that agree mean a change further on. */
    bool reaches_start = all->first - level->events.items <= 1;
    if (level->tempo.count && fabs(rp_tempo_time_s(&level->tempo, stated.beat) - stated.time_s) > SAME_S) {
        finding->member = "tempo";
        if (!reaches_start || level->tempo.count > 1 ||
            !find_stated_line(all, &level->runner, RP_ANCHOR_BEAT, &base, &slope))
            return false;
        rp_digits bpm = estimate(60 * slope, 4, level->tempo.items[0].bpm);
        rp_digits offset =
            estimate(-base / slope, 5, rp_round(rp_tempo_time_s(&level->tempo, 0), RP_TIME_DECIMALS));
        rp_text_printf(&finding->message, "; they were written for %s BPM from %s s", bpm.text, offset.text);
        rp_findings_write_fix(findings, &finding->fix, "rp-respeed", "--bpm", bpm.text, "--offset",
                              offset.text, NULL);
        return true;
    }
    finding->member = "runner";
    if (!reaches_start || !find_stated_line(all, &level->runner, RP_ANCHOR_X, &base, &slope))
        return false;
    rp_digits speed = estimate(slope, 2, level->runner.speed),
              origin = estimate(base, 1, level->runner.origin);
    rp_text_printf(&finding->message, "; they were written for speed %s from x = %s", speed.text,
                   origin.text);
    rp_findings_write_fix(findings, &finding->fix, "rp-respeed", "--speed", speed.text, "--origin",
                          origin.text, NULL);
    return true;
}

static bool report_all(rp_findings *findings, const tally *all, rp_error *err)
{
    rp_finding finding = rp_finding_about(RP_CHECK_POSITION, all->worst);
    describe(&finding, all->worst->anchor, &all->worst_dispute, "");
    rp_text_printf(&finding.message, ", the worst of %zu events that disagree", all->count);
    rp_finding_add_figure(&finding, "count", (double)all->count);
    if (explain_member(findings, all, &finding)) {
        rp_findings_write_fix(findings, &finding.alternative, "rp-respeed", NULL);
        return rp_findings_add(findings, &finding, err);
    }
    rp_text_printf(&finding.message, ", as after an edit to \"%s\"", finding.member);
    dispute found = all->worst_dispute;
    found.is_outvoted = false;
    finding.alternative_does = "keep the events where they were";
    return report_one(findings, &finding, &found, NULL, false, err);
}

static bool check_events(rp_findings *findings, double tolerance_s, rp_error *err)
{
    const rp_events *events = &findings->level->events;
    size_t disputed = 0;
    for (size_t i = 0; i < events->count; i++)
        disputed += events->items[i].disagrees;
    for (size_t i = 0; i < events->count; i++) {
        const rp_event *event = &events->items[i];
        bool is_end;
        dispute found = event_dispute(findings->level, event, tolerance_s, &is_end);
        if (fabs(found.error_s) <= tolerance_s)
            continue;
        rp_finding finding = rp_finding_about(RP_CHECK_POSITION, event);
        describe(&finding, event->anchor, &found, is_end ? "end." : "");
        if (!report_one(findings, &finding, &found, event->id, disputed > 1, err))
            return false;
    }
    return true;
}

static bool check_speed_changes(rp_findings *findings, double tolerance_s, rp_error *err)
{
    const rp_level *level = findings->level;
    for (size_t i = 0; i < level->runner.changes.count; i++) {
        const rp_speed_change *change = &level->runner.changes.items[i];
        dispute found =
            change->disagrees ? dispute_of(level, change->anchor, change->at, change->stated) : (dispute){0};
        if (fabs(found.error_s) <= tolerance_s)
            continue;
        rp_finding finding = rp_finding_at(RP_CHECK_POSITION, change->at.time_s);
        finding.member = "runner";
        describe(&finding, change->anchor, &found, "a speed change's ");
        return report_one(findings, &finding, &found, NULL, false, err); /* the later ones follow from it */
    }
    return true;
}

static bool check_tempo(rp_findings *findings, double tolerance_s, rp_error *err)
{
    const rp_tempo_map *tempo = &findings->level->tempo;
    for (size_t i = 1; i < tempo->count; i++) {
        const rp_tempo_segment *segment = &tempo->items[i];
        if (fabs(segment->misstated_s) <= tolerance_s)
            continue;
        dispute found = {RP_ANCHOR_TIME,
                         segment->misstated_s,
                         false,
                         {segment->beat, segment->time_s, 0},
                         {segment->beat, segment->time_s + segment->misstated_s, 0}};
        rp_finding finding = rp_finding_at(RP_CHECK_POSITION, segment->time_s);
        finding.member = "tempo";
        rp_text_printf(&finding.message, "tempo[%zu].", i);
        describe(&finding, RP_ANCHOR_BEAT, &found, "");
        rp_text_add(&finding.message, "; a later segment's time follows from the tempos before it");
        rp_findings_write_fix(findings, &finding.fix, "rp-respeed", NULL);
        return rp_findings_add(findings, &finding, err);
    }
    return true;
}

bool rp_check_positions(rp_checking *checking, rp_error *err)
{
    rp_findings *findings = checking->findings;
    double tolerance_s = checking->settings->tolerance_ms / 1000;
    tally all = count_disputes(findings);
    if (fabs(all.worst_dispute.error_s) > tolerance_s && has_one_cause(&all, findings->level))
        return report_all(findings, &all, err);
    return check_tempo(findings, tolerance_s, err) && check_speed_changes(findings, tolerance_s, err) &&
           check_events(findings, tolerance_s, err);
}
