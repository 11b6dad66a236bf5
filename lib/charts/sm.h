/* sm.h - the parts of the StepMania reader. Private. */
#ifndef RP_CHARTS_SM_H
#define RP_CHARTS_SM_H

#include "charts/intake.h"

#include <math.h>

#define RP_SM_ROWS_PER_BEAT 48
#define RP_SM_MEASURE_BEATS 4
#define RP_SM_WARP_BPM 9999999 /* anything faster takes no time */

static inline double rp_sm_on_row(double beat)
{
    return round(beat * RP_SM_ROWS_PER_BEAT) / RP_SM_ROWS_PER_BEAT;
}

typedef enum rp_sm_tag {
    /* Any of these gives a chart timing of its own. */
    RP_SM_BPMS,
    RP_SM_STOPS,
    RP_SM_DELAYS,
    RP_SM_WARPS,
    RP_SM_TIMESIGNATURES,
    RP_SM_LABELS,
    RP_SM_FAKES,
    RP_SM_SPEEDS,
    RP_SM_SCROLLS,
    RP_SM_TICKCOUNTS,
    RP_SM_COMBOS,
    RP_SM_OFFSET,

    RP_SM_VERSION,
    RP_SM_TITLE,
    RP_SM_ARTIST,
    RP_SM_CREDIT,
    RP_SM_MUSIC,
    RP_SM_DISPLAYBPM,
    RP_SM_ATTACKS,
    RP_SM_BGCHANGES,
    RP_SM_STEPSTYPE,
    RP_SM_DIFFICULTY,
    RP_SM_METER,
    RP_SM_NOTES,
    RP_SM_NOTEDATA,
    RP_SM_TAG_COUNT
} rp_sm_tag;
extern const char *const rp_sm_tag_names[];

/* In the file's text, without comments and escapes. */
typedef struct rp_sm_value {
    char *text;  /* NULL if the tag is absent */
    size_t line; /* of its first byte */
} rp_sm_value;

/* The song's tags, or a chart's. */
typedef struct rp_sm_tags {
    rp_sm_value values[RP_SM_TAG_COUNT];
} rp_sm_tags;

typedef struct rp_sm_file {
    rp_sm_tags song;
    bool is_ssc;
    struct {
        rp_sm_tags *items;
        size_t count, capacity;
    } charts;
} rp_sm_file;

/* The caller frees file->charts.items, even after a failure. */
bool rp_sm_parse(rp_sm_file *file, char *text, rp_error *err);
/* Cuts the next piece, up to `separator`, from the front of *rest, and trims it. Its text is NULL at the end.
 */
rp_sm_value rp_sm_cut(rp_sm_value *rest, char separator);

typedef struct rp_sm_range {
    double beat, end_beat;
} rp_sm_range;

/* In order, and apart. */
typedef struct rp_sm_ranges {
    rp_sm_range *items;
    size_t count, capacity;
} rp_sm_ranges;

/* How much later the game plays the song than we do. The first follows rp_intake_name_audio. */
bool rp_sm_find_import_lag(rp_intake *intake, double *lag_s, rp_error *err);
bool rp_sm_find_export_lag(rp_export *export, double *lag_s, rp_error *err);

/* Gives intake->found its tempo map and cues. The caller frees fakes->items, even after a failure. */
bool rp_sm_read_timing(rp_intake *intake, const rp_sm_tags *timing, rp_sm_ranges *fakes, rp_error *err);
bool rp_sm_read_notes(rp_intake *intake, rp_sm_value notes, const rp_sm_ranges *fakes, rp_error *err);
/* Whether the game passes over a note on this beat. */
bool rp_sm_is_warped_over(const rp_tempo_map *tempo, double beat);

#endif
