#include "model/image.h"

#include "base/library.h"
#include "base/memory.h"

/* Most systems have stb as headers alone. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#define STBI_ONLY_GIF
#define STBI_ONLY_PSD
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#pragma GCC diagnostic ignored "-Wunused-function"

#include <stb_image.h>
#include <stb_image_write.h>
#include <string.h>
#include <webp/decode.h>

static const struct {
    const char *extension, *mark;
    size_t mark_offset;
} FORMATS[] = {[RP_IMAGE_PNG] = {"png", "\x89PNG", 0},
               [RP_IMAGE_JPEG] = {"jpeg", "\xFF\xD8\xFF", 0},
               [RP_IMAGE_WEBP] = {"webp", "WEBP", 8},
               [RP_IMAGE_KTX2] = {"ktx2", "\xABKTX 20", 0}};

const char *rp_image_extension(const rp_model_image *image)
{
    return FORMATS[image->format].extension;
}

static bool check_size(bool is_known, const rp_pixels *pixels, rp_error *err)
{
    if (!is_known || pixels->width <= 0 || pixels->height <= 0)
        return rp_fail(err, "is damaged, or is not PNG, JPEG, WebP, TGA or BMP");
    return (int64_t)pixels->width * pixels->height <= (int64_t)RP_IMAGE_MAX_PIXELS ||
           rp_fail(err, "has more than the limit of %d pixels", RP_IMAGE_MAX_PIXELS);
}

bool rp_image_decode(rp_pixels *out, const rp_model_image *image, rp_error *err)
{
    const uint8_t *bytes = (const uint8_t *)rp_text_string(&image->bytes);
    size_t size = image->bytes.length;
    rp_pixels p = {0};
    *out = p;
    if (image->format == RP_IMAGE_WEBP) {
        void *webp = rp_library_open(RP_LIBRARY_WEBP, err);
        if (!webp || !check_size(RP_CALL(webp, WebPGetInfo)(bytes, size, &p.width, &p.height), &p, err))
            return false;
        p.rgba = (uint8_t(*)[4])RP_CALL(webp, WebPDecodeRGBA)(bytes, size, NULL, NULL);
    } else {
        int channels;
        if (!check_size(stbi_info_from_memory(bytes, (int)size, &p.width, &p.height, &channels), &p, err))
            return false;
        p.rgba = (uint8_t(*)[4])stbi_load_from_memory(bytes, (int)size, &p.width, &p.height, &channels, 4);
    }
    if (!p.rgba)
        return rp_fail(err, "is damaged");
    *out = p;
    return true;
}

static void collect(void *text, void *bytes, int size)
{
    rp_text_add_bytes(text, bytes, (size_t)size);
}

bool rp_image_encode(rp_model_image *image, const rp_pixels *pixels, rp_error *err)
{
    rp_text_clear(&image->bytes);
    image->format = RP_IMAGE_PNG;
    return (stbi_write_png_to_func(collect, &image->bytes, pixels->width, pixels->height, 4, pixels->rgba,
                                   0) ||
            rp_fail_memory(err)) &&
           rp_text_ok(&image->bytes, err);
}

bool rp_image_identify(rp_model_image *image, rp_error *err)
{
    for (size_t i = 0; i < RP_COUNT(FORMATS); i++) {
        size_t offset = FORMATS[i].mark_offset, length = strlen(FORMATS[i].mark);
        if (image->bytes.length >= offset + length &&
            memcmp(image->bytes.bytes + offset, FORMATS[i].mark, length) == 0) {
            image->format = (rp_image_format)i;
            return true;
        }
    }
    rp_pixels pixels;
    bool ok = rp_image_decode(&pixels, image, err) && rp_image_encode(image, &pixels, err);
    free(pixels.rgba);
    return ok;
}
