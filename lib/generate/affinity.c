/* How well a move suits a note. */
#include "generate/draft.h"

#include <math.h>

#define UNFIT 0.001 /* an affinity that wins only when nothing else will do */
#define SHORT_NOTE_S 0.45
#define LONG_NOTE_S 0.75
#define ROOM_TO_MOVE_S 0.4
#define ROOM_TO_SLIDE_S 0.34
#define MELODY_PULL 8
#define LOW_CONTOUR 0.25
#define SHORTEST_LEDGE_S 5.0 /* of the song, after a pad */

bool rp_move_is_plain(const rp_move_type *move)
{
    return move->kind == RP_KIND_BLOCK && !move->low && !move->moving;
}

/* A pad carries the runner down into a calm, or else marks a new pair of phrases. */
static double pad_affinity(const rp_music *music, const rp_accent *accent)
{
    const rp_music_bar *bar = &music->bars.items[accent->bar];
    size_t place = accent->bar - bar->section_start;
    double left_s = music->accents.items[music->accents.count - 1].time_s - accent->time_s;
    if (accent->stress != RP_STRESS_DOWNBEAT || left_s < SHORTEST_LEDGE_S || place % bar->phrase_bars != 0)
        return UNFIT;
    return place > 0 ? 2 : 20 + 2000 * fabs(rp_music_swell(music, accent->bar));
}

static double slide_affinity(const rp_note *note)
{
    const rp_sound *sound = &note->accent->sound;
    if (note->room_s < ROOM_TO_SLIDE_S)
        return UNFIT;
    if (sound->bass_s > 0)
        return 20 * fmin(sound->bass_s, note->room_s);
    bool is_low = sound->pitch ? note->accent->contour < LOW_CONTOUR : sound->band == RP_BAND_LOW;
    return !is_low ? 0.05 : sound->length_s >= SHORT_NOTE_S ? 5 : 0.5;
}

/* How far the melody has moved in the last second, and the ground is behind it. */
static double melodic_step(const rp_music *music, const rp_accent *accent)
{
    return fabs(accent->contour -
                music->accents.items[rp_music_accent_from(music, accent->time_s - 1)].contour);
}

/* A jump needs the time until the next note, unless that may be a block in the air. */
static double room_to_jump(const rp_draft *draft, const rp_note *note)
{
    if (note->room_s >= RP_SHORTEST_JUMP_S + draft->style.recovery_s)
        return 1;
    return draft->style.combines ? fmin(0.2, 0.1 / (draft->density * draft->density)) : UNFIT;
}

static double by_sound(const rp_draft *draft, const rp_note *note, const rp_move_type *move)
{
    static const double shot_bands[] = {[RP_BAND_LOW] = 0.2, [RP_BAND_MIDDLE] = 0.8, [RP_BAND_HIGH] = 2.5};
    const rp_sound *sound = &note->accent->sound;
    double free_s = fmin(sound->length_s, note->room_s);
    bool is_long = free_s >= LONG_NOTE_S, is_short = free_s < SHORT_NOTE_S;
    switch (move->kind) {
    case RP_KIND_BLOCK:
        if (move->moving) /* it would pass through those close behind it */
            return note->room_s >= ROOM_TO_MOVE_S ? 1 : UNFIT;
        return move->low  ? (sound->band == RP_BAND_LOW ? 2 : 0.3) * room_to_jump(draft, note)
               : is_short ? 1
                          : 0.3;
    case RP_KIND_GAP:
        return (is_short ? 1 : 1.8) * (1 + MELODY_PULL * melodic_step(draft->brief->music, note->accent)) *
               room_to_jump(draft, note);
    case RP_KIND_SPIKE:
        return (is_short ? 1.2 : 0.3) * (sound->band == RP_BAND_LOW ? 1.5 : 1) * room_to_jump(draft, note);
    case RP_KIND_ENEMY:
        return (note->room_s <= RP_LONGEST_JUMP_S ? 1.2 : 0.4) * room_to_jump(draft, note);
    case RP_KIND_SPRING:
        return is_long                       ? 25 * free_s * (0.3 + note->accent->contour)
               : note->room_s >= LONG_NOTE_S ? 0.3
                                             : UNFIT;
    case RP_KIND_SLIDE:
        return slide_affinity(note);
    case RP_KIND_HOLD:
        return is_long ? 8 * free_s : is_short ? 0.02 : 2;
    case RP_KIND_PAD:
        return pad_affinity(draft->brief->music, note->accent);
    case RP_KIND_SHOT:
        return shot_bands[sound->band] * (note->accent->stress == RP_STRESS_BETWEEN ? 0.2 : 1);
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

/* The player strikes the drums, slides under the bass, leaps with the tune, and holds or shoots the rest. */
static double by_instrument(const rp_sound *sound, rp_kind kind)
{
    static const unsigned leaps = 1U << RP_KIND_GAP | 1U << RP_KIND_ENEMY | 1U << RP_KIND_SPRING;
    static const unsigned kinds[RP_ROLE_COUNT] = {[RP_ROLE_OTHER] = 1U << RP_KIND_HOLD | 1U << RP_KIND_SHOT,
                                                  [RP_ROLE_DRUMS] = 1U << RP_KIND_BLOCK | 1U << RP_KIND_SPIKE,
                                                  [RP_ROLE_BASS] = 1U << RP_KIND_SLIDE,
                                                  [RP_ROLE_LEAD] = leaps,
                                                  [RP_ROLE_VOCALS] = leaps | 1U << RP_KIND_HOLD};
    bool is_plucked = sound->role == RP_ROLE_BASS && sound->bass_s == 0; /* which is as good as a drum */
    if (!sound->has_role || kind == RP_KIND_PAD)
        return 1;
    return kinds[is_plucked ? RP_ROLE_DRUMS : sound->role] >> kind & 1 ? 3 : 0.03;
}

bool rp_note_may_bounce(const rp_note *note)
{
    const rp_sound *sound = &note->accent->sound;
    return sound->has_role ? by_instrument(sound, RP_KIND_ENEMY) > 1
                           : fmin(sound->bass_s, note->room_s) < SHORT_NOTE_S;
}

double rp_move_affinity(const rp_draft *draft, const rp_note *note, const rp_move_type *move)
{
    bool is_last = isinf(note->room_s);
    if (is_last && !rp_move_is_plain(move) && !rp_kind_is_held(move->kind))
        return UNFIT * UNFIT; /* a level ends on a stroke, not in the air */
    double affinity = by_sound(draft, note, move) * by_instrument(&note->accent->sound, move->kind);
    bool is_fought = rp_kind_has(move->kind, RP_MEMBER_BY) || move->kind == RP_KIND_SHOT;
    return is_fought && rp_brief_in_arena(draft->brief, note->accent->time_s) ? 3 * affinity : affinity;
}
