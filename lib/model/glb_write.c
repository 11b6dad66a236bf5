/* glb_write.c - binary glTF. The JSON is written as text, one list at a time: a tree of values for ten
 * thousand shards would cost more than cutting them. */
#include "base/escape.h"
#include "base/memory.h"
#include "base/version.h"
#include "model/gltf.h"
#include "model/scene.h"

#include <string.h>

typedef enum list {
    NODES,
    MESHES,
    ACCESSORS,
    VIEWS,
    MATERIALS,
    TEXTURES,
    IMAGES,
    CHANNELS,
    SAMPLERS,
    LISTS
} list;
typedef enum view { VECTORS, UVS, INDICES, MOTION, PICTURES, VIEW_KINDS } view;

/* glTF has one index for a point with its normal and texture coordinate. */
typedef struct vertex {
    uint32_t corner;  /* the first that uses it: 3 * triangle + 0, 1 or 2 */
    uint32_t earlier; /* 1 + another vertex at the same point, or 0 */
} vertex;

typedef struct writer {
    const rp_scene *scene;
    rp_affine to_gltf;
    rp_text lists[LISTS], data[VIEW_KINDS];
    size_t counts[LISTS];
    size_t view_numbers[VIEW_KINDS]; /* 1 + its place in the file, or 0 while it is unused */
    view views[VIEW_KINDS];          /* in that order */
    size_t *material_numbers;        /* likewise, for the look's, then the outside and the inside */
    size_t *texture_numbers;         /* likewise, for the look's images */
    size_t material_count;
} writer;

/* Starts an element of a list and gives its text. Its index is the list's count less one. */
static rp_text *start_item(writer *w, list which)
{
    rp_text_add(&w->lists[which], w->counts[which]++ ? ",{" : "{");
    return &w->lists[which];
}

static void add_integer(rp_text *data, uint32_t value, size_t size)
{
    const unsigned char bytes[] = {value & 0xFF, value >> 8 & 0xFF, value >> 16 & 0xFF, value >> 24};
    rp_text_add_bytes(data, bytes, size);
}

static void add_float(rp_text *data, double value)
{
    float single = (float)value;
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    add_integer(data, bits, sizeof bits);
}

/* Returns what a reader will get back. */
static rp_vec3 add_vec3(rp_text *data, rp_vec3 v)
{
    add_float(data, v.x);
    add_float(data, v.y);
    add_float(data, v.z);
    return (rp_vec3){(float)v.x, (float)v.y, (float)v.z};
}

static void pad(rp_text *text, char filler)
{
    while (!text->failed && text->length % 4 != 0)
        rp_text_add_char(text, filler);
}

/* Describes the data from `start` on. `bounds` may be NULL; for scalars only its x counts. */
static size_t add_accessor(writer *w, view kind, size_t start, int type, const char *shape, size_t count,
                           const rp_box *bounds)
{
    if (!w->view_numbers[kind]) {
        w->views[w->counts[VIEWS]] = kind;
        w->view_numbers[kind] = ++w->counts[VIEWS];
    }
    rp_text *text = start_item(w, ACCESSORS);
    rp_text_printf(text,
                   "\"bufferView\":%zu,\"byteOffset\":%zu,\"componentType\":%d,\"type\":\"%s\",\"count\":%zu",
                   w->view_numbers[kind] - 1, start, type, shape, count);
    if (bounds && strcmp(shape, "SCALAR") == 0) {
        rp_text_printf(text, ",\"min\":[%.9g],\"max\":[%.9g]", bounds->low.x, bounds->high.x);
    } else if (bounds) {
        rp_text_printf(text, ",\"min\":[%.9g,%.9g,%.9g],\"max\":[%.9g,%.9g,%.9g]", bounds->low.x,
                       bounds->low.y, bounds->low.z, bounds->high.x, bounds->high.y, bounds->high.z);
    }
    rp_text_add_char(text, '}');
    return w->counts[ACCESSORS] - 1;
}

static size_t material_slot(const writer *w, uint32_t material)
{
    return material < w->material_count ? material : w->material_count + (material == RP_MESH_INSIDE);
}

