#include "generate/boss.h"

#include "base/memory.h"
#include "base/number.h"
#include "level/mark.h"
#include "place/auto_aim.h"

#include <math.h>

#define SHORTEST_FLIGHT_S 0.6 /* and under twice this, so that the boss is in the picture */
#define FLIGHT_LEEWAY 0.75    /* of the usual flight, either way */
#define ON_DOWNBEAT_S 0.02    /* charts are timed to the millisecond, and players less well */
#define LENGTH_MERIT 0.4      /* against energy */
enum { FEWEST_BARS = 2, ENOUGH_BARS = 4, GOOD_BARS = 8 };

typedef struct bar_run {
    const rp_music_bar *first, *last;
} bar_run;

static double middle_s(const rp_music_bar *bar)
{
    return (bar->start_s + bar->end_s) / 2;
}

/* The generator lets a section run on to the next, or through the silence at the song's end. */
static const rp_music_bar *last_bar_of(const rp_brief *brief, const rp_music_bar *first)
{
    double end_s = fmin(brief->music->end_s, brief->to_s);
    for (size_t i = 0; i < brief->level->analysis.sections.count; i++) {
        const rp_section *section = &brief->level->analysis.sections.items[i];
        if (section->start_s <= middle_s(first) && middle_s(first) < section->end_s)
            end_s = fmin(end_s, section->end_s);
    }
    const rp_music_bar *last = &brief->music->bars.items[first->section_end - 1];
    bool ends_song = first->section_end == brief->music->bars.count;
    while (last > first &&
           (middle_s(last) > end_s || !last->is_levels_own || (ends_song && last->accent_count == 0)))
        last--;
    return last;
}

/* The end of the section, as far back as it is free. */
static bar_run free_bars_of(const rp_brief *brief, const rp_music_bar *first)
{
    const rp_music_bar *last = last_bar_of(brief, first);
    double from_s = fmax(0, brief->from_s);
    for (size_t i = 0; i < brief->level->events.count; i++) {
        const rp_event *event = &brief->level->events.items[i];
        bool is_fight = event->kind == RP_KIND_BOSS && event->has_end;
        if ((is_fight || rp_event_is_lock(event)) && event->at.time_s <= last->start_s + RP_FIGHT_SLACK_S)
            from_s = fmax(from_s, event->end.time_s);
    }
    while (first < last && (first->start_s < from_s - RP_FIGHT_SLACK_S || last - first >= RP_MAX_FIGHT_BARS))
        first++;
    return (bar_run){first, last};
}

static double merit(bar_run run)
{
    ptrdiff_t bars = run.last - run.first + 1;
    double length = (bars >= ENOUGH_BARS ? 2 : 0) + LENGTH_MERIT * fmin((double)bars / GOOD_BARS, 1);
    return bars < FEWEST_BARS ? -INFINITY : run.last->energy + length;
}

/* Of sections that are as full, the last is the climax. */
static bool choose_bars(bar_run *best, const rp_brief *brief, rp_error *err)
{
    double most = -INFINITY;
    for (size_t i = 0; i < brief->music->bars.count; i = brief->music->bars.items[i].section_end) {
        bar_run run = free_bars_of(brief, &brief->music->bars.items[i]);
        if (merit(run) >= most) {
            *best = run;
            most = merit(run);
        }
    }
    return isfinite(most) ||
           rp_fail(err,
                   "a fight needs a section that ends in %d bars with no lock or other fight in them: "
                   "widen the range, or unlock some",
                   FEWEST_BARS);
}

static double lead_beats_in(const rp_music_bar *bar)
{
    double beats = bar->pulse_beats * exp2(ceil(log2(SHORTEST_FLIGHT_S / rp_bar_pulse_s(bar))));
    return rp_clamp(fmin(beats, floor(bar->end_beat - bar->start_beat)), 0.25, 16);
}

/* Whether the event asks for a press too near to the throw. */
static bool crowds(const rp_climax *climax, const rp_opening *opening, const rp_event *event)
{
    bool is_press = rp_kind_takes_action(event->kind);
    double free_s = rp_kind_is(event->kind, RP_JUDGING_HOLD) ? rp_event_end_time_s(event) : event->at.time_s;
    double spacing_s = climax->spacing_s - RP_FIGHT_SLACK_S;
    return is_press && event->at.time_s - spacing_s < opening->throw_s &&
           opening->throw_s < free_s + spacing_s;
}

static bool is_open(const rp_climax *climax, const rp_opening *opening, const rp_level *level)
{
    if (opening->throw_beat < climax->start_beat ||
        (climax->opening_count > 0 &&
         opening->throw_s < climax->openings[climax->opening_count - 1].throw_s + climax->spacing_s))
        return false;
    for (size_t i = 0; i < level->events.count; i++) {
        if (crowds(climax, opening, &level->events.items[i]))
            return false;
    }
    return true;
}

