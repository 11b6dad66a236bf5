/* audio.c - the reader: pick a decoder, keep count of frames, and make every sample safe to use. */
#include "audio/audio.h"

#include "audio/decoder.h"
#include "base/memory.h"

#include <math.h>

enum { SCRATCH_SAMPLES = 8192, GROUP_SAMPLES = 32, PHASE_BLOCK_FRAMES = 4096, PHASE_STRIDE = 31 };
/* Of the energy of two channels' difference to that of their sum. Unrelated channels have 1. */
static const double OPPOSED_RATIO = 1.5, CANCELLED_RATIO = 1e4;

struct rp_audio {
    rp_input own_input; /* when opened by path */
    rp_input *input;
    rp_source source;
    rp_decoder *decoder;
    rp_audio_info info;
    int64_t frames_read;
    bool has_ended;
    bool aligns_phases, knows_polarity, is_opposed;
    double leaning; /* above 0 if the channels were opposed so far */
    float scratch[SCRATCH_SAMPLES];
};

static bool check_limits(const rp_audio_info *info, rp_error *err)
{
    if (info->rate_hz < RP_AUDIO_MIN_RATE_HZ || info->rate_hz > RP_AUDIO_MAX_RATE_HZ)
        return rp_fail(err, "%s: has a sample rate of %d Hz, expected %d to %d", info->name, info->rate_hz,
                       RP_AUDIO_MIN_RATE_HZ, RP_AUDIO_MAX_RATE_HZ);
    if (info->channels < 1 || info->channels > RP_AUDIO_MAX_CHANNELS)
        return rp_fail(err, "%s: has %d channels, expected 1 to %d", info->name, info->channels,
                       RP_AUDIO_MAX_CHANNELS);
    return true;
}

static bool check_length(const rp_audio_info *info, int64_t frames, rp_error *err)
{
    if (frames <= (int64_t)RP_AUDIO_MAX_DURATION_S * info->rate_hz)
        return true;
    return rp_fail(err, "%s: is longer than the limit of %d hours; cut it into parts", info->name,
                   RP_AUDIO_MAX_DURATION_S / 3600);
}

/* Files that people bring by mistake. */
static bool refuse_other_files(rp_source *source, rp_error *err)
{
    static const char *const files[][2] = {
        {"version https://git-lfs", "a Git LFS pointer, not the audio itself; fetch it with: git lfs pull"},
        {"MThd", "a MIDI file, which holds notes, not sound; rp-import makes a level of it"},
        {"osu file format", "an osu! chart, not audio; rp-import makes a level of it"},
        {"PK\x03\x04", "a ZIP archive, not audio; rp-import reads a pack of charts"}};
    for (size_t i = 0; i < RP_COUNT(files); i++)
        if (rp_source_has(source, 0, files[i][0]))
            return rp_fail(err, "%s: is %s", source->name, files[i][1]);
    return source->size > 0 || rp_fail(err, "%s: is empty, expected audio", source->name);
}

/* libmpg123 finds frames in anything, so it comes last unless one opens the file. */
static bool start_decoder(rp_audio *audio, rp_error *err)
{
    static rp_decoder_opener *const openers[] = {rp_sndfile_open, rp_vorbis_wav_open, rp_ffmpeg_open,
                                                 rp_mpeg_open};
    rp_source *source = &audio->source;
    if (!rp_source_init(source, audio->input, err) || !refuse_other_files(source, err))
        return false;
    int64_t start = rp_source_has(source, 0, "ID3") ? rp_source_skip_padding(source, 0) : 0;
    if (start >= source->size)
        return rp_source_fail_broken(source, err, "is cut short: no audio follows its ID3 tag");
    for (size_t i = rp_mpeg_is_at_start(source) ? RP_COUNT(openers) - 1 : 0; i < RP_COUNT(openers); i++) {
        audio->info = (rp_audio_info){.name = source->name};
        rp_source_select(source, start, source->size);
        if (!openers[i](&audio->decoder, source, &audio->info, err))
            return false;
        if (!audio->decoder->declines)
            return check_limits(&audio->info, err) &&
                   check_length(&audio->info, audio->info.frames_hint, err);
        audio->decoder->close(audio->decoder);
        audio->decoder = NULL;
    }
    return rp_source_check(source, err) &&
           rp_fail(err,
                   "%s: is not audio, or is cut short: expected a file such as WAV, FLAC, Ogg, MP3 or M4A",
                   source->name);
}

