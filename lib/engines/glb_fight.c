/* glb_fight.c - the parts that leave a boss together ride on one node, with joints of their own. It follows
 * the boss until they break off, and then their flight, so no part need be hidden or written twice. */
#include "base/escape.h"
#include "base/memory.h"
#include "engines/glb_level.h"
#include "model/inside.h"
#include "scene/rig.h"

#include <string.h>

#define FRAME_S (1.0 / 30)
#define IDLE_S 8 /* a boss moves for this long before and after its fight */

typedef struct carrier {
    size_t boss_index;
    uint32_t fall; /* or RP_SHOW_NONE, for what is left standing */
    const rp_show_boss *boss;
    const rp_body *body;
    const rp_show_rig *rig;
    double from_s, until_s; /* while it follows the boss */
    rp_vec3 pivot;          /* its origin, in the body's axes */
    uint32_t node;
} carrier;

static rp_vec3 vector_of(rp_show_point p)
{
    return (rp_vec3){p.x, p.y, p.z};
}

static rp_quat quat_of(rp_show_turn turn)
{
    return rp_quat_unit((rp_quat){turn.x, turn.y, turn.z, turn.w});
}

static size_t frame_count(const carrier *c)
{
    return 1 + (size_t)ceil(fmin((c->until_s - c->from_s) / FRAME_S, UINT32_MAX));
}

static double frame_s(const carrier *c, size_t frame)
{
    return fmin(c->from_s + (double)frame * FRAME_S, c->until_s);
}

static rp_transform standing_at(const rp_glb_level *w, const carrier *c, double time_s)
{
    rp_xy feet = rp_boss_feet(c->boss, &w->course, time_s);
    rp_transform pose = {{feet.x, 0, feet.y}, quat_of(rp_boss_heading(c->boss))};
    return (rp_transform){rp_transform_apply(pose, c->pivot), pose.rotation};
}

static bool add_key(rp_glb_level *w, rp_animated property, double time_s, rp_transform pose)
{
    return property == RP_ROTATION ? rp_glb_key_turn(w, time_s, pose.rotation)
                                   : rp_glb_key_place(w, time_s, pose.position);
}

static bool add_way(rp_glb_level *w, const carrier *c, rp_animated property)
{
    bool ok = true;
    for (size_t i = 0; ok && i < frame_count(c); i++)
        ok = add_key(w, property, frame_s(c, i), standing_at(w, c, frame_s(c, i)));
    const rp_show_fall *fall = c->fall == RP_SHOW_NONE ? NULL : &w->show.falls.items[c->fall];
    rp_xy feet = rp_boss_feet(c->boss, &w->course, c->until_s);
    rp_rig_phase phase = rp_boss_phase(c->boss, &w->course, c->until_s);
    for (size_t i = 1; ok && fall && i < fall->flight.poses.count; i++) {
        double age_s = (double)i / fall->flight.fps;
        rp_show_pose pose = rp_fall_pose(fall, c->rig, phase, age_s);
        rp_vec3 at = rp_vec3_add(vector_of(pose.at), (rp_vec3){feet.x, 0, feet.y});
        ok = add_key(w, property, c->until_s + age_s, (rp_transform){at, quat_of(pose.turn)});
    }
    return ok && rp_glb_end_curve(w, c->node, property, RP_LINEAR);
}

/* The level's axes are glTF's, turned about X. A joint's own axes are turned alike, and its scale is its
 * stretch since the rest. */
static rp_affine joint_axes(const rp_glb_level *w, rp_vec3 rest_scale)
{
    return rp_affine_compose(w->to_gltf, (rp_affine){.linear = rp_mat3_diagonal(rest_scale)});
}

static rp_affine unbind_of(const rp_show_joint *joint)
{
    const rp_show_point *axes = joint->unbind.axes;
    rp_mat3 columns = {{vector_of(axes[0]), vector_of(axes[1]), vector_of(axes[2])}};
    return (rp_affine){rp_mat3_transpose(columns), vector_of(joint->unbind.offset)};
}

