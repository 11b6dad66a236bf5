#include "runtime/session.h"

#include "runtime/clock.h"
#include "runtime/run.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NEWS_A_PIECE 6 /* more than one call can bring */
#define SPARE_NEWS 64
#define LONGEST_LUMP_S 0.1

struct rp_session {
    rp_course course;
    rp_run run;
    rp_news *news; /* a ring */
    size_t room, oldest, waiting;
    rp_device_clock clock;
    double audio_s; /* as it was last read, or NAN */
};

static void restart_clock(rp_session *session)
{
    memset(&session->clock, 0, sizeof session->clock);
    session->clock.last_read_s = -INFINITY;
    session->audio_s = NAN;
}

static void queue_news(void *context, const rp_news *news)
{
    rp_session *session = (rp_session *)context;
    session->news[(session->oldest + session->waiting) % session->room] = *news;
    if (session->waiting < session->room)
        session->waiting++;
    else
        session->oldest = (session->oldest + 1) % session->room;
    if (news->kind == RP_NEWS_RETRIED)
        restart_clock(session);
}

rp_session *rp_session_open(const void *bytes, int32_t size, const char **fault)
{
    rp_course course;
    *fault = rp_course_load(&course, bytes, size > 0 ? (size_t)size : 0);
    if (*fault)
        return NULL;
    size_t room = NEWS_A_PIECE * course.pieces.count + SPARE_NEWS;
    rp_session *session = (rp_session *)rp_course_alloc(&course, 1, sizeof *session);
    rp_news *news = (rp_news *)rp_course_alloc(&course, room, sizeof *news);
    if (!session || !news) {
        rp_course_clear(&course);
        *fault = "out of memory";
        return NULL;
    }
    session->course = course;
    session->news = news;
    session->room = room;
    rp_session_start(session, course.start_s);
    return session;
}

void rp_session_close(rp_session *session)
{
    if (!session)
        return;
    rp_course course = session->course; /* whose memory holds the session */
    rp_course_clear(&course);
}

void rp_session_start(rp_session *session, double from_s)
{
    rp_run_start(&session->run, &session->course, NULL, from_s);
    session->run.listener = queue_news;
    session->run.context = session;
    session->waiting = 0;
    restart_clock(session);
}

void rp_session_advance(rp_session *session, double time_s)
{
    rp_run_advance(&session->run, time_s);
}

void rp_session_move(rp_session *session, double time_s, int32_t control)
{
    rp_move move = {time_s,
                    control >= 0 && control < RP_CONTROL_NONE ? (rp_control)control : RP_CONTROL_NONE};
    rp_run_move(&session->run, move);
}

void rp_session_get_state(const rp_session *session, rp_session_state *state)
{
    const rp_run *run = &session->run;
    rp_pose pose = rp_run_pose(run);
    state->time_s = pose.time_s;
    state->x = pose.x;
    state->z = pose.z;
    state->retry_s = run->retry_s;
    state->end_s = session->course.end_s;
    state->score = (double)run->score;
    state->status = (int32_t)run->status;
    state->won = rp_run_won(run);
    state->color = (int32_t)pose.color;
    state->solid = pose.solid;
    state->airborne = pose.airborne;
    state->sliding = pose.sliding;
    state->combo = (int32_t)run->combo;
    state->best_combo = (int32_t)run->best_combo;
    state->falls = (int32_t)run->falls;
    state->lives_left = (int32_t)run->lives_left;
}

int32_t rp_session_next_news(rp_session *session, rp_session_news *news)
{
    if (session->waiting == 0)
        return 0;
    const rp_news *next = &session->news[session->oldest];
    session->oldest = (session->oldest + 1) % session->room;
    session->waiting--;
    news->time_s = next->time_s;
    news->error_s = next->outcome.error_s;
    news->kind = (int32_t)next->kind;
    news->piece = next->piece == RP_NO_PIECE ? -1 : (int32_t)next->piece;
    news->result = (int32_t)next->outcome.result;
    news->pressed = next->outcome.pressed;
    news->held = next->outcome.held;
    news->points = next->outcome.points;
    return 1;
}

static const rp_piece *piece_at(const rp_session *session, int32_t index)
{
    return index >= 0 && (size_t)index < session->course.pieces.count ? &session->course.pieces.items[index]
                                                                      : NULL;
}

int32_t rp_session_get_piece(const rp_session *session, int32_t index, rp_session_piece *piece)
{
    const rp_piece *laid = piece_at(session, index);
    if (!laid)
        return 0;
    rp_rect box = rp_piece_box(&session->course, laid);
    double moved_x = laid->velocity * (rp_us_to_s(session->run.stance.now_us) - laid->time_s);
    piece->time_s = laid->time_s;
    piece->end_s = laid->end_s;
    piece->x = laid->x;
    piece->z = laid->z;
    piece->left = box.left + moved_x;
    piece->right = box.right + moved_x;
    piece->bottom = box.bottom;
    piece->top = box.top;
    piece->kind = (int32_t)laid->kind;
    piece->color = rp_kind_has_color(laid->kind) ? (int32_t)laid->color : -1;
    piece->low = laid->low;
    piece->shown = rp_run_shows(&session->run, (size_t)index);
    piece->result = (int32_t)session->run.outcomes[index].result;
    piece->held = session->run.outcomes[index].held;
    return 1;
}

int32_t rp_session_next_slab(const rp_session *session, rp_session_slab *slab, double until_s)
{
    rp_slab next = {0, slab->to_s, 0};
    if (!rp_course_next_slab(&session->course, &next, until_s))
        return 0;
    slab->from_s = next.from_s;
    slab->to_s = next.to_s;
    slab->left = rp_course_x(&session->course, next.from_s);
    slab->right = rp_course_x(&session->course, next.to_s);
    slab->z = next.z;
    return 1;
}

const char *rp_session_text(const rp_session *session, int32_t piece, const char *name)
{
    const rp_piece *laid = piece_at(session, piece);
    if (laid && strcmp(name, "id") == 0)
        return laid->id;
    if (laid && strcmp(name, "type") == 0)
        return laid->type;
    return rp_property_text(laid ? laid->properties : session->course.properties, name, NULL);
}

double rp_session_number(const rp_session *session, int32_t piece, const char *name, double fallback)
{
    const rp_piece *laid = piece_at(session, piece);
    return rp_property_number(laid ? laid->properties : session->course.properties, name, fallback);
}

double rp_session_x(const rp_session *session, double time_s)
{
    return rp_course_x(&session->course, time_s);
}

double rp_session_beat(const rp_session *session, double time_s)
{
    return session->course.tempo.count > 0 ? rp_tempo_beat(&session->course.tempo, time_s)
                                           : time_s / RP_BEAT_WITHOUT_TEMPO_S;
}

double rp_session_smooth(rp_session *session, double wall_s, double audio_s)
{
    if (audio_s != session->audio_s) {
        double lump_s = fmax(fmin(audio_s - session->audio_s, LONGEST_LUMP_S), 0);
        rp_device_clock_request(&session->clock, wall_s, audio_s, lump_s);
        session->audio_s = audio_s;
    }
    return rp_device_clock_read(&session->clock, wall_s);
}
