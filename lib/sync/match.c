#include "sync/match.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>

enum {
    MOST_REACH_TICKS = 16,
    MOST_TRANSPOSITION = 13 * RP_PITCH_STEPS,
    SAMPLED_CHORDS = 24,
    AUDIBLE_DB = -45
};

/* Far less than a usual moment or chord has: near to these, there is little to compare. */
static const float FAINT_POWER = 5000, FAINT_CHORD_POWER = 400;
static const double LEAST_WEIGHT = 0.1;
static const double HARMONY_WEIGHT = 2; /* so that the same rhythm at other pitches is no match */
/* Where the loudness has changed, one recording has sound that the other lacks, and less can be alike. */
static const double SAME_LOUDNESS_DB = 4, HALF_LIKENESS_DB = 9;

long rp_frame_at(double old_s)
{
    return lround(old_s / RP_FRAME_S);
}

rp_frames rp_frames_within(const rp_pair *pair, rp_frames frames)
{
    long count = (long)pair->print->count;
    long first = frames.first < 0 ? 0 : frames.first > count ? count : frames.first;
    return (rp_frames){first, frames.end < first ? first : frames.end > count ? count : frames.end};
}

bool rp_pair_has_harmony(const rp_pair *pair)
{
    return pair->print->harmony.count > 0 && pair->sound->harmony.count > 0;
}

static int product(const rp_moment *a, const rp_moment *b)
{
    int sum = 0;
    for (int band = 0; band < RP_ENVELOPE_BANDS; band++)
        sum += a->change[band] * b->change[band];
    return sum;
}

double rp_match_block(const rp_pair *pair, long first_frame, double tick, double span_ticks, double threshold)
{
    rp_frames frames = rp_frames_within(pair, (rp_frames){first_frame, first_frame + RP_BLOCK_FRAMES});
    int products = 0, power = 0;
    for (long frame = frames.first; frame < frames.end; frame++) {
        long at = (long)(tick + 0.5 + span_ticks * (double)(frame - first_frame) / RP_BLOCK_FRAMES);
        if (at < 0 || at >= (long)pair->sound->count)
            continue;
        const rp_moment *old = &pair->print->moments[frame], *new = &pair->sound->moments[at];
        products += product(old, new);
        power += old->power + new->power;
    }
    return RP_BLOCK_FRAMES * (2.0 * products - threshold * power) / (power + RP_BLOCK_FRAMES * FAINT_POWER);
}

rp_match rp_match_near(const rp_pair *pair, rp_line line, rp_frames frames, int reach_ticks)
{
    enum { CENTRE = MOST_REACH_TICKS + 1, LAGS = 2 * CENTRE + 1 };
    int64_t products[LAGS] = {0}, sound_powers[LAGS] = {0}, print_power = 0;
    double rounding_ticks = 0, middle_s = 0;
    frames = rp_frames_within(pair, frames);
    for (long frame = frames.first; frame < frames.end; frame++) {
        const rp_moment *old = &pair->print->moments[frame];
        double exact = rp_line_new_s(line, (double)frame * RP_FRAME_S) / RP_TICK_S;
        long tick = (long)(exact + 0.5);
        if (exact < -0.5 || tick >= (long)pair->sound->count)
            continue;
        rounding_ticks += old->power * ((double)tick - exact);
        middle_s += old->power * ((double)frame * RP_FRAME_S);
        print_power += old->power;
        for (long lag = -reach_ticks - 1; lag <= reach_ticks + 1; lag++) {
            long at = tick + lag < 0 ? 0 : tick + lag < (long)pair->sound->count ? tick + lag : tick;
            products[CENTRE + lag] += product(old, &pair->sound->moments[at]);
            sound_powers[CENTRE + lag] += pair->sound->moments[at].power;
        }
    }
    if (print_power == 0)
        return (rp_match){.line = line};
    double likeness[LAGS] = {0};
    for (int i = CENTRE - reach_ticks - 1; i <= CENTRE + reach_ticks + 1; i++)
        likeness[i] =
            (double)products[i] / (sqrt((double)print_power * (double)sound_powers[i]) + FAINT_POWER);
    int best = CENTRE;
    for (int i = CENTRE - reach_ticks; i <= CENTRE + reach_ticks; i++)
        best = likeness[i] > likeness[best] ? i : best;
    /* A parabola through the peak and its neighbours places it between ticks. */
    const double *peak = &likeness[best];
    double bend = peak[0] >= peak[-1] && peak[0] >= peak[1] ? 2 * peak[0] - peak[-1] - peak[1] : 0;
    double fraction = bend > 0 ? (peak[1] - peak[-1]) / (2 * bend) : 0;
    middle_s /= (double)print_power;
    double lag_s = (rounding_ticks / (double)print_power + (best - CENTRE) + fraction) * RP_TICK_S;
    return (rp_match){.line = {{middle_s, rp_line_new_s(line, middle_s) + lag_s}, line.ratio},
                      .rhythm = peak[0] + fraction * (peak[1] - peak[-1]) / 4,
                      .evidence = (double)print_power / (4 * FAINT_POWER),
                      .sharpness = bend};
}

