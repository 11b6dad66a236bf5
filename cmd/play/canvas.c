#include "play/canvas.h"

#include "base/memory.h"
#include "base/number.h"
#include "transport/stderr_mute.h"

#include <SDL.h>
#include <math.h>

#define BATCH_VERTICES 12288
#define MAX_MITER 2.0

struct canvas {
    SDL_Window *window;
    SDL_Renderer *renderer;
    point size;
    double pixels_per_unit;
    SDL_Vertex vertices[BATCH_VERTICES];
    int vertex_count;
};

typedef struct vertex {
    point at;
    ink color;
} vertex;

ink ink_faded(ink color, double opacity)
{
    color.alpha *= rp_clamp(opacity, 0, 1);
    return color;
}

ink ink_blend(ink from, ink to, double amount)
{
    double t = rp_clamp(amount, 0, 1);
    return (ink){from.red + (to.red - from.red) * t, from.green + (to.green - from.green) * t,
                 from.blue + (to.blue - from.blue) * t, from.alpha + (to.alpha - from.alpha) * t};
}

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
    SDL_Rect room = {.w = CANVAS_WIDTH, .h = CANVAS_HEIGHT};
    SDL_GetDisplayUsableBounds(0, &room);
    c->window =
        SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, SDL_min(room.w, CANVAS_WIDTH),
                         SDL_min(room.h, CANVAS_HEIGHT), SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (c->window)
        c->renderer = SDL_CreateRenderer(c->window, -1, SDL_RENDERER_PRESENTVSYNC);
    if (!c->renderer)
        return rp_fail(err, "cannot open a window: %s; --headless needs none", SDL_GetError());
    SDL_SetWindowMinimumSize(c->window, CANVAS_WIDTH / 4, CANVAS_HEIGHT / 4);
    SDL_SetRenderDrawBlendMode(c->renderer, SDL_BLENDMODE_BLEND);
    canvas_begin(c);
    return true;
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
    if (c->renderer)
        SDL_DestroyRenderer(c->renderer);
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

void canvas_begin(canvas *c)
{
    int width = CANVAS_WIDTH, height = CANVAS_HEIGHT;
    SDL_GetRendererOutputSize(c->renderer, &width, &height);
    c->pixels_per_unit = fmax(0.01, fmin((double)width / CANVAS_WIDTH, (double)height / CANVAS_HEIGHT));
    c->size = (point){width / c->pixels_per_unit, height / c->pixels_per_unit};
    SDL_RenderClear(c->renderer);
}

static void flush(canvas *c)
{
    SDL_RenderGeometry(c->renderer, NULL, c->vertices, c->vertex_count, NULL, 0);
    c->vertex_count = 0;
}

void canvas_show(canvas *c)
{
    flush(c);
    SDL_RenderPresent(c->renderer);
}

double canvas_frame_s(const canvas *c)
{
    SDL_DisplayMode mode;
    bool known =
        SDL_GetDesktopDisplayMode(SDL_GetWindowDisplayIndex(c->window), &mode) == 0 && mode.refresh_rate > 0;
    return 1.0 / (known ? mode.refresh_rate : 60);
}

point canvas_size(const canvas *c)
{
    return c->size;
}

point canvas_from_window(const canvas *c, int x, int y)
{
    int width, height;
    SDL_GetWindowSize(c->window, &width, &height);
    return (point){x * c->size.x / width, y * c->size.y / height};
}

static Uint8 byte_of(double value)
{
    return (Uint8)(value * 255 + 0.5);
}

static void add_triangle(canvas *c, vertex first, vertex second, vertex third)
{
    if (c->vertex_count + 3 > BATCH_VERTICES)
        flush(c);
    const vertex corners[] = {first, second, third};
    for (size_t i = 0; i < RP_COUNT(corners); i++) {
        const vertex *v = &corners[i];
        c->vertices[c->vertex_count++] = (SDL_Vertex){
            .position = {(float)(v->at.x * c->pixels_per_unit), (float)(v->at.y * c->pixels_per_unit)},
            .color = {byte_of(v->color.red), byte_of(v->color.green), byte_of(v->color.blue),
                      byte_of(v->color.alpha)}};
    }
}

/* Between two edges, each of one colour. */
static void add_band(canvas *c, point a, point b, ink ab, point d, point e, ink de)
{
    add_triangle(c, (vertex){a, ab}, (vertex){b, ab}, (vertex){e, de});
    add_triangle(c, (vertex){a, ab}, (vertex){e, de}, (vertex){d, de});
}

static point normal_of(point from, point to)
{
    double length = fmax(1e-9, hypot(to.x - from.x, to.y - from.y));
    return (point){(to.y - from.y) / length, (from.x - to.x) / length};
}