static size_t texture_number(writer *w, uint32_t image)
{
    if (!w->texture_numbers[image]) {
        rp_text *text = start_item(w, TEXTURES);
        rp_text_printf(text, "\"source\":%zu}", w->counts[TEXTURES] - 1);
        w->texture_numbers[image] = w->counts[TEXTURES];
    }
    return w->texture_numbers[image] - 1;
}

static size_t material_number(writer *w, size_t slot)
{
    static const rp_material ours[] = {{"outside", {0.8, 0.8, 0.8, 1}, 0, 0.8, RP_MESH_NONE},
                                       {RP_INSIDE_MATERIAL, {0.45, 0.3, 0.2, 1}, 0, 1, RP_MESH_NONE}};
    if (!w->material_numbers[slot]) {
        const rp_material *m =
            slot < w->material_count ? &w->scene->look->materials[slot] : &ours[slot - w->material_count];
        rp_text *text = start_item(w, MATERIALS);
        rp_text_add(text, "\"name\":");
        rp_escape_json(text, m->name);
        rp_text_printf(text,
                       ",\"pbrMetallicRoughness\":{\"baseColorFactor\":[%g,%g,%g,%g],\"metallicFactor\":%g,"
                       "\"roughnessFactor\":%g",
                       m->color[0], m->color[1], m->color[2], m->color[3], m->metallic, m->roughness);
        if (m->image != RP_MESH_NONE)
            rp_text_printf(text, ",\"baseColorTexture\":{\"index\":%zu}", texture_number(w, m->image));
        rp_text_add(text, m->color[3] < 1 ? "},\"alphaMode\":\"BLEND\"}" : "}}");
        w->material_numbers[slot] = w->counts[MATERIALS];
    }
    return w->material_numbers[slot] - 1;
}

static bool same_vertex(const rp_mesh *mesh, uint32_t corner, uint32_t other)
{
    const rp_triangle *a = &mesh->triangles[corner / 3], *b = &mesh->triangles[other / 3];
    bool is_flat = mesh->normal_count > 0 && a->normal[0] == RP_MESH_NONE;
    return !is_flat && a->normal[corner % 3] == b->normal[other % 3] && a->uv[corner % 3] == b->uv[other % 3];
}

/* Gives each corner its vertex, and returns how many there are. `latest` is zeroed, with room for each point.
 */
static uint32_t find_vertices(const rp_mesh *mesh, vertex *vertices, uint32_t *indices, uint32_t *latest)
{
    enum { MOST_COMPARED = 16 };
    uint32_t count = 0;
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        uint32_t point = mesh->triangles[corner / 3].point[corner % 3], found = latest[point];
        for (int tries = 1; found && !same_vertex(mesh, corner, vertices[found - 1].corner); tries++)
            found = tries < MOST_COMPARED ? vertices[found - 1].earlier : 0;
        if (!found) {
            vertices[count] = (vertex){corner, latest[point]};
            found = latest[point] = ++count;
        }
        indices[corner] = found - 1;
    }
    return count;
}

/* glTF allows no normal of length 0. */
static rp_vec3 corner_normal(const writer *w, const rp_mesh *mesh, uint32_t corner)
{
    uint32_t place = mesh->triangles[corner / 3].normal[corner % 3];
    bool is_given = place != RP_MESH_NONE && rp_vec3_length(mesh->normals[place]) > 0.5;
    rp_vec3 normal = is_given ? mesh->normals[place] : rp_mesh_face_vector(mesh, corner / 3);
    normal = rp_vec3_unit(rp_mat3_apply(w->to_gltf.linear, normal));
    return fabs(rp_vec3_length(normal) - 1) < 1e-6 ? normal : rp_vec3_up(RP_UP_Y);
}

static bool needs_uvs(const writer *w, const rp_mesh *mesh)
{
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        uint32_t material = mesh->triangles[i].material;
        if (material < w->material_count && w->scene->look->materials[material].image != RP_MESH_NONE)
            return true;
    }
    return mesh->uv_count > 0;
}

