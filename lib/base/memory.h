/* memory.h - allocation that reports its failure. Release everything with free(). */
#ifndef RP_BASE_MEMORY_H
#define RP_BASE_MEMORY_H

#include "base/error.h"

#include <stddef.h>
#include <stdlib.h>

/* Zeroed room for `count` items. NULL means failure, even when `count` is 0. */
void *rp_alloc(size_t count, size_t item_size, rp_error *err);
/* A copy of `count` items. */
void *rp_duplicate(const void *items, size_t count, size_t item_size, rp_error *err);
char *rp_strdup(const char *string, rp_error *err);
char *rp_format(rp_error *err, const char *format, ...) RP_PRINTF(2, 3);

/* Grows the array `items` of `capacity` to hold `needed`, by doubling. New room is not zeroed.
 * On failure it gives false and the array is as it was. */
#define RP_RESERVE(items, capacity, needed, err)                                         \
    (((items) = rp_grow(items, &(capacity), needed, sizeof(__typeof__(*(items))), err)), \
     (needed) <= (capacity))
/* Appends `value` to a struct whose members are `items`, `count` and `capacity`. */
#define RP_APPEND(list, value, err)                                         \
    (RP_RESERVE((list)->items, (list)->capacity, (list)->count + 1, err) && \
     ((list)->items[(list)->count++] = (value), true))
/* Behind RP_RESERVE: returns the array, moved or not. */
void *rp_grow(void *items, size_t *capacity, size_t needed, size_t item_size, rp_error *err);

/* qsort that accepts an empty, NULL array. */
void rp_sort(void *items, size_t count, size_t item_size, int (*compare)(const void *, const void *));
/* Of items sorted by the double at `key_offset`, how many have less than `value`. */
size_t rp_count_below(const void *items, size_t count, size_t item_size, size_t key_offset, double value);

#endif
