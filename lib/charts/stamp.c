#include "charts/stamp.h"

#include "base/random.h"
#include "charts/caption.h"
#include "level/mark.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* The cell is numbers, each closed by END, and then a hash of them all. */
static const char DIGITS[] = "bcdfghjkmnpqrstvwxyz", END = '_';
enum { BASE = sizeof DIGITS - 1, MOST_DIGITS = 14, HASH_BITS = 30 };

static uint64_t shorten(uint64_t hash)
{
    return hash >> (64 - HASH_BITS);
}

static uint64_t hash_numbers(uint64_t hash, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = rp_hash_integer(hash, (uint64_t)llround(numbers[i] * 1e6));
    return hash;
}

rp_timebase rp_timebase_of(const rp_level *level)
{
    uint64_t grid = 0, runner = hash_numbers(0, (double[]){level->runner.origin, level->runner.speed}, 2);
    for (size_t i = 0; i < level->tempo.count; i++) {
        const rp_tempo_segment *s = &level->tempo.items[i];
        const double numbers[] = {s->beat, s->bpm, s->time_s, s->stop_s, s->delay_s, s->warp_beats};
        grid = hash_numbers(grid, numbers, RP_COUNT(numbers));
    }
    for (size_t i = 0; i < level->runner.changes.count; i++) {
        const rp_speed_change *change = &level->runner.changes.items[i];
        runner = hash_numbers(runner, (double[]){change->at.time_s, change->factor}, 2);
    }
    return (rp_timebase){rp_stamp_hash(level->audio.sha256.hex), shorten(grid), shorten(runner)};
}

static uint64_t hash_bytes(const char *text, size_t length)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = text[i] == '\r' ? hash : rp_hash_integer(hash, (unsigned char)text[i]);
    return shorten(hash);
}

uint64_t rp_stamp_hash(const char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    return hash_bytes(text, length);
}

static uint64_t hash_value(const rp_value *value)
{
    /* The mark's hash alone takes these for one. */
    static const uint64_t SEEDS[] = {[RP_VALUE_LIST] = 1,  [RP_VALUE_TEXT] = 2, [RP_VALUE_TRUE] = 5,
                                     [RP_VALUE_FALSE] = 6, [RP_VALUE_NULL] = 7, [RP_VALUE_OBJECT] = 0};
    return shorten(rp_mark_hash_value(rp_list_count(value) ? 0 : SEEDS[value->type], value));
}

rp_stamp rp_stamp_of(const rp_level *level, rp_timebase timebase, const rp_event *event)
{
    rp_caption caption = rp_caption_of(level, event);
    return (rp_stamp){.timebase = timebase,
                      .id = rp_stamp_hash(event->id),
                      .type = rp_stamp_hash(event->type),
                      .color = rp_stamp_hash(rp_caption_color_name(caption)),
                      .label = rp_stamp_hash(caption.label),
                      .anchor = event->anchor,
                      .at = event->at,
                      .end = event->has_end ? event->end : (rp_point){NAN, NAN, NAN},
                      .members = ""};
}

static void add_number(rp_text *text, uint64_t number)
{
    char digits[MOST_DIGITS + 2];
    size_t count = 0;
    for (; number; number /= BASE)
        digits[count++] = DIGITS[number % BASE];
    digits[count++] = END;
    rp_text_add_bytes(text, digits, count);
}

/* At the end of the cell, or at a fault, it gives 0 and stays there. */
static uint64_t take_number(const char **text)
{
    size_t count = strspn(*text, DIGITS);
    uint64_t number = 0;
    if (count > MOST_DIGITS || (*text)[count] != END)
        return 0;
    for (size_t i = count; i > 0; i--)
        number = number * BASE + (uint64_t)(strchr(DIGITS, (*text)[i - 1]) - DIGITS);
    *text += count + 1;
    return number;
}

static double steps_in_unit(rp_anchor coordinate)
{
    return coordinate == RP_ANCHOR_X ? 1e3 : 1e6;
}

/* 0 is NAN; the odd numbers are the negative ones. */
static void add_point(rp_text *text, rp_point point)
{
    for (rp_anchor c = RP_ANCHOR_BEAT; c <= RP_ANCHOR_X; c++) {
        double steps = round(rp_point_get(point, c) * steps_in_unit(c));
        add_number(text, isnan(steps) ? 0 : (uint64_t)(steps < 0 ? -2 * steps - 1 : 2 * steps + 2));
    }
}

static rp_point take_point(const char **text)
{
    rp_point point = {0};
    for (rp_anchor c = RP_ANCHOR_BEAT; c <= RP_ANCHOR_X; c++) {
        uint64_t number = take_number(text);
        double steps = number % 2 ? ((double)number + 1) / -2 : (double)number / 2 - 1;
        rp_point_set(&point, c, number ? steps / steps_in_unit(c) : NAN);
    }
    return point;
}

void rp_stamp_write(rp_text *text, const rp_stamp *stamp, const rp_value *members)
{
    size_t start = text->length;
    const uint64_t numbers[] = {
        stamp->id,   stamp->timebase.audio, stamp->timebase.grid, stamp->timebase.runner,
        stamp->type, stamp->color,          stamp->label,         stamp->anchor};
    for (size_t i = 0; i < RP_COUNT(numbers); i++)
        add_number(text, numbers[i]);
    add_point(text, stamp->at);
    add_point(text, stamp->end);
    RP_EACH_MEMBER (value, members) {
        add_number(text, rp_stamp_hash(value->key));
        add_number(text, hash_value(value));
    }
    if (!text->failed)
        add_number(text, hash_bytes(text->bytes + start, text->length - start));
}

bool rp_stamp_read(rp_stamp *stamp, const char *cell)
{
    size_t length = strlen(cell);
    if (length < 2 || cell[length - 1] != END)
        return false;
    const char *check = cell + length - 1;
    while (check > cell && check[-1] != END)
        check--;
    length = (size_t)(check - cell);
    if (!length || take_number(&check) != hash_bytes(cell, length))
        return false;
    uint64_t anchor;
    uint64_t *const numbers[] = {
        &stamp->id,   &stamp->timebase.audio, &stamp->timebase.grid, &stamp->timebase.runner,
        &stamp->type, &stamp->color,          &stamp->label,         &anchor};
    for (size_t i = 0; i < RP_COUNT(numbers); i++)
        *numbers[i] = take_number(&cell);
    stamp->anchor = (rp_anchor)(anchor % (RP_ANCHOR_X + 1));
    stamp->at = take_point(&cell);
    stamp->end = take_point(&cell);
    stamp->members = cell;
    return !isnan(stamp->at.time_s) && !isnan(stamp->at.x);
}

bool rp_stamp_had(const rp_stamp *stamp, const char *key, const rp_value *value)
{
    uint64_t wanted = rp_stamp_hash(key);
    for (const char *at = stamp->members, *before = NULL; at != before;) {
        before = at;
        uint64_t name = take_number(&at);
        if (*at && take_number(&at) == (value ? hash_value(value) : 0) && name == wanted)
            return true;
        if (*at && name == wanted)
            return false;
    }
    return !value;
}
