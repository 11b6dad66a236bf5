#include "sync/dropout.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>

enum {
    LEAST_FRAMES = 7,
    LEAST_FADE_FRAMES = 4,
    LEAST_TRANSPOSED_FRAMES = 86,
    JOINED_FRAMES = 32,
    LEAST_BLURRED_FRAMES = 256,
    LEAD_IN_FRAMES = 128
};

/* Over the old loudness, or over the recording's usual. */
static const float SILENCED_DB = -27, SOUNDING_DB = -15, FADED_DB = -12, DROWNED_DB = 8;
static const float LOUD_DB = -22, AUDIBLE_DB = -42, FAINT_DB = -32, PLAIN_DB = -14;
static const double LOUD_FRAMES = 2, AUDIBLE_FRAMES = 24; /* either is a loss */
static const double FADE_SHARE = 0.15; /* of its silence, for which a fade is still faint */
static const double CHANGED_MIX = 0.97;
static const double LEAST_LOSS = 2.5; /* in usual gains */

typedef struct finder {
    const rp_laid_excerpt *excerpt;
    const rp_pair *pair;
    rp_dropouts *dropouts;
    double caution;
    size_t earlier; /* how many there were at the start */
} finder;

static const rp_frame_match *match_at(const finder *find, long frame)
{
    return &find->excerpt->matches[frame - find->excerpt->frames.first];
}

static bool is_silenced(const rp_frame_match *match)
{
    return match->old_db > AUDIBLE_DB && match->louder_db < SILENCED_DB;
}

static bool is_sounding(const rp_frame_match *match)
{
    return match->old_db > AUDIBLE_DB && match->louder_db > SOUNDING_DB;
}

static bool is_copy(const rp_pair *pair)
{
    return rp_match_purity(pair) >= CHANGED_MIX;
}

static bool lacks_a_layer(const rp_pair *pair)
{
    return rp_pair_has_harmony(pair) ? pair->usual.harmony < CHANGED_MIX * pair->copy.harmony
                                     : !is_copy(pair);
}

/* Whether the silence lies at the recording's edge on one side, and the music comes up slowly on the other;
 * or, in a changed mix, is as short as the lead-in of a layer that is gone. */
static bool is_harmless_edge(const finder *find, rp_frames silence, int way)
{
    const rp_frames all = find->excerpt->frames;
    if (!(way > 0 ? find->excerpt->opens : find->excerpt->closes))
        return false;
    long sounding = 0;
    for (long frame = way > 0 ? all.first : silence.end; frame < (way > 0 ? silence.first : all.end); frame++)
        sounding += match_at(find, frame)->old_db > LOUD_DB && is_sounding(match_at(find, frame));
    double wanted = fmax(LEAST_FADE_FRAMES, FADE_SHARE * (double)(silence.end - silence.first)), count = 0,
           sum_db = 0;
    for (long frame = way > 0 ? silence.end : silence.first - 1;
         frame >= all.first && frame < all.end && count < wanted; frame += way) {
        if (match_at(find, frame)->old_db > AUDIBLE_DB) {
            sum_db += match_at(find, frame)->louder_db;
            count++;
        }
    }
    bool is_lead_in = lacks_a_layer(find->pair) && silence.end - silence.first < LEAD_IN_FRAMES;
    return sounding < LEAST_FRAMES && (is_lead_in || sum_db < FADED_DB * count);
}

static bool find_silences(finder *find, rp_error *err)
{
    const rp_frames all = find->excerpt->frames;
    for (long frame = all.first, quiet_from = all.first; frame < all.end; frame++) {
        quiet_from = is_sounding(match_at(find, frame)) ? frame + 1 : quiet_from;
        if (!is_silenced(match_at(find, frame)))
            continue;
        rp_frames silence = {frame, frame};
        double loss = 0;
        for (; frame < all.end && !is_sounding(match_at(find, frame)); frame++) {
            const rp_frame_match *match = match_at(find, frame);
            if (is_silenced(match)) {
                loss += 1 / (match->old_db > LOUD_DB ? LOUD_FRAMES : AUDIBLE_FRAMES);
                silence.end = frame + 1;
            }
        }
        if (loss >= find->caution && frame - quiet_from >= LEAST_FRAMES &&
            !is_harmless_edge(find, silence, 1) && !is_harmless_edge(find, silence, -1) &&
            !RP_APPEND(find->dropouts, ((rp_dropout){silence, true}), err))
            return false;
        quiet_from = frame + 1;
    }
    return true;
}

