/* solid.h - any mesh, as the lumps that would fall apart if it were picked up, and its sheets. */
#ifndef RP_MODEL_SOLID_H
#define RP_MODEL_SOLID_H

#include "model/mass.h"

/* One outer surface and those of the cavities in it. */
typedef struct rp_lump {
    rp_mesh mesh;
    rp_mass mass;       /* at density 1 */
    size_t sheet_count; /* of a shard: how many of its triangles are those of sheets, which it carries */
} rp_lump;

typedef struct rp_lumps {
    rp_lump *items;
    size_t count, capacity;
} rp_lumps;

/* Appends the lumps of a closed mesh. A surface that faces inwards and lies in no other one becomes a lump
 * of negative volume. */
bool rp_lumps_split(rp_lumps *lumps, const rp_mesh *mesh, rp_mesh_picker *picker, rp_error *err);
/* The same, but a lump for every connected surface, which may be open. */
bool rp_lumps_add_surfaces(rp_lumps *lumps, const rp_mesh *mesh, rp_mesh_picker *picker, rp_error *err);
void rp_lumps_clear(rp_lumps *lumps);

/* A model as matter: the union of its shells, with their holes closed. */
typedef struct rp_solid {
    rp_lumps lumps;         /* each closed and facing outwards; they do not overlap; there may be none */
    rp_mesh mesh;           /* all of them */
    rp_mesh sheets;         /* faces that bound no solid, such as leaves and capes */
    double sheet_thickness; /* 0, unless the sheets are most of the model and so must weigh something */
    rp_mass mass;           /* of it all, at density 1; never 0 */
    bool is_watertight;     /* the mesh had no holes and no sheets */
} rp_solid;

/* Takes any triangles: open, overlapping, or facing the wrong way. The outside looks as it did.
 * On failure *out is zeroed. */
bool rp_solid_make(rp_solid *out, const rp_mesh *mesh, rp_error *err);
/* The same, told for each of the mesh's materials whether it can be seen through. What lies behind one that
 * can is kept. */
bool rp_solid_make_with_clear(rp_solid *out, const rp_mesh *mesh, const bool *is_clear, rp_error *err);
/* The box around the lumps and the sheets. */
rp_box rp_solid_bounds(const rp_solid *solid);
void rp_solid_clear(rp_solid *solid);

/* The mass of the solid that any triangles make. */
bool rp_mass_of_soup(rp_mass *out, const rp_mesh *mesh, rp_error *err);

#endif
