/* Drafts are made from the map by the slips that people make, in reverse: a shift, another tempo in one
 * segment or from one beat on, and at worst another grid from where the two part. The best draft that
 * corrects one number of the map is taken, unless the best of all refutes it. */
#include "beat/tempo_fit.h"

#include "base/memory.h"
#include "base/number.h"
#include "sync/fit.h"

#include <math.h>

enum {
    MOST_ROUNDS = 4,
    MOST_CHANGES = 24,    /* of tempo that are tried, around the worst passage */
    MOST_PARTINGS = 6,    /* from a guide */
    MOST_SEGMENTS = 4096, /* a larger map is only shifted or replaced */
    MOST_BEATS = 100000,  /* that are searched for a parting */
    EXCERPT_ONSETS = 96,  /* in which a passage's own pulse is sought */
    SAMPLE_BEATS = 48,    /* from which a tempo is taken */
    TEMPO_DECIMALS = 4,
};

static const rp_fit AS_IT_IS = {.ratio = 1};
static const double FARTHEST_RATIO = 1.6; /* beyond it, a guide is taken to count in halves or doubles */
static const double SLOWEST_BPM = 70, FASTEST_BPM = 240;
static const double NEAR_OCTAVES = 0.1; /* a tempo beyond those is meant only if the map's is this near */
static const double ROUNDING_S = 0.002; /* that a rounder tempo may move a beat */
static const double SAME_TEMPO_OCTAVES = 0.02;
static const double SIMPLE_SHARE = 0.8; /* of the best score, which a simpler draft must have */
/* In the evidence's beats. */
static const double CHANGE_COST = 1;
static const double MOVE_COST = 0.5; /* a second, up to one: of two drafts that fit alike, the nearer wins */

typedef struct choice {
    rp_tempo_map map;
    double score;
} choice;

/* Maps here own no members. */
typedef struct search {
    const rp_evidence *evidence;
    const rp_tempo_map *map;
    rp_counting counting;
    double first_s, last_s, worst_s; /* of the onsets, and where the worst passage starts */
    rp_tempo_map pulse;              /* of that passage alone; or empty */
    rp_fit late_fit;                 /* of what follows it, or of its end */
    rp_tempo_map draft;
    choice simple, best;
    rp_error fault; /* a draft that is out of range is just dropped */
} search;

static bool copy(search *hunt, rp_tempo_map *to, const rp_tempo_map *from)
{
    to->count = 0;
    if (!RP_RESERVE(to->items, to->capacity, from->count, &hunt->fault))
        return false;
    for (; to->count < from->count; to->count++) {
        to->items[to->count] = from->items[to->count];
        to->items[to->count].members = NULL;
    }
    return true;
}

static double octaves_of(const search *hunt)
{
    return (hunt->counting == RP_COUNTING_DOUBLE) - (hunt->counting == RP_COUNTING_HALF);
}

static double bpm_at(const rp_tempo_map *map, double time_s)
{
    return rp_tempo_segment_at(map, rp_tempo_beat(map, time_s))->bpm;
}

/* Whether the tracker heard this tempo there, or its half or double. */
static bool is_heard_tempo(const search *hunt, double bpm, double time_s)
{
    const rp_tempo_map *heard = &hunt->evidence->analysis->tempo;
    return heard->count > 0 && fabs(remainder(log2(bpm / bpm_at(heard, time_s)), 1)) < SAME_TEMPO_OCTAVES;
}

static bool settle_draft(search *hunt)
{
    rp_error range;
    return rp_tempo_update(&hunt->draft, &range);
}

static void keep_if_better(search *hunt, choice *kept, double score)
{
    if ((kept->map.count == 0 || score > kept->score) && copy(hunt, &kept->map, &hunt->draft))
        kept->score = score;
}

