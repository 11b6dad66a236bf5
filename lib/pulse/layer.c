#include "pulse/layer.h"

#include <math.h>
#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#elif defined __aarch64__
#include <arm_neon.h>
#endif

#define PAIR_WEIGHTS ((ptrdiff_t)2 * RP_LAYER_GROUP)

static const uint8_t *unpack_floats(float *values, const uint8_t *stored, int count)
{
    for (int i = 0; i < count; i++, stored += sizeof(uint32_t)) {
        uint32_t bits = stored[0] | stored[1] << 8 | stored[2] << 16 | (uint32_t)stored[3] << 24;
        memcpy(&values[i], &bits, sizeof bits);
    }
    return stored;
}

const uint8_t *rp_layer_unpack(rp_layer *layer, const uint8_t *stored, int inputs, int outputs,
                               bool rectified)
{
    layer->inputs = inputs;
    layer->outputs = outputs;
    layer->rectified = rectified;
    stored = unpack_floats(layer->scales, stored, outputs);
    stored = unpack_floats(layer->biases, stored, outputs);
    for (int i = 0; i < inputs * outputs; i++)
        layer->weights[i] = (int16_t)((*stored++ ^ 128) - 128);
    return stored;
}

static float lowest_output(const rp_layer *layer)
{
    return layer->rectified ? 0 : INT16_MIN;
}

static void run_group_plain(const rp_layer *layer, int first, const int16_t *in, int16_t *out)
{
    const int16_t *weights = layer->weights + (ptrdiff_t)first * layer->inputs;
    int32_t sums[RP_LAYER_GROUP] = {0};
    for (int input = 0; input < layer->inputs; input += 2, weights += PAIR_WEIGHTS)
        for (size_t i = 0; i < RP_LAYER_GROUP; i++)
            sums[i] += weights[2 * i] * in[input] + weights[2 * i + 1] * in[input + 1];
    for (int i = 0; i < RP_LAYER_GROUP; i++) {
        float value = (float)sums[i] * layer->scales[first + i] + layer->biases[first + i];
        out[first + i] = (int16_t)lrintf(fminf(fmaxf(value, lowest_output(layer)), INT16_MAX));
    }
}

void rp_layer_run_plain(const rp_layer *layer, const int16_t *in, int16_t *out, size_t rows)
{
    for (size_t row = 0; row < rows; row++)
        for (int first = 0; first < layer->outputs; first += RP_LAYER_GROUP)
            run_group_plain(layer, first, in + row * layer->inputs, out + row * layer->outputs);
}

#ifdef __x86_64__
#define AVX2 __attribute__((target("avx2")))

typedef int32_t eight_sums __attribute__((vector_size(32)));

AVX2 static __m128i outputs_avx2(const rp_layer *layer, int first, eight_sums sums)
{
    __m256 values = _mm256_mul_ps(_mm256_cvtepi32_ps((__m256i)sums), _mm256_loadu_ps(layer->scales + first));
    values = _mm256_add_ps(values, _mm256_loadu_ps(layer->biases + first));
    values = _mm256_max_ps(values, _mm256_set1_ps(lowest_output(layer)));
    __m256i whole = _mm256_cvtps_epi32(_mm256_min_ps(values, _mm256_set1_ps(INT16_MAX)));
    return _mm_packs_epi32(_mm256_castsi256_si128(whole), _mm256_extracti128_si256(whole, 1));
}