static rp_audio *open_reader(const char *path, rp_input *input, rp_error *err)
{
    rp_audio *audio = rp_alloc(1, sizeof *audio, err);
    if (!audio)
        return NULL;
    audio->input = input ? input : &audio->own_input;
    if ((input || rp_input_open(audio->input, path, err)) && start_decoder(audio, err))
        return audio;
    rp_audio_close(audio);
    return NULL;
}

rp_audio *rp_audio_open(const char *path, rp_error *err)
{
    return open_reader(path, NULL, err);
}

rp_audio *rp_audio_open_input(rp_input *input, rp_error *err)
{
    return open_reader(NULL, input, err);
}

void rp_audio_close(rp_audio *audio)
{
    if (!audio)
        return;
    if (audio->decoder)
        audio->decoder->close(audio->decoder);
    rp_input_close(&audio->own_input);
    free(audio);
}

const rp_audio_info *rp_audio_get_info(const rp_audio *audio)
{
    return &audio->info;
}

static bool count_frames(rp_audio *audio, size_t frames, rp_error *err)
{
    audio->frames_read += (int64_t)frames;
    audio->has_ended = frames == 0;
    if (audio->frames_read == 0)
        return rp_fail(err, "%s: is %s with no sound in it: its length is 0", audio->info.name,
                       audio->info.format);
    return check_length(&audio->info, audio->frames_read, err);
}

/* A loop of fixed length with no branch, which compilers make vector code of. */
static bool is_tame(const float *samples)
{
    int wild = 0;
    for (size_t i = 0; i < GROUP_SAMPLES; i++)
        wild |= !(fabsf(samples[i]) <= 1);
    return !wild;
}

static void sanitise(float *samples, size_t count)
{
    for (size_t first = 0; first < count; first += GROUP_SAMPLES) {
        if (count - first >= GROUP_SAMPLES && is_tame(samples + first))
            continue;
        for (size_t i = first; i < first + GROUP_SAMPLES && i < count; i++)
            if (!(fabsf(samples[i]) <= 1))
                samples[i] = isnan(samples[i]) ? 0 : copysignf(1, samples[i]);
    }
}

static bool read_floats(rp_audio *audio, float *samples, size_t max_frames, size_t *frames, rp_error *err)
{
    size_t channels = (size_t)audio->info.channels;
    for (*frames = 0; *frames < max_frames && !audio->has_ended;) {
        size_t got = 0;
        if (!audio->decoder->read(audio->decoder, samples + *frames * channels, max_frames - *frames, &got,
                                  err) ||
            !count_frames(audio, got, err))
            return false;
        *frames += got;
    }
    sanitise(samples, *frames * channels);
    return true;
}

/* Over every few frames, the energy of the sums and of the differences of channels 1 and 2, 3 and 4... */
static void compare_pairs(const void *samples, bool are_floats, size_t frames, size_t channels,
                          double energy[2])
{
    for (size_t frame = 0; frame < frames; frame += PHASE_STRIDE) {
        for (size_t i = frame * channels + 1; i < (frame + 1) * channels; i += 2) {
            const float *floats = samples;
            const int16_t *integers = samples;
            double a = are_floats ? floats[i - 1] : (float)integers[i - 1],
                   b = are_floats ? floats[i] : (float)integers[i];
            energy[0] += (a + b) * (a + b);
            energy[1] += (a - b) * (a - b);
        }
    }
}

