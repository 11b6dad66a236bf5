/* The analysis of a recording, for those who compare it with a level. */
#include "beat/beat.h"

#include "base/path.h"
#include "level/paths.h"
#include "sync/compare.h"
#include "sync/fingerprint.h"

#include <stdlib.h>
#include <string.h>

bool rp_beat_hear(rp_level *heard, rp_analysis *analysis, rp_input *sound, const rp_beat_config *config,
                  rp_error *err)
{
    rp_beat_config no_tempo = rp_beat_defaults();
    no_tempo.bpm = 0;
    rp_analysis_clear(analysis);
    return rp_beat_analyse(heard, sound, config ? config : &no_tempo, NULL, err) &&
           rp_analysis_load(analysis, heard, err);
}

bool rp_beat_renew_analysis(rp_analysis *analysis, const rp_level *level, rp_error *err)
{
    if ((analysis->fingerprint && rp_fingerprint_has_harmony(analysis->fingerprint)) || !level->audio.path ||
        !level->audio.sha256.hex[0])
        return true;
    char *file = rp_level_find_audio(level, err);
    if (!file)
        return false;
    rp_input input = {0};
    rp_digest digest;
    rp_level heard = rp_level_empty();
    bool ok = !rp_path_is_file(file) ||
              (rp_input_open(&input, file, err) && rp_digest_input(&input, &digest, err) &&
               (strcmp(digest.hex, level->audio.sha256.hex) != 0 ||
                (analysis->fingerprint ? rp_sync_renew_fingerprint(&analysis->fingerprint, &input, err)
                                       : rp_beat_hear(&heard, analysis, &input, NULL, err))));
    rp_level_clear(&heard);
    rp_input_close(&input);
    free(file);
    return ok;
}
