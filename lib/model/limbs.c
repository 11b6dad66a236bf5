#include "model/limbs.h"

#include "base/escape.h"
#include "base/index.h"
#include "base/memory.h"
#include "model/flesh.h"
#include "model/skeleton.h"

#define WIDER 1.5 /* than the neck: such a cut would go through the head */

typedef struct cutter {
    const rp_model *model;
    rp_limbs *out;
    rp_skeleton skeleton;
    rp_flesh flesh;
    rp_cutting *cuttings; /* for each limb; there are no more of those than nodes */
    uint32_t *limbs;      /* for each segment */
    bool *is_beyond;      /* for each node */
} cutter;

static bool add_limb(cutter *c, uint32_t node, uint32_t joint, uint32_t parent, rp_error *err)
{
    if (c->out->count == RP_MAX_LIMBS)
        return rp_fail(err, "has more than the limit of %d limbs and meshes on them; join some",
                       RP_MAX_LIMBS);
    return RP_APPEND(
        c->out, ((rp_limb){.node = node, .joint = c->model->nodes[joint].world.offset, .parent = parent}),
        err);
}

/* A segment with no surface of its own stays part of the limb above. */
static bool cut_segments(cutter *c, rp_error *err)
{
    const rp_skeleton *s = &c->skeleton;
    bool ok = add_limb(c, s->segments[0].namesake, s->segments[0].namesake, RP_MESH_NONE, err);
    for (uint32_t i = 0; ok && i < c->model->node_count; i++)
        ok = !s->roles[i].is_flesh || rp_flesh_add(&c->flesh, c->cuttings, c->model, i, err);
    ok = ok && rp_flesh_weld(&c->flesh, c->cuttings, c->model, err);
    for (uint32_t i = 1; ok && i < s->count; i++) {
        uint32_t parent = c->limbs[s->segments[i].parent], limb = (uint32_t)c->out->count;
        for (size_t node = 0; node < c->model->node_count; node++)
            c->is_beyond[node] = s->roles[node].segment >= i && s->roles[node].segment < s->segments[i].end;
        double neck = s->segments[i].is_on_neck ? c->cuttings[parent].girth : 0;
        c->cuttings[limb].girth = 0;
        ok = rp_flesh_cut(&c->flesh, &c->cuttings[parent], &c->cuttings[limb], c->is_beyond,
                          neck > 0 ? WIDER * neck : INFINITY, err);
        c->limbs[i] = c->cuttings[limb].count > 0 ? limb : parent;
        ok = ok && (c->limbs[i] == parent ||
                    add_limb(c, s->segments[i].namesake, s->segments[i].bone, parent, err));
    }
    return ok;
}

/* Optimisers move a mesh to a nameless node under the one that had it. */
static uint32_t named_holder(const rp_model *model, uint32_t node)
{
    const rp_node *own = &model->nodes[node],
                  *above = own->parent == RP_MESH_NONE ? NULL : &model->nodes[own->parent];
    return !own->name[0] && above && above->name[0] && !above->is_bone && above->parent != RP_MESH_NONE
               ? own->parent
               : node;
}

/* A rigid mesh with a name is a limb of its own, so that a hit can knock it off alone. */
static bool add_carried(cutter *c, rp_error *err)
{
    const rp_model *model = c->model;
    const rp_node_role *roles = c->skeleton.roles;
    rp_limb_name *names = c->out->names;
    for (uint32_t i = 0; i < model->node_count; i++) {
        const rp_node *node = &model->nodes[i];
        uint32_t above = node->parent, holder = named_holder(model, i);
        bool is_carried = above != RP_MESH_NONE && !node->is_bone && !roles[i].is_flesh &&
                          !model->nodes[above].is_bone && !roles[above].is_flesh &&
                          !model->nodes[c->out->items[names[above].limb].node].is_bone;
        uint32_t carrier = is_carried ? names[above].limb : c->limbs[roles[i].segment];
        names[i] = (rp_limb_name){.limb = is_carried ? carrier : c->limbs[roles[i].target],
                                  .is_socket = !roles[i].is_flesh};
        if (node->mesh.triangle_count == 0)
            continue;
        if (!roles[i].is_flesh) {
            if (model->nodes[holder].name[0] && c->out->items[carrier].node != holder) {
                if (!add_limb(c, holder, holder, carrier, err))
                    return false;
                carrier = (uint32_t)c->out->count - 1;
            }
            names[i].limb = carrier;
            rp_cutting *cutting = &c->cuttings[carrier];
            if (!rp_flesh_add(&c->flesh, cutting, model, i, err))
                return false;
        }
        if (holder == i || names[holder].is_socket)
            names[holder] = (rp_limb_name){.limb = names[i].limb};
    }
    return true;
}

