#include "scene/scene.h"

#include "scene/art.h"

#include <math.h>
#include <stdlib.h>

#define STRIDE_HZ 3.0
#define SQUASH_S 0.14
#define HURT_S 0.35

bool rp_scene_open(rp_scene *scene, const rp_show *show, const rp_course *course, const rp_run *run)
{
    *scene = (rp_scene){.show = show, .run = run, .status_scale = 1, .battle = rp_battle_new(show, course)};
    size_t seen[RP_KIND_UNKNOWN + 1] = {0};
    for (size_t i = 0; i < course->pieces.count; i++) {
        const rp_piece *piece = &course->pieces.items[i];
        if (seen[piece->kind]++ < RP_HINTS_PER_KIND)
            scene->last_hinted[piece->kind] = i;
        scene->kinds |= 1u << piece->kind;
        scene->colors |= (unsigned)rp_kind_has_color(piece->kind) << piece->color;
    }
    rp_scene_rewind(scene);
    return scene->battle != NULL;
}

void rp_scene_close(rp_scene *scene)
{
    free(scene->battle);
    scene->battle = NULL;
}

void rp_scene_rewind(rp_scene *scene)
{
    rp_effects_reset(&scene->effects);
    scene->first_visible = 0;
}

/* A step on each half beat, where that makes a likely pace. */
static double strides_at(const rp_tempo_map *tempo, double time_s)
{
    if (tempo->count == 0)
        return time_s * STRIDE_HZ;
    double beat = rp_tempo_beat(tempo, time_s);
    return beat * exp2(round(log2(STRIDE_HZ * 60 / rp_tempo_segment_at(tempo, beat)->bpm) - 0.2));
}

static void draw_runner(const rp_effects *fx, const rp_view *view, rp_pose pose)
{
    const rp_stance *stance = &view->run->stance;
    rp_gait gait = {.strides = strides_at(&view->course->tempo, pose.time_s),
                    .hurt = rp_view_life_left(view, fx->hurt_s, HURT_S),
                    .time_s = view->motion_s};
    double flown =
        (pose.time_s - rp_us_to_s(stance->takeoff_us)) / rp_us_to_s(stance->landing_us - stance->takeoff_us);
    if (stance->jumping && !view->is_calm) {
        gait.rise = rp_within(1 - 2 * flown, -1, 1);
        gait.squash = -rp_view_life_left(view, fx->took_off_s, SQUASH_S);
        double turn =
            fx->leap && rp_kind_is(fx->leap->kind, RP_JUDGING_SPRING) ? rp_within(2 * flown - 0.5, 0, 1) : 0;
        gait.somersault = turn * turn * (3 - 2 * turn);
    } else if (!view->is_calm) {
        gait.squash = rp_view_life_left(view, fx->landed_s, SQUASH_S);
    }
    rp_art_runner(rp_view_pen(view, pose.x, pose.z), pose, gait);
}

void rp_scene_draw(rp_scene *scene, rp_picture *picture, rp_pose pose, const rp_status *status)
{
    rp_view view = rp_view_of(picture, scene->run, scene->show, pose, scene->is_calm);
    rp_battle_update(scene->battle, &view);
    rp_backdrop_draw(&view);
    rp_ground_draw(&view);
    rp_battle_draw(scene->battle, &view);
    if (!status)
        return;
    rp_pieces_draw(scene, &view);
    draw_runner(&scene->effects, &view, pose);
    rp_effects_draw(&scene->effects, &view, pose);
    rp_status_draw(scene, &view, pose, status);
}
