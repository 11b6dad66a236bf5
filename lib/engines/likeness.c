/* likeness.c - a body as the scene draws it: few triangles, and small textures that need no decoder. */
#include "base/library.h"
#include "base/memory.h"
#include "base/number.h"
#include "engines/show.h"
#include "model/glb.h"
#include "model/inside.h"

#include <meshoptimizer.h>
#include <string.h>

#define STEEL 0xa9b0f0ffu
#define PLUM 0xee96e0ffu   /* a vital part */
#define FAINTEST 0.3       /* opacity; the scene cannot blend, so glass is left out */
#define TEXELS (512 * 512) /* of one texture, and half those of all a body's */

enum { FEWEST_TRIANGLES = 12 };

typedef struct painter {
    rp_show *show;
    rp_show_body *shown;
    const rp_body *body;
    rp_material inside;
    uint32_t *texture_at; /* for each of the model's images: 1 + its texture, or 0 */
    double share;         /* of the triangles that is kept */
    struct {
        rp_show_vertex *items;
        size_t count, capacity;
    } vertices; /* these two are of the part in hand */
    struct {
        rp_show_triangle *items;
        size_t count, capacity;
    } triangles;
    rp_error *err;
} painter;

/* Each texel is the mean of those that it covers. */
static void shrink(rp_texture *to, const rp_pixels *from, bool has_holes)
{
    uint8_t *texel = to->bytes.items;
    size_t width = (size_t)from->width, height = (size_t)from->height;
    for (size_t y = 0; y < to->height; y++) {
        for (size_t x = 0; x < to->width; x++, texel += 4) {
            uint64_t sums[4] = {0}, count = 0;
            for (size_t row = y * height / to->height; row < (y + 1) * height / to->height; row++)
                for (size_t i = x * width / to->width; i < (x + 1) * width / to->width; i++, count++)
                    for (int channel = 0; channel < 4; channel++)
                        sums[channel] += from->rgba[row * width + i][channel];
            for (int channel = 0; count > 0 && channel < 4; channel++)
                texel[channel] = channel < 3 || has_holes ? (uint8_t)(sums[channel] / count) : UINT8_MAX;
        }
    }
}

/* An image that cannot be decoded leaves its materials their plain colours. */
static bool add_texture(painter *p, uint32_t image, double most_texels)
{
    const rp_model *model = p->body->model;
    rp_pixels pixels;
    rp_error why = {0};
    if (!rp_image_decode(&pixels, &model->images[image], &why)) {
        p->texture_at[image] = 0;
        return !why.out_of_memory || rp_fail_memory(p->err);
    }
    bool has_holes = false;
    for (size_t i = 0; i < model->material_count; i++)
        has_holes |= model->materials[i].image == image && model->materials[i].alpha != RP_ALPHA_OPAQUE;
    double step = ceil(sqrt((double)pixels.width * pixels.height / most_texels));
    rp_texture *texture = &p->shown->textures.items[p->texture_at[image] - 1];
    texture->width = (uint32_t)ceil(pixels.width / step);
    texture->height = (uint32_t)ceil(pixels.height / step);
    bool ok = RP_SHOW_ALLOC(p->show, texture->bytes, (size_t)4 * texture->width * texture->height);
    if (ok)
        shrink(texture, &pixels, has_holes);
    free(pixels.rgba);
    return ok || rp_fail_memory(p->err);
}

static bool add_textures(painter *p)
{
    const rp_model *model = p->body->model;
    if (!rp_inside_material(&p->inside, model, NULL, p->err) ||
        !(p->texture_at = rp_alloc(model->image_count, sizeof *p->texture_at, p->err)))
        return false;
    uint32_t count = 0;
    for (size_t i = 0; i < model->material_count; i++)
        if (model->materials[i].image != RP_MESH_NONE && !p->texture_at[model->materials[i].image])
            p->texture_at[model->materials[i].image] = ++count;
    bool ok = RP_SHOW_ALLOC(p->show, p->shown->textures, count) || rp_fail_memory(p->err);
    for (uint32_t i = 0; ok && i < model->image_count; i++)
        ok = !p->texture_at[i] || add_texture(p, i, TEXELS * fmin(1, 2.0 / count));
    return ok;
}

/* The triangles of a part that have one material. */
typedef struct run {
    size_t part, first, count;
    const rp_material *material; /* NULL if the model gives them none */
    uint32_t texture;
    rp_show_vertex *corners; /* three for each */
    uint32_t *indices;       /* of those, for the triangles that are kept; and as much room again */
    size_t index_count;
} run;

