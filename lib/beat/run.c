#include "beat/run.h"

#include <math.h>

#define PHASES 48
#define FIRST_STEP_S 0.002
#define FOLD_STEP_S 0.004
#define HALVINGS 5
#define MOST_MOVES 12 /* at one size of step */

static const double ATTACK_REACH_S = 0.035;

void rp_beat_run_cover(rp_beat_run *run, double from_s, double to_s)
{
    run->start_s += ceil((from_s - run->start_s) / run->period_s) * run->period_s;
    run->count = to_s < run->start_s ? 0 : (long)((to_s - run->start_s) / run->period_s) + 1;
}

double rp_beat_run_match(const rp_beat_run *run, const rp_groove *groove, const rp_curve *attack)
{
    double sum = 0;
    for (long beat = 0; beat < run->count; beat++)
        sum += rp_groove_match(groove, attack, rp_beat_run_time_s(run, beat), run->period_s);
    return run->count > 0 ? sum / (double)run->count : 0;
}

static bool try_moves(rp_beat_run *run, double *match, double step_s, const rp_groove *groove,
                      const rp_curve *attack)
{
    static const int moves[][2] = {{1, 1}, {-1, -1}, {1, -1}, {-1, 1}}; /* of the first and the last beat */
    bool moved = false;
    for (size_t i = 0; i < RP_COUNT(moves); i++) {
        rp_beat_run trial = *run;
        trial.start_s += moves[i][0] * step_s;
        trial.period_s += (moves[i][1] - moves[i][0]) * step_s / (double)(run->count - 1);
        double trial_match = rp_beat_run_match(&trial, groove, attack);
        if (trial_match > *match) {
            *run = trial;
            *match = trial_match;
            moved = true;
        }
    }
    return moved;
}

void rp_beat_run_polish(rp_beat_run *run, const rp_groove *groove, const rp_curve *attack)
{
    double match = rp_beat_run_match(run, groove, attack);
    for (int halving = 0; run->count >= 2 && halving < HALVINGS; halving++) {
        for (int move = 0; move < MOST_MOVES; move++) {
            if (!try_moves(run, &match, ldexp(FIRST_STEP_S, -halving), groove, attack))
                break;
        }
    }
}

void rp_beat_run_fold(rp_beat_run *run, const rp_groove *groove, const rp_curve *attack, double reach_s)
{
    const rp_beat_run unmoved = *run;
    const long reach = lround(reach_s / FOLD_STEP_S);
    double best = rp_beat_run_match(run, groove, attack);
    for (long first = -reach; run->count >= 2 && first <= reach; first++) {
        for (long last = -reach; last <= reach; last++) {
            rp_beat_run trial = unmoved;
            trial.start_s += (double)first * FOLD_STEP_S;
            trial.period_s += (double)(last - first) * FOLD_STEP_S / (double)(run->count - 1);
            double match = rp_beat_run_match(&trial, groove, attack);
            if (match > best) {
                best = match;
                *run = trial;
            }
        }
    }
}

/* Tries `reach` steps each way, nearest first, so that a tie leaves the run where it is. */
static void shift_to_best(rp_beat_run *run, const rp_curve *curve, double step_s, long reach)
{
    static const rp_groove beat_alone = {{{0, 1}}, 1};
    const rp_beat_run unmoved = *run;
    double best = -INFINITY;
    for (long i = 0; i <= 2 * reach; i++) {
        rp_beat_run trial = unmoved;
        long steps = i % 2 ? (i + 1) / 2 : -i / 2;
        trial.start_s += (double)steps * step_s;
        double match = rp_beat_run_match(&trial, &beat_alone, curve);
        if (match > best) {
            best = match;
            *run = trial;
        }
    }
}

void rp_beat_run_find_phase(rp_beat_run *run, const rp_features *features)
{
    shift_to_best(run, &features->beat, run->period_s / PHASES, PHASES / 2);
    shift_to_best(run, &features->attack, 0.001, lround(ATTACK_REACH_S * 1000));
    shift_to_best(run, &features->attack, 0.0001, 6);
}
