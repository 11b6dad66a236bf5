/* The course reader, and the runtime under whatever it accepts. */
#include "fuzz.h"
#include "runtime/run.h"

#include <math.h>
#include <stdlib.h>

static void look_at(const rp_course *course)
{
    for (rp_slab slab = {.to_s = course->start_s}; rp_course_next_slab(course, &slab, course->end_s);) {
        if (!(slab.from_s < slab.to_s))
            abort();
    }
    for (size_t i = 0; i < course->pieces.count; i++) {
        const rp_piece *piece = &course->pieces.items[i];
        rp_rect box = rp_piece_box(course, piece);
        if (!isfinite(box.left + box.right + box.bottom + box.top + rp_piece_x_at(course, piece, 0)))
            abort();
        if (course->tempo.count > 0)
            rp_tempo_bar_at(&course->tempo, rp_tempo_beat(&course->tempo, piece->end_s));
    }
}

/* The bytes serve as the player too. */
static void play(const rp_course *course, const uint8_t *data)
{
    rp_run run;
    rp_run_start(&run, course, NULL, course->start_s);
    for (size_t i = 0; i < course->pieces.count; i++) {
        const rp_piece *piece = &course->pieces.items[i];
        rp_run_move(&run, (rp_move){piece->time_s, (rp_control)(data[8 * i] % RP_CONTROL_NONE)});
        rp_run_move(&run, (rp_move){piece->time_s, rp_kinds[piece->kind].control});
        rp_run_move(&run, (rp_move){piece->time_s, RP_CONTROL_RETRY});
        if (!isfinite(rp_run_pose(&run).z))
            abort();
    }
    rp_run_advance(&run, course->end_s);
    if (run.status == RP_RUN_RUNNING || run.score < 0)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    rp_course course;
    if (!rp_course_load(&course, data, size)) {
        look_at(&course);
        play(&course, data);
        rp_course_clear(&course);
    }
    return 0;
}
