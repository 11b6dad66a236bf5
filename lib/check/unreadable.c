/* unreadable: can the player see each event coming, and tell it from the next? The rules know only time, so
 * the proof cannot say. The measure is a screen of 1280 by 720 game units. */
#include "check/checks.h"

#include "base/memory.h"
#include "base/number.h"
#include "check/streak.h"
#include "level/course.h"

#include <math.h>

#define SCREEN_WIDTH 1280
#define SCREEN_HEIGHT 720
#define LEAST_SIGHT_S 0.4
#define FASTEST (SCREEN_WIDTH / LEAST_SIGHT_S)
#define LEAST_APART 22 /* half a block */
#define SLOWEST 90     /* below it, presses a quarter of a second apart would hide one another */
#define MENDED_STEP 300

/* A stretch of one speed. */
typedef struct leg {
    double factor;
    double slowest; /* that keeps its events apart; 0 if it has nothing to press */
} leg;

typedef struct reading {
    rp_findings *findings;
    rp_course course;
    leg *legs;               /* the first, and one for each change of speed */
    const rp_piece **fronts; /* for each event, the piece that hides it even at the usual speed; or NULL */
    bool leaves_clashes;     /* to `unbeatable` or `tempo-drift`, which was found */
} reading;

/* Pieces hide only their like: blocks and holds, or what is jumped from. Otherwise -1. */
static int look_of(const rp_piece *piece)
{
    if (rp_kind_has_color(piece->kind))
        return 0;
    return rp_kind_is_leap(piece->kind) && rp_kinds[piece->kind].layout == RP_LAYOUT_CENTERED ? 1 : -1;
}

static void measure(reading *r)
{
    const rp_level *level = r->findings->level;
    const rp_piece *fronts[2] = {NULL, NULL};
    rp_us held_us[RP_COLOR_COUNT] = {-RP_FOREVER_US, -RP_FOREVER_US, -RP_FOREVER_US, -RP_FOREVER_US};
    for (size_t i = 0; i <= level->runner.changes.count; i++)
        r->legs[i].factor = i > 0 ? level->runner.changes.items[i - 1].factor : 1;
    for (size_t i = 0, at = 0; i < r->course.pieces.count; i++) {
        const rp_piece *piece = &r->course.pieces.items[i];
        if (!rp_kind_is_pressed(piece->kind) ||
            !rp_findings_want(r->findings, RP_CHECK_UNREADABLE, piece->event))
            continue;
        while (at < level->runner.changes.count && level->runner.changes.items[at].at.time_s < piece->time_s)
            at++;
        r->legs[at].slowest = fmax(r->legs[at].slowest, SLOWEST);
        int look = look_of(piece);
        /* What a hold strikes needs no press, and so need not be seen. */
        bool is_struck = look == 0 && piece->time_us <= held_us[piece->color];
        if (rp_kind_is(piece->kind, RP_JUDGING_HOLD))
            held_us[piece->color] = rp_us_max(held_us[piece->color], piece->until_us);
        if (look < 0 || is_struck)
            continue;
        double needed = fronts[look] ? LEAST_APART / (piece->time_s - fronts[look]->time_s) : 0;
        if (!fronts[look] || needed <= RP_DEFAULT_SPEED)
            r->legs[at].slowest = fmax(r->legs[at].slowest, needed);
        else if (piece->x - fronts[look]->x < LEAST_APART)
            r->fronts[piece->event - level->events.items] = fronts[look];
        fronts[look] = piece;
    }
}

static bool suits(const leg *l, double base_speed)
{
    double speed = l->factor * base_speed;
    return l->slowest == 0 || (speed >= l->slowest && speed <= FASTEST);
}

