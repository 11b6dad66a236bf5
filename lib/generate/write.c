/* Turns a draft into events, and adds the checkpoints and cues. */
#include "generate/draft.h"

#include "base/number.h"
#include "level/mark.h"

#include <math.h>

#define LONGEST_WITHOUT_CHECKPOINT_S 30.0
#define LEAST_SWELL 0.15 /* in energy, for a flash or a climb */
#define MOVING_VELOCITY (-300)

typedef struct writer {
    rp_events *events;
    const rp_draft *draft;
    const rp_brief *brief;
    rp_anchor anchor;
    double height; /* that the last new pad led to, or NAN */
    double height_from_s;
} writer;

static double coordinate_of(const writer *w, double beat)
{
    return w->anchor == RP_ANCHOR_BEAT ? beat : rp_tempo_time_s(&w->brief->music->tempo, beat);
}

/* What the designer's type gives as a default is left to it. */
static bool set_member(const writer *w, rp_event *event, const char *key, rp_value *value, rp_error *err)
{
    if (!rp_type_default(w->brief->level, event->type, key))
        return rp_event_set_member(event, key, value, err);
    rp_value_free(value);
    return true;
}

/* The ground rises with the music's energy. A pad always leads somewhere else, and never against a swell. */
static double next_height(writer *w, const rp_note *note)
{
    const rp_course *course = w->brief->course;
    const rp_music_bar *bar = &w->brief->music->bars.items[note->accent->bar];
    double step = fmax(course->rules.jump_height, 1);
    double kept_z = rp_course_ground_z(course, note->accent->time_s);
    bool follows_own = !isnan(w->height) && kept_z == rp_course_ground_z(course, w->height_from_s);
    double now = follows_own ? w->height : kept_z;
    double wanted = step * round(2 * bar->energy);
    double swell = rp_music_swell(w->brief->music, note->accent->bar);
    if (swell >= LEAST_SWELL)
        wanted = fmax(wanted, now + step);
    else if (wanted == now || (swell <= -LEAST_SWELL && wanted > now))
        wanted = swell < 0 && now >= step ? now - step : now + step;
    w->height = fmin(wanted, RP_MAX_HEIGHT);
    w->height_from_s = note->accent->time_s;
    return w->height;
}

static bool describe(writer *w, rp_event *event, const rp_note *note, rp_error *err)
{
    const rp_move_type *move = note->move;
    bool colored = rp_kind_has_color(move->kind);
    return (rp_kind_is_instant(move->kind) ||
            rp_level_set_end(w->brief->level, event, coordinate_of(w, note->end_beat), err)) &&
           (!colored || set_member(w, event, "color", rp_value_of_text(rp_color_names[note->color]), err)) &&
           (!move->low || set_member(w, event, "low", rp_value_of_bool(true), err)) &&
           (!move->moving || set_member(w, event, "velocity", rp_value_of_integer(MOVING_VELOCITY), err)) &&
           (!rp_kind_has(move->kind, RP_MEMBER_HEIGHT) ||
            set_member(w, event, "height", rp_value_rounded(next_height(w, note), RP_X_DECIMALS), err));
}

static bool write_note(writer *w, const rp_note *note, rp_error *err)
{
    rp_event event = {0};
    bool ok = rp_level_make_event(w->brief->level, &event, note->move->type, w->anchor,
                                  coordinate_of(w, note->accent->beat), err) &&
              describe(w, &event, note, err) && rp_event_mark(&event, err) &&
              rp_events_add(w->events, &event, err);
    rp_event_clear(&event);
    return ok;
}

/* One of the types of that kind, drawn by weight; or NULL. */
static const char *draw_type(const rp_move_types *types, rp_kind kind, double chance)
{
    double total = 0;
    for (size_t i = 0; i < types->count; i++)
        total += types->items[i].kind == kind ? types->items[i].weight : 0;
    double left = chance * total;
    for (size_t i = 0; i < types->count; i++) {
        if (types->items[i].kind == kind && (left -= types->items[i].weight) <= 0)
            return types->items[i].type;
    }
    return NULL;
}

static bool has_kept(const rp_course *course, rp_kind kind, double from_s, double to_s)
{
    for (size_t i = rp_course_first_from(course, from_s); i < rp_course_first_from(course, to_s); i++) {
        if (course->pieces.items[i].kind == kind)
            return true;
    }
    return false;
}

/* A checkpoint or cue on the bar's line, unless the designer has one within a bar of it. */
static bool write_marker(writer *w, const rp_music_bar *bar, rp_kind kind, const char *effect, rp_error *err)
{
    const rp_brief *brief = w->brief;
    const char *type = draw_type(&w->draft->types, kind, rp_music_chance(bar->key, "marker", kind));
    double time_s = rp_round(bar->start_s, RP_TIME_DECIMALS);
    if (!type || time_s < fmax(brief->from_s, 0) || time_s >= brief->to_s ||
        rp_ranges_hold(&brief->locks, time_s) ||
        has_kept(brief->course, kind, 2 * bar->start_s - bar->end_s + 1e-3, bar->end_s - 1e-3))
        return true;
    rp_event event = {0};
    bool ok =
        rp_level_make_event(brief->level, &event, type, w->anchor, coordinate_of(w, bar->start_beat), err) &&
        (!effect || set_member(w, &event, "effect", rp_value_of_text(effect), err)) &&
        rp_event_mark(&event, err) && rp_events_add(w->events, &event, err);
    rp_event_clear(&event);
    return ok;
}

/* Checkpoints open sections, and split the long ones. A flash greets a swell, and the fullest section. */
static bool write_markers(writer *w, rp_error *err)
{
    const rp_music *music = w->brief->music;
    double checkpoint_s = 0;
    bool has_peaked = false;
    for (size_t i = 0; i < music->bars.count; i++) {
        const rp_music_bar *bar = &music->bars.items[i];
        bool opens_section = i == bar->section_start || (bar[-1].start_s < 0 && bar->section_end > i + 1);
        bool is_overdue = !opens_section && bar[-1].ends_phrase && i + bar->phrase_bars <= bar->section_end &&
                          bar->start_s - checkpoint_s >= LONGEST_WITHOUT_CHECKPOINT_S;
        if (opens_section || is_overdue) {
            checkpoint_s = bar->start_s;
            if (!write_marker(w, bar, RP_KIND_CHECKPOINT, NULL, err))
                return false;
        }
        bool peaks = !has_peaked && bar->energy >= 1 && bar->start_s >= 0;
        bool swells = rp_music_swell(music, i) >= LEAST_SWELL;
        has_peaked = has_peaked || peaks;
        if ((peaks || swells) && !write_marker(w, bar, RP_KIND_CUE, "flash", err))
            return false;
    }
    return true;
}

bool rp_draft_write(rp_events *events, const rp_draft *draft, rp_error *err)
{
    writer w = {.events = events,
                .draft = draft,
                .brief = draft->brief,
                .anchor = draft->brief->music->timed ? RP_ANCHOR_TIME : RP_ANCHOR_BEAT,
                .height = NAN};
    for (size_t i = 0; i < draft->notes.count; i++) {
        if (!write_note(&w, &draft->notes.items[i], err))
            return false;
    }
    return write_markers(&w, err);
}
