/* skeleton.c - sizes here are shares of the body's surface, so that neither units nor names matter.
 * The trunk reaches to the last bone at which large branches part, as hips and shoulders do. Each branch is
 * then followed along its main line, and what leaves that line, or is small, stays with the limb that it is
 * on. */
#include "model/skeleton.h"

#include "base/memory.h"
#include "model/pose.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define LEAST_BONE \
    0.0005          /* one that moves less counts as part of the bone above; so there are 2,000 at most */
#define LARGE 0.025 /* an arm, but not a finger or a jaw */
#define LEAST_STUB 0.012 /* a branch of one bone; less is a breast or a buckle */
#define LEAST_LIMB 0.003
#define LEAST_TIP 0.02 /* a fourth piece in a row: more of a tail, but not toes */
#define LINK 0.3       /* of the next bone: a neck, a wrist or a collar bone */
#define SHORT 0.7      /* of the next bone's length: a collar bone too */
#define EARS 0.2       /* of the bone that they are on: such a pair makes no shoulders */

#define NONE RP_MESH_NONE
#define MANY (RP_MESH_NONE - 1)

typedef struct patch {
    double area;
    rp_vec3 moment; /* the area times its centre */
    rp_box bounds;
} patch;

typedef struct bone {
    uint32_t node, parent, first_child, next_sibling;
    uint32_t root; /* of its tree, before the trees are joined */
    rp_vec3 joint;
    patch own, all; /* `all` includes those that hang from it */
    uint32_t count; /* of the bones in `all` */
    bool is_trunk;
    uint32_t segment, target;
} bone;

typedef struct node_state {
    patch moved;
    uint32_t holder; /* the nearest bone of the file at or above it */
    uint32_t bone;   /* the nearest of ours at or above it */
    uint32_t below;  /* the one of ours that it leads to, or NONE or MANY */
    bool has_skin_above, has_skin_below;
} node_state;

typedef struct finder {
    const rp_model *model;
    rp_skeleton *out;
    node_state *nodes;
    bone *bones;
    uint32_t count;
    double area, size;
} finder;

#define EACH_CHILD(child, f, of)                                       \
    for (uint32_t child = (f)->bones[of].first_child; (child) != NONE; \
         (child) = (f)->bones[child].next_sibling)

static void add_patch(patch *to, patch more)
{
    if (more.area > 0)
        *to = (patch){to->area + more.area, rp_vec3_add(to->moment, more.moment),
                      to->area > 0 ? rp_box_union(to->bounds, more.bounds) : more.bounds};
}

static rp_vec3 centre_of(const patch *p)
{
    return rp_vec3_scale(p->moment, 1 / p->area);
}

static double distance(rp_vec3 a, rp_vec3 b)
{
    return sqrt(rp_vec3_distance_squared(a, b));
}

/* Adds a node's mesh to what its bones move; or all of it to `holder`. `areas` has room for each point. */
static void spread(finder *f, const rp_node *node, uint32_t holder, double *areas)
{
    const rp_mesh *mesh = &node->mesh;
    memset(areas, 0, mesh->point_count * sizeof *areas);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        double area = rp_vec3_length(rp_mesh_face_vector(mesh, i));
        for (int corner = 0; corner < 3; corner++)
            areas[mesh->triangles[i].point[corner]] += area;
    }
    for (size_t i = 0; i < mesh->point_count; i++) {
        rp_skin skin = node->skin ? node->skin[i] : rp_skin_rigid(holder);
        for (int j = 0; j < RP_SKIN_BONES && skin.weight[j] > 0; j++) {
            double area = areas[i] * skin.weight[j];
            add_patch(
                &f->nodes[skin.bone[j]].moved,
                (patch){area, rp_vec3_scale(mesh->points[i], area), {mesh->points[i], mesh->points[i]}});
        }
        f->area += areas[i];
    }
}

