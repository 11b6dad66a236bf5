/* rp-mix - the song with the level's sounds mixed in. */
#include "base/memory.h"
#include "base/names.h"
#include "base/number.h"
#include "base/output.h"
#include "base/path.h"
#include "cli/position.h"
#include "cli/report.h"
#include "cli/sound_options.h"
#include "document/document.h"
#include "document/replay.h"
#include "fight/fight.h"
#include "mix/render.h"

#include <math.h>
#include <unistd.h>

#define DEFAULT_RATE_HZ 44100
#define RING_OUT_S 1 /* after the last event of a level that has no song */

typedef struct settings {
    const char *level_path, *output_path, *base, *from, *to, *replay_path;
    rp_sound_options sound;
    rp_balance balance;
    bool no_song, no_events, as_pressed;
} settings;

typedef struct job {
    rp_level level;
    double from_s, to_s;
    char *song_path;
    rp_song_reader song;
    rp_kit *kit;
    rp_takes takes;
} job;

static void check_usage(const settings *given)
{
    static const char *const other_formats[] = {"ogg", "oga",  "opus", "mp3",  "flac",
                                                "aif", "aiff", "m4a",  "json", NULL};
    if (rp_path_is_stream(given->output_path) && isatty(STDOUT_FILENO))
        rp_cli_misuse("the result is a WAV file; give -o OUT.wav, or pipe it into a player");
    const char *extension = given->output_path ? rp_path_extension(given->output_path) : "";
    if (rp_names_find(other_formats, extension) >= 0)
        rp_cli_misuse(
            "the result is a WAV file, not .%s; name it .wav, or pipe it into `ffmpeg -i - OUT.ogg`",
            extension);
    if (given->as_pressed && !given->replay_path)
        rp_cli_misuse("--as-pressed needs --replay");
    if (given->no_events && given->replay_path)
        rp_cli_misuse("--no-events would leave nothing of --replay to hear");
    if (given->replay_path && rp_path_is_stream(given->replay_path) && rp_path_is_stream(given->level_path))
        rp_cli_misuse("the level and the replay cannot both come from standard input");
}

static bool read_range(job *work, const settings *given, rp_error *err)
{
    work->to_s = INFINITY;
    return rp_cli_position_s(&work->level, "from", given->from, &work->from_s, err) &&
           rp_cli_position_s(&work->level, "to", given->to, &work->to_s, err) &&
           (work->to_s > work->from_s ||
            rp_fail(err, "--to is at %s s, expected a position after the start at %s s",
                    rp_decimal(work->to_s, 3).text, rp_decimal(work->from_s, 3).text));
}

static bool open_song(job *work, const settings *given, rp_error *err)
{
    const rp_recording *audio = &work->level.audio;
    bool has_song = !given->no_song || given->sound.audio_path;
    if (has_song && !rp_sound_options_check_song(&given->sound, &work->level, given->level_path, err))
        return false;
    if (!given->no_song)
        return rp_sound_options_find_song(&given->sound, &work->level, &work->song_path, err) &&
               (work->song_path ||
                rp_fail(err, "the level names no song; give one with --audio FILE, or use --no-song")) &&
               rp_song_reader_open(&work->song, work->song_path, err);
    bool usable =
        audio->sample_rate_hz >= RP_AUDIO_MIN_RATE_HZ && audio->sample_rate_hz <= RP_AUDIO_MAX_RATE_HZ;
    work->song.rate_hz = usable ? audio->sample_rate_hz : DEFAULT_RATE_HZ;
    return true;
}

/* Ends the range where the song does, as far as that is known. */
static bool fit_range(job *work, const settings *given, bool is_final, rp_error *err)
{
    const rp_song_reader *song = &work->song;
    double end_s = song->has_end ? (double)song->end_frame / song->rate_hz : INFINITY;
    if (given->no_song)
        end_s = rp_level_duration_s(&work->level) + (work->level.audio.duration_s > 0 ? 0 : RING_OUT_S);
    work->to_s = fmin(work->to_s, end_s);
    if (work->from_s >= end_s)
        return rp_fail(err, "--from is at %s s, expected a position before the end at %s s",
                       rp_decimal(work->from_s, 3).text, rp_decimal(end_s, 3).text);
    double length_s = rp_takes_trim(&work->takes, work->from_s, work->to_s);
    return length_s > 0
               ? !is_final || rp_mix_check_length(length_s, song->rate_hz, err)
               : rp_fail(err, "%s: none of the run lies between --from and --to", given->replay_path);
}

static bool take_run(job *work, const settings *given, rp_error *err)
{
    rp_replay replay = {0};
    rp_course course = {0};
    bool ok = rp_replay_load(&replay, given->replay_path, err) &&
              rp_fight_course(&course, &work->level, false, err) &&
              rp_takes_add_replay(&work->takes, work->kit, &course, &replay, given->as_pressed, err);
    rp_course_clear(&course);
    rp_replay_clear(&replay);
    return ok;
}

