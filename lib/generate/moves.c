/* Gives each note its move. Moves are taught one by one, each alone, before they are drawn by weight. */
#include "generate/draft.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>
#include <string.h>

#define TEACHING_SHARE 0.5    /* of the range, at most, passes before the last lesson is due */
#define SHORTEST_LESSON_S 3.5 /* so a short song does not get to every move */
#define LEAST_FIT 0.6         /* of a lesson's note, against the mean of all */
#define SHOWINGS_TO_COMBINE 2
#define NEAR_THE_TOP 0.2 /* of a flight: the part in which a block may hang */
#define SLACK_S 1e-6
#define MOST_EVENING 2.5
#define THEME_LEANING 5
#define STROKE_THEMES 0.35 /* against their weight, since they leave the runner on the ground */
#define LONGEST_FLAT_S 3.5
#define PRACTICE_LEANING 3
#define OTHER_LEANING 0.5
enum { SHORTEST_CHAIN = 2, LONGEST_CHAIN = 8 };

typedef struct tally {
    size_t showings; /* so far */
    double weight;   /* evened out for how well the song suits the move */
} tally;

typedef struct chooser {
    rp_draft *draft;
    tally *tallies; /* for each move type */
    size_t kept;    /* the notes before this have their moves, and those that had none are gone */
    const rp_note *last, *last_hold, *last_flight; /* NULL before the first */
    double last_pit_s;
    double quiet_until_s; /* after a lesson or a slide */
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

static double mean_affinity(const rp_draft *draft, const rp_move_type *move)
{
    double sum = 0;
    for (size_t i = 0; i < draft->notes.count; i++)
        sum += rp_move_affinity(draft, &draft->notes.items[i], move);
    return sum / (double)draft->notes.count;
}

/* The music says where a move goes, and its weight how often; but only so far against the music's grain. */
static void even_weights(chooser *c)
{
    const rp_draft *draft = c->draft;
    for (size_t m = 0; m < draft->types.count; m++) {
        double evening =
            rp_clamp(1 / mean_affinity(draft, &draft->types.items[m]), 1 / MOST_EVENING, MOST_EVENING);
        c->tallies[m].weight = draft->types.items[m].weight * evening;
    }
}

/* ---- What is planned ahead */

static bool follows_drop(const rp_music *music, const rp_accent *accent)
{
    const rp_music_bar *bar = &music->bars.items[accent->bar];
    return music->bars.items[bar->section_start].is_drop &&
           accent->bar - bar->section_start < bar->phrase_bars;
}

/* Clear of what is kept, and of what has been planned. */
static bool has_room_for_lesson(const rp_draft *draft, size_t index, const rp_note *note)
{
    const rp_note *notes = draft->notes.items;
    double solo_s = draft->style.solo_s, time_s = note->accent->time_s;
    for (size_t i = index + 1; i < draft->notes.count && notes[i].accent->time_s < note->end_s + solo_s; i++)
        if (notes[i].is_lesson)
            return false;
    for (size_t i = index + 1; i-- > 0 && notes[i].accent->time_s > time_s - 5;)
        if (notes[i].is_lesson && notes[i].end_s + solo_s > time_s)
            return false;
    const rp_range *taken = rp_ranges_next(&draft->brief->taken, time_s - solo_s / 2);
    return !taken || taken->from_s >= note->end_s + solo_s / 2;
}

static bool try_lesson(rp_note *lesson, const rp_draft *draft, size_t index, const rp_move_type *move)
{
    *lesson = draft->notes.items[index];
    lesson->is_lesson = true;
    return rp_note_try_move(lesson, draft, move, INFINITY) && has_room_for_lesson(draft, index, lesson);
}

/* A drop opens with a spring, or else with the next best thing. */
static void plan_drops(rp_draft *draft)
{
    static const rp_kind launchers[] = {RP_KIND_SPRING, RP_KIND_PAD};
    size_t done_bar = RP_NO_INDEX;
    for (size_t i = 0; i < draft->notes.count; i++) {
        size_t index = draft->notes.items[i].accent->bar;
        const rp_music_bar *bar = &draft->brief->music->bars.items[index];
        for (size_t k = 0; bar->is_drop && index != done_bar && k < RP_COUNT(launchers); k++) {
            const rp_move_type *move =
                rp_move_types_draw(&draft->types, launchers[k], rp_music_chance(bar->key, "drop", 0));
            rp_note leap;
            if (move && try_lesson(&leap, draft, i, move)) {
                draft->notes.items[i] = leap;
                done_bar = index;
            }
        }
    }
}

/* Puts the lesson on the best note from `from_s` to `due_s`, or else on the first that suits it. A drop that
 * comes by then has taught the move already. */
static const rp_note *plan_lesson(rp_draft *draft, const rp_move_type *move, double from_s, double due_s)
{
    rp_note *best = NULL, fitted = {0};
    double most = LEAST_FIT * mean_affinity(draft, move);
    for (size_t i = 0; i < draft->notes.count; i++) {
        rp_note *note = &draft->notes.items[i], lesson;
        if (best && note->accent->time_s > due_s)
            break;
        if (note->move == move)
            return NULL;
        double affinity = note->accent->time_s < from_s || follows_drop(draft->brief->music, note->accent)
                              ? 0
                              : rp_move_affinity(draft, note, move);
        if (affinity > most && try_lesson(&lesson, draft, i, move)) {
            best = note;
            fitted = lesson;
            most = affinity;
        }
    }
    if (best)
        *best = fitted;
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
    double every_s =
        rp_clamp(TEACHING_SHARE * span_s / (lessons + 0.5), SHORTEST_LESSON_S, draft->style.lesson_s);
    double due_s = first_s + every_s / 3, free_s = due_s;
    for (size_t m = 0; m < draft->types.count; m++) {
        if (!needs_lesson(c, &draft->types.items[m]))
            continue;
        due_s += every_s;
        const rp_note *lesson =
            plan_lesson(draft, &draft->types.items[m], fmax(free_s, due_s - every_s), due_s);
        if (lesson && lesson->accent->time_s < due_s + every_s) /* a late one does not hold up the rest */
            free_s = lesson->end_s + 2 * draft->style.solo_s;
    }
}

/* ---- What is drawn note by note */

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
        !rp_brief_in_arena(c->draft->brief, time_s) &&
        (move->kind != RP_KIND_BLOCK || !may_combine(c, c->last, move)))
        return false;
    if (!c->last_flight)
        return true;
    double landed_s = time_s - c->last_flight->end_s + SLACK_S;
    if (rp_kind_flies(move->kind) || move->low)
        return landed_s >= (move->low ? style->spacing_s : style->recovery_s);
    double flown = 1 + landed_s / (c->last_flight->end_s - c->last_flight->accent->time_s);
    return landed_s >= 0 || (rp_move_is_plain(move) && fabs(flown - 0.5) < NEAR_THE_TOP &&
                             may_combine(c, c->last_flight, move));
}

