/* Gives each note its move. Moves are taught one by one, each alone, before they are drawn by weight. */
#include "generate/draft.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>
#include <string.h>

#define TEACHING_SHARE 0.5 /* of the range, at most, passes before the last lesson is due */
#define SHOWINGS_TO_COMBINE 2
#define NEAR_THE_TOP 0.2 /* of a flight: the part in which a block may hang */
#define SLACK_S 1e-6
#define MOST_EVENING 2.5
#define FEATURED_SHARE 0.45 /* of the moves, in a phrase */

typedef struct tally {
    size_t showings; /* so far */
    double weight;   /* evened out for how well the song suits the move */
} tally;

typedef struct chooser {
    rp_draft *draft;
    tally *tallies;                                /* for each move type */
    const rp_note *last, *last_hold, *last_flight; /* NULL before the first */
    double quiet_until_s;                          /* after a lesson */
} chooser;

static size_t *showings_of(const chooser *c, const rp_move_type *move)
{
    return &c->tallies[move - c->draft->types.items].showings;
}

static bool is_example(const rp_piece *piece, const rp_move_type *move)
{
    return strcmp(piece->type, move->type) == 0 && piece->low == move->low &&
           (piece->velocity != 0 || !move->moving);
}

/* The first move needs no lesson, nor does one that the player meets before the range. */
static void count_known(chooser *c)
{
    const rp_brief *brief = c->draft->brief;
    const rp_move_types *types = &c->draft->types;
    size_t before = rp_course_first_from(brief->course, c->draft->notes.items[0].accent->time_s);
    bool has_first = false;
    for (size_t m = 0; m < types->count; m++) {
        for (size_t i = 0; i < before; i++)
            c->tallies[m].showings += is_example(&brief->course->pieces.items[i], &types->items[m]);
        if (!has_first && rp_kind_is_played(types->items[m].kind)) {
            c->tallies[m].showings += SHOWINGS_TO_COMBINE;
            has_first = true;
        }
    }
}

/* The music says where a move goes, and its weight how often; but only so far against the music's grain. */
static void even_weights(chooser *c)
{
    const rp_draft *draft = c->draft;
    for (size_t m = 0; m < draft->types.count; m++) {
        double sum = 0;
        for (size_t i = 0; i < draft->notes.count; i++)
            sum += rp_move_affinity(draft, &draft->notes.items[i], &draft->types.items[m]);
        double evening = rp_clamp((double)draft->notes.count / sum, 1 / MOST_EVENING, MOST_EVENING);
        c->tallies[m].weight = draft->types.items[m].weight * evening;
    }
}

static bool has_room_for_lesson(const rp_draft *draft, const rp_note *note)
{
    double solo_s = draft->style.solo_s / 2;
    const rp_range *taken = rp_ranges_next(&draft->brief->taken, note->accent->time_s - solo_s);
    return !taken || taken->from_s >= note->end_s + solo_s;
}

/* Puts the lesson on the best note from `from_s` to `due_s`, or else on the first that will do. */
static const rp_note *plan_lesson(rp_draft *draft, const rp_move_type *move, double from_s, double due_s)
{
    rp_note *best = NULL, fitted = {0};
    double most = 0;
    for (size_t i = 0; i < draft->notes.count; i++) {
        rp_note note = draft->notes.items[i];
        if (best && note.accent->time_s > due_s)
            break;
        if (note.accent->time_s < from_s)
            continue;
        double affinity = rp_move_affinity(draft, &note, move);
        if (affinity > most && rp_note_try_move(&note, draft, move, INFINITY) &&
            has_room_for_lesson(draft, &note)) {
            best = &draft->notes.items[i];
            fitted = note;
            most = affinity;
        }
    }
    if (best) {
        *best = fitted;
        best->is_lesson = true;
    }
    return best;
}

static bool needs_lesson(const chooser *c, const rp_move_type *move)
{
    return rp_kind_is_played(move->kind) && *showings_of(c, move) == 0;
}

static void plan_lessons(chooser *c)
{
    rp_draft *draft = c->draft;
    double lessons = 0;
    for (size_t m = 0; m < draft->types.count; m++)
        lessons += needs_lesson(c, &draft->types.items[m]);
    double first_s = draft->notes.items[0].accent->time_s;
    double span_s = draft->notes.items[draft->notes.count - 1].accent->time_s - first_s;
    double every_s = fmin(draft->style.lesson_s, TEACHING_SHARE * span_s / (lessons + 0.5));
    double due_s = first_s + every_s / 2, free_s = due_s;
    for (size_t m = 0; m < draft->types.count; m++) {
        if (!needs_lesson(c, &draft->types.items[m]))
            continue;
        due_s += every_s;
        const rp_note *lesson =
            plan_lesson(draft, &draft->types.items[m], fmax(free_s, due_s - every_s), due_s);
        if (lesson)
            free_s = lesson->end_s + 2 * draft->style.solo_s;
    }
}

static bool may_combine(const chooser *c, const rp_note *running, const rp_move_type *move)
{
    return c->draft->style.combines && *showings_of(c, running->move) > SHOWINGS_TO_COMBINE &&
           *showings_of(c, move) >= SHOWINGS_TO_COMBINE;
}

