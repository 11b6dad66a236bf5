/* How long a move lasts on a note: as long as that sounds, if there is room. */
#include "generate/draft.h"

#include <math.h>

#define SLACK_S 1e-6
#define SHORTEST_SHOT_S 0.14

/* In seconds, for the kinds that follow their notes. */
static const struct bounds {
    double shortest, longest;
} BOUNDS[RP_KIND_UNKNOWN] = {
    [RP_KIND_GAP] = {RP_SHORTEST_JUMP_S, RP_LONGEST_JUMP_S},
    [RP_KIND_ENEMY] = {RP_SHORTEST_JUMP_S, RP_LONGEST_JUMP_S},
    [RP_KIND_SPIKE] = {RP_SHORTEST_JUMP_S, 0.65},
    [RP_KIND_SPRING] = {0.72, 2},
    [RP_KIND_PAD] = {0.7, 0.7},
    [RP_KIND_SLIDE] = {0.33, 1.8},
    [RP_KIND_HOLD] = {0.34, 3},
};

static double beats_until(const rp_music *music, const rp_accent *accent, double time_s)
{
    return rp_tempo_beat(&music->tempo, fmin(time_s, music->end_s)) - accent->beat;
}

static double step_beats(const rp_music_bar *bar)
{
    return bar->pulse_beats / (bar->triplets ? 3 : 2);
}

/* The leap into a drop fills its first bar. */
static double sounds_s(const rp_music *music, const rp_note *note, rp_kind kind)
{
    const rp_sound *sound = &note->accent->sound;
    const rp_music_bar *bar = &music->bars.items[note->accent->bar];
    if (kind == RP_KIND_SPRING && note->is_lesson && bar->is_drop)
        return bar->end_s - note->accent->time_s;
    return kind == RP_KIND_SLIDE && sound->bass_s > 0 ? sound->bass_s : sound->length_s;
}

/* Whole steps of the grid; or the time to the next note, for one that all but reaches it. */
static double note_beats(const rp_draft *draft, const rp_note *note, rp_kind kind, double limit_s)
{
    const rp_music *music = draft->brief->music;
    const rp_accent *accent = note->accent;
    double step = step_beats(&music->bars.items[accent->bar]);
    double pause_s = kind == RP_KIND_HOLD ? draft->style.spacing_s : draft->style.recovery_s;
    if (!note->is_lesson)
        limit_s = fmin(limit_s, accent->time_s + note->room_s - pause_s);
    double heard = beats_until(music, accent, accent->time_s + sounds_s(music, note, kind));
    double shortest = beats_until(music, accent, accent->time_s + BOUNDS[kind].shortest);
    double allowed = beats_until(music, accent, fmin(limit_s, accent->time_s + BOUNDS[kind].longest));
    if (rp_kind_is_leap(kind) && kind != RP_KIND_SPRING)
        allowed = fmin(allowed, draft->brief->course->rules.max_jump_beats);
    double beats =
        step * fmax(fmin(round(heard / step), floor(allowed / step + 1e-6)), ceil(shortest / step - 1e-6));
    double room = beats_until(music, accent, accent->time_s + note->room_s);
    return beats > allowed && fabs(allowed - room) < 1e-6 && room >= shortest ? room : beats;
}

/* The flight whose hit falls on the strongest accent. */
static double shot_beats(const rp_music *music, const rp_accent *accent)
{
    const rp_music_bar *bar = &music->bars.items[accent->bar];
    double part = step_beats(bar) / bar->pulse_beats;
    const double flights[] = {1, part, 1 - part};
    double best = 1, most = 0;
    for (size_t i = 0; i < RP_COUNT(flights); i++) {
        size_t hit =
            rp_music_accent_at(music, accent->bar, accent->slot + lround(flights[i] * RP_SLOTS_PER_PULSE));
        if (hit != RP_NO_INDEX && music->accents.items[hit].sound.strength > most &&
            flights[i] * rp_bar_pulse_s(bar) >= SHORTEST_SHOT_S) {
            best = flights[i];
            most = music->accents.items[hit].sound.strength;
        }
    }
    return best * bar->pulse_beats;
}

static double length_beats(const rp_draft *draft, const rp_note *note, const rp_move_type *move,
                           double limit_s)
{
    const rp_brief *brief = draft->brief;
    if (move->kind == RP_KIND_SHOT && rp_brief_in_arena(brief, note->accent->time_s))
        return brief->arena_flight_beats;
    if (!rp_kind_lasts(move->kind) || rp_type_default(brief->level, move->type, "length"))
        return rp_type_default_beats(brief->level, &brief->course->rules, move->type);
    if (move->kind == RP_KIND_SHOT)
        return shot_beats(brief->music, note->accent);
    double beats = note_beats(draft, note, move->kind, limit_s);
    return rp_kind_is_leap(move->kind) && move->kind != RP_KIND_SPRING
               ? fmin(beats, brief->course->rules.max_jump_beats)
               : beats;
}

bool rp_note_try_move(rp_note *note, const rp_draft *draft, const rp_move_type *move, double limit_s)
{
    const rp_brief *brief = draft->brief;
    const rp_music *music = brief->music;
    const rp_accent *accent = note->accent;
    const rp_music_bar *bar = &music->bars.items[accent->bar];
    bool in_arena = rp_brief_in_arena(brief, accent->time_s);
    if (in_arena && (rp_kind_has_pit(move->kind) || rp_kind_is(move->kind, RP_JUDGING_LAUNCH)))
        return false;

    const rp_range *taken = rp_ranges_next(&brief->taken, accent->time_s);
    limit_s =
        fmin(fmin(limit_s, brief->to_s), fmin(music->end_s, music->bars.items[bar->section_end - 1].end_s));
    if (taken && !(in_arena && move->kind == RP_KIND_SHOT))
        limit_s = fmin(limit_s, taken->from_s);
    if (accent->time_s < brief->arena.to_s)
        limit_s = fmin(limit_s, in_arena ? brief->arena.to_s : brief->arena.from_s);
    double beats = length_beats(draft, note, move, limit_s);
    if (beats > 0)
        beats = fmax(1, floor(beats * RP_GRID_STEPS_PER_BEAT + 0.01)) / RP_GRID_STEPS_PER_BEAT;
    double end_s = rp_tempo_time_s(&music->tempo, accent->beat + beats);
    if (beats > 0 && (end_s > limit_s + SLACK_S || end_s <= accent->time_s))
        return false;
    note->move = move;
    note->end_beat = accent->beat + beats;
    note->end_s = beats > 0 ? end_s : accent->time_s;
    return true;
}
