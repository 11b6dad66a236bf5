/* Colours the blocks and holds. Each section has a motif of colours that moves with the bars. */
#include "generate/draft.h"

#include <math.h>

#define MOTIF_LENGTH 4

/* By the number of colours that the player knows. */
static const char *const MOTIFS[RP_COLOR_COUNT][4] = {
    {"0000", "0000", "0000", "0000"},
    {"0101", "0101", "0110", "0011"},
    {"0102", "0121", "0122", "0012"},
    {"0123", "0102", "0121", "0132"},
};

/* Which turn of the motif the accent is in: turns last a power of two of bars, or of parts of a bar. */
static size_t turn_of(const rp_draft *draft, const rp_accent *accent)
{
    const rp_music_bar *bar = &draft->brief->music->bars.items[accent->bar];
    double bar_s = fmax(bar->end_s - bar->start_s, 1e-3);
    double pulses = (bar->end_beat - bar->start_beat) / bar->pulse_beats;
    double wanted_s = draft->style.color_every_s * (bar->energy < 0.5 ? 2 : 1);
    double bars = exp2(ceil(log2(wanted_s / bar_s)));
    double bars_in = (double)((accent->bar - bar->section_start) % (2 * bar->phrase_bars));
    if (bars >= 1)
        return (size_t)(bars_in / fmin(bars, (double)bar->phrase_bars));
    double turn_pulses = ceil(pulses * bars);
    return (size_t)(bars_in * ceil(pulses / turn_pulses) +
                    ((double)accent->slot / RP_SLOTS_PER_PULSE + 0.1) / turn_pulses);
}

/* A section that returns keeps its motif, in other colours. */
static rp_color color_of(const rp_draft *draft, const rp_accent *accent, int known)
{
    const rp_music_bar *bar = &draft->brief->music->bars.items[accent->bar];
    const char *motif = MOTIFS[known - 1][(int)(4 * rp_music_chance(bar->phrase_key, "colors", 0))];
    size_t first = (size_t)(RP_COLOR_COUNT * rp_music_chance(bar->section_key, "color", 0)) + bar->returns;
    return (rp_color)((first + (size_t)(motif[turn_of(draft, accent) % MOTIF_LENGTH] - '0')) % (size_t)known);
}

void rp_draft_choose_colors(rp_draft *draft)
{
    const rp_level *level = draft->brief->level;
    double lesson_s = fmin(draft->style.lesson_s, draft->brief->music->end_s / (2 * draft->style.colors));
    const rp_note *last = NULL;
    for (size_t i = 0; i < draft->notes.count; i++) {
        rp_note *note = &draft->notes.items[i];
        if (!rp_kind_has_color(note->move->kind))
            continue;
        double time_s = note->accent->time_s;
        int known = (int)fmin(1.5 + time_s / lesson_s, draft->style.colors);
        bool must_stay = last && (note->is_lesson || time_s - last->end_s < draft->style.color_pause_s);
        note->color = must_stay ? last->color : color_of(draft, note->accent, known);
        if (rp_type_default(level, note->move->type, "color"))
            note->color = rp_type_traits(level, note->move->type).color;
        last = note;
    }
}
