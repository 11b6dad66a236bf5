/* import_thin.c - makes a chart for four fingers fit for one runner. */

#include "charts/import.h"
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

/* What can only just be beaten needs presses to the microsecond; narrower windows leave room for a person.
 * Notes between the beats go first, so that what is left keeps the pulse. */
static bool thin_with_room(const rp_import *import, rp_level *level, rp_thinning *total, rp_error *err)
{
    const rp_rules own = level->rules;
    level->rules.early_s -= fmin(own.early_s, own.on_time_s) / 2;
    level->rules.late_s -= fmin(own.late_s, own.on_time_s) / 2;
    bool ok = thin(level, (favorites){import, &level->tempo, level->tempo.count > 0}, total, err) &&
              thin(level, (favorites){import, &level->tempo, false}, total, err);
    level->rules = own;
    return ok;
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
