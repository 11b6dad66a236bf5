/* placing.h - changes to an event that the readers share. Private. */
#ifndef RP_CHARTS_PLACING_H
#define RP_CHARTS_PLACING_H

#include "level/position.h"

/* The anchor of a new event whose place was given in this coordinate. */
rp_anchor rp_usual_anchor(const rp_level *level, const char *type, rp_anchor coordinate);
/* Anchors the event and puts its start at `start`, in any coordinate. It keeps its length. */
bool rp_event_move_to(const rp_level *level, rp_event *event, rp_anchor anchor, rp_position start,
                      rp_error *err);
/* An end at the start is no end, but for a hold. */
bool rp_event_end_at(const rp_level *level, rp_event *event, rp_position end, rp_error *err);
/* Moves both ends to the nearest lines of the grid and anchors it to the beat. It keeps some length. */
bool rp_event_snap(const rp_level *level, rp_event *event, double step_beats, rp_error *err);
/* Sets a member of its `props`. Takes `value`, even on failure. */
bool rp_event_set_prop(rp_event *event, const char *name, rp_value *value, rp_error *err);
bool rp_beat_is_on_grid(const rp_tempo_map *tempo, double beat);

#endif
