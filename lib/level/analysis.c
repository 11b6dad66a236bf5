#include "level/analysis.h"

#include "base/memory.h"
#include "base/number.h"
#include "level/format.h"
#include "level/level.h"

#include <math.h>

/* One of the lists whose items have a source, whatever their type. */
typedef struct any_list {
    const rp_member *row;
    char *items;
    size_t count;
} any_list;

/* It is empty for a row that is no such list. */
static any_list list_of(const rp_analysis *analysis, const rp_member *row)
{
    if (row->storage != RP_AS_LIST || row->within == rp_segment_members)
        return (any_list){row, NULL, 0};
    const rp_array *list = (const void *)((const char *)analysis + row->offset);
    return (any_list){row, list->items, list->count};
}

static double key_of(any_list list, size_t index)
{
    return *(const double *)(list.items + index * list.row->size);
}

static size_t *source_of(any_list list, size_t index)
{
    return (size_t *)(list.items + (index + 1) * list.row->size) - 1;
}

bool rp_analysis_finish(void *field, const rp_value *found, const rp_where *place, rp_error *err)
{
    (void)place, (void)err;
    rp_analysis *analysis = field;
    analysis->has_confidence = rp_field(found, "confidence");
    for (const rp_member *row = rp_analysis_members; row->name; row++) {
        any_list list = list_of(analysis, row);
        for (size_t i = 0; i < list.count; i++)
            *source_of(list, i) = i + 1;
        if (list.items != (char *)analysis->candidates.items)
            rp_sort(list.items, list.count, row->size, rp_compare_doubles);
    }
    return true;
}

bool rp_analysis_load(rp_analysis *analysis, const rp_level *level, rp_error *err)
{
    const rp_value *found = rp_level_member(level, "analysis");
    *analysis = (rp_analysis){0};
    if (rp_table_read(rp_analysis_members, analysis, found, NULL, RP_ALL_CASES, err))
        return rp_analysis_finish(analysis, found, NULL, err);
    rp_analysis_clear(analysis);
    return false;
}

static size_t nearest_item(const rp_analysis *analysis, any_list list, double key)
{
    if (list.items == (char *)analysis->onsets.items)
        return (size_t)(rp_analysis_nearest_onset(analysis, key) - analysis->onsets.items);
    size_t nearest = 0;
    for (size_t i = 1; i < list.count; i++)
        if (fabs(key_of(list, i) - key) < fabs(key_of(list, nearest) - key))
            nearest = i;
    return nearest;
}

static bool copy_extras(rp_value *object, const rp_value *old, const rp_member *table, rp_error *err)
{
    RP_EACH_MEMBER (member, old)
        if (!rp_table_find(table, member->key) &&
            !rp_object_set(object, member->key, rp_value_clone(member), err))
            return false;
    return true;
}

static bool carry_extras(rp_value *items, const rp_value *old_items, const rp_analysis *analysis,
                         any_list list, rp_error *err)
{
    const rp_member *table = list.row->within;
    bool ok = true, is_all_new = list.count > 0;
    for (size_t i = 0; ok && i < list.count; i++) {
        size_t source = *source_of(list, i);
        is_all_new &= !source;
        ok = !source || copy_extras(rp_list_at(items, i), rp_list_at(old_items, source - 1), table, err);
    }
    for (size_t i = 0; ok && is_all_new && i < rp_list_count(old_items); i++) {
        const rp_value *old = rp_list_at(old_items, i);
        size_t nearest = nearest_item(analysis, list, rp_value_number(rp_object_get(old, table->name)));
        ok = copy_extras(rp_list_at(items, nearest), old, table, err);
    }
    return ok;
}

bool rp_analysis_store(const rp_analysis *analysis, rp_level *level, rp_error *err)
{
    const rp_value *old = rp_level_member(level, "analysis");
    rp_value *object = rp_table_value(rp_analysis_members, analysis);
    if (!analysis->has_confidence)
        rp_object_remove(object, "confidence");
    bool ok = (object || rp_fail_memory(err)) && copy_extras(object, old, rp_analysis_members, err);
    for (const rp_member *row = rp_analysis_members; ok && row->name; row++)
        ok = carry_extras(rp_object_get(object, row->name), rp_object_get(old, row->name), analysis,
                          list_of(analysis, row), err);
    if (!ok)
        rp_value_free(object);
    return ok && rp_level_set_member(level, "analysis", object, err);
}

const rp_onset *rp_analysis_nearest_onset(const rp_analysis *analysis, double time_s)
{
    if (!analysis->onsets.count)
        return NULL;
    const rp_onset *onsets = analysis->onsets.items;
    size_t low = 0, high = analysis->onsets.count - 1;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (time_s > (onsets[middle].time_s + onsets[middle + 1].time_s) / 2)
            low = middle + 1;
        else
            high = middle;
    }
    return &onsets[low];
}

void rp_analysis_clear(rp_analysis *analysis)
{
    rp_table_clear(rp_analysis_members, analysis);
    *analysis = (rp_analysis){0};
}
