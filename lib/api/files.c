/* files.c - a level comes in and goes out: as JSON, as a chart, and for an engine. */
#include "api/call.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/path.h"
#include "charts/import.h"
#include "check/song.h"
#include "document/document.h"
#include "document/replace.h"
#include "engines/export.h"
#include "level/paths.h"

#define TILED_WAVEFORM_POINTS 32768
#define UNNAMED "LEVEL" /* in the advice on a changed song */

rptools_level *rptools_load(const char *path, rptools_error *error)
{
    rp_call call = rp_call_begin();
    rp_input input;
    rp_text text = {0};
    bool ok = rp_input_open(&input, path, &call.err) &&
              rp_level_read_text(&call.draft, &text, &input, NULL, &call.err);
    rp_origin origin = ok ? rp_origin_of_input(&call.draft, &input, &text) : (rp_origin){0};
    rp_text_clear(&text);
    rp_input_close(&input);
    return rp_call_end_new(&call, ok, &origin, error);
}

rptools_level *rptools_load_text(const char *text, size_t length, const char *folder, rptools_error *error)
{
    rp_call call = rp_call_begin();
    rp_text copy = {0};
    rp_text_add_bytes(&copy, text, length);
    if (rp_text_ok(&copy, &call.err) && rp_text_decode(&copy, NULL, &call.err) &&
        rp_level_parse(&call.draft, rp_text_string(&copy), copy.length, &call.err))
        call.draft.folder = rp_level_folder_of(NULL, folder, &call.err);
    rp_origin origin = rp_origin_of_text(&call.draft, &copy);
    rp_text_clear(&copy);
    return rp_call_end_new(&call, call.draft.folder != NULL, &origin, error);
}

char *rptools_save_text(const rptools_level *level, const char *folder, rptools_error *error)
{
    rp_call call = rp_call_begin();
    rp_text text = {0};
    bool ok = rp_level_copy(&call.draft, &level->inner, &call.err) &&
              rp_level_write_for(&text, &call.draft, NULL, folder, &call.err);
    char *string = ok ? rp_text_take(&text, &call.err) : NULL;
    rp_text_clear(&text);
    rp_call_end(&call, string != NULL, error);
    return string;
}

#define REMEDY "call rptools_overwrite"

static bool expect_other_file(void *path, const char *file, rp_error *err)
{
    return !rp_path_same(path, file) ||
           rp_fail(err,
                   "%s is a song, sound or model, and would be overwritten: give another name, or " REMEDY,
                   file);
}

static bool expect_no_asset(const rp_level *level, const char *path, rp_error *err)
{
    return rp_path_is_stream(path) || !rp_path_is_file(path) ||
           ((!rp_path_is_named_as_sound(path) || expect_other_file((void *)path, path, err)) &&
            rp_level_visit_files(level, expect_other_file, (void *)path, err));
}

/* The count of origins, if the level has not been there. */
static size_t find_file(const rptools_level *level, uint32_t place)
{
    size_t index = 0;
    while (index < level->origins.count && level->origins.items[index].place != place)
        index++;
    return index;
}

static bool save(rptools_level *level, const char *path, bool overwrites, rptools_error *error)
{
    bool is_file = !rp_path_is_stream(path);
    rp_call call = rp_call_begin();
    rp_replacement saving = {.path = path, .level = &call.draft, .overwrites = overwrites, .remedy = REMEDY};
    size_t index = is_file ? find_file(level, rp_origin_place(path)) : 0;
    if (level->origins.count)
        saving.origin = level->origins.items[index < level->origins.count ? index : 0];
    rp_text text = {0};
    bool ok =
        RP_RESERVE(level->origins.items, level->origins.capacity, level->origins.count + 1, &call.err) &&
        (overwrites || expect_no_asset(&level->inner, path, &call.err)) &&
        rp_level_copy(&call.draft, &level->inner, &call.err) &&
        rp_level_write_for(&text, &call.draft, path, NULL, &call.err) &&
        rp_level_replace(&saving, &text, &call.err);
    if (ok && is_file) {
        rp_origin saved = {RP_ORIGIN_FILE, .place = rp_origin_place(path),
                           .version = rp_origin_version(&text)};
        index = find_file(level, saved.place);
        level->origins.items[index] = saved;
        level->origins.count += index == level->origins.count;
    }
    rp_text_clear(&text);
    return rp_call_end(&call, ok, error);
}

bool rptools_save(rptools_level *level, const char *path, rptools_error *error)
{
    return save(level, path, false, error);
}

