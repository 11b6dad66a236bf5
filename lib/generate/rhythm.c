/* Picks the accents to play, bar by bar: those that are strong, that recur, and that the model bar played. */
#include "generate/draft.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>

#define LEAD_IN_S 1.5    /* of the song, before the first press */
#define CALM_DENSITY 0.5 /* in the calmest section, against the fullest */
#define GROOVE_BARS 4    /* on each side */
#define PHRASE_END_SHARE 0.8
#define ANSWER_SHARE 1.2 /* every second bar answers the one before it, with a little more */
#define MODEL_BONUS 1.0
#define ECHO_BONUS 0.5
#define CLEAR_STRENGTH 0.5
#define JITTER 0.2 /* how far the seed sways a choice */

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

/* The mean strength of this place in the section's bars around, which is high for a part of the groove. */
static double groove(const rp_music *music, const rp_accent *accent)
{
    const rp_music_bar *bar = &music->bars.items[accent->bar];
    size_t first =
        accent->bar - bar->section_start < GROOVE_BARS ? bar->section_start : accent->bar - GROOVE_BARS;
    double sum = 0, count = 0;
    for (size_t other = first; other <= accent->bar + GROOVE_BARS && other < bar->section_end;
         other++, count++) {
        size_t index = rp_music_accent_at(music, other, accent->slot);
        sum += index == RP_NO_INDEX ? 0 : music->accents.items[index].strength;
    }
    return sum / count;
}

static bool was_picked(const picker *p, size_t bar, long slot)
{
    size_t index = rp_music_accent_at(p->music, bar, slot);
    return index != RP_NO_INDEX && p->picked[index];
}

/* A rhythm is easier to read, and more like music, when it is that of the model bar or of two bars ago. */
static double familiarity(const picker *p, const rp_accent *accent)
{
    const rp_music_bar *bar = &p->music->bars.items[accent->bar];
    if (bar->model != accent->bar)
        return was_picked(p, bar->model, accent->slot) ? MODEL_BONUS : 0;
    bool echoes = accent->bar >= bar->section_start + 2 && was_picked(p, accent->bar - 2, accent->slot);
    return echoes && !bar->ends_phrase ? ECHO_BONUS : 0;
}

static double merit_of(const picker *p, const rp_accent *accent)
{
    static const double stresses[RP_STRESS_COUNT] = {1.3, 1, 0.8, 0.35, -0.4};
    const rp_music_bar *bar = &p->music->bars.items[accent->bar];
    uint64_t key = bar->ends_phrase ? bar->key : bar->section_key;
    return 0.45 * accent->strength + 0.55 * groove(p->music, accent) + 0.2 * fmin(accent->sustain_s, 1) +
           p->draft->style.steadiness * stresses[accent->stress] + familiarity(p, accent) +
           JITTER * rp_music_chance(key, "merit", accent->slot);
}

/* A faint sound between the beats that the bars around do not share would seem a slip. */
static bool is_stray(const rp_music *music, const rp_accent *accent)
{
    return accent->stress == RP_STRESS_BETWEEN && accent->strength < CLEAR_STRENGTH &&
           groove(music, accent) < accent->strength / 2;
}

/* How late in the bar a press may be. A phrase ends in a rest, and a section in a longer one. */
static double last_press_s(const rp_draft *draft, size_t index)
{
    const rp_music_bar *bar = &draft->brief->music->bars.items[index];
    double rest_s = draft->style.spacing_s;
    if (index + 1 == draft->brief->music->bars.count)
        rest_s = 0; /* the song's last stroke is worth having */
    else if (bar->ends_phrase)
        rest_s = draft->style.rest_s * (index + 1 == bar->section_end ? 2 : 1);
    return fmax(bar->end_s - rest_s, bar->start_s);
}

/* Spreads 0 to 1 evenly over the bars, the stronger ones first: 0, 1/2, 1/4, 3/4... */
static double rank_of(size_t bar_in_section)
{
    double rank = 0;
    for (int place = 2; bar_in_section > 0; bar_in_section /= 2, place *= 2)
        rank += (double)(bar_in_section % 2) / place;
    return rank;
}

/* A section's bars round alike, so that they can share a rhythm. A quota under 1 goes to some bars only. */
static size_t quota_of(const rp_draft *draft, size_t index)
{
    const rp_music_bar *bar = &draft->brief->music->bars.items[index];
    double intensity = CALM_DENSITY + (1 - CALM_DENSITY) * bar->energy;
    double wanted = draft->style.presses_per_s * intensity * (bar->end_s - bar->start_s);
    double most = draft->style.share * (1 + intensity) / 2 * (double)bar->accent_count;
    double contour = bar->ends_phrase                   ? PHRASE_END_SHARE
                     : (index - bar->section_start) % 2 ? ANSWER_SHARE
                                                        : 1;
    double quota = fmin(wanted, most) * contour * draft->density;
    if (quota < 1)
        return quota > rank_of(index - bar->section_start);
    return (size_t)(quota + 0.25 + 0.5 * rp_music_chance(bar->section_key, "quota", 0));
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

static void pick_bar(picker *p, size_t index)
{
    const rp_music_bar *bar = &p->music->bars.items[index];
    double last_s = last_press_s(p->draft, index) + 1e-6;
    size_t count = 0;
    for (size_t i = bar->first_accent; i < bar->first_accent + bar->accent_count; i++) {
        const rp_accent *accent = &p->music->accents.items[i];
        if (accent->time_s <= last_s && !is_stray(p->music, accent))
            p->candidates[count++] = (candidate){i, merit_of(p, accent)};
    }
    rp_sort(p->candidates, count, sizeof *p->candidates, compare_candidates);
    size_t quota = quota_of(p->draft, index);
    for (size_t i = 0; i < count && quota > 0; i++) {
        if (!is_crowded(p, p->candidates[i].accent)) {
            p->picked[p->candidates[i].accent] = true;
            quota--;
        }
    }
}

static bool is_free(const rp_brief *brief, double time_s)
{
    time_s = rp_round(time_s, RP_TIME_DECIMALS);
    return time_s >= fmax(brief->from_s, fmin(LEAD_IN_S, brief->music->end_s / 4)) && time_s < brief->to_s &&
           !rp_ranges_hold(&brief->taken, time_s);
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
    for (size_t i = 0; ok && i < music->bars.count; i++)
        pick_bar(&p, i);

    draft->notes.count = 0;
    for (size_t i = 0; ok && i < music->accents.count; i++) {
        const rp_accent *accent = &music->accents.items[i];
        if (!p.picked[i] || !is_free(draft->brief, accent->time_s))
            continue;
        rp_note note = {.accent = accent,
                        .room_s = room_after_s(&p, i),
                        .end_beat = accent->beat,
                        .end_s = accent->time_s};
        ok = RP_APPEND(&draft->notes, note, err);
    }
    free(p.picked);
    free(p.candidates);
    return ok;
}
