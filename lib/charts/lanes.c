/* lanes.c - lays the events that a player presses into the columns of a rhythm game. */
#include "base/memory.h"
#include "charts/writer.h"

static int free_lane(const int64_t *busy_until, int width, const rp_lane_note *note)
{
    for (int lane = note->color; lane >= 0 && lane < width; lane += RP_COLOR_COUNT)
        if (busy_until[lane] < note->step)
            return lane;
    for (int lane = width - 1; lane >= 0; lane--)
        if (busy_until[lane] < note->step)
            return lane;
    return -1;
}

/* Returns how many notes are not in a lane of their colour. Those in none get the lane -1. */
static size_t assign(rp_lane_notes *lanes, int width)
{
    int64_t busy_until[RP_MAX_LANES];
    for (int lane = 0; lane < RP_MAX_LANES; lane++)
        busy_until[lane] = INT64_MIN;
    size_t misplaced = 0;
    lanes->width = width;
    for (size_t i = 0; i < lanes->count; i++) {
        rp_lane_note *note = &lanes->items[i];
        note->lane = free_lane(busy_until, width, note);
        if (note->lane >= 0)
            busy_until[note->lane] = note->end_step;
        misplaced += note->lane < 0 || (note->color >= 0 && note->lane % RP_COLOR_COUNT != note->color);
    }
    return misplaced;
}

static void arrange(rp_lane_notes *lanes, rp_remarks *remarks)
{
    if (!assign(lanes, RP_COLOR_COUNT))
        return;
    size_t misplaced = assign(lanes, RP_MAX_LANES), kept = 0;
    for (size_t i = 0; i < lanes->count; i++)
        if (lanes->items[i].lane >= 0)
            lanes->items[kept++] = lanes->items[i];
    size_t lost = lanes->count - kept;
    lanes->count = kept;
    rp_remarks_add(remarks, "wrote %d columns, because notes overlap in %d", RP_MAX_LANES, RP_COLOR_COUNT);
    rp_remarks_count(remarks, "changed the colour of", misplaced - lost, "note", "to find a free column");
    rp_remarks_count(remarks, "left out", lost, "note", "with no free column");
}

bool rp_lanes_lay(rp_lane_notes *lanes, rp_export *export, rp_step_finder *step_at, void *context,
                  rp_error *err)
{
    *lanes = (rp_lane_notes){0};
    size_t moves = 0, short_holds = 0;
    for (size_t i = 0; i < export->level->events.count; i++) {
        const rp_event *event = &export->level->events.items[i];
        if (!rp_kind_is_played(event->kind))
            continue;
        rp_lane_note note = {.step = step_at(context, event->at.time_s),
                             .color = rp_caption_of(export->level, event).color};
        note.end_step =
            rp_kind_is_held(event->kind) ? step_at(context, rp_event_end_time_s(event)) : note.step;
        /* Steps must not go back, whatever the rounding did. */
        if (lanes->count && note.step < lanes->items[lanes->count - 1].step)
            note.step = lanes->items[lanes->count - 1].step;
        if (note.end_step < note.step)
            note.end_step = note.step;
        moves += note.color < 0;
        short_holds += rp_kind_is_held(event->kind) && note.end_step == note.step;
        if (!RP_APPEND(lanes, note, err))
            return false;
    }
    rp_remarks_count(&export->remarks, "wrote plain notes for", moves, "event",
                     "with no colour, such as gaps");
    rp_remarks_count(&export->remarks, "wrote plain taps for", short_holds, "hold",
                     "too short for the format");
    arrange(lanes, &export->remarks);
    return true;
}
