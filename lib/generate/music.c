#include "generate/music.h"

#include "base/index.h"
#include "base/memory.h"
#include "base/random.h"
#include "generate/generate.h"

#include <math.h>

#define SHORTEST_PHRASE_S 5.0
#define PLAIN_SECTION_S 14.0
#define LEAST_ENERGY_RANGE 0.4 /* a song that hardly swells is not made to */

double rp_music_chance(uint64_t key, const char *purpose, long detail)
{
    rp_random random = {rp_hash_integer(rp_hash_string(key, purpose), (uint64_t)detail)};
    return rp_random_unit(&random);
}

static bool list_bars(rp_music *music, rp_error *err)
{
    const rp_tempo_map *tempo = &music->tempo;
    long first = rp_tempo_bar_at(tempo, rp_tempo_beat(tempo, 0)).number;
    long last = rp_tempo_bar_at(tempo, rp_tempo_beat(tempo, music->end_s)).number;
    if (last - first >= RP_MAX_AUTO_BARS)
        return rp_fail(
            err, "the song has %ld bars, and the limit for generating is %d: check its tempo and length",
            last - first + 1, RP_MAX_AUTO_BARS);
    for (long number = first; number <= last; number++) {
        rp_bar found = rp_tempo_bar(tempo, number);
        rp_music_bar bar = {.start_beat = found.start_beat,
                            .end_beat = found.end_beat,
                            .start_s = rp_tempo_time_s(tempo, found.start_beat),
                            .end_s = rp_tempo_time_s(tempo, found.end_beat)};
        if (bar.start_s < music->end_s && !RP_APPEND(&music->bars, bar, err))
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

bool rp_music_read(rp_music *music, const rp_level *level, double end_s, uint64_t seed, rp_error *err)
{
    *music = (rp_music){.timed = level->tempo.count == 0, .end_s = end_s};
    if (music->timed && level->analysis.onsets.count == 0)
        return rp_fail(
            err, "the level has no tempo and no onsets to place events on: pass it through rp-beats, or "
                 "rp-respeed --bpm");
    bool ok = (music->timed ? rp_tempo_set_constant(&music->tempo, 120, 0, RP_DEFAULT_METER, err)
                            : rp_tempo_copy(&music->tempo, &level->tempo, err)) &&
              list_bars(music, err);
    if (!ok || music->bars.count == 0)
        return ok;
    rp_analysis plain = {0};
    bool has_sections = level->analysis.sections.count > 0;
    ok = (has_sections || make_up_sections(&plain, music, err)) &&
         divide(music, has_sections ? &level->analysis : &plain, seed, err) &&
         rp_music_find_accents(music, &level->analysis, err);
    rp_analysis_clear(&plain);
    return ok;
}

void rp_music_clear(rp_music *music)
{
    rp_tempo_clear(&music->tempo);
    free(music->bars.items);
    free(music->accents.items);
    *music = (rp_music){0};
}

double rp_music_swell(const rp_music *music, size_t bar)
{
    const rp_music_bar *bars = music->bars.items;
    return bar > 0 && bars[bar - 1].start_s >= 0 ? bars[bar].energy - bars[bar - 1].energy : 0;
}

size_t rp_music_accent_at(const rp_music *music, size_t bar, long slot)
{
    size_t low = music->bars.items[bar].first_accent, high = low + music->bars.items[bar].accent_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (music->accents.items[middle].slot == slot)
            return middle;
        if (music->accents.items[middle].slot < slot)
            low = middle + 1;
        else
            high = middle;
    }
    return RP_NO_INDEX;
}

const rp_accent *rp_music_original(const rp_music *music, const rp_accent *accent)
{
    size_t index = rp_music_accent_at(music, music->bars.items[accent->bar].model, accent->slot);
    return index == RP_NO_INDEX ? accent : &music->accents.items[index];
}
