#include "play/brush.h"

#include "base/memory.h"

#include <math.h>

#define MOST_MITER 2.0
enum { GLOW_CORNERS = 24, CAP_CORNERS = 7 };

/* A colour for each height. */
typedef struct shading {
    double top, bottom;
    rp_ink ink, lower_ink;
} shading;

static SDL_Vertex vertex_of(rp_xy at, rp_ink ink)
{
    return (SDL_Vertex){.position = {(float)at.x, (float)at.y},
                        .color = {(Uint8)(ink >> 24), (Uint8)(ink >> 16), (Uint8)(ink >> 8), (Uint8)ink}};
}

static SDL_Vertex shaded(const shading *s, rp_xy at, double opacity)
{
    return vertex_of(
        at,
        rp_ink_faded(rp_ink_blend(s->ink, s->lower_ink, (at.y - s->top) / (s->bottom - s->top)), opacity));
}

static shading shading_of(const rp_xy *points, size_t count, rp_ink ink, rp_ink lower_ink)
{
    shading s = {INFINITY, -INFINITY, ink, lower_ink};
    for (size_t i = 0; i < count; i++) {
        s.top = fmin(s.top, points[i].y);
        s.bottom = fmax(s.bottom, points[i].y);
    }
    return s;
}

void brush_flush(brush *b)
{
    if (b->vertex_count > 0)
        SDL_RenderGeometry(b->renderer, NULL, b->vertices, b->vertex_count, NULL, 0);
    b->vertex_count = 0;
}

static void add_triangle(brush *b, SDL_Vertex first, SDL_Vertex second, SDL_Vertex third)
{
    if (b->vertex_count + 3 > (int)RP_COUNT(b->vertices))
        brush_flush(b);
    b->vertices[b->vertex_count++] = first;
    b->vertices[b->vertex_count++] = second;
    b->vertices[b->vertex_count++] = third;
}

static void add_quad(brush *b, SDL_Vertex first, SDL_Vertex second, SDL_Vertex third, SDL_Vertex fourth)
{
    add_triangle(b, first, second, third);
    add_triangle(b, first, third, fourth);
}

static rp_xy normal_of(rp_xy from, rp_xy to)
{
    double x = to.x - from.x, y = to.y - from.y, length = fmax(1e-9, sqrt(x * x + y * y));
    return (rp_xy){y / length, -x / length};
}

/* For each point, the step that moves both of its edges one pixel to their left. */
static void find_miters(rp_xy *miters, const rp_xy *points, size_t count, bool is_closed)
{
    for (size_t i = 0; i < count; i++) {
        rp_xy before = normal_of(points[(i + count - 1) % count], points[i]);
        rp_xy after = normal_of(points[i], points[(i + 1) % count]);
        if (!is_closed && i == 0)
            before = after;
        if (!is_closed && i == count - 1)
            after = before;
        double scale = fmin(MOST_MITER, 1 / fmax(1e-9, 1 + before.x * after.x + before.y * after.y));
        miters[i] = (rp_xy){(before.x + after.x) * scale, (before.y + after.y) * scale};
    }
}

static rp_xy moved(rp_xy from, rp_xy step, double distance)
{
    return (rp_xy){from.x + step.x * distance, from.y + step.y * distance};
}

/* Along the points, between two distances to their left; the far side has that opacity. */
static void add_ribbon(brush *b, const rp_xy *points, const rp_xy *miters, size_t count, bool is_closed,
                       const shading *s, double near, double far, double opacity)
{
    for (size_t i = 0; i + !is_closed < count; i++) {
        size_t j = (i + 1) % count;
        add_quad(b, shaded(s, moved(points[i], miters[i], near), 1),
                 shaded(s, moved(points[j], miters[j], near), 1),
                 shaded(s, moved(points[j], miters[j], far), opacity),
                 shaded(s, moved(points[i], miters[i], far), opacity));
    }
}

