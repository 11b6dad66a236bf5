/* character.c - a cut character as a GLB file, and the reports of its parts. */
#include "base/escape.h"
#include "base/memory.h"
#include "model/limbs.h"
#include "model/pose.h"
#include "model/scene.h"

#include <string.h>

#define NODE_PREFIX "part_" /* the bone has the part's own name */

/* A node of the file that has the morphs of one of the model's. */
typedef struct morphing {
    uint32_t source, node;
} morphing;

typedef struct writer {
    const rp_character *character;
    const rp_model *model;
    rp_glb *glb;
    rp_affine to_gltf;
    uint32_t *nodes, *joints; /* for each of the model's nodes, the file's and its place in the skin */
    rp_affine *from_binds;    /* likewise */
    struct {
        morphing *items;
        size_t count, capacity;
    } morphings;
} writer;

/* Its name, as the value of a member that the caller has begun, and the rest. */
static void add_members(rp_text *text, const rp_character *character, size_t index, rp_affine map)
{
    const rp_limb *limb = &character->limbs->items[index];
    rp_mass mass = rp_mass_mapped(rp_mass_weighing(limb->mass, character->density * limb->mass.volume), map);
    rp_escape_json(text, rp_limb_name_of(character->limbs, index));
    rp_text_add(text, ", \"parent\": ");
    if (limb->parent == RP_MESH_NONE)
        rp_text_add(text, "null");
    else
        rp_escape_json(text, rp_limb_name_of(character->limbs, limb->parent));
    rp_text_printf(text, ", \"vital\": %s, \"hp\": %.15g, \"joint\": ", index == 0 ? "true" : "false",
                   character->hp);
    rp_vec3_write(text, rp_affine_apply(map, limb->joint));
    rp_text_add(text, ", ");
    rp_mass_write(text, &mass);
}

/* Marks the joints, with 0, and the nodes that are kept: all but the places where skinned meshes were. */
static void choose_nodes(writer *w)
{
    const rp_model *model = w->model;
    for (size_t i = model->node_count; i-- > 0;) {
        const rp_node *node = &model->nodes[i];
        bool is_joint = node->is_bone || (node->mesh.triangle_count > 0 && !node->skin);
        for (size_t point = 0; node->skin && !is_joint && point < node->mesh.point_count; point++)
            is_joint = node->skin[point].bone[0] == i;
        w->joints[i] = is_joint ? 0 : RP_MESH_NONE;
        w->nodes[i] |= is_joint || !node->skin;
        if (w->nodes[i] && node->parent != RP_MESH_NONE)
            w->nodes[node->parent] = true;
        w->from_binds[i] = node->from_bind;
    }
}

/* One root holds the skeleton, as glTF asks, and brings it to metres with Y up. */
static bool add_skeleton(writer *w, rp_error *err)
{
    const rp_model *model = w->model;
    uint32_t *joints = rp_alloc(model->node_count, sizeof *joints, err), count = 0;
    rp_affine *unbinds = joints ? rp_alloc(model->node_count, sizeof *unbinds, err) : NULL;
    rp_glb_node root = RP_GLB_NODE("rig");
    root.place = rp_trs_from_affine(w->to_gltf);
    uint32_t top = rp_glb_add_node(w->glb, &root);
    choose_nodes(w);
    for (size_t i = 0; unbinds && i < model->node_count; i++) {
        const rp_node *source = &model->nodes[i];
        const char *name = w->character->limbs->names[i].name;
        rp_glb_node node = RP_GLB_NODE(name ? name : "");
        node.parent = source->parent == RP_MESH_NONE ? top : w->nodes[source->parent];
        node.place = source->local;
        w->nodes[i] = w->nodes[i] ? rp_glb_add_node(w->glb, &node) : RP_MESH_NONE;
        if (w->joints[i] == RP_MESH_NONE)
            continue;
        joints[count] = w->nodes[i];
        unbinds[count] =
            rp_affine_compose(rp_affine_inverse(source->world),
                              rp_affine_compose(source->from_bind, rp_affine_inverse(w->to_gltf)));
        w->joints[i] = count++;
    }
    bool ok = unbinds &&
              (count <= UINT16_MAX || rp_fail(err, "more than the %d bones that a GLB can hold", UINT16_MAX));
    if (ok)
        rp_glb_add_skin(w->glb, joints, unbinds, count);
    free(joints);
    free(unbinds);
    return ok;
}

