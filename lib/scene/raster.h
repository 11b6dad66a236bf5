/* raster.h - textured triangles with depth, made into a sprite of the picture.
 * It is done here because neither SDL's renderer nor a page's 2D canvas has a depth buffer. */
#ifndef RP_SCENE_RASTER_H
#define RP_SCENE_RASTER_H

#include "scene/picture.h"

#define RP_RASTER_MAX_FACETS 16384
#define RP_RASTER_MAX_SIDE 512 /* a larger sprite is made coarser */

typedef struct rp_texture {
    uint32_t width, height;
    struct {
        uint8_t *items; /* rows from the top, of red, green, blue and opacity; under half opaque is a hole */
        size_t count;
    } bytes;
} rp_texture;

typedef struct rp_facet_corner {
    float x, y;  /* in the picture */
    float depth; /* further is more */
    float u, v;  /* from the texture's top left; it repeats after 1 */
    float light; /* a factor of the colour */
} rp_facet_corner;

typedef struct rp_facet {
    rp_facet_corner corners[3];
    const rp_texture *texture; /* or NULL */
    rp_ink ink;                /* a factor of the texture */
    bool is_back;              /* it is seen from behind, so most likely hidden, and is drawn last */
    rp_ink tint;               /* laid over the result, by its opacity */
} rp_facet;

/* Starts zeroed. Large: keep it off the stack. */
typedef struct rp_raster {
    size_t count;
    rp_facet facets[RP_RASTER_MAX_FACETS];
    float depths[RP_RASTER_MAX_SIDE * RP_RASTER_MAX_SIDE];
} rp_raster;

/* Facets may face either way. Those past the limit are left out. */
void rp_raster_add(rp_raster *raster, const rp_facet *facet);
/* Adds the facets so far to the picture, as one sprite, and forgets them. */
void rp_raster_flush(rp_raster *raster, rp_picture *picture, double opacity);

#endif
