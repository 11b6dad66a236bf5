/* sm_song.c - StepMania plays an MP3 later than other players do: it takes off no encoder delay, and plays
 * an Info header as a frame of silence. Its charts are timed to match. */
#include "audio/audio.h"
#include "base/names.h"
#include "base/number.h"
#include "base/path.h"
#include "charts/sm.h"
#include "level/paths.h"

#include <stdlib.h>
#include <strings.h>

/* The format is NULL if the song cannot be read. */
static bool inspect(rp_input *song, const char **format, double *lag_s, rp_error *err)
{
    rp_error fault = {0};
    rp_audio *audio = rp_audio_open_input(song, &fault);
    const rp_audio_info *info = audio ? rp_audio_get_info(audio) : NULL;
    *format = info ? info->format : NULL;
    *lag_s = info ? rp_round((double)info->skipped_frames / info->rate_hz, RP_TIME_DECIMALS) : 0;
    rp_audio_close(audio);
    return !fault.out_of_memory || rp_fail_memory(err);
}

static bool inspect_level(const rp_level *level, const char **format, double *lag_s, rp_error *err)
{
    rp_input song = {0};
    rp_error fault = {0};
    char *path = level->audio.path ? rp_level_find_audio(level, &fault) : NULL;
    bool ok = !path || !rp_path_is_file(path) || !rp_input_open(&song, path, &fault) ||
              inspect(&song, format, lag_s, err);
    rp_input_close(&song);
    free(path);
    return fault.out_of_memory ? rp_fail_memory(err) : ok;
}

static bool is_named_as_mp3(const char *name)
{
    return name && strcasecmp(rp_path_extension(name), "mp3") == 0;
}

/* The chart's own song counts. If that is not there, another may be the same MP3. */
bool rp_sm_find_import_lag(rp_intake *intake, double *lag_s, rp_error *err)
{
    const rp_import *import = intake->import;
    const char *format = NULL;
    rp_input song = {0};
    rp_error fault = {0};
    bool ok = true;
    *lag_s = 0;
    if (intake->config->ignores_songs)
        return true;
    if (import->song_path)
        ok = !rp_import_open_song(import, &song, &fault) || inspect(&song, &format, lag_s, err);
    else if (!import->audio_name || is_named_as_mp3(import->audio_name))
        ok = intake->config->song ? inspect(intake->config->song, &format, lag_s, err)
                                  : inspect_level(intake->level, &format, lag_s, err);
    rp_input_close(&song);
    bool is_mp3 = format && strcasecmp(format, "MP3") == 0;
    if (*lag_s)
        rp_remarks_add(intake->remarks,
                       "took %s ms off all times, since StepMania plays this MP3 that much late",
                       rp_decimal(*lag_s * 1000, 1).text);
    else if (is_named_as_mp3(import->audio_name) && !is_mp3 && !(format && import->song_path))
        rp_remarks_add(intake->remarks, "without the chart's own MP3, times may be 25 or 51 ms late: "
                                        "put it beside the chart");
    return ok;
}

bool rp_sm_find_export_lag(rp_export *export, double *lag_s, rp_error *err)
{
    static const char *const playable[] = {"WAV", "MP3", "Vorbis", NULL};
    const char *format = NULL;
    *lag_s = 0;
    if (export->ignores_song || !inspect_level(export->level, &format, lag_s, err))
        return export->ignores_song;
    if (*lag_s)
        rp_remarks_add(&export->remarks,
                       "added %s ms to all times, since StepMania plays this MP3 that much late",
                       rp_decimal(*lag_s * 1000, 1).text);
    if (format && !rp_names_contain(playable, format))
        rp_remarks_add(&export->remarks,
                       "StepMania plays only WAV, MP3 and Vorbis, and the song is %s: convert "
                       "it to .ogg, and give that as --audio",
                       format);
    return format || !is_named_as_mp3(export->level->audio.path) ||
           rp_fail(err,
                   "the song, %s, cannot be read, and StepMania's timing depends on an MP3's header: "
                   "fetch it, or give --audio FILE",
                   export->level->audio.path);
}
