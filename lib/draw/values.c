/* values.c - find the largest value in one pass, and write all of them in a second. */
#include "draw/values.h"

#include "base/number.h"

#include <math.h>

enum { BLOCK_SAMPLES = 8192 };

typedef struct pass {
    FILE *stream; /* NULL in the first pass */
    float largest;
    size_t lanes;
    int64_t filled; /* frames in the bucket */
    float kept[RP_AUDIO_MAX_CHANNELS];
} pass;

static void end_bucket(pass *state)
{
    for (size_t lane = 0; lane < state->lanes; lane++) {
        double kept = state->kept[lane];
        state->kept[lane] = 0;
        if (state->stream) {
            fputs(rp_decimal(state->largest > 0 ? kept / state->largest : 0, 6).text, state->stream);
            fputc(lane + 1 < state->lanes ? '\t' : '\n', state->stream);
        } else if (fabs(kept) > state->largest) {
            state->largest = (float)fabs(kept);
        }
    }
    state->filled = 0;
}

/* Sums serve as well as means, since all is scaled in the end. */
static void add_frame(pass *state, const float *frame, size_t channels)
{
    size_t mixed = channels / state->lanes;
    for (size_t lane = 0; lane < state->lanes; lane++) {
        float sum = 0;
        for (size_t i = 0; i < mixed; i++)
            sum += frame[lane + i];
        if (fabsf(sum) > fabsf(state->kept[lane]))
            state->kept[lane] = sum;
    }
    state->filled++;
}

static bool read_buckets(pass *state, rp_audio *audio, const rp_peaks_config *config, rp_error *err)
{
    const rp_audio_info *info = rp_audio_get_info(audio);
    size_t channels = (size_t)info->channels;
    int64_t first = rp_peaks_frame_at(config->from_s, info->rate_hz);
    int64_t end = rp_peaks_frame_at(config->to_s, info->rate_hz);
    float block[BLOCK_SAMPLES];
    state->lanes = config->split_channels ? channels : 1;
    if (!config->split_channels)
        rp_audio_prepare_mixing(audio);
    for (size_t frames = 1; frames > 0 && !(state->stream && ferror(state->stream));) {
        int64_t at = rp_audio_frames_read(audio);
        if (!rp_audio_read(audio, block, BLOCK_SAMPLES / channels, &frames, err))
            return false;
        for (size_t i = 0; i < frames && at < end; i++, at++) {
            if (at >= first)
                add_frame(state, block + i * channels, channels);
            if (state->filled == config->bucket_frames)
                end_bucket(state);
        }
    }
    if (state->filled > 0)
        end_bucket(state);
    return true;
}

static bool run_pass(pass *state, rp_input *input, const rp_peaks_config *config, rp_error *err)
{
    rp_audio *audio = rp_audio_open_input(input, err);
    bool ok = audio && read_buckets(state, audio, config, err) &&
              (state->stream || rp_peaks_check_start(audio, config, err));
    rp_audio_close(audio);
    return ok;
}

bool rp_values_write(FILE *stream, rp_input *input, const rp_peaks_config *config, rp_error *err)
{
    pass state = {0};
    if (!run_pass(&state, input, config, err))
        return false;
    state.stream = stream;
    return run_pass(&state, input, config, err);
}
