/* vorbis_wav.c - Vorbis as ffmpeg puts it into a WAV file: packets with nothing between them. FFmpeg cannot
 * read that back, but libvorbis tells where each packet ends. */
#include "audio/decoder.h"
#include "base/memory.h"

#include <string.h>
#include <vorbis/codec.h>

enum { CODEC_AT = 20, HEADERS_AT = 38, WINDOW_BYTES = 1 << 14 };

typedef struct vorbis_decoder {
    rp_decoder base;
    rp_source *source;
    vorbis_info info;
    vorbis_comment comment;
    vorbis_dsp_state state;
    vorbis_block block;
    unsigned char window[WINDOW_BYTES];
} vorbis_decoder;

static bool read_floats(rp_decoder *base, float *samples, size_t max_frames, size_t *frames, rp_error *err)
{
    vorbis_decoder *decoder = (vorbis_decoder *)base;
    rp_source *source = decoder->source;
    float **channels = NULL;
    while (!(*frames = (size_t)vorbis_synthesis_pcmout(&decoder->state, &channels)) &&
           source->at < source->end) {
        ogg_packet packet = {decoder->window, .granulepos = -1, .packetno = decoder->state.sequence + 1};
        packet.bytes = (long)rp_source_peek(source, source->at, decoder->window, WINDOW_BYTES);
        if (vorbis_synthesis(&decoder->block, &packet) ||
            vorbis_synthesis_blockin(&decoder->state, &decoder->block))
            return rp_source_fail_broken(source, err, "is damaged near byte %lld", (long long)source->at);
        source->at += oggpack_bytes(&decoder->block.opb);
    }
    *frames = *frames < max_frames ? *frames : max_frames;
    for (size_t frame = 0; frame < *frames; frame++)
        for (int channel = 0; channel < decoder->info.channels; channel++)
            *samples++ = channels[channel][frame];
    vorbis_synthesis_read(&decoder->state, (int)*frames);
    return true;
}

static void close_decoder(rp_decoder *base)
{
    vorbis_decoder *decoder = (vorbis_decoder *)base;
    vorbis_block_clear(&decoder->block);
    vorbis_dsp_clear(&decoder->state);
    vorbis_comment_clear(&decoder->comment);
    vorbis_info_clear(&decoder->info);
    free(decoder);
}

bool rp_vorbis_wav_open(rp_decoder **base, rp_source *source, rp_audio_info *info, rp_error *err)
{
    vorbis_decoder *decoder = rp_alloc(1, sizeof *decoder, err);
    if (!decoder)
        return false;
    decoder->base = (rp_decoder){.read = read_floats, .close = close_decoder, .declines = true};
    decoder->source = source;
    *base = &decoder->base;
    if (!rp_source_has(source, 8, "WAVEfmt ") || !rp_source_has(source, CODEC_AT, "oV"))
        return true;
    vorbis_info_init(&decoder->info);
    rp_source_peek(source, 0, decoder->window, WINDOW_BYTES);
    unsigned char *lengths = decoder->window + HEADERS_AT + 1, *at = lengths + 2;
    const unsigned char *data = memmem(at, WINDOW_BYTES - HEADERS_AT - 16, "data", 4);
    bool ok = data && data - at > lengths[0] + lengths[1];
    for (int i = 0; ok && i < 3; at += lengths[i++]) {
        ogg_packet header = {at, i < 2 ? lengths[i] : data - at, .b_o_s = i == 0};
        ok = vorbis_synthesis_headerin(&decoder->info, &decoder->comment, &header) == 0;
    }
    if (!ok || vorbis_synthesis_init(&decoder->state, &decoder->info) ||
        vorbis_block_init(&decoder->state, &decoder->block))
        return true;
    int64_t start = data + 8 - decoder->window,
            size = data[4] | data[5] << 8 | data[6] << 16 | (int64_t)data[7] << 24;
    rp_source_select(source, start, start + size < source->size ? start + size : source->size);
    *info = (rp_audio_info){info->name, "Vorbis in WAV", (int)decoder->info.rate, decoder->info.channels,
                            .bits = 0};
    decoder->base.declines = false;
    return start + size <= source->size || size == UINT32_MAX ||
           rp_source_fail_broken(source, err, "is cut short");
}
