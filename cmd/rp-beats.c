/* rp-beats - find the tempo map, bars, onsets and sections of a recording. */

#include "base/memory.h"
#include "base/output.h"
#include "base/path.h"
#include "beat/stem.h"
#include "beat/summary.h"
#include "beat/taps.h"
#include "beats/advice.h"
#include "charts/import.h"
#include "check/song.h"
#include "cli/options.h"
#include "cli/pins.h"
#include "cli/report.h"
#include "document/document.h"
#include "level/paths.h"
#include "sync/compare.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { FORMAT_JSON, FORMAT_BEATS, FORMAT_TEXT };
static const char *const format_names[] = {"json", "beats", "text", NULL};

static const char *const LISTENING_OPTIONS[] = {"tempo-from",    "bpm",   "offset", "meter",  "min-bpm",
                                                "max-bpm",       "taps",  "half",   "double", "off-beat",
                                                "move-downbeat", "audio", NULL};

typedef struct request {
    const char *input, *output, *base, *audio, *audio_path, *taps, *tempo_from;
    rp_words stems;
    rp_cli_pins pins;
    bool only_pins; /* and so a level needs no listening */
    rp_encoding encoding;
    int format;
    double min_confidence;
    rp_beat_config config;
    rp_beats_command command;
} request;

static void refuse_together(const char *option, const char *const *others)
{
    for (; rp_cli_given(option) && *others; others++) {
        if (rp_cli_given(*others))
            rp_cli_misuse("--%s and --%s contradict each other; give one", option, *others);
    }
}

static void check_request(request *ask)
{
    rp_beat_config *config = &ask->config;
    refuse_together("half", (const char *const[]){"double", NULL});
    refuse_together("bpm", (const char *const[]){"half", "double", NULL});
    refuse_together("offset", (const char *const[]){"off-beat", "move-downbeat", NULL});
    refuse_together("tempo-from", (const char *const[]){"bpm", "meter", "min-bpm", "max-bpm", "taps", "half",
                                                        "double", "off-beat", "move-downbeat", NULL});
    if (ask->tempo_from && rp_path_is_stream(ask->tempo_from) && rp_path_is_stream(ask->input))
        rp_cli_misuse("only one of the song and --tempo-from can be standard input");
    if (config->bpm > 0 && config->bpm < RP_BEAT_MIN_BPM)
        rp_cli_misuse("--bpm is %g, expected %d to %d, or 0 for no tempo", config->bpm, RP_BEAT_MIN_BPM,
                      RP_BEAT_MAX_BPM);
    if (config->bpm == 0 && (ask->format == FORMAT_BEATS || ask->min_confidence > 0))
        rp_cli_misuse("with --bpm 0 there are no beats to list or to doubt");
    if (!rp_cli_given("max-bpm"))
        config->max_bpm = fmax(config->max_bpm, 2 * config->min_bpm);
    if (!rp_cli_given("min-bpm"))
        config->min_bpm = fmin(config->min_bpm, config->max_bpm / 2);
    if (config->min_bpm > config->max_bpm)
        rp_cli_misuse("--min-bpm is %g, expected no more than --max-bpm, %g", config->min_bpm,
                      config->max_bpm);
}