static void consider(rp_opening *best, const rp_climax *climax, const rp_level *level, double throw_beat)
{
    rp_opening opening = *best;
    opening.throw_beat = throw_beat;
    opening.throw_s = rp_tempo_time_s(&level->tempo, throw_beat);
    double ideal_beat = best->hit_beat - climax->lead_beats, error_beats = fabs(throw_beat - ideal_beat);
    if (error_beats <= FLIGHT_LEEWAY * climax->lead_beats &&
        error_beats < fabs(best->throw_beat - ideal_beat) && is_open(climax, &opening, level))
        *best = opening;
}

/* Takes the designer's first block from the downbeat on, if that comes before `until_s`. */
static bool take_block(rp_opening *opening, const rp_brief *brief, const rp_music_bar *bar, double until_s)
{
    const rp_events *events = &brief->level->events;
    const rp_range *lock = rp_ranges_next(&brief->locks, bar->start_s);
    until_s = fmin(fmin(until_s, brief->to_s), lock ? lock->from_s : INFINITY);
    for (size_t i = rp_events_first_from(events, bar->start_s - ON_DOWNBEAT_S); i < events->count; i++) {
        const rp_event *event = &events->items[i];
        double time_s = event->at.time_s;
        if (time_s >= until_s)
            break;
        if (!rp_auto_aim_is_possible(brief->level, event))
            continue;
        double beat = rp_tempo_snap(&brief->level->tempo, event->at.beat, 1.0 / RP_GRID_STEPS_PER_BEAT);
        *opening = (rp_opening){beat, beat, time_s, time_s, .is_auto_aimed = true, .block_id = event->id};
        return true;
    }
    return false;
}

/* The throw is on the accent that is nearest to a whole flight before the bar. Failing that, a block on the
 * downbeat may do; and if a blow is needed, a throw on the grid, or any block of the bar. */
static bool add_opening(rp_climax *climax, const rp_brief *brief, const rp_music_bar *bar, bool is_needed)
{
    rp_opening best = {.throw_beat = INFINITY, .hit_beat = bar->start_beat, .hit_s = bar->start_s};
    for (size_t i = 0; i < bar[-1].accent_count; i++)
        consider(&best, climax, brief->level, brief->music->accents.items[bar[-1].first_accent + i].beat);
    if (isinf(best.throw_beat) && climax->auto_aims)
        take_block(&best, brief, bar, bar->start_s + ON_DOWNBEAT_S);
    bool takes_grid = is_needed && isinf(best.throw_beat);
    for (int quarters = 1; takes_grid && quarters < 8; quarters++)
        consider(&best, climax, brief->level, bar->start_beat - climax->lead_beats * quarters / 4);
    if (isinf(best.throw_beat) &&
        !(is_needed && climax->auto_aims && take_block(&best, brief, bar, bar->end_s)))
        return false;
    climax->openings[climax->opening_count++] = best;
    return true;
}

static bool add_openings(rp_climax *climax, const rp_brief *brief, bar_run run)
{
    for (const rp_music_bar *bar = run.first + 1; bar < run.last; bar++)
        if (bar->is_levels_own)
            add_opening(climax, brief, bar, false);
    return run.last->is_levels_own && add_opening(climax, brief, run.last, true);
}

/* The designer's blocks are left alone, unless that costs the last blow or most of the others. */
static bool fill(rp_climax *climax, const rp_brief *brief, bar_run run)
{
    *climax = (rp_climax){.start_beat = run.first->start_beat,
                          .start_s = run.first->start_s,
                          .lead_beats = lead_beats_in(run.last - 1),
                          .spacing_s = climax->spacing_s};
    rp_climax with_blocks = *climax;
    with_blocks.auto_aims = true;
    size_t own_blows = add_openings(climax, brief, run) ? climax->opening_count : 0;
    if (!add_openings(&with_blocks, brief, run) || with_blocks.opening_count <= 2 * own_blows)
        return own_blows > 0;
    *climax = with_blocks;
    return true;
}

/* A fight ends sooner if its last bar has no room for a blow, as under a long hold. */
static bool lay_out(rp_climax *climax, const rp_brief *brief, bar_run run, rp_error *err)
{
    for (bar_run tried = run; tried.last > tried.first; tried.last--)
        if (fill(climax, brief, tried))
            return true;
    return rp_fail(
        err,
        "the events that were kept leave no room for a blow from %s to %s: remove some there, or add a block",
        rp_clock(run.first->start_s, 3).text, rp_clock(run.last->end_s, 3).text);
}

bool rp_climax_find(rp_climax *climax, const rp_brief *brief, double spacing_s, rp_error *err)
{
    if (brief->music->timed)
        return rp_fail(err,
                       "a fight needs downbeats, and the level has no tempo: pass it through rp-beats, or "
                       "rp-respeed --bpm");
    bar_run run = {0};
    climax->spacing_s = spacing_s;
    return choose_bars(&run, brief, err) && lay_out(climax, brief, run, err);
}
