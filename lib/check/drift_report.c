/* drift_report.c - a wrong grid in words, and as the options of rp-respeed that mend it. */
#include "check/checks.h"

#include "base/number.h"
#include "level/position.h"

#include <math.h>
#include <stdio.h>

enum { OFFSET_DECIMALS = 4, FEW_OPTIONS = 4 };

static const double NOTABLE_SHARE = 1e-3; /* a tempo that is out by less is named only if no other is */

static double bpm_at(const rp_tempo_map *map, double beat)
{
    return rp_tempo_segment_at(map, beat)->bpm;
}

static rp_digits exact(double value)
{
    return rp_decimal(value, RP_TIME_DECIMALS);
}

/* Whether --bpm, which leaves one bare segment, would lose nothing. */
static bool is_one_plain_tempo(const rp_tempo_map *own, const rp_tempo_map *mended)
{
    return own->count == 1 && own->items[0].beat == 0 && rp_fit_is_steady(mended);
}

/* Does to a copy what rp-respeed will do, in its order, so that no option is missing or needless. */
static bool add_tempo_options(rp_text *fix, const rp_tempo_map *own, const rp_tempo_map *mended,
                              rp_error *err)
{
    rp_tempo_map map;
    bool ok = rp_tempo_copy(&map, own, err);
    bool removes_all = rp_tempo_count_changes(own) > 2 * rp_tempo_count_changes(mended) + FEW_OPTIONS;
    if (ok && removes_all) {
        rp_fix_add_option(fix, "--remove-tempo", "all");
        rp_tempo_remove_changes(&map);
    }
    for (size_t i = 1; ok && !removes_all && i < own->count; i++) {
        const rp_tempo_segment *segment = rp_tempo_segment_at(mended, own->items[i].beat);
        if (own->items[i].bpm == own->items[i - 1].bpm || segment->bpm != segment[-1].bpm)
            continue;
        rp_fix_add_option(fix, "--remove-tempo", exact(segment->beat).text);
        rp_tempo_remove_change(&map, (size_t)(rp_tempo_segment_at(&map, segment->beat) - map.items));
    }
    for (size_t i = 0; ok && i < mended->count; i++) {
        const rp_tempo_segment *segment = &mended->items[i];
        if (bpm_at(&map, segment->beat) == segment->bpm)
            continue;
        char word[2 * sizeof(rp_digits)];
        snprintf(word, sizeof word, "%s=%s", exact(segment->beat).text, exact(segment->bpm).text);
        rp_fix_add_option(fix, "--tempo", word);
        ok = rp_tempo_change(&map, segment->beat, segment->bpm, err);
    }
    rp_tempo_clear(&map);
    return ok;
}

static bool write_fix(const rp_findings *findings, rp_text *fix, const rp_drift *drift, double offset_s,
                      rp_error *err)
{
    const rp_tempo_map *own = &findings->level->tempo, *mended = &drift->mended;
    if (drift->keeps_events && findings->level->audio.path) {
        rp_findings_write_fix(findings, fix, "rp-beats", NULL);
        return true;
    }
    bool is_plain = is_one_plain_tempo(own, mended);
    rp_findings_open_fix(findings, fix, "rp-respeed");
    if (is_plain || mended->items[0].time_s != own->items[0].time_s)
        rp_fix_add_option(fix, "--offset", exact(offset_s).text);
    if (is_plain && mended->items[0].bpm != own->items[0].bpm)
        rp_fix_add_option(fix, "--bpm", exact(mended->items[0].bpm).text);
    bool ok = is_plain || add_tempo_options(fix, own, mended, err);
    rp_findings_close_fix(findings, fix);
    return ok;
}

/* The first segment of the mended map whose tempo is new by more than a share, or NULL. */
static const rp_tempo_segment *first_change(const rp_tempo_map *own, const rp_tempo_map *mended, double share,
                                            size_t *count)
{
    const rp_tempo_segment *first = NULL, *last = NULL;
    *count = 0;
    for (const rp_tempo_segment *segment = mended->items; segment < mended->items + mended->count;
         segment++) {
        if (fabs(segment->bpm / bpm_at(own, segment->beat) - 1) <= share)
            continue;
        *count += !last || segment->bpm != last->bpm;
        first = first ? first : segment;
        last = segment;
    }
    return first;
}

bool rp_check_drift(rp_checking *checking, rp_error *err)
{
    rp_findings *findings = checking->findings;
    const rp_drift *drift = &checking->drift;
    const rp_tempo_map *own = &findings->level->tempo, *mended = &drift->mended;
    if (mended->count == 0)
        return true;
    size_t count;
    const rp_tempo_segment *change = first_change(own, mended, NOTABLE_SHARE, &count);
    change = change ? change : first_change(own, mended, 0, &count);
    double bpm = change ? change->bpm : bpm_at(mended, 0);
    double offset_s = rp_round(rp_tempo_time_s(mended, 0), OFFSET_DECIMALS);
    rp_finding finding = rp_finding_at(RP_CHECK_TEMPO_DRIFT, drift->from_s);
    rp_text *message = &finding.message;
    finding.member = "tempo";
    rp_text_printf(message, "the grid is %s%s ms %s; ",
                   change ? "past the tolerance from here, and up to " : "",
                   rp_decimal(1000 * fabs(drift->worst_s), 1).text, drift->worst_s < 0 ? "early" : "late");
    if (change)
        rp_text_printf(message, "from beat %s (%s) the music has %s BPM, not %s%s", exact(change->beat).text,
                       rp_bar_and_beat(own, change->beat).text, rp_decimal(bpm, 4).text,
                       rp_decimal(bpm_at(own, change->beat), 4).text,
                       count > 1 ? ", and later tempos differ too" : "");
    if (!change || fabs(rp_tempo_time_s(own, 0) - offset_s) > 0.001)
        rp_text_printf(message, "%sbeat 0 belongs at %s s", change ? ", and " : "", exact(offset_s).text);
    if (drift->keeps_events && findings->level->audio.path)
        rp_text_add(message, "; the events are on their sounds, so the fix keeps their times");
    rp_finding_add_figure(&finding, "bpm", bpm);
    rp_finding_add_figure(&finding, "offset", offset_s);
    rp_finding_add_figure(&finding, "error_ms", rp_round(1000 * drift->worst_s, 1));
    rp_finding_add_figure(&finding, "beat", change ? change->beat : 0);
    rp_findings_write_fix(findings, &finding.alternative, "rp-respeed", "--allow", "tempo-drift", NULL);
    finding.alternative_does = "keep this grid";
    bool ok = write_fix(findings, &finding.fix, drift, offset_s, err);
    return rp_findings_add(findings, &finding, err) && ok;
}
