/* Plays cases.txt by the runtime, and prints all that happens; tests/cli/conformance.py has both formats. It
 * compiles as C99 or C++. */
#include "rp_runtime.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static rp_session *open_course(int number)
{
    static char bytes[1 << 20];
    char name[32];
    snprintf(name, sizeof name, "%d.course", number);
    FILE *file = fopen(name, "rb");
    size_t size = file ? fread(bytes, 1, sizeof bytes, file) : 0;
    const char *fault;
    rp_session *session = rp_session_open(bytes, (int32_t)size, &fault);
    if (file)
        fclose(file);
    if (!session)
        exit(2);
    return session;
}

static int us(double seconds)
{
    return (int)floor(seconds * 1e6 + 0.5);
}

static void describe(const rp_session *session)
{
    rp_session_piece p;
    for (int32_t i = 0; rp_session_get_piece(session, i, &p); i++)
        printf("p %d %d %d %d %d %d %d %d %s\n", us(p.end_s), p.kind, p.color, p.low, p.shown, p.result,
               (int)floor(p.right), (int)floor(p.top), rp_session_text(session, i, "id"));
    for (rp_session_slab slab = {0, 0, 0, 0, 0}; rp_session_next_slab(session, &slab, 99);)
        printf("g %d %d %d\n", (int)floor(rp_session_x(session, slab.from_s)),
               us(rp_session_beat(session, slab.to_s)), (int)floor(slab.z));
}

static void report(rp_session *session)
{
    for (rp_session_news n; rp_session_next_news(session, &n);)
        printf("n %d %d %d %d %d %d %d %d\n", us(n.time_s), n.kind, n.piece, n.result, n.pressed, n.held,
               us(n.error_s), n.points);
    rp_session_state s;
    rp_session_get_state(session, &s);
    printf("s %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d\n", us(s.time_s), s.status, s.won, s.color,
           s.solid, s.airborne, s.sliding, (int)s.score, s.combo, s.best_combo, s.falls, s.lives_left,
           us(s.retry_s), (int)floor(s.x), (int)floor(s.z));
}

int main(void)
{
    FILE *cases = fopen("cases.txt", "r");
    rp_session *session = NULL;
    for (char line[64]; cases && fgets(line, sizeof line, cases);) {
        char *rest;
        long value = strtol(line + 1, &rest, 10);
        if (line[0] == 'c') {
            rp_session_close(session);
            session = open_course((int)value);
            describe(session);
            continue;
        }
        if (line[0] == 's')
            rp_session_start(session, (double)value / 1e6);
        else
            rp_session_move(session, (double)value / 1e6, (int32_t)strtol(rest, NULL, 10));
        report(session);
    }
    rp_session_close(session);
    return cases && fclose(cases) == 0 ? 0 : 2;
}
