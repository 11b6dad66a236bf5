/* trajectory.c - poses over time. */
#include "model/trajectory.h"

#include <stdlib.h>

rp_transform rp_transform_between(rp_transform a, rp_transform b, double t)
{
    return (rp_transform){rp_vec3_lerp(a.position, b.position, t), rp_quat_slerp(a.rotation, b.rotation, t)};
}

rp_transform rp_trajectory_at(const rp_trajectory *track, double age_s)
{
    double frame = fmax(0, age_s * track->fps);
    if (frame >= (double)track->count - 1)
        return track->poses[track->count - 1];
    return rp_transform_between(track->poses[(size_t)frame], track->poses[(size_t)frame + 1],
                                frame - floor(frame));
}

void rp_trajectory_clear(rp_trajectory *track)
{
    free(track->poses);
    *track = (rp_trajectory){0};
}

void rp_trajectories_free(rp_trajectory *tracks, size_t count)
{
    for (size_t i = 0; tracks && i < count; i++)
        rp_trajectory_clear(&tracks[i]);
    free(tracks);
}