/* A rigid mesh is the body itself, as a robot's is, unless it is held out at the end of a skinned limb. */
static bool measure_nodes(finder *f, rp_error *err)
{
    const rp_node *nodes = f->model->nodes;
    size_t count = f->model->node_count, most_points = 0;
    for (size_t i = 0; i < count; i++)
        most_points = nodes[i].mesh.point_count > most_points ? nodes[i].mesh.point_count : most_points;
    double *areas = rp_alloc(most_points, sizeof *areas, err);
    if (!areas)
        return false;
    for (size_t i = 0; i < count; i++) {
        f->out->roles[i].is_flesh = nodes[i].skin != NULL;
        if (nodes[i].skin)
            spread(f, &nodes[i], NONE, areas);
    }
    for (size_t i = count; i-- > 0;) {
        f->nodes[i].has_skin_above = f->nodes[i].moved.area > LEAST_BONE * f->area;
        if (nodes[i].parent != NONE)
            f->nodes[nodes[i].parent].has_skin_below |=
                f->nodes[i].has_skin_above || f->nodes[i].has_skin_below;
    }
    for (uint32_t i = 0; i < count; i++) {
        node_state *state = &f->nodes[i];
        const node_state *above = nodes[i].parent == NONE ? NULL : &f->nodes[nodes[i].parent];
        state->holder = nodes[i].is_bone ? i : above ? above->holder : NONE;
        state->has_skin_above |= above && above->has_skin_above;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t holder = f->nodes[i].holder;
        if (!nodes[i].skin && nodes[i].mesh.triangle_count > 0 && holder != NONE &&
            !f->nodes[holder].has_skin_above) {
            f->out->roles[i].is_flesh = true;
            spread(f, &nodes[i], holder, areas);
        }
    }
    free(areas);
    return f->area > 0 || rp_fail(err, "its skinned meshes have no area");
}

static bool list_bones(finder *f, rp_error *err)
{
    const rp_node *nodes = f->model->nodes;
    size_t largest = 0;
    for (size_t i = 0; i < f->model->node_count; i++)
        largest = f->nodes[i].moved.area > f->nodes[largest].moved.area ? i : largest;
    f->bones = rp_alloc((size_t)fmin((double)f->model->node_count, 2 / LEAST_BONE), sizeof *f->bones, err);
    for (uint32_t i = 0; f->bones && i < f->model->node_count; i++) {
        node_state *state = &f->nodes[i];
        uint32_t above = state->bone = nodes[i].parent == NONE ? NONE : f->nodes[nodes[i].parent].bone;
        state->below = NONE;
        if (state->moved.area > LEAST_BONE * f->area || i == largest) {
            state->bone = f->count++;
            f->bones[state->bone] = (bone){i,
                                           above,
                                           NONE,
                                           NONE,
                                           above == NONE ? state->bone : f->bones[above].root,
                                           .joint = nodes[i].world.offset};
            f->out->roles[i].is_flesh = true;
        }
        if (state->bone != NONE)
            add_patch(&f->bones[state->bone].own, state->moved);
    }
    for (uint32_t i = (uint32_t)f->model->node_count; f->bones && i-- > 0;) {
        node_state *state = &f->nodes[i];
        if (state->bone != NONE && f->bones[state->bone].node == i)
            state->below = state->bone;
        if (nodes[i].parent != NONE && state->below != NONE)
            f->nodes[nodes[i].parent].below = f->nodes[nodes[i].parent].below == NONE ? state->below : MANY;
    }
    return f->bones != NULL;
}

/* The less, the more a point belongs to a patch. */
static double remoteness(const patch *p, rp_vec3 point)
{
    return sqrt(rp_box_distance_squared(p->bounds, point)) + 0.25 * distance(centre_of(p), point);
}

/* bonds[root * count + bone] is the length of the edges that join the skin of a tree to that of a bone. */
static void measure_bonds(const finder *f, float *bonds)
{
    for (const rp_node *node = f->model->nodes; node < f->model->nodes + f->model->node_count; node++) {
        for (size_t i = 0; node->skin && i < 3 * node->mesh.triangle_count; i++) {
            uint32_t from = node->mesh.triangles[i / 3].point[i % 3],
                     to = node->mesh.triangles[i / 3].point[(i + 1) % 3];
            uint32_t a = f->nodes[node->skin[from].bone[0]].bone, b = f->nodes[node->skin[to].bone[0]].bone;
            if (a != NONE && b != NONE && f->bones[a].root != f->bones[b].root) {
                float length = (float)distance(node->mesh.points[from], node->mesh.points[to]);
                bonds[f->bones[a].root * f->count + b] += length;
                bonds[f->bones[b].root * f->count + a] += length;
            }
        }
    }
}

