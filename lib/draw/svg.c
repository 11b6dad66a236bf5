/* svg.c - a canvas that writes SVG. */
#include "base/escape.h"
#include "base/memory.h"
#include "base/number.h"
#include "draw/backend.h"

typedef struct svg_canvas {
    rp_canvas base;
    rp_text body;
} svg_canvas;

static rp_text *body_of(rp_canvas *canvas)
{
    return &((svg_canvas *)canvas)->body;
}

static void end_shape(rp_text *body, rp_fill fill)
{
    rp_text_printf(body, " fill=\"#%06x\"", (unsigned)fill.rgb);
    if (fill.opacity < 1)
        rp_text_printf(body, " fill-opacity=\"%s\"", rp_decimal(fill.opacity, 2).text);
    rp_text_add(body, "/>\n");
}

static void add_box(rp_canvas *canvas, rp_pixel_box box, rp_fill fill)
{
    rp_text_printf(body_of(canvas), "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"", box.left, box.top,
                   box.right - box.left, box.bottom - box.top);
    end_shape(body_of(canvas), fill);
}

/* One outline for columns that touch, so that no seams show between them when the picture is scaled. */
static void add_outline(rp_text *body, const rp_pixel_column *columns, int first, int end)
{
    rp_text_printf(body, "M%d %s", first, rp_decimal(columns[first].bottom, 1).text);
    for (int x = first; x < end; x++)
        rp_text_printf(body, "V%sh1", rp_decimal(columns[x].top, 1).text);
    for (int x = end - 1; x >= first; x--)
        rp_text_printf(body, "V%sh-1", rp_decimal(columns[x].bottom, 1).text);
    rp_text_add_char(body, 'z');
}

static void add_columns(rp_canvas *canvas, const rp_pixel_column *columns, rp_fill fill)
{
    rp_text *body = body_of(canvas);
    rp_text_add(body, "<path d=\"");
    for (int x = 0; x < canvas->width; x++) {
        int first = x;
        while (x < canvas->width && columns[x].top < columns[x].bottom)
            x++;
        if (x > first)
            add_outline(body, columns, first, x);
    }
    rp_text_add_char(body, '"');
    end_shape(body, fill);
}

static void add_convex(rp_canvas *canvas, const rp_pixel_point *corners, size_t count, rp_fill fill)
{
    rp_text *body = body_of(canvas);
    rp_text_add(body, "<polygon points=\"");
    for (size_t i = 0; i < count; i++)
        rp_text_printf(body, "%s%s,%s", i > 0 ? " " : "", rp_decimal(corners[i].x, 1).text,
                       rp_decimal(corners[i].y, 1).text);
    rp_text_add_char(body, '"');
    end_shape(body, fill);
}

static void add_text(rp_canvas *canvas, int x, int baseline, int size, uint32_t rgb, const char *string)
{
    rp_text *body = body_of(canvas);
    rp_text_printf(body, "<text x=\"%d\" y=\"%d\" font-size=\"%d\" fill=\"#%06x\">", x, baseline, size,
                   (unsigned)rgb);
    rp_escape_xml(body, string);
    rp_text_add(body, "</text>\n");
}

static bool finish(rp_canvas *canvas, rp_text *bytes, rp_error *err)
{
    rp_text_printf(
        bytes,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\""
        " font-family=\"DejaVu Sans Mono, Menlo, monospace\" xml:space=\"preserve\">\n",
        canvas->width, canvas->height, canvas->width, canvas->height);
    rp_text_add(bytes, rp_text_string(body_of(canvas)));
    rp_text_add(bytes, "</svg>\n");
    return rp_text_ok(body_of(canvas), err) && rp_text_ok(bytes, err);
}

static void release(rp_canvas *canvas)
{
    rp_text_clear(body_of(canvas));
    free(canvas);
}

rp_canvas *rp_svg_new(int width, int height, rp_error *err)
{
    svg_canvas *canvas = rp_alloc(1, sizeof *canvas, err);
    if (!canvas)
        return NULL;
    canvas->base = (rp_canvas){width, height, add_box, add_columns, add_convex, add_text, finish, release};
    return &canvas->base;
}
