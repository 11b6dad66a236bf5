/* writer.h - what the writer of a format is given, and what writers share. engines/export.h runs them. */
#ifndef RP_CHARTS_WRITER_H
#define RP_CHARTS_WRITER_H

#include "audio/peaks.h"
#include "charts/caption.h"
#include "charts/formats.h"
#include "charts/remarks.h"

#define RP_MAX_EXPORTED_BEATS 250000 /* in StepMania, MIDI and Tiled, where empty beats take room too */

/* Set the first three members and zero the rest. */
typedef struct rp_export {
    const rp_level *level; /* settled; its paths are written as they are */
    const rp_peaks *peaks; /* the waveform of a Tiled map, or NULL */
    bool ignores_song;     /* leaves out what depends on the song's file */

    rp_text bytes;
    rp_remarks remarks;
} rp_export;

void rp_export_clear(rp_export *export);

/* Appends to `bytes` and `remarks`, which its caller checks. */
typedef bool rp_format_writer(rp_export *export, rp_error *err);
#define RP_DECLARE_WRITER(format, name, write) rp_format_writer write;
#define RP_DECLARE_CHART_WRITER(format, name, write, ...) rp_format_writer write;
RP_CHART_FORMATS(RP_DECLARE_CHART_WRITER, RP_DECLARE_WRITER)

/* From `about`, or else the audio file's name. */
const char *rp_title(const rp_level *level);
/* "" if there is none. */
const char *rp_audio_path(const rp_level *level);
/* The level's map, or a plain one if it has none. The caller clears it. */
bool rp_export_tempo(rp_export *export, rp_tempo_map *tempo, rp_error *err);
bool rp_export_check_beats(double beats, rp_error *err);
void rp_export_report_rounding(rp_export *export, const char *resolution, double largest_error_s);
/* Names the first bar with an event that has another number in the `written` map, if there is one. */
void rp_export_report_bars(rp_export *export, const rp_tempo_map *written, const char *cause);
/* Counts the events with nothing to press as left out. */
void rp_export_report_unplayed(rp_export *export, const char *detail);
/* For formats that hold times and little else. */
void rp_export_report_losses(rp_export *export);

/* The events that a player presses, laid into the columns of a rhythm game. */

#define RP_MAX_LANES (2 * RP_COLOR_COUNT)

typedef struct rp_lane_note {
    int64_t step, end_step; /* alike for a tap */
    int color;              /* an rp_color, or -1 */
    int lane;
} rp_lane_note;

typedef struct rp_lane_notes {
    rp_lane_note *items; /* in order of time */
    size_t count, capacity;
    int width; /* a lane for each colour, or two if notes would overlap */
} rp_lane_notes;

/* Gives the format's nearest step to a time, and keeps track of the error. */
typedef int64_t rp_step_finder(void *context, double time_s);

/* Remarks on what does not fit. The caller frees lanes->items, even after a failure. */
bool rp_lanes_lay(rp_lane_notes *lanes, rp_export *export, rp_step_finder *step_at, void *context,
                  rp_error *err);

#endif
