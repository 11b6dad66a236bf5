/* fnf_read.c - a Friday Night Funkin' chart. Before version 0.3, and in Psych Engine, it is one file of
 * sections; since then the tempo is in a second file. Notes are timed in milliseconds. Each difficulty is two
 * charts: the player's and the opponent's. */
#include "base/json.h"
#include "base/memory.h"
#include "base/number.h"
#include "charts/intake.h"
#include "charts/lines.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LANES = 4, STEPS_PER_BEAT = 4, NAME_BYTES = 256 };
static const double MAX_MS = RP_MAX_TIME_S * 1000;

typedef struct song {
    rp_intake *intake;
    const rp_value *about; /* the metadata, or in one file the song */
    bool has_sections;
    double offset_ms; /* how long after the chart's start the music starts */
    size_t counts[2], hazards;
    int side; /* whose notes are added: 0 is the player, 1 the opponent, -1 nobody */
} song;

bool rp_fnf_recognize(const char *text, const rp_level *level, rp_error *err)
{
    (void)level, (void)err;
    return !strstr(text, "\"rp-level\"") &&
           (strstr(text, "\"sectionNotes\"") || strstr(text, "\"scrollSpeed\""));
}

static bool add_note(song *s, double time_ms, int lane, double length_ms, const char *kind, rp_error *err)
{
    bool is_hazard = kind && (strcasestr(kind, "hurt") || strcasestr(kind, "mine"));
    int side = lane / LANES % 2;
    s->counts[side] += !is_hazard;
    s->hazards += is_hazard && side == s->side;
    if (is_hazard || side != s->side)
        return true;
    const rp_tempo_map *tempo = &s->intake->found.tempo;
    double ends[] = {(time_ms - s->offset_ms) / 1000, (time_ms + fmax(length_ms, 0) - s->offset_ms) / 1000};
    for (size_t i = 0; tempo->count && i < RP_COUNT(ends); i++)
        ends[i] = rp_tempo_tidy(tempo, rp_tempo_beat(tempo, ends[i]));
    return rp_intake_add(s->intake, rp_note_caption(length_ms > 0, lane),
                         tempo->count ? RP_ANCHOR_BEAT : RP_ANCHOR_TIME, ends[0], ends[1], err);
}

/* [TIME, LANE, LENGTH, KIND]. Until Psych Engine 1.0 the first lanes were of whoever the camera was on. */
static bool read_section(song *s, const rp_value *section, const rp_where *in, rp_error *err)
{
    const char *format = rp_value_text(rp_field(s->about, "format"));
    bool is_swapped = !(format && rp_starts_with(format, "psych_v1")) &&
                      !rp_value_is(rp_field(section, "mustHitSection"), RP_VALUE_TRUE);
    const rp_value *notes = rp_field(section, "sectionNotes");
    const rp_where *list = RP_IN_KEY(in, "sectionNotes");
    for (size_t i = 0; i < rp_list_count(notes); i++) {
        const rp_value *note = rp_list_at(notes, i);
        const rp_where *at = RP_IN_INDEX(list, i);
        double time_ms, lane;
        if (!rp_expect_number(rp_list_at(note, 0), RP_IN_INDEX(at, 0), -MAX_MS, MAX_MS, &time_ms, err) ||
            !rp_expect_number(rp_list_at(note, 1), RP_IN_INDEX(at, 1), -1e6, 1e6, &lane, err))
            return false;
        if (lane >= 0 && /* the others are events */
            !add_note(s, time_ms, (int)lane + (is_swapped ? LANES : 0), rp_value_number(rp_list_at(note, 2)),
                      rp_value_text(rp_list_at(note, 3)), err))
            return rp_fail_in_field(err, at);
    }
    return true;
}

static bool read_note(song *s, const rp_value *note, const rp_where *in, rp_error *err)
{
    double time_ms = 0, length_ms = 0;
    int lane = 0;
    return rp_field_require(note, in, "t", "a time in milliseconds", err) &&
           rp_field_number(note, in, "t", -MAX_MS, MAX_MS, &time_ms, err) &&
           rp_field_integer(note, in, "d", 0, 1000, &lane, err) &&
           rp_field_number(note, in, "l", -MAX_MS, MAX_MS, &length_ms, err) &&
           add_note(s, time_ms, lane, length_ms, rp_value_text(rp_field(note, "k")), err);
}

