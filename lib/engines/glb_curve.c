/* glb_curve.c - the channels of a level's animation. */
#include "base/memory.h"
#include "engines/glb_level.h"

#define ALIKE 1e-5 /* in metres, or of a quaternion or a scale */

enum { MOST_KEYS = 10000000 };

typedef struct rp_glb_key key;

static bool add_key(rp_glb_level *w, key added)
{
    rp_glb_curve *curve = &w->curve;
    if (added.time_s < 0 ||
        (curve->count > 0 && (float)added.time_s <= (float)curve->items[curve->count - 1].time_s))
        return true;
    return ++w->key_count <= MOST_KEYS
               ? RP_APPEND(curve, added, w->err)
               : rp_fail(w->err, "the animation would pass its limit of %d keys: shorten the fights",
                         MOST_KEYS);
}

bool rp_glb_key_place(rp_glb_level *w, double time_s, rp_vec3 place)
{
    rp_vec3 at = rp_affine_apply(w->to_gltf, place);
    return add_key(w, (key){time_s, {at.x, at.y, at.z}});
}

rp_quat rp_glb_turn_of(rp_quat turn)
{
    return rp_quat_unit((rp_quat){turn.x, turn.z, -turn.y, turn.w});
}

/* Of the two quaternions for a turn, it takes the one nearer to the last. */
bool rp_glb_key_turn(rp_glb_level *w, double time_s, rp_quat turn)
{
    rp_quat q = rp_glb_turn_of(turn);
    key added = {time_s, {q.x, q.y, q.z, q.w}};
    double same = 0;
    for (int i = 0; w->curve.count > 0 && i < 4; i++)
        same += added.value[i] * w->curve.items[w->curve.count - 1].value[i];
    for (int i = 0; same < 0 && i < 4; i++)
        added.value[i] = -added.value[i];
    return add_key(w, added);
}

bool rp_glb_key_scale(rp_glb_level *w, double time_s, rp_vec3 scale)
{
    return add_key(w, (key){time_s, {scale.x, scale.z, scale.y}});
}

static bool lies_between(const key *before, const key *middle, const key *after,
                         rp_interpolation interpolation)
{
    double t =
        interpolation == RP_STEP ? 0 : (middle->time_s - before->time_s) / (after->time_s - before->time_s);
    for (int i = 0; i < 4; i++)
        if (fabs(before->value[i] + (after->value[i] - before->value[i]) * t - middle->value[i]) > ALIKE)
            return false;
    return true;
}

bool rp_glb_end_curve(rp_glb_level *w, uint32_t node, rp_animated property, rp_interpolation interpolation)
{
    key *keys = w->curve.items;
    size_t count = 0, width = property == RP_ROTATION ? 4 : 3;
    for (size_t i = 0; i < w->curve.count; i++)
        if (i == 0 || i + 1 == w->curve.count ||
            !lies_between(&keys[count - 1], &keys[i], &keys[i + 1], interpolation))
            keys[count++] = keys[i];
    w->curve.count = 0;
    float *times_s = rp_alloc(count, (1 + width) * sizeof *times_s, w->err);
    if (!times_s)
        return false;
    float *values = times_s + count;
    for (size_t i = 0; i < count; i++) {
        times_s[i] = (float)keys[i].time_s;
        for (size_t j = 0; j < width; j++)
            values[i * width + j] = (float)keys[i].value[j];
    }
    if (count > 0) {
        uint32_t times = rp_glb_add_keys(w->glb, times_s, count, 1);
        rp_glb_add_channel(w->glb, (rp_channel){node, property, interpolation, times,
                                                rp_glb_add_keys(w->glb, values, count, width)});
    }
    free(times_s);
    return true;
}

bool rp_glb_show_between(rp_glb_level *w, uint32_t node, double from_s, double until_s)
{
    const rp_vec3 none = {0, 0, 0}, whole = {1, 1, 1};
    return rp_glb_key_scale(w, 0, from_s <= 0 && until_s > 0 ? whole : none) &&
           (from_s >= until_s || ((isinf(from_s) || rp_glb_key_scale(w, from_s, whole)) &&
                                  (isinf(until_s) || rp_glb_key_scale(w, until_s, none)))) &&
           rp_glb_end_curve(w, node, RP_SCALE, RP_STEP);
}
