/* glb.c - the nodes, skins and animations of a GLB file, and the file itself. */
#include "base/escape.h"
#include "base/memory.h"
#include "base/version.h"
#include "model/glb_lists.h"
#include "model/scene.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are written as the machine holds them");

rp_glb *rp_glb_new(rp_error *err)
{
    return rp_alloc(1, sizeof(rp_glb), err);
}

void rp_glb_free(rp_glb *glb)
{
    if (!glb)
        return;
    for (int i = 0; i < RP_GLB_LISTS; i++)
        rp_text_clear(&glb->lists[i]);
    for (int i = 0; i < RP_GLB_DATA_KINDS; i++)
        rp_text_clear(&glb->data[i]);
    for (size_t i = 0; i < glb->looks.count; i++)
        free(glb->looks.items[i].numbers);
    rp_text_clear(&glb->node_text);
    rp_index_clear(&glb->textures);
    rp_index_clear(&glb->extensions);
    free(glb->nodes.items);
    free(glb->looks.items);
    free(glb->images.items);
    free(glb);
}

rp_text *rp_glb_start_item(rp_glb *glb, rp_glb_list list)
{
    rp_text_add(&glb->lists[list], glb->counts[list]++ ? ",{" : "{");
    return &glb->lists[list];
}

static void pad(rp_text *text, char filler)
{
    while (!text->failed && text->length % 4 != 0)
        rp_text_add_char(text, filler);
}

static void add_bounds(rp_text *text, const float *numbers, size_t count, size_t width)
{
    for (int is_max = 0; is_max < 2; is_max++) {
        for (size_t axis = 0; axis < width; axis++) {
            float bound = numbers[axis];
            for (size_t i = axis; i < count * width; i += width)
                bound = (is_max ? numbers[i] > bound : numbers[i] < bound) ? numbers[i] : bound;
            rp_text_printf(text, "%s%.9g", axis ? "," : is_max ? ",\"max\":[" : ",\"min\":[", bound);
        }
        rp_text_add_char(text, ']');
    }
}

uint32_t rp_glb_add_accessor(rp_glb *glb, rp_glb_data kind, int type, const void *numbers, size_t count,
                             size_t width, bool bounded)
{
    static const char *const shapes[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    if (!glb->view_numbers[kind])
        glb->view_numbers[kind] = ++glb->counts[RP_GLB_VIEWS];
    rp_text *text = rp_glb_start_item(glb, RP_GLB_ACCESSORS), *data = &glb->data[kind];
    rp_text_printf(text,
                   "\"bufferView\":%u,\"byteOffset\":%zu,\"componentType\":%d,\"type\":\"%s\",\"count\":%zu",
                   glb->view_numbers[kind] - 1, data->length, type, shapes[width], count);
    if (bounded)
        add_bounds(text, numbers, count, width);
    rp_text_add_char(text, '}');
    rp_text_add_bytes(data, numbers, count * width * (type == RP_GLTF_UINT16 ? 2 : 4));
    pad(data, '\0');
    return glb->counts[RP_GLB_ACCESSORS] - 1;
}

uint32_t rp_glb_add_node(rp_glb *glb, const rp_glb_node *node)
{
    rp_text *text = &glb->node_text;
    rp_vec3 move = node->place.translation;
    rp_quat turn = node->place.rotation;
    rp_text_add(text, "\"name\":");
    rp_escape_json(text, node->name);
    if (node->skin == RP_MESH_NONE || !rp_vec3_within(move, 0)) {
        rp_text_add(text, ",\"translation\":");
        rp_vec3_write(text, move);
    }
    if (turn.w != 1 || !rp_vec3_within((rp_vec3){turn.x, turn.y, turn.z}, 0))
        rp_text_printf(text, ",\"rotation\":[%.9g,%.9g,%.9g,%.9g]", turn.x, turn.y, turn.z, turn.w);
    if (!rp_vec3_within(rp_vec3_sub(node->place.scale, (rp_vec3){1, 1, 1}), 0)) {
        rp_text_add(text, ",\"scale\":");
        rp_vec3_write(text, node->place.scale);
    }
    if (node->mesh != RP_MESH_NONE)
        rp_text_printf(text, ",\"mesh\":%u", node->mesh);
    if (node->skin != RP_MESH_NONE)
        rp_text_printf(text, ",\"skin\":%u", node->skin);
    if (node->extras)
        rp_text_printf(text, ",\"extras\":{%s}", node->extras);
    glb->failed = glb->failed ||
                  !RP_APPEND(&glb->nodes,
                             ((rp_glb_link){.end = text->length, .is_child = node->parent != RP_MESH_NONE}),
                             &glb->error);
    uint32_t link = (uint32_t)glb->nodes.count;
    if (!glb->failed && node->parent != RP_MESH_NONE) {
        rp_glb_link *parent = &glb->nodes.items[node->parent];
        *(parent->last_child ? &glb->nodes.items[parent->last_child - 1].next_sibling
                             : &parent->first_child) = link;
        parent->last_child = link;
    }
    return link - 1;
}

uint32_t rp_glb_add_skin(rp_glb *glb, const uint32_t *joints, const rp_affine *unbinds, size_t count)
{
    float(*columns)[4][4] = rp_alloc(count, sizeof *columns, &glb->error);
    glb->failed |= !columns;
    rp_text *text = rp_glb_start_item(glb, RP_GLB_SKINS);
    for (size_t i = 0; columns && i < count; i++) {
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 4; column++)
                columns[i][column][row] = (float)(column < 3 ? rp_vec3_at(unbinds[i].linear.row[row], column)
                                                             : rp_vec3_at(unbinds[i].offset, row));
        columns[i][3][3] = 1;
        rp_text_printf(text, "%s%u", i ? "," : "\"joints\":[", joints[i]);
    }
    if (columns)
        rp_text_printf(text, "],\"inverseBindMatrices\":%u}",
                       rp_glb_add_accessor(glb, RP_GLB_MATRICES, RP_GLTF_FLOAT, columns, count, 16, false));
    free(columns);
    return glb->counts[RP_GLB_SKINS] - 1;
}

