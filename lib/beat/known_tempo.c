/* The map is slid along the recording. Changes of tempo and notes tell one place from another; in a steady
 * song without notes every beat fits alike, and the network's downbeats and the first sound must decide. Each
 * kind of evidence is worth so many points at the place where it is strongest. */
#include "beat/known_tempo.h"

#include "base/memory.h"
#include "base/number.h"
#include "beat/tempo_fit.h"

#include <math.h>
#include <stdio.h>

enum {
    DIVISIONS = 12,
    PITCH_CLASSES = 12,
    DRUM_CHANNEL = 10,
    LEAST_NOTES = 16,
    MOST_PLACES = 40,
    REACH_MS = 40,
    EDGE_STEPS = 100
};

typedef enum clue { COHERENCE, BEATS, DOWNBEATS, NOTES, HARMONY, CLUE_COUNT } clue;

static const double CLUE_POINTS[CLUE_COUNT] = {
    [COHERENCE] = 24, [BEATS] = 2, [DOWNBEATS] = 2.5, [NOTES] = 4, [HARMONY] = 8};
static const double PLACED_POINTS = 3, UNPLACED_POINTS = 1; /* for the place that the file itself gives */
static const double CHART_REACH_S = 0.07; /* games bake this much latency into their charts */
static const double START_POINTS = 1.2;   /* for a map that starts with the first sound */
static const double START_REACH_S = 0.06;
static const double DISTANCE_POINTS = 0.4; /* lost for each doubling of the seconds between the two */
static const double NEAR_START_S = 8;
static const double SAME_PLACE_S = 0.003; /* the attacks cannot correct the file by less */
static const double EDGE_SHARE = 0.92, EDGE_STEP_S = 1e-4;
static const double PITCH_DELAY_S = 0.06; /* after which a note's pitch is clear of its attack */
static const double TOLERANCE_S = 0.010;
static const double LEAST_CONTRAST = 10; /* a right map has 30 or more, and another song's about 3 */
static const double TRACKED_SHARE = 0.9, TRACKED_REACH_S = 0.04;
static const double STEADY_S = 0.02, EDGE_OF_SONG = 0.15;
static const char ADVICE[] = "; if it is for this version of the song, rp-import --audio takes it as it is";

typedef struct note {
    double time_s;
    int pitch_class; /* -1 if it has none */
} note;

typedef struct beat {
    double time_s, period_s;
    bool starts_bar;
} beat;

typedef struct place {
    double shift_s, points;
    double clues[CLUE_COUNT];
    bool is_baseless;
} place;

typedef struct search {
    const rp_features *features;
    struct {
        beat *items;
        size_t count, capacity;
    } beats;
    struct {
        note *items;
        size_t count, capacity;
    } notes;
    rp_curve chroma[PITCH_CLASSES]; /* empty unless notes have pitches */
    double mean_beat, mean_downbeat;
    bool has_bars;
    bool is_placed; /* its times are meant for this recording, as a chart's are and a sequencer's are not */
    double start_s; /* in the map's own time: where its music begins */
} search;

static int pitch_class_of(const rp_event *event)
{
    const rp_value *midi = rp_object_get(event->members, "midi");
    return midi && rp_value_number(rp_object_get(midi, "channel")) != DRUM_CHANNEL
               ? (int)rp_value_number(rp_object_get(midi, "pitch")) % PITCH_CLASSES
               : -1;
}

/* How far each pitch class stands out from the others, and from its own mean. */
static bool measure_chroma(search *hunt, rp_error *err)
{
    const rp_bands *spectrum = &hunt->features->spectrum;
    for (int pitch = 0; pitch < PITCH_CLASSES; pitch++) {
        rp_curve *curve = &hunt->chroma[pitch];
        if (!rp_curve_init(curve, spectrum->count, RP_BANDS_FRAME_HZ, err))
            return false;
        const int first = RP_BAND_FIRST_SEMITONE + (pitch + PITCH_CLASSES - RP_BAND_FIRST_NOTE % 12) % 12;
        for (size_t i = 0; i < spectrum->count; i++) {
            const float *bands = spectrum->frames[i];
            for (int band = first; band < first + 3 * PITCH_CLASSES; band += PITCH_CLASSES)
                curve->values[i] += 2 * bands[band] - bands[band - 1] - bands[band + 1];
        }
        if (!rp_curve_centre(curve, 10, err))
            return false;
    }
    return true;
}

