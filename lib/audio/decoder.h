/* decoder.h - what the reader asks of libmpg123, libsndfile and FFmpeg. Private. */
#ifndef RP_AUDIO_DECODER_H
#define RP_AUDIO_DECODER_H

#include "audio/audio.h"
#include "audio/source.h"

typedef struct rp_decoder rp_decoder;
struct rp_decoder {
    /* Each gives at least one frame, or none at the end. read_s16 is a short cut, and may be NULL. */
    bool (*read)(rp_decoder *decoder, float *samples, size_t max_frames, size_t *frames, rp_error *err);
    bool (*read_s16)(rp_decoder *decoder, int16_t *samples, size_t max_frames, size_t *frames, rp_error *err);
    void (*close)(rp_decoder *decoder);
    bool holds_integers;
    bool declines; /* the file is not one for this library */
};

/* Borrows the source and, unless it declines, fills all of *info but the name. The caller closes *decoder,
 * even after a failure. */
typedef bool rp_decoder_opener(rp_decoder **decoder, rp_source *source, rp_audio_info *info, rp_error *err);
rp_decoder_opener rp_mpeg_open, rp_sndfile_open, rp_vorbis_wav_open, rp_ffmpeg_open;

/* Whether an MPEG audio frame opens the range, but for padding. */
bool rp_mpeg_is_at_start(rp_source *source);

/* Checks that the Ogg stream at `start` has all its pages, and selects it. Gives the offset of the stream
 * chained to it, or the file's size if there is none, or `start` if several are interleaved. */
bool rp_ogg_select_link(rp_source *source, int64_t start, int64_t *next, rp_error *err);

#endif
