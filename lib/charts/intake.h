/* intake.h - what the readers of the import formats are given, and what they give back. Private. */
#ifndef RP_CHARTS_INTAKE_H
#define RP_CHARTS_INTAKE_H

#include "base/utf8.h"
#include "charts/import.h"
#include "charts/pack.h"
#include "charts/writer.h"

/* Of events at one time, so that a pile of them cannot make a merge quadratic. */
#define RP_MOST_COMPARED 64
/* A chart that counts whole milliseconds gives back an exported event this near to where it was. */
#define RP_SAME_EVENT_S 1.5e-3

typedef struct rp_intake {
    const rp_import_config *config;
    rp_import_format format; /* as it was recognised */
    rp_format_writer *echo;  /* for a format with no ids: how the level's own events would look in it */
    rp_import *import;
    rp_remarks *remarks;
    rp_level *level; /* where it all goes in the end */
    rp_pack *pack;   /* that the file is in, or NULL */
    const rp_packed_file *packed_chart;

    /* A reader adds to found.events. If it gives `found` a tempo map they are placed by that, and otherwise
     * by the level. One with an id that the level has takes that event's place. */
    rp_level found;
    rp_stems stems;  /* written notes, at their times */
    rp_value *about; /* owned, or NULL: title, artist and so on */
    rp_encoding encoding;
    bool is_on_rows; /* its times are rounded to 1/48 of a beat */
} rp_intake;

rp_intake rp_intake_begin(rp_import *import, rp_level *level, const rp_import_config *config);
/* Tells the format, decodes text and runs the reader. It uses up *bytes. */
bool rp_intake_read(rp_intake *intake, rp_text *bytes, rp_error *err);
void rp_intake_clear(rp_intake *intake);
void rp_charts_clear(rp_charts *charts);

/* Text is decoded and not empty, and may be cut up. */
typedef bool rp_format_reader(rp_intake *intake, rp_text *content, rp_error *err);
#define RP_DECLARE_READER(format, name, write, read, ...) rp_format_reader read;
RP_IMPORT_FORMATS(RP_DECLARE_READER)

/* Whether the text is laid out as the format is. False also if memory ran out, which *err then says. */
typedef bool rp_format_recognizer(const char *text, const rp_level *level, rp_error *err);
rp_format_recognizer rp_hero_recognize, rp_fnf_recognize, rp_tja_recognize, rp_reaper_recognize,
    rp_beats_recognize, rp_sm_recognize, rp_audacity_recognize;
/* A point in `magic` stands for any byte. */
bool rp_bytes_open_with(const rp_text *bytes, const char *magic);
/* Fails, naming it, on a known kind of file that is not text. */
bool rp_refuse_foreign_bytes(const rp_text *bytes, rp_error *err);
/* What a text that could not be read seems to be, as words to follow "is"; or NULL. */
const char *rp_name_foreign_text(const char *text);

/* Adds an event from `start` to `end`, which are beats or seconds; an end before the start is none.
 * The result stays valid until the next call. NULL means failure. */
rp_event *rp_intake_add(rp_intake *intake, rp_caption caption, rp_anchor unit, double start, double end,
                        rp_error *err);
/* The caption of a note in a column, or of a pitch. */
rp_caption rp_note_caption(bool is_held, int column);
/* Sets a member of `about`, unless the text is NULL or empty. */
bool rp_intake_describe(rp_intake *intake, const char *key, const char *text, rp_error *err);
/* The segment of found.tempo that starts at a beat, which is added unless it is not after the last. The map
 * must have one already. The result stays valid until the next call. NULL means failure. */
rp_tempo_segment *rp_intake_segment_from(rp_intake *intake, double beat, rp_error *err);
bool rp_intake_finish_tempo(rp_intake *intake, rp_error *err);

/* Without its folder; NULL for a pipe. */
const char *rp_intake_file_name(const rp_intake *intake);
/* Looks for the song beside the chart, unless an earlier name was found. With no extension, any will do. */
bool rp_intake_name_audio(rp_intake *intake, const char *name, rp_error *err);
#define RP_ANY_SONG "*" /* as a name: the first sound file beside the chart */
/* Opens the song that was found. The caller closes it, even after a failure. */
bool rp_import_open_song(const rp_import *import, rp_input *song, rp_error *err);
/* Reads and decodes a file beside the chart. *text stays empty if there is none. */
bool rp_intake_read_beside(rp_intake *intake, const char *name, rp_text *text, rp_error *err);

/* Takes `name`, and accepts the NULL of a failed allocation. */
bool rp_intake_add_chart(rp_intake *intake, char *name, size_t notes, rp_error *err);
/* Once all charts are added: the index of the one that was asked for. */
bool rp_intake_choose_chart(const rp_intake *intake, size_t *index, rp_error *err);

/* Takes out of `found` what the level's export would hold too, and gives their number. Fails if the rest are
 * mostly the level's events at other times: one of the two was re-timed, and adding them would double all. */
bool rp_intake_drop_duplicates(rp_intake *intake, size_t *count, rp_error *err);
/* Whether the level is to get the tempo map that was found. */
bool rp_intake_takes_tempo(const rp_intake *intake);
/* Moves what was found into the level. */
bool rp_intake_insert(rp_intake *intake, rp_error *err);

#endif