/* Feet that follow an IK target, or legs on a root that moves no skin, hang from no bone of ours. They are
 * hung where their skin joins the largest tree, or else where it is nearest. Sets *root. */
static bool join_trees(finder *f, uint32_t *root, rp_error *err)
{
    bone *bones = f->bones;
    struct {
        double area, score;
        uint32_t best;
    } *trees = rp_alloc(f->count, sizeof *trees, err);
    float *bonds = trees ? rp_alloc((size_t)f->count * f->count, sizeof *bonds, err) : NULL;
    bool is_one_tree = true;
    *root = 0;
    for (uint32_t i = 0; bonds && i < f->count; i++) {
        trees[i].score = -INFINITY;
        trees[bones[i].root].area += bones[i].own.area;
        *root = trees[bones[i].root].area > trees[*root].area ? bones[i].root : *root;
        is_one_tree &= bones[i].root == 0;
    }
    if (bonds && !is_one_tree)
        measure_bonds(f, bonds);
    for (uint32_t joined = *root; bonds && joined != NONE;) {
        uint32_t next = NONE;
        for (uint32_t loose = 0; loose < f->count; loose++) {
            if (bones[loose].parent != NONE || loose == *root)
                continue;
            for (uint32_t i = joined; i < f->count; i++) {
                double bond = bonds[loose * f->count + i];
                double score = bones[i].root != joined ? -INFINITY
                               : bond > 0              ? bond
                                                       : -remoteness(&bones[i].own, bones[loose].joint);
                if (score > trees[loose].score) {
                    trees[loose].score = score;
                    trees[loose].best = i;
                }
            }
            next = next == NONE || trees[loose].score > trees[next].score ? loose : next;
        }
        if (next != NONE)
            bones[next].parent = trees[next].best;
        joined = next;
    }
    for (uint32_t i = f->count; bonds && i-- > 0;) {
        if (bones[i].parent != NONE) {
            bones[i].next_sibling = bones[bones[i].parent].first_child;
            bones[bones[i].parent].first_child = i;
        }
    }
    bool ok = bonds != NULL;
    free(trees);
    free(bonds);
    return ok;
}

static void sum_up(finder *f, uint32_t index)
{
    bone *b = &f->bones[index];
    b->all = b->own;
    b->count = 1;
    EACH_CHILD(child, f, index)
    {
        sum_up(f, child);
        add_patch(&b->all, f->bones[child].all);
        b->count += f->bones[child].count;
    }
}

static double share_of(const finder *f, uint32_t index)
{
    return f->bones[index].all.area / f->area;
}

/* As a left arm has. */
static bool has_twin(const finder *f, uint32_t index)
{
    const bone *b = &f->bones[index];
    EACH_CHILD(other, f, b->parent)
    {
        const bone *o = &f->bones[other];
        if (other != index && fmin(b->all.area, o->all.area) > 0.7 * fmax(b->all.area, o->all.area) &&
            fabs((double)b->count - o->count) <= 1 &&
            fabs(centre_of(&b->all).y - centre_of(&o->all).y) < 0.15 * f->size)
            return true;
    }
    return false;
}

static bool mark_trunk(finder *f, uint32_t index)
{
    bone *b = &f->bones[index];
    int large = 0;
    EACH_CHILD(child, f, index)
    {
        if (share_of(f, child) < LARGE)
            continue;
        large++;
        b->is_trunk |=
            has_twin(f, child) ? f->bones[child].all.area > EARS * b->own.area : mark_trunk(f, child);
    }
    return b->is_trunk |= large >= 3;
}

/* The child that carries the limb on: a hand, and not the twist bone or the sleeve beside it. Among fingers
 * there is none. `pieces` is how many the branch has so far. */