/* `changes` counts the numbers that the draft has of its own. */
static void offer(search *hunt, double changes, bool is_simple)
{
    const double last = rp_tempo_beat(hunt->map, hunt->last_s), middle_s = (hunt->first_s + hunt->last_s) / 2;
    if (hunt->counting == RP_COUNTING_BY_BARS &&
        is_heard_tempo(hunt, bpm_at(&hunt->draft, middle_s), middle_s))
        return;
    double moved_s = fmax(fabs(rp_tempo_time_s(&hunt->draft, 0) - rp_tempo_time_s(hunt->map, 0)),
                          fabs(rp_tempo_time_s(&hunt->draft, last) - rp_tempo_time_s(hunt->map, last)));
    double score = rp_evidence_score(hunt->evidence, &hunt->draft) - CHANGE_COST * changes -
                   MOVE_COST * fmin(moved_s, 1);
    keep_if_better(hunt, &hunt->best, score);
    if (is_simple)
        keep_if_better(hunt, &hunt->simple, score);
}

static rp_fit residue(const search *hunt, double from_s, double to_s, int round)
{
    return rp_fit_residue(&hunt->draft, AS_IT_IS, hunt->evidence->onsets, hunt->evidence->count, from_s, to_s,
                          round == 0 ? RP_FIT_WIDE_BLUR_S : RP_FIT_BLUR_S);
}

/* How much later the guide's nearest beat is than a time. */
static double to_guide_s(const rp_tempo_map *guide, double time_s, double step_beats)
{
    return rp_tempo_time_s(guide, rp_tempo_snap(guide, rp_tempo_beat(guide, time_s), step_beats)) - time_s;
}

static void try_shift(search *hunt, double shift_s)
{
    if (!copy(hunt, &hunt->draft, hunt->map))
        return;
    for (int round = 0; round < 4; round++) {
        hunt->draft.items[0].time_s += round == 0 ? shift_s : residue(hunt, 0, 0, round - 1).offset_s;
        if (!settle_draft(hunt))
            return;
    }
    offer(hunt, 1, true);
}

/* Onto a beat that was heard in the middle of the song, and by halves of a beat from there. */
static void try_shifts(search *hunt)
{
    const rp_evidence *evidence = hunt->evidence;
    for (size_t third = 1; evidence->heard && third <= 2; third++) {
        double heard_s = evidence->heard[evidence->count * third / 3].time_s;
        for (int halves = -2; halves <= 2; halves++)
            try_shift(hunt, halves * 30 / bpm_at(hunt->map, heard_s) - to_guide_s(hunt->map, heard_s, 1));
    }
}

/* Multiplies the draft's tempos from one beat up to another. */
static bool speed_up(search *hunt, double from, double to, double factor)
{
    size_t index;
    if (!rp_tempo_split(&hunt->draft, from, &index, &hunt->fault))
        return false;
    for (; index < hunt->draft.count && hunt->draft.items[index].beat < to; index++)
        hunt->draft.items[index].bpm *= factor;
    return settle_draft(hunt);
}

/* Gives the draft, at `from`, the roundest tempo that fits as well. */
static bool round_off(search *hunt, double from, double to)
{
    double bpm = rp_tempo_segment_at(&hunt->draft, from)->bpm;
    double length_s =
        (isinf(to) ? hunt->last_s : rp_tempo_time_s(&hunt->draft, to)) - rp_tempo_time_s(&hunt->draft, from);
    int decimals = 0;
    while (decimals < TEMPO_DECIMALS && fabs(rp_round(bpm, decimals) / bpm - 1) * fabs(length_s) > ROUNDING_S)
        decimals++;
    return speed_up(hunt, from, to, rp_round(bpm, decimals) / bpm);
}

static void try_factor(search *hunt, double from, double to, double factor)
{
    if (!copy(hunt, &hunt->draft, hunt->map) || !speed_up(hunt, from, to, factor))
        return;
    for (int round = 0; round < 3; round++) {
        double from_s = from > hunt->map->items[0].beat ? rp_tempo_time_s(&hunt->draft, from) : -INFINITY;
        double to_s = isinf(to) ? to : rp_tempo_time_s(&hunt->draft, to);
        if (!speed_up(hunt, from, to, 1 / residue(hunt, from_s, to_s, round).ratio))
            return;
    }
    if (round_off(hunt, from, to))
        offer(hunt, hunt->draft.count > hunt->map->count ? 3 : 1, true);
}

