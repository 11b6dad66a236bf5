#include "fracture/modes.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/path.h"
#include "cli/report.h"
#include "debris/debris.h"
#include "fracture/results.h"
#include "level/bodies.h"
#include "model/inside.h"
#include "shatter/shatter.h"

#include <string.h>

static const char *const UP_AXES[] = {[RP_UP_Z] = "z", [RP_UP_Y] = "y", NULL};

static struct {
    const char *mesh, *impact, *report, *inside;
    rp_encoding encoding;
    long shards, seed;
    double focus, radius, density_kg_m3, mass_kg, units_per_metre;
    int up;
    bool limbs, no_simulate, no_collide;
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
    RP_OPT_FLAG("limbs", &given.limbs, "cut a skinned character at its joints, not into shards"),
    RP_OPT_STRING("inside", "LOOK", &given.inside, "of cut faces: #RRGGBB, or one of the model's materials"),
    RP_OPT_NUMBER("density", "KG/M3", &given.density_kg_m3, 1e-3, 1e6,
                  "what a cubic metre of the model weighs"),
    RP_OPT_NUMBER("mass", "KG", &given.mass_kg, 1e-9, 1e12, "what all of it weighs, in place of a density"),
    RP_OPT_NUMBER("units-per-metre", "N", &given.units_per_metre, 1e-3, 1e6, "the model's scale"),
    RP_OPT_CHOICE("up", &given.up, UP_AXES, "the model's upward axis"),
    RP_OPT_RESULT("report", "FILE", &given.report,
                  "also list the shards or limbs, with their masses, in FILE"),
    RP_OPT_INTEGER("shards", "N", &given.shards, 1, RP_SHATTER_MAX_SHARDS,
                   "how many; a few more where one falls apart"),
    RP_OPT_SEED(&given.seed),
    RP_OPT_STRING("impact", "X,Y,Z", &given.impact,
                  "make smaller shards near this point, and throw them from it"),
    RP_OPT_NUMBER("focus", "SHARE", &given.focus, 0, 1, "the share of the shards that gather at the impact"),
    RP_OPT_NUMBER("radius", "UNITS", &given.radius, 1e-9, 1e12, "how far from it; else a third of the model"),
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
    const char *stray = given.mesh ? NULL : first_given("limbs");
    if (stray)
        rp_cli_misuse("--%s needs --mesh FILE", stray);
    return given.mesh != NULL;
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

static void check_shared_usage(const settings *common)
{
    if (rp_cli_given("mass") && rp_cli_given("density"))
        rp_cli_misuse("give --mass or --density, not both");
    if (given.report && rp_path_is_stream(given.report) && rp_path_is_stream(common->output))
        rp_cli_misuse("the result and the report cannot both go to standard output; give -o FILE");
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
    check_shared_usage(common);
}

/* In kilograms for a cubed unit of the model. */
static double density_of(double volume)
{
    return isnan(given.mass_kg) ? given.density_kg_m3 / pow(given.units_per_metre, 3)
                                : given.mass_kg / volume;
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
    double density = density_of(j->solid.mass.volume);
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

static bool write_shards(const job *j, const char *output, format as, rp_error *err)
{
    rp_scene scene = {j->objects,      j->shards.count,       &j->model,
                      (rp_up)given.up, given.units_per_metre, &j->inside};
    return results_write(&(results){&scene, &j->solid.mass, NULL, given.mesh, output, given.report, as}, err);
}

static bool limbs_run(const settings *common, rp_error *err)
{
    format as = results_format(common, FORMAT_TEXT);
    const char *idle = rp_cli_given("fps") ? "fps" : first_given("shards");
    if (idle)
        rp_cli_misuse("--%s is for shards, and does not go with --limbs", idle);
    if (as == FORMAT_OBJ)
        rp_cli_misuse("an OBJ file cannot hold a skeleton; give -o OUT.glb");
    check_shared_usage(common);
    rp_cli_expect_input(given.mesh);
    rp_model model;
    if (!rp_model_read(&model, given.mesh, &given.encoding, err))
        return false;
    rp_limbs limbs;
    rp_material inside;

    bool ok =
        (rp_limbs_cut(&limbs, &model, err) &&
         ((as != FORMAT_GLB && !given.inside) || rp_inside_material(&inside, &model, given.inside, err))) ||
        rp_fail_in(err, "%s", rp_path_is_stream(given.mesh) ? "stdin" : given.mesh);
    double volume = 0;
    for (size_t i = 0; i < limbs.count; i++)
        volume += limbs.items[i].mass.volume;
    rp_character character = {&model,  &limbs,          density_of(volume),   RP_USUAL_HP,
                              &inside, (rp_up)given.up, given.units_per_metre};
    ok = ok &&
         results_write(&(results){NULL, NULL, &character, given.mesh, common->output, given.report, as}, err);

    rp_limbs_clear(&limbs);
    rp_model_clear(&model);
    return ok;
}

bool shatter_run(const settings *common, rp_error *err)
{
    if (given.limbs)
        return limbs_run(common, err);
    format as = results_format(common, FORMAT_OBJ);
    bool animated = as == FORMAT_GLB && !given.no_simulate;
    check_usage(common, animated);
    rp_shatter_config config = {.count = (size_t)given.shards, .seed = (uint64_t)given.seed};
    if (given.impact) {
        config.impact = parse_point(given.impact);
        config.focus = given.focus;
        config.radius = isnan(given.radius) ? 0 : given.radius;
    }
    rp_cli_expect_input(given.mesh);

    job j = {0};
    bool ok = cut(&j, &config, err) && (!animated || simulate(&j, &config, common->fps, err)) &&
              make_objects(&j, err) && write_shards(&j, common->output, as, err);
    rp_trajectories_free(j.tracks, j.shards.count);
    free(j.objects);
    free(j.names);
    rp_lumps_clear(&j.shards);
    rp_solid_clear(&j.solid);
    rp_model_clear(&j.model);
    return ok;
}