static uint32_t next_in_line(const finder *f, uint32_t index, int pieces)
{
    const bone *bones = f->bones;
    rp_vec3 joint = bones[index].joint;
    uint32_t next = NONE;
    double best = -1;
    EACH_CHILD(child, f, index)
    {
        double reach = distance(centre_of(&bones[child].all), joint),
               score = bones[child].all.area * reach * reach;
        next = score > best ? child : next;
        best = fmax(best, score);
    }
    if (next == NONE || share_of(f, next) < (pieces < 3 ? LEAST_LIMB : LEAST_TIP))
        return NONE;
    EACH_CHILD(child, f, index)
    if (child != next && share_of(f, next) < LARGE &&
        distance(centre_of(&bones[child].all), joint) > 0.9 * distance(bones[next].joint, joint))
        return NONE;
    return next;
}

static rp_segment segment_at(const finder *f, uint32_t index, uint32_t parent, bool takes_child)
{
    const bone *b = &f->bones[index], *child = b->first_child == NONE ? NULL : &f->bones[b->first_child];
    bool is_lesser = takes_child && child && child->next_sibling == NONE && child->own.area > b->own.area;
    return (rp_segment){.bone = b->node, .namesake = is_lesser ? child->node : b->node, .parent = parent};
}

static void join(finder *f, uint32_t index, uint32_t segment)
{
    f->bones[index].segment = f->bones[index].target = segment;
    EACH_CHILD(child, f, index)
    join(f, child, segment);
}

static double area_before(const finder *f, uint32_t index, uint32_t next)
{
    return f->bones[index].all.area - (next == NONE ? 0 : f->bones[next].all.area);
}

/* The second bone of a leg is about as long as the first. */
static bool is_collar_bone(const finder *f, uint32_t index, uint32_t next)
{
    const bone *bones = f->bones;
    uint32_t third = next_in_line(f, next, 1);
    return third != NONE && bones[third].count > 1 &&
           distance(bones[index].joint, bones[next].joint) <
               SHORT * distance(bones[next].joint, bones[third].joint);
}

/* A twist bone in line has the shape of any other, so only its name can tell. */
static void follow_branch(finder *f, uint32_t index, uint32_t above, int pieces)
{
    bone *b = &f->bones[index];
    uint32_t next = next_in_line(f, index, pieces + 1), segment = above;
    bool is_twist = pieces > 0 && strcasestr(f->model->nodes[b->node].name, "twist");
    bool is_link = next != NONE && (area_before(f, index, next) <
                                        LINK * area_before(f, next, next_in_line(f, next, pieces + 1)) ||
                                    (pieces == 0 && is_collar_bone(f, index, next)));
    if (is_twist || is_link) {
        next = next_in_line(f, index, pieces);
    } else {
        segment = (uint32_t)f->out->count++;
        f->out->segments[segment] = segment_at(f, index, above, next == NONE);
        pieces++;
    }
    b->segment = b->target = segment;
    EACH_CHILD(child, f, index)
    if (child != next)
        join(f, child, segment);
    if (next != NONE)
        follow_branch(f, next, segment, pieces);
    if (is_link && !is_twist)
        b->target = f->bones[next].target;
    f->out->segments[segment].end = (uint32_t)f->out->count;
}

static void follow_trunk(finder *f, uint32_t index)
{
    const bone *b = &f->bones[index];
    EACH_CHILD(child, f, index)
    {
        const bone *c = &f->bones[child];
        bool is_the_body = b->parent == NONE && c->count + 1 == b->count && b->own.area < LINK * c->own.area;
        if (c->is_trunk || is_the_body) {
            follow_trunk(f, child);
        } else if (share_of(f, child) >= (c->count == 1 ? LEAST_STUB : LEAST_LIMB)) {
            size_t first = f->out->count;
            follow_branch(f, child, 0, 0);
            f->out->segments[f->out->count - 1].is_on_neck =
                f->out->count == first + 2 && !has_twin(f, child);
        }
    }
    f->out->segments[0].end = (uint32_t)f->out->count;
}

/* A bone that moves nothing and hangs from nothing that does, such as an IK target, belongs where it stands.
 */
