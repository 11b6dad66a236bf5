#include "sync/align.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>

enum {
    PROBES = 5,
    CHECKED_HITS = 3,
    SEEDS = 3,
    RHYTHM_FRAMES = 4096, /* a minute and a half */
    FIRST_LAG = 8,
    LAGS = 512,
    RHYTHM_GUESSES = 5
};

static const rp_likeness CHANCE = {0.3, 0.15}, COPY = {0.75, 0.6};
static const double LEAST_COPY_FRAMES = 64; /* a lone note matches at any ratio */
static const double RATIO_STEP = 1.002;

typedef struct seed {
    rp_line line;
    double merit;
    bool is_copy;
} seed;

typedef struct seeker {
    const rp_pair *pair;
    const rp_prober *prober;
    seed seeds[SEEDS]; /* the best first */
} seeker;

static double merit_of(const rp_pair *pair, rp_likeness likeness, double frames)
{
    return frames * (likeness.rhythm - CHANCE.rhythm +
                     (rp_pair_has_harmony(pair) ? likeness.harmony - CHANCE.harmony : 0));
}

static void try_match(seeker *search, rp_match match, rp_frames frames)
{
    if (match.rhythm < CHANCE.rhythm)
        return;
    rp_time_knot knots[] = {{0, rp_line_new_s(match.line, 0)}, {1, rp_line_new_s(match.line, 1)}};
    int transposition;
    rp_likeness likeness = {
        match.rhythm, rp_match_transposed(search->pair, &(rp_time_map){knots, 2, 2}, frames, &transposition)};
    seed found = {match.line, merit_of(search->pair, likeness, fmin(match.evidence, RP_PROBE_FRAMES / 2.0)),
                  likeness.rhythm > COPY.rhythm && match.evidence > LEAST_COPY_FRAMES &&
                      (likeness.harmony > COPY.harmony || !rp_pair_has_harmony(search->pair))};
    for (size_t i = 0; i < SEEDS; i++) {
        if (found.merit > search->seeds[i].merit) {
            seed displaced = search->seeds[i];
            search->seeds[i] = found;
            found = displaced;
        }
    }
}

static bool has_copies(const seeker *search)
{
    return search->seeds[SEEDS - 1].is_copy;
}

/* Probes the sound, and tries the lines from the two starts and from the two ends. */
static void try_ratio(seeker *search, double ratio)
{
    if (has_copies(search) || ratio < RP_MIN_STRETCH * 0.99 || ratio > RP_MAX_STRETCH * 1.01)
        return;
    const rp_pair *pair = search->pair;
    const rp_line ends[] = {{{0, 0}, ratio}, {{pair->print->duration_s, pair->sound->duration_s}, ratio}};
    rp_moment_range audible = rp_envelope_audible(pair->sound);
    double length_s = RP_PROBE_S * ratio, first_s = (double)audible.first * RP_TICK_S;
    double room_s = fmax(0, (double)audible.end * RP_TICK_S - first_s - length_s);
    for (int probe = 0; probe < PROBES; probe++) {
        double start_s = first_s + room_s * (probe + 0.5) / PROBES;
        rp_hits hits = rp_prober_search(search->prober, ratio, start_s, length_s);
        rp_match best = {0};
        for (size_t i = 0; i < RP_COUNT(ends) + CHECKED_HITS && i < RP_COUNT(ends) + hits.count; i++) {
            bool is_end = i < RP_COUNT(ends);
            rp_line line = is_end ? ends[i] : hits.items[i - RP_COUNT(ends)];
            rp_match match = rp_match_near(pair, line, rp_line_frames(line, start_s, length_s), 3);
            best = match.rhythm > best.rhythm + (is_end ? 0 : 0.03) ? match : best;
        }
        if (best.rhythm > 0)
            try_match(search, best, rp_line_frames(best.line, start_s, length_s));
    }
}

/* The autocorrelation of the rises in the middle of a recording, which no shift or cut alters much. */
static void measure_rhythm(const rp_envelope *envelope, size_t stride, float *rhythm)
{
    float rises[RHYTHM_FRAMES + LAGS] = {0};
    size_t frames = envelope->count / stride,
           first = frames > RHYTHM_FRAMES ? (frames - RHYTHM_FRAMES) / 2 : 0;
    for (size_t i = 0; i < RHYTHM_FRAMES && i < frames; i++) {
        for (int band = 0; band < RP_ENVELOPE_BANDS; band++)
            rises[i] += (float)envelope->moments[(first + i) * stride].change[band];
    }
    float sums[LAGS] = {0}, mean = 0;
    for (size_t i = 0; i < RHYTHM_FRAMES; i++) {
        for (size_t lag = 0; lag < LAGS; lag++)
            sums[lag] += rises[i] * rises[i + lag];
    }
    for (size_t lag = FIRST_LAG; lag < LAGS; lag++)
        mean += sums[lag] / (LAGS - FIRST_LAG);
    for (size_t lag = 0; lag < LAGS; lag++)
        rhythm[lag] = (sums[lag] - mean) / (sums[0] + 1);
}

