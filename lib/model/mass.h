/* mass.h - volume, centre of mass and inertia, in whatever unit of length the caller uses. */
#ifndef RP_MODEL_MASS_H
#define RP_MODEL_MASS_H

#include "model/mesh.h"

typedef struct rp_mass {
    double volume;
    double mass;
    rp_vec3 centre;
    rp_mat3 inertia; /* about the centre; mass times length squared */
} rp_mass;

/* A closed mesh at density 1, so that mass equals volume; both are negative if it is inside out.
 * The answer for an open mesh means nothing: see rp_solid_make. */
rp_mass rp_mass_of_mesh(const rp_mesh *mesh);
/* Any triangles, as plates of this thickness at density 1. */
rp_mass rp_mass_of_sheets(const rp_mesh *mesh, double thickness);
/* A box at density 1. */
rp_mass rp_mass_of_box(rp_box box);
/* The same shape at the density that gives it this mass. */
rp_mass rp_mass_weighing(rp_mass shape, double mass);
/* The same body in other axes and units. The map turns and scales evenly. */
rp_mass rp_mass_mapped(rp_mass mass, rp_affine map);
/* Two bodies joined rigidly. A zeroed rp_mass adds nothing. */
rp_mass rp_mass_join(rp_mass a, rp_mass b);

#endif
