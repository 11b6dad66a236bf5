#include "level/stems.h"

#include "base/memory.h"
#include "base/number.h"
#include "level/format.h"
#include "level/level.h"

#include <math.h>

const char *const rp_role_names[] = {"other", "drums", "bass", "lead", "vocals", "marker", NULL};

double rp_stem_note_time_s(const rp_stem_note *note, const rp_tempo_map *tempo)
{
    return isnan(note->beat) || !tempo->count ? note->time_s : rp_tempo_time_s(tempo, note->beat);
}

bool rp_stems_heard_at(const rp_stems *stems, double time_s, double reach_s)
{
    size_t next = rp_count_below(stems->items, stems->count, sizeof *stems->items,
                                 offsetof(rp_stem_note, time_s), time_s - reach_s);
    return next < stems->count && stems->items[next].time_s <= time_s + reach_s;
}

bool rp_stems_add_copy(rp_stems *stems, const rp_stem_note *note, rp_error *err)
{
    if (!RP_APPEND(stems, *note, err))
        return false;
    rp_stem_note *copy = &stems->items[stems->count - 1];
    copy->members = NULL;
    copy->label = note->label ? rp_strdup(note->label, err) : NULL;
    return (copy->label || !note->label) && rp_value_copy(&copy->members, note->members, err);
}

void rp_stems_put_on_grid(rp_stems *stems, const rp_tempo_map *tempo)
{
    for (size_t i = 0; i < stems->count; i++) {
        rp_stem_note *note = &stems->items[i];
        if (isnan(note->beat) || !isfinite(note->time_s))
            continue;
        note->beat = tempo->count ? rp_tempo_tidy(tempo, rp_tempo_beat(tempo, note->time_s)) : NAN;
        note->time_s = tempo->count ? INFINITY : note->time_s;
    }
}

static int compare_notes(const void *left, const void *right)
{
    const rp_stem_note *a = left, *b = right;
    const double keys[][2] = {{a->time_s, b->time_s}, {a->beat, b->beat},         {a->role, b->role},
                              {a->pitch, b->pitch},   {a->length_s, b->length_s}, {a->strength, b->strength}};
    int order = 0;
    for (size_t i = 0; !order && i < RP_COUNT(keys); i++)
        order =
            rp_compare(isnan(keys[i][0]) ? INFINITY : keys[i][0], isnan(keys[i][1]) ? INFINITY : keys[i][1]);
    return order;
}

bool rp_stems_finish(void *field, const rp_value *found, const rp_where *place, rp_error *err)
{
    (void)found, (void)place, (void)err;
    rp_stems *stems = field;
    rp_sort(stems->items, stems->count, sizeof *stems->items, compare_notes);
    return true;
}

bool rp_stems_load(rp_stems *stems, const rp_level *level, rp_error *err)
{
    rp_member strict = *rp_table_find(rp_level_members, RP_STEMS_MEMBER);
    strict.offset = strict.only = 0;
    *stems = (rp_stems){0};
    return rp_table_reread(&strict, stems, rp_level_member(level, RP_STEMS_MEMBER), err) ||
           (!err->out_of_memory &&
            rp_fail(err, "%s; if \"" RP_STEMS_MEMBER "\" is a member of your own, start its name with x-",
                    err->message));
}

bool rp_stems_store(rp_stems *stems, rp_level *level, rp_error *err)
{
    rp_stems_finish(stems, NULL, NULL, err);
    rp_value *list = rp_value_new(RP_VALUE_LIST);
    bool ok = list || rp_fail_memory(err);
    for (size_t i = 0; ok && i < stems->count; i++) {
        rp_stem_note note = stems->items[i];
        note.time_s = isfinite(note.time_s) ? note.time_s : NAN; /* which is not written */
        ok = (isnan(note.time_s) && isnan(note.beat)) ||
             rp_list_add(list, rp_table_value(rp_stem_members, &note), err);
    }
    if (!ok)
        rp_value_free(list);
    return ok && rp_level_set_member(level, RP_STEMS_MEMBER, list, err);
}

bool rp_stems_replace(rp_level *level, rp_stems *fresh, rp_error *err)
{
    bool is_fresh[RP_ROLE_COUNT] = {0};
    for (size_t i = 0; i < fresh->count; i++)
        is_fresh[fresh->items[i].role] = true;
    rp_stems old;
    bool ok = rp_stems_load(&old, level, err);
    for (size_t i = 0; ok && i < old.count; i++) {
        if (!is_fresh[old.items[i].role] && (ok = RP_APPEND(fresh, old.items[i], err)))
            old.items[i] = (rp_stem_note){0};
    }
    rp_stems_clear(&old);
    return ok && rp_stems_store(fresh, level, err);
}

bool rp_stems_renumber(rp_level *level, const rp_tempo_map *tempo, rp_error *err)
{
    if (!level->tempo.count || !level->stems.count || isnan(level->stems.items[level->stems.count - 1].beat))
        return true;
    rp_stems stems;
    bool ok = rp_stems_load(&stems, level, err);
    for (size_t i = 0; ok && i < stems.count; i++)
        stems.items[i].time_s = rp_stem_note_time_s(&stems.items[i], &level->tempo);
    rp_stems_put_on_grid(&stems, tempo);
    ok = ok && rp_stems_store(&stems, level, err);
    rp_stems_clear(&stems);
    return ok;
}

void rp_stems_clear(rp_stems *stems)
{
    for (size_t i = 0; i < stems->count; i++)
        rp_table_clear(rp_stem_members, &stems->items[i]);
    free(stems->items);
    *stems = (rp_stems){0};
}
