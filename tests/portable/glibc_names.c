/* Debian has musl, but its other libraries are built for glibc. These are the names that they need and musl
 * lacks, so that musl's loader can run them. Our own code calls none. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define CHECKED(type, name, parameters, arguments) \
    type __##name##_chk parameters                 \
    {                                              \
        return name arguments;                     \
    }
#define CHECKED_FORMAT(name, parameters, ...)    \
    int __##name##_chk parameters                \
    {                                            \
        va_list rest;                            \
        va_start(rest, format);                  \
        int length = v##name(__VA_ARGS__, rest); \
        va_end(rest);                            \
        return length;                           \
    }
#define NEVER_CALLED(name) \
    void name(void)        \
    {                      \
        __builtin_trap();  \
    }

/* NOLINTBEGIN */
/* clang-format off */
CHECKED(void *, memcpy, (void *to, const void *from, size_t n), (to, from, n))
CHECKED(void *, memset, (void *to, int byte, size_t n), (to, byte, n))
CHECKED(char *, strcat, (char *to, const char *from), (to, from))
CHECKED(char *, strcpy, (char *to, const char *from), (to, from))
CHECKED(char *, strncpy, (char *to, const char *from, size_t n), (to, from, n))
CHECKED(size_t, fread, (void *to, size_t room, size_t size, size_t n, FILE *file), (to, size, n, file))
CHECKED(int, vfprintf, (FILE *file, int flag, const char *format, va_list rest), (file, format, rest))
CHECKED(int, vsprintf, (char *to, int flag, size_t room, const char *format, va_list rest), (to, format, rest))
CHECKED(int, vsnprintf, (char *to, size_t n, int flag, size_t room, const char *format, va_list rest), (to, n, format, rest))
CHECKED_FORMAT(printf, (int flag, const char *format, ...), format)
CHECKED_FORMAT(fprintf, (FILE *file, int flag, const char *format, ...), file, format)
CHECKED_FORMAT(sprintf, (char *to, int flag, size_t room, const char *format, ...), to, format)
CHECKED_FORMAT(snprintf, (char *to, size_t n, int flag, size_t room, const char *format, ...), to, n, format)
void __longjmp_chk(jmp_buf place, int value) { longjmp(place, value); }
void __cpu_indicator_init(void) {}
void __pthread_register_cancel(void) {}
void __pthread_unregister_cancel(void) {}
int _dl_find_object(void) { return -1; }
int __cpu_model[4];
char __libc_single_threaded;
NEVER_CALLED(__fdelt_chk) NEVER_CALLED(__syslog_chk) NEVER_CALLED(__strftime_l) NEVER_CALLED(arc4random)
NEVER_CALLED(__cxa_thread_atexit_impl) NEVER_CALLED(getcontext) NEVER_CALLED(makecontext) NEVER_CALLED(setcontext)
/* NOLINTEND */
