/* number.h - numbers as people type them, and as we write them. Nothing here depends on the locale. */
#ifndef RP_BASE_NUMBER_H
#define RP_BASE_NUMBER_H

#include "base/error.h"

#include <locale.h>

/* Gives this thread the C locale, whatever its host has chosen, and returns the one to go back to. */
locale_t rp_locale_enter_c(void);
void rp_locale_leave_c(locale_t host);

/* Reads all of `text` as a finite number: 12, -0.5, 1e-3, 1/4 or 0,5, with blanks around it or not.
 * 1,500 may mean two things and is refused. A message reads `"four", expected a number`. */
bool rp_number_parse(const char *text, double *value, rp_error *err);
/* The same, for a file in which a comma is known to be the decimal mark. */
bool rp_number_parse_decimal_comma(const char *text, double *value, rp_error *err);
/* As rp_number_parse, and also 1:23.5 or 1:02:03. */
bool rp_seconds_parse(const char *text, double *seconds, rp_error *err);

/* strtod, with a point for decimals. */
double rp_strtod(const char *text, char **end);

/* Rounds to 0 to 9 decimals, and never to -0. */
double rp_round(double value, int decimals);
double rp_clamp(double value, double low, double high);
/* -1, 0 or 1, for sorting. */
int rp_compare(double a, double b);
/* A comparison of two doubles for rp_sort. */
int rp_compare_doubles(const void *a, const void *b);

/* Returned by value, so that `rp_decimal(x, 3).text` can be an argument of printf. */
typedef struct rp_digits {
    char text[32];
} rp_digits;

/* At most `decimals` (0 to 9) decimals, with no trailing zeros: 4, 0.5, 2043.586. */
rp_digits rp_decimal(double value, int decimals);
/* Just enough digits to read back the same double. */
rp_digits rp_shortest(double value);
/* Minutes and seconds with exactly `decimals` decimals: 1:23.500. */
rp_digits rp_clock(double seconds, int decimals);

#endif