static request parse(int argc, char **argv)
{
    request ask = {.min_confidence = NAN, .config = rp_beat_defaults()};
    rp_beat_config *config = &ask.config;
    long meter = 0, downbeat_shift = 0;
    bool half = false, twice = false;
    const rp_option options[] = {
        RP_OPT_CHOICE("format", &ask.format, format_names, "a level, a line for each beat, or a summary"),
        RP_OPT_OUTPUT(&ask.output),
        RP_OPT_NUMBER("min-confidence", "N", &ask.min_confidence, 0, 1,
                      "exit with 1 if the grid is less sure than this"),
        RP_OPT_HEADING("What you know"),
        RP_OPT_SINGLE("tempo-from", "FILE", &ask.tempo_from,
                      "the tempo map, from MIDI, a chart or a beat list"),
        RP_OPT_NUMBER("bpm", "N", &config->bpm, 0, RP_BEAT_MAX_BPM, "the one tempo; 0 for a level with none"),
        RP_OPT_SECONDS("offset", &config->offset_s, -RP_BEAT_MAX_DURATION_S, RP_BEAT_MAX_DURATION_S,
                       "the time of beat 0, which starts a bar"),
        RP_OPT_INTEGER("meter", "N", &meter, 1, RP_BEAT_MAX_METER, "beats in a bar"),
        RP_OPT_NUMBER("min-bpm", "N", &config->min_bpm, RP_BEAT_MIN_BPM, RP_BEAT_MAX_BPM,
                      "the slowest tempo to consider"),
        RP_OPT_NUMBER("max-bpm", "N", &config->max_bpm, RP_BEAT_MIN_BPM, RP_BEAT_MAX_BPM, "the fastest"),
        RP_OPT_STRING("taps", "FILE", &ask.taps, "times at which you tapped along, one a line"),
        RP_OPT_ENCODING(&ask.encoding.name, "those files"),
        RP_OPT_WORDS("stem", "ROLE=FILE", &ask.stems,
                     "one instrument alone, for rp-place --auto: drums, bass, lead, vocals or other"),
        RP_OPT_HEADING("Corrections"),
        RP_OPT_FLAG("half", &half, "halve the tempo that is found, or a level's own"),
        RP_OPT_FLAG("double", &twice, "double it"),
        RP_OPT_FLAG("off-beat", &config->off_beat, "shift the grid by half a beat"),
        RP_OPT_INTEGER("move-downbeat", "BEATS", &downbeat_shift, -RP_BEAT_MAX_METER, RP_BEAT_MAX_METER,
                       "start the bars this much later"),
        RP_OPT_PINS(&ask.pins),
        RP_OPT_HEADING("Files"),
        RP_OPT_STRING("audio", "FILE", &ask.audio, "a level's audio, if it is not where the level says"),
        RP_OPT_STRING("audio-path", "PATH", &ask.audio_path, "the path to record, as for piped audio"),
        RP_OPT_BASE(&ask.base),
        RP_OPT_END};
    const rp_tool tool = {.name = "rp-beats",
                          .usage = "[options] [AUDIO|LEVEL]",
                          .purpose = "Find the tempo map, bars, onsets and sections of a song.",
                          .example = "rp-beats song.ogg -o level.json",
                          .options = options,
                          .max_files = 1};
    ask.input = rp_cli_parse(&tool, argc, argv).items[0];
    config->meter = (int)meter;
    config->downbeat_shift = (int)downbeat_shift;
    config->octaves = twice - half;
    config->progress = rp_cli_progress;
    ask.only_pins = ask.pins.set.count + ask.pins.removed.count > 0;
    for (const char *const *name = LISTENING_OPTIONS; *name; name++)
        ask.only_pins &= !rp_cli_given(*name);
    check_request(&ask);
    rp_cli_expect_input(ask.input);
    return ask;
}

static bool analyse_level(rp_level *level, rp_beat_findings *found, rp_input *document, const request *ask,
                          rp_error *err)
{
    if (!rp_level_read(level, document, ask->base, err))
        return false;
    if (ask->only_pins) {
        const size_t count = level->analysis.sections.count;
        found->sound = count ? (rp_sound_span){level->analysis.sections.items[0].start_s,
                                               level->analysis.sections.items[count - 1].end_s}
                             : (rp_sound_span){0, rp_level_duration_s(level)};
        return rp_expect_song_at(level, document->path, NULL, err);
    }
    if (!ask->audio && !level->audio.path)
        return rp_fail(err, "%s: the level names no audio; give it with --audio FILE", document->name);
    char *path = ask->audio ? rp_strdup(ask->audio, err) : rp_level_find_audio(level, err);
    rp_input audio = {0};
    bool ok = path && (ask->audio || rp_path_is_file(path) ||
                       rp_fail(err, "%s: its audio, %s, is missing; give it with --audio FILE",
                               document->name, path));
    ok = ok && rp_input_open(&audio, path, err) &&
         rp_sync_expect_unchanged(level, document->path, &audio, err) &&
         rp_beat_analyse(level, &audio, &ask->config, found, err) &&
         (!ask->audio || !audio.path || rp_level_set_audio_path(level, audio.path, err));
    rp_input_close(&audio);
    free(path);
    return ok;
}

static bool analyse(rp_level *level, rp_beat_findings *found, request *ask, rp_error *err)
{
    rp_input input = {0};
    bool ok = rp_input_open(&input, ask->input, err);
    if (ok && rp_input_is_json(&input)) {
        ask->command.reads_level = true;
        ok = analyse_level(level, found, &input, ask, err);
    } else if (ok && ask->audio) {
        ok = rp_fail(err, "%s is not a level, and --audio is for a level's sound; see --audio-path",
                     input.name);
    } else {
        ok = ok && rp_beat_analyse(level, &input, &ask->config, found, err) &&
             (!input.path || rp_level_set_audio_path(level, input.path, err));
    }
    rp_input_close(&input);
    rp_cli_progress_end();
    return ok && (!ask->audio_path || rp_level_set_audio_path(level, ask->audio_path, err));
}

