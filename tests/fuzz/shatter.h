/* shatter.h - take whatever a model's reader accepts through to written shards, which must be closed. */
#ifndef RP_TESTS_FUZZ_SHATTER_H
#define RP_TESTS_FUZZ_SHATTER_H

#include "fuzz.h"
#include "model/edges.h"
#include "model/scene.h"
#include "shatter/shatter.h"

#include <stdlib.h>

static inline void rp_fuzz_check_shard(const rp_lump *shard, const rp_model *model)
{
    rp_error err = {0};
    size_t count = 3 * shard->mesh.triangle_count;
    rp_half_edge *sides = rp_half_edges_sorted(&shard->mesh, &err);
    for (size_t first = 0, run, rising; sides && shard->sheet_count == 0 && first < count; first += run) {
        run = rp_half_edges_of_edge(sides, count, first, &rising);
        if (run != 2 * rising)
            abort();
    }
    free(sides);

    rp_scene_object object = {"shard", &shard->mesh, shard->mass.centre, NULL, &shard->mass};
    rp_scene scene = {&object, 1, model, RP_UP_Y, 1, NULL};
    FILE *nowhere = fopen("/dev/null", "w");
    if (!nowhere || !rp_scene_write_obj(&scene, model->material_file, NULL, nowhere, &err) ||
        !rp_scene_write_glb(&scene, nowhere, &err))
        abort();
    fclose(nowhere);
}

static inline void rp_fuzz_shatter(const rp_model *model, size_t variety)
{
    rp_error err = {0};
    rp_mesh mesh = {0};
    rp_solid solid = {0};
    rp_lumps shards = {0};
    rp_shatter_config config = {.count = 1 + variety % 7, .seed = variety, .focus = variety % 2 ? 0.5 : 0};
    if (rp_model_merge(&mesh, model, RP_AFFINE_IDENTITY, &err) && rp_solid_make(&solid, &mesh, &err))
        rp_shatter(&shards, &solid, &config, &err);
    for (size_t i = 0; i < shards.count; i++)
        rp_fuzz_check_shard(&shards.items[i], model);
    rp_lumps_clear(&shards);
    rp_solid_clear(&solid);
    rp_mesh_clear(&mesh);
}

#endif
