#include "level/analysis.h"

#include "base/fields.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/number.h"

#include <math.h>
#include <stddef.h>
#include <stdio.h>

enum { SHARE_DECIMALS = 3, SUSTAIN_DECIMALS = 3, ONSET_TIME_DECIMALS = 4 };

static const char *const BAND_NAMES[] = {"low", "middle", "high", NULL};

typedef bool item_reader(rp_analysis *analysis, const json_t *object, const rp_where *place, rp_error *err);
/* NULL means that memory ran out. */
typedef json_t *item_writer(const rp_analysis *analysis, size_t index);

static bool read_time(const json_t *object, const rp_where *place, const char *key, double *time_s,
                      rp_error *err)
{
    return rp_field_require(object, place, key, "seconds", err) &&
           rp_field_number(object, place, key, -RP_MAX_TIME_S, RP_MAX_TIME_S, time_s, err);
}

static bool read_candidate(rp_analysis *analysis, const json_t *object, const rp_where *place, rp_error *err)
{
    rp_tempo_candidate candidate = {.source = place->index + 1};
    return rp_field_require(object, place, "bpm", "a number", err) &&
           rp_field_number(object, place, "bpm", RP_MIN_BPM, RP_MAX_BPM, &candidate.bpm, err) &&
           rp_field_number(object, place, "score", 0, 1, &candidate.score, err) &&
           RP_APPEND(&analysis->candidates, candidate, err);
}

static bool read_passage(rp_analysis *analysis, const json_t *object, const rp_where *place, rp_error *err)
{
    rp_passage passage = {.source = place->index + 1};
    return read_time(object, place, "start", &passage.start_s, err) &&
           read_time(object, place, "end", &passage.end_s, err) &&
           rp_field_number(object, place, "confidence", 0, 1, &passage.confidence, err) &&
           RP_APPEND(&analysis->passages, passage, err);
}

static bool read_section(rp_analysis *analysis, const json_t *object, const rp_where *place, rp_error *err)
{
    rp_section section = {.energy = 0.5, .source = place->index + 1};
    const char *label = "";
    if (!read_time(object, place, "start", &section.start_s, err) ||
        !read_time(object, place, "end", &section.end_s, err) ||
        !rp_field_number(object, place, "energy", 0, 1, &section.energy, err) ||
        !rp_field_string(object, place, "label", &label, err))
        return false;
    if (snprintf(section.label, sizeof section.label, "%s", label) >= (int)sizeof section.label)
        return rp_fail_field(err, RP_IN_KEY(place, "label"), rp_field(object, "label"), "at most %zu bytes",
                             sizeof section.label - 1);
    return RP_APPEND(&analysis->sections, section, err);
}

static bool read_onset(rp_analysis *analysis, const json_t *object, const rp_where *place, rp_error *err)
{
    rp_onset onset = {.strength = 1, .source = place->index + 1};
    int band = RP_BAND_MIDDLE;
    if (!read_time(object, place, "time", &onset.time_s, err) ||
        !rp_field_number(object, place, "strength", 0, 1, &onset.strength, err) ||
        !rp_field_choice(object, place, "band", BAND_NAMES, &band, err) ||
        !rp_field_number(object, place, "sustain", 0, RP_MAX_TIME_S, &onset.sustain_s, err))
        return false;
    onset.band = (rp_band)band;
    return RP_APPEND(&analysis->onsets, onset, err);
}

static bool read_segment(rp_analysis *analysis, const json_t *object, const rp_where *place, rp_error *err)
{
    rp_tempo_segment segment = {0};
    return rp_field_number(object, place, "beat", -RP_MAX_BEAT, RP_MAX_BEAT, &segment.beat, err) &&
           read_time(object, place, "time", &segment.time_s, err) &&
           rp_field_require(object, place, "bpm", "a number", err) &&
           rp_field_number(object, place, "bpm", RP_MIN_BPM, RP_MAX_BPM, &segment.bpm, err) &&
           rp_field_number(object, place, "meter", RP_MIN_METER, RP_MAX_METER, &segment.meter, err) &&
           rp_tempo_add(&analysis->tempo, segment, err);
}

static bool read_list(rp_analysis *analysis, const json_t *object, const char *key, item_reader *read_item,
                      rp_error *err)
{
    const rp_where *in = RP_IN_KEY(NULL, "analysis");
    json_t *list = NULL;
    if (!rp_field_array(object, in, key, RP_MAX_ONSETS, &list, err))
        return false;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const rp_where *place = RP_IN_INDEX(RP_IN_KEY(in, key), i);
        const json_t *item = json_array_get(list, i);
        if (!rp_value_is_object(item, place, err) || !read_item(analysis, item, place, err))
            return false;
    }
    return true;
}

