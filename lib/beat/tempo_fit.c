#include "beat/tempo_fit.h"

#include "base/memory.h"
#include "base/number.h"
#include "sync/fit.h"

#include <math.h>

enum { MOST_ONSETS = 6000, MOST_OCTAVES = 2 };

static const rp_fit AS_IT_IS = {.ratio = 1};
static const double SAME_TEMPO_OCTAVES = 0.2; /* wide, for a player's rubato; 4:3 is 0.42 */
static const double SAME_BAR_OCTAVES = 0.02;
static const double HEARD_REACH_S = 0.025;
static const double MOST_LAG_S = 0.008;
static const double HEARD_WORTH =
    0.3; /* of an onset's weight, if the tracker's beat beside it is the map's */
static const double HEARD_SHARE = 0.8;   /* of a passage, from which the tracker vouches for a map there */
static const double POOR_EXCESS = 0.15;  /* of an onset's weight; a right grid earns about 0.4 */
static const double FEWEST_BEATS = 8;    /* that the tracker alone can call wrong */
static const double TEMPO_BEATS = 1.5;   /* of evidence, that each further change of tempo must gain */
static const double PASSAGE_SHARE = 0.5; /* of the song, under which a dispute is about a passage */
static const double PASSAGE_FIT_SHARE = 0.5;

static rp_map_beat beat_near(const rp_tempo_map *map, double time_s)
{
    double beat = rp_tempo_snap(map, rp_tempo_beat(map, time_s), 1);
    rp_bar bar = rp_tempo_bar_at(map, beat);
    return (rp_map_beat){rp_tempo_time_s(map, beat), 60 / rp_tempo_segment_at(map, beat)->bpm,
                         rp_tempo_time_s(map, bar.start_beat), bar.meter};
}

static bool is_on_line(const rp_tempo_map *map, double time_s, double step_beats, double reach_s)
{
    double line = rp_tempo_snap(map, rp_tempo_beat(map, time_s), step_beats);
    return fabs(rp_tempo_time_s(map, line) - time_s) <= reach_s;
}

/* Half or double the tempo is the same grid, and so is a bar that is counted in twos in place of threes. */
static bool has_beat(const rp_tempo_map *map, const rp_map_beat *beat, double reach_s)
{
    const rp_tempo_segment *segment = rp_tempo_segment_at(map, rp_tempo_beat(map, beat->time_s + reach_s));
    double slower = log2(60 / segment->bpm / beat->period_s), octaves = round(slower);
    if (fabs(slower - octaves) < SAME_TEMPO_OCTAVES)
        return fabs(octaves) <= MOST_OCTAVES &&
               is_on_line(map, beat->time_s, exp2(-fmax(octaves, 0)), reach_s);
    return fabs(remainder(slower + log2(segment->grid_meter / beat->meter), 1)) < SAME_BAR_OCTAVES &&
           is_on_line(map, beat->bar_s, 1, reach_s);
}

bool rp_evidence_is_heard(const rp_tempo_map *map, const rp_analysis *analysis, double tolerance_s)
{
    for (size_t i = 0; analysis->tempo.count > 0 && i < analysis->onsets.count; i++) {
        rp_map_beat heard = beat_near(&analysis->tempo, analysis->onsets.items[i].time_s);
        if (!has_beat(map, &heard, tolerance_s))
            return false;
    }
    return analysis->tempo.count > 0;
}

bool rp_evidence_gather(rp_evidence *evidence, const rp_analysis *analysis, double tolerance_s, rp_error *err)
{
    const rp_onset *all = analysis->onsets.items;
    const size_t total = analysis->onsets.count, stride = (total - 1) / MOST_ONSETS + 1,
                 count = (total - 1) / stride + 1;
    *evidence = (rp_evidence){.analysis = analysis, .tolerance_s = tolerance_s, .count = count};
    evidence->onsets = rp_alloc(count, sizeof *evidence->onsets, err);
    if (!evidence->onsets)
        return false;
    for (size_t i = 0; i < total; i++) {
        if (i % stride == 0 || all[i].strength > evidence->onsets[i / stride].strength)
            evidence->onsets[i / stride] = all[i];
    }
    double beats = fmax(1, (all[total - 1].time_s - all[0].time_s) / RP_BEAT_WITHOUT_TEMPO_S);
    for (size_t i = 0; i < count; i++)
        evidence->beat_weight += rp_fit_weight(&evidence->onsets[i]) / beats;
    if (analysis->tempo.count == 0)
        return true;
    evidence->heard = rp_alloc(count, sizeof *evidence->heard, err);
    for (size_t i = 0; evidence->heard && i < count; i++)
        evidence->heard[i] = beat_near(&analysis->tempo, evidence->onsets[i].time_s);
    return evidence->heard != NULL;
}

/* Sums over some onsets. */
typedef struct tally {
    double weight;
    double excess, variance; /* as in rp_onset_fit */
    double heard;            /* the weight of those beside which the map has the tracker's beat */
} tally;

static void add_onset(tally *sum, const rp_evidence *evidence, size_t index, const rp_tempo_map *map,
                      rp_fit lag)
{
    rp_onset_fit falls = rp_fit_onset(map, lag, &evidence->onsets[index], RP_FIT_BLUR_S);
    sum->weight += falls.weight;
    sum->excess += falls.excess;
    sum->variance += falls.variance;
    if (evidence->heard && has_beat(map, &evidence->heard[index], HEARD_REACH_S))
        sum->heard += falls.weight;
}