static uint32_t byte_of(double share)
{
    return (uint32_t)lround(UINT8_MAX * rp_clamp(share, 0, 1));
}

static rp_show_vertex vertex_of(const painter *p, const run *r, size_t corner)
{
    const rp_mesh *mesh = &p->body->parts.items[r->part].mesh;
    const rp_triangle *triangle = &mesh->triangles[r->first + corner / 3];
    uint32_t point = triangle->point[corner % 3], uv = triangle->uv[corner % 3];
    uint32_t normal = triangle->normal[corner % 3];
    rp_show_vertex vertex = {.at = rp_show_point_of(mesh->points[point])};
    if (r->texture != RP_SHOW_NONE && uv != RP_MESH_NONE) {
        rp_vec2 place = rp_material_uv(r->material, mesh, uv);
        vertex.u = (float)place.x;
        vertex.v = (float)place.y;
    }
    for (int axis = 0; normal != RP_MESH_NONE && axis < 3; axis++)
        vertex.normal[axis] = (int8_t)lround(INT8_MAX * rp_vec3_at(mesh->normals[normal], axis));
    rp_skin skin = rp_rig_skin(&p->shown->rig, p->body, r->part, point);
    vertex.weights[0] = UINT8_MAX;
    for (int i = 0; i < RP_SKIN_BONES; i++) {
        vertex.joints[i] = (uint16_t)skin.bone[i];
        if (i > 0)
            vertex.weights[0] -= vertex.weights[i] = (uint8_t)byte_of(skin.weight[i]);
    }
    return vertex;
}

/* Edges are collapsed while that keeps the seams of the texture. If that is not enough, points are clustered.
 */
static bool simplify(run *r, size_t wanted, rp_error *err)
{
    void *meshopt = rp_library_open(RP_LIBRARY_MESHOPTIMIZER, err);
    if (!meshopt)
        return false;
    size_t count = r->index_count, size = sizeof *r->corners;
    uint32_t *shared = r->indices + count;
    RP_CALL(meshopt, meshopt_generateShadowIndexBuffer)
    (shared, r->indices, count, r->corners, count, offsetof(rp_show_vertex, normal), size);
    /* A vertex that no triangle uses would still count as a seam. */
    rp_show_vertex *used = rp_alloc(count, size, err);
    uint32_t *corner_of = used ? rp_alloc(count, sizeof *corner_of, err) : NULL, used_count = 0;
    for (uint32_t i = 0; corner_of && i < count; i++) {
        bool is_first = shared[i] == i;
        shared[i] = is_first ? used_count : shared[shared[i]];
        if (is_first) {
            used[used_count] = r->corners[i];
            corner_of[used_count++] = i;
        }
    }
    bool ok = corner_of;
    if (ok) {
        const float *places = &used->at.x;
        r->index_count = RP_CALL(meshopt, meshopt_simplify)(r->indices, shared, count, places, used_count,
                                                            size, 3 * wanted, 0.05F, 0, NULL);
        if (r->index_count > 3 * wanted)
            r->index_count = RP_CALL(meshopt, meshopt_simplifySloppy)(r->indices, shared, count, places,
                                                                      used_count, size, 3 * wanted, 1, NULL);
        for (size_t i = 0; i < r->index_count; i++)
            r->indices[i] = corner_of[r->indices[i]];
    }
    free(used);
    free(corner_of);
    return ok;
}

/* The scene has one colour for a triangle, so those of its corners are averaged. */
static rp_ink ink_of(const painter *p, const run *r, const uint32_t corners[3])
{
    const rp_part *part = &p->body->parts.items[r->part];
    rp_paint paints[3];
    for (int i = 0; i < 3; i++)
        paints[i] =
            rp_mesh_paint(&part->mesh, part->mesh.triangles[r->first + corners[i] / 3].uv[corners[i] % 3]);
    if (!r->material && part->mesh.paint_count == 0)
        return part->vital ? PLUM : STEEL;
    rp_ink ink = UINT8_MAX;
    for (int i = 0; i < 3; i++) {
        double mean = (paints[0].color[i] + paints[1].color[i] + paints[2].color[i]) / 3;
        ink |= byte_of(rp_srgb_from_linear(mean * (r->material ? r->material->color[i] : 1))) << (24 - 8 * i);
    }
    return ink;
}