/* Against what the sound holds at that time, between two of its chords. */
static double chord_likeness(const rp_pair *pair, long chord, double new_s, int transposition)
{
    const rp_harmony *harmony = &pair->sound->harmony;
    double place = new_s / harmony->step_s;
    if (place < 0 || place >= (double)harmony->count)
        return 0;
    size_t index = (size_t)place, next = index + (index + 1 < harmony->count);
    int late = (int)(16 * (place - (double)index) + 0.5), early = 16 - late;
    int step = (transposition % RP_PITCH_STEPS + RP_PITCH_STEPS) % RP_PITCH_STEPS;
    int notes = (transposition - step) / RP_PITCH_STEPS;
    const int8_t *old = pair->print->harmony.items[chord].salience[0],
                 *before = harmony->items[index].salience[step], *after = harmony->items[next].salience[step];
    int products = 0, old_power = 0, new_power = 0;
    for (int note = notes < 0 ? -notes : 0; note < RP_HARMONY_NOTES - (notes > 0 ? notes : 0); note++) {
        int new = early *before[note + notes] + late *after[note + notes];
        products += old[note] * new;
        old_power += old[note] * old[note];
        new_power += new *new;
    }
    return products / (sqrt((double)old_power * new_power) + 16 * FAINT_CHORD_POWER);
}

static bool is_audible(const rp_pair *pair, long chord)
{
    return pair->print->moments[chord * RP_CHORD_FRAMES].loudness_db > AUDIBLE_DB;
}

/* A passage that changes its speed either keeps its pitch, or takes it along. */
static double chord_likeness_at(const rp_pair *pair, long chord, double new_s, double ratio)
{
    double kept = chord_likeness(pair, chord, new_s, pair->transposition);
    int carried = (int)lround(12 * RP_PITCH_STEPS * log2(pair->ratio / ratio));
    return carried ? fmax(kept, chord_likeness(pair, chord, new_s, pair->transposition + carried)) : kept;
}

static double chord_time_s(long chord)
{
    return (double)chord * RP_CHORD_FRAMES * RP_FRAME_S;
}

/* Spreads over the frames, and gives how many it found. */
static size_t sample_chords(const rp_pair *pair, rp_frames frames, long chords[SAMPLED_CHORDS])
{
    frames = rp_frames_within(pair, frames);
    long stride = (frames.end - frames.first) / (RP_CHORD_FRAMES * SAMPLED_CHORDS) + 1;
    size_t count = 0;
    for (long chord = (frames.first + RP_CHORD_FRAMES - 1) / RP_CHORD_FRAMES;
         rp_pair_has_harmony(pair) && chord * RP_CHORD_FRAMES < frames.end; chord += stride) {
        if (is_audible(pair, chord))
            chords[count++] = chord;
    }
    return count;
}

double rp_match_harmony(const rp_pair *pair, rp_line line, rp_frames frames)
{
    long chords[SAMPLED_CHORDS];
    size_t count = sample_chords(pair, frames, chords);
    double mean = 0;
    for (size_t i = 0; i < count; i++)
        mean += chord_likeness_at(pair, chords[i], rp_line_new_s(line, chord_time_s(chords[i])), line.ratio) /
                (double)count;
    return mean;
}

double rp_match_transposed(const rp_pair *pair, const rp_time_map *map, rp_frames frames, int *transposition)
{
    long chords[SAMPLED_CHORDS];
    size_t count = sample_chords(pair, frames, chords);
    double means[2 * MOST_TRANSPOSITION + 1] = {0}, *mean = means + MOST_TRANSPOSITION;
    for (size_t i = 0; i < count; i++) {
        double new_s = rp_time_map_new_s(map, chord_time_s(chords[i]));
        for (int steps = -MOST_TRANSPOSITION; steps <= MOST_TRANSPOSITION; steps++)
            mean[steps] += chord_likeness(pair, chords[i], new_s, steps) / (double)count;
    }
    *transposition = 0;
    for (int steps = -MOST_TRANSPOSITION; steps <= MOST_TRANSPOSITION; steps++)
        *transposition = mean[steps] > mean[*transposition] ? steps : *transposition;
    return mean[*transposition];
}

typedef struct loudness {
    int least_db, likely_db, most_db;
} loudness;

