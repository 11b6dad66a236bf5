#include "base/table.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>
#include <string.h>

static void *field_of(const rp_member *row, const void *record)
{
    return (char *)record + row->offset;
}

static void *item_of(const rp_member *row, const rp_array *list, size_t index)
{
    return (char *)list->items + index * row->size;
}

static const rp_member *find_or_last(const rp_member *row, const char *name)
{
    while (row->name && (*row->name != *name || strcmp(row->name, name) != 0))
        row++;
    return row;
}

const rp_member *rp_table_find(const rp_member *table, const char *name)
{
    const rp_member *row = find_or_last(table, name);
    return row->name ? row : NULL;
}

static void init_field(const rp_member *row, void *field)
{
    if (row->storage == RP_AS_NUMBER || row->storage == RP_AS_NUMBERS)
        for (size_t i = 0; i < row->size / sizeof(double); i++)
            ((double *)field)[i] = row->usual;
    else if (row->storage == RP_AS_INTEGER || row->storage == RP_AS_CHOICE)
        *(int *)field = (int)row->usual;
    else if (row->storage == RP_AS_FLAG)
        *(bool *)field = row->usual != 0;
    else if (row->storage == RP_AS_STRUCT)
        rp_table_init(row->within, field);
}

void rp_table_init(const rp_member *table, void *record)
{
    for (; table->name; table++)
        init_field(table, field_of(table, record));
}

static bool read_struct(const rp_member *row, void *record, const rp_value *found, const rp_where *place,
                        rp_error *err)
{
    return rp_expect_object(found, place, err) &&
           rp_table_read(row->within, record, found, place, RP_ALL_CASES, err);
}

static bool read_item(const rp_member *row, void *item, const rp_value *found, const rp_where *place,
                      rp_error *err)
{
    if (!row->within)
        return rp_expect_numbers(found, place, -INFINITY, INFINITY, item, row->size / sizeof(double), err);
    if (row->storage == RP_AS_NAMED)
        *(const char **)item = found->key;
    rp_table_init(row->within, item);
    return read_struct(row, item, found, place, err) && (!row->each || row->each(item, found, place, err));
}

static bool read_items(const rp_member *row, rp_array *list, const rp_value *found, const rp_where *place,
                       rp_error *err)
{
    bool is_named = row->storage == RP_AS_NAMED;
    size_t most = row->max > 0 ? (size_t)row->max : SIZE_MAX;
    size_t count = is_named ? rp_object_count(found) : rp_list_count(found);
    if (!(is_named ? rp_expect_object(found, place, err) : rp_expect_list(found, place, most, err)))
        return false;
    if (count > most)
        return rp_fail(err, "there are %zu %s, and the limit is %zu", count, row->name, most);
    if (count && !(list->items = rp_alloc(count, row->size, err)))
        return false;
    list->capacity = count;
    while (list->count < count) {
        size_t i = list->count++;
        const rp_value *item = is_named ? rp_object_at(found, i) : rp_list_at(found, i);
        if (!read_item(row, item_of(row, list, i), item,
                       &(rp_where){place, is_named ? item->key : NULL, i, 0}, err))
            return rp_fail_at(err, NULL, item);
    }
    return true;
}

static bool read_field(const rp_member *row, void *field, const rp_value *found, const rp_where *place,
                       rp_error *err)
{
    const char *text;
    switch (row->storage) {
    case RP_AS_NUMBER:
        return rp_expect_number(found, place, row->min, row->max, field, err);
    case RP_AS_INTEGER:
        return rp_expect_integer(found, place, (int)row->min, (int)row->max, field, err);
    case RP_AS_NUMBERS:
        return rp_expect_numbers(found, place, row->min, row->max, field, row->size / sizeof(double), err);
    case RP_AS_FLAG:
        return rp_expect_bool(found, place, field, err);
    case RP_AS_CHOICE:
        return rp_expect_choice(found, place, row->choices, field, err);
    case RP_AS_TEXT:
        return rp_expect_string(found, place, field, err);
    case RP_AS_OWN_TEXT:
        return rp_expect_string(found, place, &text, err) && (*(char **)field = rp_strdup(text, err));
    case RP_AS_CHARS:
        return rp_expect_string(found, place, &text, err) &&
               (strlen(text) < row->size
                    ? memcpy(field, text, strlen(text) + 1) != NULL
                    : rp_fail_field(err, place, found, "at most %zu bytes", row->size - 1));
    case RP_AS_STRUCT:
        return read_struct(row, field, found, place, err);
    case RP_AS_LIST:
    case RP_AS_NAMED:
        return read_items(row, field, found, place, err);
    case RP_AS_NOTHING:
    case RP_AS_EXTRAS:
        break;
    }
    return true;
}

static bool read_member(const rp_member *row, void *record, const rp_value *found, const rp_where *in,
                        rp_error *err)
{
    const rp_where *place = RP_IN_KEY(in, row->name);
    void *field = field_of(row, record);
    return !found || found->type == RP_VALUE_NULL ||
           (read_field(row, field, found, place, err) &&
            (!row->finish || row->finish(field, found, place, err))) ||
           rp_fail_at(err, place, found);
}

static bool is_list(const rp_member *row)
{
    return row->storage == RP_AS_LIST || row->storage == RP_AS_NAMED;
}

