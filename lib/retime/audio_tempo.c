/* A tempo map for a new recording, made from the old one's.
 *
 * Each excerpt keeps its beats, renumbered by a whole number. Where two meet, a short segment bridges the
 * last beat of one and the first of the next, unless the edit was of whole beats. */
#include "retime/carry.h"

#include <math.h>

static const double SAME_BEAT = 1e-5;
static const double SAME_TIME_S = 0.0007; /* a bridge that would change less is left out */

typedef struct builder {
    rp_tempo_map *map;
    const rp_tempo_map *old; /* as the excerpt in hand plays it */
    double added_beats;      /* for the excerpt in hand */
    double last_beat;        /* in the new map, the last that the excerpts so far hold */
} builder;

static rp_tempo_segment *last_segment(const builder *build)
{
    return &build->map->items[build->map->count - 1];
}

static bool copy_segment(builder *build, const rp_tempo_segment *old, rp_error *err)
{
    rp_tempo_segment segment = {.beat = old->beat + build->added_beats,
                                .bpm = old->bpm,
                                .meter = old->meter,
                                .stop_s = old->stop_s,
                                .delay_s = old->delay_s,
                                .warp_beats = old->warp_beats};
    return rp_value_copy(&segment.members, old->members, err) && rp_tempo_add(build->map, segment, err);
}

/* Those after one old beat, up to and including another. */
static bool copy_segments(builder *build, double after, double last, rp_error *err)
{
    const rp_tempo_segment *end = build->old->items + build->old->count;
    for (const rp_tempo_segment *segment = rp_tempo_segment_at(build->old, after);
         segment < end && segment->beat <= last + SAME_BEAT; segment++) {
        if (segment->beat > after + SAME_BEAT && !copy_segment(build, segment, err))
            return false;
    }
    return true;
}

/* Makes sure that a segment starts at a beat of the new map, which is not before the last segment's. */
static bool split_at(builder *build, double beat, rp_error *err)
{
    const rp_tempo_segment *last = last_segment(build);
    return beat < last->beat + SAME_BEAT ||
           rp_tempo_add(build->map, (rp_tempo_segment){.beat = beat, .bpm = last->bpm}, err);
}

static bool begin(builder *build, double last, rp_error *err)
{
    rp_tempo_segment first = build->old->items[0];
    if (first.beat > last) {
        rp_bar bar = rp_tempo_bar_at(build->old, last);
        first = (rp_tempo_segment){.beat = bar.start_beat,
                                   .bpm = first.bpm,
                                   .meter = bar.meter,
                                   .members = first.members,
                                   .time_s = rp_tempo_time_s(build->old, bar.start_beat)};
    }
    if (!copy_segment(build, &first, err))
        return false;
    last_segment(build)->time_s = first.time_s;
    return copy_segments(build, first.beat, last, err);
}

/* The median of the tempos before the last beat, after it and to come. One of them may be the bridge of an
 * earlier cut, which is no tempo of the music. */
static double likely_bpm(const builder *build, double next_bpm)
{
    double before = rp_tempo_segment_at(build->map, build->last_beat - 0.5)->bpm,
           after = last_segment(build)->bpm;
    return fmax(fmin(before, after), fmin(fmax(before, after), next_bpm));
}

/* Fills the time from the last beat up to `time_s` with whole beats, and gives the beat that is then reached.
 */
static bool bridge(builder *build, double time_s, double next_bpm, double *beat, rp_error *err)
{
    double gap_s = time_s - rp_tempo_time_s(build->map, build->last_beat);
    double beats = fmax(1, round(gap_s * likely_bpm(build, next_bpm) / 60));
    *beat = build->last_beat + beats;
    if (fabs(rp_tempo_time_s(build->map, *beat) - time_s) < SAME_TIME_S)
        return true;
    if (!split_at(build, build->last_beat, err))
        return false;
    rp_tempo_segment *segment = last_segment(build);
    segment->bpm = 60 * beats / gap_s;
    segment->stop_s = segment->warp_beats = 0;
    return true;
}

