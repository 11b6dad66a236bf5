/* Divides a song into bars, sections and phrases, for music.h. */
#include "generate/music.h"

#include "base/index.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/random.h"
#include "generate/generate.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#define SHORTEST_PULSE_S (60 / 205.0) /* no tempo that people choose is on the edge */
#define PULSE_LEEWAY 1.12             /* so that a tempo that wavers on the edge keeps its pulse */
#define FEWEST_PULSES 3               /* in a bar, which has under twice the usual number */
#define USUAL_PULSES 4
#define SHORTEST_PHRASE_S 4.6
#define PLAIN_SECTION_S 14.0
#define LEAST_ENERGY_RANGE 0.4 /* a song that hardly swells is not made to */
#define SLACK 1e-6

static double pulse_beats_at(const rp_tempo_map *tempo, double beat, double before)
{
    double beat_s = 60 / rp_tempo_segment_at(tempo, beat)->bpm, pulse_s = before * beat_s;
    if (pulse_s > SHORTEST_PULSE_S / PULSE_LEEWAY && pulse_s < 2 * SHORTEST_PULSE_S * PULSE_LEEWAY)
        return before;
    return exp2(rp_clamp(ceil(log2(SHORTEST_PULSE_S / beat_s)), -3, 6));
}

static bool add_bar(rp_music *music, rp_music_bar bar, rp_error *err)
{
    bar.start_s = rp_tempo_time_s(&music->tempo, bar.start_beat);
    bar.end_s = rp_tempo_time_s(&music->tempo, bar.end_beat);
    if (music->bars.count >= RP_MAX_AUTO_BARS)
        return rp_fail(
            err, "the song has over %d bars, which is the limit for generating: check its tempo and length",
            RP_MAX_AUTO_BARS);
    return bar.start_s >= music->end_s || bar.end_s <= 0 || RP_APPEND(&music->bars, bar, err);
}

/* Splits a long one. */
static bool add_bars(rp_music *music, double start_beat, double end_beat, double pulse_beats, rp_error *err)
{
    rp_music_bar bar = {.end_beat = start_beat, .pulse_beats = pulse_beats, .is_levels_own = true};
    for (; bar.end_beat < end_beat; bar.is_levels_own = false) {
        bar.start_beat = bar.end_beat;
        bool is_long = (end_beat - bar.start_beat) / pulse_beats > 2 * USUAL_PULSES - SLACK;
        bar.end_beat = is_long ? bar.start_beat + USUAL_PULSES * pulse_beats : end_beat;
        if (!add_bar(music, bar, err))
            return false;
    }
    return true;
}

/* Short bars are joined, by twos from the level's first. */
static bool list_bars(rp_music *music, rp_error *err)
{
    const rp_tempo_map *tempo = &music->tempo;
    long first = rp_tempo_bar_at(tempo, rp_tempo_beat(tempo, 0)).number;
    long last = rp_tempo_bar_at(tempo, rp_tempo_beat(tempo, music->end_s)).number;
    if (last - first >= RP_MAX_AUTO_BARS)
        return rp_fail(
            err, "the song has %ld bars, and the limit for generating is %d: check its tempo and length",
            last - first + 1, RP_MAX_AUTO_BARS);
    double pulse_beats = pulse_beats_at(tempo, rp_tempo_beat(tempo, music->end_s / 2), 0);
    for (long number = first; number <= last; number++) {
        rp_bar bar = rp_tempo_bar(tempo, number);
        pulse_beats = pulse_beats_at(tempo, bar.start_beat, pulse_beats);
        double end_beat = bar.end_beat;
        while (number != 0 && number < last &&
               (end_beat - bar.start_beat) / pulse_beats < FEWEST_PULSES - SLACK &&
               bar.meter / pulse_beats < FEWEST_PULSES - SLACK)
            end_beat = rp_tempo_bar(tempo, ++number).end_beat;
        if (!add_bars(music, bar.start_beat, end_beat, pulse_beats, err))
            return false;
    }
    return true;
}

/* The fewest bars, of 2, 4, 8 and so on, that last that long from this one. */
static size_t bars_lasting(const rp_music_bar *bar, double seconds)
{
    size_t count = 2;
    while (count < 64 && (double)count * (bar->end_s - bar->start_s) < seconds)
        count *= 2;
    return count;
}