static bool move_joint(rp_glb_level *w, const carrier *c, size_t joint, uint32_t node, rp_vec3 rest_scale)
{
    rp_mat3 per_rest = rp_mat3_inverse(rp_mat3_diagonal(rest_scale));
    bool ok = true;
    for (int property = RP_TRANSLATION; ok && property <= RP_SCALE; property++) {
        for (size_t i = 0; ok && i < frame_count(c); i++) {
            double time_s = frame_s(c, i);
            rp_show_placing now = rp_rig_placing(c->rig, rp_boss_phase(c->boss, &w->course, time_s), joint);
            rp_transform pose = {rp_vec3_sub(vector_of(now.pose.at), c->pivot), quat_of(now.pose.turn)};
            ok = property == RP_SCALE
                     ? rp_glb_key_scale(w, time_s, rp_mat3_apply(per_rest, vector_of(now.scale)))
                     : add_key(w, property, time_s, pose);
        }
        ok = ok && rp_glb_end_curve(w, node, property, RP_LINEAR);
    }
    return ok;
}

static bool carries(const carrier *c, size_t part)
{
    return c->boss->falls.items[part] == c->fall;
}

static const char *joint_name(const carrier *c, size_t joint)
{
    for (size_t i = 0; joint > 0 && i < c->rig->joint_at.count; i++)
        if (c->rig->joint_at.items[i] == joint)
            return c->body->model->nodes[i].name;
    return "origin";
}

/* The joints that a carrier's parts follow. */
typedef struct skeleton {
    uint32_t places[RP_SHOW_MAX_JOINTS]; /* for each of the rig's: 1 + its place in the skin, or 0 */
    uint32_t nodes[RP_SHOW_MAX_JOINTS];
    rp_affine unbinds[RP_SHOW_MAX_JOINTS];
    uint32_t count, skin;
} skeleton;

static bool add_joint(rp_glb_level *w, const carrier *c, skeleton *s, uint32_t joint)
{
    rp_affine unbind = unbind_of(&c->rig->joints.items[joint]);
    rp_trs rest = rp_trs_from_affine(rp_affine_inverse(unbind));
    char name[128];
    snprintf(name, sizeof name, "Joint_%u_%s", c->node,
             strlen(joint_name(c, joint)) < 100 ? joint_name(c, joint) : "");
    rp_glb_node node = RP_GLB_NODE(name);
    node.parent = c->node;
    node.place.translation = rp_affine_apply(w->to_gltf, rp_vec3_sub(rest.translation, c->pivot));
    node.place.rotation = rp_glb_turn_of(rest.rotation);
    s->unbinds[s->count] = rp_affine_compose(joint_axes(w, rest.scale),
                                             rp_affine_compose(unbind, rp_affine_inverse(w->to_gltf)));
    s->nodes[s->count] = rp_glb_add_node(w->glb, &node);
    s->places[joint] = ++s->count;
    return move_joint(w, c, joint, s->nodes[s->count - 1], rest.scale);
}

static bool add_skeleton(rp_glb_level *w, const carrier *c, skeleton *s)
{
    for (size_t part = 0; part < c->body->parts.count; part++) {
        for (size_t point = 0; carries(c, part) && point < c->body->parts.items[part].mesh.point_count;
             point++) {
            rp_skin skin = rp_rig_skin(c->rig, c->body, part, point);
            for (int i = 0; i < RP_SKIN_BONES && skin.weight[i] > 0; i++)
                if (!s->places[skin.bone[i]] && !add_joint(w, c, s, skin.bone[i]))
                    return false;
        }
    }
    s->skin = rp_glb_add_skin(w->glb, s->nodes, s->unbinds, s->count);
    return true;
}

/* A skinned mesh goes where its joints are, so glTF wants its node at the top. */
static bool add_part(rp_glb_level *w, const carrier *c, size_t index, const skeleton *s,
                     const rp_material *inside)
{
    const rp_part *part = &c->body->parts.items[index];
    const rp_piece *piece = &w->course.pieces.items[c->boss->piece];
    rp_skin *skin = s ? rp_alloc(part->mesh.point_count, sizeof *skin, w->err) : NULL;
    for (size_t point = 0; skin && point < part->mesh.point_count; point++) {
        skin[point] = rp_rig_skin(c->rig, c->body, index, point);
        for (int i = 0; i < RP_SKIN_BONES && skin[point].weight[i] > 0; i++)
            skin[point].bone[i] = s->places[skin[point].bone[i]] - 1;
    }
    rp_text name = {0}, extras = {0};
    rp_text_printf(&name, "%s_%s", w->stage.bodies[piece->order].name, part->name);
    rp_text_add(&extras, "\"boss\": ");
    rp_escape_json(&extras, piece->id);
    rp_text_add(&extras, ", \"part\": ");
    rp_escape_json(&extras, part->name);
    rp_text_printf(&extras, ", \"hp\": %.15g, \"mass\": %.9g, \"vital\": %s", part->hp, part->mass.mass,
                   part->vital ? "true" : "false");
    if (c->fall != RP_SHOW_NONE)
        rp_text_printf(&extras, ", \"break_time\": %.6f", c->until_s);
    bool ok = (skin || !s) && rp_text_ok(&name, w->err) && rp_text_ok(&extras, w->err);
    if (ok) {
        rp_glb_node node = RP_GLB_NODE(name.bytes);
        node.extras = extras.bytes;
        node.parent = s ? RP_MESH_NONE : c->node;
        node.skin = s ? s->skin : RP_MESH_NONE;
        node.mesh = rp_glb_add_mesh(w->glb, &(rp_glb_mesh){&part->mesh, s ? (rp_vec3){0, 0, 0} : c->pivot,
                                                           w->to_gltf, c->body->model, inside, .skin = skin});
        rp_glb_add_node(w->glb, &node);
    }
    rp_text_clear(&name);
    rp_text_clear(&extras);
    free(skin);
    return ok;
}

