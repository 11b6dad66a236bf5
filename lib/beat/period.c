#include "beat/track.h"

#include "base/memory.h"

#include <math.h>

#define STEPS_PER_OCTAVE 64
#define TEMPOS 160 /* from SLOWEST_BPM to 226 */
#define SLOWEST_BPM 40.0
#define MULTIPLES 4
#define LAGS 304 /* frames: past MULTIPLES of the slowest beat */
#define BLOCK_FRAMES RP_BANDS_FRAME_HZ
#define WINDOW_BLOCKS 2 /* each way */

static const double PERIOD_ACCENT = 1;
static const double PERIOD_MODEL = 6;

/* Scores are log likelihoods, summed over seconds. */
static const double CHANCE_CORRELATION = 0.1;
static const double PERIOD_PRIOR = 0.3; /* for an octave from the likely tempo */
static const double DRIFT_COST = 0.5;   /* a step */
static const double JUMP_COST = 25;
static const double RELATED_JUMP_COST = 1000; /* by 2:1, 3:2 or 4:3: to correlation, the same music */

typedef struct period_search {
    size_t blocks;
    float (*correlation)[LAGS]; /* of each block */
    float (*score)[TEMPOS];     /* of the best path that ends there */
    float change_cost[2 * TEMPOS];
    double period_frames[TEMPOS];
} period_search;

static double period_of(int tempo)
{
    return 60 / (SLOWEST_BPM * exp2((double)tempo / STEPS_PER_OCTAVE));
}

static double cost_of_change(int steps)
{
    double octaves = fabs((double)steps) / STEPS_PER_OCTAVE;
    if (fabs(octaves - 1) < 0.06 || octaves > 1.5 || fabs(octaves - log2(1.5)) < 0.04 ||
        fabs(octaves - log2(4.0 / 3)) < 0.04)
        return RELATED_JUMP_COST;
    return fmin(DRIFT_COST * abs(steps) * (1 + abs(steps) / 8.0),
                JUMP_COST + 2 * JUMP_COST * octaves * octaves);
}

/* Correlates one block with the sound on both sides of it, so that a change is found where it happens. */
static void correlate(float *restrict sums, const rp_curve *signal, size_t block)
{
    float around[2 * LAGS + BLOCK_FRAMES], mirrored[2 * LAGS + BLOCK_FRAMES];
    const size_t length = sizeof around / sizeof *around;
    for (size_t i = 0; i < length; i++) {
        size_t frame = block * BLOCK_FRAMES + i - LAGS - BLOCK_FRAMES / 2; /* wraps before the start */
        around[i] = mirrored[length - 1 - i] = frame < signal->count ? signal->values[frame] : 0;
    }
    for (size_t i = LAGS; i < LAGS + BLOCK_FRAMES; i++) {
        for (size_t lag = 0; lag < LAGS; lag++)
            sums[lag] += around[i] * (around[i + lag] + mirrored[length - 1 - i + lag]);
    }
}

/* Logarithms, so that a tempo which fits only every second or third beat does badly. */
static void weigh_tempos(float *evidence, const period_search *search, size_t block)
{
    float sums[LAGS] = {0}, logs[LAGS];
    size_t first = block > WINDOW_BLOCKS ? block - WINDOW_BLOCKS : 0;
    for (size_t other = first; other <= block + WINDOW_BLOCKS && other < search->blocks; other++) {
        for (int lag = 0; lag < LAGS; lag++)
            sums[lag] += search->correlation[other][lag];
    }
    const float scale = 1 / (sums[0] + BLOCK_FRAMES);
    for (int lag = 0; lag < LAGS; lag++)
        logs[lag] = sums[lag] > 0 ? logf(1 + scale * sums[lag] / (float)CHANCE_CORRELATION) : 0;
    const rp_curve log_by_lag = {logs, LAGS, 1};
    for (int tempo = 0; tempo < TEMPOS; tempo++) {
        evidence[tempo] = 0;
        for (int multiple = 1; multiple <= MULTIPLES; multiple++)
            evidence[tempo] += rp_curve_at(&log_by_lag, multiple * search->period_frames[tempo]) / MULTIPLES;
    }
}

