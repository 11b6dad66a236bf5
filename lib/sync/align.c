#include "sync/align.h"

#include "base/memory.h"
#include "sync/detour.h"
#include "sync/edits.h"
#include "sync/fingerprint.h"
#include "sync/guide.h"
#include "sync/joint.h"
#include "sync/search.h"
#include "sync/straighten.h"

#include <math.h>

enum { WITNESSES = 12, WINDOW_FRAMES = 3 * RP_BLOCK_FRAMES, LEAST_MOVED_STEPS = 2 * RP_PITCH_STEPS };

static const double SAME_SHARE = 0.2; /* of the shorter recording, which one song must match for */
static const rp_likeness LEAST_LIKENESS = {0.25, 0.25};
/* Without harmony: two songs of one tempo can reach 0.65, and enough scraps of one resemble another. */
static const double COPY_RHYTHM = 0.74, RHYTHM_PER_JOINT = 0.03, COLLAGE_RHYTHM = 0.88;
static const double FITTING_RHYTHM = 0.55, SAME_LENGTH_S = 0.02; /* where the files start and end together */
static const double CODEC_SHARE = 0.95;
static const double LEAST_SOUND_S = 0.5;

static double clear_s(const rp_envelope *envelope, rp_moment_range span, double moment_s)
{
    return (double)rp_envelope_count_clear(envelope, span) * moment_s;
}

static double least_clear_s(const rp_pair *pair, double (*of)(double, double))
{
    return of(clear_s(pair->print, (rp_moment_range){0, pair->print->count}, RP_FRAME_S),
              clear_s(pair->sound, (rp_moment_range){0, pair->sound->count}, RP_TICK_S));
}

static rp_frames frames_of(const rp_pair *pair, const rp_excerpt *excerpt)
{
    return rp_frames_within(pair, (rp_frames){rp_frame_at(excerpt->start_s), rp_frame_at(excerpt->end_s)});
}

/* Whether the sound at an old time is more like its own place in the print than like any other. */
static bool has_one_place(const rp_alignment *alignment, const rp_prober *prober, double old_s)
{
    const rp_excerpt *excerpt = rp_alignment_excerpt_at(alignment, old_s);
    if (!excerpt)
        return false;
    rp_line own = rp_time_map_line_at(rp_alignment_map(alignment, excerpt), old_s);
    double start_s = rp_line_new_s(own, old_s), length_s = RP_PROBE_S * own.ratio;
    double rhythm = rp_match_near(prober->pair, own, rp_line_frames(own, start_s, length_s), 2).rhythm;
    rp_hits hits = rp_prober_search(prober, own.ratio, start_s, length_s);
    size_t rivals = 0;
    for (const rp_line *hit = hits.items; hit < hits.items + hits.count; hit++)
        rivals +=
            fabs(hit->at.old_s - old_s) > 4 * RP_FRAME_S &&
            rp_match_near(prober->pair, *hit, rp_line_frames(*hit, start_s, length_s), 2).rhythm > rhythm;
    return rivals < 2;
}

/* A rhythm that is only somewhat alike proves one song if it is so nowhere else. */
static bool is_same_rhythm(const rp_alignment *alignment, const rp_prober *prober)
{
    double joints = (double)alignment->excerpts.count - 1;
    const rp_excerpt *first = alignment->excerpts.items;
    bool fits_lengths = fabs(rp_alignment_time_s(alignment, first, 0)) < SAME_LENGTH_S &&
                        fabs(rp_alignment_time_s(alignment, first, alignment->old_duration_s) -
                             alignment->new_duration_s) < SAME_LENGTH_S;
    if (prober->pair->usual.rhythm >
        fmin((fits_lengths ? FITTING_RHYTHM : COPY_RHYTHM) + RHYTHM_PER_JOINT * joints, COLLAGE_RHYTHM))
        return true;
    double placed = 0;
    for (int i = 0; i < WITNESSES; i++)
        placed += has_one_place(alignment, prober,
                                (alignment->old_duration_s - RP_PROBE_S) * (i + 0.5) / WITNESSES);
    return placed > WITNESSES / 2.0 + joints;
}

static bool is_same_song(const rp_alignment *alignment, const rp_prober *prober)
{
    const rp_pair *pair = prober->pair;
    double matched_s = 0;
    for (size_t i = 0; i < alignment->excerpts.count; i++) {
        rp_frames frames = frames_of(pair, &alignment->excerpts.items[i]);
        matched_s +=
            clear_s(pair->print, (rp_moment_range){(size_t)frames.first, (size_t)frames.end}, RP_FRAME_S);
    }
    return matched_s > SAME_SHARE * least_clear_s(pair, fmin) &&
           (rp_pair_has_harmony(pair) ? pair->usual.harmony > LEAST_LIKENESS.harmony
                                      : is_same_rhythm(alignment, prober));
}