/* Each move draws its own time in a race: one that drops out leaves the order of the others as it was, so
 * music that returns makes the same choices wherever it can. */
static double race_time(uint64_t key, const rp_move_type *move, long slot, double odds)
{
    return -log1p(-rp_music_chance(key, move->type, 4 * slot + 2 * move->low + move->moving)) / odds;
}

/* Whether it belongs on long notes, wherever they come. */
static bool waits_for_its_note(const rp_move_type *move)
{
    return rp_kind_is_held(move->kind) || move->kind == RP_KIND_SPRING;
}

/* The move that gives a phrase its character: stairs, hurdles, bounces or strokes. A drop goes on in bounces.
 */
static const rp_move_type *theme_of(const chooser *c, const rp_accent *accent)
{
    const rp_music *music = c->draft->brief->music;
    const rp_move_type *theme = NULL;
    double soonest = INFINITY;
    for (size_t m = 0; m < c->draft->types.count; m++) {
        const rp_move_type *move = &c->draft->types.items[m];
        double odds = move->weight * (rp_kind_takes_action(move->kind) ? STROKE_THEMES : 1);
        double time = follows_drop(music, accent) && move->kind == RP_KIND_ENEMY
                          ? 0
                          : race_time(music->bars.items[accent->bar].phrase_key, move, -1, odds);
        if (rp_kind_is_pressed(move->kind) && !waits_for_its_note(move) && *showings_of(c, move) > 0 &&
            time < soonest) {
            theme = move;
            soonest = time;
        }
    }
    return theme;
}

/* A move that has just been taught is practised, and the ground does not stay flat for long. */
static double leaning(const chooser *c, const rp_move_type *move, const rp_move_type *theme, double time_s)
{
    if (move == theme || (move->kind == RP_KIND_GAP && time_s - c->last_pit_s > LONGEST_FLAT_S))
        return THEME_LEANING;
    if (*showings_of(c, move) < SHOWINGS_TO_COMBINE)
        return PRACTICE_LEANING;
    return waits_for_its_note(move) ? 1 : OTHER_LEANING;
}

static void choose(chooser *c, rp_note *note, double limit_s)
{
    const rp_draft *draft = c->draft;
    const rp_accent *accent = note->accent;
    const rp_move_type *theme = theme_of(c, accent);
    double soonest = INFINITY;
    for (size_t m = 0; m < draft->types.count; m++) {
        const rp_move_type *move = &draft->types.items[m];
        if (!is_allowed(c, move, accent->time_s))
            continue;
        double odds = c->tallies[m].weight * rp_move_affinity(draft, note, move) *
                      leaning(c, move, theme, accent->time_s);
        double time =
            race_time(draft->brief->music->bars.items[accent->bar].motif_key, move, accent->slot, odds);
        if (time < soonest && rp_note_try_move(note, draft, move, limit_s))
            soonest = time;
    }
}