static void extend_paths(period_search *search, size_t block, double likely_bpm)
{
    float best[TEMPOS], evidence[TEMPOS];
    weigh_tempos(evidence, search, block);
    for (int tempo = 0; tempo < TEMPOS; tempo++)
        best[tempo] = block > 0 ? -INFINITY : 0;
    for (int from = 0; block > 0 && from < TEMPOS; from++) {
        const float *cost = search->change_cost + TEMPOS - from, before = search->score[block - 1][from];
        for (int tempo = 0; tempo < TEMPOS; tempo++)
            best[tempo] = before - cost[tempo] > best[tempo] ? before - cost[tempo] : best[tempo];
    }
    double slowest_octaves = log2(SLOWEST_BPM / likely_bpm);
    for (int tempo = 0; tempo < TEMPOS; tempo++) {
        double octaves = slowest_octaves + (double)tempo / STEPS_PER_OCTAVE;
        search->score[block][tempo] =
            best[tempo] + evidence[tempo] * (float)(1 - PERIOD_PRIOR * octaves * octaves);
    }
}

/* The accents and the model's beats together, with a mean of 0. */
static bool mix_signal(rp_curve *signal, const rp_features *features, rp_error *err)
{
    if (!rp_curve_average(signal, &features->beat, 1, err))
        return false;
    for (size_t i = 0; i < signal->count; i++)
        signal->values[i] = (float)PERIOD_ACCENT * features->accent.values[i] +
                            (float)PERIOD_MODEL * (features->beat.values[i] - signal->values[i]);
    return rp_curve_level(signal, 3, 0.1, err);
}

static void trace_back(rp_curve *period_s, const period_search *search)
{
    int next = -1;
    for (size_t block = search->blocks; block-- > 0;) {
        int chosen = 0;
        float best = -INFINITY;
        for (int tempo = 0; tempo < TEMPOS; tempo++) {
            float score =
                search->score[block][tempo] - (next < 0 ? 0 : search->change_cost[TEMPOS + next - tempo]);
            if (score > best) {
                best = score;
                chosen = tempo;
            }
        }
        period_s->values[block] = (float)period_of(chosen);
        next = chosen;
    }
}

/* On the accents alone, since the model can imagine a pulse in noise. */
static double measure_clarity(const rp_curve *period_s, const rp_curve *accent)
{
    double sum = 0, power = BLOCK_FRAMES;
    for (size_t i = 0; i < accent->count; i++) {
        double time_s = (double)i / accent->rate_hz,
               beat_s = period_s->values[(i + BLOCK_FRAMES / 2) / BLOCK_FRAMES];
        for (int multiple = 1; multiple <= MULTIPLES; multiple++)
            sum += accent->values[i] * rp_curve_at(accent, time_s + multiple * beat_s);
        power += accent->values[i] * accent->values[i];
    }
    return sum / (MULTIPLES * power);
}

bool rp_period_find(rp_period *out, const rp_features *features, double likely_bpm, rp_error *err)
{
    *out = (rp_period){0};
    period_search search = {.blocks = features->accent.count / BLOCK_FRAMES + 2};
    search.correlation = rp_alloc(search.blocks, sizeof *search.correlation, err);
    search.score = rp_alloc(search.blocks, sizeof *search.score, err);
    rp_curve signal = {0};
    bool ok = search.correlation && search.score && mix_signal(&signal, features, err);
    if (ok && rp_curve_init(&out->length_s, search.blocks, 1, err)) {
        for (int i = 0; i < 2 * TEMPOS; i++)
            search.change_cost[i] = (float)cost_of_change(i - TEMPOS);
        for (int tempo = 0; tempo < TEMPOS; tempo++)
            search.period_frames[tempo] = period_of(tempo) * RP_BANDS_FRAME_HZ;
        for (size_t block = 0; block < search.blocks; block++)
            correlate(search.correlation[block], &signal, block);
        for (size_t block = 0; block < search.blocks; block++)
            extend_paths(&search, block, likely_bpm);
        trace_back(&out->length_s, &search);
        out->clarity = measure_clarity(&out->length_s, &features->accent);
    }
    rp_curve_clear(&signal);
    free(search.correlation);
    free(search.score);
    return out->length_s.values != NULL;
}
