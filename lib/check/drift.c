/* The music tells where beats fall, but not which is which: a grid that is whole beats out, or counts in
 * halves, fits it as well. The level's events settle that, since they were put on sounds. */
#include "check/drift.h"

#include "base/number.h"
#include "beat/tempo_fit.h"
#include "level/mark.h"

#include <math.h>

enum { LEAST_ONSETS = 12, MANY_EVENTS = 48, MOST_STRETCHES = 128 };

static const double HIT_REACH_S = 0.025;
static const double LIKELY_CHANCES = 2; /* standard deviations, to choose between two mends */
static const double CLEAR_CHANCES = 3;  /* to overrule the level */
static const double MOST_MISSED = 0.05; /* of events that are on their music */
static const double MOST_MISSED_BY_HAND = 0.25;
static const double STRETCH_CHANCES = 4;  /* of onsets and events together, to overrule a short stretch */
static const double HALFWAY_BEATS = 0.05; /* this near to half a beat, a shift is as short either way */
static const double SLID_SHARE = 0.85;    /* of a mend's score, from which the level's own tempos are kept */
static const double SAME_S = 0.001;

typedef struct trial {
    const rp_level *level;
    rp_evidence evidence;
} trial;

/* How the events fare on a rival map, against another. */
typedef struct comparison {
    double count, misses, rival_misses;
    double chances; /* the rival's lead, in standard deviations */
    double moved;
    double moved_misses, moved_rival_misses, moved_strays; /* the same counts, of those that it moves */
    double strays; /* misses that the generator made, which puts every event on a sound */
} comparison;

static double strength_at(const rp_analysis *analysis, double time_s)
{
    const rp_onset *onset = rp_analysis_nearest_onset(analysis, time_s);
    return fabs(onset->time_s - time_s) < HIT_REACH_S ? 1 + onset->strength : 0;
}

static comparison compare(const trial *judge, const rp_tempo_map *map, const rp_tempo_map *rival)
{
    comparison result = {0};
    double lead = 0, squares = 0;
    for (size_t i = 0; i < judge->level->events.count; i++) {
        const rp_event *event = &judge->level->events.items[i];
        if (event->anchor != RP_ANCHOR_BEAT || !rp_kind_is_played(event->kind))
            continue;
        double time_s = rp_tempo_time_s(map, event->at.beat),
               rival_s = rp_tempo_time_s(rival, event->at.beat);
        double own = strength_at(judge->evidence.analysis, time_s),
               other = strength_at(judge->evidence.analysis, rival_s);
        result.count++;
        result.misses += own == 0;
        result.strays += own == 0 && rp_event_is_generated(event);
        result.rival_misses += other == 0;
        if (fabs(rival_s - time_s) > judge->evidence.tolerance_s) {
            result.moved++;
            result.moved_misses += own == 0;
            result.moved_rival_misses += other == 0;
            result.moved_strays += own == 0 && rp_event_is_generated(event);
        }
        lead += other - own;
        squares += (other - own) * (other - own);
    }
    result.chances = squares > 0 ? lead / sqrt(squares) : 0;
    return result;
}

/* Nearly all sit on the rival, and it brings back more than an end of the song could account for. */
static bool is_decisive(comparison events, double fewest)
{
    if (events.strays > 0 && events.rival_misses == 0 && events.count >= MANY_EVENTS)
        return true;
    return events.rival_misses <= MOST_MISSED * events.count && 4 * events.rival_misses <= events.misses &&
           events.misses - events.rival_misses >= fewest;
}

/* On the rival, that is. A person's chart also has notes for sounds that give no onset. */
static bool sit_on_sounds(comparison events)
{
    return events.chances > CLEAR_CHANCES && events.rival_misses <= MOST_MISSED_BY_HAND * events.count &&
           events.misses - events.rival_misses >= LEAST_ONSETS;
}

static void swap(rp_tempo_map *a, rp_tempo_map *b)
{
    rp_tempo_map kept = *a;
    *a = *b;
    *b = kept;
}

static double period_s(const rp_tempo_map *map)
{
    return 60 / rp_tempo_segment_at(map, 0)->bpm;
}