static rp_vec3 shift_of(const rp_morph *morph, const rp_origin *origin)
{
    rp_vec3 sum = {0};
    for (int i = 0; i < RP_SKIN_BONES && origin->points.weight[i] > 0; i++) {
        const float *shift = morph->shifts[origin->points.bone[i]];
        sum = rp_vec3_add_scaled(sum, (rp_vec3){shift[0], shift[1], shift[2]}, origin->points.weight[i]);
    }
    return sum;
}

/* The node whose morphs move a triangle, or RP_MESH_NONE. */
static uint32_t morpher_of(const writer *w, const rp_limb *limb, size_t triangle)
{
    uint32_t node =
        limb->origins ? limb->origins[limb->mesh.triangles[triangle].point[0]].node : RP_MESH_NONE;
    return node != RP_MESH_NONE && w->model->nodes[node].morph_count > 0 ? node : RP_MESH_NONE;
}

/* Some of a limb's triangles, as they were when the skin was bound. */
typedef struct piece {
    rp_mesh mesh;
    rp_skin *skin;
    rp_morph *morphs;
    size_t morph_count; /* 0 if none of them moves it */
    float (*shifts)[3];
} piece;

static void unpose_point(const writer *w, piece *p, uint32_t point, const rp_limb *limb, uint32_t was,
                         uint32_t morpher, rp_affine back)
{
    const rp_node *source =
        morpher != RP_MESH_NONE && limb->origins[was].node == morpher ? &w->model->nodes[morpher] : NULL;
    rp_vec3 at = limb->mesh.points[was];
    for (size_t m = 0; source && m < source->morph_count; m++) {
        rp_vec3 shift = shift_of(&source->morphs[m], &limb->origins[was]),
                own = rp_mat3_apply(back.linear, shift);
        at = rp_vec3_add_scaled(at, shift, -source->morphs[m].weight);
        memcpy(p->morphs[m].shifts[point], (float[]){(float)own.x, (float)own.y, (float)own.z},
               sizeof *p->shifts);
        p->morph_count = rp_vec3_within(shift, 0) ? p->morph_count : source->morph_count;
    }
    p->mesh.points[point] = rp_affine_apply(back, at);
    p->skin[point] = limb->skin[was];
    for (int i = 0; i < RP_SKIN_BONES; i++)
        p->skin[point].bone[i] = w->joints[p->skin[point].bone[i]];
}

/* A mesh that was picked numbers its items in the order in which its corners come to them. */
static void unpose(const writer *w, piece *p, const rp_limb *limb, const uint32_t *triangles,
                   uint32_t morpher)
{
    rp_mesh *mesh = &p->mesh;
    uint32_t points = 0, normals = 0, paints = 0;
    for (size_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        const rp_triangle *triangle = &mesh->triangles[corner / 3];
        bool has_point = triangle->point[corner % 3] == points,
             has_normal = triangle->normal[corner % 3] == normals;
        bool has_paint = triangle->uv[corner % 3] == paints && paints < mesh->paint_count;
        if (!has_point && !has_normal && !has_paint)
            continue;
        uint32_t was = limb->mesh.triangles[triangles[corner / 3]].point[corner % 3];
        rp_affine posed = rp_skin_map(&limb->skin[was], w->from_binds), back = rp_affine_inverse(posed);
        if (has_point)
            unpose_point(w, p, points++, limb, was, morpher, back);
        if (has_normal)
            mesh->normals[normals] =
                rp_vec3_unit(rp_mat3_apply(rp_mat3_transpose(posed.linear), mesh->normals[normals]));
        if (has_paint)
            mesh->paints[paints] = rp_paint_mapped(mesh->paints[paints], back.linear);
        normals += has_normal;
        paints += has_paint;
    }
}

static bool make_piece(const writer *w, piece *p, const rp_limb *limb, const uint32_t *triangles,
                       size_t count, uint32_t morpher, rp_error *err)
{
    rp_mesh_picker picker = {0};
    size_t morph_count = morpher == RP_MESH_NONE ? 0 : w->model->nodes[morpher].morph_count;
    bool ok = rp_mesh_pick(&p->mesh, &picker, &limb->mesh, triangles, count, err) &&
              (p->skin = rp_alloc(p->mesh.point_count, sizeof *p->skin, err)) &&
              (p->morphs = rp_alloc(morph_count, sizeof *p->morphs, err)) &&
              (p->shifts = rp_alloc(morph_count * p->mesh.point_count, sizeof *p->shifts, err));
    for (size_t m = 0; ok && m < morph_count; m++) {
        p->morphs[m] = w->model->nodes[morpher].morphs[m];
        p->morphs[m].shifts = p->shifts + m * p->mesh.point_count;
    }
    if (ok)
        unpose(w, p, limb, triangles, morpher);
    rp_mesh_picker_clear(&picker);
    return ok;
}