/* Takes up the old tempo at the old beat `first`. */
static bool resume(builder *build, double first, rp_error *err)
{
    const rp_tempo_segment *old = rp_tempo_segment_at(build->old, first);
    if (fabs(old->beat - first) < SAME_BEAT)
        return copy_segment(build, old, err);
    return fabs(last_segment(build)->bpm - old->bpm) < 1e-6 ||
           copy_segment(build, &(rp_tempo_segment){.beat = first, .bpm = old->bpm}, err);
}

/* Copies the rest of the excerpt, and starts the bars anew at its first bar line if they have slipped. */
static bool continue_bars(builder *build, double first, double last, rp_error *err)
{
    rp_bar bar = rp_tempo_bar_at(build->old, first);
    if (bar.start_beat < first - SAME_BEAT)
        bar = rp_tempo_bar_at(build->old, bar.end_beat);
    if (bar.start_beat > last + SAME_BEAT)
        return copy_segments(build, first, last, err);
    if (!copy_segments(build, first, bar.start_beat, err) || !rp_tempo_update(build->map, err))
        return false;
    double beat = bar.start_beat + build->added_beats;
    rp_bar now = rp_tempo_bar_at(build->map, beat);
    if (fabs(now.start_beat - beat) > SAME_BEAT || now.meter != bar.meter) {
        if (!split_at(build, beat, err))
            return false;
        last_segment(build)->meter = bar.meter;
    }
    return copy_segments(build, bar.start_beat, last, err);
}

/* Leaves added_beats at NAN if the excerpt holds no beat that is clear of the one before. */
static bool append(builder *build, double start_s, double last, rp_error *err)
{
    const rp_tempo_map *old = build->old;
    double earliest_s = rp_tempo_time_s(build->map, build->last_beat) + 30 / last_segment(build)->bpm;
    double from_s = fmax(start_s, earliest_s);
    double first = rp_tempo_next_line(old, rp_tempo_beat(old, from_s), 1), reached;
    build->added_beats = NAN;
    if (first > last + SAME_BEAT)
        return true;
    const rp_tempo_segment *segment = rp_tempo_segment_at(old, first);
    double time_s = fabs(segment->beat - first) < SAME_BEAT ? segment->time_s : rp_tempo_time_s(old, first);
    if (!bridge(build, time_s, segment->bpm, &reached, err))
        return false;
    build->added_beats = reached - first;
    return resume(build, first, err) && continue_bars(build, first, last, err);
}

bool rp_tempo_carry(rp_tempo_map *map, const rp_tempo_map *old, const rp_alignment *alignment,
                    double *added_beats, rp_error *err)
{
    rp_tempo_map played = {0};
    builder build = {.map = map, .old = &played};
    const rp_excerpt *excerpts = alignment->excerpts.items;
    bool ok = true;
    for (size_t i = 0, end; ok && i < alignment->excerpts.count; i = end) {
        /* The beat goes on through a dropout. */
        for (end = i + 1; end < alignment->excerpts.count && excerpts[end].map == excerpts[i].map;)
            end++;
        double last = end < alignment->excerpts.count
                          ? rp_tempo_previous_line(old, rp_tempo_beat(old, excerpts[end - 1].end_s), 1)
                          : INFINITY;
        double start_s = rp_alignment_time_s(alignment, &excerpts[i], excerpts[i].start_s);
        ok = rp_tempo_warp(&played, old, rp_alignment_map(alignment, &excerpts[i]), err) &&
             (i == 0 ? begin(&build, last, err) : append(&build, start_s, last, err)) &&
             rp_tempo_update(map, err);
        rp_tempo_clear(&played);
        for (size_t same = i; same < end; same++)
            added_beats[same] = build.added_beats;
        build.last_beat = isnan(build.added_beats) ? build.last_beat : last + build.added_beats;
    }
    return ok;
}