/* For each point, the step that moves both of its edges one unit to their left. */
static void find_miters(point *miters, const point *points, size_t count, bool closed)
{
    for (size_t i = 0; i < count; i++) {
        point before = normal_of(points[(i + count - 1) % count], points[i]);
        point after = normal_of(points[i], points[(i + 1) % count]);
        if (!closed && i == 0)
            before = after;
        if (!closed && i == count - 1)
            after = before;
        double scale = fmin(MAX_MITER, 1 / fmax(1e-9, 1 + before.x * after.x + before.y * after.y));
        miters[i] = (point){(before.x + after.x) * scale, (before.y + after.y) * scale};
    }
}

static point moved(point from, point step, double distance)
{
    return (point){from.x + step.x * distance, from.y + step.y * distance};
}

/* A ribbon along the points, between two distances to their left. */
static void add_ribbon(canvas *c, const point *points, const point *miters, size_t count, bool closed,
                       double near, ink near_color, double far, ink far_color)
{
    for (size_t i = 0; i + !closed < count; i++) {
        size_t j = (i + 1) % count;
        add_band(c, moved(points[i], miters[i], near), moved(points[j], miters[j], near), near_color,
                 moved(points[i], miters[i], far), moved(points[j], miters[j], far), far_color);
    }
}

void canvas_polygon(canvas *c, const point *corners, size_t count, ink color)
{
    double area = 0;
    for (size_t i = 2; i < count; i++) {
        point a = corners[0], b = corners[i - 1], d = corners[i];
        add_triangle(c, (vertex){a, color}, (vertex){b, color}, (vertex){d, color});
        area += (b.x - a.x) * (d.y - a.y) - (b.y - a.y) * (d.x - a.x);
    }
    /* A fringe that fades over one pixel smooths the edge. */
    point miters[CANVAS_MAX_POINTS];
    find_miters(miters, corners, count, true);
    add_ribbon(c, corners, miters, count, true, 0, color, copysign(1 / c->pixels_per_unit, area),
               ink_faded(color, 0));
}

static void stroke(canvas *c, const point *points, size_t count, bool closed, double width, ink color)
{
    point miters[CANVAS_MAX_POINTS];
    find_miters(miters, points, count, closed);
    double pixel = 1 / c->pixels_per_unit, half = fmax(0, width - pixel) / 2;
    add_ribbon(c, points, miters, count, closed, -half, color, half, color);
    add_ribbon(c, points, miters, count, closed, half, color, half + pixel, ink_faded(color, 0));
    add_ribbon(c, points, miters, count, closed, -half, color, -half - pixel, ink_faded(color, 0));
}

void canvas_line(canvas *c, const point *points, size_t count, double width, ink color)
{
    stroke(c, points, count, false, width, color);
}

void canvas_outline(canvas *c, const point *corners, size_t count, double width, ink color)
{
    stroke(c, corners, count, true, width, color);
}

void canvas_segment(canvas *c, point from, point to, double width, ink color)
{
    canvas_line(c, (point[]){from, to}, 2, width, color);
}

void canvas_gradient(canvas *c, point from, point to, ink top, ink bottom)
{
    add_band(c, from, (point){to.x, from.y}, top, (point){from.x, to.y}, to, bottom);
}

void canvas_box(canvas *c, point from, point to, ink color)
{
    canvas_gradient(c, from, to, color, color);
}

void canvas_frame(canvas *c, point from, point to, double width, ink color)
{
    canvas_outline(c, (point[]){from, {to.x, from.y}, to, {from.x, to.y}}, 4, width, color);
}

void regular_polygon(point *corners, size_t count, point center, double radius, double turn)
{
    for (size_t i = 0; i < count; i++) {
        double angle = turn + 2 * M_PI * (double)i / (double)count;
        corners[i] = (point){center.x + radius * sin(angle), center.y - radius * cos(angle)};
    }
}

/* Returns the number of corners: enough to look round. */
static size_t circle(point *corners, point center, double radius)
{
    size_t count = (size_t)rp_clamp(8 + radius / 1.5, 8, CANVAS_MAX_POINTS);
    regular_polygon(corners, count, center, radius, 0);
    return count;
}

void canvas_disc(canvas *c, point center, double radius, ink color)
{
    point corners[CANVAS_MAX_POINTS];
    canvas_polygon(c, corners, circle(corners, center, radius), color);
}

void canvas_ring(canvas *c, point center, double radius, double width, ink color)
{
    point corners[CANVAS_MAX_POINTS];
    canvas_outline(c, corners, circle(corners, center, radius), width, color);
}

void canvas_glow(canvas *c, point center, double radius, ink color)
{
    point middle[24], rim[RP_COUNT(middle)];
    regular_polygon(middle, RP_COUNT(middle), center, radius / 2, 0);
    regular_polygon(rim, RP_COUNT(rim), center, radius, 0);
    ink dim = ink_faded(color, 0.3);
    for (size_t i = 0; i < RP_COUNT(rim); i++) {
        size_t j = (i + 1) % RP_COUNT(rim);
        add_triangle(c, (vertex){center, color}, (vertex){middle[i], dim}, (vertex){middle[j], dim});
        add_band(c, middle[i], middle[j], dim, rim[i], rim[j], ink_faded(color, 0));
    }
}
