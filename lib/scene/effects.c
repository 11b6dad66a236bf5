#include "scene/effects.h"

#include <math.h>

#define GRAVITY 1500 /* game units a second squared */
#define LONGEST_SPARK_S 0.7
#define RING_S 0.3
#define TRAIL_STEP_S 0.03
#define CAPACITY(array) (sizeof(array) / sizeof *(array))

void rp_effects_reset(rp_effects *fx)
{
    *fx = (rp_effects){
        .took_off_s = -INFINITY, .landed_s = -INFINITY, .hurt_s = -INFINITY, .coin_s = -INFINITY};
}

static rp_sparks blast_at(const rp_course *course, double time_s, double z, rp_ink ink)
{
    double drift = 0.9 * rp_speed_map_speed_at(&course->speeds, time_s);
    return (rp_sparks){time_s, rp_course_x(course, time_s), z, drift, 560, 13, 95, 16, ink};
}

static rp_sparks puff_at(const rp_course *course, double time_s, double z, rp_ink ink)
{
    double drift = 0.5 * rp_speed_map_speed_at(&course->speeds, time_s);
    return (rp_sparks){time_s, rp_course_x(course, time_s), z, drift, 270, 8, 0, 7, ink};
}

static void add(rp_effects *fx, rp_sparks sparks)
{
    fx->sparks[fx->next++ % CAPACITY(fx->sparks)] = sparks;
}

static void add_mishap(rp_effects *fx, const char *text, double time_s)
{
    fx->flash = fx->verdict = (rp_notice){text, time_s, RP_INK_BAD};
    fx->hurt_s = time_s;
}

static void add_judgement(rp_effects *fx, const rp_course *course, const rp_piece *piece, const rp_news *news)
{
    static const char *const VERDICTS[RP_RESULT_COUNT] = {[RP_RESULT_EARLY] = "Early",
                                                          [RP_RESULT_ON_TIME] = "On time!",
                                                          [RP_RESULT_LATE] = "Late",
                                                          [RP_RESULT_JUMPED] = "Jumped"};
    rp_result result = news->outcome.result;
    double time_s = fmax(news->time_s, piece->time_s);
    if (result == RP_RESULT_MISSED)
        add_mishap(fx, "Missed", news->time_s);
    if (VERDICTS[result])
        fx->verdict = (rp_notice){VERDICTS[result], news->time_s, rp_result_ink(result)};
    if (!rp_result_is_hit(result))
        return;
    if (rp_kind_has_color(piece->kind))
        add(fx, blast_at(course, time_s, piece->z + RP_CHEST_HEIGHT, rp_color_edge(piece->color)));
    else if (rp_kind_is(piece->kind, RP_JUDGING_BOUNCE) || rp_kind_is(piece->kind, RP_JUDGING_SPRING))
        add(fx, blast_at(course, time_s, rp_piece_box(course, piece).top,
                         rp_kind_is(piece->kind, RP_JUDGING_BOUNCE) ? RP_INK_VIOLET : RP_INK_GOLD));
}

static void add_arrival(rp_effects *fx, const rp_course *course, const rp_piece *piece)
{
    if (rp_kind_flies(piece->kind)) {
        add(fx, blast_at(course, piece->time_s, piece->z, RP_INK_VIOLET));
        return;
    }
    bool is_checkpoint = piece->kind == RP_KIND_CHECKPOINT;
    if (piece->label || is_checkpoint)
        fx->banner = (rp_notice){piece->label ? piece->label : "Checkpoint", piece->time_s, RP_INK_GOLD};
    if (!is_checkpoint)
        fx->flash = (rp_notice){"", piece->time_s, RP_INK_WHITE};
}

static void add_coin(rp_effects *fx, const rp_course *course, const rp_piece *piece)
{
    rp_rect box = rp_piece_box(course, piece);
    rp_sparks sparks =
        (piece->high ? blast_at : puff_at)(course, piece->time_s, (box.bottom + box.top) / 2, RP_INK_GOLD);
    sparks.ring_radius = piece->high ? 110 : 38;
    add(fx, sparks);
    fx->coin_s = piece->time_s;
}

void rp_effects_hear(rp_effects *fx, const rp_run *run, const rp_news *news)
{
    const rp_course *course = run->course;
    const rp_piece *piece = news->piece == RP_NO_PIECE ? NULL : &course->pieces.items[news->piece];
    switch (news->kind) {
    case RP_NEWS_TOOK_OFF:
        fx->took_off_s = news->time_s;
        fx->leap = piece;
        add(fx, puff_at(course, news->time_s, rp_run_pose(run).z, RP_INK_WHITE));
        break;
    case RP_NEWS_LANDED:
        fx->landed_s = news->time_s;
        add(fx, puff_at(course, news->time_s, rp_run_pose(run).z, RP_INK_WHITE));
        break;
    case RP_NEWS_JUDGED:
        if (piece)
            add_judgement(fx, course, piece, news);
        break;
    case RP_NEWS_REACHED:
        if (piece)
            add_arrival(fx, course, piece);
        break;
    case RP_NEWS_COLLECTED:
        if (piece)
            add_coin(fx, course, piece);
        break;
    case RP_NEWS_HOLD_KEPT:
        if (piece && rp_kind_has_color(piece->kind))
            add(fx,
                blast_at(course, piece->end_s, piece->end_z + RP_CHEST_HEIGHT, rp_color_edge(piece->color)));
        break;
    case RP_NEWS_HOLD_DROPPED:
        add_mishap(fx, "Too soon", news->time_s);
        break;
    case RP_NEWS_WRONG_COLOR:
        fx->verdict = (rp_notice){"Wrong colour", news->time_s, RP_INK_BAD};
        break;
    case RP_NEWS_FELL:
        add_mishap(fx, "Fell", news->time_s);
        break;
    case RP_NEWS_RETRIED:
        rp_effects_reset(fx);
        break;
    case RP_NEWS_SHOT_HIT: /* these two are drawn with their pieces */
    case RP_NEWS_ANNOUNCED:
    case RP_NEWS_FINISHED:
        break;
    }
}

