/* sm_timing.c - StepMania's lists of BEAT=VALUE, as a tempo map. */
#include "base/memory.h"
#include "base/number.h"
#include "charts/lines.h"
#include "charts/regrid.h"
#include "charts/sm.h"

#include <math.h>
#include <string.h>

typedef struct mark {
    double beat, value;
    rp_sm_tag tag;
    size_t order;
    const char *label;
} mark;

typedef struct marks {
    mark *items;
    size_t count, capacity;
} marks;

static bool parse_value(mark *m, char *text, rp_error *err)
{
    if (m->tag == RP_SM_LABELS) {
        m->label = rp_trim(text);
        return true;
    }
    if (m->tag != RP_SM_TIMESIGNATURES)
        return rp_number_parse(text, &m->value, err);
    char *fields[2];
    double note;
    if (rp_split(text, '=', fields, 2) < 2 || !rp_number_parse(fields[0], &m->value, err) ||
        !rp_number_parse(fields[1], &note, err) || note < 1)
        return false;
    m->value *= 4 / note;
    return m->value >= RP_MIN_METER && m->value <= RP_MAX_METER;
}

static bool parse_mark(mark *m, char *entry, rp_error *err)
{
    char *fields[2];
    if (rp_split(entry, '=', fields, 2) < 2)
        return rp_fail(err, "\"%.60s\", expected a beat, = and a value, with points for decimals", entry);
    char *rows = strpbrk(fields[0], "rR"); /* 96r is row 96 */
    if (rows && !*rp_trim(rows + 1))
        *rows = '\0';
    if (!rp_number_parse(fields[0], &m->beat, err))
        return false;
    m->beat /= rows ? RP_SM_ROWS_PER_BEAT : 1;
    if (fabs(m->beat) > RP_MAX_BEAT)
        return rp_fail(err, "the beat is %s, past the limit of %.0f", fields[0], RP_MAX_BEAT);
    m->beat = rp_sm_on_row(m->beat);
    return parse_value(m, fields[1], err);
}

static bool read_marks(rp_intake *intake, marks *all, rp_sm_value list, rp_sm_tag tag, rp_error *err)
{
    for (rp_sm_value entry; (entry = rp_sm_cut(&list, ',')).text;) {
        mark m = {.tag = tag, .order = all->count};
        if (!*entry.text)
            continue;
        if (parse_mark(&m, entry.text, err)) {
            if (!RP_APPEND(all, m, err))
                return false;
        } else if (tag == RP_SM_TIMESIGNATURES || tag == RP_SM_LABELS) { /* they move no note */
            rp_remarks_add(intake->remarks, "left out an entry of #%s on line %zu that cannot be read",
                           rp_sm_tag_names[tag], entry.line);
        } else {
            return rp_fail_in(err, "line %zu: #%s", entry.line, rp_sm_tag_names[tag]);
        }
    }
    return true;
}

static int compare_marks(const void *a, const void *b)
{
    const mark *p = a, *q = b;
    return p->beat != q->beat ? rp_compare(p->beat, q->beat) : rp_compare((double)p->order, (double)q->order);
}

static void apply(rp_tempo_segment *segment, const mark *m)
{
    if (m->tag == RP_SM_BPMS && m->value != 0)
        segment->bpm = m->value;
    else if (m->tag == RP_SM_TIMESIGNATURES)
        segment->meter = m->value;
    else if (m->beat < 0)
        segment->time_s += m->tag == RP_SM_STOPS ? m->value : 0;
    else if (m->tag == RP_SM_STOPS && m->value != 0)
        segment->stop_s = m->value;
    else if (m->tag == RP_SM_DELAYS && m->value > 0)
        segment->delay_s = m->value;
    else if (m->tag == RP_SM_WARPS && m->value > 0)
        segment->warp_beats = rp_sm_on_row(m->value);
}

/* As the file has them: tempos and stops may still be negative. */
static bool build_segments(rp_tempo_map *tempo, const marks *all, double offset_s, rp_error *err)
{
    rp_tempo_segment segment = {.time_s = -offset_s, .meter = RP_DEFAULT_METER};
    for (size_t i = 0; i < all->count && segment.bpm == 0; i++)
        segment.bpm = all->items[i].tag == RP_SM_BPMS ? all->items[i].value : 0;
    if (segment.bpm == 0)
        return rp_fail(err, "has no tempo, expected one such as #BPMS:0=120;");
    for (size_t i = 0; i < all->count; i++) {
        if (all->items[i].beat > segment.beat) {
            if (!rp_tempo_add(tempo, segment, err))
                return false;
            segment = (rp_tempo_segment){.beat = all->items[i].beat, .bpm = segment.bpm};
        }
        apply(&segment, &all->items[i]);
    }
    return rp_tempo_add(tempo, segment, err);
}

