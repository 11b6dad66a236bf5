/* glb_mesh.c - a mesh in a GLB file. Its primitives share their vertices, and name the attributes that they
 * need. */
#include "base/escape.h"
#include "base/memory.h"
#include "model/glb_lists.h"

enum { POSITION, NORMAL, TANGENT, COLOR, JOINTS, WEIGHTS, UV, ATTRIBUTES = UV + RP_UV_SETS };

static const struct {
    const char *name;
    size_t width;
} FORMS[ATTRIBUTES] = {{"POSITION", 3},   {"NORMAL", 3},    {"TANGENT", 4},    {"COLOR_0", 4},
                       {"JOINTS_0", 4},   {"WEIGHTS_0", 4}, {"TEXCOORD_0", 2}, {"TEXCOORD_1", 2},
                       {"TEXCOORD_2", 2}, {"TEXCOORD_3", 2}};

/* glTF has one index for a point with its normal and texture coordinate. */
typedef struct vertex {
    uint32_t point, normal, uv;
    uint32_t triangle; /* the first that uses it */
    uint32_t earlier;  /* 1 + another vertex at the same point, or 0 */
} vertex;

typedef struct writer {
    rp_glb *glb;
    const rp_glb_mesh *source;
    const rp_mesh *mesh;
    rp_mat3 for_normals;
    vertex *vertices;
    uint32_t count;
    uint32_t *indices;
    float (*numbers)[4]; /* room for one attribute */
    rp_vec3 (
        *uv_axes)[2]; /* for each vertex, the ways in which u and v grow; NULL until tangents are needed */
    uint32_t accessors[ATTRIBUTES]; /* 1 + its place in the file, or 0 while it is unused */
} writer;

/* `latest` is zeroed, with room for each point. */
static void find_vertices(writer *w, uint32_t *latest)
{
    enum { MOST_COMPARED = 16 };
    const rp_mesh *mesh = w->mesh;
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        const rp_triangle *triangle = &mesh->triangles[corner / 3];
        uint32_t point = triangle->point[corner % 3];
        vertex v = {point, triangle->normal[corner % 3], triangle->uv[corner % 3], corner / 3, latest[point]};
        uint32_t found = mesh->normal_count > 0 && v.normal == RP_MESH_NONE ? 0 : v.earlier;
        for (int tries = 1;
             found && (w->vertices[found - 1].normal != v.normal || w->vertices[found - 1].uv != v.uv);
             tries++)
            found = tries < MOST_COMPARED ? w->vertices[found - 1].earlier : 0;
        if (!found) {
            w->vertices[w->count] = v;
            found = latest[point] = ++w->count;
        }
        w->indices[corner] = found - 1;
    }
}

static void put_vec3(float *out, rp_vec3 v)
{
    memcpy(out, (float[]){(float)v.x, (float)v.y, (float)v.z}, 3 * sizeof *out);
}

static bool is_unit(rp_vec3 v)
{
    return fabs(rp_vec3_dot(v, v) - 1) < 1e-6;
}

/* glTF allows no normal or tangent of length 0. */
static rp_vec3 normal_of(const writer *w, const vertex *v)
{
    bool is_given = v->normal != RP_MESH_NONE &&
                    rp_vec3_dot(w->mesh->normals[v->normal], w->mesh->normals[v->normal]) > 0.25;
    rp_vec3 normal = rp_vec3_unit(rp_mat3_apply(
        w->for_normals, is_given ? w->mesh->normals[v->normal] : rp_mesh_face_vector(w->mesh, v->triangle)));
    return is_unit(normal) ? normal : rp_vec3_up(RP_UP_Y);
}

static void find_uv_axes(writer *w)
{
    const rp_mesh *mesh = w->mesh;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const rp_triangle *t = &mesh->triangles[i];
        int sets = rp_material_of(w->source->look, w->source->inside, t->material)->tangent_sets,
            set = sets ? sets - 1 : 0;
        rp_vec2 a = rp_mesh_uv(mesh, t->uv[0], set), b = rp_mesh_uv(mesh, t->uv[1], set),
                c = rp_mesh_uv(mesh, t->uv[2], set);
        rp_vec3 to_b = rp_vec3_sub(mesh->points[t->point[1]], mesh->points[t->point[0]]),
                to_c = rp_vec3_sub(mesh->points[t->point[2]], mesh->points[t->point[0]]);
        double sign = (b.x - a.x) * (c.y - a.y) < (c.x - a.x) * (b.y - a.y) ? -1 : 1;
        rp_vec3 u = rp_vec3_add_scaled(rp_vec3_scale(to_b, c.y - a.y), to_c, a.y - b.y),
                v = rp_vec3_add_scaled(rp_vec3_scale(to_c, b.x - a.x), to_b, a.x - c.x);
        for (int corner = 0; corner < 3; corner++) {
            rp_vec3 *axes = w->uv_axes[w->indices[3 * i + corner]];
            axes[0] = rp_vec3_add_scaled(axes[0], rp_vec3_unit(u), sign);
            axes[1] = rp_vec3_add_scaled(axes[1], rp_vec3_unit(v), sign);
        }
    }
}

