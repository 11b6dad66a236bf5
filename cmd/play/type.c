#include "play/type.h"

#include "base/memory.h"

#include <math.h>
#include <pango/pangocairo.h>

#define TYPEFACE "Lato, Sans Heavy"
#define MIDDLE_EMS 0.36 /* from the baseline to half way up a capital */

/* A line in white, kept for as long as it goes on being painted. */
typedef struct line {
    char *text;
    int size, most_width;
    unsigned long used;
    SDL_Texture *texture; /* NULL if nothing shows */
    SDL_Rect ink;         /* from the start of the line, half way up it */
    int width;
} line;

struct typesetter {
    SDL_Renderer *renderer;
    PangoLayout *layout;
    PangoFontDescription *font;
    unsigned long uses;
    line lines[192];
};

typesetter *typesetter_new(SDL_Renderer *renderer, rp_error *err)
{
    typesetter *t = rp_alloc(1, sizeof *t, err);
    if (!t)
        return NULL;
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    t->renderer = renderer;
    t->layout = pango_layout_new(context);
    t->font = pango_font_description_from_string(TYPEFACE);
    pango_layout_set_single_paragraph_mode(t->layout, TRUE);
    g_object_unref(context);
    return t;
}

static void forget(line *l)
{
    g_free(l->text);
    if (l->texture)
        SDL_DestroyTexture(l->texture);
    *l = (line){0};
}

void typesetter_free(typesetter *t)
{
    if (!t)
        return;
    for (size_t i = 0; i < RP_COUNT(t->lines); i++)
        forget(&t->lines[i]);
    pango_font_description_free(t->font);
    g_object_unref(t->layout);
    free(t);
}

static void lay_out(typesetter *t, line *l, double size)
{
    PangoRectangle ink, logical;
    pango_font_description_set_absolute_size(t->font, fmax(1, size) * PANGO_SCALE);
    pango_layout_set_font_description(t->layout, t->font);
    pango_layout_get_pixel_extents(t->layout, &ink, &logical);
    l->ink = (SDL_Rect){ink.x, ink.y, ink.width, ink.height};
    l->width = logical.width;
}

static SDL_Texture *texture_of(typesetter *t, SDL_Rect ink)
{
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, ink.w, ink.h);
    cairo_t *cairo = cairo_create(surface);
    cairo_set_source_rgb(cairo, 1, 1, 1);
    cairo_move_to(cairo, -ink.x, -ink.y);
    pango_cairo_show_layout(cairo, t->layout);
    cairo_destroy(cairo);
    cairo_surface_flush(surface);

    uint32_t *pixels = (uint32_t *)cairo_image_surface_get_data(surface);
    SDL_Texture *texture = pixels ? SDL_CreateTexture(t->renderer, SDL_PIXELFORMAT_ARGB8888,
                                                      SDL_TEXTUREACCESS_STATIC, ink.w, ink.h)
                                  : NULL;
    /* Cairo's colours are premultiplied, and SDL's are not. */
    for (int i = 0; texture && i < ink.w * ink.h; i++) {
        uint32_t alpha = pixels[i] >> 24, straight = alpha << 24;
        for (int shift = 0; alpha && shift < 24; shift += 8)
            straight |= (pixels[i] >> shift & 255) * 255 / alpha << shift;
        pixels[i] = straight;
    }
    if (texture) {
        SDL_UpdateTexture(texture, NULL, pixels, cairo_image_surface_get_stride(surface));
        SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_BLEND);
    }
    cairo_surface_destroy(surface);
    return texture;
}

static void set_line(typesetter *t, line *l)
{
    char *valid = g_utf8_make_valid(l->text, -1);
    pango_layout_set_text(t->layout, valid, -1);
    g_free(valid);
    double size = l->size;
    lay_out(t, l, size);
    if (l->width > l->most_width)
        lay_out(t, l, size *= (double)l->most_width / l->width);
    l->texture = l->ink.w > 0 && l->ink.h > 0 ? texture_of(t, l->ink) : NULL;
    l->ink.y += (int)lround(MIDDLE_EMS * size - (double)pango_layout_get_baseline(t->layout) / PANGO_SCALE);
}

static const line *find_line(typesetter *t, const char *text, int size, int most_width)
{
    line *found = NULL, *stalest = t->lines;
    for (line *l = t->lines; !found && l < t->lines + RP_COUNT(t->lines); l++) {
        if (l->size == size && l->most_width == most_width && l->text && strcmp(l->text, text) == 0)
            found = l;
        if (l->used < stalest->used)
            stalest = l;
    }
    if (!found) {
        forget(found = stalest);
        *found = (line){.text = g_strdup(text), .size = size, .most_width = most_width};
        set_line(t, found);
    }
    found->used = ++t->uses;
    return found;
}

void typesetter_paint(typesetter *t, const char *text, rp_xy at, double size, double most_width,
                      rp_alignment align, rp_ink ink)
{
    const line *l = find_line(t, text, (int)lround(size), (int)lround(most_width));
    if (!l->texture)
        return;
    SDL_Rect place = l->ink;
    place.x += (int)lround(at.x - l->width * (align == RP_ALIGN_RIGHT    ? 1
                                              : align == RP_ALIGN_CENTER ? 0.5
                                                                         : 0));
    place.y += (int)lround(at.y);
    SDL_SetTextureColorMod(l->texture, (Uint8)(ink >> 24), (Uint8)(ink >> 16), (Uint8)(ink >> 8));
    SDL_SetTextureAlphaMod(l->texture, (Uint8)ink);
    SDL_RenderCopy(t->renderer, l->texture, NULL, &place);
}
