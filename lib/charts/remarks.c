#include "charts/remarks.h"

#include <string.h>

void rp_remarks_add(rp_remarks *remarks, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    rp_text_vprintf(&remarks->text, format, arguments);
    va_end(arguments);
    rp_text_add_char(&remarks->text, '\0');
}

void rp_remarks_count(rp_remarks *remarks, const char *verb, size_t count, const char *noun,
                      const char *detail)
{
    if (count)
        rp_remarks_add(remarks, "%s %zu %s%s%s%s", verb, count, noun, count == 1 ? "" : "s",
                       *detail ? " " : "", detail);
}

void rp_remarks_add_encoding(rp_remarks *remarks, const rp_encoding *encoding)
{
    if (*encoding->guess)
        rp_remarks_add(remarks, "read the text as %s; if names look wrong, give --encoding", encoding->guess);
}

const char *rp_remarks_next(const rp_remarks *remarks, const char *previous)
{
    const char *first = rp_text_string(&remarks->text);
    const char *next = previous ? previous + strlen(previous) + 1 : first;
    return (size_t)(next - first) < remarks->text.length ? next : NULL;
}

bool rp_remarks_ok(const rp_remarks *remarks, rp_error *err)
{
    return rp_text_ok(&remarks->text, err);
}

void rp_remarks_clear(rp_remarks *remarks)
{
    rp_text_clear(&remarks->text);
}