/* How much later the level has a beat than the mended map. */
static double error_s(const rp_level *level, const rp_tempo_map *mended, double beat)
{
    return rp_tempo_time_s(&level->tempo, beat) - rp_tempo_time_s(mended, beat);
}

static bool is_by_hand(const rp_events *events)
{
    size_t generated = 0;
    for (size_t i = 0; i < events->count; i++)
        generated += rp_event_is_generated(&events->items[i]);
    return 2 * generated < events->count;
}

/* How much speaks for a rival that differs in a short stretch, in standard deviations; 0 unless enough does.
 * A person's chart may play tricks with the tempo of a stretch, so there its notes must bear the rival out.
 */
static double stretch_lead(const trial *judge, const rp_tempo_map *map, const rp_tempo_map *rival)
{
    const comparison events = compare(judge, map, rival);
    const double regained = events.moved_misses - events.moved_rival_misses;
    if (regained < 0 || events.moved_rival_misses > MOST_MISSED_BY_HAND * events.moved ||
        (regained == 0 && events.count >= LEAST_ONSETS && is_by_hand(&judge->level->events)))
        return 0;
    const double lead = rp_evidence_lead(&judge->evidence, map, rival), sum = lead + fmax(events.chances, 0);
    const bool brings_all_back = events.moved_strays > 0 && events.moved_rival_misses == 0;
    return lead >= 0 && (brings_all_back || sum > STRETCH_CHANCES) ? sum : 0;
}

/* Leaves *straight empty, or makes it the level's map less the short stretches that are wrong. */
static bool straighten(const trial *judge, rp_tempo_map *straight, rp_error *err)
{
    const rp_evidence *evidence = &judge->evidence;
    bool ok = true;
    if (rp_evidence_is_heard(&judge->level->tempo, evidence->analysis, evidence->tolerance_s))
        return true;
    for (rp_kink kink = 0; ok && kink < RP_KINK_COUNT; kink++) {
        const rp_tempo_map *map = straight->count > 0 ? straight : &judge->level->tempo;
        rp_tempo_map best = {0}, rival;
        double best_lead = 0;
        for (size_t i = 1, tried = 0; ok && i < map->count && tried < MOST_STRETCHES; i++) {
            ok = rp_tempo_straighten(&rival, map, evidence, i, kink, err);
            tried += rival.count > 0;
            double lead = ok && rival.count > 0 ? stretch_lead(judge, map, &rival) : 0;
            if (lead > best_lead) {
                best_lead = lead;
                swap(&best, &rival);
            }
            rp_tempo_clear(&rival);
        }
        if (best.count > 0)
            swap(straight, &best);
        rp_tempo_clear(&best);
    }
    return ok;
}

/* What a straightened map still has wrong is repaired in its turn, unless the events object, or are clearly
 * better off with a repair of the map as it was. */
static bool repair(const trial *judge, rp_tempo_map *mended, rp_error *err)
{
    rp_tempo_map straight = {0}, further = {0};
    bool ok = rp_tempo_repair(mended, &judge->level->tempo, &judge->evidence, RP_COUNTING_LIKELIEST, err) &&
              straighten(judge, &straight, err) &&
              (straight.count == 0 ||
               rp_tempo_repair(&further, &straight, &judge->evidence, RP_COUNTING_LIKELIEST, err));
    if (further.count > 0 && compare(judge, &straight, &further).chances >= 0)
        swap(&straight, &further);
    if (straight.count > 0 &&
        (mended->count == 0 || compare(judge, &straight, mended).chances < LIKELY_CHANCES))
        swap(mended, &straight);
    rp_tempo_clear(&straight);
    rp_tempo_clear(&further);
    return ok;
}

static bool choose_counting(const trial *judge, rp_tempo_map *mended, rp_error *err)
{
    bool ok = true;
    for (rp_counting counting = RP_COUNTING_DOUBLE; ok && counting < RP_COUNTING_COUNT; counting++) {
        comparison events = compare(judge, mended, mended);
        if (events.misses == 0)
            break;
        rp_tempo_map rival;
        ok = rp_tempo_repair(&rival, &judge->level->tempo, &judge->evidence, counting, err);
        if (ok && rival.count > 0 && compare(judge, mended, &rival).chances > CLEAR_CHANCES)
            swap(mended, &rival);
        rp_tempo_clear(&rival);
    }
    return ok;
}

