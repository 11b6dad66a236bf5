#include "charts/regrid.h"

#include "base/number.h"

#include <math.h>

static const double SAME_BEAT = 2e-6;
static const double FASTEST_BPM = 1e6;

void rp_tempo_drop_idle_segments(rp_tempo_map *tempo)
{
    size_t kept = 0;
    for (size_t i = 0; i < tempo->count; i++) {
        const rp_tempo_segment *segment = &tempo->items[i];
        if (!kept || segment->bpm != tempo->items[kept - 1].bpm || segment->meter ||
            rp_tempo_interrupts(segment))
            tempo->items[kept++] = *segment;
    }
    tempo->count = kept;
}

static double next_beat(const rp_tempo_map *tempo, const rp_tempo_segment *segment)
{
    return segment + 1 < tempo->items + tempo->count ? segment[1].beat : INFINITY;
}

/* One that starts where the last did takes its place. Nothing is rounded, and times can be looked up. */
static bool add_at_time(rp_tempo_map *plain, double time_s, double bpm, rp_error *err)
{
    rp_tempo_segment segment = {.time_s = time_s, .bpm = bpm};
    if (!plain->count)
        return rp_tempo_add(plain, segment, err);
    rp_tempo_segment *last = &plain->items[plain->count - 1];
    segment.beat = segment.warp_end_beat = last->beat + (time_s - last->time_s) * last->bpm / 60;
    if (segment.beat > last->beat + SAME_BEAT)
        return rp_tempo_add(plain, segment, err);
    last->bpm = bpm;
    return true;
}

typedef struct flattening {
    const rp_tempo_map *tempo;
    bool changes_restart_bars;
    rp_tempo_map plain; /* the tempos alone */
    rp_tempo_map *out;
    size_t copied;                /* segments of `plain` */
    double grid_beat, grid_meter; /* of the last meter in `out` */
} flattening;

/* Where the grid runs on through changes of tempo, whole beats of pause leave later notes on it. The first
 * tempo must stay as it is, since it also counts the time before. */
static bool add_pause(flattening *f, double time_s, double pause_s, double bpm, rp_error *err)
{
    if (pause_s <= 0)
        return true;
    if (!f->changes_restart_bars && f->plain.count)
        bpm = rp_clamp(fmax(round(pause_s * bpm / 60), 1) * 60 / pause_s, RP_MIN_BPM, FASTEST_BPM);
    return add_at_time(&f->plain, time_s, bpm, err);
}

static bool list_tempos(flattening *f, rp_error *err)
{
    for (size_t i = 0; i < f->tempo->count; i++) {
        const rp_tempo_segment *segment = &f->tempo->items[i];
        double time_s = segment->time_s + segment->delay_s;
        if ((i && !add_pause(f, segment->time_s, segment->delay_s, segment->bpm, err)) ||
            !add_pause(f, time_s, segment->stop_s, segment->bpm, err) ||
            (segment->warp_end_beat < next_beat(f->tempo, segment) &&
             !add_at_time(&f->plain, time_s + segment->stop_s, segment->bpm, err)))
            return false;
    }
    return true;
}

static bool copy_tempos(flattening *f, double last_beat, rp_error *err)
{
    while (f->copied < f->plain.count && f->plain.items[f->copied].beat <= last_beat)
        if (!rp_tempo_add(f->out, f->plain.items[f->copied++], err))
            return false;
    return true;
}

/* States the bar's meter, unless the bars before lead to it. */
static bool add_bar_line(flattening *f, rp_bar bar, rp_error *err)
{
    double beat = rp_tempo_beat(&f->plain, rp_tempo_time_s(f->tempo, bar.start_beat));
    double beats = rp_tempo_beat(&f->plain, rp_tempo_time_s(f->tempo, bar.end_beat)) - beat;
    if (beat < -SAME_BEAT || beats < SAME_BEAT)
        return true;
    if (!copy_tempos(f, beat + SAME_BEAT, err))
        return false;
    double meter = bar.meter, unit = f->changes_restart_bars ? 1 : 0.25;
    if (beats > meter + SAME_BEAT)
        meter = fmin(ceil((beats - SAME_BEAT) / unit) * unit, RP_MAX_METER);
    rp_tempo_segment *last = &f->out->items[f->out->count - 1];
    bool is_on_change = last->beat > beat - SAME_BEAT;
    bool follows = meter == f->grid_meter && fabs(remainder(beat - f->grid_beat, meter)) < SAME_BEAT / 2;
    bool was_stated = rp_tempo_segment_at(f->tempo, bar.start_beat)->grid_beat == bar.start_beat;
    if (follows && !was_stated && !(f->changes_restart_bars && (is_on_change || !last->meter)))
        return true;
    f->grid_beat = beat;
    f->grid_meter = meter;
    if (!is_on_change)
        return rp_tempo_add(f->out, (rp_tempo_segment){.beat = beat, .bpm = last->bpm, .meter = meter}, err);
    last->meter = meter;
    return true;
}

/* Only the bars beside a segment's start or a warp's end can be out of step. *next is the first not seen. */
static bool add_bar_lines_around(flattening *f, double beat, long *next, rp_error *err)
{
    long number = rp_tempo_bar_at(f->tempo, beat).number;
    for (*next = *next > number - 1 ? *next : number - 1; *next <= number + 1; ++*next)
        if (!add_bar_line(f, rp_tempo_bar(f->tempo, *next), err))
            return false;
    return true;
}