bool rp_analysis_load(rp_analysis *analysis, const rp_level *level, rp_error *err)
{
    const rp_where *in = RP_IN_KEY(NULL, "analysis");
    json_t *object = NULL;
    const char *fingerprint = NULL;
    *analysis = (rp_analysis){0};
    bool ok = rp_field_object(level->members, NULL, "analysis", &object, err) &&
              rp_field_number(object, in, "confidence", 0, 1, &analysis->confidence, err) &&
              rp_field_string(object, in, "fingerprint", &fingerprint, err) &&
              read_list(analysis, object, "candidates", read_candidate, err) &&
              read_list(analysis, object, "tempo", read_segment, err) &&
              (rp_tempo_update(&analysis->tempo, err) || rp_fail_in(err, "analysis")) &&
              read_list(analysis, object, "passages", read_passage, err) &&
              read_list(analysis, object, "sections", read_section, err) &&
              read_list(analysis, object, "onsets", read_onset, err);
    if (ok && fingerprint) {
        analysis->fingerprint = rp_strdup(fingerprint, err);
        ok = analysis->fingerprint != NULL;
    }
    if (!ok) {
        rp_analysis_clear(analysis);
        return false;
    }
    analysis->has_confidence = rp_field(object, "confidence") != NULL;
    /* Each of these structs opens with its time. */
    rp_sort(analysis->passages.items, analysis->passages.count, sizeof(rp_passage), rp_compare_doubles);
    rp_sort(analysis->sections.items, analysis->sections.count, sizeof(rp_section), rp_compare_doubles);
    rp_sort(analysis->onsets.items, analysis->onsets.count, sizeof(rp_onset), rp_compare_doubles);
    return true;
}

static json_t *seconds(double time_s)
{
    return rp_json_rounded(time_s, RP_TIME_DECIMALS);
}

static json_t *share(double value)
{
    return rp_json_rounded(rp_clamp(value, 0, 1), SHARE_DECIMALS);
}

static json_t *write_candidate(const rp_analysis *analysis, size_t index)
{
    const rp_tempo_candidate *candidate = &analysis->candidates.items[index];
    return RP_JSON_OBJECT({"bpm", rp_json_rounded(candidate->bpm, 3)}, {"score", share(candidate->score)});
}

static json_t *write_passage(const rp_analysis *analysis, size_t index)
{
    const rp_passage *passage = &analysis->passages.items[index];
    return RP_JSON_OBJECT({"start", seconds(passage->start_s)}, {"end", seconds(passage->end_s)},
                          {"confidence", share(passage->confidence)});
}

static json_t *write_section(const rp_analysis *analysis, size_t index)
{
    const rp_section *section = &analysis->sections.items[index];
    return RP_JSON_OBJECT({"start", seconds(section->start_s)}, {"end", seconds(section->end_s)},
                          {"energy", share(section->energy)}, {"label", json_string(section->label)});
}

static json_t *write_onset(const rp_analysis *analysis, size_t index)
{
    const rp_onset *onset = &analysis->onsets.items[index];
    json_t *object =
        RP_JSON_OBJECT({"time", rp_json_rounded(onset->time_s, ONSET_TIME_DECIMALS)},
                       {"strength", share(onset->strength)}, {"band", json_string(BAND_NAMES[onset->band])});
    if (onset->sustain_s > 0 &&
        json_object_set_new(object, "sustain", rp_json_rounded(onset->sustain_s, SUSTAIN_DECIMALS)) != 0) {
        json_decref(object);
        return NULL;
    }
    return object;
}

static bool write_tempo(json_t *object, const rp_tempo_map *map, rp_error *err)
{
    if (!map->count)
        return true;
    json_t *items = json_array();
    bool ok = rp_json_set(object, "tempo", items, err);
    for (size_t i = 0; ok && i < map->count; i++) {
        const rp_tempo_segment *segment = &map->items[i];
        json_t *item = RP_JSON_OBJECT({"beat", rp_json_rounded(segment->beat, RP_TIME_DECIMALS)},
                                      {"time", seconds(segment->time_s)},
                                      {"bpm", rp_json_rounded(segment->bpm, RP_TIME_DECIMALS)});
        ok = rp_json_append(items, item, err) &&
             (segment->meter == 0 ||
              rp_json_set(item, "meter", rp_json_rounded(segment->meter, RP_TIME_DECIMALS), err));
    }
    return ok;
}

