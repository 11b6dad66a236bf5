/* main.c - what the page's script calls in WebAssembly. core.js has the same list. */
#include "game/attempt.h"
#include "game/calibration.h"
#include "game/summary.h"
#include "scene/art.h"

#include <math.h>
#include <stdlib.h>

#define EXPORT __attribute__((visibility("default")))

/* The script's own. */
void play_from(double time_s);
void sound_piece(size_t index);
void sound_news(int index, bool ends_sustain);
void tell_figure(const char *name, double value, bool is_truth);

static rp_course course;
static rp_show show;
static rp_attempt attempt;
static rp_replay script;
static rp_calibration calibration;
static rp_picture picture;

static void on_play_from(void *context, double time_s)
{
    (void)context;
    play_from(time_s);
}

static void on_piece(void *context, size_t piece, bool is_tail)
{
    (void)context;
    sound_piece(2 * piece + is_tail);
}

static void on_news(void *context, const rp_news *news)
{
    (void)context;
    sound_news(2 * ((int)news->kind * RP_RESULT_COUNT + (int)news->outcome.result) +
                   (news->piece != RP_NO_PIECE),
               news->kind == RP_NEWS_HOLD_DROPPED);
}

EXPORT void *allocate(size_t size)
{
    return malloc(size);
}

/* Takes both. Returns what is wrong, or NULL. */
EXPORT const char *load(void *course_file, size_t size, unsigned char *show_file, size_t scripted_moves)
{
    const char *fault = rp_course_load(&course, course_file, size);
    bool ok = !fault && rp_show_read(&show, show_file) &&
              (script.items = calloc(scripted_moves + 1, sizeof *script.items)) &&
              rp_attempt_open(&attempt, &course, &show, (rp_speaker){NULL, on_play_from, on_piece, on_news});
    free(course_file);
    free(show_file);
    return ok || fault ? fault : "out of memory";
}

/* ---- The level */

EXPORT const char *title(void)
{
    return show.title.items;
}

EXPORT const char *artist(void)
{
    return show.artist.items;
}

EXPORT double end_s(void)
{
    return course.end_s;
}

EXPORT double bpm(void)
{
    return course.tempo.count > 0 ? course.tempo.items[0].bpm : 0;
}

EXPORT double lives(void)
{
    return course.rules.lives;
}

EXPORT double pass_mark(void)
{
    return course.rules.pass_mark;
}

EXPORT double on_time_s(void)
{
    return course.rules.on_time_s;
}

EXPORT const char *section_label(size_t index)
{
    return index < show.sections.count ? show.sections.items[index].label.items : NULL;
}

EXPORT double section_start_s(size_t index)
{
    return show.sections.items[index].start_s;
}

EXPORT const char *control_name(rp_control control)
{
    return rp_control_names[control];
}

EXPORT const char *button_name(rp_control control)
{
    return rp_button_name(attempt.scene.device, control);
}

EXPORT bool has_color(rp_color color)
{
    return attempt.scene.colors >> color & 1;
}

EXPORT int kind_count(void)
{
    return RP_KIND_UNKNOWN;
}

/* NULL if the level has none of that kind. */
EXPORT const char *kind_advice(rp_kind kind)
{
    return attempt.scene.kinds >> kind & 1 ? rp_legend_of(kind, attempt.scene.device).advice : NULL;
}

EXPORT rp_control kind_control(rp_kind kind)
{
    return rp_kinds[kind].control;
}

/* ---- A run */

EXPORT void script_move(double time_s, rp_control control)
{
    script.items[script.count++] = (rp_move){time_s, control};
}

EXPORT void start(double practice_s, bool is_scripted, bool is_perfect)
{
    attempt.script = is_scripted ? &script : NULL;
    attempt.script_is_perfect = is_scripted && is_perfect;
    rp_attempt_start(&attempt, practice_s);
}

EXPORT void play(void)
{
    rp_attempt_play(&attempt);
}

EXPORT void press(rp_control control, double time_s)
{
    rp_attempt_press(&attempt, control, time_s);
}

/* Returns whether it is over. */
EXPORT bool update(double time_s, double sound_until_s)
{
    rp_attempt_update(&attempt, time_s, sound_until_s);
    return rp_attempt_is_over(&attempt);
}

