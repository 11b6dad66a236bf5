/* Grow runs of even beats from the clearest bars, for as long as they explain the attacks. */
#include "beat/steady.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>
#include <string.h>

#define SEED_STRIDE 8
#define FAN 3 /* periods tried on each side of a run's own */
#define MOST_GROWTHS 12

static const double SEED_SHARE = 0.8; /* of the tracked beats' match, that a seed must reach */
static const double HOPELESS_LOSS = 150;

typedef struct seed {
    rp_beat_run run;
    double match;
} seed;

/* Least squares, repeated with less and less weight on the beats that lie off the line. */
static rp_beat_run fit_line(const double *times_s, long count)
{
    static const double scales_s[] = {1e9, 0.016, 0.008, 0.004};
    rp_beat_run run = {times_s[0], 0, count};
    for (size_t pass = 0; pass < RP_COUNT(scales_s); pass++) {
        double total = 0, x = 0, y = 0, xx = 0, xy = 0;
        for (long i = 0; i < count; i++) {
            double error_s = times_s[i] - rp_beat_run_time_s(&run, i), scaled = error_s / scales_s[pass];
            double weight = 1 / (1 + scaled * scaled), beat = (double)i;
            total += weight;
            x += weight * beat;
            y += weight * error_s;
            xx += weight * beat * beat;
            xy += weight * beat * error_s;
        }
        double slope = (total * xy - x * y) / (total * xx - x * x);
        run.period_s += slope;
        run.start_s += (y - slope * x) / total;
    }
    return run;
}

static int compare_seeds(const void *left, const void *right)
{
    const seed *a = left, *b = right;
    return a->match != b->match ? rp_compare(b->match, a->match) : rp_compare(a->run.start_s, b->run.start_s);
}

/* Returns their number; the best comes first. */
static size_t find_seeds(seed *seeds, const rp_tracked_beats *tracked)
{
    const rp_times *beats = tracked->beats;
    size_t length = beats->count < RP_SEED_BEATS ? beats->count : RP_SEED_BEATS, count = 0;
    for (size_t first = 0; first + length <= beats->count; first += SEED_STRIDE) {
        seed found = {.run = fit_line(beats->at_s + first, (long)length)};
        found.match = rp_beat_run_match(&found.run, tracked->groove, &tracked->features->attack);
        if (found.match > SEED_SHARE * rp_tracked_match(tracked, first, first + length))
            seeds[count++] = found;
    }
    rp_sort(seeds, count, sizeof *seeds, compare_seeds);
    return count;
}

/* How many beats to add past one end of the run (direction 1 or -1), up to limit_s. A short run's period is
 * not exact enough to cross a long break, so periods close to it are tried too; *end_s is the new end. */
static long best_extension(const rp_tracked_beats *tracked, const rp_beat_run *run, int direction,
                           double limit_s, double *end_s)
{
    const double from_s = direction > 0 ? rp_beat_run_last_s(run) : run->start_s;
    double best = 0;
    long added = 0;
    *end_s = from_s;
    for (int tilt = -FAN; tilt <= FAN; tilt++) {
        double period_s = run->period_s + tilt * RP_BEAT_RUN_SLACK_S / (FAN * (double)run->count), gain = 0,
               peak = 0;
        long room = (long)((limit_s - from_s) * direction / period_s);
        for (long beat = 1; beat <= room && gain > peak - HOPELESS_LOSS; beat++) {
            double time_s = from_s + (double)(direction * beat) * period_s;
            gain += rp_tracked_gain(tracked, time_s, period_s);
            peak = fmax(peak, gain);
            if (gain > best) {
                best = gain;
                added = beat;
                *end_s = time_s;
            }
        }
    }
    return added;
}

static void grow(const rp_tracked_beats *tracked, rp_beat_run *run, double from_s, double to_s)
{
    for (int growth = 0; growth < MOST_GROWTHS; growth++) {
        double first_s, last_s;
        long added = best_extension(tracked, run, -1, from_s, &first_s) +
                     best_extension(tracked, run, 1, to_s, &last_s);
        long count = run->count + added;
        *run = (rp_beat_run){first_s, (last_s - first_s) / (double)(count - 1), count};
        rp_beat_run_polish(run, tracked->groove, &tracked->features->attack);
        if (added == 0)
            break;
    }
}

static void plant(rp_beat_runs *runs, const rp_tracked_beats *tracked, rp_beat_run run)
{
    size_t place = 0;
    while (place < runs->count && runs->items[place].start_s < run.start_s)
        place++;
    double from_s = place > 0 ? rp_beat_run_last_s(&runs->items[place - 1])
                              : tracked->features->first_sound_s - RP_BEAT_LEAD_S;
    double to_s = place < runs->count ? runs->items[place].start_s : tracked->features->last_sound_s;
    const long whole = run.count;
    rp_beat_run_cover(
        &run, fmax(run.start_s - RP_BEAT_RUN_SLACK_S, place > 0 ? from_s : -INFINITY),
        fmin(rp_beat_run_last_s(&run) + RP_BEAT_RUN_SLACK_S, place < runs->count ? to_s : INFINITY));
    if (run.count < 2 || 3 * run.count < 2 * whole) /* its neighbours have taken too much of it */
        return;
    rp_beat_run_polish(&run, tracked->groove, &tracked->features->attack);
    grow(tracked, &run, from_s, to_s);
    memmove(runs->items + place + 1, runs->items + place, (runs->count - place) * sizeof run);
    runs->items[place] = run;
    runs->count++;
}

bool rp_grow_runs(rp_beat_runs *out, const rp_tracked_beats *tracked, rp_error *err)
{
    size_t most_seeds = tracked->beats->count / SEED_STRIDE + 1;
    seed *seeds = rp_alloc(most_seeds, sizeof *seeds, err);
    *out = (rp_beat_runs){.items = rp_alloc(most_seeds, sizeof *out->items, err)};
    bool ok = seeds && out->items;
    size_t count = ok ? find_seeds(seeds, tracked) : 0;
    for (size_t i = 0; i < count; i++)
        plant(out, tracked, seeds[i].run);
    free(seeds);
    return ok;
}
