/* rp-export - write a level in the format of an engine, an editor or a rhythm game. */
#include "audio/encode.h"
#include "base/memory.h"
#include "base/output.h"
#include "base/path.h"
#include "charts/import.h"
#include "check/song.h"
#include "cli/options.h"
#include "cli/report.h"
#include "document/document.h"
#include "engines/export.h"
#include "engines/godot.h"
#include "level/paths.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { WAVEFORM_POINTS = 32768 };

typedef struct request {
    const char *path, *audio, *output, *project, *base;
} request;

static bool read_peaks(rp_peaks *peaks, const char *path, rp_error *err)
{
    rp_peaks_config config = rp_peaks_defaults();
    config.max_points = WAVEFORM_POINTS;
    rp_audio *audio = rp_audio_open(path, err);
    bool ok = audio && rp_peaks_read(peaks, audio, &config, err);
    rp_audio_close(audio);
    return ok;
}

static bool is_lfs_pointer(const char *path)
{
    rp_error ignored; /* the decoder will report what is wrong with the file */
    rp_input input;
    rp_digest pointed_to;
    bool found = rp_input_open(&input, path, &ignored) && rp_digest_of_lfs_pointer(&input, &pointed_to);
    rp_input_close(&input);
    return found;
}

/* A map is still of use without its waveform, so audio that has gone missing gets only a remark. */
static bool find_waveform(rp_export *export, rp_peaks *peaks, const request *r, rp_error *err)
{
    if (!export->level->audio.path)
        return true;
    char *path = rp_level_find_audio(export->level, err);
    if (!path)
        return false;
    bool is_pointer = rp_path_is_file(path) && is_lfs_pointer(path),
         is_wanted = !is_pointer && (r->audio || rp_path_is_file(path));
    if (is_wanted)
        export->peaks = peaks;
    else
        rp_remarks_add(&export->remarks, "left out the waveform, because %s is %s", path,
                       is_pointer ? "a Git LFS pointer: run git lfs pull" : "missing: give --audio FILE");
    bool ok = !is_wanted || read_peaks(peaks, path, err);
    free(path);
    return ok;
}

/* --audio may name a copy that is yet to be made, which the level's own song then stands for. */
static bool check_song(const rp_level *level, const request *r, rp_error *err)
{
    if (r->audio && rp_path_is_file(r->audio))
        return rp_expect_song_at(level, r->path, r->audio, err);
    if (!level->audio.path)
        return true;
    char *path = rp_level_find_audio(level, err);
    if (path && !rp_path_is_file(path) && level->audio.sha256.hex[0])
        rp_cli_remark("%s is missing, so the level was not checked against its song", path);
    bool ok = path && rp_expect_song_at(level, r->path, path, err);
    free(path);
    return ok;
}

static bool read_level(rp_level *level, const request *r, rp_error *err)
{
    char *folder = rp_level_folder_of(r->output, r->base, err);
    bool ok = folder && rp_level_load(level, r->path, r->base, err) && check_song(level, r, err) &&
              (!r->audio || rp_level_set_audio_path(level, r->audio, err)) &&
              (r->project || rp_level_move(level, folder, err));
    free(folder);
    return ok;
}

/* 0 for any other format. */
static int godot_version(rp_export_format format)
{
    return format == RP_EXPORT_GODOT3 ? 3 : format == RP_EXPORT_GODOT4 ? 4 : 0;
}

/* A table or map holds work if importing it would change the level. One that cannot be imported holds none.
 */
static bool expect_no_edits(const rp_level *level, const char *path, rp_error *err)
{
    rp_import_config config = rp_import_defaults();
    config.merges = config.ignores_songs = true;
    rp_import import = {0};
    rp_level edited = rp_level_empty();
    rp_text old = {0}, before = {0}, after = {0};
    rp_error fault = {0};
    rp_input file = {0};
    if (rp_input_inspect(&file, path, &fault) && rp_input_read(&file, &old, &fault) &&
        rp_level_copy(&edited, level, &fault) && rp_import_run(&import, &edited, &old, &config, &fault)) {
        rp_level_write(&before, level);
        rp_level_write(&after, &edited);
    }
    bool ok =
        (!fault.out_of_memory || rp_fail_memory(err)) && rp_text_ok(&before, err) &&
        rp_text_ok(&after, err) &&
        (strcmp(rp_text_string(&before), rp_text_string(&after)) == 0 ||
         rp_fail(
             err,
             "%s has edits that the level lacks: bring them in with rp-import --into, or give --overwrite",
             path));
    rp_input_close(&file);
    rp_text_clear(&old);
    rp_text_clear(&before);
    rp_text_clear(&after);
    rp_level_clear(&edited);
    rp_import_clear(&import);
    return ok;
}

