/* modes.h - rp-fracture's three modes, and the options that they share. Each exits on misuse. */
#ifndef RP_FRACTURE_MODES_H
#define RP_FRACTURE_MODES_H

#include "cli/options.h"

typedef enum format { FORMAT_UNSET = -1, FORMAT_JSON, FORMAT_TEXT, FORMAT_OBJ, FORMAT_GLB } format;

/* What was not given is NULL or FORMAT_UNSET. */
typedef struct settings {
    const char *level_path, *base;
    const char *output;
    int format;
    double fps;
} settings;

/* Writes a level's fight into it, or reports on the fight. */
bool bake_run(const settings *common, rp_error *err);
/* The referee, between standard input and standard output. */
bool stream_run(const settings *common, rp_error *err);
/* Cuts a model into shards, and lets them fall; or into limbs. */
bool shatter_run(const settings *common, rp_error *err);

/* The options of shattering, --mesh first. */
extern const rp_option shatter_options[];
/* Whether --mesh was given. Without it, any other of those is misuse. */
bool shatter_wanted(void);

#endif