static void write_speed_fix(const reading *r, rp_text *fix)
{
    const rp_runner *runner = &r->findings->level->runner;
    double speed = runner->speed;
    for (size_t i = 0; i <= runner->changes.count; i++) {
        if (!suits(&r->legs[i], runner->speed) && suits(&r->legs[i], RP_DEFAULT_SPEED))
            speed = RP_DEFAULT_SPEED;
    }
    rp_findings_open_fix(r->findings, fix, "rp-respeed");
    if (speed != runner->speed)
        rp_fix_add_option(fix, "--speed", rp_decimal(speed, 0).text);
    for (size_t i = 0; i < runner->changes.count; i++) {
        const rp_speed_change *change = &runner->changes.items[i];
        if (!suits(&r->legs[i + 1], speed))
            rp_text_printf(fix, " --change=%s%s%s=%s", change->anchor == RP_ANCHOR_X ? "x" : "",
                           rp_decimal(rp_point_get(change->at, change->anchor), RP_TIME_DECIMALS).text,
                           (const char *[]){"b", "s", ""}[change->anchor],
                           rp_decimal(RP_DEFAULT_SPEED / speed, RP_TIME_DECIMALS).text);
    }
    rp_findings_close_fix(r->findings, fix);
}

/* One finding, at the first stretch that is wrong, whose fix mends them all. */
static bool check_speed(const reading *r, rp_error *err)
{
    const rp_runner *runner = &r->findings->level->runner;
    size_t at = 0;
    while (at <= runner->changes.count && suits(&r->legs[at], runner->speed))
        at++;
    if (at > runner->changes.count)
        return true;
    double speed = r->legs[at].factor * runner->speed;
    rp_finding finding =
        rp_finding_at(RP_CHECK_UNREADABLE, at > 0 ? runner->changes.items[at - 1].at.time_s : NAN);
    finding.member = "runner";
    rp_text_printf(&finding.message, "at a speed of %s, ", rp_decimal(speed, 3).text);
    if (speed > FASTEST)
        rp_text_printf(&finding.message,
                       "an event crosses the screen in %.0f ms; expected a speed of at most %.0f",
                       1000 * SCREEN_WIDTH / speed, FASTEST);
    else
        rp_text_printf(&finding.message,
                       "events crowd together and hide one another; expected a speed of at least %.0f",
                       ceil(r->legs[at].slowest));
    rp_finding_add_figure(&finding, "speed", rp_round(speed, 3));
    write_speed_fix(r, &finding.fix);
    return rp_findings_add(r->findings, &finding, err);
}

static const rp_piece *front_of(const reading *r, const rp_event *event)
{
    return r->fronts[event - r->findings->level->events.items];
}

/* What cannot be played either is left to that finding. */
static rp_judgement judge_hidden(const void *context, const rp_event *event)
{
    const reading *r = context;
    const rp_piece *front = front_of(r, event);
    if (!front || r->leaves_clashes || !rp_findings_want(r->findings, RP_CHECK_UNBEATABLE, event) ||
        !rp_findings_want(r->findings, RP_CHECK_UNBEATABLE, front->event))
        return RP_EXEMPT;
    return RP_FAILS;
}

static void describe_hidden(const void *context, rp_streak streak, const rp_findings *findings,
                            rp_finding *finding)
{
    const rp_piece *front = front_of(context, finding->event);
    rp_text_printf(&finding->message, "is hidden by the %s %s, only %s ms before it", front->type, front->id,
                   rp_decimal(1000 * (finding->time_s - front->time_s), 1).text);
    rp_streak_write_fix(streak, findings, &finding->fix, "--remove", NULL, NULL);
}

static double closing_speed(const rp_level *level, const rp_event *event)
{
    return fabs(rp_runner_speed_at(&level->runner, event->at.time_s) -
                rp_event_traits(level, event).velocity);
}

static rp_judgement judge_rush(const void *level, const rp_event *event)
{
    bool rushes = rp_kind_has(event->kind, RP_MEMBER_VELOCITY) && rp_event_member(level, event, "velocity") &&
                  closing_speed(level, event) > FASTEST &&
                  rp_runner_speed_at(&((const rp_level *)level)->runner, event->at.time_s) <= FASTEST;
    return rushes ? RP_FAILS : RP_EXEMPT;
}