uint32_t rp_glb_add_keys(rp_glb *glb, const float *numbers, size_t count, size_t width)
{
    return rp_glb_add_accessor(glb, RP_GLB_NUMBERS, RP_GLTF_FLOAT, numbers, count, width, width == 1);
}

void rp_glb_add_channel(rp_glb *glb, rp_channel channel)
{
    rp_text *curve = rp_glb_start_item(glb, RP_GLB_CURVES);
    if (channel.interpolation != RP_LINEAR)
        rp_text_printf(curve, "\"interpolation\":\"%s\",", RP_GLTF_INTERPOLATIONS[channel.interpolation]);
    rp_text_printf(curve, "\"input\":%u,\"output\":%u}", channel.times_s, channel.values);
    rp_text_printf(rp_glb_start_item(glb, RP_GLB_CHANNELS),
                   "\"sampler\":%u,\"target\":{\"node\":%u,\"path\":\"%s\"}}", glb->counts[RP_GLB_CURVES] - 1,
                   channel.node, RP_GLTF_PATHS[channel.property]);
}

static void add_list(rp_text *json, const char *name, const rp_text *items)
{
    if (items->length == 0)
        return;
    rp_text_printf(json, ",\"%s\":[", name);
    rp_text_add_bytes(json, items->bytes, items->length);
    rp_text_add_char(json, ']');
}

void rp_glb_end_clip(rp_glb *glb, const char *name)
{
    if (glb->counts[RP_GLB_CHANNELS] == 0)
        return;
    rp_text *text = rp_glb_start_item(glb, RP_GLB_ANIMATIONS);
    rp_text_add(text, "\"name\":");
    rp_escape_json(text, name);
    for (int list = RP_GLB_CHANNELS; list <= RP_GLB_CURVES; list++) {
        add_list(text, list == RP_GLB_CHANNELS ? "channels" : "samplers", &glb->lists[list]);
        rp_text_truncate(&glb->lists[list], 0);
        glb->counts[list] = 0;
    }
    rp_text_add_char(text, '}');
}

static size_t padded(size_t size)
{
    return (size + 3) / 4 * 4;
}

/* The buffer is the kinds of data in their order, then the images. Returns its length. */
static size_t add_views(rp_glb *glb)
{
    static const char *const uses[RP_GLB_DATA_KINDS] = {",\"byteStride\":8,\"target\":34962",
                                                        ",\"byteStride\":12,\"target\":34962",
                                                        ",\"byteStride\":16,\"target\":34962",
                                                        ",\"target\":34963",
                                                        "",
                                                        ""};
    static const char view[] = "\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu%s}";
    size_t starts[RP_GLB_DATA_KINDS + 1] = {0}, used = glb->counts[RP_GLB_VIEWS];
    for (int kind = 0; kind < RP_GLB_DATA_KINDS; kind++)
        starts[kind + 1] = starts[kind] + glb->data[kind].length;
    glb->counts[RP_GLB_VIEWS] = 0;
    for (size_t number = 1; number <= used; number++)
        for (int kind = 0; kind < RP_GLB_DATA_KINDS; kind++)
            if (glb->view_numbers[kind] == number)
                rp_text_printf(rp_glb_start_item(glb, RP_GLB_VIEWS), view, starts[kind],
                               glb->data[kind].length, uses[kind]);
    size_t length = starts[RP_GLB_DATA_KINDS];
    for (size_t i = 0; i < glb->images.count; i++) {
        const rp_model_image *image = glb->images.items[i];
        rp_text_printf(rp_glb_start_item(glb, RP_GLB_IMAGES), "\"bufferView\":%u,\"mimeType\":\"image/%s\"}",
                       glb->counts[RP_GLB_VIEWS], rp_image_extension(image));
        rp_text_printf(rp_glb_start_item(glb, RP_GLB_VIEWS), view, length, image->bytes.length, "");
        length += padded(image->bytes.length);
    }
    return length;
}

