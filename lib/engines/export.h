/* export.h - a level in the format of an engine, or in one of charts/formats.h. rp-export(1) has the details.
 */
#ifndef RP_ENGINES_EXPORT_H
#define RP_ENGINES_EXPORT_H

#include "charts/writer.h"

/* clang-format off */
#define RP_ENGINE_FORMATS(OUT) \
    OUT(GODOT3,        "godot3",        rp_godot3_write) \
    OUT(GODOT4,        "godot4",        rp_godot4_write) \
    OUT(COURSE,        "course",        rp_course_write) \
    OUT(GLB,           "glb",           rp_level_glb_write) \
    OUT(UNREAL,        "unreal",        rp_unreal_csv_write) \
    OUT(UNREAL_JSON,   "unreal-json",   rp_unreal_json_write) \
    OUT(UNREAL_STRUCT, "unreal-struct", rp_unreal_struct_write) \
    OUT(HTML,          "html",          rp_page_write)
/* clang-format on */
RP_ENGINE_FORMATS(RP_DECLARE_WRITER)

#define RP_EXPORT_ENUMERATOR(format, ...) RP_EXPORT_##format,
typedef enum rp_export_format {
    RP_CHART_FORMATS(RP_EXPORT_ENUMERATOR, RP_EXPORT_ENUMERATOR) RP_ENGINE_FORMATS(RP_EXPORT_ENUMERATOR)
} rp_export_format;
extern const char *const rp_export_format_names[];

/* Fills `bytes` and `remarks`, and touches no file. Messages do not name the level. */
bool rp_export_run(rp_export *export, rp_export_format format, rp_error *err);

#endif