static bool add_carrier(rp_glb_level *w, carrier c, uint32_t group, const rp_material *inside)
{
    const rp_show_fall *fall = c.fall == RP_SHOW_NONE ? NULL : &w->show.falls.items[c.fall];
    if (fall) {
        c.until_s = fmax(c.from_s, w->show.strikes.items[fall->strike].time_s);
        c.pivot = vector_of(rp_fall_pivot(fall, c.rig, rp_boss_phase(c.boss, &w->course, c.until_s)));
    }
    char name[64];
    snprintf(name, sizeof name, fall ? "Fragment_%zu" : "Body_%zu", 1 + (fall ? c.fall : c.boss_index));
    rp_transform start = standing_at(w, &c, c.from_s);
    rp_glb_node node = RP_GLB_NODE(name);
    node.parent = group;
    node.place.translation = rp_affine_apply(w->to_gltf, start.position);
    node.place.rotation = rp_glb_turn_of(start.rotation);
    c.node = rp_glb_add_node(w->glb, &node);

    bool is_rigged = c.rig->joints.count > 1;
    skeleton *s = is_rigged ? rp_alloc(1, sizeof *s, w->err) : NULL;
    bool ok = (!is_rigged || (s && add_skeleton(w, &c, s))) && add_way(w, &c, RP_TRANSLATION) &&
              add_way(w, &c, RP_ROTATION) &&
              (!fall || fall->flight.poses.count > 1 || rp_glb_show_between(w, c.node, -INFINITY, c.until_s));
    for (size_t i = 0; ok && i < c.body->parts.count; i++)
        ok = !carries(&c, i) || add_part(w, &c, i, s, inside);
    free(s);
    return ok;
}

static bool add_boss(rp_glb_level *w, size_t index, uint32_t group)
{
    const rp_show *show = &w->show;
    const rp_show_boss *boss = &show->bosses.items[index];
    const rp_piece *piece = &w->course.pieces.items[boss->piece];
    carrier c = {index,
                 RP_SHOW_NONE,
                 boss,
                 &w->fight.body_cache.bodies[boss->body],
                 &show->bodies.items[boss->body].rig,
                 .from_s = piece->time_s,
                 .until_s = piece->end_s};
    for (size_t i = 0; i < show->strikes.count; i++) {
        if (show->strikes.items[i].boss == index) {
            c.from_s = fmin(c.from_s, show->strikes.items[i].time_s);
            c.until_s = fmax(c.until_s, show->strikes.items[i].time_s);
        }
    }
    c.from_s = fmax(0, c.from_s - IDLE_S);
    c.until_s = fmax(c.from_s, fmin(c.until_s + IDLE_S, w->course.end_s));
    rp_material inside;
    bool ok = !c.body->model || rp_inside_material(&inside, c.body->model, NULL, w->err);
    for (size_t part = 0; ok && part < boss->falls.count; part++) {
        c.fall = boss->falls.items[part];
        size_t first = 0;
        while (!carries(&c, first))
            first++;
        ok = first < part || add_carrier(w, c, group, c.body->model ? &inside : NULL);
    }
    return ok;
}

bool rp_glb_add_fight(rp_glb_level *w, uint32_t root)
{
    rp_glb_node node = RP_GLB_NODE("Fight");
    node.parent = root;
    uint32_t group = w->show.bosses.count > 0 ? rp_glb_add_node(w->glb, &node) : root;
    for (size_t i = 0; i < w->show.bosses.count; i++)
        if (!add_boss(w, i, group))
            return false;
    return true;
}
