#include "beat/beat.h"

#include "audio/convert.h"
#include "beat/features.h"
#include "beat/grid.h"
#include "beat/known_tempo.h"
#include "beat/prior_grid.h"
#include "beat/tempo_fit.h"
#include "level/paths.h"
#include "sync/change.h"
#include "sync/fingerprint.h"

#include <math.h>

#define FREE_BAR_S 2 /* where sections may meet when there is no tempo */

_Static_assert(RP_EXTRACTOR_RATE_HZ == RP_ENVELOPE_SAMPLE_HZ, "one stream feeds both");

typedef struct hearing {
    rp_extractor *extractor;
    rp_envelope_meter *envelope;
    const rp_beat_config *config;
    const char *name;
} hearing;

rp_beat_config rp_beat_defaults(void)
{
    return (rp_beat_config){.bpm = NAN, .offset_s = NAN, .min_bpm = 40, .max_bpm = 240};
}

static void show_progress(const rp_beat_config *config, const char *activity, double fraction)
{
    if (config->progress)
        config->progress(activity, fraction);
}

static bool hear_block(void *context, const rp_mono_block *block, rp_error *err)
{
    const hearing *ears = context;
    show_progress(ears->config, "listening", block->progress);
    return (rp_extractor_feed(ears->extractor, block->samples, block->count, err) &&
            rp_envelope_meter_feed(ears->envelope, block->samples, block->count, err)) ||
           rp_fail_in(err, "%s", ears->name);
}

static bool hear(rp_features *features, char **fingerprint, rp_recording *recording, rp_input *input,
                 const rp_beat_config *config, rp_error *err)
{
    if (!rp_input_spool(input, err))
        return false;
    rp_audio *audio = rp_audio_open_input(input, err);
    hearing ears = {.extractor = audio ? rp_extractor_new(err) : NULL, .config = config, .name = input->name};
    ears.envelope = ears.extractor ? rp_envelope_meter_new(RP_FRAME_TICKS, err) : NULL;
    bool ok = ears.envelope && rp_mono_stream(audio, RP_EXTRACTOR_RATE_HZ, hear_block, &ears, err) &&
              rp_digest_input(input, &recording->sha256, err) &&
              rp_extractor_finish(ears.extractor, true, features, err);
    *fingerprint = ok ? rp_fingerprint_finish(ears.envelope, err) : NULL;
    if (*fingerprint) {
        const rp_audio_info *info = rp_audio_get_info(audio);
        recording->present = true;
        recording->duration_s = (double)rp_audio_frames_read(audio) / info->rate_hz;
        recording->sample_rate_hz = info->rate_hz;
        recording->channels = info->channels;
    }
    rp_extractor_free(ears.extractor);
    rp_envelope_meter_free(ears.envelope);
    rp_audio_close(audio);
    return *fingerprint != NULL;
}

static bool find_tempo(rp_tempo_map *map, rp_analysis *analysis, rp_doubt *doubt, const rp_features *features,
                       const rp_tempo_map *prior, const rp_beat_config *config, rp_error *err)
{
    if (config->bpm == 0)
        return true;
    rp_grid grid;
    bool ok = rp_grid_find(&grid, features, analysis, prior, config, err) &&
              rp_map_from_grid(map, &grid, config, err) &&
              rp_confidence_assess(analysis, doubt, map, &grid, features, config, err);
    rp_grid_clear(&grid);
    return ok;
}

/* Finds the grid as if no tempo or offset had been typed. With no pulse the map stays empty. */
static bool track_freely(rp_analysis *analysis, const rp_features *features, rp_beat_config config,
                         rp_error *err)
{
    config.bpm = config.offset_s = NAN;
    rp_grid grid;
    rp_error fault = {0};
    if (!rp_grid_find(&grid, features, analysis, &(rp_tempo_map){0}, &config, &fault) ||
        !rp_map_from_grid(&analysis->tempo, &grid, &config, &fault))
        rp_tempo_clear(&analysis->tempo);
    rp_grid_clear(&grid);
    return !fault.out_of_memory || rp_fail_memory(err);
}

/* Keeps the grid by which the level's will be judged. Taps and corrections come from a person's ears, and
 * count as heard. A typed number may be a slip, and so may a grid that is only being halved or doubled. */
static bool keep_heard_tempo(rp_analysis *analysis, const rp_tempo_map *map, const rp_features *features,
                             const rp_level *level, const rp_beat_config *config, rp_error *err)
{
    if (rp_prior_grid_is_corrected(&level->tempo, config)) {
        const rp_tempo_map *earlier = &level->analysis.tempo; /* it holds the designer's corrections */
        if (earlier->count > 0 ? !rp_tempo_copy(&analysis->tempo, earlier, err)
                               : !track_freely(analysis, features, rp_beat_defaults(), err))
            return false;
        if (!isnan(config->offset_s) ||
            !rp_evidence_is_heard(&level->tempo, analysis, RP_DEFAULT_TOLERANCE_MS / 1000.0))
            return true;
        rp_tempo_clear(&analysis->tempo);
    } else if (!isnan(config->bpm) || !isnan(config->offset_s)) {
        return track_freely(analysis, features, *config, err);
    }
    return rp_tempo_copy(&analysis->tempo, map, err);
}

