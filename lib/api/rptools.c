/* rptools.c - a level is made, asked, changed and checked. */
#include "api/call.h"
#include "base/names.h"
#include "base/version.h"
#include "beat/beat.h"
#include "check/check.h"
#include "generate/generate.h"
#include "level/paths.h"
#include "place/place.h"
#include "retime/audio.h"
#include "retime/retime.h"

#include <math.h>
#include <stdlib.h>

const char *rptools_version(void)
{
    return RP_VERSION;
}

rptools_level *rptools_from_song(const char *audio_path, rptools_error *error)
{
    rp_call call = rp_call_begin();
    rp_beat_config config = rp_beat_defaults();
    return rp_call_end_new(&call, rp_beat_new_level(&call.draft, audio_path, &config, &call.err), NULL,
                           error);
}

void rptools_free(rptools_level *level)
{
    if (!level)
        return;
    rp_level_clear(&level->inner);
    rp_text_clear(&level->remarks);
    free(level->origins.items);
    free(level);
}

static rptools_point public_point(rp_point point)
{
    return (rptools_point){point.beat, point.time_s, point.x};
}

rptools_point rptools_at_beat(const rptools_level *level, double beat)
{
    if (!level->inner.tempo.count)
        return (rptools_point){NAN, NAN, NAN};
    return public_point(rp_level_point(&level->inner, RP_ANCHOR_BEAT, beat));
}

rptools_point rptools_at_time(const rptools_level *level, double time_s)
{
    return public_point(rp_level_point(&level->inner, RP_ANCHOR_TIME, time_s));
}

rptools_point rptools_at_x(const rptools_level *level, double x)
{
    return public_point(rp_level_point(&level->inner, RP_ANCHOR_X, x));
}

size_t rptools_event_count(const rptools_level *level)
{
    return level->inner.events.count;
}

rptools_event rptools_event_at(const rptools_level *level, size_t index)
{
    if (index >= level->inner.events.count)
        return (rptools_event){0};
    const rp_event *event = &level->inner.events.items[index];
    bool has_color = rp_kind_has_color(event->kind);
    return (rptools_event){.id = event->id,
                           .type = event->type,
                           .plays_as = rp_kind_names[event->kind],
                           .color = has_color ? rp_color_names[rp_event_color(&level->inner, event)] : NULL,
                           .start = public_point(event->at),
                           .end = public_point(event->has_end ? event->end : event->at)};
}

bool rptools_place(rptools_level *level, const char *type, double beat, const char *color,
                   double length_beats, rptools_error *error)
{
    rp_placement placement = rp_placement_none();
    placement.type = type;
    placement.position = (rp_position){RP_ANCHOR_BEAT, beat};
    placement.color = color;
    placement.length_beats = length_beats > 0 ? length_beats : NAN;
    rp_call call = rp_call_begin();
    bool ok = (!isnan(beat) && length_beats >= 0) ||
              rp_fail(&call.err, "expected a beat, and a length of 0 or more");
    return rp_call_end(&call, ok && rp_place_add(&level->inner, &placement, NULL, &call.err), error);
}

bool rptools_remove(rptools_level *level, const char *id, rptools_error *error)
{
    rp_selection selection = rp_selection_all();
    selection.ids = &id;
    selection.id_count = 1;
    size_t count;
    rp_call call = rp_call_begin();
    return rp_call_end(&call, rp_place_remove(&level->inner, &selection, &count, &call.err), error);
}

bool rptools_generate(rptools_level *level, const char *difficulty, unsigned long seed, rptools_error *error)
{
    rp_call call = rp_call_begin();
    int index;
    if (!rp_names_parse(rp_difficulty_names, difficulty, &index, &call.err))
        return rp_call_end(&call, rp_fail(&call.err, "the difficulty is %s", call.err.message), error);
    rp_auto_config config = rp_auto_defaults();
    config.difficulty = (rp_difficulty)index;
    config.seed = seed;
    rp_auto_result result;
    bool ok = rp_level_copy(&call.draft, &level->inner, &call.err) &&
              rp_auto_generate(&call.draft, &config, &result, &call.err);
    return rp_call_end_change(&call, ok, level, error);
}

