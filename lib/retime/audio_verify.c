#include "retime/audio_verify.h"

#include "base/memory.h"

#include <math.h>

enum { LEAST_MISSES = 6 }; /* fewer are lost to a new layer or a filter */

static const double JOINT_REACH_S = 0.1, ONSET_SPAN_S = 0.02;
static const double LEAST_STRENGTH = 0.15;

static bool is_heard(const rp_alignment *alignment, const rp_analysis *fresh, double old_s, double new_s)
{
    const rp_onset *nearest = rp_analysis_nearest_onset(fresh, new_s);
    return (nearest && fabs(nearest->time_s - new_s) < RP_SAME_ONSET_S) ||
           rp_alignment_echo_at(alignment, old_s) == RP_ECHO_HEARD;
}

/* For an onset that is not heard. Beside a cut it has gone with the cut; beside another joint it may be on
 * either side. */
static bool mend_joint(rp_alignment *alignment, rp_excerpt *excerpt, double old_s, rp_error *err)
{
    rp_old_span onset = {old_s - ONSET_SPAN_S, old_s + ONSET_SPAN_S};
    bool opens = excerpt->start_s > 0 && old_s < excerpt->start_s + JOINT_REACH_S;
    bool closes = excerpt->end_s < alignment->old_duration_s && old_s > excerpt->end_s - JOINT_REACH_S;
    if (opens == closes)
        return true;
    if (rp_alignment_excerpt_at(alignment,
                                opens ? excerpt->start_s - JOINT_REACH_S : excerpt->end_s + JOINT_REACH_S))
        return RP_APPEND(&alignment->doubts, onset, err);
    if (opens)
        excerpt->start_s = onset.end_s;
    else
        excerpt->end_s = onset.start_s;
    return true;
}

/* Where the tempo is even, the music on both sides of a run of misses vouches for it. */
static bool is_even(const rp_time_map *map, rp_old_span span)
{
    return map->count == 2 || rp_time_map_line_at(map, span.start_s - 1).at.old_s ==
                                  rp_time_map_line_at(map, span.end_s + 1).at.old_s;
}

static bool verify_excerpt(rp_alignment *alignment, rp_excerpt *excerpt, const rp_analysis *old,
                           const rp_analysis *fresh, rp_error *err)
{
    const rp_onset *onsets = old->onsets.items;
    const rp_time_map *map = rp_alignment_map(alignment, excerpt);
    rp_old_span unheard = {excerpt->start_s, excerpt->end_s};
    size_t misses = 0;
    for (size_t i = rp_count_below(onsets, old->onsets.count, sizeof *onsets, offsetof(rp_onset, time_s),
                                   excerpt->start_s);
         i < old->onsets.count && onsets[i].time_s < excerpt->end_s; i++) {
        double old_s = onsets[i].time_s;
        if (is_heard(alignment, fresh, old_s, rp_time_map_new_s(map, old_s))) {
            unheard.end_s = old_s - ONSET_SPAN_S;
            if (misses >= LEAST_MISSES && !is_even(map, unheard) &&
                !RP_APPEND(&alignment->doubts, unheard, err))
                return false;
            unheard = (rp_old_span){old_s + ONSET_SPAN_S, excerpt->end_s};
            misses = 0;
            continue;
        }
        misses += onsets[i].strength > LEAST_STRENGTH;
        if (!mend_joint(alignment, excerpt, old_s, err))
            return false;
    }
    /* Nothing vouches for an ending, unless the files end together. */
    bool ends_alike =
        fabs(rp_time_map_new_s(map, alignment->old_duration_s) - alignment->new_duration_s) < RP_SAME_ONSET_S;
    return misses < LEAST_MISSES || ends_alike || RP_APPEND(&alignment->doubts, unheard, err);
}

bool rp_alignment_verify(rp_alignment *alignment, const rp_analysis *old, const rp_analysis *fresh,
                         rp_error *err)
{
    for (size_t i = 0; old->onsets.count > 0 && i < alignment->excerpts.count; i++) {
        if (!verify_excerpt(alignment, &alignment->excerpts.items[i], old, fresh, err))
            return false;
    }
    return true;
}
