#include "charts/precision.h"

#include "base/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_DIGITS = 3, MOST_DECIMALS = 20 };

static int decimals_of(const char *cell)
{
    const char *point = strchr(cell, '.'), *exponent = strpbrk(cell, "eE");
    double decimals = point ? (double)strspn(point + 1, "0123456789") : 0;
    decimals -= exponent ? (double)strtol(exponent + 1, NULL, 10) : 0;
    return (int)rp_clamp(decimals, -MOST_DECIMALS, MOST_DECIMALS);
}

static int whole_digits_of(double value)
{
    int count = 0;
    for (double bound = 1; fabs(value) >= bound && count < MOST_DECIMALS; count++)
        bound *= 10;
    return count;
}

static bool is_rounded_to(int decimals, double value, double exact)
{
    double half = 0.5;
    for (int i = 0; i < abs(decimals); i++)
        half = decimals > 0 ? half / 10 : half * 10;
    return fabs(value - exact) <= half + 1e-9 + 1e-15 * fabs(exact);
}

void rp_precision_observe(rp_precision *column, const char *cell, double value, double exact)
{
    int decimals = decimals_of(cell), digits = whole_digits_of(value) + decimals;
    if (!is_rounded_to(decimals, value, exact))
        return;
    column->decimals = decimals > column->decimals ? decimals : column->decimals;
    column->digits = digits > column->digits ? digits : column->digits;
}

/* A sheet shows so many decimals or so many digits, and may leave out zeros at the end. */
bool rp_precision_explains(rp_precision column, const char *cell, double value, double exact)
{
    return is_rounded_to(decimals_of(cell), value, exact) &&
           (is_rounded_to(column.decimals, value, exact) ||
            (column.digits >= FEWEST_DIGITS &&
             is_rounded_to(column.digits - whole_digits_of(value), value, exact)));
}
