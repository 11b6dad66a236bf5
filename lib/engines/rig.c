/* rig.c - choose a body's clips for standing and for moving, and sample them as loops. */
#include "base/memory.h"
#include "base/number.h"
#include "engines/show.h"
#include "model/pose.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define SAMPLES_HZ 24
#define SHORTEST_CLIP_S 0.25 /* a shorter one only holds a pose */
#define SEAMLESS 0.03        /* of the body's diagonal: a loop ends this close to where it began */

enum { FEWEST_FRAMES = 8, MOST_FRAMES = 96 };

/* How artists name them, the best first. */
static const char *const STANDING[] = {"idle", "stand", "breath", "hover", NULL};
static const char *const MOVING[] = {"run", "sprint", "jog", "gallop", "walk", "move", "fly", "swim", NULL};
static const char *const UNSUITED[] = {"die",  "dead", "death", "dying", "hit",  "attack", "jump",
                                       "fall", "lie",  "sit",   "sleep", "pose", NULL};

/* At the start of a word, as in Armature|Running_A or fastRun, but not in Drunk. */
static bool has_word(const char *name, const char *word)
{
    for (const char *at = name; *at; at++)
        if (strncasecmp(at, word, strlen(word)) == 0 &&
            (at == name || !isalpha((unsigned char)at[-1]) ||
             (isupper((unsigned char)*at) && islower((unsigned char)at[-1]))))
            return true;
    return false;
}

static bool suits(const rp_animation *clip)
{
    for (const char *const *word = UNSUITED; *word; word++)
        if (has_word(clip->name, *word))
            return false;
    return clip->duration_s >= SHORTEST_CLIP_S;
}

/* Of those with one word, the plainest has the shortest name. */
static const rp_animation *clip_named(const rp_model *model, const char *const *words)
{
    const rp_animation *best = NULL;
    for (; *words && !best; words++)
        for (const rp_animation *clip = model->clips; clip < model->clips + model->clip_count; clip++)
            if (suits(clip) && has_word(clip->name, *words) &&
                (!best || strlen(clip->name) < strlen(best->name)))
                best = clip;
    return best;
}

/* Both or neither may be NULL. A skin that was not cut into limbs has no parts that could follow it. */
static void choose_clips(const rp_animation *clips[RP_LOOP_COUNT], const rp_body *body)
{
    const rp_model *model = body->model;
    if (!model || model->clip_count == 0 || (rp_model_is_skinned(model) && !body->has_limbs))
        return;
    const rp_animation *standing = clip_named(model, STANDING), *moving = clip_named(model, MOVING);
    for (size_t i = 0; !standing && i < model->clip_count; i++)
        if (suits(&model->clips[i]) && (i == 0 || !moving))
            standing = &model->clips[i];
    clips[RP_LOOP_STANDING] = standing ? standing : moving;
    clips[RP_LOOP_MOVING] = moving ? moving : standing;
}

/* A part that the level adds follows the one that it hangs from. */
static uint32_t node_of(const rp_body *body, size_t part)
{
    while (body->parts.items[part].bone == RP_MESH_NONE && body->parts.items[part].parent != RP_NO_PART)
        part = body->parts.items[part].parent;
    return body->parts.items[part].bone;
}

uint32_t rp_rig_joint_of(const rp_show_rig *rig, const rp_body *body, size_t part)
{
    uint32_t node = node_of(body, part);
    return node < rig->joint_at.count ? rig->joint_at.items[node] : 0;
}

rp_skin rp_rig_skin(const rp_show_rig *rig, const rp_body *body, size_t part, size_t point)
{
    if (!body->parts.items[part].skin || rig->joint_at.count == 0)
        return rp_skin_rigid(rp_rig_joint_of(rig, body, part));
    rp_skin skin = body->parts.items[part].skin[point];
    for (int i = 0; i < RP_SKIN_BONES; i++)
        skin.bone[i] = skin.weight[i] > 0 ? rig->joint_at.items[skin.bone[i]] : 0;
    return skin;
}

static void use_node(rp_show_rig *rig, uint32_t node, size_t *count)
{
    if (node != RP_MESH_NONE && rig->joint_at.items[node] == 0)
        rig->joint_at.items[node] = (uint32_t)(*count)++;
}

static size_t number_joints(rp_show_rig *rig, const rp_body *body)
{
    size_t count = 1;
    for (const rp_part *part = body->parts.items; part < body->parts.items + body->parts.count; part++) {
        use_node(rig, part->bone, &count);
        for (size_t point = 0; part->skin && point < part->mesh.point_count; point++)
            for (int i = 0; i < RP_SKIN_BONES && part->skin[point].weight[i] > 0; i++)
                use_node(rig, part->skin[point].bone[i], &count);
    }
    return count;
}

static rp_show_placing placing_of(rp_affine map)
{
    rp_trs trs = rp_trs_from_affine(map);
    return (rp_show_placing){rp_show_pose_of((rp_transform){trs.translation, rp_quat_unit(trs.rotation)}),
                             rp_show_point_of(trs.scale)};
}

static rp_show_joint joint_of(rp_affine at_rest)
{
    rp_affine unbind = rp_affine_inverse(at_rest);
    rp_mat3 axes = rp_mat3_transpose(unbind.linear);
    return (rp_show_joint){
        {{rp_show_point_of(axes.row[0]), rp_show_point_of(axes.row[1]), rp_show_point_of(axes.row[2])},
         rp_show_point_of(unbind.offset)},
        placing_of(at_rest).pose.turn};
}

