/* midi_write.c - a MIDI file of format 1: tempo and markers first, then a track for each type that is played.
 */
#include "base/memory.h"
#include "base/number.h"
#include "charts/midi.h"
#include "charts/regrid.h"
#include "charts/writer.h"
#include "level/course.h"

#include <math.h>

enum { TICKS_PER_BEAT = 960, TAP_TICKS = TICKS_PER_BEAT / 8, LONGEST_BEAT_US = 0xFFFFFF };
enum { RED_PITCH = 60, VELOCITY = 100 };

/* Bytes in the track's `pool`, to be sent at a tick. */
typedef struct message {
    int64_t tick;
    bool ends_note;
    size_t start, length;
} message;

typedef struct song {
    rp_export *export;
    rp_course course;
    rp_tempo_map tempo;  /* from time 0, as an editor shows it, so that notes stay on their beats */
    rp_tempo_map played; /* the same in whole microseconds a beat, as the file has it */
    struct {
        message *items;
        size_t count, capacity;
    } track;
    rp_text pool, caption;
    size_t tracks, too_early, spans;
    double largest_error_s;
} song;

static void add_big_endian(rp_text *text, uint32_t value, int count)
{
    while (count--)
        rp_text_add_char(text, (char)(value >> 8 * count));
}

static void add_quantity(rp_text *text, uint32_t value)
{
    for (int shift = 21; shift; shift -= 7)
        if (value >> shift)
            rp_text_add_char(text, (char)(value >> shift | 0x80));
    rp_text_add_char(text, (char)(value & 0x7F));
}

/* Sends what the pool has gained since `start`. */
static bool send(song *s, int64_t tick, size_t start, bool ends_note, rp_error *err)
{
    return rp_text_ok(&s->pool, err) &&
           RP_APPEND(&s->track, ((message){tick, ends_note, start, s->pool.length - start}), err);
}

static bool send_meta(song *s, int64_t tick, unsigned type, const void *data, size_t length, rp_error *err)
{
    size_t start = s->pool.length;
    add_big_endian(&s->pool, RP_MIDI_META << 8 | type, 2);
    add_quantity(&s->pool, (uint32_t)length);
    rp_text_add_bytes(&s->pool, data, length);
    return send(s, tick, start, false, err);
}

static bool send_caption(song *s, int64_t tick, unsigned type, rp_caption caption, rp_error *err)
{
    rp_text_truncate(&s->caption, 0);
    rp_caption_write(&s->caption, caption, "");
    return rp_text_ok(&s->caption, err) &&
           send_meta(s, tick, type, rp_text_string(&s->caption), s->caption.length, err);
}

static bool send_note(song *s, int64_t tick, unsigned status, unsigned pitch, unsigned velocity,
                      rp_error *err)
{
    size_t start = s->pool.length;
    add_big_endian(&s->pool, status << 16 | pitch << 8 | velocity, 3);
    return send(s, tick, start, velocity == 0, err);
}

static int compare_messages(const void *a, const void *b)
{
    const message *p = a, *q = b;
    if (p->tick != q->tick)
        return rp_compare((double)p->tick, (double)q->tick);
    return p->ends_note != q->ends_note ? q->ends_note - p->ends_note
                                        : rp_compare((double)p->start, (double)q->start);
}

static void put_big_endian(rp_text *text, size_t at, uint32_t value, int count)
{
    for (int i = 0; i < count && !text->failed; i++)
        text->bytes[at + i] = (char)(value >> 8 * (count - 1 - i));
}

static void finish_track(song *s)
{
    rp_text *bytes = &s->export->bytes;
    rp_sort(s->track.items, s->track.count, sizeof *s->track.items, compare_messages);
    rp_text_add_bytes(bytes, "MTrk\0\0\0\0", 8);
    size_t start = bytes->length;
    for (size_t i = 0; i < s->track.count; i++) {
        const message *m = &s->track.items[i];
        add_quantity(bytes, (uint32_t)(m->tick - (i ? m[-1].tick : 0)));
        rp_text_add_bytes(bytes, s->pool.bytes + m->start, m->length);
    }
    add_big_endian(bytes, RP_MIDI_META << 16 | RP_MIDI_TRACK_END << 8, 4);
    put_big_endian(bytes, start - 4, (uint32_t)(bytes->length - start), 4);
    s->track.count = 0;
    s->tracks++;
}

