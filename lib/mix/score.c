#include "mix/score.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>

#define MIN_CLICK_GAP_S 0.03 /* beats closer than this would only buzz */
#define BEAT_ROUNDING 1e-6

rp_strike rp_score_head(const rp_kit *kit, const rp_course *course, const rp_piece *piece)
{
    return (rp_strike){piece->time_s, 0, rp_kit_event_sound(kit, course->level, piece->event)};
}

rp_strike rp_score_tail(const rp_kit *kit, const rp_course *course, const rp_piece *piece)
{
    if (piece->end_s <= piece->time_s || !rp_score_head(kit, course, piece).clip)
        return (rp_strike){0};
    if (rp_kind_is_held(piece->kind))
        return (rp_strike){
            piece->time_s, piece->end_s - piece->time_s,
            rp_kit_sound(kit, rp_kind_takes_action(piece->kind) ? RP_SOUND_SUSTAIN : RP_SOUND_SCRAPE)};
    return (rp_strike){piece->end_s, 0,
                       rp_kind_is(piece->kind, RP_JUDGING_THROW) ? rp_kit_sound(kit, RP_SOUND_IMPACT) : NULL};
}

bool rp_score_add(rp_score *score, rp_strike strike, rp_error *err)
{
    return !strike.clip || RP_APPEND(score, strike, err);
}

bool rp_score_add_events(rp_score *score, const rp_kit *kit, const rp_course *course, rp_error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < course->pieces.count; i++) {
        const rp_piece *piece = &course->pieces.items[i];
        rp_strike warning = {rp_us_to_s(piece->announce_us), 0,
                             piece->by ? rp_kit_sound(kit, RP_SOUND_WARNING) : NULL};
        ok = piece->is_spare || (rp_score_add(score, warning, err) &&
                                 rp_score_add(score, rp_score_head(kit, course, piece), err) &&
                                 rp_score_add(score, rp_score_tail(kit, course, piece), err));
    }
    return ok;
}

bool rp_score_add_metronome(rp_score *score, const rp_kit *kit, const rp_tempo_map *tempo, double from_s,
                            double to_s, rp_error *err)
{
    for (double time_s = from_s - 2 * MIN_CLICK_GAP_S; tempo->count > 0;) {
        double passed = rp_tempo_beat(tempo, time_s + MIN_CLICK_GAP_S) + BEAT_ROUNDING;
        rp_bar bar = rp_tempo_bar_at(tempo, passed);
        double beat = bar.start_beat + floor(passed - bar.start_beat) + 1;
        bool opens_bar = beat >= bar.end_beat - BEAT_ROUNDING;
        time_s = fmax(time_s + MIN_CLICK_GAP_S, rp_tempo_time_s(tempo, opens_bar ? bar.end_beat : beat));
        if (time_s > to_s)
            break;
        if (!rp_score_add(score,
                          (rp_strike){time_s, 0, rp_kit_sound(kit, opens_bar ? RP_SOUND_BAR : RP_SOUND_BEAT)},
                          err))
            return false;
    }
    return true;
}

/* A total order, because the rounding of a sum depends on the order of its terms. */
static int compare_strikes(const void *a, const void *b)
{
    const rp_strike *x = a, *y = b;
    if (x->time_s != y->time_s)
        return rp_compare(x->time_s, y->time_s);
    return x->clip != y->clip ? (x->clip > y->clip) - (x->clip < y->clip)
                              : rp_compare(x->sustain_s, y->sustain_s);
}

void rp_score_sort(rp_score *score)
{
    rp_sort(score->items, score->count, sizeof *score->items, compare_strikes);
}

void rp_score_clear(rp_score *score)
{
    free(score->items);
    *score = (rp_score){0};
}