/* A song that Godot cannot use gets a Vorbis copy beside the scene, under a name that no other file has. */
static bool provide_song(rp_level *level, int version, const request *r, rp_remarks *remarks, rp_error *err)
{
    static const char *const PLAYABLE[] = {"Vorbis", NULL};
    if (rp_godot_expect_song(level, version, err))
        return true;
    if (err->out_of_memory || r->audio || rp_path_is_stream(r->output) || !level->audio.sha256.hex[0])
        return false;
    rp_portable_song song = {0};
    char *path = rp_level_find_audio(level, err);
    char *copy = path && rp_path_is_file(path)
                     ? rp_format(err, "%.*ssong-%.8s.ogg", (int)(rp_path_name(r->output) - r->output),
                                 r->output, level->audio.sha256.hex)
                     : NULL;
    bool ok = copy &&
              (rp_path_is_file(copy) ||
               (rp_song_portable(&song, path, PLAYABLE, err) && rp_file_write(copy, &song.bytes, err))) &&
              rp_level_set_audio_path(level, copy, err);
    if (ok)
        rp_remarks_add(remarks, "Godot cannot use %s, so the scene names a copy, %s", path, copy);
    rp_text_clear(&song.bytes);
    free(copy);
    free(path);
    return ok;
}

static bool write_file(rp_export *export, rp_export_format format, const request *r, rp_error *err)
{
    bool may_be_edited = (format == RP_EXPORT_CSV || format == RP_EXPORT_TILED) &&
                         !rp_path_is_stream(r->output) && rp_path_is_file(r->output) &&
                         !rp_cli_given("overwrite");
    return (!may_be_edited || expect_no_edits(export->level, r->output, err)) &&
           (rp_export_run(export, format, err) ||
            rp_fail_in(err, "%s", rp_path_is_stream(r->path) ? "stdin" : r->path)) &&
           rp_file_write(r->output, &export->bytes, err);
}

int main(int argc, char **argv)
{
    request r = {0};
    int format = -1;
    const rp_option options[] = {
        RP_OPT_CHOICE("format", &format, rp_export_format_names, "what to write"),
        RP_OPT_STRING("project", "DIR", &r.project, "with godot3 or godot4: a whole game, in this folder"),
        RP_OPT_STRING("audio", "FILE", &r.audio, "the song, in place of the one that the level names"),
        RP_OPT_OUTPUT(&r.output),
        RP_OPT_BASE(&r.base),
        RP_OPT_END};
    const rp_tool tool = {.name = "rp-export",
                          .usage = "--format FORMAT [options] [LEVEL]",
                          .purpose = "Write a level for an engine, an editor or a rhythm game.",
                          .example = "rp-export level.json --format godot4 --project game",
                          .options = options,
                          .max_files = 1};
    r.path = rp_cli_parse(&tool, argc, argv).items[0];
    bool needs_level = format != RP_EXPORT_UNREAL_STRUCT;
    if (needs_level)
        rp_cli_expect_input(r.path);
    if (format < 0)
        rp_cli_misuse("give --format, such as godot4, unreal, tiled or csv");
    if (r.project && (!godot_version(format) || r.output || !*r.project))
        rp_cli_misuse("--project takes a folder in place of -o, with --format godot3 or godot4");
    if (r.audio && rp_path_is_stream(r.audio))
        rp_cli_misuse("--audio must be a file, because the result names it");
    if (format == RP_EXPORT_UNREAL && r.output && strcasecmp(rp_path_extension(r.output), "json") == 0)
        format = RP_EXPORT_UNREAL_JSON;

    rp_error err = {0};
    rp_level level = rp_level_empty();
    rp_peaks peaks = {0};
    rp_export export = {.level = &level};
    bool ok = (!needs_level || read_level(&level, &r, &err)) &&
              (format != RP_EXPORT_TILED || find_waveform(&export, &peaks, &r, &err)) &&
              (r.project || !godot_version(format) ||
               provide_song(&level, godot_version(format), &r, &export.remarks, &err)) &&
              (r.project ? rp_godot_write_project(&export, godot_version(format), r.project,
                                                  rp_cli_given("overwrite"), &err)
                         : write_file(&export, format, &r, &err));
    for (const char *remark = NULL; ok && (remark = rp_remarks_next(&export.remarks, remark));)
        rp_cli_remark("%s", remark);
    rp_export_clear(&export);
    rp_peaks_clear(&peaks);
    rp_level_clear(&level);
    return rp_cli_finish(ok, &err);
}
