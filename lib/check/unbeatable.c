/* unbeatable: the first place that cannot be passed. An event that allows it is taken to be meant so, and
 * the search goes on past it. */
#include "check/checks.h"

#include "base/number.h"
#include "fight/fight.h"
#include "solve/search.h"

static void name_piece(rp_text *text, const rp_piece *piece)
{
    if (piece->low)
        rp_text_add(text, "low ");
    if (rp_kind_has_color(piece->kind))
        rp_text_printf(text, "%s ", rp_color_names[piece->color]);
    rp_text_add(text, piece->type);
}

static void name_other(rp_text *text, const rp_piece *piece)
{
    rp_text_add(text, "the ");
    name_piece(text, piece);
    rp_text_printf(text, " %s at %s", piece->id, rp_clock(piece->time_s, 3).text);
}

static void name_others(rp_text *text, const rp_course *course, const rp_clash *clash)
{
    for (size_t i = 0; i < clash->other_count; i++) {
        rp_text_add(text, i == 0 ? "" : i + 1 < clash->other_count ? ", " : " and ");
        name_other(text, &course->pieces.items[clash->others[i]]);
    }
}

static void explain_haste(rp_text *text, const rp_course *course, const rp_clash *clash, const char *rule,
                          double seconds)
{
    rp_text_add(text, " comes too soon after ");
    name_others(text, course, clash);
    rp_text_printf(text, ": %s %s ms", rule, rp_decimal(1000 * seconds, 3).text);
}

static void explain(rp_text *text, const rp_course *course, const rp_clash *clash)
{
    const rp_piece *piece = &course->pieces.items[clash->piece];
    const rp_piece *other = clash->other_count > 0 ? &course->pieces.items[clash->others[0]] : piece;
    rp_text_add(text, "this ");
    name_piece(text, piece);
    rp_text_add(text, piece->low ? " cannot be jumped, and" : "");
    switch (clash->reason) {
    case RP_CLASH_INSIDE_HOLD:
        rp_text_add(text, " is inside ");
        name_other(text, other);
        rp_text_printf(text, ", which keeps the action down, in its colour, until %s",
                       rp_clock(other->end_s, 3).text);
        break;
    case RP_CLASH_COLOR_CHANGE:
        explain_haste(text, course, clash, "a change of colour takes", course->rules.color_change_s);
        break;
    case RP_CLASH_PRESS_RATE:
        explain_haste(text, course, clash, "the least time between presses is",
                      course->rules.press_interval_s);
        break;
    case RP_CLASH_LANDING:
        rp_text_add(text, " leaves no ground to take off from: the runner lands in it after ");
        name_others(text, course, clash);
        break;
    case RP_CLASH_GAP_TOO_LONG:
        rp_text_printf(text,
                       " is too long: a jump lasts at most %s beats (rules.max_jump_beats), and lands in it",
                       rp_decimal(course->rules.max_jump_beats, 3).text);
        break;
    case RP_CLASH_SHORT_BOUNCE:
        rp_text_add(text, " cannot be crossed: the bounce off ");
        name_other(text, other);
        rp_text_printf(text, " comes down in it at %s, where there is no enemy",
                       rp_clock(rp_us_to_s(other->landing_us), 3).text);
        break;
    case RP_CLASH_UNDER_BAR:
        rp_text_add(text, " overlaps ");
        name_other(text, other);
        rp_text_add(text, ": the runner cannot slide in the air");
        break;
    }
}

static bool list_events(rp_finding *finding, const rp_course *course, const rp_clash *clash, rp_error *err)
{
    static const char *const reasons[] = {"inside-hold",  "color-change", "press-rate", "landing",
                                          "gap-too-long", "short-bounce", "under-bar"};
    if (!rp_object_put(&finding->details, "reason", rp_value_of_text(reasons[clash->reason]), err) ||
        !rp_object_put(&finding->details, "clashes_with", rp_value_new(RP_VALUE_LIST), err))
        return false;
    for (size_t i = 0; i < clash->other_count; i++) {
        const char *id = course->pieces.items[clash->others[i]].id;
        if (!rp_list_add(rp_object_get(finding->details, "clashes_with"), rp_value_of_text(id), err))
            return false;
    }
    return true;
}

