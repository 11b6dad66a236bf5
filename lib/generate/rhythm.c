/* Picks the accents to play: in each section, those that are likeliest to be the notes of its tune. */
#include "generate/draft.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>

#define LEAD_IN_S 1.5    /* of the song, before the first press */
#define CALM_DENSITY 0.5 /* in the calmest section, against the fullest */

/* A merit is the log odds that a sound is a note of the tune, plus these leanings to what is easy to play. */
#define STRESS_MERIT 0.5   /* for each level of the meter, from a weak sixteenth up to a downbeat */
#define STRENGTH_MERIT 0.5 /* for the song's mean strength */
#define HASTE_COST 1       /* off the pulse, for each doubling of the usual tempo */
#define USUAL_PULSE_S 0.42 /* midway between the slowest pulse and the fastest */

#define MODEL_SHARE 0.3  /* of a bar's merits are its model's, so that the two get one rhythm */
#define NOVELTY_COST 0.3 /* of an accent that the model lacks */
#define UNDER_NOTE_COST 0.5
#define CROWDING_COST 1.1 /* of each fair share that a bar has already */
#define LEAST_FILL 0.45
#define MOST_FILL 1.4
#define FILL_COST 1.1
#define DROP_BONUS 5
#define JITTER 0.3 /* how far the seed sways a choice */

typedef struct candidate {
    size_t accent;
    double merit;
} candidate;

typedef struct picker {
    const rp_draft *draft;
    const rp_music *music;
    bool *picked; /* for each accent */
    candidate *candidates;
} picker;

static int compare_candidates(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    int order = rp_compare(b->merit, a->merit);
    return order ? order : (a->accent > b->accent) - (a->accent < b->accent);
}

static double sound_odds(const rp_music *music, const rp_accent *accent)
{
    return accent->sound.tune + STRENGTH_MERIT * accent->sound.strength / music->mean_strength -
           UNDER_NOTE_COST * accent->is_under_note;
}

static double merit_of(const picker *p, const rp_accent *accent)
{
    const rp_music_bar *bar = &p->music->bars.items[accent->bar];
    const rp_accent *original = rp_music_original(p->music, accent);
    double merit = sound_odds(p->music, accent);
    merit += original ? MODEL_SHARE * (sound_odds(p->music, original) - merit) : -NOVELTY_COST;
    if (accent->stress >= RP_STRESS_OFF_BEAT)
        merit += p->draft->style.syncopation -
                 HASTE_COST * rp_clamp(log2(USUAL_PULSE_S / rp_bar_pulse_s(bar)), -1, 1);
    return merit + STRESS_MERIT * ((int)RP_STRESS_BEAT - (int)accent->stress) +
           (bar->is_drop && accent->stress == RP_STRESS_DOWNBEAT ? DROP_BONUS : 0) +
           JITTER * rp_music_chance(bar->motif_key, "merit", accent->slot);
}

/* How late in the bar a press may be. A phrase ends in a rest, and a section in a longer one. */
static double last_press_s(const rp_draft *draft, size_t index)
{
    const rp_music_bar *bar = &draft->brief->music->bars.items[index];
    if (!bar->ends_phrase || index + 1 == draft->brief->music->bars.count)
        return INFINITY;
    return fmax(bar->end_s - draft->style.rest_s * (index + 1 == bar->section_end ? 1.5 : 1), bar->start_s);
}

static bool is_crowded(const picker *p, size_t index)
{
    const rp_accent *accents = p->music->accents.items;
    double time_s = accents[index].time_s, spacing_s = p->draft->style.spacing_s;
    for (size_t i = index; i-- > 0 && time_s - accents[i].time_s < spacing_s;) {
        if (p->picked[i])
            return true;
    }
    for (size_t i = index + 1; i < p->music->accents.count && accents[i].time_s - time_s < spacing_s; i++) {
        if (p->picked[i])
            return true;
    }
    return false;
}

