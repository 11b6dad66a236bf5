/* Puts a song's sounds on its grid, for music.h. */
#include "generate/music.h"

#include "base/memory.h"

#include <math.h>

#define ON_GRID_S 0.019
#define ON_FINE_LINE_S 0.014 /* rp-validate allows less groove between sixteenths */
#define FINEST_BEATS (1.0 / RP_GRID_STEPS_PER_BEAT)
#define LEAST_SHARE_ON_GRID 0.7 /* with less, the playing is loose, and accents follow it off the lines */
#define SAME_SOUND_S 0.035
#define MOST_MADE_UP_PER_BAR 32

typedef struct sound_span {
    const rp_sound *items;
    size_t count;
} sound_span;

static bool is_near(const rp_music *music, double beat, double time_s)
{
    bool is_plain = fabs(rp_tempo_snap(&music->tempo, beat, 1.0 / 4) - beat) < FINEST_BEATS / 2 ||
                    fabs(rp_tempo_snap(&music->tempo, beat, 1.0 / 6) - beat) < FINEST_BEATS / 2;
    return fabs(rp_tempo_time_s(&music->tempo, beat) - time_s) <= (is_plain ? ON_GRID_S : ON_FINE_LINE_S);
}

/* The bar, from this one on, that has the sound. */
static size_t bar_of(const rp_music *music, size_t bar, const rp_sound *sound)
{
    while (bar + 1 < music->bars.count && sound->time_s >= music->bars.items[bar].end_s - ON_GRID_S)
        bar++;
    return bar;
}

/* The line that the sound is on, on the simplest grid that has one; or NAN. */
static double line_of(const rp_music *music, const rp_music_bar *bar, const rp_sound *sound, bool triplets)
{
    static const double parts[2][3] = {{1, 2, 4}, {1, 3, 6}};
    double beats = rp_tempo_beat(&music->tempo, sound->time_s) - bar->start_beat;
    for (size_t i = 0; i < RP_COUNT(parts[0]); i++) {
        double step = bar->pulse_beats / parts[triplets][i];
        double line =
            rp_tempo_snap(&music->tempo, bar->start_beat + round(beats / step) * step, FINEST_BEATS);
        if (is_near(music, line, sound->time_s))
            return line;
    }
    return NAN;
}

static double share_on_grid(const rp_music *music, size_t bar, sound_span sounds, bool triplets)
{
    double on_grid = 0, all = 1e-9;
    for (const rp_sound *sound = sounds.items; sound < sounds.items + sounds.count; sound++) {
        bar = bar_of(music, bar, sound);
        all += sound->strength;
        on_grid += isnan(line_of(music, &music->bars.items[bar], sound, triplets)) ? 0 : sound->strength;
    }
    return on_grid / all;
}

static long slot_of(const rp_music_bar *bar, double beat)
{
    return lround((beat - bar->start_beat) / bar->pulse_beats * RP_SLOTS_PER_PULSE);
}

static rp_stress stress_of(const rp_music_bar *bar, long slot)
{
    const long pulse = RP_SLOTS_PER_PULSE, line = pulse / (bar->triplets ? 6 : 4);
    slot = lround((double)slot / (double)line) * line;
    if (slot == 0)
        return RP_STRESS_DOWNBEAT;
    if (slot % pulse == 0)
        return 2 * slot == slot_of(bar, bar->end_beat) && slot > pulse ? RP_STRESS_MID_BAR : RP_STRESS_BEAT;
    return slot % (2 * line) == 0 ? RP_STRESS_OFF_BEAT : RP_STRESS_BETWEEN;
}

/* An accent is the note of its foremost instrument, with whatever the others add. */
static void join(rp_sound *sound, const rp_sound *other)
{
    bool leads = other->has_role != sound->has_role ? other->has_role
                 : other->has_role                  ? other->role > sound->role
                                                    : other->strength > sound->strength;
    rp_sound front = leads ? *other : *sound, back = leads ? *sound : *other;
    *sound = front;
    sound->strength = fmax(front.strength, back.strength);
    sound->tune = fmax(front.tune, back.tune);
    sound->bass_s = fmax(front.bass_s, back.bass_s);
    sound->band = back.has_role ? front.band : back.band;
    if (!front.pitch && front.role < RP_ROLE_LEAD) {
        sound->pitch = back.pitch;
        sound->length_s = fmax(front.length_s, back.length_s);
    }
}