static void add_nodes(rp_text *json, const rp_glb *glb)
{
    const rp_glb_link *nodes = glb->nodes.items;
    for (size_t i = 0; i < glb->nodes.count; i++)
        if (!nodes[i].is_child)
            rp_text_printf(json, "%s%zu", i ? "," : "\"nodes\":[", i);
    rp_text_add(json, glb->nodes.count ? "]}],\"nodes\":[" : "}]");
    for (size_t i = 0, start = 0; i < glb->nodes.count; start = nodes[i++].end) {
        rp_text_add_char(json, '{');
        rp_text_add_bytes(json, glb->node_text.bytes + start, nodes[i].end - start);
        for (uint32_t child = nodes[i].first_child; child; child = nodes[child - 1].next_sibling)
            rp_text_printf(json, "%s%u%s", child == nodes[i].first_child ? ",\"children\":[" : ",", child - 1,
                           child == nodes[i].last_child ? "]" : "");
        rp_text_add(json, i + 1 < glb->nodes.count ? "}," : "}]");
    }
}

static void add_extensions(rp_text *json, const char *name, const rp_index *extensions, bool only_required)
{
    rp_text names = {0};
    for (size_t i = 0; i < extensions->count; i++) {
        if (extensions->items[i].value || !only_required) {
            rp_text_add(&names, names.length ? "," : "");
            rp_escape_json(&names, extensions->items[i].key);
        }
    }
    add_list(json, name, &names);
    json->failed |= names.failed;
    rp_text_clear(&names);
}

static void add_document(rp_text *json, const rp_glb *glb, size_t data_length)
{
    static const char *const names[RP_GLB_CHANNELS] = {"meshes",      "skins",     "accessors",
                                                       "bufferViews", "materials", "textures",
                                                       "samplers",    "images",    "animations"};
    rp_text_add(json, "{\"asset\":{\"version\":\"2.0\",\"generator\":\"rptools " RP_VERSION
                      "\"},\"scene\":0,\"scenes\":[{");
    add_nodes(json, glb);
    for (int list = 0; list < RP_GLB_CHANNELS; list++)
        add_list(json, names[list], &glb->lists[list]);
    add_extensions(json, "extensionsUsed", &glb->extensions, false);
    add_extensions(json, "extensionsRequired", &glb->extensions, true);
    if (data_length)
        rp_text_printf(json, ",\"buffers\":[{\"byteLength\":%zu}]", data_length);
    rp_text_add_char(json, '}');
    pad(json, ' ');
}

static void write_padded(const rp_text *text, FILE *stream)
{
    fwrite(rp_text_string(text), 1, text->length, stream);
    fwrite("\0\0", 1, padded(text->length) - text->length, stream);
}

bool rp_glb_write(rp_glb *glb, FILE *stream, rp_error *err)
{
    size_t data_length = add_views(glb);
    bool ok = !glb->failed && rp_text_ok(&glb->node_text, err);
    if (glb->failed)
        *err = glb->error;
    for (int i = 0; i < RP_GLB_LISTS; i++)
        ok = ok && rp_text_ok(&glb->lists[i], err);
    for (int i = 0; i < RP_GLB_DATA_KINDS; i++)
        ok = ok && rp_text_ok(&glb->data[i], err);
    rp_text json = {0};
    if (ok)
        add_document(&json, glb, data_length);
    size_t total = RP_GLB_HEADER_BYTES + RP_GLB_CHUNK_HEADER_BYTES + json.length +
                   (data_length ? RP_GLB_CHUNK_HEADER_BYTES + data_length : 0);
    ok = ok && rp_text_ok(&json, err) &&
         (total <= UINT32_MAX ||
          rp_fail(err, "more than the 4 GiB that a GLB can hold; use fewer shards or frames"));
    if (ok) {
        fwrite((uint32_t[]){RP_GLB_MAGIC, 2, (uint32_t)total, (uint32_t)json.length, RP_GLB_JSON}, 4, 5,
               stream);
        write_padded(&json, stream);
        fwrite((uint32_t[]){(uint32_t)data_length, RP_GLB_BINARY}, 4, data_length ? 2 : 0, stream);
        for (int i = 0; i < RP_GLB_DATA_KINDS; i++)
            write_padded(&glb->data[i], stream);
        for (size_t i = 0; i < glb->images.count; i++)
            write_padded(&glb->images.items[i]->bytes, stream);
    }
    rp_text_clear(&json);
    return ok;
}