/* How many of a guide's beats one of the map's should span. */
static double stride_of(const search *hunt, const rp_tempo_map *guide, double beat)
{
    const rp_tempo_segment *own = rp_tempo_segment_at(hunt->map, beat),
                           *other = rp_tempo_segment_at(
                               guide, rp_tempo_beat(guide, rp_tempo_time_s(hunt->map, beat)));
    double faster = log2(other->bpm / own->bpm), bars = log2(other->grid_meter / own->grid_meter);
    if (hunt->counting == RP_COUNTING_BY_BARS && guide != &hunt->pulse)
        return exp2(bars + round(faster - bars));
    double octaves = copysign(fmax(ceil(fabs(faster) - log2(FARTHEST_RATIO)), 0), faster);
    double bpm = other->bpm / exp2(octaves);
    bool is_near = fabs(faster - octaves) < NEAR_OCTAVES && fabs(octaves) <= 2;
    if (!is_near && (bpm < SLOWEST_BPM || bpm > FASTEST_BPM))
        octaves = 0;
    return exp2(octaves - octaves_of(hunt));
}

/* The span lasts as long as so many beats do in the guide; or, if it has several tempos, matches it at one.
 */
static void try_guided_factors(search *hunt, const rp_tempo_map *guide, double from, double to)
{
    double end = isinf(to) ? from + SAMPLE_BEATS : to, from_s = rp_tempo_time_s(hunt->map, from);
    double stride = stride_of(hunt, guide, from + fmin(end - from, 2) / 2);
    double end_s = rp_tempo_time_s(guide, rp_tempo_beat(guide, from_s) + stride * (end - from));
    try_factor(hunt, from, to, (rp_tempo_time_s(hunt->map, end) - from_s) / (end_s - from_s));
    const double probes[] = {from + 0.5, (from + fmin(to, rp_tempo_beat(hunt->map, hunt->last_s))) / 2};
    for (size_t i = 0; hunt->map->count + guide->count > 2 && i < RP_COUNT(probes); i++) {
        double time_s = rp_tempo_time_s(hunt->map, probes[i]);
        try_factor(hunt, from, to,
                   bpm_at(guide, time_s) / stride_of(hunt, guide, probes[i]) / bpm_at(hunt->map, time_s));
    }
}

/* The tempo of a neighbour, exactly: the change was invented, or came at the wrong beat. */
static void try_tempo_of(search *hunt, double from, double to, double neighbour)
{
    double factor =
        rp_tempo_segment_at(hunt->map, neighbour)->bpm / rp_tempo_segment_at(hunt->map, from)->bpm;
    if (factor != 1 && copy(hunt, &hunt->draft, hunt->map) && speed_up(hunt, from, to, factor))
        offer(hunt, 0, true);
}

static void try_span(search *hunt, double from, double to)
{
    const rp_tempo_map *guides[] = {&hunt->evidence->analysis->tempo, &hunt->pulse};
    for (size_t i = 0; i < RP_COUNT(guides); i++) {
        if (guides[i]->count > 0)
            try_guided_factors(hunt, guides[i], from, to);
    }
    try_tempo_of(hunt, from, to, from - 1e-3);
    if (isinf(to))
        return;
    try_tempo_of(hunt, from, to, to);
    double length_s = rp_tempo_time_s(hunt->map, to) - rp_tempo_time_s(hunt->map, from);
    if (hunt->late_fit.is_wrong)
        try_factor(hunt, from, to,
                   length_s / (length_s + rp_fit_time_s(hunt->late_fit, hunt->last_s) - hunt->last_s));
}

static double next_change(const rp_tempo_map *map, double beat)
{
    const rp_tempo_segment *segment = rp_tempo_segment_at(map, beat), *end = map->items + map->count;
    for (const rp_tempo_segment *next = segment; next < end; next++) {
        if (next->bpm != segment->bpm)
            return next->beat;
    }
    return INFINITY;
}

/* Another tempo up to the next change, or for all the rest. */
static void try_from(search *hunt, double beat)
{
    double change = next_change(hunt->map, beat);
    try_span(hunt, beat, change);
    if (!isinf(change))
        try_span(hunt, beat, INFINITY);
}