typedef struct sampler {
    const rp_body *body;
    const rp_animation *clip;
    rp_affine *moves; /* for each node: from its own axes to the body's, at the time last sampled */
    uint32_t trunk;
    rp_vec3 stride; /* how far the clip carries the trunk over the ground */
    bool swings;    /* its ends differ, so it is played there and back */
} sampler;

static bool sample(sampler *s, double share, rp_error *err)
{
    const rp_model *model = s->body->model;
    share = s->swings ? 1 - fabs(1 - 2 * share) : share;
    if (!rp_model_pose(s->moves, model, s->clip, share * s->clip->duration_s, err))
        return false;
    for (size_t i = 0; i < model->node_count; i++) {
        s->moves[i] =
            rp_affine_compose(s->body->to_body, rp_affine_compose(s->moves[i], model->nodes[i].world));
        s->moves[i].offset = rp_vec3_add_scaled(s->moves[i].offset, s->stride, -share);
    }
    return true;
}

static bool compare_ends(sampler *s, const rp_show_rig *rig, rp_error *err)
{
    size_t count = s->body->model->node_count;
    rp_affine *starts = sample(s, 0, err) ? rp_duplicate(s->moves, count, sizeof *starts, err) : NULL;
    bool ok = starts && sample(s, 1, err);
    if (ok) {
        s->stride = rp_vec3_sub(s->moves[s->trunk].offset, starts[s->trunk].offset);
        s->stride.z = 0;
    }
    for (size_t i = 0; ok && i < count; i++) {
        rp_vec3 gap = rp_vec3_sub(rp_vec3_sub(s->moves[i].offset, s->stride), starts[i].offset);
        s->swings |=
            rig->joint_at.items[i] && rp_vec3_length(gap) > SEAMLESS * rp_box_diagonal(s->body->bounds);
    }
    free(starts);
    return ok;
}

/* It starts where the trunk is lowest, so that a footfall comes on the beat. */
static bool add_loop(rp_show *show, rp_show_rig *rig, rp_show_loop *loop, sampler s, rp_error *err)
{
    if (!compare_ends(&s, rig, err))
        return false;
    loop->duration_s = s.clip->duration_s * (1 + s.swings);
    size_t count = (size_t)rp_clamp(loop->duration_s * SAMPLES_HZ, FEWEST_FRAMES, MOST_FRAMES), first = 0;
    double lowest = INFINITY;
    for (size_t frame = 0; frame < count; frame++) {
        if (!sample(&s, (double)frame / (double)count, err))
            return false;
        first = s.moves[s.trunk].offset.z < lowest ? frame : first;
        lowest = fmin(lowest, s.moves[s.trunk].offset.z);
    }
    if (!RP_SHOW_ALLOC(show, loop->placings, count * rig->joints.count))
        return rp_fail_memory(err);
    for (size_t frame = 0; frame < count; frame++) {
        rp_show_placing *placings = loop->placings.items + frame * rig->joints.count;
        if (!sample(&s, (double)((first + frame) % count) / (double)count, err))
            return false;
        placings[0] = placing_of(RP_AFFINE_IDENTITY);
        for (size_t i = 0; i < rig->joint_at.count; i++)
            if (rig->joint_at.items[i])
                placings[rig->joint_at.items[i]] = placing_of(s.moves[i]);
    }
    return true;
}

static bool make_still(rp_show *show, rp_show_rig *rig, rp_error *err)
{
    rig->joint_at.count = 0;
    if (!RP_SHOW_ALLOC(show, rig->joints, 1) || !RP_SHOW_ALLOC(show, rig->loops[0].placings, 1))
        return rp_fail_memory(err);
    rig->joints.items[0] = joint_of(RP_AFFINE_IDENTITY);
    rig->loops[0].placings.items[0] = placing_of(RP_AFFINE_IDENTITY);
    rig->loops[0].duration_s = 1;
    rig->loops[1] = rig->loops[0];
    return true;
}

bool rp_rig_build(rp_show *show, rp_show_rig *rig, const rp_body *body, rp_error *err)
{
    const rp_animation *clips[RP_LOOP_COUNT] = {0};
    choose_clips(clips, body);
    if (clips[0] && !RP_SHOW_ALLOC(show, rig->joint_at, body->model->node_count))
        return rp_fail_memory(err);
    size_t count = clips[0] ? number_joints(rig, body) : 1;
    if (count == 1 || count > RP_SHOW_MAX_JOINTS)
        return make_still(show, rig, err);
    if (!RP_SHOW_ALLOC(show, rig->joints, count))
        return rp_fail_memory(err);
    sampler s = {body, .moves = rp_alloc(body->model->node_count, sizeof(rp_affine), err)};
    rig->joints.items[0] = joint_of(RP_AFFINE_IDENTITY);
    for (uint32_t i = 0; i < rig->joint_at.count; i++) {
        uint32_t joint = rig->joint_at.items[i];
        s.trunk = joint == 1 ? i : s.trunk;
        if (joint)
            rig->joints.items[joint] =
                joint_of(rp_affine_compose(body->to_body, body->model->nodes[i].world));
    }
    bool ok = s.moves;
    for (int i = 0; ok && i < RP_LOOP_COUNT; i++) {
        s.clip = clips[i];
        ok = add_loop(show, rig, &rig->loops[i], s, err);
    }
    free(s.moves);
    return ok;
}
