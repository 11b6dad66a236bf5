#include "model/pose.h"

#include "base/memory.h"

/* The last key at or before the time, or else the first. */
static size_t key_at(const rp_keys *times, double time_s)
{
    size_t low = 0, high = times->count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(times->numbers[middle] <= time_s ? &low : &high) = middle;
    }
    return low;
}

static void apply_channel(rp_trs *local, const rp_model *model, const rp_channel *channel, double time_s)
{
    const rp_keys *times = &model->keys[channel->times_s];
    size_t key = key_at(times, time_s), next = key + (key + 1 < times->count);
    double span_s = times->numbers[next] - times->numbers[key];
    double t = span_s > 0 && channel->interpolation != RP_STEP
                   ? fmax(0, (time_s - times->numbers[key]) / span_s)
                   : 0;
    bool is_cubic = channel->interpolation == RP_CUBIC_SPLINE;
    size_t width = channel->property == RP_ROTATION ? 4 : 3, stride = is_cubic ? 3 * width : width;
    const float *from = model->keys[channel->values].numbers + key * stride + (is_cubic ? width : 0);
    const float *to = from + (next - key) * stride;
    double a[4] = {0}, b[4] = {0}, now[4] = {0};
    for (size_t i = 0; i < width; i++) {
        a[i] = from[i];
        b[i] = to[i];
        now[i] = a[i] + (b[i] - a[i]) * (is_cubic ? t * t * (3 - 2 * t) : t);
        if (is_cubic)
            now[i] += span_s * t * (1 - t) * ((1 - t) * from[width + i] - t * (to - width)[i]);
    }
    if (channel->property == RP_ROTATION)
        local->rotation = is_cubic ? rp_quat_of(now) : rp_quat_slerp(rp_quat_of(a), rp_quat_of(b), t);
    else
        *(channel->property == RP_SCALE ? &local->scale : &local->translation) = rp_vec3_of(now);
}

bool rp_model_pose(rp_affine *moves, const rp_model *model, const rp_animation *clip, double time_s,
                   rp_error *err)
{
    rp_trs *locals = rp_alloc(model->node_count, sizeof *locals, err);
    if (!locals)
        return false;
    for (size_t i = 0; i < model->node_count; i++)
        locals[i] = model->nodes[i].local;
    for (size_t i = 0; clip && i < clip->channels.count; i++) {
        const rp_channel *channel = &clip->channels.items[i];
        if (channel->property != RP_MORPH_WEIGHTS)
            apply_channel(&locals[channel->node], model, channel, time_s);
    }
    for (size_t i = 0; i < model->node_count; i++) {
        uint32_t parent = model->nodes[i].parent;
        moves[i] = rp_affine_compose(parent == RP_MESH_NONE ? RP_AFFINE_IDENTITY : moves[parent],
                                     rp_affine_from_trs(locals[i]));
    }
    for (size_t i = 0; i < model->node_count; i++)
        moves[i] = rp_affine_compose(moves[i], rp_affine_inverse(model->nodes[i].world));
    free(locals);
    return true;
}

rp_affine rp_skin_map(const rp_skin *skin, const rp_affine *moves)
{
    rp_affine map = {0};
    for (int i = 0; i < RP_SKIN_BONES && skin->weight[i] > 0; i++) {
        const rp_affine *move = &moves[skin->bone[i]];
        for (int row = 0; row < 3; row++)
            map.linear.row[row] =
                rp_vec3_add_scaled(map.linear.row[row], move->linear.row[row], skin->weight[i]);
        map.offset = rp_vec3_add_scaled(map.offset, move->offset, skin->weight[i]);
    }
    return map;
}

void rp_skin_add(rp_skin *skin, uint32_t bone, double weight)
{
    if (!(weight > 0))
        return;
    int place = 0;
    while (place < RP_SKIN_BONES - 1 && skin->weight[place] > 0 && skin->bone[place] != bone)
        place++;
    float total = (float)(skin->bone[place] == bone ? skin->weight[place] + weight : weight);
    if (total <= skin->weight[place])
        return;
    for (; place > 0 && skin->weight[place - 1] < total; place--) {
        skin->bone[place] = skin->bone[place - 1];
        skin->weight[place] = skin->weight[place - 1];
    }
    skin->bone[place] = bone;
    skin->weight[place] = total;
}

bool rp_skin_normalise(rp_skin *skin)
{
    double sum = 0;
    for (int i = 0; i < RP_SKIN_BONES; i++)
        sum += skin->weight[i];
    for (int i = 0; sum > 0 && i < RP_SKIN_BONES; i++)
        skin->weight[i] = (float)(skin->weight[i] / sum);
    return sum > 0;
}