static void try_segments(search *hunt)
{
    const rp_tempo_map *map = hunt->map;
    size_t worst = (size_t)(rp_tempo_segment_at(map, rp_tempo_beat(map, hunt->worst_s)) - map->items);
    size_t end = map->count > MOST_CHANGES && worst + MOST_CHANGES / 3 < map->count
                     ? worst + MOST_CHANGES / 3 + 1
                     : map->count;
    try_from(hunt, map->items[0].beat);
    for (size_t i = end > MOST_CHANGES ? end - MOST_CHANGES : 1; i < end; i++) {
        try_from(hunt, map->items[i].beat);
        if (i + 1 < map->count && map->items[i + 1].bpm == map->items[i].bpm)
            try_span(hunt, map->items[i].beat, map->items[i + 1].beat);
    }
}

/* From a beat on, the draft has the guide's tempos. A guide knows no pauses, so it cannot replace any. */
static void try_following(search *hunt, const rp_tempo_map *guide, double from, double stride, double shift_s)
{
    rp_tempo_map *draft = &hunt->draft;
    size_t first, index;
    if (!copy(hunt, draft, hunt->map) || !rp_tempo_split(draft, from, &first, &hunt->fault))
        return;
    double from_s = rp_tempo_time_s(hunt->map, from) + shift_s, changes = shift_s != 0;
    double start = rp_tempo_snap(guide, rp_tempo_beat(guide, from_s), fmin(stride, 1));
    const rp_tempo_segment *lead = rp_tempo_segment_at(guide, start);
    for (index = first; index < draft->count; index++) {
        if (rp_tempo_interrupts(&draft->items[index]))
            return;
        draft->items[index].bpm = lead->bpm / stride;
    }
    draft->items[0].time_s += shift_s;
    for (lead++; lead < guide->items + guide->count; lead++) {
        if (lead->bpm == lead[-1].bpm)
            continue;
        double beat = from + (lead->beat - start) / stride;
        if (!rp_tempo_change(draft, beat, lead->bpm / stride, &hunt->fault))
            return;
        changes += rp_tempo_segment_at(hunt->map, beat)->bpm != lead->bpm / stride;
    }
    if (settle_draft(hunt))
        offer(hunt, 1 + changes, guide->count == 1 && rp_tempo_count_changes(hunt->map) == 0 && first == 0);
}

static void try_replacing(search *hunt, const rp_tempo_map *guide)
{
    double from = hunt->map->items[0].beat, middle_s = (hunt->first_s + hunt->last_s) / 2;
    double stride = stride_of(hunt, guide, rp_tempo_beat(hunt->map, middle_s));
    try_following(hunt, guide, from, stride,
                  to_guide_s(guide, rp_tempo_time_s(hunt->map, from), fmin(stride, 1)));
}

/* How far a beat of the map is from the guide's. */
static double gap_s(const search *hunt, const rp_tempo_map *guide, double beat)
{
    double time_s = rp_tempo_time_s(hunt->map, beat);
    double faster = round(log2(bpm_at(hunt->map, time_s) / bpm_at(guide, time_s)));
    return fabs(to_guide_s(guide, time_s, faster > 0 ? 0.5 : 1));
}

static void try_parting(search *hunt, const rp_tempo_map *guide, double beat)
{
    try_from(hunt, beat);
    try_following(hunt, guide, beat, stride_of(hunt, guide, beat + 0.5), 0);
}

/* The tracker's beats and the map's run together, and then part: back to where the gap began to grow. */
static void try_partings(search *hunt, const rp_tempo_map *heard)
{
    const double first = rp_tempo_snap(hunt->map, rp_tempo_beat(hunt->map, hunt->first_s), 1),
                 count = fmin(rp_tempo_beat(hunt->map, hunt->last_s) - first, MOST_BEATS);
    for (int i = 0, together = 0, partings = 0; i < count && partings < MOST_PARTINGS; i++) {
        if (gap_s(hunt, heard, first + i) < RP_FIT_BLUR_S) {
            together++;
            continue;
        }
        if (together >= 3) {
            int last = i - 1;
            while (--together > 0 &&
                   gap_s(hunt, heard, first + last - 1) < gap_s(hunt, heard, first + last) - 5e-5)
                last--;
            try_parting(hunt, heard, first + last);
            partings++;
        }
        together = 0;
    }
}