void brush_fill(brush *b, const rp_xy *corners, size_t count, rp_ink ink, rp_ink lower_ink)
{
    rp_xy middle = {0, 0}, miters[RP_SHAPE_MAX_POINTS];
    double area = 0;
    for (size_t i = 0; i < count; i++) {
        rp_xy next = corners[(i + 1) % count];
        middle = moved(middle, corners[i], 1.0 / (double)count);
        area += corners[i].x * next.y - corners[i].y * next.x;
    }
    shading s = shading_of(corners, count, ink, lower_ink);
    double half = copysign(0.5, area);
    find_miters(miters, corners, count, true);
    for (size_t i = 0; i < count; i++) {
        size_t j = (i + 1) % count;
        add_triangle(b, shaded(&s, middle, 1), shaded(&s, moved(corners[i], miters[i], -half), 1),
                     shaded(&s, moved(corners[j], miters[j], -half), 1));
    }
    add_ribbon(b, corners, miters, count, true, &s, -half, half, 0);
}

void brush_ridge(brush *b, const rp_xy *skyline, size_t count, double base_y, rp_ink ink, rp_ink lower_ink)
{
    rp_xy miters[RP_SHAPE_MAX_POINTS];
    shading s = shading_of(skyline, count, ink, lower_ink);
    s.bottom = base_y;
    for (size_t i = 1; i < count; i++)
        add_quad(b, shaded(&s, skyline[i - 1], 1), shaded(&s, skyline[i], 1),
                 shaded(&s, (rp_xy){skyline[i].x, base_y}, 1),
                 shaded(&s, (rp_xy){skyline[i - 1].x, base_y}, 1));
    find_miters(miters, skyline, count, false);
    add_ribbon(b, skyline, miters, count, false, &s, 0, 1, 0);
}

/* Half a disc, from the line's left round to its right. */
static void add_cap(brush *b, rp_xy end, rp_xy left, double radius, const shading *s)
{
    rp_xy rim[CAP_CORNERS], ways[CAP_CORNERS];
    for (int i = 0; i < CAP_CORNERS; i++) {
        double angle = M_PI * i / (CAP_CORNERS - 1), along = cos(angle), across = sin(angle);
        ways[i] = (rp_xy){along * left.x - across * left.y, along * left.y + across * left.x};
        rim[i] = moved(end, ways[i], radius);
        if (i > 0)
            add_triangle(b, shaded(s, end, 1), shaded(s, rim[i - 1], 1), shaded(s, rim[i], 1));
    }
    add_ribbon(b, rim, ways, CAP_CORNERS, false, s, 0, 1, 0);
}

void brush_stroke(brush *b, const rp_xy *points, size_t count, bool is_closed, double width, rp_ink ink)
{
    if (count < 2)
        return;
    rp_xy miters[RP_SHAPE_MAX_POINTS];
    find_miters(miters, points, count, is_closed);
    ink = rp_ink_faded(ink, width);
    shading s = {0, 1, ink, ink};
    double half = fmax(0, width - 1) / 2;
    add_ribbon(b, points, miters, count, is_closed, &s, -half, half, 1);
    add_ribbon(b, points, miters, count, is_closed, &s, half, half + 1, 0);
    add_ribbon(b, points, miters, count, is_closed, &s, -half, -half - 1, 0);
    if (is_closed)
        return;
    add_cap(b, points[0], (rp_xy){-miters[0].x, -miters[0].y}, half, &s);
    add_cap(b, points[count - 1], miters[count - 1], half, &s);
}

static rp_xy on_circle(rp_xy center, double radius, size_t corner, size_t count)
{
    double angle = 2 * M_PI * (double)corner / (double)count;
    return (rp_xy){center.x + radius * cos(angle), center.y + radius * sin(angle)};
}

size_t brush_circle(rp_xy *corners, rp_xy center, double radius)
{
    size_t count = (size_t)rp_within(6 * sqrt(radius), 6, RP_SHAPE_MAX_POINTS);
    for (size_t i = 0; i < count; i++)
        corners[i] = on_circle(center, radius, i, count);
    return count;
}

void brush_glow(brush *b, rp_xy center, double radius, rp_ink ink)
{
    rp_ink dim = rp_ink_faded(ink, 0.3), clear = rp_ink_faded(ink, 0);
    for (size_t i = 0; i < GLOW_CORNERS; i++) {
        SDL_Vertex one = vertex_of(on_circle(center, radius / 2, i, GLOW_CORNERS), dim);
        SDL_Vertex next = vertex_of(on_circle(center, radius / 2, i + 1, GLOW_CORNERS), dim);
        add_triangle(b, vertex_of(center, ink), one, next);
        add_quad(b, one, next, vertex_of(on_circle(center, radius, i + 1, GLOW_CORNERS), clear),
                 vertex_of(on_circle(center, radius, i, GLOW_CORNERS), clear));
    }
}
