/* Joins what was heard in the song with what its stems tell, for music.h. */
#include "generate/music.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>

#define WRITTEN_REACH_S 0.03 /* from a note of the score to its onset in the recording */
#define PLAYED_ODDS 1        /* a level has more presses than the tune has notes that are clear */
#define SHORTEST_BASS_S 0.28
#define ACCOMPANIMENT 1.2 /* how much less likely a sound is to be the tune, if a stem has that */

/* An older analysis has no salience or pitch. Its strong onsets are likelier to be notes, but for bass drums.
 */
static rp_sound sound_of_onset(const rp_onset *onset)
{
    double salience = fmin(onset->salience, 0.999);
    bool is_low = onset->band == RP_BAND_LOW;
    if (salience == 0)
        return (rp_sound){.time_s = onset->time_s,
                          .strength = onset->strength,
                          .tune = 1.1 * (onset->strength - 0.4) - 0.3 * is_low,
                          .length_s = onset->sustain_s,
                          .bass_s = is_low && onset->sustain_s >= SHORTEST_BASS_S ? onset->sustain_s : 0,
                          .band = onset->band};
    return (rp_sound){.time_s = onset->time_s,
                      .strength = onset->strength,
                      .tune = log(salience / (1 - salience)) + PLAYED_ODDS,
                      .pitch = onset->pitch,
                      .length_s = onset->length_s,
                      .bass_s = onset->bass_s,
                      .band = onset->band};
}

static rp_sound sound_of_note(const rp_stem_note *note, double time_s)
{
    static const double tunes[RP_ROLE_COUNT] = {[RP_ROLE_OTHER] = -0.3,
                                                [RP_ROLE_DRUMS] = 0,
                                                [RP_ROLE_BASS] = 0,
                                                [RP_ROLE_LEAD] = 2.4,
                                                [RP_ROLE_VOCALS] = 2.6};
    bool is_held_bass = note->role == RP_ROLE_BASS && note->length_s >= SHORTEST_BASS_S;
    bool has_tune = note->role != RP_ROLE_DRUMS && note->role != RP_ROLE_BASS;
    return (rp_sound){.time_s = time_s,
                      .strength = note->strength,
                      .tune = tunes[note->role] + note->strength + is_held_bass,
                      .pitch = has_tune ? note->pitch : 0,
                      .length_s = has_tune ? note->length_s : 0,
                      .bass_s = is_held_bass ? note->length_s : 0,
                      .band = note->role == RP_ROLE_BASS ? RP_BAND_LOW : RP_BAND_MIDDLE,
                      .has_role = true,
                      .role = note->role};
}

/* A written note sounds at its onset, if the song has been heard. Not finite if it has none. */
static double sounding_time_s(const rp_stem_note *note, const rp_level *level)
{
    double time_s = rp_stem_note_time_s(note, &level->tempo);
    const rp_onset *onset = isnan(note->beat) ? NULL : rp_analysis_nearest_onset(&level->analysis, time_s);
    return !onset ? time_s : fabs(onset->time_s - time_s) <= WRITTEN_REACH_S ? onset->time_s : NAN;
}

/* Of the notes of a chord, the top one comes first. */
static int compare_sounds(const void *left, const void *right)
{
    const rp_sound *a = left, *b = right;
    const double keys[][2] = {{a->time_s, b->time_s}, {b->pitch, a->pitch},       {a->role, b->role},
                              {a->tune, b->tune},     {a->length_s, b->length_s}, {a->bass_s, b->bass_s}};
    int order = 0;
    for (size_t i = 0; !order && i < RP_COUNT(keys); i++)
        order = rp_compare(keys[i][0], keys[i][1]);
    return order;
}

bool rp_sounds_gather(rp_sounds_heard *sounds, const rp_level *level, rp_error *err)
{
    bool has[RP_ROLE_COUNT] = {0};
    for (size_t i = 0; i < level->stems.count; i++) {
        const rp_stem_note *note = &level->stems.items[i];
        double time_s = sounding_time_s(note, level);
        if (note->role == RP_ROLE_MARKER || !isfinite(time_s))
            continue;
        has[note->role] = true;
        if (!RP_APPEND(sounds, sound_of_note(note, time_s), err))
            return false;
    }
    for (size_t i = 0; i < level->analysis.onsets.count; i++) {
        rp_sound sound = sound_of_onset(&level->analysis.onsets.items[i]);
        sound.bass_s = has[RP_ROLE_BASS] ? 0 : sound.bass_s;
        sound.tune -= has[RP_ROLE_LEAD] || has[RP_ROLE_VOCALS] ? ACCOMPANIMENT : 0;
        if (!RP_APPEND(sounds, sound, err))
            return false;
    }
    rp_sort(sounds->items, sounds->count, sizeof *sounds->items, compare_sounds);
    return true;
}