/* A fingerprint without harmony tells it only by the presence. */
static loudness loudness_of(const rp_envelope *envelope, const rp_moment *moment)
{
    static const loudness by_presence[] = {[RP_PRESENCE_SILENT] = {-100, -100, -35},
                                           [RP_PRESENCE_STEADY] = {-45, -30, 20},
                                           [RP_PRESENCE_FAINT] = {-50, -30, -20},
                                           [RP_PRESENCE_CLEAR] = {-20, 0, 20}};
    int exact_db = moment->loudness_db;
    return envelope->harmony.count > 0 ? (loudness){exact_db, exact_db, exact_db}
                                       : by_presence[moment->presence];
}

static void match_loudness(rp_frame_match *match, loudness old, loudness new)
{
    match->old_db = (float)old.likely_db;
    match->new_db = (float)new.likely_db;
    match->louder_db = (float)(new.least_db > old.most_db   ? new.least_db - old.most_db
                               : new.most_db < old.least_db ? new.most_db - old.least_db
                                                            : 0);
}

static bool match_rhythm(rp_frame_match *match, const rp_pair *pair, long frame, double tick)
{
    if (tick < -0.5 || tick >= (double)pair->sound->count - 1)
        return false;
    const rp_moment *old = &pair->print->moments[frame], *new = &pair->sound->moments[(size_t)fmax(tick, 0)];
    float late = (float)(tick - (double)(new - pair->sound->moments)), early = 1 - late;
    float products = early * (float)product(old, new) + late * (float)product(old, new + 1);
    float power = (float)old->power + early * (float)new[0].power + late *(float)new[1].power;
    match->rhythm = power > 0 ? 2 * products / power : 0;
    match->rhythm_weight = power / (power + FAINT_POWER);
    match_loudness(match, loudness_of(pair->print, old), loudness_of(pair->sound, new));
    return true;
}

rp_frame_match *rp_match_frames(const rp_pair *pair, const rp_time_map *map, rp_frames frames, rp_error *err)
{
    rp_frame_match *matches = rp_alloc((size_t)(frames.end - frames.first) + 1, sizeof *matches, err);
    rp_frames within = rp_frames_within(pair, frames);
    long measured = -1;
    float harmony = 0;
    for (long frame = within.first; matches && frame < within.end; frame++) {
        rp_frame_match *match = &matches[frame - frames.first];
        long chord = (frame + RP_CHORD_FRAMES / 2) / RP_CHORD_FRAMES;
        if (!match_rhythm(match, pair, frame,
                          rp_time_map_new_s(map, (double)frame * RP_FRAME_S) / RP_TICK_S) ||
            !rp_pair_has_harmony(pair) || chord >= (long)pair->print->harmony.count ||
            !is_audible(pair, chord))
            continue;
        if (chord != measured)
            harmony =
                (float)chord_likeness_at(pair, chord, rp_time_map_new_s(map, chord_time_s(chord)),
                                         rp_time_map_ratio_around(map, chord_time_s(chord), RP_BLOCK_S));
        measured = chord;
        match->harmony = harmony;
        match->harmony_weight = 1;
    }
    return matches;
}

static double expected_share(const rp_frame_match *match)
{
    double excess_db = fabsf(match->louder_db) - SAME_LOUDNESS_DB;
    return excess_db > 0 ? exp2(-excess_db / HALF_LIKENESS_DB) : 1;
}

rp_likeness rp_match_mean(const rp_frame_match *matches, size_t count)
{
    rp_likeness sums = {0}, weights = {LEAST_WEIGHT, LEAST_WEIGHT};
    for (const rp_frame_match *match = matches; match < matches + count; match++) {
        double share = expected_share(match);
        sums.rhythm += share * match->rhythm_weight * match->rhythm;
        sums.harmony += share * match->harmony_weight * match->harmony;
        weights.rhythm += share * match->rhythm_weight;
        weights.harmony += share * match->harmony_weight;
    }
    return (rp_likeness){sums.rhythm / weights.rhythm, sums.harmony / weights.harmony};
}

double rp_match_gain(const rp_pair *pair, const rp_frame_match *match)
{
    double share = expected_share(match);
    return share *
           (match->rhythm_weight * (match->rhythm - share * pair->usual.rhythm / 2) +
            HARMONY_WEIGHT * match->harmony_weight * (match->harmony - share * pair->usual.harmony / 2));
}

double rp_match_usual_gain(const rp_pair *pair)
{
    return (pair->usual.rhythm + HARMONY_WEIGHT * pair->usual.harmony) / 2;
}

double rp_match_full_gain(const rp_pair *pair, const rp_frame_match *match)
{
    return (match->rhythm_weight * pair->usual.rhythm +
            HARMONY_WEIGHT * match->harmony_weight * pair->usual.harmony) /
           2;
}

double rp_match_purity(const rp_pair *pair)
{
    const rp_pair copy = {.usual = pair->copy};
    return fmin(1, rp_match_usual_gain(pair) / rp_match_usual_gain(&copy));
}

double rp_match_caution(const rp_pair *pair)
{
    double purity = rp_match_purity(pair);
    return 1 / (purity * purity * purity * purity);
}
