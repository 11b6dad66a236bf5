/* Make tempos round where a round one fits the sound as well. */
#include "beat/knots.h"

#include "beat/run.h"

#include <math.h>

static const double UNHEARD_S = 0.0004; /* a move this small is under the attacks' resolution */
static const double MOST_MOVE_S = 0.004;
static const double MOST_CHANGE_BPM = 0.007;
static const double AS_WELL = 0.99;

static bool fits_as_well(const rp_beat_run *rounded, const rp_beat_run *found, const rp_curve *attack)
{
    double move_s = fabs(rp_beat_run_last_s(rounded) - rp_beat_run_last_s(found));
    if (move_s <= UNHEARD_S)
        return true;
    rp_groove groove = rp_groove_plain();
    return move_s <= MOST_MOVE_S && fabs(60 / rounded->period_s - 60 / found->period_s) <= MOST_CHANGE_BPM &&
           rp_beat_run_match(rounded, &groove, attack) >= AS_WELL * rp_beat_run_match(found, &groove, attack);
}

/* The first stretch turns about its middle. Each later one must start where the last ended. */
static void round_stretch(rp_knot *from, rp_knot *to, bool start_is_free, const rp_curve *attack)
{
    static const double steps_bpm[] = {1, 0.5, 0.1, 0.01, 0.001, 0.0001};
    const double beats = (double)(to->beat - from->beat);
    const rp_beat_run found = {from->time_s, (to->time_s - from->time_s) / beats, (long)beats + 1};
    for (size_t i = 0; i < RP_COUNT(steps_bpm); i++) {
        rp_beat_run rounded = found;
        rounded.period_s = 60 / (round(60 / found.period_s / steps_bpm[i]) * steps_bpm[i]);
        if (start_is_free)
            rounded.start_s += (found.period_s - rounded.period_s) * beats / 2;
        if (fits_as_well(&rounded, &found, attack)) {
            from->time_s = rounded.start_s;
            to->time_s = rp_beat_run_last_s(&rounded);
            return;
        }
    }
}

void rp_round_tempos(rp_knots *knots, const rp_curve *attack)
{
    for (size_t i = 0; i + 1 < knots->count; i++)
        round_stretch(&knots->items[i], &knots->items[i + 1], i == 0, attack);
}
