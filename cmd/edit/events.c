/* Commands that add and change events. */
#include "edit/commands.h"

#include "document/settings.h"
#include "edit/dialog.h"
#include "edit/grid.h"
#include "edit/select.h"
#include "generate/generate.h"

#include <string.h>

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static bool is_taken(const rp_level *level, const char *type, double time_s)
{
    const rp_events *events = &level->events;
    for (size_t i = rp_events_first_from(events, time_s);
         i < events->count && events->items[i].at.time_s == time_s; i++)
        if (strcmp(events->items[i].type, type) == 0)
            return true;
    return false;
}

static bool place(rp_editor *editor, const char *type, const rp_value *members, rp_error *err)
{
    rp_level *level = &editor->level;
    rp_placement placement = rp_placement_none();
    placement.type = rp_type_spelling(level, type);
    placement.position = rp_grid_here(editor);
    placement.members = members;
    rp_kind kind = rp_type_kind(level, placement.type);
    if (rp_kind_has_color(kind) && !rp_type_default(level, placement.type, "color"))
        placement.color = rp_color_names[editor->color];

    double from_s, to_s;
    if (!rp_kind_is_instant(kind) && !rp_editor_is_playing(editor) &&
        rp_editor_range(editor, &from_s, &to_s)) {
        placement.position = rp_grid_nearest(editor, from_s);
        placement.length_beats = level->tempo.count ? rp_level_point(level, RP_ANCHOR_TIME, to_s).beat -
                                                          rp_level_point(level, RP_ANCHOR_TIME, from_s).beat
                                                    : (to_s - from_s) / RP_BEAT_WITHOUT_TEMPO_S;
    }
    rp_point point = rp_level_point(level, placement.position.coordinate, placement.position.value);
    if (is_taken(level, placement.type, point.time_s))
        return rp_fail(err, "a %s is here already", placement.type);
    rp_editor_deselect(editor);
    return rp_place_add(level, &placement, NULL, err);
}

/* A boss needs a body: the only one, or the one that the designer names. */
static bool place_with_body(rp_editor *editor, const char *type, rp_error *err)
{
    const rp_level *level = &editor->level;
    if (!level->bodies.count)
        return rp_fail(err, "the level has no bodies for a boss: see --boss in rp-place(1)");
    rp_answer answer;
    const char *name = level->bodies.items[0].name;
    if (level->bodies.count > 1) {
        if (!rp_dialog_ask(editor, "Body of the boss:", &answer))
            return true;
        name = answer.text;
    }
    if (!rp_body_form_find(level, name))
        return rp_fail(err, "the level has no body \"%s\"", name);
    rp_value *members = RP_OBJECT({"body", rp_value_of_text(name)});
    bool ok = (members || rp_fail_memory(err)) && place(editor, type, members, err);
    rp_value_free(members);
    return ok;
}

bool rp_place_kind(rp_editor *editor, int kind, rp_error *err)
{
    return rp_kind_has((rp_kind)kind, RP_MEMBER_BODY) ? place_with_body(editor, rp_kind_names[kind], err)
                                                      : place(editor, rp_kind_names[kind], NULL, err);
}

bool rp_place_declared(rp_editor *editor, int index, rp_error *err)
{
    const rp_types *types = &editor->level.types;
    for (size_t i = 0; i < types->count; i++)
        if (types->items[i].extends && index-- == 0)
            return place(editor, types->items[i].name, NULL, err);
    return rp_fail(err, "the level declares no type for this key: see --declare in rp-place(1)");
}

bool rp_place_named(rp_editor *editor, int unused, rp_error *err)
{
    (void)unused;
    rp_answer answer;
    return !rp_dialog_ask(editor, "Type to place:", &answer) || place(editor, answer.text, NULL, err);
}

static bool change_one(rp_editor *editor, const char *id, const rp_placement *placement, rp_error *err)
{
    rp_selection one = rp_selection_all();
    one.ids = &id;
    one.id_count = 1;
    size_t count;
    return rp_place_change(&editor->level, &one, placement, &count, err);
}

static bool change_targets(rp_editor *editor, const rp_placement *placement, rp_error *err)
{
    size_t count;
    return rp_editor_find_targets(editor, err) &&
           rp_place_change(&editor->level, &editor->targets, placement, &count, err);
}

bool rp_choose_color(rp_editor *editor, int color, rp_error *err)
{
    editor->color = (rp_color)color;
    for (size_t i = 0; i < editor->level.events.count; i++) {
        rp_event *event = &editor->level.events.items[i];
        if (rp_kind_has_color(event->kind) && rp_editor_is_selected(editor, event) &&
            !rp_event_set_color(event, editor->color, err))
            return false;
    }
    return true;
}

bool rp_editor_shift(rp_editor *editor, rp_position distance, rp_error *err)
{
    rp_placement placement = rp_placement_none();
    placement.shift = distance;
    return change_targets(editor, &placement, err);
}

