/* image.h - the pictures that a model's materials use. */
#ifndef RP_MODEL_IMAGE_H
#define RP_MODEL_IMAGE_H

#include "base/text.h"

#include <stdint.h>

#define RP_IMAGE_MAX_PIXELS (8192 * 8192) /* of one that is decoded */

typedef enum rp_image_format { RP_IMAGE_PNG, RP_IMAGE_JPEG, RP_IMAGE_WEBP, RP_IMAGE_KTX2 } rp_image_format;

/* A file in a format that glTF allows. */
typedef struct rp_model_image {
    rp_image_format format;
    rp_text bytes;
} rp_model_image;

typedef struct rp_pixels {
    uint8_t (*rgba)[4]; /* owned; the top row first */
    int width, height;
} rp_pixels;

/* Tells the format from the bytes. Any other that can be read, such as TGA or BMP, becomes PNG. */
bool rp_image_identify(rp_model_image *image, rp_error *err);
/* KTX2 cannot be decoded. On failure *out is zeroed. */
bool rp_image_decode(rp_pixels *out, const rp_model_image *image, rp_error *err);
/* Replaces the image with a PNG of the pixels. */
bool rp_image_encode(rp_model_image *image, const rp_pixels *pixels, rp_error *err);
/* Such as "png". */
const char *rp_image_extension(const rp_model_image *image);

#endif
