/* stale-fracture: does what was baked still show the fight that the level describes? */
#include "check/checks.h"

#include "base/number.h"
#include "fight/baked.h"

#include <math.h>

/* The first break that is no longer at its baked time says most about what has happened. */
static void explain(rp_finding *finding, const rp_level *level, const rp_fight *fight)
{
    size_t breaks = 0;
    for (size_t i = 0; i < fight->attacks.count; i++) {
        const rp_attack *attack = &fight->attacks.items[i];
        double baked_s = attack->blow.breaks && breaks < level->fracture.breaks.count
                             ? level->fracture.breaks.items[breaks++].time_s
                             : NAN;
        if (fabs(baked_s - attack->time_s) >= 1e-3 && fabs(baked_s) <= RP_MAX_TIME_S) {
            finding->time_s = attack->time_s;
            rp_text_printf(
                &finding->message, "\"%s\" now breaks off here, but the baked fight has that break at %s",
                fight->bosses.items[attack->boss].fighter.body->parts.items[attack->blow.part].name,
                rp_clock(baked_s, 3).text);
            return;
        }
    }
    rp_text_add(&finding->message,
                "the fight was baked before a change to the speed, the timing, a strike, a body or a weapon");
}

static void write_fix(const rp_findings *findings, rp_text *fix)
{
    double fps = findings->level->fracture.fps;
    rp_findings_open_fix(findings, fix, "rp-fracture");
    if (fps >= RP_FRACTURE_MIN_FPS && fps < RP_FRACTURE_MAX_FPS)
        rp_fix_add_option(fix, "--fps", rp_shortest(fps).text);
    rp_findings_close_fix(findings, fix);
}

bool rp_check_stale_fracture(rp_checking *checking, rp_error *err)
{
    rp_findings *findings = checking->findings;
    const rp_level *level = findings->level;
    if (!level->fracture.digest || !rp_findings_want(findings, RP_CHECK_STALE_FRACTURE, NULL))
        return true;
    rp_fight fight;
    bool is_fresh = false;
    bool is_known = rp_fight_plan(&fight, level, err) && rp_baked_is_fresh(level, &fight, &is_fresh, err);
    bool ok = is_known || !err->out_of_memory;
    if (ok && !is_fresh) {
        rp_finding finding = rp_finding_at(RP_CHECK_STALE_FRACTURE, NAN);
        finding.member = RP_FRACTURE_MEMBER;
        if (is_known) {
            explain(&finding, level, &fight);
            write_fix(findings, &finding.fix);
        } else {
            rp_text_printf(&finding.message, "the baked fight cannot be checked: %s", err->message);
        }
        ok = rp_findings_add(findings, &finding, err);
    }
    rp_fight_clear(&fight);
    return ok;
}
