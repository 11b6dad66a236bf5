#include "mix/takes.h"

#include "base/memory.h"

#include <math.h>

const rp_clip *rp_news_sound(const rp_kit *kit, const rp_news *news)
{
    if (news->kind == RP_NEWS_FELL)
        return rp_kit_sound(kit, RP_SOUND_FALL);
    if (news->kind == RP_NEWS_ANNOUNCED)
        return rp_kit_sound(kit, RP_SOUND_WARNING);
    if (news->kind == RP_NEWS_TOOK_OFF && news->piece == RP_NO_PIECE)
        return rp_kit_sound(kit, RP_SOUND_JUMP);
    if (news->kind == RP_NEWS_HOLD_DROPPED ||
        (news->kind == RP_NEWS_JUDGED && news->outcome.result == RP_RESULT_MISSED))
        return rp_kit_sound(kit, RP_SOUND_MISS);
    return NULL;
}

/* A hold's sustain is added when the hold is over, since only then is its length known. */
static bool add_news(rp_score *score, const rp_kit *kit, const rp_course *course, const rp_news *news,
                     bool as_pressed, rp_error *err)
{
    if (!rp_score_add(score, (rp_strike){news->time_s, 0, rp_news_sound(kit, news)}, err))
        return false;
    if (news->piece == RP_NO_PIECE)
        return true;
    const rp_piece *piece = &course->pieces.items[news->piece];
    rp_strike head = rp_score_head(kit, course, piece), tail = rp_score_tail(kit, course, piece);
    if (as_pressed && news->outcome.pressed)
        head.time_s += news->outcome.error_s;
    if (rp_news_sounds_piece(news))
        return rp_score_add(score, head, err);
    if (news->kind == RP_NEWS_HOLD_DROPPED && news->time_s > tail.time_s) {
        tail.sustain_s = news->time_s - tail.time_s;
        return rp_score_add(score, tail, err);
    }
    return (news->kind != RP_NEWS_HOLD_KEPT && news->kind != RP_NEWS_SHOT_HIT) ||
           rp_score_add(score, tail, err);
}

static bool start_take(rp_takes *takes, double from_s, rp_error *err)
{
    rp_take take = {.from_s = from_s, .to_s = INFINITY};
    return RP_APPEND(takes, take, err);
}

typedef struct recorder {
    rp_takes *takes;
    const rp_kit *kit;
    const rp_course *course;
    bool as_pressed, ok;
    rp_error *err;
} recorder;

static void record_news(void *context, const rp_news *news)
{
    recorder *r = context;
    if (!r->ok)
        return;
    rp_take *take = &r->takes->items[r->takes->count - 1];
    if (news->kind == RP_NEWS_FELL)
        take->to_s = news->time_s + RP_FALL_S;
    r->ok = news->kind == RP_NEWS_RETRIED
                ? start_take(r->takes, news->time_s, r->err)
                : add_news(&take->score, r->kit, r->course, news, r->as_pressed, r->err);
}

bool rp_takes_add_replay(rp_takes *takes, const rp_kit *kit, const rp_course *course, const rp_replay *replay,
                         bool as_pressed, rp_error *err)
{
    rp_run run;
    rp_run_start(&run, course, NULL, rp_replay_from_s(replay, course));
    recorder r = {takes, kit, course, as_pressed, start_take(takes, run.from_s, err), err};
    run.listener = record_news;
    run.context = &r;
    rp_run_replay(&run, replay);
    return r.ok;
}

double rp_takes_trim(rp_takes *takes, double from_s, double to_s)
{
    double length_s = 0;
    for (size_t i = 0; i < takes->count; i++) {
        rp_take *take = &takes->items[i];
        take->from_s = fmax(take->from_s, from_s);
        take->to_s = fmax(take->from_s, fmin(take->to_s, to_s));
        length_s += take->to_s - take->from_s;
    }
    return length_s;
}

void rp_takes_clear(rp_takes *takes)
{
    for (size_t i = 0; i < takes->count; i++)
        rp_score_clear(&takes->items[i].score);
    free(takes->items);
    *takes = (rp_takes){0};
}
