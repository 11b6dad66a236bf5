#include "model/gltf.h"

#include "base/input.h"
#include "base/json.h"
#include "base/memory.h"
#include "base/path.h"
#include "model/model.h"

#include <ctype.h>
#include <limits.h>
#include <nettle/base64.h>
#include <string.h>
#include <strings.h>

#define MOST_LOADED_BYTES (4 * RP_MAX_TEXT_BYTES)

/* How the elements of an array lie in a buffer view. */
typedef struct layout {
    int type;
    bool normalized;
    size_t width, count;
    rp_bytes bytes;
    size_t stride;
} layout;

static uint32_t little_endian(const unsigned char *bytes, size_t size)
{
    uint32_t value = 0;
    while (size-- > 0)
        value = value << 8 | bytes[size];
    return value;
}

/* Takes the next chunk of a GLB if it is whole and of this type. */
static rp_bytes take_chunk(rp_bytes *rest, uint32_t type)
{
    if (rest->size < RP_GLB_CHUNK_HEADER_BYTES || little_endian(rest->start + 4, 4) != type ||
        little_endian(rest->start, 4) > rest->size - RP_GLB_CHUNK_HEADER_BYTES)
        return (rp_bytes){0};
    rp_bytes chunk = {rest->start + RP_GLB_CHUNK_HEADER_BYTES, little_endian(rest->start, 4)};
    *rest = (rp_bytes){chunk.start + chunk.size, rest->size - RP_GLB_CHUNK_HEADER_BYTES - chunk.size};
    return chunk;
}

static bool open_glb(rp_gltf *gltf, rp_bytes file, rp_error *err)
{
    if (file.size < RP_GLB_HEADER_BYTES || little_endian(file.start + 8, 4) > file.size)
        return rp_fail(err, "the GLB is cut short at %zu bytes; copy or export it again", file.size);
    if (little_endian(file.start + 4, 4) != 2)
        return rp_fail(err, "GLB version %u, expected 2", little_endian(file.start + 4, 4));
    rp_bytes rest = {file.start + RP_GLB_HEADER_BYTES, file.size - RP_GLB_HEADER_BYTES};
    rp_bytes json = take_chunk(&rest, RP_GLB_JSON);
    if (!json.start)
        return rp_fail(err, "the GLB has no whole JSON chunk; export it again");
    gltf->chunk = take_chunk(&rest, RP_GLB_BINARY);
    rp_text text = {0};
    /* Some writers pad it with NULs. */
    rp_text_add_bytes(&text, json.start, strnlen((const char *)json.start, json.size));
    if (rp_text_ok(&text, err) && rp_text_decode(&text, NULL, err))
        gltf->root = rp_json_parse(text.bytes, text.length, err);
    rp_text_clear(&text);
    return gltf->root != NULL;
}

static bool check_document(const rp_value *root, rp_error *err)
{
    static const char *const hiding_geometry[] = {"KHR_draco_mesh_compression", "EXT_meshopt_compression",
                                                  "KHR_meshopt_compression", "EXT_mesh_gpu_instancing"};
    const rp_value *version = rp_field(rp_field(root, "asset"), "version");
    if (!rp_value_is(version, RP_VALUE_TEXT) || strncmp(rp_value_text(version), "2.", 2) != 0)
        return rp_fail_field(err, RP_IN_KEY(RP_IN_KEY(NULL, "asset"), "version"), version,
                             "\"2.0\", as in glTF 2");
    const rp_value *required = rp_field(root, "extensionsRequired");
    for (size_t i = 0; i < rp_list_count(required); i++) {
        const char *name = rp_value_text(rp_list_at(required, i));
        for (size_t j = 0; name && j < RP_COUNT(hiding_geometry); j++)
            if (strcmp(name, hiding_geometry[j]) == 0)
                return rp_fail(err, "needs %s, which is not supported; export it again without", name);
    }
    return true;
}

static size_t buffer_count(const rp_gltf *gltf)
{
    return rp_list_count(rp_field(gltf->root, "buffers"));
}