static bool is_playable(double bpm)
{
    return bpm > 0 && bpm <= RP_SM_WARP_BPM;
}

/* Negative tempos and stops turn the clock back. Beats pass in no time until it has caught up again. */
static bool turn_debts_into_warps(rp_tempo_map *tempo, rp_error *err)
{
    if (!is_playable(tempo->items[tempo->count - 1].bpm))
        return rp_fail(err, "the last of #BPMS is %s, so the song never goes on: add a tempo after it",
                       rp_shortest(tempo->items[tempo->count - 1].bpm).text);
    double debt_s = 0;
    for (size_t i = 0; i < tempo->count; i++) {
        rp_tempo_segment *segment = &tempo->items[i];
        double beats = i + 1 < tempo->count ? segment[1].beat - segment->beat : INFINITY;
        double balance_s = segment->stop_s - debt_s;
        segment->stop_s = fmax(balance_s, 0);
        debt_s = fmax(-balance_s, 0);
        if (is_playable(segment->bpm))
            beats = fmin(beats, debt_s * segment->bpm / 60);
        if (segment->bpm <= RP_SM_WARP_BPM)
            debt_s = fmax(debt_s - beats * 60 / segment->bpm, 0);
        segment->warp_beats = fmax(segment->warp_beats, beats);
    }
    for (size_t i = tempo->count - 1; i--;)
        if (!is_playable(tempo->items[i].bpm))
            tempo->items[i].bpm = tempo->items[i + 1].bpm;
    return true;
}

static bool build_tempo(rp_tempo_map *tempo, const marks *all, double offset_s, rp_error *err)
{
    if (!build_segments(tempo, all, offset_s, err) || !turn_debts_into_warps(tempo, err))
        return false;
    rp_tempo_drop_idle_segments(tempo);
    return rp_tempo_update(tempo, err);
}

static bool add_fake_range(rp_sm_ranges *fakes, const mark *m, rp_error *err)
{
    rp_sm_range range = {m->beat, rp_sm_on_row(m->beat + m->value)};
    rp_sm_range *last = fakes->count ? &fakes->items[fakes->count - 1] : NULL;
    if (!last || range.beat > last->end_beat)
        return range.end_beat <= range.beat || RP_APPEND(fakes, range, err);
    last->end_beat = fmax(last->end_beat, range.end_beat);
    return true;
}

static bool add_cue(rp_intake *intake, const mark *m, rp_error *err)
{
    bool is_editors_own = m->beat == 0 && strcmp(m->label, "Song Start") == 0;
    return is_editors_own ||
           rp_intake_add(intake, rp_caption_parse(m->label), RP_ANCHOR_BEAT, m->beat, m->beat, err);
}

static bool read_offset(rp_sm_value value, double *offset_s, rp_error *err)
{
    *offset_s = 0;
    return !value.text || !*rp_trim(value.text) || rp_number_parse_decimal_comma(value.text, offset_s, err) ||
           rp_fail_in(err, "line %zu: #OFFSET", value.line);
}

bool rp_sm_read_timing(rp_intake *intake, const rp_sm_tags *timing, rp_sm_ranges *fakes, rp_error *err)
{
    marks all = {0};
    rp_tempo_map *tempo = &intake->found.tempo;
    double offset_s, lag_s = 0;
    bool ok = read_offset(timing->values[RP_SM_OFFSET], &offset_s, err) &&
              rp_sm_find_import_lag(intake, &lag_s, err);
    for (int tag = RP_SM_BPMS; ok && tag <= RP_SM_FAKES; tag++)
        ok = read_marks(intake, &all, timing->values[tag], tag, err);
    rp_sort(all.items, all.count, sizeof *all.items, compare_marks);
    if (ok && !build_tempo(tempo, &all, offset_s + lag_s, err))
        ok = timing->values[RP_SM_BPMS].line && rp_fail_in(err, "line %zu", timing->values[RP_SM_BPMS].line);
    for (size_t i = 0; ok && i < all.count; i++) {
        if (all.items[i].tag == RP_SM_FAKES)
            ok = add_fake_range(fakes, &all.items[i], err);
        else if (all.items[i].tag == RP_SM_LABELS)
            ok = add_cue(intake, &all.items[i], err);
    }
    free(all.items);
    return ok;
}

bool rp_sm_is_warped_over(const rp_tempo_map *tempo, double beat)
{
    const double half_row = 0.5 / RP_SM_ROWS_PER_BEAT;
    const rp_tempo_segment *segment = rp_tempo_segment_at(tempo, beat);
    bool pauses_here = beat < segment->beat + half_row && segment->stop_s + segment->delay_s > 0;
    return !pauses_here && beat < segment->warp_end_beat - half_row;
}
