/* Turns a draft into events, and adds the checkpoints and cues. */
#include "generate/draft.h"

#include "base/number.h"
#include "level/mark.h"

#include <math.h>

#define SHORTEST_STRETCH_S 6 /* between checkpoints */
#define USUAL_STRETCH_S 13   /* after which the next phrase gets one */
#define LONGEST_STRETCH_S 20 /* after which the next bar does */
#define RUN_UP_S 0.45        /* a pit any nearer would send a fall to the checkpoint before */
#define LEAST_SWELL 0.15     /* in energy, for a flash */
#define MOVING_VELOCITY (-300)
enum { MOST_PULSES_EARLY = 8 };

typedef struct writer {
    rp_events *events;
    const rp_draft *draft;
    const rp_brief *brief;
    rp_anchor anchor;
    size_t next_note; /* the first that may matter to the next checkpoint */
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

static bool describe(const writer *w, rp_event *event, const rp_note *note, rp_error *err)
{
    const rp_move_type *move = note->move;
    bool colored = rp_kind_has_color(move->kind);
    return (rp_kind_is_instant(move->kind) ||
            rp_level_set_end(w->brief->level, event, coordinate_of(w, note->end_beat), err)) &&
           (!colored || set_member(w, event, "color", rp_value_of_text(rp_color_names[note->color]), err)) &&
           (!move->low || set_member(w, event, "low", rp_value_of_bool(true), err)) &&
           (!move->moving || set_member(w, event, "velocity", rp_value_of_integer(MOVING_VELOCITY), err)) &&
           (!note->is_high || set_member(w, event, "high", rp_value_of_bool(true), err)) &&
           (isnan(note->height) ||
            set_member(w, event, "height", rp_value_rounded(note->height, RP_X_DECIMALS), err));
}

static bool write_notes(const writer *w, const rp_notes *notes, rp_error *err)
{
    bool ok = true;
    for (const rp_note *note = notes->items; ok && note < notes->items + notes->count; note++) {
        rp_event event = {0};
        ok = rp_level_make_event(w->brief->level, &event, note->move->type, w->anchor,
                                 coordinate_of(w, note->accent->beat), err) &&
             describe(w, &event, note, err) && rp_event_mark(&event, err) &&
             rp_events_add(w->events, &event, err);
        rp_event_clear(&event);
    }
    return ok;
}

static bool has_kept(const rp_course *course, rp_kind kind, double from_s, double to_s)
{
    for (size_t i = rp_course_first_from(course, from_s); i < rp_course_first_from(course, to_s); i++) {
        if (course->pieces.items[i].kind == kind)
            return true;
    }
    return false;
}

static bool may_mark(const rp_brief *brief, double time_s)
{
    time_s = rp_round(time_s, RP_TIME_DECIMALS);
    return time_s >= fmax(brief->from_s, 0) && time_s < brief->to_s && !rp_ranges_hold(&brief->locks, time_s);
}

/* A checkpoint or cue for the bar, unless the level has one near its line. */
static bool write_marker(const writer *w, const rp_music_bar *bar, double beat, rp_kind kind,
                         const char *effect, rp_error *err)
{
    const rp_brief *brief = w->brief;
    const rp_move_type *move =
        rp_move_types_draw(&w->draft->types, kind, rp_music_chance(bar->key, "marker", kind));
    double bar_s = bar->end_s - bar->start_s;
    if (!move || !may_mark(brief, rp_tempo_time_s(&brief->music->tempo, beat)) ||
        has_kept(brief->course, kind, bar->start_s - bar_s + 1e-3, bar->end_s - 1e-3))
        return true;
    rp_event event = {0};
    bool ok = rp_level_make_event(brief->level, &event, move->type, w->anchor, coordinate_of(w, beat), err) &&
              (!effect || set_member(w, &event, "effect", rp_value_of_text(effect), err)) &&
              rp_event_mark(&event, err) && rp_events_add(w->events, &event, err);
    rp_event_clear(&event);
    return ok;
}

/* Whether a runner who starts again there is on the ground, with time to see a pit. */
static bool is_safe(const writer *w, double time_s)
{
    const rp_notes *notes = &w->draft->notes;
    for (size_t i = w->next_note; i < notes->count && notes->items[i].accent->time_s < time_s + RUN_UP_S;
         i++) {
        const rp_note *note = &notes->items[i];
        if (note->end_s > time_s + 1e-6 &&
            (rp_kind_has_pit(note->move->kind) || note->accent->time_s < time_s - 1e-6))
            return false;
    }
    return may_mark(w->brief, time_s);
}

/* The bar's line, or the last safe place before it. */
static double checkpoint_beat(writer *w, const rp_music_bar *bar)
{
    const rp_tempo_map *tempo = &w->brief->music->tempo;
    double earliest_s = rp_tempo_time_s(tempo, bar->start_beat - MOST_PULSES_EARLY * bar->pulse_beats);
    while (w->next_note < w->draft->notes.count && w->draft->notes.items[w->next_note].end_s < earliest_s)
        w->next_note++;
    for (int halves = 0; halves <= 2 * MOST_PULSES_EARLY; halves++) {
        double beat = bar->start_beat - halves * bar->pulse_beats / 2;
        if (is_safe(w, rp_tempo_time_s(tempo, beat)))
            return beat;
    }
    return bar->start_beat;
}

/* Checkpoints open sections, and split the long ones. A flash greets a swell, and the fullest section. */
static bool write_markers(writer *w, rp_error *err)
{
    const rp_music *music = w->brief->music;
    double checkpoint_s = -INFINITY;
    bool has_peaked = false;
    for (size_t i = 0; i < music->bars.count; i++) {
        const rp_music_bar *bar = &music->bars.items[i];
        double stretch_s = bar->start_s - checkpoint_s;
        bool opens_phrase =
            i > 0 && bar[-1].ends_phrase &&
            music->bars.items[bar->section_end - 1].end_s - bar->start_s >= SHORTEST_STRETCH_S;
        double due_s = i == bar->section_start ? SHORTEST_STRETCH_S
                       : opens_phrase          ? USUAL_STRETCH_S
                                               : LONGEST_STRETCH_S;
        if (stretch_s >= due_s && bar->start_s >= 0) {
            checkpoint_s = bar->start_s;
            if (!write_marker(w, bar, checkpoint_beat(w, bar), RP_KIND_CHECKPOINT, NULL, err))
                return false;
        }
        bool peaks = !has_peaked && bar->energy >= 1 && bar->start_s >= 0;
        bool swells = bar->is_drop || rp_music_swell(music, i) >= LEAST_SWELL;
        has_peaked = has_peaked || peaks;
        if ((peaks || swells) && !write_marker(w, bar, bar->start_beat, RP_KIND_CUE, "flash", err))
            return false;
    }
    return true;
}

bool rp_draft_write(rp_events *events, const rp_draft *draft, rp_error *err)
{
    writer w = {.events = events,
                .draft = draft,
                .brief = draft->brief,
                .anchor = draft->brief->music->timed ? RP_ANCHOR_TIME : RP_ANCHOR_BEAT};
    return write_notes(&w, &draft->notes, err) && write_notes(&w, &draft->coins, err) &&
           write_markers(&w, err);
}
