#include "fracture/results.h"

#include "base/memory.h"
#include "base/names.h"
#include "base/output.h"
#include "base/path.h"
#include "cli/report.h"

#include <string.h>
#include <unistd.h>

static const char *const EXTENSIONS[] = {
    [FORMAT_JSON] = "json", [FORMAT_TEXT] = "txt", [FORMAT_OBJ] = "obj", [FORMAT_GLB] = "glb", NULL};

format results_format(const settings *common, format usual)
{
    bool is_stream = rp_path_is_stream(common->output);
    const char *extension = is_stream ? "" : rp_path_extension(common->output);
    int choice = common->format != FORMAT_UNSET ? common->format
                 : *extension                   ? rp_names_find(EXTENSIONS, extension)
                                                : (int)usual;
    if (choice < 0)
        rp_cli_misuse("cannot write %s: end its name in %s.glb, or give --format", common->output,
                      usual == FORMAT_OBJ ? ".obj or " : "");
    if (choice == FORMAT_GLB && is_stream && isatty(STDOUT_FILENO))
        rp_cli_misuse("a GLB is not for a terminal; give -o OUT.glb");
    return (format)choice;
}

/* Appends one name of a model's mtllib, as seen from the folder `to`. */
static bool add_material_file(rp_text *names, const char *name, const char *from, const char *to,
                              rp_error *err)
{
    char *path = rp_path_join(from, name, err);
    char *way = !path ? NULL : *name == '/' ? rp_strdup(name, err) : rp_path_relative(to, path, err);
    bool ok = way != NULL;
    if (ok)
        rp_text_printf(names, "%s%s", names->length ? " " : "", way);
    free(way);
    free(path);
    return ok;
}

/* An mtllib is relative to its OBJ file. */
static bool rebase_material_file(rp_text *names, const results *r, rp_error *err)
{
    const char *own = r->scene->look->material_file;
    if (!own || rp_path_is_stream(r->source) || rp_path_is_stream(r->output)) {
        rp_text_add(names, own ? own : "");
        return rp_text_ok(names, err);
    }
    char *from = rp_path_folder(r->source, err), *to = from ? rp_path_folder(r->output, err) : NULL;
    char *list = to ? rp_strdup(own, err) : NULL;
    bool ok = list != NULL;
    for (char *rest = list; ok && *rest;)
        ok = add_material_file(names, rp_mtllib_next(&rest), from, to, err);
    free(from);
    free(to);
    free(list);
    return ok && rp_text_ok(names, err);
}

static bool has_files_beside(const results *r)
{
    return r->as == FORMAT_OBJ && !rp_path_is_stream(r->output) && !rp_path_is_special(r->output);
}

/* Their names go on from the whole of the OBJ file's, so that they are none of the artist's. */
static bool write_beside(const void *context, const char *ending, const rp_text *bytes, rp_error *err)
{
    const results *r = context;
    char *path = rp_format(err, "%s%s", r->output, ending);
    rp_output file = {0};
    bool ok = path && rp_output_stage(&file, path, bytes, err) && rp_output_commit(&file, err);
    rp_output_discard(&file);
    free(path);
    return ok;
}

static bool write_obj(const results *r, FILE *stream, rp_error *err)
{
    rp_text theirs = {0};
    bool ok = rebase_material_file(&theirs, r, err) &&
              rp_scene_write_obj(r->scene, theirs.length ? theirs.bytes : NULL,
                                 has_files_beside(r) ? rp_path_name(r->output) : NULL, stream, err);
    rp_text_clear(&theirs);
    return ok;
}

static bool write_as(const results *r, format as, rp_output *output, const char *path, rp_error *err)
{
    if (!rp_output_open(output, path, err))
        return false;
    FILE *stream = output->stream;
    if (r->character)
        return (as == FORMAT_GLB    ? rp_character_write_glb
                : as == FORMAT_JSON ? rp_character_report_json
                                    : rp_character_report_text)(r->character, stream, err);
    if (as == FORMAT_OBJ || as == FORMAT_GLB)
        return as == FORMAT_OBJ ? write_obj(r, stream, err) : rp_scene_write_glb(r->scene, stream, err);
    return (as == FORMAT_JSON ? rp_scene_report_json : rp_scene_report_text)(r->scene, r->whole, stream, err);
}

static void remark_on_losses(const results *r)
{
    const rp_model *model = r->character ? r->character->model : r->scene->look;
    if (model->lost_count > 0 && (r->as == FORMAT_GLB || (has_files_beside(r) && !model->material_file)))
        rp_cli_remark("left out %zu file%s of the model's look%s %s", model->lost_count,
                      model->lost_count == 1 ? "" : "s", model->lost_count == 1 ? ":" : ", first",
                      model->first_lost);
}

/* The output is put in place last, and the others only if it was written. */
bool results_write(const results *r, rp_error *err)
{
    rp_output output = {0}, report = {0};
    bool ok = write_as(r, r->as, &output, r->output, err);
    if (ok && fflush(output.stream) == 0 && !ferror(output.stream)) {
        bool is_json = r->report && rp_names_find(EXTENSIONS, rp_path_extension(r->report)) == FORMAT_JSON;
        ok = (!r->report || write_as(r, is_json ? FORMAT_JSON : FORMAT_TEXT, &report, r->report, err)) &&
             (!has_files_beside(r) ||
              rp_scene_write_mtl(r->scene, rp_path_name(r->output), write_beside, r, err)) &&
             (!r->report || rp_output_commit(&report, err));
    }
    ok = ok && rp_output_commit(&output, err);
    rp_output_discard(&output);
    rp_output_discard(&report);
    if (ok)
        remark_on_losses(r);
    return ok;
}