static bool add_accent(rp_music *music, size_t bar_index, double beat, const rp_sound *sound, rp_error *err)
{
    rp_music_bar *bar = &music->bars.items[bar_index];
    rp_accent accent = {.beat = beat,
                        .time_s = rp_tempo_time_s(&music->tempo, beat),
                        .sound = *sound,
                        .bar = bar_index,
                        .slot = slot_of(bar, beat)};
    accent.stress = music->timed ? RP_STRESS_BEAT : stress_of(bar, accent.slot);
    if (accent.time_s < 0 || accent.time_s >= music->end_s)
        return true;
    rp_accent *last = music->accents.count > 0 ? &music->accents.items[music->accents.count - 1] : NULL;
    if (last && (accent.time_s < last->time_s + SAME_SOUND_S ||
                 (last->bar == bar_index && last->slot >= accent.slot))) {
        join(&last->sound, sound);
        return true;
    }
    if (bar->accent_count++ == 0)
        bar->first_accent = music->accents.count;
    return RP_APPEND(&music->accents, accent, err);
}

static bool hear_section(rp_music *music, size_t start, sound_span sounds, rp_error *err)
{
    rp_music_bar *bars = music->bars.items;
    double straight = share_on_grid(music, start, sounds, false),
           swung = share_on_grid(music, start, sounds, true);
    bool triplets = !music->timed && swung > straight + 0.05;
    bool loose = fmax(straight, swung) < LEAST_SHARE_ON_GRID;
    for (size_t i = start; i < bars[start].section_end; i++)
        bars[i].triplets = triplets;

    size_t bar = start;
    for (const rp_sound *sound = sounds.items; sound < sounds.items + sounds.count; sound++) {
        bar = bar_of(music, bar, sound);
        double exact = rp_tempo_beat(&music->tempo, sound->time_s);
        double beat = music->timed ? exact : line_of(music, &bars[bar], sound, triplets);
        if (isnan(beat) && (loose || (sound->has_role && sound->role >= RP_ROLE_LEAD)))
            beat = rp_tempo_snap(&music->tempo, exact, FINEST_BEATS);
        if (!isnan(beat) && is_near(music, beat, sound->time_s) && !add_accent(music, bar, beat, sound, err))
            return false;
    }
    return true;
}

/* A plain beat, with long notes here and there, for a song that has not been listened to. */
static bool make_up_bar(rp_music *music, size_t index, rp_error *err)
{
    static const rp_sound by_stress[RP_STRESS_COUNT] = {{.strength = 0.8, .band = RP_BAND_LOW},
                                                        {.strength = 0.7, .band = RP_BAND_LOW},
                                                        {.strength = 0.6, .band = RP_BAND_MIDDLE},
                                                        {.strength = 0.4, .band = RP_BAND_HIGH},
                                                        {.strength = 0.05, .band = RP_BAND_HIGH, .tune = -1}};
    const rp_music_bar bar = music->bars.items[index];
    double step = fmax(bar.pulse_beats / 4, FINEST_BEATS);
    for (int i = 0; i < MOST_MADE_UP_PER_BAR && bar.start_beat + i * step < bar.end_beat - FINEST_BEATS / 2;
         i++) {
        double beat = rp_tempo_snap(&music->tempo, bar.start_beat + i * step, FINEST_BEATS);
        rp_sound sound = by_stress[stress_of(&bar, slot_of(&bar, beat))];
        sound.tune += 1.5 * (rp_music_chance(bar.key, "tune", i) - 0.5);
        if (i == 0 && bar.ends_phrase)
            sound.length_s = (bar.end_s - bar.start_s) / 2;
        else if (i == 0 && rp_music_chance(bar.key, "bass", 0) < 0.3)
            sound.bass_s = (bar.end_s - bar.start_s) / 3;
        if (!add_accent(music, index, beat, &sound, err))
            return false;
    }
    return true;
}

bool rp_music_find_accents(rp_music *music, const rp_sounds_heard *sounds, rp_error *err)
{
    const rp_music_bar *bars = music->bars.items;
    bool ok = true;
    for (size_t i = 0; ok && sounds->count == 0 && i < music->bars.count; i++)
        ok = make_up_bar(music, i, err);
    for (size_t start = 0, next = 0; ok && sounds->count > 0 && start < music->bars.count;
         start = bars[start].section_end) {
        sound_span span = {&sounds->items[next], 0};
        double end_s = bars[bars[start].section_end - 1].end_s - ON_GRID_S;
        for (; next < sounds->count && sounds->items[next].time_s < end_s; next++)
            span.count++;
        ok = hear_section(music, start, span, err);
    }
    for (size_t i = 0; i < music->accents.count; i++)
        music->mean_strength +=
            fmax(music->accents.items[i].sound.strength, 1e-3) / (double)music->accents.count;
    return ok;
}
