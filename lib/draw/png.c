/* png.c - a canvas of pixels, with letters from FreeType, written by libpng. Cairo would do the same job, but
 * loading it takes longer than all the rest of a tool's start-up. */
#include "base/memory.h"
#include "base/number.h"
#include "base/path.h"
#include "base/utf8.h"
#include "draw/backend.h"
#include "located.h" /* one font, found at the build, so that a picture is the same everywhere */

#include <ft2build.h>
#include FT_FREETYPE_H
#include <math.h>
#include <png.h>

enum { SLICES = 8 /* of each row of pixels, for smooth edges */ };

typedef struct png_canvas {
    rp_canvas base;
    unsigned char *pixels; /* RGB */
    FT_Library freetype;
    FT_Face face; /* opened for the first text */
    FT_Error font_error;
} png_canvas;

static void blend(rp_canvas *canvas, int x, int y, uint32_t rgb, double opacity)
{
    if (x < 0 || x >= canvas->width || y < 0 || y >= canvas->height)
        return;
    unsigned char *pixel =
        ((png_canvas *)canvas)->pixels + ((size_t)y * (size_t)canvas->width + (size_t)x) * 3;
    unsigned weight = (unsigned)(opacity * 256);
    for (int i = 0; i < 3; i++)
        pixel[i] =
            (unsigned char)((pixel[i] * (256 - weight) + (rgb >> (16 - 8 * i) & 0xFF) * weight + 128) >> 8);
}

/* How much of the pixel that starts at `at` lies between two places. */
static double overlap(int at, double from, double to)
{
    double inside = (to < at + 1 ? to : at + 1) - (from > at ? from : at);
    return inside > 0 ? inside : 0;
}

static void fill_box(rp_canvas *canvas, rp_pixel_box box, rp_fill fill)
{
    for (int y = box.top; y < box.bottom; y++)
        for (int x = box.left; x < box.right; x++)
            blend(canvas, x, y, fill.rgb, fill.opacity);
}

static void fill_columns(rp_canvas *canvas, const rp_pixel_column *columns, rp_fill fill)
{
    for (int x = 0; x < canvas->width; x++) {
        double top = rp_clamp(columns[x].top, 0, canvas->height);
        double bottom = rp_clamp(columns[x].bottom, 0, canvas->height);
        for (int y = (int)top; y < bottom; y++)
            blend(canvas, x, y, fill.rgb, fill.opacity * overlap(y, top, bottom));
    }
}

/* Where a level line enters and leaves a convex shape; *left is the greater if it misses. */
static void cross(const rp_pixel_point *corners, size_t count, double y, double *left, double *right)
{
    *left = INFINITY;
    *right = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        rp_pixel_point a = corners[i];
        rp_pixel_point b = corners[(i + 1) % count];
        if ((a.y <= y) == (b.y <= y))
            continue;
        double x = a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
        *left = fmin(*left, x);
        *right = fmax(*right, x);
    }
}

static void fill_convex_row(rp_canvas *canvas, const rp_pixel_point *corners, size_t count, int y,
                            rp_fill fill)
{
    double left[SLICES];
    double right[SLICES];
    double first = canvas->width;
    double end = 0;
    for (int i = 0; i < SLICES; i++) {
        cross(corners, count, y + (i + 0.5) / SLICES, &left[i], &right[i]);
        first = fmin(first, left[i]);
        end = fmax(end, right[i]);
    }
    for (int x = (int)fmax(first, 0); x < end && x < canvas->width; x++) {
        double covered = 0;
        for (int i = 0; i < SLICES; i++)
            covered += overlap(x, left[i], right[i]);
        blend(canvas, x, y, fill.rgb, fill.opacity * covered / SLICES);
    }
}

static void fill_convex(rp_canvas *canvas, const rp_pixel_point *corners, size_t count, rp_fill fill)
{
    double top = canvas->height;
    double bottom = 0;
    for (size_t i = 0; i < count; i++) {
        top = fmin(top, corners[i].y);
        bottom = fmax(bottom, corners[i].y);
    }
    for (int y = (int)fmax(top, 0); y < bottom && y < canvas->height; y++)
        fill_convex_row(canvas, corners, count, y, fill);
}