/* One group of outputs for RP_LAYER_ROWS rows, whose sums all stay in registers. */
AVX2 static void run_group_avx2(const rp_layer *layer, int first, const int16_t *in, int16_t *out)
{
    const size_t inputs = layer->inputs;
    const int16_t *weights = layer->weights + first * inputs;
    eight_sums low_sums[RP_LAYER_ROWS] = {0}, high_sums[RP_LAYER_ROWS] = {0};
    for (size_t input = 0; input < inputs; input += 2, weights += PAIR_WEIGHTS) {
        __m256i low = _mm256_loadu_si256((const void *)weights);
        __m256i high = _mm256_loadu_si256((const void *)(weights + RP_LAYER_GROUP));
#pragma GCC unroll 4
        for (size_t row = 0; row < RP_LAYER_ROWS; row++) {
            int32_t pair;
            memcpy(&pair, in + row * inputs + input, sizeof pair);
            __m256i pairs = _mm256_set1_epi32(pair);
            low_sums[row] += (eight_sums)_mm256_madd_epi16(pairs, low);
            high_sums[row] += (eight_sums)_mm256_madd_epi16(pairs, high);
        }
    }
#pragma GCC unroll 4
    for (size_t row = 0; row < RP_LAYER_ROWS; row++) {
        __m128i low = outputs_avx2(layer, first, low_sums[row]);
        __m128i high = outputs_avx2(layer, first + RP_LAYER_GROUP / 2, high_sums[row]);
        _mm256_storeu_si256((void *)(out + row * layer->outputs + first), _mm256_set_m128i(high, low));
    }
}

#define RUN_GROUP run_group_avx2
#elif defined __aarch64__
#define QUARTERS (RP_LAYER_GROUP / 4)

static int16x4_t outputs_neon(const rp_layer *layer, int first, int32x4_t sums)
{
    float32x4_t values = vmulq_f32(vcvtq_f32_s32(sums), vld1q_f32(layer->scales + first));
    values = vaddq_f32(values, vld1q_f32(layer->biases + first));
    return vqmovn_s32(vcvtnq_s32_f32(vmaxq_f32(values, vdupq_n_f32(lowest_output(layer)))));
}

/* One group of outputs for RP_LAYER_ROWS rows, whose sums all stay in registers. */
static void run_group_neon(const rp_layer *layer, int first, const int16_t *in, int16_t *out)
{
    const size_t inputs = layer->inputs;
    const int16_t *weights = layer->weights + first * inputs;
    int32x4_t sums[RP_LAYER_ROWS][QUARTERS] = {0};
    for (size_t input = 0; input < inputs; input += 2, weights += PAIR_WEIGHTS) {
        const int16x8x2_t low = vld2q_s16(weights), high = vld2q_s16(weights + RP_LAYER_GROUP);
#pragma GCC unroll 8
        for (size_t i = 0; i < 2 * RP_LAYER_ROWS; i++) {
            const size_t row = i / 2, side = i % 2;
            const int16_t value = in[row * inputs + input + side];
            sums[row][0] = vmlal_n_s16(sums[row][0], vget_low_s16(low.val[side]), value);
            sums[row][1] = vmlal_high_n_s16(sums[row][1], low.val[side], value);
            sums[row][2] = vmlal_n_s16(sums[row][2], vget_low_s16(high.val[side]), value);
            sums[row][3] = vmlal_high_n_s16(sums[row][3], high.val[side], value);
        }
    }
#pragma GCC unroll 16
    for (int i = 0; i < RP_LAYER_ROWS * QUARTERS; i++) {
        const int row = i / QUARTERS, quarter = i % QUARTERS, output = first + 4 * quarter;
        vst1_s16(out + row * layer->outputs + output, outputs_neon(layer, output, sums[row][quarter]));
    }
}

#define RUN_GROUP run_group_neon
#endif

#ifdef RUN_GROUP
static void run_vectors(const rp_layer *layer, const int16_t *in, int16_t *out, size_t rows)
{
    for (int first = 0; first < layer->outputs; first += RP_LAYER_GROUP)
        for (size_t row = 0; row < rows; row += RP_LAYER_ROWS)
            RUN_GROUP(layer, first, in + row * layer->inputs, out + row * layer->outputs);
}
#endif

rp_layer_kernel *rp_layer_best_kernel(void)
{
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") ? run_vectors : rp_layer_run_plain;
#elif defined __aarch64__
    return run_vectors;
#else
    return rp_layer_run_plain;
#endif
}
