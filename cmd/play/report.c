#include "play/report.h"

#include "base/escape.h"
#include "base/number.h"
#include "level/point.h"

void report_write_text(rp_text *text, const rp_summary *s, const char *name)
{
    const rp_course *course = s->course;
    rp_escape_line_start(text, name, "./");
    rp_text_printf(text, ": %s, score %lld, best combo %zu, falls %zu",
                   s->won            ? "won"
                   : s->out_of_lives ? "lost, out of lives"
                   : s->finished     ? "lost"
                                     : "lost, not finished",
                   s->score, s->best_combo, s->falls);
    if (course->coins > 0)
        rp_text_printf(text, ", coins %zu of %zu", s->counts[RP_RESULT_COLLECTED], course->coins);
    if (course->rules.lives > 0)
        rp_text_printf(text, ", lives left %zu", s->lives_left);
    for (rp_result result = RP_RESULT_EARLY; result <= RP_RESULT_MISSED; result++)
        rp_text_printf(text, "%s%s %zu", result == RP_RESULT_EARLY ? "\n" : ", ", rp_result_names[result],
                       s->counts[result]);
    if (course->rules.pass_mark > 0 && course->rules.pass_mark < 1)
        rp_text_printf(text, "; hit %s%%, pass mark %s%%", rp_decimal(100 * s->share, 2).text,
                       rp_decimal(100 * course->rules.pass_mark, 2).text);
    rp_text_add_char(text, '\n');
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

void report_write_json(rp_text *text, const rp_summary *s, const char *name)
{
    rp_text_add(text, "{\"file\": ");
    rp_escape_json(text, name);
    rp_figure figures[RP_SUMMARY_FIGURES];
    for (size_t i = 0, count = rp_summary_figures(s, figures); i < count; i++)
        rp_text_printf(text, ", \"%s\": %s", figures[i].name,
                       !figures[i].is_truth    ? rp_decimal(figures[i].value, 6).text
                       : figures[i].value != 0 ? "true"
                                               : "false");
    rp_text_add(text, ", \"first_miss\": ");
    if (s->first_miss) {
        rp_text_add(text, "{\"event\": ");
        rp_escape_json(text, s->first_miss->id);
        rp_text_printf(text, ", \"time\": %s}", rp_decimal(s->first_miss->time_s, RP_TIME_DECIMALS).text);
    } else {
        rp_text_add(text, "null");
    }
    rp_text_add(text, ", \"histogram\": [");
    for (size_t i = 0; i < RP_SUMMARY_BINS; i++)
        rp_text_printf(text, "%s%zu", i > 0 ? ", " : "", s->bins[i]);
    rp_text_add(text, "]}\n");
}
