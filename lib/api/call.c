#include "api/call.h"

#include "base/memory.h"

#include <stdio.h>

rp_call rp_call_begin(void)
{
    return (rp_call){.host = rp_locale_enter_c(), .draft = rp_level_empty()};
}

bool rp_call_end(rp_call *call, bool ok, rptools_error *error)
{
    if (!ok)
        snprintf(error->message, sizeof error->message, "%s", call->err.message);
    rp_level_clear(&call->draft);
    rp_text_clear(&call->remarks);
    rp_locale_leave_c(call->host);
    return ok;
}

bool rp_call_end_change(rp_call *call, bool ok, rptools_level *level, rptools_error *error)
{
    if (ok) {
        rp_level_clear(&level->inner);
        rp_text_clear(&level->remarks);
        level->inner = call->draft;
        level->remarks = call->remarks;
        *call = (rp_call){.host = call->host};
    }
    return rp_call_end(call, ok, error);
}

rptools_level *rp_call_end_new(rp_call *call, bool ok, const rp_origin *origin, rptools_error *error)
{
    rptools_level *level = ok ? rp_alloc(1, sizeof *level, &call->err) : NULL;
    ok = level && (!origin || RP_APPEND(&level->origins, *origin, &call->err));
    if (rp_call_end_change(call, ok, level, error))
        return level;
    free(level);
    return NULL;
}
