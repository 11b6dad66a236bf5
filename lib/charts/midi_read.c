/* midi_read.c - a Standard MIDI File. Each track with notes is a chart; in format 0, each channel. */
#include "base/memory.h"
#include "base/number.h"
#include "charts/intake.h"
#include "charts/midi_stems.h"

#include <math.h>
#include <string.h>

enum { DEFAULT_BPM = 120, MOST_TYPED_DECIMALS = 2 };

/* A track, or a channel of the only one. */
typedef struct part {
    const rp_midi_meta *name;
    size_t notes;
    rp_kind kind; /* that the name gives its notes; a cue leaves it to their lengths */
} part;

typedef struct song {
    rp_intake *intake;
    rp_midi_file file;
    part *parts;
    rp_midi_voice *voices; /* one for each part */
    size_t part_count;
    size_t chosen; /* a part; part_count for all */
    rp_text text;
    rp_encoding encoding; /* of all its texts */
} song;

static size_t part_of(const song *s, const rp_midi_note *note)
{
    return s->file.format == 0 ? note->channel : note->track;
}

/* Some writers pad a text with NULs. */
static void add_text(song *s, const rp_midi_meta *meta)
{
    rp_text_add_bytes(&s->text, meta->data, strnlen((const char *)meta->data, meta->length));
}

static bool is_marker(const rp_midi_meta *meta)
{
    return meta->type == RP_MIDI_MARKER || meta->type == RP_MIDI_CUE_POINT;
}

/* From all the texts together, since each is too short to tell by. */
static bool find_encoding(song *s, rp_error *err)
{
    for (size_t i = 0; i < s->file.metas.count; i++) {
        const rp_midi_meta *meta = &s->file.metas.items[i];
        bool is_shown_name =
            meta->type == RP_MIDI_TRACK_NAME && (meta->track == 0 || s->parts[meta->track].notes);
        if (is_shown_name || is_marker(meta)) {
            add_text(s, meta);
            rp_text_add_char(&s->text, '\n');
        }
    }
    rp_encoding *found = &s->intake->encoding;
    if (!rp_text_ok(&s->text, err) || !rp_text_decode(&s->text, found, err))
        return !err->out_of_memory && rp_fail_in(err, "in the list of its names and markers");
    s->encoding.name = *found->guess ? found->guess : found->name;
    return true;
}

/* Valid until the next call. NULL means failure. */
static const char *text_of(song *s, const rp_midi_meta *meta, rp_error *err)
{
    rp_text_truncate(&s->text, 0);
    if (meta)
        add_text(s, meta);
    return rp_text_ok(&s->text, err) && rp_text_decode(&s->text, &s->encoding, err) ? rp_text_string(&s->text)
                                                                                    : NULL;
}

static bool list_part(song *s, size_t index, rp_error *err)
{
    part *p = &s->parts[index];
    const char *name = text_of(s, s->file.format == 0 ? NULL : p->name, err);
    if (!name)
        return false;
    p->kind = rp_caption_parse(name).kind;
    s->voices[index].role = rp_midi_role_named(name);
    char *listed = *name ? rp_strdup(name, err)
                         : rp_format(err, "%s %zu", s->file.format == 0 ? "channel" : "track", index + 1);
    return rp_intake_add_chart(s->intake, listed, p->notes, err);
}

static bool choose_part(song *s, rp_error *err)
{
    size_t chart;
    if (!rp_intake_choose_chart(s->intake, &chart, err))
        return false;
    bool takes_all = s->intake->config->chart < 0 && s->file.format != RP_MIDI_INDEPENDENT_TRACKS;
    s->intake->import->took_all_charts = takes_all;
    s->chosen = s->part_count;
    for (size_t i = 0, seen = 0; i < s->part_count && !takes_all; i++)
        if (s->parts[i].notes && seen++ == chart)
            s->chosen = i;
    return true;
}

static bool list_parts(song *s, rp_error *err)
{
    s->part_count = s->file.tracks > RP_MIDI_CHANNELS ? s->file.tracks : RP_MIDI_CHANNELS;
    if (!(s->parts = rp_alloc(s->part_count, sizeof *s->parts, err)) ||
        !(s->voices = rp_alloc(s->part_count, sizeof *s->voices, err)))
        return false;
    for (size_t i = 0; i < s->file.notes.count; i++)
        s->parts[part_of(s, &s->file.notes.items[i])].notes++;
    for (size_t i = s->file.metas.count; i--;)
        if (s->file.metas.items[i].type == RP_MIDI_TRACK_NAME)
            s->parts[s->file.metas.items[i].track].name = &s->file.metas.items[i];
    if (!find_encoding(s, err))
        return false;
    for (size_t i = 0; i < s->part_count; i++)
        if (s->parts[i].notes && !list_part(s, i, err))
            return false;
    /* The name of a first track that only conducts is the song's. */
    const char *title = text_of(s, s->file.format == 0 || !s->parts[0].notes ? s->parts[0].name : NULL, err);
    return title && rp_intake_describe(s->intake, "title", title, err) && choose_part(s, err);
}

