/* rp-fracture - damage, break and shatter bodies. */
#include "cli/report.h"
#include "fracture/modes.h"
#include "level/fracture.h"

int main(int argc, char **argv)
{
    static const char *const formats[] = {"json", "text", "obj", "glb", NULL};
    settings common = {.format = FORMAT_UNSET, .fps = RP_FRACTURE_MAX_FPS};
    bool streams = false;
    const rp_option options[] = {
        RP_OPT_OUTPUT(&common.output),
        RP_OPT_CHOICE("format", &common.format, formats, "text is a report; obj and glb need --mesh"),
        RP_OPT_NUMBER("fps", "N", &common.fps, RP_FRACTURE_MIN_FPS, RP_FRACTURE_MAX_FPS,
                      "frames a second of debris"),
        RP_OPT_BASE(&common.base),
        RP_OPT_FLAG("stream", &streams, "be the referee: answer JSON lines about hits and a match"),
        RP_OPT_HEADING("Cutting a model"),
        RP_OPT_GROUP(shatter_options),
        RP_OPT_END};
    const rp_tool tool = {.name = "rp-fracture",
                          .usage = "[LEVEL] [options]\n"
                                   "--stream LEVEL\n"
                                   "--mesh FILE --shards N [options] -o OUT.obj|OUT.glb\n"
                                   "--mesh FILE --limbs [options] -o OUT.glb",
                          .purpose =
                              "Bake a level's hits, breaks and debris, referee a match, or cut up a model.",
                          .example = "rp-fracture level.json -o level.json",
                          .options = options,
                          .max_files = 1};
    common.level_path = rp_cli_parse(&tool, argc, argv).items[0];
    bool shatters = shatter_wanted();
    if (shatters && (streams || common.level_path || common.base))
        rp_cli_misuse("--mesh takes no level, --base or --stream");

    rp_error err = {0};
    return rp_cli_finish((shatters ? shatter_run : streams ? stream_run : bake_run)(&common, &err), &err);
}
