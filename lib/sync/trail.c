/* A beam search, a block at a time. At each block a path may go straight on, slip by a few ticks, or turn to
 * another ratio, and pays for the last two. */
#include "sync/trail.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>
#include <string.h>

enum { BEAM = 6, BLOCK_TICKS = RP_BLOCK_FRAMES * RP_FRAME_TICKS, GENTLE_MOVES = 3, END_BLOCKS = 8 };

static const double BEAM_WIDTH = 4, LOST_SCORE = 25;            /* in frames of perfect likeness */
static const double LEAST_THRESHOLD = 0.25, SMOOTH_GOING = 0.8; /* the last is a share of the usual gain */
static const double SAME_RATIO = 0.002, SAME_PLACE_S = 3 * RP_TICK_S;

/* Each but the first goes either way. */
static const struct move {
    double slip_ticks, turn_ticks, cost;
} MOVES[] = {{0, 0, 0},    {1, 0, 0.4},  {0, 0.4, 0.5}, {2, 0, 0.7}, {4, 0, 1.2}, {7, 0, 2},
             {0, 1, 0.9},  {0, 2, 1.3},  {0, 3.5, 1.8}, {0, 5, 2.2}, {0, 7, 2.6}, {0, 10, 3},
             {0, 13, 3.3}, {0, 17, 3.6}, {0, 22, 4},    {0, 28, 4.4}};

/* The end of a path, after some blocks. */
typedef struct step {
    double tick, span_ticks, score;
    size_t before; /* in the history */
} step;

typedef struct follower {
    const rp_pair *pair;
    long frame; /* that the paths have reached */
    int way;    /* 1 or -1 */
    double threshold;
    step beam[BEAM]; /* the next steps, the best first */
    size_t beam_count;
    struct {
        step *items;
        size_t count, capacity;
    } history;
} follower;

/* Of two steps that are nearly the same, only the better stays. */
static void offer(follower *state, step next)
{
    step *beam = state->beam;
    size_t slot = 0;
    while (slot < state->beam_count &&
           fabs(beam[slot].tick - next.tick) + 2 * fabs(beam[slot].span_ticks - next.span_ticks) > 1.1)
        slot++;
    if (slot == state->beam_count && slot < BEAM)
        state->beam_count++;
    else if (beam[slot -= slot == BEAM].score >= next.score)
        return;
    for (; slot > 0 && beam[slot - 1].score < next.score; slot--)
        beam[slot] = beam[slot - 1];
    beam[slot] = next;
}

static double try_move(follower *state, size_t from, const struct move *move, int sign)
{
    const step *last = &state->history.items[from];
    double span_ticks = last->span_ticks + sign * move->turn_ticks;
    if (span_ticks < 0.97 * RP_MIN_STRETCH * BLOCK_TICKS || span_ticks > 1.03 * RP_MAX_STRETCH * BLOCK_TICKS)
        return 0;
    double end = last->tick + sign * move->slip_ticks + state->way * span_ticks;
    double gain =
        state->way > 0
            ? rp_match_block(state->pair, state->frame, end - span_ticks, span_ticks, state->threshold)
            : rp_match_block(state->pair, state->frame - RP_BLOCK_FRAMES, end, span_ticks, state->threshold);
    offer(state, (step){end, span_ticks, last->score + gain - move->cost, from});
    return gain;
}

/* Extends the steps from `first` on, which are the latest. */
static void fill_beam(follower *state, size_t first)
{
    double smooth_gain = SMOOTH_GOING * RP_BLOCK_FRAMES * (state->pair->usual.rhythm - state->threshold);
    size_t moves = RP_COUNT(MOVES);
    state->beam_count = 0;
    for (size_t from = first; from < state->history.count; from++) {
        if (try_move(state, from, MOVES, 1) > smooth_gain)
            moves = GENTLE_MOVES;
        for (size_t i = 2; i < 2 * moves; i++)
            try_move(state, from, &MOVES[i / 2], i % 2 ? 1 : -1);
    }
    while (state->beam[state->beam_count - 1].score < state->beam[0].score - BEAM_WIDTH)
        state->beam_count--;
}

static bool has_room(const follower *state, double tick)
{
    return state->way > 0
               ? state->frame < (long)state->pair->print->count && tick < (double)state->pair->sound->count
               : state->frame > 0 && tick > 0;
}

static void reverse(rp_time_knot *knots, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        rp_time_knot later = knots[i];
        knots[i] = knots[count - 1 - i];
        knots[count - 1 - i] = later;
    }
}

