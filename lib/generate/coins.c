/* Strews coins on notes that are not pressed: along fast runs and long flights, and now and then high up. */
#include "generate/draft.h"

#include "base/memory.h"

#include <math.h>

#define CLEAR_S 0.09       /* between a coin and a press, or another coin */
#define RUN_STEP_S 0.24    /* notes that come faster are a run */
#define LEAST_RUN_TUNE 0.1 /* for each of its notes */
#define CLEAR_RUN_TUNE 0.9 /* a run of this on average is traced whole, and a fainter one only in part */
#define LONG_FLIGHT_S 0.7
#define HIGH_CLEAR_S 0.2 /* between the jump for a high coin and the moves around it */
#define HIGH_APART_S 6
#define FIRST_HIGH_S 10
enum { SHORTEST_RUN = 3, LONGEST_FAINT_RUN = 6 };

typedef enum spot { SPOT_BARRED, SPOT_FREE, SPOT_PRESSED, SPOT_COIN, SPOT_HIGH_COIN } spot;

typedef struct strewing {
    const rp_draft *draft;
    const rp_music *music;
    spot *spots; /* for each accent */
} strewing;

static void change_spots(const strewing *s, double from_s, double to_s, spot old, spot new)
{
    for (size_t i = rp_music_accent_from(s->music, from_s);
         i < s->music->accents.count && s->music->accents.items[i].time_s < to_s; i++)
        s->spots[i] = s->spots[i] == old ? new : s->spots[i];
}

static void find_free_spots(const strewing *s)
{
    const rp_brief *brief = s->draft->brief;
    for (size_t i = 0; i < s->music->accents.count; i++) {
        double time_s = s->music->accents.items[i].time_s;
        s->spots[i] =
            rp_brief_is_free(brief, time_s) && !rp_brief_in_arena(brief, time_s) ? SPOT_FREE : SPOT_BARRED;
    }
    for (size_t i = 0; i < brief->course->pieces.count; i++) {
        const rp_piece *kept = &brief->course->pieces.items[i];
        if (kept->kind == RP_KIND_COIN)
            change_spots(s, kept->time_s - CLEAR_S, kept->time_s + CLEAR_S, SPOT_FREE, SPOT_BARRED);
    }
    for (const rp_note *note = s->draft->notes.items; note < s->draft->notes.items + s->draft->notes.count;
         note++) {
        double free_s = rp_kind_is_held(note->move->kind) ? note->end_s : note->accent->time_s;
        change_spots(s, note->accent->time_s - CLEAR_S, free_s + CLEAR_S, SPOT_FREE, SPOT_BARRED);
        s->spots[note->accent - s->music->accents.items] = SPOT_PRESSED;
    }
}

/* The best note in the rest before `next` that a plain jump can be at the top of; or NULL. */
static const rp_accent *find_high_spot(const strewing *s, double from_s, const rp_note *next)
{
    const rp_brief *brief = s->draft->brief;
    const rp_rules *rules = &brief->course->rules;
    const rp_accent *accents = s->music->accents.items, *best = NULL;
    for (size_t i = rp_music_accent_from(s->music, from_s); accents + i < next->accent; i++) {
        double jump_s =
            rp_tempo_after_s(&brief->level->tempo, accents[i].time_s, rules->jump_beats) - accents[i].time_s;
        double reach_s = jump_s / 2 + HIGH_CLEAR_S;
        const rp_range *taken = rp_ranges_next(&brief->taken, accents[i].time_s - reach_s);
        bool fits =
            s->spots[i] == SPOT_FREE && jump_s / 2 > fmax(rules->early_s, rules->late_s) + rules->on_time_s &&
            accents[i].time_s - reach_s >= fmax(from_s, brief->from_s) &&
            accents[i].time_s + reach_s <= fmin(next->accent->time_s, taken ? taken->from_s : INFINITY);
        if (fits && (!best || accents[i].sound.tune > best->sound.tune))
            best = &accents[i];
    }
    return best;
}

static void hang_high_coins(const strewing *s)
{
    const rp_notes *notes = &s->draft->notes;
    double due_s = FIRST_HIGH_S, free_s = 0;
    for (const rp_note *note = notes->items; note < notes->items + notes->count; note++) {
        const rp_accent *high =
            note->accent->time_s > due_s ? find_high_spot(s, fmax(free_s, due_s), note) : NULL;
        if (high) {
            change_spots(s, free_s, note->accent->time_s, SPOT_FREE, SPOT_BARRED);
            s->spots[high - s->music->accents.items] = SPOT_HIGH_COIN;
            due_s = high->time_s + HIGH_APART_S;
        }
        free_s = fmax(free_s, note->end_s);
    }
}

