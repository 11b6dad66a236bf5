#include "model/gltf.h"

#include "base/json.h"
#include "base/library.h"
#include "base/memory.h"

#include <ctype.h>
#include <limits.h>
#include <meshoptimizer.h>
#include <nettle/base64.h>
#include <string.h>
#include <strings.h>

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
    return size == 4   ? bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24
           : size == 2 ? (uint32_t)(bytes[0] | bytes[1] << 8)
                       : bytes[0];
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
    const rp_value *version = rp_field(rp_field(root, "asset"), "version");
    if (!rp_value_is(version, RP_VALUE_TEXT) || strncmp(rp_value_text(version), "2.", 2) != 0)
        return rp_fail_field(err, RP_IN_KEY(RP_IN_KEY(NULL, "asset"), "version"), version,
                             "\"2.0\", as in glTF 2");
    return true;
}

const rp_value *rp_gltf_extension(const rp_value *object, const char *name)
{
    return rp_field(rp_field(object, "extensions"), name);
}

static size_t count_of(const rp_gltf *gltf, const char *list)
{
    return rp_list_count(rp_field(gltf->root, list));
}

bool rp_gltf_open(rp_gltf *gltf, rp_bytes file, rp_reading *reading, rp_error *err)
{
    *gltf = (rp_gltf){.reading = reading};
    if (file.size >= 4 && little_endian(file.start, 4) == RP_GLB_MAGIC)
        open_glb(gltf, file, err);
    else
        gltf->root = rp_json_parse((const char *)file.start, file.size, err);
    if (gltf->root && check_document(gltf->root, err))
        gltf->loaded =
            rp_alloc(count_of(gltf, "buffers") + count_of(gltf, "bufferViews"), sizeof *gltf->loaded, err);
    return gltf->loaded != NULL;
}