static void describe_rush(const void *level, rp_streak streak, const rp_findings *findings,
                          rp_finding *finding)
{
    double speed = closing_speed(level, finding->event);
    rp_text_printf(&finding->message,
                   "moves so fast that it crosses the screen in %.0f ms; expected %.0f or more",
                   1000 * SCREEN_WIDTH / speed, 1000 * LEAST_SIGHT_S);
    rp_finding_add_figure(finding, "speed", rp_round(speed, 3));
    rp_streak_write_fix(streak, findings, &finding->fix, "--edit", "--set", "velocity=0");
}

/* It follows the ground as the fixes would leave it, so that the way back down is no second fault. */
static bool check_heights(const reading *r, double jump_height, rp_error *err)
{
    double z = 0;
    for (size_t i = 0; i < r->course.rises.count; i++) {
        const rp_piece *rise = &r->course.pieces.items[r->course.rises.items[i]];
        double step = (!isnan(rise->height) ? rise->height : z == 0 ? jump_height : 0) - z;
        bool is_steep =
            fabs(step) > SCREEN_HEIGHT && rp_findings_want(r->findings, RP_CHECK_UNREADABLE, rise->event);
        z += is_steep ? copysign(MENDED_STEP, step) : step;
        if (!is_steep)
            continue;
        rp_finding finding = rp_finding_about(RP_CHECK_UNREADABLE, rise->event);
        rp_text_printf(&finding.message,
                       "%s %s units, so what follows is off the screen; expected at most %d",
                       step > 0 ? "climbs" : "drops", rp_decimal(fabs(step), 1).text, SCREEN_HEIGHT);
        rp_finding_add_figure(&finding, "step", rp_round(step, 3));
        rp_findings_open_fix(r->findings, &finding.fix, "rp-place");
        rp_fix_add_option(&finding.fix, "--edit", rise->id);
        rp_text_printf(&finding.fix, " --set height=%s", rp_decimal(z, 3).text);
        rp_findings_close_fix(r->findings, &finding.fix);
        if (!rp_findings_add(r->findings, &finding, err))
            return false;
    }
    return true;
}

static bool check_jumps_and_heights(const reading *r, rp_error *err)
{
    double jump_height = r->course.rules.jump_height, usual = rp_rules_defaults().jump_height;
    if (jump_height <= SCREEN_HEIGHT)
        return check_heights(r, jump_height, err);
    rp_finding finding = rp_finding_at(RP_CHECK_UNREADABLE, NAN);
    finding.member = "rules";
    rp_text_printf(&finding.message, "a jump of %s units leaves the screen; expected at most %d",
                   rp_decimal(jump_height, 1).text, SCREEN_HEIGHT);
    rp_findings_open_fix(r->findings, &finding.fix, "rp-place");
    rp_text_printf(&finding.fix, " --rule jump_height=%.0f", usual);
    rp_findings_close_fix(r->findings, &finding.fix);
    return rp_findings_add(r->findings, &finding, err) && check_heights(r, usual, err);
}

bool rp_check_readable(rp_checking *checking, rp_error *err)
{
    const rp_level *level = checking->level;
    rp_findings *findings = checking->findings;
    if (!rp_findings_want(findings, RP_CHECK_UNREADABLE, NULL))
        return true;
    reading r = {.findings = findings,
                 .leaves_clashes =
                     rp_findings_have(findings, RP_CHECK_UNBEATABLE) || checking->drift.mended.count > 0};
    bool ok = rp_course_build(&r.course, level, err) &&
              (r.legs = rp_alloc(level->runner.changes.count + 1, sizeof *r.legs, err)) &&
              (r.fronts = rp_alloc(level->events.count + 1, sizeof(const rp_piece *), err));
    if (ok)
        measure(&r);
    ok = ok && check_speed(&r, err) && check_jumps_and_heights(&r, err) &&
         rp_check_events(findings, &(rp_event_check){RP_CHECK_UNREADABLE, judge_rush, describe_rush, level},
                         err) &&
         rp_check_events(findings, &(rp_event_check){RP_CHECK_UNREADABLE, judge_hidden, describe_hidden, &r},
                         err);
    free(r.legs);
    free(r.fronts);
    rp_course_clear(&r.course);
    return ok;
}