static bool read_notes(song *s, const rp_value *list, rp_error *err)
{
    const rp_where *in = RP_IN_KEY(NULL, list->key);
    s->counts[0] = s->counts[1] = 0;
    bool ok = rp_expect_list(list, in, RP_MAX_EVENTS, err);
    for (size_t i = 0; ok && i < rp_list_count(list); i++)
        ok = (s->has_sections ? read_section : read_note)(s, rp_list_at(list, i), RP_IN_INDEX(in, i), err);
    return ok;
}

/* A section is a bar, and may change the tempo at its start. */
static bool read_section_tempos(song *s, const rp_value *sections, rp_error *err)
{
    double bpm = 0, beat = 0, meter = RP_DEFAULT_METER;
    if (!rp_expect_number(rp_field(s->about, "bpm"), RP_IN_KEY(NULL, "bpm"), RP_MIN_BPM, RP_MAX_BPM, &bpm,
                          err) ||
        !rp_tempo_set_constant(&s->intake->found.tempo, bpm, 0, meter, err))
        return false;
    for (size_t i = 0; i < rp_list_count(sections); i++) {
        const rp_value *section = rp_list_at(sections, i), *stated = rp_field(section, "sectionBeats");
        double beats = stated ? rp_value_number(stated)
                              : rp_value_number(rp_field(section, "lengthInSteps")) / STEPS_PER_BEAT;
        beats = beats >= RP_MIN_METER && beats <= RP_MAX_METER ? beats : RP_DEFAULT_METER;
        rp_tempo_segment *segment = rp_intake_segment_from(s->intake, beat, err);
        if (!segment)
            return false;
        bpm = rp_value_number(rp_field(section, "bpm"));
        if (rp_value_is(rp_field(section, "changeBPM"), RP_VALUE_TRUE) && bpm > 0)
            segment->bpm = bpm;
        if (beats != meter)
            segment->meter = meter = beats;
        beat += beats;
    }
    return rp_intake_finish_tempo(s->intake, err);
}

static bool read_time_changes(song *s, rp_error *err)
{
    const rp_value *changes = rp_field(s->about, "timeChanges");
    rp_tempo_map *tempo = &s->intake->found.tempo;
    double last_ms = 0, beat = 0, bpm = 0, meter = 0;
    bool ok = rp_field_number(rp_field(s->about, "offsets"), RP_IN_KEY(NULL, "offsets"), "instrumental",
                              -MAX_MS, MAX_MS, &s->offset_ms, err);
    for (size_t i = 0; ok && i < rp_list_count(changes); i++) {
        const rp_value *change = rp_list_at(changes, i);
        const rp_where *in = RP_IN_INDEX(RP_IN_KEY(NULL, "timeChanges"), i);
        double time_ms = last_ms, count = 4, note = 4;
        ok = i == 0 || rp_field_number(change, in, "t", last_ms, MAX_MS, &time_ms, err);
        beat += (time_ms - last_ms) * bpm / 60000;
        last_ms = time_ms;
        ok = ok && rp_field_number(change, in, "bpm", RP_MIN_BPM, RP_MAX_BPM, &bpm, err) &&
             rp_field_number(change, in, "n", 1, 250, &count, err) &&
             rp_field_number(change, in, "d", 1, 128, &note, err) &&
             (i > 0 || rp_tempo_set_constant(tempo, bpm, -s->offset_ms / 1000, RP_DEFAULT_METER, err));
        /* Editors save these times to the microsecond at best. */
        beat = fabs(beat - round(beat)) < 1e-4 ? round(beat) : beat;
        rp_tempo_segment *segment = ok ? rp_intake_segment_from(s->intake, beat, err) : NULL;
        if ((ok = segment != NULL)) {
            segment->bpm = bpm;
            segment->meter = 4 * count / note != meter ? (meter = 4 * count / note) : segment->meter;
        }
    }
    return ok && rp_intake_finish_tempo(s->intake, err);
}

/* ID-chart.json goes with ID-metadata.json, and ID-chart-erect.json with ID-metadata-erect.json. */
static bool read_metadata(song *s, rp_value **metadata, char id[NAME_BYTES], rp_error *err)
{
    const char *name = rp_intake_file_name(s->intake), *word = name ? strstr(name, "-chart") : NULL;
    char sibling[2 * NAME_BYTES];
    rp_text text = {0};
    snprintf(id, NAME_BYTES, "%.*s", word ? (int)(word - name) : 0, word ? name : "");
    snprintf(sibling, sizeof sibling, "%s-metadata%s", id, word ? word + strlen("-chart") : ".json");
    bool ok = !word || rp_intake_read_beside(s->intake, sibling, &text, err);
    if (ok && text.length)
        ok = ((s->about = *metadata = rp_json_parse(text.bytes, text.length, err)) &&
              read_time_changes(s, err)) ||
             rp_fail_in(err, "%s", sibling);
    else
        rp_remarks_add(s->intake->remarks, "found no %s beside it, and so no tempo and no offset", sibling);
    rp_text_clear(&text);
    return ok;
}