static bool list_notes(search *hunt, const rp_level *score, rp_error *err)
{
    bool has_pitches = false;
    hunt->start_s = score->tempo.items[0].time_s;
    for (size_t i = 0; i < score->events.count; i++) {
        const rp_event *event = &score->events.items[i];
        note next = {event->at.time_s, pitch_class_of(event)};
        if (rp_kind_is_played(event->kind) && !RP_APPEND(&hunt->notes, next, err))
            return false;
        has_pitches |= next.pitch_class >= 0;
    }
    if (has_pitches && hunt->notes.count) /* a chart may sit out the intro, but a sequence has every note */
        hunt->start_s = hunt->notes.items[0].time_s;
    hunt->is_placed = !has_pitches && (hunt->notes.count > 0 || hunt->start_s != 0);
    if (hunt->notes.count < LEAST_NOTES)
        hunt->notes.count = 0;
    return !has_pitches || measure_chroma(hunt, err);
}

/* By time, so that pauses, warps and absurd tempos cannot make the list long. */
static bool list_beats(search *hunt, const rp_tempo_map *map, double from_s, double to_s, rp_error *err)
{
    for (double time_s = from_s; time_s < to_s;) {
        double line = rp_tempo_next_line(map, rp_tempo_beat(map, time_s), 1);
        beat next = {rp_tempo_time_s(map, line), 60 / rp_tempo_segment_at(map, line)->bpm,
                     line - rp_tempo_bar_at(map, line).start_beat < 1e-3};
        if (!RP_APPEND(&hunt->beats, next, err))
            return false;
        time_s = fmax(next.time_s, time_s) + 30.0 / RP_BEAT_MAX_BPM;
    }
    return true;
}

static bool is_in_sound(const search *hunt, double time_s)
{
    return time_s > hunt->features->first_sound_s - RP_BEAT_LEAD_S && time_s < hunt->features->last_sound_s;
}

/* The clues that change slowly with the shift. `onsets` says where sounds start. */
static void weigh(const search *hunt, place *spot, const rp_curve *onsets)
{
    const rp_features *features = hunt->features;
    double *clues = spot->clues;
    clues[BEATS] = clues[DOWNBEATS] = clues[NOTES] = clues[HARMONY] = 0;
    for (const beat *at = hunt->beats.items; at < hunt->beats.items + hunt->beats.count; at++) {
        double time_s = at->time_s + spot->shift_s;
        if (!is_in_sound(hunt, time_s))
            continue;
        clues[BEATS] += rp_curve_at(&features->beat, time_s) - hunt->mean_beat;
        if (at->starts_bar && hunt->has_bars)
            clues[DOWNBEATS] += rp_curve_at(&features->downbeat, time_s) - hunt->mean_downbeat;
    }
    for (const note *at = hunt->notes.items; at < hunt->notes.items + hunt->notes.count; at++) {
        double time_s = at->time_s + spot->shift_s;
        clues[NOTES] += rp_curve_at(onsets, time_s);
        if (at->pitch_class >= 0)
            clues[HARMONY] += rp_curve_at(&hunt->chroma[at->pitch_class], time_s + PITCH_DELAY_S);
    }
}

/* The sum of a curve on one division of every beat. */
static double fold(const search *hunt, const rp_curve *curve, double shift_s, int division)
{
    double sum = 0;
    for (const beat *at = hunt->beats.items; at < hunt->beats.items + hunt->beats.count; at++)
        sum += rp_curve_at(curve, at->time_s + shift_s + at->period_s * division / DIVISIONS);
    return sum;
}

/* How well the sounds keep step with the map, on whichever parts of the beat they fall. */
static double coherence(const search *hunt, const rp_curve *curve, double shift_s)
{
    double power = 0;
    for (int division = 0; division < DIVISIONS; division++) {
        double sum = fmax(fold(hunt, curve, shift_s, division), 0);
        power += sum * sum;
    }
    return sqrt(power);
}

