/* godot_project.c - the files of engines/godot, a level's course, and its sounds. */
#include "audio/encode.h"
#include "base/escape.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/path.h"
#include "engines/export.h"
#include "engines/godot.h"
#include "level/ids.h"
#include "level/paths.h"
#include "mix/kit.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

/* game.gd knows the period, 0.6 s. */
enum { RATE_HZ = 44100, CLICKS = 24, CLICK_RATE_HZ = 22050, CLICK_FRAMES = CLICK_RATE_HZ * 6 / 10 };

/* The sources are for Godot 3. A line that differs in Godot 4 ends with this, and what stands there in its
 * place, if anything. */
static const char MARK[] = "  # 4:";

typedef struct builder {
    rp_export *export;
    rp_project project;
    rp_course course;
    rp_kit *kit;
    struct {
        const rp_clip **items;
        size_t count, capacity;
    } clips;     /* of the pieces */
    int *sounds; /* for each piece, its place among them, or -1 */
} builder;

static void add_for_version(rp_text *text, const char *source, int version)
{
    for (size_t length; *source; source += length + 1) {
        length = strcspn(source, "\n");
        const char *mark = memmem(source, length, MARK, strlen(MARK)), *end = source + length;
        const char *other = mark ? mark + strlen(MARK) + 1 : NULL;
        if (!mark || version == 3)
            rp_text_printf(text, "%.*s\n", (int)((mark ? mark : end) - source), source);
        else if (other < end)
            rp_text_printf(text, "%.*s%.*s\n", (int)strspn(source, "\t"), source, (int)(end - other), other);
    }
}

static bool add_sources(builder *b, int version, rp_error *err)
{
    for (const rp_godot_file *file = rp_godot_files; file->name; file++) {
        rp_text *text = rp_project_add(&b->project, file->name, !strchr(file->name, '/'), err);
        if (!text)
            return false;
        add_for_version(text, file->source, version);
    }
    rp_text *settings = &b->project.items[0].bytes;
    rp_text_add(settings, "config/name=");
    rp_escape_json(settings, rp_title(b->export->level));
    rp_text_add_char(settings, '\n');
    return true;
}

static bool add_song(builder *b, rp_error *err)
{
    static const char *const PLAYABLE[] = {"Vorbis", NULL};
    if (!b->export->level->audio.path)
        return true;
    rp_portable_song song = {0};
    rp_text *bytes = NULL;
    char *path = rp_level_find_audio(b->export->level, err);
    bool ok = path &&
              (rp_path_is_file(path) ||
               rp_fail(err, "%s is missing, and a project holds its song: give --audio FILE", path)) &&
              rp_song_portable(&song, path, PLAYABLE, err) &&
              (bytes = rp_project_add(&b->project, "level/song.ogg", false, err));
    if (ok && song.is_converted)
        rp_remarks_add(&b->export->remarks, "converted the song to Ogg Vorbis for Godot");
    if (ok)
        *bytes = song.bytes;
    else
        rp_text_clear(&song.bytes);
    free(path);
    return ok;
}

static bool add_sound(builder *b, const char *name, const rp_clip *clip, rp_error *err)
{
    rp_text *bytes = rp_project_add(&b->project, name, false, err);
    return bytes && rp_vorbis_encode(bytes, clip, err);
}

static bool add_clicks(builder *b, rp_error *err)
{
    rp_clip click = {0},
            track = {.frames = (size_t)CLICKS * CLICK_FRAMES, .rate_hz = CLICK_RATE_HZ, .channels = 1};
    track.samples = rp_alloc(track.frames, sizeof *track.samples, err);
    bool ok = track.samples && rp_sound_render(&click, RP_SOUND_BAR, CLICK_RATE_HZ, err);
    for (size_t i = 0; ok && i < track.frames; i++)
        track.samples[i] =
            i % CLICK_FRAMES < click.frames ? click.samples[i % CLICK_FRAMES * RP_MIX_CHANNELS] : 0;
    ok = ok && add_sound(b, "level/clicks.ogg", &track, err);
    rp_clip_clear(&click);
    rp_clip_clear(&track);
    return ok;
}

static bool number_sound(builder *b, int *number, const rp_clip *clip, rp_error *err)
{
    size_t index = 0;
    while (index < b->clips.count && b->clips.items[index] != clip)
        index++;
    *number = clip ? (int)index : -1;
    char name[sizeof b->project.items->name];
    snprintf(name, sizeof name, "level/sound_%zu.ogg", index);
    return !clip || index < b->clips.count ||
           (RP_APPEND(&b->clips, clip, err) && add_sound(b, name, clip, err));
}

static bool add_sounds(builder *b, rp_error *err)
{
    const rp_level *level = b->export->level;
    rp_index events = {0};
    bool ok = (b->kit = rp_kit_new(RATE_HZ, err)) && rp_kit_learn(b->kit, level, err) &&
              (b->sounds = rp_alloc(b->course.pieces.count + 1, sizeof *b->sounds, err));
    ok = ok && rp_events_index(&events, &level->events, err);
    for (size_t i = 0; ok && i < b->course.pieces.count; i++) {
        const rp_event *event = rp_events_lookup(&level->events, &events, b->course.pieces.items[i].id);
        ok = number_sound(b, &b->sounds[i], rp_kit_event_sound(b->kit, level, event), err);
    }
    rp_index_clear(&events);
    return ok && add_sound(b, "level/miss.ogg", rp_kit_sound(b->kit, RP_SOUND_MISS), err) &&
           add_sound(b, "level/fall.ogg", rp_kit_sound(b->kit, RP_SOUND_FALL), err) &&
           add_sound(b, "level/warning.ogg", rp_kit_sound(b->kit, RP_SOUND_WARNING), err) &&
           add_clicks(b, err);
}

