#include "fracture/modes.h"

#include "base/memory.h"
#include "base/names.h"
#include "base/number.h"
#include "base/output.h"
#include "base/path.h"
#include "cli/report.h"
#include "debris/debris.h"
#include "model/inside.h"
#include "model/scene.h"
#include "shatter/shatter.h"

#include <string.h>
#include <unistd.h>

static const char *const EXTENSIONS[] = {
    [FORMAT_JSON] = "json", [FORMAT_TEXT] = "txt", [FORMAT_OBJ] = "obj", [FORMAT_GLB] = "glb", NULL};
static const char *const UP_AXES[] = {[RP_UP_Z] = "z", [RP_UP_Y] = "y", NULL};

static struct {
    const char *mesh, *impact, *report, *inside;
    rp_encoding encoding;
    long shards, seed;
    double focus, radius, density_kg_m3, mass_kg, units_per_metre;
    int up;
    bool no_simulate, no_collide;
    double speed_m_s, duration_s, gravity_m_s2, ground, friction, bounce;
} given = {.shards = 30,
           .focus = 0.7,
           .radius = NAN,
           .density_kg_m3 = 1000,
           .mass_kg = NAN,
           .units_per_metre = 1,
           .up = RP_UP_Y,
           .speed_m_s = 2,
           .duration_s = 5,
           .gravity_m_s2 = 9.81,
           .ground = NAN,
           .friction = 0.6,
           .bounce = 0.3};

const rp_option shatter_options[] = {
    RP_OPT_STRING("mesh", "FILE", &given.mesh, "the model: glTF, GLB, FBX, STL or OBJ"),
    RP_OPT_ENCODING(&given.encoding.name, "--mesh"),
    RP_OPT_INTEGER("shards", "N", &given.shards, 1, RP_SHATTER_MAX_SHARDS,
                   "how many; a few more where one falls apart"),
    RP_OPT_SEED(&given.seed),
    RP_OPT_STRING("inside", "LOOK", &given.inside, "of cut faces: #RRGGBB, or one of the model's materials"),
    RP_OPT_STRING("impact", "X,Y,Z", &given.impact,
                  "make smaller shards near this point, and throw them from it"),
    RP_OPT_NUMBER("focus", "SHARE", &given.focus, 0, 1, "the share of the shards that gather at the impact"),
    RP_OPT_NUMBER("radius", "UNITS", &given.radius, 1e-9, 1e12, "how far from it; else a third of the model"),
    RP_OPT_NUMBER("density", "KG/M3", &given.density_kg_m3, 1e-3, 1e6,
                  "what a cubic metre of the model weighs"),
    RP_OPT_NUMBER("mass", "KG", &given.mass_kg, 1e-9, 1e12, "what all of it weighs, in place of a density"),
    RP_OPT_NUMBER("units-per-metre", "N", &given.units_per_metre, 1e-3, 1e6, "the model's scale"),
    RP_OPT_CHOICE("up", &given.up, UP_AXES, "the model's upward axis"),
    RP_OPT_RESULT("report", "FILE", &given.report, "also list each shard's mass, centre and inertia in FILE"),
    RP_OPT_FLAG("no-simulate", &given.no_simulate, "write a GLB without the animation"),
    RP_OPT_NUMBER("speed", "M/S", &given.speed_m_s, 0, 1000, "how fast the shards fly apart"),
    RP_OPT_SECONDS("duration", &given.duration_s, 0, RP_DEBRIS_MAX_DURATION_S,
                   "the longest that they are followed"),
    RP_OPT_NUMBER("gravity", "M/S2", &given.gravity_m_s2, 0, 1000, "how fast they gain speed as they fall"),
    RP_OPT_NUMBER("ground", "UNITS", &given.ground, -1e12, 1e12, "its height; else the model's lowest point"),
    RP_OPT_NUMBER("friction", "N", &given.friction, 0, 10, "0 for ice, 1 for rubber"),
    RP_OPT_NUMBER("bounce", "SHARE", &given.bounce, 0, 1,
                  "the share of its speed that the ground gives back"),
    RP_OPT_FLAG("no-collide", &given.no_collide, "let shards pass through each other, which is faster"),
    RP_OPT_END};

/* The options from this one on shape the animation. */
static const char FIRST_MOTION_OPTION[] = "speed";

/* The name of the first option on the command line among `from` and those after it, or NULL. */
static const char *first_given(const char *from)
{
    const rp_option *option = shatter_options;
    while (strcmp(option->name, from) != 0)
        option++;
    while (option->kind != RP_OPTION_END && !rp_cli_given(option->name))
        option++;
    return option->name;
}