static double rhythm_likeness(const float *old, const float *new, double ratio)
{
    double sum = 0;
    for (int lag = FIRST_LAG; lag < LAGS / 2 - 4; lag++) {
        double place = lag * ratio, fraction = place - floor(place);
        sum += old[lag] * (new[(int)place] * (1 - fraction) + new[(int)place + 1] * fraction);
    }
    return sum;
}

/* Tries the ratios at which the two rhythms are most alike. */
static void try_rhythms(seeker *search)
{
    enum { STEPS = 695 }; /* from RP_MIN_STRETCH to RP_MAX_STRETCH */
    float old[LAGS], new[LAGS];
    measure_rhythm(search->pair->print, 1, old);
    measure_rhythm(search->pair->sound, RP_FRAME_TICKS, new);
    double likeness[STEPS];
    for (int step = 0; step < STEPS; step++)
        likeness[step] = rhythm_likeness(old, new, RP_MIN_STRETCH * pow(RATIO_STEP, step));
    for (int guess = 0; guess < RHYTHM_GUESSES; guess++) {
        int top = 0;
        for (int step = 0; step < STEPS; step++)
            top = likeness[step] > likeness[top] ? step : top;
        try_ratio(search, RP_MIN_STRETCH * pow(RATIO_STEP, top));
        for (int step = top < 3 ? 0 : top - 3; step <= top + 3 && step < STEPS; step++)
            likeness[step] = -INFINITY;
    }
}

static void find_seeds(seeker *search)
{
    const rp_envelope *print = search->pair->print, *sound = search->pair->sound;
    rp_moment_range old = rp_envelope_audible(print), new = rp_envelope_audible(sound);
    if (old.first == old.end || new.first == new.end)
        return;
    const double guesses[] = {1, sound->duration_s / print->duration_s,
                              (double)(new.end - new.first) / RP_FRAME_TICKS / (double)(old.end - old.first)};
    for (size_t i = 0; i < RP_COUNT(guesses); i++) {
        if (i == 0 || fabs(guesses[i] / guesses[i - 1] - 1) > RATIO_STEP - 1)
            try_ratio(search, guesses[i]);
    }
    if (!has_copies(search))
        try_rhythms(search);
}

/* The median, which a section at another tempo leaves alone. */
static double usual_ratio(const rp_trail *trail)
{
    double ratios[15], span_s = (double)(trail->frames.end - trail->frames.first) * RP_FRAME_S;
    const size_t count = RP_COUNT(ratios);
    for (size_t i = 0; i < count; i++)
        ratios[i] = rp_time_map_ratio_around(&trail->map,
                                             (double)trail->frames.first * RP_FRAME_S +
                                                 span_s * (double)(i + 2) / (double)(count + 3),
                                             span_s / 9);
    rp_sort(ratios, count, sizeof *ratios, rp_compare_doubles);
    return ratios[count / 2];
}

/* Describes the pair as the trail finds it. */
static bool measure_trail(rp_pair *pair, const rp_trail *trail, rp_error *err)
{
    pair->ratio = usual_ratio(trail);
    rp_match_transposed(pair, &trail->map, trail->frames, &pair->transposition);
    rp_frame_match *matches = rp_match_frames(pair, &trail->map, trail->frames, err);
    if (matches)
        pair->usual = rp_match_mean(matches, (size_t)(trail->frames.end - trail->frames.first));
    free(matches);
    return matches;
}

bool rp_guide_find(rp_trail *guide, rp_pair *pair, const rp_prober *prober, rp_error *err)
{
    *guide = (rp_trail){0};
    const rp_pair unknown = *pair;
    seeker search = {.pair = &unknown, .prober = prober};
    find_seeds(&search);
    double best_merit = 0;
    bool ok = true;
    for (const seed *start = search.seeds; ok && start < search.seeds + SEEDS && start->merit > 0; start++) {
        if (guide->map.count > 0 && rp_trail_holds(guide, start->line))
            continue;
        rp_pair found = unknown;
        found.ratio = start->line.ratio;
        found.usual.rhythm = start->is_copy ? 0.85 : 0.6;
        rp_trail trail;
        ok = rp_trail_follow(&trail, &found, start->line, err);
        double frames = (double)(trail.frames.end - trail.frames.first);
        ok = ok && (frames == 0 || measure_trail(&found, &trail, err));
        /* In music that repeats itself a wrong trail may be the longer, so length counts for little. */
        double merit = merit_of(&found, found.usual, pow(frames, 0.2));
        if (ok && merit > best_merit) {
            best_merit = merit;
            *pair = found;
            rp_time_map_clear(&guide->map);
            *guide = trail;
        } else {
            rp_time_map_clear(&trail.map);
        }
    }
    return ok;
}