static uint32_t beat_us(double bpm)
{
    return (uint32_t)rp_clamp(round(60e6 / bpm), 60e6 / RP_MAX_BPM, LONGEST_BEAT_US);
}

/* A MIDI file starts on a bar line at time 0, so what comes before the first one gets a short bar. */
static bool fit_tempo(song *s, const rp_tempo_map *flat, rp_error *err)
{
    double zero_beat = rp_tempo_beat(flat, 0), lead_beats = 0;
    rp_bar bar = rp_tempo_bar_at(flat, zero_beat + 0.5 / TICKS_PER_BEAT);
    double first_beat = bar.start_beat;
    if (zero_beat - bar.start_beat > 0.5 / TICKS_PER_BEAT) {
        first_beat = bar.end_beat;
        lead_beats = fmax(round(first_beat - zero_beat), 1);
        double bpm = rp_clamp(lead_beats * 60 / rp_tempo_time_s(flat, first_beat), RP_MIN_BPM, RP_MAX_BPM);
        if (!rp_tempo_add(&s->tempo, (rp_tempo_segment){.bpm = bpm, .meter = lead_beats}, err))
            return false;
    }
    if (!rp_tempo_regrid(&s->tempo, flat, first_beat, lead_beats, TICKS_PER_BEAT, err))
        return false;
    s->tempo.items[0].time_s = 0;
    if (!rp_tempo_copy(&s->played, &s->tempo, err))
        return false;
    for (size_t i = 0; i < s->tempo.count; i++) {
        uint32_t us = beat_us(s->tempo.items[i].bpm);
        s->tempo.items[i].bpm = rp_midi_bpm(us);
        s->played.items[i].bpm = 60e6 / us;
    }
    return rp_tempo_update(&s->tempo, err) && rp_tempo_update(&s->played, err) &&
           rp_export_check_beats(
               fmax(s->tempo.items[s->tempo.count - 1].beat, rp_tempo_beat(&s->tempo, s->course.end_s)), err);
}

static int64_t nearest_tick(song *s, double time_s, int64_t earliest)
{
    int64_t tick = llround(fmax(rp_tempo_beat(&s->tempo, time_s) * TICKS_PER_BEAT, (double)earliest));
    double error_s = fabs(rp_tempo_time_s(&s->played, (double)tick / TICKS_PER_BEAT) - time_s);
    s->largest_error_s = fmax(s->largest_error_s, error_s);
    return tick;
}

static bool send_segment(song *s, const rp_tempo_segment *segment, rp_error *err)
{
    enum { CLOCKS_PER_CLICK = 24, THIRTY_SECONDS_PER_BEAT = 8 };
    int64_t tick = llround(segment->beat * TICKS_PER_BEAT);
    uint32_t us = beat_us(segment->bpm);
    rp_time_signature signature = rp_time_signature_of(segment->grid_meter);
    const uint8_t tempo[] = {us >> 16, us >> 8, us};
    const uint8_t meter[] = {signature.count, signature.note_power, CLOCKS_PER_CLICK,
                             THIRTY_SECONDS_PER_BEAT};
    return (!segment->meter || send_meta(s, tick, RP_MIDI_TIME_SIGNATURE, meter, sizeof meter, err)) &&
           send_meta(s, tick, RP_MIDI_TEMPO, tempo, sizeof tempo, err);
}

static bool write_first_track(song *s, rp_error *err)
{
    const rp_level *level = s->export->level;
    bool ok = send_caption(s, 0, RP_MIDI_TRACK_NAME, (rp_caption){RP_KIND_CUE, -1, rp_title(level)}, err);
    for (size_t i = 0; ok && i < s->tempo.count; i++)
        ok = send_segment(s, &s->tempo.items[i], err);
    for (size_t i = 0; ok && i < level->events.count; i++) {
        const rp_event *event = &level->events.items[i];
        s->too_early += event->at.time_s < 0;
        if (event->at.time_s < 0 || rp_kind_is_note(event->kind))
            continue;
        s->spans += event->has_end;
        ok = rp_export_check_beats(rp_tempo_beat(&s->tempo, event->at.time_s), err) &&
             send_caption(s, nearest_tick(s, event->at.time_s, 0), RP_MIDI_MARKER,
                          rp_caption_of(level, event), err);
    }
    finish_track(s);
    return ok;
}

