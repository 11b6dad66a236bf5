#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void append_cause(rp_error *err, const char *cause)
{
    size_t length = strlen(err->message);
    size_t room = sizeof err->message - length;
    if (room > sizeof ": ")
        snprintf(err->message + length, room, ": %.*s", (int)(room - sizeof ": "), cause);
}

void rp_error_set(rp_error *err, const char *format, ...)
{
    rp_error fresh = {0}; /* an argument may be the old message */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *err = fresh;
}

void rp_error_set_errno(rp_error *err, const char *format, ...)
{
    int code = errno;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
    append_cause(err, strerror(code));
    err->out_of_memory = code == ENOMEM;
    err->place = (rp_fault_place){0};
}

void rp_error_set_memory(rp_error *err)
{
    *err = (rp_error){.message = "out of memory", .out_of_memory = true};
}

void rp_error_prefix(rp_error *err, const char *format, ...)
{
    rp_error cause = *err;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
    append_cause(err, cause.message);
}