/* The form of a simple song, for a level whose sections are not known. */
static bool make_up_sections(rp_analysis *analysis, const rp_music *music, rp_error *err)
{
    static const rp_section form[] = {{.label = "A", .energy = 0.5}, {.label = "B", .energy = 0.9},
                                      {.label = "A", .energy = 0.6}, {.label = "B", .energy = 1},
                                      {.label = "C", .energy = 0.4}, {.label = "B", .energy = 1}};
    const rp_music_bar *bars = music->bars.items;
    size_t bar = bars[0].start_beat < 0 && music->bars.count > 1;
    for (; bar < music->bars.count; bar += bars_lasting(&bars[bar], PLAIN_SECTION_S)) {
        rp_section section = form[analysis->sections.count % RP_COUNT(form)];
        section.start_s = bars[bar].start_s;
        if (!RP_APPEND(&analysis->sections, section, err))
            return false;
    }
    return true;
}

/* The first bar from `bar` on that lies mostly after that time. */
static size_t bar_from(const rp_music *music, size_t bar, double time_s)
{
    while (bar < music->bars.count &&
           (music->bars.items[bar].start_s + music->bars.items[bar].end_s) / 2 < time_s)
        bar++;
    return bar;
}

/* Phrases come in pairs, which repeat through the section and when it returns. A repeat ends anew. */
static void shape_section(rp_music *music, size_t start, size_t end, const rp_music_bar *earlier)
{
    rp_music_bar *bars = music->bars.items;
    size_t phrase_bars = earlier ? earlier->phrase_bars : bars_lasting(&bars[start], SHORTEST_PHRASE_S);
    for (size_t i = start; i < end; i++) {
        rp_music_bar *bar = &bars[i];
        size_t place = (i - start) % (2 * phrase_bars);
        bar->section_start = start;
        bar->section_end = end;
        bar->phrase_bars = phrase_bars;
        bar->ends_phrase = (place + 1) % phrase_bars == 0 || i + 1 == end;
        bar->key = rp_hash_integer(bar->section_key, place);
        bool heard_before = earlier && earlier->section_start + place < earlier->section_end;
        bar->model = (heard_before ? earlier->section_start : start) + place;
        if (bar->model != i && bar->ends_phrase) {
            bar->key = rp_hash_integer(bar->key, i);
            bar->model = i;
        }
        bar->phrase_key = rp_hash_integer(rp_hash_string(bar->section_key, "phrase"), place / phrase_bars);
        bar->motif_key = bar->ends_phrase ? bar->key : rp_hash_integer(bar->phrase_key, place % 2);
    }
}

/* `counts` leads from each label to the number of sections that have had it, and `firsts` to the bar that
 * opened the first. */
static bool add_section(rp_music *music, const char *label, size_t start, size_t end, rp_index *firsts,
                        rp_index *counts, rp_error *err)
{
    const size_t *first = rp_index_find(firsts, label);
    size_t returns = first ? *rp_index_find(counts, label) : 0;
    for (size_t i = start; i < end; i++)
        music->bars.items[i].returns = returns;
    shape_section(music, start, end, first ? &music->bars.items[*first] : NULL);
    return !label[0] || ((first || rp_index_put(firsts, label, start, err)) &&
                         rp_index_put(counts, label, returns + 1, err));
}

static bool divide(rp_music *music, const rp_analysis *analysis, uint64_t seed, rp_error *err)
{
    const rp_section *sections = analysis->sections.items;
    double least = 1, most = 0;
    for (size_t i = 0; i < analysis->sections.count; i++) {
        least = fmin(least, sections[i].energy);
        most = fmax(most, sections[i].energy);
    }
    /* What comes before the first section is one of its own, so that a pick-up does not shift the phrases. */
    size_t start = bar_from(music, 0, sections[0].start_s);
    shape_section(music, 0, start, NULL);
    rp_index firsts = {0}, counts = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < analysis->sections.count && start < music->bars.count; i++) {
        size_t end = i + 1 < analysis->sections.count ? bar_from(music, start, sections[i + 1].start_s)
                                                      : music->bars.count;
        for (size_t bar = start; bar < end; bar++) {
            music->bars.items[bar].energy =
                1 - (most - sections[i].energy) / fmax(most - least, LEAST_ENERGY_RANGE);
            music->bars.items[bar].section_key =
                sections[i].label[0] ? rp_hash_string(seed, sections[i].label) : rp_hash_integer(seed, i);
        }
        ok = end == start || add_section(music, sections[i].label, start, end, &firsts, &counts, err);
        start = end;
    }
    rp_index_clear(&firsts);
    rp_index_clear(&counts);
    return ok;
}