/* Writes the vertices' data, and into `attributes` the members that name it. */
static void add_vertices(writer *w, const rp_scene_object *object, const vertex *vertices, size_t count,
                         rp_text *attributes)
{
    const rp_mesh *mesh = object->mesh;
    rp_text *vectors = &w->data[VECTORS];
    rp_box bounds = RP_BOX_EMPTY;
    size_t start = vectors->length;
    for (const vertex *v = vertices; v < vertices + count; v++) {
        rp_vec3 point =
            rp_vec3_sub(mesh->points[mesh->triangles[v->corner / 3].point[v->corner % 3]], object->pivot);
        bounds = rp_box_include(bounds, add_vec3(vectors, rp_affine_apply(w->to_gltf, point)));
    }
    rp_text_printf(attributes, "\"POSITION\":%zu",
                   add_accessor(w, VECTORS, start, RP_GLTF_FLOAT, "VEC3", count, &bounds));
    if (mesh->normal_count > 0) {
        start = vectors->length;
        for (const vertex *v = vertices; v < vertices + count; v++)
            add_vec3(vectors, corner_normal(w, mesh, v->corner));
        rp_text_printf(attributes, ",\"NORMAL\":%zu",
                       add_accessor(w, VECTORS, start, RP_GLTF_FLOAT, "VEC3", count, NULL));
    }
    if (needs_uvs(w, mesh)) {
        start = w->data[UVS].length;
        for (const vertex *v = vertices; v < vertices + count; v++) {
            uint32_t place = mesh->triangles[v->corner / 3].uv[v->corner % 3];
            rp_vec2 uv = place == RP_MESH_NONE ? (rp_vec2){0, 0} : mesh->uvs[place];
            add_float(&w->data[UVS], uv.x);
            add_float(&w->data[UVS], 1 - uv.y);
        }
        rp_text_printf(attributes, ",\"TEXCOORD_0\":%zu",
                       add_accessor(w, UVS, start, RP_GLTF_FLOAT, "VEC2", count, NULL));
    }
}

/* One for each run of triangles of the same material. */
static void add_primitives(writer *w, const rp_mesh *mesh, const uint32_t *indices, size_t vertex_count,
                           const char *attributes)
{
    rp_text *text = start_item(w, MESHES), *data = &w->data[INDICES];
    bool is_short = vertex_count < UINT16_MAX;
    for (size_t first = 0, end = 0; first < mesh->triangle_count; first = end) {
        size_t slot = material_slot(w, mesh->triangles[first].material), start = data->length;
        for (; end < mesh->triangle_count && material_slot(w, mesh->triangles[end].material) == slot; end++)
            for (size_t corner = 3 * end; corner < 3 * end + 3; corner++)
                add_integer(data, indices[corner], is_short ? 2 : 4);
        pad(data, '\0');
        size_t accessor = add_accessor(w, INDICES, start, is_short ? RP_GLTF_UINT16 : RP_GLTF_UINT32,
                                       "SCALAR", 3 * (end - first), NULL);
        rp_text_printf(text, "%s{\"attributes\":{%s},\"indices\":%zu,\"material\":%zu}",
                       first ? "," : "\"primitives\":[", attributes, accessor, material_number(w, slot));
    }
    rp_text_add(text, "]}");
}

static bool add_mesh(writer *w, const rp_scene_object *object, rp_error *err)
{
    const rp_mesh *mesh = object->mesh;
    size_t corners = 3 * mesh->triangle_count;
    vertex *vertices = rp_alloc(corners, sizeof *vertices, err);
    uint32_t *indices = vertices ? rp_alloc(corners + mesh->point_count, sizeof *indices, err) : NULL;
    rp_text attributes = {0};
    if (indices) {
        size_t count = find_vertices(mesh, vertices, indices, indices + corners);
        add_vertices(w, object, vertices, count, &attributes);
        add_primitives(w, mesh, indices, count, rp_text_string(&attributes));
    }
    bool ok = indices && rp_text_ok(&attributes, err);
    rp_text_clear(&attributes);
    free(vertices);
    free(indices);
    return ok;
}

static void add_channel(writer *w, size_t node, const char *path, size_t times, size_t values)
{
    rp_text_printf(start_item(w, SAMPLERS), "\"input\":%zu,\"output\":%zu}", times, values);
    rp_text_printf(start_item(w, CHANNELS), "\"sampler\":%zu,\"target\":{\"node\":%zu,\"path\":\"%s\"}}",
                   w->counts[SAMPLERS] - 1, node, path);
}

