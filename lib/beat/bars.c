/* A Viterbi search over each beat's meter and position in the bar. */
#include "beat/bars.h"

#include "base/memory.h"
#include "beat/config.h"

#include <math.h>

#define MOST_STATES RP_BEAT_MAX_METER
#define STEADY_BEATS 4
#define DISSENT_BEATS 32

/* In log odds. */
static const double SHORT_BAR_COST = 28;
static const double METER_CHANGE_COST = 35;
static const double TRIPLE_COST = 0.05;   /* a beat */
static const double ODD_COST = 0.15;      /* a beat */
static const double SHORT_METER_COST = 2; /* once, against a meter of 4 */
static const double LONG_METER_COST = 4;
static const double LIKENESS_WEIGHT = 0.6;
static const double PICK_UP_COST = 0.5; /* with no other evidence, the first beat opens a bar */
static const double OPENING_COST = 4;   /* the same, where the music starts out of silence on that beat */
static const double OPENING_S = 0.06;
static const double TEMPO_STEP_GAIN = 5; /* a sequenced song changes its tempo on a bar line */
static const double TEMPO_STEP = 0.01;

typedef struct bar_search {
    rp_bar_place states[MOST_STATES];
    double gains[MOST_STATES]; /* of a beat in that state, whatever it sounds like */
    int count;
    double pick_up_cost;
    unsigned char (*previous)[MOST_STATES];
} bar_search;

static double repetition(const rp_downbeat_evidence *evidence, int meter)
{
    return 2 * meter < RP_DOWNBEAT_LAGS ? (evidence->likeness[meter] + evidence->likeness[meter + meter]) / 2
                                        : 0;
}

static void add_meter(bar_search *search, const rp_downbeat_evidence *evidence, int meter, double cost)
{
    for (int position = 0; position < meter; position++) {
        search->gains[search->count] = LIKENESS_WEIGHT * repetition(evidence, meter) - cost;
        search->states[search->count++] = (rp_bar_place){(unsigned char)meter, (unsigned char)position};
    }
}

static double cost_to_open_bar(rp_bar_place from, rp_bar_place to)
{
    return (from.position + 1 == from.meter ? 0 : SHORT_BAR_COST) +
           (from.meter == to.meter ? 0 : METER_CHANGE_COST);
}

static void advance(const bar_search *search, double *scores, size_t beat)
{
    double next[MOST_STATES];
    for (int to = 0; to < search->count; to++) {
        int chosen = to - 1;
        next[to] = search->states[to].position > 0 ? scores[chosen] : -INFINITY;
        for (int from = 0; search->states[to].position == 0 && from < search->count; from++) {
            double score = scores[from] - cost_to_open_bar(search->states[from], search->states[to]);
            if (score > next[to]) {
                next[to] = score;
                chosen = from;
            }
        }
        search->previous[beat][to] = (unsigned char)chosen;
    }
    for (int state = 0; state < search->count; state++)
        scores[state] = next[state];
}

static void choose_places(rp_bar_place *places, const bar_search *search, const double *odds, size_t count)
{
    double scores[MOST_STATES] = {0};
    for (int state = 0; state < search->count; state++) {
        rp_bar_place place = search->states[state];
        double rarity = place.meter < 4 ? SHORT_METER_COST : place.meter > 4 ? LONG_METER_COST : 0;
        scores[state] = -(place.position > 0 ? search->pick_up_cost : 0) - rarity;
    }
    for (size_t beat = 0; beat < count; beat++) {
        if (beat > 0)
            advance(search, scores, beat);
        for (int state = 0; state < search->count; state++)
            scores[state] += search->gains[state] + (search->states[state].position == 0 ? odds[beat] : 0);
    }
    int state = 0;
    for (int other = 1; other < search->count; other++)
        state = scores[other] > scores[state] ? other : state;
    for (size_t beat = count; beat-- > 0; state = search->previous[beat][state])
        places[beat] = search->states[state];
}

static bool is_steady(const rp_times *beats, size_t first)
{
    double length_s = beats->at_s[first + STEADY_BEATS] - beats->at_s[first];
    return fabs(length_s - STEADY_BEATS * rp_times_gap_s(beats, first)) < 1e-6;
}

