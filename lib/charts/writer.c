#include "charts/writer.h"

#include "base/number.h"
#include "base/path.h"

#include <string.h>

enum { PLAIN_BPM = 120 };
static const double SHORTEST_BAR_S = 0.001; /* one that a warp passes over has no middle */

void rp_export_clear(rp_export *export)
{
    rp_text_clear(&export->bytes);
    rp_remarks_clear(&export->remarks);
}

const char *rp_title(const rp_level *level)
{
    if (level->about.title)
        return level->about.title;
    return level->audio.path ? rp_path_name(level->audio.path) : "Level";
}

const char *rp_audio_path(const rp_level *level)
{
    return level->audio.path ? level->audio.path : "";
}

bool rp_export_tempo(rp_export *export, rp_tempo_map *tempo, rp_error *err)
{
    *tempo = (rp_tempo_map){0};
    if (export->level->tempo.count)
        return rp_tempo_copy(tempo, &export->level->tempo, err);
    rp_remarks_add(&export->remarks, "the level has no tempo, and the format needs one: wrote %d BPM",
                   PLAIN_BPM);
    return rp_tempo_set_constant(tempo, PLAIN_BPM, 0, RP_DEFAULT_METER, err);
}

bool rp_export_check_beats(double beats, rp_error *err)
{
    return beats <= RP_MAX_EXPORTED_BEATS ||
           rp_fail(err, "is %.0f beats long, and the limit for this format is %d", beats,
                   RP_MAX_EXPORTED_BEATS);
}

void rp_export_report_rounding(rp_export *export, const char *resolution, double largest_error_s)
{
    rp_remarks_add(&export->remarks, "rounded times to %s: the largest error is %s ms", resolution,
                   rp_decimal(largest_error_s * 1000, 3).text);
}

void rp_export_report_bars(rp_export *export, const rp_tempo_map *written, const char *cause)
{
    const rp_level *level = export->level;
    for (size_t i = 0; level->tempo.count && i < level->events.count; i++) {
        rp_bar bar = rp_tempo_bar_at(&level->tempo, level->events.items[i].at.beat);
        double start_s = rp_tempo_time_s(&level->tempo, bar.start_beat),
               end_s = rp_tempo_time_s(&level->tempo, bar.end_beat);
        /* By its middle, which no rounding carries over a bar line. */
        long number = rp_tempo_bar_at(written, rp_tempo_beat(written, (start_s + end_s) / 2)).number;
        if (end_s - start_s > SHORTEST_BAR_S && number != bar.number) {
            rp_remarks_add(&export->remarks, "bar %ld becomes bar %ld, and later bars may differ too: %s",
                           bar.number, number, cause);
            return;
        }
    }
}

void rp_export_report_unplayed(rp_export *export, const char *detail)
{
    size_t unplayed = 0;
    for (size_t i = 0; i < export->level->events.count; i++)
        unplayed += !rp_kind_is_played(export->level->events.items[i].kind);
    rp_remarks_count(&export->remarks, "left out", unplayed, "event", detail);
}

void rp_export_report_losses(rp_export *export)
{
    size_t own_types = 0;
    for (size_t i = 0; i < export->level->events.count; i++) {
        const rp_event *event = &export->level->events.items[i];
        own_types += event->kind == RP_KIND_UNKNOWN || strcmp(event->type, rp_kind_names[event->kind]) != 0;
    }
    rp_remarks_count(&export->remarks, "left out the designer's type of", own_types, "event", "");
    rp_remarks_count(&export->remarks, "left out", export->level->runner.changes.count, "speed change", "");
}
