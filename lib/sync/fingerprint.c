/* The text is a tag and digits of base 64.
 *
 * After "1:" come three digits for each frame. Of their 18 bits, from the top, two hold the presence and two
 * each band's change. After "2:" each frame has a fourth digit, its loudness, and every fourth frame, from
 * the first, is followed by a chord: two bits for each semitone, the lowest first. */
#include "sync/fingerprint.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

enum {
    TAG_LENGTH = 2,
    DIGIT_BITS = 6,
    FIELD_BITS = 2,
    FIELD_MASK = 3,
    DIGIT_FIELDS = DIGIT_BITS / FIELD_BITS,
    CHANGE_DIGITS = 3,
    FRAME_DIGITS = CHANGE_DIGITS + 1,
    CHORD_DIGITS = RP_HARMONY_NOTES / DIGIT_FIELDS,
    GROUP_DIGITS = RP_CHORD_FRAMES * FRAME_DIGITS + CHORD_DIGITS,
    LEAST_DB = -100,
    STEP_DB = 2
};

static const char FIRST_TAG[] = "1:", TAG[] = "2:";
static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/* Two bits: the values over which a code begins, and the mean of those that each stands for. */
typedef struct quantiser {
    int limits[3], means[4];
} quantiser;

static const quantiser CHANGE = {{-RP_USUAL_CHANGE - 1, 0, RP_USUAL_CHANGE}, {-75, -33, 33, 75}};
static const quantiser SALIENCE = {{-12, 2, 19}, {-21, -5, 10, 31}};

static unsigned encode(const quantiser *codes, int value)
{
    return (unsigned)((value > codes->limits[0]) + (value > codes->limits[1]) + (value > codes->limits[2]));
}

static void write_frame(rp_text *text, const rp_moment *moment)
{
    unsigned bits = moment->presence;
    for (int band = 0; band < RP_ENVELOPE_BANDS; band++)
        bits = bits << FIELD_BITS | encode(&CHANGE, moment->change[band]);
    for (int digit = CHANGE_DIGITS - 1; digit >= 0; digit--)
        rp_text_add_char(text, DIGITS[(bits >> digit * DIGIT_BITS) % (1 << DIGIT_BITS)]);
    rp_text_add_char(
        text, DIGITS[(int)rp_clamp((moment->loudness_db - LEAST_DB + 1.0) / STEP_DB, 0, sizeof DIGITS - 2)]);
}

static void write_chord(rp_text *text, const rp_chord *chord)
{
    for (int note = 0; note < RP_HARMONY_NOTES;) {
        unsigned bits = 0;
        for (int field = 0; field < DIGIT_FIELDS; field++)
            bits = bits << FIELD_BITS | encode(&SALIENCE, chord->salience[0][note++]);
        rp_text_add_char(text, DIGITS[bits]);
    }
}

char *rp_fingerprint_finish(rp_envelope_meter *meter, rp_error *err)
{
    rp_envelope envelope;
    if (!rp_envelope_meter_finish(meter, &envelope, err))
        return NULL;
    rp_text text = {0};
    rp_text_add(&text, TAG);
    for (size_t i = 0; i < envelope.count; i++) {
        write_frame(&text, &envelope.moments[i]);
        if (i % RP_CHORD_FRAMES == 0)
            write_chord(&text, &envelope.harmony.items[i / RP_CHORD_FRAMES]);
    }
    rp_envelope_clear(&envelope);
    return rp_text_take(&text, err);
}

static unsigned read_digit(const char **digits)
{
    return (unsigned)(strchr(DIGITS, *(*digits)++) - DIGITS);
}

static rp_moment read_changes(const char **digits)
{
    unsigned bits = 0;
    for (int digit = 0; digit < CHANGE_DIGITS; digit++)
        bits = bits << DIGIT_BITS | read_digit(digits);
    rp_moment moment = {.presence = bits >> RP_ENVELOPE_BANDS * FIELD_BITS};
    for (int band = RP_ENVELOPE_BANDS - 1; moment.presence >= RP_PRESENCE_FAINT && band >= 0; band--) {
        rp_moment_set_change(&moment, band, CHANGE.means[bits & FIELD_MASK]);
        bits >>= FIELD_BITS;
    }
    return moment;
}

static void read_chord(rp_chord *chord, const char **digits)
{
    int8_t *notes = chord->salience[0];
    for (int note = 0; note < RP_HARMONY_NOTES;) {
        unsigned bits = read_digit(digits);
        for (int field = DIGIT_FIELDS - 1; field >= 0; field--)
            notes[note++] = (int8_t)SALIENCE.means[bits >> field * FIELD_BITS & FIELD_MASK];
    }
    for (int step = 1; step < RP_PITCH_STEPS; step++) {
        for (int note = 0; note + 1 < RP_HARMONY_NOTES; note++)
            chord->salience[step][note] =
                (int8_t)((notes[note] * (RP_PITCH_STEPS - step) + notes[note + 1] * step) / RP_PITCH_STEPS);
    }
}

