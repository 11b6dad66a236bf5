/* Even and odd samples ride as the two parts of one complex transform of half the size. */
#include "audio/spectrum.h"

#include <math.h>

/* Compiled anew inside each kernel, for its instructions. */
#define INLINE __attribute__((always_inline)) static inline

void rp_spectrum_init(rp_spectrum *spectrum)
{
    for (int i = 0; i < RP_SPECTRUM_WINDOW; i++)
        spectrum->hann[i] = (float)((1 - cos(2 * M_PI * i / RP_SPECTRUM_WINDOW)) / RP_SPECTRUM_WINDOW);
    for (int i = 0; i < RP_SPECTRUM_BINS; i++) {
        spectrum->cosines[i] = (float)cos(M_PI * i / RP_SPECTRUM_BINS);
        spectrum->sines[i] = (float)-sin(M_PI * i / RP_SPECTRUM_BINS);
        spectrum->bit_reversed[i] = i ? (spectrum->bit_reversed[i / 2] + i % 2 * RP_SPECTRUM_BINS) / 2 : 0;
    }
}

INLINE void load(rp_lanes *out, const rp_spectrum *spectrum, const float *samples, size_t hop, size_t i)
{
    const float *at = samples + i;
    *out = spectrum->hann[i] * (rp_lanes){at[0],       at[hop],     at[2 * hop], at[3 * hop],
                                          at[4 * hop], at[5 * hop], at[6 * hop], at[7 * hop]};
}

INLINE void turn(rp_complex_lanes *z, float cosine, float sine)
{
    rp_lanes real = z->real * cosine - z->imaginary * sine;
    z->imaginary = z->real * sine + z->imaginary * cosine;
    z->real = real;
}

INLINE void butterfly(rp_complex_lanes *a, rp_complex_lanes *b)
{
    rp_lanes real = a->real - b->real, imaginary = a->imaginary - b->imaginary;
    a->real += b->real;
    a->imaginary += b->imaginary;
    b->real = real;
    b->imaginary = imaginary;
}

INLINE void copy(rp_complex_lanes *to, const rp_complex_lanes *from)
{
    to->real = from->real;
    to->imaginary = from->imaginary;
}

/* Joins each four transforms of `size` points into one: two stages for one pass through memory. */
INLINE void join_fours(rp_spectrum *spectrum, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        size_t angle = i * (RP_SPECTRUM_BINS / 2 / size);
        float cosine = spectrum->cosines[angle], sine = spectrum->sines[angle];
        float double_cosine = spectrum->cosines[2 * angle], double_sine = spectrum->sines[2 * angle];
        for (size_t first = i; first < RP_SPECTRUM_BINS; first += 4 * size) {
            rp_complex_lanes *at = spectrum->work + first, a, b, c, d;
            copy(&a, at);
            copy(&b, at + size);
            copy(&c, at + 2 * size);
            copy(&d, at + 3 * size);
            turn(&b, double_cosine, double_sine);
            turn(&d, double_cosine, double_sine);
            butterfly(&a, &b);
            butterfly(&c, &d);
            turn(&c, cosine, sine);
            turn(&d, sine, -cosine);
            butterfly(&a, &c);
            butterfly(&b, &d);
            copy(at, &a);
            copy(at + size, &b);
            copy(at + 2 * size, &c);
            copy(at + 3 * size, &d);
        }
    }
}

INLINE void measure(rp_spectrum *spectrum, const float *samples, size_t hop, rp_lanes *power,
                    size_t bin_count)
{
    for (size_t i = 0; i < RP_SPECTRUM_BINS / 2; i++) {
        rp_complex_lanes *pair = spectrum->work + spectrum->bit_reversed[i];
        for (size_t half = 0; half < 2; half++) {
            load(&pair[half].real, spectrum, samples, hop, half * RP_SPECTRUM_BINS + 2 * i);
            load(&pair[half].imaginary, spectrum, samples, hop, half * RP_SPECTRUM_BINS + 2 * i + 1);
        }
        butterfly(pair, pair + 1);
    }
    for (size_t size = 2; size < RP_SPECTRUM_BINS; size *= 4)
        join_fours(spectrum, size);
    for (size_t bin = 0; bin < bin_count; bin++) {
        const rp_complex_lanes *z = spectrum->work + bin;
        const rp_complex_lanes *mirror = spectrum->work + (RP_SPECTRUM_BINS - bin) % RP_SPECTRUM_BINS;
        rp_complex_lanes odd = {z->imaginary + mirror->imaginary, mirror->real - z->real};
        turn(&odd, spectrum->cosines[bin], spectrum->sines[bin]);
        rp_lanes real = z->real + mirror->real + odd.real;
        rp_lanes imaginary = z->imaginary - mirror->imaginary + odd.imaginary;
        power[bin] = real * real + imaginary * imaginary;
    }
}

void rp_spectrum_measure_plain(rp_spectrum *spectrum, const float *samples, size_t hop, rp_lanes *power,
                               size_t bin_count)
{
    measure(spectrum, samples, hop, power, bin_count);
}

#ifdef __x86_64__
__attribute__((target("avx"))) static void measure_with_avx(rp_spectrum *spectrum, const float *samples,
                                                            size_t hop, rp_lanes *power, size_t bin_count)
{
    measure(spectrum, samples, hop, power, bin_count);
}
#endif

void rp_spectrum_measure(rp_spectrum *spectrum, const float *samples, size_t hop, rp_lanes *power,
                         size_t bin_count)
{
    rp_spectrum_kernel *kernel = rp_spectrum_measure_plain;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx"))
        kernel = measure_with_avx;
#endif
    kernel(spectrum, samples, hop, power, bin_count);
}
