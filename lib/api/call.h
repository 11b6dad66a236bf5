/* call.h - what the calls of the installed interface share. Private. */
#ifndef RP_API_CALL_H
#define RP_API_CALL_H

#include "api/rptools.h"
#include "base/number.h"
#include "document/origin.h"

struct rptools_level {
    rp_level inner;
    struct {
        rp_origin
            *items; /* the text that it was loaded from, and each file that it was saved to, as it then was */
        size_t count, capacity;
    } origins;
    rp_text remarks;
};

/* A call runs in the C locale, as a tool does. One that changes a level works on a draft. */
typedef struct rp_call {
    locale_t host;
    rp_error err;
    rp_level draft;
    rp_text remarks; /* these go with the draft */
} rp_call;

rp_call rp_call_begin(void);
/* Each ends the call and clears the draft, and if `ok` is false, fills *error. */
bool rp_call_end(rp_call *call, bool ok, rptools_error *error);
/* If all went well, the draft takes the level's place. */
bool rp_call_end_change(rp_call *call, bool ok, rptools_level *level, rptools_error *error);
/* If all went well, the draft becomes a new level. `origin` may be NULL. */
rptools_level *rp_call_end_new(rp_call *call, bool ok, const rp_origin *origin, rptools_error *error);

#endif