bool rp_fingerprint_has_harmony(const char *text)
{
    return strncmp(text, TAG, TAG_LENGTH) == 0;
}

/* 0 if no number of frames gives this many digits. */
static size_t count_frames(size_t digits, bool has_harmony)
{
    size_t chords = has_harmony ? (digits + GROUP_DIGITS - 1) / GROUP_DIGITS : 0;
    size_t frame_digits = has_harmony ? FRAME_DIGITS : CHANGE_DIGITS;
    if (digits < chords * CHORD_DIGITS || (digits - chords * CHORD_DIGITS) % frame_digits != 0)
        return 0;
    size_t frames = (digits - chords * CHORD_DIGITS) / frame_digits;
    return frames + RP_CHORD_FRAMES > chords * RP_CHORD_FRAMES ? frames : 0;
}

bool rp_fingerprint_check(const char *text, rp_error *err)
{
    bool has_harmony = rp_fingerprint_has_harmony(text);
    if (!has_harmony && strncmp(text, FIRST_TAG, TAG_LENGTH) != 0)
        return rp_fail(err,
                       "analysis.fingerprint does not begin with \"%s\" or \"%s\", as those of rp-beats do",
                       FIRST_TAG, TAG);
    size_t length = strspn(text + TAG_LENGTH, DIGITS), frames = count_frames(length, has_harmony);
    if (text[TAG_LENGTH + length] != '\0' || frames == 0)
        return rp_fail(
            err,
            "analysis.fingerprint is damaged after %zu characters: take it from an older copy of the level",
            TAG_LENGTH + length);
    if ((double)frames * RP_FRAME_S > RP_MAX_COMPARED_S + 1)
        return rp_fail(err, "analysis.fingerprint covers more than %d hours", RP_MAX_COMPARED_S / 3600);
    return true;
}

static bool allocate(rp_envelope *print, size_t frames, bool has_harmony, rp_error *err)
{
    *print = (rp_envelope){.moments = rp_alloc(frames + 1, sizeof *print->moments, err),
                           .count = frames,
                           .duration_s = ((double)frames - 0.5) * RP_FRAME_S,
                           .harmony.step_s = RP_CHORD_FRAMES * RP_FRAME_S};
    if (print->moments && has_harmony)
        print->harmony.items = rp_alloc(frames / RP_CHORD_FRAMES + 1, sizeof(rp_chord), err);
    if (print->moments && (print->harmony.items || !has_harmony))
        return true;
    rp_envelope_clear(print);
    return false;
}

bool rp_fingerprint_parse(rp_envelope *print, const char *text, rp_error *err)
{
    *print = (rp_envelope){0};
    bool has_harmony = rp_fingerprint_has_harmony(text);
    if (!rp_fingerprint_check(text, err) ||
        !allocate(print, count_frames(strlen(text) - TAG_LENGTH, has_harmony), has_harmony, err))
        return false;
    const char *digits = text + TAG_LENGTH;
    for (size_t i = 0; i < print->count; i++) {
        print->moments[i] = read_changes(&digits);
        if (has_harmony)
            print->moments[i].loudness_db = LEAST_DB + STEP_DB * (int)read_digit(&digits);
        if (has_harmony && i % RP_CHORD_FRAMES == 0)
            read_chord(&print->harmony.items[print->harmony.count++], &digits);
    }
    return true;
}

bool rp_fingerprint_of(rp_envelope *print, const rp_envelope *sound, rp_error *err)
{
    if (!allocate(print, sound->count / RP_FRAME_TICKS, sound->harmony.count > 0, err))
        return false;
    for (size_t i = 0; i < print->count; i++) {
        const rp_moment *exact = &sound->moments[i * RP_FRAME_TICKS];
        print->moments[i] = (rp_moment){.presence = exact->presence, .loudness_db = exact->loudness_db};
        for (int band = 0; exact->presence >= RP_PRESENCE_FAINT && band < RP_ENVELOPE_BANDS; band++)
            rp_moment_set_change(&print->moments[i], band,
                                 CHANGE.means[encode(&CHANGE, exact->change[band])]);
        if (sound->harmony.count == 0 || i % RP_CHORD_FRAMES != 0)
            continue;
        const rp_chord *chord = &sound->harmony.items[lround((double)i * RP_FRAME_S / sound->harmony.step_s)];
        int8_t *notes = print->harmony.items[print->harmony.count++].salience[0];
        for (int note = 0; note < RP_HARMONY_NOTES; note++)
            notes[note] = (int8_t)SALIENCE.means[encode(&SALIENCE, chord->salience[0][note])];
    }
    return true;
}
