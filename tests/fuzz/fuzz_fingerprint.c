/* The input is two fingerprints, a line each. They are read and aligned, and a tempo map is carried across.
 */
#include "fuzz/fuzz.h"

#include "base/memory.h"
#include "retime/carry.h"
#include "sync/change.h"
#include "sync/compare.h"

#include <string.h>

static void carry_tempo(const rp_alignment *alignment)
{
    rp_error err;
    rp_tempo_map old = {0}, new = {0};
    double *added_beats = rp_alloc(alignment->excerpts.count, sizeof *added_beats, &err);
    if (added_beats && rp_tempo_set_constant(&old, 140, 0.3, 4, &err) &&
        !rp_tempo_carry(&new, &old, alignment, added_beats, &err))
        abort();
    rp_tempo_clear(&old);
    rp_tempo_clear(&new);
    free(added_beats);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    rp_text text = rp_fuzz_text(data, size), story = {0};
    char *newline = text.bytes ? strchr(text.bytes, '\n') : NULL;
    rp_analysis old = {.fingerprint = text.bytes}, new = {.fingerprint = newline ? newline + 1 : text.bytes};
    if (newline)
        *newline = '\0';
    rp_error err;
    rp_alignment alignment = {0};
    const rp_recording unknown = {0};
    if (text.bytes && rp_sync_align_analyses(&alignment, &old, &unknown, &new, &unknown, &err)) {
        rp_change_describe(&story, &alignment, rp_change_of(&alignment, RP_DEFAULT_TOLERANCE_MS));
        if (alignment.excerpts.count > 0)
            carry_tempo(&alignment);
    }
    rp_alignment_clear(&alignment);
    rp_text_clear(&story);
    rp_text_clear(&text);
    return 0;
}