static bool take_level(job *work, const settings *given, rp_error *err)
{
    rp_take whole = {.from_s = -INFINITY, .to_s = INFINITY};
    rp_course course = {0};
    bool ok =
        RP_APPEND(&work->takes, whole, err) &&
        (given->no_events || (rp_fight_course(&course, &work->level, false, err) &&
                              rp_score_add_events(&work->takes.items[0].score, work->kit, &course, err)));
    rp_course_clear(&course);
    return ok;
}

static bool arrange(job *work, const settings *given, rp_error *err)
{
    if (given->sound.metronome && work->level.tempo.count == 0)
        return rp_fail(err, "--metronome: the level has no tempo; rp-beats finds one");
    work->kit = rp_sound_options_kit(&given->sound, &work->level, work->song.rate_hz, err);
    return work->kit && (given->replay_path ? take_run : take_level)(work, given, err);
}

static bool finish_scores(job *work, const settings *given, rp_error *err)
{
    for (size_t i = 0; i < work->takes.count; i++) {
        rp_take *take = &work->takes.items[i];
        if (given->sound.metronome && !rp_score_add_metronome(&take->score, work->kit, &work->level.tempo,
                                                              take->from_s, take->to_s, err))
            return false;
        rp_score_sort(&take->score);
    }
    return true;
}

/* The song is decoded once, as it is mixed, if that can go into a file that is put in place afterwards. A
 * pipe must be told the length first and get nothing of a damaged song, and a run goes back after a fall. */
static bool write_mix(job *work, const settings *given, rp_error *err)
{
    rp_output output;
    if (!rp_output_open(&output, given->output_path, err))
        return false;
    rp_song_reader *song = &work->song;
    bool is_direct = output.final_path && !given->replay_path && song->stated_s > 0 &&
                     song->stated_s <= rp_mix_longest_s(song->rate_hz);
    if (is_direct) /* should the stated length be false, the last check fails */
        work->to_s = fmin(work->to_s, work->from_s + rp_mix_longest_s(song->rate_hz) + 1);
    bool ok = (is_direct || given->no_song ||
               rp_song_reader_scan(song, work->from_s, work->to_s, work->takes.count > 1, err)) &&
              fit_range(work, given, !is_direct, err) && finish_scores(work, given, err) &&
              rp_mix_write_wav(output.stream, song, &work->takes, given->balance, err) &&
              (ferror(output.stream) || fit_range(work, given, true, err)) && rp_output_commit(&output, err);
    rp_output_discard(&output);
    return ok;
}

static void remark_on_unheard(const job *work, const settings *given)
{
    const rp_events *events = &work->level.events;
    size_t unheard = 0;
    for (size_t i = 0; i < events->count; i++) {
        const rp_event *event = &events->items[i];
        unheard += event->kind != RP_KIND_PROP && (event->at.time_s < 0 || event->at.time_s >= work->to_s);
    }
    if (unheard > 0 && !given->from && !given->to && !given->no_events)
        rp_cli_remark("events outside the song are not heard: %zu; rp-validate lists them", unheard);
}

int main(int argc, char **argv)
{
    settings given = {0};
    const rp_option options[] = {
        RP_OPT_STRING("from", "POSITION", &given.from,
                      "start at a time (12.5, 1:23), a beat (16b) or an x (x2094)"),
        RP_OPT_STRING("to", "POSITION", &given.to, "stop there"),
        RP_OPT_SOUND(&given.sound),
        RP_OPT_STRING("replay", "FILE", &given.replay_path, "the sounds of a run that rp-play recorded"),
        RP_OPT_FLAG("as-pressed", &given.as_pressed,
                    "sound its hits when they were pressed, not on their events"),
        RP_OPT_NUMBER("song-gain", "DB", &given.balance.song_db, -60, 24, "make the song louder or softer"),
        RP_OPT_NUMBER("sound-gain", "DB", &given.balance.sounds_db, -60, 24, "the same for the sounds"),
        RP_OPT_FLAG("no-song", &given.no_song, "write the sounds alone"),
        RP_OPT_FLAG("no-events", &given.no_events, "leave out the events' sounds"),
        RP_OPT_BASE(&given.base),
        RP_OPT_OUTPUT_AS(&given.output_path, "write the WAV file to FILE"),
        RP_OPT_END};
    const rp_tool tool = {
        .name = "rp-mix",
        .usage = "[options] [LEVEL] -o OUT.wav",
        .purpose = "Write the song with the level's sounds mixed in, to hear whether it is in sync.",
        .example = "rp-mix level.json --metronome -o check.wav",
        .options = options,
        .max_files = 1,
        .writes_sound = true};
    given.level_path = rp_cli_parse(&tool, argc, argv).items[0];
    rp_cli_expect_input(given.level_path);
    check_usage(&given);

    rp_error err = {0};
    job work = {0};
    bool ok = rp_level_load(&work.level, given.level_path, given.base, &err) &&
              read_range(&work, &given, &err) && open_song(&work, &given, &err) &&
              arrange(&work, &given, &err) && write_mix(&work, &given, &err);
    if (ok)
        remark_on_unheard(&work, &given);
    rp_takes_clear(&work.takes);
    rp_kit_free(work.kit);
    rp_song_reader_close(&work.song);
    free(work.song_path);
    rp_level_clear(&work.level);
    return rp_cli_finish(ok, &err);
}
