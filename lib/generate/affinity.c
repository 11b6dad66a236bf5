/* How well a move suits an accent, and how long it would last there. */
#include "generate/draft.h"

#include "level/course.h"

#include <math.h>

#define UNFIT 0.001 /* an affinity that wins only when nothing else will do */
#define SHORTEST_HOLD_S 0.34
#define LONGEST_HOLD_S 3.0
#define LONG_NOTE_S 0.45
#define LONG_PROMINENCE_S 1.2
#define ROOM_TO_MOVE_S 0.4
#define ROOM_TO_HOP_S 0.3
#define SHORTEST_JUMP_S 0.36
#define LONGEST_JUMP_S 0.9
#define SHORTEST_PAD_S 0.7
#define SHORTEST_LEDGE_S 5.0 /* of the song, after a pad */
#define SHORTEST_SHOT_S 0.14
#define CLEAR_OF_CHECKPOINT_S 0.4 /* a gap any nearer would send a fall to the checkpoint before */

bool rp_move_is_plain(const rp_move_type *move)
{
    return move->kind == RP_KIND_BLOCK && !move->low && !move->moving;
}

/* A bar that returns has the holds of its model, and one more wherever its own note is longer. */
static double sustain_s(const rp_music *music, const rp_accent *accent)
{
    return fmax(accent->sustain_s, rp_music_original(music, accent)->sustain_s);
}

bool rp_accent_is_long(const rp_music *music, const rp_accent *accent)
{
    return sustain_s(music, accent) >= LONG_NOTE_S;
}

static double hold_affinity(const rp_music *music, const rp_accent *accent)
{
    double sounds_s = sustain_s(music, accent);
    if (sounds_s >= LONG_NOTE_S)
        return 60 * sounds_s;
    if (accent->prominence_s >= LONG_PROMINENCE_S)
        return 20;
    return sounds_s >= SHORTEST_HOLD_S ? 2 : sounds_s > 0 ? 0.4 : 0.04;
}

/* A change of height marks a change in the music: best a new section, or else a new pair of phrases. */
static double pad_affinity(const rp_music *music, const rp_accent *accent)
{
    const rp_music_bar *bar = &music->bars.items[accent->bar];
    size_t place = accent->bar - bar->section_start;
    double left_s = music->accents.items[music->accents.count - 1].time_s - accent->time_s;
    if (accent->stress != RP_STRESS_DOWNBEAT || left_s < SHORTEST_LEDGE_S)
        return UNFIT;
    if (place % bar->phrase_bars != 0)
        return 0.1;
    if (place > 0)
        return place % (2 * bar->phrase_bars) == 0 ? 20 : 5;
    return 80 + 800 * fabs(rp_music_swell(music, accent->bar));
}

/* A moving block would pass through those close behind it, and a low one in a run is not worth a jump. */
static double block_affinity(const rp_note *note, const rp_move_type *move, bool is_low_hit)
{
    if (move->moving)
        return note->room_s >= ROOM_TO_MOVE_S ? 1 : UNFIT;
    return (is_low_hit ? 2 : 0.3) * (note->room_s >= ROOM_TO_HOP_S ? 1 : 0.05);
}

double rp_move_affinity(const rp_draft *draft, const rp_note *note, const rp_move_type *move)
{
    static const double jump_stresses[RP_STRESS_COUNT] = {1.3, 1.3, 0.8, 0.15, 0.01};
    static const double shot_bands[] = {[RP_BAND_LOW] = 0.2, [RP_BAND_MIDDLE] = 0.8, [RP_BAND_HIGH] = 2.5};
    const rp_music *music = draft->brief->music;
    const rp_accent *accent = note->accent;
    rp_band band = rp_music_original(music, accent)->band;
    if (rp_move_is_plain(move))
        return 1;
    if (isinf(note->room_s) && !rp_kind_is(move->kind, RP_JUDGING_HOLD))
        return UNFIT; /* a level ends on a plain stroke, not in the air */
    switch (move->kind) {
    case RP_KIND_BLOCK:
        return block_affinity(note, move, band == RP_BAND_LOW);
    case RP_KIND_HOLD:
        return hold_affinity(music, accent);
    case RP_KIND_GAP:
        return (band == RP_BAND_LOW ? 3 : 0.2) * jump_stresses[accent->stress];
    case RP_KIND_PAD:
        return pad_affinity(music, accent);
    case RP_KIND_SHOT:
        return shot_bands[band] * (accent->stress == RP_STRESS_BETWEEN ? 0.2 : 1);
    case RP_KIND_SPIKE:
    case RP_KIND_SLIDE:
    case RP_KIND_SPRING:
    case RP_KIND_ENEMY:
    case RP_KIND_COIN:
    case RP_KIND_BOSS:
    case RP_KIND_CHECKPOINT:
    case RP_KIND_CUE:
    case RP_KIND_PROP:
    case RP_KIND_UNKNOWN:
        break;
    }
    return UNFIT;
}

