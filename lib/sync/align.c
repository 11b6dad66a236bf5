#include "sync/align.h"

#include "base/memory.h"
#include "sync/fingerprint.h"
#include "sync/same_song.h"

#include <math.h>

enum { WINDOW_FRAMES = 3 * RP_BLOCK_FRAMES, LEAST_MOVED_STEPS = 2 * RP_PITCH_STEPS };

static const double CODEC_SHARE = 0.95, SAME_LENGTH_S = 0.002;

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
    pair->usual =
        (rp_likeness){fmax(RP_LEAST_RHYTHM, sum.rhythm / (total + 1)), fmax(0, sum.harmony / (total + 1))};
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

/* A change of pitch moves the rhythm into other bands, so the print is moved there too and searched again.
 * `print` is the pair's, and is left with moments that the caller frees. */
static bool follow_transposition(rp_trail *guide, rp_envelope *print, rp_pair *pair, rp_prober *prober,
                                 rp_error *err)
{
    if (!rp_guide_is_promising(guide, pair) || abs(pair->transposition) < LEAST_MOVED_STEPS)
        return true;
    rp_moment *moved = rp_envelope_transposed(print, (double)pair->transposition / RP_PITCH_STEPS, err);
    if (!moved)
        return false;
    print->moments = moved;
    rp_prober_clear(prober);
    rp_time_map_clear(&guide->map);
    return rp_prober_start(prober, pair, err) && rp_guide_find(guide, pair, prober, err);
}

static bool add_gain(double *sum, const rp_pair *pair, const rp_trail *trail, rp_error *err)
{
    rp_frame_match *matches = rp_match_frames(pair, &trail->map, trail->frames, err);
    for (long i = 0; matches && i < trail->frames.end - trail->frames.first; i++)
        *sum += rp_match_gain(pair, &matches[i]);
    free(matches);
    return matches;
}

/* A new layer can lead the lags astray where the music is soft. Files of one length have most likely kept
 * their time, so the trails stand only if they fit better than no movement at all. */
static bool prefer_unmoved(rp_trails *trails, const rp_pair *pair, rp_error *err)
{
    double duration_s = pair->print->duration_s, found = 0, unmoved = 0;
    if (trails->count == 0 || fabs(pair->sound->duration_s - duration_s) > SAME_LENGTH_S)
        return true;
    rp_time_knot knots[] = {{0, 0}, {duration_s, duration_s}};
    rp_frames all = trails->items[0].frames;
    for (const rp_trail *trail = trails->items; trail < trails->items + trails->count; trail++) {
        if (!add_gain(&found, pair, trail, err) ||
            !add_gain(&unmoved, pair, &(rp_trail){{knots, 2, 2}, trail->frames}, err))
            return false;
        all = (rp_frames){trail->frames.first < all.first ? trail->frames.first : all.first,
                          trail->frames.end > all.end ? trail->frames.end : all.end};
    }
    if (unmoved <= found)
        return true;
    rp_trails_clear(trails);
    return RP_APPEND(trails, ((rp_trail){.frames = all}), err) &&
           RP_APPEND(&trails->items[0].map, knots[0], err) && RP_APPEND(&trails->items[0].map, knots[1], err);
}

/* Takes the guide's map. Gives no trails if too little of the music can be placed. */
static bool find_trails(rp_trails *trails, rp_trail *guide, rp_pair *pair, const rp_prober *prober,
                        rp_error *err)
{
    rp_route route = {.pair = pair};
    rp_lags lags = {0};
    bool ok = measure_copy(pair, err) && rp_route_add(&route, guide, err) &&
              rp_route_search(&route, prober, err) && rp_lags_measure(&lags, &route, err);
    if (ok && rp_same_song_share(pair, (double)lags.count * RP_BLOCK_S))
        ok = rp_straighten(trails, &lags, pair, err) && measure_usual(pair, trails, err);
    if (ok)
        rp_detours_remove(trails, pair);
    ok = ok && prefer_unmoved(trails, pair, err);
    rp_route_clear(&route);
    free(lags.items);
    return ok;
}

/* Sets *is_same only if the recordings are of one song. */
static bool lay(rp_alignment *alignment, bool *is_same, rp_envelope *print, rp_pair *pair, rp_error *err)
{
    rp_prober prober;
    rp_trail guide = {0};
    rp_trails trails = {0};
    bool ok = rp_prober_start(&prober, pair, err) && rp_guide_find(&guide, pair, &prober, err) &&
              follow_transposition(&guide, print, pair, &prober, err);
    if (ok && rp_guide_is_promising(&guide, pair)) {
        double guide_harmony = pair->usual.harmony;
        ok = find_trails(&trails, &guide, pair, &prober, err) &&
             rp_joints_place(alignment, &trails, pair, err) && rp_edits_name(alignment, pair, err);
        *is_same = ok && rp_same_song(alignment, &prober, guide_harmony);
    }
    rp_trails_clear(&trails);
    rp_time_map_clear(&guide.map);
    rp_prober_clear(&prober);
    return ok;
}

bool rp_align(rp_alignment *alignment, rp_pair pair, rp_error *err)
{
    const rp_alignment unrelated = {.old_duration_s = pair.print->duration_s,
                                    .new_duration_s = pair.sound->duration_s};
    *alignment = unrelated;
    const rp_moment *const given = pair.print->moments;
    rp_envelope print = *pair.print;
    pair.print = &print;
    bool is_same = false, ok = lay(alignment, &is_same, &print, &pair, err);
    if (ok && !is_same) {
        rp_alignment_clear(alignment);
        *alignment = unrelated;
        ok = !rp_same_blank(&pair) ||
             rp_align_by_line(alignment, (rp_line){.ratio = 1}, unrelated.old_duration_s,
                              unrelated.new_duration_s, err);
    }
    if (print.moments != given)
        free(print.moments);
    if (!ok)
        rp_alignment_clear(alignment);
    return ok;
}