/* The model's own, or else one that follows the texture, as a viewer would work it out. */
static void put_tangent(const writer *w, const vertex *v, float *out)
{
    rp_mat3 map = w->source->map.linear;
    rp_paint paint = rp_paint_mapped(rp_mesh_paint(w->mesh, v->uv), map);
    rp_vec3 along = {paint.tangent[0], paint.tangent[1], paint.tangent[2]};
    double side = paint.tangent[3];
    if (!is_unit(along)) {
        const rp_vec3 *axes = w->uv_axes[v - w->vertices];
        rp_vec3 normal = normal_of(w, v), across = rp_vec3_cross(normal, rp_mat3_apply(map, axes[0]));
        along = rp_vec3_unit(rp_vec3_cross(across, normal));
        along = is_unit(along) ? along : rp_vec3_perpendicular(normal);
        side = rp_vec3_dot(across, rp_mat3_apply(map, axes[1]));
    }
    put_vec3(out, along);
    out[3] = side < 0 ? -1 : 1;
}

static void put_attribute(const writer *w, int attribute, const vertex *v, float *out)
{
    const rp_glb_mesh *source = w->source;
    if (attribute == POSITION) {
        put_vec3(out, rp_affine_apply(source->map, rp_vec3_sub(w->mesh->points[v->point], source->origin)));
    } else if (attribute == NORMAL) {
        put_vec3(out, normal_of(w, v));
    } else if (attribute == TANGENT) {
        put_tangent(w, v, out);
    } else if (attribute == COLOR) {
        rp_paint paint = rp_mesh_paint(w->mesh, v->uv);
        for (int i = 0; i < 4; i++)
            out[i] = paint.color[i] > 0 ? fminf(paint.color[i], 1) : 0;
    } else if (attribute == JOINTS) {
        const rp_skin *skin = &source->skin[v->point];
        uint16_t joints[RP_SKIN_BONES];
        for (int i = 0; i < RP_SKIN_BONES; i++)
            joints[i] = skin->weight[i] > 0 ? (uint16_t)skin->bone[i] : 0;
        memcpy(out, joints, sizeof joints);
    } else if (attribute == WEIGHTS) {
        memcpy(out, source->skin[v->point].weight, sizeof source->skin->weight);
    } else {
        rp_vec2 uv = rp_mesh_uv(w->mesh, v->uv, attribute - UV);
        out[0] = (float)uv.x;
        out[1] = (float)(1 - uv.y);
    }
}

static uint32_t accessor_of(writer *w, int attribute)
{
    size_t width = FORMS[attribute].width, floats = attribute == JOINTS ? 2 : width;
    if (attribute == TANGENT && !w->accessors[attribute]) {
        w->uv_axes = rp_alloc(w->count, sizeof *w->uv_axes, &w->glb->error);
        w->glb->failed |= !w->uv_axes;
        if (!w->uv_axes)
            return 0;
        find_uv_axes(w);
    }
    if (!w->accessors[attribute]) {
        for (size_t i = 0; i < w->count; i++)
            put_attribute(w, attribute, &w->vertices[i], (float *)w->numbers + i * floats);
        w->accessors[attribute] =
            1 + rp_glb_add_accessor(w->glb, (rp_glb_data)(RP_GLB_8_BYTES + floats - 2),
                                    attribute == JOINTS ? RP_GLTF_UINT16 : RP_GLTF_FLOAT, w->numbers,
                                    w->count, width, attribute == POSITION);
    }
    return w->accessors[attribute] - 1;
}

/* Which attributes a run of triangles needs, as bits. */
static unsigned needs_of(const writer *w, size_t first, size_t end)
{
    const rp_mesh *mesh = w->mesh;
    const rp_material *material =
        rp_material_of(w->source->look, w->source->inside, mesh->triangles[first].material);
    int sets = material->uv_sets;
    unsigned needs = 1U << POSITION | (mesh->normal_count > 0) << NORMAL |
                     (w->source->skin ? 1U << JOINTS | 1U << WEIGHTS : 0);
    needs |= (material->tangent_sets > 0 && mesh->normal_count > 0) << TANGENT;
    sets = sets == 0 && mesh->uv_count > 0 ? 1 : sets;
    for (size_t corner = 3 * first; mesh->paint_count > 0 && corner < 3 * end; corner++) {
        rp_paint paint = rp_mesh_paint(mesh, mesh->triangles[corner / 3].uv[corner % 3]);
        needs |= (paint.color[0] + paint.color[1] + paint.color[2] + paint.color[3] != 4) << COLOR |
                 (paint.tangent[3] != 0 && mesh->normal_count > 0) << TANGENT;
        for (int set = sets; set < RP_UV_SETS; set++)
            sets = set > 0 && (paint.uvs[set - 1][0] != 0 || paint.uvs[set - 1][1] != 0) ? set + 1 : sets;
    }
    return needs | ((1U << sets) - 1) << UV;
}

