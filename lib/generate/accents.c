/* Puts a song's onsets on its grid, for music.h. */
#include "generate/music.h"

#include "base/memory.h"

#include <math.h>

#define ON_GRID_S 0.019
#define FINEST_BEATS (1.0 / RP_GRID_STEPS_PER_BEAT)
#define LEAST_SHARE_ON_GRID 0.7 /* with less, the playing is loose, and accents follow it off the lines */
#define MOST_FAINTER_ONSETS 16  /* that count towards its prominence */
#define MOST_MADE_UP_PER_BAR 64

typedef struct onset_span {
    const rp_onset *items;
    size_t count;
} onset_span;

static bool is_near(const rp_music *music, double beat, double time_s)
{
    return fabs(rp_tempo_time_s(&music->tempo, beat) - time_s) <= ON_GRID_S;
}

/* The line that the onset is on, on the simplest grid that has one; or NAN. */
static double line_of(const rp_music *music, const rp_onset *onset, bool triplets)
{
    static const double steps[2][3] = {{1, 1.0 / 2, 1.0 / 4}, {1, 1.0 / 3, 1.0 / 6}};
    double beat = rp_tempo_beat(&music->tempo, onset->time_s);
    for (size_t i = 0; i < RP_COUNT(steps[0]); i++) {
        double line = rp_tempo_snap(&music->tempo, beat, steps[triplets][i]);
        if (is_near(music, line, onset->time_s))
            return line;
    }
    return NAN;
}

static double share_on_grid(const rp_music *music, onset_span onsets, bool triplets)
{
    double on_grid = 0, all = 1e-9;
    for (size_t i = 0; i < onsets.count; i++) {
        all += onsets.items[i].strength;
        on_grid += isnan(line_of(music, &onsets.items[i], triplets)) ? 0 : onsets.items[i].strength;
    }
    return on_grid / all;
}

static rp_stress stress_of(const rp_music_bar *bar, long slot)
{
    const long per_beat = RP_GRID_STEPS_PER_BEAT;
    long third = per_beat / 3, off_beat = bar->triplets ? third : per_beat / 2;
    if (slot == 0)
        return RP_STRESS_DOWNBEAT;
    if (slot % per_beat == 0)
        return 2 * slot == lround((bar->end_beat - bar->start_beat) * per_beat) && slot > per_beat
                   ? RP_STRESS_MID_BAR
                   : RP_STRESS_BEAT;
    return slot % off_beat == 0 ? RP_STRESS_OFF_BEAT : RP_STRESS_BETWEEN;
}

/* A chord that rings under a drum's stroke has no sustain of its own, but it stands out for long. */
static double prominence_of(const rp_onset *onset, onset_span section)
{
    const rp_onset *end = section.items + section.count, *rival = onset + 1;
    while (rival < end && rival - onset < MOST_FAINTER_ONSETS && rival->strength < onset->strength / 2)
        rival++;
    return rival < end && rival > onset + 1 ? rival->time_s - onset->time_s : 0;
}

/* Of two onsets on one line, the stronger stays. */
static bool add_accent(rp_music *music, size_t bar_index, double beat, const rp_onset *onset,
                       double prominence_s, rp_error *err)
{
    rp_music_bar *bar = &music->bars.items[bar_index];
    rp_accent accent = {.beat = beat,
                        .time_s = rp_tempo_time_s(&music->tempo, beat),
                        .strength = onset->strength,
                        .sustain_s = onset->sustain_s,
                        .prominence_s = prominence_s,
                        .band = onset->band,
                        .bar = bar_index,
                        .slot = lround((beat - bar->start_beat) * RP_GRID_STEPS_PER_BEAT)};
    long line_slots = RP_GRID_STEPS_PER_BEAT / (bar->triplets ? 6 : 4);
    long nearest_slot = lround((double)accent.slot / (double)line_slots) * line_slots;
    accent.stress = music->timed ? RP_STRESS_BEAT : stress_of(bar, nearest_slot);
    if (accent.time_s < 0 || accent.time_s >= music->end_s)
        return true;
    rp_accent *last = music->accents.count > 0 ? &music->accents.items[music->accents.count - 1] : NULL;
    if (last && (last->bar > bar_index || (last->bar == bar_index && last->slot >= accent.slot))) {
        if (last->bar == bar_index && last->slot == accent.slot && last->strength < accent.strength)
            *last = accent;
        return true;
    }
    if (bar->accent_count++ == 0)
        bar->first_accent = music->accents.count;
    return RP_APPEND(&music->accents, accent, err);
}

