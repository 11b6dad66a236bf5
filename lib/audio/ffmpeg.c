/* ffmpeg.c - decode all else with FFmpeg. Its libraries bring over a hundred more, so they are loaded here.
 */
#include "audio/decoder.h"
#include "base/library.h"
#include "base/memory.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/cpu.h>
#include <pthread.h>

/* The handle finds the functions of libavcodec and libavutil too. */
#define AV(name) RP_CALL(decoder->library, av##name)

enum { BUFFER_BYTES = 1 << 15 };
/* Recorders stamp packets by a clock that jitters, and containers round their lengths. */
static const double MOST_JITTER_S = 0.08, MOST_SHORTFALL_S = 0.25;

typedef struct ffmpeg_decoder {
    rp_decoder base;
    rp_source *source;
    const rp_audio_info *info;
    void *library;
    AVIOContext *io;
    AVFormatContext *file;
    AVStream *stream;
    AVCodecContext *codec;
    AVPacket *packet;
    AVFrame *frame;
    int64_t used;            /* of the frame; below 0 while the silence before the first lasts */
    int64_t decoded;         /* frames of sound before this frame */
    double start_s, reach_s; /* the stamp of the first sound, and the latest of any stream */
    bool has_lost_packet;
} ffmpeg_decoder;

static int source_read(void *source, uint8_t *bytes, int size)
{
    size_t got = rp_source_read(source, bytes, (size_t)size);
    return got ? (int)got : AVERROR_EOF;
}

static int64_t source_seek(void *context, int64_t offset, int whence)
{
    rp_source *source = context;
    return whence & AVSEEK_SIZE ? source->end - source->start
                                : rp_source_seek(source, offset, whence & ~AVSEEK_FORCE);
}

static double seconds_of(int64_t stamp, AVRational unit)
{
    return stamp == AV_NOPTS_VALUE ? NAN : (double)stamp * av_q2d(unit);
}

static bool fail_damaged(const ffmpeg_decoder *decoder, rp_error *err)
{
    return rp_source_fail_broken(decoder->source, err, "is cut short or damaged near %.1f s",
                                 (double)decoder->decoded / FFMAX(decoder->info->rate_hz, 1));
}

/* Gives the decoder the next packet, or the end. Only the last may be spoilt. */
static bool feed(ffmpeg_decoder *decoder, rp_error *err)
{
    AVPacket *packet = decoder->packet;
    for (AV(_packet_unref)(packet); AV(_read_frame)(decoder->file, packet) >= 0; AV(_packet_unref)(packet)) {
        AVRational unit = decoder->file->streams[packet->stream_index]->time_base;
        decoder->reach_s =
            fmax(decoder->reach_s, seconds_of(packet->pts, unit) + seconds_of(packet->duration, unit));
        if (packet->stream_index != decoder->stream->index)
            continue;
        if (decoder->has_lost_packet)
            return fail_damaged(decoder, err);
        decoder->has_lost_packet = AV(codec_send_packet)(decoder->codec, packet) < 0;
        return true;
    }
    bool is_guess = decoder->file->duration_estimation_method == AVFMT_DURATION_FROM_BITRATE;
    double stated_s = !is_guess ? seconds_of(decoder->file->duration, AV_TIME_BASE_Q)
                                : seconds_of(decoder->stream->nb_frames, decoder->stream->time_base);
    if (decoder->reach_s < stated_s - MOST_SHORTFALL_S)
        return fail_damaged(decoder, err);
    return AV(codec_send_packet)(decoder->codec, NULL) >= 0 || fail_damaged(decoder, err);
}

/* Leaves the frame empty at the end. */
static bool next_frame(ffmpeg_decoder *decoder, rp_error *err)
{
    AVFrame *frame = decoder->frame;
    decoder->decoded += frame->nb_samples;
    decoder->used = 0;
    for (int result; (result = AV(codec_receive_frame)(decoder->codec, frame)) < 0;) {
        if (result == AVERROR_EOF)
            return rp_source_check(decoder->source, err);
        if (result != AVERROR(EAGAIN) && decoder->has_lost_packet)
            return fail_damaged(decoder, err);
        decoder->has_lost_packet |= result != AVERROR(EAGAIN);
        if (result == AVERROR(EAGAIN) && !feed(decoder, err))
            return false;
    }
    double stamp_s = seconds_of(frame->pts, decoder->stream->time_base);
    if (decoder->decoded == 0) {
        decoder->start_s = stamp_s;
        return true;
    }
    if (frame->sample_rate != decoder->info->rate_hz ||
        frame->ch_layout.nb_channels != decoder->info->channels)
        return rp_source_fail_mixed(decoder->source, err);
    return !(stamp_s - decoder->start_s - (double)decoder->decoded / frame->sample_rate > MOST_JITTER_S) ||
           fail_damaged(decoder, err);
}

