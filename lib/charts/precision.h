/* precision.h - whether a number differs from the exported one only because a spreadsheet rounded it.
 * Private. */
#ifndef RP_CHARTS_PRECISION_H
#define RP_CHARTS_PRECISION_H

#include <stdbool.h>

/* The most that a column shows. Starts zeroed. */
typedef struct rp_precision {
    int decimals, digits;
} rp_precision;

/* Takes in a cell, which holds `value` and was exported as `exact`. An edited one tells nothing. */
void rp_precision_observe(rp_precision *column, const char *cell, double value, double exact);
/* Once the whole column is observed. */
bool rp_precision_explains(rp_precision column, const char *cell, double value, double exact);

#endif
