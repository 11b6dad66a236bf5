#include "audio/encode.h"

#include "audio/convert.h"
#include "base/memory.h"
#include "base/names.h"

#include <string.h>
#include <vorbis/vorbisenc.h>

#define SONG_QUALITY 0.5f /* about 160 kbit/s in stereo */
#define CLIP_QUALITY 0.2f
enum { BLOCK_FRAMES = 4096, MOST_CHANNELS = 2, LEAST_RATE_HZ = 8000, MOST_RATE_HZ = 48000 };

typedef struct encoder {
    rp_text *out;
    vorbis_info info;
    vorbis_dsp_state state;
    vorbis_block block;
    ogg_stream_state stream;
} encoder;

static void add_pages(encoder *e, int (*next)(ogg_stream_state *, ogg_page *))
{
    for (ogg_page page; next(&e->stream, &page);) {
        rp_text_add_bytes(e->out, page.header, (size_t)page.header_len);
        rp_text_add_bytes(e->out, page.body, (size_t)page.body_len);
    }
}

/* Close it afterwards, even on failure. */
static bool open_encoder(encoder *e, rp_text *out, int rate_hz, int channels, float quality, rp_error *err)
{
    *e = (encoder){.out = out};
    vorbis_info_init(&e->info);
    vorbis_comment comment = {0};
    ogg_packet headers[3];
    if (vorbis_encode_init_vbr(&e->info, channels, rate_hz, quality) ||
        vorbis_analysis_init(&e->state, &e->info) || vorbis_block_init(&e->state, &e->block) ||
        ogg_stream_init(&e->stream, 1) ||
        vorbis_analysis_headerout(&e->state, &comment, &headers[0], &headers[1], &headers[2]))
        return rp_fail(err, "cannot encode %d channels at %d Hz as Vorbis", channels, rate_hz);
    for (size_t i = 0; i < RP_COUNT(headers); i++)
        ogg_stream_packetin(&e->stream, &headers[i]);
    add_pages(e, ogg_stream_flush);
    return true;
}

/* No frames end the file. */
static void encode(encoder *e, const float *samples, size_t frames)
{
    size_t channels = (size_t)e->info.channels;
    float **planes = frames ? vorbis_analysis_buffer(&e->state, (int)frames) : NULL;
    for (size_t i = 0; i < frames; i++)
        for (size_t channel = 0; channel < channels; channel++)
            planes[channel][i] = samples[i * channels + channel];
    vorbis_analysis_wrote(&e->state, (int)frames);
    while (vorbis_analysis_blockout(&e->state, &e->block) == 1) {
        vorbis_analysis(&e->block, NULL);
        vorbis_bitrate_addblock(&e->block);
        for (ogg_packet packet; vorbis_bitrate_flushpacket(&e->state, &packet);) {
            ogg_stream_packetin(&e->stream, &packet);
            /* On a page that is both the first and the last, decoders differ on which end to trim. */
            add_pages(e, packet.packetno == 4 ? ogg_stream_flush : ogg_stream_pageout);
        }
    }
}

static void close_encoder(encoder *e)
{
    ogg_stream_clear(&e->stream);
    vorbis_block_clear(&e->block);
    vorbis_dsp_clear(&e->state);
    vorbis_info_clear(&e->info);
}

bool rp_vorbis_encode(rp_text *out, const rp_clip *clip, rp_error *err)
{
    encoder e;
    bool ok = open_encoder(&e, out, clip->rate_hz, clip->channels, CLIP_QUALITY, err);
    for (size_t at = 0, frames = 1; ok && frames > 0; at += frames) {
        frames = clip->frames - at < BLOCK_FRAMES ? clip->frames - at : BLOCK_FRAMES;
        encode(&e, clip->samples + at * (size_t)clip->channels, frames);
    }
    close_encoder(&e);
    return ok && rp_text_ok(out, err);
}

static bool convert(rp_portable_song *song, rp_audio *audio, rp_error *err)
{
    const rp_audio_info *info = rp_audio_get_info(audio);
    int channels = info->channels < MOST_CHANNELS ? info->channels : MOST_CHANNELS;
    song->rate_hz =
        info->rate_hz >= LEAST_RATE_HZ && info->rate_hz <= MOST_RATE_HZ ? info->rate_hz : MOST_RATE_HZ;
    song->format = "Vorbis";
    song->is_converted = true;
    rp_text_truncate(&song->bytes, 0);

    encoder e = {0};
    float samples[BLOCK_FRAMES * MOST_CHANNELS];
    rp_converter *converter = rp_converter_new(audio, song->rate_hz, channels, err);
    bool ok = converter && open_encoder(&e, &song->bytes, song->rate_hz, channels, SONG_QUALITY, err);
    for (size_t frames = 1; ok && frames > 0;)
        if ((ok = rp_converter_read(converter, samples, BLOCK_FRAMES, &frames, err)))
            encode(&e, samples, frames);
    close_encoder(&e);
    rp_converter_free(converter);
    return ok && rp_text_ok(&song->bytes, err);
}

