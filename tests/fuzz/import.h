/* import.h - the body of the fuzzer of each import format. */
#ifndef RP_TESTS_FUZZ_IMPORT_H
#define RP_TESTS_FUZZ_IMPORT_H

#include "charts/import.h"
#include "document/document.h"
#include "engines/export.h"
#include "fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>

/* What was imported must be a level that can be read again, and exporting it must not crash. */
static inline void rp_fuzz_use_level(const rp_level *level, rp_export_format format)
{
    rp_error err = {0};
    rp_text document = {0};
    rp_level again;
    rp_level_write(&document, level);
    if (!rp_level_parse(&again, rp_text_string(&document), document.length, &err)) {
        fprintf(stderr, "%s\n", err.message);
        abort();
    }
    rp_export export = {.level = &again};
    if (rp_level_duration_s(level) < 1000) /* long ones are slow, and no different */
        rp_export_run(&export, format, &err);
    rp_export_clear(&export);
    rp_level_clear(&again);
    rp_text_clear(&document);
}

/* The input's size picks the options, so that the seeds stay plain files. */
static inline int rp_fuzz_import(const uint8_t *data, size_t size, rp_import_format format)
{
    static const char into[] =
        "{\"format\": \"rp-level\", \"version\": 1, \"tempo\": [{\"beat\": 0, \"time\": 0, "
        "\"bpm\": 120}], \"events\": [{\"id\": \"a\", \"type\": \"hold\", \"beat\": 4}]}";
    rp_error err = {0};
    rp_level level = rp_level_empty();
    rp_import_config config = rp_import_defaults();
    config.format = size % 7 ? format : RP_IMPORT_BY_CONTENT;
    config.merges = size % 2 && rp_level_parse(&level, into, sizeof into - 1, &err);
    config.chart = size % 5 ? -1 : 1;
    config.snap_beats = size % 13 ? 0 : 0.25;
    rp_import import = {0};
    rp_text bytes = rp_fuzz_text(data, size);
    if (rp_import_run(&import, &level, &bytes, &config, &err))
        rp_fuzz_use_level(&level, (rp_export_format)(size % RP_EXPORT_UNREAL_STRUCT));
    rp_text_clear(&bytes);
    rp_import_clear(&import);
    rp_level_clear(&level);
    return 0;
}

#endif