static int compare_metas(const void *a, const void *b)
{
    const rp_midi_meta *p = a, *q = b;
    return p->tick != q->tick ? rp_compare((double)p->tick, (double)q->tick)
                              : rp_compare((double)p->at, (double)q->at);
}

static bool applies(const song *s, const rp_midi_meta *meta)
{
    return s->file.format != RP_MIDI_INDEPENDENT_TRACKS || meta->track == s->chosen;
}

/* Some writers round the microseconds, and others cut them off. */
double rp_midi_bpm(uint32_t beat_us)
{
    for (int decimals = 0; decimals <= MOST_TYPED_DECIMALS; decimals++) {
        double bpm = rp_round(60e6 / beat_us, decimals), excess_us = 60e6 / bpm - beat_us;
        if (excess_us >= -0.5 && excess_us < 1)
            return fmin(bpm, RP_MAX_BPM);
    }
    return fmin(60e6 / beat_us, RP_MAX_BPM);
}

static bool apply_meta(rp_tempo_segment *segment, const rp_midi_meta *meta, rp_error *err)
{
    if (meta->type == RP_MIDI_TEMPO) {
        uint32_t beat_us = meta->length == 3 ? rp_midi_big_endian(meta->data, 3) : 0;
        if (!beat_us)
            return rp_fail(err, "byte %zu: the tempo is 0 or not 3 bytes long", meta->at);
        segment->bpm = rp_midi_bpm(beat_us);
        return true;
    }
    segment->meter = meta->length >= 2 ? ldexp(4.0 * meta->data[0], -meta->data[1]) : 0;
    return (segment->meter >= RP_MIN_METER && segment->meter <= RP_MAX_METER) ||
           rp_fail(err, "byte %zu: the time signature gives a bar %s beats, expected from %g to %d", meta->at,
                   rp_shortest(segment->meter).text, RP_MIN_METER, RP_MAX_METER);
}

static bool build_tempo(song *s, rp_error *err)
{
    if (!rp_tempo_set_constant(&s->intake->found.tempo, DEFAULT_BPM, 0, RP_DEFAULT_METER, err))
        return false;
    for (size_t i = 0; i < s->file.metas.count; i++) {
        const rp_midi_meta *meta = &s->file.metas.items[i];
        if (!applies(s, meta) || (meta->type != RP_MIDI_TEMPO && meta->type != RP_MIDI_TIME_SIGNATURE))
            continue;
        rp_tempo_segment *segment =
            rp_intake_segment_from(s->intake, (double)meta->tick / s->file.ticks_per_beat, err);
        if (!segment || !apply_meta(segment, meta, err))
            return false;
    }
    return rp_intake_finish_tempo(s->intake, err);
}

static rp_event *add(song *s, rp_caption caption, int64_t tick, int64_t end_tick, rp_error *err)
{
    bool has_beats = s->file.ticks_per_beat > 0;
    double unit = has_beats ? s->file.ticks_per_beat : s->file.ticks_per_second;
    rp_event *event = rp_intake_add(s->intake, caption, has_beats ? RP_ANCHOR_BEAT : RP_ANCHOR_TIME,
                                    (double)tick / unit, (double)end_tick / unit, err);
    if (!event)
        rp_error_prefix(err, "tick %lld", (long long)tick);
    return event;
}

static double time_at_s(const song *s, int64_t tick)
{
    return s->file.ticks_per_beat > 0
               ? rp_tempo_time_s(&s->intake->found.tempo, (double)tick / s->file.ticks_per_beat)
               : (double)tick / s->file.ticks_per_second;
}

static bool is_long(const song *s, const rp_midi_note *note)
{
    double beat_ticks = s->file.ticks_per_beat + s->file.ticks_per_second * 60 / DEFAULT_BPM;
    double ticks = (double)(note->end_tick - note->tick);
    return note->channel != RP_MIDI_DRUM_CHANNEL && ticks > 0 &&
           ticks >= s->intake->config->hold_beats * beat_ticks;
}