bool rp_gltf_open(rp_gltf *gltf, const char *bytes, size_t size, const char *folder, rp_error *err)
{
    *gltf = (rp_gltf){.folder = folder};
    rp_bytes file = {(const unsigned char *)bytes, size};
    if (size >= 4 && little_endian(file.start, 4) == RP_GLB_MAGIC)
        open_glb(gltf, file, err);
    else
        gltf->root = rp_json_parse(bytes, size, err);
    if (gltf->root && check_document(gltf->root, err))
        gltf->buffers = rp_alloc(buffer_count(gltf), sizeof *gltf->buffers, err);
    return gltf->buffers != NULL;
}

void rp_gltf_close(rp_gltf *gltf)
{
    for (size_t i = 0; gltf->buffers && i < buffer_count(gltf); i++)
        rp_text_clear(&gltf->buffers[i]);
    free(gltf->buffers);
    rp_value_free(gltf->root);
    *gltf = (rp_gltf){0};
}

bool rp_gltf_find(const rp_gltf *gltf, const rp_value *index, const rp_where *place, const char *list,
                  rp_gltf_item *item, rp_error *err)
{
    *item = (rp_gltf_item){.list.key = list, .at.parent = &item->list};
    if (!index)
        return true;
    const rp_value *items = rp_field(gltf->root, list);
    double number = rp_value_is_number(index) ? rp_value_number(index) : -1;
    if (number < 0 || number >= (double)rp_list_count(items) || number != floor(number))
        return rp_fail_field(err, place, index, "the index of one of the %zu %s", rp_list_count(items), list);
    item->at.index = (size_t)number;
    item->json = rp_list_at(items, item->at.index);
    return rp_expect_object(item->json, &item->at, err);
}

bool rp_gltf_follow(const rp_gltf *gltf, const rp_value *object, const rp_where *in, const char *key,
                    const char *list, rp_gltf_item *item, rp_error *err)
{
    return rp_gltf_find(gltf, rp_field(object, key), RP_IN_KEY(in, key), list, item, err);
}

static bool decode_data(const char *uri, const rp_where *place, rp_text *bytes, rp_error *err)
{
    const char *mark = strstr(uri, ";base64,"), *digits = mark ? mark + strlen(";base64,") : "";
    size_t length = strlen(digits), size = 0;
    uint8_t *decoded = rp_alloc(BASE64_DECODE_LENGTH(length), 1, err);
    if (!decoded)
        return false;
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    bool ok = mark && base64_decode_update(&decoder, &size, decoded, length, digits);
    rp_text_add_bytes(bytes, decoded, size);
    free(decoded);
    return ok ? rp_text_ok(bytes, err) : rp_fail_field(err, place, NULL, "its data in base64");
}

static char *decode_percents(const char *uri, rp_error *err)
{
    rp_text name = {0};
    for (; *uri; uri++) {
        bool escaped = *uri == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2]);
        rp_text_add_char(&name, escaped ? (char)strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16) : *uri);
        uri += escaped ? 2 : 0;
    }
    return rp_text_take(&name, err);
}

/* A model from elsewhere should not make us copy just any file of the machine into our output. */
static bool stays_in_folder(const char *name)
{
    return name[0] != '/' && strncmp(name, "../", 3) != 0 && !strstr(name, "/../") && !strstr(name, "://");
}

static bool read_beside(const rp_gltf *gltf, const rp_value *uri, const rp_where *place, rp_text *bytes,
                        rp_error *err)
{
    char *name = decode_percents(rp_value_text(uri), err), *path = NULL;
    bool ok = name && ((gltf->folder && stays_in_folder(name)) ||
                       rp_fail_field(err, place, uri, "a file in or below the model's folder"));
    path = ok ? rp_path_join(gltf->folder, name, err) : NULL;
    if (!path)
        ok = false;
    else if (rp_path_is_stream(path) || !rp_path_is_file(path))
        ok = rp_fail(err, "needs the file %s, which is missing; copy it along with the model", path);
    else
        ok = rp_file_read(path, bytes, err);
    free(name);
    free(path);
    return ok;
}

static bool count_loaded(rp_gltf *gltf, const rp_text *bytes, rp_error *err)
{
    gltf->loaded_bytes += bytes->length;
    return gltf->loaded_bytes <= MOST_LOADED_BYTES ||
           rp_fail(err, "buffers and images of more than the limit of %zu MiB", MOST_LOADED_BYTES >> 20);
}

