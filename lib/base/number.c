#include "base/number.h"

#include <ctype.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 63 };
static const char DIGITS[] = "0123456789";
static const int64_t POWERS_OF_TEN[] = {1,      10,      100,      1000,      10000,
                                        100000, 1000000, 10000000, 100000000, 1000000000};
/* Below this, a double holds every whole number. */
static const double LARGEST_EXACT = 9e15;

locale_t rp_locale_enter_c(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

void rp_locale_leave_c(locale_t host)
{
    locale_t own = uselocale(host);
    if (own != host)
        freelocale(own);
}

/* Up to 15 digits and a power of ten are both exact, so one division rounds as strtod does, and sooner. */
static bool parse_short(const char *text, double *value)
{
    const char *at = text + (*text == '-'), *point = NULL;
    int64_t digits = 0;
    int count = 0;
    for (; count < 15 && ((*at >= '0' && *at <= '9') || (*at == '.' && !point)); at++) {
        if (*at == '.') {
            point = at;
        } else {
            digits = 10 * digits + (*at - '0');
            count++;
        }
    }
    if (!point || !count || at - point > (int)RP_COUNT(POWERS_OF_TEN) || isalnum((unsigned char)*at))
        return false;
    *value = (*text == '-' ? -1.0 : 1.0) * (double)digits / (double)POWERS_OF_TEN[at - point - 1];
    return true;
}

double rp_strtod(const char *text, char **end)
{
    double value;
    if (!end && parse_short(text, &value))
        return value;
    locale_t host = rp_locale_enter_c();
    value = strtod(text, end);
    rp_locale_leave_c(host);
    return value;
}

static bool parse_plain(const char *text, double *value)
{
    char *end;
    if (text[strspn(text, "0123456789+-.eE")]) /* strtod alone would take "nan" and "0x1" */
        return false;
    *value = rp_strtod(text, &end);
    return end != text && !*end && isfinite(*value);
}

static bool parse_fraction(char *text, double *value)
{
    char *slash = strchr(text, '/');
    if (!slash)
        return parse_plain(text, value);
    *slash = '\0';
    double divisor;
    if (!parse_plain(text, value) || !parse_plain(slash + 1, &divisor) || divisor == 0)
        return false;
    *value /= divisor;
    return isfinite(*value);
}

static bool copy_trimmed(char copy[LONGEST_NUMBER + 1], const char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    if (length > LONGEST_NUMBER)
        return false;
    memcpy(copy, text, length);
    copy[length] = '\0';
    return true;
}

static bool may_group_thousands(const char *text)
{
    text += strspn(text, " \t+-");
    size_t leading = strspn(text, DIGITS);
    return leading >= 1 && leading <= 3 && *text != '0' && text[leading] == ',' &&
           strspn(text + leading + 1, DIGITS) == 3;
}

bool rp_number_parse_decimal_comma(const char *text, double *value, rp_error *err)
{
    char copy[LONGEST_NUMBER + 1];
    if (copy_trimmed(copy, text)) {
        char *comma = strchr(copy, ',');
        if (comma)
            *comma = '.';
        if (parse_fraction(copy, value))
            return true;
    }
    return rp_fail(err, "\"%.60s\", expected a number", text);
}

bool rp_number_parse(const char *text, double *value, rp_error *err)
{
    if (may_group_thousands(text))
        return rp_fail(err,
                       "\"%.60s\", where the comma may mark decimals or thousands: "
                       "use a point for decimals and nothing for thousands",
                       text);
    return rp_number_parse_decimal_comma(text, value, err);
}

bool rp_seconds_parse(const char *text, double *seconds, rp_error *err)
{
    if (!strchr(text, ':'))
        return rp_number_parse(text, seconds, err);
    const char *field = text + strspn(text, " \t");
    double minutes = 0;
    for (int fields = 0; fields < 2; fields++) {
        size_t length = strspn(field, DIGITS);
        if (!length || length > 6 || field[length] != ':')
            break;
        minutes = minutes * 60 + (double)strtol(field, NULL, 10);
        field += length + 1;
    }
    if (strspn(field, DIGITS) != 2 || /* 2:1 is more likely a bar and beat */
        !rp_number_parse_decimal_comma(field, seconds, err) || *seconds >= 60)
        return rp_fail(err, "\"%.60s\", expected seconds, as in 63.5 or 1:03.5", text);
    *seconds += minutes * 60;
    return true;
}

double rp_round(double value, int decimals)
{
    double scale = (double)POWERS_OF_TEN[decimals];
    return fabs(value * scale) < LARGEST_EXACT ? round(value * scale) / scale + 0.0 : value;
}

double rp_clamp(double value, double low, double high)
{
    return value < low ? low : value > high ? high : value;
}

int rp_compare(double a, double b)
{
    return (a > b) - (a < b);
}

int rp_compare_doubles(const void *a, const void *b)
{
    return rp_compare(*(const double *)a, *(const double *)b);
}

/* By hand, because printf would be most of the cost of writing a large level. */
rp_digits rp_decimal(double value, int decimals)
{
    double scaled = round(value * (double)POWERS_OF_TEN[decimals]);
    if (!(fabs(scaled) < LARGEST_EXACT))
        return rp_shortest(value);
    int64_t rest = (int64_t)fabs(scaled);
    for (; decimals && rest % 10 == 0; decimals--)
        rest /= 10;

    char reversed[24];
    int length = 0;
    for (int place = 0; rest || place <= decimals; place++, rest /= 10) {
        if (place && place == decimals)
            reversed[length++] = '.';
        reversed[length++] = DIGITS[rest % 10];
    }
    if (scaled < 0)
        reversed[length++] = '-';
    rp_digits digits = {0};
    for (int i = 0; i < length; i++)
        digits.text[i] = reversed[length - 1 - i];
    return digits;
}

rp_digits rp_shortest(double value)
{
    rp_digits digits;
    locale_t host = rp_locale_enter_c();
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(digits.text, sizeof digits.text, "%.*g", precision, value);
        if (strtod(digits.text, NULL) == value)
            break;
    }
    rp_locale_leave_c(host);
    return digits;
}

rp_digits rp_clock(double seconds, int decimals)
{
    double size = rp_round(fmin(fabs(seconds), 1e9), decimals);
    int minutes = (int)(size / 60);
    rp_digits digits;
    locale_t host = rp_locale_enter_c();
    snprintf(digits.text, sizeof digits.text, "%s%d:%0*.*f", seconds < 0 && size > 0 ? "-" : "", minutes,
             decimals ? decimals + 3 : 2, decimals, size - minutes * 60.0);
    rp_locale_leave_c(host);
    return digits;
}