static double sharpness(const search *hunt, double shift_s)
{
    const rp_curve *attack = &hunt->features->attack;
    return fold(hunt, attack, shift_s, 0) + fold(hunt, attack, shift_s, DIVISIONS / 2) / 2;
}

/* The shift nearby that puts the beats on the attacks. */
static double sharpen(const search *hunt, double shift_s)
{
    double best_s = shift_s, best = -INFINITY;
    double step_s = 0.001;
    for (int round = 0, steps = REACH_MS; round < 3; round++, step_s /= 10, steps = 9) {
        const double middle_s = best_s;
        for (int step = -steps; step <= steps; step++) {
            double value = sharpness(hunt, middle_s + step * step_s);
            if (value > best) {
                best = value;
                best_s = middle_s + step * step_s;
            }
        }
    }
    return best_s;
}

/* Soft instruments blur the peak of the attacks and make it late, but hardly move its leading edge. */
static double leading_edge_s(const search *hunt, double peak_s)
{
    const double level = EDGE_SHARE * sharpness(hunt, peak_s);
    int steps = 0;
    while (steps < EDGE_STEPS && sharpness(hunt, peak_s - (steps + 1) * EDGE_STEP_S) > level)
        steps++;
    return peak_s - steps * EDGE_STEP_S;
}

static double start_gap_s(const search *hunt, double shift_s)
{
    return fabs(hunt->start_s + shift_s - hunt->features->first_sound_s);
}

static bool is_as_stated(const search *hunt, double shift_s)
{
    return fabs(shift_s) < (hunt->is_placed ? CHART_REACH_S : TOLERANCE_S);
}

/* Far enough along, one tempo of a map covers the whole song and hides the others, which the song may lack.
 * So a far place needs pitches, or a change of tempo well inside the song, to speak for it. */
static bool is_baseless(const search *hunt, double shift_s)
{
    if (start_gap_s(hunt, shift_s) < NEAR_START_S || is_as_stated(hunt, shift_s) || hunt->chroma[0].count > 0)
        return false;
    const double from_s = hunt->features->first_sound_s - shift_s,
                 to_s = hunt->features->last_sound_s - shift_s, edge_s = EDGE_OF_SONG * (to_s - from_s);
    const beat *beats = hunt->beats.items;
    const size_t first = rp_count_below(beats, hunt->beats.count, sizeof *beats, 0, from_s + edge_s),
                 end = rp_count_below(beats, hunt->beats.count, sizeof *beats, 0, to_s - edge_s);
    for (size_t i = first + 1; i + 1 < end; i++) {
        const double period_s = (beats[end - 1].time_s - beats[first].time_s) / (double)(end - 1 - first);
        if (fabs(beats[i].time_s - beats[first].time_s - (double)(i - first) * period_s) > STEADY_S)
            return false;
    }
    return true;
}

static void award_points(const search *hunt, place *places, size_t count)
{
    double best[CLUE_COUNT] = {0};
    for (size_t i = 0; i < count; i++) {
        for (clue kind = 0; kind < CLUE_COUNT; kind++)
            best[kind] = fmax(best[kind], places[i].clues[kind]);
    }
    for (place *spot = places; spot < places + count; spot++) {
        const double gap_s = start_gap_s(hunt, spot->shift_s);
        spot->points = gap_s < START_REACH_S ? START_POINTS : 0;
        spot->points +=
            is_as_stated(hunt, spot->shift_s) && hunt->is_placed
                ? PLACED_POINTS
                : UNPLACED_POINTS * is_as_stated(hunt, spot->shift_s) - DISTANCE_POINTS * log2(1 + gap_s);
        if (spot->is_baseless)
            spot->points = -INFINITY;
        for (clue kind = 0; kind < CLUE_COUNT; kind++)
            spot->points += best[kind] > 0 ? CLUE_POINTS[kind] * spot->clues[kind] / best[kind] : 0;
    }
}

static int compare_places(const void *a, const void *b)
{
    const place *p = a, *q = b;
    return p->points != q->points ? rp_compare(q->points, p->points) : rp_compare(p->shift_s, q->shift_s);
}