static bool hear_stem(rp_stems *notes, const rp_level *level, const char *word, rp_error *err)
{
    size_t name_length = strcspn(word, "="), known = notes->count;
    int role = 0;
    while (role < RP_ROLE_MARKER && (strlen(rp_role_names[role]) != name_length ||
                                     strncasecmp(word, rp_role_names[role], name_length) != 0))
        role++;
    if (role == RP_ROLE_MARKER || !word[name_length] || rp_path_is_stream(word + name_length + 1))
        return rp_fail(
            err, "--stem is \"%s\", expected ROLE=FILE, with a role of drums, bass, lead, vocals or other",
            word);
    if (!rp_stem_hear(notes, level, (rp_role)role, word + name_length + 1, err))
        return rp_fail_in(err, "--stem %s", rp_role_names[role]);
    if (notes->count == known)
        rp_cli_remark("%s has no notes in it", word + name_length + 1);
    return true;
}

static bool hear_stems(rp_level *level, rp_words words, rp_error *err)
{
    rp_stems notes = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < words.count; i++)
        ok = hear_stem(&notes, level, words.items[i], err);
    ok = ok && (!notes.count || rp_stems_replace(level, &notes, err));
    rp_stems_clear(&notes);
    return ok;
}

static bool remark_on_confidence(const rp_level *level, const rp_doubt *doubt, const request *ask,
                                 bool *too_unsure, rp_error *err)
{
    const rp_analysis *analysis = &level->analysis;
    *too_unsure = analysis->has_confidence && analysis->confidence < ask->min_confidence;
    if (!*too_unsure && (doubt->kind == RP_DOUBT_UNKNOWN || analysis->confidence >= RP_LOW_CONFIDENCE))
        return true;
    rp_text advice = {0};
    rp_advice_add(&advice, level, doubt, &ask->command);
    bool ok = rp_text_ok(&advice, err);
    if (ok)
        rp_cli_remark("%s: %s%s", rp_path_is_stream(ask->input) ? "stdin" : ask->input,
                      *too_unsure ? "under --min-confidence: " : "", advice.bytes);
    rp_text_clear(&advice);
    return ok;
}

static bool write_result(rp_level *level, rp_sound_span sound, const request *ask, rp_error *err)
{
    if (ask->format == FORMAT_JSON)
        return rp_level_save(level, ask->output, ask->base, err);
    rp_text text = {0};
    if (ask->format == FORMAT_BEATS)
        rp_summary_add_beats(&text, &level->tempo, sound);
    else
        rp_summary_add_text(&text, level);
    bool ok = rp_file_write(ask->output, &text, err);
    rp_text_clear(&text);
    return ok;
}

int main(int argc, char **argv)
{
    char *words[argc]; /* parsing reorders argv */
    memcpy(words, argv, sizeof words);
    request ask = parse(argc, argv);
    rp_error err = {0};
    rp_times taps = {0};
    rp_level level = rp_level_empty(), score = rp_level_empty();
    rp_beat_findings found = {0};
    bool too_unsure = false;

    bool ok = !ask.taps || rp_taps_load(&taps, ask.taps, &ask.encoding, &err);
    ask.command = (rp_beats_command){.words = words + 1, .count = argc - 1, .config = &ask.config};
    ask.config.taps_s = taps.at_s;
    ask.config.tap_count = taps.count;
    ask.config.score = ask.tempo_from ? &score : NULL;
    ok = ok && (!ask.tempo_from || rp_import_score(&score, ask.tempo_from, ask.encoding.name, &err)) &&
         analyse(&level, &found, &ask, &err) &&
         (!score.stems.count || rp_stems_replace(&level, &score.stems, &err)) &&
         hear_stems(&level, ask.stems, &err) && rp_cli_pin(&level, ask.pins, true, &err) &&
         remark_on_confidence(&level, &found.doubt, &ask, &too_unsure, &err) &&
         (too_unsure || write_result(&level, found.sound, &ask, &err));

    rp_level_clear(&level);
    rp_level_clear(&score);
    rp_times_clear(&taps);
    return ok && too_unsure ? RP_EXIT_FAILED : rp_cli_finish(ok, &err);
}
