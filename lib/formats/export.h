/* export.h - a level in the format of another tool or an engine. rp-export(1) has the details. */
#ifndef RP_FORMATS_EXPORT_H
#define RP_FORMATS_EXPORT_H

#include "audio/peaks.h"
#include "formats/remarks.h"
#include "level/level.h"

#define RP_MAX_EXPORTED_BEATS 250000 /* in StepMania, MIDI and Tiled, where empty beats take room too */

typedef enum rp_export_format {
    RP_EXPORT_OSU,
    RP_EXPORT_SM,
    RP_EXPORT_SSC,
    RP_EXPORT_MIDI,
    RP_EXPORT_AUDACITY,
    RP_EXPORT_CSV,
    RP_EXPORT_TILED,
    RP_EXPORT_GODOT3,
    RP_EXPORT_GODOT4,
    RP_EXPORT_COURSE,
    RP_EXPORT_UNREAL,
    RP_EXPORT_UNREAL_JSON,
    RP_EXPORT_UNREAL_STRUCT
} rp_export_format;
extern const char *const rp_export_format_names[];

/* Set the first three members and zero the rest. */
typedef struct rp_export {
    rp_export_format format;
    const rp_level *level; /* settled; its paths are written as they are */
    const rp_peaks *peaks; /* the waveform of a Tiled map, or NULL */

    rp_text bytes;
    rp_remarks remarks;
} rp_export;

/* Fills `bytes` and `remarks`. Messages do not name the level. */
bool rp_export_run(rp_export *export, rp_error *err);
void rp_export_clear(rp_export *export);

#endif