/* The cursor goes along, so that the next press finds the same events. */
bool rp_nudge(rp_editor *editor, int direction, rp_error *err)
{
    rp_position distance = rp_grid_step(editor);
    distance.value *= direction;
    rp_point cursor = rp_level_point(&editor->level, editor->cursor.coordinate, editor->cursor.value);
    rp_position followed = {distance.coordinate, rp_point_get(cursor, distance.coordinate) + distance.value};
    editor->selected_to_nudge |= !rp_editor_has_selection(editor);
    bool ok = rp_editor_find_targets(editor, err);
    for (size_t i = 0; ok && i < editor->targets.id_count; i++)
        ok = rp_editor_pick(editor, editor->targets.ids[i],
                            err); /* or it would sweep up those that it passes */
    return ok && rp_editor_shift(editor, distance, err) &&
           (rp_editor_is_playing(editor) || rp_editor_go(editor, followed, err));
}

bool rp_stretch_length(rp_editor *editor, int direction, rp_error *err)
{
    rp_position step = rp_grid_step(editor);
    bool ok = rp_editor_find_targets(editor, err), any_lasts = false;
    for (size_t i = 0; ok && i < editor->targets.id_count; i++) {
        const rp_event *event = rp_events_find(&editor->level.events, editor->targets.ids[i]);
        if (!event->has_end)
            continue;
        rp_point end = rp_level_point(&editor->level, step.coordinate,
                                      rp_point_get(event->end, step.coordinate) + direction * step.value);
        rp_placement placement = rp_placement_none();
        placement.length_beats = editor->level.tempo.count
                                     ? end.beat - event->at.beat
                                     : (end.time_s - event->at.time_s) / RP_BEAT_WITHOUT_TEMPO_S;
        any_lasts = true;
        ok = placement.length_beats > 0
                 ? change_one(editor, event->id, &placement, err)
                 : rp_fail(err, "it cannot be a step shorter: / makes the steps finer");
    }
    return ok && (any_lasts || rp_fail(err, "nothing here has a length"));
}

/* A coin is high or not; the ground after a leap or pad moves from where it is now. */
bool rp_raise(rp_editor *editor, int direction, rp_error *err)
{
    enum { HEIGHT_STEP = 50 };
    rp_course course = {0};
    rp_index chosen = {0};
    bool ok = rp_editor_find_targets(editor, err) && rp_course_build(&course, &editor->level, err),
         any = false;
    for (size_t i = 0; ok && i < editor->targets.id_count; i++)
        ok = rp_index_put(&chosen, editor->targets.ids[i], 0, err);
    for (size_t i = 0; ok && i < course.pieces.count; i++) {
        const rp_piece *piece = &course.pieces.items[i];
        if (!rp_kind_has(piece->kind, RP_MEMBER_HEIGHT | RP_MEMBER_HIGH) || piece->by ||
            !rp_index_has(&chosen, piece->id))
            continue;
        rp_event *event = &editor->level.events.items[piece->event - editor->level.events.items];
        double height = rp_clamp(piece->end_z + direction * HEIGHT_STEP, -RP_MAX_HEIGHT, RP_MAX_HEIGHT);
        any = true;
        if (rp_kind_has(piece->kind, RP_MEMBER_HIGH))
            ok = rp_event_set_member(event, "high",
                                     rp_value_new(direction > 0 ? RP_VALUE_TRUE : RP_VALUE_FALSE), err);
        else
            ok = rp_event_set_member(event, "height", rp_value_rounded(height, 0), err);
    }
    rp_index_clear(&chosen);
    rp_course_clear(&course);
    return ok &&
           (any || rp_fail(err, "nothing here has a height: gaps, springs, enemies, pads and coins do"));
}

bool rp_set_member(rp_editor *editor, int unused, rp_error *err)
{
    (void)unused;
    rp_answer answer;
    if (!rp_dialog_ask(editor, "Set a member, as in low=true or text=Jump:", &answer))
        return true;
    rp_placement placement = rp_placement_none();
    rp_value *members = NULL;
    bool ok = rp_members_parse_setting(&members, answer.text, err);
    placement.members = members;
    ok = ok && change_targets(editor, &placement, err);
    rp_value_free(members);
    return ok;
}

bool rp_delete(rp_editor *editor, int unused, rp_error *err)
{
    (void)unused;
    size_t count;
    if (!rp_editor_find_targets(editor, err) ||
        !rp_place_remove(&editor->level, &editor->targets, &count, err))
        return false;
    rp_editor_deselect(editor);
    rp_editor_say(editor, "Deleted %zu event%s; u undoes it", count, plural(count));
    return true;
}

bool rp_generate(rp_editor *editor, int unused, rp_error *err)
{
    (void)unused;
    static const char letters[] = "enhx"; /* in the order of rp_difficulty */
    rp_auto_config config = rp_auto_defaults();
    double from_s, to_s;
    bool has_range = rp_editor_range(editor, &from_s, &to_s);
    char letter = rp_dialog_choose(editor, letters, "Generate the %s: (e)asy, (n)ormal, (h)ard or e(x)pert?",
                                   has_range ? "range" : "whole song");
    if (!letter)
        return true;
    if (has_range) {
        config.from_s = from_s;
        config.to_s = to_s;
    }
    config.difficulty = (rp_difficulty)(strchr(letters, letter) - letters);
    config.seed += editor->seed++;
    rp_auto_result result;
    if (!rp_auto_generate(&editor->level, &config, &result, err))
        return false;
    rp_editor_say(editor, "Generated %zu event%s with seed %llu; G again gives others", result.added,
                  plural(result.added), (unsigned long long)config.seed);
    return true;
}