static void draw_sparks(const rp_view *view, const rp_sparks *sparks)
{
    double age_s = view->time_s - sparks->time_s, ring = 1 - age_s / RING_S;
    if (sparks->count == 0 || age_s < 0 || age_s >= LONGEST_SPARK_S)
        return;
    rp_pen pen = rp_view_pen(view, sparks->x + sparks->drift * age_s, sparks->z);
    if (ring > 0 && sparks->ring_radius > 0)
        rp_pen_ring(pen, 0, 0, sparks->ring_radius * (1 - 0.8 * ring * ring), 1 + 6 * ring,
                    rp_ink_faded(sparks->ink, ring));
    for (int i = 0; i < sparks->count && !view->is_calm; i++) {
        double cell = floor(1000 * sparks->time_s) * 32 + i;
        double left = 1 - age_s / (LONGEST_SPARK_S * (0.4 + 0.6 * rp_chance(40, cell)));
        if (left <= 0)
            continue;
        double angle = (M_PI + 1) * rp_chance(41, cell) - 0.5,
               speed = sparks->speed * (0.3 + 0.7 * rp_chance(42, cell));
        rp_pen at =
            rp_pen_moved(pen, speed * cos(angle) * age_s, (speed * sin(angle) - GRAVITY * age_s / 2) * age_s);
        rp_pen_star(rp_pen_turned(at, (angle - 1.5) * 8 * age_s), 0, 0,
                    sparks->size * sqrt(left) * (0.5 + 0.5 * rp_chance(43, cell)), i % 3 ? 2 : 4,
                    i % 3 ? 0.7 : 0.4, rp_ink_faded(i % 3 ? sparks->ink : RP_INK_WHITE, 2 * left));
    }
}

/* While a hold or a slide goes on. */
static void draw_trail(const rp_view *view, double z, rp_ink ink)
{
    for (int i = 0; i < 10; i++) {
        rp_sparks sparks =
            puff_at(view->course, (floor(view->time_s / TRAIL_STEP_S) - i) * TRAIL_STEP_S, z, ink);
        sparks.count = 2;
        draw_sparks(view, &sparks);
    }
}

static double life_left(const rp_notice *words, const rp_view *view, double life_s)
{
    return words->text ? rp_view_life_left(view, words->time_s, life_s) : 0;
}

void rp_effects_draw(const rp_effects *fx, const rp_view *view, rp_pose pose)
{
    rp_xy size = view->picture->size;
    rp_pen screen = rp_pen_on(view->picture);
    for (size_t i = 0; i < CAPACITY(fx->sparks); i++)
        draw_sparks(view, &fx->sparks[i]);
    if (pose.solid && view->run->stance.now_us < view->run->stance.grip_us)
        draw_trail(view, pose.z + RP_CHEST_HEIGHT, rp_color_edge(pose.color));
    if (pose.sliding && !pose.airborne)
        draw_trail(view, pose.z + 4, RP_INK_AQUA);

    double left = view->is_calm ? 0 : life_left(&fx->flash, view, 0.35);
    rp_pen_box(screen, (rp_xy){0, 0}, size, 0, rp_ink_faded(fx->flash.ink, 0.22 * left),
               rp_ink_faded(fx->flash.ink, 0));
    if ((left = life_left(&fx->verdict, view, 0.6)) > 0) {
        double swell = view->is_calm ? 0 : pow(left, 10);
        double over_head_y = rp_pen_place(rp_view_pen(view, pose.x, pose.z), 0, 140).y;
        rp_pen_print(screen, view->anchor.x - 34, rp_within(over_head_y, 30, view->anchor.y),
                     (rp_lettering){28 + 2 * round(4 * swell), RP_ALIGN_CENTER,
                                    rp_ink_faded(fx->verdict.ink, 3 * left), 240},
                     "%s", fx->verdict.text);
    }
    if ((left = life_left(&fx->banner, view, 1.8)) > 0)
        rp_pen_print(
            screen, size.x / 2, 172,
            (rp_lettering){36, RP_ALIGN_CENTER, rp_ink_faded(fx->banner.ink, 3 * left), 0.6 * size.x}, "%s",
            fx->banner.text);
}
