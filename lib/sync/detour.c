#include "sync/align.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_TRAILS = 8 }; /* in one detour */

static const double BORROWED_SHARE = 0.7, SAME_HARMONY = 0.8;
static const double SAME_LINE_S = 0.012, EDGE_S = 1;

static long length_of(rp_frames frames)
{
    return frames.end - frames.first;
}

/* From the trails outside a run. */
static bool is_borrowed(const rp_trails *trails, size_t index, size_t first, size_t end)
{
    const rp_frames own = trails->items[index].frames;
    long shared = 0;
    for (size_t i = 0; i < trails->count; i++) {
        const rp_frames other = trails->items[i].frames;
        rp_frames both = {other.first > own.first ? other.first : own.first,
                          other.end < own.end ? other.end : own.end};
        shared += (i < first || i >= end) && length_of(both) > 0 ? length_of(both) : 0;
    }
    return (double)shared > BORROWED_SHARE * (double)length_of(own);
}

/* Whether the music on the way past a trail is the old music in another key. */
static bool skirts_a_change_of_key(const rp_trail *trail, const rp_time_map *past, const rp_pair *pair)
{
    rp_frames frames = {
        rp_frame_at(rp_time_map_across_s(&trail->map, past, (double)trail->frames.first * RP_FRAME_S)),
        rp_frame_at(rp_time_map_across_s(&trail->map, past, (double)trail->frames.end * RP_FRAME_S))};
    int transposition;
    return rp_match_transposed(pair, past, frames, &transposition) > SAME_HARMONY * pair->usual.harmony &&
           abs(transposition - pair->transposition) > 1;
}

/* The map that leads straight past the trails from `first` up to `end`, or NULL. */
static const rp_time_map *way_past(const rp_trails *trails, size_t first, size_t end, const rp_pair *pair)
{
    const rp_time_map *before = first > 0 ? &trails->items[first - 1].map : NULL;
    const rp_time_map *after = end < trails->count ? &trails->items[end].map : NULL;
    if (!before)
        return after && rp_time_map_old_s(after, 0) > -EDGE_S ? after : NULL;
    if (!after)
        return fabs(rp_time_map_old_s(before, pair->sound->duration_s) - pair->print->duration_s) < EDGE_S
                   ? before
                   : NULL;
    double resumed_s = (double)trails->items[end].frames.first * RP_FRAME_S;
    return fabs(rp_time_map_across_s(after, before, resumed_s) - resumed_s) < SAME_LINE_S ? before : NULL;
}

/* Whether they are a new intro, or were put in between two trails that repeat nothing themselves. */
static bool are_inserted(const rp_trails *trails, size_t first, size_t end)
{
    if (end == trails->count)
        return false;
    if (first == 0)
        return fabs(rp_time_map_new_s(&trails->items[0].map, 0)) > EDGE_S;
    return (double)(trails->items[first - 1].frames.end - trails->items[end].frames.first) * RP_FRAME_S <
           EDGE_S;
}

static bool is_detour(const rp_trails *trails, size_t first, size_t end, const rp_pair *pair)
{
    const rp_time_map *past = way_past(trails, first, end, pair);
    if (!past && !are_inserted(trails, first, end))
        return false;
    for (size_t i = first; i < end; i++) {
        if (!is_borrowed(trails, i, first, end) &&
            !(past && skirts_a_change_of_key(&trails->items[i], past, pair)))
            return false;
    }
    return true;
}

void rp_detours_remove(rp_trails *trails, const rp_pair *pair)
{
    for (size_t first = 0; first < trails->count; first++) {
        size_t end = first + MOST_TRAILS < trails->count ? first + MOST_TRAILS : trails->count;
        while (end > first && !is_detour(trails, first, end, pair))
            end--;
        for (; end > first; end--)
            rp_trails_remove(trails, first);
    }
}
