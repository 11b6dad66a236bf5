#include "base/text.h"
#include "beat/config.h"
#include "beat/taps.h"

#include <assert.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    rp_text text = {0};
    rp_text_add_bytes(&text, data, size);
    rp_error err = {0};
    rp_times taps = {0};
    if (rp_text_decode(&text, NULL, &err) && rp_taps_parse(&taps, rp_text_string(&text), &err)) {
        assert(taps.count >= RP_BEAT_MIN_TAPS);
        for (size_t i = 1; i < taps.count; i++)
            assert(taps.at_s[i] > taps.at_s[i - 1]);
    }
    rp_times_clear(&taps);
    rp_text_clear(&text);
    return 0;
}
