/* assimp.h - have the Open Asset Import Library read bytes that we hold. It is let open no file. */
#ifndef RP_MODEL_ASSIMP_H
#define RP_MODEL_ASSIMP_H

#include "model/readers.h"

#include <assimp/scene.h>

#define RP_ASSIMP_COMPANION "companion" /* the name by which a file finds the second bytes */

typedef struct rp_assimp {
    void *library;
    const struct aiScene *scene; /* in triangles, lines and points */
} rp_assimp;

/* `format` is an extension, such as "fbx". Close *assimp afterwards, even on failure. */
bool rp_assimp_open(rp_assimp *assimp, const char *format, rp_bytes file, rp_bytes companion, rp_error *err);
void rp_assimp_close(rp_assimp *assimp);
/* Describes a material of the model from one of the scene's. Its textures are named from `subfolder`, which
 * is "" or ends in a slash. */
bool rp_assimp_material(rp_material *material, const rp_assimp *assimp, const struct aiMaterial *source,
                        const char *subfolder, rp_reading *reading, rp_error *err);
struct aiString rp_assimp_material_name(const rp_assimp *assimp, const struct aiMaterial *source);

#endif
