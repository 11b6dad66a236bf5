/* picture.h - one frame, as a list of shapes for a window or a web page to paint in order.
 * The origin is the top left. engines/page/painter.js reads these structs from memory. */
#ifndef RP_SCENE_PICTURE_H
#define RP_SCENE_PICTURE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RP_PICTURE_WIDTH 1280 /* a wide picture is at least this, by the height */
#define RP_PICTURE_HEIGHT 720
#define RP_PICTURE_NARROW_WIDTH 1060 /* of an upright one */
#define RP_SHAPE_MAX_POINTS 128
#define RP_ATLAS_SIDE 1024

typedef struct rp_xy {
    double x, y;
} rp_xy;

/* 0xRRGGBBAA, in sRGB and not premultiplied. */
typedef uint32_t rp_ink;

typedef enum rp_form {
    RP_FORM_FILL,  /* a polygon, all of which can be seen from the mean of its corners */
    RP_FORM_RIDGE, /* a skyline from left to right, filled down to the y in `size` */
    RP_FORM_LINE,  /* `width` wide, with round ends */
    RP_FORM_LOOP,  /* a closed line */
    RP_FORM_DISC,  /* of radius `size` */
    RP_FORM_RING,  /* the same, as a line */
    RP_FORM_GLOW,  /* a disc that fades: to 0.3 of its opacity halfway out, and to nothing at the rim */
    RP_FORM_TEXT,  /* one line of bold type, `size` to the em, made smaller if it would pass `width` */
    RP_FORM_SPRITE /* between two corners, the part of the atlas between two more */
} rp_form;

typedef enum rp_alignment { RP_ALIGN_LEFT, RP_ALIGN_CENTER, RP_ALIGN_RIGHT } rp_alignment;

typedef struct rp_shape {
    uint32_t form;
    rp_ink ink, lower_ink; /* a fill or a ridge shades from its top to its bottom */
    uint32_t first, count; /* of the points; text has one, half way up it */
    uint32_t text, align;  /* where its UTF-8 starts */
    float size, width;
} rp_shape;

/* Large: keep it off the stack. What does not fit is left out. */
typedef struct rp_picture {
    rp_xy size;
    double pixels_per_unit;
    size_t shape_count, point_count, text_length;
    rp_shape shapes[16384];
    float points[131072][2];
    char text[32768];
    struct {
        int width, height; /* of what is in use */
        int shelf_x, shelf_y;
        uint8_t pixels[RP_ATLAS_SIDE][RP_ATLAS_SIDE][4];
    } atlas;
} rp_picture;

/* Empties it, for a screen of so many pixels. */
void rp_picture_begin(rp_picture *picture, double width, double height);
/* The shape's `first` is filled in. */
void rp_picture_add(rp_picture *picture, rp_shape shape, const rp_xy *points);
void rp_picture_add_text(rp_picture *picture, rp_shape shape, rp_xy at, const char *text);

rp_ink rp_ink_faded(rp_ink ink, double opacity);
rp_ink rp_ink_blend(rp_ink from, rp_ink to, double amount);

/* NaN gives `least`. */
static inline double rp_within(double value, double least, double most)
{
    return value > least ? (value < most ? value : most) : least;
}

#endif
