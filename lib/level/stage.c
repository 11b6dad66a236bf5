#include "level/stage.h"

#include "base/memory.h"
#include "level/ids.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static bool lay_ground(rp_stage *stage, rp_error *err)
{
    const rp_course *course = &stage->course;
    rp_slab slab = {.to_s = course->start_s};
    if (course->rises.count > 0)
        slab.to_s = fmin(slab.to_s, course->pieces.items[course->rises.items[0]].time_s);
    while (rp_course_next_slab(course, &slab, course->end_s)) {
        rp_rect box = {rp_course_x(course, slab.from_s), rp_course_x(course, slab.to_s),
                       course->lowest_z - RP_SOIL_DEPTH, slab.z};
        if (!RP_APPEND(&stage->ground, box, err))
            return false;
    }
    return true;
}

/* Unreal ignores case and reserves "none"; the two prefixes are those of names that we make up. */
static bool suits_engines(const char *id, size_t room)
{
    return isalnum((unsigned char)*id) && strlen(id) < room &&
           !id[strspn(id, "abcdefghijklmnopqrstuvwxyz0123456789_-")] && strcmp(id, "none") != 0 &&
           strncmp(id, "event_", strlen("event_")) != 0 && strncmp(id, "ground_", strlen("ground_")) != 0;
}

static bool make_bodies(rp_stage *stage, const rp_events *events, rp_error *err)
{
    const rp_course *course = &stage->course;
    rp_index ids;
    stage->bodies =
        rp_events_index(&ids, events, err) ? rp_alloc(events->count + 1, sizeof *stage->bodies, err) : NULL;
    stage->body_count = stage->bodies ? events->count : 0;
    for (size_t i = 0; i < stage->body_count; i++) {
        const rp_piece *piece = &course->pieces.items[i];
        const rp_event *event = piece->event;
        rp_stage_body *body = &stage->bodies[piece->order];
        *body = (rp_stage_body){.piece = piece, .box = rp_piece_box(course, piece)};
        bool is_repeated = rp_events_lookup(events, &ids, event->id) != event;
        if (is_repeated && !stage->repeated_id)
            stage->repeated_id = event->id;
        if (!is_repeated && suits_engines(event->id, sizeof body->name))
            snprintf(body->name, sizeof body->name, "%s", event->id);
        else
            snprintf(body->name, sizeof body->name, "Event_%zu", piece->order + 1);
    }
    rp_index_clear(&ids);
    return stage->bodies != NULL;
}

bool rp_stage_build(rp_stage *stage, const rp_level *level, rp_error *err)
{
    *stage = (rp_stage){0};
    return rp_course_build_whole(&stage->course, level, err) && lay_ground(stage, err) &&
           make_bodies(stage, &level->events, err);
}

void rp_stage_clear(rp_stage *stage)
{
    rp_course_clear(&stage->course);
    free(stage->ground.items);
    free(stage->bodies);
    *stage = (rp_stage){0};
}