/* The beats near the start of the worst passage at which its own pulse meets the map. */
static void try_meetings(search *hunt)
{
    const double worst = rp_tempo_snap(hunt->map, rp_tempo_beat(hunt->map, hunt->worst_s), 1);
    for (int i = 8, meetings = 0; i > -2 * SAMPLE_BEATS && meetings < MOST_PARTINGS / 2; i--) {
        double beat = worst + i, here_s = gap_s(hunt, &hunt->pulse, beat);
        if (beat > hunt->map->items[0].beat && here_s < RP_FIT_BLUR_S &&
            here_s <= gap_s(hunt, &hunt->pulse, beat - 1) && here_s < gap_s(hunt, &hunt->pulse, beat + 1)) {
            try_parting(hunt, &hunt->pulse, beat);
            meetings++;
        }
    }
}

static rp_fit fit_part(const search *hunt, const rp_tempo_map *map, size_t first, size_t end)
{
    rp_analysis part = {.onsets = {.items = hunt->evidence->onsets + first, .count = end - first}};
    return rp_fit_tempo(map, &part);
}

/* Sets hunt->pulse to the steady pulse of some onsets, unless they have none or it is the map's. */
static void find_pulse(search *hunt, size_t first, size_t end)
{
    const rp_evidence *evidence = hunt->evidence;
    hunt->pulse.count = 0;
    if (first >= end)
        return;
    end = end - first > EXCERPT_ONSETS ? first + EXCERPT_ONSETS : end;
    double start_s = evidence->onsets[first].time_s;
    rp_tempo_segment local = {.time_s = start_s + to_guide_s(hunt->map, start_s, 1),
                              .bpm = bpm_at(hunt->map, evidence->onsets[(first + end) / 2].time_s),
                              .grid_meter = RP_DEFAULT_METER};
    rp_tempo_map steady = {&local, 1, 1};
    rp_fit fit = fit_part(hunt, &steady, first, end);
    local.time_s = rp_fit_time_s(fit, local.time_s);
    local.bpm /= fit.ratio;
    if (is_heard_tempo(hunt, local.bpm, start_s)) /* onsets favour the faster count */
        local.bpm *= exp2(round(log2(bpm_at(&evidence->analysis->tempo, start_s) / local.bpm)));
    if (fit.is_wrong)
        copy(hunt, &hunt->pulse, &steady);
}

static size_t onsets_before(const search *hunt, double beat)
{
    return rp_count_below(hunt->evidence->onsets, hunt->evidence->count, sizeof(rp_onset),
                          offsetof(rp_onset, time_s), rp_tempo_time_s(hunt->map, beat));
}

/* With no tracker for a guide, each of the segments around the worst passage is heard on its own. */
static void try_own_pulses(search *hunt)
{
    const rp_tempo_map *map = hunt->map;
    size_t worst = (size_t)(rp_tempo_segment_at(map, rp_tempo_beat(map, hunt->worst_s)) - map->items);
    for (size_t i = worst > 2 ? worst - 2 : 0; i <= worst + 1 && i < map->count; i++) {
        double from = map->items[i].beat;
        find_pulse(hunt, onsets_before(hunt, from),
                   i + 1 < map->count ? onsets_before(hunt, map->items[i + 1].beat) : hunt->evidence->count);
        if (hunt->pulse.count > 0)
            try_from(hunt, from);
    }
}

/* What the onsets alone say of the whole song, of the worst passage, and of the end. */
static void try_onsets(search *hunt)
{
    const rp_evidence *evidence = hunt->evidence;
    const double first_beat = hunt->map->items[0].beat;
    rp_fit whole = rp_fit_tempo(hunt->map, evidence->analysis);
    bool is_new =
        whole.ratio == 1 || !is_heard_tempo(hunt, hunt->map->items[0].bpm / whole.ratio, hunt->first_s);
    if (whole.is_wrong && is_new && copy(hunt, &hunt->draft, hunt->map)) {
        hunt->draft.items[0].time_s = rp_fit_time_s(whole, hunt->draft.items[0].time_s);
        double factor = whole.ratio == 1 ? 1 : exp2(octaves_of(hunt)) / whole.ratio;
        if (speed_up(hunt, first_beat, INFINITY, factor) &&
            (factor == 1 || round_off(hunt, first_beat, INFINITY)))
            offer(hunt, factor == 1 ? 1 : 2, true);
    }
    size_t first, end;
    rp_evidence_worst_passage(evidence, hunt->map, &first, &end);
    hunt->worst_s = evidence->onsets[first].time_s;
    if (first == end)
        return;
    find_pulse(hunt, first, end);
    if (hunt->map->count > 1)
        hunt->late_fit = fit_part(hunt, hunt->map, end > EXCERPT_ONSETS ? end - EXCERPT_ONSETS : 0, end);
}

