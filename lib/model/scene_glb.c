/* scene_glb.c - rigid objects and their tracks as a GLB file. */
#include "base/memory.h"
#include "model/scene.h"

static bool add_track(rp_glb *glb, uint32_t node, const rp_trajectory *track, rp_affine to_gltf, rp_up up,
                      rp_error *err)
{
    size_t count = track->count;
    float *times_s = rp_alloc(count, 8 * sizeof *times_s, err);
    if (!times_s)
        return false;
    float *positions = times_s + count, *rotations = positions + 3 * count;
    for (size_t i = 0; i < count; i++) {
        rp_quat q = rp_quat_unit(track->poses[i].rotation);
        rp_vec3 position = rp_affine_apply(to_gltf, track->poses[i].position);
        rp_vec3 axis = rp_affine_apply(rp_affine_upright(up, RP_UP_Y, 1), (rp_vec3){q.x, q.y, q.z});
        times_s[i] = (float)(track->start_s + (double)i / track->fps);
        for (int j = 0; j < 3; j++) {
            positions[3 * i + j] = (float)rp_vec3_at(position, j);
            rotations[4 * i + j] = (float)rp_vec3_at(axis, j);
        }
        rotations[4 * i + 3] = (float)q.w;
    }
    uint32_t times = rp_glb_add_keys(glb, times_s, count, 1);
    rp_glb_add_channel(
        glb, (rp_channel){node, RP_TRANSLATION, RP_LINEAR, times, rp_glb_add_keys(glb, positions, count, 3)});
    rp_glb_add_channel(
        glb, (rp_channel){node, RP_ROTATION, RP_LINEAR, times, rp_glb_add_keys(glb, rotations, count, 4)});
    free(times_s);
    return true;
}

static bool add_object(rp_glb *glb, const rp_scene *scene, const rp_scene_object *object, rp_error *err)
{
    rp_affine to_gltf = rp_affine_upright(scene->up, RP_UP_Y, 1 / scene->units_per_metre);
    rp_glb_node node = RP_GLB_NODE(object->name);
    rp_text extras = {0};
    node.place.translation = rp_affine_apply(to_gltf, object->pivot);
    if (object->mesh->triangle_count > 0)
        node.mesh = rp_glb_add_mesh(
            glb, &(rp_glb_mesh){object->mesh, object->pivot, to_gltf, scene->look, .inside = scene->inside});
    if (object->mass) {
        rp_mass mass = rp_mass_mapped(*object->mass, to_gltf);
        rp_mass_write(&extras, &mass);
        node.extras = extras.bytes;
    }
    uint32_t index = rp_glb_add_node(glb, &node);
    bool ok = rp_text_ok(&extras, err);
    rp_text_clear(&extras);
    return ok && (!object->track || object->track->count == 0 ||
                  add_track(glb, index, object->track, to_gltf, scene->up, err));
}

bool rp_scene_write_glb(const rp_scene *scene, FILE *stream, rp_error *err)
{
    rp_glb *glb = rp_glb_new(err);
    bool ok = glb != NULL;
    for (size_t i = 0; ok && i < scene->count; i++)
        ok = add_object(glb, scene, &scene->objects[i], err);
    if (ok)
        rp_glb_end_clip(glb, "debris");
    ok = ok && rp_glb_write(glb, stream, err);
    rp_glb_free(glb);
    return ok;
}