static float sample_at(const uint8_t *plane, size_t index, enum AVSampleFormat packed)
{
    const void *samples = plane;
    return packed == AV_SAMPLE_FMT_FLT   ? ((const float *)samples)[index]
           : packed == AV_SAMPLE_FMT_S16 ? (float)((const int16_t *)samples)[index] * 0x1p-15F
           : packed == AV_SAMPLE_FMT_S32 ? (float)((const int32_t *)samples)[index] * 0x1p-31F
           : packed == AV_SAMPLE_FMT_S64 ? (float)((const int64_t *)samples)[index] * 0x1p-63F
           : packed == AV_SAMPLE_FMT_DBL ? (float)((const double *)samples)[index]
                                         : (float)(plane[index] - 128) * 0x1p-7F;
}

static bool read_floats(rp_decoder *base, float *samples, size_t max_frames, size_t *frames, rp_error *err)
{
    ffmpeg_decoder *decoder = (ffmpeg_decoder *)base;
    const AVFrame *frame = decoder->frame;
    if (decoder->used == frame->nb_samples && !next_frame(decoder, err))
        return false;
    enum AVSampleFormat packed = AV(_get_packed_sample_fmt)(frame->format);
    size_t channels = (size_t)decoder->info->channels;
    for (*frames = 0; *frames < max_frames && decoder->used < frame->nb_samples; ++*frames, decoder->used++)
        for (size_t channel = 0, at = (size_t)decoder->used; channel < channels; channel++)
            *samples++ = decoder->used < 0 ? 0
                         : packed == frame->format
                             ? sample_at(frame->data[0], at * channels + channel, packed)
                             : sample_at(frame->extended_data[channel], at, packed);
    return true;
}

static void close_decoder(rp_decoder *base)
{
    ffmpeg_decoder *decoder = (ffmpeg_decoder *)base;
    if (decoder->io) {
        AV(_frame_free)(&decoder->frame);
        AV(_packet_free)(&decoder->packet);
        AV(codec_free_context)(&decoder->codec);
        AV(format_close_input)(&decoder->file);
        AV(_free)(decoder->io->buffer);
        AV(io_context_free)(&decoder->io);
    }
    free(decoder);
}

static bool open_file(ffmpeg_decoder *decoder, rp_error *err)
{
    const AVInputFormat *format = NULL;
    int likeness = AV(_probe_input_buffer2)(decoder->io, &format, "", NULL, 0, 0);
    if (likeness < AVPROBE_SCORE_RETRY || strcmp(format->name, "mp3") == 0)
        return true;
    if (!(decoder->file = AV(format_alloc_context)()))
        return rp_fail_memory(err);
    decoder->file->pb = decoder->io;
    AVDictionary *options = NULL;
    bool ok = AV(_dict_set)(&options, "protocol_whitelist", "none", 0) >= 0 && /* a playlist opens nothing */
              AV(_dict_set)(&options, "ignore_length", "1", 0) >= 0 && /* of a WAV file that was piped */
              AV(format_open_input)(&decoder->file, "", format, &options) >= 0 &&
              AV(format_find_stream_info)(decoder->file, NULL) >= 0;
    AV(_dict_free)(&options);
    if (!ok)
        return likeness < AVPROBE_SCORE_MAX || /* it may be an MP3 after junk */
               rp_source_fail_broken(decoder->source, err, "is cut short or damaged in its header");
    int index = AV(_find_best_stream)(decoder->file, AVMEDIA_TYPE_AUDIO, -1, -1, NULL, 0);
    decoder->stream = index < 0 ? NULL : decoder->file->streams[index];
    decoder->base.declines = index < 0 || (strcmp(format->name, "wav") == 0 &&
                                           decoder->stream->codecpar->codec_id == AV_CODEC_ID_MP3);
    return index >= 0 || rp_fail(err, "%s: is not audio, but %s with no sound track that can be read",
                                 decoder->source->name, format->long_name ? format->long_name : format->name);
}