/* Accents from `first` up to `end`. */
typedef struct run {
    size_t first, end, notes, coins;
    double tune;
} run;

static bool is_in_tune(const strewing *s, size_t index)
{
    return s->spots[index] == SPOT_PRESSED ||
           (s->spots[index] == SPOT_FREE && s->music->accents.items[index].sound.tune >= LEAST_RUN_TUNE);
}

static run run_from(const strewing *s, size_t first, size_t limit)
{
    const rp_accent *accents = s->music->accents.items;
    run found = {.first = first, .end = first + 1};
    double step_s = fmax(RUN_STEP_S, s->draft->style.spacing_s);
    for (size_t i = first;
         i < limit && (i == first || accents[i].time_s - accents[found.end - 1].time_s <= step_s); i++) {
        if (!is_in_tune(s, i))
            continue;
        found.end = i + 1;
        found.notes++;
        found.coins += s->spots[i] == SPOT_FREE;
        found.tune += s->spots[i] == SPOT_FREE ? accents[i].sound.tune : 0;
    }
    return found;
}

static void trace(const strewing *s, run traced, size_t most)
{
    for (size_t i = traced.first; i < traced.end && most > 0; i++) {
        if (s->spots[i] == SPOT_FREE && is_in_tune(s, i)) {
            s->spots[i] = SPOT_COIN;
            most--;
        }
    }
}

/* Every clear run, and of the faint ones in these accents the best. */
static void trace_runs(const strewing *s, size_t first, size_t limit)
{
    run best = {0};
    for (size_t i = first; i < limit; i++) {
        if (!is_in_tune(s, i))
            continue;
        run found = run_from(s, i, limit);
        i = found.end - 1;
        if (found.notes < SHORTEST_RUN || found.coins < 2)
            continue;
        if (found.tune >= CLEAR_RUN_TUNE * (double)found.coins)
            trace(s, found, SIZE_MAX);
        else if (found.tune > best.tune)
            best = found;
    }
    trace(s, best, LONGEST_FAINT_RUN);
}

static void choose_spots(const strewing *s)
{
    const rp_music *music = s->music;
    find_free_spots(s);
    hang_high_coins(s);
    for (size_t i = 0, end; i < music->bars.count; i = end) {
        end = i + 2 < music->bars.items[i].section_end ? i + 2 : music->bars.items[i].section_end;
        trace_runs(s, rp_music_accent_from(music, music->bars.items[i].start_s - 1e-3),
                   rp_music_accent_from(music, music->bars.items[end - 1].end_s - 1e-3));
    }
    for (const rp_note *note = s->draft->notes.items; note < s->draft->notes.items + s->draft->notes.count;
         note++)
        if (rp_kind_flies(note->move->kind) && !note->chain &&
            note->end_s - note->accent->time_s >= LONG_FLIGHT_S)
            change_spots(s, note->accent->time_s, note->end_s - CLEAR_S, SPOT_FREE, SPOT_COIN);
}

bool rp_draft_strew_coins(rp_draft *draft, rp_error *err)
{
    const rp_music *music = draft->brief->music;
    draft->coins.count = 0;
    if (!rp_move_types_draw(&draft->types, RP_KIND_COIN, 0) || !music->accents.count)
        return true;
    strewing s = {draft, music, rp_alloc(music->accents.count, sizeof *s.spots, err)};
    bool ok = s.spots != NULL;
    if (ok)
        choose_spots(&s);
    double last_s = -INFINITY;
    for (size_t i = 0; ok && i < music->accents.count; i++) {
        const rp_accent *accent = &music->accents.items[i];
        if (s.spots[i] < SPOT_COIN || accent->time_s - last_s < CLEAR_S / 1.5)
            continue;
        double chance = rp_music_chance(music->bars.items[accent->bar].phrase_key, "coin", 0);
        rp_note coin = {.accent = accent,
                        .move = rp_move_types_draw(&draft->types, RP_KIND_COIN, chance),
                        .height = NAN,
                        .is_high = s.spots[i] == SPOT_HIGH_COIN};
        ok = RP_APPEND(&draft->coins, coin, err);
        last_s = accent->time_s;
    }
    free(s.spots);
    return ok;
}
