#include "sync/compare.h"

#include "base/escape.h"
#include "base/path.h"
#include "sync/change.h"

#include <string.h>

static bool refuse(const char *level_path, const rp_input *sound, const rp_alignment *alignment,
                   rp_change change, rp_error *err)
{
    rp_text text = {0};
    if (alignment)
        rp_change_describe(&text, alignment, change);
    else
        rp_text_add(&text, "is not the file that the level was made for");
    if (change == RP_CHANGE_DIFFERENT) {
        rp_text_add(&text, "; " RP_OTHER_SONG_ADVICE);
    } else {
        rp_text_add(&text, "; repair the level first: rp-respeed ");
        level_path = rp_path_is_stream(level_path) ? "LEVEL" : level_path;
        rp_escape_shell_path(&text, level_path);
        rp_text_add(&text, " --audio ");
        rp_escape_shell_path(&text, sound->path ? sound->path : "FILE");
        rp_text_add(&text, " -o ");
        rp_escape_shell_path(&text, level_path);
    }
    if (rp_text_ok(&text, err))
        rp_error_set(err, "%s: %s", sound->name, rp_text_string(&text));
    rp_text_clear(&text);
    return false;
}

bool rp_sync_expect_unchanged(const rp_level *level, const char *level_path, rp_input *sound, rp_error *err)
{
    const char *fingerprint = level->analysis.fingerprint;
    rp_digest digest;
    if (!fingerprint && !level->audio.sha256.hex[0])
        return true;
    if (!rp_input_spool(sound, err) || !rp_digest_input(sound, &digest, err))
        return false;
    if (strcmp(digest.hex, level->audio.sha256.hex) == 0)
        return true;
    if (!fingerprint)
        return refuse(level_path, sound, NULL, RP_CHANGE_NONE, err);
    rp_alignment alignment;
    if (!rp_sync_compare(&alignment, sound, fingerprint, &level->audio, err))
        return false;
    rp_change change = rp_change_of(&alignment, RP_DEFAULT_TOLERANCE_MS);
    bool ok = change == RP_CHANGE_NONE || refuse(level_path, sound, &alignment, change, err);
    rp_alignment_clear(&alignment);
    return ok;
}