/* Moves the mended map, or else a copy of the level's, by some beats if the events are better off there. */
static bool try_recount(const trial *judge, rp_tempo_map *mended, double beats, bool is_tie,
                        bool is_heard_bar, rp_error *err)
{
    const rp_tempo_map *base = mended->count > 0 ? mended : &judge->level->tempo;
    rp_tempo_map rival;
    rp_error range;
    if (beats == 0)
        return true;
    if (!rp_tempo_copy(&rival, base, err))
        return false;
    if (rp_tempo_set_offset(&rival, rp_tempo_time_s(base, 0) + beats * period_s(base), &range)) {
        comparison events = compare(judge, base, &rival);
        bool is_better = is_tie ? events.chances > (is_heard_bar ? -LIKELY_CHANCES : LIKELY_CHANCES)
                                : is_decisive(events, 2 + 2 * fabs(beats));
        if (is_better && !rp_evidence_refutes(&judge->evidence, &rival, base))
            swap(mended, &rival);
    }
    rp_tempo_clear(&rival);
    return true;
}

/* By which the map can be moved and still have the beats that were heard. */
static double step_beats(const rp_tempo_map *map, const rp_tempo_map *heard)
{
    return heard->count > 0 && period_s(map) > 1.5 * period_s(heard) ? 0.5 : 1;
}

/* A level that is halfway between two beats may belong on either, and so may one that is between two of a
 * tracker's that counted twice as fast. */
static bool choose_side(const trial *judge, rp_tempo_map *mended, rp_error *err)
{
    const rp_tempo_map *heard = &judge->evidence.analysis->tempo;
    double late_beats = error_s(judge->level, mended, 0) / period_s(mended), step = step_beats(mended, heard);
    if (step == 1 ? fabs(fabs(late_beats) - 0.5) > HALFWAY_BEATS
                  : fabs(late_beats) * period_s(mended) <= judge->evidence.tolerance_s)
        return true;
    double beats = copysign(step, late_beats);
    double other = heard->count > 0 ? rp_tempo_beat(heard, rp_tempo_time_s(mended, beats)) : 0;
    bool is_heard_bar =
        heard->count > 0 && fabs(other - rp_tempo_bar_at(heard, other + 0.1).start_beat) < 0.1;
    return try_recount(judge, mended, beats, true, is_heard_bar, err);
}

/* Beat 0 may belong on the first bar line that was heard, or on one of the two around it. */
static bool choose_beat_zero(const trial *judge, rp_tempo_map *mended, rp_error *err)
{
    const rp_tempo_map *heard = &judge->evidence.analysis->tempo;
    for (int place = 0; heard->count > 0 && place < 3; place++) {
        const rp_tempo_map *base = mended->count > 0 ? mended : &judge->level->tempo;
        double zero_s = rp_tempo_time_s(base, 0), step = step_beats(base, heard);
        rp_bar bar = rp_tempo_bar_at(heard, rp_tempo_beat(heard, zero_s + period_s(base) / 4));
        const double lines[] = {0, bar.start_beat, bar.end_beat};
        double beats = step * round((rp_tempo_time_s(heard, lines[place]) - zero_s) / period_s(base) / step);
        if (beats == 0 && mended->count == 0)
            break;
        if (!try_recount(judge, mended, beats, false, false, err))
            return false;
    }
    return true;
}

/* The first of the events that follow the grid, or NULL. */
static const rp_event *first_note(const rp_events *events)
{
    for (size_t i = 0; i < events->count; i++) {
        if (events->items[i].anchor == RP_ANCHOR_BEAT && rp_kind_is_played(events->items[i].kind))
            return &events->items[i];
    }
    return NULL;
}

/* Events that sit on their sounds must stay on them, and the generator's strays must mostly come back. */
static bool allow_slide(comparison events)
{
    return events.chances > -LIKELY_CHANCES && (events.misses > 0 || events.rival_misses == 0) &&
           (events.strays == 0 || events.rival_misses < events.misses / 2);
}

/* The level's tempos may all be right, and the whole map seconds away. That one slip is believed before a
 * mend of many numbers, if it fits nearly as well. */