/* The one that it was imported with, if that still gives its colour; and not one that is sounding. */
static unsigned choose_pitch(const rp_piece *piece, int64_t tick, const int64_t *busy_until)
{
    const rp_value *imported = rp_object_get(rp_object_get(piece->event->members, "midi"), "pitch");
    unsigned pitch = (unsigned)rp_value_integer(imported) % RP_MIDI_PITCHES;
    if (!imported || pitch % RP_COLOR_COUNT != piece->color)
        pitch = RED_PITCH + piece->color;
    for (int tries = 0; tries < RP_MIDI_PITCHES / RP_COLOR_COUNT && busy_until[pitch] > tick; tries++)
        pitch = (pitch + 12) % RP_MIDI_PITCHES;
    return pitch;
}

static bool write_notes(song *s, rp_kind kind, rp_error *err)
{
    enum { DRUMS = 9, OTHER_CHANNELS = 15 };
    unsigned channel = kind % OTHER_CHANNELS + (kind % OTHER_CHANNELS >= DRUMS);
    int64_t busy_until[RP_MIDI_PITCHES] = {0};
    for (size_t i = 0; i < s->course.pieces.count; i++) {
        const rp_piece *piece = &s->course.pieces.items[i];
        if (piece->kind != kind || piece->time_s < 0)
            continue;
        int64_t tick = nearest_tick(s, piece->time_s, 0);
        int64_t end = rp_kind_is_instant(kind) ? tick + TAP_TICKS : nearest_tick(s, piece->end_s, tick + 1);
        unsigned pitch = choose_pitch(piece, tick, busy_until);
        busy_until[pitch] = end;
        if (!send_note(s, tick, RP_MIDI_NOTE_ON | channel, pitch, VELOCITY, err) ||
            !send_note(s, end, RP_MIDI_NOTE_OFF | channel, pitch, 0, err))
            return false;
    }
    if (!s->track.count)
        return true;
    bool ok = send_caption(s, 0, RP_MIDI_TRACK_NAME, (rp_caption){kind, -1, ""}, err);
    finish_track(s);
    return ok;
}

static bool write_file(song *s, rp_error *err)
{
    enum { TRACK_COUNT_AT = 10 };
    rp_text *bytes = &s->export->bytes;
    rp_text_add_bytes(bytes, "MThd\0\0\0\6\0\1\0\0", 12);
    add_big_endian(bytes, TICKS_PER_BEAT, 2);
    bool ok = write_first_track(s, err);
    for (rp_kind kind = 0; ok && kind < RP_KIND_UNKNOWN; kind++)
        ok = !rp_kind_is_note(kind) || write_notes(s, kind, err);
    put_big_endian(bytes, TRACK_COUNT_AT, (uint32_t)s->tracks, 2);
    return ok;
}

bool rp_midi_write(rp_export *export, rp_error *err)
{
    song s = {.export = export};
    rp_tempo_map tempo, flat = {0};
    bool ok = rp_export_tempo(export, &tempo, err) && rp_tempo_flatten(&flat, &tempo, false, err) &&
              rp_course_build(&s.course, export->level, err) && fit_tempo(&s, &flat, err) &&
              write_file(&s, err);
    rp_remarks_count(&export->remarks, "left out", s.too_early, "event", "before time 0");
    rp_remarks_count(&export->remarks, "left out the end of", s.spans, "marker", "");
    if (ok)
        rp_export_report_bars(export, &s.tempo, "MIDI counts bars from time 0, and has no warps");
    rp_export_report_losses(export);
    rp_export_report_rounding(export, "1/960 of a beat", s.largest_error_s);
    rp_tempo_clear(&tempo);
    rp_tempo_clear(&flat);
    rp_tempo_clear(&s.tempo);
    rp_tempo_clear(&s.played);
    rp_course_clear(&s.course);
    rp_text_clear(&s.pool);
    rp_text_clear(&s.caption);
    free(s.track.items);
    return ok;
}
