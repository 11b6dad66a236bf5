#include "check/timing.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>

typedef struct yardstick {
    const rp_analysis *analysis;
    rp_fit fit;
    const rp_alignment *alignment;
} yardstick;

static bool add_error(rp_timing *timing, const yardstick *by, double time_s, double onset_s, rp_error *err)
{
    const rp_excerpt *excerpt = by->alignment ? rp_alignment_excerpt_at(by->alignment, onset_s) : NULL;
    if (by->alignment && !excerpt)
        return true;
    double sounds_s = excerpt ? rp_alignment_time_s(by->alignment, excerpt, onset_s) : onset_s;
    return RP_APPEND(timing, ((rp_timing_error){time_s, 1000 * (time_s - sounds_s)}), err);
}

static bool measure_events(rp_timing *timing, const rp_events *events, const yardstick *by, rp_error *err)
{
    for (size_t i = 0; i < events->count; i++) {
        const rp_event *event = &events->items[i];
        if (!rp_kind_is_played(event->kind))
            continue;
        double expected_s = rp_fit_time_s(by->fit, event->at.time_s);
        double onset_s = rp_analysis_nearest_onset(by->analysis, expected_s)->time_s;
        if (fabs(onset_s - expected_s) > RP_GROOVE_REACH_S)
            timing->unmeasured_count++;
        else if (!add_error(timing, by, event->at.time_s, onset_s, err))
            return false;
    }
    return true;
}

static bool measure_beats(rp_timing *timing, const rp_tempo_map *tempo, const yardstick *by, rp_error *err)
{
    timing->is_of_beats = true;
    for (size_t i = 0; tempo->count > 0 && i < by->analysis->onsets.count; i++) {
        const rp_onset *onset = &by->analysis->onsets.items[i];
        double beat = rp_tempo_beat(tempo, (onset->time_s - by->fit.offset_s) / by->fit.ratio);
        double time_s = rp_tempo_time_s(tempo, rp_tempo_snap(tempo, beat, 1)),
               expected_s = rp_fit_time_s(by->fit, time_s);
        if (fabs(onset->time_s - expected_s) <= RP_GROOVE_REACH_S / 2 &&
            rp_analysis_nearest_onset(by->analysis, expected_s) == onset &&
            !add_error(timing, by, time_s, onset->time_s, err))
            return false;
    }
    return true;
}

static bool summarise(rp_timing *timing, rp_error *err)
{
    double *errors_ms = rp_alloc(timing->count, sizeof *errors_ms, err);
    if (!errors_ms)
        return false;
    timing->worst = timing->items[0];
    for (size_t i = 0; i < timing->count; i++) {
        errors_ms[i] = timing->items[i].error_ms;
        timing->worst = fabs(errors_ms[i]) > fabs(timing->worst.error_ms) ? timing->items[i] : timing->worst;
    }
    rp_sort(errors_ms, timing->count, sizeof *errors_ms, rp_compare_doubles);
    timing->median_ms = (errors_ms[timing->count / 2] + errors_ms[(timing->count - 1) / 2]) / 2;
    free(errors_ms);
    return true;
}

bool rp_timing_measure(rp_timing *timing, const rp_level *level, const rp_analysis *analysis, rp_fit fit,
                       const rp_alignment *alignment, rp_error *err)
{
    const yardstick by = {analysis, fit, alignment};
    return measure_events(timing, &level->events, &by, err) &&
           (timing->count > 0 || measure_beats(timing, &level->tempo, &by, err)) &&
           (timing->count == 0 || summarise(timing, err));
}

void rp_timing_clear(rp_timing *timing)
{
    free(timing->items);
    *timing = (rp_timing){0};
}