/* Other music can share the rhythm, or the key. In a copy, it takes both or a harmony as good as ever. */
static bool is_still_there(const finder *find, rp_frames frames)
{
    const rp_pair *pair = find->pair;
    long count = frames.end - frames.first;
    rp_likeness mean = rp_match_mean(match_at(find, frames.first), (size_t)count);
    double chance = 1 / sqrt((double)count);
    bool has_rhythm = mean.rhythm > pair->usual.rhythm / 3 + chance;
    if (!rp_pair_has_harmony(pair))
        return has_rhythm;
    if (mean.harmony > 0.2 * pair->usual.harmony + chance)
        return has_rhythm || !is_copy(pair) || mean.harmony > 0.75 * pair->usual.harmony;
    int transposition;
    return count >= LEAST_TRANSPOSED_FRAMES && has_rhythm &&
           rp_match_transposed(pair, find->excerpt->map, frames, &transposition) > 0.6 * pair->usual.harmony;
}

/* A new layer can hide a soft note or two altogether. */
static bool is_drowned(const finder *find, rp_frames frames)
{
    double sum_db = 0;
    for (long frame = frames.first; frame < frames.end; frame++)
        sum_db += match_at(find, frame)->louder_db;
    return frames.end - frames.first < JOINED_FRAMES &&
           sum_db > DROWNED_DB * (double)(frames.end - frames.first);
}

/* From 0 to 1. Where either recording is faint, noise or a fade explains a poor match. */
static double plainness(const rp_frame_match *match)
{
    return rp_clamp((fminf(match->old_db, match->new_db) - FAINT_DB) / (PLAIN_DB - FAINT_DB), 0, 1);
}

/* Each run of frames that loses enough, from where the loss starts to where it is greatest. */
static bool find_replacements(finder *find, bool by_rhythm, rp_error *err)
{
    const rp_frames all = find->excerpt->frames;
    /* By rhythm alone, a soft passage under a new layer is much like other music. */
    bool is_blurred = !rp_pair_has_harmony(find->pair) && !is_copy(find->pair);
    long least_frames = is_blurred ? LEAST_BLURRED_FRAMES : LEAST_FRAMES;
    double least = LEAST_LOSS * find->caution * rp_match_usual_gain(find->pair), loss = 0, worst = 0;
    rp_frames run = {all.first, all.first};
    for (long frame = all.first; frame < all.end; frame++) {
        const rp_frame_match *match = match_at(find, frame);
        rp_frame_match judged = *match;
        judged.harmony_weight = by_rhythm ? 0 : match->harmony_weight;
        loss -= rp_match_gain(find->pair, &judged) * plainness(match);
        run.end = loss > worst ? frame + 1 : run.end;
        worst = fmax(worst, loss);
        if (loss > 0 && loss > worst - 4 * least && frame + 1 < all.end)
            continue;
        if (worst > least && run.end - run.first >= least_frames && !is_still_there(find, run) &&
            !is_drowned(find, run) && !RP_APPEND(find->dropouts, ((rp_dropout){run, false}), err))
            return false;
        run = (rp_frames){frame + 1, frame + 1};
        loss = worst = 0;
    }
    return true;
}

static int compare_dropouts(const void *a, const void *b)
{
    const rp_dropout *first = a, *second = b;
    int order = rp_compare((double)first->frames.first, (double)second->frames.first);
    return order ? order : first->is_silent - second->is_silent;
}

/* Those that overlap become one, and so do two between which other music happens to match. */
static void join_dropouts(finder *find)
{
    rp_dropout *items = find->dropouts->items;
    size_t count = find->dropouts->count, kept = find->earlier;
    if (count > kept)
        rp_sort(items + kept, count - kept, sizeof *items, compare_dropouts);
    for (size_t i = kept; i < count; i++) {
        rp_dropout *last = kept > find->earlier ? &items[kept - 1] : NULL, next = items[i];
        if (!last ||
            next.frames.first > last->frames.end + (last->is_silent && next.is_silent ? 0 : JOINED_FRAMES)) {
            items[kept++] = next;
            continue;
        }
        const rp_dropout *silent = last->is_silent ? last : &next;
        rp_frames both = {last->frames.first,
                          next.frames.end > last->frames.end ? next.frames.end : last->frames.end};
        *last = (rp_dropout){both, silent->is_silent && silent->frames.end - silent->frames.first >
                                                            both.end - both.first - 2 * LEAST_FRAMES};
    }
    find->dropouts->count = kept;
}

bool rp_dropouts_find(rp_dropouts *dropouts, const rp_laid_excerpt *excerpt, const rp_pair *pair,
                      rp_error *err)
{
    finder find = {excerpt, pair, dropouts, rp_match_caution(pair), dropouts->count};
    if (!find_silences(&find, err) || !find_replacements(&find, false, err) ||
        (rp_pair_has_harmony(pair) && is_copy(pair) && !find_replacements(&find, true, err)))
        return false;
    join_dropouts(&find);
    return true;
}