static FT_Error choose_font(png_canvas *canvas, int size)
{
    FT_Error error = canvas->freetype ? 0 : FT_Init_FreeType(&canvas->freetype);
    if (!error && !canvas->face)
        error = FT_New_Face(canvas->freetype, RP_FONT_PATH, 0, &canvas->face);
    return error ? error : FT_Set_Pixel_Sizes(canvas->face, 0, (FT_UInt)size);
}

static FT_Error draw_letter(png_canvas *canvas, uint32_t letter, double x, int baseline, uint32_t rgb)
{
    /* Unhinted and placed to a part of a pixel, as SVG viewers do. */
    FT_Vector fraction = {(FT_Pos)((x - floor(x)) * 64), 0};
    FT_Set_Transform(canvas->face, NULL, &fraction);
    FT_Error error = FT_Load_Char(canvas->face, letter, FT_LOAD_RENDER | FT_LOAD_NO_HINTING);
    if (error)
        return error;
    FT_GlyphSlot glyph = canvas->face->glyph;
    for (int row = 0; row < (int)glyph->bitmap.rows; row++)
        for (int column = 0; column < (int)glyph->bitmap.width; column++)
            blend(&canvas->base, (int)floor(x) + glyph->bitmap_left + column,
                  baseline - glyph->bitmap_top + row, rgb,
                  glyph->bitmap.buffer[row * glyph->bitmap.pitch + column] / 255.0);
    return 0;
}

static void draw_text(rp_canvas *base, int x, int baseline, int size, uint32_t rgb, const char *string)
{
    png_canvas *canvas = (png_canvas *)base;
    if (!canvas->font_error)
        canvas->font_error = choose_font(canvas, size);
    for (int column = 0; *string && !canvas->font_error; column++) {
        uint32_t letter = 0;
        size_t length = rp_utf8_next(string, &letter);
        double left = x + column * size * RP_CANVAS_ADVANCE;
        if (length == 0 || left >= base->width)
            break;
        canvas->font_error = draw_letter(canvas, letter, left, baseline, rgb);
        string += length;
    }
}

static bool finish(rp_canvas *base, rp_text *bytes, rp_error *err)
{
    png_canvas *canvas = (png_canvas *)base;
    if (canvas->font_error && !rp_path_is_file(RP_FONT_PATH))
        return rp_fail(err,
                       "%s: is missing, and a PNG's text needs it; install fonts-dejavu-core, or write SVG",
                       RP_FONT_PATH);
    if (canvas->font_error)
        return rp_fail(err, "%s: cannot draw text: the font is damaged, or memory ran out", RP_FONT_PATH);
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)base->width,
                       .height = (png_uint_32)base->height,
                       .format = PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    unsigned char *file = rp_alloc(size, 1, err);
    /* Nothing else can go wrong when it writes to memory of this size. */
    bool ok = file && (png_image_write_to_memory(&image, file, &size, 0, canvas->pixels, 0, NULL) ||
                       rp_fail_memory(err));
    if (ok)
        rp_text_add_bytes(bytes, file, size);
    free(file);
    return ok && rp_text_ok(bytes, err);
}

static void release(rp_canvas *base)
{
    png_canvas *canvas = (png_canvas *)base;
    if (canvas->freetype)
        FT_Done_FreeType(canvas->freetype);
    free(canvas->pixels);
    free(canvas);
}

rp_canvas *rp_png_new(int width, int height, rp_error *err)
{
    png_canvas *canvas = rp_alloc(1, sizeof *canvas, err);
    if (!canvas)
        return NULL;
    canvas->base =
        (rp_canvas){width, height, fill_box, fill_columns, fill_convex, draw_text, finish, release};
    canvas->pixels = rp_alloc((size_t)width * (size_t)height, 3, err);
    if (canvas->pixels)
        return &canvas->base;
    free(canvas);
    return NULL;
}
