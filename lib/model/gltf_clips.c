/* gltf_clips.c - the animations of a glTF file. */
#include "base/memory.h"
#include "model/gltf.h"

#include <limits.h>
#include <string.h>

const char *const RP_GLTF_PATHS[] = {[RP_TRANSLATION] = "translation",
                                     [RP_ROTATION] = "rotation",
                                     [RP_SCALE] = "scale",
                                     [RP_MORPH_WEIGHTS] = "weights",
                                     NULL};
const char *const RP_GLTF_INTERPOLATIONS[] = {
    [RP_LINEAR] = "LINEAR", [RP_STEP] = "STEP", [RP_CUBIC_SPLINE] = "CUBICSPLINE", NULL};

typedef enum role { TIMES, VECTORS, ROTATIONS, WEIGHTS, ROLES } role;

typedef struct reader {
    rp_gltf *gltf;
    rp_model *model;
    const uint32_t *places;
    uint32_t (*known)[ROLES]; /* for each accessor, 1 + the model's keys that came from it */
    rp_gltf_values values;
} reader;

static bool read_keys(reader *r, const rp_value *sampler, const rp_where *in, role as, uint32_t *keys,
                      rp_error *err)
{
    static const char *const shapes[ROLES] = {"SCALAR", "VEC3", "VEC4", "SCALAR"};
    const char *key = as == TIMES ? "input" : "output";
    rp_gltf_item accessor;
    if (!rp_field_require(sampler, in, key, "the index of an accessor", err) ||
        !rp_gltf_follow(r->gltf, sampler, in, key, "accessors", &accessor, err))
        return false;
    uint32_t *known = &r->known[accessor.at.index][as];
    if (!*known) {
        if (!rp_gltf_read_accessor(r->gltf, sampler, in, key, shapes[as], &r->values, err))
            return false;
        size_t count = r->values.count * r->values.width;
        float *numbers = rp_model_add_keys(r->model, count, err);
        if (!numbers)
            return false;
        for (size_t i = 0; i < count; i++)
            numbers[i] = (float)r->values.items[i];
        *known = (uint32_t)r->model->keys_count;
    }
    *keys = *known - 1;
    return rp_reading_count_numbers(r->gltf->reading, r->model->keys[*keys].count, err);
}

/* One that moves nothing in the scene is passed over. */
static bool read_channel(reader *r, const rp_value *clip, const rp_where *in_clip, size_t index,
                         rp_error *err)
{
    const rp_value *json = rp_list_at(rp_field(clip, "channels"), index), *target = rp_field(json, "target");
    const rp_where *in = RP_IN_INDEX(RP_IN_KEY(in_clip, "channels"), index);
    int path = RP_TRANSLATION, interpolation = RP_LINEAR, number = 0;
    rp_gltf_item node;
    if (!rp_gltf_follow(r->gltf, target, RP_IN_KEY(in, "target"), "node", "nodes", &node, err))
        return false;
    if (!node.json || r->places[node.at.index] == RP_MESH_NONE)
        return true;
    if (!rp_field_choice(target, RP_IN_KEY(in, "target"), "path", RP_GLTF_PATHS, &path, err) ||
        !rp_field_integer(json, in, "sampler", 0, INT_MAX, &number, err))
        return false;
    const rp_value *sampler = rp_list_at(rp_field(clip, "samplers"), (size_t)number);
    const rp_where *at = RP_IN_INDEX(RP_IN_KEY(in_clip, "samplers"), (size_t)number);
    rp_channel channel = {.node = r->places[node.at.index], .property = (rp_animated)path};
    size_t width = path == RP_MORPH_WEIGHTS ? r->model->nodes[channel.node].morph_count
                   : path == RP_ROTATION    ? 4
                                            : 3;
    if (width == 0)
        return true;
    if (!rp_field_choice(sampler, at, "interpolation", RP_GLTF_INTERPOLATIONS, &interpolation, err) ||
        !read_keys(r, sampler, at, TIMES, &channel.times_s, err) ||
        !read_keys(r, sampler, at,
                   path == RP_MORPH_WEIGHTS ? WEIGHTS
                   : path == RP_ROTATION    ? ROTATIONS
                                            : VECTORS,
                   &channel.values, err))
        return false;
    channel.interpolation = (rp_interpolation)interpolation;
    if (r->model->keys[channel.values].count !=
        r->model->keys[channel.times_s].count * width * (interpolation == RP_CUBIC_SPLINE ? 3 : 1))
        return rp_fail_field(err, at, sampler, "an output for each input");
    return rp_model_add_channel(r->model, channel, err);
}

bool rp_gltf_read_clips(rp_gltf *gltf, const uint32_t *places, rp_error *err)
{
    const rp_value *clips = rp_field(gltf->root, "animations");
    reader r = {gltf, gltf->reading->model, places,
                .known = rp_alloc(rp_list_count(rp_field(gltf->root, "accessors")), sizeof *r.known, err)};
    bool ok = r.known != NULL;
    for (size_t i = 0; ok && i < rp_list_count(clips); i++) {
        const rp_value *clip = rp_list_at(clips, i);
        const rp_where *in = RP_IN_INDEX(RP_IN_KEY(NULL, "animations"), i);
        const char *name = "";
        ok = rp_field_string(clip, in, "name", &name, err) && rp_model_add_clip(r.model, name, err);
        for (size_t j = 0; ok && j < rp_list_count(rp_field(clip, "channels")); j++)
            ok = read_channel(&r, clip, in, j, err);
    }
    free(r.known);
    free(r.values.items);
    return ok;
}