static bool report(rp_findings *findings, const rp_course *course, const rp_clash *clash, rp_error *err)
{
    const rp_event *event = course->pieces.items[clash->piece].event;
    rp_finding finding = rp_finding_about(RP_CHECK_UNBEATABLE, event);
    explain(&finding.message, course, clash);
    rp_findings_write_fix(findings, &finding.fix, "rp-place", "--remove", event->id, NULL);
    if (clash->reason == RP_CLASH_SHORT_BOUNCE) {
        const rp_piece *enemy = &course->pieces.items[clash->others[0]];
        finding.alternative_does = "add an enemy";
        rp_findings_open_fix(findings, &finding.alternative, "rp-place");
        rp_fix_add_option(&finding.alternative, "--type", enemy->type);
        double landing_s = rp_us_to_s(enemy->landing_us);
        bool has_beat = enemy->event->anchor == RP_ANCHOR_BEAT;
        double place =
            has_beat ? rp_tempo_tidy(&course->tempo, rp_tempo_beat(&course->tempo, landing_s)) : landing_s;
        rp_fix_add_option(&finding.alternative, has_beat ? "--beat" : "--time",
                          rp_decimal(place, RP_TIME_DECIMALS).text);
        rp_findings_close_fix(findings, &finding.alternative);
    } else if (clash->reason == RP_CLASH_GAP_TOO_LONG) {
        finding.alternative_does = "shorten it";
        rp_findings_write_fix(findings, &finding.alternative, "rp-place", "--edit", event->id, "--length",
                              rp_decimal(course->rules.max_jump_beats, RP_TIME_DECIMALS).text, NULL);
    } else if (clash->other_count > 0) {
        finding.alternative_does = "remove the other";
        rp_findings_write_fix(findings, &finding.alternative, "rp-place", "--remove",
                              course->pieces.items[clash->others[0]].id, NULL);
    }
    bool listed = list_events(&finding, course, clash, err);
    return rp_findings_add(findings, &finding, err) && listed;
}

static bool is_wanted(const rp_findings *findings, const rp_course *course, const rp_clash *clash)
{
    bool wanted = rp_findings_want(findings, RP_CHECK_UNBEATABLE, course->pieces.items[clash->piece].event);
    for (size_t i = 0; wanted && i < clash->other_count; i++)
        wanted =
            rp_findings_want(findings, RP_CHECK_UNBEATABLE, course->pieces.items[clash->others[i]].event);
    return wanted;
}

static bool report_first_clash(rp_findings *findings, const rp_course *course, rp_error *err)
{
    rp_search search = {0};
    bool ok = rp_search_run(&search, course, rp_us_from_s(course->start_s), 0, true, err);
    size_t first = 0;
    while (ok && first < search.clashes.count && !is_wanted(findings, course, &search.clashes.items[first]))
        first++;
    if (ok && first < search.clashes.count)
        ok = report(findings, course, &search.clashes.items[first], err);
    rp_search_clear(&search);
    return ok;
}

/* What the right tempo alone would mend is left to tempo-drift. */
static bool prove_at_tempo(const rp_level *level, const rp_tempo_map *tempo, bool *beatable, rp_error *err)
{
    rp_level mended;
    if (!rp_level_copy(&mended, level, err))
        return false;
    rp_course course = {0};
    rp_proof proof = {0};
    rp_tempo_clear(&mended.tempo);
    bool ok = rp_tempo_copy(&mended.tempo, tempo, err) && rp_level_follow_anchors(&mended, err) &&
              rp_fight_course(&course, &mended, false, err) && rp_prove(&proof, &course, course.start_s, err);
    *beatable = proof.beatable;
    rp_proof_clear(&proof);
    rp_course_clear(&course);
    rp_level_clear(&mended);
    return ok;
}

bool rp_check_unbeatable(rp_checking *checking, rp_error *err)
{
    rp_proof *proof = &checking->verdict->proof;
    const rp_tempo_map *mended = &checking->drift.mended;
    rp_course course;
    bool ok = rp_fight_course(&course, checking->level, false, err) &&
              (checking->settings->is_quick || rp_prove(proof, &course, course.start_s, err));
    if (ok && proof->beatable && proof->tightest_piece != RP_NO_PIECE)
        checking->verdict->tightest = course.pieces.items[proof->tightest_piece].event;
    if (ok && proof->beatable && !proof->all_coins)
        checking->verdict->lost_coin = course.pieces.items[proof->lost_coin].event;
    bool passes = proof->beatable || !rp_findings_want(checking->findings, RP_CHECK_UNBEATABLE, NULL);
    ok = ok && (passes || mended->count == 0 || prove_at_tempo(checking->level, mended, &passes, err)) &&
         (passes || report_first_clash(checking->findings, &course, err));
    rp_course_clear(&course);
    return ok;
}
