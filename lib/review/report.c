/* report.c - a review as text, as JSON and as a picture. */
#include "review/review.h"

#include "base/escape.h"
#include "base/memory.h"
#include "draw/image.h"

#define MOST_LISTED 10
#define PIXELS_PER_S 24
#define WIDEST_PICTURE 6000

const char *rp_run_use_reason(rp_run_use use)
{
    return use == RP_USE_OTHER_VERSION
               ? "it was played on another version of the level"
               : "it names no level, and most of its presses meet nothing in this one";
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static void add_piece(rp_text *text, const rp_piece *piece)
{
    rp_text_printf(text, "  %9s  ", rp_clock(piece->time_s, 3).text);
    if (rp_kind_has_color(piece->kind))
        rp_text_printf(text, "%s ", rp_color_names[piece->color]);
    rp_escape_terminal(text, piece->type);
    rp_text_add_char(text, ' ');
    rp_escape_terminal(text, piece->id);
}

static void add_error(rp_text *text, double error_ms)
{
    rp_text_printf(text, "%.0f ms%s", fabs(error_ms),
                   fabs(error_ms) <= 0.5 ? ""
                   : error_ms < 0        ? " early"
                                         : " late");
}

static void add_totals(rp_text *text, const rp_review *review)
{
    size_t misses = 0, falls = 0, left = 0, coins = 0;
    for (size_t i = 0; i < review->runs.count; i++) {
        const rp_reviewed_run *run = &review->runs.items[i];
        misses += run->misses;
        falls += run->falls;
        left += rp_run_is_counted(run) && !isnan(run->left_s);
        coins += rp_run_is_counted(run) ? run->coins : 0;
    }
    rp_text_printf(text, "%zu run%s, %zu won", review->counted, plural(review->counted), review->won);
    if (left > 0)
        rp_text_printf(text, ", %zu given up", left);
    rp_text_printf(text, "; %zu miss%s, of which %zu fall%s", misses, misses == 1 ? "" : "es", falls,
                   plural(falls));
    if (review->course->coins > 0 && review->counted > 0)
        rp_text_printf(text, "; %.0f of %zu coins a run", (double)coins / (double)review->counted,
                       review->course->coins);
    if (!isnan(review->median_ms)) {
        rp_text_add(text, "; median error ");
        add_error(text, review->median_ms);
    }
}

static void add_runs_of_note(rp_text *text, const rp_review *review)
{
    size_t unnamed = 0;
    for (size_t i = 0; i < review->runs.count; i++) {
        const rp_reviewed_run *run = &review->runs.items[i];
        unnamed += run->use == RP_USE_UNNAMED;
        if (rp_run_is_counted(run) && isnan(run->left_s))
            continue;
        rp_escape_terminal(text, run->name);
        if (rp_run_is_counted(run))
            rp_text_printf(text, ": given up at %s\n", rp_clock(run->left_s, 1).text);
        else
            rp_text_printf(text, ": left out: %s\n", rp_run_use_reason(run->use));
    }
    if (unnamed > 0)
        rp_text_printf(text, "%zu replay%s named no level, and %s taken to be of this one\n", unnamed,
                       plural(unnamed), unnamed == 1 ? "was" : "were");
}

/* Of the runs: those that fell at a piece, or else those that missed it and stayed up. */
static size_t victims(const rp_piece_tally *tally, bool of_falls)
{
    return of_falls ? tally->fell : tally->missed - tally->fell;
}

/* The worst, from the top. Each is the first after the last in that order, so nothing needs sorting. */
static void add_worst(rp_text *text, const rp_review *review, bool of_falls)
{
    size_t count = review->course->pieces.count, total = 0, last = 0, ceiling = SIZE_MAX;
    for (size_t i = 0; i < count; i++)
        total += victims(&review->tallies[i], of_falls) > 0;
    if (total > 0)
        rp_text_add(text, of_falls ? "\nWhere players fall:\n" : "\nWhere players miss:\n");
    for (size_t listed = 0; listed < total && listed < MOST_LISTED; listed++) {
        size_t worst = 0, most = 0;
        for (size_t i = 0; i < count; i++) {
            size_t runs = victims(&review->tallies[i], of_falls);
            if (runs > most && (runs < ceiling || (runs == ceiling && i > last))) {
                worst = i;
                most = runs;
            }
        }
        const rp_piece_tally *tally = &review->tallies[worst];
        add_piece(text, &review->course->pieces.items[worst]);
        rp_text_printf(text, ": %zu of %zu run%s", most, tally->reached, plural(tally->reached));
        if (of_falls && tally->falls > most)
            rp_text_printf(text, ", %zu times in all", tally->falls);
        rp_text_add_char(text, '\n');
        last = worst;
        ceiling = most;
    }
    if (total > MOST_LISTED)
        rp_text_printf(text, "  and %zu more, which --format json lists\n", total - MOST_LISTED);
}

void rp_review_write_text(rp_text *text, const rp_review *review, const char *name)
{
    const rp_piece *pieces = review->course->pieces.items;
    rp_escape_terminal(text, name);
    rp_text_add(text, ": ");
    add_totals(text, review);
    rp_text_add_char(text, '\n');
    add_runs_of_note(text, review);
    const char *heading = "\nHarder than their neighbours:\n";
    for (size_t i = 0; i < review->course->pieces.count; i++) {
        const rp_piece_tally *tally = &review->tallies[i];
        if (!tally->is_hard)
            continue;
        rp_text_add(text, heading);
        heading = "";
        add_piece(text, &pieces[i]);
        rp_text_printf(text, ": missed in %.0f%% of runs, against %.0f%% nearby\n",
                       100 * (double)tally->missed / (double)tally->reached, 100 * tally->nearby_share);
    }
    for (size_t i = 0; i < review->passages.count; i++) {
        const rp_skewed_passage *passage = &review->passages.items[i];
        rp_text_printf(text, "%s  %9s to %s: ", i ? "" : "\nWhere players are early or late:\n",
                       rp_clock(pieces[passage->first].time_s, 3).text,
                       rp_clock(pieces[passage->last].time_s, 3).text);
        add_error(text, passage->error_ms);
        rp_text_printf(text, ", in %zu of %zu run%s\n", passage->agreeing, passage->runs,
                       plural(passage->runs));
    }
    add_worst(text, review, true);
    add_worst(text, review, false);
}

static void add_number(rp_text *text, const char *key, double value, int decimals)
{
    rp_text_printf(text, ", \"%s\": %s", key, isnan(value) ? "null" : rp_decimal(value, decimals).text);
}

static void add_run(rp_text *text, const rp_reviewed_run *run)
{
    static const char *const uses[] = {"counted", "unnamed", "other-version", "no-fit"};
    rp_text_add(text, "{\"file\": ");
    rp_escape_json(text, run->name);
    rp_text_printf(text, *run->level ? ", \"level\": \"%s\"" : ", \"level\": null%s", run->level);
    rp_text_printf(text, ", \"use\": \"%s\"", uses[run->use]);
    if (rp_run_is_counted(run)) {
        rp_text_printf(text,
                       ", \"won\": %s, \"score\": %lld, \"misses\": %zu, \"falls\": %zu, \"coins\": %zu",
                       run->won ? "true" : "false", run->score, run->misses, run->falls, run->coins);
        add_number(text, "given_up", run->left_s, RP_TIME_DECIMALS);
        add_number(text, "median_error_ms", run->median_ms, 1);
    }
    rp_text_add_char(text, '}');
}

static void add_tally(rp_text *text, const rp_piece *piece, const rp_piece_tally *tally)
{
    rp_text_add(text, "{\"event\": ");
    rp_escape_json(text, piece->id);
    rp_text_add(text, ", \"type\": ");
    rp_escape_json(text, piece->type);
    add_number(text, "time", piece->time_s, RP_TIME_DECIMALS);
    rp_text_printf(text,
                   ", \"reached\": %zu, \"missed\": %zu, \"fell\": %zu, \"misses\": %zu, \"falls\": %zu",
                   tally->reached, tally->missed, tally->fell, tally->misses, tally->falls);
    add_number(text, "mean_error_ms", tally->error_ms, 1);
    rp_text_printf(text, ", \"hard\": %s}", tally->is_hard ? "true" : "false");
}

void rp_review_write_json(rp_text *text, const rp_review *review, const char *name)
{
    const rp_piece *pieces = review->course->pieces.items;
    rp_text_add(text, "{\"file\": ");
    rp_escape_json(text, name);
    rp_text_printf(text, ", \"level\": \"%s\", \"runs\": %zu, \"won\": %zu, \"left_out\": %zu",
                   review->course->fingerprint, review->counted, review->won,
                   review->runs.count - review->counted);
    add_number(text, "median_error_ms", review->median_ms, 1);
    rp_text_add(text, ", \"replays\": [");
    for (size_t i = 0; i < review->runs.count; i++) {
        rp_text_add(text, i ? ", " : "");
        add_run(text, &review->runs.items[i]);
    }
    rp_text_add(text, "], \"events\": [");
    for (size_t i = 0, listed = 0; i < review->course->pieces.count; i++) {
        if (!rp_kind_is_pressed(pieces[i].kind))
            continue;
        rp_text_add(text, listed++ ? ", " : "");
        add_tally(text, &pieces[i], &review->tallies[i]);
    }
    rp_text_add(text, "], \"passages\": [");
    for (size_t i = 0; i < review->passages.count; i++) {
        const rp_skewed_passage *passage = &review->passages.items[i];
        rp_text_printf(text, "%s{\"timing\": \"%s\"", i ? ", " : "",
                       passage->error_ms < 0 ? "early" : "late");
        add_number(text, "start", pieces[passage->first].time_s, RP_TIME_DECIMALS);
        add_number(text, "end", pieces[passage->last].time_s, RP_TIME_DECIMALS);
        add_number(text, "mean_error_ms", passage->error_ms, 1);
        rp_text_printf(text, ", \"runs\": %zu, \"agreeing\": %zu}", passage->runs, passage->agreeing);
    }
    rp_text_add(text, "]}\n");
}

static bool list_marks(rp_playtest *playtest, const rp_review *review, rp_error *err)
{
    for (size_t i = 0, next = 0; i < review->course->pieces.count; i++) {
        const rp_piece_tally *tally = &review->tallies[i];
        if (tally->reached == 0)
            continue;
        while (next < review->passages.count && review->passages.items[next].last < i)
            next++;
        bool is_skewed = next < review->passages.count && review->passages.items[next].first <= i;
        rp_playtest_mark mark = {.time_s = review->course->pieces.items[i].time_s,
                                 .missed = (double)tally->missed / (double)tally->reached,
                                 .fell = (double)tally->fell / (double)tally->reached,
                                 .error_ms = tally->error_ms,
                                 .passage_ms = is_skewed ? review->passages.items[next].error_ms : 0,
                                 .is_hard = tally->is_hard};
        if (!RP_APPEND(playtest, mark, err))
            return false;
    }
    return true;
}

bool rp_review_draw(rp_text *bytes, const rp_review *review, const char *name, rp_picture_format format,
                    rp_error *err)
{
    const rp_course *course = review->course;
    rp_text title = {0};
    rp_text_printf(&title, "%s: ", name);
    add_totals(&title, review);
    if (review->counted < review->runs.count)
        rp_text_printf(&title, "; %zu left out", review->runs.count - review->counted);
    rp_playtest playtest = {.window_ms =
                                1000 * fmax(fmax(course->rules.early_s, course->rules.late_s), 0.01)};
    rp_view view = {rp_text_string(&title),
                    NULL,
                    course->level,
                    &course->level->analysis,
                    course->start_s,
                    fmax(course->end_s, course->start_s + 1),
                    NAN};
    double width = rp_clamp(PIXELS_PER_S * (view.to_s - view.from_s), RP_IMAGE_DEFAULT_WIDTH, WIDEST_PICTURE);
    rp_image_config config = {
        .format = format, .width = (int)width, .shows_side = true, .playtest = &playtest};
    bool ok = rp_text_ok(&title, err) && list_marks(&playtest, review, err) &&
              rp_draw_image(bytes, &view, &config, err);
    free(playtest.items);
    rp_text_clear(&title);
    return ok;
}
