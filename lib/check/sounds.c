#include "check/sounds.h"

#include "base/json.h"
#include "base/path.h"
#include "level/level.h"
#include "level/paths.h"

#include <stdlib.h>

static bool check_file(rp_findings *findings, const rp_event *event, const char *path, rp_error *err)
{
    char *file = rp_level_find_file(findings->level, path, err);
    bool ok = file != NULL;
    if (ok && !rp_path_is_file(file)) {
        rp_finding finding = rp_finding_about(RP_CHECK_SOUND_MISSING, event);
        rp_text_printf(&finding.message, "its sound, %s, is not there", file);
        rp_fix_write_restore(&finding.fix, file);
        ok = rp_findings_add(findings, &finding, err);
    }
    free(file);
    return ok;
}

bool rp_check_sounds(rp_findings *findings, rp_error *err)
{
    const rp_level *level = findings->level;
    rp_value *checked_paths = rp_value_new(RP_VALUE_OBJECT);
    bool ok = checked_paths || rp_fail_memory(err);
    for (size_t i = 0; ok && i < level->events.count; i++) {
        const rp_event *event = &level->events.items[i];
        const char *path = rp_value_text(rp_event_member(level, event, "sound"));
        if (path && *path && !rp_object_get(checked_paths, path) &&
            rp_findings_want(findings, RP_CHECK_SOUND_MISSING, event))
            ok = rp_object_set(checked_paths, path, rp_value_of_bool(true), err) &&
                 check_file(findings, event, path, err);
    }
    rp_value_free(checked_paths);
    return ok;
}
