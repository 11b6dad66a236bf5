/* writing.h - the writers of the export formats, and what they share. Private. */
#ifndef RP_FORMATS_WRITING_H
#define RP_FORMATS_WRITING_H

#include "formats/export.h"
#include "formats/label.h"

bool rp_osu_write(rp_export *export, rp_error *err);
bool rp_sm_write(rp_export *export, rp_error *err);
bool rp_midi_write(rp_export *export, rp_error *err);
void rp_audacity_write(rp_export *export);
bool rp_csv_write(rp_export *export, rp_error *err);
bool rp_tiled_write(rp_export *export, rp_error *err);
bool rp_godot_write(rp_export *export, rp_error *err);
bool rp_course_write(rp_export *export, rp_error *err);
bool rp_unreal_write(rp_export *export, rp_error *err);

/* A text from the level's `about`, or `fallback`. */
const char *rp_about(const rp_level *level, const char *key, const char *fallback);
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
/* For formats that hold times and little else. */
void rp_export_report_losses(rp_export *export);

#endif
