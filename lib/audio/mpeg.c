/* mpeg.c - decode MP3 with libmpg123 itself: through libsndfile it prints, and stops at a guessed length. */
#include "audio/decoder.h"
#include "base/memory.h"

#include <inttypes.h>
#include <mpg123.h>
#include <string.h>

enum {
    FRAME_HEADER = 4,
    DECODER_DELAY = 529,
    /* Other bytes look like a frame or two by chance, but not like this many in a row. */
    CONVINCING_RUN = 4,
    MAX_LEADING_JUNK = 65536
};

typedef struct mpeg_decoder {
    rp_decoder base;
    rp_source *source;
    mpg123_handle *handle;
    size_t frame_bytes;
} mpeg_decoder;

/* What a walk over the frames, without decoding them, has found. */
typedef struct survey {
    struct mpg123_frameinfo2 first;
    int64_t count, end; /* frames known to be part of the recording, and the offset past the last */
    int64_t run;        /* frames in a row, since other bytes or another format */
    int64_t run_end;
    int64_t declared; /* frames that a Xing or LAME header promises, or less than 2 */
    int64_t hole;     /* how many came before the first break, or 0 */
    int frame_length; /* in frames of sound */
    bool is_mixed;
} survey;

static mpg123_ssize_t source_read(void *context, void *bytes, size_t size)
{
    return (mpg123_ssize_t)rp_source_read(context, bytes, size);
}

static off_t source_seek(void *context, off_t offset, int whence)
{
    return (off_t)rp_source_seek(context, offset, whence);
}

static bool start_stream(mpeg_decoder *decoder, int64_t start, int64_t end)
{
    /* With no look at the end, libmpg123 cannot guess a length: any that it gives is from a header. */
    const long flags = MPG123_QUIET | MPG123_GAPLESS | MPG123_FORCE_FLOAT | MPG123_SKIP_ID3V2 |
                       MPG123_NO_PEEK_END | MPG123_FORCE_SEEKABLE;
    rp_source_select(decoder->source, start, end);
    return mpg123_param(decoder->handle, MPG123_FLAGS, flags, 0) == MPG123_OK &&
           mpg123_replace_reader_handle(decoder->handle, source_read, source_seek, NULL) == MPG123_OK &&
           mpg123_open_handle(decoder->handle, decoder->source) == MPG123_OK;
}

static int channel_count(const struct mpg123_frameinfo2 *frame)
{
    return frame->mode == MPG123_M_MONO ? 1 : 2;
}

static void survey_frame(mpeg_decoder *decoder, survey *found)
{
    struct mpg123_frameinfo2 frame = {0};
    size_t body_size = 0;
    mpg123_info2(decoder->handle, &frame);
    mpg123_framedata(decoder->handle, NULL, NULL, &body_size);
    int64_t start = decoder->source->start + mpg123_framepos(decoder->handle);
    if (found->count == 0) {
        *found = (survey){frame,
                          .count = mpg123_tellframe(decoder->handle), /* those of delay alone */
                          .declared = mpg123_framelength(decoder->handle),
                          .frame_length = mpg123_spf(decoder->handle),
                          .end = start,
                          .run_end = start};
    }
    bool is_next =
        start == found->run_end || start == rp_source_skip_padding(decoder->source, found->run_end);
    bool is_alike = frame.rate == found->first.rate && channel_count(&frame) == channel_count(&found->first);
    bool is_unbroken = is_next && is_alike && found->run_end == found->end;
    found->run = is_unbroken ? 0 : is_next ? found->run + 1 : 1;
    found->run_end = start + FRAME_HEADER + (int64_t)body_size;
    if (is_unbroken || found->run == CONVINCING_RUN) {
        found->hole = found->hole || is_unbroken ? found->hole : found->count;
        found->is_mixed |= !is_alike;
        found->count += is_unbroken ? 1 : found->run;
        found->end = found->run_end;
    }
}

bool rp_mpeg_is_at_start(rp_source *source)
{
    unsigned char head[2];
    rp_source_peek(source, rp_source_skip_padding(source, source->start), head, sizeof head);
    return head[0] == 0xFF && head[1] >= 0xE0 && (head[1] & 6) != 0; /* layer 0 is AAC */
}

