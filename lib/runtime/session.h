/* session.h - a course and a run behind one handle, for bindings to other languages. It uses only pointers,
 * doubles and 32-bit integers, and never calls back. Numbers for kinds, controls, results and news are those
 * of the enums. A piece is an index, or -1 for none. */
#ifndef RP_RUNTIME_SESSION_H
#define RP_RUNTIME_SESSION_H

#include <stdint.h>

/* Define RP_RUNTIME_DLL to build a library for Windows. */
#ifdef RP_RUNTIME_DLL
#define RP_SESSION_CALL __declspec(dllexport)
#else
#define RP_SESSION_CALL
#endif

typedef struct rp_session rp_session;

typedef struct rp_session_state {
    double time_s, x, z; /* of the runner */
    double retry_s, end_s, score;
    int32_t status, won, color, solid, airborne, sliding;
    int32_t combo, best_combo, falls, lives_left;
} rp_session_state;

typedef struct rp_session_news {
    double time_s, error_s;
    int32_t kind, piece, result, pressed, held, points;
} rp_session_news;

typedef struct rp_session_piece {
    double time_s, end_s, x, z;
    double left, right, bottom, top;               /* its box, now */
    int32_t kind, color, low, shown, result, held; /* the colour is -1 if it has none */
} rp_session_piece;

typedef struct rp_session_slab {
    double from_s, to_s, left, right, z;
} rp_session_slab;

/* Loads a course and starts a run. On failure it gives NULL, and *fault says why. */
RP_SESSION_CALL rp_session *rp_session_open(const void *bytes, int32_t size, const char **fault);
/* Harmless on NULL. */
RP_SESSION_CALL void rp_session_close(rp_session *session);

/* As rp_run_start, rp_run_advance and rp_run_move. Any time before the course's start stands for that. */
RP_SESSION_CALL void rp_session_start(rp_session *session, double from_s);
RP_SESSION_CALL void rp_session_advance(rp_session *session, double time_s);
RP_SESSION_CALL void rp_session_move(rp_session *session, double time_s, int32_t control);
RP_SESSION_CALL void rp_session_get_state(const rp_session *session, rp_session_state *state);
/* These three give 0 if there is no more. Take the news in every frame: the oldest is dropped in the end. */
RP_SESSION_CALL int32_t rp_session_next_news(rp_session *session, rp_session_news *news);
RP_SESSION_CALL int32_t rp_session_get_piece(const rp_session *session, int32_t index,
                                             rp_session_piece *piece);
/* As rp_course_next_slab. */
RP_SESSION_CALL int32_t rp_session_next_slab(const rp_session *session, rp_session_slab *slab,
                                             double until_s);

/* A property of a piece, or with -1 of the level. A piece also has "id" and "type". A text that is absent is
 * NULL; any other lasts as long as the session. */
RP_SESSION_CALL const char *rp_session_text(const rp_session *session, int32_t piece, const char *name);
RP_SESSION_CALL double rp_session_number(const rp_session *session, int32_t piece, const char *name,
                                         double fallback);
RP_SESSION_CALL double rp_session_x(const rp_session *session, double time_s);
RP_SESSION_CALL double rp_session_beat(const rp_session *session, double time_s);

/* An engine's audio clock, made smooth. Call it in every frame with any steady clock, and with the audio
 * clock's reading, which may move in lumps. It begins anew at a start and at a retry. */
RP_SESSION_CALL double rp_session_smooth(rp_session *session, double wall_s, double audio_s);

#endif