static bool read_uri(rp_gltf *gltf, const rp_gltf_item *owner, rp_text *bytes, rp_error *err)
{
    const rp_value *uri = rp_field(owner->json, "uri");
    const rp_where *place = RP_IN_KEY(&owner->at, "uri");
    if (!rp_value_is(uri, RP_VALUE_TEXT))
        return rp_fail_field(err, place, uri, "the name of a file, or data");
    bool is_data = strncasecmp(rp_value_text(uri), "data:", 5) == 0;
    bool ok = is_data ? decode_data(rp_value_text(uri), place, bytes, err)
                      : read_beside(gltf, uri, place, bytes, err);
    if (ok && count_loaded(gltf, bytes, err))
        return true;
    rp_text_clear(bytes);
    return false;
}

static bool read_buffer(rp_gltf *gltf, const rp_gltf_item *buffer, rp_bytes *bytes, rp_error *err)
{
    if (buffer->at.index == 0 && gltf->chunk.start && !rp_field(buffer->json, "uri")) {
        *bytes = gltf->chunk;
        return true;
    }
    rp_text *loaded = &gltf->buffers[buffer->at.index];
    if (!loaded->bytes && !read_uri(gltf, buffer, loaded, err))
        return false;
    *bytes = (rp_bytes){(const unsigned char *)rp_text_string(loaded), loaded->length};
    return true;
}

/* Drops the byteOffset of an object from the front of the bytes, which must still hold `needed`. */
static bool skip_offset(const rp_value *object, const rp_where *in, size_t needed, rp_bytes *bytes,
                        rp_error *err)
{
    int offset = 0;
    if (!rp_field_integer(object, in, "byteOffset", 0, INT_MAX, &offset, err))
        return false;
    if ((size_t)offset > bytes->size || needed > bytes->size - (size_t)offset)
        return rp_fail_field(err, in, object, "data that fits: it needs %zu bytes from byte %d of %zu",
                             needed, offset, bytes->size);
    *bytes = (rp_bytes){bytes->start + offset, needed};
    return true;
}

/* The bytes of the bufferView that an object names. *stride is left alone unless the view has one. */
static bool read_view(rp_gltf *gltf, const rp_value *object, const rp_where *in, rp_bytes *bytes, int *stride,
                      rp_error *err)
{
    rp_gltf_item view, buffer;
    int length = 0;
    return rp_field_require(object, in, "bufferView", "the index of its data", err) &&
           rp_gltf_follow(gltf, object, in, "bufferView", "bufferViews", &view, err) &&
           rp_field_require(view.json, &view.at, "buffer", "the index of its data", err) &&
           rp_gltf_follow(gltf, view.json, &view.at, "buffer", "buffers", &buffer, err) &&
           rp_field_integer(view.json, &view.at, "byteLength", 0, INT_MAX, &length, err) &&
           rp_field_integer(view.json, &view.at, "byteStride", *stride, 252, stride, err) &&
           read_buffer(gltf, &buffer, bytes, err) &&
           skip_offset(view.json, &view.at, (size_t)length, bytes, err);
}

static size_t type_size(int type)
{
    return type <= RP_GLTF_UINT8 ? 1 : type <= RP_GLTF_UINT16 ? 2 : 4;
}

/* Finds the bytes for a layout whose type, width and count, of 1 or more, are set. */
static bool locate(rp_gltf *gltf, const rp_value *object, const rp_where *in, layout *l, rp_error *err)
{
    size_t element = l->width * type_size(l->type);
    int stride = (int)element;
    if (!read_view(gltf, object, in, &l->bytes, &stride, err))
        return false;
    l->stride = (size_t)stride;
    return skip_offset(object, in, (l->count - 1) * l->stride + element, &l->bytes, err);
}