/* The size of the whole page at that place, or 0. */
static size_t page_at(ogg_page *page, const rp_text *file, size_t at)
{
    enum { FIXED_HEADER = 27 };
    unsigned char *bytes = (unsigned char *)file->bytes + at;
    size_t left = file->length - at;
    if (left < FIXED_HEADER || memcmp(bytes, "OggS", 4) != 0 ||
        left < (size_t)FIXED_HEADER + bytes[FIXED_HEADER - 1])
        return 0;
    *page = (ogg_page){.header = bytes, .header_len = FIXED_HEADER + bytes[FIXED_HEADER - 1]};
    page->body = bytes + page->header_len;
    for (long i = FIXED_HEADER; i < page->header_len; i++)
        page->body_len += bytes[i];
    size_t size = (size_t)(page->header_len + page->body_len);
    return size <= left ? size : 0;
}

static bool is_one_ogg_stream(const rp_text *file)
{
    size_t at = 0, streams = 0;
    ogg_page page;
    for (size_t size; (size = page_at(&page, file, at)) > 0; at += size)
        streams += ogg_page_bos(&page) != 0;
    return streams == 1 && at == file->length;
}

/* One that was cut without re-encoding has more or fewer samples on its first page than the page states. */
static bool vorbis_starts_at_zero(const rp_text *file)
{
    vorbis_info info;
    vorbis_comment comment = {0};
    ogg_stream_state stream = {0};
    ogg_packet packet = {0};
    ogg_page page;
    vorbis_info_init(&info);
    long frames = 0, before = 0, packets = 0;
    bool is_found = false,
         ok = page_at(&page, file, 0) && !ogg_stream_init(&stream, ogg_page_serialno(&page));
    for (size_t at = 0, size; ok && !is_found && (size = page_at(&page, file, at)) > 0; at += size) {
        ogg_stream_pagein(&stream, &page);
        while (ok && !is_found && ogg_stream_packetout(&stream, &packet) == 1) {
            if (++packets <= 3) {
                ok = vorbis_synthesis_headerin(&info, &comment, &packet) == 0;
                continue;
            }
            long block = vorbis_packet_blocksize(&info, &packet);
            frames += before ? (before + block) / 4 : 0;
            before = block;
            is_found = packet.granulepos != -1;
        }
    }
    ogg_stream_clear(&stream);
    vorbis_comment_clear(&comment);
    vorbis_info_clear(&info);
    return ok && is_found && packet.granulepos == frames;
}

static size_t read_big_endian(const char *bytes, int bits_a_byte)
{
    size_t value = 0;
    for (int i = 0; i < 4; i++)
        value = value << bits_a_byte | (unsigned char)bytes[i];
    return value;
}

/* Not inside another container, and not several files joined: then its header would count only the first. */
static bool is_one_mp3(const rp_text *file, const rp_audio_info *info)
{
    enum { ID3_HEADER = 10, LEAST_FRAME = 64, MOST_SIDE_INFO = 38, SLACK_FRAMES = 3 };
    size_t at = 0;
    while (at + ID3_HEADER < file->length && memcmp(file->bytes + at, "ID3", 3) == 0)
        at += ID3_HEADER + read_big_endian(file->bytes + at + 6, 7);
    if (at + LEAST_FRAME > file->length || (unsigned char)file->bytes[at] != 0xff)
        return false;
    for (const char *tag = file->bytes + at; tag <= file->bytes + at + MOST_SIDE_INFO; tag++)
        if ((memcmp(tag, "Xing", 4) == 0 || memcmp(tag, "Info", 4) == 0) && (tag[7] & 1))
            return info->frames_hint <= (int64_t)(read_big_endian(tag + 8, 8) + SLACK_FRAMES) *
                                            (info->rate_hz >= 32000 ? 1152 : 576);
    return true;
}

static bool is_plain(const rp_text *file, const rp_audio_info *info)
{
    if (strcmp(info->format, "MP3") == 0)
        return is_one_mp3(file, info);
    return is_one_ogg_stream(file) && (strcmp(info->format, "Opus") == 0 || vorbis_starts_at_zero(file));
}

bool rp_song_portable(rp_portable_song *song, const char *path, const char *const *formats, rp_error *err)
{
    *song = (rp_portable_song){0};
    rp_audio *audio = rp_audio_open(path, err);
    if (!audio)
        return false;
    const rp_audio_info *info = rp_audio_get_info(audio);
    song->format = info->format;
    song->rate_hz = info->rate_hz;
    bool may_stay = rp_names_contain(formats, info->format) && info->channels <= MOST_CHANNELS;
    bool ok = (!may_stay || rp_file_read(path, &song->bytes, err)) &&
              ((may_stay && is_plain(&song->bytes, info)) || convert(song, audio, err));
    rp_audio_close(audio);
    return ok;
}
