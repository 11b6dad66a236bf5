#include "beat/stem.h"

#include "audio/convert.h"
#include "base/memory.h"
#include "base/number.h"
#include "beat/features.h"

#include <math.h>

static const double BLEED_LOUDNESS = 0.12; /* of the stem's own level: below it, other instruments leak in */
static const double NOTE_HEAD_S = 0.1;
static const double SAME_LENGTH_S = 0.1;
static const double SAME_ONSET_S = 0.03;
static const double LEAST_EXCESS = 0.15; /* over chance, in the share of its onsets that the song has too */
enum { ENOUGH_TO_JUDGE = 20 };

static bool feed(void *extractor, const rp_mono_block *block, rp_error *err)
{
    return rp_extractor_feed(extractor, block->samples, block->count, err);
}

static bool listen(rp_features *features, double *duration_s, const char *path, rp_error *err)
{
    rp_audio *audio = rp_audio_open(path, err);
    rp_extractor *extractor = audio ? rp_extractor_new(err) : NULL;
    bool ok = extractor && rp_mono_stream(audio, RP_EXTRACTOR_RATE_HZ, feed, extractor, err) &&
              rp_extractor_finish(extractor, false, features, err);
    *duration_s = ok ? (double)rp_audio_frames_read(audio) / rp_audio_get_info(audio)->rate_hz : 0;
    rp_extractor_free(extractor);
    rp_audio_close(audio);
    return ok;
}

/* A stem of another length may have lost only its silent end, or it may start elsewhere. */
static bool lines_up(const rp_stem_note *notes, size_t count, double duration_s, const rp_level *level)
{
    const rp_analysis *song = &level->analysis;
    if (fabs(duration_s - level->audio.duration_s) < SAME_LENGTH_S)
        return true;
    if (!song->onsets.count || notes[count - 1].time_s > level->audio.duration_s)
        return false;
    double shared = 0;
    for (size_t i = 0; i < count; i++)
        shared +=
            fabs(rp_analysis_nearest_onset(song, notes[i].time_s)->time_s - notes[i].time_s) < SAME_ONSET_S;
    double chance = fmin(1, 2 * SAME_ONSET_S * (double)song->onsets.count / level->audio.duration_s);
    return count < ENOUGH_TO_JUDGE || shared / (double)count >= chance + LEAST_EXCESS * (1 - chance);
}

static rp_stem_note note_of(const rp_onset *onset, rp_role role)
{
    rp_stem_note note = {.time_s = onset->time_s, .beat = NAN, .role = role, .strength = onset->strength};
    if (role == RP_ROLE_BASS) {
        note.length_s = fmax(onset->bass_s, onset->sustain_s);
    } else if (role != RP_ROLE_DRUMS) {
        note.pitch = onset->pitch;
        note.length_s = fmax(onset->length_s, onset->sustain_s);
    }
    return note;
}

bool rp_stem_hear(rp_stems *notes, const rp_level *level, rp_role role, const char *path, rp_error *err)
{
    rp_features features = {0};
    rp_analysis heard = {0};
    double duration_s;
    size_t first = notes->count;
    bool ok = listen(&features, &duration_s, path, err) && rp_onsets_find(&heard, &features, err);
    for (size_t i = 0; ok && features.first_sound_s < features.last_sound_s && i < heard.onsets.count; i++) {
        const rp_onset *onset = &heard.onsets.items[i];
        if (rp_curve_mean(&features.loudness, onset->time_s, onset->time_s + NOTE_HEAD_S) >= BLEED_LOUDNESS)
            ok = RP_APPEND(notes, note_of(onset, role), err);
    }
    rp_analysis_clear(&heard);
    rp_features_clear(&features);
    return ok &&
           (notes->count == first ||
            lines_up(notes->items + first, notes->count - first, duration_s, level) ||
            rp_fail(err,
                    "%s: its notes do not line up with the song's, and it lasts %s where that lasts %s: "
                    "export both from the same start",
                    path, rp_clock(duration_s, 1).text, rp_clock(level->audio.duration_s, 1).text));
}