/* Appends the knots of the best path, from its far end up to the seed's, but not that one. */
static bool follow_one_way(rp_time_map *map, const rp_pair *pair, rp_line seed, int way, rp_error *err)
{
    follower state = {.pair = pair,
                      .frame = rp_frame_at(seed.at.old_s),
                      .way = way,
                      .threshold = fmax(LEAST_THRESHOLD, pair->usual.rhythm / 2)};
    step start = {seed.at.new_s / RP_TICK_S, seed.ratio * BLOCK_TICKS, 0, 0};
    size_t peak = 0, latest = 0;
    long peak_frame = state.frame;
    bool ok = RP_APPEND(&state.history, start, err);
    while (ok && has_room(&state, state.history.items[latest].tick) &&
           state.history.items[latest].score > state.history.items[peak].score - LOST_SCORE) {
        fill_beam(&state, latest);
        if (state.beam_count == 0)
            break;
        state.frame += way * RP_BLOCK_FRAMES;
        latest = state.history.count;
        for (size_t i = 0; ok && i < state.beam_count; i++)
            ok = RP_APPEND(&state.history, state.beam[i], err);
        if (ok && state.beam[0].score > state.history.items[peak].score) {
            peak = latest;
            peak_frame = state.frame;
        }
    }
    for (size_t at = peak; ok && at > 0;
         at = state.history.items[at].before, peak_frame -= way * RP_BLOCK_FRAMES)
        ok = RP_APPEND(
            map, ((rp_time_knot){(double)peak_frame * RP_FRAME_S, state.history.items[at].tick * RP_TICK_S}),
            err);
    free(state.history.items);
    return ok;
}

/* The last blocks may stray after the music has parted, so the way on is taken from further in. */
static rp_time_knot knot_beyond(const rp_pair *pair, const rp_time_knot *end, long inward, rp_line seed,
                                int way)
{
    double ratio = inward ? rp_line_through(*end, end[inward]).ratio : seed.ratio;
    double slack = SAME_RATIO * END_BLOCKS / fmax(1, (double)labs(inward));
    ratio = fabs(ratio - 1) < slack ? 1 : fabs(ratio - pair->ratio) < slack ? pair->ratio : ratio;
    return (rp_time_knot){end->old_s + way * RP_BLOCK_S, end->new_s + way * RP_BLOCK_S * ratio};
}

bool rp_trail_follow(rp_trail *trail, const rp_pair *pair, rp_line seed, rp_error *err)
{
    double old_s = (double)rp_frame_at(seed.at.old_s) * RP_FRAME_S;
    seed.at = (rp_time_knot){old_s, rp_line_new_s(seed, old_s)};
    seed.ratio = rp_clamp(seed.ratio, RP_MIN_STRETCH, RP_MAX_STRETCH);
    *trail = (rp_trail){0};
    rp_time_map *map = &trail->map;
    if (!RP_APPEND(map, seed.at, err) || !follow_one_way(map, pair, seed, -1, err) ||
        !RP_APPEND(map, seed.at, err))
        return false;
    size_t ahead = map->count;
    if (!follow_one_way(map, pair, seed, 1, err))
        return false;
    reverse(map->items + ahead, map->count - ahead);
    const rp_time_knot *first = map->items + 1, *last = map->items + map->count - 1;
    long inward = last - first < END_BLOCKS ? last - first : END_BLOCKS;
    trail->frames = rp_frames_within(pair, (rp_frames){rp_frame_at(first->old_s), rp_frame_at(last->old_s)});
    map->items[0] = knot_beyond(pair, first, inward, seed, -1);
    rp_time_knot beyond = knot_beyond(pair, last, -inward, seed, 1);
    return RP_APPEND(map, beyond, err);
}

bool rp_trail_holds(const rp_trail *trail, rp_line line)
{
    long frame = rp_frame_at(line.at.old_s);
    return frame >= trail->frames.first - RP_BLOCK_FRAMES && frame <= trail->frames.end + RP_BLOCK_FRAMES &&
           fabs(rp_time_map_new_s(&trail->map, line.at.old_s) - line.at.new_s) < SAME_PLACE_S;
}

void rp_trails_remove(rp_trails *trails, size_t index)
{
    rp_trail *gone = &trails->items[index];
    rp_time_map_clear(&gone->map);
    memmove(gone, gone + 1, (--trails->count - index) * sizeof *gone);
}

void rp_trails_clear(rp_trails *trails)
{
    for (size_t i = 0; i < trails->count; i++)
        rp_time_map_clear(&trails->items[i].map);
    free(trails->items);
    *trails = (rp_trails){0};
}