/* Limbs choose first, then bones. */
static bool name_nodes(cutter *c, rp_error *err)
{
    rp_index taken = {0};
    bool ok = true;
    for (size_t turn = 0; ok && turn < c->out->count + 2 * c->model->node_count; turn++) {
        bool is_limb = turn < c->out->count;
        size_t place = is_limb ? c->out->items[turn].node : turn - c->out->count,
               index = place < c->model->node_count ? place : place - c->model->node_count;
        const rp_node *node = &c->model->nodes[index];
        char **name = &c->out->names[index].name, numbered[32];
        if (*name || !(is_limb || node->is_bone || (place >= c->model->node_count && node->name[0])))
            continue;
        snprintf(numbered, sizeof numbered, "node_%u", node->number);
        *name = rp_name_uniquely(&taken, node->name[0] ? node->name : numbered, err);
        ok = *name != NULL;
    }
    rp_index_clear(&taken);
    return ok;
}

char *rp_name_uniquely(rp_index *taken, const char *wanted, rp_error *err)
{
    rp_text stem = {0};
    rp_escape_invalid(&stem, wanted);
    char *name = rp_text_ok(&stem, err) ? rp_strdup(stem.bytes, err) : NULL;
    while (name && rp_index_has(taken, name)) {
        free(name);
        name = rp_format(err, "%s#%zu", stem.bytes, ++*rp_index_find(taken, stem.bytes));
    }
    rp_text_clear(&stem);
    if (name && rp_index_put(taken, name, 1, err))
        return name;
    free(name);
    return NULL;
}

static bool take_mesh(rp_limb *limb, const rp_flesh *flesh, const rp_cutting *cutting, rp_mesh_picker *picker,
                      rp_error *err)
{
    if (!rp_mesh_pick(&limb->mesh, picker, &flesh->mesh, cutting->items, cutting->count, err) ||
        !(limb->skin = rp_alloc(limb->mesh.point_count, sizeof *limb->skin, err)) ||
        (flesh->has_morphs &&
         !(limb->origins = rp_alloc(limb->mesh.point_count, sizeof *limb->origins, err))))
        return false;
    for (size_t i = 0; i < cutting->count; i++) {
        for (int corner = 0; corner < 3; corner++) {
            uint32_t now = limb->mesh.triangles[i].point[corner],
                     was = flesh->mesh.triangles[cutting->items[i]].point[corner];
            limb->skin[now] = flesh->skin[was];
            if (flesh->has_morphs)
                limb->origins[now] = flesh->origins[was];
        }
    }
    return true;
}

static bool finish_limbs(cutter *c, rp_error *err)
{
    rp_mesh_picker picker = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < c->out->count; i++)
        ok = take_mesh(&c->out->items[i], &c->flesh, &c->cuttings[i], &picker, err);
    for (size_t i = 0; ok && i < c->out->count; i++)
        ok = (!c->skeleton.roles[c->out->items[i].node].is_flesh ||
              rp_limb_cap_joints(c->out, i, c->model, err)) &&
             rp_mesh_sort_by_material(&c->out->items[i].mesh, err);
    rp_mesh_picker_clear(&picker);
    return ok;
}

bool rp_limbs_cut(rp_limbs *out, const rp_model *model, rp_error *err)
{
    size_t count = model->node_count;
    *out = (rp_limbs){0};
    if (!rp_model_is_skinned(model))
        return rp_fail(
            err,
            "has no mesh that is skinned to a skeleton, and so no limbs; export it with its skin weights");
    cutter c = {.model = model, .out = out};
    for (size_t i = 0; i < count; i++)
        c.flesh.has_morphs |= model->nodes[i].morph_count > 0;
    bool ok = rp_skeleton_find(&c.skeleton, model, err) &&
              (out->names = rp_alloc(count, sizeof *out->names, err)) &&
              (c.cuttings = rp_alloc(count + 1, sizeof *c.cuttings, err)) &&
              (c.limbs = rp_alloc(count, sizeof *c.limbs, err)) &&
              (c.is_beyond = rp_alloc(count, sizeof *c.is_beyond, err));
    out->name_count = out->names ? count : 0;
    out->left = c.skeleton.left;
    ok = ok && cut_segments(&c, err) && add_carried(&c, err) && name_nodes(&c, err) &&
         finish_limbs(&c, err) && rp_limbs_weigh(out, err);
    for (size_t i = 0; c.cuttings && i <= count; i++)
        free(c.cuttings[i].items);
    free(c.cuttings);
    free(c.limbs);
    free(c.is_beyond);
    rp_flesh_clear(&c.flesh);
    rp_skeleton_clear(&c.skeleton);
    return ok;
}

void rp_limbs_clear(rp_limbs *limbs)
{
    for (size_t i = 0; i < limbs->count; i++) {
        rp_mesh_clear(&limbs->items[i].mesh);
        free(limbs->items[i].skin);
        free(limbs->items[i].origins);
    }
    for (size_t i = 0; i < limbs->name_count; i++)
        free(limbs->names[i].name);
    free(limbs->items);
    free(limbs->names);
    *limbs = (rp_limbs){0};
}
