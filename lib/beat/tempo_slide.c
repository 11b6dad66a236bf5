/* A sequencer's map starts at 0, and the recording wherever it was cut. If the tempo changes, the map then
 * has one place, which may be many beats away and so out of the reach of a repair. */
#include "beat/tempo_fit.h"

#include "base/number.h"
#include "sync/fit.h"

#include <math.h>

enum {
    BINS_A_SECOND = 200,
    REACH_S = 10,
    BINS = 2 * REACH_S * BINS_A_SECOND,
    PEAKS = 12,
    PEAK_BINS = 6,
    ROUNDS = 4
};

static const double DISTANCE_COST = 1; /* beats of evidence, for each second from the first onset */

/* Bin 0 is for a shift of `least_s`. */
static void vote(double *votes, const rp_tempo_map *map, const rp_evidence *evidence, double least_s)
{
    for (const rp_onset *onset = evidence->onsets; onset < evidence->onsets + evidence->count; onset++) {
        const double latest_s = onset->time_s - least_s;
        for (double time_s = latest_s - 2 * REACH_S; time_s < latest_s;) {
            const double line_s =
                rp_tempo_time_s(map, rp_tempo_next_line(map, rp_tempo_beat(map, time_s), 1));
            const double bin = floor((latest_s - line_s) * BINS_A_SECOND);
            for (int i = (int)rp_clamp(bin, 0, BINS); i < bin + 2 && i < BINS; i++)
                votes[i] += rp_fit_weight(onset);
            time_s = fmax(line_s, time_s) + (double)PEAK_BINS / BINS_A_SECOND;
        }
    }
}

/* Gives the highest bin, and empties those around it. */
static int take_peak(double *votes)
{
    int peak = 0;
    for (int i = 1; i < BINS; i++)
        peak = votes[i] > votes[peak] ? i : peak;
    for (int i = peak > PEAK_BINS ? peak - PEAK_BINS : 0; i <= peak + PEAK_BINS && i < BINS; i++)
        votes[i] = 0;
    return peak;
}

bool rp_tempo_shift(rp_tempo_map *shifted, const rp_tempo_map *map, const rp_evidence *evidence,
                    double shift_s, rp_error *err)
{
    rp_fit fit = {.ratio = 1, .offset_s = shift_s};
    for (int round = 0; round < ROUNDS; round++)
        fit.offset_s += rp_fit_residue(map, fit, evidence->onsets, evidence->count, 0, 0,
                                       round == 0 ? RP_FIT_WIDE_BLUR_S : RP_FIT_BLUR_S)
                            .offset_s;
    if (!rp_tempo_copy(shifted, map, err))
        return false;
    rp_error range;
    if (!rp_tempo_set_offset(shifted, rp_round(rp_tempo_time_s(map, 0) + fit.offset_s, 4), &range))
        rp_tempo_clear(shifted);
    return true;
}

bool rp_tempo_slide(rp_tempo_map *slid, const rp_tempo_map *map, const rp_evidence *evidence, double start_s,
                    rp_error *err)
{
    double votes[BINS] = {0}, best = -INFINITY;
    const double least_s = evidence->onsets[0].time_s - start_s - REACH_S;
    vote(votes, map, evidence, least_s);
    *slid = (rp_tempo_map){0};
    for (int i = 0; i < PEAKS; i++) {
        rp_tempo_map draft;
        const double shift_s =
            i == 0 ? least_s + REACH_S : least_s + (double)take_peak(votes) / BINS_A_SECOND;
        if (!rp_tempo_shift(&draft, map, evidence, shift_s, err))
            return false;
        const double score = draft.count > 0 ? rp_evidence_score(evidence, &draft) -
                                                   DISTANCE_COST * fabs(shift_s - least_s - REACH_S)
                                             : -INFINITY;
        rp_tempo_clear(score > best ? slid : &draft);
        if (score > best) {
            best = score;
            *slid = draft;
        }
    }
    return true;
}