static void draft_all(search *hunt)
{
    const rp_tempo_map *heard = &hunt->evidence->analysis->tempo;
    hunt->simple.map.count = hunt->best.map.count = hunt->pulse.count = 0;
    hunt->late_fit = AS_IT_IS;
    try_shifts(hunt);
    try_onsets(hunt);
    if (heard->count > 0 && (double)heard->count * (double)hunt->map->count < MOST_SEGMENTS * MOST_SEGMENTS)
        try_replacing(hunt, heard);
    if (hunt->map->count + heard->count > MOST_SEGMENTS)
        return;
    try_segments(hunt);
    if (heard->count > 0)
        try_partings(hunt, heard);
    if (hunt->pulse.count > 0)
        try_meetings(hunt);
    if (heard->count == 0 && hunt->map->count > 1)
        try_own_pulses(hunt);
}

/* NULL if the map stands. */
static const rp_tempo_map *choose(const search *hunt)
{
    const rp_tempo_map *simple = &hunt->simple.map, *best = &hunt->best.map;
    if (best->count == 0)
        return NULL;
    double own_score = rp_evidence_score(hunt->evidence, hunt->map);
    bool simple_mends = simple->count > 0 && hunt->simple.score > own_score &&
                        rp_evidence_refutes(hunt->evidence, hunt->map, simple);
    if (simple_mends && simple->count <= hunt->map->count &&
        hunt->simple.score > SIMPLE_SHARE * hunt->best.score &&
        !rp_evidence_refutes(hunt->evidence, simple, best))
        return simple;
    if (hunt->best.score > own_score && rp_evidence_refutes(hunt->evidence, hunt->map, best))
        return best;
    return simple_mends ? simple : NULL;
}

/* Whether the bars that were heard have another meter than the map's, and not just half or double. */
static bool counts_otherwise(const rp_tempo_map *map, const rp_evidence *evidence)
{
    const rp_map_beat *middle = evidence->heard ? &evidence->heard[evidence->count / 2] : NULL;
    return middle && fabs(remainder(
                         log2(middle->meter / rp_tempo_bar_at(map, rp_tempo_beat(map, middle->time_s)).meter),
                         1)) > SAME_TEMPO_OCTAVES;
}

bool rp_tempo_repair(rp_tempo_map *mended, const rp_tempo_map *map, const rp_evidence *evidence,
                     rp_counting counting, rp_error *err)
{
    rp_analysis onsets_alone = {.onsets = evidence->analysis->onsets};
    rp_evidence deaf = *evidence;
    deaf.analysis = &onsets_alone;
    deaf.heard = NULL;
    evidence = counting == RP_COUNTING_BY_ONSETS ? &deaf : evidence;
    search hunt = {.evidence = evidence,
                   .map = map,
                   .counting = counting,
                   .first_s = evidence->onsets[0].time_s,
                   .last_s = evidence->onsets[evidence->count - 1].time_s};
    *mended = (rp_tempo_map){0};
    if (counting == RP_COUNTING_BY_BARS && !counts_otherwise(map, evidence))
        return true;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        if (rp_evidence_is_heard(hunt.map, evidence->analysis, evidence->tolerance_s))
            break;
        draft_all(&hunt);
        const rp_tempo_map *chosen = choose(&hunt);
        if (!chosen || !copy(&hunt, mended, chosen))
            break;
        hunt.map = mended;
        hunt.counting = RP_COUNTING_LIKELIEST;
    }
    rp_tempo_clear(&hunt.pulse);
    rp_tempo_clear(&hunt.draft);
    rp_tempo_clear(&hunt.simple.map);
    rp_tempo_clear(&hunt.best.map);
    return !hunt.fault.out_of_memory || rp_fail_memory(err);
}
