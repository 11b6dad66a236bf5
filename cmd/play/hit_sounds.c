#include "play/hit_sounds.h"

#include "base/memory.h"
#include "mix/takes.h"

#include <math.h>

bool hit_sounds_start(hit_sounds *a, rp_error *err)
{
    a->sounded = rp_alloc(a->run->course->pieces.count + 1, sizeof *a->sounded, err);
    return a->sounded != NULL;
}

void hit_sounds_clear(hit_sounds *a)
{
    free(a->sounded);
    a->sounded = NULL;
}

static void strike(hit_sounds *a, rp_strike sound)
{
    if (sound.clip)
        rp_player_strike(a->player, sound);
}

static void sound_head(hit_sounds *a, size_t index)
{
    const rp_course *course = a->run->course;
    if (!a->sounded[index])
        strike(a, rp_score_head(a->kit, course, &course->pieces.items[index]));
    a->sounded[index] = true;
}

void hit_sounds_resume(hit_sounds *a)
{
    const rp_course *course = a->run->course;
    double now_s = rp_run_pose(a->run).time_s;
    for (size_t i = 0; i < course->pieces.count; i++) {
        const rp_piece *piece = &course->pieces.items[i];
        rp_news judged = {.kind = RP_NEWS_JUDGED, .outcome = a->run->outcomes[i]};
        a->sounded[i] = piece->time_s < now_s && a->sounded[i];
        if (!rp_news_sounds_piece(&judged) || piece->end_s < now_s)
            continue;
        if (piece->time_s >= now_s)
            sound_head(a, i);
        strike(a, rp_score_tail(a->kit, course, piece));
    }
}

void hit_sounds_add_news(hit_sounds *a, const rp_news *news)
{
    const rp_course *course = a->run->course;
    const rp_clip *clip = rp_news_sound(a->kit, news);
    if (clip)
        rp_player_sound(a->player, clip);
    if (news->kind == RP_NEWS_HOLD_DROPPED)
        rp_player_release(a->player);
    if (rp_news_sounds_piece(news)) {
        sound_head(a, news->piece);
        strike(a, rp_score_tail(a->kit, course, &course->pieces.items[news->piece]));
    }
}

static bool is_expected(const hit_sounds *a, size_t index)
{
    const rp_run *run = a->run;
    const rp_piece *piece = &run->course->pieces.items[index];
    if (!rp_kind_is_pressed(piece->kind))
        return piece->time_s >= rp_run_pose(run).time_s;
    bool has_color = rp_kind_has_color(piece->kind);
    bool is_ready = run->combo > 0 && (!has_color || piece->color == rp_run_pose(run).color);
    return run->outcomes[index].result == RP_RESULT_WAITING && (a->trusts_all || is_ready);
}

void hit_sounds_look_ahead(hit_sounds *a, double time_s, double frame_s)
{
    const rp_course *course = a->run->course;
    double sent_s = rp_player_sent_s(a->player);
    size_t end = rp_course_first_from(course, sent_s + frame_s);
    /* The clock runs on a little when the device stalls, and so may be the later of the two. */
    for (size_t i = rp_course_first_from(course, fmin(time_s, sent_s)); i < end; i++)
        if (is_expected(a, i))
            sound_head(a, i);
}