static double number_at(const layout *l, size_t element, size_t component)
{
    size_t size = type_size(l->type);
    uint32_t bits = little_endian(l->bytes.start + element * l->stride + component * size, size);
    if (l->type == RP_GLTF_FLOAT) {
        float value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    bool is_signed = l->type == RP_GLTF_INT8 || l->type == RP_GLTF_INT16;
    double range = (double)((uint64_t)1 << (8 * size)), largest = (is_signed ? range / 2 : range) - 1;
    double value = bits > largest ? bits - range : bits;
    return l->normalized ? fmax(value / largest, -1) : value;
}

static bool read_type(const rp_value *object, const rp_where *in, int last, layout *l, rp_error *err)
{
    return rp_field_require(object, in, "componentType", "a type of number", err) &&
           rp_field_integer(object, in, "componentType", RP_GLTF_INT8, last, &l->type, err);
}

static bool read_count(const rp_value *object, const rp_where *in, int most, layout *l, rp_error *err)
{
    int count = 0;
    bool ok = rp_field_require(object, in, "count", "a number of elements", err) &&
              rp_field_integer(object, in, "count", 1, most, &count, err);
    l->count = (size_t)count;
    return ok;
}

/* A sparse accessor replaces some of its elements. */
static bool apply_sparse(rp_gltf *gltf, const rp_gltf_item *accessor, layout changes, rp_gltf_values *values,
                         rp_error *err)
{
    const rp_value *sparse = rp_field(accessor->json, "sparse"), *indices = rp_field(sparse, "indices");
    if (!sparse)
        return true;
    const rp_where *in = RP_IN_KEY(&accessor->at, "sparse"), *in_indices = RP_IN_KEY(in, "indices");
    if (!read_count(sparse, in, (int)values->count, &changes, err))
        return false;
    layout places = {.width = 1, .count = changes.count};
    if (!read_type(indices, in_indices, RP_GLTF_UINT32, &places, err) ||
        !locate(gltf, indices, in_indices, &places, err) ||
        !locate(gltf, rp_field(sparse, "values"), RP_IN_KEY(in, "values"), &changes, err))
        return false;
    for (size_t i = 0; i < changes.count; i++) {
        double place = number_at(&places, i, 0);
        if (place < 0 || place >= (double)values->count)
            return rp_fail_field(err, in_indices, indices, "indices below %zu, not %.0f", values->count,
                                 place);
        for (size_t j = 0; j < changes.width; j++)
            values->items[(size_t)place * changes.width + j] = number_at(&changes, i, j);
    }
    return true;
}

bool rp_gltf_read_accessor(rp_gltf *gltf, const rp_value *object, const rp_where *in, const char *key,
                           size_t width, rp_gltf_values *values, rp_error *err)
{
    static const char *const shapes[] = {"SCALAR", "VEC2", "VEC3"};
    rp_gltf_item accessor;
    values->count = 0;
    if (!rp_gltf_follow(gltf, object, in, key, "accessors", &accessor, err))
        return false;
    if (!accessor.json)
        return true;
    const rp_value *shape = rp_field(accessor.json, "type");
    if (!rp_value_is(shape, RP_VALUE_TEXT) || strcmp(rp_value_text(shape), shapes[width - 1]) != 0)
        return rp_fail_field(err, RP_IN_KEY(&accessor.at, "type"), shape, "\"%s\" for %s", shapes[width - 1],
                             key);
    layout l = {.width = width};
    if (!read_type(accessor.json, &accessor.at, RP_GLTF_FLOAT, &l, err) ||
        !read_count(accessor.json, &accessor.at, RP_MODEL_MAX_POINTS, &l, err) ||
        !rp_field_bool(accessor.json, &accessor.at, "normalized", &l.normalized, err) ||
        !locate(gltf, accessor.json, &accessor.at, &l, err) ||
        !RP_RESERVE(values->items, values->capacity, l.count * width, err))
        return false;
    values->count = l.count;
    for (size_t i = 0; i < l.count; i++)
        for (size_t j = 0; j < width; j++)
            values->items[i * width + j] = number_at(&l, i, j);
    if (!apply_sparse(gltf, &accessor, l, values, err))
        return false;
    for (size_t i = 0; i < l.count * width; i++)
        if (!(fabs(values->items[i]) <= RP_MODEL_MAX_COORDINATE))
            return rp_fail(err, "element %zu of accessors[%zu] holds %g, expected a number within %g of 0",
                           i / width, accessor.at.index, values->items[i], RP_MODEL_MAX_COORDINATE);
    return true;
}

bool rp_gltf_read_image(rp_gltf *gltf, const rp_gltf_item *image, rp_text *bytes, rp_error *err)
{
    if (rp_field(image->json, "uri"))
        return read_uri(gltf, image, bytes, err);
    rp_bytes view;
    int stride = 1;
    if (!read_view(gltf, image->json, &image->at, &view, &stride, err))
        return false;
    rp_text_add_bytes(bytes, view.start, view.size);
    return rp_text_ok(bytes, err) && count_loaded(gltf, bytes, err);
}