/* Tries a shift for every frame, and then the best of the peaks to a fraction of a millisecond. */
static bool find_shift(const search *hunt, double *shift_s, rp_error *err)
{
    const rp_features *features = hunt->features;
    const size_t frames = 2 * RP_KNOWN_TEMPO_REACH_S * RP_BANDS_FRAME_HZ;
    const double first_s = features->first_sound_s - hunt->start_s - RP_KNOWN_TEMPO_REACH_S;
    place *places = rp_alloc(frames, sizeof *places, err);
    if (!places)
        return false;
    for (size_t i = 0; i < frames; i++) {
        places[i].shift_s = first_s + (double)i * RP_FEATURE_FRAME_S;
        weigh(hunt, &places[i], &features->accent);
        places[i].is_baseless = is_baseless(hunt, places[i].shift_s);
    }
    award_points(hunt, places, frames);
    size_t count = 0;
    double before = INFINITY;
    for (size_t i = 0; i + 1 < frames; i++) {
        const double here = places[i].points;
        if (here > before && here >= places[i + 1].points)
            places[count++] = places[i];
        before = here;
    }
    rp_sort(places, count, sizeof *places, compare_places);
    count = count < MOST_PLACES ? count : MOST_PLACES;
    places[count++] = (place){.shift_s = 0};
    places[count++] = (place){.shift_s = features->first_sound_s - hunt->start_s};
    for (place *spot = places; spot < places + count; spot++) {
        spot->shift_s = sharpen(hunt, spot->shift_s);
        weigh(hunt, spot, &features->attack);
        spot->clues[COHERENCE] = coherence(hunt, &features->attack, spot->shift_s);
    }
    award_points(hunt, places, count);
    rp_sort(places, count, sizeof *places, compare_places);
    const double peak_s = places[0].shift_s, edge_s = leading_edge_s(hunt, peak_s);
    *shift_s = edge_s < SAME_PLACE_S && peak_s > -SAME_PLACE_S ? 0 : edge_s;
    free(places);
    return true;
}

/* What the beats gather, against what as many moments taken at random would. */
static double contrast(const search *hunt, double shift_s)
{
    double count = 0;
    for (size_t i = 0; i < hunt->beats.count; i++)
        count += is_in_sound(hunt, hunt->beats.items[i].time_s + shift_s);
    return coherence(hunt, &hunt->features->attack, shift_s) / sqrt(fmax(count, 1));
}

/* Of the beats, those that the tracker has too, or has between its own. A short or soft song has little
 * contrast. */
static double tracked_share(const search *hunt, double shift_s, const rp_tempo_map *heard)
{
    double count = 0, near = 0;
    for (size_t i = 0; heard->count > 0 && i < hunt->beats.count; i++) {
        const double time_s = hunt->beats.items[i].time_s + shift_s,
                     line = rp_tempo_snap(heard, rp_tempo_beat(heard, time_s), 0.5);
        count += is_in_sound(hunt, time_s);
        near += is_in_sound(hunt, time_s) && fabs(rp_tempo_time_s(heard, line) - time_s) < TRACKED_REACH_S;
    }
    return near / fmax(count, 1);
}

static bool report_parting(const rp_tempo_map *map, const rp_tempo_map *mended, const rp_evidence *evidence,
                           rp_error *err)
{
    size_t first, end;
    rp_evidence_worst_passage(evidence, map, &first, &end);
    const double from_s = evidence->onsets[first < end ? first : 0].time_s,
                 to_s = evidence->onsets[(first < end ? end : evidence->count) - 1].time_s,
                 middle_s = (from_s + to_s) / 2;
    const double bpm = rp_tempo_segment_at(map, rp_tempo_beat(map, middle_s))->bpm,
                 heard_bpm = rp_tempo_segment_at(mended, rp_tempo_beat(mended, middle_s))->bpm;
    char tempos[64 + 2 * sizeof(rp_digits)] = "";
    if (fabs(bpm - heard_bpm) > 0.001)
        snprintf(tempos, sizeof tempos, ", where it has %s BPM and the music seems to have %s",
                 rp_decimal(bpm, 3).text, rp_decimal(heard_bpm, 3).text);
    return rp_fail(err,
                   "the tempo map does not fit: at best it is over %.0f ms off the music from %s to %s%s%s",
                   1000 * TOLERANCE_S, rp_clock(from_s, 0).text, rp_clock(to_s, 0).text, tempos, ADVICE);
}

