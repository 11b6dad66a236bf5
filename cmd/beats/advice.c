/* Given a level, --double and the like would correct the level's own grid, which may not be the one in doubt.
 * So there the alternative is named by a range of tempos or by an offset. */
#include "beats/advice.h"

#include "base/escape.h"
#include "base/number.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const double RANGE_RATIO = 1.05; /* too narrow to hold two readings */
static const double MAIN_TEMPO_SHARE = 0.6;

static const char *const NO_OPTIONS[] = {NULL};

/* How many words the option at `word` takes up, if it is among `options`, which all have a value. */
static int words_to_drop(const char *word, const char *const *options)
{
    for (; *options; options++) {
        size_t length = strlen(*options);
        if (strncmp(word, *options, length) == 0 && (word[length] == '\0' || word[length] == '='))
            return word[length] == '=' ? 1 : 2;
    }
    return 0;
}

/* The same command, less the options that are `dropped`, and with `added`, which may be empty. */
static void add_command(rp_text *text, const rp_beats_command *command, const char *const *dropped,
                        const char *added)
{
    rp_text_printf(text, ". If so, run: rp-beats%s%s", *added ? " " : "", added);
    for (int i = 0; i < command->count;) {
        int skipped = words_to_drop(command->words[i], dropped);
        if (skipped == 0) {
            rp_text_add_char(text, ' ');
            rp_escape_shell(text, command->words[i++]);
        }
        i += skipped;
    }
}

static void add_command_with(rp_text *text, const rp_beats_command *command, const char *option, double value)
{
    char added[64];
    snprintf(added, sizeof added, "%s %s", option, rp_decimal(value, 4).text);
    add_command(text, command, NO_OPTIONS, added);
}

static void advise_tempo(rp_text *text, const rp_tempo_candidate *candidates, const rp_beats_command *command)
{
    const double bpm = candidates[1].bpm, octaves = log2(bpm / candidates[0].bpm);
    rp_text_printf(text, "the tempo may be %s BPM, not %s", rp_decimal(bpm, 1).text,
                   rp_decimal(candidates[0].bpm, 1).text);
    if (!command->reads_level && fabs(fabs(octaves) - 1) < 0.01) {
        add_command(text, command, NO_OPTIONS, octaves > 0 ? "--double" : "--half");
        return;
    }
    char range[64];
    snprintf(range, sizeof range, "--min-bpm %.0f --max-bpm %.0f", bpm / RANGE_RATIO, bpm * RANGE_RATIO);
    add_command(text, command, (const char *const[]){"--min-bpm", "--max-bpm", NULL}, range);
}

/* The tempo that holds for most of a map that changes; or 0. */
static double main_bpm(const rp_level *level)
{
    const rp_tempo_map *map = &level->tempo;
    double bpm = 0;
    for (size_t i = 0; i < map->count; i++) {
        double end_s = i + 1 < map->count ? map->items[i + 1].time_s : level->audio.duration_s;
        if (end_s - map->items[i].time_s > MAIN_TEMPO_SHARE * level->audio.duration_s)
            bpm = map->items[i].bpm;
    }
    for (size_t i = 0; i < map->count; i++) {
        if (map->items[i].bpm != bpm)
            return bpm;
    }
    return 0;
}

static void advise_passage(rp_text *text, const rp_level *level, const rp_doubt *doubt,
                           const rp_beats_command *command)
{
    rp_text_printf(text, "the passage from %s to %s may be off the beat", rp_clock(doubt->from_s, 0).text,
                   rp_clock(doubt->to_s, 0).text);
    const double bpm = main_bpm(level);
    if (!isnan(command->config->bpm)) {
        rp_text_add(text, ", if the song does not keep to --bpm");
        add_command(text, command, (const char *const[]){"--bpm", NULL}, "");
    } else if (bpm > 0 && command->config->octaves == 0) {
        rp_text_printf(text, ", if the song keeps to %s BPM throughout", rp_decimal(bpm, 2).text);
        add_command_with(text, command, "--bpm", bpm);
    } else {
        rp_text_add(text, ". Check it by ear with rp-mix; --pin or --tempo-from mends it");
    }
}

void rp_advice_add(rp_text *text, const rp_level *level, const rp_doubt *doubt,
                   const rp_beats_command *command)
{
    const bool by_offset =
        command->reads_level && !command->config->off_beat && command->config->downbeat_shift == 0;
    rp_text_printf(text, "confidence in the grid is %.2f%s", level->analysis.confidence,
                   doubt->kind ? ": " : "");
    switch (doubt->kind) {
    case RP_DOUBT_UNKNOWN:
        break;
    case RP_DOUBT_PASSAGE:
        advise_passage(text, level, doubt, command);
        break;
    case RP_DOUBT_TEMPO:
        advise_tempo(text, level->analysis.candidates.items, command);
        break;
    case RP_DOUBT_PHASE:
        rp_text_add(text, "it may be on the off-beats");
        if (by_offset)
            add_command_with(text, command, "--offset", rp_tempo_time_s(&level->tempo, 0.5));
        else
            add_command(text, command, NO_OPTIONS, "--off-beat");
        break;
    case RP_DOUBT_BAR_LINE:
        rp_text_printf(text, "the bar lines may belong %d beat%s later", doubt->downbeat_shift,
                       doubt->downbeat_shift == 1 ? "" : "s");
        if (by_offset)
            add_command_with(text, command, "--offset",
                             rp_tempo_time_s(&level->tempo, doubt->downbeat_shift));
        else
            add_command_with(text, command, "--move-downbeat", doubt->downbeat_shift);
        break;
    }
}