static void clear_field(const rp_member *row, void *field)
{
    if (is_list(row)) {
        rp_array *list = field;
        for (size_t i = 0; row->within && i < list->count; i++)
            rp_table_clear(row->within, item_of(row, list, i));
        free(list->items);
        *list = (rp_array){0};
        return;
    }
    if (row->storage == RP_AS_STRUCT)
        rp_table_clear(row->within, field);
    else if (row->storage == RP_AS_OWN_TEXT)
        free(*(char **)field);
    else if (row->storage == RP_AS_EXTRAS)
        rp_value_free(*(rp_value **)field);
    memset(field, 0, row->size);
}

void rp_table_clear(const rp_member *table, void *record)
{
    do
        clear_field(table, field_of(table, record));
    while (table++->name);
}

static bool applies(const rp_member *row, unsigned cases)
{
    return row->only ? row->only & cases : cases != 0;
}

static bool read_in_case(const rp_member *row, void *record, const rp_value *found, const rp_where *in,
                         unsigned cases, rp_error *err)
{
    rp_error fault;
    if (applies(row, cases))
        return read_member(row, record, found, in, err);
    if (read_member(row, record, found, in, &fault) || !is_list(row))
        return true;
    clear_field(row, field_of(row, record));
    return !fault.out_of_memory || rp_fail_memory(err);
}

static bool keep_extra(const rp_member *last, void *record, const rp_value *member, rp_error *err)
{
    while (last->name)
        last++;
    return last->storage != RP_AS_EXTRAS ||
           rp_object_put(field_of(last, record), member->key, rp_value_clone(member), err);
}

bool rp_table_read(const rp_member *table, void *record, const rp_value *object, const rp_where *place,
                   unsigned cases, rp_error *err)
{
    bool has_capitals = false;
    RP_EACH_MEMBER (member, object) {
        const rp_member *row = find_or_last(table, member->key);
        if ((row->name && !read_in_case(row, record, member, place, cases, err)) ||
            ((!row->name || row->storage == RP_AS_NOTHING) && !keep_extra(row, record, member, err)))
            return false;
        for (const char *at = member->key; !row->name && *at; at++)
            has_capitals |= *at >= 'A' && *at <= 'Z';
    }
    for (const rp_member *row = table; has_capitals && row->name; row++)
        if (!row->is_lax && applies(row, cases) &&
            !rp_field_check_case(object, place, (const char *const[]){row->name, NULL}, err))
            return false;
    for (const rp_member *row = table; row->name; row++)
        if (row->required && !rp_field_require(object, place, row->name, row->required, err))
            return false;
    return true;
}

bool rp_table_reread(const rp_member *row, void *record, const rp_value *found, rp_error *err)
{
    clear_field(row, field_of(row, record));
    init_field(row, field_of(row, record));
    return read_in_case(row, record, found, NULL, RP_ALL_CASES, err);
}

void rp_table_swap(const rp_member *row, void *record, void *other)
{
    char *a = field_of(row, record), *b = field_of(row, other);
    for (size_t i = 0; i < (is_list(row) ? sizeof(rp_array) : row->size); i++) {
        char byte = a[i];
        a[i] = b[i];
        b[i] = byte;
    }
}

static bool write_items(rp_value *object, const rp_member *row, const rp_array *list, rp_error *err)
{
    rp_value *items = rp_value_new(RP_VALUE_LIST);
    bool ok = rp_object_set(object, row->name, items, err);
    for (size_t i = 0; ok && i < list->count; i++)
        ok = rp_list_add(items, rp_table_value(row->within, item_of(row, list, i)), err);
    return ok;
}

static bool write_member(rp_value *object, const rp_member *row, const void *field, rp_error *err)
{
    if (row->storage == RP_AS_LIST && ((const rp_array *)field)->count)
        return write_items(object, row, field, err);
    double number = row->storage == RP_AS_NUMBER    ? *(const double *)field
                    : row->storage == RP_AS_INTEGER ? (double)*(const int *)field
                                                    : NAN;
    if (!isnan(number) && (number != 0 || !row->is_optional))
        return rp_object_set(object, row->name,
                             rp_value_rounded(rp_clamp(number, row->min, row->max), row->decimals), err);
    const char *text = row->storage == RP_AS_CHOICE     ? row->choices[*(const int *)field]
                       : row->storage == RP_AS_OWN_TEXT ? *(const char *const *)field
                       : row->storage == RP_AS_CHARS    ? field
                                                        : NULL;
    return !text || (!*text && row->is_optional) ||
           rp_object_set(object, row->name, rp_value_of_text(text), err);
}

rp_value *rp_table_value(const rp_member *table, const void *record)
{
    rp_value *object = rp_value_new(RP_VALUE_OBJECT);
    rp_error err;
    bool ok = object != NULL;
    for (; table->name; table++)
        ok = ok && write_member(object, table, field_of(table, record), &err);
    RP_EACH_MEMBER (extra, table->storage == RP_AS_EXTRAS ? *(rp_value **)field_of(table, record) : NULL)
        ok = ok && rp_object_set(object, extra->key, rp_value_clone(extra), &err);
    if (!ok)
        rp_value_free(object);
    return ok ? object : NULL;
}
