#include "play/scene.h"

#include "base/number.h"
#include "play/backdrop.h"
#include "play/battle_draw.h"
#include "play/figure.h"
#include "play/font.h"
#include "play/ground.h"
#include "play/pieces.h"
#include "play/theme.h"

#include <math.h>

#define MOOD_S 16 /* the sky changes this often, over the last tenth of the time */

void scene_draw_world(canvas *c, attempt *a)
{
    const rp_course *course = a->on.course;
    rp_pose pose = attempt_pose(a);
    /* It keeps to the runner, who in a fall no longer keeps to the time. */
    camera view = camera_at(course, c, rp_speed_map_time_s(&course->speeds, pose.x));
    view.time_s = a->shown_s;
    double moods = fmax(0, a->shown_s) / MOOD_S;
    backdrop_draw(c, view.x * view.zoom, view.z * view.scale, view.pulse,
                  floor(moods) + fmax(0, 10 * fmod(moods, 1) - 9));
    ground_draw(c, &view, course);
    battle_draw(c, &view, a->on.battle, &a->run);
    pieces_draw(c, &view, &a->run, &a->first_visible);
    figure_draw(c, &view, course, pose);
    effects_draw(&a->fx, c, &view);
}

static void draw_progress(canvas *c, const attempt *a)
{
    const rp_course *course = a->on.course;
    double left = 330, right = canvas_size(c).x - left, y = 44;
    double done =
        rp_clamp((a->shown_s - course->start_s) / fmax(1e-3, course->end_s - course->start_s), 0, 1);
    point now = {left + (right - left) * done, y};
    canvas_box(c, (point){left, y - 2}, (point){right, y + 2}, ink_faded(theme_white, 0.2));
    canvas_box(c, (point){left, y - 2}, (point){now.x, y + 2}, theme_gold);
    canvas_disc(c, now, 6, theme_white);
}

static void draw_colors(canvas *c, const attempt *a)
{
    static const char keys[RP_COLOR_COUNT] = {'A', 'S', 'D', 'F'};
    point size = canvas_size(c);
    rp_color worn = attempt_pose(a).color;
    canvas_gradient(c, (point){0, size.y - 110}, size, ink_faded(theme_night, 0),
                    ink_faded(theme_night, 0.9));
    for (rp_color color = 0; color < RP_COLOR_COUNT; color++) {
        double half = color == worn ? 23 : 17;
        point at = {size.x / 2 + (color - 1.5) * 60, size.y - 62};
        theme_tile(c, color, (point){at.x - half, at.y - half}, (point){at.x + half, at.y + half},
                   color == worn ? 1 : 0.5);
        font_print(c, (point){at.x, size.y - 23}, (lettering){12, ALIGN_CENTER, theme_dim}, "%c",
                   keys[color]);
    }
    lettering hint = {12, ALIGN_RIGHT, theme_dim};
    font_print(c, (point){size.x / 2 - 150, size.y - 23}, hint, "Space: jump");
    hint.align = ALIGN_LEFT;
    font_print(c, (point){size.x / 2 + 150, size.y - 23}, hint, "J: act");
    font_print(c, (point){36, size.y - 23}, hint, "Esc: pause");
    hint.align = ALIGN_RIGHT;
    if (rp_player_why_silent(a->on.player))
        font_print(c, (point){size.x - 36, size.y - 23}, hint, "No sound device");
}

static void draw_place(canvas *c, const attempt *a)
{
    const rp_tempo_map *tempo = &a->on.course->tempo;
    lettering large = {20, ALIGN_LEFT, theme_white}, small = {12, ALIGN_LEFT, theme_dim};
    long bar = tempo->count > 0 ? rp_tempo_bar_at(tempo, rp_tempo_beat(tempo, a->shown_s)).number : 0;
    if (bar > 0)
        font_print(c, (point){36, 44}, large, "Bar %ld", bar);
    else
        font_print(c, (point){36, 44}, large, "%s", rp_clock(fmax(0, a->shown_s), 0).text);
    const char *mode = !a->on.script ? "" : a->on.script_is_perfect ? "Auto " : "Replay ";
    if (a->on.rate != 1)
        font_print(c, (point){36, 76}, small, "%sRate %.0f%%", mode, 100 * a->on.rate);
    else
        font_print(c, (point){36, 76}, small, "%s", mode);
}

void scene_draw_status(canvas *c, const attempt *a)
{
    point size = canvas_size(c);
    draw_place(c, a);
    draw_progress(c, a);
    draw_colors(c, a);
    font_print(c, (point){size.x - 36, 44}, (lettering){26, ALIGN_RIGHT, theme_white}, "%06lld",
               a->run.score);
    if (a->run.combo > 1) {
        double swell = exp(-fmax(0, a->shown_s - a->fx.verdict.time_s) / 0.07);
        font_print(c, (point){270, size.y / 2 - 190}, (lettering){34 + 8 * swell, ALIGN_CENTER, theme_white},
                   "%zu", a->run.combo);
        font_print(c, (point){270, size.y / 2 - 155}, (lettering){10, ALIGN_CENTER, theme_white}, "Combo");
    }
    if (a->count_in_s > 0) {
        double counts = a->count_in_s / a->on.rate * 2, part = counts - floor(counts);
        font_print(c, (point){size.x / 2, size.y / 2 - 90},
                   (lettering){60 + 30 * part, ALIGN_CENTER, ink_faded(theme_white, 0.2 + 2 * part)}, "%.0f",
                   fmin(3, ceil(counts)));
    }
}
