#include "sync/same_song.h"

#include <math.h>

enum { PLACES = 12 };

static const double SAME_SHARE = 0.2;
/* With a loud layer gone; and after edits, since scraps of another song can be picked to match. */
static const double LEAST_HARMONY = 0.2, EDITED_HARMONY = 0.26;
/* Without harmony: two songs of one tempo can reach 0.65, and enough scraps of one resemble another. */
static const double COPY_RHYTHM = 0.74, RHYTHM_PER_JOINT = 0.03, COLLAGE_RHYTHM = 0.88;
static const double FITTING_RHYTHM = 0.55, SAME_LENGTH_S = 0.02; /* where the files start and end together */
static const double LEAST_SOUND_S = 0.5;

static double clear_s(const rp_envelope *envelope, rp_moment_range span, double moment_s)
{
    return (double)rp_envelope_count_clear(envelope, span) * moment_s;
}

static double both_clear_s(const rp_pair *pair, double (*of)(double, double))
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
    for (int i = 0; i < PLACES; i++)
        placed +=
            has_one_place(alignment, prober, (alignment->old_duration_s - RP_PROBE_S) * (i + 0.5) / PLACES);
    return placed > PLACES / 2.0 + joints;
}

bool rp_same_song_share(const rp_pair *pair, double matched_s)
{
    return matched_s > SAME_SHARE * both_clear_s(pair, fmin);
}

bool rp_same_song(const rp_alignment *alignment, const rp_prober *prober, double guide_harmony)
{
    const rp_pair *pair = prober->pair;
    double matched_s = 0;
    for (size_t i = 0; i < alignment->excerpts.count; i++) {
        rp_frames frames = frames_of(pair, &alignment->excerpts.items[i]);
        matched_s +=
            clear_s(pair->print, (rp_moment_range){(size_t)frames.first, (size_t)frames.end}, RP_FRAME_S);
    }
    return rp_same_song_share(pair, matched_s) &&
           (rp_pair_has_harmony(pair) ? fmin(pair->usual.harmony, guide_harmony) >
                                            (alignment->edits.count > 0 ? EDITED_HARMONY : LEAST_HARMONY)
                                      : is_same_rhythm(alignment, prober));
}

bool rp_guide_is_promising(const rp_trail *guide, const rp_pair *pair)
{
    double length_s = (double)(guide->frames.end - guide->frames.first) * RP_FRAME_S;
    return length_s > fmin(RP_PROBE_S / 2, both_clear_s(pair, fmin) / 2) &&
           pair->usual.rhythm > RP_LEAST_RHYTHM &&
           (!rp_pair_has_harmony(pair) || pair->usual.harmony > LEAST_HARMONY);
}

bool rp_same_blank(const rp_pair *pair)
{
    return both_clear_s(pair, fmax) < LEAST_SOUND_S &&
           fabs(pair->print->duration_s - pair->sound->duration_s) < LEAST_SOUND_S;
}
