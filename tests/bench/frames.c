/* Prints the processor's microseconds for one frame of the runtime, over the course on standard input. The
 * runner acts and jumps now and then, and the course must have no pit. */
#include "rp_runtime.h"

#include <stdio.h>
#include <time.h>

int main(void)
{
    static char bytes[1 << 26];
    const char *fault;
    rp_session *session = rp_session_open(bytes, (int32_t)fread(bytes, 1, sizeof bytes, stdin), &fault);
    if (!session)
        return 2;
    long frames = 0;
    const clock_t start = clock();
    while (frames < 2000000) {
        rp_session_start(session, 0);
        rp_session_state state = {0};
        for (long frame = 0; state.status == RP_RUN_RUNNING; frame++, frames++) {
            static const rp_control MOVES[] = {RP_CONTROL_ACT, RP_CONTROL_RELEASE, RP_CONTROL_JUMP};
            rp_session_move(session, (double)frame / 60,
                            frame % 10 ? RP_CONTROL_NONE : (int32_t)MOVES[frame / 10 % 3]);
            for (rp_session_news news; rp_session_next_news(session, &news);)
                continue;
            rp_session_get_state(session, &state);
        }
    }
    printf("%f\n", 1e6 * (double)(clock() - start) / CLOCKS_PER_SEC / (double)frames);
    rp_session_close(session);
    return 0;
}
