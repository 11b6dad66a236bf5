#include "sync/align.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>

/* In usual gains: a trail is the better one once it has led by more than the first in each frame, until that
 * adds up to the second. */
static const double CHANCE_LEAD = 0.04, SURE_LEAD = 1.2;
static const double USUAL_UNLIKENESS = 0.15; /* with more, both grow in proportion */
static const double REPEAT_LEAD = 2;     /* with less, what was inserted is taken for new, or for silence */
static const double JOINT_LEAD_S = 0.03; /* an event right on a joint belongs to the sound that follows it */
static const double JOINT_PLAY_S = 0.1;  /* an event this near to a joint is told by its onset */

typedef struct sums {
    double gain;
    double excess; /* over the full gain, which does not favour a trail for having more to compare */
} sums;

/* Of a trail, before each of some frames. */
typedef struct tally {
    const rp_time_map *map;
    rp_frames frames;
    sums *sums;
} tally;

typedef struct joiner {
    tally before, after;
    bool inserts; /* the print goes on where it stopped, later; otherwise the sound goes on at once */
    double usual_gain, noise;
} joiner;

/* In frames of the trail before it. */
typedef struct joint {
    long best, earliest, latest;
    bool inserts, needs_before, needs_after;
} joint;

static long carried_frame(const rp_time_map *from, const rp_time_map *to, long frame)
{
    return rp_frame_at(rp_time_map_across_s(from, to, (double)frame * RP_FRAME_S));
}

static bool take_tally(tally *gains, const rp_pair *pair, rp_error *err)
{
    gains->frames = rp_frames_within(pair, gains->frames);
    size_t count = (size_t)(gains->frames.end - gains->frames.first);
    rp_frame_match *matches = rp_match_frames(pair, gains->map, gains->frames, err);
    gains->sums = matches ? rp_alloc(count + 1, sizeof *gains->sums, err) : NULL;
    for (size_t i = 0; gains->sums && i < count; i++) {
        double gain = rp_match_gain(pair, &matches[i]);
        gains->sums[i + 1] = (sums){gains->sums[i].gain + gain,
                                    gains->sums[i].excess + gain - rp_match_full_gain(pair, &matches[i])};
    }
    free(matches);
    return gains->sums;
}

static sums sums_before(const tally *gains, long frame)
{
    return gains->sums[(long)rp_clamp((double)frame, (double)gains->frames.first, (double)gains->frames.end) -
                       gains->frames.first];
}

static sums merit_at(const joiner *join, long frame)
{
    long resumed = join->inserts ? frame : carried_frame(join->before.map, join->after.map, frame);
    sums before = sums_before(&join->before, frame), after = sums_before(&join->after, resumed);
    return (sums){before.gain - after.gain, before.excess - after.excess};
}

static long best_frame(const joiner *join, rp_frames frames)
{
    long best = frames.first;
    double most = merit_at(join, best).gain;
    for (long frame = frames.first + 1; frame <= frames.end; frame++) {
        double merit = merit_at(join, frame).gain;
        best = merit > most ? frame : best;
        most = fmax(merit, most);
    }
    return best;
}

/* By which a joint at one frame is better than at the next, in usual gains. */
static double lead_at(const joiner *join, long frame, long next)
{
    sums here = merit_at(join, frame), there = merit_at(join, next);
    double gain = here.gain - there.gain, excess = here.excess - there.excess;
    return (fabs(excess) < fabs(gain) ? excess : gain) / (join->usual_gain * join->noise);
}

/* How far the joint could be moved towards `limit`. False if nothing speaks against all the way. */
static bool find_play(const joiner *join, long best, long limit, long *edge)
{
    int way = limit < best ? -1 : 1;
    double against = 0;
    *edge = best;
    for (long frame = best; frame != limit; frame += way) {
        against += lead_at(join, frame, frame + way) - CHANCE_LEAD;
        if (against > SURE_LEAD)
            return true;
        if (against <= 0) {
            against = 0;
            *edge = frame + way;
        }
    }
    return false;
}

static bool find_joint(joint *found, const rp_trail *before, const rp_trail *after, const rp_pair *pair,
                       rp_error *err)
{
    long reach = carried_frame(&after->map, &before->map, after->frames.end);
    long resumed = carried_frame(&before->map, &after->map, before->frames.first);
    rp_frames frames = {before->frames.first, reach > before->frames.first ? reach : before->frames.first};
    joiner join = {{&before->map, frames, NULL},
                   {&after->map, {resumed, after->frames.end}, NULL},
                   false,
                   rp_match_usual_gain(pair),
                   fmax(1, (1 - (rp_pair_has_harmony(pair) ? pair->usual.harmony : pair->usual.rhythm)) /
                               USUAL_UNLIKENESS)};
    bool ok = take_tally(&join.before, pair, err) && take_tally(&join.after, pair, err);
    if (ok) {
        long butt = best_frame(&join, frames);
        double butt_merit = merit_at(&join, butt).gain;
        rp_frames shared = {frames.first, after->frames.end};
        join.inserts = carried_frame(&before->map, &after->map, butt) < butt && shared.first < shared.end;
        long gap = join.inserts ? best_frame(&join, shared) : butt;
        join.inserts = join.inserts && merit_at(&join, gap).gain > butt_merit - REPEAT_LEAD * join.usual_gain;
        frames = join.inserts ? shared : frames;
        *found = (joint){.best = join.inserts ? gap : butt, .inserts = join.inserts};
        found->needs_before = find_play(&join, found->best, frames.first, &found->earliest);
        found->needs_after = find_play(&join, found->best, frames.end, &found->latest);
    }
    free(join.before.sums);
    free(join.after.sums);
    return ok;
}

