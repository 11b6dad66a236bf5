/* sndfile.c - decode what libsndfile can, but for MPEG audio. */
#include "audio/decoder.h"
#include "base/memory.h"

#include <pthread.h>
#include <sndfile.h>
#include <stdio.h>
#include <string.h>

#define ENDLESS_BYTES ((int64_t)1 << 40)
#define READ_AHEAD_BYTES (1 << 17)

typedef struct sndfile_decoder {
    rp_decoder base;
    rp_source *source;
    SNDFILE *file;
    SF_INFO info;
    int64_t frames_read; /* in this link */
    int64_t next_link;   /* of a chained Ogg file; otherwise the file's size */
} sndfile_decoder;

static sf_count_t source_length(void *context)
{
    const rp_source *source = context;
    return source->end - source->start;
}

static sf_count_t source_seek(sf_count_t offset, int whence, void *context)
{
    return rp_source_seek(context, offset, whence);
}

static sf_count_t source_read(void *bytes, sf_count_t size, void *context)
{
    return size > 0 ? (sf_count_t)rp_source_read(context, bytes, (size_t)size) : 0;
}

static sf_count_t source_tell(void *context)
{
    return rp_source_seek(context, 0, SEEK_CUR);
}

/* Opens the source's range, in place of what was open. */
static bool open_range(sndfile_decoder *decoder)
{
    /* libsndfile keeps the cause of a failed open in one global. */
    static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER;
    SF_VIRTUAL_IO io = {source_length, source_seek, source_read, NULL, source_tell};
    decoder->info = (SF_INFO){0};
    decoder->frames_read = 0;
    pthread_mutex_lock(&opening);
    sf_close(decoder->file);
    decoder->file = sf_open_virtual(&io, SFM_READ, &decoder->info, decoder->source);
    pthread_mutex_unlock(&opening);
    return decoder->file != NULL;
}

static bool is_of_type(const sndfile_decoder *decoder, int type)
{
    return (decoder->info.format & SF_FORMAT_TYPEMASK) == type;
}

static bool has_stated_length(const sndfile_decoder *decoder)
{
    return decoder->info.frames > 0 && decoder->info.frames < SF_COUNT_MAX;
}

static void describe(sndfile_decoder *decoder, rp_audio_info *info)
{
    static const int bits[] = {[SF_FORMAT_PCM_S8] = 8,  [SF_FORMAT_PCM_U8] = 8,  [SF_FORMAT_ULAW] = 8,
                               [SF_FORMAT_ALAW] = 8,    [SF_FORMAT_PCM_16] = 16, [SF_FORMAT_PCM_24] = 24,
                               [SF_FORMAT_PCM_32] = 32, [SF_FORMAT_FLOAT] = 32,  [SF_FORMAT_DOUBLE] = 64};
    static const char *const names[] = {
        [SF_FORMAT_WAV >> 16] = "WAV",   [SF_FORMAT_WAVEX >> 16] = "WAV",  [SF_FORMAT_RF64 >> 16] = "WAV",
        [SF_FORMAT_AIFF >> 16] = "AIFF", [SF_FORMAT_W64 >> 16] = "Wave64", [SF_FORMAT_CAF >> 16] = "CAF",
        [SF_FORMAT_AU >> 16] = "AU",     [SF_FORMAT_FLAC >> 16] = "FLAC",  [SF_FORMAT_OGG >> 16] = "Vorbis"};
    size_t codec = decoder->info.format & SF_FORMAT_SUBMASK,
           type = (decoder->info.format & SF_FORMAT_TYPEMASK) >> 16;
    info->format = codec == SF_FORMAT_OPUS ? "Opus" : type < RP_COUNT(names) ? names[type] : NULL;
    info->bits = codec < RP_COUNT(bits) ? bits[codec] : 0;
    info->rate_hz = decoder->info.samplerate;
    info->channels = decoder->info.channels;
    info->frames_hint = has_stated_length(decoder) ? decoder->info.frames : 0;
    decoder->base.holds_integers = info->bits > 0 && codec != SF_FORMAT_FLOAT && codec != SF_FORMAT_DOUBLE;
    /* A FLAC file with no length was streamed, and libsndfile would not notice if its rate changed. */
    decoder->base.declines = !info->format || codec >= SF_FORMAT_MPEG_LAYER_I ||
                             (!info->frames_hint && !is_of_type(decoder, SF_FORMAT_OGG));
}

/* Programs that write to a pipe cannot know the length, and put one of these, some less a part of a frame. */
static bool is_stand_in(int64_t bytes)
{
    static const int64_t stand_ins[] = {0x7F000008, 0x7FFF0000, 0x7FFFF000, 0x80000000, 0xFFFFFFFF};
    for (size_t i = 0; i < RP_COUNT(stand_ins); i++)
        if (bytes <= stand_ins[i] && stand_ins[i] - bytes < 1024)
            return true;
    return bytes > ENDLESS_BYTES / 2;
}

/* How many frames the file would have at the size that it states. */
static int64_t wave64_frames(rp_source *source, int64_t frames)
{
    unsigned char bytes[8];
    double size = 0;
    rp_source_peek(source, source->start + 16, bytes, sizeof bytes);
    for (size_t i = sizeof bytes; i--;)
        size = size * 256 + bytes[i];
    return size < ENDLESS_BYTES ? (int64_t)((double)frames * size / (double)source->size) : frames;
}

/* libsndfile shortens a cut file's length without a word. Told that the file is endless, it gives the
 * header's. */
