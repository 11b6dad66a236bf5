#include "play/canvas.h"

#include "base/memory.h"
#include "play/brush.h"
#include "play/type.h"
#include "transport/stderr_mute.h"

#include <math.h>

struct canvas {
    SDL_Window *window;
    SDL_Texture *atlas;
    typesetter *type;
    brush brush;
    rp_picture picture;
};

/* With no display, SDL falls back on drivers that show nothing. */
static bool has_display(void)
{
    const char *driver = SDL_GetCurrentVideoDriver();
    return getenv("SDL_VIDEODRIVER") || (strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0);
}

static bool open_window(canvas *c, const char *title, rp_error *err)
{
    int hushed = rp_stderr_mute();
    bool started = SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
    rp_stderr_unmute(hushed);
    if (!started || !has_display())
        return rp_fail(err,
                       "no display to open a window on (%s); use --headless with --auto or --replay to "
                       "play without one",
                       started ? "none was found" : SDL_GetError());
    SDL_Rect room = {.w = RP_PICTURE_WIDTH, .h = RP_PICTURE_HEIGHT};
    SDL_GetDisplayUsableBounds(0, &room);
    c->window = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                 SDL_min(room.w, RP_PICTURE_WIDTH), SDL_min(room.h, RP_PICTURE_HEIGHT),
                                 SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (c->window)
        c->brush.renderer = SDL_CreateRenderer(c->window, -1, SDL_RENDERER_PRESENTVSYNC);
    if (c->brush.renderer)
        c->atlas = SDL_CreateTexture(c->brush.renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STREAMING,
                                     RP_ATLAS_SIDE, RP_ATLAS_SIDE);
    if (!c->atlas)
        return rp_fail(err, "cannot open a window: %s; --headless needs none", SDL_GetError());
    SDL_SetWindowMinimumSize(c->window, RP_PICTURE_WIDTH / 4, RP_PICTURE_HEIGHT / 4);
    SDL_SetRenderDrawBlendMode(c->brush.renderer, SDL_BLENDMODE_BLEND);
    SDL_SetTextureBlendMode(c->atlas, SDL_BLENDMODE_BLEND);
    SDL_SetTextureScaleMode(c->atlas, SDL_ScaleModeLinear);
    canvas_begin(c);
    return (c->type = typesetter_new(c->brush.renderer, err)) != NULL;
}

canvas *canvas_open(const char *title, rp_error *err)
{
    canvas *c = rp_alloc(1, sizeof *c, err);
    if (c && !open_window(c, title, err)) {
        canvas_close(c);
        return NULL;
    }
    return c;
}

void canvas_close(canvas *c)
{
    if (!c)
        return;
    typesetter_free(c->type);
    if (c->brush.renderer)
        SDL_DestroyRenderer(c->brush.renderer);
    if (c->window)
        SDL_DestroyWindow(c->window);
    SDL_Quit();
    free(c);
}

void canvas_toggle_fullscreen(canvas *c)
{
    bool full = SDL_GetWindowFlags(c->window) & SDL_WINDOW_FULLSCREEN;
    SDL_SetWindowFullscreen(c->window, full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

rp_picture *canvas_begin(canvas *c)
{
    int width = RP_PICTURE_WIDTH, height = RP_PICTURE_HEIGHT;
    SDL_GetRendererOutputSize(c->brush.renderer, &width, &height);
    rp_picture_begin(&c->picture, width, height);
    return &c->picture;
}

static void paint_sprite(canvas *c, const rp_shape *shape, const rp_xy *pixels)
{
    const float *from = c->picture.points[shape->first + 2], *to = c->picture.points[shape->first + 3];
    SDL_Rect source = {(int)from[0], (int)from[1], (int)(to[0] - from[0]), (int)(to[1] - from[1])};
    SDL_FRect place = {(float)pixels[0].x, (float)pixels[0].y, (float)(pixels[1].x - pixels[0].x),
                       (float)(pixels[1].y - pixels[0].y)};
    SDL_SetTextureAlphaMod(c->atlas, shape->ink & 255);
    SDL_RenderCopyF(c->brush.renderer, c->atlas, &source, &place);
}

static void paint_shape(canvas *c, const rp_shape *shape)
{
    brush *b = &c->brush;
    const rp_picture *picture = &c->picture;
    double scale = picture->pixels_per_unit, size = shape->size * scale, width = shape->width * scale;
    rp_xy points[RP_SHAPE_MAX_POINTS] = {{0, 0}};
    for (size_t i = 0; i < shape->count; i++)
        points[i] = (rp_xy){picture->points[shape->first + i][0] * scale,
                            picture->points[shape->first + i][1] * scale};
    switch ((rp_form)shape->form) {
    case RP_FORM_FILL:
        brush_fill(b, points, shape->count, shape->ink, shape->lower_ink);
        break;
    case RP_FORM_RIDGE:
        brush_ridge(b, points, shape->count, size, shape->ink, shape->lower_ink);
        break;
    case RP_FORM_LINE:
    case RP_FORM_LOOP:
        brush_stroke(b, points, shape->count, shape->form == RP_FORM_LOOP, width, shape->ink);
        break;
    case RP_FORM_DISC:
        brush_fill(b, points, brush_circle(points, points[0], size), shape->ink, shape->ink);
        break;
    case RP_FORM_RING:
        brush_stroke(b, points, brush_circle(points, points[0], size), true, width, shape->ink);
        break;
    case RP_FORM_GLOW:
        brush_glow(b, points[0], size, shape->ink);
        break;
    case RP_FORM_TEXT:
        brush_flush(b);
        typesetter_paint(c->type, picture->text + shape->text, points[0], size, width, shape->align,
                         shape->ink);
        break;
    case RP_FORM_SPRITE:
        brush_flush(b);
        paint_sprite(c, shape, points);
        break;
    }
}

void canvas_paint(canvas *c)
{
    const rp_picture *picture = &c->picture;
    SDL_RenderClear(c->brush.renderer);
    if (picture->atlas.height > 0)
        SDL_UpdateTexture(c->atlas, &(SDL_Rect){0, 0, picture->atlas.width, picture->atlas.height},
                          picture->atlas.pixels, sizeof picture->atlas.pixels[0]);
    for (size_t i = 0; i < picture->shape_count; i++)
        paint_shape(c, &picture->shapes[i]);
    brush_flush(&c->brush);
}

void canvas_show(canvas *c)
{
    SDL_RenderPresent(c->brush.renderer);
}

double canvas_frame_s(const canvas *c)
{
    SDL_DisplayMode mode;
    bool known =
        SDL_GetDesktopDisplayMode(SDL_GetWindowDisplayIndex(c->window), &mode) == 0 && mode.refresh_rate > 0;
    return 1.0 / (known ? mode.refresh_rate : 60);
}

rp_xy canvas_from_window(const canvas *c, int x, int y)
{
    int width, height;
    SDL_GetWindowSize(c->window, &width, &height);
    return (rp_xy){x * c->picture.size.x / width, y * c->picture.size.y / height};
}
