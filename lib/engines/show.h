/* show.h - a level as the scene's show, for rp-play and the web page. */
#ifndef RP_ENGINES_SHOW_H
#define RP_ENGINES_SHOW_H

#include "fight/fight.h"
#include "scene/show.h"

/* Loads the bosses' models. The course's pieces must point to its level's events. *lacks_debris tells whether
 * something breaks while the level's `fracture` is absent or stale. Clear the show, even on failure. */
bool rp_show_build(rp_show *show, const rp_course *course, bool *lacks_debris, rp_error *err);

/* The fight alone, which it borrows for the call, and with no vertices or textures. *show starts zeroed. */
bool rp_show_stage_fight(rp_show *show, const rp_course *course, const rp_fight *fight, bool *lacks_debris,
                         rp_error *err);

/* The steps for one body, in this order. Their results live in the show. */
bool rp_rig_build(rp_show *show, rp_show_rig *rig, const rp_body *body, rp_error *err);
bool rp_likeness_build(rp_show *show, rp_show_body *shown, const rp_body *body, rp_error *err);

/* The joint that a part mostly follows, and those that one of its points does. */
uint32_t rp_rig_joint_of(const rp_show_rig *rig, const rp_body *body, size_t part);
rp_skin rp_rig_skin(const rp_show_rig *rig, const rp_body *body, size_t part, size_t point);

static inline rp_show_point rp_show_point_of(rp_vec3 v)
{
    return (rp_show_point){(float)v.x, (float)v.y, (float)v.z};
}

static inline rp_show_pose rp_show_pose_of(rp_transform pose)
{
    rp_quat q = pose.rotation;
    return (rp_show_pose){rp_show_point_of(pose.position), {(float)q.x, (float)q.y, (float)q.z, (float)q.w}};
}

#define RP_LACKS_DEBRIS \
    "the fight is not baked as it now is, so no debris will fly: pass it through rp-fracture"

#endif