static bool check_header(sndfile_decoder *decoder, const rp_audio_info *info, rp_error *err)
{
    rp_source *source = decoder->source;
    rp_source_select(source, source->start, ENDLESS_BYTES);
    int64_t stated = open_range(decoder) ? decoder->info.frames : 0;
    if (is_of_type(decoder, SF_FORMAT_W64)) /* there it goes by the file's length alone */
        stated = wave64_frames(source, info->frames_hint);
    bool is_piped = info->bits ? is_stand_in(stated * info->channels * (info->bits / 8)) : stated >> 30 != 0;
    rp_source_select(source, source->start, source->size);
    decoder->base.declines = !open_range(decoder) || (is_piped && stated == info->frames_hint);
    /* A recorder may count a last block that it did not write. */
    return is_piped || stated - info->frames_hint <= info->rate_hz / 40 ||
           rp_source_fail_broken(source, err, "is cut short: it ends at %.1f s of its %.1f s",
                                 (double)info->frames_hint / info->rate_hz, (double)stated / info->rate_hz);
}

/* As `ffmpeg -ss ... -c copy` leaves it: the first page holds sound from before time 0. */
static void check_start(const sndfile_decoder *decoder)
{
    char log[1024] = "";
    sf_command(decoder->file, SFC_GET_LOG_INFO, log, sizeof log);
    if (strstr(log, "Granule position is nonsensical"))
        rp_source_warn(decoder->source, "was cut without being encoded anew, so players disagree on where it "
                                        "starts; before making a level, convert it with");
}

/* libsndfile stops at the stated length, having read a little ahead. */
static bool has_second_flac(rp_source *source)
{
    static const char opening[] = "fLaC\0\0\0\x22";
    char block[1 << 14];
    int64_t at =
        source->at - source->start > READ_AHEAD_BYTES ? source->at - READ_AHEAD_BYTES : source->start + 1;
    for (; rp_source_peek(source, at, block, sizeof block) > 0; at += sizeof block - sizeof opening)
        if (memmem(block, sizeof block, opening, sizeof opening - 1))
            return true;
    return false;
}

/* Counts what a read gave, and looks for the faults that libsndfile shows only then. */
static bool finish_read(sndfile_decoder *decoder, sf_count_t got, size_t *frames, rp_error *err)
{
    *frames = (size_t)got;
    decoder->frames_read += got;
    if (got == 0 && is_of_type(decoder, SF_FORMAT_FLAC) && has_second_flac(decoder->source))
        return rp_source_fail_mixed(decoder->source, err);
    bool is_whole = has_stated_length(decoder) && decoder->frames_read >= decoder->info.frames;
    /* An Ogg file's pages are checked already, and its length may count frames from before its start. */
    bool ends_early = got == 0 && !is_of_type(decoder, SF_FORMAT_OGG);
    if (is_whole || (!ends_early && sf_error(decoder->file) == SF_ERR_NO_ERROR))
        return rp_source_check(decoder->source, err);
    return rp_source_fail_broken(decoder->source, err, "is cut short or damaged near %.1f s",
                                 (double)decoder->frames_read / decoder->info.samplerate);
}

static bool read_floats(rp_decoder *base, float *samples, size_t max_frames, size_t *frames, rp_error *err)
{
    sndfile_decoder *decoder = (sndfile_decoder *)base;
    while (
        finish_read(decoder, sf_readf_float(decoder->file, samples, (sf_count_t)max_frames), frames, err)) {
        if (*frames > 0 || decoder->next_link == decoder->source->size)
            return true;
        SF_INFO before = decoder->info;
        int64_t start = decoder->next_link;
        if (!rp_ogg_select_link(decoder->source, start, &decoder->next_link, err))
            return false;
        if (decoder->next_link == start || !open_range(decoder) ||
            decoder->info.samplerate != before.samplerate || decoder->info.channels != before.channels)
            return rp_source_fail_mixed(decoder->source, err);
    }
    return false;
}

static bool read_s16(rp_decoder *base, int16_t *samples, size_t max_frames, size_t *frames, rp_error *err)
{
    sndfile_decoder *decoder = (sndfile_decoder *)base;
    return finish_read(decoder, sf_readf_short(decoder->file, samples, (sf_count_t)max_frames), frames, err);
}

static void close_decoder(rp_decoder *base)
{
    sf_close(((sndfile_decoder *)base)->file);
    free(base);
}

bool rp_sndfile_open(rp_decoder **base, rp_source *source, rp_audio_info *info, rp_error *err)
{
    sndfile_decoder *decoder = rp_alloc(1, sizeof *decoder, err);
    if (!decoder)
        return false;
    *decoder = (sndfile_decoder){.base = {.read = read_floats, .close = close_decoder, .declines = true},
                                 .source = source,
                                 .next_link = source->size};
    *base = &decoder->base;
    /* Windows' Vorbis codec puts a whole Ogg stream into a WAV file, under a tag that ends in g. */
    bool is_wrapped = rp_source_has(source, 8, "WAVEfmt ") && rp_source_has(source, 21, "g");
    while (is_wrapped && source->start < 256 && !rp_source_has(source, source->start, "OggS"))
        rp_source_select(source, source->start + 1, source->end);
    bool is_ogg = rp_source_has(source, source->start, "OggS");
    if (is_ogg && !rp_ogg_select_link(source, source->start, &decoder->next_link, err))
        return false;
    if (decoder->next_link == source->start || !open_range(decoder))
        return true;
    describe(decoder, info);
    decoder->base.read_s16 = decoder->base.holds_integers ? read_s16 : NULL;
    /* libsndfile drops Opus sound where a page's position is a little out, as ffmpeg often writes it. */
    decoder->base.declines |=
        (decoder->info.format & SF_FORMAT_SUBMASK) == SF_FORMAT_OPUS && decoder->next_link == source->size;
    if (is_ogg)
        check_start(decoder);
    return is_ogg || decoder->base.declines || is_of_type(decoder, SF_FORMAT_FLAC) ||
           check_header(decoder, info, err);
}
