/* duplicates.c - finds the level's own events in a file that has no ids. The level is exported in the file's
 * format and read back: that echo shows what the format makes of them. */
#include "base/memory.h"
#include "base/number.h"
#include "charts/intake.h"

#include <math.h>
#include <string.h>

static const double SAME_RHYTHM_S = 0.025; /* two gaps, each rounded to a row of StepMania */
static const double MOST_STRETCH = 1.3;
enum {
    RUN = 6,           /* so many events in a row show that two lists are in step */
    MOST_SKIPPED = 64, /* in both together, to get in step again */
};

static bool hear_echo(const rp_intake *intake, rp_level *echo, rp_error *err)
{
    rp_export export = {.level = intake->level, .ignores_song = true};
    rp_import import = {0};
    rp_import_config config = rp_import_defaults();
    config.format = intake->format;
    config.ignores_songs = true;
    config.hold_beats = intake->config->hold_beats;
    bool ok = intake->echo(&export, err) && rp_text_ok(&export.bytes, err) &&
              rp_import_run(&import, echo, &export.bytes, &config, err);
    rp_import_clear(&import);
    rp_export_clear(&export);
    if (!ok)
        rp_events_clear(&echo->events); /* a level that the format cannot hold was never exported */
    return ok || !err->out_of_memory;
}

static double row_s(const rp_tempo_map *tempo, double time_s)
{
    double beat_s = tempo->count ? 60 / rp_tempo_segment_at(tempo, rp_tempo_beat(tempo, time_s))->bpm
                                 : RP_BEAT_WITHOUT_TEMPO_S;
    return beat_s / RP_GRID_STEPS_PER_BEAT;
}

/* StepMania rounds to the rows of its grid, so two grids give an event two times. */
static double slack_at(const rp_intake *intake, double time_s)
{
    if (!intake->is_on_rows)
        return RP_SAME_EVENT_S;
    return fmax(RP_SAME_EVENT_S,
                0.49 * (row_s(&intake->found.tempo, time_s) + row_s(&intake->level->tempo, time_s)));
}

static int64_t pitch_of(const rp_event *event)
{
    return rp_value_integer(rp_object_get(rp_object_get(event->members, "midi"), "pitch"));
}

static bool look_alike(const rp_level *echo, const rp_event *a, const rp_event *b)
{
    return a->kind == b->kind && rp_event_color(echo, a) == rp_event_color(echo, b) &&
           pitch_of(a) == pitch_of(b) && strcmp(rp_event_label(echo, a), rp_event_label(echo, b)) == 0;
}

static bool is_cancelled(const rp_event *event, void *context)
{
    (void)context;
    return !event->type;
}

/* A prop stands at an x, so every new speed gives it another time. */
static void cancel_props(rp_events *found, const rp_level *echo, bool *is_paired)
{
    const rp_events *own = &echo->events;
    for (size_t i = 0, k = 0; i < found->count; i++) {
        while (k < own->count && (is_paired[k] || own->items[k].kind != RP_KIND_PROP))
            k++;
        if (k < own->count && found->items[i].type && look_alike(echo, &found->items[i], &own->items[k])) {
            is_paired[k] = true;
            rp_event_clear(&found->items[i]);
        }
    }
}

static size_t cancel_pairs(rp_intake *intake, rp_level *echo, bool *is_paired)
{
    rp_events *found = &intake->found.events, *own = &echo->events;
    size_t count = 0;
    for (size_t i = 0; i < found->count; i++) {
        rp_event *event = &found->items[i];
        double slack_s = slack_at(intake, event->at.time_s);
        size_t first = rp_events_first_from(own, event->at.time_s - slack_s);
        for (size_t k = first; k < own->count && k - first < RP_MOST_COMPARED &&
                               own->items[k].at.time_s <= event->at.time_s + slack_s;
             k++) {
            if (!is_paired[k] && look_alike(echo, event, &own->items[k]) &&
                fabs(rp_event_end_time_s(event) - rp_event_end_time_s(&own->items[k])) <= slack_s) {
                is_paired[k] = true;
                count++;
                rp_event_clear(event);
                break;
            }
        }
    }
    if (count > 0)
        cancel_props(found, echo, is_paired);
    for (size_t k = 0; k < own->count; k++)
        if (is_paired[k])
            rp_event_clear(&own->items[k]);
    rp_events_remove_if(own, is_cancelled, NULL);
    return rp_events_remove_if(found, is_cancelled, NULL);
}

/* Events that share a time have no order of their own. */
static int compare_looks(const void *a, const void *b)
{
    const rp_event *p = a, *q = b;
    if (p->at.time_s != q->at.time_s)
        return rp_compare(p->at.time_s, q->at.time_s);
    const char *one = rp_value_text(rp_object_get(p->members, "color")),
               *other = rp_value_text(rp_object_get(q->members, "color"));
    return p->kind != q->kind ? (int)p->kind - (int)q->kind : strcmp(one ? one : "", other ? other : "");
}