static int compare_sections(const void *a, const void *b)
{
    int order = rp_compare(((const rp_section *)a)->start_s, ((const rp_section *)b)->start_s);
    return order ? order : strcmp(((const rp_section *)a)->label, ((const rp_section *)b)->label);
}

/* "Verse 1" and "verse 2" are one section that returns. */
static bool list_markers(rp_analysis *form, const rp_level *level, rp_error *err)
{
    for (const rp_stem_note *note = level->stems.items; note < level->stems.items + level->stems.count;
         note++) {
        rp_section section = {.start_s = rp_stem_note_time_s(note, &level->tempo)};
        if (note->role != RP_ROLE_MARKER || !isfinite(section.start_s))
            continue;
        size_t length = note->label ? strnlen(note->label, sizeof section.label - 1) : 0;
        while (length > 0 && strchr("0123456789 #-_.", note->label[length - 1]))
            length--;
        for (size_t i = 0; i < length; i++)
            section.label[i] = (char)tolower((unsigned char)note->label[i]);
        if (!RP_APPEND(&form->sections, section, err))
            return false;
    }
    rp_sort(form->sections.items, form->sections.count, sizeof(rp_section), compare_sections);
    return true;
}

/* By the sections that were heard, or else by how much is played. */
static double energy_between(const rp_analysis *heard, const rp_sounds_heard *sounds, double from_s,
                             double to_s)
{
    double sum = 0;
    for (size_t i = 0; i < heard->sections.count; i++) {
        const rp_section *section = &heard->sections.items[i];
        sum += section->energy * fmax(0, fmin(to_s, section->end_s) - fmax(from_s, section->start_s));
    }
    size_t first =
        rp_count_below(sounds->items, sounds->count, sizeof(rp_sound), offsetof(rp_sound, time_s), from_s);
    for (size_t i = first; !heard->sections.count && i < sounds->count && sounds->items[i].time_s < to_s; i++)
        sum += sounds->items[i].strength;
    return sum / fmax(to_s - from_s, 1);
}

static void measure_energy(rp_analysis *form, const rp_level *level, const rp_sounds_heard *sounds,
                           double end_s)
{
    rp_section *sections = form->sections.items;
    double most = SLACK;
    for (size_t i = 0; i < form->sections.count; i++) {
        double to_s = i + 1 < form->sections.count ? sections[i + 1].start_s : end_s;
        sections[i].energy = energy_between(&level->analysis, sounds, sections[i].start_s, fmin(to_s, end_s));
        most = fmax(most, sections[i].energy);
    }
    for (size_t i = 0; i < form->sections.count; i++)
        sections[i].energy /= most;
}

static void mark_named_drops(rp_music *music, const rp_analysis *form)
{
    for (size_t i = 0, bar = 0; i < form->sections.count; i++) {
        bar = bar_from(music, bar, form->sections.items[i].start_s);
        if (bar < music->bars.count && strcmp(form->sections.items[i].label, "drop") == 0)
            music->bars.items[bar].is_drop = true;
    }
}

/* The composer's markers come before the sections that were heard. One alone is a title or a loop point. */
bool rp_music_find_form(rp_music *music, const rp_level *level, const rp_sounds_heard *sounds, uint64_t seed,
                        rp_error *err)
{
    rp_analysis form = {0};
    bool ok = list_bars(music, err) && list_markers(&form, level, err);
    if (form.sections.count < 2)
        form.sections.count = 0;
    if (ok && music->bars.count > 0) {
        ok = form.sections.count || level->analysis.sections.count || make_up_sections(&form, music, err);
        if (level->stems.count && sounds->count)
            measure_energy(&form, level, sounds, music->end_s);
        ok = ok && divide(music, form.sections.count ? &form : &level->analysis, seed, err);
        mark_named_drops(music, &form);
    }
    rp_analysis_clear(&form);
    return ok;
}
