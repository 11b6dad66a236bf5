#include "check/spelling.h"

#include "base/names.h"

#include <math.h>
#include <string.h>

bool rp_check_spelling(rp_findings *findings, rp_error *err)
{
    static const char *const names[] = {"audio", "tempo", "runner", "events", NULL};
    const char *key;
    json_t *value;
    json_object_foreach (findings->level->members, key, value)
        for (const char *const *name = names; *name; name++) {
            if (!rp_names_alike(key, *name))
                continue;
            rp_finding finding = rp_finding_at(RP_CHECK_MISSPELT, NAN);
            rp_text_printf(&finding.message, "%s is ignored; is it \"%s\"?", key, *name);
            if (!rp_findings_add(findings, &finding, err))
                return false;
        }
    return true;
}