void rp_gltf_close(rp_gltf *gltf)
{
    for (size_t i = gltf->loaded ? count_of(gltf, "buffers") + count_of(gltf, "bufferViews") : 0; i > 0; i--)
        rp_text_clear(&gltf->loaded[i - 1]);
    free(gltf->loaded);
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

static bool is_data(const char *uri)
{
    return uri && strncasecmp(uri, "data:", 5) == 0;
}

static bool read_uri(rp_gltf *gltf, const rp_gltf_item *owner, rp_text *bytes, rp_error *err)
{
    const rp_value *uri = rp_field(owner->json, "uri");
    const rp_where *place = RP_IN_KEY(&owner->at, "uri");
    if (!rp_value_is(uri, RP_VALUE_TEXT))
        return rp_fail_field(err, place, uri, "the name of a file, or data");
    if (is_data(rp_value_text(uri)))
        return decode_data(rp_value_text(uri), place, bytes, err);
    char *name = decode_percents(rp_value_text(uri), err);
    bool ok = name &&
              (rp_reading_may_open(gltf->reading, name) ||
               rp_fail_field(err, place, uri, "a file in or below the model's folder")) &&
              rp_reading_open(gltf->reading, name, bytes, err);
    free(name);
    return ok;
}

static bool read_buffer(rp_gltf *gltf, const rp_gltf_item *buffer, rp_bytes *bytes, rp_error *err)
{
    if (buffer->at.index == 0 && gltf->chunk.start && !rp_field(buffer->json, "uri")) {
        *bytes = gltf->chunk;
        return true;
    }
    rp_text *loaded = &gltf->loaded[buffer->at.index];
    if (!loaded->bytes && !read_uri(gltf, buffer, loaded, err))
        return false;
    *bytes = rp_bytes_of(loaded);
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

/* The part of a buffer that a view, or its meshopt extension, names. */
static bool read_span(rp_gltf *gltf, const rp_value *span, const rp_where *in, rp_bytes *bytes, rp_error *err)
{
    rp_gltf_item buffer;
    int length = 0;
    return rp_field_require(span, in, "buffer", "the index of its data", err) &&
           rp_gltf_follow(gltf, span, in, "buffer", "buffers", &buffer, err) &&
           rp_field_integer(span, in, "byteLength", 0, INT_MAX, &length, err) &&
           read_buffer(gltf, &buffer, bytes, err) && skip_offset(span, in, (size_t)length, bytes, err);
}

static bool read_meshopt(rp_gltf *gltf, const rp_value *packing, const rp_where *in, rp_text *out,
                         rp_error *err)
{
    enum { ATTRIBUTES, TRIANGLES, INDICES };
    enum { NONE, OCTAHEDRAL, QUATERNION, EXPONENTIAL };
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", NULL};
    int mode = ATTRIBUTES, filter = NONE, stride = 0, elements = 0;
    rp_bytes packed;
    if (!rp_field_choice(packing, in, "mode", modes, &mode, err) ||
        !rp_field_choice(packing, in, "filter", filters, &filter, err) ||
        !rp_field_integer(packing, in, "byteStride", 2, 256, &stride, err) ||
        !rp_field_integer(packing, in, "count", 1, INT_MAX, &elements, err) ||
        !read_span(gltf, packing, in, &packed, err))
        return false;
    size_t count = (size_t)elements, size = (size_t)stride;
    bool fits =
        mode == ATTRIBUTES
            ? size % 4 == 0 && (filter != OCTAHEDRAL || size <= 8) && (filter != QUATERNION || size == 8)
            : (size == 2 || size == 4) && filter == NONE && (mode == INDICES || count % 3 == 0);
    if (!fits || count * size == 0)
        return rp_fail_field(err, in, packing, "a count and a byteStride that suit its mode and filter");
    void *meshopt = rp_library_open(RP_LIBRARY_MESHOPTIMIZER, err);
    if (!meshopt || !rp_reading_count_bytes(gltf->reading, count * size, err) ||
        !(out->bytes = rp_alloc(count * size + 1, 1, err)))
        return false;
    out->length = out->capacity = count * size;
    if ((mode == ATTRIBUTES  ? RP_CALL(meshopt, meshopt_decodeVertexBuffer)
         : mode == TRIANGLES ? RP_CALL(meshopt, meshopt_decodeIndexBuffer)
                             : RP_CALL(meshopt, meshopt_decodeIndexSequence))(out->bytes, count, size,
                                                                              packed.start, packed.size) != 0)
        return rp_fail(err, "is damaged, or of a later version; compress it as EXT_meshopt_compression") ||
               rp_fail_in_field(err, in);
    if (filter != NONE)
        (filter == OCTAHEDRAL   ? RP_CALL(meshopt, meshopt_decodeFilterOct)
         : filter == QUATERNION ? RP_CALL(meshopt, meshopt_decodeFilterQuat)
                                : RP_CALL(meshopt, meshopt_decodeFilterExp))(out->bytes, count, size);
    return true;
}

/* *stride is left alone unless the view has one. */
static bool read_view(rp_gltf *gltf, const rp_value *object, const rp_where *in, rp_bytes *bytes, int *stride,
                      rp_error *err)
{
    rp_gltf_item view;
    if (!rp_field_require(object, in, "bufferView", "the index of its data", err) ||
        !rp_gltf_follow(gltf, object, in, "bufferView", "bufferViews", &view, err) ||
        !rp_field_integer(view.json, &view.at, "byteStride", *stride, 252, stride, err))
        return false;
    const rp_value *packing = rp_gltf_extension(view.json, "EXT_meshopt_compression");
    packing = packing ? packing : rp_gltf_extension(view.json, "KHR_meshopt_compression");
    if (!packing)
        return read_span(gltf, view.json, &view.at, bytes, err);
    rp_text *unpacked = &gltf->loaded[count_of(gltf, "buffers") + view.at.index];
    bool ok =
        unpacked->bytes || read_meshopt(gltf, packing, RP_IN_KEY(&view.at, packing->key), unpacked, err);
    if (!ok)
        rp_text_clear(unpacked);
    *bytes = rp_bytes_of(unpacked);
    return ok;
}

bool rp_gltf_read_view(rp_gltf *gltf, const rp_value *object, const rp_where *in, rp_bytes *bytes,
                       rp_error *err)
{
    int stride = 1;
    return read_view(gltf, object, in, bytes, &stride, err);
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

static inline double number_at(const layout *l, size_t element, size_t component)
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
    return !l->normalized ? value : value < -largest ? -1 : value / largest;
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

bool rp_gltf_measure(rp_gltf *gltf, const rp_gltf_item *accessor, const char *shapes, rp_gltf_values *values,
                     rp_error *err)
{
    const rp_value *type = rp_field(accessor->json, "type");
    const char *shape = rp_value_text(type);
    size_t width = !shape || strlen(shape) < 4 || !strstr(shapes, shape) ? 0
                   : strcmp(shape, "SCALAR") == 0                        ? 1
                   : strcmp(shape, "MAT4") == 0                          ? 16
                   : strncmp(shape, "VEC", 3) == 0                       ? (size_t)(shape[3] - '0')
                                                                         : 0;
    if (width == 0)
        return rp_fail_field(err, RP_IN_KEY(&accessor->at, "type"), type, "%s", shapes);
    layout l = {0};
    if (!read_count(accessor->json, &accessor->at, RP_MODEL_MAX_POINTS, &l, err) ||
        !rp_reading_count_numbers(gltf->reading, l.count * width, err) ||
        !RP_RESERVE(values->items, values->capacity, l.count * width, err))
        return false;
    values->count = l.count;
    values->width = width;
    return true;
}

bool rp_gltf_read_accessor(rp_gltf *gltf, const rp_value *object, const rp_where *in, const char *key,
                           const char *shapes, rp_gltf_values *values, rp_error *err)
{
    rp_gltf_item accessor;
    values->count = 0;
    if (!rp_gltf_follow(gltf, object, in, key, "accessors", &accessor, err))
        return false;
    if (!accessor.json)
        return true;
    if (!rp_gltf_measure(gltf, &accessor, shapes, values, err))
        return false;
    size_t width = values->width;
    layout l = {.width = width, .count = values->count};
    bool has_data = rp_field(accessor.json, "bufferView");
    if (!read_type(accessor.json, &accessor.at, RP_GLTF_FLOAT, &l, err) ||
        !rp_field_bool(accessor.json, &accessor.at, "normalized", &l.normalized, err) ||
        (has_data && !locate(gltf, accessor.json, &accessor.at, &l, err)))
        return false;
    for (size_t i = 0; i < l.count; i++)
        for (size_t j = 0; j < width; j++)
            values->items[i * width + j] = has_data ? number_at(&l, i, j) : 0;
    if (!apply_sparse(gltf, &accessor, l, values, err))
        return false;
    /* Exporters leave NaN where a direction is undefined. */
    bool is_direction = strcmp(key, "NORMAL") == 0 || strcmp(key, "TANGENT") == 0;
    for (size_t i = 0; i < l.count * width; i++) {
        if (fabs(values->items[i]) <= RP_MODEL_MAX_COORDINATE)
            continue;
        if (!is_direction)
            return rp_fail(err, "element %zu of accessors[%zu] holds %g, expected a number within %g of 0",
                           i / width, accessor.at.index, values->items[i], RP_MODEL_MAX_COORDINATE);
        values->items[i] = 0;
    }
    return true;
}

bool rp_gltf_read_image(rp_gltf *gltf, const rp_gltf_item *source, uint32_t *image, rp_error *err)
{
    const char *uri = rp_value_text(rp_field(source->json, "uri"));
    bool is_file = uri && !is_data(uri);
    char *name = is_file ? decode_percents(uri, err) : rp_format(err, "images[%zu]", source->at.index);
    if (!name)
        return false;
    rp_text data = {0};
    rp_bytes bytes = {0};
    rp_error why = {0};
    bool is_had = is_file || rp_index_has(&gltf->reading->images, name) ||
                  (uri ? read_uri(gltf, source, &data, &why)
                       : rp_gltf_read_view(gltf, source->json, &source->at, &bytes, &why));
    bytes = uri ? rp_bytes_of(&data) : bytes;
    *image = RP_MESH_NONE;
    bool ok = is_had ? rp_reading_image(gltf->reading, name, is_file ? NULL : &bytes, image, err)
                     : rp_reading_lose(gltf->reading, &why, err) &&
                           rp_index_put(&gltf->reading->images, name, RP_MESH_NONE, err);
    rp_text_clear(&data);
    free(name);
    return ok;
}
