/* A game made of the runtime's two files alone, as C99 or C++. It plays a course, with the moves on standard
 * input as lines of a time and a control, at 60 frames a second. Link it with --wrap=calloc. */
#include "rp_runtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_loaded;

#ifdef __cplusplus
extern "C" {
#endif
void *__real_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size)
{
    if (is_loaded)
        abort();
    return __real_calloc(count, size);
}
#ifdef __cplusplus
}
#endif

static bool read_move(rp_move *move)
{
    char time[32], name[16];
    if (scanf("%31s %15s", time, name) != 2)
        return false;
    int control = 0;
    while (rp_control_names[control] && strcmp(rp_control_names[control], name) != 0)
        control++;
    move->time_s = strtod(time, NULL);
    move->control = (rp_control)control;
    return true;
}

int main(int argc, char **argv)
{
    static char bytes[1 << 20];
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!file)
        return 2;
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    rp_course course;
    if (rp_course_load(&course, bytes, size))
        return 2;
    memset(bytes, 0, size);
    is_loaded = true;

    rp_run run;
    rp_run_start(&run, &course, NULL, course.start_s);
    for (rp_move move; read_move(&move); rp_run_move(&run, move)) {
        while (run.status == RP_RUN_RUNNING && rp_run_pose(&run).time_s + 1 / 60.0 < move.time_s)
            rp_run_advance(&run, rp_run_pose(&run).time_s + 1 / 60.0);
    }
    rp_run_advance(&run, course.end_s);
    printf("{\"won\": %s, \"score\": %lld, \"best_combo\": %zu, \"falls\": %zu, \"early\": %zu, "
           "\"on_time\": %zu, \"late\": %zu, \"jumped\": %zu, \"missed\": %zu}\n",
           rp_run_won(&run) ? "true" : "false", run.score, run.best_combo, run.falls,
           run.counts[RP_RESULT_EARLY], run.counts[RP_RESULT_ON_TIME], run.counts[RP_RESULT_LATE],
           run.counts[RP_RESULT_JUMPED], run.counts[RP_RESULT_MISSED]);
    rp_course_clear(&course);
    return 0;
}
