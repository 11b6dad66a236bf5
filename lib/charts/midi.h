/* midi.h - the bytes of a Standard MIDI File, and what the reader takes from them. Private. */
#ifndef RP_CHARTS_MIDI_H
#define RP_CHARTS_MIDI_H

#include "base/error.h"

#include <stdint.h>

enum {
    RP_MIDI_CHANNELS = 16,
    RP_MIDI_PITCHES = 128,
    RP_MIDI_DRUM_CHANNEL = 9,
    RP_MIDI_INDEPENDENT_TRACKS = 2
};
enum { RP_MIDI_NOTE_OFF = 0x80, RP_MIDI_NOTE_ON = 0x90, RP_MIDI_META = 0xFF };
enum {
    RP_MIDI_TRACK_NAME = 0x03,
    RP_MIDI_MARKER = 0x06,
    RP_MIDI_CUE_POINT = 0x07,
    RP_MIDI_TRACK_END = 0x2F,
    RP_MIDI_TEMPO = 0x51,
    RP_MIDI_TIME_SIGNATURE = 0x58
};

typedef struct rp_midi_note {
    int64_t tick, end_tick;
    size_t next_waiting; /* while parsing: the next of its pitch that has no end yet, from 1 */
    uint16_t track;
    uint8_t channel, pitch, velocity;
} rp_midi_note;

typedef struct rp_midi_meta {
    int64_t tick;
    const unsigned char *data; /* borrowed from the file */
    size_t length, at;         /* `at` is its byte in the file */
    uint16_t track;
    uint8_t type;
} rp_midi_meta;

typedef struct rp_midi_file {
    unsigned format, tracks;
    double ticks_per_beat, ticks_per_second; /* one of them is 0 */
    struct {
        rp_midi_note *items; /* by track, then by tick */
        size_t count, capacity;
    } notes;
    struct {
        rp_midi_meta *items; /* likewise; only the types named above */
        size_t count, capacity;
    } metas;
    size_t other_messages, endless_notes;
} rp_midi_file;

/* Messages give the byte. The caller clears *file, even after a failure. */
bool rp_midi_parse(rp_midi_file *file, const unsigned char *bytes, size_t length, rp_error *err);
void rp_midi_clear(rp_midi_file *file);
uint32_t rp_midi_big_endian(const unsigned char *bytes, size_t count);
/* The tempo that was meant by a beat of so many microseconds: 428571 is 140, not 140.00014. */
double rp_midi_bpm(uint32_t beat_us);

#endif