/* The guide strayed as it pleased, and may have been a wrong one; the exact trails tell the truth. */
static bool measure_usual(rp_pair *pair, const rp_trails *trails, rp_error *err)
{
    rp_likeness sum = {0};
    double total = 0;
    for (const rp_trail *trail = trails->items; trail < trails->items + trails->count; trail++) {
        rp_frame_match *matches = rp_match_frames(pair, &trail->map, trail->frames, err);
        if (!matches)
            return false;
        size_t count = (size_t)(trail->frames.end - trail->frames.first);
        for (size_t first = 0; first < count; first += WINDOW_FRAMES) {
            size_t frames = count - first < WINDOW_FRAMES ? count - first : WINDOW_FRAMES;
            rp_likeness mean = rp_match_mean(matches + first, frames);
            double weight = mean.rhythm > pair->usual.rhythm / 3 ? (double)frames : 0; /* or else a dropout */
            sum = (rp_likeness){sum.rhythm + weight * mean.rhythm, sum.harmony + weight * mean.harmony};
            total += weight;
        }
        free(matches);
    }
    pair->usual = (rp_likeness){fmax(LEAST_LIKENESS.rhythm, sum.rhythm / (total + 1)),
                                fmax(0, sum.harmony / (total + 1))};
    return true;
}

/* A fingerprint keeps some music more faithfully than other. */
static bool measure_copy(rp_pair *pair, rp_error *err)
{
    rp_envelope own;
    if (!rp_fingerprint_of(&own, pair->sound, err))
        return false;
    rp_time_knot knots[] = {{0, 0}, {1, 1}};
    rp_frame_match *matches =
        rp_match_frames(&(rp_pair){.print = &own, .sound = pair->sound, .ratio = 1},
                        &(rp_time_map){knots, 2, 2}, (rp_frames){0, (long)own.count}, err);
    rp_likeness mean = matches ? rp_match_mean(matches, own.count) : (rp_likeness){0};
    pair->copy =
        (rp_likeness){CODEC_SHARE * mean.rhythm, rp_pair_has_harmony(pair) ? CODEC_SHARE * mean.harmony : 0};
    free(matches);
    rp_envelope_clear(&own);
    return matches;
}

static bool is_promising(const rp_pair *pair, const rp_trail *guide)
{
    double length_s = (double)(guide->frames.end - guide->frames.first) * RP_FRAME_S;
    return length_s > fmin(RP_PROBE_S / 2, least_clear_s(pair, fmin) / 2) &&
           pair->usual.rhythm > LEAST_LIKENESS.rhythm &&
           (!rp_pair_has_harmony(pair) || pair->usual.harmony > LEAST_LIKENESS.harmony);
}

/* A change of pitch moves the rhythm into other bands, so the print is moved there too and searched again.
 * `print` is the pair's, and is left with moments that the caller frees. */
static bool follow_transposition(rp_trail *guide, rp_envelope *print, rp_pair *pair, rp_prober *prober,
                                 rp_error *err)
{
    if (!is_promising(pair, guide) || abs(pair->transposition) < LEAST_MOVED_STEPS)
        return true;
    rp_moment *moved = rp_envelope_transposed(print, (double)pair->transposition / RP_PITCH_STEPS, err);
    if (!moved)
        return false;
    print->moments = moved;
    rp_prober_clear(prober);
    rp_time_map_clear(&guide->map);
    return rp_prober_start(prober, pair, err) && rp_guide_find(guide, pair, prober, err);
}

static bool find_trails(rp_trails *trails, rp_envelope *print, rp_pair *pair, rp_prober *prober,
                        rp_error *err)
{
    rp_trail guide;
    rp_route route = {.pair = pair};
    rp_lags lags = {0};
    bool ok =
        rp_guide_find(&guide, pair, prober, err) && follow_transposition(&guide, print, pair, prober, err);
    if (ok && is_promising(pair, &guide))
        ok = measure_copy(pair, err) && rp_route_add(&route, &guide, err) &&
             rp_route_search(&route, prober, err) && rp_lags_measure(&lags, &route, err) &&
             rp_straighten(trails, &lags, pair, err) &&
             (trails->count == 0 || measure_usual(pair, trails, err));
    bool is_placed = (double)lags.count * RP_BLOCK_S > SAME_SHARE * least_clear_s(pair, fmin);
    if (!is_placed)
        rp_trails_clear(trails);
    rp_detours_remove(trails, pair);
    rp_time_map_clear(&guide.map);
    rp_route_clear(&route);
    free(lags.items);
    return ok;
}

/* Silence or a steady tone has no timing to lose, so only its length can tell. */
static bool is_same_blank(const rp_pair *pair)
{
    return least_clear_s(pair, fmax) < LEAST_SOUND_S &&
           fabs(pair->print->duration_s - pair->sound->duration_s) < LEAST_SOUND_S;
}

bool rp_align(rp_alignment *alignment, rp_pair pair, rp_error *err)
{
    const rp_alignment unrelated = {.old_duration_s = pair.print->duration_s,
                                    .new_duration_s = pair.sound->duration_s};
    *alignment = unrelated;
    const rp_moment *const given = pair.print->moments;
    rp_envelope print = *pair.print;
    pair.print = &print;
    rp_prober prober;
    rp_trails trails = {0};
    bool ok = rp_prober_start(&prober, &pair, err) && find_trails(&trails, &print, &pair, &prober, err) &&
              rp_joints_place(alignment, &trails, &pair, err) && rp_edits_name(alignment, &pair, err);
    if (ok && !is_same_song(alignment, &prober)) {
        rp_alignment_clear(alignment);
        *alignment = unrelated;
        ok = !is_same_blank(&pair) ||
             rp_align_by_line(alignment, (rp_line){.ratio = 1}, unrelated.old_duration_s,
                              unrelated.new_duration_s, err);
    }
    rp_trails_clear(&trails);
    rp_prober_clear(&prober);
    if (print.moments != given)
        free(print.moments);
    if (!ok)
        rp_alignment_clear(alignment);
    return ok;
}