static bool judge(rp_source *source, const survey *found, rp_decoder *decoder, rp_error *err)
{
    /* Layer 1 is long out of use, and runs of 0xFF in other files pass for it. */
    decoder->declines = found->count == 0 || found->first.layer == 1 ||
                        (found->count < CONVINCING_RUN && found->declared <= 1 &&
                         rp_source_skip_padding(source, found->end) != source->end);
    if (decoder->declines)
        return rp_source_is_to_blame(source, err);
    double frame_s = (double)found->frame_length / (double)found->first.rate;
    if (found->is_mixed)
        return rp_source_fail_mixed(source, err);
    if (found->hole && found->count != found->declared)
        return rp_source_fail_broken(source, err, "is damaged: MP3 frames are lost at %.1f s",
                                     (double)found->hole * frame_s);
    /* Some encoders count the header's own frame, and the last may be short. */
    if (found->count + 2 < found->declared)
        return rp_source_fail_broken(source, err, "is cut short: it ends at %.1f s of its %.1f s",
                                     (double)found->count * frame_s, (double)found->declared * frame_s);
    return rp_source_check(source, err);
}

/* libmpg123 steps over damage and takes a cut for the end, so look at where each frame lies first. */
static bool survey_stream(mpeg_decoder *decoder, survey *found, rp_error *err)
{
    rp_source *source = decoder->source;
    if (!start_stream(decoder, source->start, source->end))
        return rp_fail_memory(err);
    while (!found->is_mixed) {
        /* Search without limit only once it is known to be MPEG audio. */
        mpg123_param(decoder->handle, MPG123_RESYNC_LIMIT,
                     found->count < CONVINCING_RUN ? MAX_LEADING_JUNK : -1, 0);
        int result = mpg123_framebyframe_next(decoder->handle);
        if (result != MPG123_OK && result != MPG123_NEW_FORMAT)
            break;
        survey_frame(decoder, found);
    }
    if (mpg123_errcode(decoder->handle) == MPG123_OUT_OF_MEM)
        return rp_fail_memory(err);
    return judge(source, found, &decoder->base, err);
}

static bool read_floats(rp_decoder *base, float *samples, size_t max_frames, size_t *frames, rp_error *err)
{
    mpeg_decoder *decoder = (mpeg_decoder *)base;
    size_t size = 0;
    int result = MPG123_NEW_FORMAT;
    while (result == MPG123_NEW_FORMAT && size == 0)
        result = mpg123_read(decoder->handle, samples, max_frames * decoder->frame_bytes, &size);
    *frames = size / decoder->frame_bytes;
    if (result != MPG123_OK && result != MPG123_DONE && result != MPG123_NEW_FORMAT)
        return rp_source_fail_broken(decoder->source, err, "is damaged near byte %" PRId64,
                                     decoder->source->at);
    return rp_source_check(decoder->source, err);
}

static void close_decoder(rp_decoder *base)
{
    mpg123_delete(((mpeg_decoder *)base)->handle);
    free(base);
}

/* A Xing header is no sound to any decoder, but some take one that is called Info for a silent frame. */
static int count_skipped(mpeg_decoder *decoder, const survey *found)
{
    long delay = 0;
    char head[64];
    mpg123_getstate(decoder->handle, MPG123_ENC_DELAY, &delay, NULL);
    rp_source_peek(decoder->source, rp_source_skip_padding(decoder->source, decoder->source->start), head,
                   sizeof head);
    if (found->declared <= 1)
        return 0;
    return (memmem(head, sizeof head, "Info", 4) ? found->frame_length : 0) + (delay > 0 ? (int)delay : 0) +
           DECODER_DELAY;
}

bool rp_mpeg_open(rp_decoder **base, rp_source *source, rp_audio_info *info, rp_error *err)
{
    mpeg_decoder *decoder = rp_alloc(1, sizeof *decoder, err);
    if (!decoder)
        return false;
    *decoder = (mpeg_decoder){.base = {.read = read_floats, .close = close_decoder},
                              .source = source,
                              .handle = mpg123_new(NULL, NULL)};
    *base = &decoder->base;
    survey found = {0};
    if (!(decoder->handle ? survey_stream(decoder, &found, err) : rp_fail_memory(err)))
        return false;
    info->format = found.first.layer == 3 ? "MP3" : "MPEG";
    info->rate_hz = (int)found.first.rate;
    info->channels = channel_count(&found.first);
    info->frames_hint = found.count * found.frame_length;
    info->skipped_frames = count_skipped(decoder, &found);
    decoder->frame_bytes = (size_t)info->channels * sizeof(float);
    return decoder->base.declines || start_stream(decoder, source->start, found.end) || rp_fail_memory(err);
}
