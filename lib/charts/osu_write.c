/* osu_write.c - an osu!mania beatmap with a column for each colour. */
#include "base/number.h"
#include "charts/osu.h"
#include "charts/regrid.h"
#include "charts/writer.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static int64_t nearest_ms(void *largest_error_s, double time_s)
{
    int64_t ms = llround(time_s * 1000);
    *(double *)largest_error_s = fmax(*(double *)largest_error_s, fabs((double)ms / 1000 - time_s));
    return ms - RP_OSU_LATENCY_MS;
}

static void write_setting(rp_text *text, const char *name, const char *value)
{
    rp_text_printf(text, "%s:", name);
    rp_text_add_line(text, value ? value : "", "");
    rp_text_add(text, "\n");
}

static void write_head(rp_text *text, const rp_level *level, int columns)
{
    rp_text_add(text, "osu file format v14\n\n[General]\n");
    write_setting(text, "AudioFilename", rp_audio_path(level));
    rp_text_add(text, "Countdown:0\nMode:3\n\n[Metadata]\n");
    write_setting(text, "Title", rp_title(level));
    write_setting(text, "Artist", level->about.artist);
    write_setting(text, "Creator", level->about.author);
    write_setting(text, "Version", level->about.chart ? level->about.chart : "Normal");
    rp_text_printf(text,
                   "\n[Difficulty]\nHPDrainRate:5\nCircleSize:%d\nOverallDifficulty:5\nApproachRate:5\n"
                   "SliderMultiplier:1.4\nSliderTickRate:1\n",
                   columns);
}

static bool round_meters(rp_export *export, rp_tempo_map *flat, rp_error *err)
{
    size_t odd_meters = 0;
    for (size_t i = 0; i < flat->count; i++) {
        double *meter = &flat->items[i].meter;
        if (*meter != round(*meter)) {
            *meter = fmax(round(*meter), 1);
            odd_meters++;
        }
    }
    rp_remarks_count(&export->remarks, "rounded", odd_meters, "meter", "to whole beats");
    return rp_tempo_update(flat, err);
}

/* Times are to the nanosecond, since a line that is a little late leaves a sliver of a bar before it. */
static void write_timing(rp_text *text, const rp_tempo_map *flat)
{
    rp_text_add(text, "\n[TimingPoints]\n");
    for (size_t i = 0; i < flat->count; i++) {
        const rp_tempo_segment *segment = &flat->items[i];
        rp_text_printf(text, "%s,%.15g,%.0f,1,0,100,1,%d\n",
                       rp_decimal(segment->time_s * 1000 - RP_OSU_LATENCY_MS, 6).text, 60000 / segment->bpm,
                       segment->grid_meter, segment->meter ? 0 : RP_OSU_NO_BAR_LINE);
    }
}

static void write_objects(rp_text *text, const rp_lane_notes *lanes)
{
    rp_text_add(text, "\n[HitObjects]\n");
    for (size_t i = 0; i < lanes->count; i++) {
        const rp_lane_note *note = &lanes->items[i];
        rp_text_printf(text, "%d,192,%" PRId64 ",",
                       (2 * note->lane + 1) * RP_OSU_FIELD_WIDTH / (2 * lanes->width), note->step);
        if (note->end_step > note->step)
            rp_text_printf(text, "128,0,%" PRId64 ":0:0:0:0:\n", note->end_step);
        else
            rp_text_add(text, "1,0,0:0:0:0:\n");
    }
}

bool rp_osu_write(rp_export *export, rp_error *err)
{
    rp_tempo_map tempo, flat = {0};
    rp_lane_notes lanes = {0};
    double largest_error_s = 0;
    bool ok = rp_export_tempo(export, &tempo, err) && rp_tempo_flatten(&flat, &tempo, true, err) &&
              round_meters(export, &flat, err) &&
              rp_lanes_lay(&lanes, export, nearest_ms, &largest_error_s, err);
    if (ok) {
        write_head(&export->bytes, export->level, lanes.width);
        write_timing(&export->bytes, &flat);
        write_objects(&export->bytes, &lanes);
        rp_export_report_unplayed(export, "with nothing to press, such as cues");
        rp_remarks_add(&export->remarks, "took %d ms off all times, for the latency that osu! maps allow for",
                       RP_OSU_LATENCY_MS);
        rp_export_report_bars(export, &flat,
                              "osu! counts bars of whole beats from its first tempo, and has no warps");
        rp_export_report_losses(export);
        rp_export_report_rounding(export, "milliseconds", largest_error_s);
    }
    rp_tempo_clear(&tempo);
    rp_tempo_clear(&flat);
    free(lanes.items);
    return ok;
}