/* Each costs more than the better ones of its bar, so that no bar takes all. Returns their number. */
static size_t list_bar(const picker *p, size_t index, double fair_share, candidate *candidates)
{
    const rp_music_bar *bar = &p->music->bars.items[index];
    double last_s = last_press_s(p->draft, index) + 1e-6;
    size_t count = 0;
    for (size_t i = bar->first_accent; i < bar->first_accent + bar->accent_count; i++) {
        if (p->music->accents.items[i].time_s <= last_s)
            candidates[count++] = (candidate){i, merit_of(p, &p->music->accents.items[i])};
    }
    rp_sort(candidates, count, sizeof *candidates, compare_candidates);
    for (size_t i = 0; i < count; i++)
        candidates[i].merit -= CROWDING_COST * (double)i / fair_share;
    return count;
}

/* A section with a clear tune takes more than its quota, and one with hardly any takes less. */
static double least_merit(const rp_style *style, double filled)
{
    return filled < LEAST_FILL  ? -INFINITY
           : filled > MOST_FILL ? INFINITY
                                : style->least_merit + FILL_COST * (filled - 1);
}

static void pick_section(picker *p, size_t start)
{
    const rp_music_bar *bars = p->music->bars.items;
    const rp_style *style = &p->draft->style;
    size_t end = bars[start].section_end, count = 0;
    double intensity = CALM_DENSITY + (1 - CALM_DENSITY) * bars[start].energy;
    double sounding_s = 0, accents = 0, sounding_bars = 0;
    for (size_t i = start; i < end; i++) {
        sounding_s += bars[i].accent_count ? fmin(bars[i].end_s, p->music->end_s) - bars[i].start_s : 0;
        sounding_bars += bars[i].accent_count > 0;
        accents += (double)bars[i].accent_count;
    }
    double quota = p->draft->density * fmin(style->presses_per_s * intensity * sounding_s,
                                            style->share * (1 + intensity) / 2 * accents);
    for (size_t i = start; quota > 0 && i < end; i++)
        count += list_bar(p, i, quota / sounding_bars, p->candidates + count);
    rp_sort(p->candidates, count, sizeof *p->candidates, compare_candidates);
    double picks = 0;
    for (size_t i = 0; i < count && p->candidates[i].merit >= least_merit(style, (picks + 0.5) / quota);
         i++) {
        if (!is_crowded(p, p->candidates[i].accent)) {
            p->picked[p->candidates[i].accent] = true;
            picks++;
        }
    }
}

bool rp_brief_is_free(const rp_brief *brief, double time_s)
{
    time_s = rp_round(time_s, RP_TIME_DECIMALS);
    return time_s >= fmax(brief->from_s, fmin(LEAD_IN_S, brief->music->end_s / 4)) && time_s < brief->to_s &&
           !rp_ranges_hold(&brief->taken, time_s);
}

bool rp_brief_in_arena(const rp_brief *brief, double time_s)
{
    return time_s >= brief->arena.from_s && time_s < brief->arena.to_s;
}

static double room_after_s(const picker *p, size_t index)
{
    const rp_accent *accents = p->music->accents.items;
    for (size_t next = index + 1; next < p->music->accents.count; next++) {
        if (p->picked[next])
            return accents[next].time_s - accents[index].time_s;
    }
    return INFINITY;
}

bool rp_draft_pick_rhythm(rp_draft *draft, rp_error *err)
{
    const rp_music *music = draft->brief->music;
    picker p = {.draft = draft, .music = music};
    p.picked = rp_alloc(music->accents.count + 1, sizeof *p.picked, err);
    p.candidates = p.picked ? rp_alloc(music->accents.count + 1, sizeof *p.candidates, err) : NULL;
    bool ok = p.candidates != NULL;
    for (size_t i = 0; ok && i < music->bars.count; i = music->bars.items[i].section_end)
        pick_section(&p, i);

    draft->notes.count = 0;
    for (size_t i = 0; ok && i < music->accents.count; i++) {
        const rp_accent *accent = &music->accents.items[i];
        if (!p.picked[i] || !rp_brief_is_free(draft->brief, accent->time_s))
            continue;
        rp_note note = {.accent = accent,
                        .room_s = room_after_s(&p, i),
                        .end_beat = accent->beat,
                        .end_s = accent->time_s,
                        .height = NAN};
        ok = RP_APPEND(&draft->notes, note, err);
    }
    free(p.picked);
    free(p.candidates);
    return ok;
}