bool rptools_set_speed(rptools_level *level, double speed, rptools_error *error)
{
    rp_call call = rp_call_begin();
    rp_retiming retiming = rp_retiming_none();
    retiming.speed = speed;
    bool ok =
        rp_level_copy(&call.draft, &level->inner, &call.err) && rp_retime(&call.draft, &retiming, &call.err);
    return rp_call_end_change(&call, ok, level, error);
}

long rptools_repair(rptools_level *level, const char *audio_path, rptools_error *error)
{
    rp_call call = rp_call_begin();
    rp_input sound;
    rp_repair_report report = {0};
    bool ok =
        rp_input_open(&sound, audio_path, &call.err) &&
        (sound.path || rp_fail(&call.err, "%s: must be a file, because the level names it", sound.name)) &&
        rp_level_copy(&call.draft, &level->inner, &call.err) &&
        rp_retime_onto_audio(&call.draft, &sound, NULL, &report, &call.err) &&
        rp_level_set_audio_path(&call.draft, audio_path, &call.err);
    if (report.story.length)
        rp_text_printf(&call.remarks, "%s %s\n", audio_path, report.story.bytes);
    if (call.draft.aside.count)
        rp_text_printf(&call.remarks, "%zu of the events are set aside\n", call.draft.aside.count);
    rp_repair_report_clear(&report);
    rp_input_close(&sound);
    ok = ok && rp_text_ok(&call.remarks, &call.err);
    return rp_call_end_change(&call, ok, level, error) ? (long)report.unplaced_count : -1;
}

bool rptools_restore(rptools_level *level, const char *id, rptools_error *error)
{
    rp_call call = rp_call_begin();
    bool ok = rp_level_copy(&call.draft, &level->inner, &call.err) &&
              rp_aside_restore(&call.draft, &id, 1, &call.err);
    return rp_call_end_change(&call, ok, level, error);
}

bool rptools_drop(rptools_level *level, const char *id, rptools_error *error)
{
    rp_call call = rp_call_begin();
    bool ok =
        rp_level_copy(&call.draft, &level->inner, &call.err) && rp_aside_drop(&call.draft, &id, 1, &call.err);
    return rp_call_end_change(&call, ok, level, error);
}

const char *rptools_remarks(const rptools_level *level)
{
    return rp_text_string(&level->remarks);
}

static rptools_finding public_finding(const rp_finding *finding)
{
    return (rptools_finding){.check = rp_check_names[finding->check],
                             .message = rp_text_string(&finding->message),
                             .event_id = finding->event ? finding->event->id : NULL,
                             .fix = finding->fix.length ? finding->fix.bytes : NULL,
                             .time_s = finding->time_s,
                             .is_error = !rp_check_is_warning(finding->check)};
}

typedef void reporter(const rptools_finding *finding, void *context);

/* Of the level, or if that is NULL of the file. The host is called back in its own locale. */
static long validate(const rp_level *level, const char *path, reporter *report, void *context,
                     rptools_error *error)
{
    rp_call call = rp_call_begin();
    const rp_check_settings settings = {.tolerance_ms = RP_DEFAULT_TOLERANCE_MS};
    rp_verdict verdict;
    bool ok = level ? rp_verdict_of_level(&verdict, level, NULL, &settings, NULL, &call.err)
                    : rp_verdict_reach(&verdict, path, &settings, NULL, &call.err);
    rp_call_end(&call, ok, error);
    for (size_t i = 0; ok && report && i < verdict.findings.count; i++) {
        rptools_finding finding = public_finding(&verdict.findings.items[i]);
        report(&finding, context);
    }
    long error_count = ok ? (long)verdict.errors : -1;
    rp_verdict_clear(&verdict);
    return error_count;
}

long rptools_validate(const char *path, reporter *report, void *context, rptools_error *error)
{
    return validate(NULL, path, report, context, error);
}

long rptools_validate_level(const rptools_level *level, reporter *report, void *context, rptools_error *error)
{
    return validate(&level->inner, NULL, report, context, error);
}