static bool try_sliding(const trial *judge, rp_tempo_map *mended, bool *has_slid, rp_error *err)
{
    const rp_evidence *evidence = &judge->evidence;
    const rp_tempo_map *own = &judge->level->tempo, *base = mended->count > 0 ? mended : own;
    const rp_event *note = first_note(&judge->level->events);
    const double first_s = evidence->onsets[0].time_s;
    if (rp_fit_is_steady(own) || rp_evidence_is_heard(own, evidence->analysis, evidence->tolerance_s))
        return true;
    const double start_s = note && note->at.time_s < first_s ? note->at.time_s : own->items[0].time_s;
    rp_tempo_map rival;
    if (!rp_tempo_slide(&rival, own, evidence, start_s, err))
        return false;
    const double shift_s = rival.count > 0 ? -error_s(judge->level, &rival, 0) : 0;
    /* A slide away from the first sound may only push a wrong tempo off the end of the song. */
    const bool is_likely = fabs(start_s + shift_s - first_s) < fabs(start_s - first_s) ||
                           fabs(error_s(judge->level, base, 0)) > evidence->tolerance_s;
    *has_slid =
        fabs(shift_s) > period_s(own) / 2 && allow_slide(compare(judge, base, &rival)) &&
        compare(judge, own, &rival).chances > -LIKELY_CHANCES && rp_evidence_refutes(evidence, own, &rival) &&
        !rp_evidence_refutes(evidence, &rival, base) &&
        (rp_evidence_refutes(evidence, base, &rival) ||
         (is_likely && rp_evidence_score(evidence, &rival) > SLID_SHARE * rp_evidence_score(evidence, base)));
    if (*has_slid)
        swap(mended, &rival);
    rp_tempo_clear(&rival);
    return true;
}

/* Notes in the silence before the song, as from a sequencer, may belong on its first sound. */
static bool try_first_sound(const trial *judge, rp_tempo_map *mended, rp_error *err)
{
    const rp_tempo_map *base = mended->count > 0 ? mended : &judge->level->tempo;
    const rp_event *note = first_note(&judge->level->events);
    const double early_s = note ? judge->evidence.onsets[0].time_s - rp_tempo_time_s(base, note->at.beat) : 0;
    if (early_s < period_s(base) / 2)
        return true;
    rp_tempo_map rival;
    if (!rp_tempo_shift(&rival, base, &judge->evidence, early_s, err))
        return false;
    if (rival.count > 0 && !rp_evidence_refutes(&judge->evidence, &rival, base) &&
        compare(judge, base, &rival).chances > (mended->count > 0 ? 0 : CLEAR_CHANCES))
        swap(mended, &rival);
    rp_tempo_clear(&rival);
    return true;
}

static bool choose_beats(const trial *judge, rp_tempo_map *mended, rp_error *err)
{
    return (mended->count == 0 || (choose_counting(judge, mended, err) && choose_side(judge, mended, err))) &&
           choose_beat_zero(judge, mended, err) && try_first_sound(judge, mended, err);
}

/* The error is straight between the segments of the mended map, which has all of the level's. */
static void measure(rp_drift *drift, const trial *judge)
{
    const rp_tempo_map *own = &judge->level->tempo, *mended = &drift->mended;
    const rp_evidence *evidence = &judge->evidence;
    const double first = rp_tempo_beat(own, evidence->onsets[0].time_s),
                 last = rp_tempo_beat(own, evidence->onsets[evidence->count - 1].time_s);
    const double first_s = rp_tempo_time_s(own, first), last_s = rp_tempo_time_s(own, last);
    const double ratio = last_s > first_s ? (rp_tempo_time_s(mended, last) - rp_tempo_time_s(mended, first)) /
                                                (last_s - first_s)
                                          : 1;
    drift->fit = (rp_fit){ratio, rp_tempo_time_s(mended, first) - ratio * first_s, true, true};
    drift->from_s = NAN;
    bool is_line = ratio > 0;
    double before = first, before_s = 0;
    for (size_t i = 0; i <= mended->count + 1; i++) {
        double beat = i == 0              ? first
                      : i > mended->count ? last
                                          : rp_clamp(mended->items[i - 1].beat, first, last);
        double late_s = error_s(judge->level, mended, beat), time_s = rp_tempo_time_s(own, beat);
        if (isnan(drift->from_s) && fabs(late_s) > evidence->tolerance_s) {
            double share = (copysign(evidence->tolerance_s, late_s) - before_s) / (late_s - before_s);
            drift->from_s = rp_tempo_time_s(own, before + share * (beat - before));
        }
        drift->worst_s = fabs(late_s) > fabs(drift->worst_s) ? late_s : drift->worst_s;
        is_line &= fabs(rp_fit_time_s(drift->fit, time_s) - (time_s - late_s)) < SAME_S;
        before = beat;
        before_s = late_s;
    }
    if (!is_line)
        drift->fit = (rp_fit){1, 0, true, true};
}

