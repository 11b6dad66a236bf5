/* encode.h - sound for a browser or an engine, which must hear it at the same times as the tools do.
 * The same sound gives the same bytes. */
#ifndef RP_AUDIO_ENCODE_H
#define RP_AUDIO_ENCODE_H

#include "audio/clip.h"
#include "base/text.h"

/* Appends a small Ogg Vorbis file, fit for sound effects. The clip has one or two channels, at 8 to 48 kHz.
 */
bool rp_vorbis_encode(rp_text *out, const rp_clip *clip, rp_error *err);

typedef struct rp_portable_song {
    rp_text bytes;      /* a whole file; the caller clears it, after a failure too */
    const char *format; /* as in rp_audio_info */
    int rate_hz;
    bool is_converted;
} rp_portable_song;

/* The file as it is, if `formats` has its format and all decoders agree on its timing. Otherwise it is
 * converted to Vorbis. `formats` is NULL-terminated, and may have "Vorbis", "Opus" and "MP3". */
bool rp_song_portable(rp_portable_song *song, const char *path, const char *const *formats, rp_error *err);

#endif
