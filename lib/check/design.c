/* empty-level and no-checkpoint: is there something to play, and does a fall cost little of it? */
#include "check/checks.h"

#include "base/number.h"
#include "level/mark.h"

#include <math.h>

#define LONGEST_WITHOUT_CHECKPOINT_S 30
/* Those that the fix adds. Going to bar lines must not take them further apart than the longest. */
#define CHECKPOINT_EVERY_S 20
#define LONGEST_BAR_S 8
#define FIRST_BLOCK_S "2"

/* A designer's level of cues alone may be meant to time an engine's effects. */
static bool is_content(const rp_event *event)
{
    return event->kind != RP_KIND_CHECKPOINT && event->kind != RP_KIND_PROP && !rp_event_is_lock(event) &&
           (event->kind != RP_KIND_CUE || !rp_event_is_generated(event));
}

bool rp_check_empty(rp_checking *checking, rp_error *err)
{
    const rp_level *level = checking->level;
    rp_findings *findings = checking->findings;
    /* A level that is being edited starts so; and one whose events were all set aside is told that. */
    if (checking->settings->is_quick || level->aside.count > 0)
        return true;
    for (size_t i = 0; i < level->events.count; i++) {
        if (is_content(&level->events.items[i]))
            return true;
    }
    rp_finding finding = rp_finding_at(RP_CHECK_EMPTY_LEVEL, NAN);
    rp_text_add(&finding.message, level->events.count ? "there is nothing to play" : "there are no events");
    bool is_heard = level->tempo.count > 0 && level->analysis.onsets.count > 0;
    if (!is_heard && level->audio.path)
        rp_findings_write_fix(findings, &finding.fix, "rp-beats", NULL);
    if (is_heard || level->audio.path)
        rp_findings_write_fix(findings, &finding.fix, "rp-place", "--auto", NULL);
    else
        rp_findings_write_fix(findings, &finding.fix, "rp-place", "--time", FIRST_BLOCK_S, NULL);
    return rp_findings_add(findings, &finding, err);
}

/* The beats of a bar, if bars are short enough all the way to put checkpoints on; else 0. */
static double bar_beats(const rp_tempo_map *tempo, double from_s, double to_s)
{
    if (tempo->count == 0)
        return 0;
    const rp_tempo_segment *first = rp_tempo_segment_at(tempo, rp_tempo_beat(tempo, from_s));
    for (const rp_tempo_segment *segment = first;
         segment < tempo->items + tempo->count && (segment == first || segment->time_s < to_s); segment++) {
        if (first->grid_meter * 60 / segment->bpm + segment->stop_s + segment->delay_s > LONGEST_BAR_S)
            return 0;
    }
    return first->grid_meter;
}

static bool check_stretch(rp_findings *findings, const rp_event *opening, double to_s, rp_error *err)
{
    double from_s = opening ? opening->at.time_s : to_s, length_s = to_s - from_s;
    if (!(length_s > LONGEST_WITHOUT_CHECKPOINT_S))
        return true;
    rp_finding finding = rp_finding_about(RP_CHECK_NO_CHECKPOINT, opening);
    rp_text_printf(&finding.message, "%s s of play follow with no checkpoint, up to %s; expected at most %d",
                   rp_decimal(length_s, 1).text, rp_clock(to_s, 1).text, LONGEST_WITHOUT_CHECKPOINT_S);
    rp_finding_add_figure(&finding, "length", rp_round(length_s, 3));
    double parts = ceil(length_s / CHECKPOINT_EVERY_S),
           meter = bar_beats(&findings->level->tempo, from_s, to_s);
    rp_findings_open_fix(findings, &finding.fix, "rp-place");
    rp_text_printf(&finding.fix, " --type checkpoint --time %s",
                   rp_decimal(from_s + length_s / parts, 1).text);
    if (parts > 2)
        rp_text_printf(&finding.fix, " --every %s --count %.0f", rp_decimal(length_s / parts, 3).text,
                       parts - 1);
    if (meter > 0)
        rp_fix_add_option(&finding.fix, "--snap", rp_decimal(meter, RP_TIME_DECIMALS).text);
    rp_findings_close_fix(findings, &finding.fix);
    return rp_findings_add(findings, &finding, err);
}

/* A stretch opens at a checkpoint or the first move, and lasts until its last move starts. */
bool rp_check_checkpoints(rp_checking *checking, rp_error *err)
{
    const rp_events *events = &checking->level->events;
    const rp_event *opening = NULL;
    double last_s = -INFINITY;
    for (size_t i = 0; i < events->count; i++) {
        const rp_event *event = &events->items[i];
        bool is_in_song =
            !(checking->duration_s > 0 && event->at.time_s > checking->duration_s) && event->at.time_s >= 0;
        if (event->kind == RP_KIND_CHECKPOINT) {
            if (!check_stretch(checking->findings, opening, last_s, err))
                return false;
            opening = event;
        } else if (rp_kind_is_played(event->kind) && is_in_song) {
            opening = opening ? opening : event;
            last_s = event->at.time_s;
        }
    }
    return check_stretch(checking->findings, opening, last_s, err);
}
