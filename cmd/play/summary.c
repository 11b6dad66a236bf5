#include "play/summary.h"

#include "base/escape.h"
#include "base/number.h"
#include "level/point.h"

#include <math.h>
#include <string.h>

summary summary_of(const rp_run *run)
{
    const rp_course *course = run->course;
    const int middle = SUMMARY_BINS / 2;
    summary s = {.won = rp_run_won(run),
                 .finished = run->status == RP_RUN_FINISHED,
                 .score = run->score,
                 .best_combo = run->best_combo,
                 .falls = run->falls};
    memcpy(s.counts, run->counts, sizeof s.counts);
    s.bin_ms = fmax(1, ceil(rp_round(1000 * fmax(course->rules.early_s, course->rules.late_s) / middle, 3)));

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
        s.bins[middle + (int)rp_clamp(round(error_ms / s.bin_ms), -middle, middle)]++;
    }
    if (s.presses > 0) {
        s.mean_error_ms = sum / (double)s.presses;
        s.deviation_ms = sqrt(fmax(0, squares / (double)s.presses - s.mean_error_ms * s.mean_error_ms));
    }
    return s;
}

void summary_write_text(rp_text *text, const summary *s, const char *name)
{
    rp_escape_terminal(text, name);
    rp_text_printf(text, ": %s, score %lld, best combo %zu, falls %zu\n",
                   s->won        ? "won"
                   : s->finished ? "lost"
                                 : "lost, not finished",
                   s->score, s->best_combo, s->falls);
    for (rp_result result = RP_RESULT_EARLY; result <= RP_RESULT_MISSED; result++)
        rp_text_printf(text, "%s %zu%s", rp_result_names[result], s->counts[result],
                       result == RP_RESULT_MISSED ? "\n" : ", ");
    if (s->presses > 0)
        rp_text_printf(text, "timing error: mean %s ms, deviation %s ms (later is positive)\n",
                       rp_decimal(s->mean_error_ms, 1).text, rp_decimal(s->deviation_ms, 1).text);
    if (s->first_miss) {
        rp_text_add(text, "first miss: ");
        rp_escape_terminal(text, s->first_miss->type);
        rp_text_add_char(text, ' ');
        rp_escape_terminal(text, s->first_miss->id);
        rp_text_printf(text, " at %s s\n", rp_decimal(s->first_miss->time_s, 3).text);
    }
}

void summary_write_json(rp_text *text, const summary *s, const char *name)
{
    rp_text_add(text, "{\"file\": ");
    rp_escape_json(text, name);
    rp_text_printf(
        text, ", \"won\": %s, \"finished\": %s, \"score\": %lld, \"best_combo\": %zu, \"falls\": %zu",
        s->won ? "true" : "false", s->finished ? "true" : "false", s->score, s->best_combo, s->falls);
    rp_text_printf(text,
                   ", \"early\": %zu, \"on_time\": %zu, \"late\": %zu, \"jumped\": %zu, \"missed\": %zu",
                   s->counts[RP_RESULT_EARLY], s->counts[RP_RESULT_ON_TIME], s->counts[RP_RESULT_LATE],
                   s->counts[RP_RESULT_JUMPED], s->counts[RP_RESULT_MISSED]);
    rp_text_add(text, ", \"first_miss\": ");
    if (s->first_miss) {
        rp_text_add(text, "{\"event\": ");
        rp_escape_json(text, s->first_miss->id);
        rp_text_printf(text, ", \"time\": %s}", rp_decimal(s->first_miss->time_s, RP_TIME_DECIMALS).text);
    } else {
        rp_text_add(text, "null");
    }
    rp_text_printf(text, ", \"mean_error_ms\": %s, \"deviation_ms\": %s, \"bin_ms\": %s, \"histogram\": [",
                   rp_decimal(s->mean_error_ms, 3).text, rp_decimal(s->deviation_ms, 3).text,
                   rp_decimal(s->bin_ms, 0).text);
    for (size_t i = 0; i < SUMMARY_BINS; i++)
        rp_text_printf(text, "%s%zu", i > 0 ? ", " : "", s->bins[i]);
    rp_text_add(text, "]}\n");
}
