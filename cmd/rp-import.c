/* rp-import - bring a chart, labels, a spreadsheet or a Tiled map into a level. */
#include "base/escape.h"
#include "base/memory.h"
#include "base/output.h"
#include "base/path.h"
#include "charts/import.h"
#include "check/song.h"
#include "cli/options.h"
#include "cli/report.h"
#include "document/document.h"
#include "level/paths.h"

#include <math.h>

typedef struct request {
    const char *path, *into, *audio, *audio_path, *output, *base;
    double bpm, offset_s;
    bool list, thin;
    rp_import_config config;
} request;

static bool start_level(rp_level *level, const request *r, rp_error *err)
{
    /* Nothing says which of two recordings a chart's times are for. That of --audio is checked as it is read.
     */
    if (r->into)
        return rp_level_load(level, r->into, r->base, err) &&
               (r->audio || r->list || rp_expect_song_at(level, r->into, NULL, err));
    return isnan(r->bpm) || rp_tempo_set_constant(&level->tempo, r->bpm, isnan(r->offset_s) ? 0 : r->offset_s,
                                                  RP_DEFAULT_METER, err);
}

static bool read_chart(rp_import *import, rp_level *level, const request *r, rp_error *err)
{
    rp_text bytes = {0};
    bool ok = rp_file_read(r->path, &bytes, err) &&
              (rp_import_run(import, level, &bytes, &r->config, err) ||
               rp_fail_in(err, "%s", rp_path_is_stream(r->path) ? "stdin" : r->path));
    rp_text_clear(&bytes);
    return ok;
}

static bool write_list(const rp_import *import, const char *output, rp_error *err)
{
    rp_text text = {0};
    for (size_t i = 0; i < import->charts.count; i++) {
        rp_text_printf(&text, "%zu\t%zu\t", i, import->charts.items[i].notes);
        rp_escape_terminal(&text, import->charts.items[i].name);
        rp_text_add_char(&text, '\n');
    }
    bool ok = rp_file_write(output, &text, err);
    rp_text_clear(&text);
    return ok;
}

static void report(const rp_import *import, const request *r)
{
    if (r->config.chart < 0 && import->charts.count > 1) {
        rp_cli_remark("took %s; choose with --chart:", import->took_all_charts ? "every track" : "chart 0");
        for (size_t i = 0; i < import->charts.count; i++)
            rp_cli_remark("%3zu  %s (notes: %zu)", i, import->charts.items[i].name,
                          import->charts.items[i].notes);
    }
    for (const char *remark = NULL; (remark = rp_remarks_next(&import->remarks, remark));)
        rp_cli_remark("%s", remark);
}

static bool write_level(rp_import *import, rp_level *level, const request *r, rp_error *err)
{
    char *folder = rp_level_folder_of(r->output, r->base, err);
    bool ok = folder &&
              (r->audio ? rp_import_set_audio(level, r->config.song, err)
                        : rp_import_find_audio(import, level, folder, err)) &&
              (!r->audio_path || rp_level_set_audio_path(level, r->audio_path, err)) &&
              (!r->thin || rp_import_thin(import, level, err)) &&
              rp_level_save(level, r->output, r->base, err);
    if (ok)
        report(import, r);
    else if (import->unpacked_path)
        remove(import->unpacked_path);
    free(folder);
    return ok;
}

static void check_usage(const request *r)
{
    if (r->into && !isnan(r->bpm))
        rp_cli_misuse("--bpm is for a new level, and the one of --into has its own tempo: see rp-respeed");
    if (!isnan(r->offset_s) && isnan(r->bpm))
        rp_cli_misuse("--offset needs --bpm; to move a chart's own tempo map, use rp-respeed --offset");
    if (r->audio_path && !r->audio)
        rp_cli_misuse("--audio-path names what --audio reads: give --audio too");
    bool pipes_level = r->into && rp_path_is_stream(r->into),
         pipes_audio = r->audio && rp_path_is_stream(r->audio);
    if (rp_path_is_stream(r->path) + pipes_level + pipes_audio > 1)
        rp_cli_misuse("only one of FILE, --into and --audio can be standard input");
}

int main(int argc, char **argv)
{
    request r = {.bpm = NAN, .offset_s = NAN, .config = rp_import_defaults()};
    int format = r.config.format, tempo = r.config.tempo;
    const rp_option options[] = {
        RP_OPT_INTEGER("chart", "N", &r.config.chart, 0, RP_MAX_CHARTS - 1,
                       "the chart or MIDI track, from 0"),
        RP_OPT_FLAG("list", &r.list, "list the charts: number, notes and name"),
        RP_OPT_STRING("audio", "FILE", &r.audio, "the chart's song, if it is not beside the chart"),
        RP_OPT_STRING("audio-path", "PATH", &r.audio_path, "the path that the level gives for piped audio"),
        RP_OPT_STRING("into", "LEVEL", &r.into, "merge into this level"),
        RP_OPT_CHOICE("tempo", &tempo, rp_tempo_source_names, "whose tempo map a merged level gets"),
        RP_OPT_FLAG("thin", &r.thin, "leave out notes until a runner can beat the level"),
        RP_OPT_NUMBER("snap", "BEATS", &r.config.snap_beats, 1.0 / 192, 64,
                      "move events onto a grid, such as 1/4"),
        RP_OPT_NUMBER("hold-length", "BEATS", &r.config.hold_beats, 0, RP_MAX_BEAT,
                      "a MIDI note this long becomes a hold"),
        RP_OPT_NUMBER("bpm", "N", &r.bpm, RP_MIN_BPM, RP_MAX_BPM, "a tempo for a file that has none"),
        RP_OPT_SECONDS("offset", &r.offset_s, -RP_MAX_TIME_S, RP_MAX_TIME_S,
                       "with --bpm, the time of beat 0"),
        RP_OPT_CHOICE("format", &format, rp_import_format_names, "read this format, whatever the content"),
        RP_OPT_ENCODING(&r.config.encoding, "FILE"),
        RP_OPT_OUTPUT(&r.output),
        RP_OPT_BASE(&r.base),
        RP_OPT_END};
    const rp_tool tool = {
        .name = "rp-import",
        .usage = "[options] [FILE]",
        .purpose = "Make a level from a rhythm game's chart, MIDI, markers, a table or a Tiled map.",
        .example = "rp-import song.sm --chart 2 --thin -o level.json",
        .options = options,
        .max_files = 1};
    r.path = rp_cli_parse(&tool, argc, argv).items[0];
    check_usage(&r);
    rp_cli_expect_input(r.path);

    rp_error err = {0};
    rp_level level = rp_level_empty();
    rp_import import = {0};
    char *folder = rp_level_folder_of(r.path, r.base, &err);
    r.config.format = format;
    r.config.tempo = tempo;
    r.config.merges = r.into != NULL;
    r.config.folder = folder;
    r.config.name = rp_path_is_stream(r.path) ? NULL : rp_path_name(r.path);
    r.config.lists = r.list;
    rp_input song = {0};
    r.config.song = r.audio && !r.list ? &song : NULL;
    bool ok = folder && start_level(&level, &r, &err) &&
              (!r.config.song || (rp_input_open(&song, r.audio, &err) && rp_input_spool(&song, &err))) &&
              read_chart(&import, &level, &r, &err) &&
              (r.list ? write_list(&import, r.output, &err) : write_level(&import, &level, &r, &err));
    free(folder);
    rp_input_close(&song);
    rp_import_clear(&import);
    rp_level_clear(&level);
    return rp_cli_finish(ok, &err);
}
