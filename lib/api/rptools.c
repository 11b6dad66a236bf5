#include "api/rptools.h"

#include "base/memory.h"
#include "base/names.h"
#include "base/path.h"
#include "base/version.h"
#include "beat/beat.h"
#include "check/check.h"
#include "document/document.h"
#include "document/replace.h"
#include "generate/generate.h"
#include "level/level.h"
#include "level/paths.h"
#include "place/place.h"
#include "retime/retime.h"

#include <math.h>
#include <stdio.h>

struct rptools_level {
    rp_level inner;
    struct {
        rp_origin *items; /* each file that it was loaded from or saved to, as it then was */
        size_t count, capacity;
    } files;
};

static bool pass_on(bool ok, const rp_error *err, rptools_error *error)
{
    if (!ok)
        snprintf(error->message, sizeof error->message, "%s", err->message);
    return ok;
}

static rptools_level *hand_over(bool ok, rp_level *inner, rp_error *err, rptools_error *error)
{
    rptools_level *level = ok ? rp_alloc(1, sizeof *level, err) : NULL;
    if (level)
        level->inner = *inner;
    else
        rp_level_clear(inner);
    pass_on(level != NULL, err, error);
    return level;
}

/* A change is made to a copy, which takes the level's place only if all went well. */
static bool keep_if(bool ok, rptools_level *level, rp_level *copy, const rp_error *err, rptools_error *error)
{
    rp_level_clear(ok ? &level->inner : copy);
    if (ok)
        level->inner = *copy;
    return pass_on(ok, err, error);
}

const char *rptools_version(void)
{
    return RP_VERSION;
}

rptools_level *rptools_from_song(const char *audio_path, rptools_error *error)
{
    rp_level inner;
    rp_error err;
    rp_beat_config config = rp_beat_defaults();
    return hand_over(rp_beat_new_level(&inner, audio_path, &config, &err), &inner, &err, error);
}

rptools_level *rptools_load(const char *path, rptools_error *error)
{
    rp_level inner = rp_level_empty();
    rp_input input;
    rp_text text = {0};
    rp_error err = {0};
    bool ok = rp_input_open(&input, path, &err) && rp_level_read_text(&inner, &text, &input, NULL, &err);
    rptools_level *level = hand_over(ok, &inner, &err, error);
    if (level && !pass_on(RP_APPEND(&level->files, rp_origin_of_input(&level->inner, &input, &text), &err),
                          &err, error)) {
        rptools_free(level);
        level = NULL;
    }
    rp_text_clear(&text);
    rp_input_close(&input);
    return level;
}

#define REMEDY "call rptools_overwrite"

static bool expect_other_file(void *path, const char *file, rp_error *err)
{
    return !rp_path_same(path, file) ||
           rp_fail(err,
                   "%s is a song, sound or model, and would be overwritten: give another name, or " REMEDY,
                   file);
}

static bool expect_no_asset(const rp_level *level, const char *path, rp_error *err)
{
    return rp_path_is_stream(path) || !rp_path_is_file(path) ||
           ((!rp_path_is_named_as_sound(path) || expect_other_file((void *)path, path, err)) &&
            rp_level_visit_files(level, expect_other_file, (void *)path, err));
}

/* The count of files, if the level has not been there. */
static size_t find_file(const rptools_level *level, uint32_t place)
{
    size_t index = 0;
    while (index < level->files.count && level->files.items[index].place != place)
        index++;
    return index;
}

static bool save(rptools_level *level, const char *path, bool overwrites, rptools_error *error)
{
    bool is_file = !rp_path_is_stream(path);
    rp_level copy = rp_level_empty();
    rp_replacement saving = {.path = path, .level = &copy, .overwrites = overwrites, .remedy = REMEDY};
    size_t index = is_file ? find_file(level, rp_origin_place(path)) : 0;
    if (level->files.count)
        saving.origin = level->files.items[index < level->files.count ? index : 0];
    rp_text text = {0};
    rp_error err = {0};
    bool ok = RP_RESERVE(level->files.items, level->files.capacity, level->files.count + 1, &err) &&
              (overwrites || expect_no_asset(&level->inner, path, &err)) &&
              rp_level_copy(&copy, &level->inner, &err) &&
              rp_level_write_for(&text, &copy, path, NULL, &err) && rp_level_replace(&saving, &text, &err);
    if (ok && is_file) {
        rp_origin saved = {RP_ORIGIN_FILE, .place = rp_origin_place(path),
                           .version = rp_origin_version(&text)};
        index = find_file(level, saved.place);
        level->files.items[index] = saved;
        level->files.count += index == level->files.count;
    }
    rp_text_clear(&text);
    rp_level_clear(&copy);
    return pass_on(ok, &err, error);
}

bool rptools_save(rptools_level *level, const char *path, rptools_error *error)
{
    return save(level, path, false, error);
}

bool rptools_overwrite(rptools_level *level, const char *path, rptools_error *error)
{
    return save(level, path, true, error);
}

void rptools_free(rptools_level *level)
{
    if (!level)
        return;
    rp_level_clear(&level->inner);
    free(level->files.items);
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
    rp_error err;
    bool ok =
        (!isnan(beat) && length_beats >= 0) || rp_fail(&err, "expected a beat, and a length of 0 or more");
    return pass_on(ok && rp_place_add(&level->inner, &placement, NULL, &err), &err, error);
}

bool rptools_remove(rptools_level *level, const char *id, rptools_error *error)
{
    rp_selection selection = rp_selection_all();
    selection.ids = &id;
    selection.id_count = 1;
    size_t count;
    rp_error err;
    return pass_on(rp_place_remove(&level->inner, &selection, &count, &err), &err, error);
}

bool rptools_generate(rptools_level *level, const char *difficulty, unsigned long seed, rptools_error *error)
{
    rp_error err;
    int index;
    if (!rp_names_parse(rp_difficulty_names, difficulty, &index, &err))
        return pass_on(rp_fail(&err, "the difficulty is %s", err.message), &err, error);
    rp_auto_config config = rp_auto_defaults();
    config.difficulty = (rp_difficulty)index;
    config.seed = seed;
    rp_level copy;
    rp_auto_result result;
    bool ok = rp_level_copy(&copy, &level->inner, &err) && rp_auto_generate(&copy, &config, &result, &err);
    return keep_if(ok, level, &copy, &err, error);
}

bool rptools_set_speed(rptools_level *level, double speed, rptools_error *error)
{
    rp_retiming retiming = rp_retiming_none();
    retiming.speed = speed;
    rp_level copy;
    rp_error err;
    bool ok = rp_level_copy(&copy, &level->inner, &err) && rp_retime(&copy, &retiming, &err);
    return keep_if(ok, level, &copy, &err, error);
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

long rptools_validate(const char *path, void (*report)(const rptools_finding *finding, void *context),
                      void *context, rptools_error *error)
{
    const rp_check_settings settings = {.tolerance_ms = RP_DEFAULT_TOLERANCE_MS};
    rp_sound_files songs = RP_NO_SOUND_FILES;
    rp_verdict verdict;
    rp_error err;
    bool ok = pass_on(rp_verdict_reach(&verdict, path, &settings, &songs, &err), &err, error);
    for (size_t i = 0; ok && report && i < verdict.findings.count; i++) {
        rptools_finding finding = public_finding(&verdict.findings.items[i]);
        report(&finding, context);
    }
    long error_count = ok ? (long)verdict.errors : -1;
    rp_verdict_clear(&verdict);
    rp_sound_files_clear(&songs);
    return error_count;
}