/* Whether they are the same events in the same rhythm, at any time and at about the same pace. */
static bool are_in_step(const rp_level *echo, const rp_event *a, const rp_event *b, size_t count)
{
    double length_s = a[count - 1].at.time_s - a->at.time_s, own_s = b[count - 1].at.time_s - b->at.time_s;
    if (!(length_s < own_s * MOST_STRETCH && own_s < length_s * MOST_STRETCH) ||
        (count == 2 && fabs(length_s - own_s) > SAME_RHYTHM_S))
        return false;
    for (size_t i = 0; i < count; i++) {
        double expected_s = a->at.time_s + (b[i].at.time_s - b->at.time_s) * length_s / own_s;
        if (fabs(a[i].at.time_s - expected_s) > SAME_RHYTHM_S || !look_alike(echo, &a[i], &b[i]))
            return false;
    }
    return true;
}

/* Steps *i and *k on to the nearest run that the two lists share. */
static bool find_run(const rp_level *echo, const rp_events *found, size_t run, size_t *i, size_t *k)
{
    for (size_t skipped = 0; skipped < MOST_SKIPPED; skipped++) {
        for (size_t a = *i, b = *k + skipped; a <= *i + skipped; a++, b--) {
            if (a + run <= found->count && b + run <= echo->events.count &&
                are_in_step(echo, &found->items[a], &echo->events.items[b], run)) {
                *i = a;
                *k = b;
                return true;
            }
        }
    }
    return false;
}

static size_t count_in_step(const rp_level *echo, const rp_events *found, size_t shortest_run)
{
    size_t fewer = found->count < echo->events.count ? found->count : echo->events.count;
    size_t run = fewer < 2 * RUN ? shortest_run : RUN, count = 0;
    for (size_t i = 0, k = 0, counted_to = 0; i < found->count && k < echo->events.count;) {
        bool is_found = find_run(echo, found, run, &i, &k);
        size_t step = is_found ? 1 : MOST_SKIPPED / 2;
        if (is_found) {
            count += i + run - (i > counted_to ? i : counted_to);
            counted_to = i + run;
        }
        i += step;
        k += step;
    }
    return count;
}

/* One note again and again on the level's grid is a second layer, such as the off-beats. */
static bool is_plain_layer(const rp_intake *intake, const rp_level *echo)
{
    const rp_events *found = &intake->found.events;
    const rp_tempo_map *tempo = &intake->level->tempo;
    for (size_t i = 0; tempo->count && i < found->count; i++) {
        double time_s = found->items[i].at.time_s;
        double line = rp_tempo_snap(tempo, rp_tempo_beat(tempo, time_s), 0.25);
        if (!look_alike(echo, found->items, &found->items[i]) ||
            fabs(rp_tempo_time_s(tempo, line) - time_s) > RP_SAME_EVENT_S)
            return false;
    }
    return tempo->count > 0;
}

/* Less proof will do for a file that is known to be of this level. */
static bool is_displaced_copy(rp_intake *intake, rp_level *echo, bool is_related)
{
    rp_events *found = &intake->found.events, *own = &echo->events;
    size_t shortest_run = is_related ? 2 : 3;
    if (found->count < shortest_run || own->count < shortest_run)
        return false;
    rp_sort(found->items, found->count, sizeof *found->items, compare_looks);
    rp_sort(own->items, own->count, sizeof *own->items, compare_looks);
    bool overlaps = found->items->at.time_s < own->items[own->count - 1].at.time_s &&
                    own->items->at.time_s < found->items[found->count - 1].at.time_s;
    size_t in_step = (overlaps || is_related) && !is_plain_layer(intake, echo)
                         ? count_in_step(echo, found, shortest_run)
                         : 0;
    size_t aside = intake->level->aside.count;
    return 2 * in_step + (aside < in_step ? aside : in_step) > found->count;
}

bool rp_intake_drop_duplicates(rp_intake *intake, size_t *count, rp_error *err)
{
    *count = 0;
    if (!intake->echo || !intake->level->events.count)
        return true;
    rp_level echo = rp_level_empty();
    bool *is_paired =
        hear_echo(intake, &echo, err) ? rp_alloc(echo.events.count + 1, sizeof *is_paired, err) : NULL;
    bool ok = is_paired != NULL;
    if (ok)
        *count = cancel_pairs(intake, &echo, is_paired);
    if (ok && is_displaced_copy(intake, &echo, *count > 0))
        ok = rp_fail(
            err,
            "holds the level's own events at other times, so one of the two was re-timed, and each "
            "would be there twice: export the level again, or first take them out with rp-place --remove");
    free(is_paired);
    rp_level_clear(&echo);
    return ok;
}
