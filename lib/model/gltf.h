/* gltf.h - the containers and binary data of glTF 2.0. */
#ifndef RP_MODEL_GLTF_H
#define RP_MODEL_GLTF_H

#include "model/readers.h"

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

extern const char *const RP_GLTF_PATHS[], *const RP_GLTF_INTERPOLATIONS[];

typedef struct rp_gltf {
    rp_value *root;
    rp_reading *reading; /* borrowed */
    rp_bytes chunk;      /* borrowed: the binary part of a GLB */
    rp_text *loaded;     /* the buffers, then the compressed views: each is filled when it is first needed */
} rp_gltf;

/* An element of one of the document's lists. It points into itself, so it is never copied. */
typedef struct rp_gltf_item {
    rp_value *json; /* NULL if there was no reference to follow */
    rp_where list, at;
} rp_gltf_item;

/* The numbers of an accessor, one element after another. */
typedef struct rp_gltf_values {
    double *items;
    size_t count, width; /* of elements, and the numbers in each */
    size_t capacity;
} rp_gltf_values;

/* Borrows the bytes. The caller closes *gltf, after a failure too. */
bool rp_gltf_open(rp_gltf *gltf, rp_bytes file, rp_reading *reading, rp_error *err);
void rp_gltf_close(rp_gltf *gltf);

/* Finds the object that `index`, which stands at `place`, names in a list. A NULL index names nothing. */
bool rp_gltf_find(const rp_gltf *gltf, const rp_value *index, const rp_where *place, const char *list,
                  rp_gltf_item *item, rp_error *err);
/* The same, for an index that is a member of an object. */
bool rp_gltf_follow(const rp_gltf *gltf, const rp_value *object, const rp_where *in, const char *key,
                    const char *list, rp_gltf_item *item, rp_error *err);
/* The bytes of the bufferView that an object names. */
bool rp_gltf_read_view(rp_gltf *gltf, const rp_value *object, const rp_where *in, rp_bytes *bytes,
                       rp_error *err);
/* Reads the accessor that a member names; none if there is no such member. `shapes` are the types that it may
 * have, such as "VEC3 or VEC4". */
bool rp_gltf_read_accessor(rp_gltf *gltf, const rp_value *object, const rp_where *in, const char *key,
                           const char *shapes, rp_gltf_values *values, rp_error *err);
/* Sets only the count and the width, from an accessor, and makes room. */
bool rp_gltf_measure(rp_gltf *gltf, const rp_gltf_item *accessor, const char *shapes, rp_gltf_values *values,
                     rp_error *err);
/* As rp_reading_image, for an element of "images". */
bool rp_gltf_read_image(rp_gltf *gltf, const rp_gltf_item *source, uint32_t *image, rp_error *err);

/* Gives the model the document's materials, in their order. */
bool rp_gltf_read_materials(rp_gltf *gltf, rp_error *err);
/* Gives it the animations. `places` has, for each node of the document, the model's or RP_MESH_NONE. */
bool rp_gltf_read_clips(rp_gltf *gltf, const uint32_t *places, rp_error *err);

/* An attribute of a primitive, and where to put it. */
typedef struct rp_gltf_attribute {
    const char *key, *shapes;
    rp_gltf_values *values;
} rp_gltf_attribute;

/* Reads the indices, and those of the attributes that it holds, from a primitive's Draco extension. The first
 * attribute is the position. */
bool rp_gltf_read_draco(rp_gltf *gltf, const rp_value *primitive, const rp_where *in,
                        const rp_gltf_attribute *attributes, size_t count, rp_gltf_values *indices,
                        rp_error *err);
const rp_value *rp_gltf_extension(const rp_value *object, const char *name);

#endif