static void assign_nodes(finder *f)
{
    for (size_t i = 0; i < f->model->node_count; i++) {
        const node_state *state = &f->nodes[i];
        const rp_node *node = &f->model->nodes[i];
        rp_node_role *role = &f->out->roles[i];
        uint32_t own = state->bone;
        for (uint32_t j = 0;
             state->bone == NONE && state->below == NONE && state->holder != NONE && j < f->count; j++)
            if (own == NONE || remoteness(&f->bones[j].own, node->world.offset) <
                                   remoteness(&f->bones[own].own, node->world.offset))
                own = j;
        role->segment = own == NONE ? 0 : f->bones[own].segment;
        role->target = state->below < MANY ? f->bones[state->below].target : role->segment;
    }
}

/* A mesh stands for the limb that takes nearly all of it along. At the trunk, most of it is enough. */
static bool assign_meshes(finder *f, rp_error *err)
{
    const rp_skeleton *s = f->out;
    double *areas = rp_alloc(s->count, sizeof *areas, err);
    for (size_t n = 0; areas && n < f->model->node_count; n++) {
        const rp_node *node = &f->model->nodes[n];
        if (!node->skin || node->is_bone)
            continue;
        memset(areas, 0, s->count * sizeof *areas);
        for (size_t i = 0; i < node->mesh.triangle_count; i++)
            areas[s->roles[node->skin[node->mesh.triangles[i].point[0]].bone[0]].segment] +=
                rp_vec3_length(rp_mesh_face_vector(&node->mesh, i));
        for (size_t i = s->count - 1; i > 0; i--)
            areas[s->segments[i].parent] += areas[i];
        uint32_t target = 0;
        for (uint32_t i = 1; i < s->count; i++)
            if (s->segments[i].parent == target &&
                areas[i] > (target == 0 ? 0.6 * areas[0] : 0.97 * areas[target]))
                target = i;
        s->roles[n].target = target;
    }
    bool ok = areas != NULL;
    free(areas);
    return ok;
}

/* 1 for a name that says left, and -1 for right, in a word or in a letter that stands alone. */
static int side_of(const char *name)
{
    if (strcasestr(name, "left") || strcasestr(name, "right"))
        return strcasestr(name, "left") ? 1 : -1;
    for (const unsigned char *c = (const unsigned char *)name; *c; c++)
        if (strchr("LlRr", *c) && !isalpha(c[1]) && (c == (const unsigned char *)name || !isalpha(c[-1])))
            return tolower(*c) == 'l' ? 1 : -1;
    return 0;
}

static rp_vec3 find_left(const finder *f)
{
    patch sides[3] = {{0}};
    for (uint32_t i = 0; i < f->count; i++)
        add_patch(&sides[1 + side_of(f->model->nodes[f->bones[i].node].name)], f->bones[i].own);
    return sides[0].area > 0 && sides[2].area > 0 ? rp_vec3_sub(centre_of(&sides[2]), centre_of(&sides[0]))
                                                  : (rp_vec3){0};
}

bool rp_skeleton_find(rp_skeleton *out, const rp_model *model, rp_error *err)
{
    *out = (rp_skeleton){.roles = rp_alloc(model->node_count, sizeof *out->roles, err)};
    finder f = {model, out, .nodes = rp_alloc(model->node_count, sizeof *f.nodes, err)};
    uint32_t root;
    bool ok = out->roles && f.nodes && measure_nodes(&f, err) && list_bones(&f, err) &&
              join_trees(&f, &root, err) && (out->segments = rp_alloc(f.count, sizeof *out->segments, err));
    if (ok) {
        sum_up(&f, root);
        f.size = rp_box_diagonal(f.bones[root].all.bounds);
        mark_trunk(&f, root);
        out->segments[out->count++] =
            segment_at(&f, root, NONE,
                       f.bones[root].first_child != NONE &&
                           f.bones[root].own.area < LINK * f.bones[f.bones[root].first_child].own.area);
        follow_trunk(&f, root);
        assign_nodes(&f);
        out->left = find_left(&f);
    }
    ok = ok && assign_meshes(&f, err);
    free(f.nodes);
    free(f.bones);
    return ok;
}

void rp_skeleton_clear(rp_skeleton *skeleton)
{
    free(skeleton->segments);
    free(skeleton->roles);
    *skeleton = (rp_skeleton){0};
}
