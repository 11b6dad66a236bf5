/* A level's analysis, brought over to another recording of its music. */
#include "retime/carry.h"

#include "base/memory.h"
#include "base/number.h"
#include "retime/audio_verify.h"

#include <math.h>

static const double EVENT_REACH_S = 0.07;
static const double LEAST_PART_S = 0.5; /* of a section or passage, for it to be kept */

typedef struct carrier {
    rp_analysis *carried;
    const rp_analysis *old, *fresh;
    const rp_events *events;
    const rp_alignment *alignment;
} carrier;

static int compare_onsets(const void *a, const void *b)
{
    return rp_compare(((const rp_onset *)a)->time_s, ((const rp_onset *)b)->time_s);
}

static bool is_played(const carrier *carry, const rp_onset *onset)
{
    const rp_events *events = carry->events;
    for (size_t i = rp_events_first_from(events, onset->time_s - EVENT_REACH_S);
         i < events->count && events->items[i].at.time_s < onset->time_s + EVENT_REACH_S; i++) {
        if (rp_kind_is_played(events->items[i].kind) &&
            rp_analysis_nearest_onset(carry->old, events->items[i].at.time_s) == onset)
            return true;
    }
    return false;
}

static bool add_onsets(const carrier *carry, rp_error *err)
{
    const rp_analysis *fresh = carry->fresh;
    rp_analysis *carried = carry->carried;
    for (size_t i = 0; i < fresh->onsets.count; i++) {
        if (!RP_APPEND(&carried->onsets, fresh->onsets.items[i], err))
            return false;
        carried->onsets.items[i].source = 0;
    }
    for (size_t i = 0; i < carry->old->onsets.count; i++) {
        const rp_onset *old = &carry->old->onsets.items[i];
        const rp_excerpt *excerpt = rp_alignment_excerpt_at(carry->alignment, old->time_s);
        if (!excerpt)
            continue;
        rp_onset moved = *old;
        moved.time_s = fmax(0, rp_alignment_time_s(carry->alignment, excerpt, old->time_s));
        const rp_onset *nearest = rp_analysis_nearest_onset(fresh, moved.time_s);
        if (nearest && fabs(nearest->time_s - moved.time_s) < RP_SAME_ONSET_S / 2)
            carried->onsets.items[nearest - fresh->onsets.items].source = old->source;
        else if (is_played(carry, old) &&
                 rp_alignment_echo_at(carry->alignment, old->time_s) != RP_ECHO_NONE &&
                 !RP_APPEND(&carried->onsets, moved, err))
            return false;
    }
    rp_sort(carried->onsets.items, carried->onsets.count, sizeof(rp_onset), compare_onsets);
    return true;
}

/* Moves the part of a span that the excerpt holds. False if there is none to speak of. */
static bool move_span(const carrier *carry, const rp_excerpt *excerpt, double *start_s, double *end_s)
{
    *start_s = fmax(0, rp_alignment_time_s(carry->alignment, excerpt, fmax(*start_s, excerpt->start_s)));
    *end_s = rp_alignment_time_s(carry->alignment, excerpt, fmin(*end_s, excerpt->end_s));
    return *end_s - *start_s > LEAST_PART_S;
}

/* A section stretches over what is new, up to the next; the two parts of one that was cut become one. */
static bool add_sections(const carrier *carry, const rp_excerpt *excerpt, size_t *last_index, rp_error *err)
{
    for (size_t i = 0; i < carry->old->sections.count; i++) {
        rp_section section = carry->old->sections.items[i];
        if (!move_span(carry, excerpt, &section.start_s, &section.end_s))
            continue;
        size_t count = carry->carried->sections.count;
        if (count > 0)
            carry->carried->sections.items[count - 1].end_s =
                i == *last_index ? section.end_s : section.start_s;
        if (i != *last_index && !RP_APPEND(&carry->carried->sections, section, err))
            return false;
        *last_index = i;
    }
    return true;
}

static bool add_passages(const carrier *carry, const rp_excerpt *excerpt, rp_error *err)
{
    for (size_t i = 0; i < carry->old->passages.count; i++) {
        rp_passage passage = carry->old->passages.items[i];
        if (move_span(carry, excerpt, &passage.start_s, &passage.end_s) &&
            !RP_APPEND(&carry->carried->passages, passage, err))
            return false;
    }
    return true;
}

static bool add_spans(const carrier *carry, rp_error *err)
{
    size_t last_section = SIZE_MAX;
    for (size_t i = 0; i < carry->alignment->excerpts.count; i++) {
        const rp_excerpt *excerpt = &carry->alignment->excerpts.items[i];
        if (!add_sections(carry, excerpt, &last_section, err) || !add_passages(carry, excerpt, err))
            return false;
    }
    return true;
}

/* A designer's reading of the beat, as by tapping, outlives the repair. */
static bool add_tempo(const carrier *carry, rp_error *err)
{
    if (carry->old->tempo.count == 0)
        return rp_tempo_copy(&carry->carried->tempo, &carry->fresh->tempo, err);
    double *added_beats = rp_alloc(carry->alignment->excerpts.count, sizeof *added_beats, err);
    bool ok = added_beats &&
              rp_tempo_carry(&carry->carried->tempo, &carry->old->tempo, carry->alignment, added_beats, err);
    free(added_beats);
    return ok;
}

bool rp_analysis_carry(rp_analysis *carried, const rp_analysis *old, const rp_analysis *fresh,
                       const rp_events *events, const rp_alignment *alignment, rp_error *err)
{
    const carrier carry = {carried, old, fresh, events, alignment};
    carried->has_confidence = old->has_confidence;
    carried->confidence = old->confidence;
    for (size_t i = 0; i < old->candidates.count; i++) {
        rp_tempo_candidate candidate = old->candidates.items[i];
        candidate.bpm = rp_clamp(candidate.bpm / rp_alignment_ratio(alignment), RP_MIN_BPM, RP_MAX_BPM);
        if (!RP_APPEND(&carried->candidates, candidate, err))
            return false;
    }
    carried->fingerprint = rp_strdup(fresh->fingerprint, err);
    return carried->fingerprint && add_onsets(&carry, err) && add_spans(&carry, err) &&
           add_tempo(&carry, err);
}