/* The game keeps songs apart from charts: data/ID/ or data/songs/ID/, and songs/ID/. */
static bool name_audio(const song *s, const char *id, rp_error *err)
{
    const char *variant =
        rp_value_text(rp_field(rp_field(rp_field(s->about, "playData"), "characters"), "instrumental"));
    char file[NAME_BYTES], path[3 * NAME_BYTES];
    snprintf(file, sizeof file, "Inst%s%s", variant && *variant ? "-" : "", variant ? variant : "");
    snprintf(path, sizeof path, "../../%ssongs/%s/%s", s->has_sections ? "" : "../", id, file);
    for (char *space = path; (space = strchr(space, ' '));)
        *space = '-';
    return rp_intake_name_audio(s->intake, file, err) && rp_intake_name_audio(s->intake, path, err);
}

static const rp_value *difficulty_at(const rp_value *notes, size_t index)
{
    return rp_value_is(notes, RP_VALUE_OBJECT) ? rp_object_at(notes, index) : notes;
}

static bool list_charts(song *s, const rp_value *notes, rp_error *err)
{
    bool is_named = rp_value_is(notes, RP_VALUE_OBJECT), ok = true;
    for (size_t i = 0; ok && i < (is_named ? rp_object_count(notes) : 1); i++) {
        ok = read_notes(s, difficulty_at(notes, i), err);
        for (int side = 0; ok && side < 2; side++)
            ok = rp_intake_add_chart(s->intake,
                                     rp_format(err, "%s%s%s", is_named ? difficulty_at(notes, i)->key : "",
                                               is_named ? " " : "", side ? "opponent" : "player"),
                                     s->counts[side], err);
    }
    return ok;
}

static bool read_song(song *s, const rp_value *root, rp_value **metadata, rp_error *err)
{
    rp_intake *intake = s->intake;
    const rp_value *body =
        rp_value_is(rp_field(root, "song"), RP_VALUE_OBJECT) ? rp_field(root, "song") : root;
    const rp_value *notes = rp_field(body, "notes");
    if (!rp_list_count(notes) && !rp_object_count(notes))
        return rp_fail_field(err, RP_IN_KEY(NULL, "notes"), notes,
                             "sections, or the notes of each difficulty");
    s->has_sections = !rp_field(body, "scrollSpeed") || rp_list_count(notes);
    s->about = s->has_sections ? body : NULL;
    size_t index;
    char id[NAME_BYTES];
    if (!list_charts(s, notes, err) || !rp_intake_choose_chart(intake, &index, err) ||
        !(s->has_sections ? read_section_tempos(s, difficulty_at(notes, index / 2), err)
                          : read_metadata(s, metadata, id, err)))
        return false;
    const char *title = rp_value_text(rp_field(s->about, s->has_sections ? "song" : "songName"));
    s->side = (int)(index % 2);
    bool ok = read_notes(s, difficulty_at(notes, index / 2), err);
    rp_remarks_count(intake->remarks, "left out", s->hazards, "note", "that would hurt the player");
    return ok && rp_intake_describe(intake, "title", title, err) &&
           rp_intake_describe(intake, "artist", rp_value_text(rp_field(s->about, "artist")), err) &&
           rp_intake_describe(intake, "chart", intake->import->charts.items[index].name, err) &&
           rp_intake_describe(intake, "author", rp_value_text(rp_field(s->about, "charter")), err) &&
           name_audio(s,
                      !s->has_sections ? id
                      : title          ? title
                                       : "",
                      err);
}

bool rp_fnf_read(rp_intake *intake, rp_text *content, rp_error *err)
{
    song s = {.intake = intake, .side = -1};
    rp_value *root = rp_json_parse(content->bytes, content->length, err), *metadata = NULL;
    bool ok = root && read_song(&s, root, &metadata, err);
    rp_value_free(metadata);
    rp_value_free(root);
    return ok;
}