/* By a second reader. A fault in the file is left for the first to report. */
static bool find_polarity(rp_audio *audio, rp_error *err)
{
    rp_error fault = {0};
    rp_audio *scout = rp_audio_open_input(audio->input, &fault);
    size_t channels = (size_t)audio->info.channels, frames = 0;
    double energy[2] = {0};
    while (scout && read_floats(scout, scout->scratch, SCRATCH_SAMPLES / channels, &frames, &fault) && frames)
        compare_pairs(scout->scratch, true, frames, channels, energy);
    rp_audio_close(scout);
    audio->knows_polarity = true;
    audio->is_opposed = energy[1] > OPPOSED_RATIO * energy[0];
    return !fault.out_of_memory || rp_fail_memory(err);
}

/* Turns every second channel over where the whole recording has them opposed, and in any block that would
 * vanish otherwise. The whole is looked at only once what has been read leans that way. */
static bool align_phases(rp_audio *audio, void *samples, bool are_floats, size_t frames, rp_error *err)
{
    size_t channels = (size_t)audio->info.channels;
    for (size_t first = 0; audio->aligns_phases && first < frames; first += PHASE_BLOCK_FRAMES) {
        size_t count = frames - first < PHASE_BLOCK_FRAMES ? frames - first : PHASE_BLOCK_FRAMES;
        void *block = (char *)samples + first * channels * (are_floats ? sizeof(float) : sizeof(int16_t));
        double energy[2] = {0};
        compare_pairs(block, are_floats, count, channels, energy);
        audio->leaning += energy[1] - OPPOSED_RATIO * energy[0];
        if (!audio->knows_polarity && audio->leaning > 0 && !find_polarity(audio, err))
            return false;
        bool turns =
            audio->is_opposed != (energy[!audio->is_opposed] > CANCELLED_RATIO * energy[audio->is_opposed]);
        for (size_t frame = 0; turns && frame < count; frame++) {
            for (size_t i = frame * channels + 1; i < (frame + 1) * channels; i += 2) {
                int16_t *integers = block;
                if (are_floats)
                    ((float *)block)[i] *= -1;
                else
                    integers[i] = (int16_t)(integers[i] == INT16_MIN ? INT16_MAX : -integers[i]);
            }
        }
    }
    return true;
}

void rp_audio_prepare_mixing(rp_audio *audio)
{
    audio->aligns_phases = audio->info.channels > 1;
}

bool rp_audio_read(rp_audio *audio, float *samples, size_t max_frames, size_t *frames, rp_error *err)
{
    return read_floats(audio, samples, max_frames, frames, err) &&
           align_phases(audio, samples, true, *frames, err);
}

static bool read_some_s16(rp_audio *audio, int16_t *samples, size_t max_frames, size_t *frames, rp_error *err)
{
    if (audio->decoder->read_s16)
        return audio->decoder->read_s16(audio->decoder, samples, max_frames, frames, err) &&
               count_frames(audio, *frames, err);
    size_t channels = (size_t)audio->info.channels;
    size_t room = SCRATCH_SAMPLES / channels;
    if (!read_floats(audio, audio->scratch, max_frames < room ? max_frames : room, frames, err))
        return false;
    bool is_whole = audio->decoder->holds_integers;
    for (size_t i = 0; i < *frames * channels; i++)
        samples[i] = (int16_t)(is_whole ? fminf(floorf(audio->scratch[i] * 32768), INT16_MAX)
                                        : audio->scratch[i] * INT16_MAX);
    return true;
}

bool rp_audio_read_s16(rp_audio *audio, int16_t *samples, size_t max_frames, size_t *frames, rp_error *err)
{
    size_t channels = (size_t)audio->info.channels;
    for (*frames = 0; *frames < max_frames && !audio->has_ended;) {
        size_t got = 0;
        if (!read_some_s16(audio, samples + *frames * channels, max_frames - *frames, &got, err))
            return false;
        *frames += got;
    }
    return align_phases(audio, samples, false, *frames, err);
}

int64_t rp_audio_frames_read(const rp_audio *audio)
{
    return audio->frames_read;
}

double rp_audio_progress(const rp_audio *audio)
{
    if (audio->has_ended)
        return 1;
    /* Before the first read, a decoder's position may still be where it looked for the length. */
    return audio->frames_read > 0 ? fmin(1, (double)audio->source.at / (double)audio->source.size) : 0;
}