static bool add_piece(writer *w, size_t index, const uint32_t *triangles, size_t count, uint32_t morpher,
                      int number, rp_error *err)
{
    piece p = {0};
    rp_text name = {0}, extras = {0};
    rp_text_printf(&name, NODE_PREFIX "%s", rp_limb_name_of(w->character->limbs, index));
    if (number > 1)
        rp_text_printf(&name, "_%d", number);
    rp_text_add(&extras, "\"part\": ");
    add_members(&extras, w->character, index, w->to_gltf);
    bool ok = make_piece(w, &p, &w->character->limbs->items[index], triangles, count, morpher, err) &&
              rp_text_ok(&name, err) && rp_text_ok(&extras, err);
    if (ok) {
        rp_glb_node node = RP_GLB_NODE(name.bytes);
        node.mesh = rp_glb_add_mesh(w->glb, &(rp_glb_mesh){&p.mesh,
                                                           {0, 0, 0},
                                                           w->to_gltf,
                                                           w->model,
                                                           w->character->inside,
                                                           p.skin,
                                                           p.morphs,
                                                           p.morph_count});
        node.skin = 0;
        node.extras = extras.bytes;
        morphing added = {morpher, rp_glb_add_node(w->glb, &node)};
        ok = p.morph_count == 0 || RP_APPEND(&w->morphings, added, err);
    }
    rp_text_clear(&name);
    rp_text_clear(&extras);
    rp_mesh_clear(&p.mesh);
    free(p.skin);
    free(p.morphs);
    free(p.shifts);
    return ok;
}

/* A glTF mesh has one list of morphs, so a limb needs one for each mesh with morphs that it was made from. */
static bool add_limb(writer *w, size_t index, rp_error *err)
{
    const rp_limb *limb = &w->character->limbs->items[index];
    size_t left = limb->mesh.triangle_count;
    uint32_t *waiting = rp_alloc(2 * left, sizeof *waiting, err);
    if (!waiting)
        return false;
    uint32_t *taken = waiting + left;
    for (uint32_t i = 0; i < left; i++)
        waiting[i] = i;
    bool ok = true;
    for (int number = 1; ok && left > 0; number++) {
        uint32_t morpher = morpher_of(w, limb, waiting[0]);
        size_t count = 0;
        for (size_t i = 0; i < left; i++) {
            if (morpher_of(w, limb, waiting[i]) == morpher)
                taken[count++] = waiting[i];
            else
                waiting[i - count] = waiting[i];
        }
        left -= count;
        ok = add_piece(w, index, taken, count, morpher, number, err);
    }
    free(waiting);
    return ok;
}

/* `known` has 1 + the accessor of each of the model's keys, or 0. */
static void add_channel(writer *w, rp_channel channel, uint32_t node, uint32_t *known)
{
    size_t width = channel.property == RP_MORPH_WEIGHTS ? 1 : channel.property == RP_ROTATION ? 4 : 3;
    const rp_keys *times = &w->model->keys[channel.times_s], *values = &w->model->keys[channel.values];
    if (!known[channel.times_s])
        known[channel.times_s] = 1 + rp_glb_add_keys(w->glb, times->numbers, times->count, 1);
    if (!known[channel.values])
        known[channel.values] = 1 + rp_glb_add_keys(w->glb, values->numbers, values->count / width, width);
    rp_glb_add_channel(w->glb, (rp_channel){node, channel.property, channel.interpolation,
                                            known[channel.times_s] - 1, known[channel.values] - 1});
}

static bool add_clips(writer *w, rp_error *err)
{
    uint32_t *known = rp_alloc(w->model->keys_count, sizeof *known, err);
    if (!known)
        return false;
    for (size_t i = 0; i < w->model->clip_count; i++) {
        const rp_animation *clip = &w->model->clips[i];
        for (size_t j = 0; j < clip->channels.count; j++) {
            rp_channel channel = clip->channels.items[j];
            for (size_t m = 0; channel.property == RP_MORPH_WEIGHTS && m < w->morphings.count; m++)
                if (w->morphings.items[m].source == channel.node)
                    add_channel(w, channel, w->morphings.items[m].node, known);
            if (channel.property != RP_MORPH_WEIGHTS && w->nodes[channel.node] != RP_MESH_NONE)
                add_channel(w, channel, w->nodes[channel.node], known);
        }
        rp_glb_end_clip(w->glb, clip->name);
    }
    free(known);
    return true;
}