/* Events that sit on their sounds vouch for a grid: the beat can be heard in more ways than one, and a chart
 * may play tricks with the tempo of a passage. Nor need a chart follow an ending in which it has no notes. */
static bool is_excused(const trial *judge, const rp_drift *drift)
{
    const rp_tempo_map *own = &judge->level->tempo;
    if (drift->keeps_events)
        return rp_evidence_refutes(&judge->evidence, own, &drift->mended) != RP_REFUTED_BY_ONSETS ||
               (!rp_fit_is_steady(own) && is_by_hand(&judge->level->events));
    comparison events = compare(judge, own, &drift->mended);
    return drift->mended.count > own->count && events.count >= LEAST_ONSETS && events.moved == 0;
}

/* Sections start on the bar lines that rp-beats wrote, and it lists candidates if it chose the tempo itself.
 */
static bool is_as_found(const rp_tempo_map *map, const rp_analysis *analysis)
{
    if (analysis->candidates.count == 0 || analysis->sections.count < 2)
        return false;
    for (size_t i = 1; i < analysis->sections.count; i++) {
        double start_s = analysis->sections.items[i].start_s;
        rp_bar bar = rp_tempo_bar_at(map, rp_tempo_beat(map, start_s + HIT_REACH_S));
        if (fabs(rp_tempo_time_s(map, bar.start_beat) - start_s) > RP_FIT_BLUR_S)
            return false;
    }
    for (size_t i = 0; i < map->count; i++) {
        if (fabs(log2(map->items[i].bpm / analysis->candidates.items[0].bpm)) > 0.2)
            return false;
    }
    return true;
}

bool rp_drift_is_wanted(const rp_findings *findings)
{
    return findings->level->tempo.count > 0 && rp_findings_want(findings, RP_CHECK_TEMPO_DRIFT, NULL) &&
           !rp_level_allows(findings->level, rp_check_names[RP_CHECK_TEMPO_DRIFT]);
}

bool rp_drift_find(rp_drift *drift, const rp_findings *findings, const rp_analysis *analysis,
                   double tolerance_ms, rp_error *err)
{
    const rp_level *level = findings->level;
    *drift = (rp_drift){.fit = {.ratio = 1}};
    if (analysis->onsets.count < LEAST_ONSETS || !rp_drift_is_wanted(findings))
        return true;
    trial judge = {.level = level};
    rp_tempo_map *mended = &drift->mended;
    bool has_slid = false;
    bool ok = rp_evidence_gather(&judge.evidence, analysis, tolerance_ms / 1000, err) &&
              repair(&judge, mended, err) && try_sliding(&judge, mended, &has_slid, err) &&
              (has_slid || choose_beats(&judge, mended, err));
    if (ok && drift->mended.count > 0) {
        measure(drift, &judge);
        drift->keeps_events = sit_on_sounds(compare(&judge, &drift->mended, &level->tempo));
        if (isnan(drift->from_s) || is_excused(&judge, drift))
            rp_drift_clear(drift);
    }
    drift->needs_tracker =
        analysis->tempo.count == 0 && (drift->mended.count > 0 || !is_as_found(&level->tempo, analysis));
    rp_evidence_clear(&judge.evidence);
    return ok;
}

void rp_drift_clear(rp_drift *drift)
{
    rp_tempo_clear(&drift->mended);
    *drift = (rp_drift){.fit = {.ratio = 1}};
}