/* By way of the course file, so that it is the very course that other engines load. */
static bool load_course(builder *b, rp_error *err)
{
    rp_export file = {.level = b->export->level};
    bool ok = rp_course_write(&file, err) && rp_text_ok(&file.bytes, err);
    const char *fault = ok ? rp_course_load(&b->course, file.bytes.bytes, file.bytes.length) : NULL;
    if (b->export->level->bodies.count > 0)
        rp_remarks_add(&b->export->remarks,
                       "left out the bosses' bodies: the project draws a boss of its own");
    rp_export_clear(&file);
    return ok && (!fault || rp_fail(err, "%s", fault));
}

static bool expect_version(const char *folder, int version, rp_error *err)
{
    char *path = rp_path_join(folder, "project.godot", err);
    rp_text settings = {0};
    bool ok = path && (!rp_path_is_file(path) || rp_file_read(path, &settings, err));
    if (ok && strstr(rp_text_string(&settings), version == 3 ? "config_version=5" : "config_version=4"))
        ok = rp_fail(err, "%s is for Godot %d: give --format godot%d, or another folder", path, 7 - version,
                     7 - version);
    rp_text_clear(&settings);
    free(path);
    return ok;
}

bool rp_godot_write_project(rp_export *export, int version, const char *folder, bool overwrites,
                            rp_error *err)
{
    builder b = {.export = export};
    rp_text *script = NULL;
    bool ok = expect_version(folder, version, err) && load_course(&b, err) && add_sources(&b, version, err) &&
              add_song(&b, err) && add_sounds(&b, err) &&
              (script = rp_project_add(&b.project, "level/course.gd", false, err)) &&
              rp_godot_add_course(script, &b.course, b.sounds, &export->remarks, err) &&
              rp_text_ok(&b.project.items[0].bytes, err) && rp_remarks_ok(&export->remarks, err) &&
              rp_project_write(&b.project, folder, overwrites, err);
    rp_project_clear(&b.project);
    rp_course_clear(&b.course);
    rp_kit_free(b.kit);
    free((void *)b.clips.items);
    free(b.sounds);
    return ok;
}

/* By content if the song is there, and otherwise by its name. */
static bool expect_playable(const char *path, int version, rp_error *err)
{
    static const char *const FORMATS[] = {"MP3", "Vorbis", "WAV", NULL}, *const ENDINGS[] = {"mp3", "ogg",
                                                                                             "wav", NULL};
    const size_t first = version == 3; /* MP3 came with 3.3 */
    rp_error unread = {0};
    rp_audio *audio = rp_path_is_file(path) ? rp_audio_open(path, &unread) : NULL;
    bool is_playable = false;
    for (size_t i = first; FORMATS[i]; i++)
        is_playable |= strcasecmp(rp_path_extension(path), ENDINGS[i]) == 0 &&
                       (!audio || strcmp(rp_audio_get_info(audio)->format, FORMATS[i]) == 0);
    rp_audio_close(audio);
    if (unread.out_of_memory)
        return rp_fail_memory(err);
    return is_playable || rp_fail(err,
                                  "Godot %d cannot play %s: convert it to Ogg Vorbis and give that with "
                                  "--audio, or use --project, "
                                  "which converts it",
                                  version, path);
}

/* Leaves *root NULL if no folder from this one up is a project. */
static bool find_project(char **root, const char *folder, rp_error *err)
{
    rp_text path = {0};
    rp_text_add(&path, folder);
    for (bool is_top = false; !is_top && !*root;) {
        const size_t length = path.length;
        rp_text_add(&path, "/project.godot");
        const bool is_found = rp_path_is_file(rp_text_string(&path));
        rp_text_truncate(&path, length);
        if (is_found || path.failed)
            return (*root = rp_text_take(&path, err)) != NULL;
        is_top = rp_path_same(path.bytes, "/") || !rp_path_same(path.bytes, path.bytes);
        rp_text_add(&path, "/..");
    }
    rp_text_clear(&path);
    return true;
}

bool rp_godot_expect_song(const rp_level *level, int version, rp_error *err)
{
    if (!level->audio.path)
        return true;
    char *root = NULL, *way = NULL, *song = rp_level_find_audio(level, err);
    bool ok = song && expect_playable(song, version, err) &&
              find_project(&root, level->folder ? level->folder : ".", err) &&
              (!root || (way = rp_path_relative(root, song, err)));
    if (way && strncmp(way, "../", 3) == 0)
        ok = rp_fail(
            err,
            "%s is outside the Godot project, where a game cannot load it: copy it in and give the copy "
            "with --audio",
            song);
    free(way);
    free(root);
    free(song);
    return ok;
}