/* The test of rp-validate, except that the tracker's word alone does not count against the composer's. */
static bool expect_no_better_map(const rp_tempo_map *map, const rp_analysis *heard, rp_error *err)
{
    if (heard->onsets.count < LEAST_NOTES)
        return true;
    rp_evidence evidence;
    rp_tempo_map mended = {0};
    bool ok = rp_evidence_gather(&evidence, heard, TOLERANCE_S, err) &&
              rp_tempo_repair(&mended, map, &evidence, RP_COUNTING_LIKELIEST, err) &&
              (mended.count == 0 || rp_evidence_refutes(&evidence, map, &mended) != RP_REFUTED_BY_ONSETS ||
               report_parting(map, &mended, &evidence, err));
    rp_tempo_clear(&mended);
    rp_evidence_clear(&evidence);
    return ok;
}

/* A list of bare times gets the meter that was heard in the middle of the song, and unless beat 0 was given,
 * the bar lines too. */
static bool count_bars(rp_tempo_map *map, const rp_tempo_map *heard, bool keeps_zero, rp_error *err)
{
    if (heard->count == 0)
        return true;
    const rp_bar bar = rp_tempo_bar_at(heard, heard->items[heard->count / 2].beat + 1);
    const double line = round(rp_tempo_beat(map, rp_tempo_time_s(heard, bar.start_beat)));
    const double pickup = keeps_zero ? 0 : line - bar.meter * floor(line / bar.meter);
    size_t index;
    for (size_t i = 0; i < map->count; i++)
        map->items[i].beat -= pickup;
    if (!rp_tempo_split(map, 0, &index, err))
        return false;
    map->items[index].meter = bar.meter;
    return rp_tempo_update(map, err);
}

bool rp_known_tempo_place(rp_tempo_map *map, const rp_level *score, double offset_s,
                          const rp_features *features, const rp_analysis *heard, rp_error *err)
{
    const rp_tempo_map *known = &score->tempo;
    const double from_s = features->first_sound_s, to_s = features->last_sound_s;
    search hunt = {.features = features,
                   .mean_beat = rp_curve_mean(&features->beat, from_s, to_s),
                   .mean_downbeat = rp_curve_mean(&features->downbeat, from_s, to_s)};
    for (size_t i = 0; i < known->count; i++)
        hunt.has_bars |= known->items[i].meter > 0;
    double shift_s = offset_s - rp_tempo_time_s(known, 0);
    bool ok = rp_tempo_copy(map, known, err) && list_notes(&hunt, score, err);
    const double reach_s = RP_KNOWN_TEMPO_REACH_S + 1,
                 first_s = isnan(shift_s) ? hunt.start_s : from_s - shift_s;
    ok = ok && list_beats(&hunt, known, first_s - reach_s, first_s + to_s - from_s + reach_s, err) &&
         (!isnan(offset_s) || find_shift(&hunt, &shift_s, err)) &&
         rp_tempo_set_offset(map, rp_tempo_time_s(known, 0) + rp_round(shift_s, 4), err);
    ok = ok && expect_no_better_map(map, heard, err);
    if (ok && contrast(&hunt, shift_s) < LEAST_CONTRAST &&
        tracked_share(&hunt, shift_s, &heard->tempo) < TRACKED_SHARE)
        ok = rp_fail(err, "the tempo map does not fit: its beats are not the music's, wherever it starts%s",
                     ADVICE);
    ok = ok && (hunt.has_bars || count_bars(map, &heard->tempo, !isnan(offset_s), err));
    free(hunt.beats.items);
    free(hunt.notes.items);
    for (int pitch = 0; pitch < PITCH_CLASSES; pitch++)
        rp_curve_clear(&hunt.chroma[pitch]);
    return ok;
}