static void keep(chooser *c, rp_note chosen)
{
    rp_note *note = &c->draft->notes.items[c->kept++];
    *note = chosen;
    ++*showings_of(c, note->move);
    c->last = note;
    if (rp_kind_is(note->move->kind, RP_JUDGING_HOLD))
        c->last_hold = note;
    if (rp_kind_flies(note->move->kind))
        c->last_flight = note;
    if (rp_kind_has_pit(note->move->kind))
        c->last_pit_s = note->end_s;
    bool lands_in_drop = c->draft->brief->music->bars.items[note->accent->bar].is_drop &&
                         rp_kind_flies(note->move->kind) && *showings_of(c, note->move) > 1;
    if (note->is_lesson || rp_kind_is(note->move->kind, RP_JUDGING_DUCK))
        c->quiet_until_s =
            note->end_s - SLACK_S + (note->is_lesson && !lands_in_drop ? c->draft->style.solo_s : 0);
}

/* Makes a pit of the note at `first`, which has drawn an enemy, and enemies of those that follow a hop apart.
 * Returns the index of the last note that it has used up, or `first` if there is no such chain. */
static size_t lay_chain(chooser *c, size_t first, const rp_move_type *enemy, double limit_s)
{
    const rp_draft *draft = c->draft;
    const rp_level *level = draft->brief->level;
    const rp_note *notes = draft->notes.items;
    const rp_move_type *gap = rp_move_types_draw(&draft->types, RP_KIND_GAP, 0);
    rp_note links[1 + LONGEST_CHAIN] = {notes[first]};
    if (!gap || !*showings_of(c, gap) || rp_type_default(level, gap->type, "length") ||
        rp_type_default(level, enemy->type, "length") || !rp_note_try_move(&links[0], draft, gap, limit_s))
        return first;
    const rp_range *taken = rp_ranges_next(&draft->brief->taken, notes[first].accent->time_s);
    limit_s = taken ? fmin(limit_s, taken->from_s) : limit_s;
    size_t count = 1, last = first,
           section = draft->brief->music->bars.items[notes[first].accent->bar].section_end;
    for (size_t i = first + 1; i < draft->notes.count && count <= draft->style.longest_chain; i++) {
        rp_note *before = &links[count - 1], *link = &links[count];
        double hop_s = notes[i].accent->time_s - before->accent->time_s;
        if (hop_s < RP_SHORTEST_JUMP_S)
            continue;
        *link = notes[i];
        if (link->is_lesson || !rp_note_may_bounce(link) || isinf(link->room_s) ||
            link->accent->bar >= section || hop_s > RP_LONGEST_JUMP_S ||
            link->accent->beat - before->accent->beat > level->rules.max_jump_beats ||
            rp_brief_in_arena(draft->brief, link->accent->time_s) ||
            !rp_note_try_move(link, draft, enemy, limit_s))
            break;
        before->end_beat = link->accent->beat;
        before->end_s = link->accent->time_s;
        count++;
        last = i;
    }
    if (count <= SHORTEST_CHAIN)
        return first;
    links[0].chain = count - 1;
    links[0].end_beat = links[count - 1].end_beat;
    links[0].end_s = links[count - 1].end_s;
    for (size_t i = 0; i < count; i++)
        keep(c, links[i]);
    return last;
}

static void choose_all(chooser *c)
{
    const rp_note *notes = c->draft->notes.items;
    size_t count = c->draft->notes.count, lesson = 0;
    for (size_t i = 0; i < count; i++) {
        while (lesson < count && (lesson < i || !notes[lesson].is_lesson))
            lesson++;
        rp_note note = notes[i];
        double time_s = note.accent->time_s;
        double limit_s = lesson < count ? notes[lesson].accent->time_s - c->draft->style.solo_s : INFINITY;
        if (is_holding(c, time_s))
            limit_s = fmin(limit_s, c->last_hold->end_s); /* a jump in a hold lands in it too */
        if (!note.is_lesson && time_s >= c->quiet_until_s && time_s <= limit_s)
            choose(c, &note, limit_s);
        if (!note.move)
            continue;
        size_t last =
            note.move->kind == RP_KIND_ENEMY && !note.is_lesson ? lay_chain(c, i, note.move, limit_s) : i;
        if (last == i)
            keep(c, note);
        i = last;
    }
    c->draft->notes.count = c->kept;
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
    plan_drops(draft);
    plan_lessons(&c);
    choose_all(&c);
    free(c.tallies);
    return true;
}
