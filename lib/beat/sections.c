/* Cut a recording where its sound changes, and tell which parts return. */
#include "beat/features.h"

#include "base/memory.h"

#include <math.h>
#include <stdio.h>

#define POOLED_BANDS 4
#define TIMBRES (RP_BAND_COUNT / POOLED_BANDS + RP_RANGE_COUNT)
#define FEWEST_BARS 4 /* except at the two ends */
#define MOST_BARS 64
#define PHRASE_BARS 4
#define LETTERS 26

/* Costs are in units of the usual difference between one bar and the next. */
static const double SECTION_COST = 5;
static const double SPREAD_COST = 1.0; /* and of the whole song's variance */
static const double BROKEN_PHRASE_SHARE = 0.6;
static const double FLUX_WEIGHT = 8;
static const double LEAST_VARIANCE = 0.2;
static const double REPEAT_DISTANCE = 0.7; /* of the whole song's variance */
static const double LOUDNESS_SHARE = 0.7;  /* of the energy; the rest is how busy it is */

typedef struct bar_sound {
    float spectrum[RP_BAND_COUNT], timbre[TIMBRES];
    double cost;  /* of the best sections that end where this bar starts */
    size_t start; /* of the last of them */
} bar_sound;

typedef struct span {
    size_t first, end; /* bars */
    size_t label;
} span;

typedef struct section_search {
    bar_sound *bars; /* and one more, for the end */
    span *spans;
    size_t bar_count, span_count;
    double spectrum_variance, section_cost;
} section_search;

static double squared_distance(const float *a, const float *b, int count)
{
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sum;
}

static void describe_bar(bar_sound *bar, const rp_features *features, double from_s, double to_s)
{
    rp_features_mean_spectrum(features, from_s, to_s, bar->spectrum);
    for (int band = 0; band < RP_BAND_COUNT; band++)
        bar->timbre[RP_RANGE_COUNT + band / POOLED_BANDS] += bar->spectrum[band] / POOLED_BANDS;
    for (int range = 0; range < RP_RANGE_COUNT; range++)
        bar->timbre[range] = (float)(FLUX_WEIGHT * rp_curve_mean(&features->flux[range], from_s, to_s));
}

/* Medians, so that a fade or a silent bar does not set the scale. */
static bool measure_scales(section_search *search, rp_error *err)
{
    const size_t count = search->bar_count;
    double *steps = rp_alloc(3 * count, sizeof *steps, err);
    if (!steps)
        return false;
    double *timbres = steps + count, *spectra = timbres + count;
    for (size_t i = 0; i < count; i++) {
        const bar_sound *bar = &search->bars[i], *far = &search->bars[(7 * i + count / 3) % count];
        steps[i] = squared_distance(bar->timbre, search->bars[(i + 1) % count].timbre, TIMBRES) / 2;
        timbres[i] = squared_distance(bar->timbre, far->timbre, TIMBRES) / 2;
        spectra[i] = squared_distance(bar->spectrum, far->spectrum, RP_BAND_COUNT) / 2;
    }
    search->section_cost = SECTION_COST * (rp_quantile(steps, count, 0.5) + LEAST_VARIANCE) +
                           SPREAD_COST * rp_quantile(timbres, count, 0.5);
    search->spectrum_variance = rp_quantile(spectra, count, 0.5) + LEAST_VARIANCE;
    free(steps);
    return true;
}

/* Chooses the section that ends before bar `end`: its cost is the scatter of its bars' timbres. */
static void choose_start(section_search *search, size_t end)
{
    double sums[TIMBRES] = {0}, squares = 0;
    search->bars[end].cost = INFINITY;
    for (size_t length = 1; length <= end && length <= MOST_BARS; length++) {
        const bar_sound *first = &search->bars[end - length];
        double squared_sums = 0;
        for (int i = 0; i < TIMBRES; i++) {
            sums[i] += first->timbre[i];
            squares += (double)first->timbre[i] * first->timbre[i];
            squared_sums += sums[i] * sums[i];
        }
        bool outer = length == end || end == search->bar_count;
        double share = outer || length % PHRASE_BARS == 0 ? 1 : 1 + BROKEN_PHRASE_SHARE;
        double cost = first->cost + squares - squared_sums / (double)length + share * search->section_cost;
        if ((outer || length >= FEWEST_BARS) && cost < search->bars[end].cost) {
            search->bars[end].cost = cost;
            search->bars[end].start = end - length;
        }
    }
}

