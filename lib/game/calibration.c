#include "game/calibration.h"

#include "scene/theme.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PERIOD_MS (1000 * RP_CALIBRATION_PERIOD_S)
#define EARLIEST_MS (-150.0) /* a tap earlier than this answers the click before */
#define WARM_UP_TAPS 4
#define MOST_SPREAD_MS 45
#define SCALE_WIDTH 840

static int counted(const rp_calibration *cal)
{
    return cal->taps > WARM_UP_TAPS ? cal->taps - WARM_UP_TAPS : 0;
}

bool rp_calibration_is_done(const rp_calibration *cal)
{
    return counted(cal) == RP_CALIBRATION_TAPS;
}

void rp_calibration_tap(rp_calibration *cal, double time_s)
{
    if (rp_calibration_is_done(cal) || ++cal->taps <= WARM_UP_TAPS)
        return;
    cal->errors_ms[counted(cal) - 1] =
        fmod(1000 * time_s + 4 * PERIOD_MS - EARLIEST_MS, PERIOD_MS) + EARLIEST_MS;
}

static int compare(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Sorts the values. */
static double median(double *values)
{
    qsort(values, RP_CALIBRATION_TAPS, sizeof *values, compare);
    return (values[RP_CALIBRATION_TAPS / 2 - 1] + values[RP_CALIBRATION_TAPS / 2]) / 2;
}

double rp_calibration_latency_ms(const rp_calibration *cal)
{
    double values[RP_CALIBRATION_TAPS];
    memcpy(values, cal->errors_ms, sizeof values);
    double latency_ms = median(values);
    for (size_t i = 0; i < RP_CALIBRATION_TAPS; i++)
        values[i] = fabs(values[i] - latency_ms);
    return median(values) <= MOST_SPREAD_MS ? round(latency_ms) + 0.0 : NAN;
}

static double scale_x(double error_ms)
{
    return ((error_ms - EARLIEST_MS) / PERIOD_MS - 0.5) * SCALE_WIDTH;
}

void rp_calibration_draw(const rp_calibration *cal, rp_pen pen)
{
    RP_LINE(pen, 3, RP_INK_DIM, {-SCALE_WIDTH / 2.0, -55}, {SCALE_WIDTH / 2.0, -55});
    for (int ms = -100; ms <= 400; ms += 100) {
        RP_LINE(pen, 3, RP_INK_DIM, {scale_x(ms), -55}, {scale_x(ms), -66});
        rp_pen_print(pen, scale_x(ms), -88, (rp_lettering){24, RP_ALIGN_CENTER, RP_INK_DIM, 130}, "%d ms",
                     ms);
    }
    for (int i = 0; i < WARM_UP_TAPS + RP_CALIBRATION_TAPS; i++)
        rp_pen_disc(pen, (i - (WARM_UP_TAPS + RP_CALIBRATION_TAPS - 1) / 2.0) * 38, 85,
                    i < WARM_UP_TAPS ? 7 : 11,
                    i < cal->taps ? RP_INK_GOLD : rp_ink_faded(RP_INK_WHITE, 0.18));
    for (int i = 0; i < counted(cal); i++)
        rp_pen_disc(pen, scale_x(cal->errors_ms[i]), -42 + 6 * i, 6, RP_INK_AQUA);
}
