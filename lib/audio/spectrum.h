/* spectrum.h - the power spectra of several windows at once, one in each lane of a vector.
 *
 * FFTW is not used because it aborts when an allocation fails, and rounds differently from one processor
 * to the next. */
#ifndef RP_AUDIO_SPECTRUM_H
#define RP_AUDIO_SPECTRUM_H

#include <stddef.h>
#include <stdint.h>

#define RP_SPECTRUM_WINDOW 1024
#define RP_SPECTRUM_BINS 512 /* half the window */
#define RP_SPECTRUM_LANES 8

typedef float rp_lanes __attribute__((vector_size(RP_SPECTRUM_LANES * sizeof(float)), aligned(32)));

typedef struct rp_complex_lanes {
    rp_lanes real, imaginary;
} rp_complex_lanes;

typedef struct rp_spectrum {
    float hann[RP_SPECTRUM_WINDOW];
    float cosines[RP_SPECTRUM_BINS], sines[RP_SPECTRUM_BINS]; /* over half a turn, clockwise */
    uint16_t bit_reversed[RP_SPECTRUM_BINS];
    rp_complex_lanes work[RP_SPECTRUM_BINS];
} rp_spectrum;

void rp_spectrum_init(rp_spectrum *spectrum);
/* Lane n gets the window that starts at samples[n * hop]. A full-scale sine has a power of 1.
 * bin_count is RP_SPECTRUM_BINS at most. */
typedef void rp_spectrum_kernel(rp_spectrum *spectrum, const float *samples, size_t hop, rp_lanes *power,
                                size_t bin_count);

rp_spectrum_kernel rp_spectrum_measure_plain;
/* The same bits, by the fastest instructions that this processor has. */
rp_spectrum_kernel rp_spectrum_measure;

#endif