/* One of the lists, whatever the type of its items. Each opens with the double that its first key names. */
typedef struct any_list {
    const char *name, *keys[5];
    item_writer *write_item;
    const void *items;
    size_t count, item_size, source_offset;
} any_list;

#define LIST(analysis, name, type, write_item, ...) \
    (&(any_list){#name,                             \
                 {__VA_ARGS__},                     \
                 write_item,                        \
                 (analysis)->name.items,            \
                 (analysis)->name.count,            \
                 sizeof(type),                      \
                 offsetof(type, source)})

static const void *field_of(const any_list *list, size_t index, size_t offset)
{
    return (const char *)list->items + index * list->item_size + offset;
}

static size_t nearest_item(const rp_analysis *analysis, const any_list *list, double value)
{
    if (list->items == analysis->onsets.items)
        return (size_t)(rp_analysis_nearest_onset(analysis, value) - analysis->onsets.items);
    size_t nearest = 0;
    for (size_t i = 1; i < list->count; i++)
        if (fabs(*(const double *)field_of(list, i, 0) - value) <
            fabs(*(const double *)field_of(list, nearest, 0) - value))
            nearest = i;
    return nearest;
}

static bool copy_others(json_t *item, const json_t *old_item, const any_list *list, rp_error *err)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)old_item, key, value)
        if (!rp_names_contain(list->keys, key) && !rp_json_set(item, key, json_incref(value), err))
            return false;
    return true;
}

static bool write_list(json_t *object, const json_t *old, const rp_analysis *analysis, const any_list *list,
                       rp_error *err)
{
    if (!list->count)
        return true;
    const json_t *old_items = json_object_get(old, list->name);
    json_t *items = json_array();
    bool ok = rp_json_set(object, list->name, items, err), is_all_new = true;
    for (size_t i = 0; ok && i < list->count; i++) {
        size_t source = *(const size_t *)field_of(list, i, list->source_offset);
        is_all_new &= !source;
        ok = rp_json_append(items, list->write_item(analysis, i), err) &&
             (!source ||
              copy_others(json_array_get(items, i), json_array_get(old_items, source - 1), list, err));
    }
    for (size_t i = 0; ok && is_all_new && i < json_array_size(old_items); i++) {
        const json_t *old_item = json_array_get(old_items, i);
        size_t nearest =
            nearest_item(analysis, list, json_number_value(json_object_get(old_item, list->keys[0])));
        ok = copy_others(json_array_get(items, nearest), old_item, list, err);
    }
    return ok;
}

bool rp_analysis_store(const rp_analysis *analysis, rp_level *level, rp_error *err)
{
    static const char *const keys[] = {"confidence", "candidates", "tempo",       "passages",
                                       "sections",   "onsets",     "fingerprint", NULL};
    const json_t *old = rp_level_member(level, "analysis");
    json_t *object = json_object(), *others = NULL;
    bool ok =
        (object || rp_fail_memory(err)) &&
        (!analysis->has_confidence || rp_json_set(object, "confidence", share(analysis->confidence), err)) &&
        write_list(object, old, analysis,
                   LIST(analysis, candidates, rp_tempo_candidate, write_candidate, "bpm", "score"), err) &&
        write_tempo(object, &analysis->tempo, err) &&
        write_list(object, old, analysis,
                   LIST(analysis, passages, rp_passage, write_passage, "start", "end", "confidence"), err) &&
        write_list(object, old, analysis,
                   LIST(analysis, sections, rp_section, write_section, "start", "end", "energy", "label"),
                   err) &&
        write_list(object, old, analysis,
                   LIST(analysis, onsets, rp_onset, write_onset, "time", "strength", "band", "sustain"),
                   err) &&
        (!analysis->fingerprint ||
         rp_json_set(object, "fingerprint", json_string(analysis->fingerprint), err)) &&
        rp_field_others(old, RP_IN_KEY(NULL, "analysis"), keys, &others, err) &&
        (!others || json_object_update(object, others) == 0 || rp_fail_memory(err)) &&
        rp_level_set_member(level, "analysis", json_incref(object), err);
    json_decref(others);
    json_decref(object);
    return ok;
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
    free(analysis->candidates.items);
    free(analysis->passages.items);
    free(analysis->sections.items);
    free(analysis->onsets.items);
    rp_tempo_clear(&analysis->tempo);
    free(analysis->fingerprint);
    *analysis = (rp_analysis){0};
}
