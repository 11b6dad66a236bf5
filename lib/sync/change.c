#include "sync/change.h"

#include "base/number.h"

#include <math.h>

enum { MOST_EDITS_TOLD = 5 };

/* A stretch counts even in a song too short for it to pass the tolerance: 0.04% at the usual one. */
static const double STRETCH_PER_TOLERANCE_MS = 4e-5;
static const double LEAST_DRIFT_S = 0.004;
static const double LONG_SHIFT_S = 1;
static const double SAME_RATIO = 1e-7;

/* Each straight piece of each excerpt. */
static bool next_piece(const rp_alignment *alignment, rp_stretch_cursor *cursor, rp_stretched_span *piece)
{
    while (cursor->excerpt < alignment->excerpts.count) {
        const rp_excerpt *excerpt = &alignment->excerpts.items[cursor->excerpt];
        const rp_time_map *map = rp_alignment_map(alignment, excerpt);
        if (cursor->knot + 1 >= map->count) {
            *cursor = (rp_stretch_cursor){cursor->excerpt + 1, 0};
            continue;
        }
        const rp_time_knot *from = &map->items[cursor->knot++], *to = from + 1;
        *piece = (rp_stretched_span){
            cursor->knot == 1 ? excerpt->start_s : fmax(excerpt->start_s, from->old_s),
            cursor->knot + 1 == map->count ? excerpt->end_s : fmin(excerpt->end_s, to->old_s),
            rp_line_through(*from, *to).ratio};
        if (piece->start_s < piece->end_s)
            return true;
    }
    return false;
}

static double gained_s(const rp_stretched_span *stretch)
{
    return (stretch->ratio - 1) * (stretch->end_s - stretch->start_s);
}

bool rp_change_next_stretch(const rp_alignment *alignment, rp_stretch_cursor *cursor,
                            rp_stretched_span *stretch)
{
    while (next_piece(alignment, cursor, stretch)) {
        if (fabs(stretch->ratio - 1) > SAME_RATIO)
            return true;
    }
    return false;
}

double rp_change_worst_s(const rp_alignment *alignment)
{
    double worst_s = 0;
    rp_stretched_span piece;
    for (rp_stretch_cursor cursor = {0}; next_piece(alignment, &cursor, &piece);) {
        for (int side = 0; side < 2; side++) {
            double time_s = side ? piece.end_s : piece.start_s;
            double moved_s =
                rp_alignment_time_s(alignment, &alignment->excerpts.items[cursor.excerpt], time_s) - time_s;
            worst_s = fabs(moved_s) > fabs(worst_s) ? moved_s : worst_s;
        }
    }
    return worst_s;
}

double rp_change_start_shift_s(const rp_alignment *alignment)
{
    return rp_alignment_time_s(alignment, alignment->excerpts.items, 0);
}

/* How far the changes of tempo alone move one moment against another. */
static double drift_s(const rp_alignment *alignment)
{
    double sum_s = 0, least_s = 0, most_s = 0;
    rp_stretched_span stretch;
    for (rp_stretch_cursor cursor = {0}; rp_change_next_stretch(alignment, &cursor, &stretch);) {
        sum_s += gained_s(&stretch);
        least_s = fmin(least_s, sum_s);
        most_s = fmax(most_s, sum_s);
    }
    return most_s - least_s;
}

rp_change rp_change_of(const rp_alignment *alignment, double tolerance_ms)
{
    if (alignment->excerpts.count == 0)
        return RP_CHANGE_DIFFERENT;
    double tolerance_s = tolerance_ms / 1000, worst_s = fabs(rp_change_worst_s(alignment));
    for (size_t i = 0; i < alignment->edits.count; i++) {
        const rp_audio_edit *edit = &alignment->edits.items[i];
        /* No tolerance excuses music that is gone from its place. */
        if (edit->length_s > tolerance_s || edit->kind == RP_PASSAGE_REPLACED ||
            edit->kind == RP_PASSAGE_SILENCED)
            return RP_CHANGE_EDITED;
    }
    bool is_stretched = fabs(rp_alignment_ratio(alignment) - 1) > STRETCH_PER_TOLERANCE_MS * tolerance_ms ||
                        (worst_s > tolerance_s && drift_s(alignment) > fmin(worst_s / 2, tolerance_s));
    if (is_stretched && drift_s(alignment) > LEAST_DRIFT_S)
        return RP_CHANGE_STRETCHED;
    return worst_s > tolerance_s ? RP_CHANGE_SHIFTED : RP_CHANGE_NONE;
}

