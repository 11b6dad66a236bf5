#include "generate/music.h"

#include "base/memory.h"
#include "base/random.h"

double rp_music_chance(uint64_t key, const char *purpose, long detail)
{
    rp_random random = {rp_hash_integer(rp_hash_string(key, purpose), (uint64_t)detail)};
    return rp_random_unit(&random);
}

bool rp_music_read(rp_music *music, const rp_level *level, double end_s, uint64_t seed, rp_error *err)
{
    *music = (rp_music){.timed = level->tempo.count == 0, .end_s = end_s};
    rp_sounds_heard sounds = {0};
    bool ok =
        rp_sounds_gather(&sounds, level, err) &&
        (!music->timed || sounds.count > 0 ||
         rp_fail(err, "the level has no tempo and no onsets to place events on: pass it through rp-beats, or "
                      "rp-respeed --bpm")) &&
        (music->timed ? rp_tempo_set_constant(&music->tempo, 120, 0, RP_DEFAULT_METER, err)
                      : rp_tempo_copy(&music->tempo, &level->tempo, err)) &&
        rp_music_find_form(music, level, &sounds, seed, err) && rp_music_find_accents(music, &sounds, err) &&
        rp_music_find_shape(music, err);
    free(sounds.items);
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
    return index == RP_NO_INDEX ? NULL : &music->accents.items[index];
}

size_t rp_music_accent_from(const rp_music *music, double time_s)
{
    return rp_count_below(music->accents.items, music->accents.count, sizeof(rp_accent),
                          offsetof(rp_accent, time_s), time_s);
}

double rp_bar_pulse_s(const rp_music_bar *bar)
{
    return (bar->end_s - bar->start_s) * bar->pulse_beats / (bar->end_beat - bar->start_beat);
}
