/* Recognise a click track, whose clicks are its beats at any tempo and through any change. */
#include "beat/features.h"

#include "base/memory.h"

#include <math.h>

#define FEWEST_CLICKS 4
#define MOST_RESTS 256 /* in a row */

static const double CLICK_S = 0.04;
static const double ECHO_S = 0.15;        /* a beep that is cut off sounds twice */
static const double QUIET_SHARE = 0.15;   /* of a click's amplitude, before the next */
static const double EVEN_RATIO = 1.15;    /* of one gap to the next */
static const double SOFTEST_CLICK = 0.35; /* of the median: anything softer is a hi-hat or a subdivision */
static const double NEARLY_ALL = 0.9;

static bool is_even(double gap_s, double other_s)
{
    return gap_s < EVEN_RATIO * other_s && other_s < EVEN_RATIO * gap_s;
}

static bool check_clicks(bool *is_metronome, const rp_times *clicks, const rp_features *features,
                         rp_error *err)
{
    double *peaks = rp_alloc(clicks->count, sizeof *peaks, err), passed = 0;
    if (!peaks)
        return false;
    for (size_t i = 0; i < clicks->count; i++) {
        double time_s = clicks->at_s[i], gap_s = rp_times_gap_s(clicks, i);
        peaks[i] = rp_curve_peak(&features->loudness, time_s, CLICK_S);
        bool quiet = rp_curve_mean(&features->loudness, time_s + 0.5 * gap_s, time_s + gap_s - CLICK_S) <
                     QUIET_SHARE * peaks[i];
        bool even = (i > 0 && is_even(gap_s, rp_times_gap_s(clicks, i - 1))) ||
                    (i + 1 < clicks->count && is_even(gap_s, rp_times_gap_s(clicks, i + 1)));
        passed += quiet && even;
    }
    double soft = rp_quantile(peaks, clicks->count, 1 - NEARLY_ALL),
           usual = rp_quantile(peaks, clicks->count, 0.6);
    *is_metronome = passed >= NEARLY_ALL * (double)clicks->count && soft >= SOFTEST_CLICK * usual;
    free(peaks);
    return true;
}

/* How many beats pass from click i to the next. */
static size_t beats_after(const rp_times *clicks, size_t i)
{
    double gap_s = rp_times_gap_s(clicks, i), before_s = rp_times_gap_s(clicks, i > 0 ? i - 1 : i + 1);
    if (i + 2 < clicks->count && is_even(gap_s, rp_times_gap_s(clicks, i + 1)))
        return 1;
    return (size_t)fmin(fmax(round(gap_s / before_s), 1), MOST_RESTS);
}

static bool fill_rests(rp_times *beats, const rp_times *clicks, rp_error *err)
{
    size_t count = 1;
    for (size_t i = 0; i + 1 < clicks->count; i++)
        count += beats_after(clicks, i);
    if (!rp_times_init(beats, count, err))
        return false;
    for (size_t i = 0; i < clicks->count; i++) {
        size_t parts = i + 1 < clicks->count ? beats_after(clicks, i) : 1;
        for (size_t part = 0; part < parts; part++)
            beats->at_s[beats->count++] =
                clicks->at_s[i] + rp_times_gap_s(clicks, i) * (double)part / (double)parts;
    }
    return true;
}

bool rp_metronome_find(rp_times *beats, const rp_analysis *analysis, const rp_features *features,
                       rp_error *err)
{
    *beats = (rp_times){0};
    rp_times clicks;
    if (!rp_times_init(&clicks, analysis->onsets.count, err))
        return false;
    size_t echoes = 0;
    for (size_t i = 0; i < analysis->onsets.count; i++) {
        double time_s = analysis->onsets.items[i].time_s;
        if (clicks.count == 0 || time_s > clicks.at_s[clicks.count - 1] + ECHO_S)
            clicks.at_s[clicks.count++] = time_s;
        else
            echoes++;
    }
    bool found = false;
    bool ok =
        clicks.count < FEWEST_CLICKS || echoes > clicks.count || check_clicks(&found, &clicks, features, err);
    ok = ok && (!found || fill_rests(beats, &clicks, err));
    rp_times_clear(&clicks);
    return ok;
}