EXPORT double shown_s(void)
{
    return attempt.shown_s;
}

EXPORT rp_color color(void)
{
    return attempt.run.stance.next_color;
}

EXPORT double replay_from_s(void)
{
    return attempt.moves.has_from ? attempt.moves.from_s : NAN;
}

EXPORT size_t move_count(void)
{
    return attempt.moves.count;
}

EXPORT double move_time_s(size_t index)
{
    return attempt.moves.items[index].time_s;
}

EXPORT rp_control move_control(size_t index)
{
    return attempt.moves.items[index].control;
}

/* Tells each figure of the report, then each bin. Returns the id of the first miss, or NULL. */
EXPORT const char *summarize(void)
{
    rp_summary summary = rp_summary_of(&attempt.run);
    rp_figure figures[RP_SUMMARY_FIGURES];
    for (size_t i = 0, count = rp_summary_figures(&summary, figures); i < count; i++)
        tell_figure(figures[i].name, figures[i].value, figures[i].is_truth);
    for (size_t i = 0; i < RP_SUMMARY_BINS; i++)
        tell_figure("histogram", (double)summary.bins[i], false);
    if (summary.first_miss)
        tell_figure("first_miss", rp_us_to_s(summary.first_miss->time_us), false);
    return summary.first_miss ? summary.first_miss->id : NULL;
}

EXPORT const char *verdict(void)
{
    rp_summary summary = rp_summary_of(&attempt.run);
    return rp_summary_verdict(&summary);
}

EXPORT double share(void)
{
    return rp_run_share(&attempt.run);
}

/* ---- Calibration */

/* Returns the time between clicks. */
EXPORT double calibration_start(void)
{
    calibration = (rp_calibration){0};
    return RP_CALIBRATION_PERIOD_S;
}

/* Returns whether it is done. */
EXPORT bool calibration_tap(double time_s)
{
    rp_calibration_tap(&calibration, time_s);
    return rp_calibration_is_done(&calibration);
}

EXPORT double calibration_latency_ms(void)
{
    return rp_calibration_latency_ms(&calibration);
}

/* ---- Pictures. Each is for so many pixels, and returns where its parts are. */

typedef struct layout {
    float pixels_per_unit;
    size_t shape_count;
    const void *shapes, *points, *text, *atlas;
    int atlas_side, atlas_width, atlas_height;
} layout;

static const layout *finish(void)
{
    static layout parts;
    parts = (layout){(float)picture.pixels_per_unit,
                     picture.shape_count,
                     picture.shapes,
                     picture.points,
                     picture.text,
                     picture.atlas.pixels,
                     RP_ATLAS_SIDE,
                     picture.atlas.width,
                     picture.atlas.height};
    return &parts;
}

/* At the middle of a picture that is so many units wide. */
static rp_pen begin_small(double width, double height, double units)
{
    rp_picture_begin(&picture, width, height);
    return rp_pen_upright(&picture, (rp_xy){picture.size.x / 2, picture.size.y / 2}, picture.size.x / units);
}

EXPORT void set_view(rp_device device, bool is_calm, double status_scale)
{
    attempt.scene.device = device;
    attempt.scene.is_calm = is_calm;
    attempt.scene.status_scale = status_scale;
}

EXPORT const layout *draw_scene(double width, double height, bool with_status)
{
    rp_picture_begin(&picture, width, height);
    rp_attempt_draw(&attempt, &picture, with_status);
    return finish();
}

EXPORT const layout *draw_kind(double width, double height, rp_kind kind)
{
    rp_legend_draw(begin_small(width, height, 104), kind);
    return finish();
}

EXPORT const layout *draw_mascot(double width, double height)
{
    rp_mascot_draw(begin_small(width, height, 170));
    return finish();
}

EXPORT const layout *draw_color(double width, double height, rp_color shown)
{
    rp_art_tile(begin_small(width, height, 50), shown, (rp_xy){-23, -23}, (rp_xy){23, 23});
    return finish();
}

EXPORT const layout *draw_calibration(double width, double height)
{
    rp_calibration_draw(&calibration, begin_small(width, height, 880));
    return finish();
}