bool rp_character_write_glb(const rp_character *character, FILE *stream, rp_error *err)
{
    size_t count = character->model->node_count;
    writer w = {character, character->model, rp_glb_new(err),
                .to_gltf = rp_affine_upright(character->up, RP_UP_Y, 1 / character->units_per_metre)};
    bool ok = w.glb && (w.nodes = rp_alloc(count, sizeof *w.nodes, err)) &&
              (w.joints = rp_alloc(count, sizeof *w.joints, err)) &&
              (w.from_binds = rp_alloc(count, sizeof *w.from_binds, err)) && add_skeleton(&w, err);
    for (size_t i = 0; ok && i < character->limbs->count; i++)
        ok = add_limb(&w, i, err);
    ok = ok && add_clips(&w, err) && rp_glb_write(w.glb, stream, err);
    rp_glb_free(w.glb);
    free(w.nodes);
    free(w.joints);
    free(w.from_binds);
    free(w.morphings.items);
    return ok;
}

/* The names other than its own that stand for a limb: bones that joined it, and meshes. */
static void add_other_names(rp_text *text, const rp_limbs *limbs, size_t index)
{
    for (size_t i = 0, count = 0; i < limbs->name_count; i++) {
        if (limbs->names[i].name && limbs->names[i].limb == index && i != limbs->items[index].node) {
            rp_text_add(text, count++ ? ", " : "");
            rp_escape_json(text, limbs->names[i].name);
        }
    }
}

bool rp_character_report_json(const rp_character *character, FILE *stream, rp_error *err)
{
    const rp_limbs *limbs = character->limbs;
    rp_text text = {0};
    for (size_t i = 0; i < limbs->count; i++) {
        rp_text_add(&text, i ? ",\n    {\"name\": " : "{\n  \"parts\": [\n    {\"name\": ");
        add_members(&text, character, i, RP_AFFINE_IDENTITY);
        rp_text_printf(&text, ", \"triangles\": %zu, \"aliases\": [", limbs->items[i].mesh.triangle_count);
        add_other_names(&text, limbs, i);
        rp_text_add(&text, "]}");
    }
    rp_text_add(&text, "\n  ]\n}\n");
    return rp_report_write(&text, stream, err);
}

static void add_rows(rp_text *text, const rp_character *character, uint32_t index, size_t depth)
{
    enum { DEEPEST_INDENT = 20 };
    const rp_limbs *limbs = character->limbs;
    rp_vec3 joint = limbs->items[index].joint;
    rp_text_printf(text, "%6g %9.4g %9zu %9.3f %9.3f %9.3f  ", character->hp,
                   character->density * limbs->items[index].mass.volume,
                   limbs->items[index].mesh.triangle_count, joint.x, joint.y, joint.z);
    rp_text_repeat(text, "  ", depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT);
    rp_escape_terminal(text, rp_limb_name_of(limbs, index));
    rp_text_add(text, index == 0 ? " (vital)\n" : "\n");
    for (uint32_t i = index + 1; i < limbs->count; i++)
        if (limbs->items[i].parent == index)
            add_rows(text, character, i, depth + 1);
}

bool rp_character_report_text(const rp_character *character, FILE *stream, rp_error *err)
{
    rp_text text = {0};
    double total_kg = 0;
    rp_text_printf(&text, "%6s %9s %9s %9s %9s %9s  %s\n", "hp", "kg", "triangles", "joint x", "y", "z",
                   "part");
    add_rows(&text, character, 0, 0);
    for (size_t i = 0; i < character->limbs->count; i++)
        total_kg += character->density * character->limbs->items[i].mass.volume;
    size_t count = character->limbs->count, clips = character->model->clip_count;
    double height = rp_vec3_dot(rp_box_size(rp_model_bounds(character->model)), rp_vec3_up(character->up));
    rp_text_printf(&text, "%zu part%s, %.4g kg, %.4g m tall, %zu clip%s\n", count, count == 1 ? "" : "s",
                   total_kg, height / character->units_per_metre, clips, clips == 1 ? "" : "s");
    return rp_report_write(&text, stream, err);
}
