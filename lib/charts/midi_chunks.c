/* midi_chunks.c - takes the notes and meta events out of a MIDI file's chunks. */
#include "base/memory.h"
#include "charts/midi.h"
#include "level/event.h"

#include <string.h>

enum { CHUNK_HEAD_BYTES = 8, HEADER_BYTES = 6, MOST_QUANTITY_BYTES = 4 };
enum { PROGRAM = 0xC0, PRESSURE = 0xD0, SYSEX = 0xF0, SYSEX_ESCAPE = 0xF7 };

/* The notes of one pitch that have begun and not ended, oldest first. They count from 1; 0 is none. */
typedef struct waiting {
    size_t first, last;
} waiting;

typedef struct track {
    rp_midi_file *file;
    const unsigned char *bytes;
    size_t length;  /* of the file */
    size_t at, end; /* of the chunk in hand */
    bool has_ended;
    uint16_t number;
    int64_t tick;
    unsigned running_status;
    waiting notes[RP_MIDI_CHANNELS][RP_MIDI_PITCHES];
} track;

uint32_t rp_midi_big_endian(const unsigned char *bytes, size_t count)
{
    uint32_t value = 0;
    for (size_t i = 0; i < count; i++)
        value = value << 8 | bytes[i];
    return value;
}

static bool need(const track *t, size_t count, rp_error *err)
{
    return count <= t->end - t->at ||
           rp_fail(err, "byte %zu: an event runs past the end of its track, at byte %zu", t->at, t->end);
}

static bool read_quantity(track *t, size_t *value, rp_error *err)
{
    *value = 0;
    for (int i = 0; i < MOST_QUANTITY_BYTES; i++) {
        if (!need(t, 1, err))
            return false;
        *value = *value << 7 | (t->bytes[t->at] & 0x7FU);
        if (t->bytes[t->at++] < 0x80)
            return true;
    }
    return rp_fail(err, "byte %zu: a length or a delay goes on for over %d bytes", t->at,
                   MOST_QUANTITY_BYTES);
}

static bool start_note(track *t, rp_midi_note note, rp_error *err)
{
    if (t->file->notes.count == RP_MAX_EVENTS)
        return rp_fail(err, "byte %zu: there are over %d notes, the limit", t->at, RP_MAX_EVENTS);
    if (!RP_APPEND(&t->file->notes, note, err))
        return false;
    waiting *queue = &t->notes[note.channel][note.pitch];
    if (queue->first)
        t->file->notes.items[queue->last - 1].next_waiting = t->file->notes.count;
    else
        queue->first = t->file->notes.count;
    queue->last = t->file->notes.count;
    return true;
}

static void end_note(track *t, unsigned channel, unsigned pitch)
{
    waiting *queue = &t->notes[channel][pitch];
    if (!queue->first)
        return;
    rp_midi_note *note = &t->file->notes.items[queue->first - 1];
    note->end_tick = t->tick;
    queue->first = note->next_waiting;
}

static bool read_message(track *t, unsigned status, rp_error *err)
{
    unsigned kind = status & 0xF0, channel = status & 0x0F;
    size_t length = kind == PROGRAM || kind == PRESSURE ? 1 : 2;
    if (!need(t, length, err))
        return false;
    const unsigned char *data = t->bytes + t->at;
    if ((data[0] | data[length - 1]) & 0x80)
        return rp_fail(err, "byte %zu: a message's data is over 127: the file is damaged", t->at);
    t->at += length;
    t->running_status = status;
    if (kind == RP_MIDI_NOTE_ON && data[1])
        return start_note(t, (rp_midi_note){t->tick, -1, 0, t->number, channel, data[0], data[1]}, err);
    if (kind == RP_MIDI_NOTE_ON || kind == RP_MIDI_NOTE_OFF)
        end_note(t, channel, data[0]);
    else
        t->file->other_messages++;
    return true;
}

static bool read_long_event(track *t, unsigned status, rp_error *err)
{
    rp_midi_meta meta = {.tick = t->tick, .at = t->at - 1, .track = t->number};
    if (status == RP_MIDI_META) {
        if (!need(t, 1, err))
            return false;
        meta.type = t->bytes[t->at++];
    }
    if (!read_quantity(t, &meta.length, err) || !need(t, meta.length, err))
        return false;
    meta.data = t->bytes + t->at;
    t->at += meta.length;
    switch (meta.type) {
    case RP_MIDI_TRACK_END:
        t->has_ended = true;
        return true;
    case RP_MIDI_TRACK_NAME:
    case RP_MIDI_MARKER:
    case RP_MIDI_CUE_POINT:
    case RP_MIDI_TEMPO:
    case RP_MIDI_TIME_SIGNATURE:
        return RP_APPEND(&t->file->metas, meta, err);
    default:
        t->file->other_messages++;
        return true;
    }
}

