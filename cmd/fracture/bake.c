#include "fracture/modes.h"

#include "base/names.h"
#include "base/number.h"
#include "base/output.h"
#include "base/path.h"
#include "cli/report.h"
#include "document/document.h"
#include "fight/baked.h"

static void check_usage(const settings *common)
{
    static const char *const models[] = {"obj", "glb", "gltf", NULL};
    if (common->format == FORMAT_OBJ || common->format == FORMAT_GLB ||
        (common->output && rp_names_find(models, rp_path_extension(common->output)) >= 0))
        rp_cli_misuse("a level is not written as a model; to shatter one, give --mesh FILE");
}

static void remark_on(const rp_fight *fight)
{
    const rp_attack *first = NULL;
    size_t misses = 0;
    for (size_t i = 0; i < fight->attacks.count; i++)
        if (fight->attacks.items[i].outcome != RP_AIM_HITS && misses++ == 0)
            first = &fight->attacks.items[i];
    if (fight->attacks.count == 0)
        rp_cli_remark(
            "nothing strikes a boss: give shots or blocks a \"target\", or use rp-place --auto --boss");
    if (first)
        rp_cli_remark("%zu of %zu strikes miss, first %s at %s: %s", misses, fight->attacks.count,
                      fight->course.pieces.items[first->piece].id, rp_clock(first->time_s, 3).text,
                      rp_aiming_reason(first->outcome));
}

static bool bake(rp_level *level, const rp_fight *fight, double fps, rp_error *err)
{
    rp_trajectory *tracks = rp_flights_simulate(fight, fps, err);
    bool ok = tracks && rp_baked_store(level, fight, tracks, fps, err);
    rp_trajectories_free(tracks, fight->falls.count);
    if (ok)
        remark_on(fight);
    return ok;
}

bool bake_run(const settings *common, rp_error *err)
{
    const char *path = common->level_path, *base = common->base;
    bool reports = common->format == FORMAT_TEXT;
    check_usage(common);
    rp_cli_expect_input(path);
    rp_level level;
    if (!rp_level_load(&level, path, base, err))
        return false;
    rp_fight fight;
    rp_text text = {0};
    bool ok = (rp_fight_plan(&fight, &level, err) && (reports || bake(&level, &fight, common->fps, err))) ||
              rp_fail_in(err, "%s", rp_path_is_stream(path) ? "stdin" : path);
    if (ok && reports)
        rp_health_report(&text, &fight);
    rp_fight_clear(&fight);
    ok = ok && (reports ? rp_file_write(common->output, &text, err)
                        : rp_level_save(&level, common->output, base, err));
    rp_text_clear(&text);
    rp_level_clear(&level);
    return ok;
}