bool shatter_wanted(void)
{
    const char *stray = given.mesh ? NULL : first_given("shards");
    if (stray)
        rp_cli_misuse("--%s needs --mesh FILE", stray);
    return given.mesh != NULL;
}

static format choose_format(const settings *common)
{
    if (common->format != FORMAT_UNSET)
        return (format)common->format;
    const char *extension = rp_path_is_stream(common->output) ? "" : rp_path_extension(common->output);
    int choice = *extension ? rp_names_find(EXTENSIONS, extension) : FORMAT_OBJ;
    if (choice < 0)
        rp_cli_misuse("cannot write %s: end its name in .obj or .glb, or give --format", common->output);
    return (format)choice;
}

static rp_vec3 parse_point(const char *text)
{
    double values[3];
    const char *rest = text;
    for (int i = 0; i < 3; i++) {
        char number[64];
        rp_error err;
        size_t length = strcspn(rest, ",");
        snprintf(number, sizeof number, "%.*s", (int)length, rest);
        if (length >= sizeof number || (rest[length] == ',') != (i < 2) ||
            !rp_number_parse(number, &values[i], &err) || fabs(values[i]) > RP_MODEL_MAX_COORDINATE)
            rp_cli_misuse("--impact is \"%s\", expected three numbers in the model's units, as in 0,1.5,0",
                          text);
        rest += length + (i < 2);
    }
    return rp_vec3_of(values);
}

static void check_usage(const settings *common, bool animated)
{
    const char *idle = animated ? NULL : rp_cli_given("fps") ? "fps" : first_given(FIRST_MOTION_OPTION);
    if (idle)
        rp_cli_misuse("--%s shapes the animation, which needs -o OUT.glb and no --no-simulate", idle);
    if (animated && given.shards > RP_DEBRIS_MAX_PIECES)
        rp_cli_misuse("at most %d shards can be animated; give fewer, or --no-simulate",
                      RP_DEBRIS_MAX_PIECES);
    if (!given.impact && (rp_cli_given("focus") || rp_cli_given("radius")))
        rp_cli_misuse("--focus and --radius need --impact X,Y,Z");
    if (rp_cli_given("mass") && rp_cli_given("density"))
        rp_cli_misuse("give --mass or --density, not both");
    if (given.report && rp_path_is_stream(given.report) && rp_path_is_stream(common->output))
        rp_cli_misuse("the shards and the report cannot both go to standard output; give -o FILE");
}

typedef struct job {
    rp_model model;
    rp_material inside;
    rp_solid solid;
    rp_lumps shards;
    rp_trajectory *tracks; /* NULL without the animation */
    rp_scene_object *objects;
    char (*names)[32];
} job;

static bool make_solid(job *j, rp_error *err)
{
    bool *is_clear = rp_alloc(j->model.material_count, sizeof *is_clear, err);
    for (size_t i = 0; is_clear && i < j->model.material_count; i++)
        is_clear[i] = rp_material_is_clear(&j->model.materials[i]);
    rp_mesh mesh = {0};
    bool ok = is_clear && rp_model_merge(&mesh, &j->model, RP_AFFINE_IDENTITY, err) &&
              rp_solid_make_with_clear(&j->solid, &mesh, is_clear, err);
    rp_mesh_clear(&mesh);
    free(is_clear);
    return ok;
}

static bool cut(job *j, const rp_shatter_config *config, rp_error *err)
{
    if (!rp_model_read(&j->model, given.mesh, &given.encoding, err))
        return false;
    if (!rp_inside_material(&j->inside, &j->model, given.inside, err) || !make_solid(j, err) ||
        !rp_shatter(&j->shards, &j->solid, config, err))
        return rp_fail_in(err, "%s", rp_path_is_stream(given.mesh) ? "stdin" : given.mesh);
    double density = isnan(given.mass_kg) ? given.density_kg_m3 / pow(given.units_per_metre, 3)
                                          : given.mass_kg / j->solid.mass.volume;
    for (rp_lump *shard = j->shards.items; shard < j->shards.items + j->shards.count; shard++)
        shard->mass = rp_mass_weighing(shard->mass, density * shard->mass.volume);
    return true;
}