static double worth(tally sum)
{
    return sum.excess + HEARD_WORTH * sum.heard;
}

/* Instruments speak a little after their beat, and a person's grid may allow for that. */
static rp_fit lag_of(const rp_evidence *evidence, const rp_tempo_map *map)
{
    rp_fit lag = rp_fit_residue(map, AS_IT_IS, evidence->onsets, evidence->count, 0, 0, RP_FIT_WIDE_BLUR_S);
    double most_s = fmin(MOST_LAG_S, evidence->tolerance_s / 2);
    lag.offset_s = rp_clamp(lag.offset_s, -most_s, most_s);
    return lag;
}

double rp_evidence_score(const rp_evidence *evidence, const rp_tempo_map *map)
{
    rp_fit lag = lag_of(evidence, map);
    tally sum = {0};
    for (size_t i = 0; i < evidence->count; i++)
        add_onset(&sum, evidence, i, map, lag);
    return worth(sum) / evidence->beat_weight;
}

/* In one passage the tracker may have slipped, and some tempo fits a few onsets by chance. So a rival that is
 * no simpler must fit there about as well as it does elsewhere, and earn each change of tempo that it adds.
 */
static bool earns_passage(const rp_evidence *evidence, tally own, tally other, tally whole,
                          double added_tempos)
{
    return added_tempos < 0 ||
           (other.excess / other.weight > PASSAGE_FIT_SHARE * whole.excess / whole.weight &&
            other.excess - own.excess > TEMPO_BEATS * added_tempos * evidence->beat_weight);
}

/* Of the onsets beside which two maps differ: on each; and of all, on the rival. */
typedef struct dispute {
    tally own, other, whole;
} dispute;

static dispute weigh(const rp_evidence *evidence, const rp_tempo_map *map, const rp_tempo_map *rival)
{
    dispute sums = {0};
    rp_fit lag = lag_of(evidence, rival);
    for (size_t i = 0; i < evidence->count; i++) {
        rp_map_beat beat = beat_near(rival, evidence->onsets[i].time_s);
        add_onset(&sums.whole, evidence, i, rival, lag);
        if (has_beat(map, &beat, evidence->tolerance_s) ||
            (evidence->heard && has_beat(map, &evidence->heard[i], evidence->tolerance_s)))
            continue;
        add_onset(&sums.own, evidence, i, map, AS_IT_IS);
        add_onset(&sums.other, evidence, i, rival, lag);
    }
    return sums;
}

double rp_evidence_lead(const rp_evidence *evidence, const rp_tempo_map *map, const rp_tempo_map *rival)
{
    dispute sums = weigh(evidence, map, rival);
    return sums.own.weight > 0
               ? (worth(sums.other) - worth(sums.own)) / sqrt(sums.other.variance + sums.own.variance)
               : 0;
}

rp_refutation rp_evidence_refutes(const rp_evidence *evidence, const rp_tempo_map *map,
                                  const rp_tempo_map *rival)
{
    const dispute sums = weigh(evidence, map, rival);
    const tally own = sums.own, other = sums.other, whole = sums.whole;
    double added_tempos = (double)rp_tempo_count_changes(rival) - (double)rp_tempo_count_changes(map);
    bool is_passage = own.weight < PASSAGE_SHARE * whole.weight;
    if (own.weight == 0 || (is_passage && !earns_passage(evidence, own, other, whole, added_tempos)))
        return RP_NOT_REFUTED;
    double chances = other.excess / sqrt(other.variance);
    if (chances > RP_FIT_CLEAR_CHANCES && own.excess < RP_FIT_WRONG_SHARE * other.excess)
        return RP_REFUTED_BY_ONSETS;
    bool is_heard = other.heard > HEARD_SHARE * own.weight && own.heard < (1 - HEARD_SHARE) * own.weight &&
                    own.weight > FEWEST_BEATS * evidence->beat_weight;
    return is_heard && chances > RP_FIT_FAIR_CHANCES && worth(other) > worth(own) &&
                   (!is_passage || added_tempos <= 0)
               ? RP_REFUTED_BY_TRACKER
               : RP_NOT_REFUTED;
}

void rp_evidence_worst_passage(const rp_evidence *evidence, const rp_tempo_map *map, size_t *first,
                               size_t *end)
{
    double shortfall = 0, worst = 0;
    *first = *end = 0;
    for (size_t i = 0, start = 0; i < evidence->count; i++) {
        rp_onset_fit falls = rp_fit_onset(map, AS_IT_IS, &evidence->onsets[i], RP_FIT_BLUR_S);
        shortfall += POOR_EXCESS * falls.weight - falls.excess;
        if (shortfall <= 0) {
            shortfall = 0;
            start = i + 1;
        } else if (shortfall > worst) {
            worst = shortfall;
            *first = start;
            *end = i + 1;
        }
    }
}

void rp_evidence_clear(rp_evidence *evidence)
{
    free(evidence->onsets);
    free(evidence->heard);
    *evidence = (rp_evidence){0};
}
