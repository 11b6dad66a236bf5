/* The network of train/network.py. Three layers across the bands turn each step of two frames into a
 * state; residual blocks then mix each state with ever more distant ones, and a head reads the result. */
#include "pulse/pulse.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "pulse/contrast.h"
#include "pulse/layer.h"
#include "pulse/weights.h"

#include <math.h>
#include <string.h>

#define WIDTH 64       /* of a state */
#define INNER_WIDTH 96 /* inside a block */
#define TAPS 3         /* a block sees an earlier state, its own and a later one */
#define BATCH_STEPS 16 /* few enough to stay in the processor's nearest cache */
#define SCRATCH_SIZE (BATCH_STEPS * 1024)

/* A layer that slides over the places (bands, at first) of the one before, `reach` places at a time. */
static const struct stem_shape {
    size_t places, channels, reach, stride, outputs;
} stem_shapes[] = {{RP_BAND_COUNT, RP_CONTRAST_COUNT, 8, 4, 32}, {15, 32, 3, 2, 48}, {7, 48, 7, 1, WIDTH}};

static const size_t dilations_steps[] = {1, 2, 4, 8, 16, 32, 64, 1, 3, 6, 12, 24, 48};

typedef int16_t state[WIDTH];

typedef struct network {
    rp_layer_kernel *run;
    const uint8_t *stored; /* the next layer to unpack */
    rp_layer layers[RP_COUNT(stem_shapes)];
    rp_contrast_reader contrasts;
    int16_t in[SCRATCH_SIZE], out[SCRATCH_SIZE];
    size_t steps;
    state *states, *next_states; /* with room for whole batches */
} network;

static const rp_layer *next_layer(network *net, size_t slot, size_t inputs, size_t outputs, bool rectified)
{
    net->stored = rp_layer_unpack(&net->layers[slot], net->stored, (int)inputs, (int)outputs, rectified);
    return &net->layers[slot];
}

/* From a batch in net->out to the next layer's, in the same place. */
static void slide(network *net, const struct stem_shape *shape, const rp_layer *layer)
{
    size_t rows = 0;
    for (size_t step = 0; step < BATCH_STEPS; step++)
        for (size_t place = 0; place + shape->reach <= shape->places; place += shape->stride)
            memcpy(net->in + rows++ * layer->inputs,
                   net->out + (step * shape->places + place) * shape->channels,
                   layer->inputs * sizeof *net->in);
    net->run(layer, net->in, net->out, rows);
}

static void run_stem(network *net)
{
    for (size_t i = 0; i < RP_COUNT(stem_shapes); i++)
        next_layer(net, i, stem_shapes[i].reach * stem_shapes[i].channels, stem_shapes[i].outputs, true);
    int16_t(*inputs)[RP_BAND_COUNT][RP_CONTRAST_COUNT] = (void *)net->out;
    for (size_t first = 0; first < net->steps; first += BATCH_STEPS) {
        for (size_t step = 0; step < BATCH_STEPS; step++)
            rp_contrast_read(&net->contrasts, inputs[step]);
        for (size_t i = 0; i < RP_COUNT(stem_shapes); i++)
            slide(net, &stem_shapes[i], &net->layers[i]);
        memcpy(net->states + first, net->out, BATCH_STEPS * sizeof(state));
    }
}

static void gather_taps(network *net, size_t first, size_t dilation_steps)
{
    static const state nothing;
    int16_t *in = net->in;
    for (size_t step = first; step < first + BATCH_STEPS; step++) {
        for (size_t tap = 0; tap < TAPS; tap++, in += WIDTH) {
            size_t source = step + tap * dilation_steps - dilation_steps; /* huge before the start */
            memcpy(in, source < net->steps ? net->states[source] : nothing, sizeof(state));
        }
    }
}