/* With plain C in place of vector code, which rounds differently on each processor. */
static bool start_codec(ffmpeg_decoder *decoder, rp_error *err)
{
    static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;
    const AVCodec *kind = AV(codec_find_decoder)(decoder->stream->codecpar->codec_id);
    if (!(decoder->codec = AV(codec_alloc_context3)(kind)) || !(decoder->packet = AV(_packet_alloc)()) ||
        !(decoder->frame = AV(_frame_alloc)()) ||
        AV(codec_parameters_to_context)(decoder->codec, decoder->stream->codecpar) < 0)
        return rp_fail_memory(err);
    decoder->codec->pkt_timebase = decoder->stream->time_base;
    decoder->codec->err_recognition = AV_EF_CRCCHECK | AV_EF_EXPLODE;
    pthread_mutex_lock(&starting);
    int host_flags = AV(_get_cpu_flags)();
    AV(_force_cpu_flags)(0);
    bool ok = AV(codec_open2)(decoder->codec, kind, NULL) >= 0
                  ? next_frame(decoder, err)
                  : rp_fail(err, "%s: has sound in a codec that FFmpeg cannot decode", decoder->source->name);
    AV(_force_cpu_flags)(host_flags);
    pthread_mutex_unlock(&starting);
    return ok;
}

static void describe(ffmpeg_decoder *decoder, rp_audio_info *info)
{
    static const char *const names[][2] = {{"mov", "MP4"},   {"matroska", "WebM"}, {"aac", "AAC"},
                                           {"flac", "FLAC"}, {"aiff", "AIFF"},     {"libopenmpt", "module"}};
    const AVFormatContext *file = decoder->file;
    const AVCodecParameters *stored = decoder->stream->codecpar;
    int bits = AV(_get_exact_bits_per_sample)(stored->codec_id);
    bool is_plain_wav = bits >= 8 && strcmp(file->iformat->name, "wav") == 0;
    info->format = is_plain_wav ? "WAV" : file->iformat->long_name ? file->iformat->long_name : "audio";
    for (size_t i = 0; i < RP_COUNT(names); i++)
        if (strncmp(file->iformat->name, names[i][0], strlen(names[i][0])) == 0)
            info->format = names[i][1];
    if (stored->codec_id == AV_CODEC_ID_OPUS && strcmp(file->iformat->name, "ogg") == 0)
        info->format = "Opus";
    info->rate_hz = decoder->codec->sample_rate;
    info->channels = decoder->codec->ch_layout.nb_channels;
    info->bits = bits ? bits : stored->bits_per_raw_sample;
    info->frames_hint = 0;
    enum AVSampleFormat packed = AV(_get_packed_sample_fmt)(decoder->frame->format);
    decoder->base.holds_integers = packed != AV_SAMPLE_FMT_FLT && packed != AV_SAMPLE_FMT_DBL;
    /* A film's sound may start after its picture. */
    double lead_s = seconds_of(decoder->stream->start_time, decoder->stream->time_base) -
                    fmax(seconds_of(file->start_time, AV_TIME_BASE_Q), 0);
    if (file->nb_streams > 1 && lead_s > 0 && lead_s < RP_AUDIO_MAX_DURATION_S)
        decoder->used = -llround(lead_s * info->rate_hz);
}

bool rp_ffmpeg_open(rp_decoder **base, rp_source *source, rp_audio_info *info, rp_error *err)
{
    ffmpeg_decoder *decoder = rp_alloc(1, sizeof *decoder, err);
    if (!decoder)
        return false;
    *decoder = (ffmpeg_decoder){.base = {.read = read_floats, .close = close_decoder, .declines = true},
                                .source = source,
                                .info = info,
                                .library = dlopen(RP_LIBRARY_AVFORMAT, RTLD_LAZY)};
    *base = &decoder->base;
    if (!decoder->library)
        return rp_fail(err, "%s: is not a plain WAV, FLAC, Vorbis or MP3 file, and others need FFmpeg: %s",
                       source->name, dlerror());
    AV(_log_set_level)(AV_LOG_QUIET);
    uint8_t *buffer = AV(_malloc)(BUFFER_BYTES);
    if (!buffer || !(decoder->io = AV(io_alloc_context)(buffer, BUFFER_BYTES, 0, source, source_read, NULL,
                                                        source_seek))) {
        AV(_free)(buffer);
        return rp_fail_memory(err);
    }
    bool ok = open_file(decoder, err) && (decoder->base.declines || start_codec(decoder, err));
    if (ok && !decoder->base.declines)
        describe(decoder, info);
    return ok;
}