static uint32_t add_indices(writer *w, size_t first, size_t end)
{
    size_t count = 3 * (end - first);
    const uint32_t *indices = w->indices + 3 * first;
    if (w->count >= UINT16_MAX)
        return rp_glb_add_accessor(w->glb, RP_GLB_INDICES, RP_GLTF_UINT32, indices, count, 1, false);
    for (size_t i = 0; i < count; i++)
        memcpy((char *)w->numbers + 2 * i, &(uint16_t){(uint16_t)indices[i]}, 2);
    return rp_glb_add_accessor(w->glb, RP_GLB_INDICES, RP_GLTF_UINT16, w->numbers, count, 1, false);
}

/* Returns the first accessor; each morph has the next. */
static uint32_t add_morphs(writer *w)
{
    uint32_t first = w->glb->counts[RP_GLB_ACCESSORS];
    for (size_t m = 0; m < w->source->morph_count; m++) {
        for (size_t i = 0; i < w->count; i++) {
            const float *shift = w->source->morphs[m].shifts[w->vertices[i].point];
            put_vec3((float *)w->numbers + 3 * i,
                     rp_mat3_apply(w->source->map.linear, (rp_vec3){shift[0], shift[1], shift[2]}));
        }
        rp_glb_add_accessor(w->glb, RP_GLB_12_BYTES, RP_GLTF_FLOAT, w->numbers, w->count, 3, true);
    }
    return first;
}

static void add_primitives(writer *w, rp_text *text)
{
    const rp_triangle *triangles = w->mesh->triangles;
    size_t morph_count = w->source->morph_count;
    uint32_t first_morph = add_morphs(w);
    for (size_t first = 0, end = 0; first < w->mesh->triangle_count; first = end) {
        while (end < w->mesh->triangle_count && triangles[end].material == triangles[first].material)
            end++;
        unsigned needs = needs_of(w, first, end);
        rp_text_add(text, first ? ",{\"attributes\":{" : "\"primitives\":[{\"attributes\":{");
        for (int i = 0; i < ATTRIBUTES; i++)
            if (needs >> i & 1)
                rp_text_printf(text, "%s\"%s\":%u", i ? "," : "", FORMS[i].name, accessor_of(w, i));
        rp_text_add_char(text, '}');
        for (size_t m = 0; m < morph_count; m++)
            rp_text_printf(text, "%s{\"POSITION\":%zu}%s", m ? "," : ",\"targets\":[", first_morph + m,
                           m + 1 < morph_count ? "" : "]");
        uint32_t indices = add_indices(w, first, end);
        rp_text_printf(text, ",\"indices\":%u,\"material\":%u}", indices,
                       rp_glb_material(w->glb, w->source, triangles[first].material));
    }
    for (size_t m = 0; m < morph_count; m++)
        rp_text_printf(text, "%s%.9g", m ? "," : "],\"weights\":[", w->source->morphs[m].weight);
    for (size_t m = 0; m < morph_count; m++) {
        rp_text_add(text, m ? "," : "],\"extras\":{\"targetNames\":[");
        rp_escape_json(text, w->source->morphs[m].name);
    }
    rp_text_add(text, morph_count ? "]}}" : "]}");
}

uint32_t rp_glb_add_mesh(rp_glb *glb, const rp_glb_mesh *mesh)
{
    size_t corners = 3 * mesh->mesh->triangle_count;
    writer w = {glb, mesh, mesh->mesh, .for_normals = rp_mat3_transpose(rp_mat3_inverse(mesh->map.linear))};
    w.vertices = rp_alloc(corners, sizeof *w.vertices, &glb->error);
    w.numbers = rp_alloc(corners, sizeof *w.numbers, &glb->error);
    w.indices = rp_alloc(corners + mesh->mesh->point_count, sizeof *w.indices, &glb->error);
    glb->failed |= !w.vertices || !w.numbers || !w.indices;
    if (w.vertices && w.numbers && w.indices) {
        find_vertices(&w, w.indices + corners);
        add_primitives(&w, rp_glb_start_item(glb, RP_GLB_MESHES));
    }
    free(w.vertices);
    free(w.numbers);
    free(w.indices);
    free(w.uv_axes);
    return glb->counts[RP_GLB_MESHES] - 1;
}