static bool hear_section(rp_music *music, size_t start, onset_span onsets, rp_error *err)
{
    rp_music_bar *bars = music->bars.items;
    double straight = share_on_grid(music, onsets, false), swung = share_on_grid(music, onsets, true);
    bool triplets = !music->timed && swung > straight + 0.05;
    bool loose = fmax(straight, swung) < LEAST_SHARE_ON_GRID;
    for (size_t i = start; i < bars[start].section_end; i++)
        bars[i].triplets = triplets;

    size_t bar = start;
    for (size_t i = 0; i < onsets.count; i++) {
        const rp_onset *onset = &onsets.items[i];
        double exact = rp_tempo_beat(&music->tempo, onset->time_s);
        double beat = music->timed ? exact : line_of(music, onset, triplets);
        if (isnan(beat) && loose)
            beat = rp_tempo_snap(&music->tempo, exact, FINEST_BEATS);
        if (isnan(beat) || !is_near(music, beat, onset->time_s))
            continue;
        while (bar + 1 < music->bars.count && beat >= bars[bar].end_beat - FINEST_BEATS / 2)
            bar++;
        if (!add_accent(music, bar, beat, onset, prominence_of(onset, onsets), err))
            return false;
    }
    return true;
}

/* A plain drum beat with a long note in each phrase, for a song that has not been listened to. */
static bool make_up_bar(rp_music *music, size_t index, rp_error *err)
{
    static const rp_onset by_stress[RP_STRESS_COUNT] = {{.strength = 0.8, .band = RP_BAND_LOW},
                                                        {.strength = 0.7, .band = RP_BAND_LOW},
                                                        {.strength = 0.6, .band = RP_BAND_MIDDLE},
                                                        {.strength = 0.3, .band = RP_BAND_HIGH},
                                                        {.strength = 0.05, .band = RP_BAND_HIGH}};
    const rp_music_bar bar = music->bars.items[index];
    double beats = bar.end_beat - bar.start_beat;
    double step = beats * 4 <= MOST_MADE_UP_PER_BAR ? 0.25 : ceil(beats / MOST_MADE_UP_PER_BAR);
    for (int i = 0; i * step < beats - FINEST_BEATS; i++) {
        rp_onset onset = by_stress[stress_of(&bar, lround(i * step * RP_GRID_STEPS_PER_BEAT))];
        onset.strength += 0.2 * rp_music_chance(bar.key, "strength", i);
        if (i == 0 && bar.ends_phrase)
            onset.sustain_s = (bar.end_s - bar.start_s) / 2;
        if (!add_accent(music, index, bar.start_beat + i * step, &onset, 0, err))
            return false;
    }
    return true;
}

bool rp_music_find_accents(rp_music *music, const rp_analysis *analysis, rp_error *err)
{
    const rp_music_bar *bars = music->bars.items;
    if (analysis->onsets.count == 0) {
        for (size_t i = 0; i < music->bars.count; i++) {
            if (!make_up_bar(music, i, err))
                return false;
        }
        return true;
    }
    size_t next = 0;
    for (size_t start = 0; start < music->bars.count; start = bars[start].section_end) {
        onset_span onsets = {&analysis->onsets.items[next], 0};
        double end_s = bars[bars[start].section_end - 1].end_s - ON_GRID_S;
        for (; next < analysis->onsets.count && analysis->onsets.items[next].time_s < end_s; next++)
            onsets.count++;
        if (!hear_section(music, start, onsets, err))
            return false;
    }
    return true;
}