static void favour_tempo_steps(double *odds, const rp_times *beats)
{
    for (size_t i = STEADY_BEATS; i + STEADY_BEATS < beats->count; i++) {
        if (fabs(rp_times_gap_s(beats, i) / rp_times_gap_s(beats, i - 1) - 1) > TEMPO_STEP &&
            is_steady(beats, i - STEADY_BEATS) && is_steady(beats, i))
            odds[i] += TEMPO_STEP_GAIN;
    }
}

/* By how much the downbeats from `first` up to `end` beat the best other position in the bar. */
static double lead(const rp_bars *bars, const double *odds, size_t first, size_t end, int *rival)
{
    double sums[MOST_STATES] = {0};
    for (size_t beat = first; beat < end; beat++)
        sums[bars->places[beat].position] += odds[beat];
    const int meter = bars->places[(first + end) / 2].meter;
    *rival = meter / 2;
    for (int position = 1; position < meter; position++)
        *rival = sums[position] > sums[*rival] ? position : *rival;
    return sums[0] - sums[*rival];
}

static void assess(rp_bars *bars, const double *odds, size_t count)
{
    for (size_t beat = 0; beat < count; beat++) {
        rp_bar_place place = bars->places[beat], before = bars->places[beat - (beat > 0)];
        if (place.position > 0)
            continue;
        bars->clarity += odds[beat] * place.meter / (double)count;
        if (beat > 0 && cost_to_open_bar(before, place) > 0)
            bars->cues[RP_METER_RESTARTS] = 1;
    }
    const size_t parts = (count + DISSENT_BEATS - 1) / DISSENT_BEATS;
    for (size_t part = 0; part < parts; part++) {
        if (lead(bars, odds, part * count / parts, (part + 1) * count / parts, &bars->rival_shift) < 0)
            bars->cues[RP_METER_DISSENT] += 1 / (double)parts;
    }
    double margin = lead(bars, odds, 0, count, &bars->rival_shift);
    bars->cues[RP_METER_MARGIN] = log1p(fmax(margin, 0) / sqrt((double)count));
    bars->cues[RP_METER_ALWAYS] = 1;
    if (margin == 0) /* clicks that are all alike: any bar line will do */
        bars->rival_shift = 0;
}

static void add_meters(bar_search *search, const rp_downbeat_evidence *evidence, int meter, bool is_bare)
{
    add_meter(search, evidence, meter > 0 ? meter : 4, 0);
    if (meter > 0)
        return;
    add_meter(search, evidence, 3, TRIPLE_COST);
    add_meter(search, evidence, 5, ODD_COST);
    add_meter(search, evidence, 7, ODD_COST);
    if (is_bare) {
        add_meter(search, evidence, 2, TRIPLE_COST);
        add_meter(search, evidence, 6, ODD_COST);
    }
}

bool rp_bars_find(rp_bars *out, const rp_times *beats, const rp_features *features, int meter, rp_error *err)
{
    *out = (rp_bars){.places = rp_alloc(beats->count, sizeof *out->places, err)};
    rp_downbeat_evidence evidence = {0};
    bar_search search = {.previous = rp_alloc(beats->count, sizeof *search.previous, err)};
    bool ok = out->places && search.previous && rp_downbeat_weigh(&evidence, beats, features, err);
    if (ok) {
        bool opens =
            features->first_sound_s > 0 && fabs(beats->at_s[0] - features->first_sound_s) < OPENING_S;
        search.pick_up_cost = opens ? OPENING_COST : PICK_UP_COST;
        add_meters(&search, &evidence, meter, features->bareness == 1);
        favour_tempo_steps(evidence.odds, beats);
        choose_places(out->places, &search, evidence.odds, beats->count);
        assess(out, evidence.odds, beats->count);
    } else {
        rp_bars_clear(out);
    }
    free(search.previous);
    rp_downbeat_clear(&evidence);
    return ok;
}

void rp_bars_clear(rp_bars *bars)
{
    free(bars->places);
    *bars = (rp_bars){0};
}