static bool is_holding(const chooser *c, double time_s)
{
    return c->last_hold && time_s < c->last_hold->end_s + c->draft->style.spacing_s - SLACK_S;
}

/* Whether the move can follow, or join, what the player is doing. */
static bool is_allowed(const chooser *c, const rp_move_type *move, double time_s)
{
    const rp_style *style = &c->draft->style;
    if (!rp_kind_is_played(move->kind) || *showings_of(c, move) == 0)
        return false;
    if (is_holding(c, time_s)) {
        if (!rp_kind_is(move->kind, RP_JUDGING_LEAP) || !may_combine(c, c->last_hold, move) ||
            time_s < c->last_hold->accent->time_s + 2 * style->spacing_s)
            return false;
    }
    if (c->last && rp_kind_is(c->last->move->kind, RP_JUDGING_THROW) && time_s < c->last->end_s - SLACK_S &&
        (move->kind != RP_KIND_BLOCK || !may_combine(c, c->last, move)))
        return false;
    if (!c->last_flight)
        return true;
    double landed_s = time_s - c->last_flight->end_s + SLACK_S;
    if (rp_kind_flies(move->kind) || move->low)
        return landed_s >= (move->low ? style->spacing_s : style->recovery_s);
    double flown = 1 + landed_s / (c->last_flight->end_s - c->last_flight->accent->time_s);
    return landed_s >= 0 || (move->kind == RP_KIND_BLOCK && !move->moving &&
                             fabs(flown - 0.5) < NEAR_THE_TOP && may_combine(c, c->last_flight, move));
}

/* Each phrase features some moves and all but leaves out the others, so that it has a character of its own.
 * A move that has just been taught is practised. */
static double leaning(const chooser *c, const rp_accent *accent, const rp_move_type *move)
{
    const rp_music *music = c->draft->brief->music;
    if (rp_move_is_plain(move) || rp_kind_is(move->kind, RP_JUDGING_LAUNCH) ||
        (rp_kind_is(move->kind, RP_JUDGING_HOLD) && rp_accent_is_long(music, accent)))
        return 1;
    double chance =
        rp_music_chance(music->bars.items[accent->bar].phrase_key, move->type, 2 * move->low + move->moving);
    return chance < FEATURED_SHARE || *showings_of(c, move) < SHOWINGS_TO_COMBINE ? 2.4 : 0.15;
}

/* A race in which each move draws its own time: one that drops out leaves the order of the others as it was,
 * so a bar that returns makes the same choices wherever it can. */
static void choose(chooser *c, rp_note *note, double limit_s)
{
    const rp_draft *draft = c->draft;
    const rp_music *music = draft->brief->music;
    const rp_accent *accent = note->accent;
    if (is_holding(c, accent->time_s))
        limit_s = fmin(limit_s, c->last_hold->end_s); /* a jump in a hold lands in it too */
    double soonest = INFINITY;
    for (size_t m = 0; m < draft->types.count; m++) {
        const rp_move_type *move = &draft->types.items[m];
        if (!is_allowed(c, move, accent->time_s))
            continue;
        double odds = c->tallies[m].weight * rp_move_affinity(draft, note, move) * leaning(c, accent, move);
        double chance = rp_music_chance(music->bars.items[accent->bar].motif_key, move->type,
                                        4 * accent->slot + 2 * move->low + move->moving);
        double draw = -log1p(-chance) / odds;
        if (draw < soonest && rp_note_try_move(note, draft, move, limit_s))
            soonest = draw;
    }
}

static void remember(chooser *c, const rp_note *note)
{
    ++*showings_of(c, note->move);
    c->last = note;
    if (rp_kind_is(note->move->kind, RP_JUDGING_HOLD))
        c->last_hold = note;
    if (rp_kind_flies(note->move->kind))
        c->last_flight = note;
    if (note->is_lesson)
        c->quiet_until_s = note->end_s + c->draft->style.solo_s;
}

static void choose_all(chooser *c)
{
    rp_note *notes = c->draft->notes.items;
    size_t count = c->draft->notes.count, kept = 0, lesson = 0;
    for (size_t i = 0; i < count; i++) {
        while (lesson < count && (lesson < i || !notes[lesson].is_lesson))
            lesson++;
        double limit_s = lesson < count ? notes[lesson].accent->time_s - c->draft->style.solo_s : INFINITY;
        rp_note note = notes[i];
        if (!note.is_lesson && note.accent->time_s >= c->quiet_until_s && note.accent->time_s <= limit_s)
            choose(c, &note, limit_s);
        if (note.move) {
            notes[kept] = note;
            remember(c, &notes[kept++]);
        }
    }
    c->draft->notes.count = kept;
}

bool rp_draft_choose_moves(rp_draft *draft, rp_error *err)
{
    if (draft->notes.count == 0)
        return true;
    chooser c = {.draft = draft, .quiet_until_s = -INFINITY};
    c.tallies = rp_alloc(draft->types.count + 1, sizeof *c.tallies, err);
    if (!c.tallies)
        return false;
    count_known(&c);
    even_weights(&c);
    plan_lessons(&c);
    choose_all(&c);
    free(c.tallies);
    return true;
}
