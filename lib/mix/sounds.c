#include "mix/sounds.h"

#include "base/memory.h"
#include "base/random.h"

#include <math.h>

const char *const rp_sound_names[] = {"red",    "blue",   "green",  "black", "sustain",    "jump",
                                      "pad",    "shot",   "impact", "boss",  "checkpoint", "cue",
                                      "miss",   "fall",   "beat",   "bar",   "spike",      "slide",
                                      "scrape", "spring", "enemy",  "coin",  "warning",    NULL};

/* A gliding tone with one overtone, and a burst of noise. The sounds are short and inharmonic, like drums,
 * so that they suit music in any key. */
typedef struct recipe {
    double length_s;
    double from_hz, to_hz, overtone_ratio;
    double tone, tone_decay_s;
    double noise, noise_decay_s;
} recipe;

static const recipe recipes[RP_SOUND_COUNT] = {
    [RP_SOUND_RED] = {0.16, 900, 760, 2.32, 0.34, 0.030, 0.26, 0.014},
    [RP_SOUND_BLUE] = {0.18, 1350, 1240, 2.76, 0.34, 0.038, 0.20, 0.008},
    [RP_SOUND_GREEN] = {0.18, 1900, 1850, 1.47, 0.32, 0.034, 0.20, 0.010},
    [RP_SOUND_BLACK] = {0.18, 520, 330, 3.13, 0.38, 0.036, 0.24, 0.022},
    [RP_SOUND_SUSTAIN] = {1, 2400, 2400, 1.005, 0.030, INFINITY, 0.022, INFINITY},
    [RP_SOUND_JUMP] = {0.16, 380, 1100, 2, 0.32, 0.045, 0.20, 0.004},
    [RP_SOUND_PAD] = {0.36, 260, 1500, 1.5, 0.30, 0.110, 0.20, 0.006},
    [RP_SOUND_SHOT] = {0.16, 2800, 500, 1.41, 0.32, 0.040, 0.22, 0.007},
    [RP_SOUND_IMPACT] = {0.30, 210, 60, 2.7, 0.36, 0.070, 0.24, 0.045},
    [RP_SOUND_BOSS] = {0.90, 130, 55, 1.41, 0.38, 0.220, 0.18, 0.090},
    [RP_SOUND_CHECKPOINT] = {0.60, 2350, 2350, 1.5, 0.20, 0.130, 0.08, 0.003},
    [RP_SOUND_CUE] = {0.10, 3300, 3300, 1.33, 0.14, 0.018, 0.06, 0.002},
    [RP_SOUND_MISS] = {0.24, 170, 105, 1.06, 0.44, 0.070, 0.05, 0.020},
    [RP_SOUND_FALL] = {0.60, 700, 70, 1.03, 0.32, 0.220, 0.04, 0.050},
    [RP_SOUND_BEAT] = {0.04, 1000, 1000, 3, 0.36, 0.007, 0, 1},
    [RP_SOUND_BAR] = {0.05, 1600, 1600, 3, 0.48, 0.009, 0, 1},
    [RP_SOUND_SPIKE] = {0.16, 1500, 3600, 1.73, 0.28, 0.036, 0.22, 0.012},
    [RP_SOUND_SLIDE] = {0.24, 640, 190, 1.19, 0.22, 0.060, 0.30, 0.060},
    [RP_SOUND_SCRAPE] = {1, 110, 110, 1.5, 0.012, INFINITY, 0.036, INFINITY},
    [RP_SOUND_SPRING] = {0.44, 150, 1250, 1.03, 0.38, 0.150, 0.16, 0.005},
    [RP_SOUND_ENEMY] = {0.14, 240, 760, 2.45, 0.42, 0.034, 0.18, 0.010},
    [RP_SOUND_COIN] = {0.20, 3950, 3950, 1.34, 0.18, 0.045, 0.06, 0.002},
    [RP_SOUND_WARNING] = {0.26, 620, 540, 1.42, 0.26, 0.090, 0.06, 0.004},
};

/* Silent where it would alias. */
static double partial(double phase, double hz, int rate_hz)
{
    return hz < rate_hz / 2.0 ? cos(phase) : 0;
}

bool rp_sound_render(rp_clip *clip, rp_sound sound, int rate_hz, rp_error *err)
{
    const recipe *r = &recipes[sound];
    size_t frames = (size_t)lround(r->length_s * rate_hz);
    *clip =
        (rp_clip){rp_alloc(frames, RP_MIX_CHANNELS * sizeof(float), err), frames, rate_hz, RP_MIX_CHANNELS};
    if (!clip->samples)
        return false;

    rp_random random = {sound};
    double phase = 0;
    for (size_t i = 0; i < frames; i++) {
        double t = (double)i / rate_hz;
        double hz = r->from_hz * pow(r->to_hz / r->from_hz, t / r->length_s);
        double tone = 0.7 * partial(phase, hz, rate_hz) +
                      0.3 * partial(phase * r->overtone_ratio, hz * r->overtone_ratio, rate_hz);
        double noise = i == 0 ? 1 : rp_random_between(&random, -1, 1);
        double value =
            r->tone * tone * exp(-t / r->tone_decay_s) + r->noise * noise * exp(-t / r->noise_decay_s);
        if (isfinite(r->tone_decay_s))
            value *= fmin(1, 4 * (1 - t / r->length_s));
        clip->samples[2 * i] = clip->samples[2 * i + 1] = (float)value;
        phase += 2 * M_PI * hz / rate_hz;
    }
    return true;
}