static bool simulate(job *j, const rp_shatter_config *cutting, double fps, rp_error *err)
{
    rp_up up = (rp_up)given.up;
    double lowest = rp_vec3_dot(rp_solid_bounds(&j->solid).low, rp_vec3_up(up));
    rp_debris_config world = {.units_per_metre = given.units_per_metre,
                              .up = up,
                              .gravity_m_s2 = given.gravity_m_s2,
                              .ground = isnan(given.ground) ? lowest : given.ground,
                              .friction = given.friction,
                              .bounce = given.bounce,
                              .collide = !given.no_collide,
                              .fps = fps,
                              .duration_s = given.duration_s};
    rp_burst burst = {given.impact ? cutting->impact : j->solid.mass.centre, given.speed_m_s, cutting->seed};
    j->tracks = rp_alloc(j->shards.count, sizeof *j->tracks, err);
    return j->tracks && rp_burst_simulate(j->tracks, &j->shards, &burst, &world, err);
}

static bool make_objects(job *j, rp_error *err)
{
    j->objects = rp_alloc(j->shards.count, sizeof *j->objects, err);
    j->names = j->objects ? rp_alloc(j->shards.count, sizeof *j->names, err) : NULL;
    for (size_t i = 0; j->names && i < j->shards.count; i++) {
        const rp_lump *shard = &j->shards.items[i];
        snprintf(j->names[i], sizeof j->names[i], "shard_%zu", i);
        j->objects[i] = (rp_scene_object){j->names[i], &shard->mesh, shard->mass.centre,
                                          j->tracks ? &j->tracks[i] : NULL, &shard->mass};
    }
    return j->names != NULL;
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
static bool rebase_material_file(rp_model *model, const char *output, rp_error *err)
{
    if (!model->material_file || rp_path_is_stream(given.mesh) || rp_path_is_stream(output))
        return true;
    char *from = rp_path_folder(given.mesh, err), *to = from ? rp_path_folder(output, err) : NULL;
    rp_text names = {0};
    bool ok = to != NULL;
    for (char *rest = model->material_file; ok && *rest;)
        ok = add_material_file(&names, rp_mtllib_next(&rest), from, to, err);
    free(model->material_file);
    model->material_file = ok ? rp_text_take(&names, err) : NULL;
    rp_text_clear(&names);
    free(from);
    free(to);
    return model->material_file != NULL;
}

static bool write_as(const job *j, format as, rp_output *output, const char *path, rp_error *err)
{
    rp_scene scene = {j->objects,      j->shards.count,       &j->model,
                      (rp_up)given.up, given.units_per_metre, &j->inside};
    if (!rp_output_open(output, path, err))
        return false;
    if (as == FORMAT_OBJ)
        return rp_scene_write_obj(&scene, output->stream, err);
    if (as == FORMAT_GLB)
        return rp_scene_write_glb(&scene, output->stream, err);
    return (as == FORMAT_JSON ? rp_scene_report_json : rp_scene_report_text)(&scene, &j->solid.mass,
                                                                             output->stream, err);
}

/* The shards are put in place last, and the report only if they were written, so that a failure leaves both
 * old files. */
static bool write_results(const job *j, format as, const char *path, rp_error *err)
{
    rp_output shards = {0}, report = {0};
    bool ok = write_as(j, as, &shards, path, err);
    if (ok && given.report && fflush(shards.stream) == 0 && !ferror(shards.stream)) {
        bool is_json = rp_names_find(EXTENSIONS, rp_path_extension(given.report)) == FORMAT_JSON;
        ok = write_as(j, is_json ? FORMAT_JSON : FORMAT_TEXT, &report, given.report, err) &&
             rp_output_commit(&report, err);
    }
    ok = ok && rp_output_commit(&shards, err);
    rp_output_discard(&shards);
    rp_output_discard(&report);
    return ok;
}

bool shatter_run(const settings *common, rp_error *err)
{
    format as = choose_format(common);
    bool animated = as == FORMAT_GLB && !given.no_simulate;
    check_usage(common, animated);
    if (as == FORMAT_GLB && rp_path_is_stream(common->output) && isatty(STDOUT_FILENO))
        rp_cli_misuse("a GLB is not for a terminal; give -o OUT.glb");
    rp_shatter_config config = {.count = (size_t)given.shards, .seed = (uint64_t)given.seed};
    if (given.impact) {
        config.impact = parse_point(given.impact);
        config.focus = given.focus;
        config.radius = isnan(given.radius) ? 0 : given.radius;
    }
    rp_cli_expect_input(given.mesh);

    job j = {0};
    bool ok = cut(&j, &config, err) && (!animated || simulate(&j, &config, common->fps, err)) &&
              make_objects(&j, err) && rebase_material_file(&j.model, common->output, err) &&
              write_results(&j, as, common->output, err);
    rp_trajectories_free(j.tracks, j.shards.count);
    free(j.objects);
    free(j.names);
    rp_lumps_clear(&j.shards);
    rp_solid_clear(&j.solid);
    rp_model_clear(&j.model);
    return ok;
}
