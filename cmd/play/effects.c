#include "play/effects.h"

#include "play/font.h"
#include "play/pieces.h"
#include "play/theme.h"

#include <math.h>

#define HOLD_SPARK_S 0.02

static burst burst_at(const rp_course *course, double time_s, double z, ink color)
{
    const rp_speed_map *speeds = &course->speeds;
    return (burst){.time_s = time_s,
                   .x = rp_speed_map_x(speeds, time_s),
                   .z = z,
                   .drift = 0.9 * rp_speed_map_speed_at(speeds, time_s),
                   .speed = 560,
                   .size = 13,
                   .count = 18,
                   .color = color};
}

static void explode(effects *fx, burst b)
{
    sparks_burst(&fx->sparks, b);
    b.size = 95;
    sparks_ring(&fx->sparks, b);
}

static void add_judgement(effects *fx, const rp_course *course, const rp_piece *piece, const rp_news *news)
{
    rp_result result = news->outcome.result;
    if (result == RP_RESULT_PASSED)
        return;
    fx->verdict = (caption){rp_result_names[result], news->time_s, theme_result(result)};
    if (result == RP_RESULT_MISSED)
        fx->flash = fx->verdict;
    else if (result != RP_RESULT_JUMPED && rp_kind_has_color(piece->kind))
        explode(fx, burst_at(course, fmax(news->time_s, piece->time_s), piece->z + CHEST_HEIGHT,
                             theme_spark(piece->color)));
}

static void add_arrival(effects *fx, const rp_course *course, const rp_piece *piece)
{
    if (rp_kind_flies(piece->kind)) {
        explode(fx, burst_at(course, piece->time_s, piece->z, theme_white));
        return;
    }
    if (piece->label || piece->kind != RP_KIND_CUE)
        fx->banner =
            (caption){piece->label ? piece->label : rp_kind_names[piece->kind], piece->time_s, theme_gold};
    if (piece->kind != RP_KIND_CHECKPOINT)
        fx->flash = (caption){"", piece->time_s, theme_white};
}

static void add_piece_news(effects *fx, const rp_course *course, const rp_piece *piece, const rp_news *news)
{
    burst b = burst_at(course, piece->end_s, piece->end_z + CHEST_HEIGHT, theme_spark(piece->color));
    switch (news->kind) {
    case RP_NEWS_JUDGED:
        add_judgement(fx, course, piece, news);
        break;
    case RP_NEWS_REACHED:
        add_arrival(fx, course, piece);
        break;
    case RP_NEWS_HOLD_KEPT:
        explode(fx, b);
        break;
    case RP_NEWS_SHOT_HIT:
        b.x = piece->target_x;
        b.color = theme_late;
        explode(fx, b);
        break;
    case RP_NEWS_HOLD_DROPPED:
        fx->flash = fx->verdict = (caption){"dropped", news->time_s, theme_bad};
        break;
    case RP_NEWS_WRONG_COLOR:
        fx->verdict = (caption){"wrong colour", news->time_s, theme_bad};
        break;
    case RP_NEWS_FELL:
        fx->flash = fx->verdict = (caption){"fell", news->time_s, theme_bad};
        break;
    case RP_NEWS_TOOK_OFF:
    case RP_NEWS_LANDED:
    case RP_NEWS_RETRIED:
    case RP_NEWS_FINISHED:
    case RP_NEWS_COLLECTED:
    case RP_NEWS_ANNOUNCED:
        break;
    }
}

void effects_add_news(effects *fx, const rp_course *course, const rp_news *news)
{
    if (news->kind == RP_NEWS_TOOK_OFF || news->kind == RP_NEWS_LANDED) {
        burst dust = burst_at(course, news->time_s, rp_course_floor_z(course, news->time_s), theme_dim);
        dust.drift /= 2;
        dust.speed = 260;
        dust.size = 7;
        dust.count = 9;
        sparks_burst(&fx->sparks, dust);
    } else if (news->piece != RP_NO_PIECE) {
        add_piece_news(fx, course, &course->pieces.items[news->piece], news);
    }
}

void effects_add_holding(effects *fx, const rp_course *course, rp_pose pose)
{
    fx->held_until_s = fmax(fx->held_until_s, pose.time_s - 4 * HOLD_SPARK_S);
    while (fx->held_until_s < pose.time_s) {
        burst b = burst_at(course, fx->held_until_s, pose.z + CHEST_HEIGHT, theme_spark(pose.color));
        b.size = 8;
        b.count = 2;
        sparks_burst(&fx->sparks, b);
        fx->held_until_s += HOLD_SPARK_S;
    }
}

static double life_left(const caption *words, const camera *view, double life_s)
{
    return words->text ? camera_life_left(view, words->time_s, life_s) : 0;
}

void effects_draw(const effects *fx, canvas *c, const camera *view)
{
    point size = canvas_size(c);
    sparks_draw(&fx->sparks, c, view);
    double left = life_left(&fx->flash, view, 0.35);
    if (left > 0)
        canvas_gradient(c, (point){0, 0}, size, ink_faded(fx->flash.color, 0.16 * left),
                        ink_faded(fx->flash.color, 0));
    left = life_left(&fx->verdict, view, 0.6);
    if (left > 0)
        font_print(c, (point){view->anchor.x - 20, view->anchor.y - 290 + 14 * left},
                   (lettering){22 + 7 * pow(left, 8), ALIGN_CENTER, ink_faded(fx->verdict.color, 3 * left)},
                   "%s", fx->verdict.text);
    left = life_left(&fx->banner, view, 1.6);
    if (left > 0)
        font_print(c, (point){size.x / 2, 120},
                   (lettering){22, ALIGN_CENTER, ink_faded(fx->banner.color, 3 * left)}, "%.48s",
                   fx->banner.text);
}
