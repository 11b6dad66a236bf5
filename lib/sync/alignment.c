#include "sync/alignment.h"

#include "base/memory.h"
#include "sync/envelope.h"

#include <math.h>

const char *const rp_audio_edit_kind_names[] = {"cut", "added", "repeated", "replaced", "silenced", NULL};

bool rp_align_by_line(rp_alignment *alignment, rp_line line, double old_duration_s, double new_duration_s,
                      rp_error *err)
{
    *alignment = (rp_alignment){.old_duration_s = old_duration_s, .new_duration_s = new_duration_s};
    rp_excerpt whole = {fmax(0, rp_line_old_s(line, 0)),
                        fmin(old_duration_s, rp_line_old_s(line, new_duration_s)), 0};
    return RP_APPEND(&alignment->maps, (rp_time_map){0}, err) &&
           rp_time_map_add(alignment->maps.items, line, 0, err) &&
           rp_time_map_add(alignment->maps.items, line, fmax(1, old_duration_s), err) &&
           RP_APPEND(&alignment->excerpts, whole, err);
}

const rp_excerpt *rp_alignment_excerpt_at(const rp_alignment *alignment, double old_time_s)
{
    for (size_t i = 0; i < alignment->excerpts.count; i++) {
        const rp_excerpt *excerpt = &alignment->excerpts.items[i];
        bool holds = (old_time_s >= excerpt->start_s || excerpt->start_s <= 0) &&
                     (old_time_s < excerpt->end_s || excerpt->end_s >= alignment->old_duration_s);
        if (holds)
            return excerpt;
    }
    return NULL;
}

const rp_time_map *rp_alignment_map(const rp_alignment *alignment, const rp_excerpt *excerpt)
{
    return &alignment->maps.items[excerpt->map];
}

double rp_alignment_time_s(const rp_alignment *alignment, const rp_excerpt *excerpt, double old_time_s)
{
    return rp_time_map_new_s(rp_alignment_map(alignment, excerpt), old_time_s);
}

double rp_alignment_ratio(const rp_alignment *alignment)
{
    double old_s = 0, new_s = 0;
    for (size_t i = 0; i < alignment->excerpts.count; i++) {
        const rp_excerpt *excerpt = &alignment->excerpts.items[i];
        old_s += excerpt->end_s - excerpt->start_s;
        new_s += rp_alignment_time_s(alignment, excerpt, excerpt->end_s) -
                 rp_alignment_time_s(alignment, excerpt, excerpt->start_s);
    }
    return old_s > 0 ? new_s / old_s : 1;
}

bool rp_alignment_is_doubtful(const rp_alignment *alignment, double old_time_s)
{
    for (size_t i = 0; i < alignment->doubts.count; i++) {
        if (old_time_s >= alignment->doubts.items[i].start_s && old_time_s < alignment->doubts.items[i].end_s)
            return true;
    }
    return false;
}

rp_echo rp_alignment_echo_at(const rp_alignment *alignment, double old_time_s)
{
    double frame = round(old_time_s / RP_FRAME_S);
    return frame >= 0 && frame < (double)alignment->echoes.count ? alignment->echoes.items[(size_t)frame]
                                                                 : RP_ECHO_NONE;
}

void rp_alignment_clear(rp_alignment *alignment)
{
    for (size_t i = 0; i < alignment->maps.count; i++)
        rp_time_map_clear(&alignment->maps.items[i]);
    free(alignment->maps.items);
    free(alignment->excerpts.items);
    free(alignment->edits.items);
    free(alignment->doubts.items);
    free(alignment->echoes.items);
    *alignment = (rp_alignment){0};
}
