#include "base/memory.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

void *rp_alloc(size_t count, size_t item_size, rp_error *err)
{
    void *items = calloc(count ? count : 1, item_size);
    if (!items)
        rp_error_set_memory(err);
    return items;
}

void *rp_duplicate(const void *items, size_t count, size_t item_size, rp_error *err)
{
    void *copy = rp_alloc(count, item_size, err);
    if (copy && count)
        memcpy(copy, items, count * item_size);
    return copy;
}

char *rp_strdup(const char *string, rp_error *err)
{
    char *copy = strdup(string);
    if (!copy)
        rp_error_set_memory(err);
    return copy;
}

char *rp_format(rp_error *err, const char *format, ...)
{
    char *string;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&string, format, arguments);
    va_end(arguments);
    if (length >= 0)
        return string;
    rp_error_set_memory(err);
    return NULL;
}

void *rp_grow(void *items, size_t *capacity, size_t needed, size_t item_size, rp_error *err)
{
    if (needed <= *capacity)
        return items;
    size_t doubled = *capacity < 4 ? 8 : *capacity * 2;
    size_t larger = needed > doubled ? needed : doubled;
    void *moved = larger <= SIZE_MAX / item_size ? realloc(items, larger * item_size) : NULL;
    if (!moved) {
        rp_error_set_memory(err);
        return items;
    }
    *capacity = larger;
    return moved;
}

void rp_sort(void *items, size_t count, size_t item_size, int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, item_size, compare);
}

size_t rp_count_below(const void *items, size_t count, size_t item_size, size_t key_offset, double value)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (*(const double *)((const char *)items + middle * item_size + key_offset) < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