/* Saturates, in 16 bits throughout so that it vectorises well. */
static void add_states(int16_t *restrict sum, const int16_t *restrict addend)
{
    for (int i = 0; i < WIDTH; i++) {
        int16_t most = (int16_t)(INT16_MAX - (sum[i] > 0 ? sum[i] : 0));
        int16_t least = (int16_t)(INT16_MIN - (sum[i] < 0 ? sum[i] : 0));
        int16_t capped = (int16_t)(addend[i] < most ? addend[i] : most);
        sum[i] = (int16_t)(sum[i] + (capped > least ? capped : least));
    }
}

static void run_block(network *net, size_t dilation_steps)
{
    const rp_layer *widen = next_layer(net, 0, (size_t)TAPS * WIDTH, INNER_WIDTH, true);
    const rp_layer *narrow = next_layer(net, 1, INNER_WIDTH, WIDTH, false);
    state *results = net->next_states;
    for (size_t first = 0; first < net->steps; first += BATCH_STEPS) {
        gather_taps(net, first, dilation_steps);
        net->run(widen, net->in, net->out, BATCH_STEPS);
        net->run(narrow, net->out, (int16_t *)(results + first), BATCH_STEPS);
        for (size_t step = first; step < first + BATCH_STEPS; step++)
            add_states(results[step], net->states[step]);
    }
    net->next_states = net->states;
    net->states = results;
}

static float probability(int16_t logit)
{
    return 1 / (1 + expf((float)-logit / RP_LAYER_ONE));
}

/* For each frame of a step the head gives two logits: of a beat, and of that beat starting a bar. */
static void run_head(network *net, rp_pulse *out)
{
    const rp_layer *last = next_layer(net, 0, WIDTH, WIDTH, true);
    const rp_layer *head = next_layer(net, 1, WIDTH, RP_LAYER_GROUP, false);
    for (size_t frame = 0; frame < out->count; frame++) {
        size_t step = frame / RP_CONTRAST_STEP_FRAMES, within = frame % RP_CONTRAST_STEP_FRAMES;
        if (step % BATCH_STEPS == 0 && within == 0) {
            net->run(last, (const int16_t *)(net->states + step), net->in, BATCH_STEPS);
            net->run(head, net->in, net->out, BATCH_STEPS);
        }
        const int16_t *logits = net->out + step % BATCH_STEPS * RP_LAYER_GROUP + 2 * within;
        out->beat[frame] = probability(logits[0]);
        out->downbeat[frame] = out->beat[frame] * probability(logits[1]);
    }
}

bool rp_pulse_find(rp_pulse *out, const rp_bands *bands, rp_error *err)
{
    size_t steps = (bands->count + RP_CONTRAST_STEP_FRAMES - 1) / RP_CONTRAST_STEP_FRAMES;
    size_t room = steps + BATCH_STEPS;
    *out = (rp_pulse){.count = bands->count};
    out->beat = rp_alloc(bands->count, sizeof *out->beat, err);
    out->downbeat = rp_alloc(bands->count, sizeof *out->downbeat, err);
    state *states = rp_alloc(2 * room, sizeof *states, err);
    network *net = aligned_alloc(_Alignof(network), sizeof *net);
    bool ok = out->beat && out->downbeat && states && (net || rp_fail_memory(err));
    if (ok) {
        memset(net, 0, sizeof *net);
        net->run = rp_layer_best_kernel();
        net->stored = (const uint8_t *)rp_pulse_weights;
        net->contrasts.bands = bands;
        net->steps = steps;
        net->states = states;
        net->next_states = states + room;
        run_stem(net);
        for (size_t i = 0; ok && i < RP_COUNT(dilations_steps); i++) {
            run_block(net, dilations_steps[i]);
            ok = rp_may_go_on(err);
        }
    }
    if (ok)
        run_head(net, out);
    else
        rp_pulse_clear(out);
    free(net);
    free(states);
    return ok;
}

void rp_pulse_clear(rp_pulse *pulse)
{
    free(pulse->beat);
    free(pulse->downbeat);
    *pulse = (rp_pulse){0};
}
