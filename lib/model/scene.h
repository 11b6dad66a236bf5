/* scene.h - write meshes, and their motion, as OBJ or GLB. */
#ifndef RP_MODEL_SCENE_H
#define RP_MODEL_SCENE_H

#include "model/glb.h"
#include "model/mass.h"
#include "model/trajectory.h"

/* It borrows all that it points to. */
typedef struct rp_scene_object {
    const char *name;
    const rp_mesh *mesh; /* in the scene's axes, where it stands before it moves; may be empty */
    rp_vec3 pivot;       /* the point of it that a track carries, such as its centre of mass */
    const rp_trajectory
        *track; /* or NULL; the object waits at the first pose until the track starts, at 0 or later */
    const rp_mass *mass; /* or NULL; noted in the file for engines */
} rp_scene_object;

typedef struct rp_scene {
    const rp_scene_object *objects;
    size_t count;
    const rp_model
        *look; /* whose materials the triangles name; with NULL only RP_MESH_INSIDE is told apart */
    rp_up up;
    double units_per_metre;
    const rp_material *inside; /* of cut faces; NULL is brown */
} rp_scene;

/* No writer flushes or checks the stream: rp_output_commit does. */

/* An object each, in the scene's own axes and units, without the motion. It names the model's own `mtllib`,
 * and the MTL file that goes with `obj_name`; either may be NULL. */
bool rp_scene_write_obj(const rp_scene *scene, const char *mtllib, const char *obj_name, FILE *stream,
                        rp_error *err);
/* Is handed a file whose name is the OBJ file's, and then `ending`. */
typedef bool rp_file_taker(const void *context, const char *ending, const rp_text *bytes, rp_error *err);
/* Defines the materials that the model's own mtllib does not, with their textures. The scene has a look. */
bool rp_scene_write_mtl(const rp_scene *scene, const char *obj_name, rp_file_taker *take, const void *context,
                        rp_error *err);
/* Each appends a name as OBJ and MTL files have it. */
void rp_obj_add_name(rp_text *text, const char *name);
void rp_obj_add_material_name(rp_text *text, const rp_scene *scene, uint32_t material);

/* A node each, in metres with Y up, and one animation of all the tracks. */
bool rp_scene_write_glb(const rp_scene *scene, FILE *stream, rp_error *err);

/* A table of the objects, which must all have masses, beside the whole that they were cut from. */
bool rp_scene_report_text(const rp_scene *scene, const rp_mass *whole, FILE *stream, rp_error *err);
bool rp_scene_report_json(const rp_scene *scene, const rp_mass *whole, FILE *stream, rp_error *err);

/* Writes the text, and clears it. */
bool rp_report_write(rp_text *text, FILE *stream, rp_error *err);
/* Appends the JSON members "mass", "volume", "centre" and "inertia", without braces. */
void rp_mass_write(rp_text *text, const rp_mass *mass);
/* Appends a JSON array, to 9 significant digits. */
void rp_vec3_write(rp_text *text, rp_vec3 vector);

#endif