static bool add_note(song *s, const rp_midi_note *note, rp_error *err)
{
    rp_kind named = s->parts[part_of(s, note)].kind;
    rp_caption caption = rp_note_caption(is_long(s, note), note->pitch);
    if (named != RP_KIND_CUE)
        caption = (rp_caption){named, rp_kind_has_color(named) ? caption.color : -1, ""};
    bool has_end = named == RP_KIND_CUE ? caption.kind == RP_KIND_HOLD : !rp_kind_is_instant(named);
    rp_event *event = add(s, caption, note->tick, has_end ? note->end_tick : note->tick, err);
    if (!event || named != RP_KIND_CUE)
        return event;
    double duration_s = time_at_s(s, note->end_tick) - time_at_s(s, note->tick);
    rp_value *midi = RP_OBJECT({"pitch", rp_value_of_integer(note->pitch)},
                               {"velocity", rp_value_of_integer(note->velocity)},
                               {"channel", rp_value_of_integer(note->channel + 1)},
                               {"duration", rp_value_rounded(duration_s, RP_TIME_DECIMALS)});
    return rp_event_set_member(event, "midi", midi, err);
}

static bool add_events(song *s, rp_error *err)
{
    for (size_t i = 0; i < s->file.notes.count; i++) {
        const rp_midi_note *note = &s->file.notes.items[i];
        if ((s->chosen == s->part_count || part_of(s, note) == s->chosen) && !add_note(s, note, err))
            return false;
    }
    for (size_t i = 0; i < s->file.metas.count; i++) {
        const rp_midi_meta *meta = &s->file.metas.items[i];
        if (!applies(s, meta) || !is_marker(meta))
            continue;
        const char *text = text_of(s, meta, err);
        if (!text || !add(s, rp_caption_parse(text), meta->tick, meta->tick, err))
            return false;
    }
    return true;
}

static bool add_stem_note(song *s, int64_t tick, rp_stem_note note, rp_error *err)
{
    note.time_s = time_at_s(s, tick);
    note.beat = 0; /* found when the level's tempo map is settled */
    return rp_stems_add_copy(&s->intake->stems, &note, err);
}

/* Whichever part is the chart, all are the music. Tracks and markers that stand for events are not. */
static bool add_stems(song *s, rp_error *err)
{
    const rp_midi_note *notes = s->file.notes.items;
    for (size_t i = 0; i < s->file.notes.count; i++) {
        if (s->parts[part_of(s, &notes[i])].kind != RP_KIND_CUE)
            return true;
        rp_midi_voice_add(&s->voices[part_of(s, &notes[i])], &notes[i]);
    }
    rp_midi_voices_cast(s->voices, s->part_count);
    bool ok = true;
    for (size_t i = 0; ok && i < s->file.notes.count; i++) {
        const rp_midi_note *note = &notes[i];
        bool is_drum = note->channel == RP_MIDI_DRUM_CHANNEL;
        rp_stem_note played = {.role = is_drum ? RP_ROLE_DRUMS : s->voices[part_of(s, note)].role,
                               .strength = note->velocity / 127.0,
                               .pitch = note->pitch,
                               .length_s = time_at_s(s, note->end_tick) - time_at_s(s, note->tick)};
        ok = (s->file.format == RP_MIDI_INDEPENDENT_TRACKS && note->track != s->chosen) ||
             add_stem_note(s, note->tick, played, err);
    }
    for (size_t i = 0; ok && i < s->file.metas.count; i++) {
        const rp_midi_meta *meta = &s->file.metas.items[i];
        if (!applies(s, meta) || meta->type != RP_MIDI_MARKER)
            continue;
        char *label = (char *)text_of(s, meta, err);
        ok = label &&
             (rp_caption_parse(label).label != label ||
              add_stem_note(s, meta->tick,
                            (rp_stem_note){.role = RP_ROLE_MARKER, .strength = 1, .label = label}, err));
    }
    return ok;
}

bool rp_midi_read(rp_intake *intake, rp_text *content, rp_error *err)
{
    song s = {.intake = intake};
    bool ok = rp_midi_parse(&s.file, (const unsigned char *)rp_text_string(content), content->length, err) &&
              list_parts(&s, err);
    rp_sort(s.file.metas.items, s.file.metas.count, sizeof *s.file.metas.items, compare_metas);
    ok = ok && (s.file.ticks_per_second > 0 || build_tempo(&s, err)) && add_events(&s, err) &&
         add_stems(&s, err);
    rp_remarks_count(intake->remarks, "left out", s.file.other_messages, "message",
                     "such as controllers, instruments and lyrics");
    rp_remarks_count(intake->remarks, "gave no length to", s.file.endless_notes, "note", "with no end");
    rp_midi_clear(&s.file);
    rp_text_clear(&s.text);
    free(s.parts);
    free(s.voices);
    return ok;
}
