/* rough_log.h - a logarithm that vectorises, and is the same with every C library. */
#ifndef RP_AUDIO_ROUGH_LOG_H
#define RP_AUDIO_ROUGH_LOG_H

#include <stdint.h>
#include <string.h>

/* To within 0.002, for a positive value: its exponent, and a cubic in its mantissa. */
static inline float rp_rough_log2(float value)
{
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    float mantissa = (float)(bits & 0x7fffff) / 0x800000;
    return (float)((bits >> 23) - 127) + mantissa * (1.4229F + mantissa * (-0.5821F + mantissa * 0.1592F));
}

static inline float rp_rough_log(float value)
{
    return 0.693147F * rp_rough_log2(value);
}

#endif