static void add_length(rp_text *text, double length_s)
{
    if (length_s < LONG_SHIFT_S)
        rp_text_printf(text, "%s ms", rp_decimal(length_s * 1000, 1).text);
    else
        rp_text_printf(text, "%s s", rp_decimal(length_s, 3).text);
}

static void add_shift(rp_text *text, double shift_s)
{
    add_length(text, fabs(shift_s));
    rp_text_add(text, shift_s > 0 ? " later" : " earlier");
}

static void add_speed(rp_text *text, double ratio)
{
    rp_text_printf(text, "%s%% %s", rp_decimal(100 * fabs(1 / ratio - 1), 3).text,
                   ratio < 1 ? "faster" : "slower");
}

/* Says whether one ratio holds for the whole recording. */
static bool add_stretches(rp_text *text, const rp_alignment *alignment)
{
    rp_stretched_span all = {INFINITY, -INFINITY, 1}, stretch;
    double fastest = INFINITY, slowest = 0, kept_s = 0;
    for (rp_stretch_cursor cursor = {0}; next_piece(alignment, &cursor, &stretch);) {
        bool is_stretched = fabs(stretch.ratio - 1) > SAME_RATIO;
        kept_s += is_stretched ? 0 : stretch.end_s - stretch.start_s;
        if (is_stretched) {
            all = (rp_stretched_span){fmin(all.start_s, stretch.start_s), fmax(all.end_s, stretch.end_s),
                                      stretch.ratio};
            fastest = fmin(fastest, stretch.ratio);
            slowest = fmax(slowest, stretch.ratio);
        }
    }
    bool is_even = slowest - fastest < SAME_RATIO;
    rp_text_add(text, is_even ? "plays " : "plays between ");
    if (!is_even) {
        add_speed(text, fastest);
        rp_text_add(text, " and ");
    }
    add_speed(text, slowest);
    if (kept_s > 0)
        rp_text_printf(text, " from %s to %s", rp_clock(all.start_s, 2).text, rp_clock(all.end_s, 2).text);
    return is_even && kept_s == 0;
}

static void add_edits(rp_text *text, const rp_alignment *alignment)
{
    rp_text_add(text, "was edited: ");
    for (size_t i = 0; i < alignment->edits.count && i < MOST_EDITS_TOLD; i++) {
        const rp_audio_edit *edit = &alignment->edits.items[i];
        rp_text_add(text, i > 0 ? ", " : "");
        add_length(text, edit->length_s);
        rp_text_printf(text, " %s at %s", rp_audio_edit_kind_names[edit->kind],
                       rp_clock(edit->time_s, 2).text);
    }
    if (alignment->edits.count > MOST_EDITS_TOLD)
        rp_text_printf(text, " and %zu more", alignment->edits.count - MOST_EDITS_TOLD);
    if (fabs(rp_change_start_shift_s(alignment)) > RP_DEFAULT_TOLERANCE_MS / 1000.0) {
        rp_text_add(text, "; it also starts ");
        add_shift(text, rp_change_start_shift_s(alignment));
    }
    if (drift_s(alignment) > RP_DEFAULT_TOLERANCE_MS / 1000.0) {
        rp_text_add(text, "; it also ");
        add_stretches(text, alignment);
    }
}

void rp_change_describe(rp_text *text, const rp_alignment *alignment, rp_change change)
{
    switch (change) {
    case RP_CHANGE_NONE:
        rp_text_add(text, "keeps the time of the level's recording");
        break;
    case RP_CHANGE_SHIFTED:
        rp_text_add(text, "is ");
        add_shift(text, rp_change_start_shift_s(alignment));
        rp_text_add(text, " than the level's recording");
        break;
    case RP_CHANGE_STRETCHED:
        if (add_stretches(text, alignment))
            rp_text_printf(text, " than the level's recording (%s times its length)",
                           rp_decimal(rp_alignment_ratio(alignment), 6).text);
        rp_text_add(text, ", and is up to ");
        add_shift(text, rp_change_worst_s(alignment));
        break;
    case RP_CHANGE_EDITED:
        add_edits(text, alignment);
        break;
    case RP_CHANGE_DIFFERENT:
        rp_text_add(text, "is not the music that the level was made for");
        break;
    }
}
