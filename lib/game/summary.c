#include "game/summary.h"

#include "scene/picture.h"

#include <math.h>
#include <string.h>

static double rounded(double value, double steps_a_unit)
{
    return round(value * steps_a_unit) / steps_a_unit + 0.0;
}

rp_summary rp_summary_of(const rp_run *run)
{
    const rp_course *course = run->course;
    const int middle = RP_SUMMARY_BINS / 2;
    rp_summary s = {.course = course,
                    .won = rp_run_won(run),
                    .finished = run->status == RP_RUN_FINISHED && !run->out_of_lives,
                    .out_of_lives = run->out_of_lives,
                    .score = run->score,
                    .best_combo = run->best_combo,
                    .falls = run->falls,
                    .lives_left = run->lives_left,
                    .share = rp_run_share(run)};
    memcpy(s.counts, run->counts, sizeof s.counts);
    s.bin_ms = fmax(1, ceil(rounded(1000 * fmax(course->rules.early_s, course->rules.late_s) / middle, 1e3)));

    double sum = 0, squares = 0;
    for (size_t i = 0; i < course->pieces.count; i++) {
        const rp_outcome *outcome = &run->outcomes[i];
        if (outcome->result == RP_RESULT_MISSED && !s.first_miss)
            s.first_miss = &course->pieces.items[i];
        if (!outcome->pressed)
            continue;
        double error_ms = 1000 * outcome->error_s;
        s.presses++;
        sum += error_ms;
        squares += error_ms * error_ms;
        s.bins[middle + (int)rp_within(round(error_ms / s.bin_ms), -middle, middle)]++;
    }
    if (s.presses > 0) {
        s.mean_error_ms = sum / (double)s.presses;
        s.deviation_ms = sqrt(fmax(0, squares / (double)s.presses - s.mean_error_ms * s.mean_error_ms));
    }
    return s;
}

const char *rp_summary_verdict(const rp_summary *s)
{
    return s->won ? "Cleared!" : s->out_of_lives ? "Out of lives" : "Not cleared";
}

size_t rp_summary_figures(const rp_summary *s, rp_figure figures[RP_SUMMARY_FIGURES])
{
    const rp_course *course = s->course;
    bool has_mark = course->rules.pass_mark > 0 && course->rules.pass_mark < 1;
    const rp_figure all[RP_SUMMARY_FIGURES] = {
        {"won", s->won, true},
        {"finished", s->finished, true},
        {"score", (double)s->score, false},
        {"best_combo", (double)s->best_combo, false},
        {"falls", (double)s->falls, false},
        {"early", (double)s->counts[RP_RESULT_EARLY], false},
        {"on_time", (double)s->counts[RP_RESULT_ON_TIME], false},
        {"late", (double)s->counts[RP_RESULT_LATE], false},
        {"jumped", (double)s->counts[RP_RESULT_JUMPED], false},
        {"missed", (double)s->counts[RP_RESULT_MISSED], false},
        {course->coins > 0 ? "coins" : NULL, (double)s->counts[RP_RESULT_COLLECTED], false},
        {course->coins > 0 ? "coins_total" : NULL, (double)course->coins, false},
        {course->rules.lives > 0 ? "lives_left" : NULL, (double)s->lives_left, false},
        {has_mark ? "share" : NULL, rounded(s->share, 1e6), false},
        {has_mark ? "pass_mark" : NULL, rounded(course->rules.pass_mark, 1e6), false},
        {"mean_error_ms", rounded(s->mean_error_ms, 1e3), false},
        {"deviation_ms", rounded(s->deviation_ms, 1e3), false},
        {"bin_ms", s->bin_ms, false}};
    size_t count = 0;
    for (size_t i = 0; i < RP_SUMMARY_FIGURES; i++)
        if (all[i].name)
            figures[count++] = all[i];
    return count;
}