static bool are_alike(const rp_show_vertex *a, const rp_show_vertex *b)
{
    return a->u == b->u && a->v == b->v && memcmp(a->normal, b->normal, sizeof a->normal) == 0;
}

/* `latest` has, for each point of the part, 1 + the vertex last made there. */
static bool add_triangles(painter *p, const run *r, uint32_t *latest)
{
    const rp_triangle *sources = p->body->parts.items[r->part].mesh.triangles + r->first;
    for (const uint32_t *corners = r->indices; corners < r->indices + r->index_count; corners += 3) {
        rp_show_triangle triangle = {.ink = ink_of(p, r, corners),
                                     .texture = r->texture,
                                     .has_back = !r->material || r->material->double_sided};
        for (int i = 0; i < 3; i++) {
            const rp_show_vertex *vertex = &r->corners[corners[i]];
            uint32_t *known = &latest[sources[corners[i] / 3].point[corners[i] % 3]];
            if (!*known || !are_alike(&p->vertices.items[*known - 1], vertex)) {
                if (!RP_APPEND(&p->vertices, *vertex, p->err))
                    return false;
                *known = (uint32_t)p->vertices.count;
            }
            triangle.vertices[i] = *known - 1;
        }
        if (!RP_APPEND(&p->triangles, triangle, p->err))
            return false;
    }
    return true;
}

static bool add_run(painter *p, run r, uint32_t *latest)
{
    const rp_model *model = p->body->model;
    uint32_t number = p->body->parts.items[r.part].mesh.triangles[r.first].material;
    r.material = model && number != RP_MESH_NONE ? rp_material_of(model, &p->inside, number) : NULL;
    r.texture =
        r.material && r.material->image != RP_MESH_NONE ? p->texture_at[r.material->image] - 1 : RP_SHOW_NONE;
    if (r.material && r.material->alpha != RP_ALPHA_OPAQUE && r.material->color[3] < FAINTEST)
        return true;
    r.index_count = 3 * r.count;
    r.corners = rp_alloc(r.index_count, sizeof *r.corners, p->err);
    r.indices = r.corners ? rp_alloc(2 * r.index_count, sizeof *r.indices, p->err) : NULL;
    for (uint32_t i = 0; r.indices && i < r.index_count; i++)
        r.corners[r.indices[i] = i] = vertex_of(p, &r, i);
    size_t wanted = (size_t)fmax(p->share * (double)r.count, FEWEST_TRIANGLES);
    bool ok =
        r.indices && (wanted >= r.count || simplify(&r, wanted, p->err)) && add_triangles(p, &r, latest);
    free(r.corners);
    free(r.indices);
    return ok;
}

static bool add_part(painter *p, size_t index)
{
    const rp_mesh *mesh = &p->body->parts.items[index].mesh;
    uint32_t *latest = rp_alloc(mesh->point_count, sizeof *latest, p->err);
    bool ok = latest;
    p->vertices.count = p->triangles.count = 0;
    for (size_t first = 0, end = 0; ok && first < mesh->triangle_count; first = end) {
        while (end < mesh->triangle_count && mesh->triangles[end].material == mesh->triangles[first].material)
            end++;
        ok = add_run(p, (run){.part = index, .first = first, .count = end - first}, latest);
    }
    free(latest);
    rp_show_part *shown = &p->shown->parts.items[index];
    if (!ok || p->triangles.count == 0)
        return ok;
    if (!RP_SHOW_ALLOC(p->show, shown->vertices, p->vertices.count) ||
        !RP_SHOW_ALLOC(p->show, shown->triangles, p->triangles.count))
        return rp_fail_memory(p->err);
    memcpy(shown->vertices.items, p->vertices.items, p->vertices.count * sizeof *p->vertices.items);
    memcpy(shown->triangles.items, p->triangles.items, p->triangles.count * sizeof *p->triangles.items);
    return true;
}

bool rp_likeness_build(rp_show *show, rp_show_body *shown, const rp_body *body, rp_error *err)
{
    double triangles = 0;
    for (size_t i = 0; i < body->parts.count; i++)
        triangles += (double)body->parts.items[i].mesh.triangle_count;
    painter p = {show, shown, body, .share = RP_SHOW_MAX_TRIANGLES / triangles, .err = err};
    bool ok = !body->model || add_textures(&p);
    for (size_t i = 0; ok && i < body->parts.count; i++)
        ok = add_part(&p, i);
    free(p.texture_at);
    free(p.vertices.items);
    free(p.triangles.items);
    return ok;
}
