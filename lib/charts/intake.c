#include "charts/intake.h"

#include "base/memory.h"
#include "base/path.h"
#include "charts/placing.h"
#include "charts/regrid.h"

static bool fill(rp_intake *intake, rp_event *event, rp_caption caption, rp_position start, double end,
                 rp_error *err)
{
    const rp_level *frame = intake->found.tempo.count ? &intake->found : intake->level;
    rp_anchor anchor = rp_usual_anchor(frame, rp_kind_names[caption.kind], start.coordinate);
    return rp_level_set_type(frame, event, rp_kind_names[caption.kind], err) &&
           rp_event_move_to(frame, event, anchor, start, err) &&
           (end < start.value || rp_event_end_at(frame, event, (rp_position){start.coordinate, end}, err)) &&
           rp_event_default_end(frame, event, err) &&
           (caption.color < 0 || rp_event_set_color(event, caption.color, err)) &&
           rp_event_set_label(frame, event, caption.label, err);
}

rp_event *rp_intake_add(rp_intake *intake, rp_caption caption, rp_anchor unit, double start, double end,
                        rp_error *err)
{
    rp_events *events = &intake->found.events;
    rp_event event = {0};
    bool ok = fill(intake, &event, caption, (rp_position){unit, start}, end, err) &&
              rp_events_add(events, &event, err);
    rp_event_clear(&event);
    return ok ? &events->items[events->count - 1] : NULL;
}

rp_caption rp_note_caption(bool is_held, int column)
{
    return (rp_caption){is_held ? RP_KIND_HOLD : RP_KIND_BLOCK, column % RP_COLOR_COUNT, ""};
}

bool rp_intake_describe(rp_intake *intake, const char *key, const char *text, rp_error *err)
{
    if (!text || !*text)
        return true;
    return rp_object_put(&intake->about, key, rp_value_of_text(text), err);
}

rp_tempo_segment *rp_intake_segment_from(rp_intake *intake, double beat, rp_error *err)
{
    rp_tempo_map *tempo = &intake->found.tempo;
    const rp_tempo_segment *last = &tempo->items[tempo->count - 1];
    rp_tempo_segment next = {.beat = rp_round(beat, RP_TIME_DECIMALS), .bpm = last->bpm};
    return next.beat <= last->beat || rp_tempo_add(tempo, next, err) ? &tempo->items[tempo->count - 1] : NULL;
}

bool rp_intake_finish_tempo(rp_intake *intake, rp_error *err)
{
    rp_tempo_drop_idle_segments(&intake->found.tempo);
    return rp_tempo_update(&intake->found.tempo, err);
}

const char *rp_intake_file_name(const rp_intake *intake)
{
    return intake->packed_chart ? rp_path_name(intake->packed_chart->name) : intake->config->name;
}

bool rp_intake_add_chart(rp_intake *intake, char *name, size_t notes, rp_error *err)
{
    if (name && intake->import->charts.count == RP_MAX_CHARTS)
        rp_error_set(err, "has over %d charts, the limit", RP_MAX_CHARTS);
    else if (name && RP_APPEND(&intake->import->charts, ((rp_chart){name, notes}), err))
        return true;
    free(name);
    return false;
}

bool rp_intake_choose_chart(const rp_intake *intake, size_t *index, rp_error *err)
{
    long wanted = intake->config->chart;
    size_t count = intake->import->charts.count;
    *index = wanted < 0 ? 0 : (size_t)wanted;
    return wanted < 0 || *index < count ||
           rp_fail(err, "has no chart %ld: it has %zu, counted from 0, which --list shows", wanted, count);
}
