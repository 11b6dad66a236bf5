#include "place/place.h"

#include "base/memory.h"
#include "level/ids.h"

#include <math.h>
#include <string.h>

rp_selection rp_selection_all(void)
{
    return (rp_selection){.from_s = -INFINITY, .to_s = INFINITY};
}

static bool mark_ids(const rp_events *events, const rp_selection *selection, bool *marks, rp_error *err)
{
    rp_index ids;
    bool ok = rp_events_index(&ids, events, err);
    for (size_t i = 0; ok && i < selection->id_count; i++) {
        const rp_event *event = rp_events_lookup(events, &ids, selection->ids[i]);
        if (event)
            marks[event - events->items] = true;
        else
            ok = rp_fail(err, "no event has the id \"%.60s\": rp-place --list shows them", selection->ids[i]);
    }
    rp_index_clear(&ids);
    return ok;
}

static bool is_of_type(const rp_event *event, const char *type)
{
    return strcmp(event->type, type) == 0 ||
           (event->kind != RP_KIND_UNKNOWN && strcmp(rp_kind_names[event->kind], type) == 0);
}

bool rp_selection_holds(const rp_level *level, const rp_selection *selection, const rp_event *event)
{
    return event->at.time_s >= selection->from_s && event->at.time_s < selection->to_s &&
           (!selection->type || is_of_type(event, rp_type_spelling(level, selection->type)));
}

bool *rp_selection_mark(const rp_level *level, const rp_selection *selection, rp_error *err)
{
    bool *marks = rp_alloc(level->events.count, sizeof *marks, err);
    if (!marks || (selection->id_count && !mark_ids(&level->events, selection, marks, err))) {
        free(marks);
        return NULL;
    }
    for (size_t i = 0; i < level->events.count; i++)
        marks[i] = (marks[i] || !selection->id_count) &&
                   rp_selection_holds(level, selection, &level->events.items[i]);
    return marks;
}