/* Removes a trail, whose part of the sound goes to a neighbour. */
static void hand_over(rp_trails *trails, size_t index, size_t neighbour, const rp_pair *pair)
{
    rp_trail *gone = &trails->items[index], *kept = &trails->items[neighbour];
    if (index < neighbour)
        kept->frames.first = carried_frame(&gone->map, &kept->map, gone->frames.first);
    else
        kept->frames.end = carried_frame(&gone->map, &kept->map, gone->frames.end);
    kept->frames = rp_frames_within(pair, kept->frames);
    rp_trails_remove(trails, index);
}

/* Sets joints[i] for the trails i - 1 and i. */
static bool find_joints(joint *joints, rp_trails *trails, const rp_pair *pair, rp_error *err)
{
    for (size_t i = 1; i < trails->count;) {
        const rp_trail *before = &trails->items[i - 1], *after = before + 1;
        if (!find_joint(&joints[i], before, after, pair, err))
            return false;
        bool is_shorter = before->frames.end - before->frames.first < after->frames.end - after->frames.first;
        if (!joints[i].needs_before && (joints[i].needs_after || is_shorter))
            hand_over(trails, i - 1, i, pair);
        else if (!joints[i].needs_after)
            hand_over(trails, i, i - 1, pair);
        else
            i += 2;
        i -= i > 1;
    }
    return true;
}

static bool add_doubt(rp_alignment *alignment, rp_old_span span, rp_error *err)
{
    return RP_APPEND(&alignment->doubts, span, err);
}

/* Ends the last excerpt at the joint, and starts the next. */
static bool add_joint(rp_alignment *alignment, const joint *found, size_t map, rp_error *err)
{
    rp_excerpt *last = &alignment->excerpts.items[alignment->excerpts.count - 1];
    const rp_time_map *before = rp_alignment_map(alignment, last), *after = &alignment->maps.items[map];
    double best_s = ((double)found->best - 0.5) * RP_FRAME_S;
    rp_old_span play = {((double)found->earliest - 0.5) * RP_FRAME_S,
                        ((double)found->latest - 0.5) * RP_FRAME_S};
    rp_old_span resumed = play;
    if (!found->inserts)
        resumed = (rp_old_span){rp_time_map_across_s(before, after, play.start_s),
                                rp_time_map_across_s(before, after, play.end_s)};
    last->end_s = fmax(last->start_s, best_s - JOINT_LEAD_S);
    rp_excerpt next = {found->inserts ? last->end_s : rp_time_map_across_s(before, after, last->end_s),
                       INFINITY, map};
    bool is_repeat = next.start_s < last->end_s;
    bool is_sure = fmax(best_s - play.start_s, play.end_s - best_s) < JOINT_PLAY_S;
    return RP_APPEND(&alignment->excerpts, next, err) &&
           (is_sure ||
            (add_doubt(alignment, play, err) && (is_repeat || add_doubt(alignment, resumed, err))));
}

/* Keeps the excerpts inside both recordings. */
static void clip_excerpts(rp_alignment *alignment)
{
    size_t kept = 0;
    for (size_t i = 0; i < alignment->excerpts.count; i++) {
        rp_excerpt excerpt = alignment->excerpts.items[i];
        const rp_time_map *map = rp_alignment_map(alignment, &excerpt);
        excerpt.start_s = fmax(excerpt.start_s, rp_time_map_old_s(map, 0));
        excerpt.end_s = fmin(excerpt.end_s, rp_time_map_old_s(map, alignment->new_duration_s));
        if (excerpt.start_s < RP_FRAME_S / 2)
            excerpt.start_s = 0;
        if (excerpt.end_s > alignment->old_duration_s - RP_FRAME_S)
            excerpt.end_s = alignment->old_duration_s;
        if (excerpt.start_s < excerpt.end_s)
            alignment->excerpts.items[kept++] = excerpt;
    }
    alignment->excerpts.count = kept;
}

bool rp_joints_place(rp_alignment *alignment, rp_trails *trails, const rp_pair *pair, rp_error *err)
{
    joint *joints = rp_alloc(trails->count + 1, sizeof *joints, err);
    bool ok = joints && find_joints(joints, trails, pair, err);
    for (size_t i = 0; ok && i < trails->count; i++) {
        if (!(ok = RP_APPEND(&alignment->maps, trails->items[i].map, err)))
            break;
        trails->items[i].map = (rp_time_map){0};
        ok = i == 0 ? RP_APPEND(&alignment->excerpts, ((rp_excerpt){0, INFINITY, 0}), err)
                    : add_joint(alignment, &joints[i], i, err);
    }
    free(joints);
    clip_excerpts(alignment);
    return ok;
}
