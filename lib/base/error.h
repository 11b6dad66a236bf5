/* error.h - how a failure travels up to the program that reports it. */
#ifndef RP_BASE_ERROR_H
#define RP_BASE_ERROR_H

#include <stdbool.h>
#include <stddef.h>

#define RP_PRINTF(format_index, first_index) __attribute__((format(printf, format_index, first_index)))
#define RP_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Where in a document a fault lies. What is not known is empty or 0. */
typedef struct rp_fault_place {
    char path[128]; /* such as events[12].beat */
    size_t line;    /* from 1 */
    size_t item;    /* from 1: its position in the outermost list of the path */
    bool is_event;  /* that list is a level's events */
} rp_fault_place;

/* Says where, what was found and what to do. It holds users' text raw: escape it for where it is shown. */
typedef struct rp_error {
    char message[1024];
    bool out_of_memory; /* the input may be sound: do not report this as a fault in it */
    rp_fault_place place;
} rp_error;

void rp_error_set(rp_error *err, const char *format, ...) RP_PRINTF(2, 3);
/* The message, a colon and the text of errno. */
void rp_error_set_errno(rp_error *err, const char *format, ...) RP_PRINTF(2, 3);
void rp_error_set_memory(rp_error *err);
/* Puts a place and a colon before the message that *err holds. */
void rp_error_prefix(rp_error *err, const char *format, ...) RP_PRINTF(2, 3);

/* For `return rp_fail(err, ...)`. They are macros so that compilers and analysers see the false. */
#define rp_fail(err, ...) (rp_error_set(err, __VA_ARGS__), false)
#define rp_fail_errno(err, ...) (rp_error_set_errno(err, __VA_ARGS__), false)
#define rp_fail_memory(err) (rp_error_set_memory(err), false)
#define rp_fail_in(err, ...) (rp_error_prefix(err, __VA_ARGS__), false)

#endif
