/* probe STAGE AUDIO CACHE BEATS - print a song's cues for fit.py, a row of numbers after each label.
 *
 * bars: the cues of each beat listed in BEATS. tempo: the cues and beats of each hypothesis. grid: the cues
 * of the confidence, then the beats as rp-beats lists them. notes: the time and cues of each onset. CACHE
 * keeps the features, so that the sound is heard once. */
#include "audio/convert.h"
#include "base/memory.h"
#include "beat/grid.h"
#include "beat/melody.h"
#include "beat/summary.h"
#include "beat/taps.h"

#include <stdio.h>
#include <string.h>

static rp_error err;

static void expect(bool ok)
{
    if (!ok) {
        fprintf(stderr, "probe: %s\n", err.message);
        exit(2);
    }
}

static bool feed(void *extractor, const rp_mono_block *block, rp_error *fault)
{
    return rp_extractor_feed(extractor, block->samples, block->count, fault);
}

static void hear(rp_features *features, const char *path)
{
    rp_input input = {0};
    expect(rp_input_open(&input, path, &err) && rp_input_spool(&input, &err));
    rp_audio *audio = rp_audio_open_input(&input, &err);
    rp_extractor *extractor = rp_extractor_new(&err);
    expect(audio && extractor && rp_mono_stream(audio, RP_EXTRACTOR_RATE_HZ, feed, extractor, &err) &&
           rp_extractor_finish(extractor, true, features, &err));
}

/* Writes the bytes, or reads them into new memory. */
static void *transfer(void *bytes, size_t size, FILE *cache, bool writes)
{
    bytes = writes ? bytes : rp_alloc(size, 1, &err);
    expect(bytes && ((writes ? fwrite(bytes, size, 1, cache) : fread(bytes, size, 1, cache)) == 1 ||
                     rp_fail(&err, "the cache is cut short; remove it")));
    return bytes;
}

static rp_features *load(const char *audio, const char *cache_path)
{
    static rp_features heard;
    FILE *cache = fopen(cache_path, "rb");
    const bool writes = !cache;
    if (writes) {
        hear(&heard, audio);
        cache = fopen(cache_path, "wb");
    }
    expect(cache || rp_fail(&err, "cannot write %s", cache_path));
    rp_features *f = transfer(&heard, sizeof heard, cache, writes);
    f->spectrum.frames =
        transfer(f->spectrum.frames, f->spectrum.count * sizeof *f->spectrum.frames, cache, writes);
    rp_curve *curves[] = {&f->loudness, f->flux,  f->flux + 1,  f->flux + 2,
                          &f->accent,   &f->beat, &f->downbeat, &f->attack};
    for (size_t i = 0; i < RP_COUNT(curves); i++)
        curves[i]->values = transfer(curves[i]->values, curves[i]->count * sizeof(float), cache, writes);
    fclose(cache);
    return f;
}

static void print_row(const char *label, const double *values, size_t count)
{
    printf("%s", label);
    for (size_t i = 0; i < count; i++)
        printf(" %.6f", values[i]);
    printf("\n");
}

static void probe_bars(const rp_features *features, const char *beats_path)
{
    rp_times beats;
    rp_downbeat_evidence evidence;
    expect(rp_taps_load(&beats, beats_path, &(rp_encoding){0}, &err) &&
           rp_downbeat_weigh(&evidence, &beats, features, &err));
    for (size_t i = 0; i < beats.count; i++)
        print_row("cues", evidence.cues[i], RP_BAR_CUES);
}

/* fit.py has the linker send the calls of rp_melody_describe here. */
static bool prints_notes;
__typeof__(rp_melody_describe) __real_rp_melody_describe;
void __wrap_rp_melody_describe(rp_onset *onset, double *cues, const rp_bands *spectrum, size_t frame)
{
    __real_rp_melody_describe(onset, cues, spectrum, frame);
    if (prints_notes) {
        print_row("time", &onset->time_s, 1);
        print_row("cues", cues, RP_NOTE_CUES);
    }
}

static void probe_tempo(const rp_features *features, const rp_beat_config *config)
{
    rp_hypotheses found;
    expect(rp_hypotheses_find(&found, features, config, &err));
    for (size_t i = 0; i < found.count; i++) {
        print_row("cues", found.items[i].cues, RP_TEMPO_CUES);
        print_row("beats", found.items[i].beats.at_s, found.items[i].beats.count);
    }
}

static void probe_grid(const rp_features *features, const rp_beat_config *config)
{
    rp_analysis analysis = {0};
    rp_grid grid;
    rp_tempo_map map = {0};
    rp_doubt doubt;
    rp_text text = {0};
    expect(rp_onsets_find(&analysis, features, &err) &&
           rp_grid_find(&grid, features, &analysis, &map, config, &err) &&
           rp_map_from_grid(&map, &grid, config, &err) &&
           rp_confidence_assess(&analysis, &doubt, &map, &grid, features, config, &err));
    print_row("share", &grid.hypotheses.items[0].share, 1);
    print_row("lock", doubt.cues, RP_LOCK_CUES);
    print_row("meter", grid.bars.cues, RP_METER_CUES);
    rp_summary_add_beats(&text, &map, (rp_sound_span){features->first_sound_s, features->last_sound_s});
    printf("\n%s", rp_text_string(&text));
}

int main(int argc, char **argv)
{
    expect(argc == 5 || rp_fail(&err, "usage: probe bars|tempo|notes|grid AUDIO CACHE BEATS"));
    const rp_features *features = load(argv[2], argv[3]);
    const rp_beat_config config = rp_beat_defaults();
    if (strcmp(argv[1], "bars") == 0)
        probe_bars(features, argv[4]);
    else if (strcmp(argv[1], "tempo") == 0)
        probe_tempo(features, &config);
    else if ((prints_notes = strcmp(argv[1], "notes") == 0))
        expect(rp_onsets_find(&(rp_analysis){0}, features, &err));
    else
        probe_grid(features, &config);
    return 0;
}