static void add_track(writer *w, size_t node, const rp_trajectory *track)
{
    rp_text *data = &w->data[MOTION];
    size_t start = data->length, count = track->count;
    rp_box span = {.low.x = (float)track->start_s,
                   .high.x = (float)(track->start_s + (double)(count - 1) / track->fps)};
    for (size_t i = 0; i < count; i++)
        add_float(data, track->start_s + (double)i / track->fps);
    size_t times = add_accessor(w, MOTION, start, RP_GLTF_FLOAT, "SCALAR", count, &span);

    start = data->length;
    for (size_t i = 0; i < count; i++)
        add_vec3(data, rp_affine_apply(w->to_gltf, track->poses[i].position));
    add_channel(w, node, "translation", times,
                add_accessor(w, MOTION, start, RP_GLTF_FLOAT, "VEC3", count, NULL));

    start = data->length;
    rp_affine turn = rp_affine_upright(w->scene->up, RP_UP_Y, 1);
    for (size_t i = 0; i < count; i++) {
        rp_quat q = rp_quat_unit(track->poses[i].rotation);
        add_vec3(data, rp_affine_apply(turn, (rp_vec3){q.x, q.y, q.z}));
        add_float(data, q.w);
    }
    add_channel(w, node, "rotation", times,
                add_accessor(w, MOTION, start, RP_GLTF_FLOAT, "VEC4", count, NULL));
}

static rp_mass mass_in_gltf(const writer *w, rp_mass mass)
{
    rp_mat3 m = w->to_gltf.linear;
    return (rp_mass){mass.volume * rp_mat3_determinant(m), mass.mass,
                     rp_affine_apply(w->to_gltf, mass.centre),
                     rp_mat3_multiply(rp_mat3_multiply(m, mass.inertia), rp_mat3_transpose(m))};
}

static bool add_object(writer *w, const rp_scene_object *object, rp_error *err)
{
    rp_text *text = start_item(w, NODES);
    rp_text_add(text, "\"name\":");
    rp_escape_json(text, object->name);
    rp_text_add(text, ",\"translation\":");
    rp_vec3_write(text, rp_affine_apply(w->to_gltf, object->pivot));
    if (object->mesh->triangle_count > 0) {
        rp_text_printf(text, ",\"mesh\":%zu", w->counts[MESHES]);
        if (!add_mesh(w, object, err))
            return false;
    }
    if (object->mass) {
        rp_mass mass = mass_in_gltf(w, *object->mass);
        rp_text_add(text, ",\"extras\":{");
        rp_mass_write(text, &mass);
        rp_text_add_char(text, '}');
    }
    rp_text_add_char(text, '}');
    if (object->track && object->track->count > 0)
        add_track(w, w->counts[NODES] - 1, object->track);
    return true;
}

static void add_view(writer *w, size_t start, size_t length, const char *use)
{
    rp_text_printf(start_item(w, VIEWS), "\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu%s}", start,
                   length, use);
}

/* The buffer is the kinds of data in their order. Returns its length. */
static size_t add_views(writer *w)
{
    static const char *const uses[PICTURES] = {",\"byteStride\":12,\"target\":34962",
                                               ",\"byteStride\":8,\"target\":34962", ",\"target\":34963", ""};
    size_t starts[VIEW_KINDS] = {0}, used = w->counts[VIEWS];
    for (int kind = 1; kind < VIEW_KINDS; kind++)
        starts[kind] = starts[kind - 1] + w->data[kind - 1].length;
    w->counts[VIEWS] = 0;
    for (size_t i = 0; i < used; i++)
        add_view(w, starts[w->views[i]], w->data[w->views[i]].length, uses[w->views[i]]);
    for (size_t texture = 1; texture <= w->counts[TEXTURES]; texture++) {
        const rp_model_image *image = w->scene->look->images;
        for (size_t i = 0; w->texture_numbers[i] != texture; i++)
            image++;
        rp_text_printf(start_item(w, IMAGES), "\"bufferView\":%zu,\"mimeType\":\"%s\"}", w->counts[VIEWS],
                       image->media_type);
        add_view(w, starts[PICTURES] + w->data[PICTURES].length, image->bytes.length, "");
        rp_text_add_bytes(&w->data[PICTURES], image->bytes.bytes, image->bytes.length);
        pad(&w->data[PICTURES], '\0');
    }
    return starts[PICTURES] + w->data[PICTURES].length;
}

