#include "respeed/audio.h"

#include "base/number.h"
#include "base/path.h"
#include "beat/beat.h"
#include "cli/report.h"
#include "level/aside.h"
#include "level/paths.h"
#include "retime/audio.h"

#include <stdlib.h>

static const double EDGE_S = 0.1; /* a joint is not known any better */

static struct {
    const char *audio, *audio_path;
    bool force;
    rp_words restored, dropped;
} set;

const rp_option rp_respeed_audio_options[] = {
    RP_OPT_STRING("audio", "FILE", &set.audio, "carry the tempo map and the events onto this recording"),
    RP_OPT_STRING("audio-path", "PATH", &set.audio_path, "the path that the level gives for piped audio"),
    RP_OPT_FLAG("force", &set.force, "take another song for a new arrangement: events keep their beats"),
    RP_OPT_WORDS("restore", "ID|all|repeats", &set.restored, "put back events that were set aside"),
    RP_OPT_WORDS("drop", "ID|all|repeats", &set.dropped, "discard events that were set aside"),
    RP_OPT_END,
};

void rp_respeed_audio_expect_sense(const char *path)
{
    if ((set.force || set.audio_path) && !set.audio)
        rp_cli_misuse("--%s is about the recording that --audio names: give --audio too",
                      set.force ? "force" : "audio-path");
    if (set.audio && rp_path_is_stream(set.audio) && rp_path_is_stream(path))
        rp_cli_misuse("the level and the audio cannot both come from standard input");
}

/* The old path would name another recording than a piped one. */
static bool name_audio(rp_level *level, const rp_input *sound, rp_error *err)
{
    if (set.audio_path || sound->path)
        return rp_level_set_audio_path(level, set.audio_path ? set.audio_path : sound->path, err);
    free(level->audio.path);
    level->audio.path = NULL;
    return true;
}

static bool change_audio(rp_level *level, const rp_retiming *retiming, rp_repair_report *report,
                         rp_error *err)
{
    rp_beat_config arrangement = rp_beat_defaults();
    if (retiming->bpm >= RP_BEAT_MIN_BPM && retiming->bpm <= RP_BEAT_MAX_BPM)
        arrangement.bpm = retiming->bpm;
    rp_input sound;
    bool ok = rp_input_open(&sound, set.audio, err) &&
              rp_retime_onto_audio(level, &sound, set.force ? &arrangement : NULL, report, err) &&
              name_audio(level, &sound, err);
    if (ok && report->story.length > 0)
        rp_cli_remark("%s %s", sound.name, report->story.bytes);
    rp_input_close(&sound);
    return ok;
}

static void remark_on_new_passages(const rp_level *level, const rp_repair_report *report)
{
    for (size_t i = 0; i < report->empty.count; i++) {
        rp_empty_passage passage = report->empty.items[i];
        size_t offered = 0, own = rp_events_first_from(&level->events, passage.to_s - EDGE_S) -
                                  rp_events_first_from(&level->events, passage.from_s + EDGE_S);
        for (const rp_event *event = level->aside.items; event < level->aside.items + level->aside.count;
             event++)
            offered += rp_field(event->members, RP_ASIDE_REPEATS) &&
                       event->at.time_s > passage.from_s - EDGE_S && event->at.time_s < passage.to_s + EDGE_S;
        if (own == 0)
            rp_cli_remark("%s to %s is left empty: %srp-place --auto --from %s --to %s fills it%s",
                          rp_clock(passage.from_s, 1).text, rp_clock(passage.to_s, 1).text,
                          offered ? "it repeats music whose events --restore repeats puts in again, or " : "",
                          rp_decimal(passage.from_s, 2).text, rp_decimal(passage.to_s, 2).text,
                          offered ? " anew" : "");
    }
    if (report->offered_count > 0 && level->aside.count > 0)
        rp_cli_remark("%zu events are offered again, and wait aside: --restore repeats, or --drop repeats",
                      report->offered_count);
}

bool rp_respeed_audio(rp_level *level, const rp_retiming *retiming, bool *is_complete, rp_error *err)
{
    size_t aside_before = level->aside.count;
    rp_repair_report report = {0};
    bool ok = !set.audio || change_audio(level, retiming, &report, err);
    size_t lost_count = level->aside.count - aside_before - report.unplaced_count - report.offered_count;
    ok = ok &&
         (!set.restored.count || rp_aside_restore(level, set.restored.items, set.restored.count, err)) &&
         (!set.dropped.count || rp_aside_drop(level, set.dropped.items, set.dropped.count, err));
    bool has_left_some = ok && level->aside.count > 0;
    if (has_left_some && lost_count > 0)
        rp_cli_remark("%zu of the events lost their music and are set aside: --restore or --drop them",
                      lost_count);
    *is_complete = !has_left_some || report.unplaced_count == 0;
    if (!*is_complete)
        rp_cli_remark("the new sound does not tell where %zu of the events belong, so they are set aside: "
                      "--restore puts them in the likeliest place, or --drop them",
                      report.unplaced_count);
    if (ok)
        remark_on_new_passages(level, &report);
    rp_repair_report_clear(&report);
    return ok;
}
