/* import.h - brings a chart, a list of events or a Tiled map into a level. rp-import(1) has the details. */
#ifndef RP_CHARTS_IMPORT_H
#define RP_CHARTS_IMPORT_H

#include "base/input.h"
#include "charts/formats.h"
#include "charts/remarks.h"
#include "level/level.h"

#define RP_MAX_CHARTS 65536

#define RP_IMPORT_ENUMERATOR(format, ...) RP_IMPORT_##format,
typedef enum rp_import_format {
    RP_IMPORT_BY_CONTENT = -1,
    RP_IMPORT_FORMATS(RP_IMPORT_ENUMERATOR)
} rp_import_format;
extern const char *const rp_import_format_names[];

/* Whose tempo map a level has after a chart was merged into it. Either way, all events keep their times. */
typedef enum rp_tempo_source {
    RP_TEMPO_SAFEST = -1, /* the chart's, unless something in the level is anchored to a beat */
    RP_TEMPO_OF_CHART,
    RP_TEMPO_OF_LEVEL
} rp_tempo_source;
extern const char *const rp_tempo_source_names[];

typedef struct rp_import_config {
    rp_import_format format;
    long chart;           /* from 0; -1 is the first, or in a MIDI file all */
    const char *encoding; /* of the file's text, as iconv names it; NULL tells it by content */
    double hold_beats;    /* a MIDI note this long is a hold */
    double snap_beats;    /* moves what comes in onto this grid; 0 keeps its times */
    bool merges;          /* the level is the user's, not a blank one */
    rp_tempo_source tempo;
    const char *folder; /* where the file lies; NULL is the current folder */
    const char *name;   /* of the file in that folder; NULL for a pipe */
    rp_input *song;     /* borrowed and seekable: the user's word on the chart's song; or NULL */
    bool ignores_songs; /* opens no other file */
    bool lists;         /* only the list of charts is wanted */
} rp_import_config;

typedef struct rp_chart {
    char *name; /* owned */
    size_t notes;
} rp_chart;

typedef struct rp_charts {
    rp_chart *items;
    size_t count, capacity;
} rp_charts;

/* What an import found besides the level. Starts zeroed. */
typedef struct rp_import {
    rp_charts charts; /* the file's charts, or MIDI tracks with notes */
    bool took_all_charts;
    char *audio_name; /* owned: the audio file that a chart names, or NULL */
    char *song_path;  /* owned: where that was found, in the folder or the pack; or NULL */
    bool is_packed;
    rp_text packed_song;
    char *unpacked_path; /* owned: a file that rp_import_find_audio made, for a caller that fails to remove */
    size_t own_count;    /* the level had this many events; those that came in have no lower source_index */
    rp_remarks remarks;
} rp_import;

rp_import_config rp_import_defaults(void);
/* Adds the file's content to a settled level, and settles it. It uses up *bytes, which the caller still
 * clears. Messages do not name the file. After a failure the level is fit only to be cleared. */
bool rp_import_run(rp_import *import, rp_level *level, rp_text *bytes, const rp_import_config *config,
                   rp_error *err);
/* Afterwards: takes out, of what came in, as little as lets a person beat the level. */
bool rp_import_thin(rp_import *import, rp_level *level, rp_error *err);
/* Afterwards: gives a level with no audio the file that the chart names, if that was found. A packed one is
 * first written into `folder`, where it replaces nothing. */
bool rp_import_find_audio(rp_import *import, rp_level *level, const char *folder, rp_error *err);
/* Makes a seekable input the level's audio, with its length and hash, and its analysis if the level has none.
 */
bool rp_import_set_audio(rp_level *level, rp_input *song, rp_error *err);
void rp_import_clear(rp_import *import);

/* Fills a blank level from the file at `path`, which must have a tempo map. Messages name the file. */
bool rp_import_score(rp_level *score, const char *path, const char *encoding_name, rp_error *err);

/* Reads a spreadsheet with a header row, or a typed list with POSITION [TYPE] [COLOR] [LENGTH] on each line.
 * Appends to *events, which the caller clears even after a failure. It decodes and uses up *bytes.
 * The events are placed by the level's tempo and runner, but are not in it; one has an id only if the text
 * gives one, and no two have the same. If the level has that id, the event is a changed copy of the level's.
 * Messages give the line but do not name the file. */
bool rp_event_list_read(rp_events *events, rp_text *bytes, const char *encoding_name, const rp_level *level,
                        rp_remarks *remarks, rp_error *err);

#endif
