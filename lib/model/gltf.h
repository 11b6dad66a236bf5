/* gltf.h - the containers and binary data of glTF 2.0. */
#ifndef RP_MODEL_GLTF_H
#define RP_MODEL_GLTF_H

#include "base/fields.h"

#include <stdint.h>

enum {
    RP_GLB_MAGIC = 0x46546C67,
    RP_GLB_JSON = 0x4E4F534A,
    RP_GLB_BINARY = 0x004E4942,
    RP_GLB_HEADER_BYTES = 12,
    RP_GLB_CHUNK_HEADER_BYTES = 8
};

enum {
    RP_GLTF_INT8 = 5120,
    RP_GLTF_UINT8 = 5121,
    RP_GLTF_INT16 = 5122,
    RP_GLTF_UINT16 = 5123,
    RP_GLTF_UINT32 = 5125,
    RP_GLTF_FLOAT = 5126
};

typedef struct rp_bytes {
    const unsigned char *start;
    size_t size;
} rp_bytes;

typedef struct rp_gltf {
    rp_value *root;
    const char *folder; /* borrowed; NULL if no file may be opened */
    rp_bytes chunk;     /* borrowed: the binary part of a GLB */
    rp_text *buffers;   /* each read when it is first needed */
    size_t loaded_bytes;
} rp_gltf;

/* An element of one of the document's lists. It points into itself, so it is never copied. */
typedef struct rp_gltf_item {
    rp_value *json; /* NULL if there was no reference to follow */
    rp_where list, at;
} rp_gltf_item;

/* The numbers of an accessor, one element after another. */
typedef struct rp_gltf_values {
    double *items;
    size_t count; /* of elements */
    size_t capacity;
} rp_gltf_values;

/* Borrows the bytes. The caller closes *gltf, after a failure too. */
bool rp_gltf_open(rp_gltf *gltf, const char *bytes, size_t size, const char *folder, rp_error *err);
void rp_gltf_close(rp_gltf *gltf);

/* Finds the object that `index`, which stands at `place`, names in a list. A NULL index names nothing. */
bool rp_gltf_find(const rp_gltf *gltf, const rp_value *index, const rp_where *place, const char *list,
                  rp_gltf_item *item, rp_error *err);
/* The same, for an index that is a member of an object. */
bool rp_gltf_follow(const rp_gltf *gltf, const rp_value *object, const rp_where *in, const char *key,
                    const char *list, rp_gltf_item *item, rp_error *err);
/* Reads the accessor that a member names, of 1, 2 or 3 numbers an element; none if there is no such member.
 */
bool rp_gltf_read_accessor(rp_gltf *gltf, const rp_value *object, const rp_where *in, const char *key,
                           size_t width, rp_gltf_values *values, rp_error *err);
/* Appends the bytes of an image. */
bool rp_gltf_read_image(rp_gltf *gltf, const rp_gltf_item *image, rp_text *bytes, rp_error *err);

#endif