/* A map that has been found to fit counts as heard, and is beyond doubt. */
static bool take_known_tempo(rp_tempo_map *map, rp_analysis *analysis, const rp_features *features,
                             const rp_beat_config *config, rp_error *err)
{
    if (!track_freely(analysis, features, rp_beat_defaults(), err) ||
        !rp_known_tempo_place(map, config->score, config->offset_s, features, analysis, err))
        return false;
    rp_tempo_clear(&analysis->tempo);
    analysis->has_confidence = true;
    analysis->confidence = 1;
    return rp_tempo_copy(&analysis->tempo, map, err);
}

static long bar_number_at(const rp_tempo_map *map, double time_s)
{
    return map->count > 0 ? rp_tempo_bar_at(map, rp_tempo_beat(map, time_s)).number
                          : (long)(time_s / FREE_BAR_S);
}

static double bar_start_s(const rp_tempo_map *map, long number)
{
    return map->count > 0 ? rp_tempo_time_s(map, rp_tempo_bar(map, number).start_beat)
                          : (double)number * FREE_BAR_S;
}

/* A part of a bar at either end of the sound joins its neighbour. */
static bool find_sections(rp_analysis *analysis, const rp_tempo_map *map, const rp_features *features,
                          rp_error *err)
{
    const double from_s = features->first_sound_s, to_s = features->last_sound_s;
    if (to_s <= from_s)
        return true;
    long first = bar_number_at(map, from_s), last = bar_number_at(map, to_s);
    rp_times lines;
    if (!rp_times_init(&lines, (size_t)(last - first + 2), err))
        return false;
    lines.at_s[lines.count++] = from_s;
    for (long number = first + 1; number <= last; number++) {
        double start_s = bar_start_s(map, number), room_s = 0.9 * (bar_start_s(map, number + 1) - start_s);
        if (start_s - from_s > room_s && to_s - start_s > room_s)
            lines.at_s[lines.count++] = start_s;
    }
    lines.at_s[lines.count++] = to_s;
    bool ok = rp_sections_find(analysis, features, &lines, err);
    rp_times_clear(&lines);
    return ok;
}

static bool describe(rp_level *level, rp_analysis *analysis, rp_doubt *doubt, const rp_features *features,
                     const rp_beat_config *config, rp_error *err)
{
    rp_tempo_map map = {0};
    show_progress(config, "finding the beat", 1);
    bool ok = rp_onsets_find(analysis, features, err) &&
              (config->score ? take_known_tempo(&map, analysis, features, config, err)
                             : find_tempo(&map, analysis, doubt, features, &level->tempo, config, err) &&
                                   keep_heard_tempo(analysis, &map, features, level, config, err)) &&
              find_sections(analysis, &map, features, err) && rp_level_renumber(level, &map, err) &&
              rp_analysis_store(analysis, level, err);
    rp_tempo_clear(&map);
    return ok;
}

bool rp_beat_analyse(rp_level *level, rp_input *audio, const rp_beat_config *config,
                     rp_beat_findings *findings, rp_error *err)
{
    rp_features features = {0};
    rp_analysis analysis = {0};
    rp_doubt doubt = {0};
    bool ok = hear(&features, &analysis.fingerprint, &level->audio, audio, config, err);
    features.last_sound_s = fmin(features.last_sound_s, level->audio.duration_s);
    ok = ok &&
         (describe(level, &analysis, &doubt, &features, config, err) || rp_fail_in(err, "%s", audio->name));
    if (findings)
        *findings = (rp_beat_findings){{features.first_sound_s, features.last_sound_s}, doubt};
    rp_analysis_clear(&analysis);
    rp_features_clear(&features);
    return ok;
}

bool rp_beat_hear_stream(rp_analysis *analysis, rp_extractor *extractor, double duration_s, bool with_tempo,
                         rp_error *err)
{
    rp_features features = {0};
    bool ok = rp_extractor_finish(extractor, with_tempo, &features, err) &&
              rp_onsets_find(analysis, &features, err);
    features.last_sound_s = fmin(features.last_sound_s, duration_s);
    ok = ok && (!with_tempo || track_freely(analysis, &features, rp_beat_defaults(), err));
    rp_features_clear(&features);
    return ok;
}

bool rp_beat_new_level(rp_level *level, const char *path, const rp_beat_config *config, rp_error *err)
{
    *level = rp_level_empty();
    rp_input audio = {0};
    bool ok = rp_input_open(&audio, path, err) && rp_beat_analyse(level, &audio, config, NULL, err) &&
              (!audio.path || rp_level_set_audio_path(level, audio.path, err));
    rp_input_close(&audio);
    if (!ok) {
        rp_level_clear(level);
        *level = rp_level_empty();
    }
    return ok;
}