bool rptools_overwrite(rptools_level *level, const char *path, rptools_error *error)
{
    return save(level, path, true, error);
}

/* The caller clears *lines. */
static bool list_remarks(rp_text *lines, const rp_remarks *remarks, rp_error *err)
{
    for (const char *remark = NULL; (remark = rp_remarks_next(remarks, remark));)
        rp_text_printf(lines, "%s\n", remark);
    return rp_remarks_ok(remarks, err) && rp_text_ok(lines, err);
}

static bool import(rp_level *level, rp_text *remarks, const char *path, rp_import_config config, bool thin,
                   rp_error *err)
{
    rp_import found = {0};
    rp_text bytes = {0};
    char *folder = rp_level_folder_of(path, NULL, err);
    config.folder = folder;
    config.name = rp_path_is_stream(path) ? NULL : rp_path_name(path);
    bool ok = folder && rp_file_read(path, &bytes, err) &&
              (rp_import_run(&found, level, &bytes, &config, err) || rp_fail_in(err, "%s", path)) &&
              rp_import_find_audio(&found, level, folder, err) &&
              (!thin || rp_import_thin(&found, level, err));
    if (config.chart < 0 && found.charts.count > 1 && !found.took_all_charts)
        rp_remarks_add(&found.remarks, "took chart 0 of %zu", found.charts.count);
    ok = ok && list_remarks(remarks, &found.remarks, err);
    free(folder);
    rp_text_clear(&bytes);
    rp_import_clear(&found);
    return ok;
}

static rp_import_config import_config(long chart, bool merges)
{
    rp_import_config config = rp_import_defaults();
    config.chart = chart < 0 ? -1 : chart;
    config.merges = merges;
    return config;
}

rptools_level *rptools_import(const char *path, long chart, bool thin, rptools_error *error)
{
    rp_call call = rp_call_begin();
    bool ok = import(&call.draft, &call.remarks, path, import_config(chart, false), thin, &call.err);
    return rp_call_end_new(&call, ok, NULL, error);
}

bool rptools_import_into(rptools_level *level, const char *path, long chart, bool thin, rptools_error *error)
{
    rp_call call = rp_call_begin();
    bool ok = rp_expect_song_at(&level->inner, UNNAMED, NULL, &call.err) &&
              rp_level_copy(&call.draft, &level->inner, &call.err) &&
              import(&call.draft, &call.remarks, path, import_config(chart, true), thin, &call.err);
    return rp_call_end_change(&call, ok, level, error);
}

static bool find_waveform(rp_export *export, rp_peaks *peaks, rp_error *err)
{
    if (!export->level->audio.path)
        return true;
    rp_peaks_config config = rp_peaks_defaults();
    config.max_points = TILED_WAVEFORM_POINTS;
    char *path = rp_level_find_audio(export->level, err);
    bool is_missing = path && !rp_path_is_file(path);
    if (is_missing)
        rp_remarks_add(&export->remarks, "left out the waveform, because %s is missing", path);
    rp_audio *audio = path && !is_missing ? rp_audio_open(path, err) : NULL;
    export->peaks = audio && rp_peaks_read(peaks, audio, &config, err) ? peaks : NULL;
    rp_audio_close(audio);
    free(path);
    return is_missing || export->peaks;
}

char *rptools_export(rptools_level *level, const char *format, const char *folder, size_t *length,
                     rptools_error *error)
{
    rp_call call = rp_call_begin();
    rp_error *err = &call.err;
    rp_peaks peaks = {0};
    rp_export export = {.level = &call.draft};
    int index = 0;
    bool ok = (rp_names_parse(rp_export_format_names, format, &index, err) ||
               rp_fail(err, "the format is %s", err->message)) &&
              rp_expect_song_at(&level->inner, UNNAMED, NULL, err) &&
              rp_level_copy(&call.draft, &level->inner, err) &&
              rp_level_move(&call.draft, folder ? folder : ".", err) &&
              (index != RP_EXPORT_TILED || find_waveform(&export, &peaks, err)) &&
              rp_export_run(&export, (rp_export_format)index, err) &&
              list_remarks(&call.remarks, &export.remarks, err);
    *length = export.bytes.length;
    char *bytes = ok ? rp_text_take(&export.bytes, err) : NULL;
    if (bytes) {
        rp_text_clear(&level->remarks);
        level->remarks = call.remarks;
        call.remarks = (rp_text){0};
    }
    rp_export_clear(&export);
    rp_peaks_clear(&peaks);
    rp_call_end(&call, bytes != NULL, error);
    return bytes;
}