/* The standard has meta events cancel the running status, but real files go on using it. */
static bool read_event(track *t, rp_error *err)
{
    size_t delay;
    if (!read_quantity(t, &delay, err) || !need(t, 1, err))
        return false;
    t->tick += (int64_t)delay;
    unsigned status = t->bytes[t->at] & 0x80 ? t->bytes[t->at++] : t->running_status;
    if (status == RP_MIDI_META || status == SYSEX || status == SYSEX_ESCAPE)
        return read_long_event(t, status, err);
    if (!status || status > SYSEX)
        return rp_fail(err, "byte %zu: expected the start of an event: the file is damaged",
                       t->at - (status > 0));
    return read_message(t, status, err);
}

static bool is_between_tracks(const track *t, size_t at)
{
    return at == t->length || (at + 4 <= t->length && memcmp(t->bytes + at, "MTrk", 4) == 0);
}

/* Writers miscount a track's bytes, so its own end event counts for more than the stated length. */
static bool read_events(track *t, rp_error *err)
{
    size_t stated_end = t->end;
    bool is_confirmed = is_between_tracks(t, stated_end);
    t->end = is_confirmed ? stated_end : t->length;
    for (t->has_ended = false; !t->has_ended && t->at < t->end;)
        if (!read_event(t, err))
            return false;
    if (!is_confirmed && (t->at > stated_end || stated_end > t->length || is_between_tracks(t, t->at))) {
        t->end = t->at;
        return t->has_ended || rp_fail(err, "byte %zu: the track has no end", t->at);
    }
    t->end = stated_end;
    return true;
}

static bool read_track(track *t, rp_error *err)
{
    size_t first = t->file->notes.count;
    t->tick = 0;
    t->running_status = 0;
    if (!read_events(t, err))
        return false;
    for (size_t i = first; i < t->file->notes.count; i++) {
        rp_midi_note *note = &t->file->notes.items[i];
        t->notes[note->channel][note->pitch].first = 0;
        t->file->endless_notes += note->end_tick < 0;
        note->end_tick = note->end_tick < 0 ? note->tick : note->end_tick;
    }
    return true;
}

static bool read_header(rp_midi_file *file, const unsigned char *header, rp_error *err)
{
    enum { DROP_FRAME = 29 };
    file->format = rp_midi_big_endian(header, 2);
    file->tracks = rp_midi_big_endian(header + 2, 2);
    if (file->format > RP_MIDI_INDEPENDENT_TRACKS)
        return rp_fail(err, "byte 8: the MIDI format is %u, expected 0, 1 or 2", file->format);
    int frames = 256 - header[4];
    if (header[4] & 0x80)
        file->ticks_per_second = header[5] * (frames == DROP_FRAME ? 30000.0 / 1001 : frames);
    else
        file->ticks_per_beat = rp_midi_big_endian(header + 4, 2);
    return file->ticks_per_beat + file->ticks_per_second > 0 ||
           rp_fail(err, "byte 12: the header gives a beat or a frame 0 ticks, expected more");
}

static bool fail_cut_short(const track *t, size_t start, rp_error *err)
{
    return rp_fail(err, "byte %zu: the file ends inside the chunk at byte %zu: it is cut short", t->length,
                   start);
}

/* Makes t->at and t->end those of the next chunk's content, as it states them. */
static bool open_chunk(track *t, rp_error *err)
{
    size_t start = t->end;
    if (t->length - start < CHUNK_HEAD_BYTES)
        return rp_fail(err, "byte %zu: the file ends before track %u is there: it is cut short", t->length,
                       t->number + 1U);
    t->at = start + CHUNK_HEAD_BYTES;
    t->end = t->at + rp_midi_big_endian(t->bytes + start + 4, 4);
    return t->end <= t->length || is_between_tracks(t, start) || fail_cut_short(t, start, err);
}

bool rp_midi_parse(rp_midi_file *file, const unsigned char *bytes, size_t length, rp_error *err)
{
    enum { RIFF_HEAD_BYTES = 20 }; /* of an .rmi file */
    *file = (rp_midi_file){0};
    track t = {.file = file, .bytes = bytes, .length = length};
    t.end = length > RIFF_HEAD_BYTES && memcmp(bytes + 8, "RMIDdata", 8) == 0 ? RIFF_HEAD_BYTES : 0;
    if (length - t.end < 4 || memcmp(bytes + t.end, "MThd", 4) != 0)
        return rp_fail(err, "byte %zu: expected MThd, which opens a MIDI file", t.end);
    if (!open_chunk(&t, err) || !need(&t, HEADER_BYTES, err) || !read_header(file, bytes + t.at, err))
        return false;
    while (t.number < file->tracks) {
        size_t start = t.end;
        if (!open_chunk(&t, err))
            return false;
        if (!is_between_tracks(&t, start))
            continue;
        bool overruns = t.end > length;
        if (!read_track(&t, err))
            return overruns && !err->out_of_memory && fail_cut_short(&t, start, err);
        t.number++;
    }
    return true;
}

void rp_midi_clear(rp_midi_file *file)
{
    free(file->notes.items);
    free(file->metas.items);
    *file = (rp_midi_file){0};
}
