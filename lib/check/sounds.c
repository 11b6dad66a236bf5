/* sound-missing: one finding for each file, on the first event that names it. */
#include "check/checks.h"

#include "base/index.h"
#include "base/path.h"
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

bool rp_check_sounds(rp_checking *checking, rp_error *err)
{
    const rp_level *level = checking->level;
    rp_index seen = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < level->events.count; i++) {
        const rp_event *event = &level->events.items[i];
        const char *path = rp_event_traits(level, event).sound.path;
        if (path && *path && !rp_index_has(&seen, path) &&
            rp_findings_want(checking->findings, RP_CHECK_SOUND_MISSING, event))
            ok = rp_index_put(&seen, path, 0, err) && check_file(checking->findings, event, path, err);
    }
    rp_index_clear(&seen);
    return ok;
}
