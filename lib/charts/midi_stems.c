#include "charts/midi_stems.h"

#include "base/memory.h"

#include <string.h>
#include <strings.h>

enum { HIGHEST_BASS_PITCH = 48 };
static const double LEAST_LEAD_SHARE = 0.15; /* of the notes of the busiest part */

static bool mentions(const char *name, const char *word)
{
    for (; *name; name++)
        if (strncasecmp(name, word, strlen(word)) == 0)
            return true;
    return false;
}

rp_role rp_midi_role_named(const char *name)
{
    static const struct {
        const char *word;
        rp_role role;
    } words[] = {{"drum", RP_ROLE_DRUMS},   {"perc", RP_ROLE_DRUMS},    {"kick", RP_ROLE_DRUMS},
                 {"snare", RP_ROLE_DRUMS},  {"hihat", RP_ROLE_DRUMS},   {"hi-hat", RP_ROLE_DRUMS},
                 {"cymbal", RP_ROLE_DRUMS}, {"bassoon", RP_ROLE_OTHER}, {"bass", RP_ROLE_BASS},
                 {"back", RP_ROLE_OTHER},   {"vocal", RP_ROLE_VOCALS},  {"voice", RP_ROLE_VOCALS},
                 {"vox", RP_ROLE_VOCALS},   {"lead", RP_ROLE_LEAD},     {"melod", RP_ROLE_LEAD},
                 {"solo", RP_ROLE_LEAD}};
    for (size_t i = 0; i < RP_COUNT(words); i++)
        if (mentions(name, words[i].word))
            return words[i].role;
    return RP_ROLE_OTHER;
}

void rp_midi_voice_add(rp_midi_voice *voice, const rp_midi_note *note)
{
    if (note->channel == RP_MIDI_DRUM_CHANNEL)
        return;
    voice->chords += !voice->notes || note->tick != voice->last_tick;
    voice->last_tick = note->tick;
    voice->notes++;
    voice->pitch_sum += note->pitch;
}

/* A tune lies high, and has one note at a time. */
static double tunefulness(const rp_midi_voice *voice)
{
    return voice->pitch_sum / voice->notes + 12 * voice->chords / voice->notes;
}

void rp_midi_voices_cast(rp_midi_voice *voices, size_t count)
{
    double busiest = 0;
    bool has_lead = false;
    for (rp_midi_voice *voice = voices; voice < voices + count; voice++) {
        if (voice->role == RP_ROLE_OTHER && voice->pitch_sum < HIGHEST_BASS_PITCH * voice->notes)
            voice->role = RP_ROLE_BASS;
        if (voice->role == RP_ROLE_OTHER && voice->chords > busiest)
            busiest = voice->chords;
        has_lead |= voice->notes > 0 && voice->role >= RP_ROLE_LEAD;
    }
    rp_midi_voice *lead = NULL;
    for (rp_midi_voice *voice = voices; !has_lead && voice < voices + count; voice++)
        if (voice->role == RP_ROLE_OTHER && voice->chords > LEAST_LEAD_SHARE * busiest &&
            (!lead || tunefulness(voice) > tunefulness(lead)))
            lead = voice;
    if (lead)
        lead->role = RP_ROLE_LEAD;
}
