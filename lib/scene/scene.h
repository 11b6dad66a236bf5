/* scene.h - what the player sees of a run. rp-play and the web page both paint this. */
#ifndef RP_SCENE_SCENE_H
#define RP_SCENE_SCENE_H

#include "scene/battle.h"
#include "scene/effects.h"

/* What the player holds, for the names of its buttons. */
typedef enum rp_device { RP_DEVICE_KEYBOARD, RP_DEVICE_GAMEPAD, RP_DEVICE_TOUCH } rp_device;

enum { RP_HINTS_PER_KIND = 3 };

typedef struct rp_scene {
    const rp_show *show; /* borrowed, like the run */
    const rp_run *run;
    /* The caller may change these at any time. */
    bool is_calm; /* reduced motion */
    rp_device device;
    double status_scale; /* more than 1 on a small screen */

    rp_battle *battle;
    rp_effects effects;
    size_t first_visible;
    size_t last_hinted[RP_KIND_UNKNOWN + 1]; /* the first few pieces of each kind show their button */
    unsigned kinds, colors;                  /* a bit for each that the course has */
} rp_scene;

/* The run need not have started. False for want of memory. */
bool rp_scene_open(rp_scene *scene, const rp_show *show, const rp_course *course, const rp_run *run);
/* Harmless on a zeroed scene. */
void rp_scene_close(rp_scene *scene);
/* Call it when the run starts, and whenever its time goes back. Pass all its news to rp_effects_hear. */
void rp_scene_rewind(rp_scene *scene);

/* What is written over the world. */
typedef struct rp_status {
    const char *mode;  /* such as "Auto", or "" */
    double count_in_s; /* how long until the player is on */
} rp_status;

/* The pose's time is the moment to show. With no status, it is only the scenery, for behind a menu. */
void rp_scene_draw(rp_scene *scene, rp_picture *picture, rp_pose pose, const rp_status *status);

/* The name of a control's button, or NULL if the device has none. */
const char *rp_button_name(rp_device device, rp_control control);

/* A line of a start screen. */
typedef struct rp_legend {
    const char *advice; /* NULL if the kind needs none */
    rp_control control;
} rp_legend;

rp_legend rp_legend_of(rp_kind kind, rp_device device);
/* It fits a square of 100 about the origin. */
void rp_legend_draw(rp_pen pen, rp_kind kind);

/* The runner, as large. */
void rp_mascot_draw(rp_pen pen);

/* For scene.c: the things that stand along the course, and the figures over the world. */
void rp_pieces_draw(rp_scene *scene, const rp_view *view);
void rp_status_draw(const rp_scene *scene, const rp_view *view, rp_pose pose, const rp_status *status);

#endif