bool rp_tempo_flatten(rp_tempo_map *out, const rp_tempo_map *tempo, bool changes_restart_bars, rp_error *err)
{
    flattening f = {.tempo = tempo, .changes_restart_bars = changes_restart_bars, .out = out};
    long next = rp_tempo_bar_at(tempo, tempo->items[0].beat).number;
    bool ok = list_tempos(&f, err);
    for (size_t i = 0; ok && i < tempo->count; i++) {
        const rp_tempo_segment *segment = &tempo->items[i];
        ok = add_bar_lines_around(&f, segment->beat, &next, err) &&
             add_bar_lines_around(&f, fmin(segment->warp_end_beat, next_beat(tempo, segment)), &next, err);
    }
    ok = ok && copy_tempos(&f, INFINITY, err) && rp_tempo_update(out, err);
    rp_tempo_clear(&f.plain);
    return ok;
}

/* A walk along a map, in steps. */
typedef struct walk {
    const rp_tempo_segment *next, *end;
    double bpm, meter, warp_end_beat; /* in force */
    double step, steps_per_beat;      /* in the result */
} walk;

static double beat_ahead(const walk *w)
{
    return w->next < w->end ? w->next->beat : INFINITY;
}

static const rp_tempo_segment *enter_next(walk *w)
{
    w->bpm = w->next->bpm;
    w->meter = w->next->grid_meter;
    w->warp_end_beat = w->next->warp_end_beat;
    return w->next++;
}

/* Makes one step last as long as the beats between the two, whatever happens among them. */
static void blend_step(walk *w, rp_tempo_segment *step, double beat, double end_beat)
{
    double running_s = 0;
    for (;;) {
        bool is_last = beat_ahead(w) >= end_beat - SAME_BEAT;
        double until = is_last ? end_beat : beat_ahead(w);
        running_s += fmax(until - fmax(beat, w->warp_end_beat), 0) * 60 / w->bpm;
        if (is_last)
            break;
        const rp_tempo_segment *inside = enter_next(w);
        step->stop_s += inside->delay_s + inside->stop_s;
        beat = until;
    }
    if (running_s > 0)
        step->bpm = rp_clamp(60 / (running_s * w->steps_per_beat), RP_MIN_BPM, FASTEST_BPM);
    else
        step->warp_beats = 1 / w->steps_per_beat;
}

/* From one start of the grid to the next, which is at `end_beat`. The last step takes up any odd length. */
static bool add_in_steps(rp_tempo_map *out, walk *w, double first_beat, double end_beat, rp_error *err)
{
    double length = (end_beat - first_beat) * w->steps_per_beat, slack = SAME_BEAT * w->steps_per_beat;
    double count = fmax(round(length), 1), even_count = fabs(length - count) <= slack ? count : count - 1;
    double done = 0;
    while (done < count) {
        double beat = first_beat + done / w->steps_per_beat;
        rp_tempo_segment segment = {.beat = (w->step + done) / w->steps_per_beat};
        while (beat_ahead(w) <= beat + SAME_BEAT) {
            const rp_tempo_segment *here = enter_next(w);
            segment.stop_s += here->stop_s;
            segment.delay_s += here->delay_s;
        }
        segment.bpm = w->bpm;
        segment.meter = done == 0 ? w->meter : 0;
        bool is_warp = w->warp_end_beat > beat + SAME_BEAT;
        double change_beat = fmin(beat_ahead(w), is_warp ? w->warp_end_beat : INFINITY);
        double steady = fmin(floor((change_beat - beat) * w->steps_per_beat + slack), even_count - done);
        if (steady < 1)
            blend_step(w, &segment, beat, done + 1 < count ? beat + 1 / w->steps_per_beat : end_beat);
        else if (is_warp)
            segment.warp_beats = steady / w->steps_per_beat;
        done += fmax(steady, 1);
        if (!rp_tempo_add(out, segment, err))
            return false;
    }
    w->step += count;
    return true;
}

static double next_restart_beat(const walk *w, double beat)
{
    for (const rp_tempo_segment *segment = w->next; segment < w->end; segment++)
        if (segment->meter && segment->beat > beat + SAME_BEAT)
            return segment->beat;
    return INFINITY;
}

bool rp_tempo_regrid(rp_tempo_map *out, const rp_tempo_map *tempo, double first_beat, double out_beat,
                     int steps_per_beat, rp_error *err)
{
    walk w = {.next = tempo->items,
              .end = tempo->items + tempo->count,
              .bpm = tempo->items[0].bpm,
              .meter = tempo->items[0].grid_meter,
              .warp_end_beat = -INFINITY,
              .step = out_beat * steps_per_beat,
              .steps_per_beat = steps_per_beat};
    while (beat_ahead(&w) < first_beat - SAME_BEAT)
        enter_next(&w);
    size_t first = out->count;
    double time_s =
        beat_ahead(&w) <= first_beat + SAME_BEAT ? w.next->time_s : rp_tempo_time_s(tempo, first_beat);
    double beat = first_beat;
    do {
        double end_beat = next_restart_beat(&w, beat);
        if (!add_in_steps(out, &w, beat, end_beat, err))
            return false;
        beat = end_beat;
    } while (isfinite(beat));
    out->items[first].time_s = time_s;
    rp_tempo_drop_idle_segments(out);
    return rp_tempo_update(out, err);
}

rp_time_signature rp_time_signature_of(double meter)
{
    enum { QUARTER = 2, SHORTEST = 6, MOST = 255 };
    int power = QUARTER;
    for (; power < SHORTEST && meter * 2 <= MOST && fabs(meter - round(meter)) > SAME_BEAT; power++)
        meter *= 2;
    return (rp_time_signature){(int)rp_clamp(round(meter), 1, MOST), power};
}