static void add_document(rp_text *json, const writer *w, size_t data_length)
{
    static const char *const names[CHANNELS] = {"nodes",     "meshes",   "accessors", "bufferViews",
                                                "materials", "textures", "images"};
    rp_text_add(json, "{\"asset\":{\"version\":\"2.0\",\"generator\":\"rptools " RP_VERSION
                      "\"},\"scene\":0,\"scenes\":[{");
    for (size_t i = 0; i < w->counts[NODES]; i++)
        rp_text_printf(json, "%s%zu", i ? "," : "\"nodes\":[", i);
    rp_text_add(json, w->counts[NODES] ? "]}]" : "}]");
    for (int which = 0; which < CHANNELS; which++)
        if (w->counts[which])
            rp_text_printf(json, ",\"%s\":[%s]", names[which], rp_text_string(&w->lists[which]));
    if (w->counts[CHANNELS])
        rp_text_printf(json, ",\"animations\":[{\"name\":\"debris\",\"channels\":[%s],\"samplers\":[%s]}]",
                       rp_text_string(&w->lists[CHANNELS]), rp_text_string(&w->lists[SAMPLERS]));
    if (data_length)
        rp_text_printf(json, ",\"buffers\":[{\"byteLength\":%zu}]", data_length);
    rp_text_add_char(json, '}');
    pad(json, ' ');
}

static bool write_file(writer *w, FILE *stream, rp_error *err)
{
    size_t data_length = add_views(w);
    rp_text json = {0}, head = {0};
    add_document(&json, w, data_length);
    size_t total = RP_GLB_HEADER_BYTES + RP_GLB_CHUNK_HEADER_BYTES + json.length +
                   (data_length ? RP_GLB_CHUNK_HEADER_BYTES + data_length : 0);
    const size_t words[] = {RP_GLB_MAGIC, 2, total, json.length, RP_GLB_JSON};
    for (size_t i = 0; i < RP_COUNT(words); i++)
        add_integer(&head, (uint32_t)words[i], 4);
    if (data_length) {
        add_integer(&json, (uint32_t)data_length, 4);
        add_integer(&json, RP_GLB_BINARY, 4);
    }
    bool ok = rp_text_ok(&head, err) && rp_text_ok(&json, err) &&
              (total <= UINT32_MAX ||
               rp_fail(err, "more than the 4 GiB that a GLB can hold; use fewer shards or frames"));
    for (int i = 0; i < LISTS; i++)
        ok = ok && rp_text_ok(&w->lists[i], err);
    for (int i = 0; i < VIEW_KINDS; i++)
        ok = ok && rp_text_ok(&w->data[i], err);
    const rp_text *parts[] = {&head,
                              &json,
                              &w->data[VECTORS],
                              &w->data[UVS],
                              &w->data[INDICES],
                              &w->data[MOTION],
                              &w->data[PICTURES]};
    for (size_t i = 0; ok && i < RP_COUNT(parts); i++)
        fwrite(rp_text_string(parts[i]), 1, parts[i]->length, stream);
    rp_text_clear(&head);
    rp_text_clear(&json);
    return ok;
}

bool rp_scene_write_glb(const rp_scene *scene, FILE *stream, rp_error *err)
{
    writer w = {.scene = scene,
                .to_gltf = rp_affine_upright(scene->up, RP_UP_Y, 1 / scene->units_per_metre),
                .material_count = scene->look ? scene->look->material_count : 0};
    w.material_numbers = rp_alloc(w.material_count + 2, sizeof *w.material_numbers, err);
    w.texture_numbers = rp_alloc(scene->look ? scene->look->image_count : 0, sizeof *w.texture_numbers, err);
    bool ok = w.material_numbers && w.texture_numbers;
    for (size_t i = 0; ok && i < scene->count; i++)
        ok = add_object(&w, &scene->objects[i], err);
    ok = ok && write_file(&w, stream, err);
    for (int i = 0; i < LISTS; i++)
        rp_text_clear(&w.lists[i]);
    for (int i = 0; i < VIEW_KINDS; i++)
        rp_text_clear(&w.data[i]);
    free(w.material_numbers);
    free(w.texture_numbers);
    return ok;
}