static double seconds_of(const rp_music *music, const rp_accent *accent, double beats)
{
    return rp_tempo_time_s(&music->tempo, accent->beat + beats) - accent->time_s;
}

/* `beats`, doubled until it lasts long enough. */
static double at_least(const rp_music *music, const rp_accent *accent, double beats, double shortest_s)
{
    while (beats < 16 && seconds_of(music, accent, beats) < shortest_s)
        beats *= 2;
    return beats;
}

/* As long as the note sounds, but it lets go before the next downbeat unless it sounds well past it. */
static double hold_beats(const rp_draft *draft, const rp_accent *accent, double limit_s)
{
    const rp_music *music = draft->brief->music;
    const rp_music_bar *bar = &music->bars.items[accent->bar];
    double step = bar->triplets ? 1.0 / 3 : 0.5;
    double shortest = at_least(music, accent, step, SHORTEST_HOLD_S);
    double sounds_s = rp_accent_is_long(music, accent) ? sustain_s(music, accent) : accent->prominence_s / 2;
    double end_s = accent->time_s + fmin(sounds_s, LONGEST_HOLD_S);
    if (end_s < bar->end_s + LONG_NOTE_S)
        limit_s = fmin(limit_s, bar->end_s - draft->style.spacing_s);
    double heard = round((rp_tempo_beat(&music->tempo, end_s) - accent->beat) / step);
    double allowed = floor((rp_tempo_beat(&music->tempo, limit_s) - accent->beat) / step + 1e-6);
    return fmax(fmin(heard, allowed) * step, shortest);
}

static double gap_beats(const rp_draft *draft, const rp_accent *accent)
{
    const rp_rules *rules = &draft->brief->course->rules;
    double beats = at_least(draft->brief->music, accent, rules->jump_beats, SHORTEST_JUMP_S);
    if (seconds_of(draft->brief->music, accent, beats) > LONGEST_JUMP_S)
        beats /= 2;
    return fmin(beats, rules->max_jump_beats);
}

/* The flight whose hit falls on the strongest accent. */
static double shot_beats(const rp_music *music, const rp_accent *accent)
{
    double part = music->bars.items[accent->bar].triplets ? 1.0 / 3 : 0.5;
    const double flights[] = {1, part, 1 - part};
    double best = 1, most = 0;
    for (size_t i = 0; i < RP_COUNT(flights); i++) {
        size_t hit = rp_music_accent_at(music, accent->bar,
                                        accent->slot + lround(flights[i] * RP_GRID_STEPS_PER_BEAT));
        if (hit != RP_NO_INDEX && music->accents.items[hit].strength > most &&
            seconds_of(music, accent, flights[i]) >= SHORTEST_SHOT_S) {
            best = flights[i];
            most = music->accents.items[hit].strength;
        }
    }
    return best;
}

static double length_beats(const rp_draft *draft, const rp_accent *accent, const rp_move_type *move,
                           double limit_s)
{
    const rp_brief *brief = draft->brief;
    if (!rp_kind_lasts(move->kind) || rp_type_default(brief->level, move->type, "length"))
        return rp_type_default_beats(brief->level, &brief->course->rules, move->type);
    if (move->kind == RP_KIND_HOLD)
        return hold_beats(draft, accent, limit_s);
    if (move->kind == RP_KIND_GAP)
        return gap_beats(draft, accent);
    return move->kind == RP_KIND_PAD ? at_least(brief->music, accent, 1, SHORTEST_PAD_S)
                                     : shot_beats(brief->music, accent);
}

bool rp_note_try_move(rp_note *note, const rp_draft *draft, const rp_move_type *move, double limit_s)
{
    const rp_brief *brief = draft->brief;
    const rp_music *music = brief->music;
    const rp_accent *accent = note->accent;
    const rp_music_bar *bar = &music->bars.items[accent->bar];
    if (move->kind == RP_KIND_GAP &&
        accent->time_s - music->bars.items[bar->section_start].start_s < CLEAR_OF_CHECKPOINT_S)
        return false;

    const rp_range *taken = rp_ranges_next(&brief->taken, accent->time_s);
    limit_s =
        fmin(fmin(limit_s, brief->to_s), fmin(music->end_s, music->bars.items[bar->section_end - 1].end_s));
    limit_s = taken ? fmin(limit_s, taken->from_s) : limit_s;
    double beats = length_beats(draft, accent, move, limit_s);
    if (beats > 0)
        beats = fmax(1, round(beats * RP_GRID_STEPS_PER_BEAT)) / RP_GRID_STEPS_PER_BEAT;
    double end_s = accent->time_s + seconds_of(music, accent, beats);
    if (beats > 0 && (end_s > limit_s + 1e-7 || end_s <= accent->time_s))
        return false;
    note->move = move;
    note->end_beat = accent->beat + beats;
    note->end_s = end_s;
    return true;
}
