/* solid.h - a closed mesh, as the lumps that would fall apart if it were picked up. */
#ifndef RP_MODEL_SOLID_H
#define RP_MODEL_SOLID_H

#include "model/mass.h"

/* One outer surface and those of the cavities in it. */
typedef struct rp_lump {
    rp_mesh mesh;
    rp_mass mass; /* at density 1 */
} rp_lump;

typedef struct rp_lumps {
    rp_lump *items;
    size_t count, capacity;
} rp_lumps;

/* Appends the lumps of a closed mesh. A surface that faces inwards and lies in no other one becomes a lump
 * of negative volume. */
bool rp_lumps_split(rp_lumps *lumps, const rp_mesh *mesh, rp_mesh_picker *picker, rp_error *err);
void rp_lumps_clear(rp_lumps *lumps);

/* Lumps may overlap; where they do, the volume counts twice. */
typedef struct rp_solid {
    rp_lumps lumps;     /* one or more, each facing outwards */
    rp_mesh mesh;       /* all of them */
    rp_mass mass;       /* of all of them, at density 1 */
    size_t sheet_count; /* closed surfaces that enclose nothing, and were left out */
} rp_solid;

/* Welds a copy of the mesh, turns outwards what is wholly inside out, and leaves out surfaces that enclose
 * nothing. Fails, saying where, if the mesh is open. On failure *out is zeroed. */
bool rp_solid_make(rp_solid *out, const rp_mesh *mesh, rp_error *err);
void rp_solid_clear(rp_solid *solid);

#endif
