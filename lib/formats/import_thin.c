/* import_thin.c - makes a chart for four fingers fit for one runner. */
#include "base/fields.h"
#include "formats/import.h"
#include "level/rules.h"
#include "solve/thin.h"

#include <math.h>

typedef struct favorites {
    const rp_import *import;
    const rp_tempo_map *tempo;
    bool spares_whole_beats;
} favorites;

static bool is_favorite(const rp_event *event, void *context)
{
    const favorites *f = context;
    return event->source_index < f->import->own_count ||
           (f->spares_whole_beats &&
            fabs(rp_tempo_snap(f->tempo, event->at.beat, 1) - event->at.beat) < 0.5 / RP_GRID_STEPS_PER_BEAT);
}

/* Adds to the counts in *total. */
static bool thin(rp_level *level, favorites spared, rp_thinning *total, rp_error *err)
{
    rp_thinning thinning = {.is_protected = is_favorite, .context = &spared};
    bool ok = rp_thin(level, &thinning, err);
    total->removed += thinning.removed;
    total->shortened += thinning.shortened;
    total->beatable = thinning.beatable;
    return ok;
}

static json_t *narrowed(double window_s, const rp_rules *rules)
{
    return json_real(window_s - fmin(window_s, rules->on_time_s) / 2);
}

/* What can only just be beaten needs presses to the microsecond; narrower windows leave room for a person.
 * Notes between the beats go first, so that what is left keeps the pulse. */
static bool thin_with_room(const rp_import *import, rp_level *level, rp_thinning *total, rp_error *err)
{
    rp_rules rules;
    json_t *own = json_incref(rp_field(level->members, "rules")), *strict = NULL;
    bool ok = rp_rules_load(&rules, level, err) && rp_json_copy(&strict, own, err) &&
              rp_json_put(&strict, "early", narrowed(rules.early_s, &rules), err) &&
              rp_json_put(&strict, "late", narrowed(rules.late_s, &rules), err) &&
              rp_level_set_member(level, "rules", json_incref(strict), err) &&
              thin(level, (favorites){import, &level->tempo, level->tempo.count > 0}, total, err) &&
              thin(level, (favorites){import, &level->tempo, false}, total, err);
    json_decref(strict);
    rp_level_remove_member(level, "rules");
    return (!own || rp_level_set_member(level, "rules", own, err)) && ok;
}

bool rp_import_thin(rp_import *import, rp_level *level, rp_error *err)
{
    rp_thinning total = {0};
    if (!thin_with_room(import, level, &total, err) ||
        !thin(level, (favorites){import, &level->tempo, false}, &total, err))
        return false;
    rp_remarks_count(&import->remarks, "left out", total.removed, "event", "that a runner could not fit in");
    rp_remarks_count(&import->remarks, "shortened", total.shortened, "hold", "to free what follows");
    if (!total.beatable)
        rp_remarks_add(&import->remarks,
                       "the level's own events clash, so it cannot be beaten: see rp-validate");
    return rp_remarks_ok(&import->remarks, err);
}
