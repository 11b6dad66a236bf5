/* Any level that is read must be written as a document that reads back to the same bytes. */
#include "fuzz/fuzz.h"

#include "check/check.h"
#include "document/document.h"
#include "retime/retime.h"

#include <stdlib.h>
#include <string.h>

static void require_round_trip(const rp_level *level)
{
    rp_text first = {0}, second = {0};
    rp_level again;
    rp_error err;
    rp_level_write(&first, level);
    if (!rp_level_parse(&again, first.bytes, first.length, &err))
        abort();
    rp_level_write(&second, &again);
    if (strcmp(first.bytes, second.bytes) != 0)
        abort();
    rp_level_clear(&again);
    rp_text_clear(&first);
    rp_text_clear(&second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    rp_text text = rp_fuzz_text(data, size);
    rp_level level;
    rp_error err;
    if (rp_level_parse(&level, rp_text_string(&text), text.length, &err)) {
        require_round_trip(&level);
        rp_findings findings = {.level = &level};
        rp_check_document(&findings, RP_DEFAULT_TOLERANCE_MS, &err);
        rp_findings_clear(&findings);
        rp_retiming faster = rp_retiming_none();
        faster.speed = 800;
        if (rp_retime(&level, &faster, &err))
            require_round_trip(&level);
    }
    rp_level_clear(&level);
    rp_text_clear(&text);
    return 0;
}