static void cut(section_search *search)
{
    for (size_t end = 1; end <= search->bar_count; end++)
        choose_start(search, end);
    for (size_t end = search->bar_count; end > 0; end = search->bars[end].start)
        search->span_count++;
    for (size_t end = search->bar_count, i = search->span_count; end > 0; end = search->bars[end].start)
        search->spans[--i] = (span){search->bars[end].start, end, 0};
}

/* The mean distance bar for bar, with the two lined up at their starts or at their ends. */
static double span_distance(const section_search *search, span a, span b)
{
    size_t length = a.end - a.first < b.end - b.first ? a.end - a.first : b.end - b.first;
    double from_start = 0, from_end = 0;
    for (size_t i = 0; i < length; i++) {
        from_start += squared_distance(search->bars[a.first + i].spectrum, search->bars[b.first + i].spectrum,
                                       RP_BAND_COUNT);
        from_end += squared_distance(search->bars[a.end - 1 - i].spectrum,
                                     search->bars[b.end - 1 - i].spectrum, RP_BAND_COUNT);
    }
    return fmin(from_start, from_end) / (double)length;
}

static void label_spans(section_search *search)
{
    size_t labels = 0;
    for (size_t i = 0; i < search->span_count; i++) {
        double nearest = REPEAT_DISTANCE * search->spectrum_variance;
        search->spans[i].label = labels;
        for (size_t earlier = 0; earlier < i; earlier++) {
            double apart = span_distance(search, search->spans[i], search->spans[earlier]);
            if (apart < nearest) {
                nearest = apart;
                search->spans[i].label = search->spans[earlier].label;
            }
        }
        labels += search->spans[i].label == labels;
    }
}

static double total_flux(const rp_features *features, const rp_section *section)
{
    double sum = 0;
    for (int range = 0; range < RP_RANGE_COUNT; range++)
        sum += rp_curve_mean(&features->flux[range], section->start_s, section->end_s);
    return sum;
}

static void rate_energy(rp_section *sections, size_t count, const rp_features *features)
{
    double loudest = 1e-9, busiest = 1e-9, greatest = 1e-9;
    for (rp_section *section = sections; section < sections + count; section++) {
        section->energy = rp_curve_mean(&features->loudness, section->start_s, section->end_s);
        loudest = fmax(loudest, section->energy);
        busiest = fmax(busiest, total_flux(features, section));
    }
    for (rp_section *section = sections; section < sections + count; section++) {
        section->energy = LOUDNESS_SHARE * section->energy / loudest +
                          (1 - LOUDNESS_SHARE) * total_flux(features, section) / busiest;
        greatest = fmax(greatest, section->energy);
    }
    for (rp_section *section = sections; section < sections + count; section++)
        section->energy /= greatest;
}

static bool add_sections(rp_analysis *analysis, const section_search *search, const rp_times *bar_lines,
                         rp_error *err)
{
    for (const span *part = search->spans; part < search->spans + search->span_count; part++) {
        rp_section section = {.start_s = bar_lines->at_s[part->first], .end_s = bar_lines->at_s[part->end]};
        section.label[0] = (char)('A' + part->label % LETTERS);
        if (part->label >= LETTERS)
            snprintf(section.label + 1, sizeof section.label - 1, "%hu",
                     (unsigned short)(part->label / LETTERS + 1));
        if (!RP_APPEND(&analysis->sections, section, err))
            return false;
    }
    return true;
}

bool rp_sections_find(rp_analysis *analysis, const rp_features *features, const rp_times *bar_lines,
                      rp_error *err)
{
    if (bar_lines->count < 2)
        return true;
    section_search search = {.bar_count = bar_lines->count - 1};
    search.bars = rp_alloc(bar_lines->count, sizeof *search.bars, err);
    search.spans = rp_alloc(bar_lines->count, sizeof *search.spans, err);
    bool ok = search.bars && search.spans;
    for (size_t i = 0; ok && i < search.bar_count; i++)
        describe_bar(&search.bars[i], features, bar_lines->at_s[i], bar_lines->at_s[i + 1]);
    ok = ok && measure_scales(&search, err);
    if (ok) {
        cut(&search);
        label_spans(&search);
        ok = add_sections(analysis, &search, bar_lines, err);
    }
    if (ok)
        rate_energy(analysis->sections.items, analysis->sections.count, features);
    free(search.bars);
    free(search.spans);
    return ok;
}
